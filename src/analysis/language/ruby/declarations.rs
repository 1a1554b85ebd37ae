//! Extracts Ruby classes, modules, methods and constants.

use std::sync::Arc;

use super::grammar::GRAMMAR;
use crate::analysis::index::{
    CONSTRUCTOR, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolReference, Visibility,
};
use crate::change::Role;
use crate::syntax::node::Node;

/// Source text that indicates that methods or constants are defined at run time.
const METAPROGRAMMING_MARKERS: &[&str] = &[
    "method_missing",
    "const_missing",
    "define_method",
    "define_singleton_method",
    "_eval",
    "def_delegator",
    "delegate ",
    "autoload",
    "const_set",
];

/// Adds the definitions in `body` to `owner`, whose qualified name is `scope`.
pub fn add_declarations(owner: &mut Symbol, body: Node<'_>, scope: &[String]) {
    BodyVisitor::new(owner, scope, false).visit_children(body);
}

/// Visits the statements of a file, class or module in order, tracking the default visibility.
struct BodyVisitor<'a> {
    owner: &'a mut Symbol,
    scope: &'a [String],
    /// True inside `class << self`.
    is_singleton_class: bool,
    /// True after `module_function` or `extend self`, which make each method a singleton method too.
    has_module_functions: bool,
    visibility: Visibility,
}

impl<'a> BodyVisitor<'a> {
    fn new(owner: &'a mut Symbol, scope: &'a [String], is_singleton_class: bool) -> Self {
        Self { owner, scope, is_singleton_class, has_module_functions: false, visibility: Visibility::Public }
    }

    fn visit_children(&mut self, node: Node<'_>) {
        for statement in node.list_children() {
            self.visit_statement(statement);
        }
    }

    fn visit_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "class" | "module" => self.visit_container(node),
            "singleton_class" => {
                if let Some(body) = node.get_field("body") {
                    BodyVisitor::new(self.owner, self.scope, true).visit_children(body);
                }
            }
            "method" | "singleton_method" => self.visit_method(node),
            "alias" => self.add_generated_method(node.get_field("name").map_or("", Node::get_unquoted_text), node),
            "assignment" => {
                if let Some(constant) = node.get_field("left").filter(|target| target.kind() == "constant") {
                    self.owner.add_member(Symbol::new(
                        constant.get_text(),
                        SymbolKind::Unknown,
                        &self.owner.path,
                        node,
                    ));
                }
            }
            "identifier" | "call" => self.visit_call(node),
            _ => self.visit_children(node),
        }
    }

    fn visit_method(&mut self, node: Node<'_>) {
        let is_singleton_method = node.kind() == "singleton_method";
        let is_always_public = is_singleton_method || node.get_field_text("name") == "initialize";
        let visibility = if is_always_public { Visibility::Public } else { self.visibility };

        let method = parse_method(node, &self.owner.path).with_visibility(visibility);
        self.add_method(method, is_singleton_method || self.is_singleton_class);
        self.owner.is_dynamic |= has_metaprogramming(node);
    }

    fn add_method(&mut self, mut method: Symbol, is_singleton: bool) {
        if Role::from_path(&method.path) != Role::Product {
            method.visibility = Visibility::Private;
        }
        if self.has_module_functions && !is_singleton {
            self.owner.add_member_with_key(format!(".{}", method.name), method.clone());
        }

        let key = match method.name.as_str() {
            "initialize" => CONSTRUCTOR.into(),
            name if is_singleton => format!(".{name}"),
            name => name.into(),
        };
        self.owner.add_member_with_key(key, method);
    }

    /// Adds the accessor or alias `name`, whose signature is unknown.
    fn add_generated_method(&mut self, name: &str, node: Node<'_>) {
        let method = Symbol::new(name, SymbolKind::Unknown, &self.owner.path, node).with_visibility(self.visibility);
        self.add_method(method, self.is_singleton_class);
    }

    /// Adds a class or module. Both become `SymbolKind::Class`, because a mixin is resolved like a superclass.
    fn visit_container(&mut self, node: Node<'_>) {
        let Some(segments) = node.get_field("name").and_then(|name| GRAMMAR.parse_qualified_name(name)) else { return };
        let Some((name, outer_names)) = segments.split_last() else { return };
        let path = Arc::clone(&self.owner.path);

        let mut container = Symbol::new(name, SymbolKind::Class, &path, node);
        if let Some(superclass) = node.get_field("superclass").and_then(Node::get_first_child) {
            container.add_base(parse_reference(superclass, self.scope), superclass);
        }
        if let Some(body) = node.get_field("body") {
            add_declarations(&mut container, body, &[self.scope, &segments].concat());
        }

        // `class A::B` declares `B` as a member of `A`.
        for outer_name in outer_names.iter().rev() {
            let mut outer_container = Symbol::new(outer_name, SymbolKind::Class, &path, node);
            outer_container.add_member(container);
            container = outer_container;
        }

        let is_undocumented = node.get_text().lines().next().is_some_and(|line| line.contains(":nodoc:"));
        if is_undocumented || Role::from_path(&path) != Role::Product {
            container.visibility = Visibility::Internal;
        }
        self.owner.add_member(container);
    }

    fn visit_call(&mut self, node: Node<'_>) {
        let callee = node.get_field("method").unwrap_or(node).get_text();
        let arguments = node.list_field_children("arguments");

        match callee {
            "private" | "protected" | "public" | "private_constant" | "private_class_method" => {
                self.apply_visibility(callee, &arguments);
            }
            "module_function" | "extend" if arguments.iter().all(|argument| argument.kind() == "self") => {
                self.has_module_functions = true;
            }
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => {
                for name in arguments.into_iter().map(Node::get_unquoted_text) {
                    if callee != "attr_writer" {
                        self.add_generated_method(name, node);
                    }
                    if matches!(callee, "attr_writer" | "attr_accessor") {
                        self.add_generated_method(&format!("{name}="), node);
                    }
                }
            }
            "alias_method" => {
                if let Some(alias) = arguments.first() {
                    self.add_generated_method(alias.get_unquoted_text(), node);
                }
            }
            "include" | "prepend" if !self.is_singleton_class => {
                for mixin in arguments {
                    self.owner.add_base(parse_reference(mixin, self.scope), mixin);
                }
            }
            "require" | "require_relative" => {}
            // Any other call in a class body may define methods, so it counts as an unresolvable base.
            _ => {
                self.owner.is_dynamic |= has_metaprogramming(node);
                self.owner.add_base(SymbolReference::default(), node);
            }
        }
    }

    /// Applies the access `modifier` to `arguments`, or to all later methods if `arguments` is empty.
    fn apply_visibility(&mut self, modifier: &str, arguments: &[Node<'_>]) {
        let visibility = if modifier == "public" { Visibility::Public } else { Visibility::Internal };
        let key_prefix = if self.is_singleton_class || modifier == "private_class_method" { "." } else { "" };
        let previous_visibility = std::mem::replace(&mut self.visibility, visibility);

        for argument in arguments {
            match self.owner.members.get_mut(&format!("{key_prefix}{}", argument.get_unquoted_text())) {
                Some(member) => Arc::make_mut(member).visibility = visibility,
                None => self.visit_statement(*argument),
            }
        }
        if !arguments.is_empty() {
            self.visibility = previous_visibility;
        }
    }
}

