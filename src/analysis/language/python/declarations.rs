//! Extracts Python functions, classes and variables.

use std::sync::Arc;

use super::grammar::GRAMMAR;
use crate::analysis::index::grammar::contains_word;
use crate::analysis::index::{
    ArgumentMismatch, CONSTRUCTOR, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty,
    SymbolReference, Visibility,
};
use crate::syntax::node::Node;

/// Decorators that do not change the signature of what they decorate.
const TRANSPARENT_DECORATORS: &str = "staticmethod classmethod abstractmethod overload override final cache lru_cache \
    contextmanager asynccontextmanager atomic deprecated dataclass total_ordering";
/// Decorators of route handlers, which only a web framework calls.
const ROUTE_DECORATORS: &[&str] = &["get", "post", "put", "patch", "delete", "route", "api_route", "websocket"];
/// Base classes that add no members.
const MARKER_BASES: &[&str] = &["object", "ABC", "Generic", "Protocol"];
/// Calls whose result is an implementation detail of the module that stores it.
const INTERNAL_VALUE_CALLS: &[&str] = &["TypeVar(", "ParamSpec(", "getLogger(", "compile("];

/// Returns `Internal` if `name` starts with an underscore and is not a dunder name.
pub fn infer_visibility(name: &str) -> Visibility {
    let is_dunder = name.starts_with("__") && name.ends_with("__");
    if name.starts_with('_') && !is_dunder { Visibility::Internal } else { Visibility::Public }
}

/// Adds the definitions in `block` to `owner`, including conditional ones.
pub fn add_declarations(owner: &mut Symbol, block: Node<'_>) {
    for statement in block.list_children() {
        let node = statement.get_field("definition").unwrap_or(statement);
        let decorators = if node == statement { Vec::new() } else { list_decorator_names(statement) };

        match node.kind() {
            "function_definition" => add_function(owner, node, &decorators),
            "class_definition" => owner.add_member(parse_class(node, &decorators, &owner.path)),
            "assignment" => add_variables(owner, node),
            "type_alias_statement" => {
                let name = node.get_field_text("left").split('[').next().unwrap_or_default();
                let alias = Symbol::new(name, SymbolKind::Unknown, &owner.path, node);
                owner.add_member(alias.with_visibility(infer_visibility(name)));
            }
            "if_statement" if node.get_field_text("condition").contains("__main__") => {}
            kind if kind == "block" || kind.ends_with("_statement") || kind.ends_with("_clause") => {
                add_declarations(owner, node);
            }
            _ => {}
        }
    }
}

/// Returns the unqualified name of each decorator of `definition`.
fn list_decorator_names(definition: Node<'_>) -> Vec<&str> {
    let decorators = definition.list_children().into_iter().filter(|child| child.kind() == "decorator");
    decorators.filter_map(|decorator| decorator.get_text().split('(').next()?.rsplit(['.', '@']).next()).collect()
}

fn are_decorators_transparent(decorators: &[&str]) -> bool {
    decorators.iter().all(|name| contains_word(TRANSPARENT_DECORATORS, name))
}

/// Returns the text of `value` with double quotes if it is a literal. `None` is excluded, because it is usually a
/// placeholder for a value that is computed later.
fn normalize_literal(value: Node<'_>) -> Option<String> {
    value.has_kind(&["string", "integer", "float", "true", "false"]).then(|| value.get_text().replace('\'', "\""))
}

