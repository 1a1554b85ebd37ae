//! The assignment of models to personas, and the permissions that it requires.

use serde_json::Value;

use super::server::MockModelServer;
use super::{AFTER, BEFORE, create_removed_guard_project, generate_source};
use crate::support::{CapturedOutput, Project};

/// Returns the model reviewers of a dry run with `arguments`, each as `persona model`.
fn list_model_reviewers(project: &Project, arguments: &[&str]) -> Vec<String> {
    let plan = project.run_audit(&[&["--dry-run"], arguments].concat()).assert_exit_code(0).parse_json();
    let reviewers = plan["seats"].as_array().unwrap().iter().filter(|reviewer| reviewer["engine"]["kind"] == "model");
    let format_reviewer = |reviewer: &Value| {
        [&reviewer["agentPersona"], &reviewer["engine"]["name"]].map(|field| field.as_str().unwrap()).join(" ")
    };
    reviewers.map(format_reviewer).collect()
}

#[test]
fn a_key_is_not_a_request() {
    let server = MockModelServer::start_approving();
    let project = create_removed_guard_project("");
    CapturedOutput::from_command(server.build_audit_command(&project, &[]).env("OPENAI_API_KEY", "made-up"))
        .assert_output_contains("Pass `--model openai`");
    assert!(server.take_requests().is_empty());
}

#[test]
fn a_repositorys_models_sit_only_under_full() {
    let server = MockModelServer::start_approving();
    let project = create_removed_guard_project("[models]\nstandard = 'openai-chat/m'");
    let ruling = CapturedOutput::from_command(&mut server.build_audit_command(&project, &[])).parse_json();
    assert!(ruling["leftOut"].to_string().contains("openai-chat/m") && server.take_requests().is_empty());
    let ruling = CapturedOutput::from_command(&mut server.build_audit_command(&project, &["--full"])).parse_json();
    assert!(!ruling["leftOut"].to_string().contains("openai-chat/m") && !server.take_requests().is_empty());
}

#[test]
fn a_trivial_change_gets_the_small_panel_unless_it_is_sensitive() {
    let model = ["--model", "ollama/m"];
    assert_eq!(
        list_model_reviewers(&create_removed_guard_project(""), &model),
        ["logic ollama/m", "security ollama/m"]
    );
    assert_eq!(
        list_model_reviewers(&create_removed_guard_project("[paths]\nsensitive = ['stats.py']"), &model).len(),
        9
    );
    let login = Project::with_files(&[]);
    login.commit_files(&[("app/Auth/check.py", AFTER)]);
    assert_eq!(list_model_reviewers(&login, &model).len(), 9);
    assert_eq!(
        list_model_reviewers(&create_removed_guard_project("[panel]\npersonas = ['Performance']"), &model),
        ["performance ollama/m"]
    );
}

#[test]
fn tiers_fall_back_to_standard_and_a_list_creates_several_reviewers() {
    let policy = "[panel]\npersonas = ['logic', 'style']\n[models]\ntrivial-lines = 0\nsmall-panel = []\n";
    let listed = create_removed_guard_project(&format!("{policy}standard = ['ollama/a', 'ollama/b']"));
    assert_eq!(
        list_model_reviewers(&listed, &["--full"]),
        ["logic ollama/a", "logic ollama/b", "style ollama/a", "style ollama/b"]
    );
    let defaults = ["logic anthropic/claude-sonnet-5-6", "style anthropic/claude-haiku-5-5"];
    assert_eq!(list_model_reviewers(&create_removed_guard_project(policy), &["--model", "anthropic"]), defaults);
}

#[test]
fn tests_alone_get_no_tests_persona_and_lock_files_no_model() {
    let project = Project::with_files(&[("stats.py", BEFORE)]);
    project.commit_files(&[("uv.lock", "version = 1\n")]);
    assert_eq!(list_model_reviewers(&project, &["--model", "ollama/m"]), [""; 0]);
    project
        .run_audit(&["--dry-run", "--model", "ollama/m"])
        .assert_output_contains("No model reads these generated files: uv.lock");
    project.commit_files(&[("tests/test_stats.py", &generate_source("t", 30))]);
    assert_eq!(list_model_reviewers(&project, &["--model", "ollama/m"]), ["logic ollama/m", "security ollama/m"]);
}

#[test]
fn a_change_cannot_choose_its_own_model() {
    let project = Project::with_files(&[("stats.py", BEFORE)]);
    project.commit_files(&[("stats.py", AFTER), (".tribunal/config.toml", "[models]\nstandard = 'ollama/m'")]);
    assert_eq!(list_model_reviewers(&project, &["--full"]), [""; 0]);
}

#[test]
fn an_invalid_model_is_rejected_with_a_hint() {
    create_removed_guard_project("")
        .run_audit(&["--model", "antropic"])
        .assert_exit_code(2)
        .assert_output_contains("The nearest is `anthropic`");
    create_removed_guard_project("")
        .run_audit(&["--model", "ollama"])
        .assert_exit_code(2)
        .assert_output_contains("`ollama/NAME`");
    create_removed_guard_project("[models]\nbudget-dollars = -1")
        .run_audit(&[])
        .assert_exit_code(2)
        .assert_output_contains("0 or more");
}

#[test]
fn the_job_that_runs_tests_needs_no_model_key() {
    let server = MockModelServer::start_approving();
    let project = create_removed_guard_project("[models]\nstandard = 'anthropic'");
    let run_audit = || {
        let mut audit = server.build_audit_command(&project, &["--full", "--only", "dynamic-verification"]);
        CapturedOutput::from_command(audit.env("ANTHROPIC_BASE_URL", server.get_url()))
    };
    run_audit().assert_exit_code(0);
    project.commit_files(&[("stats.py", "def average(:\n")]);
    let failed_run = run_audit();
    assert!(
        failed_run.exit_code != 0 && failed_run.exit_code != 2 && !failed_run.stdout.contains("API_KEY"),
        "{failed_run:?}"
    );
    assert!(server.take_requests().is_empty());
}

#[test]
fn code_that_models_skip_and_no_check_reads_elevates() {
    let project = Project::with_files(&[(".tribunal/config.toml", "[models]\nskip = ['gen/']")]);
    project.commit_files(&[("gen/table.c", "int size = 1;\n"), ("main.c", "int main;\n")]);
    let unreviewed = MockModelServer::start_approving()
        .run_audit(&project, &[])
        .assert_exit_code(3)
        .list_skipped_files("unreviewed");
    assert!(unreviewed.len() == 1 && unreviewed[0].starts_with("gen/table.c"), "{unreviewed:?}");
}

#[test]
fn a_persona_extends_a_built_in_one_with_its_own_exclusions() {
    let persona = "---\nextends: logic\nexclude: [legacy/]\n---\nLeave rounding alone.";
    let project = Project::with_files(&[(".tribunal/personas/logic.md", persona)]);
    project.commit_files(&[("stats.py", AFTER), ("legacy/old.py", "x = 1\n")]);
    let server = MockModelServer::start_approving();
    server.run_audit(&project, &["--only", "logic"]).assert_exit_code(0);
    let sent = server.take_requests()[0].get_text();
    assert!(sent.contains("off-by-one") && sent.contains("Leave rounding alone.") && !sent.contains("legacy/"));
}
