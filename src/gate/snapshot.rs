//! Reads everything that the gate's decision depends on.

use jiff::Timestamp;

use super::binding::{BindingMismatch, check_binding};
use super::context::Gate;
use super::labels::{BLOCKING_VERDICTS, OVERRIDE_LABEL, find_label, find_label_event, get_verdict_label};
use super::policy::GatePolicy;
use super::votes::{PersonalVotes, fetch_personal_votes};
use crate::discussion::review_markers::get_head;
use crate::discussion::{
    Accounts, Activity, Discussion, FindingScope, GateRecord, Permissions, RoleResolver, select_current_summary,
};
use crate::forge::source::PullSource;
use crate::forge::{
    Comment, Error, ForgeKind, PullRequest, PullReview, ReviewState, Status, StatusCode, TimelineEvent,
};
use crate::record::{Binding, Ruling};

pub const SKIP_MARKER: &str = "[skip-ai-gate]";

/// The state of one pull request on the forge.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub forge_kind: ForgeKind,
    pub repository: String,
    pub pull: PullRequest,
    pub activity: Activity,
    pub permissions: Permissions,
    /// Built from the current summary of the gate's publishers.
    pub discussion: Discussion,
    pub personal_votes: PersonalVotes,
    /// Empty until [`fetch_approvals`] is called.
    pub reviews: Vec<PullReview>,
    /// Empty when no label or approval depends on them.
    pub events: Vec<TimelineEvent>,
    /// The statuses of the head, oldest first, including those set for other pull requests.
    /// Empty when the evaluation and the writes do not depend on them.
    pub statuses: Vec<(Status, Timestamp)>,
    /// The `base` commits of the stored and the new ruling that are still the merge base.
    pub verified_merge_bases: Vec<String>,
}

/// Fetches everything except the reviews, which only an elevation depends on.
pub async fn fetch_snapshot(
    gate: &Gate,
    source: PullSource<'_>,
    policy: &GatePolicy,
    new_ruling: Option<&Ruling>,
) -> Result<Snapshot, Error> {
    let PullSource { forge, pull, .. } = source;
    let (accounts, activity) = tokio::join!(gate.fetch_accounts(pull, policy), Activity::fetch(forge, pull));
    let accounts = accounts?;
    let activity = activity?;
    let events = fetch_events(source, &accounts).await?;

    let mut users = activity.list_participants(&pull.author, FindingScope::Bots);
    users.extend(find_label_event(&events, OVERRIDE_LABEL).map(|(event, _)| &event.actor));
    users.extend(has_skip_marker(pull).then_some(&pull.author));
    let permissions = Permissions::fetch(forge, accounts, users, policy.settings.allow_self_override).await?;
    let discussion = build_discussion(&activity, &permissions, &pull.head);

    let rulings = discussion.record.ruling.iter().chain(new_ruling).collect();
    let verified_merge_bases = verify_merge_bases(source, policy, rulings).await?;
    let personal_votes = if policy.settings.count_personal_reviews {
        fetch_personal_votes(source, &discussion, &permissions).await?
    } else {
        PersonalVotes::default()
    };
    let mut snapshot = Snapshot {
        forge_kind: forge.location().kind,
        repository: forge.location().repository.clone(),
        pull: pull.clone(),
        activity,
        permissions,
        discussion,
        personal_votes,
        reviews: Vec::new(),
        events,
        statuses: Vec::new(),
        verified_merge_bases,
    };
    if needs_statuses(&snapshot, policy, new_ruling) {
        snapshot.statuses = match forge.list_statuses(&pull.head).await {
            Err(error) if error.is_access_denied() => Vec::new(),
            other => other?,
        };
    }
    Ok(snapshot)
}

/// Returns the `base` commits of `rulings` that are still the merge base.
async fn verify_merge_bases(
    source: PullSource<'_>,
    policy: &GatePolicy,
    rulings: Vec<&Ruling>,
) -> Result<Vec<String>, Error> {
    let repository = &source.forge.location().repository;
    let mut verified = Vec::new();
    for ruling in rulings {
        if let Some(binding) = &ruling.binding
            && check_binding(binding, repository, source.pull, policy).is_ok()
            && let Some(base) = &binding.base
            && !verified.contains(base)
            && source.is_merge_base(base).await?
        {
            verified.push(base.clone());
        }
    }
    Ok(verified)
}

/// The first valid ruling for a head always sets the status, so previous statuses matter only as proof for an
/// override label, and on GitLab, which restricts status transitions.
fn needs_statuses(snapshot: &Snapshot, policy: &GatePolicy, new_ruling: Option<&Ruling>) -> bool {
    let new_binding = new_ruling.and_then(|ruling| ruling.binding.as_ref());
    let is_valid = new_binding.is_some_and(|binding| snapshot.validate_binding(binding, policy).is_ok());
    let stored_ruling = snapshot.discussion.record.ruling.as_ref();
    let is_first_for_head = stored_ruling.is_none_or(|ruling| get_head(ruling) != snapshot.pull.head);
    let has_override_label = find_label(&snapshot.pull, OVERRIDE_LABEL).is_some();
    !(is_valid && is_first_for_head) || has_override_label || snapshot.forge_kind == ForgeKind::Gitlab
}

