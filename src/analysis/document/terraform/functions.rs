//! The Terraform and Terragrunt functions that pass values through. `None` is an unknown result.

use crate::analysis::document::{Location, Node, Value};

/// Functions whose result, for the purpose of a rule, equals their first argument.
const CONVERSIONS: &str = "\
    jsonencode yamlencode base64encode toset tolist tomap tostring tonumber tobool distinct compact sort sensitive \
    nonsensitive trimspace chomp";
/// A longer separator would let `join` multiply the size of its input.
const MAX_SEPARATOR_BYTES: usize = 16;

pub fn call_function(name: &str, arguments: &[Node], location: Location) -> Option<Node> {
    match (name, arguments) {
        (_, [value]) if CONVERSIONS.split(' ').any(|conversion| conversion == name) => Some(value.clone()),
        ("lower", [value]) => Some(derive_scalar(&value.as_known_text()?.to_lowercase(), &[value])),
        ("concat" | "setunion", _) => Some(Node::from_items(arguments.iter().flat_map(list_items), location)),
        ("flatten", [list]) => Some(Node::from_items(flatten_items(list), location)),
        ("merge", _) => Some(merge_mappings(arguments, location)),
        ("lookup" | "element", [collection, key, default @ ..]) => {
            let member = get_member(collection, key.as_known_text()?)?;
            Some(default.first().filter(|_| member.is_null()).cloned().unwrap_or(member))
        }
        ("try" | "coalesce", [.., last]) => {
            let is_present = |value: &&Node| !value.is_null() && (name == "try" || value.as_text() != Some(""));
            Some(arguments.iter().find(is_present).unwrap_or(last).clone())
        }
        ("length", [collection]) if is_known_collection(collection) => {
            Some(derive_scalar(&collection.iter_children().count().to_string(), &[collection]))
        }
        ("contains", [list, value]) if is_known_collection(list) => {
            let text = value.as_known_text()?;
            Some(to_boolean(list.items().iter().any(|item| item.as_text() == Some(text)), &[value, list]))
        }
        ("join", [separator, list]) if !list.items().is_empty() => {
            let texts = list.items().iter().map(Node::as_text).collect::<Option<Vec<_>>>()?;
            let separator = separator.as_text().filter(|separator| separator.len() <= MAX_SEPARATOR_BYTES)?;
            Some(derive_scalar(&texts.join(separator), &Vec::from_iter(list.items())))
        }
        ("split", [separator, value]) => {
            let pieces = value.as_known_text()?.split(separator.as_known_text()?);
            Some(Node::from_items(pieces.map(|piece| derive_scalar(piece, &[value])), location))
        }
        ("get_repo_root", []) => Some(Node::from_text("/", location)),
        ("get_terragrunt_dir", []) => Some(Node::from_text(".", location)),
        _ => None,
    }
}

/// Returns the attribute or element `key` of `value`, which is null if `value` is known not to have it.
pub fn get_member(value: &Node, key: &str) -> Option<Node> {
    let member = match &value.value {
        Value::Sequence(items) => Some(items.get(key.parse::<usize>().ok()?)?),
        _ => value.get(key),
    };
    let is_absent = value.is_null() || has_only_known_keys(value);
    member.cloned().or_else(|| is_absent.then(|| Node::new(Value::Null, value.location.clone())))
}

pub fn to_boolean(value: bool, operands: &[&Node]) -> Node {
    derive_scalar(&value.to_string(), operands)
}

/// Returns a scalar with the locations of `operands`, which is not empty.
fn derive_scalar(text: &str, operands: &[&Node]) -> Node {
    let locations = operands.iter().flat_map(|operand| operand.iter_locations());
    Node::from_text(text, operands[0].location.clone()).with_references(locations)
}

/// True if the number of elements is known. An unknown element may stand for several.
fn is_known_collection(value: &Node) -> bool {
    matches!(&value.value, Value::Sequence(items) if !items.iter().any(Node::is_unknown)) || has_only_known_keys(value)
}

fn has_only_known_keys(value: &Node) -> bool {
    matches!(&value.value, Value::Mapping(entries) if !entries.iter().any(|(key, _)| key.contains("${")))
}

/// Returns the items of a sequence, or else `value` itself.
fn list_items(value: &Node) -> Vec<Node> {
    if let Value::Sequence(items) = &value.value { items.to_vec() } else { vec![value.clone()] }
}

fn flatten_items(value: &Node) -> Vec<Node> {
    if let Value::Sequence(items) = &value.value {
        items.iter().flat_map(flatten_items).collect()
    } else {
        vec![value.clone()]
    }
}

/// An argument that is not a mapping becomes an entry with an unknown key.
fn merge_mappings(arguments: &[Node], location: Location) -> Node {
    let mut entries = std::collections::BTreeMap::new();
    for argument in arguments.iter().filter(|argument| !argument.is_null()) {
        match &argument.value {
            Value::Mapping(new_entries) => entries.extend(new_entries.iter().cloned()),
            _ => drop(entries.insert("${key}".into(), Node::from_unknown("value", location.clone()))),
        }
    }
    Node::from_entries(entries, location)
}
