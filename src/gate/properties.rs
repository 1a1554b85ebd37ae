//! Seeded property tests of `evaluate_gate` and `plan_writes`, against an in-memory forge.

use std::collections::HashMap;

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::evaluate::evaluate_gate;
use super::plan::plan_writes;
use super::policy::{GatePolicy, PolicyOptions};
use super::shared_status::{Sibling, StatusContext};
use super::snapshot::{SKIP_MARKER, Snapshot, build_discussion};
use super::write::Write;
use crate::config::Config;
use crate::discussion::{Accounts, Activity, Permissions};
use crate::forge::{
    Comment, EventKind, ForgeKind, PullRequest, PullReview, ReviewState, Status, StatusCode, StatusState,
    TimelineEvent, User,
};
use crate::record::{Binding, ConsensusInput, Disposition, Issue, Ruling};
use crate::verdict::Decision;

const AUTHOR: &str = "author";
const MAINTAINER: &str = "maintainer";
const VISITOR: &str = "visitor";
const BOT: &str = "bot";
const ISSUE_ID: &str = "0a1b2c3d";
const OVERRIDE: &str = "tribunal/override";
const LABELS: [&str; 4] = [OVERRIDE, "tribunal/approved", "tribunal/needs-human", "tribunal/changes-requested"];

