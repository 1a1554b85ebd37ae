//! Finds the syntax error that a change introduces in a configuration file or script.

use serde::de::IgnoredAny;

use super::file_kind::{self, FileKind};
use super::node::{Location, Node};
use super::{Revision, SyntaxError, dockerfile, helm, json, placeholders, shell, terraform, yaml};
use crate::change::{Change, FileChange};
use crate::paths::get_file_name;
use crate::verdict::Side;

/// The consumers of these files reject comments.
const STRICT_JSON_NAMES: &[&str] = &["package.json", "package-lock.json", "composer.json"];
/// The consumers of files whose path contains one of these accept trailing commas.
const LENIENT_JSON_WORDS: &[&str] = &[
    ".jsonc",
    "tsconfig",
    "jsconfig",
    ".vscode/",
    ".zed/",
    "devcontainer",
    "appsettings",
    "launchsettings",
    "eslintrc",
    "babel",
    "deno.json",
    "turbo.json",
    "nx.json",
    "angular.json",
    "typedoc",
    "cspell",
    "renovate",
    "wrangler",
    "pyrightconfig",
];
/// The XML parser recurses into each element, so this also bounds its stack.
const MAX_XML_NODES: u32 = 50_000;

/// Returns the first syntax error of `file` on head, if it has none on base and is not a template.
pub fn find_new_syntax_error(change: &Change, file: &FileChange) -> Option<SyntaxError> {
    let (base_text, head_text) = file.get_text(Side::Base).zip(file.get_text(Side::Head))?;
    let path = file.path.as_str();
    let kind = FileKind::from_contents(path, head_text)?;
    if file.hunks_only || FileKind::from_contents(file.get_path_on(Side::Base), base_text) != Some(kind) {
        return None;
    }

    if kind == FileKind::Yaml && helm::find_chart(Revision { change, side: Side::Head }, path).is_some() {
        return helm::validate_actions(head_text).err().filter(|_| helm::validate_actions(base_text).is_ok());
    }

    let error = validate_text(kind, path, head_text).err()?;
    let is_valid_after_rendering = |text: &str| {
        let is_config = !matches!(kind, FileKind::Shell | FileKind::Hcl);
        is_config && validate_text(kind, path, &placeholders::mask_placeholders(text)).is_ok()
    };
    // Scripts and Terraform files often contain templates for other programs, so the tag must be at the error.
    let template_text = match kind {
        FileKind::Shell | FileKind::Hcl => head_text.lines().nth(error.lines.start as usize - 1).unwrap_or_default(),
        _ => head_text,
    };
    let has_new_statements = placeholders::has_statements(template_text)
        && !(placeholders::has_statements(base_text) && validate_text(kind, path, base_text).is_ok());
    let is_template = file_kind::is_template_name(path) || has_new_statements || is_valid_after_rendering(head_text);
    let was_valid = || validate_text(kind, path, base_text).is_ok();
    (!is_template && error != SyntaxError::from_exceeded_limit() && was_valid()).then_some(error)
}

fn validate_text(kind: FileKind, path: &str, text: &str) -> Result<(), SyntaxError> {
    let errors = match kind {
        FileKind::Yaml => return validate_yaml(path, text),
        FileKind::Json => return validate_json(path, text),
        FileKind::Toml => return validate_toml(text),
        FileKind::Xml => return validate_xml(text),
        FileKind::Hcl => terraform::list_syntax_errors(path, text),
        FileKind::Dockerfile => {
            dockerfile::read_dockerfile(path, text).errors.into_iter().map(|(_, error)| error).collect()
        }
        FileKind::Shell => Vec::from_iter(shell::find_syntax_error(text)),
    };
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn validate_yaml(path: &str, text: &str) -> Result<(), SyntaxError> {
    let roots = yaml::parse_stream(text, &Location::new(path, 1))?;
    // Most other consumers accept a repeated key.
    let rejects_duplicates = get_file_name(path).contains("compose") || path.starts_with(".github/workflows/");
    roots.iter().filter(|_| rejects_duplicates).try_for_each(validate_unique_keys)
}

fn validate_unique_keys(node: &Node) -> Result<(), SyntaxError> {
    let mut keys = rustc_hash::FxHashSet::default();
    match node.entries().iter().find(|(key, _)| !keys.insert(key)) {
        Some((key, value)) => Err(SyntaxError::new(value.location.line, format!("the key `{key}` is repeated"))),
        None => node.iter_children().try_for_each(validate_unique_keys),
    }
}

fn validate_json(path: &str, text: &str) -> Result<(), SyntaxError> {
    // A stream of values is valid, because JSON Lines files often have this extension.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let Some(error) = values.find_map(Result::err) else { return Ok(()) };

    let lowercase_path = path.to_ascii_lowercase();
    let has_comment = text.lines().any(|line| {
        let mut code_outside_strings = line.split('"').step_by(2);
        code_outside_strings.any(|code| code.contains("//") || code.contains("/*"))
    });
    let is_lenient = LENIENT_JSON_WORDS.iter().any(|word| lowercase_path.contains(word))
        || has_comment && !STRICT_JSON_NAMES.contains(&get_file_name(path));
    if is_lenient {
        return json::parse_value(text, &Location::new(path, 1)).map(drop);
    }
    Err(SyntaxError::new(error.line() as u32, error.to_string()))
}

fn validate_toml(text: &str) -> Result<(), SyntaxError> {
    toml::from_str::<IgnoredAny>(text).map(drop).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line_index = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        SyntaxError::new(line_index as u32 + 1, error.message())
    })
}

fn validate_xml(text: &str) -> Result<(), SyntaxError> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..Default::default() };
    match roxmltree::Document::parse_with_options(text, options) {
        Ok(_) | Err(roxmltree::Error::NodesLimitReached) => Ok(()),
        // An external DTD may declare the entity.
        Err(roxmltree::Error::UnknownEntityReference(..)) if text.contains("<!DOCTYPE") => Ok(()),
        Err(error) => Err(SyntaxError::new(error.pos().row, error.to_string())),
    }
}
