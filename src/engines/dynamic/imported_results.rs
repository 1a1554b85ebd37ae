//! Imports test results from another job, which ran the change's code and so is untrusted.
//!
//! Imported results can block or elevate. They are never evidence, and never mark a file as reviewed.

use std::path::Path;

use super::report::{DynamicReport, NEW_TEST_FAILS_RULE, REGRESSION_RULE, WEAKENED_TEST_RULE};
use crate::change::Change;
use crate::store::ResultsDirectory;
use crate::text;
use crate::verdict::{EngineKind, Finding, Severity, Verdict};

/// The limit on imported findings, on concerns and on notices.
const MAX_ITEMS: usize = 20;
const MAX_MESSAGE_LENGTH: usize = 600;
const MAX_RECORD_BYTES: u64 = 64 << 20;

/// Why a results directory is rejected. No variant quotes its contents, which may be hostile or behind a symlink.
#[derive(Debug, thiserror::Error)]
enum TestImportError {
    #[error("the directory contains no audit results")]
    NoAudit,
    #[error("its records are not regular files")]
    IrregularFile,
    #[error("they cannot be read")]
    Unreadable,
    #[error("they are for another head or diff")]
    OtherRevision,
    #[error("that job ran no tests")]
    NoTests,
}

/// Adds the test results in `directory` to `report`. When `is_required`, missing or stale results elevate.
pub fn import_results(report: &mut DynamicReport, change: &Change, directory: &Path, is_required: bool) {
    let path = directory.display();
    match load_dynamic_verdicts(change, directory) {
        Ok(verdicts) => import_verdicts(report, change, &verdicts),
        Err(error) if is_required => {
            report.add_concern(format!("The test results in {path} were rejected: {error}. Run the test job again"));
        }
        Err(error) => report.add_notice(format!("No tests ran: policy sets no command (in {path}: {error})")),
    }
}

fn import_verdicts(report: &mut DynamicReport, change: &Change, verdicts: &[Verdict]) {
    report.review.coverage.has_run_tests = true;
    let quote_message = |message: &String| {
        format!("The test job reports: {}", text::truncate_text(&change.mask(message), MAX_MESSAGE_LENGTH))
    };
    let findings = verdicts.iter().flat_map(|verdict| &verdict.findings);
    let (regressions, other_findings): (Vec<_>, Vec<_>) =
        findings.partition(|finding| finding.rule_id == REGRESSION_RULE);

    // Locations and mitigating fields are dropped, so that these cannot weaken a trusted finding by merging.
    report.review.findings.extend(regressions.iter().take(MAX_ITEMS).map(|finding| Finding {
        severity: Severity::Critical,
        rule_id: REGRESSION_RULE.into(),
        description: quote_message(&finding.description),
        category: Some("correctness".into()),
        confidence: Some(0.99),
        ..Finding::default()
    }));

    let (gating_findings, notes): (Vec<_>, Vec<_>) = other_findings.into_iter().partition(|finding| is_gating(finding));
    let coverages = verdicts.iter().filter_map(|verdict| verdict.coverage.as_ref());
    let concerns = coverages.clone().flat_map(|coverage| &coverage.concerns);
    let concerns = concerns.chain(gating_findings.iter().map(|finding| &finding.description));
    report.review.coverage.concerns.extend(concerns.take(MAX_ITEMS).map(quote_message));

    let notices = coverages.flat_map(|coverage| &coverage.notices);
    let notices = notices.chain(notes.iter().map(|finding| &finding.description));
    report.review.coverage.notices.extend(notices.take(MAX_ITEMS).map(quote_message));
}

fn is_gating(finding: &Finding) -> bool {
    finding.severity > Severity::Minor || [NEW_TEST_FAILS_RULE, WEAKENED_TEST_RULE].contains(&finding.rule_id.as_str())
}

/// Returns the dynamic verification verdicts in `directory`, provided that they are for `change` and tests ran.
fn load_dynamic_verdicts(change: &Change, directory: &Path) -> Result<Vec<Verdict>, TestImportError> {
    let results = ResultsDirectory::new(directory);
    let mut records = std::fs::read_dir(results.get_records_directory()).map_err(|_| TestImportError::NoAudit)?;
    let is_safe = is_safe_to_read(&results.get_records_directory())
        && records.all(|entry| entry.is_ok_and(|entry| is_safe_to_read(&entry.path())));
    if !is_safe {
        return Err(TestImportError::IrregularFile);
    }

    let input = results.load_consensus_input().map_err(|_| TestImportError::Unreadable)?;
    let manifest = input.manifest.ok_or(TestImportError::NoAudit)?;
    if manifest.binding.head.as_deref() != change.head.commit() || manifest.binding.diff != change.compute_digest() {
        return Err(TestImportError::OtherRevision);
    }

    let manifest_digest = manifest.compute_digest();
    let is_dynamic = |verdict: &Verdict| {
        verdict.engine.as_ref().is_some_and(|engine| engine.kind == EngineKind::Dynamic)
            && verdict.run_stamp.as_ref().is_some_and(|stamp| stamp.manifest_digest == manifest_digest)
    };
    let verdicts: Vec<_> = input.verdict_files.into_iter().map(|file| file.verdict).filter(is_dynamic).collect();
    if verdicts.iter().any(has_test_results) { Ok(verdicts) } else { Err(TestImportError::NoTests) }
}

/// Returns whether `path` is a directory, or a regular file below `MAX_RECORD_BYTES`. A symlink is neither.
fn is_safe_to_read(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir() || metadata.is_file() && metadata.len() < MAX_RECORD_BYTES)
}

/// Returns whether `verdict` reports on a test run.
fn has_test_results(verdict: &Verdict) -> bool {
    verdict.coverage.as_ref().is_some_and(|coverage| coverage.has_run_tests)
}
