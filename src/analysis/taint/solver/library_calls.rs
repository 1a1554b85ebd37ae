//! Evaluates the calls that a language's library model describes.

use super::call_site::CallSite;
use super::frame::Frame;
use super::regex::{Anchoring, Replacement};
use super::{callbacks, collections, guards, members, places, regex, templates};
use crate::analysis::ir::Kind;
use crate::analysis::taint::domain::{Check, Condition, Shape, Value, concatenate, fill_template, join_with};
use crate::analysis::taint::model::{Category, CharacterSet, Operation, Origin};

/// Returns the operations whose names match `site`, in order of precedence.
fn list_operations<'a>(frame: &Frame<'_, 'a>, site: &CallSite<'a>) -> Vec<Operation> {
    let other_word = site.in_source.last().filter(|word| Some(*word) != site.resolved.parts.last());
    let mut operations = Vec::new();
    for word in site.resolved.parts.last().into_iter().chain(other_word) {
        let candidates = frame.solver.rules.find_operations(frame.file.language, frame.library, word);
        operations.extend(candidates.iter().filter(|operation| frame.library.performs(**operation, site.get_name())));
    }
    operations.sort();
    operations
}

/// Returns true if the library model describes a call with the name of `site`.
pub fn is_modeled<'a>(frame: &Frame<'_, 'a>, site: &CallSite<'a>) -> bool {
    list_operations(frame, site).iter().any(|operation| *operation != Operation::Validate)
}

/// Returns the result of `site`, or `None` if no operation fits it.
pub fn call_library<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Value<'a>> {
    list_operations(frame, site).into_iter().find_map(|operation| {
        if matches!(operation, Operation::Render | Operation::Expose) {
            return templates::call_view(frame, site, operation);
        }
        let result = read_input(frame, site, operation)
            .or_else(|| build_text(frame, site, operation))
            .or_else(|| access_collection(frame, site, operation))
            .or_else(|| test_value(frame, site, operation));
        if result.is_some() {
            callbacks::run_unknown_callbacks(frame, site);
        }
        result.or_else(|| operation.takes_callback().then(|| callbacks::call_with_callback(frame, site, operation))?)
    })
}

fn read_input<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, operation: Operation) -> Option<Value<'a>> {
    let (target_index, data) = match operation {
        Operation::Input => {
            let input = frame.create_input(site.get_last_word(), site.span);
            let key = site.arguments.iter().find_map(Value::to_constant);
            return Some(key.map_or(input.clone(), |key| members::read_part(frame, &input, Some(&key), site.span)));
        }
        Operation::Fill => (site.arguments.len().checked_sub(1)?, None),
        // A form decoder takes the target first.
        Operation::Decode
            if site.arguments.len() == 2 && site.get_last_word() == "Decode" && !site.arguments[0].has_input() =>
        {
            (0, Some(members::derive_text(frame, &site.arguments[1..])))
        }
        Operation::Decode => {
            let (_, encoded) = site.arguments.split_last()?;
            (encoded.len(), Some(members::derive_text(frame, site.receiver.iter().chain(encoded))))
        }
        Operation::ReadInto => {
            (0, Some(members::derive_text(frame, &site.receiver)).filter(Value::is_tainted).map(Some)?)
        }
        _ => return None,
    };

    let place = site.get_argument_place(target_index)?;
    let data = data.unwrap_or_else(|| {
        let label = frame.solver.labels.get_root(frame.get_site_key(site.span));
        frame.create_taint(Origin::Input, label, place.span)
    });
    let mut target = site.arguments[target_index].clone();
    (target.shape, target.taints) = (Shape::Unknown, Vec::new());
    target.fields.clear();
    target.add_taints(
        data.map_taints(|taint| (taint.is_whole, taint.skips_validators) = (true, operation != Operation::Fill))
            .list_taints(),
    );
    places::store_object(frame, Some(place), &target);
    Some(Value::default())
}

