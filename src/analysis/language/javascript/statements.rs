//! Extracts the imports, exports and local names from the top-level statements of a module.

use std::sync::Arc;

use super::declarations::{get_required_module, infer_visibility, parse_declaration, parse_value};
use super::grammar::GRAMMAR;
use crate::analysis::index::{FileSymbols, Symbol, SymbolKind, SymbolReference};
use crate::paths::{get_directory, get_stem};
use crate::syntax::node::Node;

pub fn extract_symbols(path: &Arc<str>, root: Node<'_>) -> FileSymbols {
    let is_index_file = get_stem(path) == "index" && path.contains('/');
    let name = get_stem(if is_index_file { get_directory(path) } else { path });
    let module = Symbol::new(name, SymbolKind::Module, path, root);

    let mut builder = ModuleBuilder { path, locals: module.clone(), module, imports: Vec::new(), exports_alias: None };
    for statement in root.list_children() {
        builder.visit_statement(statement);
    }
    FileSymbols { module: Arc::new(builder.module), locals: builder.locals.members, imports: builder.imports }
}

struct ModuleBuilder<'a> {
    path: &'a Arc<str>,
    /// The symbol whose members are the exports.
    module: Symbol,
    /// The symbol whose members are the top-level bindings.
    locals: Symbol,
    imports: Vec<Arc<Symbol>>,
    /// The local variable that holds `module.exports`.
    exports_alias: Option<String>,
}

impl ModuleBuilder<'_> {
    fn visit_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "import_statement" => self.visit_import(node),
            "export_statement" => self.visit_export(node),
            "expression_statement" if node.has_child("assignment_expression") => {
                for assignment in node.list_children() {
                    self.visit_assignment(assignment);
                }
            }
            _ => {
                self.visit_declaration(node);
                self.module.is_dynamic |= has_dynamic_exports(node);
            }
        }
    }

    fn bind_import(&mut self, import: Symbol) {
        self.imports.push(Arc::new(import.clone()));
        self.locals.add_member(import);
    }

    fn visit_import(&mut self, node: Node<'_>) {
        let clause = node.find_child("import_clause").or(node.find_child("import_require_clause"));
        let Some(source) = node.get_field("source").or(clause.and_then(|clause| clause.get_field("source"))) else {
            return;
        };
        let specifier = source.get_unquoted_text();
        let Some(clause) = clause else {
            // A side-effect import binds no name.
            let import = Symbol::new_import("", SymbolReference::from_module(specifier, &[]), self.path, node);
            self.imports.push(Arc::new(import));
            return;
        };

        let bindings = clause
            .list_children()
            .into_iter()
            .flat_map(|child| if child.kind() == "named_imports" { child.list_children() } else { vec![child] });
        for binding in bindings {
            let (local_name, imported_name) = match binding.kind() {
                "identifier" if clause.kind() == "import_clause" => (binding, Some("default")),
                "identifier" | "namespace_import" => (binding.get_first_child().unwrap_or(binding), None),
                _ => {
                    let Some(name) = binding.get_field("name") else { continue };
                    (binding.get_field("alias").unwrap_or(name), Some(name.get_unquoted_text()))
                }
            };
            let target = SymbolReference::from_module(specifier, imported_name.as_slice());
            self.bind_import(Symbol::new_import(local_name.get_text(), target, self.path, binding));
        }
    }

    fn visit_export(&mut self, node: Node<'_>) {
        let specifier = node.get_field("source").map(Node::get_unquoted_text);

        if let Some(declaration) = node.get_field("declaration") {
            for name in self.visit_declaration(declaration) {
                let exported_name = if node.has_child("default") { "default" } else { &name };
                self.export_local(exported_name, &name, declaration);
            }
        } else if let Some(clause) = node.find_child("export_clause") {
            for entry in clause.list_children() {
                let Some(name) = entry.get_field("name").map(Node::get_unquoted_text) else { continue };
                let exported_name = entry.get_field("alias").map_or(name, Node::get_unquoted_text);
                match specifier {
                    Some(specifier) => {
                        self.add_reexport(exported_name, SymbolReference::from_module(specifier, &[name]), entry)
                    }
                    None => self.export_local(exported_name, name, entry),
                }
            }
        } else if let Some(specifier) = specifier {
            let exported_name = node
                .find_child("namespace_export")
                .and_then(Node::get_first_child)
                .map_or("*", Node::get_unquoted_text);
            self.add_reexport(exported_name, SymbolReference::from_module(specifier, &[]), node);
        } else if let Some(value) = node.get_field("value") {
            self.module.add_member(parse_value("default", value, self.path));
        } else if let Some(value) = node.get_first_child().filter(|_| node.has_child("=")) {
            self.replace_exports(value);
        }
    }

    fn export_local(&mut self, exported_name: &str, local_name: &str, node: Node<'_>) {
        let target = SymbolReference::from_scope(&[], vec![local_name.into()]);
        self.module.add_member(Symbol::new_import(exported_name, target, self.path, node));
    }

    fn add_reexport(&mut self, exported_name: &str, target: SymbolReference, node: Node<'_>) {
        let import = Symbol::new_import(exported_name, target, self.path, node);
        self.imports.push(Arc::new(Symbol { name: String::new(), ..import.clone() }));

        if exported_name == "*" {
            self.module.bases.push(Arc::new(import));
        } else {
            self.module.add_member(import);
        }
    }

    /// Adds the symbols that the statement `node` declares to `locals`, and returns their names.
    fn visit_declaration(&mut self, node: Node<'_>) -> Vec<String> {
        if node.kind() == "ambient_declaration" {
            return node.get_first_child().map(|declaration| self.visit_declaration(declaration)).unwrap_or_default();
        }

        let mut symbols = Vec::from_iter(parse_declaration(node, self.path));
        for declarator in node.list_children().into_iter().filter(|child| child.kind() == "variable_declarator") {
            symbols.extend(self.visit_declarator(declarator, node));
        }

        let names = symbols.iter().map(|symbol| symbol.name.clone()).collect();
        for symbol in symbols {
            if symbol.target.as_ref().is_some_and(|target| target.module.is_some()) {
                self.bind_import(symbol);
            } else {
                self.locals.add_member(symbol);
            }
        }
        names
    }

    /// Returns the symbols that `declarator`, a child of `statement`, binds.
    fn visit_declarator(&mut self, declarator: Node<'_>, statement: Node<'_>) -> Vec<Symbol> {
        let Some(pattern) = declarator.get_field("name") else { return Vec::new() };
        let mut initializer = declarator.get_field("value");

        // `var app = module.exports = {}`
        if let Some(assignment) = initializer.take_if(|value| value.kind() == "assignment_expression") {
            if assignment.get_text().contains("module.exports") {
                self.exports_alias = Some(pattern.get_text().into());
            }
            self.visit_assignment(assignment);
        }
        if pattern.kind() != "identifier" {
            return parse_destructuring(pattern, initializer, self.path);
        }

        let symbol = match initializer {
            Some(value) => parse_value(pattern.get_text(), value, self.path),
            None => Symbol::new(pattern.get_text(), SymbolKind::Unknown, self.path, declarator),
        };
        vec![Symbol { line: declarator.get_start_line(), is_deprecated: statement.is_deprecated(), ..symbol }]
    }

    fn visit_assignment(&mut self, node: Node<'_>) {
        let Some(target) = node.get_field("left") else { return };
        let Some(mut value) = node.get_field("right") else { return };
        if value.kind() == "assignment_expression" {
            self.visit_assignment(value);
        }
        while let Some(inner_value) = value.get_field("right").filter(|_| value.kind() == "assignment_expression") {
            value = inner_value;
        }

        let qualified_name = GRAMMAR.parse_qualified_name(target).unwrap_or_default();
        let segments: Vec<_> = qualified_name.iter().map(String::as_str).filter(|name| *name != "prototype").collect();
        let parse_member = |name: &str| Symbol {
            line: target.get_start_line(),
            is_deprecated: node.is_deprecated(),
            ..parse_value(name, value, self.path)
        };
        match segments[..] {
            ["module", "exports"] => self.replace_exports(value),
            ["module", "exports", name] | ["exports", name] => self.module.add_member(parse_member(name)),
            [owner_name, name] => {
                self.assign_property(owner_name, parse_member(name).with_visibility(infer_visibility(name)))
            }
            [] => self.module.is_dynamic |= target.get_text().contains("exports"),
            _ => {}
        }
    }

    /// Adds `member` to the local variable `owner_name`, or to the exports if that variable is `exports_alias`.
    fn assign_property(&mut self, owner_name: &str, member: Symbol) {
        let is_exports_alias = owner_name == self.exports_alias.as_deref().unwrap_or_default();
        let is_default_import =
            self.module.members.get("default").is_some_and(|export| export.kind == SymbolKind::Import);

        if is_exports_alias && !is_default_import {
            self.module.add_member(member);
        } else if let Some(owner) = self.locals.members.get_mut(owner_name)
            && owner.kind != SymbolKind::Import
        {
            Arc::make_mut(owner).add_member(member);
        }
    }

    /// Handles `module.exports = value`: `value` is the default export, and its members are the named exports.
    fn replace_exports(&mut self, value: Node<'_>) {
        let default_export = parse_value("default", value, self.path);
        if value.kind() == "object" {
            self.module.is_dynamic |= default_export.is_dynamic;
            for member in default_export.members.into_values() {
                self.module.add_member(Arc::unwrap_or_clone(member));
            }
            return;
        }

        match default_export.target.clone() {
            Some(target) => self.module.add_base(target, value),
            None => self.module.is_dynamic = true,
        }
        self.module.add_member(default_export);
    }
}

