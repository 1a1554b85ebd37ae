//! Lowers JavaScript and TypeScript to the intermediate representation.

mod bindings;
mod definitions;
mod expressions;
mod modules;
mod statements;

use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| statements::lower_statement(builder, node))
        .or_else(|| bindings::lower_binding(builder, node))
        .or_else(|| definitions::lower_definition(builder, node))
        .or_else(|| modules::lower_module_statement(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}
