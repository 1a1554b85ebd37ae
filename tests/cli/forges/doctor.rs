//! The token diagnostics of `doctor`.

use serde_json::Value;

use super::fixture::*;
use super::gitea::Gitea;
use super::mock::{GitHub, GitLab};
use crate::support::CapturedOutput;

/// Returns the forge's report as `health: detail hint`.
fn run_doctor<H: ForgeDriver>(fixture: &ForgeFixture<H>, token: &str) -> String {
    let name = fixture.forge.get_env_vars(GATE).pop().unwrap().0;
    let run = CapturedOutput::from_command(
        fixture.build_command_as(GATE, &fixture.project, &["doctor", "--format", "json"]).env(name, token),
    );
    assert!(token.is_empty() || !run.stdout.contains(token), "{run:?}");
    let reports = run.parse_json();
    let line = reports.as_array().unwrap().iter().find(|line| line["subject"] == "forge").unwrap();
    let [health, detail, remedy] = ["health", "detail", "remedy"].map(|key| line[key].as_str().unwrap_or_default());
    assert_eq!(run.exit_code, i32::from(health == "problem"), "{run:?}");
    format!("{health}: {detail} {remedy}")
}

#[track_caller]
fn assert_diagnosis<H: ForgeDriver>(fixture: &ForgeFixture<H>, token: &str, health: &str, text: &str) {
    let diagnosis = run_doctor(fixture, token);
    assert!(diagnosis.starts_with(health) && diagnosis.contains(text), "{diagnosis}");
}

fn check_common_tokens<H: ForgeDriver>() -> ForgeFixture<H> {
    let fixture = ForgeFixture::<H>::new();
    assert_diagnosis(&fixture, &fixture.forge.get_token(GATE), "ok", "can publish to");
    assert_diagnosis(&fixture, &fixture.forge.get_token(VISITOR), "problem", "visitor cannot write");
    assert_diagnosis(&fixture, "an-expired-credential", "problem", "rejected the credentials");
    assert_diagnosis(&fixture, "", "off", "nothing can be published");
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());
    fixture
}

#[test]
fn on_github_a_token_needs_both_permissions() {
    let fixture = check_common_tokens::<GitHub>();
    assert!(fixture.forge.lock_state().defined_labels.is_empty() && fixture.forge.lock_state().statuses.is_empty());
    for missing in ["POST api/v3/repos/acme/shop/labels", "POST api/v3/repos/acme/shop/statuses"] {
        fixture.forge.lock_state().forbidden = vec![missing];
        assert_diagnosis(&fixture, &fixture.forge.get_token(GATE), "problem", "write pull requests and statuses");
    }
}

#[test]
fn on_gitlab_a_token_needs_the_role_and_the_scope() {
    let fixture = check_common_tokens::<GitLab>();
    assert!(fixture.forge.lock_state().defined_labels.is_empty());
    fixture.forge.lock_state().forbidden.push("POST");
    assert_diagnosis(&fixture, &fixture.forge.get_token(GATE), "problem", "`api` scope");
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn on_gitea_a_token_needs_an_admin_and_both_scopes() {
    let fixture = check_common_tokens::<Gitea>();
    assert_diagnosis(&fixture, &fixture.forge.get_token(AUTHOR), "problem", "token of an admin");
    for account in ["issues_only", "code_only"] {
        assert_diagnosis(&fixture, &fixture.forge.get_token(account), "problem", "may write repositories and issues");
    }
    assert_eq!(fixture.forge.get_json("labels"), Value::Array(Vec::new()));

    let name = format!("{}-empty", fixture.forge.get_repository_url().rsplit('/').next().unwrap());
    fixture.forge.call_api(GATE, "POST", "/user/repos", serde_json::json!({ "name": name }));
    fixture.project.run_git(&["remote", "set-url", "origin", &format!("{}-empty", fixture.forge.get_repository_url())]);
    assert_diagnosis(&fixture, &fixture.forge.get_token(GATE), "ok", &name);
}
