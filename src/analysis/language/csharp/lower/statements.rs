//! C#'s statements and conditional directives.

use super::super::nodes::{find_initializer, get_declared_type};
use super::expressions::lower_operand;
use super::{patterns, references};
use crate::analysis::index::find_word;
use crate::analysis::ir::{Builder, Expression, Kind, Loop};
use crate::syntax::node::Node;

pub fn lower_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "compilation_unit" => lower_body(builder, node),
        "block" | "using_statement" | "lock_statement" | "fixed_statement" => {
            builder.with_scope(|builder| lower_body(builder, node));
        }
        "global_statement"
        | "expression_statement"
        | "finally_clause"
        | "checked_statement"
        | "unsafe_statement"
        | "catch_filter_clause" => drop(builder.lower_statements(node.list_children())),
        "labeled_statement" | "local_declaration_statement" => {
            drop(builder.lower_statements(node.list_children().pop()))
        }
        "variable_declaration" => {
            for declarator in node.list_children().into_iter().filter(|child| child.kind() == "variable_declarator") {
                let value = builder.lower_optional(find_initializer(declarator));
                let target = patterns::declare_targets(builder, declarator.get_first_child()?);
                builder.emit_assignment(target, value.with_type(get_declared_type(node)), declarator);
            }
        }
        "if_statement" => drop(builder.lower_conditional(node)),
        "return_statement" => {
            let value = lower_operand(builder, node);
            let value = references::write_cells(builder, value, node);
            builder.emit_return(value, node);
        }
        "yield_statement" => {
            let items = Expression::new(Kind::List(builder.lower_children(node)), node);
            let stops = if node.has_child("break") { Kind::Bool(true) } else { Kind::Unknown };
            let emit_return = |builder: &mut Builder<'t>| builder.emit_return(items, node);
            builder.build_if(Expression::new(stops, node), emit_return, |_| Expression::default(), node);
        }
        "break_statement" => drop(builder.emit_break(None, Expression::default())),
        "continue_statement" => drop(builder.emit_continue(None)),
        "switch_statement" => builder.with_scope(|builder| patterns::lower_switch_statement(builder, node)),
        "foreach_statement" => lower_each(builder, node),
        "for_statement" => builder.with_scope(|builder| {
            builder.lower_statements(node.list_field_nodes("initializer"));
            builder.build_counting_loop(node.get_field("condition"), node.list_field_nodes("update"), node);
        }),
        "while_statement" => {
            let lower_condition = |builder: &mut Builder<'t>| builder.lower_field(node, "condition");
            builder.build_while(lower_condition, node.get_field("body"), Vec::new(), node);
        }
        "do_statement" => drop(builder.lower_do_while(node)),
        "try_statement" => {
            let handlers =
                Vec::from_iter(node.list_children().into_iter().filter(|part| part.kind() == "catch_clause"));
            let cleanup = node.find_child("finally_clause");
            builder.build_try(|builder| builder.lower_field(node, "body"), &handlers, None, cleanup, node);
        }
        "catch_clause" => drop(builder.lower_statements(node.list_children())),
        "catch_declaration" => drop(node.get_field("name").map(|name| builder.declare_identifier(name))),
        "preproc_if" | "preproc_elif" => return Some(lower_conditional_directive(builder, node)),
        "preproc_else" => return Some(builder.lower_sequence(node.list_children())),
        // The graph has no arbitrary jumps, so the code after a `goto` stays reachable.
        "goto_statement" | "empty_statement" | "shebang_directive" => {}
        _ => return None,
    }
    Some(Expression::default())
}

/// Lowers the statements of `parent`. A local function is lowered before the first statement that names it.
fn lower_body<'t>(builder: &mut Builder<'t>, parent: Node<'t>) {
    let unwrap =
        |child: Node<'t>| child.get_first_child().filter(|_| child.kind() == "global_statement").unwrap_or(child);
    let children = parent.list_children().into_iter().map(unwrap);
    let (mut functions, statements): (Vec<_>, Vec<_>) =
        children.partition(|child| child.kind() == "local_function_statement");
    for statement in statements {
        lower_after_callees(builder, statement, &mut functions);
    }
    builder.lower_statements(functions);
}

fn lower_after_callees<'t>(builder: &mut Builder<'t>, node: Node<'t>, functions: &mut Vec<Node<'t>>) {
    let is_named = |function: &Node<'t>| find_word(node.get_text(), function.get_field_text("name")).next().is_some();
    while let Some(index) = functions.iter().position(is_named) {
        let function = functions.remove(index);
        lower_after_callees(builder, function, functions);
    }
    builder.lower_statements([node]);
}

fn lower_each<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(left) = node.get_field("left") else { return };
    let collection = builder.lower_field(node, "right");
    let is_stream = node.has_child("await");
    let description = Loop { span: node.into(), collection, item_span: left.into(), is_stream, ..Loop::default() };
    builder.build_each(description, |builder, item| {
        let target = patterns::declare_targets(builder, left);
        builder.emit_assignment(target, item.with_type(get_declared_type(node)), left);
        builder.lower_statements(node.get_field("body"));
    });
}

/// Lowers `#if` as a branch, which a release build decides only if it tests `DEBUG`.
fn lower_conditional_directive<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let alternative = node.get_field("alternative");
    let mut body = node.list_children();
    body.retain(|child| ![node.get_field("condition"), alternative].contains(&Some(*child)));
    let condition = match node.get_field_text("condition") {
        "DEBUG" | "false" => Expression::new(Kind::Bool(false), node),
        _ => Expression::default(),
    };

    if body.iter().any(|child| child.has_kind(&["local_declaration_statement", "using_directive"])) {
        // Unlike the arms of `build_if`, these operands leave their names in scope.
        builder.build_logical(true, condition.clone(), |builder| builder.lower_statements(body), node);
        builder.build_logical(false, condition, |builder| builder.lower_statements(alternative), node);
        return Expression::default();
    }
    builder.build_if(
        condition,
        |builder| builder.lower_sequence(body),
        |builder| builder.lower_optional(alternative),
        node,
    )
}
