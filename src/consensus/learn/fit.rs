//! Logistic regression with a prior that centers each parameter on its default, so a short history changes little.

use std::collections::BTreeMap;

use super::training::{CalibrationScope, FeatureKey, MIN_ANSWERED_ISSUES, TrainingExample};
use crate::consensus::probability::{round_to_thousandths, to_probability};
use crate::record::{Calibration, Weights};

const ITERATION_COUNT: usize = 40;
/// A rule or category with fewer observations gets no entry, which keeps the file small enough to review.
const MIN_OBSERVATIONS: usize = 4;
/// A rule or category with a smaller absolute coefficient gets no entry.
const MIN_COEFFICIENT: f64 = 0.05;
/// The standard deviation of the prior on each of the [`Weights`].
const WEIGHT_PRIOR_DEVIATIONS: WeightVector = [0.4, 0.6, 0.25, 0.15];
/// The step of the finite difference that approximates a derivative.
const DERIVATIVE_STEP: f64 = 1e-4;

/// The fields of [`Weights`], in declaration order.
type WeightVector = [f64; 4];

/// One answered finding.
struct Observation {
    example_index: usize,
    label: f64,
    /// The findings of one issue tend to have the same outcome, so their weights sum to 1. The lead has most of
    /// it, because its description is the one that users read.
    weight: f64,
    /// The sum of its features times their current coefficients.
    feature_log_odds: f64,
}

/// The first and the negated second derivative of an observation's log-likelihood with respect to its log-odds.
struct Derivatives {
    residual: f64,
    variance: f64,
}

impl Observation {
    fn compute_derivatives(&self, example_log_odds: &[f64]) -> Derivatives {
        let prediction = to_probability(example_log_odds[self.example_index] + self.feature_log_odds);
        Derivatives {
            residual: self.weight * (self.label - prediction),
            variance: self.weight * prediction * (1.0 - prediction),
        }
    }
}

#[derive(Default)]
struct Coefficient {
    value: f64,
    /// The index of each observation that has the feature, and the feature's value there.
    occurrences: Vec<(usize, f64)>,
}

/// The state of a coordinate descent over the weights and the coefficients.
struct Regression<'a> {
    examples: &'a [TrainingExample<'a>],
    observations: Vec<Observation>,
    coefficients: BTreeMap<FeatureKey<'a>, Coefficient>,
    default_weights: WeightVector,
    weights: WeightVector,
    /// The log-odds of each example under `weights`.
    example_log_odds: Vec<f64>,
}

/// Returns `calibration` with its weights and track records fitted to `examples`.
pub fn fit_calibration(
    examples: &[TrainingExample<'_>],
    mut calibration: Calibration,
    scope: CalibrationScope,
) -> Calibration {
    let fitted_weight_indices = match scope {
        _ if examples.len() < MIN_ANSWERED_ISSUES => 0..0,
        // The built-in weights keep `base` at even odds, because a benchmark's base rate applies to no team.
        CalibrationScope::WeightsOnly => 1..WEIGHT_PRIOR_DEVIATIONS.len(),
        CalibrationScope::Full { .. } => 0..WEIGHT_PRIOR_DEVIATIONS.len(),
    };

    let mut regression = Regression::new(examples, to_weight_vector(calibration.weights), scope);
    for _ in 0..ITERATION_COUNT {
        for weight_index in fitted_weight_indices.clone() {
            regression.update_weight(weight_index);
        }
        regression.update_coefficients();
    }

    calibration.weights = to_weights(regression.weights.map(round_to_thousandths));
    for (key, coefficient) in &regression.coefficients {
        let labels = coefficient.occurrences.iter().map(|(index, _)| regression.observations[*index].label);
        store_coefficient(*key, coefficient, labels.filter(|label| *label == 1.0).count(), &mut calibration);
    }
    calibration
}

impl<'a> Regression<'a> {
    fn new(examples: &'a [TrainingExample<'a>], weights: WeightVector, scope: CalibrationScope) -> Self {
        let fits_coefficients = scope != CalibrationScope::WeightsOnly;
        let mut observations = Vec::new();
        let mut coefficients: BTreeMap<FeatureKey<'_>, Coefficient> = BTreeMap::new();
        for (example_index, example) in examples.iter().enumerate() {
            for (rank, (features, label)) in example.findings.iter().enumerate() {
                for feature in features.iter().filter(|feature| fits_coefficients && feature.value != 0.0) {
                    coefficients.entry(feature.key).or_default().occurrences.push((observations.len(), feature.value));
                }
                let weight = 0.2 / example.findings.len() as f64 + 0.8 * f64::from(rank == 0);
                observations.push(Observation { example_index, label: *label, weight, feature_log_odds: 0.0 });
            }
        }
        coefficients.retain(|key, coefficient| {
            matches!(key, FeatureKey::Reviewer(_)) || coefficient.occurrences.len() >= MIN_OBSERVATIONS
        });

        let example_log_odds = compute_example_log_odds(examples, weights);
        Self { examples, observations, coefficients, default_weights: weights, weights, example_log_odds }
    }

    /// Applies one Newton step to `weights[index]`.
    fn update_weight(&mut self, index: usize) {
        let mut perturbed_weights = self.weights;
        perturbed_weights[index] += DERIVATIVE_STEP;
        let perturbed_log_odds = compute_example_log_odds(self.examples, perturbed_weights);

        let terms = self.observations.iter().map(|observation| {
            let example_index = observation.example_index;
            let slope = (perturbed_log_odds[example_index] - self.example_log_odds[example_index]) / DERIVATIVE_STEP;
            (observation.compute_derivatives(&self.example_log_odds), slope)
        });
        let offset = self.weights[index] - self.default_weights[index];
        self.weights[index] += compute_newton_step(terms, offset, WEIGHT_PRIOR_DEVIATIONS[index]);
        self.example_log_odds = compute_example_log_odds(self.examples, self.weights);
    }

    /// Applies one Newton step to each coefficient in turn.
    fn update_coefficients(&mut self) {
        for (key, coefficient) in &mut self.coefficients {
            let terms = coefficient.occurrences.iter().map(|(index, feature_value)| {
                (self.observations[*index].compute_derivatives(&self.example_log_odds), *feature_value)
            });
            let step = compute_newton_step(terms, coefficient.value, compute_prior_deviation(*key, coefficient.value));

            coefficient.value += step;
            for (index, feature_value) in &coefficient.occurrences {
                self.observations[*index].feature_log_odds += step * feature_value;
            }
        }
    }
}

