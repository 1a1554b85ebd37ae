//! Finds functions that copy a type field by field.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::index::{GrammarProfile, get_adapter};
use crate::syntax::ParsedFile;
use crate::syntax::node::Node;

const ACCESSOR_PREFIXES: &[&str] = &["get", "set", "is", "with"];

/// A function that copies every existing field of a type.
pub struct CopyFunction {
    pub path: String,
    pub line: u32,
    pub name: String,
    /// True if the function names the type or is one of its methods.
    pub mentions_type: bool,
    /// The normalized identifiers in the function, with and without an accessor prefix.
    pub identifiers: BTreeSet<String>,
}

/// An expression that reads one field of an object.
struct FieldRead<'t> {
    /// The source text of the object.
    object: &'t str,
    /// The normalized name of the field.
    field_name: String,
}

/// Lowercases `name` and removes its separators, so that `user_id` equals `userId`.
pub fn normalize_name(name: &str) -> String {
    name.chars().filter(|character| !matches!(character, '_' | '-' | '@')).flat_map(char::to_lowercase).collect()
}

/// Returns the normalized field name for `identifier`, which may be an accessor such as `getName`.
fn normalize_field_name(identifier: &str) -> String {
    let mut suffixes = ACCESSOR_PREFIXES.iter().filter_map(|prefix| identifier.strip_prefix(prefix));
    let accessed_name = suffixes.find(|suffix| suffix.starts_with(char::is_uppercase));
    normalize_name(accessed_name.unwrap_or(identifier))
}

/// Returns the outermost functions in `parsed` that copy all of `fields` from one object.
pub fn find_copy_functions(path: &str, parsed: &ParsedFile, type_name: &str, fields: &[String]) -> Vec<CopyFunction> {
    let Some(adapter) = get_adapter(path) else { return Vec::new() };
    let grammar = adapter.get_grammar();
    let field_names: Vec<_> = fields.iter().map(|field| normalize_field_name(field)).collect();

    let mut functions = Vec::new();
    Node::from_root(parsed).walk_subtree(|node| {
        let is_function = node.has_kind(grammar.function_kinds);
        if is_function && copies_all_fields(grammar, node, type_name, &field_names) {
            functions.push(CopyFunction::new(path, parsed, node, type_name));
        }
        !is_function
    });
    functions
}

impl CopyFunction {
    fn new(path: &str, parsed: &ParsedFile, function: Node<'_>, type_name: &str) -> Self {
        let line = function.get_start_line();
        let name = parsed.find_symbol_at(line).map_or("a function".into(), |symbol| symbol.name.clone());
        let words = function.get_text().split(|character: char| !character.is_alphanumeric() && character != '_');
        let identifiers: BTreeSet<_> =
            words.flat_map(|word| [normalize_name(word), normalize_field_name(word)]).collect();

        let is_method = name.split('.').any(|segment| segment == type_name);
        let mentions_type = is_method || identifiers.contains(&normalize_name(type_name));
        Self { path: path.into(), line, name, mentions_type, identifiers }
    }
}

/// Returns true if `function` has no spread and copies each of the normalized `field_names` from one object.
fn copies_all_fields(grammar: &GrammarProfile, function: Node<'_>, type_name: &str, field_names: &[String]) -> bool {
    let normalized_source = normalize_name(function.get_text());
    if !field_names.iter().all(|name| normalized_source.contains(name)) {
        return false;
    }

    let mut fields_by_object: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    let mut has_spread = false;
    function.walk_subtree(|node| {
        has_spread |= node.has_kind(node.get_kinds().spread_fields);
        for read in find_copied_fields(grammar, node, type_name) {
            fields_by_object.entry(read.object).or_default().insert(read.field_name);
        }
        true
    });
    !has_spread && fields_by_object.values().any(|copied| field_names.iter().all(|name| copied.contains(name)))
}

/// Returns the fields that `node` copies, as in `name: user.name`, `to.setName(user.getName())` or `User(user.name)`.
fn find_copied_fields<'t>(grammar: &GrammarProfile, node: Node<'t>, type_name: &str) -> Vec<FieldRead<'t>> {
    let callee = ["function", "constructor", "type", "receiver"].iter().find_map(|field| node.get_field(field));
    let arguments = node.list_field_children("arguments");
    if callee.is_some_and(|callee| [type_name, "cls"].contains(&callee.get_text())) {
        let unwrap_argument = |argument: Node<'t>| match argument.has_kind(argument.get_kinds().argument_wrappers) {
            true => argument.list_children().pop(),
            false => Some(argument),
        };
        return arguments
            .into_iter()
            .filter_map(|argument| parse_field_read(grammar, unwrap_argument(argument)?))
            .collect();
    }

    let assignment = match arguments[..] {
        [value] => node.get_field("name").or(callee).zip(Some(value)),
        [key, value] if key.is_string() => Some((key, value)),
        _ if node.has_kind(node.get_kinds().operations) => None,
        _ => {
            let target = ["key", "name", "field", "left"].iter().find_map(|field| node.get_field(field));
            target.zip(node.get_field("value").or(node.get_field("right")))
        }
    };
    Vec::from_iter(assignment.and_then(|(target, value)| find_matching_read(grammar, target, value)))
}

/// Returns the first read in `value` of the field that `target` names, other than a read of `target` itself.
fn find_matching_read<'t>(grammar: &GrammarProfile, target: Node<'t>, value: Node<'t>) -> Option<FieldRead<'t>> {
    let last_segment = target.get_text().trim_end_matches([']', '"', '\'']).rsplit(['.', '[', '"', '\'', ':']).next();
    let target_name = normalize_field_name(last_segment.unwrap_or_default());

    let mut matching_read = None;
    value.walk_subtree(|node| {
        if matching_read.is_none() {
            matching_read = parse_field_read(grammar, node)
                .filter(|read| read.field_name == target_name && node.get_text() != target.get_text());
        }
        matching_read.is_none() && !node.has_kind(node.get_kinds().record_literals)
    });
    matching_read
}

/// Parses `user.name`, `user.getName()`, `row["name"]` or `@name`.
fn parse_field_read<'t>(grammar: &GrammarProfile, node: Node<'t>) -> Option<FieldRead<'t>> {
    if node.has_kind(node.get_kinds().receiver_fields) {
        return Some(FieldRead { object: "self", field_name: normalize_name(node.get_text()) });
    }

    let (object, field) = if node.has_kind(node.get_kinds().subscripts) {
        (node.get_first_child()?, node.list_children().pop()?)
    } else {
        grammar.split_member_access(node)?
    };
    Some(FieldRead { object: object.get_text(), field_name: normalize_field_name(field.get_unquoted_text()) })
}
