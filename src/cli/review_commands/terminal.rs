//! Terminal output that the review loop's commands share.

use crate::cli::output;
use crate::engines::model::ModelClient;
use crate::report::messages;
use crate::text;

/// Closes `models`, and prints their usage and notices.
pub async fn report_model_usage(models: &ModelClient) {
    let summary = models.finish_run().await;
    if let Some(usage) = &summary.usage {
        output::print_message("spent", &messages::format_usage(usage));
    }
    for notice in &summary.notices {
        output::print_message("note", notice);
    }
}

/// Renders a finding as one line of the non-empty `heading_fields`, followed by indented `details`.
pub fn render_finding(heading_fields: &[&str], details: &[&str]) -> String {
    let fields: Vec<&str> = heading_fields.iter().copied().filter(|field| !field.is_empty()).collect();
    let body: String = details.iter().flat_map(|detail| detail.lines()).map(|line| format!("    {line}\n")).collect();
    text::escape_terminal(&format!("{}\n{body}\n", fields.join("  ")))
}

/// Returns `description` on one line of at most `max_chars` characters.
pub fn truncate_description(description: &str, max_chars: usize) -> String {
    text::truncate_text(&description.replace('\n', " "), max_chars)
}
