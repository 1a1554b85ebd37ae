//! Reads Terraform modules, variable files and Terragrunt units. Each top-level block becomes one document.

mod blocks;
mod expression;
mod functions;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::expression::{Budget, Evaluator};
use self::syntax::{SourceFile, Syntax};
use super::node::{Entry, Location, Node};
use super::{Document, DocumentSet, Format, Revision, SyntaxError};
use crate::paths::{get_directory, get_file_name, join_path};
use crate::text::has_extension;

const MODULE_EXTENSIONS: &str = "tf tofu";
/// The number of nested calls of local modules that are followed.
const MAX_MODULE_DEPTH: usize = 4;

/// A root module, or a file that belongs to none.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Module<'p> {
    Directory(&'p str),
    File(&'p str),
}

/// The inputs with which a module is evaluated.
#[derive(Clone, Default)]
struct Instance {
    scope: String,
    inputs: Vec<Entry>,
    /// The variable files and module calls that supply `inputs`.
    references: Vec<Location>,
    is_disabled: bool,
    depth: usize,
}

pub fn list_syntax_errors(path: &str, text: &str) -> Vec<SyntaxError> {
    SourceFile::parse(path, text).map_or_else(|| vec![SyntaxError::from_exceeded_limit()], |file| file.list_errors())
}

/// Groups `paths` by module. A variable file belongs to the nearest directory at or above it that has `.tf` files.
pub(super) fn group_by_module<'p>(revision: Revision, paths: &[&'p str]) -> BTreeMap<Module<'p>, Vec<&'p str>> {
    let is_module =
        |directory: &&str| revision.list_directory(directory).iter().any(|path| has_extension(path, MODULE_EXTENSIONS));
    let mut groups: BTreeMap<Module, Vec<&str>> = BTreeMap::new();
    for path in paths {
        let mut directories = std::iter::successors(Some(get_directory(path)), |directory| {
            (!directory.is_empty()).then(|| get_directory(directory))
        });
        let directory = match *path {
            path if has_extension(path, MODULE_EXTENSIONS) => directories.next(),
            path if has_extension(path, "tfvars") => directories.find(is_module),
            _ => None,
        };
        groups.entry(directory.map_or(Module::File(path), Module::Directory)).or_default().push(path);
    }
    groups
}

/// Reads `module`, whose changed files are `paths`.
pub(super) fn read_module(revision: Revision, module: &Module, paths: &[&str]) -> DocumentSet {
    let budget = Budget::default();
    let mut reader = Reader { revision, budget: &budget, files: FxHashMap::default(), set: DocumentSet::default() };
    match module {
        Module::Directory(directory) => reader.read_root_module(directory, paths),
        Module::File(path) => reader.read_standalone_file(path),
    }
    if budget.is_exhausted() {
        paths.iter().for_each(|path| reader.set.add_errors(path, [SyntaxError::from_exceeded_limit()]));
    }
    reader.set
}

struct Reader<'r> {
    revision: Revision<'r>,
    budget: &'r Budget,
    files: FxHashMap<String, Option<Rc<SourceFile>>>,
    set: DocumentSet,
}

