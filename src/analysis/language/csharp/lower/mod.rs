//! Lowers C# to the intermediate representation.

mod calls;
mod creations;
mod expressions;
mod frameworks;
mod functions;
mod libraries;
mod patterns;
mod references;
mod statements;
mod types;

use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| statements::lower_statement(builder, node))
        .or_else(|| functions::lower_function(builder, node))
        .or_else(|| types::lower_declaration(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}
