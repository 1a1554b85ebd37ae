//! The syntax tree of a shell script. It keeps commands and the flow of their output, and omits control flow.

use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Pipeline {
    pub commands: Vec<Command>,
    /// True if it follows `&&` or `||`.
    pub is_conditional: bool,
}

#[derive(Default)]
pub struct Command {
    /// The zero-based index of its first line.
    pub line_index: usize,
    pub kind: CommandKind,
    /// The assignments, name and arguments of a simple command, or the words that a compound command expands.
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The statement lists of a compound command.
    pub bodies: Vec<Vec<Pipeline>>,
}

#[derive(Default, PartialEq)]
pub enum CommandKind {
    #[default]
    Simple,
    /// A group, subshell or test.
    Group,
    /// A function definition, whose first word is its name.
    Function,
    /// An `if`, `case`, `while` or `until`, with the text of its first line.
    Branch(String),
    /// A `for` or `select`, whose first word is the variable.
    Loop,
}

pub enum Redirect {
    Input(Word),
    Output(Word),
    HereString(Word),
    /// The parser sets the body when it reaches the end of the line.
    Heredoc(Rc<OnceCell<Heredoc>>),
}

pub struct Heredoc {
    pub line_index: usize,
    pub body: Word,
}

#[derive(Default)]
pub struct Word {
    pub parts: Vec<Part>,
}

pub enum Part {
    /// Text without its quotes and escapes.
    Text(String),
    /// `$name`, or `${name…}` with the operator and operand in `modifier`.
    Variable { name: String, modifier: Word },
    /// `$(…)`, backticks or `<(…)`.
    Substitution(Vec<Pipeline>),
}

impl Word {
    pub fn push_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(previous)) => previous.push_str(text),
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    /// Returns the text in front of the first expansion.
    pub fn get_prefix(&self) -> &str {
        if let Some(Part::Text(text)) = self.parts.first() { text } else { "" }
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
