//! Runs a developer's personal reviewers on a pull request. They post comments, and never a status or a label.

mod publish;
mod summary;
mod timing;

use jiff::Timestamp;
pub use publish::publish_review;

use self::timing::TimedProgress;
use super::Error;
use crate::change::Tree;
use crate::config::{self, Config, ConfigOrigin};
use crate::discussion::review_markers::ReviewRun;
use crate::engines::model::{self, ModelError};
use crate::engines::task::Permissions;
use crate::error::{BoxedError, FileError};
use crate::gate::Gate;
use crate::record::{ConsensusInput, Disposition, Fact, Issue};
use crate::scheduler::ProgressListener;
use crate::store::ResultsDirectory;
use crate::verdict::EngineKind;
use crate::workflows::audit::{Audit, AuditRequest};

/// Selects the reviewers to run.
#[derive(Debug, Clone, clap::Args)]
#[group(id = "reviewers")]
pub struct Options {
    /// Run these personas, personal or built-in [default: all of your personal ones]
    #[arg(long, value_name = "PERSONA", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    models: model::ModelOptions,
}

/// The reviewers from the user's config directory. No file in the repository can change what they run.
pub struct PersonalReviewers {
    config: Config,
    personas: Vec<String>,
    models: model::ModelOptions,
}

/// The result of running the personal reviewers on one head.
pub struct ReviewResult {
    pub run: ReviewRun,
    /// Most severe first, each with its lead reviewer's confidence.
    pub issues: Vec<(Issue, f64)>,
    /// Reviewer failures, skipped personas and unreviewed files.
    pub warnings: Vec<String>,
}

impl PersonalReviewers {
    /// Loads the user's config. Only `paths.exclude` is taken from `team_config`.
    pub fn load(options: Options, team_config: &Config) -> Result<Self, BoxedError> {
        let mut config = Config::load(&Tree::from_entries(None, []), None)?;
        config.policy.paths.exclude = team_config.policy.paths.exclude.clone();
        config.policy.panel.personas = None;

        let personas = select_personas(&options.only, &config)?;
        let has_model =
            model::ModelClient::from_config(&config, Permissions::default(), &options.models)?.is_available();
        for name in &personas {
            let engines = &config.find_persona(name, "--only")?.engines;
            if !has_model && engines.contains(&EngineKind::Model) && !engines.contains(&EngineKind::Command) {
                return Err(ModelError::NoModel.into());
            }
        }
        Ok(Self { config, personas, models: options.models })
    }

    /// Audits the pull request that `gate` has selected, in a temporary results directory.
    pub async fn run_review(&self, gate: &Gate, progress: &dyn ProgressListener) -> Result<ReviewResult, BoxedError> {
        let temporary_directory =
            tempfile::tempdir().map_err(FileError::wrap_io("create a directory in", std::env::temp_dir()))?;
        let results = ResultsDirectory::new(temporary_directory.path().join("results"));
        let (change, unfetched_files) = gate.source().load_change().await?;

        let request = AuditRequest {
            models: self.models.clone(),
            selected_personas: self.personas.clone(),
            ..AuditRequest::default()
        };
        let audit = Audit::plan_review(change, self.config.clone(), request, &results)?;
        let _lock = results.begin_audit()?;
        let timed_progress = TimedProgress::new(progress);
        let ruling = audit.run_review(&timed_progress).await?;
        let consensus_input = results.load_partial_consensus_input()?;

        let mut warnings: Vec<_> =
            unfetched_files.iter().map(|file| format!("{}: {}", file.file_path, file.reason)).collect();
        for skipped in ruling.skipped_personas.iter().filter(|skipped| self.personas.contains(&skipped.persona)) {
            warnings.push(format!("Skipped: {} ({})", skipped.persona, skipped.reason));
        }
        warnings.extend(list_coverage_warnings(&consensus_input));

        let mut run = ReviewRun {
            head: gate.pull().head.clone(),
            timestamp: Some(Timestamp::now()),
            ..ReviewRun::from_ruling(&ruling)
        };
        for reviewer in &mut run.reviewers {
            timed_progress.fill_duration(reviewer);
        }

        let is_reportable =
            |issue: &Issue| (issue.disposition > Disposition::Quiet && !issue.is_dismissed()) || !is_disputed(issue);
        let issues = ruling.issues.into_iter().filter(is_reportable).map(|issue| {
            let confidence = compute_confidence(&issue, &consensus_input);
            (issue, confidence)
        });
        Ok(ReviewResult { run, issues: issues.collect(), warnings })
    }
}

/// Returns the personas in `requested_names`, or all of the user's personas if it is empty.
fn select_personas(requested_names: &[String], config: &Config) -> Result<Vec<String>, Error> {
    if !requested_names.is_empty() {
        return Ok(requested_names.iter().map(|name| config::normalize_persona_name(name)).collect());
    }

    let user_personas = config.personas.iter().filter(|persona| persona.origin == ConfigOrigin::User);
    let names: Vec<String> = user_personas.map(|persona| persona.name.clone()).collect();
    if names.is_empty() {
        let directory = config::get_user_directory().unwrap_or_default().join("personas");
        return Err(Error::NoReviewer(directory.display().to_string()));
    }
    Ok(names)
}

/// Lists each verdict's concerns and unreviewed files, prefixed with its persona.
fn list_coverage_warnings(input: &ConsensusInput) -> Vec<String> {
    let mut warnings = Vec::new();
    for verdict in input.verdict_files.iter().map(|file| &file.verdict) {
        let Some(coverage) = &verdict.coverage else { continue };
        let persona = &verdict.agent_persona;
        for concern in &coverage.concerns {
            warnings.push(format!("{persona}: {concern}"));
        }
        for file in &coverage.unreviewed {
            warnings.push(format!("{persona}: did not review {}: {}", file.file_path, file.reason));
        }
    }
    warnings
}

fn is_disputed(issue: &Issue) -> bool {
    use Fact::{NotReproduced, Preexisting, QuoteMissing, Refuted, Untouched};
    let is_counterevidence = |fact: &Fact| {
        matches!(fact, QuoteMissing | Untouched | Refuted { .. } | NotReproduced { .. } | Preexisting { .. })
    };
    issue.evidence.iter().any(is_counterevidence)
}

/// Returns the confidence that the lead reviewer reported, because the gate applies its own weights.
/// It is capped at `issue.score` if the evidence disputes the issue.
fn compute_confidence(issue: &Issue, input: &ConsensusInput) -> f64 {
    let reported = issue.findings.first().and_then(|lead| {
        let verdict = &input.verdict_files.iter().find(|file| file.source == lead.source)?.verdict;
        Some(verdict.findings.get(lead.index)?.confidence.unwrap_or(verdict.confidence_score))
    });
    reported.filter(|confidence| !is_disputed(issue) || *confidence < issue.score).unwrap_or(issue.score)
}
