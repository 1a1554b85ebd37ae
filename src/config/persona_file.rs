//! Parses persona files and merges each with the persona that it overrides or extends.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::sources::ConfigFile;
use super::{ConfigOrigin, Error, Globs, Persona, Tier, Trigger};
use crate::change::Role;
use crate::verdict::{EngineKind, Severity};

static BUILT_IN_PERSONAS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tribunal/personas");

/// Keys that usually start front matter, used to detect a missing opening `---`.
const COMMON_FIRST_KEYS: &[&str] = &["name:", "extends:", "description:", "categories:", "paths:", "command:"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FrontMatter {
    name: Option<String>,
    extends: Option<String>,
    description: Option<String>,
    categories: Option<StringOrList>,
    paths: Option<StringOrList>,
    exclude: Option<StringOrList>,
    reads: Option<Vec<Role>>,
    triggers: Option<Vec<Trigger>>,
    #[serde(rename = "max-severity")]
    max_severity: Option<Severity>,
    after: Option<StringOrList>,
    engines: Option<Vec<EngineKind>>,
    tier: Option<Tier>,
    models: Option<StringOrList>,
    command: Option<StringOrList>,
    sandbox: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum StringOrList {
    Single(String),
    List(Vec<String>),
}

impl StringOrList {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::Single(item) => vec![item],
            Self::List(items) => items,
        }
    }
}

/// Returns the built-in personas with `files` applied in order, sorted by name.
pub fn load_personas<'a>(files: impl Iterator<Item = &'a ConfigFile>) -> Result<Vec<Persona>, Error> {
    let built_in = BUILT_IN_PERSONAS
        .files()
        .filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?, ConfigOrigin::BuiltIn)));
    let custom = files.map(|file| (file.path.as_str(), file.text.as_str(), file.origin));

    let mut personas = BTreeMap::new();
    for (path, text, origin) in built_in.chain(custom) {
        let persona = parse_persona(path, text, origin, &personas)?;
        personas.insert(persona.name.clone(), persona);
    }
    Ok(personas.into_values().collect())
}

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN_PERSONAS.contains(format!("{name}.md"))
}

/// Parses the persona file `text`. Unset keys are inherited from the persona in `loaded` that it overrides or extends.
fn parse_persona(
    path: &str,
    text: &str,
    origin: ConfigOrigin,
    loaded: &BTreeMap<String, Persona>,
) -> Result<Persona, Error> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (front_matter, body) = split_front_matter(path, &text)?;
    let stem = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let name = normalize_persona_name(front_matter.name.as_deref().unwrap_or(&stem));
    if name.is_empty() {
        return Err(Error::new_invalid(path, None, "a persona's name needs a letter or a digit"));
    }

    let default_persona = Persona { engines: vec![EngineKind::Checks, EngineKind::Model], ..Persona::default() };
    let parent = match &front_matter.extends {
        None => loaded.get(&name).unwrap_or(&default_persona),
        Some(extended) => loaded.get(&normalize_persona_name(extended)).ok_or_else(|| Error::UnknownPersona {
            named_in: path.into(),
            name: extended.clone(),
            known: loaded.keys().cloned().collect(),
        })?,
    };

    let inherit_list = |value: Option<StringOrList>, inherited: &[String]| {
        value.map_or_else(|| inherited.to_vec(), StringOrList::into_vec)
    };
    let compile_globs =
        |patterns| Globs::try_from(patterns).map_err(|problem: String| Error::new_invalid(path, None, problem));
    let implied_engines = front_matter.command.is_some().then(|| vec![EngineKind::Command]);
    let keeps_mandate = front_matter.extends.is_some() || body.is_empty();
    let persona = Persona {
        name,
        description: front_matter.description.unwrap_or_else(|| parent.description.clone()),
        origin,
        categories: inherit_list(front_matter.categories, &parent.categories)
            .iter()
            .map(|name| name.to_lowercase())
            .collect(),
        paths: compile_globs(inherit_list(front_matter.paths, parent.paths.patterns()))?,
        exclude: compile_globs([parent.exclude.patterns(), &inherit_list(front_matter.exclude, &[])].concat())?,
        reads: front_matter.reads.unwrap_or_else(|| parent.reads.clone()),
        // Any new text may widen the mandate beyond the parent's triggers.
        triggers: front_matter
            .triggers
            .or_else(|| body.is_empty().then(|| parent.triggers.clone()))
            .unwrap_or_default(),
        max_severity: front_matter.max_severity.or(parent.max_severity.filter(|_| keeps_mandate)),
        after: inherit_list(front_matter.after, &parent.after)
            .iter()
            .map(|name| normalize_persona_name(name))
            .collect(),
        engines: front_matter.engines.or(implied_engines).unwrap_or_else(|| parent.engines.clone()),
        tier: front_matter.tier.unwrap_or(parent.tier),
        models: inherit_list(front_matter.models, &parent.models),
        command: match front_matter.command {
            Some(StringOrList::Single(line)) => {
                shlex::split(&line).ok_or_else(|| Error::new_invalid(path, None, "`command` has an unclosed quote"))?
            }
            arguments => inherit_list(arguments, &parent.command),
        },
        sandbox: front_matter.sandbox.or(parent.sandbox.filter(|_| parent.origin == origin)),
        mandate: if keeps_mandate {
            format!("{}\n\n{body}", parent.mandate).trim().to_owned()
        } else {
            body.to_owned()
        },
    };

    if persona.engines.contains(&EngineKind::Command) && persona.command.is_empty() {
        return Err(Error::new_invalid(path, None, "the `command` engine needs a `command`"));
    }
    Ok(persona)
}

/// Converts `name` to kebab case, so `API Compatibility` becomes `api-compatibility`. The result is a safe file name.
pub fn normalize_persona_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    lowercase
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

/// Returns the parsed front matter of `text` and the trimmed body.
fn split_front_matter<'a>(path: &str, text: &'a str) -> Result<(FrontMatter, &'a str), Error> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (line.trim(), end - line.len()..end)
    });
    match lines.find(|(line, _)| !line.is_empty()) {
        Some(("---", _)) => {}
        Some(("+++", _)) => return Err(Error::new_invalid(path, Some(1), "front matter is YAML, between `---` lines")),
        Some((line, _)) if COMMON_FIRST_KEYS.iter().any(|key| line.starts_with(key)) => {
            return Err(Error::new_invalid(path, Some(1), "the front matter has no opening `---` line"));
        }
        _ => return Ok((FrontMatter::default(), text.trim())),
    }

    let create_unclosed_error = || Error::new_invalid(path, Some(1), "the front matter has no closing `---` line");
    let (_, closing_range) = lines.find(|(line, _)| *line == "---").ok_or_else(create_unclosed_error)?;
    let front_matter: Option<FrontMatter> =
        serde_saphyr::from_str(&text[..closing_range.start]).map_err(|error| Error::from_yaml_error(path, &error))?;
    Ok((front_matter.unwrap_or_default(), text[closing_range.end..].trim()))
}
