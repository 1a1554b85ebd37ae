//! Reads a shell script as a sequence of commands.

mod data;
mod interpreter;
mod parser;
mod programs;
mod syntax;
mod words;

pub(super) use self::interpreter::Interpreter;
use super::{Document, Location, SyntaxError};

pub fn find_syntax_error(text: &str) -> Option<SyntaxError> {
    parser::parse_script(text).1
}

/// Reads the part of `text` that parses. Its first line is at `origin`.
pub(super) fn read_script(text: &str, origin: &Location) -> Document {
    let mut interpreter = Interpreter::new(origin);
    interpreter.run_script(text, origin);
    interpreter.into_document()
}
