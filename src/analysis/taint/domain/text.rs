//! Builds strings from abstract values, and records the text that precedes each taint.

use super::value::{PLACEHOLDER, Value, shorten_text};

/// The string under construction is shortened when it exceeds this size.
const MAX_BUFFER_BYTES: usize = 1_000;

pub fn concatenate<'v, 'a: 'v>(parts: impl IntoIterator<Item = &'v Value<'a>>) -> Value<'a> {
    let mut text = String::new();
    let mut taints = Vec::new();
    for part in parts {
        part.visit_taints(&mut |taint| {
            let mut taint = taint.clone();
            taint.prefix = Some(shorten_text(&format!("{text}{}", taint.get_prefix())));
            taint.is_whole = false;
            taints.push(taint);
        });
        text.push_str(&part.to_pattern());
        if text.len() > MAX_BUFFER_BYTES {
            text = shorten_text(&text).to_string();
        }
    }

    let mut result = Value::from_text(&text);
    result.add_taints(taints);
    result
}

/// Concatenates `parts` with `separator` between them.
pub fn join_with<'v, 'a: 'v>(parts: impl IntoIterator<Item = &'v Value<'a>>, separator: &'v Value<'a>) -> Value<'a> {
    concatenate(parts.into_iter().flat_map(|part| [separator, part]).skip(1))
}

/// Fills the `%s`, `%(name)s`, `{}`, `{0}` and `{name}` fields of `template`.
pub fn fill_template<'v, 'a: 'v>(
    template: &Value<'a>,
    positional: &[&'v Value<'a>],
    find_named: impl Fn(&str) -> Option<&'v Value<'a>>,
) -> Value<'a> {
    let text = template.to_pattern();
    let mut rest = &*text;
    let mut parts = Vec::new();
    let mut next_position = 0;
    while let Some(start) = rest.find(['%', '{']) {
        let Some((key, field)) = parse_field(&rest[start..]) else {
            parts.push(Value::from_text(&rest[..=start]));
            rest = &rest[start + 1..];
            continue;
        };
        let position = if key.is_empty() { Some(next_position) } else { key.parse().ok() };
        next_position += usize::from(key.is_empty());
        let value = position.map_or_else(|| find_named(key), |position| positional.get(position).copied());
        let is_number = field.starts_with('%') && field.ends_with(['d', 'f', 'x']);
        parts.extend([Value::from_text(&rest[..start]), value.filter(|_| !is_number).cloned().unwrap_or_default()]);
        rest = &rest[start + field.len()..];
    }
    parts.push(Value::from_text(rest));

    // An unknown part of the template may hold the remaining fields.
    if text.contains(PLACEHOLDER) {
        parts.extend(positional.iter().skip(next_position).flat_map(|value| [Value::default(), (*value).clone()]));
    }
    let mut result = concatenate(&parts);
    result.add_taints(template.taints.iter().cloned());
    result
}

/// Returns the key and the text of the field at the start of `text`. An automatically numbered field has no key.
fn parse_field(text: &str) -> Option<(&str, &str)> {
    let (key, length) = match text.as_bytes() {
        [b'{', ..] => {
            let end = text.find('}')?;
            (text[1..end].split([':', '!', '.', '[']).next()?, end + 1)
        }
        [_, b'(', ..] => {
            let end = text.find(')')?;
            (&text[2..end], text.ceil_char_boundary(end + 2))
        }
        _ => {
            let end = 1 + text[1..].find(|flag: char| !flag.is_ascii_digit() && !"+-#.$".contains(flag))?;
            text[end..].starts_with(|conversion: char| conversion.is_ascii_alphabetic()).then_some(("", end + 1))?
        }
    };
    key.chars().all(|character| character.is_alphanumeric() || character == '_').then(|| (key, &text[..length]))
}
