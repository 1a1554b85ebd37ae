//! PHP's scalars, strings and arrays.

use super::create_call;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

const REGEX_DELIMITERS: [char; 7] = ['/', '#', '~', '!', '@', '%', '|'];

pub fn lower_literal<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "integer" => return Some(Expression::from_number(node)),
        "float" => Kind::Unknown,
        "boolean" => Kind::Bool(node.get_text().eq_ignore_ascii_case("true")),
        "null" => Kind::Null,
        "string_content" | "nowdoc_string" => Kind::Text(node.get_text().into()),
        "escape_sequence" => return Some(Expression::from_escaped_text(node)),
        "string" | "encapsed_string" => {
            let text = Expression::from_string_parts(builder.lower_children(node), node);
            // A pattern is often stored before it is used. These starts are rare in any other string.
            let is_pattern = matches!(&text.kind, Kind::Text(text) if text.starts_with(REGEX_DELIMITERS)
                && ["^", "[", "\\A"].iter().any(|start| text[1..].starts_with(start)));
            return Some(if is_pattern { convert_to_regex(text) } else { text });
        }
        "heredoc" | "nowdoc" => return Some(lower_heredoc(builder, node)),
        "shell_command_expression" => {
            let command = Expression::from_string_parts(builder.lower_children(node), node);
            return Some(create_call("shell_exec", [command], node));
        }
        "array_creation_expression" => lower_array(builder, node),
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Converts a constant such as `'/a/i'` to the regular expression `(?i)a`. Any other `literal` is returned as it is.
pub fn convert_to_regex(literal: Expression) -> Expression {
    let Kind::Text(text) = &literal.kind else { return literal };
    let parse_pattern = || {
        let delimiter = text.chars().next().filter(|first| REGEX_DELIMITERS.contains(first))?;
        let (body, flags) = text[1..].rsplit_once(delimiter)?;
        flags.chars().all(|flag| "imsxuADU".contains(flag)).then(|| format!("(?g{flags}){body}"))
    };
    parse_pattern().map(|pattern| Expression::new(Kind::Regex(pattern.into()), literal.span)).unwrap_or(literal)
}

/// The grammar omits the line breaks between the parts of a heredoc.
fn lower_heredoc<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let mut parts = Vec::new();
    let mut previous_end = None;
    for part in node.list_field_children("value") {
        let lines = part.get_line_range();
        if previous_end.replace(lines.end).is_some_and(|end| end < lines.start) {
            parts.push(Expression::from_text("\n", part));
        }
        parts.push(builder.lower(part));
    }
    Expression::from_string_parts(parts, node)
}

/// An empty array is a record, so that the entries which are added later stay apart.
fn lower_array<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Kind {
    let elements = node.list_children();
    let is_item = |element: &Node<'_>| !element.has_child("=>") && !element.has_child("variadic_unpacking");
    if !elements.is_empty() && elements.iter().all(is_item) {
        return Kind::List(elements.into_iter().map(|element| builder.lower_first_child(element)).collect());
    }
    Kind::Record(elements.into_iter().map(|element| lower_entry(builder, element)).collect())
}

fn lower_entry<'t>(builder: &mut Builder<'t>, element: Node<'t>) -> Argument {
    let [key_node, value_node] = element.list_children()[..] else {
        let value = builder.lower_first_child(element);
        return if element.has_child("variadic_unpacking") { Argument::spread(value) } else { value.into() };
    };

    let key = builder.lower(key_node);
    let value = builder.lower(value_node);
    match &key.kind {
        Kind::Text(name) | Kind::Free(name) => Argument::named(name, value, element),
        Kind::Number(number) => Argument::named(&number.to_string(), value, element),
        _ => {
            builder.emit_value(key);
            value.into()
        }
    }
}
