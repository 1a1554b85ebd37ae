//! Compares the validation keywords of two schemas, without descending into their properties.

use rustc_hash::FxHashSet;

use super::flat_schema::{Direction, FlatSchema};
use crate::text;

const MAX_VALUE_CHARACTERS: usize = 60;
const UPPER_BOUNDS: &[&str] = &["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains"];
const LOWER_BOUNDS: &[&str] = &["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "minContains"];
/// Keywords that can only reject values.
const RESTRICTIONS: &[&str] =
    &["pattern", "multipleOf", "uniqueItems", "not", "if", "dependentRequired", "contentMediaType", "contentEncoding"];
/// Keywords that reject undeclared members when they are `false`.
const CLOSING_KEYWORDS: &[&str] = &["additionalProperties", "unevaluatedProperties", "unevaluatedItems"];

/// A keyword whose change breaks clients.
pub struct ConstraintChange {
    pub keyword: &'static str,
    /// The predicate of the message, such as "no longer accepts `null`".
    pub description: String,
    /// True if most clients tolerate the change.
    pub is_minor: bool,
}

/// Returns the first keyword whose change from `old` to `new` breaks clients.
pub fn find_constraint_change(
    old: &FlatSchema<'_>,
    new: &FlatSchema<'_>,
    direction: Direction,
) -> Option<ConstraintChange> {
    let (sender, receiver) = match direction {
        Direction::Request => (old, new),
        Direction::Response => (new, old),
    };
    let comparator = ConstraintComparator { old, new, sender, receiver, direction };
    comparator
        .compare_types()
        .or_else(|| comparator.compare_nullability())
        .or_else(|| comparator.compare_formats())
        .or_else(|| comparator.compare_allowed_values())
        .or_else(|| comparator.compare_bounds())
        .or_else(|| comparator.compare_restrictions())
}

/// Searches for a value that `sender` allows and `receiver` rejects.
///
/// Clients follow the old schema and the server follows the new one, so `direction` decides which is the sender.
struct ConstraintComparator<'a, 'd> {
    old: &'a FlatSchema<'d>,
    new: &'a FlatSchema<'d>,
    sender: &'a FlatSchema<'d>,
    receiver: &'a FlatSchema<'d>,
    direction: Direction,
}

impl ConstraintComparator<'_, '_> {
    fn compare_types(&self) -> Option<ConstraintChange> {
        let accepted_types = self.receiver.list_types();
        if accepted_types.is_empty() {
            return None;
        }

        let sent_types = self.sender.list_types();
        let has_implied_type = ["properties", "items", "enum"].iter().any(|keyword| self.sender.has_keyword(keyword));
        let sends_any_type = sent_types.is_empty() && !has_implied_type;
        let is_accepted =
            |name: &&str| accepted_types.contains(name) || *name == "integer" && accepted_types.contains("number");
        (sends_any_type || !sent_types.iter().all(is_accepted)).then(|| self.describe_keyword_change("type"))
    }

    fn compare_nullability(&self) -> Option<ConstraintChange> {
        let is_null_rejected =
            self.sender.is_nullable && !self.receiver.is_nullable && !self.receiver.list_types().is_empty();
        is_null_rejected.then(|| self.describe_rejected_value("nullable", "null"))
    }

    fn compare_formats(&self) -> Option<ConstraintChange> {
        let accepted_format = self.receiver.get_value("format").as_str()?;
        let sent_format = self.sender.get_value("format").as_str();
        let is_widened = matches!((sent_format, accepted_format), (Some("int32"), "int64") | (Some("float"), "double"))
            || self.sender.list_types() != self.receiver.list_types();
        (sent_format != Some(accepted_format) && !is_widened).then(|| self.describe_keyword_change("format"))
    }

    fn compare_allowed_values(&self) -> Option<ConstraintChange> {
        let accepted_values: FxHashSet<_> = self.receiver.list_allowed_values(self.direction)?.into_iter().collect();
        let is_enum = self.receiver.has_keyword("enum");
        let Some(sent_values) = self.sender.list_allowed_values(self.direction) else {
            return Some(self.describe_keyword_change(if is_enum { "enum" } else { "const" }));
        };

        let rejected_value = sent_values.into_iter().find(|value| !accepted_values.contains(*value))?;
        let is_minor = self.direction == Direction::Response && is_enum;
        Some(ConstraintChange { is_minor, ..self.describe_rejected_value("enum", &rejected_value.to_string()) })
    }

    fn compare_bounds(&self) -> Option<ConstraintChange> {
        let upper_bound = UPPER_BOUNDS.iter().find(|keyword| self.exceeds_bound(keyword, true));
        let keyword = upper_bound.or_else(|| LOWER_BOUNDS.iter().find(|keyword| self.exceeds_bound(keyword, false)))?;
        Some(self.describe_keyword_change(keyword))
    }

    fn exceeds_bound(&self, keyword: &str, is_upper_bound: bool) -> bool {
        let sent = self.sender.get_value(keyword);
        let accepted = self.receiver.get_value(keyword);
        match (sent.as_f64(), accepted.as_f64()) {
            (Some(sent), Some(limit)) if is_upper_bound => sent > limit,
            (Some(sent), Some(limit)) => sent < limit,
            // A minimum length or count of 0 restricts nothing.
            (None, Some(limit)) => is_upper_bound || limit != 0.0 || keyword.ends_with("imum"),
            // Before OpenAPI 3.1, the exclusive bounds are booleans.
            (_, None) => accepted == true && sent != true,
        }
    }

    fn compare_restrictions(&self) -> Option<ConstraintChange> {
        let keyword = self
            .find_changed_restriction()
            .or_else(|| self.find_added_closing_keyword())
            .or_else(|| self.find_added_subschema())?;
        // Few clients validate a response against a pattern.
        let is_minor = self.direction == Direction::Response && keyword == "pattern";
        Some(ConstraintChange { is_minor, ..self.describe_keyword_change(keyword) })
    }

    fn find_changed_restriction(&self) -> Option<&'static str> {
        RESTRICTIONS.iter().copied().find(|keyword| {
            let restriction = self.receiver.get_value(keyword);
            let allows_all = restriction.is_null() || restriction == false || restriction == ".*" || restriction == "";
            !allows_all && restriction != self.sender.get_value(keyword)
        })
    }

    fn find_added_closing_keyword(&self) -> Option<&'static str> {
        CLOSING_KEYWORDS.iter().copied().find(|keyword| {
            self.direction == Direction::Request
                && self.receiver.get_value(keyword) == false
                && self.sender.get_value(keyword) != false
        })
    }

    fn find_added_subschema(&self) -> Option<&'static str> {
        let sender_subschemas = self.sender.collect_subschemas();
        let added_keys =
            self.receiver.collect_subschemas().into_keys().filter(|key| !sender_subschemas.contains_key(key));
        added_keys.map(|(keyword, _)| keyword).find(|keyword| self.sender.get_value(keyword) != false)
    }

    fn describe_keyword_change(&self, keyword: &'static str) -> ConstraintChange {
        let format_value = |schema: &FlatSchema<'_>| match schema.find_keyword(keyword) {
            Some(node) => text::truncate_text(&node.value.to_string(), MAX_VALUE_CHARACTERS),
            None => "none".into(),
        };
        let description =
            format!("changed its `{keyword}` from `{}` to `{}`", format_value(self.old), format_value(self.new));
        ConstraintChange { keyword, description, is_minor: false }
    }

    fn describe_rejected_value(&self, keyword: &'static str, value: &str) -> ConstraintChange {
        let description = match self.direction {
            Direction::Request => format!("no longer accepts `{value}`"),
            Direction::Response => format!("may now be `{value}`"),
        };
        ConstraintChange { keyword, description, is_minor: false }
    }
}
