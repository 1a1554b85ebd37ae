//! Runs reproduction tests and proposed tests, and verifies fixes.

mod fixes;
mod generation;
mod reproductions;
mod runner;
mod script;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::join_all;

use super::{has_dynamic_finding, list_findings};
use crate::engines::dynamic;
use crate::engines::model::ModelClient;
use crate::engines::task::AuditContext;
use crate::error::Hint;
use crate::record::{ConsensusInput, Disposition, Evidence, Fact, Issue, Ruling};
use crate::verdict::{Finding, Reproduction};
use reproductions::ReproductionAttempt;
use runner::ReproductionRunner;

/// The limit on the issues whose tests are run, and separately on those whose fixes are. The most severe come first.
const MAX_TESTED_ISSUES: usize = 8;

/// The test that reproduced each issue, by issue id.
type ConfirmedTests<'a> = BTreeMap<&'a str, Reproduction>;

/// Returns the evidence from running tests and fixes for the issues of the `provisional` ruling.
pub async fn run_reproductions(
    context: &Arc<AuditContext>,
    models: &ModelClient,
    options: &dynamic::DynamicOptions,
    input: &ConsensusInput,
    provisional: &Ruling,
) -> Vec<Evidence> {
    let has_test_command = options.get_test_command(context).is_some();
    let mut evidence = if has_test_command { dynamic::take_evidence(context) } else { Vec::new() };
    if provisional.issues.is_empty() {
        return evidence;
    }

    let mut issues: Vec<&Issue> = provisional.issues.iter().collect();
    issues.sort_by_key(|issue| Reverse(issue.disposition));

    let runner = ReproductionRunner::new(context, options);
    let mut confirmed_tests = ConfirmedTests::new();
    if let Some(runner) = &runner {
        evidence.extend(reproduce_issues(runner, models, input, &issues, &mut confirmed_tests).await);
    }
    evidence.extend(verify_fixes(context, runner.as_ref(), input, &issues, &confirmed_tests).await);
    evidence
}

/// Runs one test for each of `issues` that has or can get one. A test that reproduces is added to `confirmed_tests`.
async fn reproduce_issues<'a>(
    runner: &ReproductionRunner<'_>,
    models: &ModelClient,
    input: &ConsensusInput,
    issues: &[&'a Issue],
    confirmed_tests: &mut ConfirmedTests<'a>,
) -> Vec<Evidence> {
    let context = runner.context;
    let candidates = issues.iter().filter_map(|&issue| Some((issue, select_finding(context, models, input, issue)?)));
    let pending_tests = candidates.take(MAX_TESTED_ISSUES).map(|(issue, finding)| async move {
        let test = match &finding.reproduction {
            Some(test) => Ok(test.clone()),
            None => generation::generate_test(runner, models, issue).await,
        };
        (issue, finding, test)
    });

    let mut evidence = Vec::new();
    for (issue, finding, test) in join_all(pending_tests).await {
        let fact = match &test {
            Ok(test) => reproduce_issue(runner, input, issue, test).await,
            Err(reason) => Fact::Inconclusive { reason: context.change.mask(reason) },
        };
        if let (Fact::Reproduced { .. }, Ok(test)) = (&fact, test) {
            confirmed_tests.insert(&issue.id, test);
        }
        evidence.push(Evidence { finding: finding.compute_key(), fact });
    }
    evidence
}

/// Returns the finding of `issue` that includes a test, or else the lead finding if a model should write one.
fn select_finding<'a>(
    context: &AuditContext,
    models: &ModelClient,
    input: &'a ConsensusInput,
    issue: &'a Issue,
) -> Option<&'a Finding> {
    if has_dynamic_finding(issue) {
        return None;
    }
    if let Some(finding) = list_findings(issue, input).find(|finding| finding.reproduction.is_some()) {
        return Some(finding);
    }
    let lead_finding = list_findings(issue, input).next()?;
    let should_generate = models.is_available()
        && issue.disposition.is_gating()
        && generation::is_testable(&context.change, lead_finding);
    should_generate.then_some(lead_finding)
}

async fn reproduce_issue(
    runner: &ReproductionRunner<'_>,
    input: &ConsensusInput,
    issue: &Issue,
    test: &Reproduction,
) -> Fact {
    let fix = fixes::list_applicable_fixes(runner.context, input, issue).next().map(|(_, fix)| fix);
    let attempt = ReproductionAttempt { runner, issue, test, fix: fix.as_ref() };
    attempt.evaluate_test().await.unwrap_or_else(|error| Fact::Inconclusive {
        reason: format!("The finding's test did not run: {error}. {}", error.get_hint()),
    })
}

/// Records every fix that applies. With a `runner`, it also tests the first fix of each displayed issue.
async fn verify_fixes(
    context: &AuditContext,
    runner: Option<&ReproductionRunner<'_>>,
    input: &ConsensusInput,
    issues: &[&Issue],
    confirmed_tests: &ConfirmedTests<'_>,
) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    let mut tested_count = 0;
    for issue in issues {
        let test = confirmed_tests.get(issue.id.as_str());
        let is_displayed = issue.disposition > Disposition::Quiet || test.is_some();

        for (index, (finding, fix)) in fixes::list_applicable_fixes(context, input, issue).enumerate() {
            let should_test = index == 0 && is_displayed && tested_count < MAX_TESTED_ISSUES;
            let facts = match runner {
                Some(runner) if should_test => {
                    tested_count += 1;
                    fixes::verify_fix(runner, &fix, test).await
                }
                _ => vec![Fact::FixApplies { tests_pass: false }],
            };
            evidence.extend(facts.into_iter().map(|fact| Evidence { finding: finding.compute_key(), fact }));
        }
    }
    evidence
}
