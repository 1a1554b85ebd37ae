//! Parses `/tribunal waive ID... REASON` from comments.

use super::labels::OVERRIDE_LABEL;
use crate::discussion::marker::FindingMarker;
use crate::discussion::reply_parser::{extract_prose, has_marker, is_hexadecimal};
use crate::discussion::{Accounts, Activity};
use crate::forge::{Comment, Thread};

const ID_LENGTH: usize = 8;
/// A first argument of this many hexadecimal digits is reported as a mistyped id.
const MIN_MISTYPED_ID_LENGTH: usize = 6;
const PUNCTUATION: [char; 7] = ['`', ':', ',', ';', '.', '#', '&'];

/// A request to waive one issue.
pub struct WaiverRequest<'a> {
    pub comment: &'a Comment,
    /// `None` if the command has no id and its thread implies none.
    pub issue_id: Option<String>,
    pub reason: &'a str,
}

/// Lists the requests in all comments. In a thread that the gate opened, the id is optional.
pub fn collect_requests<'a>(activity: &'a Activity, accounts: &Accounts) -> Vec<WaiverRequest<'a>> {
    let parse_gate_thread = |thread: &'a Thread| {
        let (marker, _) = FindingMarker::parse(&thread.first_comment.body)?;
        (!marker.personal && accounts.is_publisher(&thread.first_comment.author)).then_some((thread, marker.id))
    };
    let gate_threads: Vec<(&Thread, String)> = activity.threads.iter().filter_map(parse_gate_thread).collect();
    let mut requests: Vec<_> = activity.comments.iter().flat_map(|comment| parse_comment(comment, None)).collect();
    for thread in &activity.threads {
        // Gitea displays all threads on one line as one conversation, so they must agree on the id.
        let on_same_line =
            || gate_threads.iter().filter(|(other, _)| other.path == thread.path && other.line == thread.line);
        let own_id =
            on_same_line().find(|(other, _)| other.first_comment.id == thread.first_comment.id).map(|(_, id)| id);
        let implied_id = own_id.filter(|own_id| on_same_line().all(|(_, id)| id == *own_id));
        requests.extend(thread.iter_comments().flat_map(|comment| parse_comment(comment, implied_id)));
    }
    requests
}

/// Returns a notice for each comment that addresses Tribunal without a valid command.
pub fn list_invalid_commands(activity: &Activity) -> Vec<String> {
    let addresses_tribunal = |line: &str| line.get(..10).is_some_and(|start| start.eq_ignore_ascii_case("/tribunal "));
    let is_invalid = |comment: &&Comment| {
        !has_marker(&comment.body)
            && extract_prose(&comment.body).lines().any(addresses_tribunal)
            && parse_comment(comment, None).is_empty()
    };
    let format_notice = |comment: &Comment| {
        format!(
            "A comment by {} is no command: start one with `/tribunal waive ID REASON`, or set `{}`",
            comment.author.login, OVERRIDE_LABEL.name
        )
    };
    activity.iter_comments().filter(is_invalid).map(format_notice).collect()
}

/// Only the leading lines of `comment` are commands, so quoted text and model output cannot be.
fn parse_comment<'a>(comment: &'a Comment, implied_id: Option<&String>) -> Vec<WaiverRequest<'a>> {
    let mut requests = Vec::new();
    for (ids, reason) in comment.body.lines().filter(|line| !line.trim().is_empty()).map_while(parse_line) {
        if ids.is_empty() {
            requests.push(WaiverRequest { comment, issue_id: implied_id.cloned(), reason });
        }
        requests.extend(ids.into_iter().map(|id| WaiverRequest { comment, issue_id: Some(id), reason }));
    }
    requests
}

/// Returns the lowercase ids and the reason, or `None` if `line` is not a waive command.
fn parse_line(line: &str) -> Option<(Vec<String>, &str)> {
    let (name, arguments) = split_word(line);
    let (verb, mut rest) = split_word(arguments);
    if !name.trim_start_matches(['/', '@']).eq_ignore_ascii_case("tribunal") || !verb.eq_ignore_ascii_case("waive") {
        return None;
    }
    let mut ids = Vec::new();
    while let Some((id, after_id)) = split_id(rest, ids.is_empty()) {
        ids.push(id.to_lowercase());
        rest = after_id;
    }
    let is_code_span = line.trim().starts_with('`');
    Some((ids, if is_code_span { rest.strip_suffix('`').unwrap_or(rest) } else { rest }))
}

/// Splits a leading id off `text`. An id after the first may follow `and` or `&`.
fn split_id(text: &str, is_first: bool) -> Option<(&str, &str)> {
    let (mut word, mut rest) = split_word(text);
    if !is_first && (word.is_empty() || word.eq_ignore_ascii_case("and")) {
        (word, rest) = split_word(rest);
    }
    // The digit requirement excludes words such as "facade".
    let is_mistyped_id = is_first && word.len() >= MIN_MISTYPED_ID_LENGTH && word.contains(char::is_numeric);
    (is_hexadecimal(word) && (word.len() == ID_LENGTH || is_mistyped_id)).then_some((word, rest))
}

/// Returns the first word of `text` without punctuation, and the remaining text.
fn split_word(text: &str) -> (&str, &str) {
    let is_separator = |character: char| character.is_whitespace() || character == ',' || character == ';';
    let (word, rest) = text.trim().split_once(is_separator).unwrap_or((text.trim(), ""));
    (word.trim_matches(PUNCTUATION), rest.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_body(body: &str) -> Vec<String> {
        let comment = Comment { body: body.into(), ..Comment::default() };
        let format = |request: WaiverRequest| format!("{}: {}", request.issue_id.unwrap_or_default(), request.reason);
        parse_comment(&comment, None).into_iter().map(format).collect()
    }

    #[test]
    fn a_command_is_parsed_in_its_common_spellings() {
        for body in [
            "/tribunal waive 0a1b2c3d it is a constant",
            "\r\n  @Tribunal  Waive `0A1B2C3D`: it is a constant\r\nThanks",
            "`/tribunal waive 0a1b2c3d it is a constant`",
            "tribunal waive\u{a0}#0a1b2c3d, it is a constant",
        ] {
            assert_eq!(parse_body(body), ["0a1b2c3d: it is a constant"], "{body}");
        }
        assert_eq!(parse_body("/tribunal waive facade only"), [": facade only"]);
        assert_eq!(parse_body("/tribunal waive 0a1b2c3d\n/tribunal waive 11223344").len(), 2);
    }

    #[test]
    fn several_ids_share_one_reason() {
        for separator in [" ", ",", ", ", " , ", "; ", " and ", ", and ", " & ", "` `"] {
            let body = format!("/tribunal waive 0a1b2c3d{separator}abcdefab both are constants");
            assert_eq!(parse_body(&body), ["0a1b2c3d: both are constants", "abcdefab: both are constants"], "{body}");
        }
        for reason in ["4f2a9c1 added a guard", "and that is final", "decade old code"] {
            assert_eq!(parse_body(&format!("/tribunal waive 0a1b2c3d {reason}")), [format!("0a1b2c3d: {reason}")]);
        }
    }

    #[test]
    fn a_quoted_or_mentioned_command_is_ignored() {
        for body in ["> /tribunal waive 0a1b2c3d", "Do not\n/tribunal waive 0a1b2c3d", "Tribunal waived 0a1b2c3d"] {
            assert_eq!(parse_body(body), [""; 0], "{body}");
        }
    }
}
