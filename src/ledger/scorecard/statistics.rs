//! Outcome counts, proportions and calibration bins.

use serde::Serialize;

use crate::consensus::compute_wilson_interval;
use crate::record::{LedgerRow, Outcome};

/// `count` successes in `total` trials.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Proportion {
    pub count: usize,
    #[serde(rename = "of")]
    pub total: usize,
}

impl Proportion {
    pub fn add_trial(&mut self, is_success: bool) {
        self.count += usize::from(is_success);
        self.total += 1;
    }

    pub fn to_fraction(self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }

    /// Returns the 95% confidence interval of the fraction.
    pub fn compute_interval(self) -> Option<[f64; 2]> {
        compute_wilson_interval(self.count, self.total)
    }
}

impl FromIterator<bool> for Proportion {
    fn from_iter<I: IntoIterator<Item = bool>>(trials: I) -> Self {
        let mut proportion = Self::default();
        trials.into_iter().for_each(|is_success| proportion.add_trial(is_success));
        proportion
    }
}

/// The number of findings with each outcome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct OutcomeCounts {
    #[serde(rename = "findings")]
    pub finding_count: usize,
    pub fixed: usize,
    pub declined: usize,
    pub refuted: usize,
    pub unanswered: usize,
    /// Fixed ÷ answered.
    pub precision: Option<f64>,
}

impl OutcomeCounts {
    pub(super) fn add_finding(&mut self, row: &LedgerRow) {
        self.finding_count += 1;
        *match row.get_outcome() {
            Outcome::Fixed => &mut self.fixed,
            Outcome::Declined => &mut self.declined,
            Outcome::Refuted => &mut self.refuted,
            Outcome::Unanswered => &mut self.unanswered,
        } += 1;
        self.precision = self.compute_rate(self.fixed).to_fraction();
    }

    pub fn count_answered(&self) -> usize {
        self.finding_count - self.unanswered
    }

    pub fn get_answered_proportion(&self) -> Proportion {
        Proportion { count: self.count_answered(), total: self.finding_count }
    }

    /// Returns `count` as a proportion of the answered findings.
    pub fn compute_rate(&self, count: usize) -> Proportion {
        Proportion { count, total: self.count_answered() }
    }
}

impl<'a> FromIterator<&'a LedgerRow> for OutcomeCounts {
    fn from_iter<I: IntoIterator<Item = &'a LedgerRow>>(rows: I) -> Self {
        let mut outcomes = Self::default();
        rows.into_iter().for_each(|row| outcomes.add_finding(row));
        outcomes
    }
}

/// Predictions in one range: their mean, and the fraction that were true.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CalibrationBin {
    pub count: usize,
    pub predicted: f64,
    pub observed: f64,
}

/// Groups `(probability, is_true)` pairs into bins of width 0.1, and omits the empty bins.
pub(super) fn bin_predictions(predictions: impl Iterator<Item = (f64, bool)>) -> Vec<CalibrationBin> {
    let mut bins = [(0.0, Proportion::default()); 10];
    for (predicted, is_true) in predictions {
        let (sum, proportion) = &mut bins[((predicted * 10.0) as usize).min(9)];
        *sum += predicted;
        proportion.add_trial(is_true);
    }
    let build_bin = |(sum, proportion): (f64, Proportion)| {
        Some(CalibrationBin {
            count: proportion.total,
            observed: proportion.to_fraction()?,
            predicted: sum / proportion.total as f64,
        })
    };
    bins.into_iter().filter_map(build_bin).collect()
}
