//! The routes on one side of a change. Files are loaded on demand and cached.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::{Declaration, Source};
use super::files::{FileArena, FileRef};
use super::globals::GlobalRule;
use super::model::Framework;
use super::resolve::Definition;
use super::route::{Behavior, GuardOrigin, Location, Route};
use crate::analysis::index::{SourceTree, find_word};
use crate::analysis::ir::{Class, Expression, FunctionId, Span};
use crate::paths::{count_shared_directories, get_directory};
use crate::syntax::Language;

/// The number of files that are parsed to find where one handler or router is used.
const MAX_REFERRING_FILES: usize = 8;

type MemoTable<K, V> = RefCell<FxHashMap<K, V>>;
/// An expression, and the file that has it.
pub(super) type Reference<'a> = (FileRef<'a>, &'a Expression);

pub struct RouteTable<'a> {
    pub(super) tree: SourceTree<'a>,
    arena: &'a FileArena<'a>,
    files: MemoTable<String, Option<FileRef<'a>>>,
    declarations: MemoTable<String, Rc<[Declaration<'a>]>>,
    routes: MemoTable<(u64, usize), Rc<Route>>,
    references: MemoTable<(u64, Span), Rc<[Reference<'a>]>>,
    pub(super) file_members: MemoTable<(u64, &'a str), Option<Definition<'a>>>,
    pub(super) hierarchies: MemoTable<*const Class, Rc<[(FileRef<'a>, &'a Class)]>>,
    pub(super) behaviors: MemoTable<(u64, FunctionId, usize), Rc<Behavior>>,
    pub(super) global_rules: MemoTable<Language, Rc<[GlobalRule]>>,
    pub(super) resolution_depth: Cell<usize>,
}

/// Returns the value of `key` in `table`, calling `compute` if it has none. `compute` may use `table`.
pub(super) fn memoize<K: Hash + Eq, V: Clone>(table: &MemoTable<K, V>, key: K, compute: impl FnOnce() -> V) -> V {
    if let Some(value) = table.borrow().get(&key) {
        return value.clone();
    }
    let value = compute();
    table.borrow_mut().insert(key, value.clone());
    value
}

impl<'a> RouteTable<'a> {
    /// Creates an empty table. Lowering recurses, so use it on a thread with a large stack.
    pub fn new(tree: SourceTree<'a>, arena: &'a FileArena<'a>) -> Self {
        Self {
            tree,
            arena,
            files: MemoTable::default(),
            declarations: MemoTable::default(),
            routes: MemoTable::default(),
            references: MemoTable::default(),
            file_members: MemoTable::default(),
            hierarchies: MemoTable::default(),
            behaviors: MemoTable::default(),
            global_rules: MemoTable::default(),
            resolution_depth: Cell::new(0),
        }
    }

    pub(super) fn load_file(&self, path: &str) -> Option<FileRef<'a>> {
        memoize(&self.files, path.to_owned(), || {
            let framework = Framework::for_language(Language::from_path(path)?)?;
            Some(self.arena.index_file(self.tree.load_file(path)?, framework))
        })
    }

    /// Returns the routes that the file at `path` declares, in source order. It searches no other file.
    pub fn list_declarations(&self, path: &str) -> Rc<[Declaration<'a>]> {
        let may_declare = || {
            let framework = Framework::for_language(Language::from_path(path)?)?;
            let text = self.tree.read_text(path)?;
            let has_keyword = |keyword| find_word(&text, keyword).next().is_some();
            Some(framework.is_route_path(path) || framework.keywords.split_whitespace().any(has_keyword))
        };
        memoize(&self.declarations, path.to_owned(), || {
            let file = (may_declare() == Some(true)).then(|| self.load_file(path)).flatten();
            file.map(|file| self.find_declarations(file)).unwrap_or_default().into()
        })
    }

    /// Returns the routes that the file at `path` declares, and those that another file declares for its handlers.
    pub fn list_routes(&self, path: &str) -> Vec<Rc<Route>> {
        let own_declarations = self.list_declarations(path);
        let foreign_declarations = self.find_foreign_declarations(path, |_| true);
        own_declarations
            .iter()
            .chain(&foreign_declarations)
            .map(|declaration| self.resolve_route(declaration))
            .collect()
    }

    /// Returns the declarations in other files whose handler is in the file at `path` and satisfies `is_selected`.
    pub fn find_foreign_declarations(
        &self,
        path: &str,
        is_selected: impl Fn(&Location) -> bool,
    ) -> Vec<Declaration<'a>> {
        let framework = Language::from_path(path).and_then(Framework::for_language);
        let has_handlers = framework.is_some_and(|framework| !framework.requests.is_empty());
        let Some(file) = has_handlers.then(|| self.load_file(path)).flatten() else { return Vec::new() };
        let own_declarations = self.list_declarations(path);

        let mut declarations = BTreeMap::new();
        for (id, function) in file.source.ir.functions.iter().enumerate() {
            let is_declared_here = || own_declarations.iter().any(|own| own.span.contains(function.span.start));
            let location = Location::new(file.source, function.span);
            if function.name.is_none() || !file.is_handler_shaped(id) || !is_selected(&location) || is_declared_here() {
                continue;
            }
            let class_name = function.owner.as_deref().filter(|_| !file.framework.class_handlers.is_empty());
            let Some(name) = class_name.or(function.name.as_deref()) else { continue };
            for other in self.load_referring_files(file, name) {
                for declaration in self.list_declarations(&other.source.path).iter() {
                    if find_word(other.get_text(declaration.span), name).next().is_some()
                        && self.resolve_route(declaration).handler.as_ref() == Some(&location)
                    {
                        declarations.insert((other.source.path.clone(), declaration.index), declaration.clone());
                    }
                }
            }
        }
        declarations.into_values().collect()
    }

    /// Returns the files that may declare routes in the language of `origin`, nearest to it first.
    pub fn list_route_files(&self, origin: &str) -> Vec<String> {
        let Some(language) = Language::from_path(origin) else { return Vec::new() };
        let Some(framework) = Framework::for_language(language) else { return Vec::new() };

        let search_keyword = |keyword| self.tree.find_files_with_word(language, keyword);
        let texts: BTreeMap<_, _> = framework.keywords.split_whitespace().flat_map(search_keyword).collect();
        let marked = texts.iter().filter(|(_, text)| framework.marker.matches(text)).map(|(path, _)| path.to_string());
        let is_same_family = |name: &str| crate::analysis::language::is_same_language(name, origin);
        let mut paths = self.tree.find_files_by_name(is_same_family);
        paths.retain(|path| framework.is_route_path(path));
        paths.extend(marked);

        sort_by_distance(&mut paths, origin);
        paths.dedup();
        paths
    }

    /// Resolves the handler and the guards of `declaration`.
    pub fn resolve_route(&self, declaration: &Declaration<'a>) -> Rc<Route> {
        memoize(&self.routes, (declaration.file.source.id, declaration.index), || {
            let mut route = Route {
                method: declaration.method,
                path: declaration.path.clone(),
                handler_name: declaration.handler_name.clone(),
                location: declaration.get_location(),
                handler: None,
                guards: Vec::new(),
                exemption: None,
                csrf_exemption: None,
                behavior: Behavior::default(),
                traits: Vec::new(),
            };
            route.add_prefix("");
            self.add_handler_guards(declaration, &mut route);
            // A skipped filter lifts only itself, and a marker lifts every outer guard.
            let is_exempt = route.exemption.is_some() && !matches!(declaration.source, Source::Action { .. });
            self.add_router_guards(declaration, &mut route);
            self.add_global_guards(declaration.file, &mut route);
            if is_exempt {
                route.guards.retain(|guard| guard.origin >= GuardOrigin::Class);
            }
            route.guards.sort_by_key(|guard| guard.origin);
            Rc::new(route)
        })
    }

    /// Returns the expressions that refer to `definition`, which is at `span` of `file` and has the name `name`.
    pub(super) fn find_references(
        &self,
        (file, span): (FileRef<'a>, Span),
        definition: &Definition<'a>,
        name: &str,
        search_word: &str,
    ) -> Rc<[Reference<'a>]> {
        memoize(&self.references, (file.source.id, span), || {
            let mut references = Vec::new();
            for other in self.load_referring_files(file, search_word) {
                let is_match = |reference: &&&'a Expression| {
                    let may_match = other.get_name(reference) == name || other.imports_module(reference, search_word);
                    may_match && self.resolve_value(other, reference).is_some_and(|target| target.is_same(definition))
                };
                references.extend(other.references.iter().filter(is_match).map(|reference| (other, *reference)));
            }
            references.into()
        })
    }

    /// Loads the nearest files, other than `file`, that contain `word` and may declare or mount a route.
    fn load_referring_files(&self, file: FileRef<'a>, word: &str) -> Vec<FileRef<'a>> {
        let is_candidate =
            |(path, text): &(Arc<str>, Arc<str>)| *path != file.source.path && file.framework.marker.matches(text);
        let mut texts = self.tree.find_files_with_word(file.source.language, word);
        texts.retain(is_candidate);
        // A file that mounts routers is in the same directory or above it.
        texts.sort_by_key(|(path, _)| {
            let is_above = file.source.path.starts_with(get_directory(path));
            (!is_above, Reverse(count_shared_directories(path, &file.source.path)))
        });
        let mentions_directory =
            |text: &str| text.contains(crate::paths::get_file_name(get_directory(&file.source.path)));
        if texts.len() > MAX_REFERRING_FILES {
            texts.sort_by_key(|(_, text)| !mentions_directory(text));
        }
        texts.iter().take(MAX_REFERRING_FILES).filter_map(|(path, _)| self.load_file(path)).collect()
    }
}

fn sort_by_distance(paths: &mut [String], origin: &str) {
    paths.sort_by_cached_key(|path| {
        (Reverse(count_shared_directories(path, origin)), path.matches('/').count(), path.clone())
    });
}
