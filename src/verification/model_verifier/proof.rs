//! Checks the code that a model quotes as proof against a finding.

use super::claim::{Claim, CodeScope};
use crate::change::{Change, Role};
use crate::engines::model::code::{is_code_line, list_names, list_words, strip_comments};
use crate::engines::task::AuditContext;
use crate::record::Fact;
use crate::syntax::{Language, ParsedFile};
use crate::verdict::{LineRange, Side};
use crate::verification::quotes::{self, remove_whitespace};

/// The longest range of a finding without a quote that counts as accused. A longer one may contain the guard.
const MAX_ACCUSED_LINES: usize = 5;

/// The reason that a quote proves nothing. It is shown after "disputes it, but".
#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error("quoted no code that is in the source")]
    NotCode,
    #[error("quoted only the accused lines or keywords")]
    NoNewCode,
    #[error("quoted code that is not connected to the finding")]
    Unrelated,
}

/// A quote that was found in head.
pub struct QuotedCode {
    path: String,
    lines: LineRange,
    /// The masked source of the whole lines.
    pub code: String,
    /// The parts of the quote's lines that are not comments.
    code_lines: Vec<String>,
}

impl QuotedCode {
    pub fn format_location(&self) -> String {
        format!("{}:{}", self.path, self.lines.start)
    }
}

/// Returns the source lines that match `quote`, if they are in head and are code rather than a comment or docs.
pub fn find_quoted_code(change: &Change, path: &str, quote: &str) -> Option<String> {
    locate_code(change, path, quote, None).map(|quoted| quoted.code)
}

/// Checks that `quote`, from the file at `path`, could refute `claim`. `shown_code` is the code in the prompt.
pub fn check_proof(
    context: &AuditContext,
    claim: &Claim<'_>,
    shown_code: &str,
    path: &str,
    quote: &str,
) -> Result<QuotedCode, ProofError> {
    let issue = claim.issue;
    let nearby_lines = issue.get_lines().filter(|_| issue.file_path.as_deref() == Some(path));
    let proof = locate_code(&context.change, path, quote, nearby_lines).ok_or(ProofError::NotCode)?;

    let accused_code = collect_accused_code(claim);
    let is_evidence =
        |line: &&String| is_statement(line, &proof.code) && !accused_code.contains(&remove_whitespace(line));
    let new_lines: Vec<&String> = proof.code_lines.iter().filter(is_evidence).collect();
    if new_lines.is_empty() {
        return Err(ProofError::NoNewCode);
    }

    let accused_scope = claim.get_scope(context);
    let proof_scope = CodeScope::new(context, Side::Head, &proof.path, proof.lines);
    let is_same_file = issue.file_path.as_ref() == Some(&proof.path);
    let is_related = accused_scope.is_connected_to(&proof_scope)
        || match proof_scope.get_unqualified_name() {
            // A function that the prompt's code uses or defines is at most two calls away.
            Some(name) if !is_same_file => list_names(shown_code).any(|shown_name| shown_name == name),
            _ => {
                let is_used = |name: &str| {
                    accused_scope.identifiers.contains(name)
                        || list_names(&issue.description).any(|word| word == name && is_same_file)
                };
                new_lines.iter().flat_map(|line| list_names(line)).any(is_used)
            }
        };
    // A test shows what happens for one input, and rules out no other, unless the finding is about tests.
    let is_test_only = context.change.get_role(&proof.path) != Role::Product
        && !is_same_file
        && issue.category.as_deref() != Some("tests");
    if is_related && !is_test_only { Ok(proof) } else { Err(ProofError::Unrelated) }
}

/// Returns the code that the findings of `claim` accuse, without whitespace.
fn collect_accused_code(claim: &Claim<'_>) -> String {
    let issue_code = claim.issue.code.as_ref().filter(|code| code.lines().count() <= MAX_ACCUSED_LINES);
    let quotes = claim.findings.iter().filter_map(|finding| finding.quote.as_ref());
    quotes.chain(issue_code).map(|code| remove_whitespace(code) + "\n").collect()
}

/// Returns true if `line` has a whole identifier of `source_code`, and something more.
fn is_statement(line: &str, source_code: &str) -> bool {
    let has_identifier = list_names(line).any(|name| list_words(source_code).any(|word| word == name));
    has_identifier && list_words(line).next() != Some(line.trim())
}

fn locate_code(change: &Change, path: &str, quote: &str, nearby_lines: Option<LineRange>) -> Option<QuotedCode> {
    let location = quotes::find_quote(change, path, quote, nearby_lines)?;
    let Fact::Located { file_path, lines, code, side: Side::Head, .. } = location else { return None };

    let parsed = Language::from_path(&file_path)
        .and_then(|language| ParsedFile::new(language, &change.read_text(Side::Head, &file_path)?));
    let uncommented_code: String = match parsed {
        Some(parsed) => {
            strip_comments(&parsed).lines().take(lines.end as usize).skip(lines.start as usize - 1).collect()
        }
        None if change.get_role(&file_path) == Role::Docs => return None,
        None => code.lines().filter(|line| is_code_line(line)).collect(),
    };
    let compact_code = remove_whitespace(&uncommented_code);

    let extract_code = |quoted_line: &str| {
        let before_comment = quoted_line.split(" #").flat_map(|part| part.split(" //")).next().unwrap_or_default();
        let line = quotes::strip_gutter(before_comment);
        (line.contains(char::is_alphanumeric) && compact_code.contains(&remove_whitespace(line)))
            .then(|| line.to_owned())
    };
    let code_lines: Vec<String> = quote.lines().filter_map(extract_code).collect();
    (!code_lines.is_empty()).then_some(QuotedCode { path: file_path, lines, code, code_lines })
}
