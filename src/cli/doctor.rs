//! `tribunal doctor`.

use std::path::PathBuf;

use anstyle::AnsiColor;

use super::output::ListFormat;
use super::{CommandResult, get_current_directory};
use crate::engines::model;
use crate::engines::task::Permissions;
use crate::report::layout;
use crate::workflows::setup::doctor::{Diagnosis, Health, SetupChecker};
use crate::{forge, text};

const STATUS_WIDTH: usize = 8;
const SUBJECT_WIDTH: usize = 9;
const PREFIX_WIDTH: usize = STATUS_WIDTH + SUBJECT_WIDTH;

#[derive(Debug, clap::Args)]
pub struct DoctorArguments {
    /// Check this policy file or directory instead of the default branch's
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    /// The forge type, if it cannot be detected from the git remote
    #[arg(long, value_enum)]
    forge: Option<forge::ForgeKind>,
    /// Also test the models that the policy configures
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    models: model::ModelOptions,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

impl DoctorArguments {
    pub async fn run_command(self) -> CommandResult {
        let setup_check = SetupChecker {
            directory: &get_current_directory()?,
            config: self.config.as_deref(),
            forge: self.forge,
            permissions: Permissions { full: self.full, ..Permissions::default() },
            models: &self.models,
        };
        let diagnoses = setup_check.run_checks().await;
        self.format.print_data(&diagnoses, || diagnoses.iter().map(render_diagnosis).collect())?;

        let has_problem = diagnoses.iter().any(|diagnosis| diagnosis.health == Health::Problem);
        Ok(has_problem.into())
    }
}

fn render_diagnosis(diagnosis: &Diagnosis) -> String {
    let (status, color) = match diagnosis.health {
        Health::Ok => ("ok", AnsiColor::Green),
        Health::Off => ("off", AnsiColor::Yellow),
        Health::Problem => ("problem", AnsiColor::Red),
    };
    let style = color.on_default().bold();
    let prefix = format!("{style}{status:STATUS_WIDTH$}{style:#}{:SUBJECT_WIDTH$}", diagnosis.subject);

    let mut lines = render_line(&prefix, &diagnosis.detail);
    if let Some(hint) = &diagnosis.hint {
        lines += &render_line(&" ".repeat(PREFIX_WIDTH), hint);
    }
    lines
}

fn render_line(prefix: &str, message: &str) -> String {
    let width = layout::get_stdout_width().unwrap_or(usize::MAX);
    layout::wrap_line(&format!("{prefix}{}", text::escape_terminal(message)), width, PREFIX_WIDTH) + "\n"
}
