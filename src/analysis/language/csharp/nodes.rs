//! Reads the parts of C# nodes that the grammar gives no field.

use crate::syntax::node::Node;

pub fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    node.list_children().iter().any(|child| child.kind() == "modifier" && child.get_text() == keyword)
}

pub fn list_attributes(node: Node<'_>) -> Vec<Node<'_>> {
    let lists = node.list_children().into_iter().filter(|child| child.kind() == "attribute_list");
    lists.flat_map(Node::list_children).filter(|child| child.kind() == "attribute").collect()
}

/// Returns the first attribute of `node` that has one of `names`, with or without the suffix `Attribute`.
pub fn find_attribute<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    list_attributes(node).into_iter().find(|attribute| {
        let name = attribute.get_field("name").map_or("", get_simple_name);
        names.contains(&name.trim_end_matches("Attribute"))
    })
}

/// Returns the last identifier of a name or type, without its type arguments.
pub fn get_simple_name(node: Node<'_>) -> &str {
    let inner = match node.kind() {
        "generic_name" => node.get_first_child(),
        _ => node.get_field("name").or_else(|| node.get_field("type")),
    };
    inner.map_or(node.get_text(), get_simple_name)
}

/// Returns the declared type of `node`, unless it is a tuple, which no single name describes.
pub fn get_declared_type(node: Node<'_>) -> Option<Node<'_>> {
    let type_node = node.get_field("type").or_else(|| node.get_field("returns"))?;
    (!type_node.get_text().contains('(')).then_some(type_node)
}

/// Returns the expression that ends `node`. The grammar's `this` is no named child.
pub fn find_last_operand(node: Node<'_>) -> Option<Node<'_>> {
    node.find_child("this").or_else(|| node.list_children().pop())
}

pub fn find_initializer(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.find_child("=").and_then(|_| find_last_operand(declarator))
}

pub fn list_base_types(declaration: Node<'_>) -> Vec<Node<'_>> {
    let mut entries = declaration.find_child("base_list").map(Node::list_children).unwrap_or_default();
    entries.retain(|entry| entry.kind() != "argument_list");
    entries
}

/// Returns the declarations in `parent`, including those in each branch of a conditional directive.
pub fn list_declarations(parent: Node<'_>) -> Vec<Node<'_>> {
    let flatten = |child| if is_conditional_directive(child) { list_declarations(child) } else { vec![child] };
    let condition = parent.get_field("condition");
    parent.list_children().into_iter().filter(|child| Some(*child) != condition).flat_map(flatten).collect()
}

pub fn is_conditional_directive(node: Node<'_>) -> bool {
    matches!(node.kind(), "preproc_if" | "preproc_elif" | "preproc_else")
}

/// Returns true for `extension(T value) { … }`, which a workaround parses as a class.
pub fn is_extension_block(node: Node<'_>) -> bool {
    node.kind() == "class_declaration" && node.get_text().starts_with("extension")
}

/// Returns the parameters of a function or a primary constructor. One with `params` is the list itself.
pub fn list_parameters(declaration: Node<'_>) -> Vec<Node<'_>> {
    let Some(list) = declaration.get_field("parameters").or_else(|| declaration.find_child("parameter_list")) else {
        return Vec::new();
    };
    let mut parameters = list.list_children();
    parameters.retain(|child| child.kind() == "parameter");
    parameters.extend((list.kind() == "implicit_parameter" || list.has_child("params")).then_some(list));
    parameters
}
