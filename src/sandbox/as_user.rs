//! Runs a program that the user chose, such as an agent, outside the sandbox and with the user's credentials.

use std::env;
use std::num::NonZeroU32;
use std::path::Path;

use super::supervise::{self, ProcessOutput};
use super::{Error, Job, toolchains};
use crate::config::tests::TestsPolicy;

/// Environment variables that would let a reviewer write to the forge, or to later steps of a CI job.
const REMOVED_VARIABLES: &[&str] = &[
    "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
    "ACTIONS_RUNTIME_TOKEN",
    "CI_DEPENDENCY_PROXY_PASSWORD",
    "CI_JOB_TOKEN",
    "CI_REGISTRY_PASSWORD",
    "CI_REPOSITORY_URL",
    "FORGEJO_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GH_TOKEN",
    "GITEA_TOKEN",
    "GITHUB_ENTERPRISE_TOKEN",
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_TOKEN",
    "GITLAB_TOKEN",
];

/// Runs `job` in `directory`, within its time and output limits. Never use it on the change's code.
pub async fn run_as_user(job: &Job, directory: &Path) -> Result<ProcessOutput, Error> {
    let mut command = job.to_command();
    command.current_dir(directory);
    for name in REMOVED_VARIABLES {
        command.env_remove(name);
    }
    // A relative `PATH` entry would resolve programs in `directory`.
    command.envs(env::join_paths(toolchains::list_path_directories()).map(|path| ("PATH", path))).envs(&job.env);

    let unlimited_policy =
        TestsPolicy { memory_mib: NonZeroU32::MAX, processes: NonZeroU32::MAX, ..TestsPolicy::default() };
    supervise::run_with_limits(command, job, &unlimited_policy).await
}
