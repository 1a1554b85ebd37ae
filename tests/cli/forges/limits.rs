//! GitHub's limits: requests, comment sizes, pages and rights.

use serde_json::Value;

use super::fixture::*;
use super::mock::GitHub;
use crate::support::Project;

/// Creates a pull request with one blocking issue in each of `file_count` files.
fn create_blocked_pull(file_count: usize, description: impl Fn(usize) -> String) -> (ForgeFixture<GitHub>, Value) {
    let files: Vec<_> =
        (0..file_count).map(|index| (format!("notes/{index}.txt"), format!("Step {index}\n"))).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let fixture = ForgeFixture::<GitHub>::with_files(&[(".tribunal/config.toml", "[gate]\n")], &files);
    let findings =
        files.iter().enumerate().map(|(index, (path, _))| build_finding(path, "L1", "wrong-step", &description(index)));
    let verdict = build_verdict("REQUEST_CHANGES", findings.collect());
    fixture.audit_with(&verdict);
    fixture.forge.lock_state().requests.clear();
    (fixture, verdict)
}

#[test]
fn thirty_inline_comments_take_a_fixed_number_of_requests_and_a_second_publish_writes_nothing() {
    for has_clone in [true, false] {
        let (fixture, _) = create_blocked_pull(30, |index| format!("Step {index} is wrong"));
        let results = fixture.project.get_root_directory().join("tribunal-results");
        let empty_directory = Project::without_repository();
        let directory = if has_clone { &fixture.project } else { &empty_directory };
        let publish = || {
            fixture
                .run_in(directory, &["publish", results.to_str().unwrap(), "--pr", &fixture.forge.get_pull_url()])
                .assert_exit_code(0)
        };
        publish();
        assert_eq!(fixture.assert_state("failure changes-requested").inline.len(), 30);
        let requests = std::mem::take(&mut fixture.forge.lock_state().requests);
        assert_eq!(requests.len(), if has_clone { 18 } else { 20 }, "{requests:#?}");
        assert!(fixture.forge.lock_state().defined_labels["tribunal/override"].is_some());
        publish();
        assert_eq!(fixture.forge.lock_state().list_write_requests(), [""; 0]);
    }
}

#[test]
fn thirty_inline_comments_take_a_fixed_number_of_requests_on_a_later_push_too() {
    let (fixture, verdict) = create_blocked_pull(30, |index| format!("Step {index} is wrong"));
    fixture.forge.lock_state().defined_labels.insert("tribunal/changes-requested".into(), Some("Blocks".into()));
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.push_files(&[]);
    fixture.audit_with(&verdict);
    fixture.forge.lock_state().requests.clear();
    fixture.run_on_pull(&["publish"]).assert_exit_code(0);
    assert_eq!(fixture.assert_state("failure changes-requested").inline.len(), 30);
    let requests = fixture.forge.lock_state().requests.clone();
    assert_eq!(requests.len(), 18, "{requests:#?}");
}

#[test]
fn a_token_that_may_not_read_its_user_is_identified_through_graphql() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.forge.lock_state().forbidden.push("GET api/v3/user");
    fixture.run_as(REVIEWER, &["gate"]).assert_exit_code(3);
    assert!(fixture.forge.lock_state().requests.iter().any(|request| request == "QUERY"));
}

#[test]
fn a_huge_ruling_is_capped_inline_and_fits_the_summary() {
    let build_noise =
        |index: usize| (0..30).map(|word| tribunal::text::compute_digest([format!("{index} {word}")]) + " ").collect();
    let (fixture, _) = create_blocked_pull(120, build_noise);
    fixture.run_on_pull(&["publish"]).assert_exit_code(0);
    let observed = fixture.assert_state("failure changes-requested");
    assert_eq!(observed.inline.len(), 30);
    assert!(observed.get_summary().contains("Shortened to fit"));
    fixture.run_gate(&[]).assert_exit_code(1);
    fixture.run_on_pull(&["publish"]).assert_exit_code(0).assert_output_contains("was up to date");
}

#[test]
fn the_summary_is_found_after_the_first_page() {
    let fixture = ForgeFixture::<GitHub>::new();
    (0..130).for_each(|index| fixture.forge.create_comment(VISITOR, &format!("Remark {index}")));
    fixture.publish_verdict(&build_elevating_verdict());
    fixture.publish_verdict(&build_approving_verdict());
    assert!(fixture.assert_state("success approved").get_summary().contains("approved"));
}

#[test]
fn a_rejected_review_leaves_the_issues_in_the_summary() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.forge.lock_state().forbidden.push("POST api/v3/repos/acme/shop/pulls/1/reviews");
    fixture.publish_verdict(&build_blocking_verdict()).assert_output_contains("in the summary only");
    assert!(fixture.assert_state("failure changes-requested").get_summary().contains("The rate can be zero"));
}

#[test]
fn a_fixed_thread_is_edited_when_the_token_cannot_resolve_it() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.forge.lock_state().forbidden.push("resolveReviewThread");
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_approving_verdict());
    let inline = fixture.assert_state("success approved").inline.remove(0);
    assert!(inline.body.contains("No longer found") && inline.resolved == Some(false));
}

#[test]
fn a_failed_reviewer_closes_no_thread() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&"not a verdict".into());
    assert!(!fixture.assert_state("pending needs-human").inline[0].body.contains("No longer found"));
}

#[test]
fn without_push_events_an_override_requires_a_timestamp_check() {
    let fixture = ForgeFixture::<GitHub>::new();
    fixture.forge.lock_state().forbidden.push("activity");
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&[]).assert_exit_code(0);
    fixture.push_files(&[]);
    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("Set the label again");
    fixture.run_gate(&[]).assert_exit_code(3);

    fixture.forge.remove_label(REVIEWER, "tribunal/override");
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.forge.create_comment(REVIEWER, "Once more.");
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    fixture.push_files(&[]);
    fixture.run_gate(&[]).assert_exit_code(3).assert_output_contains("lapsed");
}
