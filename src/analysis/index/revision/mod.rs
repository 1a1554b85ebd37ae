//! One side of a change as symbols. Files are loaded on demand and cached.

mod resolve;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::adapter::ModuleLoader;
use super::codebase::{Codebase, SourceTree};
use super::lookup::SymbolLookup;
use super::symbol::{FileSymbols, Symbol, SymbolKind};
use crate::analysis::language::{get_adapter, is_same_language};
use crate::change::{Change, Role};
use crate::paths::get_stem;
use crate::syntax::node::Node;
use crate::verdict::Side;

type MemoTable<K, V> = RefCell<FxHashMap<K, V>>;

/// The symbols loaded so far. Base and head share the entry of an unchanged file.
#[derive(Default)]
pub struct SymbolCache {
    files: MemoTable<(Side, String), Option<Arc<FileSymbols>>>,
    changed_paths: MemoTable<Side, Arc<[String]>>,
}

/// Loads files and resolves names on one side of a change.
pub struct Revision<'a> {
    pub codebase: &'a Codebase,
    pub side: Side,
    /// The changed files and those that mention a changed name. Only these are searched for extensions of a type.
    related_paths: Arc<[String]>,
    cache: &'a SymbolCache,
    /// Merged modules and resolved module specifiers.
    modules: MemoTable<String, Option<Arc<Symbol>>>,
    /// Lookups by owner address and member key. Each entry retains its owner, so that the address is not reused.
    lookups: MemoTable<(*const Symbol, String), (Arc<Symbol>, SymbolLookup)>,
    lookup_depth: Cell<usize>,
}

impl<'a> Revision<'a> {
    /// Creates the revision for `side`. `mentioning_paths` are the files that mention a changed name.
    pub fn new(codebase: &'a Codebase, side: Side, cache: &'a SymbolCache, mentioning_paths: &[String]) -> Self {
        let list_paths = || list_related_paths(&codebase.change, side, mentioning_paths);
        let related_paths = if mentioning_paths.is_empty() {
            Arc::clone(cache.changed_paths.borrow_mut().entry(side).or_insert_with(list_paths))
        } else {
            list_paths()
        };

        Self {
            codebase,
            side,
            related_paths,
            cache,
            modules: MemoTable::default(),
            lookups: MemoTable::default(),
            lookup_depth: Cell::new(0),
        }
    }

    /// Loads `paths` in parallel, so that later calls to `load_file` hit the cache.
    pub fn preload_files<'p>(&self, paths: impl Iterator<Item = &'p str>) {
        let codebase = self.codebase;
        let mut files = self.cache.files.borrow_mut();
        let keys = paths.map(|path| (self.get_tree().get_cache_side(path), path.to_owned()));
        let missing_keys: Vec<_> = keys.filter(|key| !files.contains_key(key)).collect();

        files.par_extend(missing_keys.into_par_iter().with_max_len(1).map(|(side, path)| {
            let symbols = parse_file(codebase, side, &path);
            ((side, path), symbols)
        }));
    }

    fn memoize_module(&self, cache_key: String, load: impl FnOnce() -> Option<Arc<Symbol>>) -> Option<Arc<Symbol>> {
        if let Some(cached) = self.modules.borrow().get(&cache_key) {
            return cached.clone();
        }

        let module = load();
        self.modules.borrow_mut().insert(cache_key, module.clone());
        module
    }

    /// Returns the module that `specifier` names in an import in the file `importer`.
    pub fn resolve_module(&self, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        let cache_key = format!("{importer}\0{specifier}");
        self.memoize_module(cache_key, || get_adapter(importer)?.resolve_module(self, importer, specifier))
    }

    /// Returns the new path of `base_path` if the file moved to another source root and kept its import name.
    pub fn find_relocated_path(&self, base: &Revision<'_>, base_path: &str) -> Option<&'a str> {
        let adapter = get_adapter(base_path)?;
        let import_name = adapter.get_import_name(base, base_path)?;
        let file_name = base_path.rsplit('/').next()?;

        let changed_files = self.codebase.change.files.iter();
        let added_files = changed_files.filter(|file| file.before.is_none() || file.old_path.is_some());
        added_files.map(|file| file.path.as_str()).find(|path| {
            path.ends_with(file_name) && adapter.get_import_name(self, path).as_ref() == Some(&import_name)
        })
    }

    /// Returns true if the change removed the module `specifier` and added no generated file, package or path alias
    /// that may replace it.
    fn is_module_removed(&self, importer: &str, specifier: &str) -> bool {
        let changed_files = &self.codebase.change.files;
        if self.side == Side::Base || changed_files.iter().all(|file| file.after.is_some() && file.old_path.is_none()) {
            return false;
        }

        let base = Revision::new(self.codebase, Side::Base, self.cache, &[]);
        let Some(old_module) = base.resolve_module(importer, specifier) else { return false };
        if !specifier.starts_with('.') && self.find_relocated_path(&base, &old_module.path).is_some() {
            return false;
        }

        let module_names = [get_stem(&old_module.path), old_module.name.as_str()];
        let has_replacement = changed_files
            .iter()
            .filter(|file| !is_same_language(&file.path, importer))
            .filter(|file| file.get_role() != Role::Docs && file.after.is_some())
            .any(|file| {
                let mentions_module =
                    |side| file.get_text(side).is_some_and(|text| module_names.iter().any(|name| text.contains(name)));
                module_names.contains(&get_stem(&file.path))
                    || mentions_module(Side::Head) && !mentions_module(Side::Base)
            });
        !has_replacement
    }
}

