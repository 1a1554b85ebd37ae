//! Lays out the scorecard's charts as SVG coordinates.

use super::sections::{format_percent, has_activity};
use crate::ledger::scorecard::{CalibrationBin, Scorecard, WeeklyOutcomes};
use crate::text::format_count;

/// The edges of the plot area in a chart's 400 × 300 view box.
pub const PLOT_LEFT: f64 = 52.0;
pub const PLOT_RIGHT: f64 = 384.0;
pub const PLOT_TOP: f64 = 14.0;
pub const PLOT_BOTTOM: f64 = 254.0;

/// Every chart's vertical axis runs from 0 to 100%.
pub struct Chart {
    pub title: &'static str,
    pub caption: &'static str,
    pub x_title: &'static str,
    pub y_title: &'static str,
    pub x_ticks: Vec<AxisTick>,
    pub has_diagonal: bool,
    pub series: Vec<Series>,
}

pub struct AxisTick {
    pub position: f64,
    pub label: String,
}

pub struct Series {
    /// A series with a name is drawn as a line, and one without as separate points.
    pub name: Option<&'static str>,
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
    /// The y coordinates of the ends of an error bar.
    pub interval: Option<[f64; 2]>,
    pub label: String,
    pub tooltip: String,
}

impl Point {
    /// Creates a point at fractions of the plot's width and height.
    fn new(x_fraction: f64, y_fraction: f64, tooltip: String) -> Self {
        Self {
            x: scale_x(x_fraction),
            y: scale_y(y_fraction),
            radius: 3.0,
            interval: None,
            label: String::new(),
            tooltip,
        }
    }
}

/// Returns the charts that have at least one point.
pub fn build_charts(scorecard: &Scorecard) -> Vec<Chart> {
    let mut charts = vec![
        build_precision_depth_chart(scorecard),
        build_trend_chart(&scorecard.weeks),
        build_calibration_chart(scorecard),
    ];
    charts.iter_mut().for_each(|chart| chart.series.retain(|series| !series.points.is_empty()));
    charts.retain(|chart| !chart.series.is_empty());
    charts
}

pub fn build_y_ticks() -> Vec<AxisTick> {
    build_percent_ticks(scale_y)
}

fn build_precision_depth_chart(scorecard: &Scorecard) -> Chart {
    let reviewers: Vec<_> = scorecard.reviewers.iter().filter(|reviewer| has_activity(reviewer)).collect();
    let points = reviewers.into_iter().enumerate().rev().filter_map(|(index, reviewer)| {
        let name = &reviewer.agent_persona;
        let precision = reviewer.outcomes.precision;
        let depth = reviewer.depth;
        let tooltip = format!("{name}: precision {}, depth {}", format_percent(precision), format_percent(depth));
        let interval = reviewer.precision_interval.map(|bounds| bounds.map(scale_y));
        Some(Point { radius: 8.0, interval, label: (index + 1).to_string(), ..Point::new(depth?, precision?, tooltip) })
    });
    Chart {
        title: "Precision against depth",
        caption: "Numbers are ranks in the table. Up and to the right is better; bars are 95% intervals.",
        x_title: "depth",
        y_title: "precision",
        x_ticks: build_percent_ticks(scale_x),
        has_diagonal: false,
        series: vec![Series { name: None, points: points.collect() }],
    }
}

fn build_trend_chart(weeks: &[WeeklyOutcomes]) -> Chart {
    let get_elapsed_seconds = |week: &WeeklyOutcomes| week.start_date.duration_since(weeks[0].start_date).as_secs_f64();
    let total_seconds = weeks.last().map_or(0.0, get_elapsed_seconds);
    // The margin keeps the first and last dates inside the chart.
    let get_x_fraction = |week: &WeeklyOutcomes| {
        if total_seconds > 0.0 { 0.06 + 0.88 * get_elapsed_seconds(week) / total_seconds } else { 0.5 }
    };
    let build_series = |name, get_value: fn(&WeeklyOutcomes) -> Option<f64>| {
        let build_point = |week: &WeeklyOutcomes| {
            let tooltip = format!("Week of {}: {name} {}", week.start_date, format_percent(get_value(week)));
            Some(Point::new(get_x_fraction(week), get_value(week)?, tooltip))
        };
        Series { name: Some(name), points: weeks.iter().filter_map(build_point).collect() }
    };

    let first_and_last = weeks.first().into_iter().chain(weeks.last().filter(|_| weeks.len() > 1));
    Chart {
        title: "Trend",
        caption: "All reviewers together, by the week of a change's first review.",
        x_title: "week",
        y_title: "share of findings",
        x_ticks: first_and_last
            .map(|week| AxisTick { position: scale_x(get_x_fraction(week)), label: week.start_date.to_string() })
            .collect(),
        has_diagonal: false,
        series: vec![
            build_series("precision", |week| week.outcomes.precision),
            build_series("answered", |week| week.outcomes.get_answered_proportion().to_fraction()),
        ],
    }
}

fn build_calibration_chart(scorecard: &Scorecard) -> Chart {
    let build_series = |name, noun, bins: &[CalibrationBin]| {
        let build_point = |bin: &CalibrationBin| {
            let predicted = format_percent(Some(bin.predicted));
            let observed = format_percent(Some(bin.observed));
            let tooltip = format!("{} at about {predicted}: {observed} true", format_count(bin.count, noun));
            let radius = (2.0 + (bin.count as f64).ln() / 2.0).round();
            Point { radius, ..Point::new(bin.predicted, bin.observed, tooltip) }
        };
        Series { name: Some(name), points: bins.iter().map(build_point).collect() }
    };
    Chart {
        title: "Calibration",
        caption: "Points below the diagonal are overconfident.",
        x_title: "predicted",
        y_title: "true",
        x_ticks: build_percent_ticks(scale_x),
        has_diagonal: true,
        series: vec![
            build_series("ruling's score", "issue", &scorecard.calibration.scores),
            build_series("stated confidence", "finding", &scorecard.calibration.confidence),
        ],
    }
}

fn build_percent_ticks(scale: fn(f64) -> f64) -> Vec<AxisTick> {
    [0.0, 0.25, 0.5, 0.75, 1.0]
        .map(|fraction| AxisTick { position: scale(fraction), label: format_percent(Some(fraction)) })
        .into()
}

fn scale_x(fraction: f64) -> f64 {
    (PLOT_LEFT + fraction * (PLOT_RIGHT - PLOT_LEFT)).round()
}

fn scale_y(fraction: f64) -> f64 {
    (PLOT_BOTTOM - fraction * (PLOT_BOTTOM - PLOT_TOP)).round()
}
