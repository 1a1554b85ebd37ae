//! Waive commands with several ids, and their reasons in the summary.

use super::fixture::*;

on_every_forge!(one_command_waives_several_issues_and_the_summary_shows_its_reason);

fn one_command_waives_several_issues_and_the_summary_shows_its_reason<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    let second = build_finding("app.py", "L2", "missing-attribute", "Old orders have no such field");
    fixture.publish_verdict(&build_verdict(
        "REQUEST_CHANGES",
        vec![build_blocking_verdict()["findings"][0].take(), second],
    ));
    let report = fixture.run_gate(&["--format", "json"]).parse_json();
    let [first_id, second_id] = [0, 1].map(|index| report["ruling"]["issues"][index]["id"].as_str().unwrap());

    fixture.forge.create_comment(REVIEWER, &format!("/tribunal waive {first_id} 0badc0de a typo"));
    fixture
        .run_gate(&[])
        .assert_exit_code(1)
        .assert_output_contains("Blocked by 1 issue")
        .assert_output_contains("The waiver of 0badc0de by reviewer names no issue");
    fixture
        .forge
        .create_comment(REVIEWER, &format!("/tribunal waive {first_id} {second_id} the form checks both <img src=x>"));
    fixture.run_gate(&["--publish"]).assert_exit_code(0).assert_output_contains("2 issues waived by reviewer");
    let observed = fixture.assert_state("success approved");
    let line = observed.get_summary().lines().find(|line| line.contains("reviewer waived")).unwrap();
    assert!([first_id, second_id, ": the form checks both"].iter().all(|part| line.contains(part)), "{line}");
    assert!(!line.contains("<img"), "{line}");
}
