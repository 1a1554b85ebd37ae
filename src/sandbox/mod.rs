//! Runs processes in a sandbox. Each job gets a fresh copy of a revision, mounted at the checkout's own
//! path, so that editable installs and workspace symlinks resolve to the copy.

mod as_user;
mod bubblewrap;
mod installed;
mod process_tree;
mod scratch_directory;
mod supervise;
mod toolchains;
mod unconfined;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::change::{self, Tree, TreeSnapshot};
use crate::config::tests::TestsPolicy;
use crate::error::{FileError, Hint};
pub use as_user::run_as_user;
use scratch_directory::ScratchDirectory;
pub use supervise::ProcessOutput;

/// The maximum size of stdout, and of stderr.
pub const MAX_OUTPUT_BYTES: usize = 32 << 20;

/// The file descriptor through which a POSIX [`Job::from_shell_command`] command can write to [`CompletedJob::stderr`].
pub const REPORT_DESCRIPTOR: u8 = 7;

/// The mount point of the copy when there is no checkout.
const DEFAULT_MOUNT_POINT: &str = "/project";

/// Set in every job, to make tools non-interactive, offline and consistent in their output.
const FIXED_VARIABLES: &[(&str, &str)] = &[
    ("CI", "true"),
    ("LANG", "C.UTF-8"),
    ("NO_COLOR", "1"),
    ("TERM", "dumb"),
    ("PYTHONUNBUFFERED", "1"),
    ("CARGO_NET_OFFLINE", "true"),
    ("GOPROXY", "off"),
    ("UV_NO_SYNC", "1"),
    ("npm_config_offline", "true"),
    ("npm_config_update_notifier", "false"),
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the sandbox is not supported on this system: it needs Linux")]
    Unsupported,
    #[error("the sandbox needs bubblewrap, and `bwrap` is not on the PATH")]
    NotInstalled,
    #[error("the sandbox could not start: {0}")]
    StartFailed(String),
    #[error(transparent)]
    Change(#[from] change::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::Unsupported => "Pass --no-sandbox if you trust the change.",
            Self::NotInstalled => "Install the bubblewrap package, or pass --no-sandbox if you trust the change.",
            Self::StartFailed(_) => {
                "Allow unprivileged user namespaces (see docs/sandbox.md), or pass --no-sandbox if you trust the change."
            }
            Self::Change(error) => return error.get_hint(),
            Self::File(error) => return error.get_hint(),
        }
        .into()
    }
}

/// A program to run from the root of the copy.
#[derive(Debug, Clone)]
pub struct Job {
    /// The program and its arguments.
    pub argv: Vec<String>,
    pub stdin: Vec<u8>,
    /// These override `tests.env`, except that variables ending in `FLAGS` or `OPTS` are concatenated.
    pub env: BTreeMap<String, String>,
    /// Additional host files and directories to mount read-only at their own paths.
    pub readable_paths: Vec<PathBuf>,
    pub timeout: Duration,
}

impl Job {
    pub fn new(argv: Vec<String>, timeout: Duration) -> Self {
        Self { argv, stdin: Vec::new(), env: BTreeMap::new(), readable_paths: Vec::new(), timeout }
    }

    /// Creates a job that runs `command` in the system shell, with stderr redirected to stdout.
    pub fn from_shell_command(command: &str, timeout: Duration) -> Self {
        let argv = if cfg!(windows) {
            ["cmd".into(), "/C".into(), format!("({command}) 2>&1")]
        } else {
            ["/bin/sh".into(), "-c".into(), format!("exec {REPORT_DESCRIPTOR}>&2 2>&1; {command}")]
        };
        Self::new(argv.into(), timeout)
    }

    /// Returns a command that executes `argv` directly, outside the sandbox.
    fn to_command(&self) -> Command {
        let mut command = Command::new(self.argv.first().map_or("", String::as_str));
        command.args(self.argv.iter().skip(1));
        command
    }
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    /// The process exited with this status. Termination by a signal is 128 plus the signal number.
    Exited(i32),
    /// The process was killed for exceeding this limit.
    LimitExceeded(ResourceLimit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResourceLimit {
    Time(Duration),
    MemoryMib(u32),
    Processes(u32),
    Output,
}

impl std::fmt::Display for Termination {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::LimitExceeded(ResourceLimit::Time(limit)) => {
                write!(formatter, "was stopped after {} s", limit.as_secs())
            }
            Self::LimitExceeded(ResourceLimit::MemoryMib(limit)) => {
                write!(formatter, "was stopped at {limit} MiB of memory")
            }
            Self::LimitExceeded(ResourceLimit::Processes(limit)) => {
                write!(formatter, "was stopped at {limit} processes")
            }
            Self::LimitExceeded(ResourceLimit::Output) => {
                write!(formatter, "was stopped at {} MiB of output", MAX_OUTPUT_BYTES >> 20)
            }
        }
    }
}

/// A job whose processes have all ended. Its output is untrusted and not masked.
#[derive(Debug)]
pub struct CompletedJob {
    pub termination: Termination,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    /// The path of the copy inside the sandbox.
    pub root: PathBuf,
    scratch: ScratchDirectory,
}

