//! `tribunal watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::helpers::*;

on_every_forge!(reviews_each_head_once_across_machines);

const WATCH_ONCE: [&str; 3] = ["watch", "--once", "--publish"];

fn reviews_each_head_once_across_machines<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.install_user_agent(REVIEWER, &build_verdict_from(&[build_naming_finding()]).to_string());
    fixture.run_as_user(REVIEWER, &WATCH_ONCE).assert_exit_code(0).assert_output_contains("1 new inline comment");
    std::fs::remove_dir_all(fixture.project.get_home_directory().join("reviewer/cache")).unwrap();
    fixture.run_as_user(REVIEWER, &WATCH_ONCE).assert_exit_code(0);
    assert_eq!(fixture.count_agent_runs(REVIEWER), 1);

    fixture.push_files(&[("notes.txt", "More\n")]);
    (0..2).for_each(|_| drop(fixture.run_as_user(REVIEWER, &WATCH_ONCE).assert_exit_code(0)));
    assert_eq!((fixture.count_agent_runs(REVIEWER), fixture.assert_state("none").inline.len()), (2, 1));
}

#[test]
fn skips_drafts_and_own_pulls_and_posts_only_with_publish() {
    let fixture = create_github_fixture();
    for account in [AUTHOR, REVIEWER] {
        fixture.install_user_agent(account, &build_verdict_from(&[build_naming_finding()]).to_string());
    }
    fixture.run_as_user(AUTHOR, &WATCH_ONCE).assert_exit_code(0);
    fixture.forge.lock_state().draft = true;
    fixture.run_as_user(REVIEWER, &WATCH_ONCE).assert_exit_code(0);
    assert_eq!([AUTHOR, REVIEWER].map(|account| fixture.count_agent_runs(account)), [0, 0]);

    fixture.forge.lock_state().draft = false;
    fixture.run_as_user(REVIEWER, &["watch", "--once"]).assert_exit_code(0).assert_output_contains("a longer name");
    fixture.run_as_user(REVIEWER, &["watch", "--once"]).assert_exit_code(0);
    assert_eq!((fixture.count_agent_runs(REVIEWER), fixture.forge.observe_state()), (1, ObservedState::default()));
}

#[test]
fn limits_failing_reviewer_to_three_attempts_per_head() {
    let fixture = create_github_fixture();
    fixture.install_user_agent(REVIEWER, "out of quota");
    assert_eq!([(); 4].map(|()| fixture.run_as_user(REVIEWER, &WATCH_ONCE).exit_code), [2, 2, 2, 0]);
    assert_eq!((fixture.count_agent_runs(REVIEWER), fixture.forge.observe_state().comments.len()), (3, 1));
}

#[test]
fn running_watch_survives_failure_and_holds_its_lock() {
    let fixture = create_github_fixture();
    fixture.install_user_agent(REVIEWER, &build_verdict_from(&[build_naming_finding()]).to_string());
    fixture.forge.lock_state().forbidden = vec!["issues/1/comments"];
    let mut command = fixture.build_user_command(REVIEWER, &["watch", "--publish", "--interval", "1s"]);
    let mut watch = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stderr.take().unwrap()).lines().map(Result::unwrap).take(60);
    let has_failed = lines.any(|line| line.contains("warning: Pull request 1"));
    let second_run = fixture.run_as_user(REVIEWER, &WATCH_ONCE);
    fixture.forge.lock_state().forbidden.clear();
    let has_recovered = lines.any(|line| line.contains("published"));
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert!(has_failed && has_recovered);
    second_run.assert_exit_code(0).assert_output_contains("Another process is watching");
    assert_eq!(fixture.count_agent_runs(REVIEWER), 1);
}

#[test]
fn rejects_interval_without_unit() {
    create_github_fixture()
        .run_as_user(REVIEWER, &["watch", "--interval", "15"])
        .assert_exit_code(2)
        .assert_output_contains("with its unit");
}
