//! `tribunal calibrate`.

use std::path::{Path, PathBuf};

use super::location::LedgerLocation;
use crate::cli::{CommandResult, output};
use crate::consensus::{self, CalibrationScope, EffectiveThresholds};
use crate::error::FileError;
use crate::record::{Calibration, Probability, Thresholds};
use crate::{config, report, store, text};

#[derive(Debug, clap::Args)]
pub struct CalibrateArguments {
    /// Write the calibration here, usually .tribunal/calibration.json. Without it, stdout gets the JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The fraction of blocks that must be correct
    #[arg(long, value_name = "SHARE", default_value = "0.8", value_parser = parse_probability)]
    precision: Probability,
    /// Learn only how agreement and silence count, and nothing about any reviewer or rule
    #[arg(long, conflicts_with = "precision")]
    weights_only: bool,
    #[command(flatten)]
    location: LedgerLocation,
}

fn parse_probability(text: &str) -> Result<Probability, String> {
    text.parse::<f64>().map_err(|_| "expected a number from 0 to 1")?.try_into()
}

impl CalibrateArguments {
    pub fn run(self) -> CommandResult {
        let histories = self.location.open()?.list_histories()?;
        let changes: Vec<_> = histories.into_iter().map(|history| history.to_labeled_change()).collect();
        let scope = if self.weights_only {
            CalibrationScope::WeightsOnly
        } else {
            CalibrationScope::Full { precision: self.precision.get() }
        };
        let calibration = consensus::learn_calibration(&changes, scope);

        let json = report::to_pretty_json(&calibration) + "\n";
        let Some(path) = self.out else {
            output::print_result(&json)?;
            return Ok(0);
        };
        if !is_replaceable(&path) {
            return Err(store::Error::ForeignFile(path).into());
        }

        let path = std::path::absolute(&path).map_err(FileError::wrap_io("find", &path))?;
        if let Some(directory) = path.parent() {
            std::fs::create_dir_all(directory).map_err(FileError::wrap_io("create", directory))?;
        }
        store::write_atomically(&path, json)?;
        output::print_wrapped_text(&format_summary(&calibration, changes.len()))?;
        Ok(0)
    }
}

/// True if `path` is absent, an empty file or a previous calibration.
fn is_replaceable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return true };
    metadata.is_file() && (metadata.len() == 0 || config::read_calibration(path).is_ok())
}

fn format_summary(calibration: &Calibration, change_count: usize) -> String {
    let thresholds = EffectiveThresholds::new(&Thresholds::default(), Some(calibration));
    let mut summary = format!(
        "Learned from {} on {}. MAJOR issues block at {}, CRITICAL ones at {}.\n",
        text::format_count(calibration.answered_count, "answered finding"),
        text::format_count(change_count, "change"),
        thresholds.block,
        thresholds.block_critical,
    );
    if !calibration.reviewers.is_empty() {
        let rows = calibration.reviewers.iter().map(|(name, record)| {
            vec![name.clone(), record.answered_count.to_string(), format!("×{:.2}", record.reliability.exp())]
        });
        summary += &format!("\n{}", output::format_table(&["reviewer", "answered", "odds"], rows));
    }
    summary + "\nSee what it would change with `tribunal replay --calibration FILE DIR...`."
}
