//! C#'s calls and their arguments.

use super::super::nodes::{find_last_operand, get_simple_name};
use super::{libraries, references};
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

/// Prefixes of the generic methods whose type argument is the type of their result.
const TYPED_RESULT_PREFIXES: &[&str] =
    &["Deserialize", "GetKeyedService", "GetRequired", "GetService", "ReadFromJson", "Resolve"];
/// The types of a last argument that only selects how text is compared or formatted.
const TEXT_OPTION_TYPES: &[&str] = &["StringComparison.", "StringComparer.", "CultureInfo.", "RegexOptions."];

pub fn lower_invocation<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let function = node.get_field("function")?;
    let name_node = function.find_child("member_binding_expression").unwrap_or(function);
    let name = get_simple_name(name_node);
    let arguments = node.list_field_children("arguments");

    let callee = match function.kind() {
        "identifier" if name == "nameof" => {
            return Some(Expression::from_text(get_simple_name(find_last_operand(*arguments.first()?)?), node));
        }
        // The solver selects the overload of a method, whereas its import is only the first.
        "identifier" | "generic_name" if builder.find_import(name, function).is_some() => {
            Expression::new(Kind::Free(name.into()), function)
        }
        _ => builder.lower(function),
    };
    let mut call = match callee.kind {
        Kind::Member(task, _) if name == "ConfigureAwait" => *task,
        Kind::Member(ref receiver, _)
            if let Some(result) = libraries::lower_try_call(builder, receiver, name, node) =>
        {
            result
        }
        _ => lower_call(builder, callee, node.get_field("arguments"), node),
    };
    if let Kind::Call(call) = &mut call.kind {
        libraries::adapt_query_arguments(builder, &mut call.arguments, name, node);
    }
    let has_typed_result = TYPED_RESULT_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let generic_name = name_node.get_field("name").unwrap_or(name_node);
    let type_arguments = has_typed_result.then(|| generic_name.find_child("type_argument_list")).flatten();
    Some(call.with_type(type_arguments.and_then(Node::get_first_child)))
}

/// Lowers a call of `callee` with the argument list `list`, and assigns its `out` and `ref` arguments.
pub fn lower_call<'t>(
    builder: &mut Builder<'t>,
    callee: Expression,
    list: Option<Node<'t>>,
    node: Node<'t>,
) -> Expression {
    let argument_nodes = list.map(Node::list_children).unwrap_or_default();
    let mut arguments = Vec::new();
    let mut outputs = Vec::new();
    for (index, argument) in argument_nodes.iter().copied().enumerate() {
        let mut value = builder.lower(argument);
        if argument.has_child("out") || argument.has_child("ref") {
            let cell = references::create_cell(builder, &value, argument);
            outputs.push((std::mem::replace(&mut value, cell.clone()), cell, argument));
        }

        // As a keyword argument, an option is no operand of a comparison.
        let is_option = index > 0
            && index + 1 == argument_nodes.len()
            && TEXT_OPTION_TYPES.iter().any(|prefix| argument.get_text().starts_with(prefix));
        arguments.push(match argument.get_field("name").map(Node::get_text).or(is_option.then_some("options")) {
            Some(name) => Argument::named(name, value, argument),
            None => value.into(),
        });
    }

    let call = callee.into_call(arguments, node);
    if outputs.is_empty() {
        return call;
    }
    let result = builder.store_temporary(call);
    for (target, cell, argument) in outputs {
        builder.emit_assignment(target, references::read_cell(cell), argument);
    }
    result
}

pub fn mark_awaited(task: Expression) -> Expression {
    match task.kind {
        Kind::Typed(call, type_name) => Expression::new(Kind::Typed(call.into_awaited().into(), type_name), task.span),
        _ => task.into_awaited(),
    }
}
