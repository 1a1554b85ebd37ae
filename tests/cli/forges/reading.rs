//! Loading a change, binding a ruling, and invalid input.

use super::fixture::*;
use super::mock::GitHub;
use crate::support::{CapturedOutput, Project};

#[test]
fn a_change_too_large_for_githubs_diff_is_read_file_by_file() {
    let paths: Vec<_> = (0..305).map(|n| format!("notes/{n}.txt")).collect();
    let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "A note\n")).collect();
    let fixture = ForgeFixture::<GitHub>::with_files(&[], &files);
    let arguments = ["audit", "--pr", &fixture.forge.get_pull_url(), "--format", "json"];
    assert_eq!(
        fixture.run_in(&Project::without_repository(), &arguments).assert_exit_code(0).parse_json()["changedFiles"],
        305
    );
}

#[test]
fn files_that_the_api_omits_are_listed_and_elevate() {
    let fixture = ForgeFixture::<GitHub>::with_files(
        &[("app.py", BASE)],
        &[("a.txt", "a\n"), ("b.txt", "b\n"), ("c.txt", "c\n")],
    );
    let directory = Project::without_repository();
    fixture.forge.lock_state().file_limit = 1;
    fixture.forge.lock_state().forbidden.push("contents/a.txt");
    let ruling = fixture
        .run_in(&directory, &["audit", "--pr", &fixture.forge.get_pull_url(), "--format", "json"])
        .assert_exit_code(3)
        .parse_json();
    let paths: Vec<_> = ruling["unreviewed"].as_array().unwrap().iter().map(|file| &file["filePath"]).collect();
    assert_eq!(paths, ["2 more files", "a.txt"]);
    directory.run_tribunal(&["consensus"]).assert_exit_code(3);
}

#[test]
fn audit_then_another_agents_verdict_then_consensus_then_the_summary_as_a_comment() {
    let fixture = ForgeFixture::<GitHub>::new();
    let audit = || fixture.run_on_pull(&["audit", "--out-dir", "./tribunal-results", "--format", "json"]);
    let first = audit().assert_exit_code(0).parse_json();
    fixture.project.run_tribunal(&["consensus", "./tribunal-results"]).assert_exit_code(0);
    assert_eq!(audit().assert_exit_code(0).parse_json(), first);

    fixture.project.write_file("tribunal-results/agent.json", build_blocking_verdict().to_string());
    fixture.project.run_tribunal(&["consensus", "./tribunal-results"]).assert_exit_code(1);
    fixture.forge.create_comment(GATE, &fixture.project.read_file("tribunal-results/summary.md"));
    let observed = fixture.forge.observe_state();
    assert!(
        ["The rate can be zero", "correctness agent", "security"]
            .iter()
            .all(|text| observed.get_summary().contains(text))
    );
    // Only `publish` binds a ruling to the pull request.
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("No ruling has been published");
}

#[test]
fn verdicts_with_no_audit_approve_only_for_a_named_commit() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.project.write_file("verdicts/agent.json", build_approving_verdict().to_string());
    fixture.run_on_pull(&["publish", "verdicts"]).assert_exit_code(0).assert_output_contains("which commit");
    fixture.assert_state("pending needs-human");
    let base = fixture.project.run_git(&["rev-parse", "main"]);
    let before = fixture.forge.observe_state();
    fixture
        .run_on_pull(&["publish", "verdicts", "--commit", &base])
        .assert_exit_code(2)
        .assert_output_contains("and the head is");
    assert_eq!(fixture.forge.observe_state(), before);
    fixture
        .run_on_pull(&["publish", "verdicts", "--commit", fixture.project.run_git(&["rev-parse", "HEAD"]).trim()])
        .assert_exit_code(0);
    fixture.assert_state("success approved");
    fixture.project.write_file("verdicts/.gitignore", "*\n");
    fixture.push_files(&[(".tribunal/config.toml", "[paths]\nexclude = [\"*\"]\n")]);
    fixture
        .run_on_pull(&["publish", "verdicts", "--commit", fixture.project.run_git(&["rev-parse", "HEAD"]).trim()])
        .assert_output_contains("Reserved");
    fixture.assert_state("pending needs-human");
}

#[test]
fn a_local_audit_must_cover_the_whole_pull_request() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.push_files(&[("notes.txt", "More\n")]);
    let publish = |arguments: &[&str]| {
        fixture.project.run_audit(arguments).assert_exit_code(0);
        fixture.run_on_pull(&["publish"])
    };
    publish(&["--base", "HEAD~1", "--head", "HEAD"]).assert_exit_code(2).assert_output_contains("another merge base");
    fixture.project.write_file("lax.toml", "[paths]\nexclude = [\"*.py\"]\n");
    publish(&[]).assert_exit_code(2).assert_output_contains("not on a commit");
    publish(&["--head", "HEAD", "--config", "lax.toml"]).assert_exit_code(2).assert_output_contains("another policy");
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());
    publish(&["--head", "HEAD"]).assert_exit_code(0);
    fixture.assert_state("success approved");
}

