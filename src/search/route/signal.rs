//! What can speak for a file, and how much each counts.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    TitleInText,
    TaskInText,
    TaskInPath,
    TaskInLine,
    LabelInPath,
    Compounds,
    Declared,
    Pointed,
    SimilarCommits,
    Recent,
    /// Not an index file, which names what its neighbours do.
    OwnName,
    Passages,
    Phrases,
    Quotation,
    Imported,
    CodeDensity,
}

impl Signal {
    /// Fitted by maximum likelihood on past changes and bug reports; docs/route.md has the method.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::TitleInText => 1.05,
            Self::TaskInText => 1.25,
            Self::TaskInPath => 1.05,
            Self::TaskInLine => 0.45,
            Self::LabelInPath => 2.0,
            Self::Compounds => 0.45,
            Self::Declared => 1.3,
            Self::Pointed => 2.7,
            Self::SimilarCommits => 2.1,
            Self::Recent => 0.22,
            Self::OwnName => 0.75,
            Self::Passages => 1.3,
            Self::Phrases => 1.05,
            Self::Quotation => 0.25,
            Self::Imported => 0.4,
            Self::CodeDensity => 0.72,
        }
    }

    /// Whether it is measured against the best file, having no scale of its own.
    pub(super) fn is_relative(self) -> bool {
        !matches!(
            self,
            Self::Declared
                | Self::Pointed
                | Self::Recent
                | Self::OwnName
                | Self::Quotation
                | Self::Imported
                | Self::CodeDensity
        )
    }
}