impl CompletedJob {
    /// Returns the contents of the files with `extension` that the job created or modified.
    pub fn read_output_files(&self, extension: &str) -> Vec<String> {
        self.scratch.read_modified_files(extension)
    }
}

/// The state that all jobs on one repository share: installed dependencies, resource limits and a build cache.
#[derive(Debug)]
pub struct Sandbox {
    is_confined: bool,
    checkout: PathBuf,
    dependencies: Vec<installed::InstalledDependency>,
    toolchains: toolchains::Toolchains,
    policy: TestsPolicy,
    build_cache: ScratchDirectory,
}

impl Sandbox {
    /// Creates a sandbox for revisions of the repository of `tree`. Only `--no-sandbox` may set `is_unconfined`.
    pub fn new(tree: &Tree, policy: &TestsPolicy, is_unconfined: bool) -> Result<Self, Error> {
        let repository = tree.get_stored_commit().map(|(repository, _)| repository);
        let checkout = repository.map_or(Path::new(DEFAULT_MOUNT_POINT), |repository| repository.root()).to_owned();
        let dependencies = match repository {
            Some(repository) => installed::find_dependencies(repository, &policy.untracked)?,
            None => Vec::new(),
        };
        let toolchains = toolchains::Toolchains::from_host(&checkout, &dependencies);
        Ok(Self {
            is_confined: !is_unconfined,
            checkout,
            dependencies,
            toolchains,
            policy: policy.clone(),
            build_cache: ScratchDirectory::new()?,
        })
    }

    /// Runs `job` on a fresh copy of `snapshot`. Dropping the future kills the job's processes.
    pub async fn run_job(&self, snapshot: &TreeSnapshot, job: &Job) -> Result<CompletedJob, Error> {
        let mut scratch = copy_snapshot(snapshot.clone()).await?;
        let root = if self.is_confined { self.checkout.clone() } else { scratch.get_copy_path() };
        let command = if self.is_confined {
            bubblewrap::build_command(self, &scratch, job)?
        } else {
            unconfined::build_command(self, &scratch, job)?
        };

        scratch.record_start_time();
        let output = supervise::run_with_limits(command, job, &self.policy).await?;
        let stderr =
            if self.is_confined { bubblewrap::extract_job_stderr(&output.stderr)?.to_owned() } else { output.stderr };
        Ok(CompletedJob {
            termination: output.termination,
            stdout: output.stdout,
            stderr,
            elapsed: output.elapsed,
            root,
            scratch,
        })
    }

    /// Returns all environment variables of `job`. `host_root` and `root` are the paths of the copy outside and
    /// inside the sandbox, and `cache_directory` is the path of the build cache inside it.
    fn build_environment(
        &self,
        job: &Job,
        host_root: &Path,
        root: &Path,
        cache_directory: &Path,
    ) -> BTreeMap<String, OsString> {
        let mut env = self.toolchains.env.clone();
        env.extend(FIXED_VARIABLES.iter().map(|(name, value)| (name.to_string(), value.into())));
        env.insert("CARGO_TARGET_DIR".into(), cache_directory.join("cargo").into());
        env.insert("GOCACHE".into(), cache_directory.join("go").into());

        // The copy must take precedence over a version of the project that is installed among its dependencies.
        if ["pyproject.toml", "setup.py", "setup.cfg"].iter().any(|name| host_root.join(name).exists()) {
            let has_src_layout = host_root.join("src").is_dir() && !host_root.join("src/__init__.py").exists();
            let import_root = if has_src_layout { root.join("src") } else { root.to_owned() };
            env.insert("PYTHONPATH".into(), import_root.into());
        }

        env.extend(self.policy.env.iter().map(|(name, value)| (name.clone(), value.into())));
        for (name, value) in &job.env {
            let is_flag_list = name.ends_with("FLAGS") || name.ends_with("OPTS");
            let merged_value = match self.policy.env.get(name) {
                Some(policy_flags) if is_flag_list => format!("{value} {policy_flags}"),
                _ => value.clone(),
            };
            env.insert(name.clone(), merged_value.into());
        }
        env
    }
}

/// Writes `snapshot` to a new scratch directory, on a thread that may block.
async fn copy_snapshot(snapshot: TreeSnapshot) -> Result<ScratchDirectory, Error> {
    let scratch = ScratchDirectory::new()?;
    let copy_task = tokio::task::spawn_blocking(move || {
        snapshot.write_to(&scratch.create_subdirectory(scratch_directory::COPY_DIRECTORY)?)?;
        Ok(scratch)
    });
    copy_task.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Returns an error when the sandbox cannot start on this machine.
pub async fn check_availability() -> Result<(), Error> {
    let sandbox = Sandbox::new(&Tree::from_entries(None, []), &TestsPolicy::default(), false)?;
    let job = Job::from_shell_command("true", Duration::from_secs(10));
    sandbox.run_job(&TreeSnapshot::default(), &job).await.map(drop)
}
