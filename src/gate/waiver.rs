//! A waiver stops one issue from gating, for the code and the severity that the summary displayed.

use super::waiver_command::WaiverRequest;
use crate::discussion::marker::compute_code_digest;
use crate::discussion::{GateRecord, Permissions, RecordedWaiver};
use crate::record::{Disposition, Issue, Ruling, Waiver};
use crate::text;

/// An authorized waiver and the issue that it covers.
pub struct ValidWaiver {
    scope: RecordedWaiver,
    waiver: Waiver,
}

/// Binds each new request to its issue in `displayed_ruling`, and adds it to `record`.
/// Returns the valid waivers, and a notice for each rejected request.
pub fn resolve_waivers(
    requests: &[WaiverRequest<'_>],
    displayed_ruling: Option<&Ruling>,
    permissions: &Permissions,
    record: &mut GateRecord,
) -> (Vec<ValidWaiver>, Vec<String>) {
    let issues = displayed_ruling.map_or(&[][..], |ruling| &ruling.issues);
    let mut waivers = Vec::new();
    let mut notices = Vec::new();
    for WaiverRequest { comment, issue_id, reason } in requests {
        let login = &comment.author.login;
        let recorded = record
            .waivers
            .iter()
            .find(|recorded| recorded.comment_id == comment.id && Some(&recorded.issue_id) == issue_id.as_ref());
        let issue = issues.iter().find(|issue| Some(&issue.id) == issue_id.as_ref());
        let scope = match (recorded, issue) {
            (Some(recorded), _) => recorded.clone(),
            _ if Some(comment.created_at) <= record.waivers_until => {
                if issue.is_some() && comment.updated_at > comment.created_at {
                    notices.push(format!("The edited waiver by {login} is older than this ruling: write a new one"));
                }
                continue;
            }
            (None, Some(issue)) => RecordedWaiver {
                comment_id: comment.id,
                issue_id: issue.id.clone(),
                severity: issue.severity,
                code_digest: compute_code_digest(issue),
            },
            (None, None) => {
                notices.push(describe_unknown_id(login, issue_id.as_deref(), issues));
                continue;
            }
        };
        if let Err(denial) = permissions.check_override(&comment.author) {
            notices.push(format!("The waiver of {} by {login} does not count: {denial}", scope.issue_id));
            continue;
        }
        if recorded.is_none() {
            record.waivers.push(scope.clone());
        }
        let reason = if reason.is_empty() { "no reason given" } else { reason };
        let waiver = Waiver { by: login.clone(), reason: text::truncate_text(&text::mask_secrets(reason), 300) };
        waivers.push(ValidWaiver { scope, waiver });
    }
    (waivers, notices)
}

fn describe_unknown_id(login: &str, issue_id: Option<&str>, issues: &[Issue]) -> String {
    let subject = issue_id.map(|id| format!(" of {id:.12}")).unwrap_or_default();
    let example_id = issues.iter().find(|issue| issue.disposition.is_gating()).map_or("ID", |issue| &issue.id);
    format!(
        "The waiver{subject} by {login} names no issue of this ruling: write as in `/tribunal waive {example_id} REASON`"
    )
}

/// Turns each gating issue that one of `waivers` covers into a note. The latest waiver supplies the reason.
pub fn apply_waivers(mut ruling: Ruling, waivers: &[ValidWaiver]) -> Ruling {
    let mut is_modified = false;
    for issue in ruling.issues.iter_mut().filter(|issue| issue.disposition.is_gating()) {
        let covers_issue = |ValidWaiver { scope, .. }: &&ValidWaiver| {
            scope.issue_id == issue.id
                && scope.severity >= issue.severity
                && scope.code_digest == compute_code_digest(issue)
        };
        if let Some(ValidWaiver { waiver, .. }) = waivers.iter().rfind(covers_issue) {
            issue.factors.push(format!("Does not gate: waived by {}", waiver.by));
            issue.disposition = Disposition::Note;
            issue.waiver = Some(waiver.clone());
            is_modified = true;
        }
    }
    if is_modified {
        ruling.issues.sort_by_key(|issue| std::cmp::Reverse(issue.disposition));
    }
    ruling
}