fn build_text<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, operation: Operation) -> Option<Value<'a>> {
    let operands = site.list_data_operands();
    Some(match operation {
        Operation::Path => join_with(
            operands.into_iter().flat_map(|part| part.get_items().unwrap_or(std::slice::from_ref(part))),
            &Value::from_text("/"),
        ),
        Operation::Format => format_text(frame, site, &operands),
        Operation::WriteFormat => {
            let (target, values) = operands.split_first()?;
            let text = format_text(frame, site, values);
            collections::append(frame, site.get_argument_place(0), target, &[text])
        }
        Operation::Join => {
            let separator = operands
                .iter()
                .find(|operand| operand.is_constant())
                .map_or_else(Value::default, |text| (*text).clone());
            match operands.iter().map(|operand| &operand.shape).find(|shape| matches!(shape, Shape::List { .. })) {
                Some(Shape::List { items, is_ordered: true }) => join_with(items, &separator),
                Some(Shape::List { items, .. }) => concatenate([&join_with(items, &separator), &Value::default()]),
                _ => concatenate([&Value::merge(operands)]),
            }
        }
        Operation::Replace => regex::replace(frame, &operands, Replacement::All)?,
        Operation::ReplaceRegex => regex::replace(frame, &operands, Replacement::AllMatches)?,
        Operation::ReplaceFirst => regex::replace(frame, &operands, Replacement::First)?,
        Operation::Wrap => copy_value(site.arguments.first().cloned().unwrap_or_else(|| Value::from_text(""))),
        Operation::Same => copy_value(
            site.receiver
                .clone()
                .filter(|_| !operands.is_empty() && operands.len() > site.list_positional().count())?,
        ),
        Operation::Decorate => site.arguments.first()?.clone(),
        Operation::ToMap => {
            let mut map = copy_value(site.receiver.clone()?);
            map.shape = Shape::Record;
            map
        }
        Operation::Pass => members::derive_text(frame, operands),
        Operation::Part => members::derive_part(frame, operands.first().copied(), site.span),
        Operation::Unescape => members::derive_text(frame, operands).map_taints(|taint| {
            if !taint.excluded.is_superset(CharacterSet::from_character('%')) {
                taint.excluded = CharacterSet::EMPTY;
            }
        }),
        Operation::Convert | Operation::Select if frame.solver.ignores_protections => {
            members::derive_text(frame, operands)
        }
        Operation::Convert | Operation::Select | Operation::Clean => {
            members::derive_harmless(frame, site.list_operands())
        }
        Operation::Compile => Shape::Regex(site.arguments.first()?.to_constant()?).into(),
        Operation::Matcher => Value::from_items(operands.into_iter().cloned().collect(), true),
        Operation::Schema => {
            copy_value(site.arguments.first().filter(|fields| matches!(fields.shape, Shape::Record))?.clone())
        }
        Operation::SafeParse => {
            let mut result = Value::from(Shape::Record);
            result.set_field("data", parse_with_schema(frame, site.receiver.as_ref()?, site.arguments.first()?, site));
            result
        }
        Operation::Truth => guards::negate(&guards::negate(site.arguments.first()?)),
        Operation::Parse => parse_with_schema(frame, site.receiver.as_ref()?, site.arguments.first()?, site),
        _ => return None,
    })
}

fn copy_value(mut value: Value<'_>) -> Value<'_> {
    value.identity = 0;
    value
}

/// Fills the first of `operands` that is a string with those after it.
fn format_text<'a>(frame: &Frame<'_, 'a>, site: &CallSite<'a>, operands: &[&Value<'a>]) -> Value<'a> {
    match operands.iter().position(|operand| matches!(operand.shape, Shape::Text(_))) {
        Some(index) => {
            let spread = site
                .call
                .arguments
                .iter()
                .zip(&site.arguments)
                .find(|(argument, _)| argument.is_spread)
                .map(|(_, value)| value);
            fill_template(operands[index], &operands[index + 1..], |key| {
                site.find_keyword(key).or_else(|| spread.map(|map| map.get_field(key).unwrap_or(map)))
            })
        }
        None => members::derive_text(frame, site.list_operands()),
    }
}

/// Returns `data` as `schema` admits it. A field whose schema is a number or the like is harmless.
fn parse_with_schema<'a>(
    frame: &mut Frame<'_, 'a>,
    schema: &Value<'a>,
    data: &Value<'a>,
    site: &CallSite<'a>,
) -> Value<'a> {
    let checkable_rules = frame.solver.rules.get_checkable_rules();
    let mut parsed = members::derive_text(frame, [data]).map_taints(|taint| taint.unverified |= checkable_rules);
    for (name, field_schema) in &schema.fields {
        let words = field_schema.get_path_parts();
        let mut field = members::read_part(frame, data, Some(name), site.span);
        if words.iter().any(|word| frame.library.has_name(Category::Harmless, &[word])) {
            field = Value::default();
        } else if !words.contains(&"string")
            || words.iter().any(|word| matches!(*word, "regex" | "refine" | "transform" | "pattern"))
        {
            field.update_taints(&mut |taint| taint.unverified |= checkable_rules);
        }
        parsed.set_field(name, field);
    }
    parsed
}