fn has_metaprogramming(node: Node<'_>) -> bool {
    METAPROGRAMMING_MARKERS.iter().any(|marker| node.get_text().contains(marker))
}

fn parse_reference(node: Node<'_>, scope: &[String]) -> SymbolReference {
    SymbolReference::from_scope(scope, GRAMMAR.parse_qualified_name(node).unwrap_or_default())
}

fn parse_method(node: Node<'_>, path: &Arc<str>) -> Symbol {
    let name = node.get_field_text("name");
    let is_universal = GRAMMAR.is_universal_member(name) && name != "name";

    let mut method = Symbol::new(name, SymbolKind::Function, path, node);
    method.signatures.push(Signature { parameters: parse_parameters(node), ..Signature::default() });
    method.is_override = is_universal || !node.find_all(|descendant| descendant.kind() == "super").is_empty();
    method
}

fn parse_parameters(method: Node<'_>) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for declaration in method.list_field_children("parameters") {
        let name = declaration.get_field("name").unwrap_or(declaration).get_text();
        let kinds: &[ParameterKind] = match declaration.kind() {
            "block_parameter" | "hash_splat_nil" => &[],
            "keyword_parameter" => &[ParameterKind::Keyword],
            "splat_parameter" => &[ParameterKind::Variadic],
            "hash_splat_parameter" => &[ParameterKind::VariadicKeyword],
            "forward_parameter" => &[ParameterKind::Variadic, ParameterKind::VariadicKeyword],
            _ => &[ParameterKind::Positional],
        };
        for &kind in kinds {
            let mut parameter = Parameter::new(name, kind);
            parameter.is_optional |= declaration.get_field("value").is_some();
            parameters.push(parameter);
        }
    }

    // Ruby binds required parameters first, regardless of their position.
    parameters.sort_by_key(|parameter| parameter.is_optional);
    parameters
}
