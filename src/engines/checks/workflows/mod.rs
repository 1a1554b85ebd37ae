//! Finds workflow expressions that interpolate untrusted input into a script.

mod expression;

use super::differential::{self, Match};
use super::lines::format_excerpt;
use super::yaml_keys::KeyTracker;
use super::{CheckOutput, Diagnostic};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, Side};

const RULE_ID: &str = "workflow-injection";

/// The `github.` contexts that anyone who can open an issue or a pull request controls.
const PUBLIC_CONTEXTS: &[&str] = &[
    "event.issue.title",
    "event.issue.body",
    "event.pull_request.title",
    "event.pull_request.body",
    "event.discussion.title",
    "event.discussion.body",
    "event.comment.body",
    "event.review.body",
    "event.review_comment.body",
    "event.workflow_run.display_title",
    "event.pages.*.page_name",
];

/// The contexts that the author of a branch controls.
const BRANCH_CONTEXTS: &[&str] = &[
    "head_ref",
    "event.pull_request.head.ref",
    "event.pull_request.head.label",
    "event.pull_request.head.repo.default_branch",
    "event.pull_request.head.repo.description",
    "event.workflow_run.head_branch",
    "event.workflow_run.head_commit.message",
    "event.workflow_run.head_commit.author.*",
    "event.workflow_run.head_commit.committer.*",
    "event.workflow_run.pull_requests.*.head.ref",
];

/// The contexts that only a user with push access controls.
const PUSH_CONTEXTS: &[&str] = &[
    "event.head_commit.message",
    "event.head_commit.author.*",
    "event.head_commit.committer.*",
    "event.commits.*.message",
    "event.commits.*.author.*",
    "event.commits.*.committer.*",
];

/// A `${{ … }}` in a workflow file.
struct Interpolation<'a> {
    expression: &'a str,
    line_number: u32,
    line: &'a str,
    /// The YAML key whose value contains it.
    key: &'a str,
}

/// A context that contains user-supplied text.
#[derive(Clone)]
struct TaintedContext {
    name: String,
    /// True if a user without write access can set it.
    is_attacker_controlled: bool,
}

/// Resolves the expressions of one workflow file.
struct ContextResolver {
    has_fork_trigger: bool,
    /// Each `env.NAME` that is assigned from a tainted context.
    tainted_variables: Vec<(String, TaintedContext)>,
}

impl ContextResolver {
    /// Returns a tainted context that `expression` may evaluate to, preferring an attacker-controlled one.
    fn find_tainted_context(&self, expression: &str) -> Option<TaintedContext> {
        let resolve_name = |name: String| match self.tainted_variables.iter().find(|(variable, _)| *variable == name) {
            Some((_, context)) => Some(context.clone()),
            None => classify_context(name, self.has_fork_trigger),
        };
        let contexts = expression::list_result_contexts(expression).into_iter().filter_map(resolve_name);
        contexts.max_by_key(|context| context.is_attacker_controlled)
    }
}

pub fn find_script_injections(task: &ReviewTask) -> CheckOutput {
    let diagnostics = differential::find_introduced(task, |file, side| match file.get_text(side) {
        Some(text) if text::has_extension(&file.path, "yml yaml") && text.contains("${{") => {
            find_matches(file.get_path_on(side), text)
        }
        _ => Vec::new(),
    });
    CheckOutput::from_diagnostics(diagnostics)
}

fn find_matches(path: &str, text: &str) -> Vec<Match> {
    let (in_scripts, in_other_keys): (Vec<_>, Vec<_>) =
        list_interpolations(text).into_iter().partition(|interpolation| ["run", "script"].contains(&interpolation.key));

    let mut resolver = ContextResolver { has_fork_trigger: has_fork_trigger(text), tainted_variables: Vec::new() };
    for interpolation in &in_other_keys {
        if let Some(context) = resolver.find_tainted_context(interpolation.expression) {
            resolver.tainted_variables.push((format!("env.{}", interpolation.key.to_lowercase()), context));
        }
    }

    let injectable = in_scripts.iter().filter(|interpolation| !is_javascript_literal(interpolation));
    let to_match = |interpolation: &Interpolation<'_>| {
        let context = resolver.find_tainted_context(interpolation.expression)?;
        Some(build_match(path, interpolation, &context))
    };
    injectable.filter_map(to_match).collect()
}

fn build_match(path: &str, interpolation: &Interpolation<'_>, context: &TaintedContext) -> Match {
    let excerpt = format_excerpt(&interpolation.expression.split_whitespace().collect::<Vec<_>>().join(" "));
    let message = format!("Untrusted input is interpolated into a workflow script: `${{{{ {excerpt} }}}}`.");
    let mut diagnostic =
        Diagnostic::new(RULE_ID, path, Side::Head, LineRange::from_line(interpolation.line_number), message);
    diagnostic.is_uncertain = !context.is_attacker_controlled;
    Match::new(diagnostic, interpolation.line, format!("{} {}", context.name, context.is_attacker_controlled))
}

fn list_interpolations(text: &str) -> Vec<Interpolation<'_>> {
    let mut interpolations = Vec::new();
    let mut key_tracker = KeyTracker::default();
    let mut line_offset = 0;
    let mut scanned_offset = 0;
    for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
        let key = key_tracker.read_key(line.trim_end());
        for (index, opening) in line.match_indices("${{") {
            let start = line_offset + index + opening.len();
            if start > scanned_offset {
                let expression = expression::truncate_at_closing_braces(&text[start..]);
                scanned_offset = start + expression.len();
                interpolations.push(Interpolation { expression, line_number, line, key });
            }
        }
        line_offset += line.len();
    }
    interpolations
}

/// Returns true if a pull request from a fork can trigger the workflow. A reusable workflow's caller is unknown.
fn has_fork_trigger(text: &str) -> bool {
    const TRIGGERS: &[&str] =
        &["pull_request", "pull_request_target", "pull_request_review", "workflow_run", "workflow_call"];
    let code = text.lines().filter_map(|line| line.split('#').next());
    let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
    words.any(|word| TRIGGERS.contains(&word))
}

/// Returns `None` unless the context called `name` contains user-supplied text.
///
/// A parent object counts too, because `toJSON` prints all its members.
fn classify_context(name: String, has_fork_trigger: bool) -> Option<TaintedContext> {
    let segments: Vec<&str> = name.strip_prefix("github")?.split('.').skip(1).collect();
    let is_prefix_of = |pattern: &&str| {
        let matches_segment =
            |(actual, expected): (&&str, &str)| *actual == expected || *actual == "*" || expected == "*";
        segments.len() <= pattern.split('.').count() && segments.iter().zip(pattern.split('.')).all(matches_segment)
    };

    let is_attacker_controlled = if PUBLIC_CONTEXTS.iter().any(is_prefix_of) {
        true
    } else if BRANCH_CONTEXTS.iter().any(is_prefix_of) {
        has_fork_trigger
    } else if PUSH_CONTEXTS.iter().any(is_prefix_of) {
        false
    } else {
        return None;
    };
    Some(TaintedContext { name, is_attacker_controlled })
}

/// Returns true for `const title = ${{ toJSON(…) }}`, where the JSON is a valid JavaScript literal.
fn is_javascript_literal(interpolation: &Interpolation<'_>) -> bool {
    let statement = interpolation.line.split("${{").next().unwrap_or_default();
    let words: Vec<&str> = statement.split_whitespace().collect();
    let is_declaration = matches!(words[..], [.., "const" | "let" | "var", _, "="]);
    is_declaration && interpolation.expression.trim_start().to_lowercase().starts_with("tojson")
}
