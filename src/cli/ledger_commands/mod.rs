//! The `ledger`, `calibrate` and `replay` commands.

mod calibrate;
pub mod ledger;
pub mod location;
mod replay;

#[derive(Debug, clap::Subcommand)]
pub enum CalibrationCommand {
    /// Record the outcomes of findings
    #[command(subcommand)]
    Ledger(ledger::LedgerCommand),
    /// Learn the weights of the next ruling from the ledger
    Calibrate(calibrate::CalibrateArguments),
    /// Recompute stored rulings under another policy or calibration, and show which would change
    Replay(replay::ReplayArguments),
}

impl CalibrationCommand {
    pub async fn run(self) -> super::CommandResult {
        match self {
            Self::Calibrate(arguments) => arguments.run(),
            Self::Replay(arguments) => arguments.run(),
            Self::Ledger(command) => command.run().await,
        }
    }
}
