//! Runs `pattern` rules, and names the files that exceed the limits of the parser.

use super::check::Check;
use super::differential::{self, Match};
use super::{CheckOutput, Diagnostic, Rule};
use crate::change::FileChange;
use crate::engines::task::ReviewTask;
use crate::syntax::file_type::FileType;
use crate::syntax::{MAX_NESTING, MAX_PARSE_TIME, ParsedFile, get_line_range};
use crate::verdict::{Side, SkippedFile};

pub struct SyntaxTreeCheck;

impl Check for SyntaxTreeCheck {
    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.pattern.is_some() || rule.flow.is_some()
    }

    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        output
            .diagnostics
            .extend(differential::find_introduced(task, |file, side| find_matches(rules, task, file, side)));

        for file in task.files.iter().filter(|file| exceeds_parser_limits(rules, task, file)) {
            let reason = format!("it nests over {MAX_NESTING} levels deep or takes over {MAX_PARSE_TIME:?} to parse");
            output.coverage.unreviewed.push(SkippedFile { file_path: file.path.clone(), reason });
        }
    }
}

/// Returns all matches of the patterns of `rules` in one `side` of `file`.
fn find_matches(rules: &[&Rule], task: &ReviewTask, file: &FileChange, side: Side) -> Vec<Match> {
    let path = file.get_path_on(side);
    let rules = rules.iter().filter(|rule| rule.pattern.is_some() && rule.applies_to_side(file, side));
    let match_rule =
        |rule: &&Rule| Some(find_pattern_matches(rule, path, &*task.context.syntax.parse_file(side, path)?));
    rules.filter_map(match_rule).flatten().collect()
}

fn find_pattern_matches(rule: &Rule, path: &str, parsed: &ParsedFile) -> Vec<Match> {
    let matcher = rule.pattern.as_ref().and_then(|pattern| pattern.get_matcher(parsed.language));
    let Some(matcher) = matcher else { return Vec::new() };

    let root = parsed.tree.root();
    let nodes = root.find_all(matcher).map(|node_match| node_match.get_inner_node());
    let to_match = |node| {
        let diagnostic = Diagnostic::new(&rule.id, path, Side::Head, get_line_range(node), rule.summary.clone());
        Match::new(diagnostic, parsed.get_text(node), String::new())
    };
    nodes.map(to_match).collect()
}

/// Returns true if one of `rules` needs the syntax tree of `file` on head, and the parser produced none.
fn exceeds_parser_limits(rules: &[&Rule], task: &ReviewTask, file: &FileChange) -> bool {
    let is_source_code = file.get_text(Side::Head).is_some_and(|text| {
        matches!(FileType::from_contents(&file.path, text), FileType::Supported(_) | FileType::Template(_))
    });
    is_source_code
        && rules.iter().any(|rule| rule.applies_to_side(file, Side::Head))
        && task.context.syntax.parse_file(Side::Head, &file.path).is_none()
}