#[derive(Debug, Clone)]
enum Action {
    Push,
    Retarget,
    AddLabel(&'static str, &'static str),
    RemoveLabel(&'static str),
    Approve(&'static str),
    Waive(&'static str),
    Reply(&'static str),
    ToggleSkipMarker,
    /// An account other than the gate's posts a summary that approves the head.
    ForgeSummary,
    SetSibling(Option<StatusState>),
    /// Runs the gate with a new ruling, for the current head or for the previous one.
    Publish {
        verdict: Decision,
        is_current: bool,
    },
    RunGate,
}

fn generate_action() -> impl Strategy<Value = Action> {
    let login = || select(vec![AUTHOR, MAINTAINER, VISITOR]);
    let verdict = select(vec![Decision::Approve, Decision::NeedsHumanElevation, Decision::RequestChanges]);
    let sibling =
        select(vec![None, Some(StatusState::Success), Some(StatusState::Pending), Some(StatusState::Failure)]);
    prop_oneof![
        2 => select(vec![Action::Push, Action::Push, Action::Retarget, Action::ToggleSkipMarker, Action::ForgeSummary]),
        2 => (login(), select(&LABELS[..])).prop_map(|(login, label)| Action::AddLabel(login, label)),
        2 => select(&LABELS[..]).prop_map(Action::RemoveLabel),
        1 => login().prop_map(Action::Approve),
        1 => login().prop_map(Action::Waive),
        1 => login().prop_map(Action::Reply),
        1 => sibling.prop_map(Action::SetSibling),
        3 => (verdict, prop::bool::weighted(0.8)).prop_map(|(verdict, is_current)| Action::Publish { verdict, is_current }),
        3 => Just(Action::RunGate),
    ]
}

/// What really happened since the last push or retarget, tracked independently of the code under test.
#[derive(Default)]
struct Oracle {
    verdict: Option<Decision>,
    has_approval: bool,
    has_override: bool,
}

struct Simulation {
    snapshot: Snapshot,
    policy: GatePolicy,
    context: StatusContext,
    clock: i64,
    oracle: Oracle,
    /// A waiver outlasts a push.
    has_waiver: bool,
    has_published_issue: bool,
    manual_labels: Vec<&'static str>,
}

fn build_user(login: &str) -> User {
    User { login: login.into(), id: 0, is_bot: login == BOT }
}

impl Simulation {
    fn new(token_owner: &str, allow_skip: bool) -> Self {
        let mut policy = PolicyOptions::default().build_policy(&Config::default());
        policy.settings.allow_skip = allow_skip;
        let accounts = Accounts {
            pull_author: build_user(AUTHOR),
            token_owner: Some(build_user(token_owner)),
            ..Accounts::default()
        };
        let write_access = [AUTHOR, MAINTAINER, VISITOR, BOT].map(|login| (login.to_owned(), login != VISITOR));
        let snapshot = Snapshot {
            forge_kind: ForgeKind::Github,
            repository: "acme/shop".into(),
            pull: PullRequest { number: 1, author: build_user(AUTHOR), ..PullRequest::default() },
            activity: Activity::default(),
            permissions: Permissions::new(accounts, HashMap::from(write_access)),
            discussion: Default::default(),
            personal_votes: Default::default(),
            reviews: Vec::new(),
            events: Vec::new(),
            statuses: Vec::new(),
            verified_merge_bases: Vec::new(),
        };
        let mut simulation = Self {
            snapshot,
            policy,
            context: StatusContext::default(),
            clock: 0,
            oracle: Oracle::default(),
            has_waiver: false,
            has_published_issue: false,
            manual_labels: Vec::new(),
        };
        simulation.perform_action(Action::Push);
        simulation
    }

    fn advance_clock(&mut self) -> Timestamp {
        self.clock += 1;
        self.snapshot.pull.updated_at = Timestamp::from_second(self.clock).unwrap();
        self.snapshot.pull.updated_at
    }

    fn add_event(&mut self, login: &str, kind: EventKind) {
        let at = self.advance_clock();
        self.snapshot.events.push(TimelineEvent { kind, actor: build_user(login), created_at: at });
    }

    fn add_comment(&mut self, login: &str, body: String) {
        let now = self.advance_clock();
        let id = self.clock as u64;
        let comment =
            Comment { id, author: build_user(login), body, created_at: now, updated_at: now, ..Comment::default() };
        self.snapshot.activity.comments.push(comment);
    }

    /// Returns false if the label is already set.
    fn add_label(&mut self, login: &str, name: &str) -> bool {
        let is_new = !self.snapshot.pull.labels.iter().any(|label| label == name);
        if is_new {
            self.snapshot.pull.labels.push(name.into());
            self.add_event(login, EventKind::Labeled(name.into()));
        }
        is_new
    }

    fn remove_label(&mut self, name: &str) {
        if let Some(index) = self.snapshot.pull.labels.iter().position(|label| label == name) {
            self.snapshot.pull.labels.remove(index);
            self.add_event(MAINTAINER, EventKind::Unlabeled(name.into()));
            self.manual_labels.retain(|label| *label != name);
            self.oracle.has_override &= name != OVERRIDE;
        }
    }

    fn build_ruling(&self, verdict: Decision, head: &str) -> Ruling {
        let mut ruling = crate::consensus::compute_ruling(&ConsensusInput::default(), &self.policy.thresholds, None);
        ruling.concerns =
            Vec::from_iter((verdict == Decision::NeedsHumanElevation).then(|| "A reviewer failed".into()));
        let issue = Issue { id: ISSUE_ID.into(), disposition: Disposition::Block, ..Issue::default() };
        ruling.issues = Vec::from_iter((verdict == Decision::RequestChanges).then_some(issue));
        ruling.binding = Some(Binding {
            repository: Some(self.snapshot.repository.clone()),
            pull_request: Some(1),
            base_branch: Some(self.snapshot.pull.base_branch.clone()),
            head: Some(head.into()),
            policy: self.policy.digest.clone(),
            ..Binding::default()
        });
        ruling
    }

    fn perform_action(&mut self, action: Action) {
        let head = self.snapshot.pull.head.clone();
        match action {
            Action::Push => {
                self.snapshot.pull.head = format!("head-{}", self.clock);
                self.snapshot.statuses.clear();
                self.add_event(AUTHOR, EventKind::Pushed(Some(self.snapshot.pull.head.clone())));
                self.oracle = Oracle::default();
            }
            Action::Retarget => {
                self.snapshot.pull.base_branch = format!("branch-{}", self.clock);
                self.add_event(AUTHOR, EventKind::Retargeted);
                self.oracle = Oracle::default();
            }
            Action::AddLabel(login, name) => {
                if self.add_label(login, name) {
                    self.oracle.has_override |= login == MAINTAINER && name == OVERRIDE;
                    self.manual_labels.extend(LABELS[2..].contains(&name).then_some(name));
                }
            }
            Action::RemoveLabel(name) => self.remove_label(name),
            Action::Approve(login) => {
                let at = self.advance_clock();
                let state = ReviewState::Approved;
                self.snapshot.reviews.push(PullReview {
                    author: build_user(login),
                    state,
                    commit: head,
                    body: String::new(),
                    created_at: at,
                });
                self.oracle.has_approval |= login == MAINTAINER;
            }
            Action::Waive(login) => {
                self.add_comment(login, format!("/tribunal waive {ISSUE_ID} known"));
                self.has_waiver |= login == MAINTAINER && self.has_published_issue;
            }
            Action::Reply(login) => self.add_comment(login, format!("{ISSUE_ID}: false positive")),
            Action::ToggleSkipMarker => {
                self.snapshot.pull.title =
                    if self.snapshot.pull.title.is_empty() { SKIP_MARKER.into() } else { String::new() };
            }
            Action::ForgeSummary => {
                let ruling = Some(self.build_ruling(Decision::Approve, &head));
                self.add_comment(AUTHOR, crate::discussion::GateRecord { ruling, ..Default::default() }.to_marker());
            }
            Action::SetSibling(state) => {
                let build_sibling = |state| Sibling {
                    pull: PullRequest { number: 2, ..PullRequest::default() },
                    status: Status { state, description: String::new(), code: StatusCode::Ruled, pull_number: Some(2) },
                };
                self.context.siblings = Vec::from_iter(state.map(build_sibling));
            }
            Action::Publish { verdict, is_current } => {
                self.oracle.verdict = if is_current { Some(verdict) } else { self.oracle.verdict };
                self.has_published_issue |= verdict == Decision::RequestChanges;
                self.run_gate(Some(self.build_ruling(verdict, if is_current { &head } else { "previous" })));
            }
            Action::RunGate => self.run_gate(None),
        }
    }

    fn plan_pass(&mut self, new_ruling: Option<&Ruling>) -> Vec<Write> {
        let Snapshot { activity, permissions, pull, .. } = &self.snapshot;
        self.snapshot.discussion = build_discussion(activity, permissions, &pull.head);
        plan_writes(&self.snapshot, &evaluate_gate(&self.snapshot, &self.policy, new_ruling), &self.context)
    }

    /// Runs passes until none writes, checking each write and the final status against the oracle.
    fn run_gate(&mut self, mut new_ruling: Option<Ruling>) {
        let owner = self.snapshot.accounts().token_owner.clone().unwrap();
        for _ in 0..2 {
            let mut writes = self.plan_pass(new_ruling.take().as_ref()).into_iter().peekable();
            while let Some(write) = writes.next() {
                let now = self.advance_clock();
                match write {
                    Write::SetStatus { status, .. } => {
                        assert!(status.state != StatusState::Success || writes.peek().is_none(), "success is not last");
                        self.snapshot.statuses.push((status, now));
                    }
                    Write::SaveSummary { comment_id: None, body } => self.add_comment(&owner.login, body),
                    Write::SaveSummary { comment_id: Some(id), body } => {
                        let summary =
                            self.snapshot.activity.comments.iter_mut().find(|comment| comment.id == id).unwrap();
                        summary.body = body;
                        summary.updated_at = now;
                    }
                    Write::AddLabel(label) => assert!(self.add_label(&owner.login, label.name)),
                    Write::RemoveLabel(name) => {
                        let is_cleared = self.oracle.has_override || self.oracle.has_approval;
                        assert!(is_cleared || !self.manual_labels.contains(&name.as_str()), "removed a manual label");
                        self.remove_label(&name);
                    }
                    other => assert!(matches!(other, Write::CreateLabel(_)), "{other:?}"),
                }
            }
        }
        assert_eq!(self.plan_pass(None), [], "the gate did not converge");
        self.check_status();
    }

    fn check_status(&self) {
        let is_success = self.snapshot.statuses.last().unwrap().0.state == StatusState::Success;
        let Oracle { verdict, has_approval, has_override } = self.oracle;
        let is_skipped = self.policy.settings.allow_skip && !self.snapshot.pull.title.is_empty();
        let passes_ruling = match verdict {
            Some(Decision::Approve) => true,
            Some(Decision::NeedsHumanElevation) => has_approval,
            Some(Decision::RequestChanges) => self.has_waiver,
            None => false,
        };
        let siblings_pass = self.context.siblings.iter().all(|sibling| sibling.status.state == StatusState::Success);
        let is_unrestricted = siblings_pass && self.manual_labels.is_empty();
        if is_success {
            let overrides = &self.snapshot.discussion.record.overrides;
            let is_recorded = overrides.iter().any(|recorded| recorded.head == self.snapshot.pull.head);
            assert!(
                passes_ruling || (has_override || is_skipped) && is_recorded,
                "success without a ruling or an override"
            );
            assert!(is_unrestricted, "success despite a manual label or a sibling");
        } else {
            assert!(!is_unrestricted || verdict != Some(Decision::Approve) && !is_skipped, "a sound change is blocked");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn success_requires_a_valid_ruling_or_a_recorded_override(
        token_owner in select(vec![BOT, MAINTAINER]),
        allow_skip in any::<bool>(),
        actions in prop::collection::vec(generate_action(), 1..30),
    ) {
        let mut simulation = Simulation::new(token_owner, allow_skip);
        actions.into_iter().for_each(|action| simulation.perform_action(action));
    }
}
