//! Extracts Kotlin's declarations, with the accessors through which Java code uses its properties.

use std::sync::Arc;

use super::fields::{has_modifier, list_accessors, list_modifiers, list_parameters, list_supertypes, parse_import};
use super::grammar::GRAMMAR;
use crate::analysis::index::type_tokens::tokenize_type;
use crate::analysis::index::{
    CONSTRUCTOR, FileSymbols, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty, SymbolReference,
    TypeParameter, Visibility,
};
use crate::analysis::language::java;
use crate::paths::get_stem;
use crate::syntax::node::Node;

/// The properties of the enclosing types that affect a declaration.
#[derive(Clone, Default)]
struct DeclarationContext<'t> {
    /// The names of the enclosing types, outermost first.
    scope: Vec<String>,
    type_parameter_names: Vec<&'t str>,
    is_interface: bool,
    /// True if code outside the module can subclass the enclosing type.
    is_subclassable: bool,
}

pub fn extract_symbols(path: &Arc<str>, root: Node<'_>) -> FileSymbols {
    let mut file = FileSymbols::default();
    let mut module = Symbol::new(get_stem(path), SymbolKind::Module, path, root);
    let mut private_module = module.clone();
    for node in root.list_children() {
        if node.kind() == "import_list" {
            node.list_children().into_iter().for_each(|import| add_import(&mut file, path, import));
        }
        // Other files of the package may declare the same private name.
        let owner = if has_modifier(node, "private") { &mut private_module } else { &mut module };
        add_member(owner, node, &DeclarationContext::default());
    }
    file.locals.append(&mut private_module.members);
    FileSymbols { module: Arc::new(module), ..file }
}

/// Binds both the property and the function that `node` may import.
fn add_import(file: &mut FileSymbols, path: &Arc<str>, node: Node<'_>) {
    let Some((mut segments, Some(local_name))) = parse_import(node) else { return };
    segments.retain(|segment| *segment != "Companion");
    let Some(name) = segments.last() else { return };
    let top_level_index =
        segments.iter().position(|segment| segment.starts_with(char::is_uppercase)).unwrap_or(segments.len() - 1);

    let suffixes: &[&str] = if name.starts_with(char::is_uppercase) { &[""] } else { &["", "()"] };
    for suffix in suffixes {
        let mut target =
            SymbolReference::from_module(&segments[..=top_level_index].join("."), &segments[top_level_index..]);
        target.path.last_mut().into_iter().for_each(|key| key.push_str(suffix));
        let import = Arc::new(Symbol::new_import(local_name, target, path, node));
        file.locals.insert(format!("{local_name}{suffix}"), Arc::clone(&import));
        file.imports.push(import);
    }
}

fn add_member<'t>(owner: &mut Symbol, node: Node<'t>, context: &DeclarationContext<'t>) {
    match node.kind() {
        "class_declaration" | "object_declaration" => owner.add_member(parse_type(node, &owner.path, context)),
        "companion_object" => {
            let context = DeclarationContext { is_interface: false, is_subclassable: false, ..context.clone() };
            node.list_field_children("body").into_iter().for_each(|member| add_member(owner, member, &context));
            // The companion's supertypes add members that are accessed through the class.
            owner.is_dynamic |= node.has_child("delegation_specifier");
        }
        "type_alias" => {
            let mut alias = create_symbol(node, SymbolKind::Alias, &owner.path, context);
            alias.type_tokens = tokenize_type(node.get_field("type"), &[]);
            alias.is_dynamic = true;
            owner.add_member(alias);
        }
        "enum_entry" => owner.add_member(create_symbol(node, SymbolKind::Variant, &owner.path, context)),
        "property_declaration" => add_property(owner, node, context),
        "function_declaration" => add_function(owner, node, context),
        "secondary_constructor" => add_constructor(owner, node, node, context),
        _ => {}
    }
}

