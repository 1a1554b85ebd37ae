//! The fact that a value holds untrusted data.

use std::rc::Rc;

use super::checks::Check;
use super::label::Label;
use super::trace::{HopKind, Location, Trace};
use crate::analysis::taint::model::{CharacterSet, Origin, RuleMask};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    /// The flow rests on a heuristic.
    Uncertain,
    /// The data reaches the sink, through a call or a check whose code is not in the repository.
    Unverified,
    Certain,
}

#[derive(Clone)]
pub struct Taint<'a> {
    pub facts: TaintFacts,
    pub trace: Trace<'a>,
}

/// Everything about a taint that determines where it flows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TaintFacts {
    pub origin: Origin,
    pub label: Label,
    /// The rules for which the data is still unsafe.
    pub rules: RuleMask,
    /// The rules for which the flow is at most [`Certainty::Unverified`].
    pub unverified: RuleMask,
    /// The rules for which the flow is [`Certainty::Uncertain`].
    pub uncertain: RuleMask,
    pub excluded: CharacterSet,
    /// The text that precedes the data, once it is part of a longer string.
    pub prefix: Option<Rc<str>>,
    /// True if the value is the source itself, so that a member of it names a narrower source.
    pub is_whole: bool,
    /// True if the data passed through unknown code.
    pub is_indirect: bool,
    /// True if the value is the result of unknown code, so that its members are something else.
    pub is_opaque: bool,
    /// True if the value is a path whose `..` components have been resolved.
    pub is_normalized: bool,
    /// True if the data was decoded into a type without running the validators of its fields.
    pub skips_validators: bool,
}

impl<'a> Taint<'a> {
    pub fn new(origin: Origin, label: Label, rules: RuleMask, source: Location<'a>) -> Self {
        let facts = TaintFacts {
            origin,
            label,
            rules,
            unverified: 0,
            uncertain: 0,
            excluded: CharacterSet::EMPTY,
            prefix: None,
            is_whole: true,
            is_indirect: false,
            is_opaque: false,
            is_normalized: false,
            skips_validators: false,
        };
        let mut trace = Trace::default();
        trace.push(HopKind::Source, source);
        Self { facts, trace }
    }

    pub fn apply_check(&mut self, check: Check) {
        if self.origin != Origin::Item {
            self.rules &= !check.safe;
            self.unverified |= check.unverified;
            self.excluded = self.excluded | check.excluded;
        }
    }

    pub fn get_certainty(&self, rule: usize) -> Certainty {
        if self.uncertain & 1 << rule != 0 || self.is_indirect {
            Certainty::Uncertain
        } else if self.unverified & 1 << rule != 0 {
            Certainty::Unverified
        } else {
            Certainty::Certain
        }
    }

    pub fn get_prefix(&self) -> &str {
        self.prefix.as_deref().unwrap_or_default()
    }
}

impl std::ops::Deref for Taint<'_> {
    type Target = TaintFacts;

    fn deref(&self) -> &TaintFacts {
        &self.facts
    }
}

impl std::ops::DerefMut for Taint<'_> {
    fn deref_mut(&mut self) -> &mut TaintFacts {
        &mut self.facts
    }
}
