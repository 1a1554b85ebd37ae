//! The commands of the review loop.

mod judge;
mod options;
mod respond;
mod review;
pub mod sync;
mod terminal;
mod watch;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Run your personal reviewers on a pull request, without changing the team's status or labels
    Review(review::Arguments),
    /// Run your personal reviewers on each new head of your teammates' open pull requests
    Watch(watch::Arguments),
    /// Have a model answer each open finding: fix, decline or refute
    Respond(respond::Arguments),
    /// Have a model judge the findings of merged pull requests
    Judge(judge::Arguments),
}

impl Command {
    pub async fn run(self) -> super::CommandResult {
        match self {
            Self::Review(arguments) => arguments.run().await,
            Self::Watch(arguments) => arguments.run().await,
            Self::Respond(arguments) => arguments.run().await,
            Self::Judge(arguments) => arguments.run().await,
        }
    }
}
