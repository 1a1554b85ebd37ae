//! Plans an audit, runs its reviewers, verifies their findings and computes the ruling.

use std::sync::Arc;

use tracing::debug;

use super::directory_ruling::{has_external_verdicts, iter_unverified_verdicts, save_ruling};
use super::masking::mask_external_text;
use super::verification::finish_verification;
use crate::change::Change;
use crate::config::Config;
use crate::consensus::{self, EffectiveThresholds};
use crate::engines::checks::RuleSet;
use crate::engines::dynamic;
use crate::engines::model::{self, ModelClient};
use crate::engines::task::{AuditContext, Permissions};
use crate::engines::{EngineRegistry, SkipReason};
use crate::error::BoxedError;
use crate::record::{Binding, ConsensusInput, Ruling, RunManifest};
use crate::scheduler::{self, Assignment, ProgressListener, ReviewPlan, Shard};
use crate::store::ResultsDirectory;
use crate::verdict::SkippedFile;
use crate::verification::model_verifier::{ModelVerifier, VerificationResult};
use crate::verification::{quotes, reproduction};

/// The options of one audit.
#[derive(Debug, Clone, Default)]
pub struct AuditRequest {
    /// The pull request fields of the binding. The audit sets the commits and digests.
    pub binding: Binding,
    pub permissions: Permissions,
    pub models: model::ModelOptions,
    pub dynamic: dynamic::DynamicOptions,
    /// The persona names from `--only`. Empty selects all personas.
    pub selected_personas: Vec<String>,
    pub shard: Option<Shard>,
    /// Informational messages about the audit's setup.
    pub notices: Vec<String>,
    /// Changed files that could not be read, and are therefore missing from the change.
    pub unreadable_files: Vec<SkippedFile>,
}

/// An audit whose reviewers are assigned and have not run yet.
pub struct Audit {
    pub context: Arc<AuditContext>,
    pub engines: EngineRegistry,
    pub review_plan: ReviewPlan,
    /// The reviewers selected by `--only` and `--shard`. `None` if this run includes all of them.
    selected_reviewer_ids: Option<Vec<String>>,
    /// One concern for each persona that `--only` names and that needs a model when none is configured.
    missing_model_concerns: Vec<String>,
    results: ResultsDirectory,
}

impl Audit {
    /// Loads the engines and assigns reviewers to `change`. It runs no reviewer and writes nothing to `results`.
    pub fn plan_review(
        change: Change,
        config: Config,
        request: AuditRequest,
        results: &ResultsDirectory,
    ) -> Result<Self, BoxedError> {
        let mut selected_personas = Vec::new();
        for name in &request.selected_personas {
            selected_personas.push(config.find_persona(name, "--only")?.name.clone());
        }

        debug!(files = change.files.len(), base = change.base.commit(), head = change.head.commit(), "change loaded");
        let (checks, ()) = rayon::join(|| RuleSet::load(&config), || change.precompute());
        let context = AuditContext::new(change, config, request.permissions, results.get_records_directory());
        let engines =
            EngineRegistry::new(checks?, ModelClient::new(&context, &request.models)?, request.dynamic.clone());
        debug!(personas = context.config.personas.len(), "engines loaded");

        let shard = request.shard.unwrap_or(Shard { index: 1, count: 1 });
        let manifest = create_manifest(&context, &engines, request);
        let review_plan = scheduler::plan_reviewers(&context, &engines, shard.count, manifest);
        debug!(reviewers = review_plan.assignments.len(), "review planned");

        Ok(Self {
            selected_reviewer_ids: select_reviewer_ids(&review_plan, shard, &selected_personas),
            missing_model_concerns: list_missing_model_concerns(&review_plan, &selected_personas),
            context,
            engines,
            review_plan,
            results: results.clone(),
        })
    }

    /// True if this run includes `assignment`.
    pub fn is_selected(&self, assignment: &Assignment) -> bool {
        self.selected_reviewer_ids.as_ref().is_none_or(|ids| ids.contains(&assignment.reviewer.id))
    }

    /// Runs the reviewers, verifies their findings, and writes the ruling. The caller must hold the lock that
    /// [`Results::begin`] returns.
    pub async fn run_review(&self, progress: &dyn ProgressListener) -> Result<Ruling, BoxedError> {
        let Self { context, engines, review_plan, results, .. } = self;
        results.write_manifest(
            &review_plan.manifest,
            &context.change.format_diff(),
            self.selected_reviewer_ids.as_deref(),
        )?;
        let is_selected = |assignment: &Assignment| self.is_selected(assignment);
        scheduler::run_reviewers(context, engines, review_plan, is_selected, results, progress).await?;

        // Reading the verdicts back from disk guarantees that `tribunal consensus` computes the same ruling.
        let mut input = results.load_partial_consensus_input()?;
        input.selected_reviewer_ids = self.selected_reviewer_ids.clone();
        debug!(verdicts = input.verdict_files.len(), "verdicts loaded");

        let mut ruling = self.verify_findings(&mut input).await?;
        ruling.concerns.extend(self.missing_model_concerns.iter().cloned());
        if has_external_verdicts(&input) {
            mask_external_text(&mut ruling, &context.change);
        }

        save_ruling(results, &ruling)?;
        results.finish_audit()?;
        Ok(ruling)
    }

