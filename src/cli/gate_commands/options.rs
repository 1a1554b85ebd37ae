//! The options that select a pull request and its policy.

use std::path::{Path, PathBuf};

use crate::change::Repository;
use crate::config::gate::GateMode;
use crate::config::{self, Config};
use crate::error::BoxedError;
use crate::forge::source::PullSource;
use crate::forge::{Environment, ForgeKind, PullTarget};
use crate::gate::{Gate, PolicyOptions};

#[derive(Debug, clap::Args)]
pub struct ForgeOptions {
    /// The forge type, if it cannot be detected from CI, the URL or the remote
    #[arg(long, value_enum, ignore_case = true)]
    pub forge: Option<ForgeKind>,
    /// The enforcement mode. Overrides the policy's `gate.mode`
    #[arg(long, value_enum, ignore_case = true, env = "TRIBUNAL_MODE")]
    pub mode: Option<GateMode>,
}

impl ForgeOptions {
    /// Fetches `pull`, and loads the policy from the `config` path or else from the base branch.
    pub async fn open_gate(&self, pull: &str, config: Option<&Path>) -> Result<(Gate, Config), BoxedError> {
        let (gate, config) = self.open_gate_with_fallback(pull, config).await?;
        Ok((gate, config?))
    }

    /// If the policy is invalid, returns its error with a gate that has default settings and accepts no ruling.
    pub(super) async fn open_gate_with_fallback(
        &self,
        pull: &str,
        config: Option<&Path>,
    ) -> Result<(Gate, Result<Config, config::Error>), BoxedError> {
        let clone = std::env::current_dir().ok().and_then(|directory| Repository::discover(&directory).ok());
        let remotes = clone.as_ref().map(Repository::list_remotes).unwrap_or_default();
        let target = PullTarget::find(pull, self.forge, &remotes, &Environment::from_process()).await?;
        let source = PullSource { forge: target.forge.as_ref(), pull: &target.pull, clone: clone.as_ref() };
        let options = PolicyOptions { config_path: config.map(Path::to_owned), mode: self.mode };
        let config = options.load_config(source).await?;
        Ok((Gate::new(target, clone, config.as_ref().unwrap_or(&Config::default()), options), config))
    }
}

#[derive(Debug, clap::Args)]
pub struct PullOptions {
    /// The pull request: its number, its URL, or `auto` for the one that CI is running for
    #[arg(long, value_name = "PR", default_value = "auto")]
    pub pr: String,
    #[command(flatten)]
    pub forge: ForgeOptions,
    /// The policy file that the audit used instead of the base branch's
    #[arg(long, value_name = "PATH")]
    pub config: Option<PathBuf>,
}
