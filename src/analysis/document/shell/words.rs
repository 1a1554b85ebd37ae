//! Parses the words of a shell command: quotes, variables and substitutions.

use super::parser::{ParseResult, Parser};
use super::syntax::{Part, Word, is_name_character};

/// The longest arithmetic expression that is told apart from two subshells.
const MAX_ARITHMETIC_BYTES: usize = 2000;

impl Parser<'_> {
    /// Returns `None` if the text starts with an operator or is empty.
    pub fn parse_word(&mut self) -> ParseResult<Option<Word>> {
        let mut word = Word::default();
        let start_length = self.rest.len();
        loop {
            let previous = if let Some(Part::Text(text)) = word.parts.last() { text.bytes().last() } else { None };
            match (self.rest.as_bytes(), previous) {
                ([b'<' | b'>', b'(', ..], _) => {
                    self.advance(2);
                    self.parse_substitution(&mut word)?;
                }
                ([b'(', ..], Some(b'=')) => self.descend(|parser| parser.parse_array(&mut word))?,
                ([b'(', rest @ ..], Some(b'?' | b'*' | b'+' | b'@' | b'!')) if !rest.starts_with(b")") => {
                    self.advance(1);
                    self.parse_enclosed(&mut word, ")", false)?;
                }
                ([] | [b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>', ..], _) => break,
                _ => self.parse_unquoted_part(&mut word)?,
            }
        }
        Ok((self.rest.len() < start_length).then_some(word))
    }

    /// Parses `((…))`. Returns `None`, and consumes nothing, if the text starts with anything else.
    pub fn parse_arithmetic(&mut self) -> ParseResult<Option<Word>> {
        let Some(text) = self.rest.strip_prefix("((") else { return Ok(None) };
        let mut open_count = 1;
        let end = text.bytes().take(MAX_ARITHMETIC_BYTES).position(|byte| {
            open_count += i32::from(byte == b'(') - i32::from(byte == b')');
            open_count == 0
        });
        if !end.is_some_and(|end| text[end..].starts_with("))")) {
            return Ok(None);
        }
        let mut expression = Word::default();
        self.advance(1);
        self.parse_enclosed(&mut expression, ")", true)?;
        Ok(Some(expression))
    }

    /// Parses the text of a double-quoted string through `terminator`, or all the text of a heredoc.
    pub fn parse_interpolated(&mut self, word: &mut Word, terminator: Option<&str>) -> ParseResult<()> {
        while !terminator.map_or(self.rest.is_empty(), |terminator| self.accept(terminator)) {
            match self.rest.as_bytes() {
                [] => return Err(self.create_error("a closing quotation mark")),
                [b'\\', b'\n', ..] => drop(self.advance(2)),
                [b'\\', b'$' | b'`' | b'"' | b'\\', ..] => word.push_text(&self.advance(2)[1..]),
                [b'$' | b'`', ..] => self.descend(|parser| parser.parse_expansion(word, true))?,
                _ => word.push_text(self.advance(1)),
            }
        }
        Ok(())
    }

    /// Parses one character, escape, quoted string or expansion.
    fn parse_unquoted_part(&mut self, word: &mut Word) -> ParseResult<()> {
        match self.rest.as_bytes() {
            [b'\\', b'\n', ..] => drop(self.advance(2)),
            [b'\\', ..] => word.push_text(&self.advance(2)[1..]),
            [b'\'', ..] => {
                self.advance(1);
                word.push_text(self.advance_while(|character| character != '\''));
                self.expect("'")?;
            }
            [b'$', b'\'', ..] => {
                self.advance(2);
                while !self.rest.is_empty() && !self.rest.starts_with('\'') {
                    word.push_text(self.advance(if self.rest.starts_with('\\') { 2 } else { 1 }));
                }
                self.expect("'")?;
            }
            [b'"', ..] => {
                self.advance(1);
                self.parse_interpolated(word, Some("\""))?;
            }
            [b'$' | b'`', ..] => self.descend(|parser| parser.parse_expansion(word, false))?,
            _ => word.push_text(self.advance(1)),
        }
        Ok(())
    }

    fn parse_array(&mut self, word: &mut Word) -> ParseResult<()> {
        self.advance(1);
        self.skip_lines();
        while let Some(element) = self.parse_word()? {
            word.parts.extend(element.parts);
            word.push_text(" ");
            self.skip_lines();
        }
        self.expect(")")
    }

    /// Parses text through `closing`, in which spaces and operators are literal.
    fn parse_enclosed(&mut self, word: &mut Word, closing: &str, is_quoted: bool) -> ParseResult<()> {
        while !self.accept(closing) {
            if self.rest.is_empty() {
                return self.expect(closing);
            } else if closing == ")" && self.accept("(") {
                self.descend(|parser| parser.parse_enclosed(word, closing, is_quoted))?;
            } else if is_quoted && self.is_at_apostrophe() {
                word.push_text(self.advance(1));
            } else {
                self.parse_unquoted_part(word)?;
            }
        }
        Ok(())
    }

    /// True at a single quote that has no partner on its line, as in `"${name:-it's}"`.
    fn is_at_apostrophe(&self) -> bool {
        self.rest.strip_prefix('\'').is_some_and(|text| text.matches(['\'', '\n']).next() != Some("'"))
    }

    fn parse_expansion(&mut self, word: &mut Word, is_quoted: bool) -> ParseResult<()> {
        if self.accept("`") {
            return self.parse_backticks(word, is_quoted);
        }
        self.advance(1);
        if let Some(modifier) = self.parse_arithmetic()? {
            word.parts.push(Part::Variable { name: "number".into(), modifier });
            return Ok(());
        }
        if self.accept("(") {
            return self.parse_substitution(word);
        }

        let has_braces = self.accept("{");
        let is_special = self.rest.starts_with(['@', '*', '#', '?', '$', '!', '-']) && !has_braces;
        let name = if is_special { self.advance(1) } else { self.advance_while(is_name_character) }.to_owned();
        let mut modifier = Word::default();
        if has_braces {
            self.parse_enclosed(&mut modifier, "}", is_quoted)?;
        } else if name.is_empty() {
            word.push_text("$");
            return Ok(());
        }
        word.parts.push(Part::Variable { name, modifier });
        Ok(())
    }

    fn parse_substitution(&mut self, word: &mut Word) -> ParseResult<()> {
        word.parts.push(Part::Substitution(self.parse_list()?));
        self.expect(")")
    }

    fn parse_backticks(&mut self, word: &mut Word, is_quoted: bool) -> ParseResult<()> {
        let line_index = self.line_index;
        let mut code = String::new();
        while !self.accept("`") {
            code += match self.rest.as_bytes() {
                [] => return self.expect("`"),
                [b'\\', b'$' | b'`' | b'\\', ..] => &self.advance(2)[1..],
                [b'\\', b'"', ..] if is_quoted => &self.advance(2)[1..],
                _ => self.advance(1),
            };
        }
        // The shell parses this code only when it runs it, so an error is not the script's.
        let pipelines = self.create_nested(&code, line_index).parse_list().unwrap_or_default();
        word.parts.push(Part::Substitution(pipelines));
        Ok(())
    }
}
