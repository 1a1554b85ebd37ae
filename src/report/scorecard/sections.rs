//! Builds the scorecard's overview and tables as plain text, which each format then escapes.

use jiff::Timestamp;

use crate::ledger::scorecard::{
    MAX_DEFECT_RATE, MIN_CANDIDATE_SCORE, MergeScoreStatistics, OutcomeCounts, PANEL_SIZE, Proportion, ReviewerScore,
    Scorecard,
};
use crate::text::{format_count, format_truncated_list, truncate_text};

/// The row limit of a table. The JSON format has all rows.
const MAX_ROWS: usize = 12;

pub struct TableSection {
    pub title: &'static str,
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    pub note: String,
}

pub fn format_overview(scorecard: &Scorecard) -> String {
    let OutcomeCounts { finding_count, fixed, declined, refuted, unanswered, .. } = scorecard.outcomes;
    let format_bound = |preposition, bound: Option<Timestamp>| {
        bound.map(|timestamp| format!(" {preposition} {}", format_date(timestamp))).unwrap_or_default()
    };
    let mut overview = format!(
        "{} on {}{}{}: {fixed} fixed, {declined} declined, {refuted} refuted, {unanswered} unanswered.",
        format_count(finding_count, "finding"),
        format_count(scorecard.change_count, "change"),
        format_bound("from", scorecard.period.since),
        format_bound("to", scorecard.period.until),
    );

    if scorecard.model_labelled > 0 {
        overview += &format!(" Model-labelled outcomes: {}.", scorecard.model_labelled);
    }
    if scorecard.judge_upheld.total > 0 {
        overview += &format!(" Humans agreed with the judge on {}.", format_proportion(scorecard.judge_upheld));
    }
    let inactive_reviewers: Vec<_> = scorecard
        .reviewers
        .iter()
        .filter(|reviewer| !has_activity(reviewer))
        .map(|reviewer| &reviewer.agent_persona)
        .collect();
    if !inactive_reviewers.is_empty() {
        overview += &format!(" Reviewers with no findings: {}.", format_truncated_list(&inactive_reviewers, MAX_ROWS));
    }
    if scorecard.undated_count > 0 {
        overview += &format!(" Skipped (no date): {}.", format_count(scorecard.undated_count, "change"));
    }
    overview
}

/// Returns the sections that have at least one row.
pub fn build_sections(scorecard: &Scorecard) -> Vec<TableSection> {
    let sections = [
        build_reviewers_section(scorecard),
        build_recommendations_section(scorecard),
        build_outcomes_section(scorecard),
        build_agreement_section(scorecard),
        build_replies_section(scorecard),
        build_rules_section(scorecard),
        build_overrides_section(scorecard),
        build_weeks_section(scorecard),
        build_merge_score_section(&scorecard.merge_score),
    ];
    sections.into_iter().filter(|section| !section.rows.is_empty()).collect()
}

/// Returns whether `reviewer` has a finding, a miss or a cost to show.
pub fn has_activity(reviewer: &ReviewerScore) -> bool {
    reviewer.outcomes.finding_count + reviewer.miss_count > 0 || reviewer.cost.is_some()
}

fn build_reviewers_section(scorecard: &Scorecard) -> TableSection {
    let build_row = |(reviewer, rank): (&ReviewerScore, usize)| {
        let format_interval = |[low, high]: [f64; 2]| format!(" ({:.0}–{:.0})", low * 100.0, high * 100.0);
        vec![
            rank.to_string(),
            format_cell(&reviewer.agent_persona),
            format_percent(reviewer.outcomes.precision)
                + &reviewer.precision_interval.map(format_interval).unwrap_or_default(),
            format_percent(reviewer.depth),
            reviewer.advice.to_owned(),
        ]
    };
    TableSection {
        title: "Reviewers",
        headings: &["rank", "reviewer", "precision", "depth", "advice"],
        rows: scorecard.reviewers.iter().filter(|reviewer| has_activity(reviewer)).zip(1..).map(build_row).collect(),
        note: "Precision is fixed ÷ answered, with its 95% interval. Depth is the reviewer's share of the accepted \
               issues on changes that several reviewed. The rank weighs both."
            .into(),
    }
}

fn build_recommendations_section(scorecard: &Scorecard) -> TableSection {
    let rows = scorecard.recommendations.iter().map(|recommendation| {
        let action = if recommendation.keep { "keep" } else { "drop" };
        vec![format_cell(&recommendation.agent_persona), action.into(), format_proportion(recommendation.unique_issues)]
    });
    TableSection {
        title: "Recommended panel",
        headings: &["reviewer", "recommendation", "unique accepted issues"],
        rows: rows.collect(),
        note: format!(
            "Keep the best {PANEL_SIZE}, and any other reviewer if they miss most of its accepted issues. \
             Reviewers with too few answers are not listed."
        ),
    }
}

fn build_outcomes_section(scorecard: &Scorecard) -> TableSection {
    let build_row = |reviewer: &ReviewerScore| {
        vec![
            format_cell(&reviewer.agent_persona),
            reviewer.outcomes.finding_count.to_string(),
            reviewer.outcomes.count_answered().to_string(),
            format_percent(reviewer.declined_rate),
            format_percent(reviewer.refuted_rate),
            reviewer.miss_count.to_string(),
            unwrap_or_dash(reviewer.cost.map(|cost| format!("${cost:.2}"))),
            unwrap_or_dash(
                reviewer.median_milliseconds.map(|milliseconds| format!("{:.1} s", milliseconds as f64 / 1000.0)),
            ),
        ]
    };
    TableSection {
        title: "Outcomes and cost",
        headings: &["reviewer", "findings", "answered", "declined", "refuted", "misses", "cost", "latency"],
        rows: scorecard.reviewers.iter().filter(|reviewer| has_activity(reviewer)).map(build_row).collect(),
        note: "Rates are of the answered findings. Cost is the period's total, and latency the median review.".into(),
    }
}

