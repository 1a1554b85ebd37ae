//! Tests what sandboxed code can access. Where it is safe, a control run shows that the probe succeeds unconfined.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;

use crate::support::{CapturedOutput, Project};

const POLICY: &str = "[tests]\nmemory-mib = 64\nprocesses = 24\nuntracked = [\"generated\"]\n";

fn create_project() -> Project {
    let ignored = ".env\nnode_modules\ngenerated\n";
    let project = Project::with_files(&[("a.txt", "a\n"), (".gitignore", ignored), (".tribunal/config.toml", POLICY)]);
    project.write_file("a.txt", "b\n");
    project
}

/// Runs the shell command `probe` as the test command, and returns whether it succeeded. Asserts that it ran.
fn run_probe(project: &Project, probe: &str, extra_arguments: &[&str]) -> bool {
    let command = format!("if ( {probe} ); then echo probe=yes; else echo probe=no; fi");
    let mut audit = project.build_command(&["audit", "--test-command", &command]);
    CapturedOutput::from_command(audit.args(extra_arguments).env("PLANTED", "in-the-environment"))
        .assert_output_contains("passes on head");
    let log = project.read_file("tribunal-results/records/tests-head.log");
    assert!(log.contains("probe="), "{log}");
    log.contains("probe=yes")
}

#[track_caller]
fn assert_denied(project: &Project, probe: &str) {
    assert!(!run_probe(project, probe, &[]), "confined: {probe}");
    assert!(run_probe(project, probe, &["--no-sandbox"]), "unconfined: {probe}");
}

