//! Escapes untrusted text for terminals, CI logs and Markdown.

/// Escapes `text` for a terminal or a CI log, disabling control codes, bidirectional overrides and workflow commands.
pub fn escape_terminal(text: &str) -> String {
    let sanitize_character = |character: char| match character {
        '\n' | '\t' => Some(character),
        '\r' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        character if character.is_control() => Some('\u{fffd}'),
        character => Some(character),
    };
    let sanitized: String = text.chars().filter_map(sanitize_character).collect();

    let escape_workflow_command = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ":\u{200b}:", 1) } else { line.to_owned() }
    };
    sanitized.split('\n').map(escape_workflow_command).collect::<Vec<_>>().join("\n").replace("##[", "#\u{200b}#[")
}

/// Escapes `text` as one line of Markdown in which only code spans keep their meaning.
pub fn escape_markdown(text: &str) -> String {
    let line = to_single_line(text);
    let pieces: Vec<&str> = line.split('`').collect();
    let has_paired_backticks = pieces.len() % 2 == 1 && !line.contains("``");
    if !has_paired_backticks {
        return escape_inline_syntax(&line);
    }

    let escape_piece = |(index, piece): (usize, &&str)| {
        if index % 2 == 1 { format_code_span(piece) } else { escape_inline_syntax(piece) }
    };
    pieces.iter().enumerate().map(escape_piece).collect()
}

/// Escapes `text` for a Markdown table cell, which a `|` would end even inside a code span.
pub fn escape_table_cell(text: &str) -> String {
    escape_inline_syntax(&to_single_line(text))
}

/// Formats `code` as inline code, with a delimiter longer than any run of backticks in it.
pub fn format_code_span(code: &str) -> String {
    let code = escape_markers(&to_single_line(code));
    let delimiter = "`".repeat(measure_longest_backtick_run(&code) + 1);
    let padding = if code.contains('`') || code.is_empty() { " " } else { "" };
    format!("{delimiter}{padding}{code}{padding}{delimiter}")
}

/// Formats `code` as a fenced block with the info string `info`. The fence is longer than any run of backticks in it.
pub fn format_code_block(info: &str, code: &str) -> String {
    let fence = "`".repeat(measure_longest_backtick_run(code).max(2) + 1);
    format!("{fence}{info}\n{}\n{fence}", escape_markers(&escape_terminal(code)).trim_end_matches('\n'))
}

fn escape_inline_syntax(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Forges find mentions and references after undoing backslash escapes.
            '@' | '#' => escaped.extend([character, '\u{200b}']),
            '/' if offset == 0 => escaped.push_str("&#47;"),
            '-' | '+' | '=' if offset == 0 => escaped.extend(['\\', character]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            character => escaped.push(character),
        }
    }
    escaped
}

fn to_single_line(text: &str) -> String {
    escape_terminal(text).replace(['\n', '\t'], " ")
}

/// Breaks forged Tribunal markers in `code`. Markers are parsed from a comment's source, including its code fences.
fn escape_markers(code: &str) -> String {
    code.replace("<!-- tribunal", "<!--\u{200b} tribunal")
}

fn measure_longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_escapes_mentions_images_html_and_quick_actions() {
        let escaped = escape_markdown("/merge @all ![x](http://h/p.png)\n<!-- tribunal:x --> `a@b`");
        assert_eq!(escaped, "&#47;merge @\u{200b}all !\\[x\\](http://h/p.png) &lt;!-- tribunal:x --&gt; `a@b`");
    }

    #[test]
    fn fences_are_longer_than_any_backtick_run() {
        assert_eq!(format_code_block("", "a\n````\nb"), "`````\na\n````\nb\n`````");
        assert_eq!(format_code_span("a`b"), "`` a`b ``");
    }

    #[test]
    fn terminal_output_has_no_control_code_or_workflow_command() {
        assert_eq!(escape_terminal("\x1b[2J\n  ::error::x"), "\u{fffd}[2J\n  :\u{200b}:error::x");
    }
}
