//! Computes a ruling from verdicts. It uses no I/O and no clock, so equal input gives a byte-identical ruling.

mod category;
mod cluster;
mod coverage;
mod credentials;
mod decide;
mod defect_kind;
mod index;
mod issue;
mod lead;
mod learn;
mod links;
mod noise;
mod paraphrases;
mod probability;
mod reviewer;
mod score;
mod similarity;
mod terms;
mod votes;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use category::covers_category;
pub use decide::EffectiveThresholds;
pub use learn::{CalibrationScope, LabeledChange, learn_calibration};
pub use probability::{compute_wilson_interval, logit};
pub use terms::TermVector;

use self::index::FindingIndex;
use self::probability::round_to_thousandths;
use self::score::Scorer;
use self::similarity::{MIN_ITEMS_PER_THREAD, SimilarityModel};
use crate::record::{Calibration, ConsensusInput, Disposition, Issue, Ruling, Thresholds};
use crate::verdict::Severity;

/// Groups the findings of `input` into issues, scores them and decides. `thresholds` overrides `calibration`.
pub fn compute_ruling(input: &ConsensusInput, thresholds: &Thresholds, calibration: Option<&Calibration>) -> Ruling {
    let index = FindingIndex::new(input);
    let mut ruling = coverage::build_initial_ruling(input);
    ruling.issues = compute_issues(&index, thresholds, calibration);
    ruling.merge_score = compute_merge_score(&ruling, &index);
    ruling
}

/// Groups the findings of `input` without scoring them. Each finding is `(verdict file index, index in that file)`.
pub fn group_findings(input: &ConsensusInput) -> Vec<Vec<(usize, usize)>> {
    let index = FindingIndex::new(input);
    let groups = cluster::cluster_findings(&SimilarityModel::new(&index));
    let get_position = |id: usize| (index.findings[id].file_index, index.findings[id].index_in_file);
    groups.into_iter().map(|group| group.into_iter().map(get_position).collect()).collect()
}

/// Returns the scored issues, sorted with the most severe first.
fn compute_issues(index: &FindingIndex<'_>, thresholds: &Thresholds, calibration: Option<&Calibration>) -> Vec<Issue> {
    let default_thresholds = EffectiveThresholds::new(thresholds, None);
    let thresholds = EffectiveThresholds::new(thresholds, calibration);
    let default_calibration = Calibration::default();
    let similarity = SimilarityModel::new(index);
    let groups = cluster::cluster_findings(&similarity);
    let scorer = Scorer::new(index, &groups, calibration.unwrap_or(&default_calibration));
    let comparison = calibration.map(|calibration| (calibration, Scorer::new(index, &groups, &default_calibration)));

    let evaluate_group = |group: &Vec<usize>| {
        let ranked_ids = lead::rank_findings(&similarity, &scorer, group);
        let findings: Vec<_> = ranked_ids.iter().map(|id| &index.findings[*id]).collect();
        let mut breakdown = scorer.score_group(group);
        let (mut disposition, mut reason) = decide::decide_disposition(index, &findings, breakdown.score, &thresholds);
        if disposition == Disposition::Quiet
            && let Some((calibration, default_scorer)) = &comparison
            && default_scorer.score_group(group).score >= default_thresholds.note
            && !noise::is_known_noise(&findings, &scorer, calibration)
        {
            disposition = Disposition::Note;
            reason =
                Some("Is listed: the calibration has too little evidence against its reviewers or rule to hide it");
        }
        breakdown.factors.extend(reason.map(str::to_owned));
        issue::build_issue(index, &findings, breakdown, disposition)
    };
    let mut issues: Vec<Issue> = groups.par_iter().with_min_len(MIN_ITEMS_PER_THREAD).map(evaluate_group).collect();

    credentials::mask_credential_lines(index, &mut issues);
    issue::make_ids_unique(&mut issues);
    issues.sort_by_cached_key(|issue| {
        let priority = (issue.disposition, issue.severity, issue.score.to_bits());
        (Reverse(priority), issue.file_path.clone(), issue.start_line)
    });
    issues
}

/// Returns the probability that no issue above MINOR is real and that the reviewers missed no defect. The rates
/// are assumptions, which the scorecard compares with the defects that were found later.
fn compute_merge_score(ruling: &Ruling, index: &FindingIndex<'_>) -> f64 {
    const UNREVIEWED_DEFECT_RATE: f64 = 0.3;
    const REVIEWER_MISS_RATE: f64 = 0.6;

    let miss_probability = if ruling.changed_files == Some(0) {
        0.0
    } else if coverage::is_review_complete(ruling) {
        UNREVIEWED_DEFECT_RATE * REVIEWER_MISS_RATE.powf(index.count_independent_reviewers().sqrt())
    } else {
        UNREVIEWED_DEFECT_RATE
    };
    let serious_issues = ruling.issues.iter().filter(|issue| issue.severity > Severity::Minor);
    let all_false_probability: f64 = serious_issues.map(|issue| 1.0 - issue.score).product();
    round_to_thousandths(all_false_probability * (1.0 - miss_probability))
}
