//! Reads a Dockerfile as two documents: the instructions of its final stage, and the commands of every stage.

use std::sync::LazyLock;

use regex::Regex;

use super::node::{Entry, Location, Node};
use super::shell::Interpreter;
use super::{Document, DocumentSet, Format, SyntaxError};
use crate::verdict::LineRange;

const KEYWORDS: &str = "\
    add arg cmd copy entrypoint env expose from healthcheck label maintainer onbuild run shell stopsignal user volume \
    workdir";

static HEREDOC_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[ \t])[0-9]?<<-?["']?([A-Za-z_][A-Za-z0-9_]*)"#).expect("the pattern is a constant")
});

struct Instruction {
    /// In lower case.
    keyword: String,
    /// Continued lines are joined with a backslash and a line break, and heredocs follow.
    arguments: String,
    lines: LineRange,
}

pub fn read_dockerfile(path: &str, text: &str) -> DocumentSet {
    let (instructions, mut errors) = split_instructions(text);
    let mut interpreter = Interpreter::new(&Location::new(path, 1));
    let mut stages: Vec<Vec<Entry>> = Vec::new();
    // PowerShell and cmd have another syntax.
    let is_windows = ["powershell", "pwsh", "servercore", "nanoserver"].iter().any(|word| {
        instructions.iter().any(|step| ["from", "shell"].contains(&&*step.keyword) && step.arguments.contains(word))
    });

    for Instruction { keyword, arguments, lines } in &instructions {
        let location = Location::new(path, lines.start);
        if keyword == "from" {
            stages.push(find_parent_stage(&stages, arguments).cloned().unwrap_or_default());
        }
        match stages.last_mut() {
            Some(stage) => {
                stage.retain(|(key, _)| keyword != "user" || &**key != "user");
                stage.push((keyword.as_str().into(), Node::from_text(arguments.trim(), location.clone())));
            }
            None if keyword != "arg" => errors.push(SyntaxError::new(lines.start, "expected `FROM`")),
            None => {}
        }
        let script = convert_to_script(keyword, arguments).filter(|_| !is_windows);
        let error = script.and_then(|script| interpreter.run_script(&script, &location));
        errors.extend(
            error
                .filter(|_| keyword == "run")
                .map(|_| SyntaxError { lines: *lines, message: "the `RUN` command is not valid shell".into() }),
        );
    }

    let final_stage = stages.pop().unwrap_or_default();
    let location = final_stage.last().map_or_else(|| Location::new(path, 1), |(_, node)| node.location.clone());
    let image = Document::new(Format::Dockerfile, String::new(), Node::from_entries(final_stage, location));
    let mut set = DocumentSet { documents: vec![image, interpreter.into_document()], errors: Vec::new() };
    set.add_errors(path, errors);
    set
}

/// Returns the earlier stage that the `FROM` instruction with `arguments` extends.
fn find_parent_stage<'s>(stages: &'s [Vec<Entry>], arguments: &str) -> Option<&'s Vec<Entry>> {
    let image = arguments.split_whitespace().find(|word| !word.starts_with("--"))?;
    stages.iter().rfind(|stage| {
        let from = stage.iter().rfind(|(key, _)| &**key == "from").and_then(|(_, node)| node.as_text());
        from.is_some_and(|from| from.split_whitespace().skip(1).last() == Some(image))
    })
}

/// Returns the shell code that has the effect of an instruction.
fn convert_to_script(keyword: &str, arguments: &str) -> Option<String> {
    match keyword {
        "env" | "arg" => Some(match arguments.split_once([' ', '=']) {
            Some((name, value)) if !arguments[name.len()..].starts_with('=') && name != "\\" => {
                format!("{name}={}", value.trim())
            }
            _ => format!("export {arguments}"),
        }),
        "add" | "copy" => Some(format!("{} {arguments}", keyword.to_ascii_uppercase())),
        "run" | "cmd" | "entrypoint" => {
            if let Ok(words) = serde_json::from_str::<Vec<String>>(&arguments.replace("\\\n", " ")) {
                return shlex::try_join(words.iter().map(String::as_str)).ok();
            }
            // Options such as `--mount` are blanked in place, to keep line numbers.
            let mut script = String::new();
            let mut rest = arguments;
            while rest.starts_with([' ', '\t']) || rest.starts_with("--") || rest.starts_with("\\\n") {
                let (word, remainder) = rest.split_at(
                    rest.find(char::is_whitespace).map_or(rest.len(), |end| rest.ceil_char_boundary(end + 1)),
                );
                script += if word.ends_with('\n') { "\\\n" } else { "" };
                rest = remainder;
            }
            Some(script + if rest.starts_with("<<") && !rest.lines().next()?.contains(' ') { "sh " } else { "" } + rest)
        }
        _ => None,
    }
}

fn split_instructions(text: &str) -> (Vec<Instruction>, Vec<SyntaxError>) {
    let is_escape_directive = |line: &str| line.replace(' ', "").eq_ignore_ascii_case("#escape=`");
    let escape = if text.lines().take(5).any(is_escape_directive) { '`' } else { '\\' };
    // A custom frontend may define more instructions.
    let has_custom_frontend = text.lines().take(5).any(|line| {
        let frontend = line.strip_prefix('#').and_then(|comment| comment.trim_start().strip_prefix("syntax"));
        frontend.is_some_and(|frontend| !frontend.contains("docker/dockerfile"))
    });
    let is_ignored = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');

    let mut instructions = Vec::new();
    let mut errors = Vec::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((start_line, mut line)) = lines.find(|(_, line)| !is_ignored(line)) {
        let mut end_line = start_line;
        let mut source = String::new();
        while let Some(content) = if is_ignored(line) { Some("") } else { line.trim_end().strip_suffix(escape) } {
            source.extend([content, "\\\n"]);
            let Some(next) = lines.next() else {
                line = "";
                break;
            };
            (end_line, line) = next;
        }
        source += line;

        let (keyword, arguments) = source
            .trim_start()
            .split_at(source.trim_start().find([' ', '\t', '\\']).unwrap_or(source.trim_start().len()));
        let (keyword, mut arguments) =
            (keyword.to_ascii_lowercase(), arguments.trim_start_matches([' ', '\t']).to_owned());
        let accepts_heredoc = ["run", "copy", "add"].contains(&keyword.as_str()) && source.contains("<<");
        let heredocs = accepts_heredoc.then(|| HEREDOC_START.captures_iter(&source)).into_iter().flatten();
        // Docker ignores `<<` inside a quoted string.
        let is_unquoted =
            |offset: usize| ['"', '\''].iter().all(|quote| source[..offset].matches(*quote).count() % 2 == 0);
        for heredoc in heredocs.filter(|heredoc| is_unquoted(heredoc.get_match().start())) {
            let is_closed = lines.by_ref().any(|(line_number, line)| {
                end_line = line_number;
                arguments.extend(["\n", line]);
                line.trim_start_matches('\t') == &heredoc[1]
            });
            errors.extend((!is_closed).then(|| SyntaxError::new(start_line, "the heredoc has no end").extend_to_end()));
        }

        let lines = LineRange::new(start_line, end_line);
        if !KEYWORDS.split(' ').any(|known| known == keyword) {
            errors.extend((!has_custom_frontend).then(|| SyntaxError { lines, message: "unknown instruction".into() }));
        } else if arguments.trim().is_empty() {
            errors.push(SyntaxError { lines, message: "the instruction has no arguments".into() });
        } else {
            instructions.push(Instruction { keyword, arguments, lines });
        }
    }
    (instructions, errors)
}
