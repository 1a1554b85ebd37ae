//! Answers questions about receivers and classes, for checks that follow no data.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::{Solver, SolverInputs, analyze_entry, classes, modules, orm};
use crate::analysis::index::{SourceFile, SourceTree, find_word};
use crate::analysis::ir::{FunctionId, Span, TOP_LEVEL, TypeName};
use crate::analysis::taint::domain::{ClassRef, FileRef, FunctionRef, Reference, Shape, Type, Value};
use crate::analysis::taint::model::{Library, RuleTable};

/// What a member is accessed on.
#[derive(Clone, Copy)]
pub enum Receiver<'a> {
    Instance {
        class: ClassRef<'a>,
        /// True if the value may be a collection or another wrapper of `class`, which inference does not distinguish.
        may_be_wrapped: bool,
    },
    Class(ClassRef<'a>),
    /// A literal, a module, or an instance of a type that the repository does not declare.
    External,
    Unknown,
}

/// The solver's name and type resolution on one side of a change.
pub struct TypeResolver<'a> {
    solver: Solver<'a>,
    analyzed: FxHashSet<(u64, FunctionId)>,
}

impl<'a> TypeResolver<'a> {
    pub fn new(tree: SourceTree<'a>, arena: &'a Arena<Arc<SourceFile>>) -> Self {
        static NO_NAMES: LazyLock<FxHashSet<Box<str>>> = LazyLock::new(FxHashSet::default);

        let rules = Rc::new(RuleTable::new(&[], 0).with_type_resolution());
        let solver = Solver::new(tree, SolverInputs { rules, arena, changed_names: &NO_NAMES });
        Self { solver, analyzed: FxHashSet::default() }
    }

    pub fn load_file(&mut self, path: &str) -> Option<FileRef<'a>> {
        self.solver.load_file(path)
    }

    /// Registers the access of the member `name` at `span`. Call it for every access before [`Self::infer_receiver`].
    pub fn watch_access(&mut self, file: FileRef<'a>, span: Span, name: &'a str) {
        self.solver.receivers.insert((file.id, span, name), None);
    }

    /// Returns the receiver of a watched access in the function `id`.
    pub fn infer_receiver(&mut self, file: FileRef<'a>, id: FunctionId, span: Span, name: &'a str) -> Receiver<'a> {
        // A callback gets its arguments from the function around it, which therefore runs first.
        let enclosing: Vec<_> = file.ir.list_enclosing_functions(id).collect();
        let is_host = |id: &FunctionId| file.ir.functions[*id].owner.is_some();
        let outermost = enclosing.len().saturating_sub(2);
        let host_index = enclosing.iter().position(is_host).unwrap_or(outermost);
        for id in enclosing[..=host_index].iter().rev().copied() {
            let is_pending = matches!(self.solver.receivers.get(&(file.id, span, name)), Some(None));
            if is_pending && self.analyzed.insert((file.id, id)) {
                analyze_entry(&mut self.solver, FunctionRef { file, id }, (id == TOP_LEVEL).then(|| [].into()));
            }
        }
        let value = self.solver.receivers.get(&(file.id, span, name)).cloned().flatten();
        value.map_or(Receiver::Unknown, |value| self.classify_value(file, value))
    }

    fn classify_value(&mut self, file: FileRef<'a>, value: Value<'a>) -> Receiver<'a> {
        let value = modules::resolve(&mut self.solver, value);
        match &value.shape {
            Shape::Class(class) => return Receiver::Class(*class),
            Shape::Text(_) if !value.is_constant() => {}
            Shape::Text(_) | Shape::Regex(_) | Shape::List { .. } | Shape::Module(_) => return Receiver::External,
            Shape::Reference(reference) if matches!(**reference, Reference::Import(..)) => return Receiver::External,
            _ => {}
        }

        let find_model =
            || orm::find_stored_model(&mut self.solver, Library::for_file(file), &value).map(Type::Resolved);
        let Some(value_type) = value.class.or_else(find_model) else { return Receiver::Unknown };
        match (classes::resolve_type(&mut self.solver, value_type), value_type) {
            (Some(class), Type::Declared(file, _)) => {
                Receiver::Instance { class, may_be_wrapped: has_wrapped_mention(&file.source, class.name) }
            }
            (Some(class), Type::Resolved(_)) => Receiver::Instance { class, may_be_wrapped: orm::is_query(&value) },
            (None, Type::Declared(_, name)) if self.is_library_type(file, name) => Receiver::External,
            (None, _) => Receiver::Unknown,
        }
    }

    /// Returns true if the unresolved `type_name` in `file` is neither generic nor declared anywhere in the repository.
    fn is_library_type(&self, file: FileRef<'a>, type_name: &TypeName) -> bool {
        const KEYWORDS: &[&str] = &["type ", "class ", "struct ", "interface ", "trait "];

        let name = type_name.get_name();
        let declares_name = |text: &str| {
            find_word(text, name).any(|offset| KEYWORDS.iter().any(|keyword| text[..offset].ends_with(keyword)))
        };
        // The items of a generic type get that type too, and a short name is a type parameter.
        type_name.arguments.is_empty()
            && name.len() > 2
            && !self.solver.tree.find_files_with_word(file.language, name).iter().any(|(_, text)| declares_name(text))
    }

    /// Returns `class` and its bases in the repository, and whether it also has a base outside it.
    pub fn list_lineage(&mut self, class: ClassRef<'a>) -> (Vec<ClassRef<'a>>, bool) {
        let lineage = classes::get_lineage(&mut self.solver, class);
        let is_external = |name: &&str| lineage.classes.iter().all(|known| known.name != *name);
        (lineage.classes.clone(), lineage.external_bases.iter().any(is_external))
    }

    /// Returns the overloads of the method `name` that `class` declares or inherits.
    pub fn find_methods(&mut self, class: ClassRef<'a>, name: &'a str) -> Rc<[FunctionRef<'a>]> {
        classes::find_methods(&mut self.solver, class, name)
    }
}

/// Returns true if `source` has the type `name` as a type argument or as the item type of an array.
fn has_wrapped_mention(source: &str, name: &str) -> bool {
    find_word(source, name).any(|offset| {
        let (before, after) = (source[..offset].trim_end_matches(['&', '"', '\'']), &source[offset + name.len()..]);
        before.ends_with(['<', '[']) || after.starts_with("[]")
    })
}
