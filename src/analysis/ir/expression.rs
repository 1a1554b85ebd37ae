//! Expressions. They contain no control flow: `a && b` and `a ? b : c` are lowered to branches.

use super::types::TypeName;
use crate::syntax::node::Node;

/// An index into [`super::File::variables`].
pub type VariableId = usize;

/// The name of the argument that is a trailing block.
pub const BLOCK_ARGUMENT: &str = "&";

/// A range of bytes in the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn get_text(self, source: &str) -> &str {
        source.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node<'_>) -> Self {
        let bytes = node.get_byte_range();
        Self { start: bytes.start as u32, end: bytes.end as u32 }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Expression {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone, Default)]
pub enum Kind {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(i64),
    Text(Box<str>),
    /// A regular expression literal, with its flags inline.
    Regex(Box<str>),
    Variable(VariableId),
    /// A name that no scope in the file declares.
    Free(Box<str>),
    /// The receiver, as an instance of its base classes.
    Super,
    /// `members` of the module `specifier`. An empty specifier names the file itself.
    Import {
        specifier: Box<str>,
        members: Vec<Box<str>>,
    },
    Member(Box<Expression>, Box<str>),
    Index(Box<Expression>, Box<Expression>),
    /// One part of a destructured tuple. `is_status` marks an error or success flag, which holds no data.
    Element {
        tuple: Box<Expression>,
        index: usize,
        is_status: bool,
    },
    /// The current item of a collection. The number is an index into [`super::File::loops`].
    Item(Box<Expression>, usize),
    /// A call of a function, constructor or macro.
    Call(Box<Call>),
    Concatenation(Vec<Expression>),
    Operation(Operator, Vec<Expression>),
    List(Vec<Expression>),
    /// Named entries. An entry with no name is spread or has a computed key.
    Record(Vec<Argument>),
    /// An index into [`super::File::functions`].
    Function(usize),
    /// A class of this file.
    Class(Box<str>),
    /// A value with a declared type.
    Typed(Box<Expression>, Box<TypeName>),
}

#[derive(Debug, Clone)]
pub struct Call {
    pub callee: Expression,
    pub arguments: Vec<Argument>,
    pub is_awaited: bool,
}

/// An argument of a call, or an entry of a record.
#[derive(Debug, Clone)]
pub struct Argument {
    pub name: Option<Box<str>>,
    pub value: Expression,
    pub is_spread: bool,
    pub span: Span,
}

impl Argument {
    pub fn named(name: &str, value: Expression, span: impl Into<Span>) -> Self {
        Self { name: Some(name.into()), value, is_spread: false, span: span.into() }
    }

    pub fn spread(value: Expression) -> Self {
        Self { is_spread: true, ..value.into() }
    }
}

