//! The input and output types that all engines share.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::analysis::index::Codebase;
use crate::change::{Change, FileChange};
use crate::config::{Config, Persona};
use crate::sandbox::Sandbox;
use crate::syntax::{SyntaxCache, product};
use crate::verdict::{Coverage, Finding, Mandate, Usage};

/// Analyses recurse over syntax trees, which overflows a thread's default stack.
const STACK_BYTES: usize = 128 << 20;

static THREAD_POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build());

/// Runs `run` on a pool other than the global one, which must stay free for the index's searches.
pub fn run_with_large_stack<T: Send>(run: impl FnOnce() -> T + Send) -> Result<T, &'static ThreadPoolBuildError> {
    THREAD_POOL.as_ref().map(|thread_pool| thread_pool.install(run))
}

/// The permissions granted by command-line flags. Policy cannot grant them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Permissions {
    /// `--full`: enables the models, commands, tests and network lookups that policy configures.
    pub full: bool,
    /// `--no-sandbox`: allows the change's code to run outside the sandbox.
    pub no_sandbox: bool,
}

/// The state that all reviewers of one audit share.
pub struct AuditContext {
    pub change: Arc<Change>,
    pub syntax: Arc<SyntaxCache>,
    pub codebase: Codebase,
    pub config: Config,
    pub permissions: Permissions,
    /// The `records` subdirectory of the results directory, for artifacts such as reproductions.
    pub records_directory: PathBuf,
    /// The error from the search for product code under test paths. `Some` elevates the ruling.
    pub role_error: Option<String>,
    /// Initialized by the first run of the change's code, so that later runs reuse its build outputs.
    pub sandbox: OnceLock<Sandbox>,
    /// The context of the code that the changed files embed, if they have any.
    pub(super) embedded_context: OnceLock<Option<Arc<Self>>>,
}

impl AuditContext {
    pub fn new(mut change: Change, config: Config, permissions: Permissions, records_directory: PathBuf) -> Arc<Self> {
        let role_error = product::assign_product_roles(&mut change).err();
        let change = Arc::new(change);
        let syntax = Arc::new(SyntaxCache::new(Arc::clone(&change)));

        Arc::new(Self {
            codebase: Codebase::new(Arc::clone(&change), Arc::clone(&syntax)),
            syntax,
            change,
            config,
            permissions,
            records_directory,
            role_error: role_error.map(|error| error.to_string()),
            sandbox: OnceLock::new(),
            embedded_context: OnceLock::new(),
        })
    }
}

/// The input of one reviewer.
#[derive(Clone)]
pub struct ReviewTask {
    pub context: Arc<AuditContext>,
    pub persona: Arc<Persona>,
    /// The changed text files in this shard that match the persona's paths and are not excluded by policy.
    pub files: Vec<Arc<FileChange>>,
    /// The findings of the reviewers that ran before this one. Models and commands run after the built-in checks.
    pub previous_findings: Vec<Finding>,
}

/// The output of one reviewer. The panel masks its secrets and converts it to a verdict.
#[derive(Debug, Clone, Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    /// `Some` when the reviewer's mandate is narrower than the persona's.
    pub mandate: Option<Mandate>,
    /// The default confidence for `findings` that have none.
    pub confidence: Option<f64>,
    pub usage: Option<Usage>,
}

impl Review {
    /// Returns the review of a reviewer that failed with `reason`. It elevates the ruling.
    pub fn from_failure(reason: impl Into<String>) -> Self {
        Self {
            coverage: Coverage { failed: true, concerns: vec![reason.into()], ..Coverage::default() },
            ..Self::default()
        }
    }
}
