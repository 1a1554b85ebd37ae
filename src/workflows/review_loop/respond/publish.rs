//! Pushes the fixes and posts the replies.

use super::{FindingResponse, Responder};
use crate::discussion::review_markers::{OutcomeEntry, OutcomesMarker};
use crate::error::BoxedError;
use crate::forge;
use crate::gate::Gate;
use crate::record::{Decider, Outcome};
use crate::text::{self, escape_markdown, format_code_block, format_code_span};

/// Replies to findings that have no thread are batched into comments of this size.
const MAX_REPLIES_PER_COMMENT: usize = 5;
const MAX_QUOTE_CHARS: usize = 2000;

/// Pushes the fixes to the pull request's branch. Fails if the branch has moved since it was read.
pub fn push_fixes(responder: &Responder<'_>) -> Result<(), BoxedError> {
    let pull = responder.gate.pull();
    let repository = &responder.repository;
    let mut location = responder.gate.forge().location().clone();
    if let Some(fork) = &pull.fork {
        location.repository = fork.clone();
    }

    let push_to_remote = |remote: &str, authorization: Option<&str>| {
        repository.push_branch(remote, authorization, &pull.head_branch, [&pull.head, responder.get_head_commit()])
    };
    let push_with_token = || push_to_remote(&location.format_clone_url(), location.build_git_auth_header().as_deref());
    match repository.list_remotes().into_iter().find(|(_, url)| location.is_remote(url)) {
        // A checkout in CI has no credentials of its own.
        Some((name, _)) => push_to_remote(&name, None).or_else(|error| push_with_token().map_err(|_| error))?,
        None => push_with_token()?,
    }
    Ok(())
}

/// Posts `responses` and returns the number posted. A reply that names a new commit is posted only if `is_pushed`.
pub async fn post_replies(gate: &Gate, responses: &[FindingResponse], is_pushed: bool) -> Result<usize, forge::Error> {
    let forge = gate.forge();
    let pull = gate.pull();
    // The author may have replied since the discussion was last fetched.
    let discussion = gate.fetch_discussion().await?;

    let mut posted_count = 0;
    let mut unthreaded = Vec::new();
    for response in responses.iter().filter(|response| response.outcome != Outcome::Unanswered) {
        let Some(finding) = discussion.find_by_id(&response.key).find(|finding| !finding.has_reply()) else { continue };
        if !is_pushed && response.commit.as_ref().is_some_and(|commit| *commit != pull.head) {
            continue;
        }
        match &finding.thread {
            Some(thread) => forge.create_reply(pull, thread, &render_comment(&[response], render_reply)).await?,
            None => unthreaded.push(response),
        }
        posted_count += 1;
    }

    for batch in unthreaded.chunks(MAX_REPLIES_PER_COMMENT) {
        forge.create_comment(pull, &render_comment(batch, render_reply_with_id)).await?;
    }
    Ok(posted_count)
}

/// Renders the marker that stores the outcomes of `responses`, followed by their replies.
fn render_comment(responses: &[&FindingResponse], render_response: fn(&FindingResponse) -> String) -> String {
    let outcomes = responses.iter().map(|response| {
        OutcomeEntry::new(&response.key, response.outcome, Some(&response.reason), response.model.as_deref())
    });
    let marker = OutcomesMarker { rank: Decider::Author, outcomes: outcomes.collect() }.to_marker();
    let replies: Vec<String> = responses.iter().copied().map(render_response).collect();
    format!("{marker}\n{}", replies.join("\n\n"))
}

fn render_reply_with_id(response: &FindingResponse) -> String {
    format!("{}: {}", format_code_span(&response.id), render_reply(response))
}

fn render_reply(response: &FindingResponse) -> String {
    let heading = match (response.outcome, &response.commit) {
        (_, Some(commit)) if response.diff.is_some() => format!("**Fixed** in {commit}."),
        (_, Some(commit)) => format!("**Fixed** already, as of {commit}."),
        (Outcome::Refuted, _) => "**Refuted.**".to_owned(),
        _ => "**Declined.**".to_owned(),
    };
    let quote = response.quote.as_ref().map(|quote| {
        let code = format_code_block("", &text::truncate_text(&quote.code, MAX_QUOTE_CHARS));
        format!("\n\nFrom {}:\n\n{code}", format_code_span(&quote.file_path))
    });

    let test_summary = response.test_summary.as_ref().map(|summary| format!(" {}.", escape_markdown(summary)));
    let model = escape_markdown(response.model.as_deref().unwrap_or_default());
    let footer = format!("Written by a model ({model}).{}", test_summary.unwrap_or_default());
    format!("{heading} {}{}\n\n<sub>{footer}</sub>", escape_markdown(&response.reason), quote.unwrap_or_default())
}
