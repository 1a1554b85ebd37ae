//! Helpers for the review loop's tests: per-user config directories, ledger queries and a scripted model.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

pub use crate::forges::fixture::*;
use crate::forges::gitea::Gitea;
use crate::forges::mock::{GitHub, MockForge};
use crate::models::server::{MockModelServer, respond_with_text};
use crate::support::CapturedOutput;

pub const MODEL_ARGUMENTS: [&str; 2] = ["--model", "openai-chat/m"];
pub const CHANGE_NAME: &str = "acme/shop#1";

/// The forge operations that the review loop's tests need in addition to `Host`.
pub trait ReviewLoopForge: ForgeDriver {
    fn assert_merges(&self);
    /// Calls `push` with push access to the forge, then updates the fixture with the pushed commits.
    fn run_with_push_access(fixture: &ForgeFixture<Self>, push: impl FnOnce());
}

impl<const IS_GITHUB: bool> ReviewLoopForge for MockForge<IS_GITHUB> {
    fn assert_merges(&self) {
        let mut state = self.lock_state();
        state.clock = (jiff::Timestamp::now().as_second() - 1_700_000_000) as u64;
        state.merged_at = Some(state.clock);
    }

    /// The mock serves the project's own branches.
    fn run_with_push_access(ForgeFixture { project, forge: host }: &ForgeFixture<Self>, push: impl FnOnce()) {
        project.run_git(&["config", "remote.origin.pushurl", project.get_root_directory().to_str().unwrap()]);
        project.run_git(&["checkout", "-q", "--detach"]);
        push();
        project.run_git(&["checkout", "-q", "change"]);
        host.push_branches(project);
    }
}

impl ReviewLoopForge for Gitea {
    fn assert_merges(&self) {
        assert_eq!(self.merge_pull(), Ok(()));
    }

    fn run_with_push_access(ForgeFixture { project, forge: host }: &ForgeFixture<Self>, push: impl FnOnce()) {
        push();
        project.run_git(&["pull", "-q", "--ff-only", &host.format_url_with_credentials(AUTHOR), "change"]);
        host.push_branches(project);
    }
}

impl<H: ForgeDriver> ForgeFixture<H> {
    fn get_user_directory(&self, account: &str) -> PathBuf {
        self.project.get_home_directory().join(account)
    }

    /// Builds a command that runs with the token, config directory and cache of `account`.
    pub fn build_user_command(&self, account: &str, arguments: &[&str]) -> Command {
        let mut command = self.build_command_as(account, &self.project, arguments);
        command
            .env("XDG_CONFIG_HOME", self.get_user_directory(account))
            .env("TRIBUNAL_CACHE_DIR", self.get_user_directory(account).join("cache"));
        command
    }

    pub fn run_as_user(&self, account: &str, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(&mut self.build_user_command(account, arguments))
    }

    pub fn run_with_model(&self, model: &MockModelServer, account: &str, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(
            self.build_user_command(account, arguments).args(MODEL_ARGUMENTS).env("OPENAI_BASE_URL", model.get_url()),
        )
    }

    pub fn install_user_persona(&self, account: &str, name: &str, persona: &str) {
        self.project.write_file(self.get_user_directory(account).join(format!("tribunal/personas/{name}.md")), persona);
    }

    /// Gives `account` the persona `agent`, a command that prints `stdout`.
    pub fn install_user_agent(&self, account: &str, stdout: &str) {
        let user_directory = self.get_user_directory(account);
        let script =
            format!("cat \"$TRIBUNAL_DIFF\" >/dev/null; echo >>{0}/runs; cat {0}/verdict", user_directory.display());
        self.install_user_persona(
            account,
            "agent",
            &format!("---\ncommand: {}\n---\nFind defects.\n", json!(["sh", "-c", script])),
        );
        self.project.write_file(user_directory.join("verdict"), stdout);
    }

    pub fn count_agent_runs(&self, account: &str) -> usize {
        std::fs::read_to_string(self.get_user_directory(account).join("runs")).unwrap_or_default().len()
    }

