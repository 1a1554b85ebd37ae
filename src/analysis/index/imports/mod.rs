//! Decides whether an import refers to something that exists.
//!
//! A language's [`ImportProfile`] lists and checks its imports. A check returns a defect only with evidence that the
//! target is absent, so `None` means that the import resolves or that the result is unknown.

mod files;
mod names;
mod packages;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::names::is_outside;
pub use self::packages::{PackageData, build_package_keys, normalize_package_name};
use super::{ModuleLoader, Revision, SourceTree, get_adapter};
use crate::paths::get_stem;
use crate::syntax::node::Node;
use crate::verdict::LineRange;

/// How one language imports code.
pub struct ImportProfile {
    /// The kinds of the nodes that `parse_imports` accepts.
    pub statement_kinds: &'static [&'static str],
    /// The line that names an imported module contains one of these.
    pub keywords: &'static [&'static str],
    /// The extensions of the files in other languages that code can import.
    pub asset_extensions: &'static [&'static str],
    /// Returns the imports of a node, without those whose failure the code handles.
    pub parse_imports: fn(Node<'_>) -> Vec<Import>,
    /// Checks an import, given the path of its file.
    pub check_import: fn(&ImportResolver<'_>, &str, &Import) -> Option<ImportDefect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportKind {
    Required,
    /// Runs only under a condition, so its package may be an optional one.
    Conditional,
    /// Is never evaluated, so the program runs even if it does not resolve.
    TypeOnly,
}

/// The import of a module, or of one name from it.
#[derive(Debug, Clone)]
pub struct Import {
    pub module: String,
    pub name: Option<String>,
    pub line: u32,
    pub kind: ImportKind,
}

impl Import {
    pub fn new(module: &str, node: Node<'_>) -> Self {
        Self { module: module.into(), name: None, line: node.get_start_line(), kind: ImportKind::Required }
    }

    /// Returns the import of the name in `node` from the same module.
    pub fn with_name(&self, node: Node<'_>) -> Self {
        Self { name: Some(node.get_unquoted_text().into()), line: node.get_start_line(), ..self.clone() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefectKind {
    MissingModule,
    MissingName,
    UndeclaredPackage,
}

/// The reason why an import does not resolve.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImportDefect {
    pub kind: DefectKind,
    /// The missing path, the module that lacks the name, or the package.
    pub target: String,
    /// The word in the import that does not resolve. Defects with the same kind and word have one cause.
    pub search_word: String,
    /// False if code outside the repository could still supply the target.
    pub is_certain: bool,
}

impl ImportDefect {
    pub fn new(kind: DefectKind, target: &str, search_word: &str) -> Self {
        Self { kind, target: target.into(), search_word: search_word.into(), is_certain: true }
    }

    pub fn from_missing_path(path: &str) -> Self {
        Self::new(DefectKind::MissingModule, path, get_stem(path))
    }

    pub fn from_package(name: &str) -> Self {
        Self::new(DefectKind::UndeclaredPackage, name, name)
    }

    pub fn with_certainty(self, is_certain: bool) -> Self {
        Self { is_certain: self.is_certain && is_certain, ..self }
    }
}

/// The package names in a manifest. `None` if the file is too large to read.
type ManifestKeys = Option<Rc<FxHashSet<String>>>;

/// Lists and checks the imports on one side of a change.
pub struct ImportResolver<'a> {
    pub revision: Revision<'a>,
    /// Every path, sorted. Empty if the tree cannot be listed.
    paths: OnceCell<Vec<String>>,
    /// By the path of a manifest and by whether its names are read exactly.
    manifest_keys: RefCell<FxHashMap<(String, bool), ManifestKeys>>,
}

impl<'a> ImportResolver<'a> {
    pub fn new(revision: Revision<'a>) -> Self {
        Self { revision, paths: OnceCell::new(), manifest_keys: RefCell::default() }
    }

    pub fn get_tree(&self) -> SourceTree<'_> {
        self.revision.get_tree()
    }

    /// Returns the imports of the file at `path`, from the statements whose lines satisfy `is_selected`.
    pub fn list_imports(&self, path: &str, is_selected: impl Fn(LineRange) -> bool) -> Vec<Import> {
        let Some(profile) = get_import_profile(path) else { return Vec::new() };
        let tree = self.get_tree();
        let Some(parsed) = tree.codebase.syntax.parse_file(tree.get_cache_side(path), path) else { return Vec::new() };

        let mut imports = Vec::new();
        Node::from_root(&parsed).walk_subtree(|node| {
            let should_descend = node.kind() != "ERROR" && is_selected(node.get_line_range());
            if should_descend && node.has_kind(profile.statement_kinds) {
                imports.extend((profile.parse_imports)(node));
            }
            should_descend
        });
        imports
    }

    /// Returns the defect of `import`, which is in the file at `path`.
    pub fn check_import(&self, path: &str, import: &Import) -> Option<ImportDefect> {
        let defect = (get_import_profile(path)?.check_import)(self, path, import)?;
        if defect.kind == DefectKind::UndeclaredPackage && import.kind != ImportKind::Required {
            return None;
        }
        // A tree that cannot be listed seems to lack every file.
        let is_tree_readable = !self.list_paths().is_empty();
        is_tree_readable.then(|| defect.with_certainty(import.kind != ImportKind::TypeOnly))
    }
}

pub fn get_import_profile(path: &str) -> Option<&'static ImportProfile> {
    get_adapter(path)?.get_import_profile()
}
