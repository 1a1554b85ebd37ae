//! Scores an issue in log-odds from its votes, the silent reviewers and the evidence, and labels each factor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{FindingIndex, IndexedFinding};
use super::probability::{logit, round_to_thousandths, to_probability};
use super::reviewer::ReviewerProfile;
use super::votes::{MISSING_QUOTE_LOG_ODDS, Silence, VotePool, WeightedVote};
use crate::record::{Calibration, Fact, TrackRecord};
use crate::text;
use crate::verdict::DEFAULT_CONFIDENCE;

/// Added for a finding in a category that its reviewer specializes in.
const SPECIALIST_LOG_ODDS: f64 = 0.5;
/// The fraction of a vote or silence that is discounted when a reviewer on the same model is already counted.
const SAME_MODEL_OVERLAP: f64 = 0.7;
/// The same fraction for scanners, which copy each other's rules and so share false positives.
const SCANNER_OVERLAP: f64 = 0.5;
/// Scales a scanner's silence, because a scanner misses many of the defects that it has rules for.
const SCANNER_SILENCE_FACTOR: f64 = 0.5;
const REFUTED_LOG_ODDS: f64 = -3.0;
const UPHELD_LOG_ODDS: f64 = 1.2;
/// Above the default threshold for elevation and below that for a MAJOR block, so an upheld issue gates, and blocks
/// only if its reviewers support it.
const MIN_UPHELD_SCORE: f64 = 0.7;
const MIN_REPRODUCED_SCORE: f64 = 0.99;

pub struct ScoreBreakdown {
    pub score: f64,
    /// One line for each term. A line starts with the term's signed log-odds.
    pub factors: Vec<String>,
}

/// Scores groups of findings, with statistics that are computed once for each reviewer.
pub struct Scorer<'a> {
    index: &'a FindingIndex<'a>,
    calibration: &'a Calibration,
    /// Parallel to `index.reviewers`.
    statistics: Vec<ReviewerStatistics>,
    /// The total silence of the unrestricted reviewers. It applies to every issue, so it is summed once.
    unrestricted_silence: Silence,
    /// The other reviewers whose silence counts, by descending `silence_confidence`.
    restricted_reviewers: Vec<usize>,
}

#[derive(Default)]
struct ReviewerStatistics {
    track_record: TrackRecord,
    /// The index of each correlated reviewer, and the overlap with it.
    correlations: Vec<(usize, f64)>,
    /// The number of its issues that another reviewer also reported.
    corroborated_count: u32,
    /// The number of issues that only it reported.
    uncorroborated_count: u32,
}

impl<'a> Scorer<'a> {
    pub fn new(index: &'a FindingIndex<'a>, groups: &[Vec<usize>], calibration: &'a Calibration) -> Self {
        let reviewers = &index.reviewers;
        let mut unrestricted_silence = Silence::default();
        let mut restricted_reviewers = Vec::new();
        for (reviewer_index, reviewer) in reviewers.iter().enumerate().filter(|(_, reviewer)| reviewer.has_reviewed()) {
            if is_unrestricted(reviewer) {
                unrestricted_silence.reviewer_count += 1;
                unrestricted_silence.weight += compute_silence_weight(reviewer);
            } else {
                restricted_reviewers.push(reviewer_index);
            }
        }
        restricted_reviewers.sort_by(|left, right| {
            reviewers[*right].silence_confidence.total_cmp(&reviewers[*left].silence_confidence)
        });

        let statistics = collect_statistics(index, groups, calibration);
        Self { index, calibration, statistics, unrestricted_silence, restricted_reviewers }
    }

    /// Returns the log-odds that another reviewer corroborates a finding of `reviewer_index`. The current issue, for
    /// which `is_corroborated` gives the answer, is excluded.
    pub fn compute_corroboration(&self, reviewer_index: usize, is_corroborated: bool) -> f64 {
        let statistics = &self.statistics[reviewer_index];
        let corroborated_count = statistics.corroborated_count.saturating_sub(is_corroborated.into());
        let uncorroborated_count = statistics.uncorroborated_count.saturating_sub((!is_corroborated).into());
        (f64::from(corroborated_count + 1) / f64::from(uncorroborated_count + 1)).ln()
    }

    pub fn get_track_record(&self, reviewer_index: usize) -> TrackRecord {
        self.statistics[reviewer_index].track_record
    }

