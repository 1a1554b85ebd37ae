//! The flags that the review loop's commands share.

use crate::change::Repository;
use crate::cli::gate_commands::ForgeOptions;
use crate::config::Config;
use crate::engines::model::{self, ModelClient, ModelError};
use crate::engines::task::Permissions;
use crate::error::BoxedError;
use crate::forge::{Environment, ForgeKind, PullTarget, RepositoryLocation};
use crate::gate::Gate;

#[derive(Debug, clap::Args)]
pub struct ForgeArguments {
    /// The kind of forge, if it cannot be detected from CI, the URL or the remote
    #[arg(long, value_enum, ignore_case = true)]
    forge: Option<ForgeKind>,
}

impl ForgeArguments {
    /// Opens the pull request that `reference` names, with the policy of its base branch.
    pub async fn open_pull(&self, reference: &str) -> Result<(Gate, Config), BoxedError> {
        ForgeOptions { forge: self.forge, mode: None }.open_gate(reference, None).await
    }

    /// Opens this repository with the policy of its default branch. Call `Gate::select_pull` before using the gate.
    pub fn open_repository(&self) -> Result<(Gate, Config), BoxedError> {
        let repository = Repository::discover(&crate::cli::get_current_directory()?).ok();
        let remotes = repository.as_ref().map(Repository::list_remotes).unwrap_or_default();
        let forge = RepositoryLocation::find(self.forge, &remotes, &Environment::from_process())?.connect()?;
        let config = Config::load_from_current_directory(None)?;

        let target = PullTarget { forge, pull: Default::default(), queue_commit: None };
        let gate = Gate::new(target, repository, &config, Default::default());
        Ok((gate, config))
    }

    pub async fn open_pull_or_repository(&self, reference: Option<&str>) -> Result<(Gate, Config), BoxedError> {
        match reference {
            Some(reference) => self.open_pull(reference).await,
            None => self.open_repository(),
        }
    }
}

/// Selects the model that a command uses.
#[derive(Debug, clap::Args)]
pub struct ModelArguments {
    /// The model to use: PROVIDER/NAME, or PROVIDER for its default
    #[arg(long, env = "TRIBUNAL_MODEL", value_name = "MODEL", value_delimiter = ',')]
    model: Vec<String>,
    /// Enable the policy's models, and for `respond` its tests
    #[arg(long)]
    pub full: bool,
}

impl ModelArguments {
    pub fn load_models(&self, config: &Config) -> Result<ModelClient, BoxedError> {
        let permissions = Permissions { full: self.full, ..Permissions::default() };
        ModelClient::from_config(config, permissions, &model::ModelOptions { model: self.model.clone() })
    }

    /// Like `load_models`, but fails if no model is available.
    pub fn require_models(&self, config: &Config) -> Result<ModelClient, BoxedError> {
        let models = self.load_models(config)?;
        if models.is_available() { Ok(models) } else { Err(ModelError::NoModel.into()) }
    }
}
