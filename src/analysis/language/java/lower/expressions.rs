//! Java's expressions.

use super::definitions::lower_anonymous_methods;
use crate::analysis::ir::{Argument, Builder, Expression, Kind, TypeName};
use crate::syntax::node::Node;

/// The first segments of package names, which mark a dotted name as a fully qualified type.
const PACKAGE_ROOTS: &[&str] = &["java", "javax", "jakarta", "org", "com", "net", "io"];

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" | "this" => return Some(builder.read_identifier(node)),
        "field_access" => {
            let parts: Vec<&str> = node.get_text().split('.').map(str::trim).collect();
            if is_qualified_type(&parts) && builder.find_variable(parts[0], node).is_none() {
                return Some(import_type(&parts, node));
            }
            return Some(builder.lower_field(node, "object").into_member(node.get_field_text("field"), node));
        }
        "method_invocation" => {
            let name = node.get_field("name")?;
            let callee = match node.get_field("object") {
                Some(object) => builder.lower(object).into_member(name.get_text(), node),
                None => builder
                    .find_import(name.get_text(), name)
                    .unwrap_or_else(|| Expression::new(Kind::Free(name.get_text().into()), name)),
            };
            return Some(callee.into_call(lower_arguments(builder, node), node));
        }
        "object_creation_expression" => {
            let class = lower_type(builder, node.get_field("type")?);
            let mut arguments = lower_arguments(builder, node);
            arguments.extend(lower_anonymous_methods(builder, node).into_iter().map(Argument::from));
            return Some(class.into_call(arguments, node));
        }
        "explicit_constructor_invocation" => {
            let callee = match node.get_field_text("constructor") {
                "super" => Expression::new(Kind::Super, node),
                _ => builder.read_name("this", node).into_member(&builder.get_class_name()?, node),
            };
            return Some(callee.into_call(lower_arguments(builder, node), node));
        }
        "method_reference" => {
            let name = node.get_text().rsplit(':').next()?;
            return Some(builder.lower_first_child(node).into_member(name, node));
        }
        "string_literal" => {
            let parts = node.list_children().into_iter().map(Expression::from_escaped_text).collect();
            return Some(Expression::from_string_parts(parts, node));
        }
        "character_literal" => {
            Kind::Text(node.get_text().get(1..node.get_text().len() - 1)?.replace("\\'", "'").into())
        }
        "decimal_integer_literal" => return Some(Expression::from_number(node)),
        "true" => Kind::Bool(true),
        "false" => Kind::Bool(false),
        "null_literal" => Kind::Null,
        "super" => Kind::Super,
        "array_access" => {
            let array = builder.lower_field(node, "array");
            return Some(array.into_index(builder.lower_field(node, "index"), node));
        }
        "array_initializer" => Kind::List(builder.lower_children(node)),
        "array_creation_expression" => match node.get_field("value") {
            Some(initializer) => return Some(builder.lower(initializer)),
            None if matches!(node.get_field_text("type"), "byte" | "char") => Kind::Unknown,
            None => Kind::List(Vec::new()),
        },
        "parenthesized_expression" => return Some(builder.lower_first_child(node)),
        "cast_expression" => return Some(builder.lower_field(node, "value").with_type(node.get_field("type"))),
        "binary_expression" => return Some(builder.lower_binary(node)),
        "ternary_expression" => return Some(builder.lower_conditional(node)),
        "unary_expression" => {
            let operand = builder.lower_field(node, "operand");
            return Some(Expression::from_symbol(node.get_field_text("operator"), vec![operand], node));
        }
        "update_expression" => {
            let target = builder.lower_first_child(node);
            let value = Expression::from_symbol("++", vec![target.clone()], node);
            return Some(builder.emit_assignment(target, value, node));
        }
        "assignment_expression" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            return Some(builder.emit_update(target, node.get_field_text("operator"), value, node));
        }
        "instanceof_expression" => {
            let value = builder.lower_field(node, "left").with_type(node.get_field("right"));
            let target = node.get_field("name").map(|name| builder.declare_identifier(name)).unwrap_or_default();
            let operand = builder.emit_assignment(target, value, node);
            return Some(Expression::from_symbol("instanceof", vec![operand], node));
        }
        "type_identifier" | "scoped_type_identifier" | "generic_type" | "array_type" => {
            return Some(lower_type(builder, node));
        }
        "class_literal" => return Some(builder.lower_first_child(node).into_member("class", node)),
        kind if kind.ends_with("_literal") || kind.ends_with("_type") => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

fn lower_arguments<'t>(builder: &mut Builder<'t>, call: Node<'t>) -> Vec<Argument> {
    call.list_field_children("arguments").into_iter().map(|argument| builder.lower(argument).into()).collect()
}

pub fn lower_type<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let Some(type_name) = TypeName::from_node(node) else { return Expression::default() };
    let parts: Vec<&str> = type_name.path.iter().map(|part| &**part).collect();
    if parts[0].starts_with(char::is_lowercase) {
        return import_type(&parts, node);
    }
    parts[1..].iter().fold(builder.read_name(parts[0], node), |outer, name| outer.into_member(name, node))
}

pub fn is_qualified_type(parts: &[&str]) -> bool {
    let Some((name, package)) = parts.split_last().filter(|(_, package)| package.len() > 1) else { return false };
    let is_package_segment =
        |segment: &&str| segment.chars().all(|letter| letter.is_lowercase() || letter.is_numeric());
    PACKAGE_ROOTS.contains(&package[0])
        && package.iter().all(is_package_segment)
        && name.starts_with(char::is_uppercase)
}

/// Returns the import of `parts`: a package, a top-level type and any members of it.
pub fn import_type(parts: &[&str], node: Node<'_>) -> Expression {
    let type_index = parts.iter().position(|part| part.starts_with(char::is_uppercase)).unwrap_or(parts.len() - 1);
    Expression::from_import(&parts[..=type_index].join("."), &parts[type_index..], node)
}
