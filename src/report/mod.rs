//! Renders a ruling. Each output format has its own file.

pub mod actions;
mod agent;
mod code_quality;
pub mod explain;
mod grouping;
pub mod layout;
mod markdown_issue;
pub mod messages;
mod sarif;
pub mod scorecard;
mod sections;
#[cfg(test)]
mod snapshot_tests;
pub mod summary;
mod terminal;
pub mod trace;

use crate::record::Ruling;

/// The format in which a ruling is printed to stdout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Issues with their source lines, then the ruling
    #[default]
    Text,
    /// The complete ruling, as defined by schemas/ruling.schema.json
    Json,
    /// The pull request comment, identical to summary.md
    Markdown,
    /// SARIF 2.1.0, for GitHub code scanning
    Sarif,
    /// A GitLab Code Quality report
    CodeQuality,
    /// GitHub Actions annotations
    Github,
    /// A compact list of the blocking and elevated issues, for a coding agent
    Agent,
}

impl Format {
    pub fn render_ruling(self, ruling: &Ruling) -> String {
        match self {
            Self::Text => terminal::render_terminal_report(ruling, layout::get_stdout_width()),
            Self::Json => to_pretty_json(ruling),
            Self::Markdown => summary::render_summary(ruling, summary::MAX_COMMENT_LENGTH),
            Self::Sarif => to_pretty_json(&sarif::build_sarif_log(ruling)),
            Self::CodeQuality => to_pretty_json(&code_quality::build_code_quality_report(ruling)),
            Self::Github => actions::render_annotations(ruling),
            Self::Agent => agent::render_agent_report(ruling),
        }
    }
}

pub fn to_pretty_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("report maps have only string keys")
}
