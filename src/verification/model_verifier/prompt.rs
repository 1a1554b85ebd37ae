//! Builds the verifier's input. It omits the reviewers and their confidence, which would bias the verifier.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use super::claim::Claim;
use crate::change::{FileChange, Hunk, Role};
use crate::engines::model::code::{self, is_compound, list_names};
use crate::engines::model::{has_line, render_code_context, render_hunk, render_locations};
use crate::engines::task::AuditContext;
use crate::record::Issue;
use crate::text;
use crate::verdict::{LineRange, Side};

const MAX_RELATED_LOCATIONS: usize = 2;
const MAX_RELATED_CODE_BYTES: usize = 3000;
const MAX_HUNKS: usize = 4;
const MAX_HUNK_BYTES: usize = 2500;
const MAX_WORDINGS: usize = 10;
const MAX_OTHER_CLAIMS: usize = 12;
const MAX_DESCRIPTION_CHARS: usize = 2000;
const MAX_OTHER_DESCRIPTION_CHARS: usize = 300;

pub struct VerifierPrompt<'a> {
    pub text: String,
    /// The part of `text` that is source code.
    pub code: String,
    /// The claims that the verifier may name as duplicates.
    pub other_claims: Vec<&'a Claim<'a>>,
}

/// The excerpts of a prompt, each with the path of its file.
#[derive(Default)]
struct Excerpts(Vec<(String, String)>);

impl Excerpts {
    fn contains_line(&self, path: &str, line: u32) -> bool {
        self.0.iter().any(|(excerpt_path, excerpt)| excerpt_path == path && has_line(excerpt, line))
    }

    fn add_excerpt(&mut self, path: &str, excerpt: Option<String>) {
        self.0.extend(excerpt.map(|excerpt| (path.to_owned(), excerpt)));
    }
}

