//! Runs consensus on findings from comments, to cluster them with the issues of a ruling.

use crate::consensus;
use crate::record::{Calibration, ConsensusInput, Disposition, Evidence, Issue, Thresholds, VerdictFile};
use crate::verdict::{Coverage, Decision, EngineId, EngineKind, Finding, Verdict};

/// Consensus input in which each finding has a tag that identifies it in the output.
#[derive(Default)]
pub struct Replay {
    input: ConsensusInput,
    tags: Vec<Tag>,
}

impl Replay {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    pub fn add_finding(
        &mut self,
        tag: Tag,
        persona: &str,
        engine: Option<EngineId>,
        confidence: f64,
        finding: Finding,
    ) {
        let verdict = Verdict::new(persona, Decision::RequestChanges, confidence.clamp(0.0, 1.0), vec![finding]);
        // With empty coverage, a reviewer does not count against findings that it did not report.
        let verdict = Verdict { engine, coverage: Some(Coverage::default()), ..verdict };
        self.input.verdict_files.push(VerdictFile { source: self.tags.len().to_string(), verdict });
        self.tags.push(tag);
    }

    /// Adds each of `issues`, tagged with its index.
    pub fn add_issues(&mut self, issues: &[Issue]) {
        issues.iter().enumerate().for_each(|(index, issue)| self.add_issue(Tag::Issue(index), issue));
    }

    /// Adds `issue` as one finding of its lead reviewer, with its evidence and with its score as the confidence.
    fn add_issue(&mut self, tag: Tag, issue: &Issue) {
        let Some(lead) = issue.findings.first() else { return };
        let is_check = lead.engine.as_ref().is_some_and(|engine| engine.kind == EngineKind::Checks);
        let finding = Finding {
            file_path: issue.file_path.clone().unwrap_or_default(),
            line_range: issue.get_lines().map(|lines| lines.to_string()).unwrap_or_default(),
            severity: issue.severity,
            rule_id: issue.rule_id.clone(),
            description: issue.description.clone(),
            category: issue.category.clone(),
            cwe: issue.cwe.clone(),
            diff_side: issue.diff_side,
            may_be_intended: is_check && issue.disposition == Disposition::Elevate,
            ..Finding::default()
        };
        let evidence =
            issue.evidence.iter().map(|fact| Evidence { finding: finding.compute_key(), fact: fact.clone() });
        self.input.evidence.extend(evidence);
        self.add_finding(tag, &lead.agent_persona, lead.engine.clone(), issue.score, finding);
    }

    /// Returns each issue with the tags of its findings, in the order of its votes.
    pub fn run_consensus(&self, thresholds: &Thresholds, calibration: Option<&Calibration>) -> Vec<(Vec<Tag>, Issue)> {
        let tag = |source: &str| self.tags.get(source.parse::<usize>().ok()?).copied();
        let issues = consensus::compute_ruling(&self.input, thresholds, calibration).issues.into_iter();
        issues.map(|issue| (issue.findings.iter().filter_map(|vote| tag(&vote.source)).collect(), issue)).collect()
    }
}

/// An index into a ruling's issues, or into the findings of a discussion.
#[derive(Clone, Copy)]
pub enum Tag {
    Issue(usize),
    Finding(usize),
}

impl Tag {
    /// Returns the sorted issue indices and the sorted finding indices in `tags`.
    pub fn partition(tags: &[Self]) -> (Vec<usize>, Vec<usize>) {
        let mut issues = Vec::new();
        let mut findings = Vec::new();
        for tag in tags {
            match *tag {
                Self::Issue(index) => issues.push(index),
                Self::Finding(index) => findings.push(index),
            }
        }
        issues.sort_unstable();
        findings.sort_unstable();
        findings.dedup();
        (issues, findings)
    }
}