fn access_collection<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, operation: Operation) -> Option<Value<'a>> {
    let receiver_place = site.get_receiver_place();
    let arguments = &site.arguments[..];
    Some(match operation {
        Operation::NewList => match arguments {
            [items] if items.get_items().is_some() => copy_value(items.clone()),
            [capacity] if matches!(capacity.shape, Shape::Number(_)) => Value::from_items(Vec::new(), true),
            [collection] if !matches!(collection.shape, Shape::Text(_)) => {
                Value::from_items(vec![collections::read_any_item(collection)], false)
            }
            items => Value::from_items(items.to_vec(), true),
        },
        Operation::NewMap => {
            let mut map = Value::from(Shape::Record);
            for (argument, value) in site.call.arguments.iter().zip(arguments) {
                match &argument.name {
                    Some(name) => map.set_field(name, value.clone()),
                    None => collections::merge_entries(&mut map, value),
                }
            }
            map.into_bounded()
        }
        Operation::Append | Operation::Put | Operation::Merge if let Some(store) = find_unknown_store(site) => {
            let stored = Value::merge(arguments.last()).map_taints(|taint| match taint.origin {
                Origin::Parameter => taint.rules = 0,
                _ => taint.is_indirect = true,
            });
            collections::append(frame, receiver_place, store, &[stored])
        }
        Operation::Merge => {
            let operands = site.list_data_operands();
            let (target, sources) = operands.split_first()?;
            let mut merged = (*target).clone();
            sources.iter().for_each(|source| collections::merge_entries(&mut merged, source));
            let place = if operands.len() > site.list_positional().count() {
                receiver_place
            } else {
                site.get_argument_place(0)
            };
            let merged = merged.into_bounded();
            places::store_object(frame, place, &merged);
            merged
        }
        // An insertion at an index.
        Operation::Append
            if let [index, item] = arguments
                && matches!(index.shape, Shape::Number(_))
                && site.receiver.is_some() =>
        {
            collections::put(frame, receiver_place, site.receiver.as_ref()?, &Value::default(), item.clone());
            Value::default()
        }
        Operation::Append => {
            let (target, additions) =
                site.receiver.as_ref().map(|receiver| (receiver, arguments)).or_else(|| arguments.split_first())?;
            let longer =
                collections::append(frame, receiver_place.or_else(|| site.get_argument_place(0)), target, additions);
            // JavaScript returns the new length, which is how placeholders get their numbers.
            if matches!(site.get_last_word(), "push" | "unshift") { Value::default() } else { longer }
        }
        Operation::Put => {
            let (value, keys) = arguments.split_last().filter(|(_, keys)| !keys.is_empty())?;
            collections::put(frame, receiver_place, site.receiver.as_ref()?, &join_keys(keys), value.clone());
            Value::default()
        }
        Operation::Remove => {
            collections::remove_item(frame, receiver_place, site.receiver.as_ref()?, arguments.first())
                .or_else(|| access_collection(frame, site, Operation::Get))?
        }
        Operation::Get
            if site.find_keyword("type").is_some_and(|converter| callbacks::names_converter(frame, converter)) =>
        {
            Value::default()
        }
        Operation::Get => {
            let container = site.receiver.as_ref()?;
            let composite_entry = join_keys(arguments).to_constant().and_then(|key| container.get_field(&key).cloned());
            match (composite_entry, &site.list_positional().collect::<Vec<_>>()[..]) {
                (Some(entry), [_, _, ..]) => entry,
                (_, [key, default]) => collections::read_element(frame, container, key, site.span).join(default),
                (_, [key, ..]) => collections::read_element(frame, container, key, site.span),
                (_, []) => collections::read_any_item(container),
            }
        }
        _ => return None,
    })
}

