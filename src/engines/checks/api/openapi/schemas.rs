//! Compares two schemas recursively.
//!
//! A request schema must accept every value that it accepted before. A response schema must not allow new values.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::constraints::find_constraint_change;
use super::document::ApiNode;
use super::flat_schema::{Direction, FlatSchema};
use super::incompatibility::Incompatibility;

const MAX_DEPTH: usize = 64;
/// Alternatives are compared pairwise, which takes exponential time when they nest. These two limits bound it.
const MAX_ALTERNATIVE_STEPS: usize = 100_000;
const MAX_ALTERNATIVE_DEPTH: usize = MAX_DEPTH / 4;

/// The position of a schema within an operation.
#[derive(Clone, Copy)]
struct SchemaPosition<'a> {
    direction: Direction,
    /// The start of a message, such as "In `GET /users`, the 200 response".
    subject: &'a str,
    /// The path from the top-level schema, such as `items[].name`.
    property_path: &'a str,
}

impl SchemaPosition<'_> {
    fn join_property(&self, name: &str) -> String {
        if self.property_path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.property_path) }
    }

    fn format_message(&self, description: &str) -> String {
        if self.property_path.is_empty() {
            format!("{} {description}.", self.subject)
        } else {
            format!("{}'s `{}` {description}.", self.subject, self.property_path)
        }
    }
}

#[derive(Default)]
pub struct SchemaComparator<'d> {
    pub incompatibilities: Vec<Incompatibility<'d>>,
    /// The pairs that were already compared, so that a schema which many operations share is reported once.
    visited: FxHashSet<(*const Value, *const Value, Direction)>,
    depth: usize,
    alternative_step_count: usize,
}

impl<'d> SchemaComparator<'d> {
    /// Appends the incompatibilities between `old` and `new`. Each message starts with `subject`.
    pub fn compare_schemas(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, direction: Direction, subject: &str) {
        self.visit_pair(old, new, SchemaPosition { direction, subject, property_path: "" });
    }

    fn visit_pair(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, position: SchemaPosition<'_>) {
        if self.depth > MAX_DEPTH || !self.visited.insert((get_identity(old), get_identity(new), position.direction)) {
            return;
        }
        self.depth += 1;
        self.compare_pair(old, new, position);
        self.depth -= 1;
    }

    fn compare_pair(&mut self, old_node: &ApiNode<'d>, new_node: &ApiNode<'d>, position: SchemaPosition<'_>) {
        let old = FlatSchema::new(old_node);
        let new = FlatSchema::new(new_node);
        if old.has_unresolved_reference() || new.has_unresolved_reference() {
            return;
        }

        if !old.alternatives.is_empty() || !new.alternatives.is_empty() {
            let old_alternatives = list_alternatives(&old, old_node);
            let new_alternatives = list_alternatives(&new, new_node);
            if !self.are_alternatives_compatible(old_alternatives, new_alternatives, position.direction) {
                let description = match position.direction {
                    Direction::Request => "no longer accepts one of its variants",
                    Direction::Response => "may now be a new variant",
                };
                let nodes = [&old_node.resolve_references(), &new_node.resolve_references()];
                let message = position.format_message(description);
                self.incompatibilities.push(Incompatibility::new("variant-changed", nodes, message, false));
            }
            // If only one side is a union, the other side's keywords were already compared as its one alternative.
            if old.alternatives.is_empty() || new.alternatives.is_empty() {
                return;
            }
        }

        if let Some(change) = find_constraint_change(&old, &new, position.direction) {
            let old_keyword = old.find_keyword(change.keyword).unwrap_or_else(|| old_node.resolve_references());
            let new_keyword = new.find_keyword(change.keyword).unwrap_or_else(|| new_node.resolve_references());
            let message = position.format_message(&change.description);
            let nodes = [&old_keyword, &new_keyword];
            self.incompatibilities.push(Incompatibility::new(change.keyword, nodes, message, change.is_minor));
        }
        self.compare_properties(&old, &new, position);
        self.compare_subschemas(&old, &new, position);
    }

    /// Returns true if each alternative that the sender may use is compatible with one that the receiver accepts.
    fn are_alternatives_compatible(&mut self, old: &[ApiNode<'d>], new: &[ApiNode<'d>], direction: Direction) -> bool {
        match direction {
            Direction::Request => old.iter().all(|old| new.iter().any(|new| self.is_compatible(old, new, direction))),
            Direction::Response => new.iter().all(|new| old.iter().any(|old| self.is_compatible(old, new, direction))),
        }
    }

