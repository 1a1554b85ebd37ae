//! Runs functions on abstract values.
//!
//! A function is summarized once for each calling context: the shapes of its inputs, with their taints replaced by
//! placeholders. Callees and types are loaded when a call needs them. The modules here are one recursive evaluator.

mod arguments;
mod call_site;
mod callbacks;
mod calls;
mod classes;
mod collections;
mod contexts;
mod dispatch;
mod entry;
mod evaluate;
mod events;
mod frame;
mod guards;
mod hits;
mod library_calls;
mod loops;
mod members;
mod modules;
mod operators;
mod orm;
mod places;
mod receivers;
mod regex;
mod summary;
mod templates;
mod type_resolver;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

pub use self::contexts::is_handler;
pub use self::entry::{EntrySummary, analyze_entry};
pub use self::hits::SinkHit;
pub use self::type_resolver::{Receiver, TypeResolver};
use super::domain::{FileRef, FunctionRef, LabelTable};
use super::model::RuleTable;
use crate::analysis::index::{SourceFile, SourceTree};
use crate::analysis::ir::{FunctionId, Span};

/// From one entry function, calls without request input are followed for this many steps.
const MAX_STEPS_WITHOUT_INPUT: usize = 200_000;
/// From one entry function, any call is followed for this many steps.
const MAX_STEPS_WITH_INPUT: usize = 1_500_000;
/// The analysis of one entry function stops after this many steps.
const MAX_STEPS: usize = 4_000_000;
/// Smaller identities are those of a function's inputs.
const FIRST_FRESH_IDENTITY: usize = 1 << 16;

/// What the solvers of one thread share.
#[derive(Clone)]
pub struct SolverInputs<'a> {
    pub rules: Rc<RuleTable<'a>>,
    /// Keeps the loaded files alive, so that values can borrow from them.
    pub arena: &'a Arena<Arc<SourceFile>>,
    pub changed_names: &'a FxHashSet<Box<str>>,
}

/// The analysis of one side of a change.
pub struct Solver<'a> {
    pub tree: SourceTree<'a>,
    pub rules: Rc<RuleTable<'a>>,
    pub labels: LabelTable,
    /// If true, guards and sanitizers have no effect, which shows the flows that they stop.
    pub ignores_protections: bool,
    /// The names of the edited functions, and of their callers that became less safe. Calls of these are followed further.
    pub changed_names: FxHashSet<Box<str>>,
    /// The code in which an edit affects a loop with tainted items, for the loops since the search last took them.
    pub loop_spans: Vec<Span>,
    arena: &'a Arena<Arc<SourceFile>>,
    files: FxHashMap<String, Option<FileRef<'a>>>,
    modules: modules::ModuleCache<'a>,
    classes: classes::ClassCache<'a>,
    summaries: summary::SummaryCache<'a>,
    receivers: receivers::WatchedReceivers<'a>,
    regexes: regex::RegexCache,
    text_tests: contexts::TextTestCache,
    /// The functions that are running, outermost first.
    stack: Vec<(u64, FunctionId)>,
    called_functions: FxHashSet<(u64, FunctionId)>,
    /// True while a named constant is resolved, which even the rules that stay within one file need.
    is_loading_constant: bool,
    step_count: usize,
    last_identity: usize,
}

impl<'a> Solver<'a> {
    pub fn new(tree: SourceTree<'a>, inputs: SolverInputs<'a>) -> Self {
        Self {
            tree,
            rules: inputs.rules,
            labels: LabelTable::default(),
            ignores_protections: false,
            arena: inputs.arena,
            changed_names: inputs.changed_names.clone(),
            files: FxHashMap::default(),
            modules: modules::ModuleCache::default(),
            classes: classes::ClassCache::default(),
            summaries: summary::SummaryCache::default(),
            loop_spans: Vec::new(),
            receivers: FxHashMap::default(),
            regexes: regex::RegexCache::default(),
            text_tests: contexts::TextTestCache::default(),
            stack: Vec::new(),
            called_functions: FxHashSet::default(),
            is_loading_constant: false,
            step_count: 0,
            last_identity: FIRST_FRESH_IDENTITY,
        }
    }

    pub fn load_file(&mut self, path: &str) -> Option<FileRef<'a>> {
        if let Some(file) = self.files.get(path) {
            return *file;
        }
        let file = self.tree.load_file(path).map(|file| &*self.arena.alloc(file));
        self.files.insert(path.into(), file);
        file
    }

    /// Returns true if some analyzed code has called `function`, or passed it as a callback.
    pub fn was_called(&self, function: FunctionRef<'a>) -> bool {
        self.called_functions.contains(&function.get_key())
    }

    fn create_identity(&mut self) -> usize {
        self.last_identity += 1;
        self.last_identity
    }
}