fn create_symbol(node: Node<'_>, kind: SymbolKind, path: &Arc<str>, context: &DeclarationContext<'_>) -> Symbol {
    let is_internal_api = |modifier: &Node<'_>| modifier.get_text().starts_with("@Internal");
    let visibility = if has_modifier(node, "private") {
        Visibility::Private
    } else if has_modifier(node, "internal") || list_modifiers(node).iter().any(is_internal_api) {
        Visibility::Internal
    } else if has_modifier(node, "protected") {
        if context.is_subclassable { Visibility::Protected } else { Visibility::Internal }
    } else {
        Visibility::Public
    };
    let mut symbol = Symbol::new(node.get_field_text("name"), kind, path, node).with_visibility(visibility);
    symbol.is_override = has_modifier(node, "override");
    symbol
}

/// Returns the type parameters of `node`, and adds them to those in scope in `context`.
fn parse_type_parameters<'t>(node: Node<'t>, context: &mut DeclarationContext<'t>) -> Vec<TypeParameter> {
    let declarations = node.find_child("type_parameters").map(Node::list_children).unwrap_or_default();
    context.type_parameter_names.extend(declarations.iter().map(|declaration| declaration.get_field_text("name")));
    let parse_parameter = |declaration: &Node<'t>| {
        let bound =
            declaration.get_field("type").map(|bound| tokenize_type(Some(bound), &context.type_parameter_names));
        TypeParameter { bounds: bound.into_iter().collect(), has_default: false }
    };
    declarations.iter().map(parse_parameter).collect()
}

fn parse_type<'t>(node: Node<'t>, path: &Arc<str>, outer: &DeclarationContext<'t>) -> Symbol {
    let kind = match (node.has_child("interface"), node.has_child("enum")) {
        (true, _) => SymbolKind::Interface,
        (_, true) => SymbolKind::Enum,
        _ => SymbolKind::Class,
    };
    let mut symbol = create_symbol(node, kind, path, outer);
    let mut context = outer.clone();
    context.scope.push(symbol.name.clone());
    context.is_interface = kind == SymbolKind::Interface;
    context.is_subclassable = !has_modifier(node, "sealed")
        && (context.is_interface || has_modifier(node, "open") || has_modifier(node, "abstract"));

    symbol.type_parameters = parse_type_parameters(node, &mut context);
    symbol.is_exhaustive = context.is_subclassable;
    symbol.add_guarantee_if(context.is_subclassable, SymbolProperty::Subclassable);
    symbol.add_restriction_if(has_modifier(node, "abstract"), SymbolProperty::Abstract);
    for (supertype, _) in list_supertypes(node) {
        let segments = GRAMMAR.parse_qualified_name(supertype).unwrap_or_default();
        symbol.add_base(SymbolReference::from_scope(&outer.scope, segments), supertype);
    }

    let members = node.list_field_children("body");
    let constructor = node.find_child("primary_constructor");
    let has_default_constructor = members.iter().all(|member| member.kind() != "secondary_constructor");
    if node.kind() == "class_declaration" && !context.is_interface && (constructor.is_some() || has_default_constructor)
    {
        add_constructor(&mut symbol, constructor.unwrap_or(node), node, &context);
    }
    for property in list_parameters(node).into_iter().filter(|parameter| parameter.is_property()) {
        add_property(&mut symbol, property.declaration, &context);
    }
    members.into_iter().for_each(|member| add_member(&mut symbol, member, &context));

    // A call of the type's name may run this operator instead of a constructor.
    if symbol.members.contains_key("invoke()")
        && let Some(constructor) = symbol.members.get_mut(CONSTRUCTOR)
    {
        Arc::make_mut(constructor).is_dynamic = true;
    }
    symbol
}

/// `node` has the modifiers of the constructor, and `declaration` has its parameters.
fn add_constructor<'t>(owner: &mut Symbol, node: Node<'t>, declaration: Node<'t>, context: &DeclarationContext<'t>) {
    let mut constructor = create_symbol(node, SymbolKind::Function, &owner.path, context);
    constructor.name = owner.name.clone();
    constructor.signatures.push(parse_signature(declaration, context));
    if owner.kind == SymbolKind::Enum {
        constructor.visibility = Visibility::Private;
    }
    owner.add_overload(CONSTRUCTOR.into(), constructor);
}