fn compute_example_log_odds(examples: &[TrainingExample<'_>], weights: WeightVector) -> Vec<f64> {
    let weights = to_weights(weights);
    examples.iter().map(|example| example.pool.compute_log_odds(&weights)).collect()
}

/// Returns the prior's standard deviation at `value`. Most coefficients are near zero and a few are far from it, so
/// the prior weakens as `value` grows (Student's t).
fn compute_prior_deviation(key: FeatureKey<'_>, value: f64) -> f64 {
    let scale: f64 = match key {
        FeatureKey::Reviewer(_) => 0.55,
        FeatureKey::Rule(_) | FeatureKey::Confidence(_) | FeatureKey::Category(_) => 0.3,
    };
    ((2.0 * scale.powi(2) + value.powi(2)) / 3.0).sqrt()
}

/// Returns the clamped Newton step for a parameter that is `offset` from its default. Each of `terms` has an
/// observation's derivatives, and the slope of its log-odds with respect to the parameter.
fn compute_newton_step(terms: impl Iterator<Item = (Derivatives, f64)>, offset: f64, prior_deviation: f64) -> f64 {
    let mut gradient = -offset / prior_deviation.powi(2);
    let mut curvature = prior_deviation.powi(-2);
    for (derivatives, slope) in terms {
        gradient += derivatives.residual * slope;
        curvature += derivatives.variance * slope * slope;
    }
    (gradient / curvature).clamp(-0.5, 0.5)
}

/// Writes `coefficient` to the track record that `key` identifies in `calibration`.
fn store_coefficient(
    key: FeatureKey<'_>,
    coefficient: &Coefficient,
    fixed_count: usize,
    calibration: &mut Calibration,
) {
    let (records, name) = match key {
        FeatureKey::Reviewer(name) | FeatureKey::Confidence(name) => (&mut calibration.reviewers, name),
        _ if coefficient.value.abs() < MIN_COEFFICIENT => return,
        FeatureKey::Rule(name) => (&mut calibration.rules, name),
        FeatureKey::Category(name) => (&mut calibration.categories, name),
    };
    let record = records.entry(name.to_owned()).or_default();
    if let FeatureKey::Confidence(_) = key {
        record.confidence = Some(round_to_thousandths(1.0 + coefficient.value).max(0.0));
    } else {
        record.answered_count = coefficient.occurrences.len();
        record.fixed_count = Some(fixed_count);
        record.reliability = round_to_thousandths(coefficient.value);
    }
}

fn to_weight_vector(weights: Weights) -> WeightVector {
    [weights.base, weights.agreement, weights.silence, weights.corroboration]
}

fn to_weights([base, agreement, silence, corroboration]: WeightVector) -> Weights {
    Weights { base, agreement, silence, corroboration }
}