/// Polls `condition` for up to 10 seconds, and returns whether it became true.
fn wait_until(condition: impl Fn() -> bool) -> bool {
    for _ in 0..200 {
        if condition() {
            return true;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    false
}

/// Returns whether a `sleep` process with the argument `marker` exists.
fn is_running(marker: &str) -> bool {
    let commands = fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    commands.into_iter().any(|command| command == format!("sleep\0{marker}\0").as_bytes())
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn planted_secrets_cannot_be_read() {
    let project = create_project();
    for path in [".ssh/id", ".cargo/credentials.toml", ".cargo/registry/crate", ".local/share/keyring"] {
        project.write_file(project.get_home_directory().join(path), "planted");
    }
    project.write_file(".env", "planted");
    assert_denied(&project, "cat ~/.ssh/id");
    assert_denied(&project, "cat ~/.cargo/credentials.toml");
    assert_denied(&project, "cat ~/.local/share/keyring");
    assert_denied(&project, &format!("cat {}/.env", project.get_root_directory().display()));
    assert_denied(&project, &format!("cat {}/.git/config", project.get_root_directory().display()));
    assert!(!run_probe(
        &project,
        "env | grep -q 'in-the-[e]nvironment' || grep -q 'in-the-[e]nvironment' /proc/*/environ",
        &[]
    ));
    assert!(run_probe(&project, "cat ~/.cargo/registry/crate && ! touch ~/.cargo/registry/crate", &[]));
    assert!(run_probe(
        &project,
        "cat ~/.ssh/id",
        &["--sandbox-read", project.get_home_directory().join(".ssh/id").to_str().unwrap()]
    ));
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn does_not_mount_paths_that_change_names() {
    let project = create_project();
    project.write_file(project.get_home_directory().join("private/bin/key"), "planted");
    symlink(project.get_home_directory().join("private"), project.get_root_directory().join("vendor")).unwrap();
    project.commit_files(&[(
        "venv/pyvenv.cfg",
        &format!("home = {}/private/bin\n", project.get_home_directory().display()),
    )]);
    assert_denied(&project, "cat vendor/bin/key || cat ~/private/bin/key");
}

#[test]
#[ignore = "needs bubblewrap and python: run tests/live/run"]
fn the_hosts_listeners_are_out_of_reach_and_its_own_loopback_works() {
    let project = create_project();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = project.get_home_directory().join("agent.sock");
    let _agent = UnixListener::bind(&socket).unwrap();
    let build_python_command = |code: String| format!("python3 -c 'from socket import *; {code}'");
    assert_denied(
        &project,
        &build_python_command(format!(
            "create_connection((\"127.0.0.1\", {}), 5)",
            listener.local_addr().unwrap().port()
        )),
    );
    assert_denied(&project, &build_python_command(format!("socket(AF_UNIX).connect({socket:?})")));
    assert!(run_probe(
        &project,
        &build_python_command("own = create_server((\"localhost\", 0)); create_connection(own.getsockname())".into()),
        &[]
    ));
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn the_checkout_and_the_results_cannot_be_changed() {
    let project = create_project();
    project.write_file("node_modules/left/index.js", "kept");
    project.write_file("generated/code", "kept");
    let root = project.get_root_directory().display().to_string();
    let write_probe = format!(
        "grep kept node_modules/left/index.js generated/code && mkdir -p {root}/tribunal-results {root}/.git/hooks && \
         for file in a.txt tribunal-results/forged.json .git/hooks/pre-commit node_modules/left/index.js generated/code; \
         do echo forged > {root}/$file; done; grep forged a.txt"
    );
    assert!(run_probe(&project, &write_probe, &[]));
    assert_eq!(
        ["a.txt", "node_modules/left/index.js", "generated/code"].map(|path| project.read_file(path)),
        ["b\n", "kept", "kept"]
    );
    assert!(
        ["tribunal-results/forged.json", ".git/hooks/pre-commit"]
            .iter()
            .all(|path| !project.get_root_directory().join(path).exists())
    );
}

#[test]
#[ignore = "needs bubblewrap and python: run tests/live/run"]
fn each_limit_stops_a_run() {
    let project = create_project();
    for (workload, seconds, expected_message) in [
        ("sleep 20", "3", "ran out of time"),
        ("python3 -c 'import time; held = b\"x\" * (128 << 20); time.sleep(20)'", "15", "at 64 MiB of memory"),
        ("for n in $(seq 30); do sleep 20 & done; wait", "15", "at 24 processes"),
        ("head -c 40000000 /dev/zero; sleep 20", "15", "at 32 MiB of output"),
    ] {
        let command = format!("grep -q a a.txt || {{ {workload}; }}");
        project
            .run_audit(&["--test-command", &command, "--test-timeout", seconds])
            .assert_exit_code(1)
            .assert_output_contains(expected_message);
    }
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn leaves_no_process_or_scratch_directory() {
    let project = create_project();
    let temporary_directory = tempfile::tempdir().unwrap();
    let marker = format!("25.{}", std::process::id());
    let daemon = format!("mkdir -p locked/in; chmod 0 locked; setsid sleep {marker} & sleep 0.3");
    for command in [daemon.clone(), format!("{daemon}; trap '' TERM; sleep 20")] {
        let mut audit = project.build_command(&["audit", "--test-command", &command, "--test-timeout", "2"]);
        CapturedOutput::from_command(audit.env("TMPDIR", temporary_directory.path()));
        assert!(!is_running(&marker));
        assert_eq!(fs::read_dir(temporary_directory.path()).unwrap().count(), 0);
    }
}

#[test]
#[ignore = "needs bubblewrap: run tests/live/run"]
fn kills_tests_when_audit_is_killed() {
    let project = create_project();
    let marker = format!("26.{}", std::process::id());
    let mut audit = project.build_command(&["audit", "--test-command", &format!("setsid sleep {marker} & wait")]);
    let mut audit =
        audit.env("TMPDIR", project.get_home_directory()).stderr(std::process::Stdio::null()).spawn().unwrap();
    assert!(wait_until(|| is_running(&marker)));
    audit.kill().unwrap();
    audit.wait().unwrap();
    assert!(wait_until(|| !is_running(&marker)));
}
