//! Lowers Kotlin to the intermediate representation.

mod calls;
mod classes;
mod control;
mod expressions;
mod functions;
mod inline_calls;
mod names;

use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| control::lower_control(builder, node))
        .or_else(|| functions::lower_declaration(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}
