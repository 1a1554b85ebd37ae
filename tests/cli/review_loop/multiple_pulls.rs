//! `watch` and `sync` across pull requests. The mock forges hold only one.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use super::helpers::*;
use crate::forges::gitea::Gitea;

const SYNC: [&str; 2] = ["ledger", "sync"];

/// Opens four pull requests that make the same edit. The second also adds the word `poison`.
fn create_four_pulls() -> ForgeFixture<Gitea> {
    let fixture = ForgeFixture::<Gitea>::new();
    for (branch, note) in [("second", "poison"), ("third", "three"), ("fourth", "four")] {
        fixture.project.run_git(&["checkout", "-q", "-b", branch, "change"]);
        fixture.project.commit_files(&[("notes.txt", note)]);
        fixture.project.run_git(&["push", "-q", &fixture.forge.format_url_with_credentials(AUTHOR), branch]);
        fixture.forge.open_pull(branch);
    }
    fixture
}

/// Gitea's timestamps have a resolution of one second.
fn wait_for_next_second() {
    std::thread::sleep(Duration::from_millis(1100));
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn watch_continues_after_a_pull_request_fails() {
    let fixture = create_four_pulls();
    let script =
        format!("! grep -q poison \"$TRIBUNAL_DIFF\" && echo '{}'", build_verdict_from(&[build_naming_finding()]));
    fixture.install_user_persona(REVIEWER, "agent", &format!("---\ncommand: {}\n---\n", json!(["sh", "-c", script])));
    let run = fixture.run_as_user(REVIEWER, &["watch", "--once", "--publish"]).assert_exit_code(2);
    assert_eq!(run.stderr.matches("1 new inline comment").count(), 3, "{run:?}");
    let second_run = fixture
        .run_as_user(REVIEWER, &["watch", "--once", "--publish"])
        .assert_exit_code(2)
        .assert_output_contains("of pull request 2");
    assert_eq!(second_run.stdout.matches("of pull request").count(), 1);
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn sync_is_incremental_and_survives_kill_and_concurrency() {
    let fixture = create_four_pulls();
    fixture.install_user_agent(
        REVIEWER,
        &build_verdict_from(&[build_division_finding(), build_naming_finding()]).to_string(),
    );
    fixture.run_as_user(REVIEWER, &["watch", "--once", "--publish"]).assert_exit_code(0);
    for number in 1..=4 {
        fixture.forge.call_api(AUTHOR, "PATCH", &format!("pulls/{number}"), json!({ "state": "closed" }));
        wait_for_next_second();
    }
    fixture.run_as_user(GATE, &SYNC).assert_exit_code(0).assert_output_contains("Read 4 pull requests with 8 findings");
    fixture
        .run_as_user(GATE, &SYNC)
        .assert_exit_code(0)
        .assert_output_contains("Read 1 pull request with 2 findings: 0 rows");

    // Late replies on closed pull requests, inline and by id.
    fixture.forge.create_reply(AUTHOR, "Fixed");
    let id = fixture.export_ledger().into_iter().find(|row| row["ruleId"] == "naming").unwrap()["issueId"].take();
    let reply = json!({ "body": format!("{}: declined", id.as_str().unwrap()) });
    fixture.forge.call_api(AUTHOR, "POST", "issues/2/comments", reply);
    fixture.run_as_user(GATE, &SYNC).assert_exit_code(0).assert_output_contains("2 rows new or changed");
    let expected_ledger = fixture.export_ledger();

    let spawn_sync =
        || fixture.build_user_command(GATE, &SYNC).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let delete_ledger = || std::fs::remove_dir_all(fixture.project.get_root_directory().join(".git/tribunal")).unwrap();
    for row_count in [1, expected_ledger.len() / 2] {
        delete_ledger();
        let mut sync = spawn_sync();
        let count_rows = || fixture.project.run_tribunal(&["ledger", "export"]).stdout.lines().count();
        while count_rows() < row_count && sync.try_wait().unwrap().is_none() {}
        sync.kill().and_then(|()| sync.wait()).unwrap();
        fixture.run_as_user(GATE, &SYNC).assert_exit_code(0);
        assert_eq!(fixture.export_ledger(), expected_ledger);
    }
    delete_ledger();
    assert_eq!([spawn_sync(), spawn_sync()].map(|mut sync| sync.wait().unwrap().code()), [Some(0); 2]);
    assert_eq!(fixture.export_ledger(), expected_ledger);
}