/// Adds the reviews to `snapshot`, with the events and permissions that validate an approval.
pub async fn fetch_approvals(source: PullSource<'_>, snapshot: &mut Snapshot) -> Result<(), Error> {
    let PullSource { forge, pull, .. } = source;
    snapshot.reviews = forge.list_reviews(pull).await?;
    let approvals = list_head_approvals(&snapshot.reviews, pull);
    if !approvals.is_empty() && snapshot.events.is_empty() {
        snapshot.events = forge.list_events(pull).await?;
    }
    for approval in approvals {
        if !approval.author.is_bot {
            snapshot.permissions.fetch_write_access(forge, &approval.author).await?;
        }
    }
    Ok(())
}

/// Builds the discussion around the current summary of the gate's publishers.
pub fn build_discussion(activity: &Activity, permissions: &Permissions, head: &str) -> Discussion {
    let current = select_current_summary(&activity.comments, head, |user| permissions.accounts.is_publisher(user));
    let (summary, record) = current.unzip();
    let roles = RoleResolver::new(permissions);
    Discussion::build(activity, roles, summary.cloned(), record.unwrap_or_default(), FindingScope::Bots)
}

async fn fetch_events(source: PullSource<'_>, accounts: &Accounts) -> Result<Vec<TimelineEvent>, Error> {
    let PullSource { forge, pull, .. } = source;
    let has_override_label = find_label(pull, OVERRIDE_LABEL).is_some();
    let has_blocking_label =
        BLOCKING_VERDICTS.iter().any(|verdict| find_label(pull, get_verdict_label(*verdict)).is_some());
    // Under a person's token, the summary records each added label by its position in the events.
    let has_personal_token = accounts.token_owner.as_ref().is_some_and(|owner| !owner.is_bot);
    if !(has_override_label || has_blocking_label || has_personal_token) {
        return Ok(Vec::new());
    }
    let mut events = forge.list_events(pull).await?;
    // Only the override label depends on its order relative to pushes.
    if has_override_label {
        events.extend(forge.fetch_unlisted_push(pull).await?);
        events.sort_by_key(|event| event.created_at);
    }
    Ok(events)
}

pub fn has_skip_marker(pull: &PullRequest) -> bool {
    pull.title.to_lowercase().contains(SKIP_MARKER)
}

/// Lists the approvals of the head that their authors have not superseded, newest first.
pub fn list_head_approvals<'a>(reviews: &'a [PullReview], pull: &PullRequest) -> Vec<&'a PullReview> {
    let mut seen_logins = std::collections::HashSet::new();
    let decisive = reviews.iter().rev().filter(|review| review.state != ReviewState::Commented);
    let latest = decisive.filter(|review| seen_logins.insert(&review.author.login));
    latest.filter(|review| review.state == ReviewState::Approved && review.commit == pull.head).collect()
}

impl Snapshot {
    pub fn accounts(&self) -> &Accounts {
        &self.permissions.accounts
    }

    /// Iterates over the summary comments of every account, oldest first.
    pub fn iter_summaries(&self) -> impl Iterator<Item = &Comment> {
        self.activity.comments.iter().filter(|comment| GateRecord::is_summary(&comment.body))
    }

    /// Iterates over the summary comments that the token can edit, oldest first.
    pub fn iter_own_summaries(&self) -> impl Iterator<Item = &Comment> {
        self.iter_summaries().filter(|summary| self.accounts().is_token_owner(&summary.author))
    }

    /// Succeeds if a ruling with `binding` is valid for this snapshot.
    pub fn validate_binding(&self, binding: &Binding, policy: &GatePolicy) -> Result<(), BindingMismatch> {
        check_binding(binding, &self.repository, &self.pull, policy)?;
        let is_verified = binding.base.as_ref().is_none_or(|base| self.verified_merge_bases.contains(base));
        if is_verified { Ok(()) } else { Err(BindingMismatch::MergeBase) }
    }

    /// Returns true if the last ruling for this pull request and head could not be written to the summary.
    pub fn has_lost_ruling(&self) -> bool {
        let newest_first = self.statuses.iter().rev().map(|(status, _)| status);
        let own = newest_first.filter(|status| status.pull_number.is_none_or(|number| number == self.pull.number));
        own.map(|status| status.code).find(|code| *code != StatusCode::Unruled) == Some(StatusCode::RulingLost)
    }
}