    /// Adds quote checks, model verification and reproduction runs to the evidence in `input`, saves the new
    /// evidence, and returns the resulting ruling.
    async fn verify_findings(&self, input: &mut ConsensusInput) -> Result<Ruling, BoxedError> {
        let context = &self.context;
        let manifest = &self.review_plan.manifest;
        let models = self.engines.get_models();

        // Evidence that is already present was saved by other partial runs.
        let previous_evidence_count = input.evidence.len();
        let quote_evidence = quotes::verify_quotes(&context.change, iter_unverified_verdicts(input), false);
        input.evidence.extend(quote_evidence);
        let provisional_ruling = self.compute_ruling(input);
        debug!(issues = provisional_ruling.issues.len(), "provisional ruling computed");

        let thresholds = EffectiveThresholds::new(&manifest.thresholds, manifest.calibration.as_ref());
        let verifier = ModelVerifier { context, models, thresholds, is_about_change: true };
        let (VerificationResult { evidence: model_evidence, failure }, reproduction_evidence) = tokio::join!(
            verifier.verify_issues(input, &provisional_ruling),
            reproduction::run_reproductions(
                context,
                models,
                self.engines.get_dynamic_options(),
                input,
                &provisional_ruling
            ),
        );
        debug!(by_model = model_evidence.len(), by_reproduction = reproduction_evidence.len(), "findings verified");

        let notices: Vec<String> = failure.into_iter().chain(finish_verification(models).await).collect();
        let is_unchanged = model_evidence.is_empty() && reproduction_evidence.is_empty() && notices.is_empty();

        input.evidence.extend(model_evidence.into_iter().chain(reproduction_evidence));
        let new_evidence = &input.evidence[previous_evidence_count..];
        self.results.write_evidence(manifest, self.selected_reviewer_ids.as_deref(), new_evidence, &notices)?;
        if let Some(stored_manifest) = &mut input.manifest {
            stored_manifest.notices.extend(notices);
        }

        Ok(if is_unchanged { provisional_ruling } else { self.compute_ruling(input) })
    }

    fn compute_ruling(&self, input: &ConsensusInput) -> Ruling {
        let manifest = &self.review_plan.manifest;
        consensus::compute_ruling(input, &manifest.thresholds, manifest.calibration.as_ref())
    }
}

/// Creates the run manifest, without its reviewers and file coverage.
fn create_manifest(context: &AuditContext, engines: &EngineRegistry, request: AuditRequest) -> RunManifest {
    let change = &context.change;
    let config = &context.config;

    let mut notices = [change.notices.clone(), request.notices].concat();
    notices.extend(engines.iter().flat_map(|engine| engine.list_notices(context)));

    let mut skipped_steps: Vec<String> = engines.iter().flat_map(|engine| engine.list_skipped_steps(context)).collect();
    for personal_override in &config.personal_overrides {
        skipped_steps.push(format!("the team's review, where your own {personal_override} replaces it"));
    }

    RunManifest {
        schema_version: RunManifest::VERSION,
        binding: Binding {
            base: change.base.commit().map(str::to_owned),
            head: change.head.commit().map(str::to_owned),
            diff: change.compute_digest(),
            policy: config.digest(),
            ..request.binding
        },
        notices,
        unreviewed: request.unreadable_files,
        skipped_steps,
        thresholds: config.policy.consensus.clone(),
        calibration: config.calibration.clone(),
        ..RunManifest::default()
    }
}

/// Returns the ids of the reviewers that match `shard` and `selected_personas`, or `None` if all of them match.
fn select_reviewer_ids(plan: &ReviewPlan, shard: Shard, selected_personas: &[String]) -> Option<Vec<String>> {
    let ids: Vec<String> = plan
        .assignments
        .iter()
        .filter(|assignment| assignment.shard_index == shard.index)
        .filter(|assignment| selected_personas.is_empty() || selected_personas.contains(&assignment.persona.name))
        .map(|assignment| assignment.reviewer.id.clone())
        .collect();
    (ids.len() < plan.assignments.len()).then_some(ids)
}

fn list_missing_model_concerns(plan: &ReviewPlan, selected_personas: &[String]) -> Vec<String> {
    plan.skip_reasons
        .iter()
        .filter(|(persona, reason)| **reason == SkipReason::NoModel && selected_personas.contains(persona))
        .map(|(persona, reason)| format!("--only selects {persona}, which was skipped: {reason}"))
        .collect()
}