impl ModuleLoader for Revision<'_> {
    fn get_tree(&self) -> SourceTree<'_> {
        self.codebase.get_tree(self.side)
    }

    fn get_related_paths(&self) -> &[String] {
        &self.related_paths
    }

    fn load_file(&self, path: &str) -> Option<Arc<FileSymbols>> {
        let side = self.get_tree().get_cache_side(path);
        let mut files = self.cache.files.borrow_mut();
        files.entry((side, path.to_owned())).or_insert_with(|| parse_file(self.codebase, side, path)).clone()
    }

    fn load_merged_module(&self, cache_key: &str, list_paths: &dyn Fn() -> Vec<String>) -> Option<Arc<Symbol>> {
        self.memoize_module(format!("merged {cache_key}"), || {
            let files = list_paths().into_iter().filter_map(|path| self.load_file(&path));
            let mut modules = files.map(|file| Symbol::clone(&file.module));
            let mut merged = modules.next()?;
            modules.for_each(|module| merged.merge_declaration(module));
            Some(Arc::new(merged))
        })
    }
}

/// Returns the changed text files on `side` and `mentioning_paths`, sorted and deduplicated.
fn list_related_paths(change: &Change, side: Side, mentioning_paths: &[String]) -> Arc<[String]> {
    let changed_files = change.files.iter().filter(|file| file.get_text(side).is_some());
    let mut paths: BTreeSet<_> = changed_files.map(|file| file.get_path_on(side)).collect();
    paths.extend(mentioning_paths.iter().map(String::as_str));
    paths.into_iter().map(str::to_owned).collect()
}

fn parse_file(codebase: &Codebase, side: Side, path: &str) -> Option<Arc<FileSymbols>> {
    let adapter = get_adapter(path)?;
    let path = Arc::from(path);
    let is_partial = codebase.change.find_file(&path).is_some_and(|file| file.hunks_only);

    let Some(parsed) = codebase.syntax.parse_file(side, &path).filter(|_| !is_partial) else {
        // A file that exists but cannot be parsed may declare any name.
        let exists = codebase.change.get_tree(side).read_entry(&path).is_ok_and(|entry| entry.is_some());
        let module = Symbol { kind: SymbolKind::Module, path, is_dynamic: true, ..Symbol::default() };
        return exists.then(|| Arc::new(FileSymbols { module: Arc::new(module), ..FileSymbols::default() }));
    };

    let mut symbols = adapter.extract_symbols(&path, Node::from_root(&parsed));
    if parsed.has_error() {
        // The text in a syntax error may declare any member.
        mark_dynamic(&mut symbols.module);
    }
    Some(Arc::new(symbols))
}

/// Sets `is_dynamic` on `symbol` and, recursively, on its members.
fn mark_dynamic(symbol: &mut Arc<Symbol>) {
    let symbol = Arc::make_mut(symbol);
    symbol.is_dynamic = true;
    symbol.members.values_mut().for_each(mark_dynamic);
}
