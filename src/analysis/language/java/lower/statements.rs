//! Java's statements.

use crate::analysis::ir::{Builder, Case, Expression, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let get_label = || node.get_first_child().map(Node::get_text);
    match node.kind() {
        "program" | "expression_statement" | "finally_clause" | "synchronized_statement" | "resource_specification" => {
            builder.lower_statements(node.list_children());
        }
        "block" | "constructor_body" => {
            builder.with_scope(|builder| builder.lower_statements(node.list_children()));
        }
        "local_variable_declaration" => {
            for declarator in node.list_field_nodes("declarator") {
                lower_declarator(builder, declarator, node.get_field("type"));
            }
        }
        "resource" => lower_declarator(builder, node, node.get_field("type")),
        "if_statement" => drop(builder.lower_conditional(node)),
        "return_statement" => {
            let value = builder.lower_first_child(node);
            builder.emit_return(value, node);
        }
        "throw_statement" => {
            let exception = builder.lower_first_child(node);
            builder.emit_throw(exception);
        }
        "yield_statement" => {
            let value = builder.lower_first_child(node);
            builder.emit_break(None, value);
        }
        "break_statement" => drop(builder.emit_break(get_label(), Expression::default())),
        "continue_statement" => drop(builder.emit_continue(get_label())),
        "labeled_statement" => drop(builder.build_labeled(get_label()?, node.list_children().get(1).copied())),
        "switch_expression" => return Some(builder.with_scope(|builder| lower_switch(builder, node))),
        "enhanced_for_statement" => lower_each(builder, node),
        "for_statement" => builder.with_scope(|builder| {
            builder.lower_statements(node.list_field_nodes("init"));
            builder.build_counting_loop(node.get_field("condition"), node.list_field_nodes("update"), node);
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
        "try_statement" | "try_with_resources_statement" => builder.with_scope(|builder| {
            let mut handlers = node.list_children();
            handlers.retain(|clause| clause.kind() == "catch_clause");
            let parts = node.get_field("resources").into_iter().chain(node.get_field("body"));
            let cleanup = node.find_child("finally_clause");
            builder.build_try(|builder| builder.lower_statements(parts), &handlers, None, cleanup, node);
        }),
        "catch_clause" => {
            builder.declare_identifier(node.get_first_child()?.get_field("name")?);
            builder.lower_field(node, "body");
        }
        // Assertions are disabled by default, so they are no guards.
        "assert_statement" | "package_declaration" | "module_declaration" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_declarator<'t>(builder: &mut Builder<'t>, node: Node<'t>, type_node: Option<Node<'t>>) {
    let Some(name) = node.get_field("name") else { return };
    let value = node.get_field("value").map_or(Expression::new(Kind::Null, node), |value| builder.lower(value));
    let target = builder.declare_identifier(name);
    builder.emit_assignment(target, value.with_type(type_node), node);
}

fn lower_each<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(name) = node.get_field("name") else { return };
    let collection = builder.lower_field(node, "value");
    let description = Loop { span: node.into(), collection, item_span: name.into(), ..Loop::default() };
    builder.build_each(description, |builder, item| {
        let target = builder.declare_identifier(name);
        builder.emit_assignment(target, item.with_type(node.get_field("type")), name);
        builder.lower_statements(node.get_field("body"));
    });
}

fn lower_switch<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = builder.lower_field(node, "condition");
    let subject = builder.store_temporary(subject);
    let has_patterns = node.list_field_children("body").iter().any(|case| find_pattern(*case).is_some());

    let mut cases = Vec::new();
    for case in node.list_field_children("body") {
        let (label_nodes, mut body): (Vec<_>, Vec<_>) =
            case.list_children().into_iter().partition(|child| child.kind() == "switch_label");
        let labels = if label_nodes.iter().any(|label| label.get_text().ends_with("default")) {
            None
        } else if has_patterns {
            for name in
                find_pattern(case).iter().flat_map(|pattern| pattern.find_all(|part| part.kind() == "identifier"))
            {
                let target = builder.declare_identifier(name);
                builder.emit_assignment(target, subject.clone(), name);
            }
            Some(vec![Expression::default()])
        } else {
            Some(label_nodes.into_iter().flat_map(|label| builder.lower_children(label)).collect())
        };

        // The expression of a rule is the value of the switch.
        let is_rule = case.kind() == "switch_rule";
        if let [statement] = body[..]
            && is_rule
            && statement.kind() == "expression_statement"
        {
            body = statement.list_children();
        }
        cases.push(Case { labels, body, falls_through: !is_rule });
    }
    builder.build_switch(if has_patterns { Expression::default() } else { subject }, cases, node)
}

fn find_pattern(case: Node<'_>) -> Option<Node<'_>> {
    case.get_first_child()?.find_child("pattern")
}