    /// Publishes a review by `account` whose agent reports `findings`.
    pub fn publish_personal_review(&self, account: &str, findings: &[Value]) -> CapturedOutput {
        self.install_user_agent(account, &build_verdict_from(findings).to_string());
        self.run_as_user(account, &["review", "--pr", "1", "--publish"]).assert_exit_code(0)
    }

    pub fn fetch_gate_json(&self) -> Value {
        self.run_gate(&["--format", "json"]).parse_json()
    }

    /// Returns the id of the only unanswered finding at `location`.
    #[track_caller]
    pub fn find_unanswered_id(&self, location: &str) -> String {
        let gate_json = self.fetch_gate_json();
        let matches: Vec<_> =
            gate_json["unanswered"].as_array().unwrap().iter().filter(|finding| finding["place"] == location).collect();
        assert_eq!(matches.len(), 1, "{gate_json:#}");
        matches[0]["id"].as_str().unwrap().to_owned()
    }

    pub fn export_ledger(&self) -> Vec<Value> {
        let export = self.project.run_tribunal(&["ledger", "export"]).assert_exit_code(0).stdout;
        export.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Lists the ledger's findings, sorted, each as `reviewer rule outcome decider`, and `model` if a model labelled it.
    pub fn list_outcomes(&self) -> Vec<String> {
        let format_row = |row: &Value| {
            let fields = ["agentPersona", "ruleId", "outcome", "decidedBy"].map(|key| row[key].as_str().unwrap_or(""));
            let fields = fields.into_iter().chain((row["modelLabelled"] == true).then_some("model"));
            fields.filter(|field| !field.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let mut lines: Vec<_> =
            self.export_ledger().iter().filter(|row| row["outcome"].is_string()).map(format_row).collect();
        lines.sort();
        lines
    }

    /// Deletes the ledger and syncs it from the forge, as on a new runner. Returns its outcomes.
    pub fn rebuild_ledger(&self) -> Vec<String> {
        let _ = std::fs::remove_dir_all(self.project.get_root_directory().join(".git/tribunal"));
        self.run_as_user(GATE, &["ledger", "sync"]).assert_exit_code(0);
        self.list_outcomes()
    }
}

pub fn create_github_fixture() -> ForgeFixture<GitHub> {
    ForgeFixture::new()
}

pub fn build_verdict_from(findings: &[Value]) -> Value {
    build_verdict(if findings.is_empty() { "APPROVE" } else { "REQUEST_CHANGES" }, findings.to_vec())
}

/// Builds a blocking finding on line 3 of [`CHANGED`].
pub fn build_division_finding() -> Value {
    build_finding("app.py", "L3", "zero-division", "The rate can be zero, and the division then raises")
}

/// Builds a minor finding on line 2 of [`CHANGED`].
pub fn build_naming_finding() -> Value {
    build_style_finding("L2", "naming", "The variable deserves a longer name")
}

pub fn build_style_finding(lines: &str, rule: &str, description: &str) -> Value {
    let mut style_finding = build_finding("app.py", lines, rule, description);
    style_finding["severity"] = "MINOR".into();
    style_finding["category"] = "style".into();
    style_finding
}

/// Starts a model server that returns the first of `responses` whose pattern occurs in the prompt.
pub fn start_scripted_model(responses: Vec<(&'static str, Value)>) -> MockModelServer {
    MockModelServer::start(move |request| {
        let prompt =
            request.get_messages()[1..].iter().filter_map(|message| message["content"].as_str()).collect::<String>();
        match responses.iter().find(|(pattern, _)| prompt.contains(pattern)) {
            Some((_, response)) => respond_with_text(response),
            None => crate::models::server::respond_with_error(400, "unscripted", "no pattern matches this prompt"),
        }
    })
}

pub fn build_fix_proposal(path: &str, find: &str, replace: &str) -> Value {
    let edits = json!([{ "filePath": path, "find": find, "replace": replace }]);
    json!({ "decision": "fix", "reason": "Right.", "subject": "Guard the input", "edits": edits })
}
