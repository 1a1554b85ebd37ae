//! What guards have established about labeled data.

use std::collections::BTreeMap;

use super::label::Label;
use crate::analysis::taint::model::{CharacterSet, RuleMask};

/// A path keeps at most this many checks.
const MAX_CHECKS: usize = 64;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Check {
    /// The rules for which the data is safe.
    pub safe: RuleMask,
    /// The rules for which code that the analysis cannot judge has accepted the data.
    pub unverified: RuleMask,
    /// The characters that the data does not contain.
    pub excluded: CharacterSet,
    /// The rules that `excluded` is enough for. It matters where paths with different checks meet.
    pub implied: RuleMask,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Checks(BTreeMap<Label, Check>);

/// The checks that hold if a value is false or true.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Condition {
    /// Indexed by the truth value. `None` means that the value cannot have it.
    pub edges: [Option<Checks>; 2],
    /// True if values that are derived from this one carry the condition too.
    pub is_inherited: bool,
}

impl Check {
    pub fn from_excluded(excluded: CharacterSet) -> Self {
        Self { excluded, ..Self::default() }
    }

    pub fn from_unverified(rules: RuleMask) -> Self {
        Self { unverified: rules, ..Self::default() }
    }

    /// Returns the check for data that equals a trusted value.
    pub fn from_trusted(rules: RuleMask) -> Self {
        Self { safe: rules, excluded: CharacterSet::ALL, ..Self::default() }
    }

    fn to_union(self, other: Self) -> Self {
        Self {
            safe: self.safe | other.safe,
            unverified: self.unverified | other.unverified,
            excluded: self.excluded | other.excluded,
            implied: self.implied | other.implied,
        }
    }

    fn to_intersection(self, other: Self) -> Self {
        let safe = self.safe & (other.safe | other.implied) | other.safe & self.implied;
        let unverified = (self.safe | self.unverified) & (other.safe | other.unverified) & !safe;
        Self { safe, unverified, excluded: self.excluded & other.excluded, implied: self.implied & other.implied }
    }
}

impl Checks {
    pub fn from_labels(labels: impl IntoIterator<Item = Label>, check: Check) -> Self {
        labels.into_iter().map(|label| (label, check)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, label: Label) -> Option<Check> {
        self.0.get(&label).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, Check)> {
        self.0.iter().map(|(label, check)| (*label, *check))
    }

    pub fn to_intersection(&self, other: &Self) -> Self {
        self.iter().filter_map(|(label, check)| Some((label, check.to_intersection(other.get(label)?)))).collect()
    }
}

impl Extend<(Label, Check)> for Checks {
    fn extend<T: IntoIterator<Item = (Label, Check)>>(&mut self, checks: T) {
        for (label, check) in checks.into_iter().filter(|(_, check)| *check != Check::default()) {
            self.0.insert(label, check.to_union(self.get(label).unwrap_or_default()));
            if self.0.len() > MAX_CHECKS {
                self.0.pop_first();
            }
        }
    }
}

impl FromIterator<(Label, Check)> for Checks {
    fn from_iter<T: IntoIterator<Item = (Label, Check)>>(checks: T) -> Self {
        let mut collected = Self::default();
        collected.extend(checks);
        collected
    }
}

impl Condition {
    pub fn new(when_false: Checks, when_true: Checks) -> Self {
        Self { edges: [Some(when_false), Some(when_true)], is_inherited: false }
    }

    /// Returns the condition in which `checks` hold only if the value is `truth`.
    pub fn from_edge(truth: bool, checks: Checks) -> Self {
        if truth { Self::new(Checks::default(), checks) } else { Self::new(checks, Checks::default()) }
    }

    pub fn has_checks(&self) -> bool {
        self.edges.iter().flatten().any(|checks| !checks.is_empty())
    }

    /// Returns the condition of a value that has either `self` or `other`.
    pub fn join(&self, other: &Self) -> Self {
        let edges = [0, 1].map(|edge| match (&self.edges[edge], &other.edges[edge]) {
            (Some(left), Some(right)) => Some(left.to_intersection(right)),
            (left, right) => left.clone().or_else(|| right.clone()),
        });
        Self { edges, is_inherited: self.is_inherited || other.is_inherited }
    }

    /// Adds `checks` to both edges.
    pub fn with_checks(mut self, checks: &Checks) -> Self {
        self.edges.iter_mut().flatten().for_each(|edge| edge.extend(checks.iter()));
        self
    }
}
