//! Parses a reply without a model. Only unambiguous text yields an outcome.

use crate::record::Outcome;

const PHRASES: [(Outcome, &[&str]); 3] = [
    (Outcome::Fixed, &["fixed", "done", "addressed", "fixed it", "fixed now", "now fixed", "applied"]),
    (Outcome::Declined, &["declined", "wontfix", "wont fix", "will not fix", "not worth fixing", "out of scope"]),
    (Outcome::Refuted, &["refuted", "false positive", "a false positive", "false alarm", "not a bug", "not true"]),
];
const IGNORED_PHRASES: &[&str] =
    &["thanks", "thank you", "good catch", "nice catch", "good point", "ok", "okay", "tribunal waive"];
const IGNORED_PREFIXES: &[&str] = &["this is ", "that is ", "it is ", "thats ", "its "];
/// Words that make a preceding "fixed" ambiguous.
const HEDGES: &[&str] =
    &["but", "except", "however", "not", "no", "partly", "partially", "mostly", "maybe", "actually", "reverted", "yet"];

/// Returns true if `body` starts with any Tribunal marker. Such a comment is never parsed as prose.
pub fn has_marker(body: &str) -> bool {
    body.starts_with("<!-- tribunal:")
}

pub fn is_waiver_command(text: &str) -> bool {
    normalize_text(text.trim().lines().next().unwrap_or_default()).starts_with("tribunal waive")
}

/// Returns true if `body` contains a hexadecimal token that is long enough to be a finding's id or key.
pub fn may_contain_finding_id(body: &str) -> bool {
    tokenize(body).any(|token| token.len() >= 8 && is_hexadecimal(token))
}

pub fn is_hexadecimal(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns `body` without block quotes, fenced code and HTML comments.
pub fn extract_prose(body: &str) -> String {
    let mut pieces = body.split("<!--");
    let first = pieces.next().unwrap_or_default();
    let visible: String =
        [first].into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1))).collect();
    let mut is_fenced = false;
    let is_prose = |line: &&str| {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        is_fenced ^= is_fence;
        !(is_fenced || is_fence || line.is_empty() || line.starts_with('>'))
    };
    visible.lines().map(str::trim).filter(is_prose).collect::<Vec<_>>().join("\n")
}

/// Splits `prose` at each line that contains finding ids. Returns each passage with the ids in its first line.
pub fn split_passages(prose: &str, is_id: impl Fn(&str) -> bool) -> Vec<(Vec<String>, String)> {
    let mut passages: Vec<(Vec<String>, String)> = Vec::new();
    for line in prose.lines() {
        let lower = line.to_lowercase();
        let mut ids: Vec<_> = tokenize(&lower).filter(|word| is_id(word)).map(str::to_owned).collect();
        ids.sort();
        ids.dedup();
        match passages.last_mut().filter(|_| ids.is_empty()) {
            Some((_, text)) => text.extend(["\n", line]),
            None => passages.push((ids, line.to_owned())),
        }
    }
    passages
}

pub fn starts_with_id(text: &str, ids: &[String]) -> bool {
    let lower = text.to_lowercase();
    let first = tokenize(&lower).find(|word| !["tribunal", "waive"].contains(word));
    first.is_some_and(|word| ids.iter().any(|id| id == word))
}

/// Returns the outcome in the first clause of `text`, unless a later clause contradicts or hedges it.
pub fn parse_outcome(text: &str, ids: &[String]) -> Option<Outcome> {
    if text.contains(['?', '~']) {
        return None;
    }
    let text = ids.iter().fold(text.to_lowercase(), |text, id| text.replace(id, ",")).replace(" - ", ",");
    let clauses = text.split(['.', ',', ';', ':', '!', '(', '\n', '—', '–']).map(normalize_text);
    let clauses: Vec<String> =
        clauses.filter(|clause| !clause.is_empty() && !IGNORED_PHRASES.contains(&clause.as_str())).collect();
    let (first, rest) = clauses.split_first()?;
    let outcome = parse_clause(first)?;
    let is_contradicted = rest.iter().filter_map(|clause| parse_clause(clause)).any(|other| other != outcome);
    let is_hedged =
        outcome == Outcome::Fixed && rest.iter().flat_map(|clause| tokenize(clause)).any(|word| HEDGES.contains(&word));
    (!is_contradicted && !is_hedged).then_some(outcome)
}

fn parse_clause(clause: &str) -> Option<Outcome> {
    let clause = IGNORED_PREFIXES.iter().find_map(|prefix| clause.strip_prefix(prefix)).unwrap_or(clause);
    let is_commit = |word: &str| word.len() >= 7 && is_hexadecimal(word);
    let phrase = match clause.split_once(" in ") {
        Some((phrase, commit)) if is_commit(commit.trim_start_matches("commit ")) => phrase,
        _ => clause.trim_end_matches(" thanks"),
    };
    PHRASES.iter().find(|(_, phrases)| phrases.contains(&phrase)).map(|(outcome, _)| *outcome)
}

/// Returns the lowercase tokens of `text`, joined by single spaces.
fn normalize_text(text: &str) -> String {
    tokenize(&text.to_lowercase().replace(['\'', '’'], "")).collect::<Vec<_>>().join(" ")
}

fn tokenize(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_reply(body: &str) -> Option<Outcome> {
        parse_outcome(&extract_prose(body), &["0a1b2c3d".into()])
    }

    #[test]
    fn unambiguous_replies_are_parsed_as_people_type_them() {
        for (body, expected) in [
            ("Fixed", Outcome::Fixed),
            ("\u{feff}Good catch, fixed in 4f2a9c1. Thanks!\r\n", Outcome::Fixed),
            ("> Is this a false positive?\n\n**Done** ✅", Outcome::Fixed),
            ("- `0A1B2C3D`: Won’t\u{a0}fix — the table has ten rows", Outcome::Declined),
            ("This is a false positive: the caller checks it", Outcome::Refuted),
            ("/tribunal waive 0a1b2c3d false-positive", Outcome::Refuted),
        ] {
            assert_eq!(parse_reply(body), Some(expected), "{body}");
        }
    }

    #[test]
    fn ambiguous_replies_have_no_outcome() {
        for body in [
            "Not fixed",
            "Fixed?",
            "Fixed, but only for orders",
            "Done. Actually, I reverted it",
            "Will be fixed later",
            "Fixed width is intended here",
            "Fixed in a later release",
            "I doubt that this is a false positive",
            "False positive. Fixed",
            "~~Fixed~~",
            "> Fixed",
            "<!-- Fixed -->",
            "```\nfixed\n```",
            "Good catch",
        ] {
            assert_eq!(parse_reply(body), None, "{body}");
        }
    }

    #[test]
    fn one_comment_can_answer_several_findings() {
        let passages =
            split_passages("Hello\naa, BB: fixed\ncc: declined\nIt is rare", |word| word.len() == 2 && word < "d");
        let ids: Vec<_> = passages.iter().map(|(ids, _)| ids.join("+")).collect();
        assert_eq!(
            (ids, passages[2].1.as_str()),
            (vec!["".into(), "aa+bb".into(), "cc".into()], "cc: declined\nIt is rare")
        );
    }
}
