//! Converts breaking changes to diagnostics.

use std::collections::BTreeMap;

use super::callers::BrokenCaller;
use super::compare::BreakingChange;
use crate::analysis::index::CONSTRUCTOR;
use crate::change::Change;
use crate::engines::checks::Diagnostic;
use crate::paths::{get_directory, get_stem};
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MAX_CALLERS_IN_MESSAGE: usize = 3;
const MAX_RELATED_LOCATIONS: usize = 50;

/// The location of the declaration or import that causes a breaking change.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DeclarationLocation {
    path: String,
    side: Side,
    line: u32,
    /// Distinguishes declarations on the same line.
    name: String,
}

/// Returns the location to report for `cause`: the first of its symbols in a changed file, preferring edited ones.
pub fn locate_change(change: &Change, cause: &BreakingChange) -> Option<DeclarationLocation> {
    let new_symbols = cause.new_symbol.iter().map(|symbol| (Side::Head, symbol));
    let old_symbols = cause.old_chain.iter().rev().map(|symbol| (Side::Base, symbol));

    let mut fallback = None;
    for (side, symbol) in new_symbols.chain(old_symbols) {
        let Some(file) = change.find_file(&symbol.path) else { continue };
        let location =
            DeclarationLocation { path: file.path.clone(), side, line: symbol.line.max(1), name: symbol.name.clone() };

        let is_edited = file.changes_lines(side, LineRange::from_line(symbol.line)) || *symbol.path != *file.path;
        // A changed signature may start on an unchanged line, so any symbol on head qualifies.
        if is_edited || side == Side::Head {
            return Some(location);
        }
        fallback.get_or_insert(location);
    }
    fallback
}

/// Builds a diagnostic whose message describes `cause` and ends with `explanation`.
pub fn build_diagnostic(
    rule_id: &str,
    location: &DeclarationLocation,
    cause: &BreakingChange,
    explanation: &str,
) -> Diagnostic {
    let name = format_qualified_name(&cause.qualified_name, &location.path);
    let is_constructor = cause.qualified_name.last().is_some_and(|segment| segment == CONSTRUCTOR);
    let prefix = if is_constructor { "The constructor of " } else { "" };
    let message = format!("{prefix}`{name}` {}. {explanation}", cause.description);

    let lines = LineRange::from_line(location.line);
    Diagnostic { symbol: Some(name), ..Diagnostic::new(rule_id, &location.path, location.side, lines, message) }
}

/// Joins `segments` with dots. A default export takes the name of its module, the file at `path`.
fn format_qualified_name(segments: &[String], path: &str) -> String {
    let module_name = get_stem(if get_stem(path) == "index" { get_directory(path) } else { path });
    let mut names: Vec<_> = segments
        .iter()
        .filter(|segment| *segment != CONSTRUCTOR)
        .map(|segment| if segment == "default" { module_name } else { segment })
        .collect();

    // A module whose default export is its own exports object contains itself.
    names.dedup();
    names.join(".")
}

/// Builds one diagnostic for `callers`, which must not be empty. If any of them fails, only those are listed.
pub fn build_caller_diagnostic(location: &DeclarationLocation, callers: &[BrokenCaller]) -> Diagnostic {
    let is_fatal = callers.iter().any(|caller| caller.is_fatal);
    let mut certainties = BTreeMap::new();
    for caller in callers.iter().filter(|caller| caller.is_fatal == is_fatal) {
        *certainties.entry((&caller.path, caller.line)).or_default() |= caller.is_certain;
    }
    let (certain_sites, likely_sites): (Vec<_>, Vec<_>) =
        certainties.into_iter().partition(|(_, is_certain)| *is_certain);

    let mut sentences = Vec::new();
    for (call_sites, adverb) in [(&certain_sites, ""), (&likely_sites, " probably")] {
        let labels: Vec<_> = call_sites.iter().map(|((path, line), _)| format!("{path}:{line}")).collect();
        let list = text::format_truncated_list(&labels, MAX_CALLERS_IN_MESSAGE);
        sentences.extend((!labels.is_empty()).then(|| match is_fatal {
            true => format!("This{adverb} breaks {list}."),
            false => format!("It is{adverb} still called with the old signature at {list}."),
        }));
    }

    let describe_site = |((path, line), is_certain): &((&String, u32), bool)| {
        let note = if *is_certain { "still used here" } else { "probably still used here" };
        RelatedLocation { file_path: (*path).clone(), line: *line, note: note.into() }
    };
    let rule_id = if is_fatal { "broken-caller" } else { "stale-caller" };
    Diagnostic {
        related: certain_sites.iter().chain(&likely_sites).take(MAX_RELATED_LOCATIONS).map(describe_site).collect(),
        needs_human_review: certain_sites.is_empty(),
        ..build_diagnostic(rule_id, location, &callers[0].cause, &sentences.join(" "))
    }
}
