//! What can speak for a file or for a passage in it, and how much each counts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::intent::Intent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    TitleInText,
    TaskInText,
    TaskInPath,
    TaskInLine,
    LabelInPath,
    Compounds,
    Declared,
    /// It declares the name that is the whole task.
    BareName,
    Pointed,
    /// How near its frame is to where a stack trace ends.
    TraceEnd,
    SimilarCommits,
    Recent,
    Passages,
    BestLine,
    Phrases,
    Quotation,
    NameInTitle,
    NameEarly,
    NameAlike,
    DeclarationSize,
    DeclaresMember,
    PrivateShare,
    /// It holds the code of other files that match, as a bundle does.
    Copy,
}

impl Signal {
    /// Whether it is measured against the best file, having no scale of its own.
    pub(super) fn is_relative(self) -> bool {
        matches!(
            self,
            Self::TitleInText
                | Self::TaskInText
                | Self::TaskInPath
                | Self::TaskInLine
                | Self::LabelInPath
                | Self::Compounds
                | Self::SimilarCommits
                | Self::Passages
                | Self::BestLine
                | Self::Phrases
                | Self::DeclarationSize
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PassageSignal {
    TaskInText,
    TaskInCode,
    TaskNearby,
    TaskFarAround,
    TitleInName,
    /// The task spells the name of its symbol, or of what that belongs to.
    Spelled,
    /// It declares the name that is the whole task.
    BareName,
    NearFrame,
    HoldsFrame,
    Quotation,
    Length,
    CommentShare,
    IsType,
    IsTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineSignal {
    File,
    FileLength,
    /// Its share of its passage's chance.
    Passage,
    /// The same share, averaged over the lines around it.
    Surroundings,
    TitleNearby,
    TaskNearby,
    NameNearby,
    InNamedSymbol,
    NearFrame,
    Length,
    IsComment,
    CommentsAskedFor,
    LateInFunction,
    /// The task adds something, and the line is outside any function, as a table or a type's fields are.
    AdditionOutside,
}

/// The weight of each signal. One that is not listed counts for nothing.
pub type Table<S> = BTreeMap<S, f32>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables<S: Ord> {
    pub fitted: Table<S>,
    /// For signals that the questions of the fit seldom hold, or judge otherwise than a reader would.
    pub fixed: Table<S>,
}

impl<S: Ord> Tables<S> {
    pub fn weight(&self, signal: S) -> f32 {
        self.fitted.get(&signal).or(self.fixed.get(&signal)).copied().unwrap_or_default()
    }
}

/// What `assets/ranking.toml` holds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub change: Tables<Signal>,
    pub search: Tables<Signal>,
    pub passage: Tables<PassageSignal>,
    pub line: Tables<LineSignal>,
}

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/ranking.toml")).expect("the weights are a constant")
});

impl Weights {
    pub fn of(&self, intent: Intent) -> &Tables<Signal> {
        match intent {
            Intent::Change => &self.change,
            Intent::Search => &self.search,
        }
    }
}
