//! Policy is read at the tip of the base branch, and its absence must be proven.

use super::fixture::*;
use super::mock::MockForge;
use crate::support::Project;

on_every_forge!(a_new_policy_applies_before_the_pull_request_is_updated);

const RESERVING_POLICY: &str = "[paths]\nreserved = ['app.py']\n";

fn a_new_policy_applies_before_the_pull_request_is_updated<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.run_on_pull(&["audit", "--publish"]).assert_exit_code(0);
    fixture.project.run_git(&["clone", "-q", ".", "../home/outdated"]);
    fixture.project.run_git(&["checkout", "-q", "main"]);
    fixture.project.commit_files(&[(".tribunal/config.toml", RESERVING_POLICY)]);
    fixture.project.run_git(&["checkout", "-q", "change"]);
    fixture.forge.push_base(&fixture.project);

    fixture.run_gate(&["--publish"]).assert_exit_code(3).assert_output_contains("another policy");
    fixture.assert_state("pending");
    let arguments = ["audit", "--pr", &fixture.forge.get_pull_url()];
    fixture.run_in(&fixture.project, &arguments).assert_exit_code(3).assert_output_contains("Reserved");
    fixture.run_in(&Project::without_repository(), &arguments).assert_exit_code(3).assert_output_contains("Reserved");
    let mut in_outdated_clone = fixture.build_command_as(GATE, &fixture.project, &arguments);
    crate::support::CapturedOutput::from_command(
        in_outdated_clone.current_dir(fixture.project.get_home_directory().join("outdated")),
    )
    .assert_exit_code(3)
    .assert_output_contains("Reserved");
}

fn assert_missing_listing_fails<const IS_GITHUB: bool>(hidden_paths: &[&'static str]) {
    let base =
        [("app.py", BASE), (".tribunal/config.toml", RESERVING_POLICY), (".tribunal/rules/README.md", "Rules\n")];
    let fixture = ForgeFixture::<MockForge<IS_GITHUB>>::with_files(&base, &[("app.py", CHANGED)]);
    fixture.forge.lock_state().not_found.extend(hidden_paths);
    fixture
        .run_in(&Project::without_repository(), &["audit", "--publish", "--pr", &fixture.forge.get_pull_url()])
        .assert_exit_code(2);
    assert_eq!(fixture.forge.observe_state(), ObservedState::default());
}

#[test]
fn a_404_for_the_policy_directory_is_an_error_unless_the_root_tree_lacks_it() {
    for hidden_paths in [&["contents/.tribunal"][..], &["contents/.tribunal", "git/trees", "repository/tree"]] {
        assert_missing_listing_fails::<true>(hidden_paths);
        assert_missing_listing_fails::<false>(hidden_paths);
    }
    assert_missing_listing_fails::<true>(&["contents/.tribunal/rules"]);
}
