//! Enforces resource limits on a process and its descendants, and kills them all at the end.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::process_tree::ProcessTree;
use super::{Error, Job, MAX_OUTPUT_BYTES, ResourceLimit, Termination};
use crate::config::tests::TestsPolicy;
use crate::error::FileError;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long to wait for a killed process to exit, or for a pipe that an unconfined daemon may hold open.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

/// The output of a process that has ended.
#[derive(Debug)]
pub struct ProcessOutput {
    pub termination: Termination,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

/// Runs `command` with the stdin and timeout of `job`, and the memory and process limits of `policy`.
pub async fn run_with_limits(command: Command, job: &Job, policy: &TestsPolicy) -> Result<ProcessOutput, Error> {
    let program = command.get_program().to_owned();
    let mut command = tokio::process::Command::from(command);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);

    let start_time = Instant::now();
    let mut child = command.spawn().map_err(FileError::wrap_io("run", &program))?;
    let mut stdin_pipe = child.stdin.take().expect("stdin is piped");
    let stdout_pipe = child.stdout.take().expect("stdout is piped");
    let stderr_pipe = child.stderr.take().expect("stderr is piped");
    let mut group = ProcessGroup { pid: child.id().unwrap_or_default(), child, is_killed: false };

    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let overflow = Notify::new();
    let mut termination = {
        let write_input = async move {
            // A program need not read its input.
            let _ = stdin_pipe.write_all(&job.stdin).await;
        };
        let transfer_streams = async {
            let read_stdout = read_stream(stdout_pipe, &mut stdout, &overflow);
            let read_stderr = read_stream(stderr_pipe, &mut stderr, &overflow);
            tokio::join!(write_input, read_stdout, read_stderr);
        };
        let monitor = group.wait_for_termination(job.timeout, policy, &overflow);
        tokio::pin!(transfer_streams, monitor);
        tokio::select! {
            () = &mut transfer_streams => monitor.await,
            termination = &mut monitor => {
                let _ = timeout(GRACE_PERIOD, transfer_streams).await;
                termination
            }
        }
    };

    if stdout.len().max(stderr.len()) > MAX_OUTPUT_BYTES {
        termination = Termination::LimitExceeded(ResourceLimit::Output);
    }
    Ok(ProcessOutput {
        termination,
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
        elapsed: start_time.elapsed(),
    })
}

/// Reads `stream` into `buffer` until it closes. Notifies `overflow` and stops once `MAX_OUTPUT_BYTES` is exceeded.
async fn read_stream(mut stream: impl AsyncRead + Unpin, buffer: &mut Vec<u8>, overflow: &Notify) {
    while stream.read_buf(buffer).await.is_ok_and(|byte_count| byte_count > 0) {
        if buffer.len() > MAX_OUTPUT_BYTES {
            return overflow.notify_one();
        }
    }
}

/// Polls the processes under `root_pid`, and returns the first limit of `policy` that they exceed.
async fn wait_for_exceeded_limit(root_pid: u32, policy: &TestsPolicy) -> ResourceLimit {
    loop {
        sleep(POLL_INTERVAL).await;
        let process_tree = ProcessTree::from_root(root_pid);
        if process_tree.thread_count > u64::from(policy.processes.get()) {
            return ResourceLimit::Processes(policy.processes.get());
        }
        if process_tree.memory_kib > u64::from(policy.memory_mib.get()) << 10 {
            return ResourceLimit::MemoryMib(policy.memory_mib.get());
        }
    }
}

/// Returns the exit code of `status`, or 128 plus the number of the signal that ended the process.
fn get_exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

/// A child that leads a process group, and its descendants.
struct ProcessGroup {
    child: Child,
    pid: u32,
    is_killed: bool,
}

impl ProcessGroup {
    /// Waits until the child exits or a limit is exceeded, then kills the processes that remain.
    async fn wait_for_termination(
        &mut self,
        time_limit: Duration,
        policy: &TestsPolicy,
        overflow: &Notify,
    ) -> Termination {
        let termination = tokio::select! {
            status = self.child.wait() => Termination::Exited(status.map_or(-1, get_exit_code)),
            () = sleep(time_limit) => Termination::LimitExceeded(ResourceLimit::Time(time_limit)),
            () = overflow.notified() => Termination::LimitExceeded(ResourceLimit::Output),
            limit = wait_for_exceeded_limit(self.pid, policy) => Termination::LimitExceeded(limit),
        };
        self.kill_all().await;
        termination
    }

    async fn kill_all(&mut self) {
        // Wait for bubblewrap to reap its processes, so that none writes to the copy afterwards.
        if self.kill_descendants() {
            let _ = timeout(GRACE_PERIOD, self.child.wait()).await;
        }
        self.kill_group();
        let _ = self.child.kill().await;
    }

    /// Returns whether the child had any descendants.
    fn kill_descendants(&self) -> bool {
        let descendants = self.child.id().map(|pid| ProcessTree::from_root(pid).descendant_pids).unwrap_or_default();
        #[cfg(unix)]
        for pid in descendants.iter().filter_map(|pid| to_rustix_pid(*pid)) {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
        !descendants.is_empty()
    }

    fn kill_group(&mut self) {
        #[cfg(unix)]
        if let Some(group) = to_rustix_pid(self.pid) {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        self.is_killed = true;
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if !self.is_killed {
            self.kill_descendants();
            self.kill_group();
        }
    }
}

#[cfg(unix)]
fn to_rustix_pid(pid: u32) -> Option<rustix::process::Pid> {
    rustix::process::Pid::from_raw(pid.try_into().ok()?)
}
