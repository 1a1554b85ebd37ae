//! Splits a POSIX shell command into its simple commands.

use std::ops::Range;

/// A simple command, and the syntax around it that decides what becomes of its exit status.
#[derive(Debug, Default)]
pub struct SimpleCommand<'a> {
    /// Byte offsets in the source.
    pub span: Range<usize>,
    /// The file name of the program. Empty when the command only assigns variables.
    pub program: &'a str,
    /// The operator that follows, such as `|` or `||`. Empty at the end of the source.
    pub terminator: &'a str,
    /// The index of the first command of its pipeline.
    pub pipeline_start: usize,
    /// `if`, `elif`, `while`, `until` or `!`, when the command is part of such a condition.
    pub condition: Option<&'a str>,
    pub is_background: bool,
}

/// The indexes of the first commands of the current and-or list and pipeline, at one level of nesting.
#[derive(Clone, Copy, Default)]
struct NestingScope {
    list_start: usize,
    pipeline_start: usize,
}

const OPERATORS: &[&str] = &["&&", "||", "|", "&", ";", "\n", "(", ")"];
/// Here-documents, and the extensions that shells split differently.
const UNSUPPORTED_OPERATORS: &[&str] = &["<<", "&>", "|&", "(("];
const UNSUPPORTED_KEYWORDS: &[&str] = &["case", "function", "select", "[["];
const MAX_NESTING_DEPTH: usize = 32;

/// Returns `None` for invalid syntax, here-documents, `case`, function definitions and shell extensions.
pub fn parse_commands(source: &str) -> Option<Vec<SimpleCommand<'_>>> {
    let mut commands: Vec<SimpleCommand> = Vec::new();
    let mut outer_scopes = Vec::new();
    let mut scope = NestingScope::default();
    let mut condition = None;
    let mut is_in_command = false;
    // True in the header of a `for` loop and in the redirections of a compound command.
    let mut is_skipping_words = false;
    for span in tokenize(source)? {
        let token = &source[span.clone()];
        let is_operator = OPERATORS.contains(&token);
        let start_scope = NestingScope { list_start: commands.len(), pipeline_start: commands.len() };
        if is_in_command {
            let command = commands.last_mut()?;
            if !is_operator {
                command.span.end = span.end;
                if command.program.is_empty() {
                    command.program = get_program_name(token);
                }
                continue;
            }
            if token == "(" {
                return None;
            }
            command.terminator = token;
        } else if is_skipping_words && !is_operator && !["do", "then", "}", "fi", "done"].contains(&token) {
            continue;
        }
        is_in_command = false;
        is_skipping_words = false;
        match token {
            "|" => {}
            "&&" | "||" | ";" | "\n" | "&" => {
                if token == "&" {
                    commands[scope.list_start..].iter_mut().for_each(|command| command.is_background = true);
                }
                let list_start = if token.len() == 2 { scope.list_start } else { commands.len() };
                scope = NestingScope { list_start, ..start_scope };
                condition = condition.filter(|keyword| *keyword != "!");
            }
            "(" | "{" | "if" | "while" | "until" | "for" => {
                outer_scopes.push(std::mem::replace(&mut scope, start_scope));
                is_skipping_words = token == "for";
                if ["if", "while", "until"].contains(&token) {
                    condition = Some(token);
                }
            }
            ")" | "}" | "fi" | "done" => {
                scope = outer_scopes.pop()?;
                is_skipping_words = true;
            }
            "elif" | "!" => condition = condition.or(Some(token)),
            "then" | "else" | "do" => condition = None,
            _ if UNSUPPORTED_KEYWORDS.contains(&token) => return None,
            _ => {
                is_in_command = true;
                let program = get_program_name(token);
                let pipeline_start = scope.pipeline_start;
                commands.push(SimpleCommand { span, program, pipeline_start, condition, ..SimpleCommand::default() });
            }
        }
    }
    outer_scopes.is_empty().then_some(commands)
}

