//! Parser workarounds for Ruby.

use crate::syntax::workarounds::{Workaround, prepend_to_whitespace};

pub const WORKAROUNDS: &[Workaround] = &[
    // An endless method whose body is a call without parentheses.
    Workaround {
        pattern: concat!(
            r"\bdef [\w.]+[?!]?(?:\((?:[^()\n]|\([^()\n]*\))*\))?",
            r#"( = [@A-Za-z_][\w.:]*[?!]? (?:["'\w@$\[]|:\w|->|<<[~-]|[*&%]\w)[^\n]*\s*)"#
        ),
        rewrite: rewrite_endless_method,
    },
    // A logical operator at the start of a line.
    Workaround {
        pattern: r"\S[ \t]*(\r?\n[ \t])[ \t]*(?:\|\||&&|and\b|or\b)",
        rewrite: |text| prepend_to_whitespace('\\', text),
    },
    // A default before block-local variables.
    Workaround { pattern: r"->\s*\([^()\n;]*=[^()\n;]*(;)", rewrite: |_| ",".into() },
];

/// Adds parentheses to the call in `body`, which runs from the ` = ` of an endless method to the next line's token.
///
/// The closing parenthesis takes a byte of whitespace or of a final string. Without one, the call becomes the next
/// statement.
fn rewrite_endless_method(body: &str) -> String {
    const KEYWORDS: [&str; 12] =
        ["if", "unless", "while", "until", "rescue", "and", "or", "not", "do", "in", "case", "begin"];
    let line = body.trim_ascii_end();
    let whitespace = &body[line.len()..];
    let call = &line[" = ".len()..];
    let Some((callee, arguments)) = call.split_once(' ') else { return body.into() };
    if call.split(' ').take(2).any(|word| KEYWORDS.contains(&word)) {
        return body.into();
    }

    let (arguments, comment) = arguments.split_at(arguments.find(" # ").unwrap_or(arguments.len()));
    let is_complete = !arguments.ends_with([',', '(', '[', '{', '|', '\\'])
        && ['"', '\''].iter().all(|quote| comment.is_empty() || arguments.matches(*quote).count() % 2 == 0)
        && !arguments.contains("<<")
        && !arguments.contains(';')
        && !arguments.split(' ').any(|word| KEYWORDS.contains(&word));
    let shortened_string = arguments.strip_suffix('"').and_then(|text| text.strip_suffix(is_plain_character));

    match (comment.strip_prefix(' '), shortened_string) {
        (Some(comment), _) if is_complete => format!(" = {callee}({arguments}){comment}{whitespace}"),
        (None, _) if is_complete && whitespace.ends_with([' ', '\t']) => {
            format!(" = {callee}({arguments}{}", prepend_to_whitespace(')', whitespace))
        }
        (None, Some(text)) if is_complete && !text.ends_with('\\') => format!(" = {callee}({text}\"){whitespace}"),
        _ => format!("=0;{call}{whitespace}"),
    }
}

fn is_plain_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || ".!?".contains(character)
}

/// True if `lines` open a heredoc and do not close it.
pub fn has_open_heredoc(lines: &[&str]) -> bool {
    let is_open_heredoc = |opening: &str| {
        let name = opening.trim_start_matches(['~', '-', '"', '\'']);
        let name = name.split(|character: char| !character.is_alphanumeric() && character != '_').next();
        name.is_some_and(|name| !name.is_empty() && lines.iter().all(|line| line.trim() != name))
    };
    lines.iter().flat_map(|line| line.split("<<").skip(1)).any(is_open_heredoc)
}

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "def fail!(code) = raise Error, \"Code #{code}\"",
            "class A\n  def self.a(b) = log b\n\n  private def c() = warn :d, e\n  def f = g + 1\nend",
            "def a = puts \"b\"\n",
            "class A\n  def a = puts \"b\" # c\n  def d? = e 1\nend",
            "if a\n  && b\n  || c\n  d\nend",
            "f = ->(a = 1; b) {}",
            "def a(*, **, &) = b(*, **, &)\na => {b:}\nc = {b:}",
        ];
        assert_valid_syntax(Language::Ruby, &sources, "f(1 2))");
    }
}