fn build_agreement_section(scorecard: &Scorecard) -> TableSection {
    let rows = scorecard.agreement.iter().take(MAX_ROWS).map(|pair| {
        vec![
            format_cell(&pair.reviewers[0]),
            format_cell(&pair.reviewers[1]),
            pair.change_count.to_string(),
            format_proportion(pair.shared_issues),
        ]
    });
    TableSection {
        title: "Agreement",
        headings: &["reviewer", "and", "changes", "reported by both"],
        rows: rows.collect(),
        note: format!(
            "Of the issues that either reported on changes that both reviewed.{}",
            describe_omitted_rows(&scorecard.agreement)
        ),
    }
}

fn build_replies_section(scorecard: &Scorecard) -> TableSection {
    TableSection {
        title: "Replies",
        headings: &["author", "findings answered"],
        rows: scorecard
            .authors
            .iter()
            .take(MAX_ROWS)
            .map(|author| vec![format_cell(&author.author), format_proportion(author.replies)])
            .collect(),
        note: format!(
            "Those with the most unanswered findings come first.{}",
            describe_omitted_rows(&scorecard.authors)
        ),
    }
}

fn build_rules_section(scorecard: &Scorecard) -> TableSection {
    let rows = scorecard.noisiest_rules.iter().map(|rule| {
        let counts = [rule.outcomes.finding_count, rule.outcomes.declined, rule.outcomes.refuted]
            .map(|number| number.to_string());
        [format_cell(&rule.rule_id)]
            .into_iter()
            .chain(counts)
            .chain([format_percent(rule.outcomes.precision)])
            .collect()
    });
    TableSection {
        title: "Noisiest rules",
        headings: &["rule", "findings", "declined", "refuted", "precision"],
        rows: rows.collect(),
        note: "By the number of findings that were declined or refuted.".into(),
    }
}

fn build_overrides_section(scorecard: &Scorecard) -> TableSection {
    let rows = scorecard.overrides.iter().take(MAX_ROWS).map(|entry| {
        let target = entry.details.issue_id.as_ref().map_or("the ruling".into(), |id| format!("issue {id}"));
        vec![
            unwrap_or_dash(entry.details.timestamp.map(format_date)),
            format_cell(&entry.change),
            format_cell(&entry.details.by),
            target,
            format_cell(&entry.details.reason),
        ]
    });
    TableSection {
        title: "Overrides",
        headings: &["date", "change", "by", "overrode", "reason"],
        rows: rows.collect(),
        note: format!(
            "{} in all.{}",
            format_count(scorecard.overrides.len(), "override"),
            describe_omitted_rows(&scorecard.overrides)
        ),
    }
}

fn build_weeks_section(scorecard: &Scorecard) -> TableSection {
    let rows = scorecard.weeks.iter().rev().take(MAX_ROWS).map(|week| {
        let answered = week.outcomes.get_answered_proportion();
        vec![
            week.start_date.to_string(),
            week.change_count.to_string(),
            week.outcomes.finding_count.to_string(),
            format_percent(answered.to_fraction()),
            format_percent(week.outcomes.precision),
        ]
    });
    TableSection {
        title: "By week",
        headings: &["week of", "changes", "findings", "answered", "precision"],
        rows: rows.collect(),
        note: format!("A change counts in the week of its first review.{}", describe_omitted_rows(&scorecard.weeks)),
    }
}

fn build_merge_score_section(statistics: &MergeScoreStatistics) -> TableSection {
    let target = format!("under {} of such changes contain one", format_percent(Some(MAX_DEFECT_RATE)));
    let progress = match statistics.clean_changes_needed {
        0 => format!("The ledger shows that {target}, provided that every miss was recorded"),
        remaining_count => format!("It takes {remaining_count} more without a defect to show that {target}"),
    };
    let rows = statistics.bins.iter().map(|bin| {
        vec![format_percent(Some(bin.predicted)), bin.count.to_string(), format_percent(Some(bin.observed))]
    });
    TableSection {
        title: "Shadow merge score",
        headings: &["predicted clean", "changes", "nothing found later"],
        rows: rows.collect(),
        note: format!(
            "The score merges nothing. Of {} that scored {MIN_CANDIDATE_SCORE} or more and needed no human review, \
             {} later showed a defect. {progress}. Excluded because they always need human review: {}.",
            format_count(statistics.defective_candidates.total, "approval"),
            statistics.defective_candidates.count,
            format_count(statistics.human_review_count, "change"),
        ),
    }
}

pub fn format_percent(fraction: Option<f64>) -> String {
    unwrap_or_dash(fraction.map(|fraction| format!("{:.0}%", fraction * 100.0)))
}

fn format_proportion(proportion: Proportion) -> String {
    format!("{} of {} ({})", proportion.count, proportion.total, format_percent(proportion.to_fraction()))
}

fn unwrap_or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "–".into())
}

/// Returns `text` on one line, shortened to fit a table cell.
fn format_cell(text: &str) -> String {
    truncate_text(&text.replace(['\n', '\t'], " "), 48)
}

fn format_date(timestamp: Timestamp) -> String {
    timestamp.strftime("%Y-%m-%d").to_string()
}

/// Returns a sentence with the number of `rows` beyond `MAX_ROWS`, or an empty string.
fn describe_omitted_rows<T>(rows: &[T]) -> String {
    match rows.len().saturating_sub(MAX_ROWS) {
        0 => String::new(),
        omitted_count => format!(" The JSON has {omitted_count} more."),
    }
}
