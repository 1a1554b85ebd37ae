//! Lowers the lambdas that run in place as part of their caller, so that a `return` or a guard in one has its effect.

use super::calls::{CallNodes, lower_arguments};
use super::functions::bind_pattern;
use super::names::{EXTENSION_RECEIVER, read_this};
use crate::analysis::index::contains_word;
use crate::analysis::ir::{Builder, Expression, Kind, Loop};
use crate::syntax::node::Node;

/// Methods that pass their receiver to the lambda, as `it` or as `this`.
const SCOPE_FUNCTIONS: &str = "also apply let run takeIf takeUnless use";
/// Functions that run the lambda once, and return its result.
const BLOCK_FUNCTIONS: &str = "coroutineScope lazy run supervisorScope synchronized withContext withTimeout \
    withTimeoutOrNull newSuspendedTransaction suspendTransaction transaction";

/// Returns `None` unless `call` is known to run its trailing lambda in place.
pub fn lower_inline_call<'t>(builder: &mut Builder<'t>, call: &CallNodes<'t>) -> Option<Expression> {
    let lambda = call.lambda?;
    let (node, name) = (call.node, call.name);
    Some(match (call.receiver, name) {
        (Some(receiver), _) if contains_word(SCOPE_FUNCTIONS, name) && call.arguments.is_empty() => {
            let subject = builder.lower(receiver);
            let subject = builder.store_temporary(subject);
            if !call.callee.find_child("navigation_suffix").is_some_and(|suffix| suffix.has_child("?.")) {
                return Some(lower_scope_function(builder, call, lambda, subject));
            }
            let null = Expression::new(Kind::Null, node);
            let is_present = Expression::from_symbol("!=", vec![subject.clone(), null.clone()], receiver);
            builder.build_if(is_present, |builder| lower_scope_function(builder, call, lambda, subject), |_| null, node)
        }
        (Some(receiver), "forEach" | "forEachIndexed") => {
            let collection = builder.lower(receiver);
            let item_span = lambda.find_child("lambda_parameters").map(Into::into).unwrap_or_default();
            builder.label_next_statement(Some(get_label(name, lambda)));
            builder.build_each(Loop { span: node.into(), collection, item_span, ..Loop::default() }, |builder, item| {
                bind_parameters(builder, lambda, &item, usize::from(name == "forEachIndexed"));
                builder.lower_statements(lambda.get_field("body"));
            })
        }
        (None, _) if builder.is_declared_member(name) => return None,
        (None, "let" | "also" | "use" | "takeIf") => {
            let subject = read_this(builder, call.callee);
            lower_scope_function(builder, call, lambda, subject)
        }
        (None, "with") => {
            let subject = call.lower_first_argument(builder);
            lower_scope_function(builder, call, lambda, subject)
        }
        (None, "buildString") => lower_scope_function(builder, call, lambda, Expression::from_text("", call.callee)),
        (None, "buildList" | "buildSet") => {
            lower_scope_function(builder, call, lambda, Expression::new(Kind::List(Vec::new()), call.callee))
        }
        (None, _) if contains_word(BLOCK_FUNCTIONS, name) && !lambda.has_child("lambda_parameters") => {
            for argument in lower_arguments(builder, &call.arguments) {
                builder.emit_value(argument.value);
            }
            lower_lambda_body(builder, name, lambda)
        }
        _ => return None,
    })
}

fn lower_scope_function<'t>(
    builder: &mut Builder<'t>,
    call: &CallNodes<'t>,
    lambda: Node<'t>,
    subject: Expression,
) -> Expression {
    builder.with_scope(|builder| {
        let variable = match call.name {
            "also" | "let" | "takeIf" | "takeUnless" | "use" => bind_parameters(builder, lambda, &subject, 0),
            _ => bind_name(builder, EXTENSION_RECEIVER, subject),
        };
        let result = lower_lambda_body(builder, call.name, lambda);
        let null = Expression::new(Kind::Null, call.node);
        match call.name {
            "let" | "run" | "use" | "with" => builder.store_temporary(result),
            "takeIf" => builder.build_if(result, |_| variable, |_| null, call.node),
            "takeUnless" => builder.build_if(result, |_| null, |_| variable, call.node),
            _ => {
                builder.emit_value(result);
                variable
            }
        }
    })
}

/// Lowers the statements of `lambda`, which is passed to `callee_name`, and returns their result.
pub fn lower_lambda_body<'t>(builder: &mut Builder<'t>, callee_name: &'t str, lambda: Node<'t>) -> Expression {
    let lower_body = |builder: &mut Builder<'t>| builder.lower_field(lambda, "body");
    if lambda.get_text().contains("return@") {
        builder.build_labeled_value(get_label(callee_name, lambda), lower_body, lambda)
    } else {
        lower_body(builder)
    }
}

/// Returns the name by which `return@` leaves `lambda`.
fn get_label<'t>(callee_name: &'t str, lambda: Node<'t>) -> &'t str {
    let label = lambda.get_previous_sibling().filter(|sibling| sibling.kind() == "label");
    label.map_or(callee_name, |label| label.get_text().trim_end_matches('@'))
}

/// Binds the parameters of `lambda` from `first_index` on, or else `it`, to `value`. Returns the last variable.
fn bind_parameters<'t>(
    builder: &mut Builder<'t>,
    lambda: Node<'t>,
    value: &Expression,
    first_index: usize,
) -> Expression {
    let Some(list) = lambda.find_child("lambda_parameters") else { return bind_name(builder, "it", value.clone()) };
    let mut variable = Expression::default();
    for (index, pattern) in list.list_children().into_iter().enumerate() {
        let value = if index < first_index { Expression::default() } else { value.clone() };
        variable = bind_pattern(builder, pattern, value, pattern);
    }
    variable
}

fn bind_name<'t>(builder: &mut Builder<'t>, name: &'t str, value: Expression) -> Expression {
    let span = value.span;
    let variable = Expression::new(Kind::Variable(builder.declare_name(name)), span);
    builder.emit_assignment(variable, value, span)
}
