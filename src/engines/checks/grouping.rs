//! Merges diagnostics that have one root cause into one diagnostic with a count.

use std::collections::BTreeMap;

use super::Diagnostic;
use crate::text;
use crate::verdict::{RelatedLocation, Side};

/// The number of further occurrences that a merged diagnostic lists. The rest are only counted.
pub const MAX_RELATED_LOCATIONS: usize = 20;
/// Fewer occurrences of a kind are merged only if they are in the same definition.
const MIN_REPEAT_COUNT: usize = 3;
const FINGERPRINT_DIGITS: usize = 8;

/// Merges the `diagnostics` that have the same rule, root cause kind and certainty. The first gives the location.
pub fn merge_by_root_cause(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut merged = Vec::new();
    let mut groups: BTreeMap<_, Vec<Diagnostic>> = BTreeMap::new();
    for diagnostic in diagnostics {
        // Merging replaces `related`, which would lose a trace.
        match diagnostic.root_cause.as_ref().filter(|_| !diagnostic.is_trace) {
            Some(cause) => {
                let key = (diagnostic.rule_id.clone(), cause.kind, diagnostic.is_uncertain);
                groups.entry(key).or_default().push(diagnostic);
            }
            None => merged.push(diagnostic),
        }
    }

    for group in groups.into_values() {
        if group.len() >= MIN_REPEAT_COUNT || group.len() > 1 && is_in_one_definition(&group) {
            merged.push(merge_group(&group));
        } else {
            merged.extend(group);
        }
    }
    merged
}

fn is_in_one_definition(group: &[Diagnostic]) -> bool {
    let mut definitions = group.iter().map(|diagnostic| diagnostic.root_cause.as_ref()?.definition.as_deref());
    let first = definitions.next().flatten();
    first.is_some() && definitions.all(|definition| definition == first)
}

/// `group` must not be empty.
fn merge_group(group: &[Diagnostic]) -> Diagnostic {
    let first = &group[0];
    let count = group.len();
    // The symbol is part of the issue id. With the fingerprint in it, a waiver does not cover later additions.
    let fingerprint = text::compute_digest(group.iter().map(|diagnostic| &diagnostic.message));

    Diagnostic {
        message: format!("{} This is the first of {count} changes of the same kind.", first.message),
        symbol: Some(format!("group {}", &fingerprint[..FINGERPRINT_DIGITS])),
        related: group[1..].iter().take(MAX_RELATED_LOCATIONS).map(to_related_location).collect(),
        ..first.clone()
    }
}

fn to_related_location(diagnostic: &Diagnostic) -> RelatedLocation {
    let description = diagnostic.message.trim_end_matches('.');
    let note = match diagnostic.side {
        Side::Head => description.to_owned(),
        Side::Base => format!("{description} (line in the base revision)"),
    };
    RelatedLocation { file_path: diagnostic.path.clone(), line: diagnostic.lines.start, note }
}
