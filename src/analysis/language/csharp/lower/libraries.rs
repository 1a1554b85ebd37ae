//! The calls of .NET libraries whose meaning depends on an `out` argument or on the type of a parameter.

use super::super::nodes::get_simple_name;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

/// The methods that run a query, with or without the suffix `Async`.
const QUERY_METHODS: &[&str] =
    &["Any", "Count", "First", "FirstOrDefault", "Single", "SingleOrDefault", "ToArray", "ToList"];

/// Lowers the call `node` of the method `name` on `receiver`, if it is a lookup or a conversion with an `out` result.
pub fn lower_try_call<'t>(
    builder: &mut Builder<'t>,
    receiver: &Expression,
    name: &str,
    node: Node<'t>,
) -> Option<Expression> {
    let arguments = node.list_field_children("arguments");
    let (input, output) = arguments.first().zip(arguments.last().filter(|last| last.has_child("out")))?;
    let (value, result) = match (name, arguments.len()) {
        ("TryGetValue" | "TryGetProperty", 2) => {
            let dictionary = builder.store_temporary(receiver.clone());
            let key = match builder.lower(*input) {
                literal @ Expression { kind: Kind::Text(_), .. } => literal,
                computed => builder.store_temporary(computed),
            };
            (
                dictionary.clone().into_index(key.clone(), node),
                Expression::from_symbol("in", vec![key, dictionary], node),
            )
        }
        ("TryCreate", 3) if arguments[1].get_text().contains("UriKind") => {
            (receiver.clone().into_call(vec![builder.lower(*input).into()], node), Expression::default())
        }
        _ => return None,
    };
    let target = builder.lower(*output);
    builder.emit_assignment(target, value, node);
    Some(result)
}

/// Adapts the `arguments` of the call `node` of the method `name` to what Entity Framework does with them.
pub fn adapt_query_arguments<'t>(builder: &Builder<'t>, arguments: &mut Vec<Argument>, name: &str, node: Node<'t>) {
    if let Some(sql) = arguments.first_mut().filter(|_| takes_formattable_string(name, node)) {
        // The values stay apart from the text, as the items of a list do.
        sql.value = Expression::new(Kind::List(vec![std::mem::take(&mut sql.value)]), sql.span);
    }

    // A predicate is translated to SQL, so the variables that it captures are parameters of the query.
    if QUERY_METHODS.contains(&name.trim_end_matches("Async")) && node.get_text().contains("=>") {
        let identifiers = node.find_all(|part| part.kind() == "identifier").into_iter();
        let variables = identifiers.filter_map(|identifier| builder.find_variable(identifier.get_text(), identifier));
        let parameters = variables.map(|variable| Expression::from_symbol("parameter", vec![variable], node));
        arguments.push(Argument::named("parameters", Expression::new(Kind::List(parameters.collect()), node), node));
    }
}

fn takes_formattable_string(name: &str, call: Node<'_>) -> bool {
    let receiver = call.get_field("function").and_then(|function| function.get_field("expression"));
    let is_on_database = || receiver.map(get_simple_name) == Some("Database");
    // Entity Framework 6 takes a plain string in its method of the same name.
    let is_legacy = || call.ancestors().last().is_some_and(|root| root.get_text().contains("System.Data.Entity"));
    match name.trim_end_matches("Async") {
        "FromSql" | "FromSqlInterpolated" | "ExecuteSqlInterpolated" => true,
        "ExecuteSql" | "SqlQuery" => is_on_database() && !is_legacy(),
        _ => false,
    }
}
