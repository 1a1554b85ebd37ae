//! Runs the jobs of a generated CI file, each on a fresh runner. Tribunal's steps run verbatim in bash.
//! Checkouts and artifacts are simulated, and installation steps are skipped.

use std::path::Path;

use serde_json::{Value, json};

use super::fixture::{ForgeDriver, ForgeFixture, GATE};
use crate::support::{CapturedOutput, Project};

/// A repository that has run `tribunal init`, and a pull request on it.
pub struct CiPipeline<H> {
    pub fixture: ForgeFixture<H>,
    /// One directory for each artifact.
    pub artifacts: Project,
    /// The environment variables of every job.
    pub variables: Vec<(&'static str, String)>,
}

impl<H: ForgeDriver> CiPipeline<H> {
    /// Commits the output of `tribunal init` in `enforce` mode and `base` to `main`, then opens `change`.
    pub fn new(init: &[&str], base: &[(&str, &str)], change: &[(&str, &str)]) -> Self {
        let project = Project::with_files(&[]);
        project.run_git(&["checkout", "-q", "main"]);
        let init_output = project.run_tribunal(&[&["init"], init].concat()).assert_exit_code(0).stdout;
        for path in init_output.lines().filter_map(|line| line.strip_prefix("Wrote ")) {
            project
                .write_file(path, project.read_file(path).replace("TRIBUNAL_MODE: observe", "TRIBUNAL_MODE: enforce"));
        }
        project.commit_files(base);
        project.run_git(&["checkout", "-q", "-B", "change"]);
        project.commit_files(change);
        project.run_git(&["update-ref", "refs/pull/1/head", "change"]);
        Self {
            fixture: ForgeFixture::from_project(project),
            artifacts: Project::without_repository(),
            variables: Vec::new(),
        }
    }

    pub fn read_workflow(&self, path: &str) -> Value {
        serde_saphyr::from_str(&self.fixture.project.run_git(&["show", &format!("main:{path}")])).unwrap()
    }

