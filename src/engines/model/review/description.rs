//! Renders what the author says about a change: the pull request's title and description, and the commit messages.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

use super::chunk::Chunk;
use crate::change::{Change, CommitMessage};
use crate::text;

const MAX_DESCRIPTION_CHARS: usize = 3000;
const MAX_MESSAGE_CHARS: usize = 1000;
const MAX_MESSAGES: usize = 10;

/// Text that people do not see, such as a template's instructions, and trailers such as `Signed-off-by`.
static IGNORED_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s:<!--.*?-->)|(?m:^[A-Za-z-]+-by: .*$)").expect("the pattern is valid"));

/// Renders the description, and those of `commits` that touch `chunk`. A push then changes the prompts of its own
/// files only, and the others stay cached.
pub fn render_description(change: &Change, commits: &[CommitMessage], chunk: &Chunk) -> String {
    let commits = commits.iter().filter(|commit| commit.paths.iter().any(|path| chunk.contains_file(path)));
    let mut entries = vec![("Pull request", &change.description, MAX_DESCRIPTION_CHARS)];
    entries.extend(commits.take(MAX_MESSAGES).map(|commit| ("Commit", &commit.text, MAX_MESSAGE_CHARS)));

    let mut body = String::new();
    for (label, source_text, max_chars) in entries {
        // The text is masked first, because truncation could make a secret unrecognizable.
        let masked_text = change.mask(source_text);
        let visible_text = text::truncate_text(IGNORED_TEXT.replace_all(&masked_text, "").trim(), max_chars);
        // Each line is prefixed, so that none can imitate the prompt's markup.
        let lines = visible_text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let quoted_text: String = lines.map(|line| format!("> {}\n", line.replace("</", "<\\/"))).collect();
        if !quoted_text.is_empty() && body.len() + quoted_text.len() <= chunk.max_background_bytes {
            let _ = write!(body, "{label}:\n{quoted_text}");
        }
    }
    if body.is_empty() { body } else { format!("<description untrusted>\n{body}</description>\n") }
}
