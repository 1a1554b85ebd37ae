//! Reads and modifies lists, maps and string builders.

use super::frame::Frame;
use super::{guards, members, places};
use crate::analysis::ir::{Expression, Span};
use crate::analysis::taint::domain::{Condition, Shape, Value, concatenate};
use crate::analysis::taint::model::{CharacterSet, Origin};

pub fn read_any_item<'a>(collection: &Value<'a>) -> Value<'a> {
    let mut item = match collection.get_items() {
        // A list of constants may have been filled further where the analysis cannot see.
        Some(items) if items.iter().any(|item| !item.is_constant()) => Value::join_all(items),
        _ => Value::merge(collection.list_parts()),
    };
    item.add_taints(collection.taints.iter().cloned());
    item.class = item.class.or(collection.class);
    item.identity = 0;
    item
}

pub fn read_element<'a>(frame: &mut Frame<'_, 'a>, container: &Value<'a>, key: &Value<'a>, span: Span) -> Value<'a> {
    let position = if let Shape::Number(position) = key.shape { usize::try_from(position).ok() } else { None };
    let constant_key = key.to_constant();
    let mut element = match (&container.shape, &constant_key) {
        (_, Some(key)) if let Some(value) = members::read_assigned_field(frame, container, key, span) => value,
        (Shape::List { items, is_ordered: true }, _)
            if let Some(item) = position.and_then(|index| items.get(index)) =>
        {
            item.clone()
        }
        (Shape::Text(text), _) if container.is_constant() => {
            position.and_then(|index| text.get(index..=index)).map(Value::from_text).unwrap_or_default()
        }
        (Shape::List { .. }, _) | (Shape::Record, None) => read_any_item(container),
        (_, key) => {
            let mut part = members::read_part(frame, container, key.as_deref(), span);
            part.add_taints(container.list_parts().filter(|_| key.is_none()).flat_map(Value::list_taints));
            part.class = container.class.filter(|_| key.is_none() || position.is_some());
            part
        }
    };
    if element.is_tainted() && is_file_extension(frame.file.get_text(span)) {
        element.update_taints(&mut |taint| taint.excluded = taint.excluded | CharacterSet::from_character('.'));
    }

    if key.is_tainted() {
        // A lookup returns what was stored, whoever chose the key. If it finds something, the key is a known one.
        element.add_taints(members::derive_harmless(frame, [key]).list_taints());
        if !container.has_taint(&|taint| taint.origin == Origin::Input) {
            element = element.with_condition(Condition::from_edge(true, guards::trust_value(frame, key)));
        }
    }
    if element.path.is_none() {
        element.path = Some(container.extend_path("[]"));
    }
    element
}

/// Returns true if `code` selects what follows the last dot of a name.
fn is_file_extension(code: &str) -> bool {
    let code = code[code.floor_char_boundary(code.len().saturating_sub(24))..].replace(' ', "").replace('"', "'");
    ["split('.')[-1]", "rsplit('.',1)[1]", "rsplit('.',1)[-1]"].iter().any(|form| code.ends_with(form))
}

pub fn read_tuple_element<'a>(
    frame: &mut Frame<'_, 'a>,
    tuple: &Value<'a>,
    index: usize,
    is_status: bool,
    span: Span,
) -> Value<'a> {
    let element = match &tuple.shape {
        Shape::List { items, is_ordered: true } if index < items.len() => items[index].clone(),
        Shape::List { .. } => read_any_item(tuple),
        // The first result of a library call stands for all of them.
        _ if index == 0 || is_status => tuple.clone(),
        _ => members::derive_part(frame, [tuple], span),
    };
    if !is_status {
        return element;
    }
    let mut status = Value::from(element.get_truth().map_or(Shape::Unknown, Shape::Bool));
    status.condition = element.condition.clone();
    status
}

/// Stores `value` under `key` in `container`, which is at `place`.
pub fn put<'a>(
    frame: &mut Frame<'_, 'a>,
    place: Option<&'a Expression>,
    container: &Value<'a>,
    key: &Value<'a>,
    value: Value<'a>,
) {
    let mut container = container.clone();
    match (container.shape.clone(), key.to_constant(), &key.shape) {
        (Shape::List { mut items, is_ordered: true }, _, &Shape::Number(index))
            if (0..items.len() as i64).contains(&index) =>
        {
            items[index as usize] = value;
            container.shape = Shape::List { items, is_ordered: true };
        }
        (Shape::List { items, .. }, ..) => {
            container.shape = Value::from_items([items, vec![value]].concat(), false).shape.clone()
        }
        (_, Some(name), _) => container.set_field(&name, value),
        (_, None, _) => container.add_taints(Value::merge([&value]).list_taints()),
    }
    places::store_object(frame, place, &container.into_bounded());
}

/// Appends `additions` to the list or string `target`, which is at `place`. Returns the modified target.
pub fn append<'a>(
    frame: &mut Frame<'_, 'a>,
    place: Option<&'a Expression>,
    target: &Value<'a>,
    additions: &[Value<'a>],
) -> Value<'a> {
    let operands = std::iter::once(target).chain(additions);
    let mut longer = match &target.shape {
        Shape::List { items, is_ordered } => Value::from_items([items, additions].concat(), *is_ordered),
        Shape::Text(_) => concatenate(operands),
        _ => {
            let mut longer = target.clone();
            longer.add_taints(Value::merge(additions).list_taints());
            longer
        }
    };
    (longer.path, longer.class, longer.identity) = (target.path.clone(), target.class, target.identity);
    places::store_object(frame, place, &longer);
    longer
}

/// Removes the item at `index` from the list `target`, which is at `place`, and returns it.
pub fn remove_item<'a>(
    frame: &mut Frame<'_, 'a>,
    place: Option<&'a Expression>,
    target: &Value<'a>,
    index: Option<&Value<'a>>,
) -> Option<Value<'a>> {
    let mut shorter = target.clone();
    let Shape::List { items, is_ordered } = &mut shorter.shape else { return None };
    let removed = match index.map(|index| &index.shape) {
        Some(&Shape::Number(index)) if *is_ordered && (0..items.len() as i64).contains(&index) => {
            items.remove(index as usize)
        }
        _ => {
            *is_ordered = false;
            read_any_item(target)
        }
    };
    places::store_object(frame, place, &shorter);
    Some(removed)
}

/// Copies the entries of `source` into `record`.
pub fn merge_entries<'a>(record: &mut Value<'a>, source: &Value<'a>) {
    // An entry that `source` may have replaces the one in `record`.
    if !source.taints.is_empty() {
        record.update_parts(&mut |entry| *entry = entry.join(&Value::from_taints(source.taints.iter().cloned())));
    }
    source.fields.iter().for_each(|(name, value)| record.set_field(name, value.clone()));
    record.add_taints(source.taints.iter().cloned());
    record.add_taints(source.get_items().unwrap_or_default().iter().flat_map(Value::list_taints));
}
