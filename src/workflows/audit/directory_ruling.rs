//! Computes a ruling from a results directory, which may hold verdicts from any tool.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use tracing::debug;

use super::coverage::list_unreviewed_files;
use super::masking::mask_external_text;
use crate::change::{Change, Repository};
use crate::config::{self, Config};
use crate::consensus;
use crate::error::BoxedError;
use crate::record::{Binding, Calibration, ConsensusInput, Ruling, RunManifest, Thresholds, VerdictFile};
use crate::report::summary;
use crate::scheduler;
use crate::store::{DirectoryLock, ResultsDirectory};
use crate::verdict::{Finding, SkippedFile};
use crate::verification::quotes;

/// Overrides for the settings stored in the run manifest.
#[derive(Debug, Clone, Default)]
pub struct RulingOptions {
    pub config: Option<PathBuf>,
    pub calibration: Option<PathBuf>,
    /// Findings on code that is unchanged between this revision and the working tree do not gate.
    pub base: Option<String>,
}

/// A ruling with the thresholds and calibration that produced it.
pub struct ScoredRuling {
    pub ruling: Ruling,
    pub thresholds: Thresholds,
    pub calibration: Option<Calibration>,
}

/// The scoring settings that policy selects, and the entries that it adds to the ruling.
#[derive(Clone, Default)]
pub(super) struct AppliedPolicy {
    pub thresholds: Thresholds,
    pub calibration: Option<Calibration>,
    skipped_step: Option<String>,
    reserved_path_concern: Option<String>,
    unreviewed_files: Vec<SkippedFile>,
}

/// Computes the ruling for the current contents of `directory`, and rewrites its `summary.md`.
pub fn compute_directory_ruling(directory: &Path, options: &RulingOptions) -> Result<ScoredRuling, BoxedError> {
    let review = DirectoryReview::load(directory, options, false)?;
    review.save_ruling(review.compute_ruling(), review.change.as_ref())
}

/// The contents of a locked results directory, and the policy that applies to them.
pub(super) struct DirectoryReview {
    pub results: ResultsDirectory,
    pub input: ConsensusInput,
    /// The change that `--base` or the run manifest defines, if it is needed and available.
    pub change: Option<Change>,
    pub policy: AppliedPolicy,
    _lock: DirectoryLock,
}

impl DirectoryReview {
    /// Without `needs_change`, an audit's change is loaded only to check external verdicts against it.
    pub fn load(directory: &Path, options: &RulingOptions, needs_change: bool) -> Result<Self, BoxedError> {
        let results = ResultsDirectory::new(directory);
        results.check_trusted()?;
        let lock = results.acquire_lock()?;
        results.narrow_legacy_gitignore()?;
        let mut input = results.load_consensus_input()?;
        debug!(verdicts = input.verdict_files.len(), has_manifest = input.manifest.is_some(), "verdicts loaded");

        let manifest = input.manifest.as_ref().filter(|_| needs_change || has_external_verdicts(&input));
        let change = load_change(manifest, options, &results)?;
        if let Some(change) = &change {
            let quote_evidence = if options.base.is_some() {
                quotes::verify_quotes(change, input.verdict_files.iter().filter(|file| is_external_verdict(file)), true)
            } else {
                quotes::verify_quotes(change, iter_unverified_verdicts(&input), false)
            };
            input.evidence.extend(quote_evidence);
        }

        let mut policy = resolve_policy(&input, options, change.as_ref())?;
        if let Some(path) = &options.calibration {
            policy.calibration = Some(config::read_calibration(path)?);
        }
        Ok(Self { results, input, change, policy, _lock: lock })
    }

    pub fn compute_ruling(&self) -> Ruling {
        consensus::compute_ruling(&self.input, &self.policy.thresholds, self.policy.calibration.as_ref())
    }

    /// Adds the policy's entries to `ruling`, masks the secrets of `change` in it, and saves it.
    pub fn save_ruling(&self, mut ruling: Ruling, change: Option<&Change>) -> Result<ScoredRuling, BoxedError> {
        let policy = self.policy.clone();
        ruling.skipped_steps.extend(policy.skipped_step);
        ruling.concerns.extend(policy.reserved_path_concern);
        ruling.unreviewed.extend(policy.unreviewed_files);
        if let Some(change) = change {
            mask_external_text(&mut ruling, change);
        }

        save_ruling(&self.results, &ruling)?;
        Ok(ScoredRuling { ruling, thresholds: policy.thresholds, calibration: policy.calibration })
    }
}

