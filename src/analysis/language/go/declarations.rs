//! Extracts the declarations of a Go file.

use std::sync::Arc;

use super::grammar::GRAMMAR;
use crate::analysis::index::type_tokens::tokenize_type;
use crate::analysis::index::{
    FileSymbols, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty, SymbolReference,
    TypeParameter, Visibility,
};
use crate::paths::get_stem;
use crate::syntax::node::Node;

pub fn extract_symbols(path: &Arc<str>, root: Node<'_>) -> FileSymbols {
    let package_name =
        root.find_child("package_clause").and_then(Node::get_first_child).map_or(get_stem(path), Node::get_text);
    let mut module = Symbol::new(package_name, SymbolKind::Module, path, root);
    let mut file = FileSymbols::default();

    root.walk_subtree(|node| {
        match node.kind() {
            "import_spec" => {
                let Some(import) = parse_import(node, path).map(Arc::new) else { return false };
                module.is_dynamic |= import.name == ".";
                file.locals.insert(import.name.clone(), Arc::clone(&import));
                file.imports.push(import);
            }
            "function_declaration" | "method_declaration" => add_function(&mut module, node),
            "type_spec" | "type_alias" => module.add_member(parse_type(node, path)),
            "const_spec" => add_values(&mut module, node, SymbolKind::Constant),
            "var_spec" => add_values(&mut module, node, SymbolKind::Variable),
            _ => return true,
        }
        false
    });
    FileSymbols { module: Arc::new(module), ..file }
}

fn parse_import(node: Node<'_>, path: &Arc<str>) -> Option<Symbol> {
    let specifier = node.get_field("path")?.get_unquoted_text();
    let is_major_version = |segment: &str| segment.strip_prefix('v').is_some_and(|digits| digits.parse::<u8>().is_ok());
    let package_name = specifier.rsplit('/').find(|segment| !is_major_version(segment)).unwrap_or_default();
    let name = node.get_field("name").map_or(package_name, Node::get_text);
    Some(Symbol::new_import(name, SymbolReference::from_module(specifier, &[]), path, node))
}

/// Adds each constant or variable that `node` declares to `module`.
fn add_values(module: &mut Symbol, node: Node<'_>, kind: SymbolKind) {
    let values = node.list_field_children("value");
    let is_literal = |value: &&Node<'_>| value.find_all(Node::is_name).is_empty() && !value.get_text().contains("iota");

    for (index, name) in node.list_field_nodes("name").into_iter().enumerate() {
        if name.get_text() == "_" {
            continue;
        }
        let literal = values.get(index).filter(|_| kind == SymbolKind::Constant).filter(is_literal);

        let mut symbol = create_symbol(name.get_text(), kind, &module.path, node);
        symbol.type_tokens = normalize_type(node.get_field("type"), &[]);
        symbol.literal_value = literal.map(|value| value.get_text().replace(' ', ""));
        module.add_member(symbol);
    }
}

/// Creates a symbol that is public if `name` is capitalized and `path` is not a test file.
fn create_symbol(name: &str, kind: SymbolKind, path: &Arc<str>, node: Node<'_>) -> Symbol {
    let is_exported = name.starts_with(char::is_uppercase) && !path.ends_with("_test.go");
    let visibility = if is_exported { Visibility::Public } else { Visibility::Internal };
    Symbol::new(name, kind, path, node).with_visibility(visibility)
}

/// Returns the tokens of the type `node`, with one spelling for each of Go's predeclared aliases.
fn normalize_type(node: Option<Node<'_>>, type_parameter_names: &[&str]) -> Vec<String> {
    let text = tokenize_type(node, type_parameter_names).join(" ").replace("interface { }", "any");
    let normalize_token = |token| match token {
        "byte" => "uint8",
        "rune" => "int32",
        token => token,
    };
    text.split_whitespace().map(normalize_token).map(str::to_owned).collect()
}

/// Returns the names and the bounds of the type parameters of `node`.
fn parse_type_parameters(node: Node<'_>) -> (Vec<&str>, Vec<TypeParameter>) {
    let mut names = Vec::new();
    let mut constraints = Vec::new();
    for declaration in node.list_field_children("type_parameters") {
        for name in declaration.list_field_nodes("name") {
            names.push(name.get_text());
            constraints.push(declaration.get_field("type"));
        }
    }

    let parse_constraint = |constraint| {
        let bound = Some(normalize_type(constraint, &names)).filter(|tokens| tokens != &["any"]);
        TypeParameter { bounds: bound.into_iter().collect(), has_default: false }
    };
    let type_parameters = constraints.into_iter().map(parse_constraint).collect();
    (names, type_parameters)
}

fn parse_parameters(declarations: Vec<Node<'_>>, type_parameter_names: &[&str]) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for declaration in declarations {
        let is_variadic = declaration.kind().starts_with("variadic");
        let kind = if is_variadic { ParameterKind::Variadic } else { ParameterKind::Positional };
        let mut names: Vec<_> = declaration.list_field_nodes("name").into_iter().map(Node::get_text).collect();
        if names.is_empty() {
            names.push("");
        }

        for name in names {
            let type_tokens = normalize_type(declaration.get_field("type"), type_parameter_names);
            parameters.push(Parameter { type_tokens, ..Parameter::new(name, kind) });
        }
    }
    parameters
}

fn parse_return_type(function: Node<'_>, type_parameter_names: &[&str]) -> Vec<String> {
    let result_types = match function.get_field("result") {
        Some(list) if list.kind() == "parameter_list" => {
            let results = parse_parameters(list.list_children(), type_parameter_names);
            results.into_iter().map(|result| result.type_tokens).collect()
        }
        Some(result) => vec![normalize_type(Some(result), type_parameter_names)],
        None => Vec::new(),
    };
    if result_types.is_empty() { vec!["()".into()] } else { result_types.join(&",".to_owned()) }
}