    /// Returns the calibrated log-odds for the reviewer, rule, CWE and category of `finding`.
    pub fn sum_track_records(&self, finding: &IndexedFinding<'_>) -> f64 {
        let rule_records = finding.list_rule_keys().filter_map(|key| self.calibration.rules.get(key));
        let category_record = finding.category.and_then(|category| self.calibration.categories.get(category));
        let reviewer_record = &self.statistics[finding.reviewer_index].track_record;
        let records = rule_records.chain(category_record).chain([reviewer_record]);
        records.map(|record| record.reliability.clamp(-10.0, 10.0)).sum()
    }

    /// Returns the uncalibrated log-odds for `finding.confidence`.
    pub fn compute_confidence_log_odds(&self, finding: &IndexedFinding<'_>) -> f64 {
        let reviewer = self.index.get_reviewer(finding);
        if reviewer.is_built_in() {
            // A built-in rule's confidence is its precision.
            logit(finding.confidence.clamp(0.01, 0.99))
        } else if reviewer.get_model().is_some() && finding.original.confidence.is_some() {
            // The response schema asks for the probability that the defect is real.
            logit(finding.confidence.clamp(0.05, 0.95))
        } else {
            logit(finding.confidence.clamp(0.05, 0.95)) - logit(DEFAULT_CONFIDENCE)
        }
    }

