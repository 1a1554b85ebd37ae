//! Terminal output for gate reports and publish results.

use crate::cli::output;
use crate::config::gate::GateMode;
use crate::gate::{Gate, GateReport, GateState, PublishResult};
use crate::text;

pub(super) fn render_report(report: &GateReport) -> String {
    let headline = match report.mode {
        GateMode::Observe => format!("Observe mode. If enforced, the result would be: {}", report.format_headline()),
        GateMode::Advise | GateMode::Enforce => report.format_headline(),
    };
    let is_plain_approval = report.state == GateState::Approved;
    let details = report.reasons.iter().filter(|_| !is_plain_approval).chain(&report.notices);
    let lines: Vec<_> = [headline].into_iter().chain(details.map(|detail| format!("  - {detail}"))).collect();
    text::escape_terminal(&text::mask_secrets(&lines.join("\n")))
}

pub(super) fn print_writes(gate: &Gate, published: &PublishResult) {
    published.warnings.iter().for_each(|warning| output::print_message("warning", warning));
    match (&published.refusal, &published.writes[..]) {
        (Some(refusal), _) => {
            output::print_message(
                "warning",
                &format!("Not published, as is usual for a fork or Dependabot: {refusal}"),
            );
            output::print_message("help", &gate.forge().location().format_token_hint());
        }
        (None, []) => output::print_message("published", &format!("{} was up to date", gate.pull().url)),
        (None, writes) => output::print_message(
            "published",
            &format!("{}: {}", gate.pull().url, text::format_truncated_list(writes, 6)),
        ),
    }
}
