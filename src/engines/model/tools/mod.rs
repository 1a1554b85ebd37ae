//! The read-only tools that a model can call. Every tool reads git objects, and every result is masked.
//!
//! Tool descriptions, the doc comments of the argument types and the results are all sent to the model.

mod search;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::schema::build_schema;
use crate::change::Change;
use crate::config::{Globs, Policy};
use crate::text;
use crate::verdict::Side;

const MAX_PAGE_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 300;

pub struct ToolDefinition {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON Schema of the arguments.
    pub parameters: Value,
    handler: fn(ToolContext, &Value) -> Result<String, String>,
}

/// The change that tools read, and the paths that the policy hides from models.
#[derive(Clone, Copy)]
struct ToolContext<'a> {
    change: &'a Change,
    hidden_paths: &'a [Globs],
}

impl ToolContext<'_> {
    fn is_visible(self, path: &str) -> bool {
        !self.hidden_paths.iter().any(|globs| globs.matches(path))
    }
}

/// A model's request to run a tool.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ToolCall {
    /// The provider's id for the call, or an empty string if it assigns none.
    #[serde(skip)]
    pub id: String,
    pub tool: String,
    pub arguments: Value,
}

#[derive(Deserialize, JsonSchema)]
struct ReadFileArguments {
    path: String,
    #[schemars(required)]
    first_line: Option<usize>,
    #[schemars(required)]
    last_line: Option<usize>,
    /// base is before the change.
    #[serde(default)]
    side: Side,
}

#[derive(Deserialize, JsonSchema)]
struct ChangedFilesArguments {
    /// Empty for all.
    #[serde(default, rename = "folder")]
    directory: String,
}

pub static TOOLS: LazyLock<[ToolDefinition; 5]> = LazyLock::new(|| {
    [
        ToolDefinition {
            name: "read_file",
            description: "Read up to 200 lines of any file.",
            parameters: build_schema::<ReadFileArguments>(),
            handler: |context, arguments| read_file(context, parse_arguments(arguments)?),
        },
        ToolDefinition {
            name: "search",
            description: "Find the lines with this text, after the change.",
            parameters: build_schema::<search::SearchArguments>(),
            handler: |context, arguments| search::search_text(context, parse_arguments(arguments)?),
        },
        ToolDefinition {
            name: "find_references",
            description: "Find the uses of this identifier.",
            parameters: build_schema::<search::ReferenceArguments>(),
            handler: |context, arguments| search::find_references(context, parse_arguments(arguments)?),
        },
        ToolDefinition {
            name: "find_definition",
            description: "Read the function, type or constant with this name.",
            parameters: build_schema::<search::DefinitionArguments>(),
            handler: |context, arguments| search::find_definition(context, parse_arguments(arguments)?),
        },
        ToolDefinition {
            name: "changed_files",
            description: "List all changed files.",
            parameters: build_schema::<ChangedFilesArguments>(),
            handler: |context, arguments| Ok(list_changed_files(context.change, parse_arguments(arguments)?)),
        },
    ]
});

/// The number of bytes that the definitions in [`TOOLS`] add to a prompt.
pub static DEFINITION_BYTES: LazyLock<usize> =
    LazyLock::new(|| TOOLS.iter().map(|tool| tool.description.len() + tool.parameters.to_string().len()).sum());

/// Runs tool calls on one change. It caches the results, because reviewers tend to make the same calls.
#[derive(Default)]
pub struct ToolRunner {
    hidden_paths: Vec<Globs>,
    /// Keyed by tool name and serialized arguments.
    results: RefCell<FxHashMap<(String, String), String>>,
}

impl ToolRunner {
    pub fn new(policy: &Policy) -> Self {
        Self { hidden_paths: policy.get_model_exclusions().map(Globs::clone).into(), results: RefCell::default() }
    }

    /// Returns a runner with the same policy, which can be used on another change.
    pub fn with_empty_cache(&self) -> Self {
        Self { hidden_paths: self.hidden_paths.clone(), results: RefCell::default() }
    }

    /// Returns the masked result of `call`. An invalid call returns an error message, so that the model can retry.
    pub fn run_tool(&self, call: &ToolCall, change: &Change) -> String {
        let key = (call.tool.clone(), call.arguments.to_string());
        let context = ToolContext { change, hidden_paths: &self.hidden_paths };
        self.results.borrow_mut().entry(key).or_insert_with(|| dispatch_call(call, context)).clone()
    }
}