impl<'a> VerifierPrompt<'a> {
    pub fn new(context: &AuditContext, claim: &Claim<'_>, all_claims: &'a [Claim<'a>]) -> Self {
        let issue = claim.issue;
        let code = render_code(context, claim);
        let locations =
            render_locations(context, if issue.is_trace { "flow" } else { "cited" }, &issue.related_locations);

        let location = issue.format_location().unwrap_or_default();
        let mut text = format!("{code}{locations}\n<claim at={location:?} kind={:?}>\n", issue.rule_id);
        let mut seen_descriptions = BTreeSet::new();
        let descriptions = claim.findings.iter().map(|finding| &finding.description);
        for description in descriptions.filter(|description| seen_descriptions.insert(*description)).take(MAX_WORDINGS)
        {
            let _ = writeln!(text, "{}", sanitize_text(context, description, MAX_DESCRIPTION_CHARS));
        }
        if let Some(quote) = &claim.findings[0].quote {
            let status = if claim.has_missing_quote() { ", which are not in the source" } else { "" };
            let _ =
                writeln!(text, "The accused lines{status}:\n{}", sanitize_text(context, quote, MAX_DESCRIPTION_CHARS));
        }
        text += "</claim>\n";

        let is_candidate = |other: &&Claim<'_>| other.issue.id != issue.id && may_be_duplicates(context, claim, other);
        let other_claims: Vec<_> = all_claims.iter().filter(is_candidate).take(MAX_OTHER_CLAIMS).collect();
        for Claim { issue: other, .. } in &other_claims {
            let location = other.format_location().unwrap_or_default();
            let description = sanitize_text(context, &other.description, MAX_OTHER_DESCRIPTION_CHARS);
            let _ = writeln!(text, "<other-claim id={:?} at={location:?}>{description}</other-claim>", other.id);
        }
        Self { text, code, other_claims }
    }
}

/// Masks and truncates `untrusted_text`, and escapes `</` so that it cannot close its enclosing tag.
fn sanitize_text(context: &AuditContext, untrusted_text: &str, max_chars: usize) -> String {
    text::truncate_text(&context.change.mask(untrusted_text), max_chars).replace("</", "<\\/")
}

/// Returns true if the claims are on the same lines, in connected functions, or if one cites the other's file.
fn may_be_duplicates(context: &AuditContext, left: &Claim<'_>, right: &Claim<'_>) -> bool {
    let cites_file = |issue: &Issue, other: &Issue| {
        !issue.is_trace
            && issue.related_locations.iter().any(|location| Some(&location.file_path) == other.file_path.as_ref())
    };
    let lines = left.issue.get_lines().zip(right.issue.get_lines());
    left.issue.file_path == right.issue.file_path && lines.is_some_and(|(left, right)| left.overlaps(right))
        || cites_file(left.issue, right.issue)
        || cites_file(right.issue, left.issue)
        || left.get_scope(context).is_connected_to(right.get_scope(context))
}

/// Renders the claim's function and cited locations, then the related hunks, callers and callees.
fn render_code(context: &AuditContext, claim: &Claim<'_>) -> String {
    let issue = claim.issue;
    let Some(path) = &issue.file_path else { return String::new() };
    let lines = issue.get_lines().unwrap_or(LineRange::from_line(1));
    let mut excerpts = Excerpts::default();
    excerpts.add_excerpt(path, render_code_context(context, issue.diff_side, path, lines));

    let mut locations: Vec<_> = issue.related_locations.iter().collect();
    locations.retain(|location| !excerpts.contains_line(&location.file_path, location.line));
    if issue.is_trace && locations.len() > MAX_RELATED_LOCATIONS {
        // The source and the sink matter most.
        locations.drain(1..locations.len() - 1);
    }
    for location in locations.into_iter().take(MAX_RELATED_LOCATIONS) {
        if !excerpts.contains_line(&location.file_path, location.line) {
            let lines = LineRange::from_line(location.line);
            excerpts
                .add_excerpt(&location.file_path, render_code_context(context, Side::Head, &location.file_path, lines));
        }
    }
    add_related_hunks(context, claim, &mut excerpts);

    let related_code = code::find_related_code(context, path, &list_focus_lines(context, issue, path, lines));
    let is_shown = |path: &str, line| excerpts.contains_line(path, line);
    let related_text = code::render_related_code(context, related_code.iter(), is_shown, MAX_RELATED_CODE_BYTES);
    excerpts.0.iter().map(|(_, excerpt)| excerpt.as_str()).chain([related_text.as_str()]).collect()
}

/// Returns the issue's `lines` and, if they were removed, the line of head that follows them.
fn list_focus_lines(context: &AuditContext, issue: &Issue, path: &str, lines: LineRange) -> Vec<(Side, LineRange)> {
    let hunks = context.change.find_file(path).map(|file| file.get_hunks()).unwrap_or_default();
    let removal = hunks.iter().find(|hunk| issue.diff_side == Side::Base && hunk.removed.contains(&lines.start));
    let gap = removal.map(|hunk| (Side::Head, LineRange::from_line(hunk.added.start)));
    [(issue.diff_side, lines)].into_iter().chain(gap).collect()
}

/// Adds the hunks of product code that share the most distinctive names with the claim and its function.
fn add_related_hunks(context: &AuditContext, claim: &Claim<'_>, excerpts: &mut Excerpts) {
    let scope = claim.get_scope(context);
    let all_names = scope.identifiers.iter().map(String::as_str).chain(list_names(&claim.issue.description));
    let names: BTreeSet<&str> =
        all_names.filter(|name| is_compound(name)).chain(scope.get_unqualified_name()).collect();

    let mut ranked_hunks = Vec::new();
    for file in context.change.files.iter().filter(|file| file.get_role() == Role::Product) {
        let parsed = context.syntax.parse_file(Side::Head, &file.path);
        for (hunk, changed_text) in list_hunk_texts(file) {
            let function = parsed.as_ref().and_then(|parsed| parsed.find_function_at(hunk.added.start));
            let function_name = function.and_then(|function| function.name.rsplit('.').next());
            let is_in_callee = function_name.is_some_and(|name| scope.identifiers.contains(name));
            let shared_names: BTreeSet<&str> = list_names(&changed_text).filter(|name| names.contains(name)).collect();
            if is_in_callee || !shared_names.is_empty() {
                ranked_hunks.push((Reverse((is_in_callee, shared_names.len())), &file.path, hunk));
            }
        }
    }
    ranked_hunks.retain(|(_, path, hunk)| !excerpts.contains_line(path, hunk.added.start));
    ranked_hunks.sort_by_key(|(rank, ..)| *rank);

    let mut remaining_bytes = MAX_HUNK_BYTES;
    for (_, path, hunk) in ranked_hunks.into_iter().take(MAX_HUNKS) {
        let excerpt = render_hunk(context, path, hunk)
            .filter(|excerpt| excerpt.len() <= remaining_bytes && !excerpts.contains_line(path, hunk.added.start));
        remaining_bytes -= excerpt.as_ref().map_or(0, String::len);
        excerpts.add_excerpt(path, excerpt);
    }
}

/// Returns each hunk of `file` with the text of its removed and added lines.
fn list_hunk_texts(file: &FileChange) -> Vec<(&Hunk, String)> {
    let sides = [Side::Base, Side::Head]
        .map(|side| (side, Vec::from_iter(file.get_text(side).into_iter().flat_map(|text| text.lines()))));
    let join_lines = |hunk: &Hunk| {
        let lines = sides
            .iter()
            .flat_map(|(side, lines)| hunk.get_range(*side).filter_map(|number| lines.get(number as usize - 1)));
        lines.flat_map(|line| [line, "\n"]).collect()
    };
    file.get_hunks().iter().map(|hunk| (hunk, join_lines(hunk))).collect()
}
