//! C#'s expressions.

use super::super::nodes::{find_last_operand, get_declared_type, get_simple_name};
use super::{calls, creations, patterns};
use crate::analysis::ir::{Builder, Expression, Kind};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    Some(match node.kind() {
        "identifier" | "this" | "predefined_type" => builder.read_identifier(node),
        "base" => Expression::new(Kind::Super, node),
        "generic_name" | "alias_qualified_name" => builder.read_name(get_simple_name(node), node),
        "nullable_type" => builder.lower_field(node, "type"),
        "qualified_name" => builder.lower_field(node, "qualifier").into_member(get_simple_name(node), node),
        "member_access_expression" => builder.lower_field(node, "expression").into_member(get_simple_name(node), node),
        "conditional_access_expression" => {
            let object = builder.lower_field(node, "condition");
            match node.find_child("member_binding_expression") {
                Some(binding) => object.into_member(get_simple_name(binding), node),
                None => lower_subscript(builder, object, node.list_children().pop()?, node),
            }
        }
        "element_access_expression" => {
            let object = builder.lower_field(node, "expression");
            lower_subscript(builder, object, node.get_field("subscript")?, node)
        }
        "invocation_expression" => calls::lower_invocation(builder, node)?,
        "await_expression" => calls::mark_awaited(lower_operand(builder, node)),
        "argument"
        | "parenthesized_expression"
        | "checked_expression"
        | "ref_expression"
        | "arrow_expression_clause"
        | "collection_element"
        | "expression_element"
        | "when_clause" => lower_operand(builder, node),
        "spread_element" => lower_operand(builder, node).into_index(Expression::default(), node),
        "cast_expression" => builder.lower_field(node, "value").with_type(get_declared_type(node)),
        "as_expression" => builder.lower_field(node, "left").with_type(node.get_field("right")),
        "binary_expression" => builder.lower_binary(node),
        "conditional_expression" => builder.lower_conditional(node),
        "prefix_unary_expression" | "postfix_unary_expression" => lower_unary(builder, node)?,
        "range_expression" => Expression::from_symbol("..", builder.lower_children(node), node),
        "assignment_expression" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            builder.emit_update(target, node.get_field_text("operator"), value, node)
        }
        "declaration_expression" => builder.declare_identifier(node.get_field("name")?),
        "throw_expression" | "throw_statement" => {
            let exception = lower_operand(builder, node);
            builder.emit_throw(exception)
        }
        "is_expression" => Expression::from_symbol("instanceof", vec![builder.lower_field(node, "left")], node),
        "is_pattern_expression" => {
            let subject = builder.lower_field(node, "expression");
            let subject = builder.store_temporary(subject);
            patterns::match_pattern(builder, &subject, node.get_field("pattern")?)
        }
        "switch_expression" => patterns::lower_switch_expression(builder, node),
        "query_expression" => builder.with_scope(|builder| lower_query(builder, node)),
        _ => return lower_literal(builder, node).or_else(|| creations::lower_creation(builder, node)),
    })
}

pub fn lower_operand<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    builder.lower_optional(find_last_operand(node))
}

fn lower_literal<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let text = node.get_text();
    let kind = match node.kind() {
        "string_literal" | "raw_string_literal" | "interpolated_string_expression" | "character_literal" => {
            let parts = node.list_children().into_iter().filter_map(|part| lower_string_part(builder, part)).collect();
            return Some(Expression::from_string_parts(parts, node));
        }
        "verbatim_string_literal" => Kind::Text(text.get(2..text.rfind('"')?)?.replace("\"\"", "\"").into()),
        "integer_literal" => return Some(Expression::from_number(node)),
        "boolean_literal" => Kind::Bool(text == "true"),
        "null_literal" => Kind::Null,
        "real_literal"
        | "default_expression"
        | "typeof_expression"
        | "sizeof_expression"
        | "makeref_expression"
        | "reftype_expression"
        | "refvalue_expression" => Kind::Unknown,
        kind if kind.ends_with("_type") => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Returns `None` for a delimiter or a suffix.
fn lower_string_part<'t>(builder: &mut Builder<'t>, part: Node<'t>) -> Option<Expression> {
    match part.kind() {
        "escape_sequence" => Some(Expression::from_escaped_text(part)),
        "interpolation" => {
            let operand = part.list_children().into_iter().find(|child| !child.kind().starts_with("interpolation_"));
            Some(builder.lower_optional(operand))
        }
        kind => kind.ends_with("_content").then(|| Expression::from_text(part.get_text(), part)),
    }
}

fn lower_subscript<'t>(builder: &mut Builder<'t>, object: Expression, list: Node<'t>, node: Node<'t>) -> Expression {
    if list.get_first_child().is_some_and(|argument| argument.has_child("range_expression")) {
        return object.into_slice(node);
    }
    object.into_index(builder.lower_sequence(list.list_children()), node)
}

fn lower_unary<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let operand = lower_operand(builder, node);
    let is_prefix = node.kind() == "prefix_unary_expression";
    let tokens = node.list_all_children();
    Some(match (if is_prefix { tokens.first() } else { tokens.last() }?.kind(), is_prefix) {
        ("++" | "--", _) => {
            let value = Expression::from_symbol("++", vec![operand.clone()], node);
            builder.emit_assignment(operand, value, node)
        }
        // The null-forgiving operator, and pointers.
        ("!", false) | ("*" | "&", _) => operand,
        (symbol, _) => Expression::from_symbol(symbol, vec![operand], node),
    })
}

/// Lowers the clauses of a query to their effect on one item, and returns a list of the selected item.
fn lower_query<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let mut selected = Expression::default();
    for clause in node.list_children() {
        let mut operands = clause.list_children();
        operands.retain(|operand| Some(*operand) != clause.get_field("type"));
        let (name, value) = match (clause.kind(), &operands[..]) {
            ("from_clause" | "join_clause", [name, source, ..]) => {
                (*name, builder.lower(*source).into_index(Expression::default(), *source))
            }
            ("let_clause", [name, value]) => (*name, builder.lower(*value)),
            // The name after `into`.
            ("identifier", _) => (clause, std::mem::take(&mut selected)),
            ("select_clause" | "group_clause", [value, ..]) => {
                selected = builder.lower(*value);
                continue;
            }
            _ => {
                builder.lower_statements(operands);
                continue;
            }
        };
        let target = builder.declare_identifier(name);
        builder.emit_assignment(target, value, name);
    }
    Expression::new(Kind::List(vec![selected]), node)
}