/// Returns an empty string when `word` is a variable assignment.
fn get_program_name(word: &str) -> &str {
    if word.contains('=') { "" } else { word.rsplit('/').next().unwrap_or(word) }
}

/// Returns the span of each word and operator.
fn tokenize(source: &str) -> Option<Vec<Range<usize>>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut offset = 0;
    while offset < source.len() {
        let rest = &source[offset..];
        let is_continued = || spans.last().is_some_and(|span| ["|", "&&", "||"].contains(&&source[span.clone()]));
        if rest.starts_with([' ', '\t']) || rest.starts_with('\n') && is_continued() {
            offset += 1;
        } else if rest.starts_with("\\\n") {
            offset += 2;
        } else if rest.starts_with('#') {
            offset += rest.find('\n').unwrap_or(rest.len());
        } else {
            let length = measure_token(rest.as_bytes())?;
            spans.push(offset..offset + length);
            offset += length;
        }
    }
    Some(spans)
}

/// Returns the length in bytes of the word or operator at the start of `source`.
fn measure_token(source: &[u8]) -> Option<usize> {
    let mut offset = 0;
    while offset < source.len() {
        let rest = &source[offset..];
        if UNSUPPORTED_OPERATORS.iter().any(|operator| rest.starts_with(operator.as_bytes())) {
            return None;
        }
        if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(operator.as_bytes())) {
            return Some(if offset == 0 { operator.len() } else { offset });
        }
        offset += match rest {
            [b' ' | b'\t', ..] => break,
            [b'>' | b'<', b'&', ..] | [b'>', b'|', ..] => 2,
            _ => measure_word_part(rest, false, 0)?,
        };
    }
    Some(offset)
}

/// Returns the length of the quotation, substitution, escape sequence or single byte at the start of `source`.
fn measure_word_part(source: &[u8], is_double_quoted: bool, depth: usize) -> Option<usize> {
    let (mut offset, closer) = match source {
        _ if depth > MAX_NESTING_DEPTH => return None,
        [b'\\', _, ..] => return Some(2),
        [b'\'', rest @ ..] if !is_double_quoted => return Some(rest.iter().position(|byte| *byte == b'\'')? + 2),
        [b'$', b'(', ..] => (2, b')'),
        [b'$', b'{', ..] => (2, b'}'),
        [b'(', ..] if !is_double_quoted => (1, b')'),
        [quote @ (b'"' | b'`'), ..] => (1, *quote),
        _ => return Some(1),
    };
    while *source.get(offset)? != closer {
        offset += measure_word_part(&source[offset..], closer == b'"', depth + 1)?;
    }
    Some(offset + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_source(source: &str) -> Option<Vec<&str>> {
        Some(parse_commands(source)?.into_iter().map(|command| &source[command.span]).collect())
    }

    #[test]
    fn splits_on_operators_outside_quotes_substitutions_and_comments() {
        let source = "A=1 a 'x|y' \"it's $(b \")\" | c)\" 2>&1 |\n tee é # d | e\nfor f in g; do (h \\; $f) >i; done";
        let expected = ["A=1 a 'x|y' \"it's $(b \")\" | c)\" 2>&1", "tee é", "h \\; $f"];
        assert_eq!(split_source(source).unwrap(), expected);
    }

    #[test]
    fn rejects_unsupported_syntax() {
        for source in ["a 'b", "(a", "a)", "a <<END\nb | c\nEND", "f() { a; }; f", "case a in a) b;; esac"] {
            assert_eq!(split_source(source), None, "{source}");
        }
    }

    proptest::proptest! {
        #[test]
        fn parses_arbitrary_source_without_panic(source in r#"([aé!#$&|;(){}<>'"`\\ \n]|if |fi |for |done ){0,24}"#) {
            for command in split_source(&source).unwrap_or_default() {
                proptest::prop_assert!(!command.is_empty());
            }
        }
    }
}
