//! `doctor`: checks each dependency of an audit, and gives a hint for each one that fails.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::coverage::CodeCoverage;
use crate::change::{Change, Repository};
use crate::config::{self, Config, ConfigOrigin};
use crate::engines::checks::RuleSet;
use crate::engines::model::{self, ModelClient, ModelRequest};
use crate::engines::task::Permissions;
use crate::error::{BoxedError, Hint};
use crate::forge::{self, Environment, ForgeKind, RepositoryLocation};
use crate::{sandbox, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Not configured, and not required by the policy.
    Off,
    Problem,
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub subject: &'static str,
    pub health: Health,
    pub detail: String,
    #[serde(rename = "remedy")]
    pub hint: Option<String>,
}

/// A `Diagnosis` without its subject.
struct ProbeResult {
    health: Health,
    detail: String,
    hint: Option<String>,
}

impl ProbeResult {
    fn from_success(detail: impl Into<String>) -> Self {
        Self { health: Health::Ok, detail: detail.into(), hint: None }
    }

    fn with_hint(health: Health, detail: impl ToString, hint: impl Into<String>) -> Self {
        Self { health, detail: detail.to_string(), hint: Some(hint.into()) }
    }
}

/// The inputs of `doctor`.
pub struct SetupChecker<'a> {
    pub directory: &'a Path,
    pub config: Option<&'a Path>,
    pub forge: Option<ForgeKind>,
    pub permissions: Permissions,
    pub models: &'a model::ModelOptions,
}

