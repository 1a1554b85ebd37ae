//! Checks that a finding's replacement code applies and parses, and that the tests pass with it.

use super::runner::{ReproductionRunner, replace_file};
use crate::change::TreeSnapshot;
use crate::engines::task::AuditContext;
use crate::record::{ConsensusInput, Fact, Issue};
use crate::syntax::{Language, ParsedFile};
use crate::verdict::{Finding, LineRange, Reproduction, Side};
use crate::verification::list_findings;

/// Head's version of one file, with a finding's replacement code applied.
pub struct AppliedFix {
    path: String,
    content: String,
}

impl AppliedFix {
    pub fn apply_to_snapshot(&self, snapshot: &TreeSnapshot) -> TreeSnapshot {
        replace_file(snapshot, &self.path, &self.content)
    }
}

/// Returns the findings of `issue` whose replacement code applies, lead finding first.
pub fn list_applicable_fixes<'a>(
    context: &'a AuditContext,
    input: &'a ConsensusInput,
    issue: &'a Issue,
) -> impl Iterator<Item = (&'a Finding, AppliedFix)> {
    list_findings(issue, input).filter_map(|finding| Some((finding, apply_replacement(context, input, finding)?)))
}

/// Runs the project's tests with `fix`. A fix is never verified while its issue's `reproduction` still fails.
pub async fn verify_fix(
    runner: &ReproductionRunner<'_>,
    fix: &AppliedFix,
    reproduction: Option<&Reproduction>,
) -> Vec<Fact> {
    let fixed_snapshot = fix.apply_to_snapshot(&runner.head);
    let reject_fix =
        |reason: &str| vec![Fact::FixApplies { tests_pass: false }, Fact::Inconclusive { reason: reason.into() }];

    if let Some(test) = reproduction
        && !runner.run_test(test, &fixed_snapshot).await.is_ok_and(|run| run.is_conclusive_pass())
    {
        return reject_fix("The finding's test still fails with the fix");
    }

    let Some(command) = runner.get_test_command() else { return vec![Fact::FixApplies { tests_pass: false }] };
    match runner.run_command(command, &fixed_snapshot).await {
        Ok(run) if !run.is_passing() => reject_fix("The tests do not pass with the fix"),
        result => vec![Fact::FixApplies { tests_pass: result.is_ok_and(|run| run.is_conclusive_pass()) }],
    }
}

/// Returns the file with the replacement code of `finding`, if that changes it and adds no syntax error.
fn apply_replacement(context: &AuditContext, input: &ConsensusInput, finding: &Finding) -> Option<AppliedFix> {
    let replacement = finding.replacement_code.as_deref()?.replace("\r\n", "\n");
    let (path, lines) = find_head_location(input, finding)?;
    if context.change.find_file(path).is_some_and(|file| file.hunks_only) {
        return None;
    }

    let source = context.change.read_text(Side::Head, path)?;
    let content = replace_lines(&source, lines, &replacement).filter(|content| *content != *source)?;
    let has_valid_syntax = match Language::from_path(path) {
        Some(language) => {
            let existing_errors = context.syntax.parse_file(Side::Head, path)?.list_error_ranges();
            let unrelated_error_count = existing_errors.iter().filter(|error| !error.overlaps(lines)).count();
            ParsedFile::new(language, &content)?.list_error_ranges().len() <= unrelated_error_count
        }
        None if path.ends_with(".json") => is_json(&content) || !is_json(&source),
        None if path.ends_with(".toml") => content.parse::<toml::Table>().is_ok(),
        None => true,
    };
    has_valid_syntax.then(|| AppliedFix { path: path.to_owned(), content })
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Returns the path and head lines at which `finding` was located, which may differ from those that it reports.
fn find_head_location<'a>(input: &'a ConsensusInput, finding: &Finding) -> Option<(&'a str, LineRange)> {
    let key = finding.compute_key();
    input.evidence.iter().filter(|evidence| evidence.finding == key).find_map(|evidence| match &evidence.fact {
        Fact::Located { file_path, lines, side: Side::Head, .. } => Some((file_path.as_str(), *lines)),
        _ => None,
    })
}

/// Replaces `lines` of `source` with `replacement`. Returns `None` if they are out of range.
fn replace_lines(source: &str, lines: LineRange, replacement: &str) -> Option<String> {
    let source_lines: Vec<_> = source.split_inclusive('\n').collect();
    let first_index = (lines.start as usize).checked_sub(1)?;
    let prefix = source_lines.get(..first_index)?.concat();
    let suffix = source_lines.get(lines.end as usize..)?.concat();
    let newline = if replacement.is_empty() || replacement.ends_with('\n') { "" } else { "\n" };
    Some([&prefix, replacement, newline, &suffix].concat())
}
