//! A fixture with one pull request on any forge, its accounts, and a clone to run the binary in.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{CapturedOutput, Project};

/// Opened the pull request, and has write access.
pub const AUTHOR: &str = "author";
/// Has write access.
pub const REVIEWER: &str = "reviewer";
/// May only read and comment.
pub const VISITOR: &str = "visitor";
/// The account that Tribunal runs as.
pub const GATE: &str = "gate";

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// Performs user actions on a forge and observes its state, without Tribunal's own client.
/// The pull request is number 1, from `change` into `main`; `release` is a copy of `main`.
pub trait ForgeDriver: Sized {
    fn create(project: &Project) -> Self;
    /// Returns the repository's web URL.
    fn get_repository_url(&self) -> String;
    fn get_pull_url(&self) -> String;
    /// Returns the environment variables that authenticate the binary as `account`. The token is last.
    fn get_env_vars(&self, account: &str) -> Vec<(&'static str, String)>;
    fn get_token(&self, account: &str) -> String {
        self.get_env_vars(account).pop().unwrap().1
    }

    /// Pushes the current branches of `project`.
    fn push_branches(&self, project: &Project);
    fn add_label(&self, account: &str, name: &str);
    fn remove_label(&self, account: &str, name: &str);
    fn create_comment(&self, account: &str, body: &str);
    /// Replies in the first thread.
    fn create_reply(&self, account: &str, body: &str);
    fn submit_approval(&self, account: &str);
    fn set_title(&self, title: &str);
    fn set_base_branch(&self, branch: &str);
    fn revoke_write_access(&self, account: &str);
    /// Opens pull request 2, from `change` into `release`.
    fn open_second_pull(&self);
    fn close_pull(&self, number: u64);
    /// Publishes new commits on `main` without updating the pull request.
    fn push_base(&self, project: &Project);

    fn observe_state(&self) -> ObservedState;
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ObservedState {
    pub comments: Vec<ObservedComment>,
    /// Inline comments, including replies.
    pub inline: Vec<ObservedComment>,
    pub labels: Vec<String>,
    /// The head's `tribunal` statuses, oldest first, as `state: description`.
    pub statuses: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ObservedComment {
    pub is_by_gate: bool,
    pub body: String,
    /// The path and line, such as `app.py:3`.
    pub location: String,
    /// `None` if the forge's API cannot resolve threads.
    pub resolved: Option<bool>,
}

impl ObservedState {
    /// Asserts that the gate has exactly one comment, and returns its body.
    #[track_caller]
    pub fn get_summary(&self) -> &str {
        let gate_comments: Vec<_> = self.comments.iter().filter(|comment| comment.is_by_gate).collect();
        assert_eq!(gate_comments.len(), 1, "{gate_comments:#?}");
        &gate_comments[0].body
    }

    /// Formats the latest status and the labels, such as `failure changes-requested`.
    pub fn format_state(&self) -> String {
        let status = self.statuses.last().and_then(|status| status.split(':').next()).unwrap_or("none");
        let mut labels: Vec<_> = self.labels.iter().map(|label| label.trim_start_matches("tribunal/")).collect();
        labels.sort();
        [vec![status], labels].concat().join(" ")
    }
}

pub struct ForgeFixture<H> {
    pub project: Project,
    pub forge: H,
}

pub const BASE: &str = "def total(order):\n    return order.sum\n\n\ndef name(user):\n    return user.name\n";
pub const CHANGED: &str = "def total(order):\n    rate = order.rate\n    return order.sum / rate\n\n\ndef name(user):\n    return user.name\n";
pub const FIXED: &str = "def total(order):\n    rate = order.rate or 1\n    return order.sum * (1 / rate)\n\n\ndef name(user):\n    return user.name\n";

impl<H: ForgeDriver> ForgeFixture<H> {
    /// Creates a pull request that changes `app.py` from [`BASE`] to [`CHANGED`].
    pub fn new() -> Self {
        Self::with_files(&[("app.py", BASE)], &[("app.py", CHANGED)])
    }

    pub fn with_policy(policy: &str) -> Self {
        Self::with_files(&[("app.py", BASE), (".tribunal/config.toml", policy)], &[("app.py", CHANGED)])
    }

    pub fn with_files(base: Files, change: Files) -> Self {
        let project = Project::with_files(base);
        project.commit_files(change);
        Self::from_project(project)
    }

    pub fn from_project(project: Project) -> Self {
        project.run_git(&["branch", "release", "main"]);
        let host = H::create(&project);
        project.run_git(&["remote", "add", "origin", &format!("{}.git", host.get_repository_url())]);
        Self { project, forge: host }
    }

    pub fn push_files(&self, files: Files) -> String {
        let head = self.project.commit_files(files);
        self.forge.push_branches(&self.project);
        head
    }

    pub fn build_command_as(&self, account: &str, directory: &Project, arguments: &[&str]) -> Command {
        let mut command = directory.build_command(arguments);
        command.envs(self.forge.get_env_vars(account));
        command
    }

    /// Runs as the gate's account in `directory`, and asserts that the output contains no token.
    pub fn run_in(&self, directory: &Project, arguments: &[&str]) -> CapturedOutput {
        let run = CapturedOutput::from_command(&mut self.build_command_as(GATE, directory, arguments));
        for (_, token) in self.forge.get_env_vars(GATE).iter().filter(|(name, _)| name.ends_with("TOKEN")) {
            assert!(!run.stdout.contains(token) && !run.stderr.contains(token), "{run:?}");
        }
        run
    }

    /// Runs a command on the pull request, in the clone.
    pub fn run_on_pull(&self, arguments: &[&str]) -> CapturedOutput {
        self.run_in(&self.project, &[arguments, &["--pr", "1"]].concat())
    }

    /// Runs a command on the pull request with the personal token of `account`.
    pub fn run_as(&self, account: &str, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(self.build_command_as(account, &self.project, arguments).args(["--pr", "1"]))
    }

    /// Runs one process for each argument list at the same time, and asserts that all succeed.
    pub fn run_concurrently(&self, argument_lists: &[&[&str]]) {
        std::thread::scope(|scope| {
            for arguments in argument_lists {
                let mut command = self.build_command_as(GATE, &self.project, arguments);
                scope.spawn(move || CapturedOutput::from_command(&mut command).assert_exit_code(0));
            }
        });
    }

    /// Runs `gate` as a fresh runner would, with no clone and no files.
    pub fn run_gate(&self, arguments: &[&str]) -> CapturedOutput {
        self.run_in(
            &Project::without_repository(),
            &[&["gate", "--pr", &self.forge.get_pull_url()], arguments].concat(),
        )
    }

    /// Audits the pull request, and adds `verdict` to the results as an external agent's.
    pub fn audit_with(&self, verdict: &Value) {
        let _ = std::fs::remove_dir_all(self.project.get_root_directory().join("tribunal-results"));
        self.run_on_pull(&["audit"]).assert_exit_code(0);
        self.project.write_file("tribunal-results/agent.json", verdict.to_string());
    }

    pub fn publish_verdict(&self, verdict: &Value) -> CapturedOutput {
        self.audit_with(verdict);
        self.run_on_pull(&["publish"]).assert_exit_code(0)
    }

    #[track_caller]
    pub fn assert_state(&self, state: &str) -> ObservedState {
        let observed = self.forge.observe_state();
        assert_eq!(observed.format_state(), state, "{observed:#?}");
        observed
    }

    /// Returns the id of the most severe issue in the published ruling.
    pub fn get_first_issue_id(&self) -> String {
        self.run_gate(&["--format", "json"]).parse_json()["ruling"]["issues"][0]["id"].as_str().unwrap().to_owned()
    }
}

pub fn build_finding(path: &str, lines: &str, rule: &str, description: &str) -> Value {
    json!({
        "filePath": path, "lineRange": lines, "severity": "CRITICAL", "ruleId": rule, "description": description,
        "category": "correctness",
    })
}

pub fn build_verdict(decision: &str, findings: Vec<Value>) -> Value {
    json!({ "agentPersona": "correctness agent", "verdict": decision, "confidenceScore": 0.98, "findings": findings })
}

/// Returns a verdict with a blocking finding on line 3 of [`CHANGED`].
pub fn build_blocking_verdict() -> Value {
    build_verdict("REQUEST_CHANGES", vec![build_finding("app.py", "L3", "zero-division", "The rate can be zero")])
}

pub fn build_elevating_verdict() -> Value {
    build_verdict("NEEDS_HUMAN_ELEVATION", Vec::new())
}

pub fn build_approving_verdict() -> Value {
    build_verdict("APPROVE", Vec::new())
}