    /// Runs job `name` of a GitHub or Gitea workflow. `shard` is its matrix index.
    pub fn run_job(&self, path: &str, name: &str, event: &Value, shard: usize) -> Project {
        let workflow = self.read_workflow(path);
        let runner = self.create_runner();
        let job = &workflow["jobs"][name];
        let get_home_path = |name: &str| runner.get_home_directory().join(name).display().to_string();
        let can_write = job["permissions"]["statuses"] == "write";
        let account = if can_write || !path.starts_with(".github") { GATE } else { super::fixture::VISITOR };
        let token = self.fixture.forge.get_token(account);
        let context = json!({
            "github": { "event": event, "base_ref": "main", "token": token },
            "secrets": { "TRIBUNAL_TOKEN": token },
            "runner": { "temp": get_home_path("") },
            "matrix": { "shard": shard },
            "strategy": { "job-total": job["strategy"]["matrix"]["shard"].as_array().map(Vec::len) },
        });
        std::fs::write(get_home_path("event.json"), event.to_string()).unwrap();
        for step in job["steps"].as_array().unwrap() {
            let get_input = |name: &str| expand_expressions(&step["with"][name], &context);
            let directory = runner.get_root_directory().join(get_input("path"));
            match step["uses"].as_str().unwrap_or_default().split('@').next().unwrap() {
                "actions/checkout" => {
                    // A fork's branch is not in the repository. Only its own workflow checks the change out.
                    self.fetch_ref(&runner, "main:refs/remotes/origin/main");
                    if workflow["on"].get("pull_request").is_some() {
                        self.fetch_ref(&runner, "refs/pull/1/head");
                    }
                    runner.run_git(&["checkout", "-q", "FETCH_HEAD"]);
                }
                "actions/upload-artifact" => {
                    copy_directory(&directory, &self.artifacts.get_root_directory().join(get_input("name")))
                }
                "actions/download-artifact" => {
                    let name_prefix = get_input("name") + get_input("pattern").trim_end_matches('*');
                    let entries = std::fs::read_dir(self.artifacts.get_root_directory()).unwrap().flatten();
                    let matching =
                        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&name_prefix));
                    matching.for_each(|artifact| copy_directory(&artifact.path(), &directory));
                }
                _ => {}
            }
            let script = step["run"].as_str().unwrap_or_default();
            if script.lines().any(|line| line.starts_with("tribunal ")) {
                let definitions = [&workflow["env"], &step["env"]].into_iter().filter_map(Value::as_object).flatten();
                let mut variables: Vec<_> =
                    definitions.map(|(name, value)| (&**name, expand_expressions(value, &context))).collect();
                let files = [("GITHUB_EVENT_PATH", "event.json"), ("GITHUB_STEP_SUMMARY", "step.md")];
                let files = files.into_iter().chain([("GITHUB_OUTPUT", "outputs"), ("RUNNER_TEMP", "")]);
                variables.extend(files.map(|(name, file)| (name, get_home_path(file))));
                self.run_script(&runner, script, &variables).assert_exit_code(0);
            }
        }
        runner
    }

    /// Runs a job of the GitLab pipeline.
    pub fn run_gitlab_job(&self, name: &str) -> (CapturedOutput, Project) {
        let pipeline = self.read_workflow(".gitlab/tribunal.yml");
        let runner = self.create_runner();
        let ancestors: Vec<_> =
            std::iter::successors(Some(&pipeline[name]), |job| pipeline.get(job["extends"].as_str()?)).collect();
        let definitions = ancestors.iter().rev().filter_map(|job| job["variables"].as_object()).flatten();
        let mut variables: Vec<_> =
            definitions.map(|(name, value)| (&**name, expand_expressions(value, &Value::Null))).collect();
        if ancestors.iter().any(|job| job["environment"]["name"] == "tribunal") {
            variables.push(("GITLAB_TOKEN", self.fixture.forge.get_token(GATE)));
        }
        self.fetch_ref(&runner, "change:refs/remotes/origin/change");
        if !variables.contains(&("GIT_CHECKOUT", "false".into())) {
            runner.run_git(&["checkout", "-q", "FETCH_HEAD"]);
        }
        let list_strings = |list: &Value| -> Vec<String> {
            list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
        };
        for needed in list_strings(&pipeline[name]["needs"]) {
            copy_directory(&self.artifacts.get_root_directory().join(needed), &runner.get_root_directory());
        }
        let mut script = list_strings(&pipeline[name]["script"]);
        script.retain(|line| line.starts_with("git ") || line.starts_with("tribunal "));
        let run = self.run_script(&runner, &script.join("\n"), &variables);
        for path in list_strings(&pipeline[name]["artifacts"]["paths"]) {
            copy_directory(
                &runner.get_root_directory().join(&path),
                &self.artifacts.get_root_directory().join(name).join(path),
            );
        }
        (run, runner)
    }

    /// Creates a runner whose git rewrites the forge's URL to the local repository.
    fn create_runner(&self) -> Project {
        let runner = Project::without_repository();
        let repository_path = self.fixture.project.get_root_directory();
        runner.run_git(&[
            "config",
            "--global",
            &format!("url.{}.insteadOf", repository_path.display()),
            &self.fixture.forge.get_repository_url(),
        ]);
        runner
    }

    fn fetch_ref(&self, runner: &Project, refspec: &str) {
        runner.run_git(&["init", "-q"]);
        runner.run_git(&["config", "remote.origin.url", &self.fixture.forge.get_repository_url()]);
        runner.run_git(&["fetch", "-q", "origin", refspec]);
    }

    /// Runs `script`. Audits use `--no-sandbox`, so that no sandbox is required and side effects are observable.
    fn run_script(&self, runner: &Project, script: &str, variables: &[(&str, String)]) -> CapturedOutput {
        let tribunal = r#"tribunal() { [ "$1" != audit ] || set -- "$@" --no-sandbox; "$0" "$@"; }"#;
        let mut bash = runner.build_program_command("bash");
        bash.args(["-ec", &format!("{tribunal}\n{script}"), env!("CARGO_BIN_EXE_tribunal")]);
        CapturedOutput::from_command(bash.envs(self.variables.iter().chain(variables).cloned()))
    }
}

/// Replaces each `${{ a.b }}` in `value` from `context`. An unset name expands to an empty string.
fn expand_expressions(value: &Value, context: &Value) -> String {
    let format_value = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let expand_segment = |segment: &str| match segment.split_once(" }}") {
        Some((name, rest)) => format_value(name.split('.').fold(context, |parent, key| &parent[key])) + rest,
        None => segment.to_owned(),
    };
    format_value(value).split("${{ ").map(expand_segment).collect()
}

fn copy_directory(source: &Path, destination: &Path) {
    for entry in std::fs::read_dir(source).into_iter().flatten().flatten() {
        std::fs::create_dir_all(destination).unwrap();
        let target = destination.join(entry.file_name());
        if entry.path().is_dir() {
            copy_directory(&entry.path(), &target);
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}