    /// Returns the strongest vote of each reviewer in `group`, and the silence against the group.
    pub fn pool_votes(&self, group: &[usize]) -> VotePool {
        let weights = &self.calibration.weights;
        let valid_findings = self.index.list_findings(group).filter(|finding| finding.is_valid_vote());
        let mut votes: Vec<WeightedVote> = valid_findings.map(|finding| self.build_vote(finding)).collect();
        votes.sort_by(|left, right| {
            let strongest_first = right.compute_log_odds(weights).total_cmp(&left.compute_log_odds(weights));
            strongest_first.then(left.reviewer_index.cmp(&right.reviewer_index))
        });
        self.discount_correlated_votes(&mut votes);

        let is_corroborated = votes.len() > 1;
        for vote in &mut votes {
            vote.corroboration = self.compute_corroboration(vote.reviewer_index, is_corroborated);
        }

        // Reviewers that run after the built-in checks see their findings, and need not repeat them.
        let has_built_in_vote = votes.iter().any(|vote| vote.is_built_in);
        // Other reviewers have no advisory database, and see credentials masked.
        let is_scanner_match = |finding: &IndexedFinding<'_>| {
            let is_match = !finding.advisory_ids.is_empty() || finding.original.is_credential_match();
            is_match && self.index.get_reviewer(finding).is_external_scanner()
        };
        let ignores_silence = has_built_in_vote || self.index.list_findings(group).any(is_scanner_match);
        let silence = if ignores_silence { Silence::default() } else { self.measure_silence(group) };
        VotePool { votes, silence }
    }

    fn build_vote(&self, finding: &IndexedFinding<'_>) -> WeightedVote {
        let reviewer = self.index.get_reviewer(finding);
        let is_specialist = if reviewer.is_scanner() {
            reviewer.is_external_scanner() && finding.is_about_security()
        } else {
            // A model's findings are all in its mandate, so its confidence already accounts for that.
            reviewer.get_model().is_none()
                && finding.category.is_some_and(|category| reviewer.categories.contains(category))
        };
        let track_record = &self.statistics[finding.reviewer_index].track_record;
        let confidence_multiplier = track_record.confidence.map_or(1.0, |multiplier| multiplier.clamp(0.0, 5.0));

        WeightedVote {
            reviewer_index: finding.reviewer_index,
            is_built_in: reviewer.is_built_in(),
            confidence: finding.confidence,
            confidence_log_odds: self.compute_confidence_log_odds(finding) * confidence_multiplier,
            specialist_log_odds: f64::from(is_specialist) * SPECIALIST_LOG_ODDS,
            track_record_log_odds: self.sum_track_records(finding),
            independence: 1.0,
            corroboration: 0.0,
        }
    }

    /// Keeps each reviewer's first vote, and sets its `independence` from its overlap with the votes before it.
    fn discount_correlated_votes(&self, votes: &mut Vec<WeightedVote>) {
        let mut seen_reviewers = FxHashSet::default();
        let mut seen_models = FxHashSet::default();
        let mut has_seen_scanner = false;
        votes.retain_mut(|vote| {
            if seen_reviewers.contains(&vote.reviewer_index) {
                return false;
            }
            let reviewer = &self.index.reviewers[vote.reviewer_index];
            let repeats_scanner = reviewer.is_scanner() && std::mem::replace(&mut has_seen_scanner, true);
            let repeats_model = reviewer.get_model().is_some_and(|model| !seen_models.insert(model));
            let default_overlap =
                (f64::from(repeats_model) * SAME_MODEL_OVERLAP).max(f64::from(repeats_scanner) * SCANNER_OVERLAP);

            let correlations = self.statistics[vote.reviewer_index].correlations.iter();
            let seen_correlations = correlations.filter(|(peer_index, _)| seen_reviewers.contains(peer_index));
            vote.independence = 1.0 - seen_correlations.map(|(_, overlap)| *overlap).fold(default_overlap, f64::max);
            seen_reviewers.insert(vote.reviewer_index)
        });
    }

    /// Counts and weights the reviewers that were expected to report `group` and did not.
    fn measure_silence(&self, group: &[usize]) -> Silence {
        let reviewers = &self.index.reviewers;
        let mut voters: Vec<usize> = self.index.list_findings(group).map(|finding| finding.reviewer_index).collect();
        voters.sort_unstable();
        voters.dedup();

        let mut silence = self.unrestricted_silence;
        for voter in voters.iter().map(|reviewer_index| &reviewers[*reviewer_index]) {
            if voter.has_reviewed() && is_unrestricted(voter) {
                silence.reviewer_count -= 1;
                silence.weight -= compute_silence_weight(voter);
            }
        }

        let mut seen_models = FxHashSet::default();
        for reviewer_index in self.restricted_reviewers.iter().filter(|index| voters.binary_search(index).is_err()) {
            let reviewer = &reviewers[*reviewer_index];
            // Every finding must be in the reviewer's scope, or an additional vote could add silence.
            if self.index.list_findings(group).all(|finding| self.index.is_in_mandate(finding, reviewer)) {
                let repeats_model = reviewer.get_model().is_some_and(|model| !seen_models.insert(model));
                let independence = 1.0 - f64::from(repeats_model) * SAME_MODEL_OVERLAP;
                silence.reviewer_count += 1;
                silence.weight += compute_silence_weight(reviewer) * independence;
            }
        }

        silence.weight = if silence.reviewer_count == 0 { 0.0 } else { silence.weight.max(0.0) };
        silence
    }

    /// Returns the probability that `group` describes a real defect, with the factors that sum to its log-odds.
    pub fn score_group(&self, group: &[usize]) -> ScoreBreakdown {
        let weights = &self.calibration.weights;
        let pool = self.pool_votes(group);
        let mut factors = self.describe_votes(&pool);

        if pool.votes.is_empty() {
            let label = "missing quote penalty: the quoted code is in neither base nor head";
            factors.push(format_factor(MISSING_QUOTE_LOG_ODDS, label));
        } else if pool.silence.reviewer_count > 0 {
            let reviewer_count = text::format_count(pool.silence.reviewer_count, "reviewer");
            let label =
                format!("disagreement penalty: {reviewer_count} checked for such defects and did not report it");
            factors.push(format_factor(-pool.compute_silence_penalty(weights), &label));
        }

        let mut log_odds = pool.compute_log_odds(weights);
        if let Some((adjustment, label)) = self.find_evidence_adjustment(group, log_odds) {
            factors.push(format_factor(adjustment, label));
            log_odds += adjustment;
        }
        ScoreBreakdown { score: round_to_thousandths(to_probability(log_odds)), factors }
    }

    /// Returns the factors of the strongest vote in `pool`, followed by one factor for each other vote.
    fn describe_votes(&self, pool: &VotePool) -> Vec<String> {
        const MIN_DISPLAYED_LOG_ODDS: f64 = 0.005;

        let mut factors = Vec::new();
        let mut previous_total = None;
        for (vote, total) in pool.votes.iter().zip(pool.accumulate_log_odds(&self.calibration.weights)) {
            let name = &self.index.reviewers[vote.reviewer_index].name;
            let confidence = vote.confidence;
            if let Some(previous_total) = previous_total.replace(total) {
                let suffix = if vote.independence < 1.0 { " (reduced: not an independent reviewer)" } else { "" };
                let label = format!("agreement bonus: {name} also reported it with confidence {confidence}{suffix}");
                factors.push(format_factor(total - previous_total, &label));
                continue;
            }

            let label = format!("starting value: {name} reported it with confidence {confidence}");
            factors.push(format_factor(vote.confidence_log_odds, &label));
            let calibrated_log_odds = total - vote.confidence_log_odds - vote.specialist_log_odds;
            for (log_odds, label) in [
                (vote.specialist_log_odds, "specialist bonus: the reviewer specializes in this category"),
                (calibrated_log_odds, "calibration: past accuracy of this reviewer, rule and category"),
            ] {
                if log_odds.abs() >= MIN_DISPLAYED_LOG_ODDS {
                    factors.push(format_factor(log_odds, label));
                }
            }
        }
        factors
    }

    /// Returns the adjustment to `log_odds` from the strongest evidence, and its label. A test run takes precedence
    /// over model verification.
    fn find_evidence_adjustment(&self, group: &[usize], log_odds: f64) -> Option<(f64, &'static str)> {
        let has_fact =
            |predicate: fn(&Fact) -> bool| self.index.list_findings(group).any(|finding| finding.has_fact(predicate));
        // A refuted issue ends below even odds, however many votes it has.
        let refutation = REFUTED_LOG_ODDS.min(-log_odds - 0.5);

        if has_fact(|fact| matches!(fact, Fact::Reproduced { .. } | Fact::Preexisting { .. })) {
            Some(((logit(MIN_REPRODUCED_SCORE) - log_odds).max(0.0), "reproduction bonus: a test reproduces it"))
        } else if has_fact(|fact| matches!(fact, Fact::NotReproduced { .. })) {
            Some((refutation, "reproduction penalty: the test that should fail passes"))
        } else if has_fact(|fact| matches!(fact, Fact::Upheld { .. })) {
            let has_vote = self.index.list_findings(group).any(IndexedFinding::is_valid_vote);
            let min_bonus = if has_vote { logit(MIN_UPHELD_SCORE) - log_odds } else { 0.0 };
            Some((UPHELD_LOG_ODDS.max(min_bonus), "verification bonus: a model tried to refute it and could not"))
        } else if has_fact(|fact| matches!(fact, Fact::Refuted { .. })) {
            Some((refutation, "verification penalty: a model refuted it with a quote from the source"))
        } else {
            None
        }
    }
}

