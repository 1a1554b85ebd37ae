//! Finds the children of a node by role, because the grammar names almost none of its fields.

use crate::analysis::index::contains_word;
use crate::syntax::node::Node;

pub const TYPE_KINDS: &[&str] =
    &["user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type"];

/// Returns the child of `node` that other grammars would name `field`.
pub fn find_field<'t>(node: Node<'t>, field: &str) -> Option<Node<'t>> {
    match (field, node.kind()) {
        ("name", "class_declaration" | "object_declaration" | "type_alias" | "type_parameter") => {
            node.find_child("type_identifier")
        }
        (
            "name",
            "function_declaration"
            | "parameter"
            | "parameter_with_optional_type"
            | "class_parameter"
            | "variable_declaration"
            | "enum_entry"
            | "catch_block",
        ) => node.find_child("simple_identifier"),
        ("name", "value_argument") if node.has_child("=") => node.find_child("simple_identifier"),
        ("name" | "type", "property_declaration") => find_field(node.find_child("variable_declaration")?, field),
        (
            "type",
            "function_declaration"
            | "anonymous_function"
            | "parameter"
            | "class_parameter"
            | "variable_declaration"
            | "type_alias"
            | "type_parameter"
            | "as_expression"
            | "constructor_invocation"
            | "explicit_delegation",
        ) => node.list_children().into_iter().find(|child| child.has_kind(TYPE_KINDS)),
        ("value", "property_declaration" | "destructuring_declaration" | "class_parameter") => {
            find_assigned_value(node)
        }
        ("value", "variable_declaration") => find_field(node.parent()?, field),
        ("value", "value_argument") | ("right", "assignment") => node.list_children().pop(),
        ("left", "assignment") | ("object", "navigation_expression") | ("condition", "while_statement") => {
            node.get_first_child()
        }
        ("member", "navigation_expression") => node.find_child("navigation_suffix")?.find_child("simple_identifier"),
        ("condition", "do_while_statement") => node.list_children().pop(),
        ("function", "call_expression") => node.get_first_child(),
        ("arguments", "call_expression") => node.find_child("call_suffix")?.find_child("value_arguments"),
        ("arguments", "constructor_invocation" | "constructor_delegation_call") => node.find_child("value_arguments"),
        ("block", "call_expression") => {
            node.find_child("call_suffix")?.find_child("annotated_lambda")?.find_child("lambda_literal")
        }
        ("body", "class_declaration" | "object_declaration" | "companion_object" | "object_literal" | "enum_entry") => {
            node.find_child("class_body").or_else(|| node.find_child("enum_class_body"))
        }
        ("body", "function_declaration" | "anonymous_function" | "getter" | "setter") => {
            node.find_child("function_body")
        }
        ("body", "for_statement" | "while_statement" | "do_while_statement" | "when_entry") => {
            node.find_child("control_structure_body")
        }
        ("body", "lambda_literal") => node.find_child("statements"),
        _ => None,
    }
}

fn find_assigned_value(declaration: Node<'_>) -> Option<Node<'_>> {
    let offset = declaration.find_child("=")?.get_byte_range().end;
    declaration.list_children().into_iter().find(|child| child.get_byte_range().start >= offset)
}

/// Returns the annotations and keywords in front of `declaration`.
pub fn list_modifiers(declaration: Node<'_>) -> Vec<Node<'_>> {
    declaration.find_child("modifiers").map(Node::list_children).unwrap_or_default()
}

pub fn has_modifier(declaration: Node<'_>, keyword: &str) -> bool {
    // A workaround hides the modifiers of a top-level declaration from the parser, so they are only in the source.
    let is_hidden = || {
        let introducer = declaration.list_all_children().into_iter().find(|child| child.kind() != "modifiers");
        let prefix = introducer.map_or("", Node::get_line_prefix);
        prefix.bytes().all(|byte| byte == b' ' || byte.is_ascii_lowercase()) && contains_word(prefix, keyword)
    };
    list_modifiers(declaration).iter().any(|modifier| modifier.get_text() == keyword) || is_hidden()
}

/// A parameter of a function or constructor. The grammar spreads one over several siblings.
pub struct ParameterNodes<'t> {
    pub declaration: Node<'t>,
    pub modifiers: Vec<Node<'t>>,
    pub default_value: Option<Node<'t>>,
}

impl ParameterNodes<'_> {
    pub fn is_variadic(&self) -> bool {
        self.modifiers.iter().any(|modifier| modifier.get_text() == "vararg")
    }

    /// Returns true for a `val` or `var` of a primary constructor.
    pub fn is_property(&self) -> bool {
        self.declaration.has_child("binding_pattern_kind")
    }
}

/// Returns the parameters of a function, of a secondary constructor, or of the primary constructor of a class.
pub fn list_parameters(declaration: Node<'_>) -> Vec<ParameterNodes<'_>> {
    let list =
        ["function_value_parameters", "primary_constructor"].iter().find_map(|kind| declaration.find_child(kind));
    let mut parameters: Vec<ParameterNodes<'_>> = Vec::new();
    let mut modifiers = Vec::new();
    for child in list.map(Node::list_children).unwrap_or_default() {
        match child.kind() {
            "parameter_modifiers" => modifiers = child.list_children(),
            "parameter" => parameters.push(ParameterNodes {
                declaration: child,
                modifiers: std::mem::take(&mut modifiers),
                default_value: None,
            }),
            "class_parameter" => parameters.push(ParameterNodes {
                declaration: child,
                modifiers: list_modifiers(child),
                default_value: child.get_field("value"),
            }),
            _ if let Some(parameter) = parameters.last_mut() => parameter.default_value = Some(child),
            _ => {}
        }
    }
    parameters
}

/// Returns the getter and setter of `property`. On lines of their own, they are its siblings.
pub fn list_accessors(property: Node<'_>) -> Vec<Node<'_>> {
    let is_accessor = |node: &Node<'_>| node.has_kind(&["getter", "setter"]);
    let siblings = std::iter::successors(property.get_next_sibling(), |sibling| sibling.get_next_sibling());
    let following = siblings.filter(|sibling| !sibling.is_comment()).take_while(is_accessor);
    property.list_children().into_iter().filter(is_accessor).chain(following).collect()
}

/// Returns the type of each supertype of `declaration`, with the specifier that contains it.
pub fn list_supertypes(declaration: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let specifiers = declaration.list_children().into_iter().filter(|child| child.kind() == "delegation_specifier");
    let specifiers = specifiers.filter_map(Node::get_first_child);
    specifiers.map(|specifier| (specifier.get_field("type").unwrap_or(specifier), specifier)).collect()
}

/// Returns the segments of the name that `import` imports, and the local name. That is `None` for a wildcard.
pub fn parse_import(import: Node<'_>) -> Option<(Vec<&str>, Option<&str>)> {
    let segments: Vec<_> = import.find_child("identifier")?.get_text().split('.').map(str::trim).collect();
    let alias = import.find_child("import_alias").and_then(Node::get_first_child).map(Node::get_text);
    let local_name = alias.or(segments.last().copied()).filter(|_| !import.has_child("wildcard_import"));
    Some((segments, local_name))
}
