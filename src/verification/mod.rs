//! Collects evidence about findings, between the provisional ruling and the final ruling.

pub mod model_verifier;
pub mod quotes;
pub mod reproduction;

use crate::record::{ConsensusInput, Issue, VerdictFile};
use crate::verdict::{EngineKind, Finding, Verdict};

/// Returns the findings in `input` that make up `issue`, lead finding first.
fn list_findings<'a>(issue: &'a Issue, input: &'a ConsensusInput) -> impl Iterator<Item = &'a Finding> {
    list_findings_with_verdicts(issue, input).map(|(finding, _)| finding)
}

fn list_findings_with_verdicts<'a>(
    issue: &'a Issue,
    input: &'a ConsensusInput,
) -> impl Iterator<Item = (&'a Finding, &'a Verdict)> {
    issue.findings.iter().filter_map(|vote| {
        let is_source =
            |file: &&VerdictFile| file.source == vote.source && file.verdict.agent_persona == vote.agent_persona;
        let verdict = &input.verdict_files.iter().find(is_source)?.verdict;
        Some((verdict.findings.get(vote.index)?, verdict))
    })
}

/// Returns true if a finding of `issue` comes from running the change's code.
fn has_dynamic_finding(issue: &Issue) -> bool {
    issue.findings.iter().filter_map(|vote| vote.engine.as_ref()).any(|engine| engine.kind == EngineKind::Dynamic)
}