impl Reader<'_> {
    fn load_file(&mut self, path: &str) -> Option<Rc<SourceFile>> {
        let parse_file = || {
            let file = SourceFile::parse(path, &self.revision.read_text(path)?);
            let errors = file.as_ref().map(SourceFile::list_errors);
            self.set.add_errors(path, errors.unwrap_or_else(|| vec![SyntaxError::from_exceeded_limit()]));
            file.map(Rc::new)
        };
        self.files.entry(path.to_owned()).or_insert_with(parse_file).clone()
    }

    /// Reads the module once with the variable files that Terraform loads by itself, and once with each other one.
    fn read_root_module(&mut self, directory: &str, changed_paths: &[&str]) {
        let sibling_paths = self.revision.list_directory(directory);
        let paths = sibling_paths.iter().map(String::as_str).chain(changed_paths.iter().copied());
        let is_automatic = |path: &&str| {
            get_directory(path) == directory
                && (get_file_name(path) == "terraform.tfvars" || path.ends_with(".auto.tfvars"))
        };
        let (automatic_paths, other_paths): (BTreeSet<&str>, BTreeSet<&str>) =
            paths.filter(|path| has_extension(path, "tfvars")).partition(is_automatic);

        let mut default_instance = Instance { scope: format!("{directory}/"), ..Instance::default() };
        automatic_paths.iter().for_each(|path| _ = self.add_variable_file(&mut default_instance, path));
        // A change can enable a resource through an expression whose value is unknown.
        let module_paths = changed_paths.iter().filter(|path| has_extension(path, MODULE_EXTENSIONS));
        default_instance.references.extend(module_paths.map(|path| Location::new(path, 1)));
        self.read_directory(directory, &default_instance);

        for path in other_paths {
            let mut instance = Instance { scope: path.to_owned(), ..default_instance.clone() };
            if self.add_variable_file(&mut instance, path).is_some() {
                self.read_directory(directory, &instance);
            }
        }
    }

    /// Returns `None` if there is no file at `path`.
    fn add_variable_file(&mut self, instance: &mut Instance, path: &str) -> Option<()> {
        let file = self.load_file(path)?;
        let values = Evaluator::new(&[], &[], self.budget).evaluate_body(file.root());
        instance.inputs.extend_from_slice(values.entries());
        instance.references.push(Location::new(path, 1));
        Some(())
    }

    fn read_directory(&mut self, directory: &str, instance: &Instance) {
        let paths = self.revision.list_directory(directory);
        let module_paths = paths.iter().filter(|path| has_extension(path, MODULE_EXTENSIONS));
        let files: Vec<Rc<SourceFile>> = module_paths.filter_map(|path| self.load_file(path)).collect();
        let blocks: Vec<Syntax> = files.iter().flat_map(|file| file.root().iter_blocks()).collect();
        self.read_blocks(&blocks, instance);
    }

    /// Reads a Terragrunt unit, a variable file that has no module, or the HCL of another tool.
    fn read_standalone_file(&mut self, path: &str) {
        let Some(file) = self.load_file(path) else { return };
        let blocks: Vec<Syntax> = file.root().iter_blocks().collect();
        let instance = Instance { scope: path.to_owned(), ..Instance::default() };
        self.read_blocks(&blocks, &instance);

        let body = Evaluator::new(&blocks, &[], self.budget).evaluate_body(file.root());
        let Some(inputs) = (if has_extension(path, "tfvars") { Some(&body) } else { body.get("inputs") }) else {
            return;
        };
        let source = body.get("terraform").and_then(|terraform| terraform.get("source"));
        let entries = inputs.entries().iter().cloned().chain(source.map(|source| ("source".into(), source.clone())));
        self.add_module_call("", Node::from_entries(entries, inputs.location.clone()), &instance);
    }

    fn read_blocks(&mut self, blocks: &[Syntax], instance: &Instance) {
        let mut evaluator = Evaluator::new(blocks, &instance.inputs, self.budget);
        for block in blocks.iter().take_while(|_| self.budget.spend(1)) {
            let labels = block.list_labels();
            let (name, keys) = match labels[..] {
                [] | ["variable" | "locals" | "output" | "moved" | "import" | "removed", ..] => continue,
                ["resource", _, _] => (labels[1..].join("."), &labels[1..2]),
                ["data", _, _] => (labels.join("."), &labels[..2]),
                _ => (labels.join("."), &labels[..1]),
            };
            for block_instance in evaluator.instantiate_block(*block) {
                let mut references = block_instance.body.references.clone();
                references.extend_from_slice(&instance.references);
                let is_disabled = instance.is_disabled || block_instance.is_disabled;
                let scope = instance.scope.clone();
                let instance = Instance { scope, inputs: Vec::new(), references, is_disabled, depth: instance.depth };
                if keys == ["module"] {
                    self.add_module_call(&name, block_instance.body, &instance);
                } else {
                    let root = keys.iter().rfold(block_instance.body, |node, key| node.nest_under(key));
                    self.add_document(&name, root, &instance);
                }
            }
        }
    }

    /// Reads the called module if it is in this repository. Otherwise the inputs are the document.
    fn add_module_call(&mut self, name: &str, body: Node, caller: &Instance) {
        let directory = body.get("source").and_then(Node::as_known_text).and_then(|source| match source.as_bytes() {
            [b'.', ..] => Some(join_path(get_directory(&body.location.path), source)),
            [b'/', ..] => Some(join_path("", source.trim_start_matches('/'))),
            _ => None,
        });
        let Some(directory) = directory.filter(|_| caller.depth < MAX_MODULE_DEPTH) else {
            return self.add_document(name, body.nest_under("module"), caller);
        };
        let instance = Instance {
            scope: format!("{} {name}", caller.scope),
            inputs: body.entries().to_vec(),
            references: [&body.location].into_iter().chain(&caller.references).cloned().collect(),
            is_disabled: caller.is_disabled,
            depth: caller.depth + 1,
        };
        self.read_directory(&directory, &instance);
    }

    fn add_document(&mut self, name: &str, mut root: Node, instance: &Instance) {
        root.references.clone_from(&instance.references);
        let document = Document::new(Format::Terraform, name.to_owned(), root);
        self.set.documents.push(Document {
            scope: instance.scope.clone(),
            is_disabled: instance.is_disabled,
            ..document
        });
    }
}
