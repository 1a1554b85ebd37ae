//! Compares a defect with the imports on base. What fails there too comes from something that the analysis cannot see.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::is_checked;
use crate::analysis::index::imports::{DefectKind, Import, ImportDefect, ImportResolver};
use crate::analysis::index::is_same_language;
use crate::change::FileChange;
use crate::paths::count_shared_directories;
use crate::syntax::Language;
use crate::verdict::Side;

/// The number of files that are searched for an import with the same defect.
const MAX_PRECEDENT_FILES: usize = 60;
/// The number of nearby files whose imports show whether the project resolves.
const SAMPLE_FILE_COUNT: usize = 12;
/// The project does not resolve if the sample has one distinct defect for this many distinct modules.
const MODULES_PER_DEFECT: usize = 10;

type CheckedImports = Rc<[(Import, Option<ImportDefect>)]>;

pub struct Baseline<'a> {
    base: &'a ImportResolver<'a>,
    imports_by_path: RefCell<FxHashMap<String, CheckedImports>>,
}

impl<'a> Baseline<'a> {
    pub fn new(base: &'a ImportResolver<'a>) -> Self {
        Self { base, imports_by_path: RefCell::default() }
    }

    /// Returns true if base shows that `defect`, which `import` has in `file`, is not a mistake of the change.
    pub fn explains_defect(&self, file: &FileChange, import: &Import, defect: &ImportDefect) -> bool {
        let path = file.get_path_on(Side::Base);
        let old_imports = self.check_file(path);
        let old_import = old_imports.iter().find(|(old, _)| old.module == import.module && old.name == import.name);
        old_import.is_some_and(|(_, old_defect)| old_defect.is_some())
            || self.has_precedent(path, defect)
            || self.is_project_unresolved(path, defect.kind)
    }

    fn check_file(&self, path: &str) -> CheckedImports {
        let check_imports = || {
            let imports = self.base.list_imports(path, |_| true);
            let defects: Vec<_> = imports.iter().map(|import| self.base.check_import(path, import)).collect();
            imports.into_iter().zip(defects).collect()
        };
        Rc::clone(self.imports_by_path.borrow_mut().entry(path.into()).or_insert_with(check_imports))
    }

    /// Returns true if an import on base has `defect` too.
    fn has_precedent(&self, path: &str, defect: &ImportDefect) -> bool {
        let Some(language) = Language::from_module_path(path) else { return false };
        let files = self.base.get_tree().find_files_with_word(language, &defect.search_word);
        let paths = select_nearest(files.iter().map(|(path, _)| &**path), path, MAX_PRECEDENT_FILES);

        paths.into_iter().any(|path| {
            let imports = self.base.list_imports(path, |_| true);
            let mentions_word = |import: &&Import| {
                import.module.contains(&defect.search_word) || import.name.as_ref() == Some(&defect.search_word)
            };
            let mut defects =
                imports.iter().filter(mentions_word).filter_map(|import| self.base.check_import(path, import));
            defects.any(|old| old.kind == defect.kind && old.search_word == defect.search_word)
        })
    }

    /// Returns true if defects of `kind` are common in the files near `path`, or if base has nothing to compare with.
    fn is_project_unresolved(&self, path: &str, kind: DefectKind) -> bool {
        let change = &self.base.revision.codebase.change;
        let all_paths = self.base.list_paths();
        let source_paths = all_paths.iter().filter(|other| is_same_language(other, path) && is_checked(change, other));
        let sample_paths = select_nearest(source_paths.map(String::as_str), path, SAMPLE_FILE_COUNT);
        if sample_paths.is_empty() {
            return all_paths.is_empty() || kind != DefectKind::UndeclaredPackage;
        }

        let files: Vec<_> = sample_paths.into_iter().map(|path| self.check_file(path)).collect();
        let imports = files.iter().flat_map(|imports| imports.iter());
        let modules: BTreeSet<_> = imports.clone().map(|(import, _)| &import.module).collect();
        let defects: BTreeSet<_> =
            imports.filter_map(|(_, defect)| defect.as_ref()).filter(|defect| defect.kind == kind).collect();
        !defects.is_empty() && defects.len() * MODULES_PER_DEFECT >= modules.len()
    }
}

/// Returns the `limit` of `paths` that are nearest to `origin`, which is itself the nearest.
pub fn select_nearest<'p>(paths: impl Iterator<Item = &'p str>, origin: &str, limit: usize) -> Vec<&'p str> {
    let mut paths: Vec<_> = paths.collect();
    paths.sort_by_cached_key(|path| (*path != origin, Reverse(count_shared_directories(path, origin))));
    paths.truncate(limit);
    paths
}
