//! Decides whether code outside the repository can call a function.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::index::{ProjectKind, Revision, SourceFile, SourceTree, SymbolCache, classify_project};
use crate::analysis::ir::FunctionId;
use crate::paths::{get_directory, get_file_name, get_stem};

#[derive(Clone, Copy, PartialEq)]
pub enum Exposure {
    /// The function is part of a library's published API.
    Published,
    /// No manifest says what the project is, so a function that nothing calls must have outside callers.
    Undeclared,
    Internal,
}

#[derive(Default)]
pub struct ExposureCache {
    symbols: SymbolCache,
    by_path: FxHashMap<Arc<str>, Exposure>,
}

impl ExposureCache {
    pub fn classify_function(&mut self, tree: SourceTree<'_>, file: &SourceFile, id: FunctionId) -> Exposure {
        let function = &file.ir.functions[id];
        let exposure = *self.by_path.entry(Arc::clone(&file.path)).or_insert_with(|| {
            match classify_project(&Revision::new(tree.codebase, tree.side, &self.symbols, &[]), &file.path) {
                ProjectKind::Library { entry_points }
                    if entry_points.iter().any(|entry| exports_file(tree, entry, &file.path)) =>
                {
                    Exposure::Published
                }
                ProjectKind::Library { .. } | ProjectKind::Application => Exposure::Internal,
                ProjectKind::Unknown | ProjectKind::Script => Exposure::Undeclared,
            }
        });
        let is_callable = function.is_public || exposure == Exposure::Undeclared && function.name.is_some();
        if is_callable { exposure } else { Exposure::Internal }
    }
}

/// Returns true if the file `entry_point` is the file at `path`, or has a line that exports its module.
fn exports_file(tree: SourceTree<'_>, entry_point: &str, path: &str) -> bool {
    let module_name = match get_stem(path) {
        "index" | "mod" => get_file_name(get_directory(path)),
        stem => stem,
    };
    let is_export =
        |line: &str| line.contains("export") || line.trim_start().starts_with("pub ") || line.contains(": require(");
    let mentions = |line: &str, name: &str| line.to_lowercase().contains(&name.to_lowercase());
    entry_point == path
        || tree.read_text(entry_point).is_some_and(|text| {
            // The module may be bound to a variable, which a later line exports.
            let bindings = text
                .lines()
                .filter(|line| mentions(line, module_name))
                .filter_map(|line| line.split_once(" = require("));
            let mut names = bindings.filter_map(|(left, _)| left.split_whitespace().next_back()).chain([module_name]);
            names.any(|name| text.lines().any(|line| is_export(line) && mentions(line, name)))
        })
}
