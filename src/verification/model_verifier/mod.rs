//! Verifies each issue that gates or could gate, by asking a model to refute it.

mod claim;
mod prompt;
mod proof;

use std::cell::OnceCell;

use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

pub use self::proof::find_quoted_code;

use self::claim::Claim;
use self::prompt::VerifierPrompt;
use crate::config::Tier;
use crate::consensus::EffectiveThresholds;
use crate::engines::model::{ModelClient, ModelError, ModelRequest, ModelResponse};
use crate::engines::task::AuditContext;
use crate::error::Hint;
use crate::record::{ConsensusInput, Evidence, Fact, Ruling};
use crate::text;

const INSTRUCTIONS: &str = include_str!("instructions.md");
const CHANGE_INSTRUCTIONS: &str =
    " It is also wrong if the change neither introduced the defect nor made it reachable.";
const MAX_REASON_CHARS: usize = 600;

// The doc comments on these two types are part of the prompt.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VerifierResponse {
    /// What decides it, in one to three sentences.
    reason: String,
    /// The file that the quote is from.
    file_path: Option<String>,
    /// The code that proves the claim wrong, copied exactly, without line numbers and signs.
    quote: Option<String>,
    /// The id of an other-claim that describes the same defect, so that one edit fixes both.
    duplicate_of: Option<String>,
    outcome: VerifierOutcome,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum VerifierOutcome {
    Upheld,
    Refuted,
    Unsure,
}

/// Verifies the issues of one provisional ruling.
pub struct ModelVerifier<'a> {
    pub context: &'a AuditContext,
    pub models: &'a ModelClient,
    pub thresholds: EffectiveThresholds,
    /// False if the findings may be about the whole repository, so that an old defect counts too.
    pub is_about_change: bool,
}

#[derive(Default)]
pub struct VerificationResult {
    pub evidence: Vec<Evidence>,
    /// Says how many issues got no response, and why.
    pub failure: Option<String>,
}

impl ModelVerifier<'_> {
    /// Verifies the issues of `provisional` in order of priority, until the budget or the timeout is exhausted.
    pub async fn verify_issues(&self, input: &ConsensusInput, provisional: &Ruling) -> VerificationResult {
        if !self.models.is_available() {
            return VerificationResult::default();
        }
        let claims = claim::select_claims(self.context, input, provisional, &self.thresholds);
        let deadline = Instant::now() + self.models.get_timeout();
        // Set once no later request can succeed, so that no further prompt is built.
        let final_error = OnceCell::new();

        let verify_claim = async |claim: &Claim<'_>| {
            if let Some(error) = final_error.get() {
                return Err(ModelError::clone(error));
            }
            let result = tokio::time::timeout_at(deadline, self.verify_claim(claim, &claims)).await;
            result.unwrap_or(Err(ModelError::Timeout)).inspect_err(|error| {
                if matches!(error, ModelError::BudgetExhausted(_) | ModelError::Timeout) {
                    final_error.get_or_init(|| error.clone());
                }
            })
        };
        let concurrency = self.context.config.policy.models.concurrency.get();
        let results: Vec<_> = stream::iter(&claims).map(verify_claim).buffered(concurrency).collect().await;

        let errors: Vec<&ModelError> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        let failure = errors.first().map(|error| {
            let issue_count = text::format_count(errors.len(), "issue");
            let cause = error.to_string();
            self.context.change.mask(&format!(
                "Could not verify {issue_count}: {}. {}",
                cause.trim_end_matches('.'),
                error.get_hint()
            ))
        });

        let mut evidence = Vec::new();
        for (claim, result) in claims.iter().zip(results) {
            let facts = result.unwrap_or_else(|error| {
                vec![Fact::Inconclusive { reason: format!("verification did not run: {error}") }]
            });
            evidence.extend(facts.into_iter().map(|fact| Evidence { finding: claim.compute_key(), fact }));
        }
        VerificationResult { evidence, failure }
    }

    async fn verify_claim(&self, claim: &Claim<'_>, all_claims: &[Claim<'_>]) -> Result<Vec<Fact>, ModelError> {
        let prompt = VerifierPrompt::new(self.context, claim, all_claims);
        let votes = claim.issue.findings.iter();
        let reporting_engines: Vec<String> =
            votes.filter_map(|vote| Some(vote.engine.as_ref()?.name.clone())).collect();
        let scope_instructions = if self.is_about_change { CHANGE_INSTRUCTIONS } else { "" };
        let request = ModelRequest {
            purpose: "cross-examination",
            instructions: &INSTRUCTIONS.replace("{scope}", scope_instructions),
            input: &prompt.text,
            change: Some(&self.context.change),
            tier: Tier::Deep,
            avoided_models: &reporting_engines,
        };
        let ModelResponse { value: response, model } = self.models.send_request::<VerifierResponse>(request).await?;

        let original = prompt.other_claims.iter().find(|other| response.duplicate_of.as_ref() == Some(&other.issue.id));
        let duplicate = original.map(|other| Fact::Duplicate { by: model.clone(), of: other.compute_key() });
        Ok([self.build_fact(claim, &prompt, response, model)].into_iter().chain(duplicate).collect())
    }

    fn build_fact(
        &self,
        claim: &Claim<'_>,
        prompt: &VerifierPrompt<'_>,
        response: VerifierResponse,
        model: String,
    ) -> Fact {
        let reason = text::truncate_text(&response.reason, MAX_REASON_CHARS);
        match response.outcome {
            VerifierOutcome::Upheld => Fact::Upheld { by: model, reason },
            VerifierOutcome::Unsure => Fact::Inconclusive { reason: format!("{model} could not verify it: {reason}") },
            VerifierOutcome::Refuted => {
                let path = response.file_path.filter(|path| !path.trim().is_empty()).or(claim.issue.file_path.clone());
                let quote = response.quote.unwrap_or_default();
                match proof::check_proof(self.context, claim, &prompt.code, &path.unwrap_or_default(), &quote) {
                    Ok(proof) => {
                        Fact::Refuted { by: model, reason, location: Some(proof.format_location()), quote: proof.code }
                    }
                    // Code that does not exist leaves nothing to quote.
                    Err(_) if claim.has_missing_quote() => {
                        Fact::Refuted { by: model, reason, quote: String::new(), location: None }
                    }
                    Err(error) => Fact::Inconclusive { reason: format!("{model} disputes it, but {error}: {reason}") },
                }
            }
        }
    }
}
