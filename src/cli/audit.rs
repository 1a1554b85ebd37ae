//! `tribunal audit`.

use std::path::{Path, PathBuf};

use super::gate_commands::{self, ForgeOptions};
use super::output::{self, RulingFormat};
use super::progress::ReviewerProgressBars;
use super::{CommandResult, dry_run, get_current_directory};
use crate::change::{self, Change, Repository};
use crate::config::{self, Config};
use crate::engines::checks;
use crate::engines::dynamic;
use crate::engines::model;
use crate::engines::task::Permissions;
use crate::error::{BoxedError, FileError};
use crate::gate::Gate;
use crate::scheduler::Shard;
use crate::store::{self, ResultsDirectory};
use crate::verdict::SkippedFile;
use crate::workflows::audit::{Audit, AuditRequest};

#[derive(Debug, clap::Args)]
pub struct AuditArguments {
    #[command(flatten)]
    source: ChangeSourceArguments,
    #[command(flatten)]
    format: RulingFormat,
    /// Write the verdicts and summary.md to this directory
    #[arg(long = "out-dir", value_name = "DIR", default_value = store::DEFAULT_DIRECTORY)]
    output_directory: PathBuf,
    /// Use this policy file or directory instead of the base branch's
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    /// Enable the models, commands, tests and network lookups that the policy configures
    #[arg(long)]
    full: bool,
    /// Run the change's code outside the sandbox, with your permissions
    #[arg(long)]
    no_sandbox: bool,
    /// Run only these personas; `consensus` still expects verdicts from the rest
    #[arg(long, value_name = "PERSONA", value_delimiter = ',')]
    only: Vec<String>,
    /// Split the files into N shards, and review shard I
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Show the reviewers, chunks and estimated cost without running anything
    #[arg(long)]
    dry_run: bool,
    /// Post the ruling to the pull request: summary, inline comments, label and status
    #[arg(long, requires = "pr", conflicts_with_all = ["dry_run", "shard"])]
    publish: bool,
    #[command(flatten)]
    forge: ForgeOptions,
    #[command(flatten)]
    models: model::ModelOptions,
    #[command(flatten)]
    dynamic: dynamic::DynamicOptions,
}

/// Selects the change. The default is the working tree against its merge base with the default branch.
#[derive(Debug, clap::Args)]
struct ChangeSourceArguments {
    /// Compare with this revision instead of the default branch
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Review this commit instead of the working tree
    #[arg(long, value_name = "REV", conflicts_with_all = ["staged", "diff"])]
    head: Option<String>,
    /// Review the staged changes
    #[arg(long, conflicts_with = "diff")]
    staged: bool,
    /// Review a patch file, or - for standard input
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Review a pull request: its number, its URL, or `auto` to detect it in CI
    #[arg(long, value_name = "PR", conflicts_with_all = ["base", "head", "staged", "diff"])]
    pr: Option<String>,
}

/// The change to audit and its config.
struct AuditTarget {
    change: Change,
    /// The pull request's files that could not be fetched.
    unreadable_files: Vec<SkippedFile>,
    config: Config,
    /// `Some` with `--pr`.
    gate: Option<Gate>,
}

impl AuditArguments {
    pub async fn run_command(self) -> CommandResult {
        checks::preload_built_in_rules();
        let results = ResultsDirectory::new(&self.output_directory);
        // Previous results are invalidated first, so that they cannot be approved if loading the change fails.
        let has_previous_results = !self.dry_run && results.directory().exists();
        let early_lock = has_previous_results.then(|| results.begin_audit()).transpose()?;

        let target = self.load_target(&results).await?;
        let notices = self.describe_ignored_local_policy(&target).into_iter().collect();
        let AuditTarget { change, unreadable_files, config, mut gate } = target;
        let request = AuditRequest {
            binding: gate.as_ref().map(|gate| gate.source().build_binding()).unwrap_or_default(),
            permissions: Permissions { full: self.full, no_sandbox: self.no_sandbox },
            models: self.models,
            dynamic: self.dynamic,
            selected_personas: self.only,
            shard: self.shard,
            notices,
            unreadable_files,
        };
        let audit = Audit::plan_review(change, config, request, &results)?;
        if self.dry_run {
            output::print_result(&dry_run::render_dry_run(&audit, self.format.format))?;
            return Ok(0);
        }

        let _lock = early_lock.map_or_else(|| results.begin_audit(), Ok)?;
        let ruling = audit.run_review(&ReviewerProgressBars::new()).await?;
        if let Some(gate) = gate.as_mut().filter(|_| self.publish) {
            return gate_commands::publish_audit(gate, ruling, &results, &self.format).await;
        }

        self.format.print_ruling(&ruling)?;
        // Only `--mode` applies here. With the policy's mode, a script could get exit code 0 for a blocked change.
        let mode = self.forge.mode.filter(|_| gate.is_some()).unwrap_or_default();
        Ok(mode.get_exit_status(ruling.get_verdict()))
    }

    async fn load_target(&self, results: &ResultsDirectory) -> Result<AuditTarget, BoxedError> {
        let Some(pull_request) = &self.source.pr else {
            let change = self.source.load_local_change(results)?;
            let config = Config::load(&change.trusted, self.config.as_deref())?;
            return Ok(AuditTarget { change, unreadable_files: Vec::new(), config, gate: None });
        };

        let (gate, config) = self.forge.open_gate(pull_request, self.config.as_deref()).await?;
        if self.publish {
            gate_commands::set_pending_status(&gate).await?;
        }
        let (change, unreadable_files) = gate.source().load_change().await?;
        Ok(AuditTarget { change, unreadable_files, config, gate: Some(gate) })
    }

    /// Returns a notice if a local audit uses the base's policy and the working tree's policy differs from it.
    fn describe_ignored_local_policy(&self, target: &AuditTarget) -> Option<String> {
        if self.config.is_some() || target.gate.is_some() {
            return None;
        }
        let (repository, _) = target.change.trusted.get_stored_commit()?;
        let directory = config::CONFIG_DIRECTORY;
        target.config.differs_from_checkout(repository.root()).then(|| {
            format!(
                "Policy comes from the base, and the local {directory} differs; to try it, pass `--config {directory}`"
            )
        })
    }
}

impl ChangeSourceArguments {
    fn load_local_change(&self, results: &ResultsDirectory) -> Result<Change, BoxedError> {
        let current_directory = get_current_directory()?;
        let base = self.base.as_deref();
        let discovery = Repository::discover(&current_directory);

        if let Some(patch_path) = &self.diff {
            let repository = match discovery {
                Err(change::Error::NotARepository(_)) if base.is_none() => None,
                result => Some(result?),
            };
            return load_patch(repository.as_ref(), base, patch_path);
        }

        let repository = discovery?;
        let change = if let Some(head) = &self.head {
            let base = self.base.clone().map_or_else(|| repository.find_default_branch(), Ok)?;
            Change::from_revisions(&repository, &base, head)
        } else if self.staged {
            Change::from_index(&repository, base)
        } else {
            Change::from_working_tree(&repository, base, &current_directory.join(results.directory()))
        };
        Ok(change?)
    }
}

/// Loads the patch at `path`, or from standard input if `path` is `-`.
fn load_patch(repository: Option<&Repository>, base: Option<&str>, path: &Path) -> Result<Change, BoxedError> {
    if path == Path::new("-") {
        return Ok(Change::from_patch(repository, base, std::io::stdin())?);
    }
    let file = std::fs::File::open(path).map_err(FileError::wrap_io("read", path))?;
    Ok(Change::from_patch(repository, base, file)?)
}
