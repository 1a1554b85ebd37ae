//! Verifies the findings in a results directory with a model, whichever tools reported them.

use std::path::Path;

use super::directory_ruling::{DirectoryReview, RulingOptions, ScoredRuling};
use crate::change::{Change, Repository};
use crate::config::Config;
use crate::consensus::EffectiveThresholds;
use crate::engines::model::{ModelClient, ModelOptions};
use crate::engines::task::{AuditContext, Permissions};
use crate::error::{BoxedError, Hint};
use crate::record::Fact;
use crate::report::messages;
use crate::verification::model_verifier::ModelVerifier;
use crate::verification::quotes;

/// Takes the place of the reviewer ids that name an evidence file.
const EVIDENCE_OWNER: &str = "consensus --model";

#[derive(Debug, thiserror::Error)]
#[error("this checkout does not have the change that was audited, so --model cannot read its code")]
struct MissingChangeError;

impl Hint for MissingChangeError {
    fn get_hint(&self) -> String {
        "Run it in the checkout that was audited, or pass --base.".into()
    }
}

/// Like `compute_directory_ruling`, after `models` have verified each issue that could gate.
pub async fn compute_verified_ruling(
    directory: &Path,
    options: &RulingOptions,
    models: &ModelOptions,
) -> Result<ScoredRuling, BoxedError> {
    let mut review = DirectoryReview::load(directory, options, true)?;
    let is_about_change = review.change.is_some();
    let change = match review.change.take() {
        Some(change) => change,
        None if review.input.manifest.is_some() => return Err(MissingChangeError.into()),
        None => {
            let change = load_working_tree(directory)?;
            let quote_evidence = quotes::verify_quotes(&change, review.input.verdict_files.iter(), false);
            review.input.evidence.extend(quote_evidence);
            change
        }
    };

    let config = Config::load(&change.trusted, options.config.as_deref())?;
    let context = AuditContext::new(change, config, Permissions::default(), review.results.get_records_directory());
    let models = ModelClient::new(&context, models)?;
    let thresholds = EffectiveThresholds::new(&review.policy.thresholds, review.policy.calibration.as_ref());
    let verifier = ModelVerifier { context: &context, models: &models, thresholds, is_about_change };
    let result = verifier.verify_issues(&review.input, &review.compute_ruling()).await;
    review.input.evidence.extend(result.evidence);

    // An audit's directory keeps the evidence, so that `publish` gives the same ruling.
    if let Some(manifest) = review.input.manifest.as_ref().filter(|_| options.base.is_none()) {
        let mut evidence = review.input.evidence.clone();
        evidence.retain(|entry| !matches!(entry.fact, Fact::Inconclusive { .. }));
        review.results.write_evidence(manifest, Some(&[EVIDENCE_OWNER.into()]), &evidence, &[])?;
    }

    let mut ruling = review.compute_ruling();
    // Verification is the only review that this command runs, so its failure must not look like an approval.
    ruling.concerns.extend(result.failure);
    ruling.notices.extend(finish_verification(&models).await);
    review.save_ruling(ruling, Some(&context.change))
}

/// Ends the run of `models`, and returns the notices about verification's usage and the cache.
pub(super) async fn finish_verification(models: &ModelClient) -> Vec<String> {
    let summary = models.finish_run().await;
    let usage_notice =
        summary.usage.map(|usage| format!("Verifying the findings used {}", messages::format_usage(&usage)));
    usage_notice.into_iter().chain(summary.notices).collect()
}

/// Compares the working tree with the default branch, or with `HEAD` in a checkout that has none.
fn load_working_tree(results_directory: &Path) -> Result<Change, BoxedError> {
    let current_directory = std::env::current_dir().unwrap_or_default();
    let repository = Repository::discover(&current_directory)?;
    let base = repository.find_default_branch().unwrap_or_else(|_| "HEAD".into());
    Ok(Change::from_working_tree(&repository, Some(&base), &current_directory.join(results_directory))?)
}
