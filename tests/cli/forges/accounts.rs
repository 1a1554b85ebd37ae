//! The gate under a maintainer's personal token.

use super::fixture::*;

on_every_forge!(
    a_manual_label_from_the_token_owner_is_kept,
    the_token_owner_can_replace_an_automatic_label_with_a_manual_one,
    the_token_owner_counts_as_a_second_maintainer,
);

const CHANGES_REQUESTED: &str = "tribunal/changes-requested";

fn publish_as_reviewer<H: ForgeDriver>(fixture: &ForgeFixture<H>, verdict: &serde_json::Value) {
    fixture.audit_with(verdict);
    fixture.run_as(REVIEWER, &["publish"]).assert_exit_code(0);
}

fn a_manual_label_from_the_token_owner_is_kept<H: ForgeDriver>() {
    for policy in ["", "[gate]\naccounts = ['reviewer']\n"] {
        let fixture = ForgeFixture::<H>::with_policy(policy);
        fixture.forge.add_label(REVIEWER, CHANGES_REQUESTED);
        publish_as_reviewer(&fixture, &build_approving_verdict());
        fixture.assert_state("failure changes-requested");
        fixture.forge.remove_label(REVIEWER, CHANGES_REQUESTED);
        fixture.run_as(REVIEWER, &["gate", "--publish"]).assert_exit_code(0);
        fixture.forge.add_label(REVIEWER, "tribunal/needs-human");
        fixture
            .run_as(REVIEWER, &["gate", "--publish"])
            .assert_exit_code(3)
            .assert_output_contains("which reviewer set");
        fixture.assert_state("pending needs-human");
    }
}

fn the_token_owner_can_replace_an_automatic_label_with_a_manual_one<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    publish_as_reviewer(&fixture, &build_elevating_verdict());
    publish_as_reviewer(&fixture, &build_blocking_verdict());
    fixture.assert_state("failure changes-requested");
    fixture.run_as(REVIEWER, &["publish"]).assert_exit_code(0).assert_output_contains("was up to date");

    fixture.forge.remove_label(REVIEWER, CHANGES_REQUESTED);
    fixture.forge.add_label(REVIEWER, CHANGES_REQUESTED);
    fixture.push_files(&[("app.py", FIXED)]);
    publish_as_reviewer(&fixture, &build_approving_verdict());
    fixture.assert_state("failure changes-requested");
}

fn the_token_owner_counts_as_a_second_maintainer<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::with_policy("[gate]\naccounts = ['gate']\n");
    publish_as_reviewer(&fixture, &build_blocking_verdict());
    let report = fixture.run_as(REVIEWER, &["gate", "--format", "json"]).parse_json();
    fixture.forge.create_comment(
        AUTHOR,
        &format!("/tribunal waive {} mine", report["ruling"]["issues"][0]["id"].as_str().unwrap()),
    );
    fixture.forge.add_label(AUTHOR, "tribunal/override");
    fixture
        .run_as(REVIEWER, &["gate", "--publish"])
        .assert_exit_code(1)
        .assert_output_contains("by author does not count");
    assert!(fixture.forge.observe_state().format_state().starts_with("failure"));
}
