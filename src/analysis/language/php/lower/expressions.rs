//! PHP's names, members and calls.

use super::{builtins, create_call, create_free_name, definitions, requests};
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::analysis::language::php::imports::get_unqualified_name;
use crate::syntax::node::Node;

const SUPERGLOBALS: &[&str] =
    &["_GET", "_POST", "_REQUEST", "_COOKIE", "_FILES", "_SERVER", "_SESSION", "_ENV", "GLOBALS"];

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    Some(match node.kind() {
        "variable_name" => lower_variable(builder, node)?,
        "name" | "relative_scope" | "qualified_name" | "relative_name" => lower_name(builder, node),
        "parenthesized_expression" | "error_suppression_expression" | "by_ref" | "variadic_unpacking" => {
            builder.lower_first_child(node)
        }
        "dynamic_variable_name" => match node.get_first_child()? {
            // `"${name}"`
            name if name.kind() == "name" => builder.declare_in_function(name),
            name => create_free_name("GLOBALS", node).into_index(builder.lower(name), node),
        },
        "subscript_expression" => lower_subscript(builder, node)?,
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let object = builder.lower_field(node, "object");
            let member = access_member(builder, object, node.get_field("name")?, node);
            requests::lower_request_property(builder, member, node)
        }
        "scoped_property_access_expression" => {
            builder.lower_field(node, "scope").into_member(node.get_field_text("name").trim_start_matches('$'), node)
        }
        "class_constant_access_expression" => match node.list_children()[..] {
            [class, name] => builder.lower(class).into_member(name.get_text(), node),
            _ => builder.lower_first_child(node),
        },
        "function_call_expression" => builtins::lower_builtin_call(builder, node).or_else(|| {
            let callee = builder.lower_field(node, "function");
            Some(lower_call(builder, callee, node))
        })?,
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            let receiver = lower_receiver(builder, node)?;
            let callee = access_member(builder, receiver, node.get_field("name")?, node);
            let call = name_condition_arguments(lower_call(builder, callee, node), node);
            requests::apply_validation(builder, call, node)
        }
        "object_creation_expression" => match node.get_first_child()? {
            class if class.kind() == "anonymous_class" => {
                let callee = definitions::lower_class(builder, class);
                lower_call(builder, callee, class)
            }
            class => {
                let callee = builder.lower(class);
                lower_call(builder, callee, node)
            }
        },
        "clone_expression" => match node.get_field("arguments") {
            Some(_) => lower_call(builder, create_free_name("array_replace", node), node),
            None => builder.lower_first_child(node),
        },
        "include_expression" | "include_once_expression" | "require_expression" | "require_once_expression" => {
            create_call("include", builder.lower_children(node), node)
        }
        "print_intrinsic" => create_call("echo", builder.lower_children(node), node),
        "sequence_expression" | "array_element_initializer" => builder.lower_sequence(node.list_children()),
        "yield_expression" => builder.lower_statements(node.list_children()),
        "argument_placeholder" => Expression::default(),
        _ => return None,
    })
}

/// A variable belongs to the function that mentions it, unless that function imports it.
fn lower_variable<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let name = node.get_first_child()?;
    Some(match name.get_text() {
        "this" => builder.read_name("this", node),
        superglobal if SUPERGLOBALS.contains(&superglobal) => create_free_name(superglobal, node),
        _ => Expression::new(builder.declare_in_function(name).kind, node),
    })
}

/// Lowers the name of a class, a function or a constant.
fn lower_name<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let text = node.get_text().trim_start_matches("namespace\\");
    let name = get_unqualified_name(text);
    match text.trim_start_matches('\\') {
        "parent" => Expression::new(Kind::Super, node),
        "self" | "static" => Expression::new(builder.get_class_name().map_or(Kind::Unknown, Kind::Class), node),
        qualified_name if qualified_name != name => {
            let prefix = if text.starts_with('\\') { "" } else { "." };
            Expression::from_import(&format!("{prefix}{}", qualified_name.replace('\\', ".")), &[name], node)
        }
        _ => builder.find_import(text, node).unwrap_or_else(|| create_free_name(name, node)),
    }
}

fn lower_subscript<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let children = node.list_children();
    let array = builder.lower(*children.first()?);
    let key = builder.lower_optional(children.get(1).copied());

    // The library model names members, and only some entries of these arrays come from the client.
    let is_modeled = |key: &str| {
        let array_text = children[0].get_text();
        key == "tmp_name" || array_text == "$_SERVER" || array_text.starts_with("$_FILES[") && key == "size"
    };
    Some(match &key.kind {
        Kind::Text(name) if is_modeled(name) => array.into_member(name, node),
        // `"$row[name]"`
        Kind::Free(name) if !name.contains(char::is_uppercase) => {
            array.into_index(Expression::from_text(name, key.span), node)
        }
        _ => array.into_index(key, node),
    })
}

fn lower_receiver<'t>(builder: &mut Builder<'t>, call: Node<'t>) -> Option<Expression> {
    let receiver = call.get_field("object").or_else(|| call.get_field("scope"))?;
    let own_receiver =
        builder.find_variable("this", receiver).filter(|_| matches!(receiver.get_text(), "self" | "static"));
    Some(own_receiver.unwrap_or_else(|| builder.lower(receiver)))
}

fn access_member<'t>(builder: &mut Builder<'t>, object: Expression, name: Node<'t>, node: Node<'t>) -> Expression {
    if name.kind() == "name" {
        object.into_member(name.get_text(), node)
    } else {
        object.into_index(builder.lower(name), node)
    }
}

/// Calls `callee` with the arguments of `node`. `callee(...)` is the function itself.
fn lower_call<'t>(builder: &mut Builder<'t>, callee: Expression, node: Node<'t>) -> Expression {
    let list = node.find_child("arguments");
    if list.is_some_and(|list| list.has_child("variadic_placeholder")) {
        return callee;
    }
    callee.into_call(lower_arguments(builder, node), node)
}

/// A query builder quotes or binds both arguments of `where($column, $value)`, so neither is the position of SQL text.
fn name_condition_arguments(mut call: Expression, node: Node<'_>) -> Expression {
    if let Kind::Call(call) = &mut call.kind
        && call.arguments.len() > 1
        && matches!(node.get_field_text("name"), "where" | "orWhere" | "having")
    {
        call.arguments.iter_mut().for_each(|argument| argument.name = Some("operand".into()));
    }
    call
}

pub fn lower_arguments<'t>(builder: &mut Builder<'t>, call: Node<'t>) -> Vec<Argument> {
    let lower_argument = |argument: Node<'t>| {
        let value = builder.lower_optional(argument.list_children().pop());
        match argument.get_field("name") {
            Some(name) => Argument::named(name.get_text(), value, argument),
            None if argument.has_child("variadic_unpacking") => Argument::spread(value),
            None => value.into(),
        }
    };
    call.find_child("arguments").map(Node::list_children).unwrap_or_default().into_iter().map(lower_argument).collect()
}
