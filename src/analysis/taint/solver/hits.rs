//! The sinks that a function reaches.

use rustc_hash::FxHashSet;

use crate::analysis::ir::{Expression, Span};
use crate::analysis::taint::domain::{Certainty, Label, Location, Taint};
use crate::analysis::taint::model::{Origin, RuleMask, Site};

/// A function keeps at most this many hits that start at a parameter.
const MAX_PARAMETER_HITS: usize = 256;

#[derive(Clone)]
pub struct SinkHit<'a> {
    pub rule: usize,
    pub site: &'a Site,
    pub sink: Location<'a>,
    /// The callee, if the sink is a call.
    pub callee: Option<&'a Expression>,
    /// The sink itself, if `sink` is the call in a loop that leads to it.
    pub inner_sink: Option<Location<'a>>,
    /// `None` if the sink itself is the finding.
    pub taint: Option<Taint<'a>>,
}

type HitKey = (*const Site, (u64, Span), Option<(Origin, Label, Certainty)>);

#[derive(Default)]
pub struct HitSet<'a> {
    hits: Vec<SinkHit<'a>>,
    keys: FxHashSet<HitKey>,
    /// The rule of each call of [`Self::insert`], including repeated ones.
    inserted_rules: Vec<u8>,
    parameter_hit_count: usize,
}

impl SinkHit<'_> {
    pub fn get_certainty(&self) -> Certainty {
        match &self.taint {
            _ if self.site.is_uncertain => Certainty::Uncertain,
            Some(taint) => taint.get_certainty(self.rule),
            None => Certainty::Certain,
        }
    }
}

impl<'a> HitSet<'a> {
    /// Adds `hit`, unless the same data has reached the same sink before.
    pub fn insert(&mut self, hit: SinkHit<'a>) {
        self.inserted_rules.push(hit.rule as u8);
        let is_parameter = hit.taint.as_ref().is_some_and(|taint| taint.origin == Origin::Parameter);
        if is_parameter && self.parameter_hit_count >= MAX_PARAMETER_HITS {
            return;
        }
        let data = hit.taint.as_ref().map(|taint| (taint.origin, taint.label, hit.get_certainty()));
        if self.keys.insert((hit.site, hit.sink.get_key(), data)) {
            self.parameter_hit_count += usize::from(is_parameter);
            self.hits.push(hit);
        }
    }

    pub fn count_insertions(&self) -> usize {
        self.inserted_rules.len()
    }

    /// Returns the rules of the hits that were inserted after the first `insertion_count`.
    pub fn list_rules_since(&self, insertion_count: usize) -> RuleMask {
        self.inserted_rules[insertion_count..].iter().fold(0, |rules, rule| rules | 1 << rule)
    }

    pub fn into_vec(self) -> Vec<SinkHit<'a>> {
        self.hits
    }
}
