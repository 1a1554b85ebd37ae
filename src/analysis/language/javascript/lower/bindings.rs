//! JavaScript's variable declarations, assignments and patterns.

use super::definitions::lower_named_value;
use super::expressions::lower_object;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

/// The scope in which a pattern declares its names.
#[derive(Clone, Copy)]
pub enum Declaration {
    None,
    Block,
    Function,
}

pub fn lower_binding<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "lexical_declaration" | "variable_declaration" | "using_declaration" => {
            let declaration =
                if node.kind() == "variable_declaration" { Declaration::Function } else { Declaration::Block };
            for declarator in node.list_children() {
                lower_declarator(builder, declarator, declaration);
            }
            Some(Expression::default())
        }
        "assignment_expression" => lower_assignment(builder, node),
        "augmented_assignment_expression" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            Some(builder.emit_update(target, node.get_field_text("operator"), value, node))
        }
        "update_expression" => {
            let target = builder.lower_field(node, "argument");
            let value = Expression::from_symbol("++", vec![target.clone()], node);
            Some(builder.emit_assignment(target, value, node))
        }
        _ => None,
    }
}

fn lower_declarator<'t>(builder: &mut Builder<'t>, node: Node<'t>, declaration: Declaration) {
    let Some(pattern) = node.get_field("name") else { return };
    let value = match node.get_field("value") {
        Some(value) => lower_named_value(builder, value, pattern.get_text(), None),
        None => Expression::default(),
    };

    if pattern.kind() == "identifier" && matches!(value.kind, Kind::Function(_) | Kind::Class(_) | Kind::Import { .. })
    {
        let variable = builder.declare_constant(pattern.get_text(), value.clone());
        builder.publish_if_escaping(&value, variable);
        return;
    }
    let target = lower_pattern(builder, pattern, declaration);
    builder.emit_assignment(target, value.with_type(node.get_field("type")), node);
}

fn lower_assignment<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let left = node.get_field("left")?;
    let right = node.get_field("right")?;
    let parts: Vec<&str> = left.get_text().split('.').collect();
    let (export_name, owner) = match parts[..] {
        ["module", "exports"] => (Some(""), None),
        ["module", "exports", name] | ["exports", name] => (Some(name), None),
        ["this", ..] => (None, None),
        [owner, "prototype", _] | [owner, _] => (None, Some(owner)),
        _ => (None, None),
    };

    let value = match parts[..] {
        [owner, "prototype"] if right.kind() == "object" => lower_object(builder, right, Some(owner)),
        _ => lower_named_value(builder, right, export_name.or(parts.last().copied())?, owner),
    };
    let target = match export_name.filter(|_| left.kind() == "member_expression") {
        Some(name) => builder.get_export(name, left),
        None => lower_pattern(builder, left, Declaration::None),
    };
    Some(builder.emit_assignment(target, value, node))
}

pub fn lower_pattern<'t>(builder: &mut Builder<'t>, node: Node<'t>, declaration: Declaration) -> Expression {
    let lower_part = |builder: &mut Builder<'t>, part: Option<Node<'t>>| {
        part.map(|part| lower_pattern(builder, part, declaration)).unwrap_or_default()
    };
    match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => match declaration {
            Declaration::None => builder.read_identifier(node),
            Declaration::Block => builder.declare_identifier(node),
            Declaration::Function => builder.declare_in_function(node),
        },
        "assignment_pattern" | "object_assignment_pattern" => lower_part(builder, node.get_field("left")),
        "rest_pattern" => lower_part(builder, node.get_first_child()),
        "array_pattern" => {
            let targets = node.list_children().into_iter().map(|element| lower_part(builder, Some(element)));
            Expression::new(Kind::List(targets.collect()), node)
        }
        "object_pattern" => {
            let lower_entry = |entry: Node<'t>| {
                let target = lower_part(builder, entry.get_field("value").or(Some(entry)));
                let key = entry.get_field("key").or_else(|| entry.get_field("left")).unwrap_or(entry);
                match key.kind() {
                    "rest_pattern" | "computed_property_name" => Argument::spread(target),
                    _ => Argument::named(key.get_unquoted_text(), target, entry),
                }
            };
            Expression::new(Kind::Record(node.list_children().into_iter().map(lower_entry).collect()), node)
        }
        _ => builder.lower(node),
    }
}