/// Returns the statistics of each reviewer in `index`.
fn collect_statistics(
    index: &FindingIndex<'_>,
    groups: &[Vec<usize>],
    calibration: &Calibration,
) -> Vec<ReviewerStatistics> {
    let mut statistics = Vec::with_capacity(index.reviewers.len());
    let mut indices_by_name = FxHashMap::default();
    for (reviewer_index, reviewer) in index.reviewers.iter().enumerate() {
        let record = calibration.reviewers.get(&reviewer.name).or_else(|| calibration.reviewers.get(reviewer.persona));
        statistics.push(ReviewerStatistics { track_record: record.copied().unwrap_or_default(), ..Default::default() });
        indices_by_name.insert(reviewer.name.as_str(), reviewer_index);
    }

    for correlation in &calibration.correlations {
        let indices = correlation.reviewers.each_ref().map(|name| indices_by_name.get(name.as_str()));
        if let [Some(&left), Some(&right)] = indices {
            statistics[left].correlations.push((right, correlation.overlap.get()));
            statistics[right].correlations.push((left, correlation.overlap.get()));
        }
    }

    for group in groups {
        let valid_findings = index.list_findings(group).filter(|finding| finding.is_valid_vote());
        let voters: FxHashSet<usize> = valid_findings.map(|finding| finding.reviewer_index).collect();
        for &voter in &voters {
            if voters.len() > 1 {
                statistics[voter].corroborated_count += 1;
            } else {
                statistics[voter].uncorroborated_count += 1;
            }
        }
    }
    statistics
}

/// Returns whether the silence of `reviewer` has the same weight against every issue.
fn is_unrestricted(reviewer: &ReviewerProfile<'_>) -> bool {
    reviewer.covers_everything() && reviewer.get_model().is_none()
}

fn compute_silence_weight(reviewer: &ReviewerProfile<'_>) -> f64 {
    let factor = if reviewer.is_scanner() { SCANNER_SILENCE_FACTOR } else { 1.0 };
    reviewer.silence_confidence / DEFAULT_CONFIDENCE * factor
}

fn format_factor(log_odds: f64, label: &str) -> String {
    // Adding 0.0 turns -0.0 into +0.0.
    let rounded_log_odds = (log_odds * 100.0).round() / 100.0 + 0.0;
    format!("{rounded_log_odds:+.2} {label}")
}
