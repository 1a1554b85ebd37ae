//! The command line: parses arguments, runs one command and returns its exit code.

mod audit;
mod checkout_config;
mod consensus;
mod debug;
mod doctor;
mod dry_run;
mod gate_commands;
mod init;
mod interrupt;
mod ledger_commands;
mod logging;
mod manuals;
mod output;
mod personas;
mod progress;
mod review_commands;
mod rules;
mod scorecard;

use std::process::ExitCode;

use clap::Parser;

use crate::error::{BoxedError, FileError};

/// The exit code of a command that could not run.
const ERROR_EXIT_CODE: u8 = 2;

/// A command's exit code, or the error that stopped it.
type CommandResult = Result<u8, BoxedError>;

/// The pull-request review gate that a team can make a required check
#[derive(Debug, Parser)]
#[command(
    name = "tribunal",
    version,
    after_help = "Exit status: 0 approved, 1 changes requested, 3 needs human review, 2 error"
)]
pub struct Cli {
    #[command(subcommand)]
    command: TopLevelCommand,
    /// Log each step to standard error, with secrets masked
    #[arg(long, global = true, display_order = 900)]
    verbose: bool,
}

#[derive(Debug, clap::Subcommand)]
enum TopLevelCommand {
    /// Review a change, and approve it, block it or request human review
    Audit(Box<audit::AuditArguments>),
    /// Combine a directory of verdicts from any tools into one ruling
    Consensus(consensus::ConsensusArguments),
    #[command(flatten)]
    Gating(gate_commands::Command),
    /// Create a starter policy and the CI files for this repository
    Init(init::InitArguments),
    /// Check git, the policy, the forge token, the models and the sandbox
    Doctor(doctor::DoctorArguments),
    /// List the personas, or show one
    Personas(personas::PersonasArguments),
    /// List, explain and test the rules of the built-in checks
    Rules(rules::RulesArguments),
    #[command(flatten)]
    Rounds(review_commands::Command),
    #[command(flatten)]
    Ledger(ledger_commands::CalibrationCommand),
    /// Report metrics for each reviewer and the team, from the outcomes of past findings
    Scorecard(scorecard::ScorecardArguments),
    /// Print a shell completion script
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the intermediate forms of the analysis
    #[command(subcommand, hide = true)]
    Debug(debug::DebugCommand),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.verbose {
        logging::enable_verbose_logging();
    }

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .expect("failed to start the async runtime");
    let result = runtime.block_on(interrupt::run_until_interrupted(dispatch_command(cli.command)));
    // A reviewer that timed out may still be running on a blocking thread, so do not wait for those threads.
    runtime.shutdown_background();

    ExitCode::from(result.unwrap_or_else(|failure| {
        output::print_error(&failure);
        ERROR_EXIT_CODE
    }))
}

async fn dispatch_command(command: TopLevelCommand) -> CommandResult {
    match command {
        TopLevelCommand::Audit(arguments) => arguments.run_command().await,
        TopLevelCommand::Consensus(arguments) => arguments.run().await,
        TopLevelCommand::Init(arguments) => arguments.run_command(),
        TopLevelCommand::Doctor(arguments) => arguments.run_command().await,
        TopLevelCommand::Completions { shell } => manuals::print_completions(shell),
        TopLevelCommand::Debug(command) => command.run_command(),
        TopLevelCommand::Man => manuals::print_man_page(),
        TopLevelCommand::Personas(arguments) => arguments.run_command(),
        TopLevelCommand::Gating(command) => command.run().await,
        TopLevelCommand::Rounds(command) => command.run().await,
        TopLevelCommand::Rules(arguments) => arguments.run_command(),
        TopLevelCommand::Scorecard(arguments) => arguments.run(),
        TopLevelCommand::Ledger(command) => command.run().await,
    }
}

fn get_current_directory() -> Result<std::path::PathBuf, FileError> {
    std::env::current_dir().map_err(FileError::wrap_io("find", "the current directory"))
}
