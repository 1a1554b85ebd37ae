//! Renders the scorecard in each output format.

mod charts;
mod html;
mod sections;

use self::sections::TableSection;
use super::layout;
use crate::ledger::scorecard::Scorecard;
use crate::text;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ScorecardFormat {
    /// Tables for the terminal
    #[default]
    Text,
    /// All statistics as JSON
    Json,
    /// Tables for a comment or a step summary
    Markdown,
    /// One self-contained page, with charts
    Html,
}

impl ScorecardFormat {
    pub fn render(self, scorecard: &Scorecard) -> String {
        let render_document = |title: &str, escape: fn(&str) -> String, render_section: fn(&TableSection) -> String| {
            let sections: String = sections::build_sections(scorecard).iter().map(render_section).collect();
            format!("{title}\n\n{}\n{sections}", escape(&sections::format_overview(scorecard)))
        };
        match self {
            Self::Text => render_document(&format_bold("Scorecard"), layout::format_paragraph, render_terminal_section),
            Self::Json => super::to_pretty_json(scorecard),
            Self::Markdown => render_document("## Tribunal scorecard", text::escape_markdown, render_markdown_section),
            Self::Html => html::render_page(scorecard),
        }
    }
}

fn format_bold(title: &str) -> String {
    let style = anstyle::Style::new().bold();
    format!("{style}{title}{style:#}")
}

fn render_terminal_section(section: &TableSection) -> String {
    let table = layout::format_table(section.headings, section.rows.iter().cloned());
    format!("\n{}\n{table}{}\n", format_bold(section.title), layout::format_paragraph(&section.note))
}

fn render_markdown_section(section: &TableSection) -> String {
    let format_row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rows =
        section.rows.iter().map(|row| format_row(row.iter().map(|cell| text::escape_table_cell(cell)).collect()));
    format!(
        "\n### {}\n\n{}{}{}\n{}\n",
        section.title,
        format_row(section.headings.iter().map(|heading| heading.to_string()).collect()),
        format_row(vec!["---".into(); section.headings.len()]),
        rows.collect::<String>(),
        text::escape_markdown(&section.note),
    )
}