#[test]
fn a_ruling_for_another_pull_request_is_refused() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.run_on_pull(&["audit"]).assert_exit_code(0);
    let records = tribunal::store::ResultsDirectory::new(fixture.project.get_root_directory().join("tribunal-results"))
        .get_records_directory();
    let roster = std::fs::read_to_string(records.join("roster.json")).unwrap();
    std::fs::write(records.join("roster.json"), roster.replace("\"pullRequest\": 1", "\"pullRequest\": 2")).unwrap();
    fixture
        .run_on_pull(&["publish"])
        .assert_exit_code(2)
        .assert_output_contains("is for acme/shop#2, not for acme/shop#1");
}

#[test]
fn a_partial_run_cannot_publish_an_approval() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture
        .run_on_pull(&["audit", "--only", "security", "--publish"])
        .assert_exit_code(3)
        .assert_output_contains("cannot publish an approval");
    fixture.assert_state("pending needs-human");
}

#[test]
fn a_new_base_policy_invalidates_the_ruling_and_its_blockers() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.project.run_git(&["checkout", "-q", "main"]);
    fixture.push_files(&[(".tribunal/config.toml", "[gate]\nmax-inline-comments = 5\n")]);
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("another policy");
    fixture.publish_verdict(&build_approving_verdict());
    fixture.run_gate(&[]).assert_exit_code(0);
}

#[test]
fn an_override_lets_the_repair_of_a_broken_policy_merge() {
    let fixture = ForgeFixture::<GitHub>::with_files(
        &[(".tribunal/config.toml", "[gaet]\n")],
        &[(".tribunal/config.toml", "[gate]\n")],
    );
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(2).assert_output_contains("gaet");
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&["--publish"]).assert_exit_code(0).assert_output_contains("gaet");
    fixture.assert_state("success approved override");
    fixture.forge.remove_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&["--publish"]).assert_exit_code(2).assert_output_contains("gaet");
    fixture.assert_state("pending");
}

#[test]
fn policy_can_name_the_account_whose_rulings_count() {
    let fixture = ForgeFixture::<GitHub>::with_policy("[gate]\naccounts = [\"github-actions[bot]\"]\n");
    fixture.publish_verdict(&build_blocking_verdict());
    CapturedOutput::from_command(&mut fixture.build_command_as(AUTHOR, &fixture.project, &["gate", "--pr", "1"]))
        .assert_exit_code(1)
        .assert_output_contains("Blocked by 1 issue");
}

#[test]
fn invalid_input_produces_one_error_with_a_hint() {
    let fixture = ForgeFixture::<GitHub>::new();
    let run = |arguments: &[&str]| fixture.run_in(&fixture.project, arguments).assert_exit_code(2);
    run(&["audit", "--pr", "9"])
        .assert_output_contains("GitHub has no pull request 9 in acme/shop")
        .assert_output_contains("Check the number");
    run(&["gate", "--pr", "nine"]).assert_output_contains("not a pull request number or URL");
    run(&["gate"]).assert_output_contains("Pass --pr NUMBER");
    run(&["publish", "--pr", "1"]).assert_output_contains("could not read tribunal-results");
    let with_password = run(&["gate", "--pr", "https://someone:a1b2c3d4e5f6g7@localhost/acme"]);
    assert!(!with_password.stderr.contains("a1b2c3d4e5f6g7"), "{with_password:?}");
    fixture
        .run_in(&Project::without_repository(), &["gate", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("--pr URL");

    let with_token = |token, arguments: &[&str]| {
        CapturedOutput::from_command(
            fixture.build_command_as(GATE, &fixture.project, arguments).env("GITHUB_TOKEN", token),
        )
    };
    let refused = with_token("an-expired-credential", &["gate", "--pr", "1"])
        .assert_exit_code(2)
        .assert_output_contains("Set GITHUB_TOKEN");
    assert!(refused.stderr.contains("Bad credentials") && !refused.stderr.contains("an-expired-credential"));
    with_token("", &["audit", "--pr", "1"]).assert_exit_code(0);
    with_token("", &["publish", "--pr", "1"]).assert_exit_code(2).assert_output_contains("no token for this host");
}

#[test]
fn a_token_reaches_neither_another_host_nor_a_file() {
    let fixture = ForgeFixture::<GitHub>::new();
    let other = ForgeFixture::<GitHub>::new();
    // The other server would accept this token, and with it the write.
    fixture
        .run_in(&other.project, &["audit", "--publish", "--pr", &other.forge.get_pull_url()])
        .assert_exit_code(2)
        .assert_output_contains("no token for this host");
    assert_eq!(other.forge.observe_state(), ObservedState::default());

    let token = fixture.forge.get_token(GATE);
    fixture.publish_verdict(&build_verdict(
        "REQUEST_CHANGES",
        vec![build_finding("app.py", "L3", "leak", &format!("It prints {token}"))],
    ));
    std::fs::remove_file(fixture.project.get_root_directory().join("tribunal-results/agent.json")).unwrap();
    assert!(!format!("{:?}", fixture.forge.observe_state()).contains(&token));
    assert!(fixture.run_gate(&["--format", "json"]).stdout.contains("It prints [masked]"));
    let search = ["grep", "--no-index", "-rlF", &token, "."];
    assert_eq!(
        CapturedOutput::from_command(fixture.project.build_program_command("git").args(search))
            .assert_exit_code(1)
            .stdout,
        ""
    );
}