impl SetupChecker<'_> {
    pub async fn run_checks(&self) -> Vec<Diagnosis> {
        let (config, policy_result) = match Config::load_from_current_directory(self.config) {
            Ok(config) => (config.clone(), self.check_policy(&config)),
            Err(error) => (Config::default(), Err(error.into())),
        };
        vec![
            build_diagnosis("git", self.check_git()),
            build_diagnosis("policy", policy_result),
            build_diagnosis("files", self.check_coverage(&config)),
            build_diagnosis("forge", self.check_forge().await),
            build_diagnosis("models", self.check_models(&config).await),
            build_diagnosis("sandbox", check_sandbox(&config).await),
        ]
    }

    fn check_git(&self) -> Result<ProbeResult, BoxedError> {
        let repository = Repository::discover(self.directory)?;
        let base = repository.find_default_branch()?;
        let files = text::format_count(Change::from_revisions(&repository, &base, "HEAD")?.files.len(), "file");
        Ok(ProbeResult::from_success(format!("HEAD changes {files} since {base}")))
    }

    fn check_coverage(&self, config: &Config) -> Result<ProbeResult, BoxedError> {
        let repository = Repository::discover(self.directory)?;
        let tree = Change::from_revisions(&repository, "HEAD", "HEAD")?.head;
        let coverage = CodeCoverage::measure(&tree, &config.policy)?;
        let hint = "A change to one of those elevates. Add a model, or list them in `paths.text-only-languages`.";
        Ok(match coverage.is_complete() {
            true => ProbeResult::from_success(coverage.describe()),
            false => ProbeResult::with_hint(Health::Ok, coverage.describe(), hint),
        })
    }

    fn check_policy(&self, config: &Config) -> Result<ProbeResult, BoxedError> {
        let rules = text::format_count(RuleSet::load(config)?.rules().len(), "rule");

        if let Some(repository) = Repository::find_enclosing(self.directory)
            && self.config.is_none()
            && config.differs_from_checkout(repository.root())
        {
            let local_directory = repository.root().join(config::CONFIG_DIRECTORY);
            if local_directory.exists() {
                RuleSet::load(&Config::load_from_current_directory(Some(&local_directory))?)?;
            }
            let detail = format!("the local {} is not the one on the default branch", config::CONFIG_DIRECTORY);
            let hint = format!("Merge it. Until then, try it with --config {}.", config::CONFIG_DIRECTORY);
            return Ok(ProbeResult::with_hint(Health::Off, detail, hint));
        }

        let origin = match config.origin {
            ConfigOrigin::BuiltIn => "the defaults",
            ConfigOrigin::Repository => "the repository's",
            ConfigOrigin::User => "your own",
        };
        let personas = text::format_count(config.personas.len(), "persona");
        Ok(ProbeResult::from_success(format!("{origin}, with {personas} and {rules}")))
    }

    async fn check_forge(&self) -> Result<ProbeResult, BoxedError> {
        let remotes =
            Repository::find_enclosing(self.directory).map(|repository| repository.list_remotes()).unwrap_or_default();
        let location = match RepositoryLocation::find(self.forge, &remotes, &Environment::from_process()) {
            Err(error @ forge::Error::NoRepository) => {
                let hint = "Add the repository's remote with `git remote add`.";
                return Ok(ProbeResult::with_hint(Health::Off, &error, hint));
            }
            Err(error) if self.forge.is_none() => {
                return Ok(ProbeResult::with_hint(Health::Off, &error, error.get_hint()));
            }
            result => result?,
        };

        let repository = location.repository.clone();
        let token_hint = location.format_token_hint();
        if !location.has_token() {
            let detail = format!("no token for {repository}, so nothing can be published");
            return Ok(ProbeResult::with_hint(Health::Off, detail, token_hint));
        }

        let forge = location.connect()?;
        let login = forge.fetch_token_owner().await?.login;
        let permissions = forge.probe_permissions().await?;
        if !permissions.can_write {
            let detail = format!("this token of {login} cannot write to {repository}");
            return Ok(ProbeResult::with_hint(Health::Problem, detail, token_hint));
        }
        if !permissions.can_look_up_access {
            let detail =
                format!("{login} cannot look up who has write access, so no override, waiver or approval would count");
            return Ok(ProbeResult::with_hint(Health::Problem, detail, "Use the token of an admin of the repository."));
        }
        Ok(ProbeResult::from_success(format!("{login} can publish to {repository}")))
    }

    async fn check_models(&self, config: &Config) -> Result<ProbeResult, BoxedError> {
        #[derive(Deserialize, schemars::JsonSchema)]
        struct PingResponse {
            #[serde(rename = "ready")]
            _ready: bool,
        }

        let models = ModelClient::from_config(config, self.permissions, self.models)?;
        if !models.list_skipped_steps().is_empty() {
            let detail = "the policy's models were not tested";
            return Ok(ProbeResult::with_hint(Health::Off, detail, "Pass --full to send one a short request."));
        }
        if !models.is_available() {
            let detail = "no model is configured; the built-in checks need none";
            return Ok(ProbeResult::with_hint(Health::Off, detail, "To add one, pass --model PROVIDER."));
        }

        // A unique input prevents a cache hit.
        let timestamp = jiff::Timestamp::now().to_string();
        let request = ModelRequest {
            purpose: "doctor",
            instructions: "Say that you are ready.",
            input: &timestamp,
            ..ModelRequest::default()
        };
        Ok(match models.send_request::<PingResponse>(request).await {
            Ok(response) => ProbeResult::from_success(format!("{} returns valid structured output", response.model)),
            Err(error) => ProbeResult::with_hint(Health::Problem, error, "Check the model's name, API key and URL."),
        })
    }
}

async fn check_sandbox(config: &Config) -> Result<ProbeResult, BoxedError> {
    let has_test_command = config.policy.tests.command.is_some();
    match sandbox::check_availability().await {
        Ok(()) if has_test_command => {
            Ok(ProbeResult::from_success("bubblewrap starts; `tribunal audit --full` tries the test command"))
        }
        Ok(()) => Ok(ProbeResult::from_success("bubblewrap starts")),
        Err(error) if has_test_command => Err(error.into()),
        Err(error) => Ok(ProbeResult::with_hint(Health::Off, &error, error.get_hint())),
    }
}

/// Reports an error in `result` as `Health::Problem`, and masks secrets in the detail.
fn build_diagnosis(subject: &'static str, result: Result<ProbeResult, BoxedError>) -> Diagnosis {
    let probe = result.unwrap_or_else(|failure| ProbeResult::with_hint(Health::Problem, &failure, failure.get_hint()));
    Diagnosis {
        subject,
        health: probe.health,
        detail: text::mask_secrets(&probe.detail).into_owned(),
        hint: probe.hint,
    }
}