/// Adds each name that `assignment` binds to `owner`.
fn add_variables(owner: &mut Symbol, assignment: Node<'_>) {
    let value = assignment.get_field("right");
    let targets = match assignment.get_field("left") {
        Some(pattern) if pattern.kind().contains("pattern") => pattern.list_children(),
        target => Vec::from_iter(target),
    };

    for target in targets {
        let name = target.get_text();
        let is_special = name == "__all__" || name.starts_with("__") && owner.kind != SymbolKind::Module;
        if target.kind() != "identifier" || is_special {
            continue;
        }

        let literal_value = value.and_then(normalize_literal);
        let kind = if literal_value.is_some() { SymbolKind::Constant } else { SymbolKind::Unknown };
        let is_internal = INTERNAL_VALUE_CALLS.iter().any(|call| assignment.get_field_text("right").contains(call))
            || assignment.ancestors().any(|ancestor| ancestor.kind() == "for_statement");
        let visibility = if is_internal { Visibility::Internal } else { infer_visibility(name) };
        owner.add_member(Symbol { literal_value, visibility, ..Symbol::new(name, kind, &owner.path, assignment) });
    }

    if let Some(chained_assignment) = value.filter(|value| value.kind() == "assignment") {
        add_variables(owner, chained_assignment);
    }
}

fn add_function(owner: &mut Symbol, node: Node<'_>, decorators: &[&str]) {
    let name = node.get_field_text("name");
    let is_method = owner.kind == SymbolKind::Class;
    let is_property =
        decorators.iter().any(|decorator| decorator.ends_with("property") || ["setter", "deleter"].contains(decorator));
    let is_route_handler = decorators.iter().any(|decorator| ROUTE_DECORATORS.contains(decorator));

    let kind = if is_property { SymbolKind::Field } else { SymbolKind::Function };
    let mut function = Symbol::new(name, kind, &owner.path, node);
    if !is_property {
        function.signatures.push(parse_signature(node, decorators, is_method));
    }
    function.visibility = if is_route_handler { Visibility::Internal } else { infer_visibility(name) };
    function.add_invariant_if(node.has_child("async"), SymbolProperty::Async);
    function.is_computed = is_property;
    function.is_required = decorators.contains(&"abstractmethod");
    function.is_override = name != "__init__" && GRAMMAR.is_universal_member(name)
        || decorators.contains(&"override")
        || node.get_text().contains(&format!("super().{name}("));

    let key = if is_method && name == "__init__" { CONSTRUCTOR } else { name };
    owner.add_member_with_key(key.into(), function);
}

fn parse_signature(function: Node<'_>, decorators: &[&str], is_method: bool) -> Signature {
    let is_bound = is_method && !decorators.contains(&"staticmethod");
    let mut parameters = parse_parameters(function);
    if is_bound && parameters.first().is_some_and(|receiver| receiver.kind != ParameterKind::Variadic) {
        parameters.remove(0);
    }

    let is_transparent = are_decorators_transparent(decorators);
    Signature {
        parameters,
        has_receiver: is_bound && !decorators.contains(&"classmethod"),
        on_mismatch: if is_transparent { ArgumentMismatch::Error } else { ArgumentMismatch::Unknown },
        ..Signature::default()
    }
}

fn parse_parameters(function: Node<'_>) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let mut kind = ParameterKind::PositionalOrKeyword;

    for node in function.list_field_children("parameters") {
        let pattern = node
            .get_field("name")
            .or(node.get_first_child().filter(|_| node.kind() == "typed_parameter"))
            .unwrap_or(node);
        let name = pattern.get_text().trim_start_matches('*');
        match pattern.kind() {
            "positional_separator" => {
                for parameter in &mut parameters {
                    parameter.kind = ParameterKind::Positional;
                }
            }
            "keyword_separator" => kind = ParameterKind::Keyword,
            "list_splat_pattern" => {
                parameters.push(Parameter::new(name, ParameterKind::Variadic));
                kind = ParameterKind::Keyword;
            }
            "dictionary_splat_pattern" => parameters.push(Parameter::new(name, ParameterKind::VariadicKeyword)),
            _ => {
                let default_value = node.get_field("value");
                parameters.push(Parameter {
                    is_optional: default_value.is_some(),
                    default_literal: default_value.and_then(normalize_literal),
                    ..Parameter::new(name, kind)
                });
            }
        }
    }
    parameters
}

