//! Classes, declared types and annotations.

use super::expression::Span;
use crate::syntax::node::Node;

/// Type arguments below this depth are dropped.
const MAX_TYPE_DEPTH: usize = 3;
/// Words in a type that do not name it.
const TYPE_MODIFIERS: &[&str] = &["mut", "dyn", "impl", "const", "final", "readonly", "extends", "chan", "typeof"];

#[derive(Debug, Default)]
pub struct Class {
    pub name: Box<str>,
    pub kind: ClassKind,
    /// Base classes, interfaces, mixins and embedded types.
    pub bases: Vec<TypeName>,
    pub fields: Vec<Field>,
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    /// A type with a fixed set of values.
    Enum,
}

#[derive(Debug, Default)]
pub struct Field {
    pub name: Box<str>,
    pub type_name: Option<TypeName>,
    pub annotations: Vec<Annotation>,
    /// The function that returns the initial value.
    pub initializer: Option<usize>,
    pub is_static: bool,
}

/// A decorator, annotation, attribute or struct tag.
#[derive(Debug, Clone)]
pub struct Annotation {
    /// The dotted name, without arguments.
    pub name: Vec<Box<str>>,
    pub span: Span,
}

impl Annotation {
    pub fn from_node(node: Node<'_>) -> Self {
        let text = node.get_text().trim_start_matches(['@', '#', '[']);
        let name_length = text.find(|character| !is_path_character(character)).unwrap_or(text.len());
        Self { name: split_path(&text[..name_length]), span: node.into() }
    }

    pub fn list_name_parts(&self) -> Vec<&str> {
        self.name.iter().map(|part| &**part).collect()
    }
}

/// A declared type. Pointers, references, arrays and nullability are dropped.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TypeName {
    /// The qualified name. It is never empty.
    pub path: Vec<Box<str>>,
    pub arguments: Vec<TypeName>,
}

impl TypeName {
    pub fn from_node(node: Node<'_>) -> Option<Self> {
        Self::parse(node.get_text(), 0)
    }

    pub fn from_name(name: &str) -> Self {
        Self { path: vec![name.into()], arguments: Vec::new() }
    }

    pub fn get_name(&self) -> &str {
        self.path.last().map_or("", |name| name)
    }

    pub fn list_name_parts(&self) -> Vec<&str> {
        self.path.iter().map(|part| &**part).collect()
    }

    /// Parses the first alternative of `text`. A union of string literals is named `enum`.
    fn parse(text: &str, depth: usize) -> Option<Self> {
        let mut rest = text.trim_start_matches([':', '|', ' ', '\n']);
        if rest.starts_with(['"', '\'']) && rest.contains('|') && rest.trim_end().ends_with(['"', '\'']) {
            return Some(Self::from_name("enum"));
        }

        let name = loop {
            let has_lifetime = rest.starts_with("&'");
            rest = rest.trim_start_matches(['*', '&', '[', ']', '(', '.', '?', '"', '\'', ' ', '\n']);
            let (word, after) = rest.split_at(rest.find(|next| !is_path_character(next)).unwrap_or(rest.len()));
            rest = after;
            if !has_lifetime && !TYPE_MODIFIERS.contains(&word) {
                break word;
            }
        };
        let path = split_path(name);
        if path.is_empty() || ["var", "any", "Any", "unknown", "Object", "interface", "func", "_"].contains(&name) {
            return None;
        }

        let argument_text = rest.strip_prefix(['<', '[']).filter(|_| depth < MAX_TYPE_DEPTH).unwrap_or_default();
        let arguments = split_arguments(argument_text).filter_map(|argument| Self::parse(argument, depth + 1));
        Some(Self { path, arguments: arguments.collect() })
    }
}

/// Splits `text` at the commas outside brackets, up to the first unmatched closing bracket.
fn split_arguments(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let arguments = text.split(move |character| {
        match character {
            '<' | '[' | '(' | '{' if depth >= 0 => depth += 1,
            '>' | ']' | ')' | '}' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    });
    arguments.filter(|argument| !argument.starts_with(']'))
}

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '.' | ':')
}

fn split_path(text: &str) -> Vec<Box<str>> {
    text.split(['.', ':']).filter(|part| !part.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_type(type_name: &TypeName) -> String {
        let arguments: Vec<_> = type_name.arguments.iter().map(format_type).collect();
        format!("{}({})", type_name.path.join("."), arguments.join(" "))
    }

    #[test]
    fn a_type_keeps_its_name_and_arguments() {
        for (text, expected) in [
            ("*sql.DB", "sql.DB()"),
            ("[]*Parcel", "Parcel()"),
            (": Parcel[] | null", "Parcel()"),
            ("&'a mut web::Path<(u32, u32)>", "web.Path(u32())"),
            ("Annotated[str, Query(max_length=5)]", "Annotated(str() Query())"),
            ("Map<String, List<Long>>", "Map(String() List(Long()))"),
            ("'asc' | 'desc'", "enum()"),
        ] {
            assert_eq!(format_type(&TypeName::parse(text, 0).unwrap()), expected, "{text}");
        }
        assert_eq!(TypeName::parse("interface{}", 0), None);
    }
}
