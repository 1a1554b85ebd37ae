//! Runs the binary in a temporary project with its own home directory.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A temporary project directory and home directory, deleted on drop.
pub struct Project {
    temp_directory: tempfile::TempDir,
}

/// The exit code and output of a finished process.
#[derive(Debug)]
pub struct CapturedOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// Creates an empty project directory that is not a git repository.
    pub fn without_repository() -> Self {
        let project = Self { temp_directory: tempfile::tempdir().unwrap() };
        std::fs::create_dir(project.get_root_directory()).unwrap();
        std::fs::create_dir(project.get_home_directory()).unwrap();
        project
    }

    /// Creates a repository with `files` committed on `main`, and the branch `change` checked out.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let project = Self::without_repository();
        project.run_git(&["init", "-q", "-b", "main"]);
        project.commit_files(files);
        project.run_git(&["checkout", "-q", "-b", "change"]);
        project
    }

    pub fn get_root_directory(&self) -> PathBuf {
        self.temp_directory.path().join("project")
    }

    pub fn get_home_directory(&self) -> PathBuf {
        self.temp_directory.path().join("home")
    }

    pub fn write_file(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.get_root_directory().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read_file(&self, path: &str) -> String {
        std::fs::read_to_string(self.get_root_directory().join(path)).unwrap()
    }

    /// Writes `files`, commits all changes and returns the commit id.
    pub fn commit_files(&self, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.write_file(path, content);
        }
        self.run_git(&["add", "-A"]);
        self.run_git(&["commit", "-q", "--allow-empty", "-m", "Change"]);
        self.run_git(&["rev-parse", "HEAD"]).trim().to_owned()
    }

    pub fn run_git(&self, arguments: &[&str]) -> String {
        let output = CapturedOutput::from_command(self.build_program_command("git").args(arguments));
        assert_eq!(output.exit_code, 0, "git {arguments:?}: {}", output.stderr);
        output.stdout
    }

    /// Builds a `tribunal` command with `arguments`, without running it.
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.build_program_command(env!("CARGO_BIN_EXE_tribunal"));
        command.args(arguments);
        command
    }

    pub fn run_tribunal(&self, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(&mut self.build_command(arguments))
    }

    /// Runs `tribunal audit --format json` with additional `arguments`.
    pub fn run_audit(&self, arguments: &[&str]) -> CapturedOutput {
        CapturedOutput::from_command(self.build_command(&["audit", "--format", "json"]).args(arguments))
    }

    /// Builds a command for `program`, with a cleared environment and this project's home directory.
    pub fn build_program_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.get_root_directory()).env_clear().stdin(Stdio::null());
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("HOME", self.get_home_directory());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.temp_directory.path());
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            command.env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        command
    }
}

impl CapturedOutput {
    pub fn from_command(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let decode = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            exit_code: output.status.code().unwrap_or(-1),
            stdout: decode(&output.stdout),
            stderr: decode(&output.stderr),
        }
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected_code: i32) -> Self {
        assert_eq!(self.exit_code, expected_code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `expected`.
    #[track_caller]
    pub fn assert_output_contains(self, expected: &str) -> Self {
        let is_present = self.stdout.contains(expected) || self.stderr.contains(expected);
        assert!(is_present, "expected `{expected}`\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// Lists the blocking issues, each as `block rule path:line`.
    #[track_caller]
    pub fn list_blocking_issues(&self) -> Vec<String> {
        self.list_visible_issues().into_iter().filter(|issue| issue.starts_with("block ")).collect()
    }

    /// Lists the files in the ruling's `field`, `unreviewed` or `excluded`, each as `path: reason`.
    #[track_caller]
    pub fn list_skipped_files(&self, field: &str) -> Vec<String> {
        let format_file =
            |file: &Value| format!("{}: {}", file["filePath"].as_str().unwrap(), file["reason"].as_str().unwrap());
        self.parse_json()[field].as_array().unwrap().iter().map(format_file).collect()
    }

    /// Lists the issues that are not quiet, each as `disposition rule path:line`.
    #[track_caller]
    pub fn list_visible_issues(&self) -> Vec<String> {
        let ruling = self.parse_json();
        let visible_issues =
            ruling["issues"].as_array().unwrap().iter().filter(|issue| issue["disposition"] != "quiet");
        let format_issue = |issue: &Value| {
            let [disposition, rule, path] =
                ["disposition", "ruleId", "filePath"].map(|key| issue[key].as_str().unwrap_or(""));
            format!("{disposition} {rule} {path}:{}", issue["startLine"])
        };
        visible_issues.map(format_issue).collect()
    }
}

/// Asserts that the generated file at `path` equals `expected`. With `TRIBUNAL_REGENERATE`, rewrites it first.
#[track_caller]
pub fn assert_generated_file(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("TRIBUNAL_REGENERATE").is_some() {
        std::fs::write(&file, expected).unwrap();
    }
    let actual = std::fs::read_to_string(file).unwrap_or_default().replace("\r\n", "\n");
    assert!(actual == expected, "{path} is out of date: run `TRIBUNAL_REGENERATE=1 cargo test`");
}
