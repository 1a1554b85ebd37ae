//! The errors of loading policy, personas and rules.

use super::CONFIG_DIRECTORY;
use crate::error::{FileError, Hint};
use crate::{change, text};

/// A failure to load the configuration.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}{}: {problem}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Invalid { path: String, line: Option<usize>, problem: String },
    #[error("{named_in} refers to the unknown persona `{name}`")]
    UnknownPersona { named_in: String, name: String, known: Vec<String> },
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Change(#[from] change::Error),
}

impl Error {
    pub(super) fn new_invalid(path: &str, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self::Invalid { path: path.into(), line, problem: problem.into() }
    }

    pub fn from_yaml_error(path: &str, error: &serde_saphyr::Error) -> Self {
        let message = error.without_snippet().to_string();
        // A missing key is reported at the end of its mapping, so that line is not useful.
        let line =
            error.location().map(|location| location.line() as usize).filter(|_| !message.starts_with("missing field"));
        Self::new_invalid(path, line, message.split(" at line ").next().unwrap_or_default())
    }
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::Invalid { path, problem, .. } if path.starts_with(CONFIG_DIRECTORY) => {
                let fix = suggest_fix(problem);
                format!("{fix} It is read from the base; to try a local fix, pass --config {}.", CONFIG_DIRECTORY)
            }
            Self::Invalid { problem, .. } => suggest_fix(problem),
            Self::UnknownPersona { name, known, .. } => {
                match text::find_closest_match(name, known.iter().map(String::as_str)) {
                    Some(nearest) => format!("Write `{nearest}`."),
                    None => format!("Use one of: {}.", known.join(", ")),
                }
            }
            Self::File(error) => error.get_hint(),
            Self::Change(error) => error.get_hint(),
        }
    }
}

/// Returns the expected word nearest to the unknown one in serde's "unknown field `a`, expected one of …".
fn suggest_spelling(problem: &str) -> Option<&str> {
    let (unknown, expected) = problem.split(", in: ").next()?.split_once("unknown ")?.1.split_once(", expected ")?;
    let words = expected.split([',', ' ', '`']).filter(|word| !matches!(*word, "" | "one" | "of" | "or"));
    text::find_closest_match(unknown.split('`').nth(1)?, words)
}

fn suggest_fix(problem: &str) -> String {
    if let Some(word) = suggest_spelling(problem) {
        return format!("Write `{word}`.");
    }
    // The YAML parser's messages for an unquoted `*.sql` and for an unquoted value with a colon.
    let needs_quotes = ["unknown anchor", "mapping values"].iter().any(|message| problem.contains(message));
    if needs_quotes { "Put the value in quotes." } else { "Correct the file." }.into()
}
