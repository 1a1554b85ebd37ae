//! JavaScript's expressions.

use super::definitions::lower_named_value;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" if node.get_text() == "exports" => return Some(Expression::from_import("", &[], node)),
        "identifier" | "this" | "shorthand_property_identifier" => return Some(builder.read_identifier(node)),
        "member_expression" if node.get_text() == "module.exports" => {
            return Some(Expression::from_import("", &[], node));
        }
        "member_expression" | "nested_identifier" => {
            return Some(builder.lower_field(node, "object").into_member(node.get_field_text("property"), node));
        }
        "call_expression" | "new_expression" => return Some(lower_call(builder, node)),
        "string" | "template_string" => {
            let lower_part = |part: Node<'t>| match part.kind() {
                "template_substitution" => builder.lower_first_child(part),
                _ => Expression::from_escaped_text(part),
            };
            return Some(Expression::from_string_parts(
                node.list_children().into_iter().map(lower_part).collect(),
                node,
            ));
        }
        "subscript_expression" => {
            let object = builder.lower_field(node, "object");
            return Some(object.into_index(builder.lower_field(node, "index"), node));
        }
        "number" => return Some(Expression::from_number(node)),
        "true" => Kind::Bool(true),
        "false" => Kind::Bool(false),
        "null" | "undefined" => Kind::Null,
        "super" => Kind::Super,
        "regex" => {
            let flags = node.get_field_text("flags").replace(|flag| !"gim".contains(flag), "");
            Kind::Regex(format!("(?{flags}){}", node.get_field_text("pattern")).into())
        }
        "array" => Kind::List(builder.lower_children(node)),
        "object" => return Some(lower_object(builder, node, None)),
        "await_expression" => return Some(builder.lower_first_child(node).into_awaited()),
        "parenthesized_expression"
        | "non_null_expression"
        | "as_expression"
        | "satisfies_expression"
        | "spread_element"
        | "yield_expression"
        | "jsx_expression"
        | "instantiation_expression"
        | "computed_property_name" => return Some(builder.lower_first_child(node)),
        "type_assertion" => return Some(builder.lower_optional(node.list_children().pop())),
        "sequence_expression" => return Some(builder.lower_sequence(node.list_children())),
        "binary_expression" => {
            return Some(lower_type_test(builder, node).unwrap_or_else(|| builder.lower_binary(node)));
        }
        "ternary_expression" => return Some(builder.lower_conditional(node)),
        "unary_expression" => {
            let operand = builder.lower_field(node, "argument");
            return Some(match node.get_field_text("operator") {
                // `~list.indexOf(item)` is true if the item is there.
                "~" => operand.into_negation().into_negation(),
                symbol => Expression::from_symbol(symbol, vec![operand], node),
            });
        }
        "jsx_element" | "jsx_self_closing_element" => return Some(lower_element(builder, node)),
        "meta_property" | "import" | "jsx_text" | "html_character_reference" | "jsx_namespace_name" => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Lowers `typeof x === "number"` and the like as a comparison of `x` with some value of a type that is not text.
fn lower_type_test<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let operand = node.get_field("left").filter(|left| left.get_text().starts_with("typeof"))?.get_field("argument")?;
    let other = match node.get_field("right")?.get_unquoted_text() {
        "undefined" => Kind::Null,
        "number" | "boolean" | "function" => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::from_symbol(
        node.get_field_text("operator"),
        vec![builder.lower(operand), Expression::new(other, node)],
        node,
    ))
}

fn lower_call<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let callee_node = node.get_field("function").or_else(|| node.get_field("constructor"));
    let argument_list = node.get_field("arguments");
    let argument_nodes = argument_list.map(Node::list_children).unwrap_or_default();
    if let (Some("require" | "import"), [specifier]) = (callee_node.map(Node::get_text), &argument_nodes[..])
        && specifier.kind() == "string"
    {
        return Expression::from_import(specifier.get_unquoted_text(), &[], node);
    }

    let callee = builder.lower_optional(callee_node);
    // A tag gets the values apart from the text.
    if let Some(template) = argument_list.filter(|list| list.kind() == "template_string") {
        return callee.into_member("``", node).into_call(vec![builder.lower(template).into()], node);
    }
    let lower_argument = |argument: Node<'t>| match argument.kind() {
        "spread_element" => Argument::spread(builder.lower(argument)),
        _ => builder.lower(argument).into(),
    };
    callee.into_call(argument_nodes.into_iter().map(lower_argument).collect(), node)
}

/// Lowers an object literal. Its functions are methods of `owner`, if it is a prototype.
pub fn lower_object<'t>(builder: &mut Builder<'t>, node: Node<'t>, owner: Option<&str>) -> Expression {
    let lower_entry = |entry: Node<'t>| {
        let (key, value) = match entry.kind() {
            "spread_element" => return Argument::spread(builder.lower(entry)),
            "pair" => (entry.get_field("key").unwrap_or(entry), entry.get_field("value").unwrap_or(entry)),
            _ => (entry.get_field("name").unwrap_or(entry), entry),
        };
        let name = key.get_unquoted_text();
        let value = lower_named_value(builder, value, name, owner);
        if key.kind() == "computed_property_name" { value.into() } else { Argument::named(name, value, entry) }
    };
    Expression::new(Kind::Record(node.list_children().into_iter().map(lower_entry).collect()), node)
}

/// Lowers a JSX element. A component is called with its attributes.
fn lower_element<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let tag = node.get_field("open_tag").unwrap_or(node);
    let lower_attribute = |attribute: Node<'t>| match attribute.list_children()[..] {
        _ if attribute.kind() != "jsx_attribute" => Argument::spread(builder.lower(attribute)),
        [name, value] => Argument::named(name.get_text(), builder.lower(value), attribute),
        _ => Expression::default().into(),
    };
    let attributes = tag.list_field_nodes("attribute").into_iter().map(lower_attribute).collect();
    let mut element = Expression::new(Kind::Record(attributes), tag);
    if tag.get_field_text("name").starts_with(char::is_uppercase) {
        element = builder.lower_field(tag, "name").into_call(vec![element.into()], tag);
    }
    builder.emit_value(element);

    let children = node.list_children().into_iter().filter(|_| tag != node);
    builder.lower_statements(children.filter(|child| !child.has_kind(&["jsx_opening_element", "jsx_closing_element"])))
}