/// Returns one key for a lookup that takes several, such as a section and an option.
fn join_keys<'a>(keys: &[Value<'a>]) -> Value<'a> {
    if let [key] = keys { key.clone() } else { join_with(keys, &Value::from_text(",")) }
}

/// Returns the receiver of `site` if it may be a session, a cache or a repository, which returns other data.
fn find_unknown_store<'s, 'a>(site: &'s CallSite<'a>) -> Option<&'s Value<'a>> {
    let is_store_method = match site.get_last_word() {
        "add" | "set" | "put" | "Add" | "Set" => !site.arguments.first().is_some_and(Value::is_constant),
        "update" => {
            site.list_positional().count() > 1
                || site.get_receiver_place().is_some_and(|place| matches!(place.kind, Kind::Member(..)))
        }
        _ => false,
    };
    site.receiver
        .as_ref()
        .filter(|receiver| is_store_method && matches!(receiver.shape, Shape::Unknown | Shape::Reference(_)))
}

fn test_value<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, operation: Operation) -> Option<Value<'a>> {
    let operands = site.list_data_operands();
    let test_match = |frame: &mut Frame<'_, 'a>, anchoring| {
        let is_matcher =
            |value: &&Value<'a>| value.get_items().is_some_and(|items| items.len() == 2) && site.arguments.is_empty();
        let operands = site
            .receiver
            .as_ref()
            .filter(is_matcher)
            .and_then(Value::get_items)
            .map_or_else(|| operands.iter().copied().cloned().collect(), <[_]>::to_vec);
        // `find` and `search` are also the names of queries.
        let has_pattern = operands.iter().any(|operand| matches!(operand.shape, Shape::Regex(_)));
        let is_ambiguous = matches!(site.get_last_word(), "find" | "search") && site.in_source.first() != Some(&"re");
        (has_pattern || !is_ambiguous).then(|| regex::test_match(frame, &operands, anchoring, site.span))?
    };
    // A container of unknown contents is still the first operand.
    let all_operands: Vec<_> = site.list_operands().collect();
    let last_pair =
        all_operands.last_chunk::<2>().filter(|_| operands.len() < 2).or(operands.first_chunk::<2>()).copied();

    Some(match operation {
        Operation::Stop => {
            frame.is_reachable = false;
            Value::default()
        }
        Operation::Respond => {
            let mut annotations = frame.function.get_function().annotations.iter();
            annotations.find(|annotation| frame.library.has_name(Category::Filters, &annotation.list_name_parts()))?;
            frame.is_reachable = false;
            Value::default()
        }
        Operation::Assert => {
            let [_, when_true] = site.arguments.first()?.to_condition().edges;
            frame.assume(&when_true.unwrap_or_default());
            Value::default()
        }
        Operation::MatchWhole => test_match(frame, Anchoring::Both)?,
        Operation::MatchStart => test_match(frame, Anchoring::Start)?,
        Operation::Search => test_match(frame, Anchoring::None)?,
        Operation::Contains => last_pair.map(|[container, item]| guards::test_membership(frame, container, item))?,
        Operation::In => last_pair.map(|[item, container]| guards::test_membership(frame, container, item))?,
        Operation::Equals => last_pair.map(|[left, right]| guards::test_equality(frame, left, right))?,
        Operation::StartsWith => {
            let [text, prefix] = last_pair?;
            matches!(&*prefix.to_constant()?, "'" | "\"").then_some(())?;
            let check = Check::from_excluded(CharacterSet::UNQUOTED_START);
            Value::from_condition(Condition::from_edge(true, guards::check_values([text], check)))
        }
        Operation::ContainsAny => {
            let [text, characters] = last_pair?;
            let check = Check::from_excluded(CharacterSet::from_characters(characters.to_constant()?.chars()));
            Value::from_condition(Condition::from_edge(false, guards::check_values([text], check)))
        }
        Operation::Check => {
            Value::from_condition(Condition::from_edge(true, guards::trust_value(frame, &Value::merge(operands))))
        }
        Operation::Validate => {
            guards::assume_unverified(
                frame,
                site.arguments.iter().chain(
                    site.receiver.iter().filter(|receiver| site.arguments.is_empty() && !receiver.taints.is_empty()),
                ),
            );
            return None;
        }
        _ => return None,
    })
}
