//! Pools the votes for an issue into log-odds.
//!
//! Each vote adds a positive amount that is smaller than the previous one. The silence penalty is then subtracted.

use crate::record::Weights;

/// The log-odds of an issue that has no valid vote, because no finding's quote is in the source.
pub const MISSING_QUOTE_LOG_ODDS: f64 = -4.0;

/// One reviewer's vote for an issue.
pub struct WeightedVote {
    pub reviewer_index: usize,
    pub is_built_in: bool,
    pub confidence: f64,
    /// The log-odds from `confidence`, from the reviewer's mandate and from its track record.
    pub confidence_log_odds: f64,
    pub specialist_log_odds: f64,
    pub track_record_log_odds: f64,
    /// The fraction of the vote that remains after discounting for stronger, correlated votes.
    pub independence: f64,
    /// The log-odds that another reviewer corroborates this reviewer's other findings.
    pub corroboration: f64,
}

impl WeightedVote {
    pub fn compute_log_odds(&self, weights: &Weights) -> f64 {
        let base = if self.is_built_in { 0.0 } else { weights.base };
        (base + self.confidence_log_odds + self.specialist_log_odds + self.track_record_log_odds).clamp(-20.0, 20.0)
    }
}

/// The reviewers that were expected to report an issue and did not.
#[derive(Clone, Copy, Default)]
pub struct Silence {
    pub reviewer_count: usize,
    /// Their total weight, where 1 is one reviewer at the default confidence.
    pub weight: f64,
}

/// The votes for an issue, strongest first, and the silence against it.
pub struct VotePool {
    pub votes: Vec<WeightedVote>,
    pub silence: Silence,
}

impl VotePool {
    /// Yields the pooled log-odds after each vote.
    pub fn accumulate_log_odds(&self, weights: &Weights) -> impl Iterator<Item = f64> {
        let agreement = weights.agreement.clamp(0.1, 5.0);
        self.votes.iter().scan(0.0, move |sum: &mut f64, vote| {
            *sum += vote.independence * (vote.compute_log_odds(weights) / agreement).exp();
            Some(agreement * sum.ln())
        })
    }

    /// Returns a non-negative penalty. The best-corroborated voter scales it, so a new voter cannot increase it.
    pub fn compute_silence_penalty(&self, weights: &Weights) -> f64 {
        let exponents = self.votes.iter().map(|vote| -vote.corroboration * weights.corroboration);
        let min_exponent = exponents.fold(f64::INFINITY, f64::min).clamp(-2.0, 2.0);
        weights.silence.clamp(0.0, 5.0) * 2.0 * (self.silence.weight / 2.0).ln_1p() * min_exponent.exp()
    }

    /// Returns the log-odds before evidence is applied.
    pub fn compute_log_odds(&self, weights: &Weights) -> f64 {
        let pooled_log_odds = self.accumulate_log_odds(weights).last();
        pooled_log_odds.map_or(MISSING_QUOTE_LOG_ODDS, |log_odds| log_odds - self.compute_silence_penalty(weights))
    }
}