impl From<Expression> for Argument {
    fn from(value: Expression) -> Self {
        Self { name: None, span: value.span, value, is_spread: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Not,
    /// The first operand is in the second.
    In,
    /// One operand is a regular expression that matches the other.
    Match,
    /// Appends the second operand to the first.
    Append,
    /// A part of a string or list.
    Slice,
    /// Any other operator. Its result is a number or a boolean.
    Other,
}

impl Expression {
    pub fn new(kind: Kind, span: impl Into<Span>) -> Self {
        Self { kind, span: span.into() }
    }

    pub fn from_text(text: &str, span: impl Into<Span>) -> Self {
        Self::new(Kind::Text(text.into()), span)
    }

    pub fn from_number(node: Node<'_>) -> Self {
        Self::new(node.get_text().parse().map_or(Kind::Unknown, Kind::Number), node)
    }

    pub fn from_import(specifier: &str, members: &[&str], span: impl Into<Span>) -> Self {
        let members = members.iter().map(|&member| member.into()).collect();
        Self::new(Kind::Import { specifier: specifier.into(), members }, span)
    }

    /// Builds the operation for `symbol`, which has the meaning that it has in C unless it is a word.
    pub fn from_symbol(symbol: &str, operands: Vec<Self>, span: impl Into<Span>) -> Self {
        let span = span.into();
        let operator = match (symbol, &operands[..]) {
            ("-", [Self { kind: Kind::Number(number), .. }]) => return Self::new(Kind::Number(-number), span),
            ("!=" | "!==" | "is not", _) => return Self::from_symbol("==", operands, span).into_negation(),
            ("not in", _) => return Self::from_symbol("in", operands, span).into_negation(),
            ("!" | "not", _) => Operator::Not,
            ("==" | "===" | "is", _) => Operator::Equal,
            ("in", _) => Operator::In,
            ("+", [_, _]) => Operator::Add,
            ("-", [_, _]) => Operator::Subtract,
            ("*", [_, _]) => Operator::Multiply,
            ("/" | "//", _) => Operator::Divide,
            ("%", _) => Operator::Remainder,
            ("<", _) => Operator::Less,
            ("<=", _) => Operator::LessOrEqual,
            (">", _) => Operator::Greater,
            (">=", _) => Operator::GreaterOrEqual,
            _ => Operator::Other,
        };
        Self::new(Kind::Operation(operator, operands), span)
    }

    /// Builds a string from `parts`, merging adjacent literals.
    pub fn from_string_parts(parts: Vec<Self>, span: impl Into<Span>) -> Self {
        let mut merged: Vec<Self> = Vec::new();
        let mut literal = String::new();
        for part in parts {
            if let Kind::Text(text) = &part.kind {
                literal.push_str(text);
                continue;
            }
            if !literal.is_empty() {
                merged.push(Self::from_text(&std::mem::take(&mut literal), part.span));
            }
            merged.push(part);
        }

        let last = Self::from_text(&literal, span);
        if merged.is_empty() {
            return last;
        }
        let span = last.span;
        merged.extend((!literal.is_empty()).then_some(last));
        Self::new(Kind::Concatenation(merged), span)
    }

    /// Builds a literal from `node`, whose text may contain backslash escapes.
    pub fn from_escaped_text(node: Node<'_>) -> Self {
        Self::from_escaped_source(node.get_text(), node)
    }

    /// Builds a literal from `source`, which may contain backslash escapes.
    pub fn from_escaped_source(source: &str, span: impl Into<Span>) -> Self {
        let mut text = String::new();
        let mut characters = source.chars();
        while let Some(character) = characters.next() {
            match (character, (character == '\\').then(|| characters.next()).flatten()) {
                (_, Some('n')) => text.push('\n'),
                (_, Some('r')) => text.push('\r'),
                (_, Some('t')) => text.push('\t'),
                (_, Some(escaped @ ('\\' | '"' | '\'' | '`'))) | (escaped, None) => text.push(escaped),
                (_, Some(other)) => text.extend(['\\', other]),
            }
        }
        Self::from_text(&text, span)
    }

    pub fn into_member(self, name: &str, span: impl Into<Span>) -> Self {
        Self::new(Kind::Member(self.into(), name.into()), span)
    }

    pub fn into_index(self, key: Self, span: impl Into<Span>) -> Self {
        Self::new(Kind::Index(self.into(), key.into()), span)
    }

    pub fn into_call(self, arguments: Vec<Argument>, span: impl Into<Span>) -> Self {
        Self::new(Kind::Call(Call { callee: self, arguments, is_awaited: false }.into()), span)
    }

    pub fn into_slice(self, span: impl Into<Span>) -> Self {
        Self::new(Kind::Operation(Operator::Slice, vec![self]), span)
    }

    pub fn into_negation(self) -> Self {
        let span = self.span;
        Self::new(Kind::Operation(Operator::Not, vec![self]), span)
    }

    pub fn into_awaited(mut self) -> Self {
        if let Kind::Call(call) = &mut self.kind {
            call.is_awaited = true;
        }
        self
    }

    /// Adds the type that `type_node` names, if there is one.
    pub fn with_type(self, type_node: Option<Node<'_>>) -> Self {
        let Some(type_name) = type_node.and_then(TypeName::from_node) else { return self };
        let span = self.span;
        Self::new(Kind::Typed(self.into(), type_name.into()), span)
    }

    /// Visits this expression and then its operands.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            Kind::Member(operand, _) | Kind::Item(operand, _) | Kind::Typed(operand, _) => operand.walk(visit),
            Kind::Element { tuple, .. } => tuple.walk(visit),
            Kind::Index(object, key) => {
                object.walk(visit);
                key.walk(visit);
            }
            Kind::Call(call) => {
                call.callee.walk(visit);
                call.arguments.iter().for_each(|argument| argument.value.walk(visit));
            }
            Kind::Concatenation(operands) | Kind::Operation(_, operands) | Kind::List(operands) => {
                operands.iter().for_each(|operand| operand.walk(visit));
            }
            Kind::Record(entries) => entries.iter().for_each(|entry| entry.value.walk(visit)),
            _ => {}
        }
    }

    /// Visits the leaves of this expression. The second argument of `visit` is true for a callee.
    pub(super) fn walk_leaves_mut(&mut self, is_callee: bool, visit: &mut impl FnMut(&mut Self, bool)) {
        let mut walk_operand = |operand: &mut Self| operand.walk_leaves_mut(false, visit);
        match &mut self.kind {
            Kind::Member(operand, _) | Kind::Item(operand, _) | Kind::Typed(operand, _) => walk_operand(operand),
            Kind::Element { tuple, .. } => walk_operand(tuple),
            Kind::Index(object, key) => {
                walk_operand(object);
                walk_operand(key);
            }
            Kind::Call(call) => {
                call.arguments.iter_mut().for_each(|argument| walk_operand(&mut argument.value));
                call.callee.walk_leaves_mut(true, visit);
            }
            Kind::Concatenation(operands) | Kind::Operation(_, operands) | Kind::List(operands) => {
                operands.iter_mut().for_each(walk_operand);
            }
            Kind::Record(entries) => entries.iter_mut().for_each(|entry| walk_operand(&mut entry.value)),
            _ => visit(self, is_callee),
        }
    }
}