/// Writes `ruling` and its `summary.md` to `results`.
pub(super) fn save_ruling(results: &ResultsDirectory, ruling: &Ruling) -> Result<(), BoxedError> {
    results.write_ruling(ruling, &summary::render_summary(ruling, summary::MAX_COMMENT_LENGTH))?;
    debug!(verdict = ?ruling.get_verdict(), issues = ruling.issues.len(), "ruling saved");
    Ok(())
}

/// Loads the change since `options.base`, or else that of `manifest` if this checkout has it.
fn load_change(
    manifest: Option<&RunManifest>,
    options: &RulingOptions,
    results: &ResultsDirectory,
) -> Result<Option<Change>, BoxedError> {
    let current_directory = std::env::current_dir().unwrap_or_default();
    let output_directory = current_directory.join(results.directory());

    if let Some(base) = &options.base {
        let repository = Repository::discover(&current_directory)?;
        return Ok(Some(Change::from_working_tree(&repository, Some(base), &output_directory)?));
    }
    Ok(manifest.and_then(|manifest| rebuild_audited_change(&manifest.binding, &current_directory, &output_directory)))
}

/// Rebuilds the change in `binding`. Returns `None` unless this checkout reproduces its diff digest.
fn rebuild_audited_change(binding: &Binding, current_directory: &Path, output_directory: &Path) -> Option<Change> {
    let repository = Repository::find_enclosing(current_directory)?;
    let base = binding.base.as_deref()?;
    let change = match &binding.head {
        Some(head) => Change::from_revisions(&repository, base, head),
        None => Change::from_working_tree(&repository, Some(base), output_directory),
    };
    change.ok().filter(|change| change.compute_digest() == binding.diff)
}

/// Uses the manifest's settings, unless `options.config` overrides them or `input` has no manifest.
fn resolve_policy(
    input: &ConsensusInput,
    options: &RulingOptions,
    change: Option<&Change>,
) -> Result<AppliedPolicy, BoxedError> {
    let mut policy = AppliedPolicy::default();
    if let Some(manifest) = &input.manifest
        && options.config.is_none()
    {
        policy.thresholds = manifest.thresholds.clone();
        policy.calibration = manifest.calibration.clone();
        return Ok(policy);
    }

    let config_path = options.config.as_deref();
    let config = match change {
        Some(change) if options.base.is_some() => Config::load(&change.trusted, config_path)?,
        _ => Config::load_from_current_directory(config_path)?,
    };
    if let Some(manifest) = &input.manifest {
        if manifest.binding.policy != config.digest {
            policy.skipped_step = Some("the audit's own policy, which --config replaced".to_owned());
        }
    } else if let Some(change) = change {
        policy.reserved_path_concern = scheduler::describe_reserved_files(change, &config.policy);
        policy.unreviewed_files = list_unreviewed_files(input, change, &config.policy);
    }

    policy.thresholds = config.policy.consensus;
    policy.calibration = config.calibration;
    Ok(policy)
}

/// Iterates over the verdict files that have a finding with a path and no evidence.
pub(super) fn iter_unverified_verdicts(input: &ConsensusInput) -> impl Iterator<Item = &VerdictFile> {
    let verified_keys: FxHashSet<&str> = input.evidence.iter().map(|evidence| evidence.finding.as_str()).collect();
    let is_unverified = move |finding: &Finding| {
        finding.get_path().is_some() && !verified_keys.contains(finding.compute_key().as_str())
    };
    input.verdict_files.iter().filter(move |file| file.verdict.findings.iter().any(&is_unverified))
}

pub(super) fn has_external_verdicts(input: &ConsensusInput) -> bool {
    input.verdict_files.iter().any(is_external_verdict)
}

/// True if `file` has no run stamp, which means that another tool wrote it.
fn is_external_verdict(file: &VerdictFile) -> bool {
    file.verdict.run_stamp.is_none()
}
