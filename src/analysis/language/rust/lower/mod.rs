//! Lowers Rust to the intermediate representation.

mod control;
mod definitions;
mod expressions;
mod macros;
mod patterns;

use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| control::lower_control(builder, node))
        .or_else(|| definitions::lower_definition(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}
