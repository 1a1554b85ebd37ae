//! Converts matches into diagnostics, each at a line that the change touched.

use std::collections::BTreeMap;

use super::matches::Match;
use crate::analysis::document::Location;
use crate::change::Change;
use crate::engines::checks::lines::format_excerpt;
use crate::engines::checks::{Diagnostic, Rule};
use crate::paths::{get_directory, get_file_name};
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MAX_LISTED_PORTS: usize = 4;

/// Returns one diagnostic for each line that has a match.
pub fn build_diagnostics(rule: &Rule, change: &Change, matches: Vec<Match>) -> Vec<Diagnostic> {
    let mut groups: BTreeMap<_, Vec<Match>> = BTreeMap::new();
    for found in matches {
        let side = if found.pattern.reports_deletion { Side::Base } else { Side::Head };
        let Some((path, line)) = select_anchor(change, side, &found) else { continue };
        if side.is_head() || has_surviving_directory(change, path) {
            groups.entry((path, side, line)).or_default().push(found);
        }
    }

    let build_diagnostic = |((path, side, line), group): ((&str, Side, u32), Vec<Match>)| {
        let found = group.iter().min_by_key(|found| (found.pattern.is_uncertain, needs_human_review(found)))?;
        let message = format_message(found, &group, path);
        let mut diagnostic = Diagnostic::new(&rule.id, path, side, LineRange::from_line(line), message);
        diagnostic.symbol = Some(found.document.name.clone()).filter(|name| !name.is_empty());
        diagnostic.is_uncertain = found.pattern.is_uncertain;
        diagnostic.needs_human_review = needs_human_review(found);

        let definition = &found.document.root.location;
        if side.is_head() && *definition.path != *path {
            let note = "The value takes effect here.".to_owned();
            diagnostic.related.push(RelatedLocation {
                file_path: definition.path.to_string(),
                line: definition.line,
                note,
            });
        }
        Some(diagnostic)
    };
    groups.into_iter().filter_map(build_diagnostic).collect()
}

fn needs_human_review(found: &Match) -> bool {
    found.pattern.may_be_intended || found.document.is_disabled
}

/// Returns the first location of `found` that is on a changed line, or else the first in a changed file.
fn select_anchor<'c>(change: &'c Change, side: Side, found: &Match) -> Option<(&'c str, u32)> {
    let root = &found.document.root;
    let locations: Vec<&Location> = found.list_locations().into_iter().chain(&root.references).collect();
    let find_file = |path: &str| change.find_file(path).or(change.promoted_files.iter().find(|file| file.path == path));
    let mut candidates = locations.iter().filter_map(|location| Some((find_file(&location.path)?, location.line)));
    let changed_line = candidates.clone().find(|(file, line)| file.changes_lines(side, LineRange::from_line(*line)));
    changed_line.or_else(|| candidates.next()).map(|(file, line)| (file.path.as_str(), line))
}

/// False if the change deletes the whole application that contains `path`.
fn has_surviving_directory(change: &Change, path: &str) -> bool {
    change.head.list_directory(get_directory(path)).is_ok_and(|names| !names.is_empty())
}

/// `group` holds every match at the same line, including `found`.
fn format_message(found: &Match, group: &[Match], path: &str) -> String {
    let mut ports: Vec<String> = Vec::new();
    for port in group.iter().filter_map(|found| found.port).map(|port| port.to_string()) {
        ports.extend((!ports.contains(&port)).then_some(port));
    }
    let port_list = text::format_truncated_list(&ports, MAX_LISTED_PORTS);

    let format_code = |code: &str| format!("`{}`", format_excerpt(&text::mask_secrets(code.trim())));
    let name = if found.document.name.is_empty() { get_file_name(path) } else { &found.document.name };
    let value = found.evidence.first().and_then(|node| node.as_text()).unwrap_or_default();
    let remark = if found.document.is_disabled { " A variable turns this resource off by default." } else { "" };
    let message = found.pattern.message.trim();
    let message =
        message.replace("{ports}", &format!("{} {port_list}", if ports.len() == 1 { "port" } else { "ports" }));
    message.replace("{name}", &format_code(name)).replace("{value}", &format_code(value)) + remark
}
