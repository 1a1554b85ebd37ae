//! JavaScript's `import` and `export` statements.

use super::definitions::lower_named_value;
use crate::analysis::ir::{Builder, Expression};
use crate::syntax::node::Node;

pub fn lower_module_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "import_statement" => lower_import(builder, node),
        "export_statement" => lower_export(builder, node),
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_import<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(clause) = node.get_first_child().filter(|clause| clause.kind() != "string") else { return };
    let specifier = node.get_field("source").or_else(|| clause.get_field("source")).map_or("", Node::get_unquoted_text);
    let mut bind_import = |name: Node<'t>, members: &[&str]| {
        builder.declare_constant(name.get_text(), Expression::from_import(specifier, members, name));
    };

    for binding in clause.list_children() {
        match binding.kind() {
            "identifier" => bind_import(binding, &["default"]),
            "namespace_import" => bind_import(binding.get_first_child().unwrap_or(binding), &[]),
            "named_imports" => {
                for item in binding.list_children() {
                    let name = item.get_field("name").unwrap_or(item);
                    bind_import(item.get_field("alias").unwrap_or(name), &[name.get_unquoted_text()]);
                }
            }
            _ => {}
        }
    }
}

fn lower_export<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let is_default = node.has_child("default");
    let specifier = node.get_field("source").map(Node::get_unquoted_text);
    let mut exports = Vec::new();

    if let Some(declaration) = node.get_field("declaration") {
        builder.lower_statements([declaration]);
        let declarators = declaration.list_children().into_iter().filter(|child| child.kind() == "variable_declarator");
        for name in declarators.chain([declaration]).filter_map(|named| named.get_field("name")) {
            exports.push((if is_default { "default" } else { name.get_text() }, builder.read_identifier(name)));
        }
    } else if let Some(clause) = node.find_child("export_clause") {
        for item in clause.list_children() {
            let name = item.get_field("name").unwrap_or(item);
            let value = match specifier {
                Some(specifier) => Expression::from_import(specifier, &[name.get_unquoted_text()], item),
                None => builder.read_identifier(name),
            };
            exports.push((item.get_field("alias").unwrap_or(name).get_unquoted_text(), value));
        }
    } else if let Some(specifier) = specifier {
        let module = Expression::from_import(specifier, &[], node);
        match node.find_child("namespace_export").and_then(Node::get_first_child) {
            Some(name) => exports.push((name.get_unquoted_text(), module)),
            None => builder.add_wildcard_import(module),
        }
    } else if let Some(value) = node.list_children().pop() {
        let name = if is_default { "default" } else { "" };
        exports.push((name, lower_named_value(builder, value, "", None)));
    }

    for (name, value) in exports {
        let span = value.span;
        let target = builder.get_export(name, span);
        builder.emit_assignment(target, value, span);
    }
}
