//! Name resolution through scopes, imports, base types and extensions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Revision;
use crate::analysis::index::{
    Feature, ModuleLoader, Symbol, SymbolKind, SymbolLookup, SymbolReference, get_adapter, has_feature,
    is_same_language,
};

/// The maximum length of a chain of re-exports and base types.
const MAX_LOOKUP_DEPTH: usize = 40;

/// A type and its transitive base types.
pub struct TypeHierarchy {
    /// The type itself, then its bases in the repository in breadth-first order.
    pub types: Vec<Arc<Symbol>>,
    /// The names of the bases that are declared outside the repository.
    pub external_bases: Vec<String>,
}

impl Revision<'_> {
    /// Resolves `reference` as it appears in the file at `path`, following imports.
    pub fn resolve_reference(&self, path: &str, reference: &SymbolReference) -> SymbolLookup {
        let Some(specifier) = &reference.module else { return self.resolve_local_reference(path, reference) };

        match self.resolve_module(path, specifier) {
            Some(module) => self.resolve_segments(SymbolLookup::from_symbol(&module), &reference.path),
            None if self.is_module_removed(path, specifier) => SymbolLookup::Missing,
            None => SymbolLookup::Unknown,
        }
    }

    /// Resolves the type token `name` at the top level of the file at `path`. Punctuation gives `Unknown`.
    pub fn resolve_type_name(&self, path: &str, name: &str) -> SymbolLookup {
        if !name.starts_with(char::is_alphabetic) {
            return SymbolLookup::Unknown;
        }
        self.resolve_reference(path, &SymbolReference::from_scope(&[], vec![name.into()]))
    }

    fn resolve_local_reference(&self, path: &str, reference: &SymbolReference) -> SymbolLookup {
        let Some((root, segments)) = reference.path.split_first() else { return SymbolLookup::Unknown };

        let root_lookup = self.find_in_scope(path, &reference.scope, root, !segments.is_empty());
        if root_lookup.is_found() {
            return self.resolve_segments(self.follow_import(root_lookup), segments);
        }
        root_lookup.or_else(|| {
            let implicit_import = get_adapter(path).and_then(|adapter| adapter.infer_implicit_import(reference));
            implicit_import.map_or(SymbolLookup::Missing, |import| self.resolve_reference(path, &import))
        })
    }

    /// Returns the declaration or import that binds the unqualified `name` in `scope`, without following imports.
    fn find_in_scope(&self, path: &str, scope: &[String], name: &str, is_qualifier: bool) -> SymbolLookup {
        let Some(file) = self.load_file(path) else { return SymbolLookup::Unknown };
        let Some(adapter) = get_adapter(path) else { return SymbolLookup::Unknown };

        let mut containers = vec![Arc::clone(&file.module)];
        for key in scope {
            let member = containers.last().and_then(|container| container.members.get(key));
            let Some(container) = member.or(file.locals.get(key)).cloned() else { return SymbolLookup::Unknown };
            containers.push(container);
        }

        let load_module = || adapter.load_containing_module(self, path);
        let mut lookup = SymbolLookup::Missing;
        for (depth, container) in containers.iter().enumerate().skip(1).rev() {
            // The merged module also has the members that other files add to the container.
            let module = load_module().as_ref().map_or(SymbolLookup::Unknown, SymbolLookup::from_symbol);
            let merged_container = self.resolve_segments(module, &scope[..depth]);
            let container = merged_container.get_symbol().unwrap_or(container);

            lookup = lookup.or_else(|| self.find_segment(container, name, is_qualifier));
            if !adapter.get_grammar().has_nested_scopes {
                return lookup;
            }
        }

        lookup.or_else(|| file.locals.get(name).map_or(SymbolLookup::Missing, SymbolLookup::from_symbol)).or_else(
            || load_module().map_or(SymbolLookup::Unknown, |module| self.find_segment(&module, name, is_qualifier)),
        )
    }

    /// Looks up the path segment `name` in `owner`. A qualifier prefers a Rust module, whose key ends in `::`.
    fn find_segment(&self, owner: &Arc<Symbol>, name: &str, is_qualifier: bool) -> SymbolLookup {
        match owner.members.get(&format!("{name}::")) {
            Some(module) if is_qualifier || !owner.members.contains_key(name) => SymbolLookup::from_symbol(module),
            _ => self.find_member(owner, name),
        }
    }

    /// Resolves each of `segments` as a member of the previous result, starting from `root`.
    fn resolve_segments(&self, root: SymbolLookup, segments: &[String]) -> SymbolLookup {
        let mut lookup = root;
        for (index, segment) in segments.iter().enumerate() {
            let Some(owner) = lookup.get_symbol() else { break };
            let is_qualifier = index + 1 < segments.len();
            let member = self.find_segment(owner, segment, is_qualifier);
            lookup = self.follow_import(member).with_prefix(lookup.get_chain());
        }
        lookup
    }

    /// Returns the reference to another file that `import` binds. A declaration or a same-file alias gives `None`.
    pub fn find_import_origin(&self, import: &Symbol) -> Option<SymbolReference> {
        let target = import.target.as_ref()?;
        let Some((root, segments)) = target.path.split_first().filter(|_| target.module.is_none()) else {
            return Some(target.clone());
        };

        let root_lookup = self.find_in_scope(&import.path, &target.scope, root, !segments.is_empty());
        let mut origin = root_lookup.get_symbol()?.target.clone().filter(|origin| origin.module.is_some())?;
        origin.path.extend_from_slice(segments);
        Some(origin)
    }

    /// If `lookup` ends at an import, extends it to the imported declaration.
    pub fn follow_import(&self, lookup: SymbolLookup) -> SymbolLookup {
        let Some(import) = lookup.get_symbol().filter(|symbol| symbol.kind == SymbolKind::Import) else {
            return lookup;
        };
        let Some(target) = &import.target else { return SymbolLookup::Unknown };

        let resolve_target = || self.resolve_reference(&import.path, target);
        self.memoize_lookup(import, "", SymbolLookup::Unknown, resolve_target).with_prefix(lookup.get_chain())
    }

    /// Resolves `base`, an element of [`Symbol::bases`].
    pub fn resolve_base(&self, base: &Arc<Symbol>) -> SymbolLookup {
        self.follow_import(SymbolLookup::from_symbol(base))
    }

    /// Returns the declared or inherited member `key` of `owner`, without following it if it is an import.
    pub fn find_member(&self, owner: &Arc<Symbol>, key: &str) -> SymbolLookup {
        match owner.members.get(key) {
            Some(member) => SymbolLookup::from_symbol(member),
            None => self.memoize_lookup(owner, key, SymbolLookup::Missing, || self.find_indirect_member(owner, key)),
        }
    }

    /// Searches the extensions, bases and submodules of `owner` for the member `key`.
    fn find_indirect_member(&self, owner: &Arc<Symbol>, key: &str) -> SymbolLookup {
        let mut lookup = match owner.kind {
            _ if owner.is_dynamic => SymbolLookup::Unknown,
            SymbolKind::Extension => SymbolLookup::Unknown,
            kind if kind.is_type() || kind == SymbolKind::Module => SymbolLookup::Missing,
            _ => SymbolLookup::Unknown,
        };

        for extension in self.find_extensions(owner) {
            lookup =
                lookup.or_else(|| extension.members.get(key).map_or(SymbolLookup::Missing, SymbolLookup::from_symbol));
        }
        for base in &owner.bases {
            lookup = lookup.or_else(|| {
                let base_lookup = self.resolve_base(base);
                let Some(base_type) = base_lookup.get_symbol() else { return SymbolLookup::Unknown };
                self.find_member(base_type, key).with_prefix(base_lookup.get_chain())
            });
        }
        lookup.or_else(|| {
            let submodule = get_adapter(&owner.path).and_then(|adapter| adapter.load_submodule(self, owner, key));
            submodule.as_ref().map_or(SymbolLookup::Missing, SymbolLookup::from_symbol)
        })
    }

    /// Calls `resolve` once per `owner` and `key`. A recursive lookup of the same pair returns `cycle_result`.
    fn memoize_lookup(
        &self,
        owner: &Arc<Symbol>,
        key: &str,
        cycle_result: SymbolLookup,
        resolve: impl FnOnce() -> SymbolLookup,
    ) -> SymbolLookup {
        let cache_key = (Arc::as_ptr(owner), key.to_owned());
        if let Some((_, cached)) = self.lookups.borrow().get(&cache_key) {
            return cached.clone();
        }
        let depth = self.lookup_depth.get();
        if depth > MAX_LOOKUP_DEPTH {
            return SymbolLookup::Unknown;
        }

        self.lookups.borrow_mut().insert(cache_key.clone(), (Arc::clone(owner), cycle_result));
        self.lookup_depth.set(depth + 1);
        let lookup = resolve();
        self.lookup_depth.set(depth);

        self.lookups.borrow_mut().insert(cache_key, (Arc::clone(owner), lookup.clone()));
        lookup
    }

    /// Returns the Rust `impl` blocks for `owner` in its file and in the related files under the same `src/` directory.
    pub fn find_extensions(&self, owner: &Symbol) -> Vec<Arc<Symbol>> {
        if !owner.kind.is_type() || !has_feature(&owner.path, Feature::ExtensionBlocks) {
            return Vec::new();
        }

        let key = format!("impl {}", owner.name);
        let source_root = owner.path.rfind("src/").map_or("", |offset| &owner.path[..offset + "src/".len()]);
        let paths = self
            .related_paths
            .iter()
            .filter(|path| path.starts_with(source_root) && is_same_language(path, &owner.path));
        let paths = paths.map(String::as_str).filter(|path| *path != &*owner.path).chain([&*owner.path]);
        paths.filter_map(|path| self.load_file(path)?.module.members.get(&key).cloned()).collect()
    }

    pub fn collect_hierarchy(&self, root: &Arc<Symbol>) -> TypeHierarchy {
        let mut types = vec![Arc::clone(root)];
        let mut external_bases = Vec::new();
        let mut visited = FxHashSet::from_iter([Arc::as_ptr(root)]);

        let mut index = 0;
        while let Some(current) = types.get(index).cloned() {
            index += 1;
            for base in &current.bases {
                match self.resolve_base(base).get_symbol() {
                    Some(base_type) if visited.insert(Arc::as_ptr(base_type)) => types.push(Arc::clone(base_type)),
                    Some(_) => {}
                    None => external_bases.push(base.name.clone()),
                }
            }
        }
        TypeHierarchy { types, external_bases }
    }
}
