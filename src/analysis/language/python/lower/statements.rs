//! Python's statements.

use super::expressions::lower_target;
use crate::analysis::ir::{Builder, Expression, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "module"
        | "block"
        | "expression_statement"
        | "with_statement"
        | "with_clause"
        | "with_item"
        | "else_clause"
        | "finally_clause"
        | "print_statement"
        | "exec_statement"
        | "chevron" => {
            builder.lower_statements(node.list_children());
        }
        "assignment" => {
            let value = builder.lower_field(node, "right").with_type(node.get_field("type"));
            let target = lower_target(builder, node.get_field("left")?);
            return Some(builder.emit_assignment(target, value, node));
        }
        "augmented_assignment" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            builder.emit_update(target, node.get_field_text("operator"), value, node);
        }
        "as_pattern" => {
            let value = builder.lower_first_child(node);
            let target = lower_target(builder, node.get_field("alias")?);
            builder.emit_assignment(target, value, node);
        }
        "return_statement" => {
            let value = node.get_first_child().map_or(Expression::new(Kind::Null, node), |value| builder.lower(value));
            builder.emit_return(value, node);
        }
        "raise_statement" => {
            let exception = builder.lower_first_child(node);
            builder.emit_throw(exception);
        }
        "assert_statement" => {
            let condition = builder.lower_first_child(node);
            builder.emit_assertion(condition, node);
        }
        "break_statement" => drop(builder.emit_break(None, Expression::default())),
        "continue_statement" => drop(builder.emit_continue(None)),
        "if_statement" => lower_if(builder, node),
        "match_statement" => lower_match(builder, node),
        "for_statement" | "while_statement" => lower_loop(builder, node),
        "try_statement" => {
            let clauses = node.list_children();
            let handlers: Vec<_> = clauses.iter().copied().filter(|clause| clause.kind() == "except_clause").collect();
            let [on_success, cleanup] = ["else_clause", "finally_clause"].map(|kind| node.find_child(kind));
            builder.build_try(|builder| builder.lower_field(node, "body"), &handlers, on_success, cleanup, node);
        }
        "except_clause" => {
            if let Some(alias) = node.get_field("value").and_then(|value| value.get_field("alias")) {
                let target = lower_target(builder, alias);
                builder.emit_assignment(target, Expression::default(), alias);
            }
            builder.lower_statements(node.find_child("block"));
        }
        "global_statement" | "nonlocal_statement" => {
            node.list_children().into_iter().for_each(|name| builder.declare_nonlocal(name));
        }
        "import_statement" | "import_from_statement" => lower_import(builder, node),
        "pass_statement" | "delete_statement" | "future_import_statement" | "type_alias_statement" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_if<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let mut choice = builder.start_choice(node);
    for clause in std::iter::once(node).chain(node.list_field_nodes("alternative")) {
        let Some(condition) = clause.get_field("condition") else {
            builder.lower(clause);
            break;
        };
        let condition = builder.lower(condition);
        builder.add_arm(&mut choice, condition, |builder| builder.lower_field(clause, "consequence"));
    }
    builder.finish_choice(choice, Expression::default());
}

fn lower_match<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let subject = builder.lower_field(node, "subject");
    let subject = builder.store_temporary(subject);
    let mut choice = builder.start_choice(node);
    for clause in node.list_field_children("body") {
        let Some(pattern) = clause.get_first_child() else { continue };
        let is_string_choice = pattern.get_text().split('|').all(|option| option.trim().starts_with(['"', '\'']));
        let condition = match pattern.get_text() {
            _ if is_string_choice => {
                let options = pattern.find_all(|part| part.kind() == "string");
                let options = Kind::List(options.into_iter().map(|option| builder.lower(option)).collect());
                Expression::from_symbol("in", vec![subject.clone(), Expression::new(options, pattern)], pattern)
            }
            "_" if clause.get_field("guard").is_none() => Expression::new(Kind::Bool(true), pattern),
            _ => Expression::default(),
        };
        builder.add_arm(&mut choice, condition, |builder| {
            let is_capture =
                |part: Node<'t>| part.kind() == "dotted_name" && part.get_text().starts_with(char::is_lowercase);
            for capture in pattern.find_all(is_capture).into_iter().filter(|name| !name.get_text().contains('.')) {
                let target = builder.declare_in_function(capture);
                builder.emit_assignment(target, subject.clone().into_slice(capture), capture);
            }
            builder.lower_field(clause, "consequence")
        });
    }
    builder.finish_choice(choice, Expression::default());
}

fn lower_loop<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let body = node.get_field("body");
    if let Some(target) = node.get_field("left") {
        let collection = builder.lower_field(node, "right");
        let is_stream = node.has_child("async");
        let description =
            Loop { span: node.into(), collection, item_span: target.into(), is_stream, exits_early: false };
        builder.build_each(description, |builder, item| {
            let variable = lower_target(builder, target);
            builder.emit_assignment(variable, item, target);
            builder.lower_statements(body);
        });
    } else {
        builder.build_while(|builder| builder.lower_field(node, "condition"), body, Vec::new(), node);
    }

    if let Some(clause) = node.get_field("alternative") {
        builder.build_if(Expression::default(), |builder| builder.lower(clause), |_| Expression::default(), clause);
    }
}

fn lower_import<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let module_name = node.get_field("module_name").map(Node::get_text);
    if let Some(specifier) = module_name.filter(|_| node.has_child("wildcard_import")) {
        builder.add_wildcard_import(Expression::from_import(specifier, &[], node));
    }

    for item in node.list_field_nodes("name") {
        let alias = item.get_field("alias").map(Node::get_text);
        let name = item.get_field("name").unwrap_or(item).get_text();
        // `import os.path` binds only `os`.
        let name = if alias.is_some() { name } else { name.split('.').next().unwrap_or(name) };
        let import = match module_name {
            Some(specifier) => Expression::from_import(specifier, &[name], item),
            None => Expression::from_import(name, &[], item),
        };
        builder.declare_constant_in_function(alias.unwrap_or(name), import);
    }
}
