//! Reads the namespaces and `use` declarations of a file.

use crate::syntax::node::Node;

/// One name that a `use` declaration binds.
pub struct UseClause<'t> {
    pub node: Node<'t>,
    pub local_name: &'t str,
    pub imported_name: &'t str,
    /// The qualified name, with `.` as its separator.
    pub specifier: String,
    pub is_function: bool,
}

/// Returns the statements of the file at `root`, including those in the braces of a namespace.
pub fn list_file_statements(root: Node<'_>) -> Vec<Node<'_>> {
    let expand_namespace = |node| match Node::kind(node) {
        "namespace_definition" => node.list_field_children("body"),
        _ => vec![node],
    };
    root.list_children().into_iter().flat_map(expand_namespace).collect()
}

pub fn list_use_clauses(root: Node<'_>) -> Vec<UseClause<'_>> {
    let mut clauses = Vec::new();
    for declaration in list_file_statements(root).into_iter().filter(|node| node.is_import()) {
        let prefix = declaration.find_child("namespace_name").map_or("", Node::get_text);
        let nodes = declaration.get_field("body").unwrap_or(declaration).list_children();
        let is_function = |node: &Node<'_>| node.get_field_text("type") == "function";
        let imports_functions = is_function(&declaration) || prefix.is_empty() && nodes.iter().any(is_function);

        for node in nodes {
            let Some(name) = node.get_first_child().map(Node::get_text) else { continue };
            let imported_name = get_unqualified_name(name);
            clauses.push(UseClause {
                node,
                local_name: node.get_field("alias").map_or(imported_name, Node::get_text),
                imported_name,
                specifier: format!("{prefix}\\{name}").trim_start_matches('\\').replace('\\', "."),
                is_function: imports_functions || is_function(&node),
            });
        }
    }
    clauses
}

pub fn get_unqualified_name(name: &str) -> &str {
    name.rsplit('\\').next().unwrap_or(name)
}

/// Returns the names of the parent class, the interfaces and the traits of the type `declaration`.
pub fn list_base_names(declaration: Node<'_>) -> Vec<Node<'_>> {
    let members = declaration.list_field_children("body");
    let clauses = members.into_iter().chain(declaration.list_children());
    let clauses = clauses.filter(|node| node.has_kind(&["use_declaration", "base_clause", "class_interface_clause"]));
    clauses.flat_map(Node::list_children).filter(|node| node.kind() != "use_list").collect()
}
