//! Displays a spinner for each reviewer on a terminal, and one plain line for each otherwise.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::record::Reviewer;
use crate::report::{layout, messages};
use crate::scheduler::ProgressListener;
use crate::text;
use crate::verdict::Verdict;

const TICK_INTERVAL: Duration = Duration::from_millis(100);
/// The terminal width below which a reviewer's label omits its engine.
const MIN_WIDTH_FOR_ENGINE: usize = 60;

pub struct ReviewerProgressBars {
    multi_progress: MultiProgress,
    bars_by_reviewer_id: RefCell<HashMap<String, ProgressBar>>,
}

impl ReviewerProgressBars {
    pub fn new() -> Self {
        let multi_progress = MultiProgress::new();
        if tracing::enabled!(tracing::Level::DEBUG) {
            // Redrawing the spinners would overwrite log lines.
            multi_progress.set_draw_target(ProgressDrawTarget::hidden());
        }
        Self { multi_progress, bars_by_reviewer_id: RefCell::default() }
    }
}

impl ProgressListener for ReviewerProgressBars {
    fn on_reviewer_started(&self, reviewer: &Reviewer) {
        if self.multi_progress.is_hidden() {
            return;
        }

        let style = ProgressStyle::with_template("{spinner:.cyan} {prefix} {wide_msg:.dim}")
            .expect("the template is valid")
            .tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏•");
        let label_width = if is_narrow_terminal() { 22 } else { 40 };
        let bar = self.multi_progress.add(ProgressBar::new_spinner().with_style(style));
        bar.set_prefix(format!("{:<label_width$}", format_label(reviewer)));
        bar.set_message("reviewing");
        bar.enable_steady_tick(TICK_INTERVAL);
        self.bars_by_reviewer_id.borrow_mut().insert(reviewer.id.clone(), bar);
    }

    fn on_reviewer_finished(&self, reviewer: &Reviewer, verdict: &Verdict) {
        let result = if verdict.coverage.as_ref().is_some_and(|coverage| coverage.failed) {
            "failed".into()
        } else {
            messages::describe_findings(verdict.findings.len(), Some(verdict.verdict))
        };
        match self.bars_by_reviewer_id.borrow().get(&reviewer.id) {
            Some(bar) => bar.finish_with_message(result),
            None => drop(writeln!(std::io::stderr(), "{}: {result}", format_label(reviewer))),
        }
    }
}

impl Drop for ReviewerProgressBars {
    fn drop(&mut self) {
        // The last bar does not end its line.
        if !self.bars_by_reviewer_id.borrow().is_empty() {
            let _ = writeln!(std::io::stderr(), "\n");
        }
    }
}

fn format_label(reviewer: &Reviewer) -> String {
    if is_narrow_terminal() {
        text::escape_terminal(&reviewer.persona)
    } else {
        text::escape_terminal(&format!("{} ({})", reviewer.persona, reviewer.engine))
    }
}

fn is_narrow_terminal() -> bool {
    layout::get_stderr_width().is_some_and(|width| width < MIN_WIDTH_FOR_ENGINE)
}
