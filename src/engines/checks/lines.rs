//! Runs `lines` rules: regular expressions on single lines, for file types that have no parser.

use super::check::Check;
use super::differential::{self, Match};
use super::rule::LinePattern;
use super::yaml_keys::KeyTracker;
use super::{CheckOutput, Diagnostic, Rule};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, Side};

const MAX_EXCERPT_CHARACTERS: usize = 80;

pub struct LineCheck;

impl Check for LineCheck {
    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.lines.is_some()
    }

    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        output.diagnostics.extend(differential::find_introduced(task, |file, side| {
            let source = file.get_text(side).map_or("", |text| text);
            let applicable_rules = rules.iter().filter(|rule| rule.applies_to_side(file, side));
            applicable_rules.flat_map(|rule| find_matches(rule, file.get_path_on(side), source)).collect()
        }));
    }
}

/// Truncates `code` and replaces its backticks, so that it fits in a code span of a message.
pub fn format_excerpt(code: &str) -> String {
    text::truncate_text(code, MAX_EXCERPT_CHARACTERS).replace('`', "'")
}

/// Returns at most one match for each line of `source`, from the first pattern of `rule` that matches it.
fn find_matches(rule: &Rule, path: &str, source: &str) -> Vec<Match> {
    let lowercase_source = source.to_ascii_lowercase();
    let all_patterns = rule.lines.as_deref().unwrap_or_default();
    let patterns: Vec<&LinePattern> =
        all_patterns.iter().filter(|pattern| pattern.applies_to_file(source, &lowercase_source)).collect();
    if patterns.is_empty() {
        return Vec::new();
    }

    let mut matches = Vec::new();
    let mut key_tracker = KeyTracker::default();
    for (line_number, line) in (1..).zip(source.lines()) {
        let key = key_tracker.read_key(line);
        let first_match = patterns.iter().find_map(|pattern| Some((pattern, pattern.find_in_line(line, key)?)));
        let Some((pattern, matched_text)) = first_match else { continue };

        let excerpt = format_excerpt(&text::mask_secrets(matched_text.trim()));
        let message = format!("{}: `{excerpt}`.", rule.summary.trim_end_matches('.'));
        let mut diagnostic = Diagnostic::new(&rule.id, path, Side::Head, LineRange::from_line(line_number), message);
        diagnostic.is_uncertain = pattern.is_uncertain;
        matches.push(Match::new(diagnostic, line, format!("{matched_text} {}", pattern.is_uncertain)));
    }
    matches
}
