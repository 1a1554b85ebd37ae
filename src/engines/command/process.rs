//! Builds a persona's command line and runs it, with or without the sandbox.

use std::path::PathBuf;
use std::time::Duration;

use super::input_files::{self, InputFiles};
use super::read_monitor::ReadMonitor;
use crate::change::{Tree, TreeEntry};
use crate::config::{self, ConfigOrigin};
use crate::engines::task::ReviewTask;
use crate::error::{BoxedError, FileError};
use crate::sandbox::{self, Job, Sandbox, Termination};
use crate::verdict::{Decision, Verdict};

/// Expands to the changed files, one argument each.
const FILES_PLACEHOLDER: &str = "{files}";
/// The directory of the changed files without the sandbox. The program starts in its parent, so that it does not load
/// config files from the change.
const UNSANDBOXED_HEAD_DIRECTORY: &str = "head";

/// The result of running a persona's command.
pub struct CommandOutput {
    pub exit: Termination,
    pub stdout: String,
    pub stderr: String,
    /// Every spelling of the directory of the changed files that the command may print.
    pub path_prefixes: Vec<PathBuf>,
    /// True if the command took `{files}`, or opened an input file that describes the change.
    pub has_read_change: bool,
}

impl CommandOutput {
    fn new(exit: Termination, stdout: String, stderr: String, path_prefixes: Vec<PathBuf>) -> Self {
        Self { exit, stdout, stderr, path_prefixes, has_read_change: false }
    }
}

pub async fn run_command(task: &ReviewTask) -> Result<CommandOutput, BoxedError> {
    let persona = &task.persona;
    let takes_files = persona.command.iter().any(|argument| argument == FILES_PLACEHOLDER);
    if takes_files && task.files.iter().all(|file| file.after.is_none()) {
        // Without file arguments, a linter would read the whole project.
        return Ok(build_empty_approval(&persona.name));
    }

    let inputs = InputFiles::create(task)?;
    let read_monitor = ReadMonitor::new(inputs.list_change_descriptions());
    let is_sandboxed = persona.sandbox.unwrap_or(persona.origin != ConfigOrigin::User);
    let mut output =
        if is_sandboxed { run_sandboxed(task, &inputs).await? } else { run_unsandboxed(task, &inputs).await? };

    output.has_read_change = takes_files || read_monitor.has_detected_read();
    Ok(output)
}

fn build_empty_approval(persona_name: &str) -> CommandOutput {
    let verdict = Verdict::new(persona_name, Decision::Approve, 1.0, Vec::new());
    CommandOutput {
        exit: Termination::Exited(0),
        stdout: serde_json::json!(verdict).to_string(),
        stderr: String::new(),
        path_prefixes: Vec::new(),
        has_read_change: true,
    }
}

/// Runs the command on a copy of head.
async fn run_sandboxed(task: &ReviewTask, inputs: &InputFiles) -> Result<CommandOutput, BoxedError> {
    let context = &task.context;
    let mut job = build_job(task, inputs, ".");
    job.readable_paths.push(inputs.directory().to_owned());

    let overrides = load_trusted_files(task)?.into_iter().map(|(path, entry)| (path, Some(entry)));
    let tree = context.change.head.with_overlay(overrides);
    let sandbox = Sandbox::new(&context.change.head, &context.config.policy.tests, context.permissions.no_sandbox)?;
    let process = sandbox.run_job(&tree.to_snapshot()?, &job).await?;

    let path_prefixes = vec![process.root];
    Ok(CommandOutput::new(process.termination, process.stdout, process.stderr, path_prefixes))
}

/// Runs the command beside masked copies of the changed files.
async fn run_unsandboxed(task: &ReviewTask, inputs: &InputFiles) -> Result<CommandOutput, BoxedError> {
    let working_directory = inputs.directory();
    let files = load_trusted_files(task)?.into_iter().chain(input_files::build_masked_copies(task));
    Tree::from_entries(None, files).export(working_directory)?;

    let mut job = build_job(task, inputs, UNSANDBOXED_HEAD_DIRECTORY);
    if let Some(program) = job.argv.first_mut().filter(|program| program.contains('/')) {
        *program = working_directory.join(&*program).display().to_string();
    }
    if task.persona.origin == ConfigOrigin::User
        && let Some((repository, _)) = task.context.change.head.get_stored_commit()
    {
        job.env.insert("TRIBUNAL_REPOSITORY".into(), repository.root().display().to_string());
    }
    let process = sandbox::run_as_user(&job, working_directory).await?;

    let canonical_directory =
        working_directory.canonicalize().map_err(FileError::wrap_io("read", working_directory))?;
    let path_prefixes = vec![
        working_directory.join(UNSANDBOXED_HEAD_DIRECTORY),
        canonical_directory.join(UNSANDBOXED_HEAD_DIRECTORY),
        UNSANDBOXED_HEAD_DIRECTORY.into(),
    ];
    Ok(CommandOutput::new(process.termination, process.stdout, process.stderr, path_prefixes))
}

/// Expands the persona's command. `{files}` lists the changed files that still exist, under `head_directory`.
fn build_job(task: &ReviewTask, inputs: &InputFiles, head_directory: &str) -> Job {
    let mut arguments = Vec::new();
    for argument in &task.persona.command {
        if argument == FILES_PLACEHOLDER {
            let existing_files = task.files.iter().filter(|file| file.after.is_some());
            arguments.extend(existing_files.map(|file| format!("{head_directory}/{}", file.path)));
        } else {
            arguments.push(inputs.expand_placeholders(&expand_tilde(argument)));
        }
    }

    let timeout = Duration::from_secs(task.context.config.policy.panel.timeout_seconds);
    let mut job = Job::new(arguments, timeout);
    job.env.extend(inputs.list_env_variables());
    job
}

/// Reads Tribunal's config directory and the files that the command names from the base branch, so that a change
/// cannot rewrite its own reviewer.
fn load_trusted_files(task: &ReviewTask) -> Result<Vec<(String, TreeEntry)>, BoxedError> {
    let trusted_tree = &task.context.change.trusted;
    let config_paths = trusted_tree.list_paths_under(config::CONFIG_DIRECTORY)?;
    let command_tokens = task.persona.command.iter().flat_map(|argument| argument.split([' ', '=']));
    let command_paths = command_tokens.map(|token| token.trim_start_matches("./"));

    let mut files = Vec::new();
    for path in config_paths.iter().map(String::as_str).chain(command_paths) {
        if let Some(entry) = trusted_tree.read_entry(path)?.filter(|entry| entry.as_text().is_some()) {
            files.push((path.to_owned(), entry));
        }
    }
    Ok(files)
}

/// Expands a leading `~/` in `argument`, because the command does not run in a shell.
fn expand_tilde(argument: &str) -> String {
    if let Some(relative_path) = argument.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(relative_path).display().to_string();
    }
    argument.to_owned()
}
