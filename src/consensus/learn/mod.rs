//! Learns a calibration from past findings and their outcomes.

mod correlation;
mod fit;
mod thresholds;
mod training;

use rayon::prelude::*;

pub use self::training::{CalibrationScope, LabeledChange};

use self::training::TrainingChange;
use super::index::FindingIndex;
use crate::record::Calibration;

/// Fits the parameters that `scope` selects to `history`.
pub fn learn_calibration(history: &[LabeledChange], scope: CalibrationScope) -> Calibration {
    let indexes: Vec<_> = history.par_iter().map(|change| FindingIndex::new(&change.input)).collect();
    let changes: Vec<_> =
        indexes.par_iter().zip(history).map(|(index, change)| TrainingChange::new(index, &change.outcomes)).collect();

    let answered_count = changes.iter().flat_map(|change| &change.labels).flatten().count();
    let mut calibration = Calibration { answered_count, ..Calibration::default() };
    if scope != CalibrationScope::WeightsOnly {
        calibration.correlations = correlation::find_correlations(&changes);
    }

    let examples: Vec<_> = changes.iter().flat_map(|change| change.build_examples(&calibration)).collect();
    let mut calibration = fit::fit_calibration(&examples, calibration, scope);
    if let CalibrationScope::Full { precision } = scope {
        calibration.thresholds = thresholds::fit_thresholds(&changes, &calibration, precision);
    }
    calibration
}
