//! Finds the flows that pass through a change, on both of its sides.
//!
//! The search starts from the edited functions. If one of them treats its parameters or its result less safely than
//! before, the search continues with its callers, which it finds by name.

mod callers;
mod entries;
mod exposure;
mod facts;
mod renderers;
mod worker;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::flows::{Cutoff, Flow};
use super::model::{FlowSpec, RuleMask};
use crate::analysis::index::Codebase;
use crate::change::FileChange;
use crate::verdict::Side;

/// The files of one worker share summaries. The split ignores the core count, so results do not depend on it.
const MAX_FILES_PER_WORKER: usize = 48;

pub struct Search<'a> {
    pub codebase: &'a Codebase,
    /// At most [`super::MAX_RULES`].
    pub specs: &'a [&'a FlowSpec],
    /// A bit for each of `specs` that the user wrote.
    pub custom_rules: RuleMask,
}

#[derive(Default)]
pub struct SearchResult {
    pub head_flows: Vec<Flow>,
    pub base_flows: Vec<Flow>,
    pub cutoffs: Vec<Cutoff>,
}

impl Search<'_> {
    /// Analyzes the edits in `files`.
    pub fn find_flows(&self, files: &[&Arc<FileChange>]) -> SearchResult {
        self.run_workers(files, &[Side::Head, Side::Base])
    }

    /// Returns the flows through the code that `files` lose, which may have moved to another file.
    pub fn find_removed_flows(&self, files: &[&Arc<FileChange>]) -> Vec<Flow> {
        self.run_workers(files, &[Side::Base]).base_flows
    }

    fn run_workers(&self, files: &[&Arc<FileChange>], sides: &[Side]) -> SearchResult {
        let tree = self.codebase.get_tree(sides[0]);
        let list_edited_names = |change: &&Arc<FileChange>| {
            let file = tree.load_file(change.get_path_on(tree.side))?;
            let ids = entries::list_overlapping_functions(&file, &entries::list_edited_spans(change, &file, tree.side));
            let functions = ids.into_iter().map(|id| &file.ir.functions[id]);
            let names = functions.filter_map(|function| {
                if function.is_constructor { function.owner.clone() } else { function.name.clone() }
            });
            Some(names.collect::<Vec<_>>())
        };
        let changed_names: FxHashSet<_> =
            files.par_iter().with_max_len(1).filter_map(list_edited_names).flatten().collect();

        let run_worker =
            |files: &[&Arc<FileChange>]| worker::search_files(self, &changed_names, files, sides.contains(&Side::Head));
        let worker_count = files.len().div_ceil(MAX_FILES_PER_WORKER).max(1);
        let results: Vec<_> = files.par_chunks(files.len().div_ceil(worker_count).max(1)).map(run_worker).collect();
        let mut merged = SearchResult::default();
        for result in results {
            merged.head_flows.extend(result.head_flows);
            merged.base_flows.extend(result.base_flows);
            merged.cutoffs.extend(result.cutoffs);
        }
        merged
    }
}
