//! Counts tokens and dollars, and enforces the budget of a run.

use std::cell::Cell;

use super::ModelError;
use super::catalog::Model;
use crate::config::models::ModelsPolicy as ModelPolicy;
use crate::verdict::Usage;

/// The fraction of the input price that providers add for tokens written to their prompt cache.
const CACHE_WRITE_SURCHARGE: f64 = 0.25;
/// This many cached input tokens count as one token of the budget.
const CACHED_TOKENS_PER_BUDGET_TOKEN: f64 = 10.0;
/// The assumed length of a response, including reasoning, until the provider reports the actual length.
const ESTIMATED_OUTPUT_TOKENS: u64 = 800;

/// An approximation for numbered source code under current tokenizers.
pub const BYTES_PER_TOKEN: f64 = 3.5;

/// The token counts of one request.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TokenUsage {
    /// All input tokens, including `cache_read` and `cache_written`.
    pub input: u64,
    pub cache_read: u64,
    pub cache_written: u64,
    pub output: u64,
    /// The cost in US dollars, if the provider reports it.
    pub billed_cost: Option<f64>,
}

/// Estimates the number of tokens in `byte_count` bytes of text.
pub fn estimate_tokens(byte_count: usize) -> u64 {
    (byte_count as f64 / BYTES_PER_TOKEN) as u64
}

impl TokenUsage {
    /// Estimates the usage of a request whose prompt has `prompt_bytes` bytes.
    pub fn from_prompt_size(prompt_bytes: usize) -> Self {
        Self { input: estimate_tokens(prompt_bytes), output: ESTIMATED_OUTPUT_TOKENS, ..Self::default() }
    }

    /// Returns the cost in US dollars, or `None` if the price of `model` is unknown, which differs from free.
    pub fn compute_cost(self, model: &Model, policy: &ModelPolicy) -> Option<f64> {
        let configured_price = policy.prices.get(&model.to_string()).copied();
        if configured_price.is_none() && self.billed_cost.is_some() {
            return self.billed_cost;
        }

        let price = configured_price.or_else(|| model.get_list_price())?;
        let surcharge_tokens = self.cache_written as f64 * CACHE_WRITE_SURCHARGE;
        let input_cost = (self.count_uncached_input() + surcharge_tokens) * price.input.0;
        let cached_cost = self.cache_read as f64 * price.cached.unwrap_or(price.input).0;
        let output_cost = self.output as f64 * price.output.0;
        Some((input_cost + cached_cost + output_cost) / 1e6)
    }

    fn count_uncached_input(self) -> f64 {
        self.input.saturating_sub(self.cache_read) as f64
    }
}

/// Accumulates the usage of one reviewer's requests.
#[derive(Default)]
pub struct UsageMeter(Cell<Usage>);

impl UsageMeter {
    /// Adds one request. A `cost` of `None` makes the total cost unknown.
    pub fn record_request(&self, tokens: TokenUsage, cost: Option<f64>) {
        let total = self.get_total();
        self.0.set(Usage {
            requests: total.requests + 1,
            input_tokens: total.input_tokens.saturating_add(tokens.input),
            cached_tokens: total.cached_tokens.saturating_add(tokens.cache_read),
            output_tokens: total.output_tokens.saturating_add(tokens.output),
            cost: total.cost.zip(cost).map(|(total_cost, request_cost)| total_cost + request_cost),
            ..total
        });
    }

    pub fn get_total(&self) -> Usage {
        let total = self.0.get();
        if total.requests == 0 { Usage { cost: Some(0.0), ..total } } else { total }
    }
}

/// The amount that one request counts against the [`Budget`].
#[derive(Clone, Copy, Default)]
pub struct Charge {
    tokens: f64,
    dollars: f64,
}

impl Charge {
    pub fn new(usage: TokenUsage, model: &Model, policy: &ModelPolicy) -> Self {
        let full_price_tokens = usage.count_uncached_input() + usage.output as f64;
        Self {
            tokens: full_price_tokens + usage.cache_read as f64 / CACHED_TOKENS_PER_BUDGET_TOKEN,
            dollars: usage.compute_cost(model, policy).unwrap_or_default(),
        }
    }
}

/// The total charge of a run, including the estimates for requests in flight.
#[derive(Default)]
pub struct Budget {
    tokens: Cell<f64>,
    dollars: Cell<f64>,
}

impl Budget {
    /// Adds `estimate` to the total, or fails if the total would exceed a limit in `policy`.
    pub fn reserve_charge(&self, estimate: Charge, policy: &ModelPolicy) -> Result<(), ModelError> {
        if self.tokens.get() + estimate.tokens > policy.budget_tokens as f64 {
            return Err(ModelError::BudgetExhausted(format!("{} tokens", policy.budget_tokens)));
        }
        if self.dollars.get() + estimate.dollars > policy.budget_dollars.0 {
            return Err(ModelError::BudgetExhausted(format!("${}", policy.budget_dollars.0)));
        }
        self.replace_charge(Charge::default(), estimate);
        Ok(())
    }

    /// Replaces the `reserved` charge of a request with its `actual` charge.
    pub fn replace_charge(&self, reserved: Charge, actual: Charge) {
        self.tokens.update(|tokens| tokens + actual.tokens - reserved.tokens);
        self.dollars.update(|dollars| dollars + actual.dollars - reserved.dollars);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Tier;

    #[test]
    fn cost_discounts_cache_reads_surcharges_cache_writes_and_requires_a_price() {
        let usage = TokenUsage {
            input: 3_000_000,
            cache_read: 1_000_000,
            cache_written: 1_000_000,
            output: 100_000,
            billed_cost: None,
        };
        let policy = ModelPolicy::default();
        let compute_cost = |model| usage.compute_cost(&Model::parse(model, Tier::Standard).unwrap(), &policy);

        assert_eq!(compute_cost("anthropic/claude-sonnet-5-6"), Some(2.0 + 0.1 + 2.5 + 1.0));
        assert_eq!(compute_cost("ollama/any"), None);
    }
}
