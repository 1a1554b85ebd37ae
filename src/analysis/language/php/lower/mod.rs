//! Lowers PHP to the intermediate representation. A variable's name has no `$`.

mod builtins;
mod definitions;
mod expressions;
mod literals;
mod operators;
mod requests;
mod statements;

use crate::analysis::ir::{Argument, Builder, Expression, Kind, Span};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| literals::lower_literal(builder, node))
        .or_else(|| operators::lower_operation(builder, node))
        .or_else(|| statements::lower_statement(builder, node))
        .or_else(|| definitions::lower_definition(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}

fn create_free_name(name: &str, span: impl Into<Span>) -> Expression {
    Expression::new(Kind::Free(name.into()), span)
}

/// Returns a call of the global function or language construct `name`.
fn create_call(name: &str, operands: impl IntoIterator<Item = Expression>, node: Node<'_>) -> Expression {
    // A language construct has no name in the source.
    let start = Span::from(node).start;
    let callee_span = node.get_field("function").map_or(Span { start, end: start }, Span::from);
    create_free_name(name, callee_span).into_call(operands.into_iter().map(Argument::from).collect(), node)
}
