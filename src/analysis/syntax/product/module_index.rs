//! Resolves imports to the files of a given list.

use rustc_hash::FxHashMap;

use super::imports::{Alias, Anchor, Import};
use super::{get_language_family, get_profile};
use crate::change::Role;
use crate::paths::{get_directory, get_file_name, join_path};
use crate::syntax::Language;

/// One name under which a file can be imported.
struct Module<'a> {
    name: &'a str,
    path: &'a str,
}

pub struct ModuleIndex<'a> {
    /// Keyed by the last part of each name.
    modules: FxHashMap<&'a str, Vec<Module<'a>>>,
    aliases: Vec<Alias>,
}

impl<'a> ModuleIndex<'a> {
    pub fn new(paths: &'a [String], aliases: Vec<Alias>) -> Self {
        let mut modules: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for path in paths {
            for name in list_module_names(path) {
                modules.entry(get_file_name(name)).or_default().push(Module { name, path });
            }
        }
        Self { modules, aliases }
    }

    pub fn resolve_import(&self, import: &Import) -> Vec<&'a str> {
        // A manifest can name the output of any language.
        let mut suffixes = Language::ALL.iter().flat_map(|language| language.get_definition().product.output_suffixes);
        let stem = suffixes.find_map(|suffix| import.module.strip_suffix(suffix));
        let module = stem.unwrap_or(import.module.trim_end_matches('/'));
        match import.anchor {
            Anchor::ImporterDirectory => {
                self.find_paths(import, &join_path(get_directory(&import.importer), module), str::is_empty)
            }
            Anchor::SourceRoot => {
                let aliased = self
                    .aliases
                    .iter()
                    .filter_map(|alias| Some(format!("{}{}", alias.target, module.strip_prefix(&alias.prefix)?)));
                // Bundlers map a first part such as `@`, `~` or `$lib` to a source directory.
                let unprefixed = module.split_once('/').filter(|(first, _)| first.starts_with(['@', '~', '#', '$']));
                let name = unprefixed.map_or(module, |(_, rest)| rest);
                // `@scope/name/file` may be `name/src/file` in a workspace.
                let (package, file) = name.split_once('/').unwrap_or((name, ""));
                let workspace_name = unprefixed.map(|_| join_path(package, &format!("src/{file}")));
                let names = aliased.chain([name.to_owned()]).chain(workspace_name);
                names.flat_map(|name| self.find_below_source_root(import, &name)).collect()
            }
            Anchor::ModulePath => {
                let suffixes = module.match_indices('/').map(|(index, _)| &module[index + 1..]);
                let mut matches = suffixes.map(|suffix| self.find_below_source_root(import, suffix));
                matches.find(|paths| !paths.is_empty()).unwrap_or_default()
            }
        }
    }

    /// A test directory is a source root only for the files in it: elsewhere `import utils` is not `tests/utils.py`.
    fn find_below_source_root(&self, import: &Import, name: &str) -> Vec<&'a str> {
        self.find_paths(import, name, |root| {
            get_profile(&import.importer).has_unique_package_names
                || import.importer.starts_with(root)
                || Role::from_path(root) == Role::Product
        })
    }

    /// Returns the files that are called `name` below a directory that `is_root` accepts.
    fn find_paths(&self, import: &Import, name: &str, is_root: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let importer_language = get_language_family(&import.importer);
        let is_match = |module: &&Module<'a>| {
            let root = module.name.strip_suffix(name).filter(|root| root.is_empty() || root.ends_with('/'));
            let languages = importer_language.zip(get_language_family(module.path));
            root.is_some_and(&is_root) && languages.is_none_or(|(importing, imported)| importing == imported)
        };
        let modules = self.modules.get(get_file_name(name)).into_iter().flatten();
        modules.filter(is_match).map(|module| module.path).collect()
    }
}

/// Returns the path itself, the path without its extension, and the directory where the file stands for it.
fn list_module_names(path: &str) -> Vec<&str> {
    let Some(language) = Language::from_path(path) else { return vec![path] };
    let (stem, _) = path.rsplit_once('.').unwrap_or_default();
    let stands_for_directory = (language.get_definition().product.is_directory_module)(get_file_name(stem));
    [path, stem].into_iter().chain(stands_for_directory.then_some(get_directory(path))).collect()
}
