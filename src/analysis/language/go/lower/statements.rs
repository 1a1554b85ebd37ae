//! Go's statements.

use super::expressions::create_zero_value;
use crate::analysis::ir::{Builder, Case, Expression, FunctionHeader, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let get_label = || node.get_first_child().map(Node::get_text);
    match node.kind() {
        "source_file"
        | "statement_list"
        | "expression_statement"
        | "defer_statement"
        | "var_declaration"
        | "var_spec_list"
        | "const_declaration"
        | "send_statement" => {
            builder.lower_statements(node.list_children());
        }
        "block" => drop(builder.lower_block(node)),
        "short_var_declaration" | "assignment_statement" | "receive_statement" => {
            let value = builder.lower_field(node, "right");
            let target = lower_targets(builder, node.list_field_children("left"), node.has_child(":="), node);
            builder.emit_update(target, node.get_field_text("operator"), value, node);
        }
        "var_spec" | "const_spec" => {
            let type_node = node.get_field("type");
            let value = match node.get_field("value") {
                Some(value) => builder.lower(value),
                None => create_zero_value(type_node, Expression::default()),
            };
            let target = lower_targets(builder, node.list_field_nodes("name"), true, node);
            builder.emit_assignment(target, value.with_type(type_node), node);
        }
        "inc_statement" | "dec_statement" => {
            let target = builder.lower_first_child(node);
            let value = Expression::from_symbol("++", vec![target.clone()], node);
            builder.emit_assignment(target, value, node);
        }
        "return_statement" => {
            let value = match node.get_first_child() {
                Some(values) => builder.lower(values),
                None => lower_named_results(builder, node),
            };
            builder.emit_return(value, node);
        }
        "if_statement" => builder.with_scope(|builder| {
            builder.lower_statements(node.get_field("initializer"));
            builder.lower_conditional(node);
        }),
        "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
            builder.with_scope(|builder| lower_switch(builder, node));
        }
        "for_statement" => builder.with_scope(|builder| lower_loop(builder, node)),
        "go_statement" => {
            // The goroutine is a callback that nothing waits for.
            let lower_body = |builder: &mut Builder<'t>| Some(builder.lower_first_child(node));
            let goroutine = builder.build_function(FunctionHeader::default(), node, lower_body);
            builder.emit_value(Expression::default().into_call(vec![goroutine.into()], node));
        }
        "labeled_statement" => drop(builder.build_labeled(get_label()?, node.list_children().get(1).copied())),
        "break_statement" => drop(builder.emit_break(get_label(), Expression::default())),
        "continue_statement" => drop(builder.emit_continue(get_label())),
        "goto_statement" | "fallthrough_statement" | "empty_statement" | "package_clause" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_targets<'t>(builder: &mut Builder<'t>, names: Vec<Node<'t>>, declares: bool, node: Node<'t>) -> Expression {
    let lower_target = |name: Node<'t>| match name.get_text() {
        "_" => Expression::default(),
        _ if declares => builder.redeclare_identifier(name),
        _ => builder.lower(name),
    };
    let mut targets: Vec<_> = names.into_iter().map(lower_target).collect();
    if targets.len() == 1 { targets.remove(0) } else { Expression::new(Kind::List(targets), node) }
}

/// Returns the variables that a bare `return` returns.
fn lower_named_results<'t>(builder: &mut Builder<'t>, statement: Node<'t>) -> Expression {
    let function = statement.ancestors().find(|ancestor| ancestor.get_field("parameters").is_some());
    let results = function.map(|function| function.list_field_children("result")).unwrap_or_default();
    let names = results.into_iter().flat_map(|result| result.list_field_nodes("name")).collect();
    lower_targets(builder, names, false, statement)
}

fn lower_switch<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    builder.lower_statements(node.get_field("initializer"));
    let mut subject =
        node.get_field("value").map_or(Expression::new(Kind::Bool(true), node), |value| builder.lower(value));
    if node.kind() != "expression_switch_statement" {
        let alias = lower_targets(builder, node.list_field_children("alias"), true, node);
        builder.emit_assignment(alias, std::mem::take(&mut subject), node);
    }

    let mut cases = Vec::new();
    for case in node.list_children().into_iter().filter(|child| child.kind().ends_with("_case")) {
        let labels = match case.kind() {
            "default_case" => None,
            "expression_case" => case.get_field("value").map(|values| builder.lower_children(values)),
            _ => Some(vec![Expression::default()]),
        };
        let body = case.get_field("communication").into_iter().chain(case.find_child("statement_list")).collect();
        cases.push(Case { labels, body, falls_through: case.get_text().trim_end().ends_with("fallthrough") });
    }
    builder.build_switch(subject, cases, node);
}

fn lower_loop<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let header = node.get_first_child().filter(|header| header.kind() != "block");
    let Some(clause) = header.filter(|header| header.kind().ends_with("_clause")) else {
        builder.build_counting_loop(header, Vec::new(), node);
        return;
    };
    if clause.kind() == "for_clause" {
        builder.lower_statements(clause.get_field("initializer"));
        builder.build_counting_loop(clause.get_field("condition"), clause.list_field_nodes("update"), node);
        return;
    }

    let names = clause.list_field_children("left");
    let collection = builder.lower_field(clause, "right");
    let item_span = names.last().map(|name| (*name).into()).unwrap_or_default();
    builder.build_each(Loop { span: node.into(), collection, item_span, ..Loop::default() }, |builder, item| {
        for (position, name) in names.into_iter().enumerate() {
            let is_index = position == 0 && matches!(name.get_text(), "i" | "j" | "n" | "idx" | "index");
            let value = if is_index { Expression::from_symbol("", vec![item.clone()], name) } else { item.clone() };
            let target = lower_targets(builder, vec![name], clause.has_child(":="), clause);
            builder.emit_assignment(target, value, clause);
        }
        builder.lower_statements(node.get_field("body"));
    });
}
