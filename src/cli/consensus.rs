//! `tribunal consensus`.

use std::path::PathBuf;

use super::CommandResult;
use super::output::{self, RulingFormat};
use crate::engines::model::ModelOptions;
use crate::workflows::audit::{self, RulingOptions};
use crate::{report, store};

#[derive(Debug, clap::Args)]
pub struct ConsensusArguments {
    /// The directory of verdict files
    #[arg(value_name = "DIR", default_value = store::DEFAULT_DIRECTORY)]
    directory: PathBuf,
    #[command(flatten)]
    format: RulingFormat,
    /// Show how each issue's score is calculated, and what would change its disposition
    #[arg(long, conflicts_with = "format")]
    explain: bool,
    /// Score with this file from `tribunal calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// Use this policy instead of the audit's
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    /// Do not gate on other tools' findings about code that is unchanged since this revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Verify the findings that could gate with this model: PROVIDER/NAME, or PROVIDER for its default
    #[arg(long, value_name = "MODEL", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    model: Option<String>,
}

impl ConsensusArguments {
    pub async fn run(self) -> CommandResult {
        let options = RulingOptions { config: self.config, calibration: self.calibration, base: self.base };
        let result = match self.model {
            Some(model) => {
                audit::compute_verified_ruling(&self.directory, &options, &ModelOptions { model: vec![model] }).await?
            }
            None => audit::compute_directory_ruling(&self.directory, &options)?,
        };
        if self.explain {
            output::print_result(&report::explain::render_explanation(
                &result.ruling,
                &result.thresholds,
                result.calibration.as_ref(),
            ))?;
        } else {
            self.format.print_ruling(&result.ruling)?;
        }
        Ok(result.ruling.get_verdict().to_exit_status())
    }
}
