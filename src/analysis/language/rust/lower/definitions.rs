//! Rust's items and closures.

use super::patterns::declare_pattern;
use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, ParameterKind, TypeName,
};
use crate::analysis::language::rust::modules::list_use_bindings;
use crate::analysis::language::rust::paths::normalize_path;
use crate::syntax::node::Node;

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "closure_expression" => return Some(lower_function(builder, node, FunctionHeader::default())),
        "source_file" => {
            let value = lower_items(builder, node);
            builder.emit_value(value);
        }
        // The items of an inline module are treated as items of the file.
        "mod_item" => {
            if let Some(body) = node.get_field("body") {
                builder.declare_constant(node.get_field_text("name"), Expression::from_import("", &[], node));
                lower_items(builder, body);
            }
        }
        "const_item" | "static_item" => {
            let value = builder.lower_field(node, "value");
            let target = builder.declare_identifier(node.get_field("name")?);
            builder.emit_assignment(target, value, node);
        }
        "struct_item" | "union_item" | "enum_item" | "trait_item" | "impl_item" => lower_type(builder, node),
        "use_declaration" => lower_use(builder, node),
        "inner_attribute_item"
        | "macro_definition"
        | "type_item"
        | "associated_type"
        | "extern_crate_declaration"
        | "foreign_mod_item"
        | "empty_statement"
        | "shebang" => {}
        _ => return None,
    }
    Some(Expression::default())
}

/// Lowers the children of `list`, except tests, and returns the value of the last.
pub fn lower_items<'t>(builder: &mut Builder<'t>, list: Node<'t>) -> Expression {
    let has_methods = list.kind() == "declaration_list" && builder.get_current_class().is_some();
    let mut attributes = Vec::new();
    let mut value = Expression::default();
    for item in list.list_children() {
        if item.kind() == "attribute_item" {
            attributes.push(item);
            continue;
        }
        let attributes = std::mem::take(&mut attributes);
        if attributes.iter().any(|attribute| is_test_attribute(attribute.get_text())) {
            continue;
        }

        value = builder.emit_value(value);
        if !item.has_kind(&["function_item", "function_signature_item"]) {
            value = builder.lower(item);
            continue;
        }
        let name = item.get_field_text("name");
        let header = FunctionHeader {
            name: Some(name),
            owner: builder.get_class_name().filter(|_| has_methods),
            annotations: attributes.into_iter().map(Annotation::from_node).collect(),
            is_public: item.find_child("visibility_modifier").is_some_and(|modifier| modifier.get_text() == "pub"),
            ..FunctionHeader::default()
        };
        let function = lower_function(builder, item, header);
        if !has_methods {
            builder.declare_constant(name, function);
        }
    }
    value
}

fn is_test_attribute(text: &str) -> bool {
    matches!(text, "#[test]" | "#[cfg(test)]") || text.contains("::test]") || text.contains("::test(")
}

fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>, header: FunctionHeader<'t>) -> Expression {
    let mut parameters = node.list_field_children("parameters");
    parameters.retain(|parameter| parameter.kind() != "attribute_item");
    let has_receiver = parameters
        .first()
        .is_some_and(|first| first.kind() == "self_parameter" || first.get_field_text("pattern") == "self");
    let header = FunctionHeader {
        receiver: has_receiver.then_some("self"),
        return_type: node.get_field("return_type"),
        is_async: node.find_child("function_modifiers").unwrap_or(node).has_child("async"),
        is_static: !has_receiver && header.owner.is_some(),
        ..header
    };

    builder.build_function(header, node, |builder| {
        for parameter in parameters.into_iter().skip(usize::from(has_receiver)) {
            let pattern = parameter.get_field("pattern");
            let target = declare_pattern(builder, pattern.unwrap_or(parameter));
            builder.add_parameter(target, ParameterKind::Single, pattern.and(parameter.get_field("type")), Vec::new());
        }
        Some(builder.lower(node.get_field("body")?))
    })
}

/// Lowers a type declaration or an `impl` block, which is a second declaration of its type.
fn lower_type<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(name) = node.get_field("name").or_else(|| node.get_field("type")).and_then(TypeName::from_node) else {
        return;
    };
    let kind = match node.kind() {
        "enum_item" if !node.get_field_text("body").contains("String") => ClassKind::Enum,
        "trait_item" => ClassKind::Interface,
        _ => ClassKind::Class,
    };
    let create_field = |field: Node<'t>| {
        let type_name = field.get_field("type").and_then(TypeName::from_node);
        Field { name: field.get_field_text("name").into(), type_name, ..Field::default() }
    };
    let members = node.list_field_children("body").into_iter();
    let class = Class {
        name: name.get_name().into(),
        kind,
        bases: node.get_field("trait").and_then(TypeName::from_node).into_iter().collect(),
        fields: members.filter(|member| member.kind() == "field_declaration").map(create_field).collect(),
        annotations: Vec::new(),
    };
    builder.build_class(class, |builder| {
        if let Some(body) = node.get_field("body").filter(|body| body.kind() == "declaration_list") {
            lower_items(builder, body);
        }
    });
}

fn lower_use<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    for binding in list_use_bindings(node) {
        let reference = normalize_path(&[], binding.segments);
        let mut parts = reference.module.iter().chain(&reference.path).map(String::as_str);
        let specifier = parts.next().unwrap_or_default();
        let import = Expression::from_import(specifier, &parts.collect::<Vec<_>>(), binding.node);

        // The builder borrows names from the source.
        let text = node.get_text();
        match text.find(&binding.name).map(|offset| &text[offset..offset + binding.name.len()]) {
            Some("*") => builder.add_wildcard_import(import),
            Some(name) => drop(builder.declare_constant(name, import)),
            None => {}
        }
    }
}
