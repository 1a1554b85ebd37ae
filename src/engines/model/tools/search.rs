//! The tools that search head. Each lists product code first.

use std::collections::BTreeSet;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{MAX_LINE_CHARS, ToolContext, format_lines, format_list, is_in_directory, read_masked_file};
use crate::analysis::index::find_word;
use crate::engines::model::code::{find_definitions_in, find_possible_declaration, list_words};
use crate::syntax::{Language, ParsedFile};
use crate::text::{self, MASK};
use crate::verdict::Side;

const MAX_MATCHES: usize = 40;
const MAX_CONTEXT_LINES: usize = 5;
const MAX_SEARCHED_FILES: usize = 200;
const MAX_DEFINITIONS: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub struct SearchArguments {
    text: String,
    #[serde(default, rename = "regex")]
    is_regex: bool,
    /// Up to 5.
    #[serde(default)]
    context_lines: usize,
    /// Empty for all.
    #[serde(default, rename = "folder")]
    directory: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReferenceArguments {
    text: String,
    #[serde(default, rename = "folder")]
    directory: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct DefinitionArguments {
    name: String,
}

pub fn search_text(context: ToolContext, arguments: SearchArguments) -> Result<String, String> {
    let SearchArguments { text: query, is_regex, context_lines, directory } = arguments;
    check_query(&query)?;
    let context_lines = context_lines.min(MAX_CONTEXT_LINES);
    if !is_regex {
        return list_matches(context, &directory, context_lines, |line| line.contains(&query));
    }

    let regex = Regex::new(&query).map_err(|error| error.to_string())?;
    // A pattern that matches both a guess and the mask would reveal whether the guess is right.
    list_matches(context, &directory, context_lines, |line| !line.contains(MASK) && regex.is_match(line))
}

pub fn find_references(context: ToolContext, arguments: ReferenceArguments) -> Result<String, String> {
    check_query(&arguments.text)?;
    list_matches(context, &arguments.directory, 0, |line| find_word(line, &arguments.text).next().is_some())
}

pub fn find_definition(context: ToolContext, arguments: DefinitionArguments) -> Result<String, String> {
    check_query(&arguments.name)?;
    let components: Vec<&str> = list_words(&arguments.name).collect();
    let (name, qualifiers) = components.split_last().ok_or("give an identifier")?;

    let mut definitions = Vec::new();
    for path in find_files(context, "", |path, text| find_possible_declaration(path, text, name).is_some())? {
        let parse_file = || ParsedFile::new(Language::from_path(&path)?, &context.change.read_text(Side::Head, &path)?);
        definitions.extend(parse_file().into_iter().flat_map(|parsed| find_definitions_in(&path, &parsed, name)));
    }
    if let Some(owner) = qualifiers.last()
        && definitions.iter().any(|definition| definition.owner.as_deref() == Some(owner))
    {
        definitions.retain(|definition| definition.owner.as_deref() == Some(owner));
    }
    if definitions.is_empty() {
        return Ok("No definition was found. It may be in a dependency, or `search` may find it.".into());
    }

    let mut output = String::new();
    for (index, definition) in definitions.iter().take(MAX_MATCHES).enumerate() {
        output += &format!("{} {}\n", definition.path, definition.lines);
        if index < MAX_DEFINITIONS {
            let source = read_masked_file(context.change, Side::Head, &definition.path).unwrap_or_default();
            output += &format_lines(&source, definition.lines.start as usize..=definition.lines.end as usize);
        }
    }
    Ok(output)
}

fn check_query(query: &str) -> Result<(), String> {
    if query.trim().len() < 2 || query.len() > MAX_LINE_CHARS || query.contains(['\n', '\0']) {
        return Err(format!("give one line of 2 to {MAX_LINE_CHARS} characters"));
    }
    Ok(())
}

/// Returns the visible files in `directory` whose path and unmasked text satisfy `predicate`, sorted by role.
fn find_files(
    context: ToolContext,
    directory: &str,
    predicate: impl Fn(&str, &str) -> bool + Sync,
) -> Result<Vec<String>, String> {
    let is_searched = |path: &str| is_in_directory(path, directory) && context.is_visible(path);
    let select_file = |path: &str, text: &str| predicate(path, text).then(|| path.to_owned());
    let mut paths = context.change.head.scan_texts(is_searched, select_file).map_err(|error| error.to_string())?;
    paths.sort_by_cached_key(|path| (context.change.get_role(path), path.clone()));
    paths.truncate(MAX_SEARCHED_FILES);
    Ok(paths)
}

/// Lists the lines for which `is_match` is true as `path:line`, and `context_lines` around each as `path-line`.
fn list_matches(
    context: ToolContext,
    directory: &str,
    context_lines: usize,
    is_match: impl Fn(&str) -> bool + Sync,
) -> Result<String, String> {
    let max_rows = MAX_MATCHES * (1 + context_lines);
    let mut rows = Vec::new();
    for path in find_files(context, directory, |_, text| text.lines().any(&is_match))? {
        // Matching again after masking prevents a search from confirming a guessed secret.
        let source = read_masked_file(context.change, Side::Head, &path).unwrap_or_default();
        let lines: Vec<&str> = source.lines().collect();
        let match_indexes = (0..lines.len()).filter(|index| is_match(lines[*index])).take(max_rows + 1);
        let list_window =
            |index: usize| index.saturating_sub(context_lines)..lines.len().min(index + context_lines + 1);

        for index in match_indexes.flat_map(list_window).collect::<BTreeSet<_>>() {
            let separator = if is_match(lines[index]) { ':' } else { '-' };
            rows.push(format!("{path}{separator}{}  {}", index + 1, text::truncate_text(lines[index], MAX_LINE_CHARS)));
        }
        if rows.len() > max_rows {
            break;
        }
    }

    let mut output = format_list(rows, max_rows);
    if context.change.head.get_stored_commit().is_none() {
        output += "\nOnly the changed files could be searched.";
    }
    Ok(output)
}
