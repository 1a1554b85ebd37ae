//! Concurrent publishes converge on one summary and one copy of each inline comment.

use super::fixture::*;
use super::mock::MockForge;

on_every_forge!(concurrent_publishes_leave_one_copy_of_each_comment);

fn concurrent_publishes_leave_one_copy_of_each_comment<H: ForgeDriver>() {
    let fixture = ForgeFixture::<H>::new();
    fixture.audit_with(&build_blocking_verdict());
    fixture.run_concurrently(&[&["publish", "--pr", "1"][..]; 3]);
    let observed = fixture.forge.observe_state();
    assert!(observed.format_state().starts_with("failure changes-requested"), "{observed:#?}");
    assert!(observed.get_summary().contains("The rate can be zero"));
    assert_eq!(observed.inline.len(), 1, "{observed:#?}");

    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_approving_verdict());
    fixture.assert_state("success approved");
}

fn assert_replies_are_kept<const IS_GITHUB: bool>() {
    let fixture = ForgeFixture::<MockForge<IS_GITHUB>>::new();
    fixture.publish_verdict(&build_blocking_verdict());
    {
        let mut forge_state = fixture.forge.lock_state();
        let original = forge_state.notes.iter().find(|note| note.position.is_some()).unwrap().clone();
        for reply in [Some("Is this reachable?"), None, Some("/tribunal waive the form rejects zero")] {
            let copy = forge_state.add_note(GATE, &original.body, original.position.clone(), None);
            reply.map(|reply| forge_state.add_note(REVIEWER, reply, copy.position, Some(copy.id)));
        }
    }
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    let is_by_gate: Vec<bool> = fixture.forge.observe_state().inline.iter().map(|comment| comment.is_by_gate).collect();
    assert_eq!(is_by_gate, [true, false, true, false]);
}

#[test]
fn a_duplicate_comment_with_replies_is_never_deleted() {
    assert_replies_are_kept::<true>();
    assert_replies_are_kept::<false>();
}