fn parse_class(node: Node<'_>, decorators: &[&str], path: &Arc<str>) -> Symbol {
    const DYNAMIC_MEMBER_MARKERS: &[&str] = &["__getattr__", "setattr(self", "__dict__"];

    let name = node.get_field_text("name");
    let mut class = Symbol::new(name, SymbolKind::Class, path, node).with_visibility(infer_visibility(name));
    class.is_exhaustive = true;
    for base in node.list_field_children("superclasses").into_iter().filter(|base| base.kind() != "keyword_argument") {
        let segments = GRAMMAR.parse_qualified_name(base.get_field("value").unwrap_or(base)).unwrap_or_default();
        if !segments.last().is_some_and(|base_name| MARKER_BASES.contains(&base_name.as_str())) {
            class.add_base(SymbolReference::from_scope(&[], segments), base);
        }
    }

    let Some(body) = node.get_field("body") else { return class };
    add_declarations(&mut class, body);
    add_instance_attributes(&mut class, body);
    if decorators.contains(&"dataclass") && !class.members.contains_key(CONSTRUCTOR) {
        add_dataclass_constructor(&mut class, node, body);
    }

    let superclasses = node.get_field_text("superclasses");
    let has_metaclass = superclasses.contains("metaclass") && !superclasses.contains("ABCMeta");
    let has_dynamic_members = DYNAMIC_MEMBER_MARKERS.iter().any(|marker| body.get_text().contains(marker));
    class.is_dynamic = has_metaclass || has_dynamic_members || !are_decorators_transparent(decorators);
    class
}

/// Adds the generated `__init__`. It has no signature if `class` has bases or keyword-only fields.
fn add_dataclass_constructor(class: &mut Symbol, node: Node<'_>, body: Node<'_>) {
    let mut constructor = Symbol::new(&class.name, SymbolKind::Function, &class.path, node);
    let has_known_signature = class.bases.is_empty()
        && !node.parent().is_some_and(|definition| definition.get_text().to_lowercase().contains("kw_only"));

    if has_known_signature {
        let parameters = body.list_children().into_iter().filter_map(parse_dataclass_field).collect();
        constructor.signatures.push(Signature { parameters, ..Signature::default() });
    }
    class.add_member_with_key(CONSTRUCTOR.into(), constructor);
}

/// Returns the constructor parameter for `statement` if it declares an instance field.
fn parse_dataclass_field(statement: Node<'_>) -> Option<Parameter> {
    let assignment = if statement.kind() == "assignment" { statement } else { statement.get_first_child()? };
    if assignment.kind() != "assignment" || assignment.get_field("type")?.get_text().contains("ClassVar") {
        return None;
    }

    let is_optional = assignment.get_field("right").is_some();
    Some(Parameter {
        is_optional,
        ..Parameter::new(assignment.get_field_text("left"), ParameterKind::PositionalOrKeyword)
    })
}

/// Adds each `self.name` that `body` assigns. A text search finds the candidates, because walking every method is slow.
fn add_instance_attributes(class: &mut Symbol, body: Node<'_>) {
    for (offset, prefix) in body.get_text().match_indices("self.") {
        let name_offset = offset + prefix.len();
        let remainder = &body.get_text()[name_offset..];
        let name_length = remainder.find(|character: char| !character.is_alphanumeric() && character != '_');
        let (name, suffix) = remainder.split_at(name_length.unwrap_or(remainder.len()));
        if suffix.starts_with(['(', '.', '[']) || class.members.contains_key(name) {
            continue;
        }

        if let Some(target) =
            body.find_covering_node(offset..name_offset + name.len()).filter(is_assigned_self_attribute)
        {
            let attribute = Symbol::new(name, SymbolKind::Unknown, &class.path, target);
            class.add_member(attribute.with_visibility(infer_visibility(name)));
        }
    }
}

fn is_assigned_self_attribute(node: &Node<'_>) -> bool {
    let is_assigning_parent = |parent: Node<'_>| {
        parent.get_field("left") == Some(*node) && parent.kind() == "assignment" || parent.kind().contains("pattern")
    };
    node.kind() == "attribute"
        && node.get_field_text("object") == "self"
        && node.parent().is_some_and(is_assigning_parent)
}
