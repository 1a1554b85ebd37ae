//! Decides whether a manifest or a lock file names the package that provides an import.
//!
//! A file is read as a set of words, so every format and every way to declare a dependency counts.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{ImportDefect, ImportResolver};
use crate::analysis::index::grammar::contains_word;
use crate::analysis::index::is_vendored;
use crate::config::Globs;
use crate::paths::{get_directory, get_file_name, join_path, list_ancestors};
use crate::verdict::Side;

/// The contents of a file in `tribunal/imports`. Each string is a list of words.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackageData {
    /// The modules of the standard library, and those that a host program supplies.
    standard: String,
    /// The files that declare dependencies. Without one above it, a file's packages are unknown.
    pub manifests: Globs,
    /// The lock files and other files that can name an available package.
    #[serde(default)]
    pub supplements: Globs,
    /// True if `-`, `_` and `.` are significant, and an import spells its package's name in full.
    #[serde(default)]
    has_exact_names: bool,
    /// The packages that provide or install each import name, where the names differ.
    #[serde(default)]
    providers: BTreeMap<String, String>,
}

impl PackageData {
    pub fn from_yaml(text: &str) -> Self {
        serde_saphyr::from_str(text).expect("the built-in package data is valid")
    }

    pub fn is_standard(&self, module: &str) -> bool {
        contains_word(&self.standard, module)
    }

    pub fn is_dependency_file(&self, path: &str) -> bool {
        self.manifests.matches(path) || self.supplements.matches(path)
    }

    /// Returns the manifest keys that declare the import name `name`.
    fn list_keys(&self, name: &str) -> Vec<String> {
        let providers = self.providers.get(name).map_or("", String::as_str).split_whitespace();
        let normalize = if self.has_exact_names { str::to_owned } else { normalize_package_name };
        providers.chain([name]).map(normalize).collect()
    }

    fn build_manifest_keys(&self, text: &str) -> FxHashSet<String> {
        // A TOML lock file also lists optional dependencies, which are not installed.
        let has_package_tables = text.contains("\n[[package]]\n");
        let is_declaration = |line: &&str| match has_package_tables {
            true => line.starts_with("name = "),
            false => !line.trim_start().starts_with('#'),
        };
        let lines = text.lines().filter(is_declaration);
        let words = lines.flat_map(|line| split_package_names(line, self.has_exact_names));
        match self.has_exact_names {
            true => words.flat_map(list_exact_keys).collect(),
            false => words.flat_map(build_package_keys).collect(),
        }
    }
}

impl ImportResolver<'_> {
    /// Returns a defect if the file at `importer` has a manifest, and nothing in the repository declares `name`.
    pub fn check_package(&self, importer: &str, name: &str, data: &PackageData) -> Option<ImportDefect> {
        let is_declared = |path: &str| self.is_declared_in(path, name, data);
        if data.is_standard(name) || self.list_nearby_manifests(importer, data).iter().any(|path| is_declared(path)) {
            return None;
        }

        let is_listed = |path: &&String| data.is_dependency_file(path);
        let paths: Vec<_> = self.list_paths().iter().filter(is_listed).filter(|path| !is_vendored(path)).collect();
        let has_manifest = paths.iter().any(|path| is_manifest_of(path, importer, data));
        let is_undeclared = has_manifest && !paths.iter().any(|path| *path != importer && is_declared(path));
        is_undeclared.then(|| ImportDefect::from_package(name))
    }

    /// Returns the manifests in the directories above `importer`, nearest first.
    pub fn list_nearby_manifests(&self, importer: &str, data: &PackageData) -> Vec<String> {
        let list_manifests = |directory| {
            let names = self.get_tree().list_directory(directory);
            let manifest_names = names.iter().filter(|name| data.manifests.matches(name));
            manifest_names.map(|name| join_path(directory, name)).collect::<Vec<_>>()
        };
        list_ancestors(importer).flat_map(list_manifests).collect()
    }

    /// Returns true if the file at `path` names a package that provides `name`, or is too large to read.
    pub fn is_declared_in(&self, path: &str, name: &str, data: &PackageData) -> bool {
        let read_keys = || match self.get_tree().read_text(path) {
            Some(text) => Some(Rc::new(data.build_manifest_keys(&text))),
            None => (!self.get_tree().list_directory(path).is_empty()).then(Rc::default),
        };
        let cache_key = (path.to_owned(), data.has_exact_names);
        let manifest_keys = self.manifest_keys.borrow_mut().entry(cache_key).or_insert_with(read_keys).clone();
        manifest_keys.is_none_or(|keys| data.list_keys(name).iter().any(|key| keys.contains(key)))
    }

    /// Returns true if the change adds a dependency that no changed file names. Its import name may be any name.
    pub fn adds_unmatched_package(&self, data: &PackageData) -> bool {
        let files = &self.revision.codebase.change.files;
        let sources = files
            .iter()
            .filter(|file| !data.is_dependency_file(&file.path))
            .filter_map(|file| file.get_text(Side::Head));
        let source_keys: FxHashSet<_> = sources
            .flat_map(|text| text.split(|character: char| !character.is_alphanumeric() && character != '_'))
            .map(normalize_package_name)
            .collect();

        files.iter().filter(|file| data.manifests.matches(&file.path)).any(|file| {
            let [base_text, head_text] =
                [Side::Base, Side::Head].map(|side| file.get_text(side).map_or("", |text| text));
            let declarations = head_text.lines().map(|line| line.trim_start().trim_start_matches("gem "));
            let names = declarations
                .filter_map(|line| split_package_names(line, false).next().filter(|_| !line.starts_with('#')));
            let mut added_names = names.filter(|name| !base_text.contains(name));
            added_names.any(|name| !build_package_keys(name).iter().any(|key| source_keys.contains(key)))
        })
    }
}

