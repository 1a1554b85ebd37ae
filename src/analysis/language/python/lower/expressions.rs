//! Python's expressions and assignment targets.

use crate::analysis::ir::{Argument, Builder, Expression, Kind, Loop, Operator};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" => return Some(builder.read_identifier(node)),
        "attribute" => {
            return Some(builder.lower_field(node, "object").into_member(node.get_field_text("attribute"), node));
        }
        "call" => return Some(lower_call(builder, node)),
        "string" => return Some(lower_string(builder, node)),
        "concatenated_string" => return Some(Expression::from_string_parts(builder.lower_children(node), node)),
        "integer" => return Some(Expression::from_number(node)),
        "true" => Kind::Bool(true),
        "false" => Kind::Bool(false),
        "none" => Kind::Null,
        "float" | "ellipsis" | "slice" | "line_continuation" => Kind::Unknown,
        "subscript" => {
            let object = builder.lower_field(node, "value");
            let key = node.get_field("subscript").filter(|key| key.kind() != "slice");
            return Some(match key {
                Some(key) => object.into_index(builder.lower(key), node),
                // Without its delimiters, the text is still the same data.
                None if node.get_field_text("subscript") == "1:-1" => Expression::from_string_parts(vec![object], node),
                None => object.into_slice(node),
            });
        }
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" => Kind::List(builder.lower_children(node)),
        "dictionary" => Kind::Record(lower_arguments(builder, node)),
        "parenthesized_expression" | "list_splat" | "parenthesized_list_splat" | "dictionary_splat" => {
            return Some(builder.lower_first_child(node));
        }
        "await" => return Some(builder.lower_first_child(node).into_awaited()),
        "binary_operator" | "boolean_operator" => return Some(builder.lower_binary(node)),
        "not_operator" => return Some(builder.lower_field(node, "argument").into_negation()),
        "unary_operator" | "comparison_operator" => {
            let operands = builder.lower_children(node);
            let operator = node.get_field("operator").or_else(|| node.get_field("operators"));
            let symbol = operator.filter(|_| operands.len() <= 2).map_or("", Node::kind);
            return Some(Expression::from_symbol(symbol, operands, node));
        }
        "conditional_expression" => {
            let [consequence, condition, alternative] = node.list_children().try_into().ok()?;
            let condition = builder.lower(condition);
            let lower_consequence = |builder: &mut Builder<'t>| builder.lower(consequence);
            return Some(builder.build_if(condition, lower_consequence, |builder| builder.lower(alternative), node));
        }
        "named_expression" => {
            let value = builder.lower_field(node, "value");
            let target = lower_target(builder, node.get_field("name")?);
            return Some(builder.emit_assignment(target, value, node));
        }
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            let result = builder.store_temporary(Expression::new(Kind::List(Vec::new()), node));
            lower_clauses(builder, node, node.list_children().get(1..)?, &result);
            return Some(result);
        }
        "pair" => Kind::List(builder.lower_children(node)),
        "yield" => {
            // A generator's values are modeled as its result.
            let value = builder.lower_first_child(node);
            let emit_return = |builder: &mut Builder<'t>| builder.emit_return(value, node);
            return Some(builder.build_if(Expression::default(), emit_return, |_| Expression::default(), node));
        }
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Lowers an assignment target. A name in it is a variable of the whole function.
pub fn lower_target<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    lower_pattern(builder, node, Builder::declare_in_function)
}

fn lower_pattern<'t>(
    builder: &mut Builder<'t>,
    node: Node<'t>,
    declare: fn(&mut Builder<'t>, Node<'t>) -> Expression,
) -> Expression {
    match node.kind() {
        "identifier" => declare(builder, node),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            let targets = node.list_children().into_iter().map(|child| lower_pattern(builder, child, declare));
            Expression::new(Kind::List(targets.collect()), node)
        }
        "list_splat_pattern" | "as_pattern_target" => {
            node.get_first_child().map(|child| lower_pattern(builder, child, declare)).unwrap_or_default()
        }
        _ => builder.lower(node),
    }
}

fn lower_call<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    if node.get_field_text("function") == "super" {
        return Expression::new(Kind::Super, node);
    }
    let callee = builder.lower_field(node, "function");
    let arguments = match node.get_field("arguments") {
        Some(generator) if generator.kind() == "generator_expression" => vec![builder.lower(generator).into()],
        list => list.map(|list| lower_arguments(builder, list)).unwrap_or_default(),
    };
    callee.into_call(arguments, node)
}

/// Lowers the arguments of a call or the entries of a dictionary.
fn lower_arguments<'t>(builder: &mut Builder<'t>, list: Node<'t>) -> Vec<Argument> {
    let lower_argument = |node: Node<'t>| match node.kind() {
        "keyword_argument" => Argument::named(node.get_field_text("name"), builder.lower_field(node, "value"), node),
        "pair" => match builder.lower_field(node, "key").kind {
            Kind::Text(key) => Argument::named(&key, builder.lower_field(node, "value"), node),
            _ => builder.lower_field(node, "value").into(),
        },
        "list_splat" | "dictionary_splat" => Argument::spread(builder.lower(node)),
        _ => builder.lower(node).into(),
    };
    list.list_children().into_iter().map(lower_argument).collect()
}

fn lower_string<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let prefix = node.get_text().split(['"', '\'']).next().unwrap_or_default();
    let lower_part = |part: Node<'t>| match part.kind() {
        "string_content" if prefix.contains(['r', 'R']) => Some(Expression::from_text(part.get_text(), part)),
        "string_content" => Some(Expression::from_escaped_text(part)),
        "interpolation" => Some(builder.lower_field(part, "expression")),
        _ => None,
    };
    let parts = node.list_children().into_iter().filter_map(lower_part).collect();
    // A template string keeps its values apart from its text.
    if prefix.contains(['t', 'T']) {
        return Expression::new(Kind::List(parts), node);
    }
    Expression::from_string_parts(parts, node)
}

/// Lowers the remaining `clauses` of the comprehension `node`, which appends to `result`.
fn lower_clauses<'t>(builder: &mut Builder<'t>, node: Node<'t>, clauses: &[Node<'t>], result: &Expression) {
    const MAX_CLAUSES: usize = 100;

    let Some((clause, remaining)) = clauses.split_first().filter(|_| clauses.len() <= MAX_CLAUSES) else {
        let operands = vec![result.clone(), builder.lower_field(node, "body")];
        builder.emit_value(Expression::new(Kind::Operation(Operator::Append, operands), node));
        return;
    };
    let Some(target) = clause.get_field("left") else {
        let condition = builder.lower_first_child(*clause);
        let lower_remaining = |builder: &mut Builder<'t>| {
            lower_clauses(builder, node, remaining, result);
            Expression::default()
        };
        builder.build_if(condition, lower_remaining, |_| Expression::default(), *clause);
        return;
    };

    let collection = builder.lower_field(*clause, "right");
    let is_stream = clause.has_child("async");
    let description = Loop { span: node.into(), collection, item_span: target.into(), is_stream, exits_early: false };
    builder.build_each(description, |builder, item| {
        let target = lower_pattern(builder, target, Builder::declare_identifier);
        builder.emit_assignment(target, item, *clause);
        lower_clauses(builder, node, remaining, result);
    });
}
