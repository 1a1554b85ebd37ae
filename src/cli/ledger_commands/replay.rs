//! `tribunal replay`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::{CommandResult, output};
use crate::config::{self, Config};
use crate::error::BoxedError;
use crate::record::{Calibration, Disposition, Issue, Ruling};
use crate::report::messages;
use crate::store::{self, ResultsDirectory};
use crate::verdict::Decision;
use crate::{consensus, text};

#[derive(Debug, clap::Args)]
pub struct ReplayArguments {
    /// Results directories, or directories that contain them. They are not modified
    #[arg(value_name = "DIR", default_value = store::DEFAULT_DIRECTORY)]
    directories: Vec<PathBuf>,
    /// The policy whose thresholds and reserved paths to try
    #[arg(long, value_name = "PATH", required_unless_present = "calibration")]
    config: Option<PathBuf>,
    /// The calibration to try
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value = "text")]
    format: output::ListFormat,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReplayReport {
    schema_version: u32,
    #[serde(rename = "flipped")]
    flipped_count: usize,
    changes: Vec<ReplayedChange>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReplayedChange {
    #[serde(rename = "folder")]
    directory: String,
    pull_request: Option<u64>,
    before: Decision,
    after: Decision,
    #[serde(rename = "flips")]
    is_flipped: bool,
    reasons: Vec<String>,
    /// The issues whose disposition changes.
    issues: Vec<DispositionChange>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DispositionChange {
    id: String,
    #[serde(rename = "place")]
    location: Option<String>,
    description: String,
    before: Disposition,
    after: Disposition,
    score_before: f64,
    score_after: f64,
}

impl ReplayArguments {
    pub fn run(self) -> CommandResult {
        let trial_config =
            self.config.as_deref().map(|path| Config::load_from_current_directory(Some(path))).transpose()?;
        let calibration = self.calibration.as_deref().map(config::read_calibration).transpose()?;
        let current_config = Config::load_from_current_directory(None)?;
        let mut changes = Vec::new();
        for directory in self.directories.iter().flat_map(|directory| find_results_directories(directory)) {
            changes.push(replay_directory(&directory, &current_config, trial_config.as_ref(), calibration.as_ref())?);
        }
        let flipped_count = changes.iter().filter(|change| change.is_flipped).count();
        let report = ReplayReport { schema_version: 1, flipped_count, changes };
        self.format.print_data(&report, || text::escape_terminal(&format_report(&report)))?;
        Ok(0)
    }
}

/// Returns `directory`, or its subdirectories with results when it has none of its own.
fn find_results_directories(directory: &Path) -> Vec<PathBuf> {
    let has_results = |directory: &Path| {
        !matches!(ResultsDirectory::new(directory).load_consensus_input(), Err(store::Error::NoVerdict(_)))
    };
    if has_results(directory) {
        return vec![directory.to_owned()];
    }
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut subdirectories: Vec<PathBuf> = entries.filter(|path| path.is_dir() && has_results(path)).collect();
    subdirectories.sort();
    if subdirectories.is_empty() { vec![directory.to_owned()] } else { subdirectories }
}

fn replay_directory(
    directory: &Path,
    current_config: &Config,
    trial_config: Option<&Config>,
    calibration: Option<&Calibration>,
) -> Result<ReplayedChange, BoxedError> {
    let mut input = ResultsDirectory::new(directory).load_consensus_input()?;
    let (thresholds, original_calibration) = match &input.manifest {
        Some(manifest) => (manifest.thresholds.clone(), manifest.calibration.clone()),
        None => (current_config.policy.consensus.clone(), current_config.calibration.clone()),
    };
    let before = consensus::compute_ruling(&input, &thresholds, original_calibration.as_ref());

    if let Some((manifest, config)) = input.manifest.as_mut().zip(trial_config) {
        let reserved: Vec<_> =
            manifest.files.iter().filter(|path| config.policy.paths.reserved.matches(path)).collect();
        if !reserved.is_empty() {
            manifest.concerns.push(format!(
                "The replayed policy reserves {} for human review",
                text::format_truncated_list(&reserved, 3)
            ));
        }
    }

    let trial_thresholds = trial_config.map_or(&thresholds, |config| &config.policy.consensus);
    let policy_calibration = trial_config.map_or(original_calibration.as_ref(), |config| config.calibration.as_ref());
    let after = consensus::compute_ruling(&input, trial_thresholds, calibration.or(policy_calibration));

    Ok(ReplayedChange {
        directory: directory.display().to_string(),
        pull_request: before.binding.as_ref().and_then(|binding| binding.pull_request),
        before: before.get_verdict(),
        after: after.get_verdict(),
        is_flipped: before.get_verdict() != after.get_verdict(),
        issues: list_disposition_changes(&before, &after),
        reasons: after.list_reasons(),
    })
}

/// Returns the issues whose disposition differs. They are matched by their first finding, because a calibration
/// may select another lead, and so another id, but never regroups findings.
fn list_disposition_changes(before: &Ruling, after: &Ruling) -> Vec<DispositionChange> {
    fn get_first_finding(issue: &Issue) -> Option<(&str, &str, usize)> {
        issue.findings.iter().map(|vote| (vote.source.as_str(), vote.agent_persona.as_str(), vote.index)).min()
    }
    let replayed_issues: HashMap<_, _> = after.issues.iter().map(|issue| (get_first_finding(issue), issue)).collect();
    let compare_issue = |original: &Issue| {
        let replayed = replayed_issues
            .get(&get_first_finding(original))
            .filter(|replayed| replayed.disposition != original.disposition)?;
        Some(DispositionChange {
            id: original.id.clone(),
            location: original.format_location(),
            description: original.description.clone(),
            before: original.disposition,
            after: replayed.disposition,
            score_before: original.score,
            score_after: replayed.score,
        })
    };
    before.issues.iter().filter_map(compare_issue).collect()
}

fn format_report(report: &ReplayReport) -> String {
    let mut lines = Vec::new();
    for change in report.changes.iter().filter(|change| change.is_flipped || !change.issues.is_empty()) {
        let number = change.pull_request.map(|number| format!(" (#{number})")).unwrap_or_default();
        let before = messages::get_headline(change.before);
        let after = messages::get_headline(change.after);
        let ruling =
            if change.is_flipped { format!("{before} → {after}") } else { format!("still {}", after.to_lowercase()) };
        lines.push(format!("{}{number}: {ruling}", change.directory));
        for issue in &change.issues {
            let before = messages::get_disposition_label(issue.before);
            let after = messages::get_disposition_label(issue.after);
            let scores = format!("{:.2} → {:.2}", issue.score_before, issue.score_after);
            let location = issue.location.as_ref().map(|location| format!("{location}: ")).unwrap_or_default();
            let summary = text::truncate_text(issue.description.lines().next().unwrap_or_default(), 70);
            lines.push(format!("  {} {before} → {after} ({scores}) {location}{summary}", issue.id));
        }
        if change.issues.is_empty() {
            lines.extend(change.reasons.iter().map(|reason| format!("  {reason}")));
        }
    }
    lines.push(format!(
        "{} of {} would flip",
        report.flipped_count,
        text::format_count(report.changes.len(), "change")
    ));
    lines.join("\n")
}
