//! One model reviewer. It sends every chunk of its files to the model, and reports the files that got no response.

mod chunk;
mod description;
mod excerpt;
mod grouping;
mod incremental;
mod paths;
mod prompt_text;
mod response;
mod results;
mod scope;
mod sources;
mod test_outline;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::time::SystemTime;

use futures_util::{StreamExt, future, stream};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

pub use excerpt::{has_line, render_code_context, render_hunk, render_locations};
pub use paths::{get_module_name, list_parent_directories};
pub use scope::{is_in_scope, is_reviewed_by_model, is_visible_to_models, list_readable_files};
pub use sources::PromptSources;

use super::budget::{self, BYTES_PER_TOKEN, TokenUsage, UsageMeter};
use super::catalog::Model;
use super::session::{Prompt, Session};
use super::{ModelError, schema};
use crate::engines::task::{Review, ReviewTask};
use crate::verdict::Usage;
use chunk::Chunk;
use prompt_text::{PromptBuilder, PromptText};
use response::ReviewResponse;
use results::ChunkResult;

const INSTRUCTIONS: &str = include_str!("instructions.md");
/// Providers do not cache a shorter prefix.
const MIN_CACHEABLE_TOKENS: u64 = 1024;

static RESPONSE_SCHEMA: LazyLock<Value> = LazyLock::new(schema::build_schema::<ReviewResponse>);

/// The expected input and usage of one reviewer, assuming that the model calls no tool.
#[derive(Debug, Clone, Copy, Default)]
pub struct CostEstimate {
    pub file_count: usize,
    pub chunk_count: usize,
    /// Excludes the chunks whose responses are cached.
    pub usage: Usage,
}

/// Runs one review task on one model.
pub struct ModelReviewer<'a> {
    session: &'a Session,
    sources: &'a PromptSources,
    task: &'a ReviewTask,
    model: Model,
    fallback: Option<&'a Model>,
    prompt_builder: PromptBuilder<'a>,
    meter: UsageMeter,
}

impl<'a> ModelReviewer<'a> {
    pub fn new(
        session: &'a Session,
        sources: &'a PromptSources,
        task: &'a ReviewTask,
        model: Model,
        fallback: Option<&'a Model>,
    ) -> Self {
        let prompt_builder = PromptBuilder { sources, task };
        Self { session, sources, task, model, fallback, prompt_builder, meter: UsageMeter::default() }
    }

    /// Loads every file that the prompts need into the caches of `sources`.
    pub fn preload_sources(&self) {
        for chunk in self.plan_chunks() {
            self.prompt_builder.preload_sources(&chunk);
        }
    }

    /// Reviews all chunks concurrently. A chunk that has no response at `deadline` is reported as unreviewed.
    pub async fn run_review(&self, deadline: Instant) -> Review {
        let start_time = SystemTime::now();
        let results_by_index: BTreeMap<usize, Vec<ChunkResult>> =
            stream::iter(self.plan_chunks().into_iter().enumerate())
                .map(|(index, chunk)| async move { (index, self.review_chunk(&chunk, deadline).await) })
                .buffer_unordered(self.session.policy.concurrency.get())
                .collect()
                .await;

        let persona = &self.task.persona;
        let mut review = results::merge_results(persona, &self.model, results_by_index.into_values().flatten());
        let milliseconds = start_time.elapsed().unwrap_or_default().as_millis() as u64;
        review.usage = Some(Usage { milliseconds, ..self.meter.get_total() });

        let first_concern = review.coverage.concerns.first().cloned();
        self.session.tracer.record_reviewer(&persona.name, &self.model, start_time, first_concern);
        review
    }

    /// `cached_prefixes` holds the model and the prefix digest of every request that was estimated before.
    pub fn estimate_cost(&self, cached_prefixes: &mut BTreeSet<(String, String)>) -> CostEstimate {
        let chunks = self.plan_chunks();
        for chunk in &chunks {
            let (_, uncached_chunk) = self.split_cached_parts(chunk);
            if let Some(usage) = self.estimate_request(&uncached_chunk, cached_prefixes) {
                self.meter.record_request(usage, usage.compute_cost(&self.model, &self.session.policy));
            }
        }

        let paths: BTreeSet<&String> =
            chunks.iter().flat_map(|chunk| chunk.list_paths_in_scope(&self.task.persona)).collect();
        CostEstimate { file_count: paths.len(), chunk_count: chunks.len(), usage: self.meter.get_total() }
    }

