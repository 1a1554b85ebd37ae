//! JavaScript's control flow.

use super::bindings::{Declaration, lower_pattern};
use crate::analysis::ir::{Builder, Case, Expression, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let get_label = || node.get_field("label").map(Node::get_text);
    match node.kind() {
        "program" | "expression_statement" | "else_clause" | "finally_clause" | "with_statement" => {
            builder.lower_statements(node.list_children());
        }
        "statement_block" => drop(builder.with_scope(|builder| builder.lower_statements(node.list_children()))),
        "if_statement" => drop(builder.lower_conditional(node)),
        "return_statement" => {
            let value = node.get_first_child().map_or(Expression::new(Kind::Null, node), |value| builder.lower(value));
            builder.emit_return(value, node);
        }
        "throw_statement" => {
            let exception = builder.lower_first_child(node);
            builder.emit_throw(exception);
        }
        "break_statement" => drop(builder.emit_break(get_label(), Expression::default())),
        "continue_statement" => drop(builder.emit_continue(get_label())),
        "labeled_statement" => drop(builder.build_labeled(get_label()?, node.get_field("body"))),
        "switch_statement" => builder.with_scope(|builder| lower_switch(builder, node)),
        "for_in_statement" => lower_each(builder, node),
        "for_statement" => builder.with_scope(|builder| {
            builder.lower_statements(node.get_field("initializer"));
            let condition = node.list_field_nodes("condition").pop().filter(|test| test.kind() != "empty_statement");
            builder.build_counting_loop(condition, node.list_field_nodes("increment"), node);
        }),
        "while_statement" => {
            builder.build_while(
                |builder| builder.lower_field(node, "condition"),
                node.get_field("body"),
                Vec::new(),
                node,
            );
        }
        "do_statement" => drop(builder.lower_do_while(node)),
        "try_statement" => {
            let lower_body = |builder: &mut Builder<'t>| builder.lower_field(node, "body");
            builder.build_try(
                lower_body,
                node.get_field("handler").as_slice(),
                None,
                node.get_field("finalizer"),
                node,
            );
        }
        "catch_clause" => {
            if let Some(parameter) = node.get_field("parameter") {
                lower_pattern(builder, parameter, Declaration::Block);
            }
            builder.lower_field(node, "body");
        }
        "empty_statement" | "debugger_statement" | "hash_bang_line" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_switch<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let subject = builder.lower_field(node, "value");
    let lower_case = |case: Node<'t>| Case {
        labels: case.get_field("value").map(|label| vec![builder.lower(label)]),
        body: case.list_field_nodes("body"),
        falls_through: true,
    };
    let cases = node.list_field_children("body").into_iter().map(lower_case).collect();
    builder.build_switch(subject, cases, node);
}

fn lower_each<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(target) = node.get_field("left") else { return };
    let declaration = match node.get_field_text("kind") {
        "" => Declaration::None,
        "var" => Declaration::Function,
        _ => Declaration::Block,
    };
    let collection = builder.lower_field(node, "right");
    let is_stream = node.has_child("await");
    let description = Loop { span: node.into(), collection, item_span: target.into(), is_stream, exits_early: false };
    builder.build_each(description, |builder, item| {
        let variable = lower_pattern(builder, target, declaration);
        builder.emit_assignment(variable, item, target);
        builder.lower_statements(node.get_field("body"));
    });
}
