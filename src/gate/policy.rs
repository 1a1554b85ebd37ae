//! The part of the configuration that the gate uses.

use std::path::PathBuf;

use crate::config::gate::GateMode;
use crate::config::{self, Config};
use crate::forge;
use crate::forge::source::PullSource;
use crate::record::{Calibration, Thresholds};

/// Command-line options that take precedence over the base branch's policy.
#[derive(Debug, Clone, Default)]
pub struct PolicyOptions {
    pub config_path: Option<PathBuf>,
    pub mode: Option<GateMode>,
}

#[derive(Debug, Clone)]
pub struct GatePolicy {
    pub settings: config::gate::GatePolicy,
    /// A ruling is valid only under the policy with this digest.
    pub digest: String,
    pub thresholds: Thresholds,
    pub calibration: Option<Calibration>,
}

impl PolicyOptions {
    /// Loads the configuration of the base branch of `source`. The inner error is an invalid configuration.
    pub async fn load_config(&self, source: PullSource<'_>) -> Result<Result<Config, config::Error>, forge::Error> {
        Ok(Config::load(&source.load_trusted_tree().await?, self.config_path.as_deref()))
    }

    /// An invalid configuration yields the default settings, under which no ruling is valid but an override is.
    pub(super) async fn load_policy(&self, source: PullSource<'_>) -> Result<GatePolicy, forge::Error> {
        Ok(self.build_policy(&self.load_config(source).await?.unwrap_or_default()))
    }

    pub(super) fn build_policy(&self, config: &Config) -> GatePolicy {
        let mut settings = config.policy.gate.clone();
        settings.mode = self.mode.unwrap_or(settings.mode);
        GatePolicy {
            settings,
            digest: config.digest(),
            thresholds: config.policy.consensus.clone(),
            calibration: config.calibration.clone(),
        }
    }
}
