//! `out` and `ref`. The caller passes a list of one item, which the callee replaces before it returns.

use super::super::grammar::GRAMMAR;
use super::super::nodes::{has_modifier, list_parameters};
use crate::analysis::ir::{Annotation, Builder, Expression, Kind, ParameterKind};
use crate::syntax::node::Node;

/// The name of the annotation that marks a parameter which holds a cell.
const CELL_MARKER: &str = "ref";

/// Returns the variable that is passed for `argument`, whose own variable is `target`.
pub fn create_cell<'t>(builder: &mut Builder<'t>, target: &Expression, argument: Node<'t>) -> Expression {
    let initial_value = if argument.has_child("ref") { target.clone() } else { Expression::default() };
    builder.store_temporary(Expression::new(Kind::List(vec![initial_value]), argument))
}

pub fn read_cell(cell: Expression) -> Expression {
    let span = cell.span;
    Expression::new(Kind::Element { tuple: cell.into(), index: 0, is_status: false }, span)
}

pub fn is_by_reference(parameter: Node<'_>) -> bool {
    has_modifier(parameter, "out") || has_modifier(parameter, "ref") && !has_modifier(parameter, "this")
}

/// Adds `parameter` as a cell, and declares a local variable with its `name` that starts as the cell's item.
pub fn add_cell_parameter<'t>(builder: &mut Builder<'t>, parameter: Node<'t>, name: Node<'t>) {
    let cell = builder.declare_identifier(name);
    let marker = Annotation { name: vec![CELL_MARKER.into()], span: parameter.into() };
    builder.add_parameter(cell.clone(), ParameterKind::Single, None, vec![marker]);
    let local = builder.declare_identifier(name);
    builder.emit_assignment(local, read_cell(cell).with_type(parameter.get_field("type")), name);
}

/// Copies the local variables of the current function back to their cells. `node` is in its body.
///
/// Returns `result`, which is evaluated first.
pub fn write_cells<'t>(builder: &mut Builder<'t>, result: Expression, node: Node<'t>) -> Expression {
    let parameters = builder.get_current_function().parameters.iter().enumerate();
    let cells: Vec<_> = parameters
        .filter(|(_, parameter)| {
            parameter.annotations.first().is_some_and(|first| first.list_name_parts() == [CELL_MARKER])
        })
        .map(|(index, parameter)| (index, Expression::new(Kind::Variable(parameter.variable), parameter.span)))
        .collect();
    if cells.is_empty() {
        return result;
    }

    let result = builder.store_temporary(result);
    let function = node.ancestors().find(|ancestor| ancestor.has_kind(GRAMMAR.function_kinds));
    let declarations = function.map(list_parameters).unwrap_or_default();
    for (index, cell) in cells {
        let Some(name) = declarations.get(index).and_then(|parameter| parameter.get_field("name")) else { continue };
        let item = cell.into_index(Expression::new(Kind::Number(0), name), name);
        builder.emit_assignment(item, builder.read_identifier(name), name);
    }
    result
}
