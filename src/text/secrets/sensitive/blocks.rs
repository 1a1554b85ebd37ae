//! Values that span lines: YAML block scalars, heredocs, triple-quoted strings and Kubernetes Secrets.

use std::ops::Range;

use super::super::context::{get_following, get_line_prefix, get_line_suffix, is_listed, measure_indent};
use super::super::value::{is_expression, is_identifier, is_possible_password, is_reference};
use super::super::value_start::{ValueStart, parse_assignment};
use super::literals::read_collection_values;

const MAX_BLOCK_BYTES: usize = 16_000;

/// Returns the trimmed lines of the value at `start`, or `None` if it is not a multi-line form.
pub fn read_multiline_value(text: &str, start: ValueStart) -> Option<Vec<&str>> {
    let block = get_following(text, start.offset, MAX_BLOCK_BYTES);
    let header = get_line_suffix(block, 0).split(" #").next()?.trim();
    if get_line_prefix(text, start.offset).trim_start().starts_with(['#', '/', '*']) {
        return None;
    }
    let lines: Vec<&str> = match start.quote {
        Some(b'"') => block.strip_prefix("\"\"")?.split_once("\"\"\"")?.0.lines().collect(),
        Some(b'\'') => block.strip_prefix("''")?.split_once("'''")?.0.lines().collect(),
        Some(b'`') => block.split_once('`').filter(|(body, _)| body.starts_with('\n'))?.0.lines().collect(),
        Some(_) => return None,
        None if header.starts_with("<<") || header.starts_with("$(cat <<") => read_heredoc_body(block)?,
        None => {
            let is_block_scalar = header.starts_with(['|', '>']) && header.len() <= 3;
            let is_wrapped = header.is_empty() && text[..start.offset].trim_end_matches(' ').ends_with(':');
            if !is_block_scalar && !is_wrapped {
                return None;
            }
            // For `value: |` the scalar is indented relative to that field, not to the name.
            let key_line = get_line_prefix(text, start.offset);
            let key_column = key_line.len() - key_line.trim_start_matches([' ', '-']).len();
            let is_nested = |line: &&str| line.trim().is_empty() || measure_indent(line) > key_column;
            let is_scalar = |line: &&str| is_block_scalar || !line.contains([':', '(', '=']) && is_single_item(line);
            block.lines().skip(1).take_while(is_nested).take_while(is_scalar).collect()
        }
    };
    let values = lines.into_iter().map(|line| line.trim().trim_start_matches("- "));
    Some(values.filter(|line| line.contains(char::is_alphanumeric) && !is_reference(line) && !is_call(line)).collect())
}

fn is_call(line: &str) -> bool {
    line.contains('(') && is_expression(line)
}

/// True for one word or one list item that is not a variable, which excludes the body of `if password:`.
fn is_single_item(line: &str) -> bool {
    let item = line.trim().trim_start_matches("- ");
    !item.contains(' ') && !is_listed("pass return continue break raise", item) && is_possible_password(item)
}

/// Returns the lines of the heredoc whose `<<` is on the first line of `block`.
fn read_heredoc_body(block: &str) -> Option<Vec<&str>> {
    let (header, body) = block.split_once('\n')?;
    let marker = header.split_once("<<")?.1.trim_start_matches(['<', '-', '~', ' ', '"', '\'']);
    let delimiter = marker.split(|character: char| !character.is_ascii_alphanumeric() && character != '_').next()?;
    if !is_identifier(delimiter) {
        return None;
    }
    let mut candidates = body.lines().take_while(|line| !line.contains("<<"));
    let line_count = candidates.position(|line| line.trim().trim_end_matches([';', ')', '"']) == delimiter)?;
    Some(body.lines().take(line_count).collect())
}

/// Reads the input of a command that names a credential. Lines with spaces may be a script, so they stay readable.
pub fn read_heredoc(text: &str, cue: Range<usize>) -> Vec<&str> {
    let suffix = get_line_suffix(text, cue.start);
    let header = [get_line_prefix(text, cue.start), get_following(suffix, 0, 200)].concat().to_ascii_lowercase();
    if !["passw", "secret", "token", "credential"].iter().any(|word| header.contains(word)) {
        return Vec::new();
    }
    let lines = match suffix.strip_prefix("<<<") {
        Some(here_string) => vec![here_string.trim().trim_matches(['"', '\''])],
        None => read_heredoc_body(get_following(text, cue.start, MAX_BLOCK_BYTES)).unwrap_or_default(),
    };
    let is_value = |line: &&str| !line.contains([' ', '=', '(']) && !line.ends_with(':') && is_possible_password(line);
    lines.into_iter().map(str::trim).filter(is_value).collect()
}

/// Returns every value under `data` and `stringData` in the Secret manifests of `text`.
pub fn read_kubernetes_secrets(text: &str) -> Vec<&str> {
    if !text.contains("Secret") {
        return Vec::new();
    }
    text.split("\n---").flat_map(read_secret_manifest).chain(read_json_secret(text)).collect()
}

/// Reads a Secret in JSON of any layout, including a single line.
fn read_json_secret(text: &str) -> Vec<&str> {
    let find_values = |key: &'static str| {
        text.match_indices(key).filter_map(|(index, key)| parse_assignment(text, index + key.len()))
    };
    if !find_values("\"kind\"").any(|start| text[start.offset..].starts_with("Secret\"")) {
        return Vec::new();
    }
    let maps = find_values("\"data\"").chain(find_values("\"stringData\""));
    maps.flat_map(|start| read_collection_values(text, start.offset)).collect()
}

fn read_secret_manifest(document: &str) -> Vec<&str> {
    let fields = || document.lines().filter_map(parse_field);
    let Some(kind) = fields().find(|field| field.key == "kind" && field.value == "Secret") else { return Vec::new() };
    let mut values = Vec::new();
    let mut is_in_data = false;
    let mut entry_column = None;
    for line in document.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with(['#', '{'])) {
        let field = parse_field(line);
        let column = measure_indent(line);
        if column <= kind.column {
            let data = field.filter(|field| field.column == kind.column && is_listed("data stringData", field.key));
            is_in_data = data.is_some();
            entry_column = None;
            values.extend(data.map(|field| field.value));
        } else if is_in_data {
            let is_entry = *entry_column.get_or_insert(column) == column;
            values.push(field.filter(|_| is_entry).map_or(line.trim(), |field| field.value));
        }
    }
    values.retain(|value| value.contains(char::is_alphanumeric) && !value.contains("{{") && !value.starts_with('$'));
    values.retain(|value| !is_call(value));
    values
}

/// One `key: value` line of YAML or of indented JSON.
struct YamlField<'a> {
    column: usize,
    key: &'a str,
    value: &'a str,
}

fn parse_field(line: &str) -> Option<YamlField<'_>> {
    let content = line.trim_start_matches([' ', '-']);
    let (key, value) = content.split_once(':')?;
    let value = value.split(" #").next()?.trim().trim_end_matches(',').trim_matches(['"', '\'']);
    Some(YamlField { column: line.len() - content.len(), key: key.trim_matches('"'), value })
}
