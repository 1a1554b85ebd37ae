//! Converts the output of a persona's command into a review.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::process::CommandOutput;
use crate::change::Change;
use crate::engines::task::{Review, ReviewTask};
use crate::sandbox::Termination;
use crate::text;
use crate::verdict::{self, Decision, Mandate, SkippedFile, Verdict};

const MAX_STDERR_CHARS: usize = 300;
const UNREAD_CHANGE_MESSAGE: &str = "the command never read the change. Make it read $TRIBUNAL_DIFF, or list the files \
                                     that it read in `coverage.reviewed`";

/// Returns the review in `output`, or a message that explains why the command failed.
pub fn parse_review(task: &ReviewTask, output: &CommandOutput) -> Result<Review, String> {
    let change = &task.context.change;
    if matches!(output.exit, Termination::LimitExceeded(_)) {
        return Err(format_failure(change, output, ""));
    }
    if output.stdout.trim().is_empty() {
        return Err(format_failure(change, output, " and printed no verdict"));
    }
    let verdicts = verdict::parse_verdicts(&task.persona.name, output.stdout.as_bytes())
        .map_err(|error| format_failure(change, output, &format!(" and printed no valid verdict: {error}")))?;

    let mut review = Review::default();
    for mut verdict in verdicts {
        relativize_paths(&mut verdict, change, &output.path_prefixes);
        merge_verdict(&mut review, verdict, task);
    }

    // A nonzero status is normal for a linter that has findings.
    if output.exit != Termination::Exited(0) && review.findings.is_empty() {
        return Err(format_failure(change, output, " and reported nothing"));
    }
    if !output.has_read_change && !is_from_scanner(&review) && !mentions_changed_file(&review, change) {
        review.coverage.failed = true;
        review.coverage.concerns.push(UNREAD_CHANGE_MESSAGE.into());
    }

    resolve_coverage(task, &mut review);
    Ok(review)
}

/// Describes how the command exited, followed by `detail` and the last line of its masked stderr.
fn format_failure(change: &Change, output: &CommandOutput, detail: &str) -> String {
    let summary = format!("the command {}{detail}", output.exit);
    let stderr = change.mask(&output.stderr);
    match stderr.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(line) => format!("{summary}. Last line of stderr: {}", text::truncate_text(line, MAX_STDERR_CHARS)),
        None => summary,
    }
}

/// Only a verdict that was imported from a scanner's report declares the kinds of defect that it covers.
fn is_from_scanner(review: &Review) -> bool {
    review.mandate.is_some()
}

fn mentions_changed_file(review: &Review, change: &Change) -> bool {
    let finding_paths = review.findings.iter().map(|finding| &finding.file_path);
    finding_paths.chain(&review.coverage.reviewed).any(|path| change.find_file(path).is_some())
}

/// Makes the paths in `verdict` relative to the repository root, by removing any of `prefixes`.
fn relativize_paths(verdict: &mut Verdict, change: &Change, prefixes: &[PathBuf]) {
    let relativize_path = |path: &mut String| {
        let printed_path = Path::new(path.strip_prefix("file://").unwrap_or(path));
        let stripped_path = prefixes.iter().find_map(|prefix| printed_path.strip_prefix(prefix).ok());
        let relative_path = stripped_path.filter(|_| change.find_file(path).is_none()).unwrap_or(printed_path);
        *path = relative_path.to_string_lossy().trim_start_matches("./").to_owned();
    };

    if let Some(coverage) = &mut verdict.coverage {
        coverage.reviewed.iter_mut().chain(&mut coverage.unparsed).for_each(relativize_path);
    }
    for finding in &mut verdict.findings {
        relativize_path(&mut finding.file_path);
        for location in &mut finding.related_locations {
            relativize_path(&mut location.file_path);
        }
    }
}

/// Adds the findings, coverage and usage of `verdict` to `review`.
fn merge_verdict(review: &mut Review, verdict: Verdict, task: &ReviewTask) {
    let decision_concern = describe_decision(&verdict);
    let mut coverage = verdict.coverage.unwrap_or_default();
    if coverage.concerns.is_empty() {
        coverage.concerns.extend(decision_concern.map(str::to_owned));
    }

    review.coverage.failed |= coverage.failed;
    review.coverage.reviewed.extend(coverage.reviewed);
    review.coverage.unparsed.extend(coverage.unparsed);
    review.coverage.unreviewed.extend(coverage.unreviewed);
    review.coverage.concerns.extend(coverage.concerns);
    review.coverage.notices.extend(coverage.notices);

    for mut finding in verdict.findings {
        if !task.persona.exclude.matches(&finding.file_path) {
            finding.confidence.get_or_insert(verdict.confidence_score);
            review.findings.push(finding);
        }
    }
    review.confidence = Some(verdict.confidence_score);
    review.usage = verdict.usage.or(review.usage);

    if let Some(kinds) = verdict.mandate.and_then(|mandate| mandate.kinds) {
        let persona_mandate = Mandate { categories: task.persona.categories.clone(), kinds: None };
        review.mandate.get_or_insert(persona_mandate).kinds.get_or_insert_default().extend(kinds);
    }
}

/// Returns a concern if the decision of `verdict` is not an approval, and no finding accounts for it.
fn describe_decision(verdict: &Verdict) -> Option<&'static str> {
    match verdict.verdict {
        Decision::NeedsHumanElevation => Some("the command requests human review"),
        Decision::RequestChanges if verdict.findings.is_empty() => {
            Some("the command requests changes but reports no finding")
        }
        _ => None,
    }
}

/// Marks each file of `task` as reviewed or unreviewed.
///
/// If the command lists the files that it read, any other file that still exists is unreviewed. Otherwise it is
/// assumed to have read all of them.
fn resolve_coverage(task: &ReviewTask, review: &mut Review) {
    let listed_paths: BTreeSet<String> = std::mem::take(&mut review.coverage.reviewed).into_iter().collect();
    let has_read_all = listed_paths.is_empty() || is_from_scanner(review);

    let coverage = &mut review.coverage;
    for file in &task.files {
        let file_path = file.path.clone();
        if coverage.unparsed.contains(&file_path) {
            coverage.unreviewed.push(SkippedFile { file_path, reason: "the command could not parse it".into() });
        } else if has_read_all || file.after.is_none() || listed_paths.contains(&file_path) {
            coverage.reviewed.push(file_path);
        } else {
            coverage.unreviewed.push(SkippedFile { file_path, reason: "the command did not read it".into() });
        }
    }
}
