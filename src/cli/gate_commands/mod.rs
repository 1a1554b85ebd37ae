//! The commands that act on a pull request.

mod gate;
mod options;
mod publish;
mod render;

pub(super) use options::ForgeOptions;
pub(super) use publish::{publish_audit, set_pending_status};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Post the ruling in a results directory to a pull request: summary, inline comments, label and status
    Publish(publish::PublishArguments),
    /// Report whether a pull request may merge now
    Gate(gate::GateArguments),
}

impl Command {
    pub async fn run(self) -> super::CommandResult {
        match self {
            Self::Publish(arguments) => arguments.run().await,
            Self::Gate(arguments) => arguments.run().await,
        }
    }
}
