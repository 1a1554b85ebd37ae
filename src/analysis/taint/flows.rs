//! The results of the analysis, as data that outlives the solver.

use std::sync::Arc;

use super::domain::{Certainty, HopKind, Location};
use super::model::{Origin, RuleTable, TextPattern};
use super::solver::SinkHit;
use crate::analysis::index::SourceFile;
use crate::analysis::ir::Span;
use crate::verdict::LineRange;

#[derive(Clone)]
pub struct SourceLocation {
    pub file: Arc<SourceFile>,
    pub span: Span,
}

/// Data that reaches a sink, or a sink that is a finding by itself.
#[derive(Clone)]
pub struct Flow {
    /// An index into the specs of the search.
    pub rule: usize,
    /// `None` if the sink itself is the finding.
    pub origin: Option<Origin>,
    pub certainty: Certainty,
    pub sink: SourceLocation,
    /// The sink's name, if it is a call.
    pub callee_name: Option<String>,
    /// The sink itself, if `sink` is the call in a loop that leads to it.
    pub inner_sink: Option<SourceLocation>,
    /// The most precise expression for the data.
    pub source: Option<SourceLocation>,
    /// From the source up to, but not including, the sink.
    pub hops: Vec<(HopKind, SourceLocation)>,
    /// The edit from which the search came to this flow.
    pub edit: Option<SourceLocation>,
    /// True if no caller is known to pass untrusted data, but the change removes what protected the sink.
    pub lost_protection: bool,
    /// True if the sink is not always harmful, so that a human decides.
    pub elevates: bool,
}

/// A place where a bound stopped the analysis.
pub struct Cutoff {
    /// The changed file that is left unreviewed.
    pub path: String,
    pub reason: String,
}

impl SourceLocation {
    pub fn get_text(&self) -> &str {
        self.file.get_text(self.span)
    }

    pub fn get_lines(&self) -> LineRange {
        self.file.get_lines(self.span)
    }
}

impl From<Location<'_>> for SourceLocation {
    fn from(location: Location<'_>) -> Self {
        Self { file: Arc::clone(location.file), span: location.span }
    }
}

impl Flow {
    /// Returns `None` if the sink or its rule ignores the source of `hit`.
    pub(super) fn from_hit(hit: &SinkHit<'_>, rules: &RuleTable<'_>) -> Option<Self> {
        let hops = hit.taint.as_ref().map(|taint| taint.trace.list_hops()).unwrap_or_default();
        let source = hops.iter().rfind(|(kind, _)| matches!(kind, HopKind::Source | HopKind::Narrowing));
        if let Some(code) = source.map(|(_, location)| location.get_text()) {
            let is_accepted = TextPattern::accepts(&hit.site.only_from, &hit.site.not_from, code)
                && TextPattern::accepts(&None, &rules.specs[hit.rule].not_from, code);
            if !is_accepted {
                return None;
            }
        }

        let name_parts = hit.callee.map(|callee| hit.sink.file.ir.list_name_parts(callee)).unwrap_or_default();
        let name_parts: Vec<_> = name_parts.into_iter().filter(|part| !matches!(*part, "?" | "``")).collect();
        Some(Self {
            rule: hit.rule,
            origin: hit.taint.as_ref().map(|taint| taint.origin),
            certainty: hit.get_certainty(),
            sink: hit.sink.into(),
            callee_name: (!name_parts.is_empty()).then(|| name_parts.join(".")),
            inner_sink: hit.inner_sink.map(Into::into),
            source: source.map(|(_, location)| (*location).into()),
            hops: hops.into_iter().map(|(kind, location)| (kind, location.into())).collect(),
            edit: None,
            lost_protection: false,
            // Code in another file may run its query on only some paths.
            elevates: hit.site.elevates || hit.inner_sink.is_some_and(|inner| inner.file.id != hit.sink.file.id),
        })
    }
}