/// Returns true if `statement` may create exports in a loop, through a helper or under a condition.
fn has_dynamic_exports(statement: Node<'_>) -> bool {
    !statement.has_kind(GRAMMAR.function_kinds)
        && !statement.get_text().contains("__esModule")
        && !statement.kind().ends_with("declaration")
        && !statement.find_all(|node| node.get_text() == "exports").is_empty()
}

/// Returns the names that `pattern` binds. Its top-level names are imports if `initializer` is a `require` call.
fn parse_destructuring(pattern: Node<'_>, initializer: Option<Node<'_>>, path: &Arc<str>) -> Vec<Symbol> {
    let specifier = initializer.and_then(get_required_module);
    let parse_binding = |binding: Node<'_>| {
        let property_name = match binding.parent() {
            Some(parent) if parent == pattern => Some(binding.get_text()),
            Some(pair) if pair.kind() == "pair_pattern" && pair.parent() == Some(pattern) => {
                Some(pair.get_field_text("key"))
            }
            _ => None,
        };
        match specifier.zip(property_name) {
            Some((specifier, name)) => {
                Symbol::new_import(binding.get_text(), SymbolReference::from_module(specifier, &[name]), path, binding)
            }
            None => Symbol::new(binding.get_text(), SymbolKind::Unknown, path, binding),
        }
    };

    let bindings = pattern.find_all(|node| node.has_kind(&["identifier", "shorthand_property_identifier_pattern"]));
    bindings.into_iter().map(parse_binding).collect()
}
