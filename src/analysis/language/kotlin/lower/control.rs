//! Kotlin's branches, loops and jumps.

use super::expressions::lower_check;
use super::functions::bind_pattern;
use crate::analysis::ir::{Builder, Expression, Loop};
use crate::syntax::node::Node;

pub fn lower_control<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    Some(match node.kind() {
        "statements" | "control_structure_body" | "function_body" => builder.lower_block(node),
        "anonymous_initializer" | "finally_block" => builder.lower_statements(node.find_child("statements")),
        "if_expression" => builder.lower_conditional(node),
        "when_expression" => builder.with_scope(|builder| lower_when(builder, node)),
        "jump_expression" => lower_jump(builder, node)?,
        "for_statement" => {
            let mut parts = node.list_children();
            parts.retain(|part| !part.has_kind(&["annotation", "control_structure_body"]));
            let [pattern, collection] = parts[..] else { return None };
            let collection = builder.lower(collection);
            let description = Loop { span: node.into(), collection, item_span: pattern.into(), ..Loop::default() };
            builder.build_each(description, |builder, item| {
                bind_pattern(builder, pattern, item, pattern);
                builder.lower_statements(node.get_field("body"));
            })
        }
        "while_statement" => {
            let lower_condition = |builder: &mut Builder<'t>| builder.lower_field(node, "condition");
            builder.build_while(lower_condition, node.get_field("body"), Vec::new(), node)
        }
        "do_while_statement" => builder.lower_do_while(node),
        "try_expression" => {
            let mut handlers = node.list_children();
            handlers.retain(|clause| clause.kind() == "catch_block");
            let lower_body = |builder: &mut Builder<'t>| builder.lower_optional(node.find_child("statements"));
            builder.build_try(lower_body, &handlers, None, node.find_child("finally_block"), node)
        }
        "catch_block" => {
            builder.declare_identifier(node.get_field("name")?);
            builder.lower_optional(node.find_child("statements"))
        }
        "label" => {
            builder.label_next_statement(Some(node.get_text().trim_end_matches('@')));
            Expression::default()
        }
        _ => return None,
    })
}

fn lower_jump<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let label = node.find_child("label").map(Node::get_text);
    let value = builder.lower_optional(node.list_children().pop().filter(|child| child.kind() != "label"));
    match node.list_all_children().first()?.kind() {
        "throw" => drop(builder.emit_throw(value)),
        "break" | "break@" => drop(builder.emit_break(label, value)),
        "continue" | "continue@" => drop(builder.emit_continue(label)),
        // The label of an inlined lambda names a loop or a block.
        "return@" => {
            let value = builder.store_temporary(value);
            if !builder.emit_continue(label) && !builder.emit_break(label, value.clone()) {
                builder.emit_return(value, node);
            }
        }
        _ => drop(builder.emit_return(value, node)),
    }
    Some(Expression::default())
}

fn lower_when<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = node.find_child("when_subject").map(|subject| {
        let value = builder.lower_optional(subject.list_children().pop());
        match subject.find_child("variable_declaration") {
            Some(variable) => bind_pattern(builder, variable, value, subject),
            None => builder.store_temporary(value),
        }
    });

    let mut choice = builder.start_choice(node);
    let mut otherwise = Expression::default();
    for entry in node.list_children().into_iter().filter(|child| child.kind() == "when_entry") {
        match lower_entry_condition(builder, entry, subject.as_ref()) {
            Some(condition) => builder.add_arm(&mut choice, condition, |builder| builder.lower_field(entry, "body")),
            None => otherwise = builder.lower_field(entry, "body"),
        }
    }
    builder.finish_choice(choice, otherwise)
}

/// Returns `None` for the `else` entry.
fn lower_entry_condition<'t>(
    builder: &mut Builder<'t>,
    entry: Node<'t>,
    subject: Option<&Expression>,
) -> Option<Expression> {
    let lower_test = |builder: &mut Builder<'t>, test: Node<'t>| match subject.cloned() {
        subject if test.has_kind(&["range_test", "type_test"]) => {
            lower_check(builder, subject.unwrap_or_default(), test)
        }
        Some(subject) => Expression::from_symbol("==", vec![subject, builder.lower(test)], test),
        None => builder.lower(test),
    };
    let conditions = entry.list_children().into_iter().filter(|child| child.kind() == "when_condition");
    let mut tests = conditions.filter_map(Node::get_first_child);
    let mut condition = lower_test(builder, tests.next()?);
    for test in tests {
        condition = builder.build_logical(false, condition, |builder| lower_test(builder, test), entry);
    }
    Some(match entry.find_child("guard_condition") {
        Some(guard) => builder.build_logical(true, condition, |builder| builder.lower_first_child(guard), entry),
        None => condition,
    })
}