/// Parses a function or method. `outer_names` are the type parameters of its receiver or interface.
fn parse_function(node: Node<'_>, path: &Arc<str>, outer_names: &[&str]) -> Symbol {
    let (own_names, type_parameters) = parse_type_parameters(node);
    let type_parameter_names = [outer_names, &own_names].concat();
    let signature = Signature {
        parameters: parse_parameters(node.list_field_children("parameters"), &type_parameter_names),
        return_type: parse_return_type(node, &type_parameter_names),
        has_receiver: node.kind() != "function_declaration",
        ..Signature::default()
    };

    let mut function = create_symbol(node.get_field_text("name"), SymbolKind::Function, path, node);
    function.type_parameters = type_parameters;
    // An implementation must match an interface method exactly, so even a new variadic parameter breaks it.
    function.is_overridable = node.kind() == "method_elem";
    let is_variadic = signature.has_parameter_kind(ParameterKind::Variadic);
    function.add_invariant_if(function.is_overridable && is_variadic, SymbolProperty::Variadic);
    function.signatures.push(signature);
    function
}

/// Adds a function to `module`, or a method to an extension of its receiver type.
fn add_function(module: &mut Symbol, node: Node<'_>) {
    let receiver_type =
        node.get_field("receiver").and_then(Node::get_first_child).and_then(|receiver| receiver.get_field("type"));
    let Some(receiver_type) = receiver_type else {
        if !matches!(node.get_field_text("name"), "init" | "main" | "_") {
            module.add_member(parse_function(node, &module.path, &[]));
        }
        return;
    };

    let names: Vec<_> =
        receiver_type.list_tokens().into_iter().filter(|token| token.is_name()).map(Node::get_text).collect();
    let Some((type_name, type_parameter_names)) = names.split_first() else { return };
    let mut method = parse_function(node, &module.path, type_parameter_names);
    method.add_guarantee_if(receiver_type.kind() != "pointer_type", SymbolProperty::ValueReceiver);

    let mut extension = create_symbol(type_name, SymbolKind::Extension, &module.path, node);
    extension.add_member(method);
    module.add_member(extension);
}

fn parse_type(node: Node<'_>, path: &Arc<str>) -> Symbol {
    let (type_parameter_names, type_parameters) = parse_type_parameters(node);
    let mut symbol = create_symbol(node.get_field_text("name"), SymbolKind::Struct, path, node);
    symbol.type_parameters = type_parameters;
    let Some(definition) = node.get_field("type") else { return symbol };

    match definition.kind() {
        _ if node.kind() == "type_alias" => {
            symbol.kind = SymbolKind::Alias;
            symbol.type_tokens = normalize_type(Some(definition), &type_parameter_names);
            symbol.is_dynamic =
                definition.get_text().contains('.') || GRAMMAR.parse_qualified_name(definition).is_none();
            add_embedded_type(&mut symbol, definition);
        }
        "struct_type" => add_struct_fields(&mut symbol, definition, &type_parameter_names),
        "interface_type" => {
            symbol.kind = SymbolKind::Interface;
            add_interface_elements(&mut symbol, definition, &type_parameter_names);
        }
        _ => {
            symbol.kind = SymbolKind::Class;
            symbol.type_tokens = normalize_type(Some(definition), &type_parameter_names);
            // A named type has the fields of its underlying type.
            symbol.is_dynamic = definition.get_text().contains(char::is_uppercase)
                && GRAMMAR.parse_qualified_name(definition).is_some();
        }
    }
    symbol
}

fn add_embedded_type(owner: &mut Symbol, node: Node<'_>) {
    let segments = GRAMMAR.parse_qualified_name(node).unwrap_or_default();
    owner.add_base(SymbolReference::from_scope(&[], segments), node);
}

fn add_struct_fields(owner: &mut Symbol, definition: Node<'_>, type_parameter_names: &[&str]) {
    const INCOMPARABLE_KINDS: &[&str] = &["slice_type", "map_type", "function_type"];

    let mut is_comparable = true;
    for declaration in definition.get_first_child().map(Node::list_children).unwrap_or_default() {
        let Some(field_type) = declaration.get_field("type") else { continue };
        is_comparable &= !field_type.has_kind(INCOMPARABLE_KINDS);

        let mut names: Vec<_> =
            declaration.list_field_nodes("name").into_iter().map(|name| name.get_text().to_owned()).collect();
        if names.is_empty() {
            add_embedded_type(owner, field_type);
            names.extend(GRAMMAR.parse_qualified_name(field_type).and_then(|mut segments| segments.pop()));
        }
        for name in names {
            let mut field = create_symbol(&name, SymbolKind::Field, &owner.path, declaration);
            field.type_tokens = normalize_type(Some(field_type), type_parameter_names);
            owner.add_member(field);
        }
    }
    owner.add_guarantee_if(is_comparable, SymbolProperty::Comparable);
}

fn add_interface_elements(owner: &mut Symbol, definition: Node<'_>, type_parameter_names: &[&str]) {
    for element in definition.list_children() {
        if element.kind() == "method_elem" {
            let method = parse_function(element, &owner.path, type_parameter_names);
            owner.add_member(Symbol { is_required: true, ..method });
        } else {
            add_embedded_type(owner, element.get_first_child().unwrap_or(element));
        }
    }

    owner.is_exhaustive = owner.members.values().all(|method| method.visibility == Visibility::Public);
    owner.add_guarantee_if(owner.is_exhaustive, SymbolProperty::ImplementableOutsidePackage);
}
