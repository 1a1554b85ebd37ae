//! Joins the values that reach one point on different paths.

use std::rc::Rc;

use super::value::{ClassRef, PLACEHOLDER, Shape, Type, Value, shorten_text};

impl<'a> Value<'a> {
    /// Returns a value that is either `self` or `other`.
    pub fn join(&self, other: &Self) -> Self {
        if self.is_same(other) {
            return self.clone();
        }
        let mut joined = match (&self.shape, &other.shape) {
            (Shape::Null, _) if !other.is_constant() => other.clone(),
            (_, Shape::Null) if !self.is_constant() => self.clone(),
            _ => self.join_data(other),
        };
        if self.condition.is_some() || other.condition.is_some() {
            joined.condition = None;
            joined = joined.with_condition(self.to_condition().join(&other.to_condition()));
        }
        joined
    }

    fn join_data(&self, other: &Self) -> Self {
        let mut joined = Self::from(join_shapes(&self.shape, &other.shape));
        for (side, opposite) in [(self, other), (other, self)] {
            joined.add_taints(side.taints.iter().cloned());
            if joined.get_items().is_none() {
                joined.add_taints(side.get_items().unwrap_or_default().iter().flat_map(Self::list_taints));
            }
            for (name, value) in &side.fields {
                if joined.get_field(name).is_none() {
                    let other_value = opposite.get_field(name);
                    let is_optional =
                        value.is_optional || other_value.is_none_or(|other_value| other_value.is_optional);
                    let mut value = value.join(&other_value.cloned().unwrap_or_default());
                    if value.is_optional != is_optional {
                        value.is_optional = is_optional;
                    }
                    joined.fields.push((Rc::clone(name), value));
                }
            }
        }
        joined.path = self.path.clone().or_else(|| other.path.clone());
        joined.class = self.class.or(other.class);
        joined.other_classes = list_other_classes(self, other);
        joined.identity =
            [self.identity, other.identity].into_iter().filter(|identity| *identity != 0).min().unwrap_or(0);
        joined.is_entry_receiver = self.is_entry_receiver || other.is_entry_receiver;
        joined.into_bounded()
    }
}

/// Returns the classes of `left` and `right`, except the one that their join takes as its own.
fn list_other_classes<'a>(left: &Value<'a>, right: &Value<'a>) -> Vec<ClassRef<'a>> {
    const MAX_OTHER_CLASSES: usize = 7;

    let mut classes = left.other_classes.clone();
    let own_class = left.class.or(right.class).and_then(Type::get_resolved_class);
    for class in right.class.and_then(Type::get_resolved_class).iter().chain(&right.other_classes) {
        let is_listed = classes.iter().chain(&own_class).any(|listed| listed.get_key() == class.get_key());
        if !is_listed && classes.len() < MAX_OTHER_CLASSES {
            classes.push(*class);
        }
    }
    classes
}

fn join_shapes<'a>(left: &Shape<'a>, right: &Shape<'a>) -> Shape<'a> {
    const MIN_COMMON_PREFIX_BYTES: usize = 8;

    match (left, right) {
        (
            Shape::List { items: left, is_ordered: left_ordered },
            Shape::List { items: right, is_ordered: right_ordered },
        ) => {
            let (longer, shorter) = if left.len() < right.len() { (right, left) } else { (left, right) };
            let join_item = |(index, item): (usize, &Value<'a>)| item.join(shorter.get(index).unwrap_or(item));
            let is_ordered = *left_ordered && *right_ordered && left.len() == right.len();
            Shape::List { items: longer.iter().enumerate().map(join_item).collect(), is_ordered }
        }
        (Shape::Text(left), Shape::Text(right)) if left != right => {
            let common = left.chars().zip(right.chars()).take_while(|(left, right)| left == right);
            let common: String = common.map(|(character, _)| character).collect();
            // With no common prefix, either string says more than none.
            let start = if common.len() < MIN_COMMON_PREFIX_BYTES { left.max(right) } else { common.as_str() };
            Shape::Text(shorten_text(&format!("{}{PLACEHOLDER}", start.trim_end_matches(PLACEHOLDER))))
        }
        (Shape::Text(text), Shape::Unknown) | (Shape::Unknown, Shape::Text(text)) => {
            Shape::Text(shorten_text(&format!("{PLACEHOLDER}{}", text.trim_start_matches(PLACEHOLDER))))
        }
        (Shape::Text(_), Shape::Text(_)) | (Shape::Null, Shape::Null) | (Shape::Record, Shape::Record) => left.clone(),
        (Shape::Bool(first), Shape::Bool(second)) if first == second => left.clone(),
        (Shape::Number(first), Shape::Number(second)) if first == second => left.clone(),
        (Shape::Regex(first), Shape::Regex(second)) if first == second => left.clone(),
        // One possible callee is better than none.
        (callee @ (Shape::Function(_) | Shape::Class(_) | Shape::Module(_) | Shape::Resolver(_)), _)
        | (_, callee @ (Shape::Function(_) | Shape::Class(_) | Shape::Module(_) | Shape::Resolver(_)))
        | (callee @ Shape::Reference(_), Shape::Reference(_)) => callee.clone(),
        _ => Shape::Unknown,
    }
}

impl<'a> Type<'a> {
    fn get_resolved_class(self) -> Option<ClassRef<'a>> {
        if let Self::Resolved(class) = self { Some(class) } else { None }
    }
}
