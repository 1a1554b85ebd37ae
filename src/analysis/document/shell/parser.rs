//! Parses the commands of POSIX shell and Bash.
//!
//! The tree-sitter grammar rejects about 3% of real scripts, so it cannot tell whether a change broke one.

use std::cell::OnceCell;
use std::rc::Rc;

use super::syntax::{Command, CommandKind, Heredoc, Pipeline, Redirect, Word, is_name_character};
use crate::analysis::document::SyntaxError;
use crate::verdict::LineRange;

const MAX_DEPTH: usize = 60;
/// Longer than every keyword.
const MAX_KEYWORD_BYTES: usize = 16;
const METACHARACTERS: [char; 10] = [' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>'];
const CLOSING_KEYWORDS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];
/// An operator precedes its prefixes.
const REDIRECT_OPERATORS: &[&str] = &["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">"];

pub type ParseResult<T> = Result<T, SyntaxError>;

struct PendingHeredoc {
    delimiter: String,
    is_quoted: bool,
    strips_tabs: bool,
    slot: Rc<OnceCell<Heredoc>>,
}

pub struct Parser<'t> {
    /// The text that is not consumed yet.
    pub rest: &'t str,
    pub line_index: usize,
    depth: usize,
    pending_heredocs: Vec<PendingHeredoc>,
}

/// Returns the top-level statements in front of the first error. The error covers its statement and all later lines.
pub fn parse_script(text: &str) -> (Vec<Pipeline>, Option<SyntaxError>) {
    let mut parser = Parser { rest: text, line_index: 0, depth: 0, pending_heredocs: Vec::new() };
    let mut pipelines = Vec::new();
    loop {
        parser.skip_lines();
        if parser.rest.is_empty() {
            return (pipelines, None);
        }
        let first_line = parser.line_index as u32 + 1;
        if let Err(error) = parser.parse_statement(&mut pipelines) {
            return (pipelines, Some(SyntaxError { lines: LineRange::new(first_line, u32::MAX), ..error }));
        }
    }
}

