//! Removes a reported credential from a scanner's message. Its format may be unknown to `text::mask`.

use crate::text::MASK;
use crate::verdict::Finding;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const MIN_LITERAL_LENGTH: usize = 4;
const MIN_TOKEN_LENGTH: usize = 8;

/// Masks the values in `snippet` and long words with a digit. Without a snippet, also masks quoted and labeled text.
pub fn redact_credential(finding: &mut Finding, snippet: Option<&str>) {
    let message = finding.description.clone();
    let mut values: Vec<&str> = match snippet {
        Some(snippet) => snippet.lines().flat_map(list_snippet_values).chain(list_tokens(&message)).collect(),
        None => list_message_values(&message).collect(),
    };
    values.retain(|value| value.len() >= MIN_LITERAL_LENGTH && value.contains(char::is_alphanumeric));
    values.retain(|value| !message.contains(&format!("at commit {value}")));
    values.retain(|value| !finding.file_path.contains(value) && !finding.rule_id.contains(value));
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let notes = finding.related_locations.iter_mut().map(|related| &mut related.note);
    for text in notes.chain(&mut finding.suggested_fix).chain([&mut finding.description]) {
        for value in &values {
            *text = text.replace(value, MASK);
        }
    }
}

/// A snippet is either the credential alone or the source line that assigns it.
fn list_snippet_values(line: &str) -> impl Iterator<Item = &str> {
    let assigned_value = line.split_once(['=', ':']).map(|(_, value)| value.trim());
    list_literals(line).chain(list_tokens(line)).chain(assigned_value).chain([line.trim()])
}

fn list_message_values(message: &str) -> impl Iterator<Item = &str> {
    let labeled_values = message.lines().filter_map(|line| line.rsplit_once(": ")).map(|(_, value)| value.trim());
    let single_words = labeled_values.filter(|value| value.len() >= MIN_TOKEN_LENGTH && !value.contains(' '));
    // Trivy's message has a `Severity:` line.
    let single_words = single_words.filter(|value| *value != "CRITICAL");
    list_literals(message).chain(list_tokens(message)).chain(single_words)
}

fn list_literals(text: &str) -> impl Iterator<Item = &str> {
    QUOTES.into_iter().flat_map(move |quote| {
        let literal_count = text.matches(quote).count() / 2;
        text.split(quote).skip(1).step_by(2).take(literal_count)
    })
}

/// Returns the long words that contain a digit.
fn list_tokens(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| character.is_whitespace() || QUOTES.contains(&character));
    let tokens = words.map(|word| word.trim_matches(['.', ',', ';', ':', '(', ')']));
    tokens
        .filter(|token| token.len() >= MIN_TOKEN_LENGTH && token.contains(|character: char| character.is_ascii_digit()))
}
