//! `tribunal audit --dry-run`.

use serde::Serialize;

use super::output;
use crate::engines::model::CostEstimate;
use crate::record::SkippedPersona;
use crate::report::{self, Format, layout, messages};
use crate::scheduler::Assignment;
use crate::text;
use crate::verdict::{EngineId, EngineKind, SkippedFile, Usage};
use crate::workflows::audit::Audit;

const MAX_LIST_ITEMS: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DryRunReport<'a> {
    #[serde(rename = "seats")]
    reviewers: Vec<PlannedReviewer<'a>>,
    estimate: Usage,
    #[serde(rename = "absent")]
    skipped_personas: &'a [SkippedPersona],
    excluded: &'a [SkippedFile],
    unreviewed: &'a [SkippedFile],
    #[serde(rename = "leftOut")]
    skipped_steps: &'a [String],
    notices: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlannedReviewer<'a> {
    agent_persona: &'a str,
    engine: &'a EngineId,
    #[serde(rename = "files")]
    file_count: usize,
    #[serde(rename = "chunks")]
    chunk_count: Option<usize>,
    estimate: Option<Usage>,
}

/// Renders the plan of `audit` as JSON if `format` is `Json`, and as text otherwise.
pub fn render_dry_run(audit: &Audit, format: Format) -> String {
    let dry_run = build_report(audit);
    if format == Format::Json {
        return report::to_pretty_json(&dry_run);
    }
    layout::wrap_text(&render_text(&dry_run, audit), layout::get_stdout_width())
}

fn build_report(audit: &Audit) -> DryRunReport<'_> {
    let assignments: Vec<&Assignment> =
        audit.review_plan.assignments.iter().filter(|assignment| audit.is_selected(assignment)).collect();
    let model_tasks: Vec<_> = assignments
        .iter()
        .filter(|assignment| uses_model(assignment))
        .map(|assignment| (assignment.to_task(&audit.context), assignment.reviewer.engine.name.clone()))
        .collect();
    let estimates = audit.engines.get_models().estimate_costs(&model_tasks);

    let mut remaining_estimates = estimates.iter();
    let reviewers = assignments.into_iter().map(|assignment| {
        let estimate = if uses_model(assignment) { remaining_estimates.next() } else { None };
        PlannedReviewer {
            agent_persona: &assignment.reviewer.persona,
            engine: &assignment.reviewer.engine,
            file_count: estimate.map_or(assignment.files.len(), |estimate| estimate.file_count),
            chunk_count: estimate.map(|estimate| estimate.chunk_count),
            estimate: estimate.map(|estimate| estimate.usage),
        }
    });

    let manifest = &audit.review_plan.manifest;
    DryRunReport {
        reviewers: reviewers.collect(),
        estimate: sum_estimates(&estimates),
        skipped_personas: &manifest.skipped_personas,
        excluded: &manifest.excluded,
        unreviewed: &manifest.unreviewed,
        skipped_steps: &manifest.skipped_steps,
        notices: &manifest.notices,
    }
}

fn uses_model(assignment: &Assignment) -> bool {
    assignment.reviewer.engine.kind == EngineKind::Model
}

/// Sums the usage of `estimates`. The cost is `None` if any price is unknown.
fn sum_estimates(estimates: &[CostEstimate]) -> Usage {
    let sum_field = |get_field: fn(&Usage) -> u64| estimates.iter().map(|estimate| get_field(&estimate.usage)).sum();
    Usage {
        requests: sum_field(|usage| usage.requests),
        input_tokens: sum_field(|usage| usage.input_tokens),
        cached_tokens: sum_field(|usage| usage.cached_tokens),
        output_tokens: sum_field(|usage| usage.output_tokens),
        cost: estimates.iter().try_fold(0.0, |total, estimate| Some(total + estimate.usage.cost?)),
        milliseconds: 0,
    }
}

fn render_text(dry_run: &DryRunReport<'_>, audit: &Audit) -> String {
    let mut headings = vec!["persona", "engine", "files"];
    let mut lines = Vec::new();
    if dry_run.reviewers.iter().any(|reviewer| reviewer.estimate.is_some()) {
        headings.extend(["chunks", "tokens in", "cached", "cost"]);
        lines.extend(describe_estimate(&dry_run.estimate, audit));
    }

    let skipped_personas = dry_run.skipped_personas.iter();
    let lists = [
        ("Skipped", skipped_personas.map(|skipped| format!("{} ({})", skipped.persona, skipped.reason)).collect()),
        ("Excluded", messages::describe_skipped_files(dry_run.excluded)),
        ("No reviewer supports", messages::describe_skipped_files(dry_run.unreviewed)),
        ("Skipped without --full", dry_run.skipped_steps.to_vec()),
    ];
    for (label, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        lines.push(format!("{label}: {}.", text::format_truncated_list(items, MAX_LIST_ITEMS)));
    }
    lines.extend(dry_run.notices.iter().cloned());

    let reviewer_table = output::format_table(&headings, dry_run.reviewers.iter().map(build_table_row));
    format!("{reviewer_table}\n{}\n", text::escape_terminal(&lines.join("\n")))
}

fn describe_estimate(total: &Usage, audit: &Audit) -> [String; 3] {
    let policy = &audit.context.config.policy.models;
    let requests = text::format_count(total.requests as usize, "request");
    let cost = format_cost(total);
    [
        format!("Estimate: {requests}, {} tokens in ({} cached), {cost}.", total.input_tokens, total.cached_tokens),
        "The estimate excludes tool calls and verification.".into(),
        format!("Budget: ${} or {} tokens.", policy.budget_dollars.0, policy.budget_tokens),
    ]
}

fn build_table_row(reviewer: &PlannedReviewer<'_>) -> Vec<String> {
    let mut cells =
        vec![reviewer.agent_persona.to_owned(), reviewer.engine.to_string(), reviewer.file_count.to_string()];
    if let Some((chunk_count, usage)) = reviewer.chunk_count.zip(reviewer.estimate) {
        cells.extend([
            chunk_count.to_string(),
            usage.input_tokens.to_string(),
            usage.cached_tokens.to_string(),
            format_cost(&usage),
        ]);
    }
    cells
}

fn format_cost(usage: &Usage) -> String {
    usage.cost.map_or("price unknown".into(), |dollars| format!("${dollars:.3}"))
}
