//! Ruby's control flow, all of which has a value.

use super::expressions::lower_target;
use super::nodes::list_operands;
use crate::analysis::ir::{Builder, Expression, Kind, Loop, Operator};
use crate::syntax::node::Node;

pub fn lower_control<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    Some(match node.kind() {
        "program"
        | "then"
        | "else"
        | "do"
        | "ensure"
        | "block_body"
        | "parenthesized_statements"
        | "begin_block"
        | "end_block" => builder.lower_sequence(list_operands(node)),
        "body_statement" | "begin" => lower_body(builder, node),
        "rescue" => {
            if let Some(variable) = node.get_field("variable") {
                let target = lower_target(builder, variable);
                builder.emit_assignment(target, Expression::default(), variable);
            }
            builder.lower_field(node, "body")
        }
        "rescue_modifier" => {
            let handlers = node.list_field_nodes("handler");
            builder.build_try(|builder| builder.lower_field(node, "body"), &handlers, None, None, node)
        }
        "if" | "elsif" | "unless" | "if_modifier" | "unless_modifier" | "conditional" => {
            let condition = lower_condition(builder, node);
            let consequence = node.get_field("consequence").or_else(|| node.get_field("body"));
            let lower_alternative = |builder: &mut Builder<'t>| match node.get_field("alternative") {
                Some(alternative) => builder.lower(alternative),
                None => Expression::new(Kind::Null, node),
            };
            builder.build_if(condition, |builder| builder.lower_optional(consequence), lower_alternative, node)
        }
        "while" | "until" | "while_modifier" | "until_modifier" => {
            builder.build_while(|builder| lower_condition(builder, node), node.get_field("body"), Vec::new(), node)
        }
        "for" => {
            let pattern = node.get_field("pattern")?;
            let collection = builder.lower_field(node, "value");
            let description = Loop { span: node.into(), collection, item_span: pattern.into(), ..Loop::default() };
            builder.build_each(description, |builder, item| {
                let target = lower_target(builder, pattern);
                builder.emit_assignment(target, item, pattern);
                builder.lower_statements(node.get_field("body"));
            })
        }
        "case" | "case_match" => lower_case(builder, node),
        "return" | "break" | "next" => lower_exit(builder, node),
        _ => return None,
    })
}

fn lower_condition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let condition = builder.lower_field(node, "condition");
    if node.kind().starts_with("un") { condition.into_negation() } else { condition }
}

/// Lowers a sequence of statements with optional `rescue`, `else` and `ensure` clauses.
fn lower_body<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let (clauses, statements): (Vec<_>, Vec<_>) =
        list_operands(node).into_iter().partition(|child| child.has_kind(&["rescue", "else", "ensure"]));
    if clauses.is_empty() {
        return builder.lower_sequence(statements);
    }
    let handlers: Vec<_> = clauses.into_iter().filter(|clause| clause.kind() == "rescue").collect();
    let [on_success, cleanup] = ["else", "ensure"].map(|kind| node.find_child(kind));
    builder.build_try(|builder| builder.lower_sequence(statements), &handlers, on_success, cleanup, node)
}

fn lower_exit<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let mut values = node.get_first_child().map(|list| builder.lower_children(list)).unwrap_or_default();
    let value = match values.len() {
        0 => Expression::new(Kind::Null, node),
        1 => values.remove(0),
        _ => Expression::new(Kind::List(values), node),
    };
    // Outside a loop, `break` and `next` leave a block.
    let is_in_loop = match node.kind() {
        "break" => builder.emit_break(None, Expression::default()),
        "next" => builder.emit_continue(None),
        _ => false,
    };
    if is_in_loop { Expression::default() } else { builder.emit_return(value, node) }
}

fn lower_case<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = node.get_field("value").map(|value| builder.lower(value));
    let subject = subject.map(|subject| builder.store_temporary(subject));
    let mut choice = builder.start_choice(node);
    for clause in node.list_children().into_iter().filter(|clause| clause.has_kind(&["when", "in_clause"])) {
        let patterns = clause.list_field_nodes("pattern");
        let condition = match &subject {
            Some(subject) if clause.kind() == "in_clause" => {
                let is_name = |part: Node<'t>| part.has_kind(&["identifier", "hash_key_symbol"]);
                for name in patterns.iter().flat_map(|pattern| pattern.find_all(is_name)) {
                    let target = builder.declare_in_function(name);
                    builder.emit_assignment(target, subject.clone().into_slice(name), name);
                }
                Expression::default()
            }
            Some(subject) => lower_when(builder, subject, &patterns, clause),
            None if patterns.len() == 1 => builder.lower(patterns[0]),
            None => builder.lower_statements(patterns),
        };
        builder.add_arm(&mut choice, condition, |builder| builder.lower_field(clause, "body"));
    }
    let otherwise = node.find_child("else").map_or(Expression::new(Kind::Null, node), |clause| builder.lower(clause));
    builder.finish_choice(choice, otherwise)
}

/// Returns the condition that `subject` matches one of `patterns`.
fn lower_when<'t>(
    builder: &mut Builder<'t>,
    subject: &Expression,
    patterns: &[Node<'t>],
    clause: Node<'t>,
) -> Expression {
    let mut options: Vec<_> = patterns.iter().map(|pattern| builder.lower(*pattern)).collect();
    let is_value = |pattern: &Node<'t>| pattern.get_text().starts_with(['"', '\'', ':', '*']);
    let operation = match &options[..] {
        [Expression { kind: Kind::Regex(_), .. }] => {
            Kind::Operation(Operator::Match, vec![subject.clone(), options.remove(0)])
        }
        _ if patterns.iter().all(is_value) => {
            Kind::Operation(Operator::In, vec![subject.clone(), Expression::new(Kind::List(options), clause)])
        }
        _ => Kind::Unknown,
    };
    Expression::new(operation, clause)
}
