//! Go's expressions.

use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" | "type_identifier" | "package_identifier" if node.get_text() != "_" => {
            return Some(builder.read_identifier(node));
        }
        "selector_expression" => {
            return Some(builder.lower_field(node, "operand").into_member(node.get_field_text("field"), node));
        }
        "qualified_type" => {
            return Some(builder.lower_field(node, "package").into_member(node.get_field_text("name"), node));
        }
        "call_expression" => return Some(lower_call(builder, node)),
        "interpreted_string_literal" | "raw_string_literal" => {
            let lower_part = |part: Node<'t>| match part.kind() {
                "escape_sequence" => Expression::from_escaped_text(part),
                _ => Expression::from_text(part.get_text(), part),
            };
            return Some(Expression::from_string_parts(
                node.list_children().into_iter().map(lower_part).collect(),
                node,
            ));
        }
        "rune_literal" => Kind::Text(node.get_text().get(1..node.get_text().len() - 1)?.into()),
        "int_literal" => return Some(Expression::from_number(node)),
        "true" => Kind::Bool(true),
        "false" => Kind::Bool(false),
        "nil" => Kind::Null,
        "index_expression" => {
            let object = builder.lower_field(node, "operand");
            return Some(object.into_index(builder.lower_field(node, "index"), node));
        }
        "slice_expression" => return Some(builder.lower_field(node, "operand").into_slice(node)),
        "type_assertion_expression" | "type_conversion_expression" => {
            return Some(builder.lower_field(node, "operand").with_type(node.get_field("type")));
        }
        "composite_literal" => {
            let type_node = node.get_field("type");
            let value = match builder.lower_field(node, "body") {
                empty if node.list_field_children("body").is_empty() => create_zero_value(type_node, empty),
                value => value,
            };
            return Some(Expression { span: node.into(), ..value }.with_type(type_node));
        }
        "literal_value" => lower_literal(builder, node),
        "expression_list" if node.list_children().len() > 1 => Kind::List(builder.lower_children(node)),
        "expression_list"
        | "parenthesized_expression"
        | "literal_element"
        | "variadic_argument"
        | "generic_type"
        | "type_instantiation_expression" => return Some(builder.lower_first_child(node)),
        "binary_expression" => return Some(builder.lower_binary(node)),
        "unary_expression" => {
            let operand = builder.lower_field(node, "operand");
            return Some(match node.get_field_text("operator") {
                "&" | "*" | "<-" => operand,
                symbol => Expression::from_symbol(symbol, vec![operand], node),
            });
        }
        "identifier" | "blank_identifier" | "float_literal" | "imaginary_literal" | "iota" => Kind::Unknown,
        kind if kind.ends_with("_type") => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Returns the zero value of the type `type_node` if it is a string, slice or map, and `otherwise` if not.
pub fn create_zero_value(type_node: Option<Node<'_>>, otherwise: Expression) -> Expression {
    let Some(type_node) = type_node else { return otherwise };
    let kind = match type_node.get_text() {
        "string" | "strings.Builder" | "bytes.Buffer" => Kind::Text("".into()),
        "url.Values" => Kind::Record(Vec::new()),
        "[]byte" => Kind::Unknown,
        _ if type_node.kind() == "slice_type" => Kind::List(Vec::new()),
        _ if type_node.kind() == "map_type" => Kind::Record(Vec::new()),
        _ => return otherwise,
    };
    Expression::new(kind, type_node)
}

fn lower_call<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let argument_nodes = node.list_field_children("arguments");
    if matches!(node.get_field_text("function"), "new" | "make") {
        let type_node = argument_nodes.first().copied();
        return create_zero_value(type_node, Expression::new(Kind::Unknown, node)).with_type(type_node);
    }

    let callee = builder.lower_field(node, "function");
    let lower_argument = |argument: Node<'t>| match argument.kind() {
        "variadic_argument" => Argument::spread(builder.lower(argument)),
        _ => builder.lower(argument).into(),
    };
    callee.into_call(argument_nodes.into_iter().map(lower_argument).collect(), node)
}

fn lower_literal<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Kind {
    let elements = node.list_children();
    if elements.first().is_some_and(|element| element.kind() != "keyed_element") {
        return Kind::List(builder.lower_children(node));
    }
    let lower_entry = |entry: Node<'t>| {
        let name = entry.get_field("key").map_or("", Node::get_unquoted_text);
        Argument::named(name, builder.lower_field(entry, "value"), entry)
    };
    Kind::Record(elements.into_iter().map(lower_entry).collect())
}