    /// Compares `old` and `new` without reporting. Returns true once a limit is exceeded.
    fn is_compatible(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, direction: Direction) -> bool {
        self.alternative_step_count += 1;
        if self.alternative_step_count > MAX_ALTERNATIVE_STEPS || self.depth > MAX_ALTERNATIVE_DEPTH {
            return true;
        }

        let mut nested =
            Self { depth: self.depth + 1, alternative_step_count: self.alternative_step_count, ..Self::default() };
        nested.compare_schemas(old, new, direction, "");
        self.alternative_step_count = nested.alternative_step_count + nested.visited.len();
        nested.incompatibilities.iter().all(|incompatibility| incompatibility.is_minor)
    }

    fn compare_properties(&mut self, old: &FlatSchema<'d>, new: &FlatSchema<'d>, position: SchemaPosition<'_>) {
        let SchemaPosition { direction, subject, .. } = position;
        let new_properties = new.collect_properties();

        for (name, old_property) in old.collect_properties() {
            if !is_transmitted(&old_property, direction) {
                continue;
            }
            let property_path = &position.join_property(name);
            let is_usable =
                |property: &&ApiNode<'d>| direction == Direction::Request || is_transmitted(property, direction);
            if let Some(new_property) = new_properties.get(name).filter(is_usable) {
                self.visit_pair(&old_property, new_property, SchemaPosition { property_path, ..position });
            } else {
                let message = format!("{subject} no longer has `{property_path}`.");
                let is_minor = old_property.is_unstable();
                let removal = Incompatibility::new("property-removed", [&old_property; 2], message, is_minor);
                self.incompatibilities.push(removal);
            }
        }

        let old_required = old.collect_required_names();
        let new_required = new.collect_required_names();
        let (kind, description, changed_names) = match direction {
            Direction::Request => ("property-required", "now requires", new_required.difference(&old_required)),
            Direction::Response => ("property-optional", "may now omit", old_required.difference(&new_required)),
        };
        for name in changed_names {
            if let Some(property) = new_properties.get(name).filter(|property| is_transmitted(property, direction)) {
                let message = format!("{subject} {description} `{}`.", position.join_property(name));
                self.incompatibilities.push(Incompatibility::new(kind, [property; 2], message, false));
            }
        }
    }

    fn compare_subschemas(&mut self, old: &FlatSchema<'d>, new: &FlatSchema<'d>, position: SchemaPosition<'_>) {
        for (keyword, path_suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
            if let Some((old_subschema, new_subschema)) = old.find_keyword(keyword).zip(new.find_keyword(keyword)) {
                let property_path = &format!("{}{path_suffix}", position.property_path);
                self.visit_pair(&old_subschema, &new_subschema, SchemaPosition { property_path, ..position });
            }
        }

        let new_subschemas = new.collect_subschemas();
        for (key, old_subschema) in old.collect_subschemas() {
            let Some(new_subschema) = new_subschemas.get(&key) else { continue };
            let (keyword, _) = key;
            let property_path = &format!("{}/{keyword}", position.property_path);
            self.visit_pair(&old_subschema, new_subschema, SchemaPosition { property_path, ..position });
        }
    }
}

/// Returns the address that identifies `schema`. A bare `$ref` has the identity of its target.
fn get_identity(schema: &ApiNode<'_>) -> *const Value {
    let has_one_key = schema.value.as_object().is_some_and(|object| object.len() == 1);
    std::ptr::from_ref(if has_one_key { schema.resolve_references().value } else { schema.value })
}

/// Returns the alternatives of `schema`, or its own `node` if it is not a union.
fn list_alternatives<'a, 'd>(schema: &'a FlatSchema<'d>, node: &'a ApiNode<'d>) -> &'a [ApiNode<'d>] {
    if schema.alternatives.is_empty() { std::slice::from_ref(node) } else { &schema.alternatives }
}

/// Returns false for a `readOnly` property in a request, and for a `writeOnly` property in a response.
fn is_transmitted(property: &ApiNode<'_>, direction: Direction) -> bool {
    let excluding_keyword = match direction {
        Direction::Request => "readOnly",
        Direction::Response => "writeOnly",
    };
    FlatSchema::new(property).get_value(excluding_keyword) != true
}
