//! Indexes the reviewers and findings of a `ConsensusInput`, in an order that is independent of the files' order.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::defect_kind::DefectKind;
use super::reviewer::ReviewerProfile;
use super::{category, coverage};
use crate::record::{ConsensusInput, Evidence, Fact, VerdictFile};
use crate::text;
use crate::verdict::{Finding, LineRange, Side, parse_cwe_number};

pub struct FindingIndex<'a> {
    pub reviewers: Vec<ReviewerProfile<'a>>,
    /// Sorted by location, then by content. A finding id is an index into this list.
    pub findings: Vec<IndexedFinding<'a>>,
    /// The masked persona of each verdict file.
    pub masked_personas: Vec<String>,
}

/// A finding with its evidence, its verified location and its classification.
pub struct IndexedFinding<'a> {
    pub reviewer_index: usize,
    /// The index and name of its verdict file in the `ConsensusInput`.
    pub file_index: usize,
    pub source: &'a str,
    pub index_in_file: usize,
    /// The finding as the reviewer wrote it.
    pub original: &'a Finding,
    pub facts: Vec<&'a Fact>,
    pub path: Option<&'a str>,
    pub lines: Option<LineRange>,
    pub side: Side,
    /// The source code at `lines`, as Tribunal read it.
    pub code: Option<&'a str>,
    pub cwe: Option<u32>,
    pub kind: Option<DefectKind>,
    pub category: Option<&'a str>,
    pub confidence: f64,
    /// The advisory that it reports, followed by its aliases.
    pub advisory_ids: Vec<&'a str>,
}

impl<'a> FindingIndex<'a> {
    pub fn new(input: &'a ConsensusInput) -> Self {
        let files = &input.verdict_files;
        let states = coverage::list_reviewer_states(input);
        let mut file_indices_by_reviewer: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (file_index, file) in files.iter().enumerate() {
            // One tool may capitalize its name differently in each format.
            let reviewer_key = (file.verdict.agent_persona.trim().to_lowercase(), &file.verdict.engine);
            file_indices_by_reviewer.entry(reviewer_key).or_default().push(file_index);
        }

        let mut reviewers = Vec::new();
        let mut findings = Vec::new();
        for ((_, engine), file_indices) in file_indices_by_reviewer {
            let persona = file_indices.iter().map(|index| files[*index].verdict.agent_persona.as_str()).min();
            let mut reviewer = ReviewerProfile::new(persona.unwrap_or_default(), engine.as_ref());
            for &file_index in &file_indices {
                reviewer.add_verdict(&files[file_index].verdict, states[file_index]);
            }
            for file_index in file_indices {
                findings.extend(index_file(&files[file_index], file_index, &reviewer, reviewers.len()));
            }
            reviewers.push(reviewer);
        }

        attach_evidence(&mut findings, &input.evidence);
        findings.sort_by_key(|finding| {
            let original = finding.original;
            let location = (finding.path, finding.side, finding.lines);
            let rating = (original.severity, finding.confidence.to_bits());
            let origin = (finding.index_in_file, finding.source);
            (location, &original.description, &original.rule_id, finding.reviewer_index, rating, origin)
        });

        let masked_personas = files.iter().map(|file| text::mask_secrets(&file.verdict.agent_persona).into()).collect();
        Self { reviewers, findings, masked_personas }
    }

    pub fn get_reviewer(&self, finding: &IndexedFinding<'_>) -> &ReviewerProfile<'a> {
        &self.reviewers[finding.reviewer_index]
    }

    pub fn list_findings(&self, ids: &[usize]) -> impl Iterator<Item = &IndexedFinding<'a>> {
        ids.iter().map(|id| &self.findings[*id])
    }

    /// Returns whether `reviewer` would have reported `finding`, if it is real and `reviewer` made no mistake.
    pub fn is_in_mandate(&self, finding: &IndexedFinding<'_>, reviewer: &ReviewerProfile<'_>) -> bool {
        let reporter = self.get_reviewer(finding);
        let covers_defect = match (reviewer.get_model(), reporter.get_model()) {
            (None, _) => reviewer.covers_defect(&finding.original.rule_id, finding.kind, finding.category),
            // Personas divide a category between them, and each is told to ignore the others' defects.
            (Some(_), Some(_)) => reviewer.persona == reporter.persona,
            // Only a persona that is named after a category, such as `security`, covers all of it.
            (Some(_), None) => {
                category::infer_persona_categories(reviewer.persona).any(|name| Some(name) == finding.category)
            }
        };
        covers_defect && reviewer.covers_path(finding.path)
    }

