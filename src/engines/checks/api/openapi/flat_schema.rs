//! A view of a JSON schema with its `$ref` and `allOf` parts merged.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::document::ApiNode;
use crate::syntax::data::get_array_items;

/// Keywords whose value is a schema, and whose presence restricts the valid values.
const SUBSCHEMA_KEYWORDS: &[&str] =
    &["contains", "propertyNames", "contentSchema", "then", "else", "unevaluatedItems", "unevaluatedProperties"];
/// Keywords whose value is a map or an array of such schemas.
const SUBSCHEMA_COLLECTION_KEYWORDS: &[&str] = &["patternProperties", "dependentSchemas", "prefixItems"];

/// Whether a schema describes what the client sends or what it receives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Request,
    Response,
}

#[derive(Default)]
pub struct FlatSchema<'d> {
    /// The schemas that a value must all satisfy.
    parts: Vec<ApiNode<'d>>,
    /// The non-null members of each `oneOf` or `anyOf` that has more than one.
    pub alternatives: Vec<ApiNode<'d>>,
    pub is_nullable: bool,
}

impl<'d> FlatSchema<'d> {
    pub fn new(schema: &ApiNode<'d>) -> Self {
        let mut flat_schema = Self::default();
        let mut pending_parts = vec![schema.clone()];
        let mut visited = FxHashSet::default();

        while let Some(part) = pending_parts.pop() {
            if !visited.insert(std::ptr::from_ref(part.value)) {
                continue;
            }
            pending_parts.extend(part.get_child("allOf").list_items());
            pending_parts.extend(part.follow_reference());

            let members = ["oneOf", "anyOf"].iter().flat_map(|keyword| part.get_child(keyword).list_items());
            let (null_members, alternatives): (Vec<_>, Vec<_>) =
                members.partition(|member| member.value["type"] == "null");
            let has_null_type = get_array_items(&part.value["type"]).iter().any(|name| name == "null");
            flat_schema.is_nullable |= !null_members.is_empty() || part.has_flag("nullable") || has_null_type;

            if alternatives.len() == 1 {
                pending_parts.extend(alternatives);
            } else {
                flat_schema.alternatives.extend(alternatives);
            }
            flat_schema.parts.push(part);
        }
        flat_schema
    }

    /// Returns the node of `keyword` in the first part that has it.
    pub fn find_keyword(&self, keyword: &str) -> Option<ApiNode<'d>> {
        self.parts.iter().map(|part| part.get_child(keyword)).find(ApiNode::is_present)
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        !self.get_value(keyword).is_null()
    }

    /// Returns the value of `keyword` in the first part that has it, or `Value::Null`.
    pub fn get_value(&self, keyword: &str) -> &'d Value {
        self.parts.iter().map(|part| &part.value[keyword]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    /// Returns the allowed types other than `null`. An empty set allows any type.
    pub fn list_types(&self) -> BTreeSet<&'d str> {
        let types = self.get_value("type");
        get_array_items(types).iter().chain([types]).filter_map(Value::as_str).filter(|name| *name != "null").collect()
    }

    /// Returns the values of `enum` or `const`, or `None` if the schema has neither.
    ///
    /// An extensible enum restricts requests only: the server may respond with unlisted values.
    pub fn list_allowed_values(&self, direction: Direction) -> Option<Vec<&'d Value>> {
        let extensible_enum = self.find_keyword("x-extensible-enum").filter(|_| direction == Direction::Request);
        match self.find_keyword("enum").or(extensible_enum) {
            Some(node) => Some(get_array_items(node.value).iter().collect()),
            None => Some(vec![self.find_keyword("const")?.value]),
        }
    }

    pub fn collect_properties(&self) -> BTreeMap<&'d str, ApiNode<'d>> {
        self.parts.iter().rev().flat_map(|part| part.get_child("properties").list_entries()).collect()
    }

    pub fn collect_required_names(&self) -> BTreeSet<&'d str> {
        self.parts.iter().flat_map(|part| get_array_items(&part.value["required"])).filter_map(Value::as_str).collect()
    }

    /// Returns the non-empty subschemas, keyed by keyword and by name or index within that keyword.
    pub fn collect_subschemas(&self) -> BTreeMap<(&'static str, String), ApiNode<'d>> {
        let mut subschemas = BTreeMap::new();
        for &keyword in SUBSCHEMA_KEYWORDS {
            subschemas.extend(self.find_keyword(keyword).map(|node| ((keyword, String::new()), node)));
        }
        for &keyword in SUBSCHEMA_COLLECTION_KEYWORDS {
            let Some(collection) = self.find_keyword(keyword) else { continue };
            for (name, node) in collection.list_entries() {
                subschemas.insert((keyword, name.to_owned()), node);
            }
            for (index, node) in collection.list_items().into_iter().enumerate() {
                subschemas.insert((keyword, index.to_string()), node);
            }
        }
        subschemas.retain(|_, node| node.value.as_object().is_some_and(|object| !object.is_empty()));
        subschemas
    }

    pub fn has_unresolved_reference(&self) -> bool {
        self.parts.iter().any(|part| part.value["$ref"].is_string() && part.follow_reference().is_none())
    }
}
