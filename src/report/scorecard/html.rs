//! Renders the scorecard as one HTML page with no external resource and no script.

use askama::Template;

use super::charts::{self, AxisTick, Chart};
use super::sections::{self, TableSection};
use crate::ledger::scorecard::Scorecard;

#[derive(Template)]
#[template(path = "page.html")]
struct ScorecardPage {
    overview: String,
    charts: Vec<Chart>,
    y_ticks: Vec<AxisTick>,
    sections: Vec<TableSection>,
}

pub fn render_page(scorecard: &Scorecard) -> String {
    let page = ScorecardPage {
        overview: sections::format_overview(scorecard),
        charts: charts::build_charts(scorecard),
        y_ticks: charts::build_y_ticks(),
        sections: sections::build_sections(scorecard),
    };
    page.to_string()
}
