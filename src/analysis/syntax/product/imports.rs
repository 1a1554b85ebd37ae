//! Extracts imports line by line. A search of a whole repository cannot afford to parse each file.

use std::sync::Arc;

use crate::change::Role;
use crate::paths::get_file_name;
use crate::syntax::Language;

/// A reference from one file to a module, with `/` between the parts of its name.
#[derive(Debug)]
pub struct Import {
    pub importer: Arc<str>,
    pub module: String,
    pub anchor: Anchor,
}

/// What the name of a module is relative to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    ImporterDirectory,
    /// Any directory that may be on the search path.
    SourceRoot,
    /// A prefix outside the repository, as in Go's `example.com/shop/orders`.
    ModulePath,
}

/// A prefix of module names that a manifest maps to a path of the repository.
#[derive(Debug)]
pub struct Alias {
    pub prefix: String,
    pub target: String,
}

/// The name of an imported module, and what it is relative to.
pub type Reference = (String, Anchor);

impl Import {
    /// Whether the importer's path or the module's name suggests a test, an example or documentation.
    pub fn may_leave_product(&self) -> bool {
        let module = self.module.trim_start_matches(['.', '/']);
        let paths = [self.importer.to_string(), module.to_owned(), format!("{module}.rb"), format!("{module}/")];
        paths.iter().any(|path| Role::from_path(path) != Role::Product)
    }
}

/// Whether the file may name an entry point or define import aliases.
pub fn is_manifest(path: &str) -> bool {
    let name = get_file_name(path);
    ["package.json", "pyproject.toml", "Procfile", "Dockerfile", "docker-compose", "compose.", "tsconfig", "jsconfig"]
        .iter()
        .any(|start| name.starts_with(start))
}

/// Returns the language of the imports in a front-end component, or `None` for any other file.
pub fn find_component_language(path: &str) -> Option<Language> {
    Language::ALL.into_iter().find(|language| {
        let extensions = language.get_definition().product.component_extensions;
        !extensions.is_empty() && crate::text::has_extension(path, extensions)
    })
}

pub fn extract_imports(path: &str, text: &str) -> Vec<Import> {
    let references = match Language::from_path(path).or_else(|| find_component_language(path)) {
        Some(language) => (language.get_definition().product.extract_references)(path, text),
        None if is_manifest(path) => extract_entry_points(text),
        None => Vec::new(),
    };
    let importer: Arc<str> = path.into();
    references.into_iter().map(|(module, anchor)| Import { importer: Arc::clone(&importer), module, anchor }).collect()
}

/// Reads entries such as `"@fixtures/*": ["src/fixtures/*"]`.
pub fn extract_aliases(path: &str, text: &str) -> Vec<Alias> {
    if !path.ends_with(".json") {
        return Vec::new();
    }
    let directory = path.strip_suffix(get_file_name(path)).unwrap_or_default();
    let strings: Vec<&str> = list_string_literals(text).collect();
    let to_alias = |[key, value]: &[&str; 2]| {
        let target = value.strip_suffix('*')?.trim_start_matches("./");
        Some(Alias { prefix: key.strip_suffix('*')?.to_owned(), target: format!("{directory}{target}") })
    };
    strings.array_windows().filter_map(to_alias).filter(|alias| !alias.prefix.is_empty()).collect()
}

pub fn list_code_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| ["//", "/*", "* ", "# "].iter().any(|start| line.starts_with(start));
    text.lines().map(str::trim).filter(move |line| !is_comment(line))
}

pub fn list_string_literals(code: &str) -> impl Iterator<Item = &str> {
    code.split(['"', '\'', '`']).skip(1).step_by(2)
}

/// Reads what a package, a container or a process file starts.
fn extract_entry_points(text: &str) -> Vec<Reference> {
    const KEYS: &[&str] = &[
        "\"main\"",
        "\"module\"",
        "\"bin\"",
        "\"start\"",
        "CMD",
        "ENTRYPOINT",
        "web:",
        "worker:",
        "command:",
        "entrypoint:",
    ];
    let is_script_definition = |line: &str| line.split_once(" = \"").is_some_and(|(_, target)| target.contains(':'));
    let lines = list_code_lines(text).filter(|line| !line.contains("pytest"));
    let commands = lines.filter(|line| KEYS.iter().any(|key| line.starts_with(key)) || is_script_definition(line));
    let words = commands.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)));
    let names = words.filter(|word| word.contains('.')).map(|word| word.trim_start_matches("./"));
    names.flat_map(|name| [name.to_owned(), name.replace('.', "/")]).map(|name| (name, Anchor::SourceRoot)).collect()
}
