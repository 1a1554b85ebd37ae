//! The built-in functions that the library model cannot describe as they are called.

use super::expressions::lower_arguments;
use super::literals::convert_to_regex;
use super::{create_call, create_free_name};
use crate::analysis::ir::{Argument, Builder, Expression, Kind, Operator};
use crate::analysis::language::php::grammar::GRAMMAR;
use crate::syntax::node::Node;

/// Bounds the depth of the expression for a replacement of several strings.
const MAX_REPLACED_STRINGS: usize = 32;

/// Returns `None`, before it lowers anything, unless `call` names such a function.
pub fn lower_builtin_call<'t>(builder: &mut Builder<'t>, call: Node<'t>) -> Option<Expression> {
    let name = call.get_field_text("function").trim_start_matches('\\').to_ascii_lowercase();
    let nodes = call.list_field_children("arguments");
    let is_positional = |node: &Node<'_>| node.kind() == "argument" && node.get_field("name").is_none();
    if !nodes.iter().all(is_positional) {
        return None;
    }

    let operands: Vec<_> = nodes.iter().filter_map(|argument| argument.list_children().pop()).collect();
    Some(match (&*name, &operands[..]) {
        ("empty", [operand]) => builder.lower(*operand).into_negation(),
        ("isset", [operand]) => {
            Expression::from_symbol("!=", vec![builder.lower(*operand), Expression::new(Kind::Null, call)], call)
        }
        ("in_array" | "array_key_exists", [item, array, ..]) => {
            Expression::new(Kind::Operation(Operator::In, vec![builder.lower(*item), builder.lower(*array)]), call)
        }
        ("array_keys", [array]) => {
            let lowered_array = builder.lower(*array);
            Expression::new(Kind::List(vec![read_key(lowered_array, *array), Expression::default()]), call)
        }
        ("array_map", [callback, array]) if callback.is_string() => {
            create_call(callback.get_unquoted_text(), [builder.lower(*array)], call)
        }
        ("compact", names) => {
            let read_variable = |name: &Node<'t>| {
                Argument::named(name.get_unquoted_text(), builder.read_name(name.get_unquoted_text(), *name), *name)
            };
            Expression::new(Kind::Record(names.iter().map(read_variable).collect()), call)
        }
        ("define", [constant, value, ..])
            if constant.is_string() && builder.get_current_function().parent.is_none() =>
        {
            let value = builder.lower(*value);
            let target = builder.get_export(constant.get_unquoted_text(), *constant);
            builder.emit_assignment(target, value, call)
        }
        ("file_get_contents", [path]) if path.get_unquoted_text() == "php://input" => {
            create_free_name("HTTP_RAW_POST_DATA", call)
        }
        ("filter_var", [value, rest @ ..]) => apply_filter(builder.lower(*value), rest.first(), call),
        ("filter_input", [source, key, rest @ ..]) => {
            let superglobal = create_free_name(source.get_text().trim_start_matches("INPUT"), call);
            let value = match *source {
                _ if source.get_text() == "INPUT_SERVER" => superglobal.into_member(key.get_unquoted_text(), call),
                _ => superglobal.into_index(builder.lower(*key), call),
            };
            apply_filter(value, rest.first(), call)
        }
        ("preg_match" | "preg_match_all", [pattern, subject, rest @ ..]) => {
            let operands = [convert_to_regex(builder.lower(*pattern)), builder.lower(*subject)];
            let result = create_call("preg_match", operands, call);
            let groups = builder.lower_optional(rest.first().copied());
            builder.emit_assignment(groups, result, call)
        }
        ("str_replace" | "str_ireplace" | "preg_replace", [search, substitute, subject, ..]) => {
            let [search, substitute, subject] = [search, substitute, subject].map(|operand| builder.lower(*operand));
            let search = if name == "preg_replace" { convert_to_regex(search) } else { search };
            replace_each(subject, search, substitute, call)
        }
        ("printf", _) => {
            let text = create_free_name("sprintf", call).into_call(lower_arguments(builder, call), call);
            create_call("echo", [text], call)
        }
        ("die", _) => create_free_name("exit", call).into_call(lower_arguments(builder, call), call),
        _ if name != call.get_field_text("function")
            && name.contains(char::is_lowercase)
            && GRAMMAR.is_predeclared(&name) =>
        {
            create_free_name(&name, call).into_call(lower_arguments(builder, call), call)
        }
        _ => return None,
    })
}

/// Returns any key of `array`, the value of `node`. Only the keys of a superglobal are known to come from the client.
pub fn read_key(array: Expression, node: Node<'_>) -> Expression {
    let key = array.into_member("key", node);
    if node.get_text().starts_with("$_") { key } else { create_call("key", [key], node) }
}

/// Returns `filter_var.FILTER(value)`, so that the library model can name each filter.
fn apply_filter(value: Expression, filter: Option<&Node<'_>>, call: Node<'_>) -> Expression {
    let filter_name = filter.map_or("FILTER_DEFAULT", |filter| filter.get_text().trim_start_matches('\\'));
    let callee_span = call.get_field("function").unwrap_or(call);
    create_free_name("filter_var", call).into_member(filter_name, callee_span).into_call(vec![value.into()], call)
}

/// Returns `subject.replace(search, substitute)`, with one call for each item if `search` is a list.
fn replace_each(subject: Expression, search: Expression, substitute: Expression, call: Node<'_>) -> Expression {
    let searches = match search.kind {
        Kind::List(items) if items.len() <= MAX_REPLACED_STRINGS => items,
        _ => vec![search],
    };
    let callee_span = call.get_field("function").unwrap_or(call);
    let mut substitute = Some(substitute);
    searches.into_iter().fold(subject, |text, search| {
        let arguments = std::iter::once(search).chain(substitute.take()).map(Argument::from).collect();
        text.into_member("replace", callee_span).into_call(arguments, call)
    })
}