impl<'t> Parser<'t> {
    /// Creates a parser for `text`, which is enclosed in the text of this one and starts at `line_index`.
    pub fn create_nested<'n>(&self, text: &'n str, line_index: usize) -> Parser<'n> {
        Parser { rest: text, line_index, depth: self.depth, pending_heredocs: Vec::new() }
    }

    pub fn advance(&mut self, byte_count: usize) -> &'t str {
        let (consumed, rest) = self.rest.split_at(self.rest.ceil_char_boundary(byte_count));
        self.line_index += consumed.matches('\n').count();
        self.rest = rest;
        consumed
    }

    pub fn advance_while(&mut self, is_accepted: impl Fn(char) -> bool) -> &'t str {
        self.advance(self.rest.find(|character| !is_accepted(character)).unwrap_or(self.rest.len()))
    }

    /// Consumes `prefix` if the text starts with it.
    pub fn accept(&mut self, prefix: &str) -> bool {
        self.rest.starts_with(prefix) && !self.advance(prefix.len()).is_empty()
    }

    pub fn create_error(&self, expected: &str) -> SyntaxError {
        let actual = if self.rest.is_empty() {
            "the end of the text".to_owned()
        } else {
            format!("line {}", self.line_index + 1)
        };
        SyntaxError::new(self.line_index as u32 + 1, format!("expected {expected} at {actual}"))
    }

    pub fn expect(&mut self, token: &str) -> ParseResult<()> {
        if self.accept(token) { Ok(()) } else { Err(self.create_error(&format!("`{token}`"))) }
    }

    /// Runs `parse` one nesting level deeper.
    pub fn descend<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth >= MAX_DEPTH {
            return Err(self.create_error(&format!("at most {MAX_DEPTH} levels of nesting")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Skips spaces, line continuations and a comment.
    fn skip_spaces(&mut self) {
        while self.accept(" ") || self.accept("\t") || self.accept("\\\n") {}
        if self.rest.starts_with('#') {
            self.advance_while(|character| character != '\n');
        }
    }

    /// Also skips line breaks, and reads the heredocs that start after them.
    pub fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.accept("\n") {
            std::mem::take(&mut self.pending_heredocs).into_iter().for_each(|heredoc| self.read_heredoc(heredoc));
            self.skip_spaces();
        }
    }

    fn read_heredoc(&mut self, heredoc: PendingHeredoc) {
        let is_content = |line: &&str| {
            let line = if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line };
            // The parenthesis that ends a command substitution may follow the delimiter.
            !matches!(line.strip_prefix(&heredoc.delimiter), Some("" | "\n" | ")" | ")\n" | ")\"\n"))
        };
        let line_index = self.line_index;
        let text = self.advance(self.rest.split_inclusive('\n').take_while(is_content).map(str::len).sum());
        self.advance_while(|character| character == '\t');
        self.accept(&heredoc.delimiter);

        let mut body = Word::default();
        // The shell parses the expansions of a heredoc only when it runs the command.
        if heredoc.is_quoted || self.create_nested(text, line_index).parse_interpolated(&mut body, None).is_err() {
            body.push_text(text);
        }
        _ = heredoc.slot.set(Heredoc { line_index, body });
    }

    fn peek_keyword(&self) -> &'t str {
        let text = &self.rest[..self.rest.floor_char_boundary(MAX_KEYWORD_BYTES)];
        let word = text.split(METACHARACTERS).next().unwrap_or_default();
        word.strip_suffix('\\').filter(|_| text[word.len()..].starts_with('\n')).unwrap_or(word)
    }

    fn accept_keyword(&mut self, keyword: &str) -> bool {
        self.skip_spaces();
        self.peek_keyword() == keyword && self.accept(keyword)
    }

    fn is_at_list_end(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|token| self.rest.starts_with(token))
            || CLOSING_KEYWORDS.contains(&self.peek_keyword())
    }

    pub fn parse_list(&mut self) -> ParseResult<Vec<Pipeline>> {
        let mut pipelines = Vec::new();
        self.skip_lines();
        while !self.is_at_list_end() {
            self.descend(|parser| parser.parse_statement(&mut pipelines))?;
            self.skip_lines();
        }
        Ok(pipelines)
    }

    /// Parses a non-empty list into `command.bodies`, and returns which of `keywords` follows it.
    fn parse_body(&mut self, command: &mut Command, keywords: &[&'static str]) -> ParseResult<&'static str> {
        let body = self.parse_list()?;
        if body.is_empty() {
            return Err(self.create_error("a command"));
        }
        command.bodies.push(body);
        let keyword = keywords.iter().copied().find(|keyword| self.accept_keyword(keyword));
        keyword.ok_or_else(|| self.create_error(&format!("`{}`", keywords[0])))
    }

    /// Parses pipelines that `&&` and `||` join, and their terminator.
    fn parse_statement(&mut self, pipelines: &mut Vec<Pipeline>) -> ParseResult<()> {
        let mut pipeline = Pipeline::default();
        loop {
            while self.accept_keyword("!") {}
            pipeline.commands.push(self.parse_command()?);
            if self.accept("&&") || self.accept("||") {
                pipelines
                    .push(std::mem::replace(&mut pipeline, Pipeline { commands: Vec::new(), is_conditional: true }));
            } else if !self.accept("|&") && !self.accept("|") {
                break;
            }
            self.skip_lines();
        }
        pipelines.push(pipeline);
        let is_terminated =
            self.is_at_list_end() || self.rest.starts_with('\n') || self.accept(";") || self.accept("&");
        if is_terminated { Ok(()) } else { Err(self.create_error("the end of the command")) }
    }

    fn parse_command(&mut self) -> ParseResult<Command> {
        if self.accept_keyword("time") || self.accept_keyword("coproc") {
            self.accept_keyword("-p");
        }
        self.skip_spaces();
        let mut command = Command { line_index: self.line_index, kind: CommandKind::Group, ..Command::default() };
        if !self.parse_compound_command(&mut command)? {
            command.kind = CommandKind::Simple;
        }

        loop {
            self.skip_spaces();
            if let Some(redirect) = self.parse_redirect()? {
                command.redirects.push(redirect);
            } else if command.kind != CommandKind::Simple {
                return Ok(command);
            } else if command.words.is_empty() && self.is_at_list_end() {
                break;
            } else if let Some(word) = self.parse_word()? {
                command.words.push(word);
            } else if command.words.len() == 1 && self.rest.starts_with('(') {
                self.parse_function_body(&mut command)?;
            } else {
                break;
            }
        }
        if command.words.is_empty() && command.redirects.is_empty() {
            return Err(self.create_error("a command"));
        }
        Ok(command)
    }

    /// Returns false, and consumes nothing, if the text starts with a simple command.
    fn parse_compound_command(&mut self, command: &mut Command) -> ParseResult<bool> {
        if let Some(expression) = self.parse_arithmetic()? {
            command.words.push(expression);
            return Ok(true);
        }
        if self.accept("(") {
            command.bodies.push(self.parse_list()?);
            return self.expect(")").map(|()| true);
        }

        let keyword = self.peek_keyword();
        if ["if", "while", "until", "case"].contains(&keyword) {
            command.kind = CommandKind::Branch(self.rest.chars().take_while(|c| *c != '\n').take(200).collect());
        } else if !["{", "[[", "for", "select", "function", "@test"].contains(&keyword) {
            return Ok(false);
        }
        self.advance(keyword.len());
        match keyword {
            "{" => drop(self.parse_body(command, &["}"])?),
            "[[" => self.parse_test(command)?,
            "if" => self.parse_if(command)?,
            "case" => self.parse_case(command)?,
            "for" | "select" => self.parse_for(command)?,
            "while" | "until" => {
                self.parse_body(command, &["do"])?;
                self.parse_body(command, &["done"])?;
            }
            _ => {
                command.words.push(self.expect_word()?);
                self.parse_function_body(command)?;
            }
        }
        Ok(true)
    }

    fn expect_word(&mut self) -> ParseResult<Word> {
        self.skip_spaces();
        self.parse_word()?.ok_or_else(|| self.create_error("a word"))
    }

    fn parse_function_body(&mut self, command: &mut Command) -> ParseResult<()> {
        self.skip_spaces();
        if self.accept("(") {
            self.skip_spaces();
            self.expect(")")?;
        }
        self.skip_lines();
        let commands = vec![self.descend(Self::parse_command)?];
        command.kind = CommandKind::Function;
        command.bodies.push(vec![Pipeline { commands, is_conditional: false }]);
        Ok(())
    }

    fn parse_test(&mut self, command: &mut Command) -> ParseResult<()> {
        loop {
            self.skip_lines();
            if self.accept_keyword("]]") {
                return Ok(());
            }
            match self.parse_word()? {
                Some(word) => command.words.push(word),
                None if self.rest.is_empty() => return Err(self.create_error("`]]`")),
                // In a regular expression, `#` may follow an operator.
                None => drop(self.advance(if self.rest[1..].starts_with('#') { 2 } else { 1 })),
            }
        }
    }

    fn parse_if(&mut self, command: &mut Command) -> ParseResult<()> {
        loop {
            self.parse_body(command, &["then"])?;
            match self.parse_body(command, &["fi", "elif", "else"])? {
                "fi" => return Ok(()),
                "else" => return self.parse_body(command, &["fi"]).map(drop),
                _ => {}
            }
        }
    }

    fn parse_for(&mut self, command: &mut Command) -> ParseResult<()> {
        command.kind = CommandKind::Loop;
        self.skip_spaces();
        command.words.push(self.parse_arithmetic()?.map_or_else(|| self.expect_word(), Ok)?);
        self.skip_lines();
        if self.accept_keyword("in") {
            self.skip_spaces();
            while let Some(word) = self.parse_word()? {
                command.words.push(word);
                self.skip_spaces();
            }
        }
        self.accept(";");
        self.skip_lines();
        if self.accept_keyword("{") {
            return self.parse_body(command, &["}"]).map(drop);
        }
        self.expect("do")?;
        self.parse_body(command, &["done"]).map(drop)
    }

    fn parse_case(&mut self, command: &mut Command) -> ParseResult<()> {
        command.words.push(self.expect_word()?);
        self.skip_lines();
        self.expect("in")?;
        loop {
            self.skip_lines();
            if self.accept_keyword("esac") {
                return Ok(());
            }
            self.accept("(");
            loop {
                command.words.push(self.expect_word()?);
                self.skip_spaces();
                if !self.accept("|") {
                    break;
                }
            }
            self.expect(")")?;
            command.bodies.push(self.parse_list()?);
            if !(self.accept(";;&") || self.accept(";;") || self.accept(";&")) {
                return self.expect("esac");
            }
        }
    }

    fn parse_redirect(&mut self) -> ParseResult<Option<Redirect>> {
        let after_descriptor = self.rest.trim_start_matches(|character: char| character.is_ascii_digit());
        let after_name =
            self.rest.strip_prefix('{').and_then(|name| name.trim_start_matches(is_name_character).strip_prefix('}'));
        let text = after_name.unwrap_or(after_descriptor);
        let is_substitution = text.starts_with("<(") || text.starts_with(">(");
        let Some(operator) =
            REDIRECT_OPERATORS.iter().find(|operator| !is_substitution && text.starts_with(**operator))
        else {
            return Ok(None);
        };
        self.advance(self.rest.len() - text.len() + operator.len());
        self.skip_spaces();

        let source = self.rest;
        let word = self.expect_word()?;
        Ok(Some(match *operator {
            "<<<" => Redirect::HereString(word),
            "<<" | "<<-" => {
                let source = &source[..source.len() - self.rest.len()];
                let delimiter = source.replace(['\'', '"', '\\'], "");
                let is_quoted = delimiter != source;
                let slot = Rc::default();
                let strips_tabs = *operator == "<<-";
                self.pending_heredocs.push(PendingHeredoc {
                    delimiter,
                    is_quoted,
                    strips_tabs,
                    slot: Rc::clone(&slot),
                });
                Redirect::Heredoc(slot)
            }
            "<" | "<&" | "<>" => Redirect::Input(word),
            _ => Redirect::Output(word),
        }))
    }
}
