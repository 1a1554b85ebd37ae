//! Rust's blocks, bindings and control flow.

use super::definitions::lower_items;
use super::patterns::{declare_pattern, match_pattern};
use crate::analysis::ir::{Builder, Expression, FunctionHeader, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_control<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let get_label = || node.find_child("label").map(Node::get_text);
    Some(match node.kind() {
        "block" => builder.with_scope(|builder| lower_items(builder, node)),
        // A final `if` or `match` has no semicolon, and is the value of its block.
        "expression_statement" if !node.get_text().ends_with(';') => builder.lower_first_child(node),
        "expression_statement" => builder.lower_statements(node.list_children()),
        "async_block" if is_handed_off(node) => {
            let header = FunctionHeader { is_async: true, ..FunctionHeader::default() };
            builder.build_function(header, node, |builder| Some(builder.lower_first_child(node)))
        }
        "else_clause" | "unsafe_block" | "async_block" | "const_block" | "try_block" | "gen_block" => {
            builder.lower_first_child(node)
        }
        "let_declaration" => lower_let(builder, node),
        "let_condition" => {
            let subject = builder.lower_field(node, "value");
            let subject = builder.store_temporary(subject);
            match_pattern(builder, &subject, node.get_field("pattern")?)
        }
        "let_chain" => {
            let mut conditions = node.list_children().into_iter();
            let first = builder.lower(conditions.next()?);
            conditions
                .fold(first, |left, right| builder.build_logical(true, left, |builder| builder.lower(right), node))
        }
        "if_expression" => builder.with_scope(|builder| builder.lower_conditional(node)),
        "match_expression" => lower_match(builder, node),
        "for_expression" => {
            let pattern = node.get_field("pattern")?;
            let collection = builder.lower_field(node, "value");
            builder.label_next_statement(get_label());
            let description = Loop { span: node.into(), collection, item_span: pattern.into(), ..Loop::default() };
            builder.build_each(description, |builder, item| {
                let target = declare_pattern(builder, pattern);
                builder.emit_assignment(target, item, pattern);
                builder.lower_statements(node.get_field("body"));
            })
        }
        "while_expression" | "loop_expression" => builder.with_scope(|builder| {
            builder.label_next_statement(get_label());
            builder.build_counting_loop(node.get_field("condition"), Vec::new(), node)
        }),
        "return_expression" => {
            let value = builder.lower_first_child(node);
            builder.emit_return(value, node)
        }
        "break_expression" => {
            let value = builder.lower_optional(node.list_children().pop());
            builder.emit_break(get_label(), value);
            Expression::default()
        }
        "continue_expression" => {
            builder.emit_continue(get_label());
            Expression::default()
        }
        _ => return None,
    })
}

fn lower_let<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let value = node.get_field("value").map_or(Expression::new(Kind::Null, node), |value| builder.lower(value));
    if let Some(alternative) = node.get_field("alternative") {
        builder.build_if(Expression::default(), |builder| builder.lower(alternative), |_| Expression::default(), node);
    }
    let target = node.get_field("pattern").map(|pattern| declare_pattern(builder, pattern)).unwrap_or_default();
    let result = builder.emit_assignment(target, value.with_type(node.get_field("type")), node);
    builder.emit_value(result)
}

fn lower_match<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = builder.lower_field(node, "value");
    let subject = builder.store_temporary(subject);
    let mut choice = builder.start_choice(node);
    for arm in node.list_field_children("body") {
        let Some(pattern) = arm.get_field("pattern") else { continue };
        builder.with_scope(|builder| {
            let matches = match_pattern(builder, &subject, pattern);
            let condition = match pattern.get_field("condition") {
                Some(guard) => builder.build_logical(true, matches, |builder| builder.lower(guard), pattern),
                None => matches,
            };
            builder.add_arm(&mut choice, condition, |builder| builder.lower_field(arm, "value"));
        });
    }
    // A match is exhaustive.
    let unreachable = builder.emit_throw(Expression::default());
    builder.finish_choice(choice, unreachable)
}

/// Returns true if `future` is passed to a call that spawns it, or that is not awaited.
fn is_handed_off(future: Node<'_>) -> bool {
    let call = future.parent().filter(|list| list.kind() == "arguments").and_then(Node::parent);
    call.is_some_and(|call| {
        call.get_field_text("function").contains("spawn")
            || call.parent().is_none_or(|outer| outer.kind() != "await_expression")
    })
}