    /// Returns the number of independent reviewers that read the change. All built-in checks together count as 0.5.
    pub fn count_independent_reviewers(&self) -> f64 {
        let mut distinct_names = BTreeSet::new();
        let mut built_in_weight = 0.0;
        for reviewer in self.reviewers.iter().filter(|reviewer| reviewer.has_reviewed()) {
            if reviewer.is_built_in() {
                built_in_weight = 0.5;
            } else {
                distinct_names.insert(reviewer.get_model().unwrap_or(reviewer.persona));
            }
        }
        distinct_names.len() as f64 + built_in_weight
    }
}

/// Classifies each finding in `file`.
fn index_file<'a>(
    file: &'a VerdictFile,
    file_index: usize,
    reviewer: &ReviewerProfile<'a>,
    reviewer_index: usize,
) -> impl Iterator<Item = IndexedFinding<'a>> {
    file.verdict.findings.iter().enumerate().map(move |(index_in_file, finding)| {
        let cwe = finding.cwe.as_deref().and_then(parse_cwe_number);
        let kind =
            cwe.map(DefectKind::from_cwe).or_else(|| DefectKind::from_text(&finding.rule_id, &finding.description));
        IndexedFinding {
            reviewer_index,
            file_index,
            source: &file.source,
            index_in_file,
            original: finding,
            facts: Vec::new(),
            path: finding.get_path(),
            lines: finding.get_lines(),
            side: finding.diff_side,
            code: None,
            cwe,
            kind,
            category: category::infer_finding_category(finding, kind, &reviewer.categories),
            confidence: finding.confidence.unwrap_or(file.verdict.confidence_score),
            advisory_ids: finding.find_advisory_ids(),
        }
    })
}

/// Adds each distinct fact in `evidence` to the findings that have its key.
fn attach_evidence<'a>(findings: &mut [IndexedFinding<'a>], evidence: &'a [Evidence]) {
    // A key is a digest, so it is computed only when there is evidence.
    if evidence.is_empty() {
        return;
    }
    let mut facts_by_key: FxHashMap<&str, Vec<&Fact>> = FxHashMap::default();
    for entry in evidence {
        let facts = facts_by_key.entry(&entry.finding).or_default();
        if !facts.contains(&&entry.fact) {
            facts.push(&entry.fact);
        }
    }
    for finding in findings {
        for fact in facts_by_key.get(finding.original.compute_key().as_str()).into_iter().flatten() {
            finding.add_fact(fact);
        }
    }
}

impl<'a> IndexedFinding<'a> {
    /// Adds `fact`. A `Fact::Located` also replaces the location that the reviewer gave.
    fn add_fact(&mut self, fact: &'a Fact) {
        if let Fact::Located { file_path, lines, side, code, .. } = fact {
            self.path = Some(file_path);
            self.lines = Some(*lines);
            self.side = *side;
            self.code = Some(code);
        }
        self.facts.push(fact);
    }

    /// Returns the finding's keys in `Calibration::rules`: its rule id and its CWE.
    pub fn list_rule_keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let rule_id = self.original.rule_id.as_str();
        let cwe = self.original.cwe.as_deref().filter(|cwe| *cwe != rule_id);
        Some(rule_id).filter(|id| !id.is_empty()).into_iter().chain(cwe)
    }

    /// Returns whether both findings name a family of defects, and the families differ.
    pub fn has_conflicting_kind(&self, other: &Self) -> bool {
        matches!((self.kind, other.kind), (Some(DefectKind::Family(left)), Some(DefectKind::Family(right))) if left != right)
    }

    pub fn is_refuted(&self) -> bool {
        self.has_fact(|fact| matches!(fact, Fact::Refuted { .. }))
    }

    pub fn is_about_security(&self) -> bool {
        self.category == Some("security")
    }

    pub fn is_about_credential(&self) -> bool {
        self.kind == Some(DefectKind::from_cwe(798))
    }

    pub fn has_fact(&self, predicate: impl Fn(&Fact) -> bool) -> bool {
        self.facts.iter().any(|fact| predicate(fact))
    }

    /// Returns false if the finding's quote is not in the source.
    pub fn is_valid_vote(&self) -> bool {
        !self.has_fact(|fact| matches!(fact, Fact::QuoteMissing))
    }
}
