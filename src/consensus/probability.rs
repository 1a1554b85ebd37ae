//! Arithmetic on probabilities and log-odds.

/// Converts `probability` to log-odds.
pub fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// Converts `log_odds` to a probability.
pub fn to_probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Rounds `value` to three decimals, so that platform differences in the last bits of `exp` never reach a ruling.
pub fn round_to_thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// Returns the 95% Wilson score interval of `count` successes in `total` trials, or `None` if `total` is 0. It stays
/// accurate for a small `total` and near 0 or 1.
pub fn compute_wilson_interval(count: usize, total: usize) -> Option<[f64; 2]> {
    const Z: f64 = 1.96;
    let total = (total > 0).then_some(total as f64)?;
    let fraction = count as f64 / total;
    let center = fraction + Z * Z / (2.0 * total);
    let margin = Z * (fraction * (1.0 - fraction) / total + Z * Z / (4.0 * total * total)).sqrt();
    Some([center - margin, center + margin].map(|bound| (bound / (1.0 + Z * Z / total)).clamp(0.0, 1.0)))
}
