//! Caches the response to a chunk under each of its independent parts too, so that the next push sends only the
//! parts that it changes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::ModelReviewer;
use super::chunk::Chunk;
use super::response::ReviewResponse;
use super::results::ChunkResult;
use crate::engines::model::cache::CachedResponse;

impl ModelReviewer<'_> {
    /// Returns the results of the cached parts of `chunk`, and a chunk of the remaining files.
    pub(super) fn split_cached_parts(&self, chunk: &Chunk) -> (Vec<ChunkResult>, Chunk) {
        let mut cached_results = Vec::new();
        let mut uncached_chunk = chunk.clone();
        for part in chunk.split_into_independent_parts() {
            let text = self.prompt_builder.build_text(&part);
            let cached = self.session.get_cached_response::<ReviewResponse>(&self.build_prompt(&text));
            let Some((_, response)) = cached else { continue };

            uncached_chunk.segments.retain(|segment| !part.contains_file(&segment.file.path));
            cached_results.push(ChunkResult {
                chunk: part,
                truncated_conventions: text.truncated_conventions,
                response: Ok(response),
            });
        }
        (cached_results, uncached_chunk)
    }

    /// Caches `results`, which cover `chunk`, unless any of them failed. There are several if the chunk overflowed.
    pub(super) fn cache_parts(&self, chunk: &Chunk, results: &[ChunkResult]) {
        let responses: Result<Vec<&CachedResponse>, _> =
            results.iter().map(|result| result.response.as_ref()).collect();
        let Ok(responses) = responses else { return };
        let findings: Vec<&Value> =
            responses.iter().filter_map(|response| response.value["findings"].as_array()).flatten().collect();
        let human_review_verdict = responses.iter().find_map(|response| get_human_review_verdict(response));

        // A request for human review cannot be attributed to one part.
        let mut parts = chunk.split_into_independent_parts();
        let is_attributable = |finding: &&Value| parts.iter().any(|part| is_confined_to_part(finding, part, chunk));
        if human_review_verdict.is_some() || !findings.iter().all(is_attributable) {
            parts = vec![chunk.clone()];
        }
        if parts.len() == 1 && results.len() == 1 {
            // The session has already cached this exact response.
            return;
        }

        let primary_model = self.model.to_string();
        let fallback_model = responses.iter().map(|response| &response.model).find(|model| **model != primary_model);
        for part in &parts {
            let part_findings: Vec<_> =
                findings.iter().filter(|finding| parts.len() == 1 || part.contains_file(get_path(finding))).collect();
            let part_response = CachedResponse {
                model: fallback_model.unwrap_or(&primary_model).clone(),
                value: json!({"findings": part_findings, "verdict": human_review_verdict}),
                tool_calls: responses.iter().flat_map(|response| response.tool_calls.clone()).collect(),
            };
            let text = self.prompt_builder.build_text(part);
            self.session.cache_response(&self.build_prompt(&text), &part_response);
        }
    }
}

/// Returns the `verdict` field of `response`, if it requests human review.
fn get_human_review_verdict(response: &CachedResponse) -> Option<&Value> {
    let parsed = ReviewResponse::deserialize(&response.value).ok()?;
    parsed.requests_human_review().then(|| &response.value["verdict"])
}

fn get_path(finding: &Value) -> &str {
    finding["filePath"].as_str().unwrap_or_default()
}

/// Returns true if `finding` is in `part` and mentions no other file of `chunk`. A change to a mentioned file could
/// resolve the finding.
fn is_confined_to_part(finding: &Value, part: &Chunk, chunk: &Chunk) -> bool {
    let is_mentioned = |path: &String| {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let mut texts = ["description", "suggestedFix"].into_iter().filter_map(|field| finding[field].as_str());
        let mut related_paths = finding["relatedPlaces"].as_array().into_iter().flatten().map(get_path);
        texts.any(|text| text.contains(file_name)) || related_paths.any(|related_path| related_path == path)
    };
    let mut other_paths = chunk.list_paths().filter(|path| !part.contains_file(path));
    part.contains_file(get_path(finding)) && !other_paths.any(is_mentioned)
}
