//! The training data of a calibration: past findings, grouped into issues and labeled with their outcomes.

use crate::consensus::cluster::cluster_findings;
use crate::consensus::index::FindingIndex;
use crate::consensus::lead::rank_findings;
use crate::consensus::score::Scorer;
use crate::consensus::similarity::SimilarityModel;
use crate::consensus::votes::VotePool;
use crate::record::{Calibration, ConsensusInput, Outcome};

/// With fewer answered issues than this, the weights and thresholds keep their defaults.
pub const MIN_ANSWERED_ISSUES: usize = 30;

/// The verdicts on one past change, with the outcome of each finding.
pub struct LabeledChange {
    pub input: ConsensusInput,
    /// Indexed by verdict file, then by finding.
    pub outcomes: Vec<Vec<Outcome>>,
}

/// The parameters that a calibration fits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CalibrationScope {
    /// All parameters, with thresholds at which blocks reach `precision`.
    Full { precision: f64 },
    /// Only the weights of agreement and silence, as for the built-in weights.
    WeightsOnly,
}

/// Identifies a coefficient that applies only to the findings of one reviewer, rule or category.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureKey<'a> {
    Reviewer(&'a str),
    Confidence(&'a str),
    Rule(&'a str),
    Category(&'a str),
}

pub struct Feature<'a> {
    pub key: FeatureKey<'a>,
    pub value: f64,
}

/// One past issue.
pub struct TrainingExample<'a> {
    pub pool: VotePool,
    /// The features and label of each answered finding, with the lead first.
    pub findings: Vec<(Vec<Feature<'a>>, f64)>,
}

/// One past change, with its findings grouped as consensus groups them.
pub struct TrainingChange<'a> {
    pub similarity: SimilarityModel<'a>,
    pub groups: Vec<Vec<usize>>,
    /// For each finding id: 1 if fixed, 0 if refuted, `None` if unanswered, and 0.5 if declined, which is valid but
    /// not worth reporting.
    pub labels: Vec<Option<f64>>,
}

impl<'a> TrainingChange<'a> {
    pub fn new(index: &'a FindingIndex<'a>, outcomes: &[Vec<Outcome>]) -> Self {
        let labels = index.findings.iter().map(|finding| match outcomes[finding.file_index][finding.index_in_file] {
            Outcome::Fixed => Some(1.0),
            Outcome::Declined => Some(0.5),
            Outcome::Refuted => Some(0.0),
            Outcome::Unanswered => None,
        });
        let similarity = SimilarityModel::new(index);
        Self { groups: cluster_findings(&similarity), labels: labels.collect(), similarity }
    }

    /// Yields the id and label of each answered finding in `group`.
    pub fn list_labels(&self, group: &[usize]) -> impl Iterator<Item = (usize, f64)> {
        group.iter().filter_map(|id| Some((*id, self.labels[*id]?)))
    }

    pub fn list_answered_groups(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.groups.iter().filter(|group| self.list_labels(group).next().is_some())
    }

    /// Returns one example for each group with an answered finding.
    pub fn build_examples(&self, calibration: &Calibration) -> Vec<TrainingExample<'a>> {
        let scorer = Scorer::new(self.similarity.index, &self.groups, calibration);
        let build_example = |group: &Vec<usize>| {
            let ranked_ids = rank_findings(&self.similarity, &scorer, group);
            let labels = self.list_labels(&ranked_ids);
            let findings = labels.map(|(id, label)| (self.extract_features(id, &scorer), label)).collect();
            TrainingExample { pool: scorer.pool_votes(group), findings }
        };
        self.list_answered_groups().map(build_example).collect()
    }

    fn extract_features(&self, id: usize, scorer: &Scorer<'_>) -> Vec<Feature<'a>> {
        let index = self.similarity.index;
        let finding = &index.findings[id];
        let reviewer_name = index.get_reviewer(finding).name.as_str();
        let indicator_keys = std::iter::once(FeatureKey::Reviewer(reviewer_name))
            .chain(finding.list_rule_keys().map(FeatureKey::Rule))
            .chain(finding.category.map(FeatureKey::Category));
        let confidence =
            Feature { key: FeatureKey::Confidence(reviewer_name), value: scorer.compute_confidence_log_odds(finding) };
        indicator_keys.map(|key| Feature { key, value: 1.0 }).chain([confidence]).collect()
    }
}
