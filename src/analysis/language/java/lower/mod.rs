//! Lowers Java to the intermediate representation.

mod definitions;
mod expressions;
mod statements;

pub use self::expressions::{import_type, is_qualified_type, lower_type};
use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_node<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    expressions::lower_expression(builder, node)
        .or_else(|| statements::lower_statement(builder, node))
        .or_else(|| definitions::lower_definition(builder, node))
        .unwrap_or_else(|| builder.lower_unhandled(node))
}
