//! PHP's statements and control flow.

use super::builtins::read_key;
use super::create_call;
use super::operators::assign_target;
use crate::analysis::ir::{Builder, Case, Expression, Kind, Loop};
use crate::analysis::language::php::imports::{list_file_statements, list_use_clauses};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "program" => lower_program(builder, node),
        // The mask turns `<?=` into an operator.
        "expression_statement" if node.get_text().starts_with('=') => lower_echo(builder, node),
        "echo_statement" => lower_echo(builder, node),
        "expression_statement" | "compound_statement" | "colon_block" | "finally_clause" | "declare_statement" => {
            builder.lower_statements(node.list_children());
        }
        "exit_statement" => return Some(create_call("exit", builder.lower_children(node), node)),
        "return_statement" => {
            let value = node.get_first_child().map_or(Expression::new(Kind::Null, node), |value| builder.lower(value));
            builder.emit_return(value, node);
        }
        "throw_expression" => {
            let exception = builder.lower_first_child(node);
            builder.emit_throw(exception);
        }
        "break_statement" => drop(builder.emit_break(None, Expression::default())),
        "continue_statement" => drop(builder.emit_continue(None)),
        "if_statement" => lower_if(builder, node),
        "switch_statement" => lower_switch(builder, node),
        "match_expression" => return Some(lower_match(builder, node)),
        "foreach_statement" => lower_foreach(builder, node)?,
        "for_statement" => {
            builder.lower_statements(node.get_field("initialize"));
            let lower_condition = |builder: &mut Builder<'t>| builder.lower_field(node, "condition");
            // A body that ends in `endfor` is a series of statements, which run before the update as well as a block.
            let steps = node.list_field_nodes("body").into_iter().skip(1).chain(node.get_field("update")).collect();
            builder.build_while(lower_condition, node.list_field_nodes("body").first().copied(), steps, node);
        }
        "while_statement" => {
            let lower_condition = |builder: &mut Builder<'t>| builder.lower_field(node, "condition");
            builder.build_while(lower_condition, node.get_field("body"), Vec::new(), node);
        }
        "do_statement" => drop(builder.lower_do_while(node)),
        "try_statement" => {
            let mut handlers = node.list_children();
            handlers.retain(|clause| clause.kind() == "catch_clause");
            let cleanup = node.find_child("finally_clause");
            builder.build_try(
                |builder| builder.lower_statements(node.get_field("body")),
                &handlers,
                None,
                cleanup,
                node,
            );
        }
        "catch_clause" => drop(builder.lower_statements(node.get_field("body"))),
        "global_declaration" => {
            let names = node.list_children().into_iter().filter_map(|variable| variable.find_child("name"));
            names.for_each(|name| builder.declare_nonlocal(name));
        }
        "unset_statement" => {
            for variable in node.list_children() {
                let target = builder.lower(variable);
                builder.emit_assignment(target, Expression::default(), node);
            }
        }
        // A static variable keeps its value from an earlier call, so its initializer says nothing about it.
        "function_static_declaration" => {
            builder
                .lower_statements(node.list_children().into_iter().filter_map(|variable| variable.get_field("value")));
        }
        "empty_statement"
        | "declare_directive"
        | "goto_statement"
        | "named_label_statement"
        | "php_tag"
        | "php_end_tag"
        | "namespace_use_declaration"
        | "namespace_definition" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_program<'t>(builder: &mut Builder<'t>, root: Node<'t>) {
    for clause in list_use_clauses(root) {
        let import = Expression::from_import(&clause.specifier, &[clause.imported_name], clause.node);
        builder.declare_constant(clause.local_name, import);
    }
    // A variable may have the name of a function or a class.
    builder.with_variable_scope(|builder| builder.lower_statements(list_file_statements(root)));
}

fn lower_echo<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let mut parts = Vec::new();
    let mut pending = node.list_children();
    while let Some(operand) = pending.pop() {
        match operand.kind() {
            "sequence_expression" => pending.extend(operand.list_children().into_iter().rev()),
            _ => parts.push(builder.lower(operand)),
        }
    }
    let text = if parts.len() == 1 { parts } else { vec![Expression::from_string_parts(parts, node)] };
    builder.emit_value(create_call("echo", text, node));
}

fn lower_if<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let mut choice = builder.start_choice(node);
    for clause in std::iter::once(node).chain(node.list_field_nodes("alternative")) {
        let lower_body = |builder: &mut Builder<'t>| builder.lower_statements(clause.get_field("body"));
        match clause.get_field("condition") {
            Some(condition) => {
                let condition = builder.lower(condition);
                builder.add_arm(&mut choice, condition, lower_body);
            }
            None => drop(lower_body(builder)),
        }
    }
    builder.finish_choice(choice, Expression::default());
}

fn lower_switch<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let subject = builder.lower_field(node, "condition");
    let lower_case = |case: Node<'t>| {
        let label = case.get_field("value");
        let body = case.list_children().into_iter().filter(|child| Some(*child) != label).collect();
        Case { labels: label.map(|label| vec![builder.lower(label)]), body, falls_through: true }
    };
    let cases = node.list_field_children("body").into_iter().map(lower_case).collect();
    builder.build_switch(subject, cases, node);
}

fn lower_match<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = builder.lower_field(node, "condition");
    let lower_arm = |arm: Node<'t>| Case {
        labels: arm.get_field("conditional_expressions").map(|list| builder.lower_children(list)),
        body: Vec::from_iter(arm.get_field("return_expression")),
        falls_through: false,
    };
    let cases = node.list_field_children("body").into_iter().map(lower_arm).collect();
    builder.build_switch(subject, cases, node)
}

fn lower_foreach<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<()> {
    let [array, binding, ..] = node.list_children()[..] else { return None };
    let (key_target, item_target) = match binding.list_children()[..] {
        [key, item] if binding.kind() == "pair" => (Some(key), item),
        _ => (None, binding),
    };

    let collection = builder.lower(array);
    let description = Loop { span: node.into(), collection, item_span: item_target.into(), ..Loop::default() };
    builder.build_each(description, |builder, item| {
        if let (Some(target), Kind::Item(collection, _)) = (key_target, &item.kind) {
            assign_target(builder, target, read_key((**collection).clone(), array), target);
        }
        assign_target(builder, item_target, item, item_target);
        builder.lower_statements(node.get_field("body"));
    });
    Some(())
}