fn add_function<'t>(owner: &mut Symbol, node: Node<'t>, context: &DeclarationContext<'t>) {
    let mut context = context.clone();
    let mut function = create_symbol(node, SymbolKind::Function, &owner.path, &context);
    function.type_parameters = parse_type_parameters(node, &mut context);
    function.signatures.push(parse_signature(node, &context));
    function.is_required = has_modifier(node, "abstract") || context.is_interface && node.get_field("body").is_none();
    function.is_overridable =
        context.is_subclassable && (function.is_required || context.is_interface || has_modifier(node, "open"));
    function.is_override |= !context.scope.is_empty() && GRAMMAR.is_universal_member(&function.name);
    function.add_restriction_if(has_modifier(node, "suspend"), SymbolProperty::Async);

    let key = super::KOTLIN.adapter.build_member_key(&function.name, true, false);
    owner.add_overload(key, function);
}

fn add_property<'t>(owner: &mut Symbol, node: Node<'t>, context: &DeclarationContext<'t>) {
    let mut context = context.clone();
    parse_type_parameters(node, &mut context);
    let accessors = list_accessors(node);
    let has_restricted_setter =
        accessors.iter().any(|accessor| accessor.kind() == "setter" && accessor.has_child("modifiers"));
    let is_mutable = node.find_child("binding_pattern_kind").is_some_and(|keyword| keyword.get_text() == "var");

    let mut property = create_symbol(node, SymbolKind::Field, &owner.path, &context);
    property.is_required = has_modifier(node, "abstract") || context.is_interface && accessors.is_empty();
    property.is_computed = !accessors.is_empty() || node.has_child("property_delegate");
    // Extension properties of several types can share a name.
    if node.get_field("receiver").is_none() {
        property.type_tokens = tokenize_type(node.get_field("type"), &context.type_parameter_names);
    }
    property.add_guarantee_if(is_mutable && !has_restricted_setter, SymbolProperty::Mutable);
    add_accessors(owner, &property, node);
    owner.add_member(property);
}

/// Adds the methods through which Java uses `property`. They are internal, because the property is the public API.
fn add_accessors(owner: &mut Symbol, property: &Symbol, node: Node<'_>) {
    let flag_name = property.name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase));
    let getter = flag_name.map_or_else(|| java::build_accessor_name("get", &property.name), |_| property.name.clone());
    let setter = java::build_accessor_name("set", flag_name.unwrap_or(&property.name));
    let is_mutable = property.guarantees.contains(&SymbolProperty::Mutable);
    for name in std::iter::once(getter).chain(is_mutable.then_some(setter)) {
        let mut accessor = Symbol::new(&name, SymbolKind::Function, &owner.path, node);
        accessor.visibility = property.visibility.min(Visibility::Internal);
        (accessor.is_dynamic, accessor.is_override) = (true, property.is_override);
        owner.add_overload(format!("{name}()"), accessor);
    }
}

fn parse_signature(node: Node<'_>, context: &DeclarationContext<'_>) -> Signature {
    let names = &context.type_parameter_names;
    let mut parameters: Vec<Parameter> = Vec::new();
    for nodes in list_parameters(node) {
        let kind = match parameters.iter().any(|previous| previous.kind.is_variadic()) {
            _ if nodes.is_variadic() => ParameterKind::Variadic,
            true => ParameterKind::Keyword,
            false => ParameterKind::PositionalOrKeyword,
        };
        let mut parameter = Parameter::new(nodes.declaration.get_field_text("name"), kind);
        // An override or an `actual` inherits default values that it cannot repeat.
        parameter.is_inferred_optional = has_modifier(node, "override") || has_modifier(node, "actual");
        parameter.is_optional |= nodes.default_value.is_some() || parameter.is_inferred_optional;
        parameter.type_tokens = tokenize_type(nodes.declaration.get_field("type"), names);
        parameters.push(parameter);
    }
    Signature {
        parameters,
        return_type: tokenize_type(node.get_field("type"), names),
        has_receiver: node.get_field("receiver").is_some(),
        ..Signature::default()
    }
}