    /// Returns the expected usage of the request for `chunk`, or `None` if no request is needed.
    fn estimate_request(&self, chunk: &Chunk, cached_prefixes: &mut BTreeSet<(String, String)>) -> Option<TokenUsage> {
        if !self.has_files_in_scope(chunk) {
            return None;
        }
        let text = self.prompt_builder.build_text(chunk);
        let prompt = self.build_prompt(&text);
        if self.session.get_cached_response::<ReviewResponse>(&prompt).is_some() {
            return None;
        }

        let prompt_bytes = prompt.count_bytes();
        let mut usage = TokenUsage::from_prompt_size(prompt_bytes);
        let prefix_tokens = budget::estimate_tokens(prompt_bytes - text.user_message.len());
        if prefix_tokens >= MIN_CACHEABLE_TOKENS && self.model.provider.supports_prefix_caching() {
            let is_first_use = cached_prefixes.insert((self.model.to_string(), prompt.get_prefix_digest().to_owned()));
            if is_first_use {
                usage.cache_written = prefix_tokens;
            } else {
                usage.cache_read = prefix_tokens;
            }
        }
        Some(usage)
    }

    /// Files outside the persona's scope stay in a chunk as context, so that all reviewers get the same chunks.
    fn plan_chunks(&self) -> Vec<Chunk> {
        let policy = &self.session.policy;
        let files: Vec<_> = self.task.files.iter().filter(|file| !policy.skip.matches(&file.path)).collect();
        let segments = self.sources.load_segments(&self.task.context, &files);

        let max_bytes = (policy.chunk_tokens.get() as f64 * BYTES_PER_TOKEN) as usize;
        let mut chunks = chunk::plan_chunks(segments, max_bytes);
        chunks.retain(|chunk| self.has_files_in_scope(chunk));
        chunks
    }

    fn has_files_in_scope(&self, chunk: &Chunk) -> bool {
        chunk.list_paths_in_scope(&self.task.persona).next().is_some()
    }

    /// Returns the cached results for parts of `chunk`, and sends the remainder to the model.
    async fn review_chunk(&self, chunk: &Chunk, deadline: Instant) -> Vec<ChunkResult> {
        let (mut results, uncached_chunk) = self.split_cached_parts(chunk);
        if self.has_files_in_scope(&uncached_chunk) {
            let new_results = self.send_chunk(uncached_chunk.clone(), deadline).await;
            self.cache_parts(&uncached_chunk, &new_results);
            results.extend(new_results);
        }
        results
    }

    /// Returns one result or, if `chunk` overflows the context window, one for each smaller chunk that replaces it.
    async fn send_chunk(&self, chunk: Chunk, deadline: Instant) -> Vec<ChunkResult> {
        let text = self.prompt_builder.build_text(&chunk);
        let prompt = self.build_prompt(&text);
        let pending = self.session.complete_prompt::<ReviewResponse>(&prompt, &self.meter);
        let result = tokio::time::timeout_at(deadline, pending).await.unwrap_or(Err(ModelError::Timeout));
        let response = result.map(|(_, response)| response);

        let is_overflow = matches!(response, Err(ModelError::ContextOverflow));
        let mut smaller_chunks = if is_overflow { chunk.split_after_overflow() } else { Vec::new() };
        smaller_chunks.retain(|smaller_chunk| self.has_files_in_scope(smaller_chunk));
        if smaller_chunks.is_empty() {
            return vec![ChunkResult { chunk, truncated_conventions: text.truncated_conventions, response }];
        }

        let retries = smaller_chunks.into_iter().map(|chunk| Box::pin(self.send_chunk(chunk, deadline)));
        future::join_all(retries).await.into_iter().flatten().collect()
    }

    fn build_prompt<'p>(&'p self, text: &'p PromptText) -> Prompt<'p> {
        Prompt {
            requester: &self.task.persona.name,
            model: &self.model,
            fallback: self.fallback,
            system: INSTRUCTIONS,
            shared_prefix: &text.shared_prefix,
            user_message: &text.user_message,
            schema: &RESPONSE_SCHEMA,
            extra_fields: response::VERDICT_FIELDS,
            change: Some(&self.task.context.change),
            tool_runner: &self.sources.tool_runner,
            is_refusal: |json| ReviewResponse::deserialize(json).is_ok_and(|response| response.is_refusal()),
            prefix_digest: Default::default(),
        }
    }
}
