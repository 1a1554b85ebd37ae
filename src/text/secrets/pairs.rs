//! Locates a value that is in a different field than its name, as in Kubernetes `env`, ECS, XML and Terraform.

use std::ops::Range;

use super::assigned::{ValueStart, parse_assignment};
use super::context::{get_following, get_line_prefix, get_preceding, is_listed};
use super::is_word;

const NAME_FIELDS: &str = "name key parameterkey parametername optionname variable param-name";
const VALUE_FIELDS: &str = "value parametervalue default defaultvalue param-value";
const MAX_RECORD_BYTES: usize = 600;

/// Returns the start of the value in the record whose name field holds `name`.
pub fn find_paired_value(text: &str, name: Range<usize>) -> Option<ValueStart> {
    let prefix = get_line_prefix(text, name.start);
    let before_field_value = prefix.trim_end_matches(['"', '\'', '\\', ' ', ':', '=', '>']);
    let before_field = before_field_value.trim_end_matches(is_word_character);
    let field = &before_field_value[before_field.len()..];
    if !is_listed(NAME_FIELDS, field) {
        return None;
    }
    let following = get_following(text, name.end, MAX_RECORD_BYTES);
    if field == "variable" && following.starts_with("\" {") {
        return find_terraform_default(text, name.end);
    }
    if following.starts_with("\">") && !following[2..].starts_with(['<', '\n', ' ']) {
        return Some(ValueStart { offset: name.end + 2, quote: Some(b'<') });
    }
    let opens_record = before_field.trim_end_matches(['"', '\'', ' ']).ends_with(['-', '{']);
    let field_start = name.start - prefix.len() + before_field.len();
    find_next_field(text, name.end, following)
        .or_else(|| find_previous_field(text, field_start).filter(|_| !opens_record))
}

fn is_word_character(character: char) -> bool {
    u8::try_from(character).is_ok_and(is_word)
}

/// Locates the `default` of the `variable` block whose header ends at `offset`.
pub fn find_terraform_default(text: &str, offset: usize) -> Option<ValueStart> {
    let block = get_following(text, offset, MAX_RECORD_BYTES).split("\n}").next()?.split("\nvariable").next()?;
    let mut keywords = block.match_indices("default");
    keywords.find_map(|(index, keyword)| parse_assignment(text, offset + index + keyword.len()))
}

/// Searches `following`, which starts at `offset`, up to the end of the record.
fn find_next_field(text: &str, offset: usize, following: &str) -> Option<ValueStart> {
    let mut previous_end = 0;
    for word in following.split(|character| !is_word_character(character)).filter(|word| !word.is_empty()) {
        let range = following.substr_range(word)?;
        let separator = &following[previous_end..range.start];
        previous_end = range.end;
        if separator.ends_with("</") {
            continue;
        }
        let starts_record = word == "-" || is_listed(NAME_FIELDS, word);
        let closes_tag = separator.contains('>') && !following.starts_with('<');
        if starts_record || closes_tag || separator.contains(['}', '{', ')']) || separator.contains("/>") {
            return None;
        }
        let is_element = separator.ends_with('<') && following[range.end..].starts_with('>');
        if is_element && (word == "string" || is_listed(VALUE_FIELDS, word)) {
            return Some(ValueStart { offset: offset + range.end + 1, quote: Some(b'<') });
        }
        if is_listed(VALUE_FIELDS, word)
            && let Some(start) = parse_assignment(text, offset + range.end)
        {
            return Some(start);
        }
    }
    None
}

/// Handles a record that lists its value directly before its name.
fn find_previous_field(text: &str, field_start: usize) -> Option<ValueStart> {
    let preceding = get_preceding(text, field_start, MAX_RECORD_BYTES);
    let index = preceding.rfind("value").max(preceding.rfind("Value"))?;
    let between = &preceding[index..];
    let is_same_record = between.matches('\n').count() <= 1 && !between.contains(['{', '}', '<', '>']);
    parse_assignment(text, field_start - between.len() + "value".len()).filter(|_| is_same_record)
}
