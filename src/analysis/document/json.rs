//! Parses JSON, with or without comments, into nodes.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::node::{Location, Node, Value};
use super::{SyntaxError, placeholders};

/// Parses `text`, whose first line is at `origin`. Returns `None` if it has no value.
pub fn parse_value(text: &str, origin: &Location) -> Result<Option<Node>, SyntaxError> {
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &options)
        .map_err(|error| SyntaxError::new(error.line_display() as u32, error.kind().to_string()))?;

    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let locate_offset = |offset: usize| origin.add_lines(line_ends.partition_point(|end| *end < offset));
    Ok(parsed.value.map(|value| convert_value(value, &locate_offset)))
}

/// Like [`parse_value`], but accepts placeholders outside strings, and returns `None` for invalid text.
pub fn parse_template(text: &str, origin: &Location) -> Option<Node> {
    parse_value(text, origin).or_else(|_| parse_value(&placeholders::mask_placeholders(text), origin)).ok()?
}

fn convert_value(value: ast::Value, locate_offset: &impl Fn(usize) -> Location) -> Node {
    let location = locate_offset(value.start());
    match value {
        ast::Value::StringLit(literal) => Node::from_text(&literal.value, location),
        ast::Value::NumberLit(literal) => Node::from_text(literal.value, location),
        ast::Value::BooleanLit(literal) => Node::from_text(&literal.value.to_string(), location),
        ast::Value::NullKeyword(_) => Node::new(Value::Null, location),
        ast::Value::Array(array) => {
            Node::from_items(array.elements.into_iter().map(|item| convert_value(item, locate_offset)), location)
        }
        ast::Value::Object(object) => {
            let convert_property =
                |property: ast::ObjectProp| (property.name.into_string(), convert_value(property.value, locate_offset));
            Node::from_entries(object.properties.into_iter().map(convert_property), location)
        }
    }
}
