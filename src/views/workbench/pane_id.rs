//! The names of the panes, which keys and messages refer to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaneId {
    Page,
    Run,
    Ask,
    Pack,
    Recovery,
    Bundle,
    Usage,
    Activity,
}

impl PaneId {
    pub const ALL: [Self; 8] = [
        Self::Page,
        Self::Run,
        Self::Ask,
        Self::Pack,
        Self::Recovery,
        Self::Bundle,
        Self::Usage,
        Self::Activity,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Page => "Page",
            Self::Run => "Run",
            Self::Ask => "Ask",
            Self::Pack => "Pack",
            Self::Recovery => "Recovery",
            Self::Bundle => "Bundle",
            Self::Usage => "Usage",
            Self::Activity => "Activity",
        }
    }
}
