//! The `flow` key of a rule file.

use std::sync::Arc;

use serde::Deserialize;

use super::characters::CharacterSet;
use super::names::{NamePatterns, QualifiedName};
use super::text_pattern::TextPattern;
use crate::syntax::Language;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FlowSpec {
    /// A template in which `{source}` and `{sink}` stand for the code.
    pub message: String,
    /// The origins that must not reach a sink. If empty, the sink itself is the finding.
    #[serde(default)]
    pub from: Vec<Origin>,
    /// The sites that produce values of [`Origin::Source`].
    #[serde(default)]
    pub sources: Vec<Arc<Site>>,
    /// True if only the source's own value is tainted, and not its members or values derived from it.
    #[serde(default, rename = "verbatim")]
    pub is_verbatim: bool,
    /// True if the source generates a value. An item that it selects is tainted, and only its first sink is reported.
    #[serde(default, rename = "generated")]
    pub is_generated: bool,
    /// True if an exploit needs a `/`, so that one segment of a route is a note.
    #[serde(default)]
    pub needs_slash: bool,
    /// A value is safe if it lacks all characters of one of these sets.
    #[serde(default)]
    pub safe_without: Vec<CharacterSet>,
    /// Sources whose code matches this are ignored.
    pub not_from: Option<TextPattern>,
    pub sinks: Vec<Arc<Site>>,
    /// Calls whose result is safe.
    #[serde(default, rename = "sanitisers")]
    pub sanitizers: Vec<Arc<Site>>,
    /// Calls that validate their operands.
    #[serde(default)]
    pub guards: Vec<Arc<Site>>,
    /// Calls that have no effect on a flow, but whose removal is reported. `with` tests their code.
    #[serde(default)]
    pub protections: Vec<Arc<Site>>,
}

/// Where a value came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A request, as the language's frameworks deliver it.
    Input,
    /// One of the rule's own sources.
    Source,
    /// The item of a loop that is still running.
    Item,
    /// A parameter of the function that the analysis started from.
    Parameter,
}

/// What code does with a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Call,
    Set,
    Read,
    Return,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Context {
    Async,
    Awaited,
    Unawaited,
    /// A function that serves a request.
    Handler,
    /// Code that descends into the object whose entry is set, by a loop or by recursion.
    Descent,
    /// Code that adds to a file-level collection which nothing in the file bounds.
    Unbounded,
}

/// The outcome of a guard on which its operands are safe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GuardEdge {
    Passed,
    Failed,
    /// Any test of the result, or of a value derived from it, may validate the operands.
    Tested,
}

/// A source, sink, sanitizer or guard.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    pub languages: Vec<Language>,
    pub calls: NamePatterns,
    /// Variables, members, keyword arguments and fields that are assigned.
    pub sets: NamePatterns,
    pub reads: NamePatterns,
    /// A function's result, named by an annotation, by the call that it is passed to, or by `def.` and its name.
    pub returns: NamePatterns,
    /// Excludes a name that has one of these as a prefix.
    pub except: NamePatterns,
    /// Positions from 0, keywords, `receiver`, `key`, `any` or `joined`, separated by spaces. The default is `0`.
    pub argument: Option<String>,
    /// True if the call must have at most one positional argument.
    pub alone: bool,
    /// Overrides [`FlowSpec::from`].
    pub from: Option<Vec<Origin>>,
    /// Tests the arguments, formatted with their constants resolved.
    pub with: Option<TextPattern>,
    pub without: Option<TextPattern>,
    /// Tests the text that precedes the value in the string that was built from it.
    pub after: Option<TextPattern>,
    pub not_after: Option<TextPattern>,
    /// Tests the code of the source.
    pub only_from: Option<TextPattern>,
    pub not_from: Option<TextPattern>,
    /// Tests the code of the enclosing function.
    pub in_function: Option<TextPattern>,
    pub not_in_function: Option<TextPattern>,
    pub in_file: Option<TextPattern>,
    pub not_in_file: Option<TextPattern>,
    /// Tests the name of the collection that an item belongs to.
    pub over: NamePatterns,
    pub not_over: NamePatterns,
    pub inside: Vec<Context>,
    /// True if a finding here is a note.
    #[serde(rename = "doubtful")]
    pub is_uncertain: bool,
    /// True if a finding here elevates and never blocks.
    pub elevates: bool,
    /// True if a value that passed through unknown code is ignored here.
    #[serde(rename = "sure")]
    pub needs_direct_flow: bool,
    /// True if the removal of this sanitizer or guard is reported even with no sink in sight.
    #[serde(rename = "watched")]
    pub is_watched: bool,
    /// If `None`, a guard holds as soon as it has been called.
    pub when: Option<GuardEdge>,
    /// True if a guard holds only for a path whose `..` components have been resolved.
    #[serde(rename = "normalized")]
    pub needs_normalized_path: bool,
}

impl Origin {
    /// Returns true if someone outside the program chose the value.
    pub fn is_external(self) -> bool {
        matches!(self, Self::Input | Self::Parameter)
    }
}

impl FlowSpec {
    /// Compiles the expressions that are otherwise compiled on first use.
    pub fn validate(&self) -> Result<(), String> {
        let uses_sources = self.sinks.iter().any(|sink| self.get_origins(sink).contains(&Origin::Source));
        if self.sources.is_empty() == uses_sources {
            return Err("`sources` and `from: [source]` must be used together".into());
        }
        self.not_from.iter().try_for_each(TextPattern::validate)?;
        [&self.sources, &self.sinks, &self.sanitizers, &self.guards, &self.protections]
            .into_iter()
            .flatten()
            .try_for_each(|site| site.validate())
    }

    pub fn get_origins<'a>(&'a self, sink: &'a Site) -> &'a [Origin] {
        sink.from.as_deref().unwrap_or(&self.from)
    }
}

impl Site {
    pub fn get_names(&self, action: Action) -> &NamePatterns {
        match action {
            Action::Call => &self.calls,
            Action::Set => &self.sets,
            Action::Read => &self.reads,
            Action::Return => &self.returns,
        }
    }

    pub fn matches_name(&self, action: Action, name: QualifiedName<'_>) -> bool {
        self.get_names(action).matches(name) && !self.except.matches_prefix(name)
    }

    pub fn applies_to(&self, language: Language) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|listed| language.is_dialect_of(*listed))
    }

    fn validate(&self) -> Result<(), String> {
        if [&self.calls, &self.sets, &self.reads, &self.returns].iter().all(|names| names.is_empty()) {
            return Err(
                "every source, sink, sanitizer and guard in a `flow` needs `calls`, `sets`, `reads` or `returns`"
                    .into(),
            );
        }
        let on_values = [&self.with, &self.without, &self.after, &self.not_after, &self.only_from, &self.not_from];
        let on_code = [&self.in_function, &self.not_in_function, &self.in_file, &self.not_in_file];
        on_values.into_iter().chain(on_code).flatten().try_for_each(TextPattern::validate)
    }
}
