//! Merges the results of a reviewer's chunks into one review.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::chunk::Chunk;
use super::response::ReviewResponse;
use crate::config::Persona;
use crate::engines::model::ModelError;
use crate::engines::model::cache::CachedResponse;
use crate::engines::model::catalog::Model;
use crate::engines::task::Review;
use crate::error::Hint;
use crate::text;
use crate::verdict::SkippedFile;

const MAX_REPORTED_ERRORS: usize = 3;

/// The response to one chunk, or the error that prevented it.
pub struct ChunkResult {
    pub chunk: Chunk,
    pub truncated_conventions: Vec<String>,
    pub response: Result<CachedResponse, ModelError>,
}

/// Builds the review of `persona` on `model`. A file is unreviewed if any chunk that contains it failed.
pub fn merge_results(persona: &Persona, model: &Model, results: impl Iterator<Item = ChunkResult>) -> Review {
    let mut review = Review::default();
    let mut paths = BTreeSet::new();
    let mut failure_reasons = BTreeMap::new();
    let mut error_messages = BTreeSet::new();
    let mut notices = BTreeSet::new();
    let mut requests_human_review = false;

    for ChunkResult { chunk, truncated_conventions, response } in results {
        notices.extend(truncated_conventions.iter().map(|path| format!("Models read only the start of {path}.")));
        paths.extend(chunk.list_paths_in_scope(persona).cloned());

        match response.and_then(parse_response) {
            Ok((response, responding_model)) => {
                if responding_model != model.to_string() {
                    notices.insert(format!("The fallback model {responding_model} was used instead of {model}."));
                }
                requests_human_review |= response.requests_human_review();
                let findings = response.findings.into_iter().map(|finding| finding.into_finding(persona));
                review.findings.extend(findings.filter(|finding| !persona.exclude.matches(&finding.file_path)));
            }
            Err(error) => {
                error_messages.insert(format!("{}. {}", error.to_string().trim_end_matches('.'), error.get_hint()));
                for path in chunk.list_paths_in_scope(persona) {
                    failure_reasons.insert(path.clone(), error.get_summary());
                }
            }
        }
    }

    // The order must not depend on which parts came from the cache.
    review.findings.sort_by(|left, right| left.file_path.cmp(&right.file_path));

    let coverage = &mut review.coverage;
    coverage.failed = !error_messages.is_empty();
    coverage.concerns = error_messages
        .iter()
        .take(MAX_REPORTED_ERRORS)
        .map(|message| text::mask_secrets(message).into_owned())
        .collect();
    if requests_human_review {
        coverage.concerns.push("the model requests human review".into());
    }
    coverage.notices = notices.into_iter().collect();
    coverage.reviewed = paths.into_iter().filter(|path| !failure_reasons.contains_key(path)).collect();
    coverage.unreviewed =
        failure_reasons.into_iter().map(|(file_path, reason)| SkippedFile { file_path, reason }).collect();
    review
}

/// Returns the parsed value of `response` and the name of the model that produced it.
fn parse_response(response: CachedResponse) -> Result<(ReviewResponse, String), ModelError> {
    let parsed =
        ReviewResponse::deserialize(response.value).map_err(|error| ModelError::InvalidResponse(error.to_string()))?;
    Ok((parsed, response.model))
}