/// Returns true if the manifest at `path`, or the directory of manifests that holds it, is above `importer`.
fn is_manifest_of(path: &str, importer: &str, data: &PackageData) -> bool {
    let directory = get_directory(path);
    let is_grouped = data.manifests.matches(get_file_name(directory));
    let project_directory = if is_grouped { get_directory(directory) } else { directory };
    data.manifests.matches(path) && list_ancestors(importer).any(|ancestor| ancestor == project_directory)
}

fn split_package_names(line: &str, includes_scopes: bool) -> impl Iterator<Item = &str> {
    let is_separator = move |character: char| {
        !(character.is_alphanumeric() || "-_.".contains(character) || includes_scopes && "@/".contains(character))
    };
    line.split(is_separator).filter(|word| word.contains(char::is_alphabetic))
}

/// Returns the names in `word`, such as `@a/b`, `@a` and `b` in `node_modules/@a/b@1.0.0`.
fn list_exact_keys(word: &str) -> Vec<String> {
    fn strip_version(component: &str) -> &str {
        component.match_indices('@').find(|(offset, _)| *offset > 0).map_or(component, |(end, _)| &component[..end])
    }

    let components: Vec<_> = word.split('/').map(strip_version).collect();
    let scoped_names = components.windows(2).filter(|pair| pair[0].starts_with('@')).map(|pair| pair.join("/"));
    scoped_names.chain(components.iter().map(|&component| component.to_owned())).collect()
}

/// Returns `name` in lowercase and without separators.
pub fn normalize_package_name(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_lowercase()
}

/// Returns the normalized import names that the package `name` plausibly provides: each run of its words, with and
/// without a conventional affix. `python-dateutil` gives `dateutil`, and `PyJWT` gives `jwt`.
pub fn build_package_keys(name: &str) -> Vec<String> {
    const MAX_WORDS: usize = 6;

    let name = name.to_lowercase();
    let words: Vec<_> = name.split(['-', '_', '.']).take(MAX_WORDS).collect();
    let mut keys = Vec::new();
    for start in 0..words.len() {
        for end in start..words.len() {
            let key = words[start..=end].concat();
            let unprefixed = ["python", "py", "lib"].map(|prefix| key.strip_prefix(prefix));
            let unsuffixed = ["py", "rb", "lib"].map(|suffix| key.strip_suffix(suffix));
            keys.extend(unprefixed.into_iter().chain(unsuffixed).flatten().map(str::to_owned));
            keys.push(key.trim_end_matches(|character: char| character.is_ascii_digit()).to_owned());
            keys.push(key);
        }
    }
    keys
}