/// Masks the secrets in `text`, including those that are known from `change`, if there is one.
pub fn mask_secrets(change: Option<&Change>, text: &str) -> String {
    change.map_or_else(|| text::mask_secrets(text).into_owned(), |change| change.mask(text))
}

fn dispatch_call(call: &ToolCall, context: ToolContext) -> String {
    let result = match TOOLS.iter().find(|tool| tool.name == call.tool) {
        Some(tool) => (tool.handler)(context, &call.arguments),
        None => Err("there is no such tool".to_owned()),
    };
    context.change.mask(&result.unwrap_or_else(|error| format!("Error: {error}.")))
}

fn parse_arguments<T: DeserializeOwned>(arguments: &Value) -> Result<T, String> {
    T::deserialize(arguments).map_err(|error| error.to_string())
}

/// Masks the whole file, because a secret may span lines or be identified by the preceding line.
fn read_masked_file(change: &Change, side: Side, path: &str) -> Option<String> {
    change.read_text(side, path).map(|source| change.mask_file(path, &source))
}

fn read_file(context: ToolContext, arguments: ReadFileArguments) -> Result<String, String> {
    let path = arguments.path.trim_start_matches("./");
    if !context.is_visible(path) {
        return Err("policy keeps that file from models".into());
    }
    let source = read_masked_file(context.change, arguments.side, path).ok_or("there is no such text file")?;

    let first_line = arguments.first_line.unwrap_or(1).max(1);
    let last_line = arguments.last_line.filter(|last_line| *last_line >= first_line).unwrap_or(usize::MAX);
    let line_count = text::format_count(source.lines().count(), "line");
    Ok(format!("{line_count} in all\n{}", format_lines(&source, first_line..=last_line)))
}

/// Formats up to `MAX_PAGE_LINES` of the lines of `source` in `range`, each with its number.
fn format_lines(source: &str, range: RangeInclusive<usize>) -> String {
    let lines = (1..).zip(source.lines()).filter(|(number, _)| range.contains(number)).take(MAX_PAGE_LINES);
    lines.map(|(number, line)| format!("{number}  {}\n", text::truncate_text(line, MAX_LINE_CHARS))).collect()
}

fn list_changed_files(change: &Change, arguments: ChangedFilesArguments) -> String {
    let files = change.files.iter().filter(|file| is_in_directory(&file.path, &arguments.directory));
    let lines = files.take(MAX_PAGE_LINES + 1).map(|file| format!("{} ({:?})", file.path, file.get_status())).collect();
    format_list(lines, MAX_PAGE_LINES)
}

fn format_list(mut lines: Vec<String>, max_lines: usize) -> String {
    if lines.len() > max_lines {
        lines.truncate(max_lines);
        lines.push("There are more. Narrow the folder to see them.".into());
    }
    if lines.is_empty() { "Nothing was found.".into() } else { lines.join("\n") }
}

fn is_in_directory(path: &str, directory: &str) -> bool {
    let directory = directory.trim_start_matches("./").trim_matches('/');
    directory == "." || Path::new(path).starts_with(directory)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn call_tool(change: &Change, tool: &str, arguments: Value) -> String {
        ToolRunner::default().run_tool(&ToolCall { id: String::new(), tool: tool.into(), arguments }, change)
    }

    #[test]
    fn find_references_matches_whole_words_in_the_directory() {
        let files = [("a/x.py", "load()\nreload()\n"), ("ab/y.py", "load()\n")];
        let change = Change::from_texts(files, files);

        let output = call_tool(&change, "find_references", json!({"text": "load", "folder": "a/"}));
        assert_eq!(output, "a/x.py:1  load()\nOnly the changed files could be searched.");
    }

    #[test]
    fn a_secret_can_be_neither_read_nor_guessed() {
        let source = format!("token = 'ghp_{}'\n", "Zq8Lm3Vx7Rk2Tn5Wb9Hc4Jd6Fg1Ps0Ya3Ue7");
        let files = [("a.py", source.as_str())];
        let change = Change::from_texts(files, files);

        assert_eq!(call_tool(&change, "read_file", json!({"path": "a.py"})), "1 line in all\n1  token = '[masked]'\n");
        assert!(call_tool(&change, "search", json!({"text": "ghp_Zq8"})).starts_with("Nothing was found."));
        let [right_guess, wrong_guess] = ["ghp_Z|masked", "ghp_Y|masked"]
            .map(|text| call_tool(&change, "search", json!({"text": text, "regex": true})));
        assert_eq!(right_guess, wrong_guess);
        assert_eq!(call_tool(&change, "read_file", json!({"path": "../a.py"})), "Error: there is no such text file.");
    }
}
