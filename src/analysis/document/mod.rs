//! Reads infrastructure files and shell scripts into one kind of tree, with variables resolved and lines kept.

mod dockerfile;
mod embedded;
mod file_kind;
mod helm;
mod json;
mod manifest;
mod node;
mod placeholders;
pub mod shell;
mod terraform;
mod validation;
mod yaml;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Deserialize;

pub use self::file_kind::FileKind;
pub use self::node::{Location, Node, Value};
pub use self::validation::find_new_syntax_error;
use crate::change::Change;
use crate::paths::get_file_name;
use crate::verdict::{LineRange, Side};

/// Generated files that are large and declare no infrastructure.
const LOCK_FILE_NAMES: &[&str] = &["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", ".terraform.lock.hcl"];

/// What a document describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Terraform,
    Kubernetes,
    HelmValues,
    Compose,
    Dockerfile,
    Shell,
    /// Any other YAML or JSON.
    Data,
}

/// One resource, manifest, service, script or data file.
#[derive(Debug, Clone)]
pub struct Document {
    pub format: Format,
    /// The file, or the Terraform module instance, in which `name` is unique.
    pub scope: String,
    /// The address of a resource, such as `aws_s3_bucket.logs`. Empty for a script or a data file.
    pub name: String,
    /// Its references are the inputs that instantiate the document.
    pub root: Node,
    /// True if a variable turns the resource off, with the values that the repository sets.
    pub is_disabled: bool,
}

impl Document {
    fn new(format: Format, name: String, root: Node) -> Self {
        Self { format, scope: root.location.path.to_string(), name, root, is_disabled: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub lines: LineRange,
    pub message: String,
}

impl SyntaxError {
    fn new(line: u32, message: impl Into<String>) -> Self {
        Self { lines: LineRange::from_line(line.max(1)), message: message.into() }
    }

    fn from_exceeded_limit() -> Self {
        Self::new(1, "it exceeds the reader's limits on size and nesting").extend_to_whole_file()
    }

    /// Makes the error cover every later line, for a parser that stops at its first error.
    fn extend_to_end(self) -> Self {
        Self { lines: LineRange::new(self.lines.start, u32::MAX), ..self }
    }

    fn extend_to_whole_file(self) -> Self {
        Self { lines: LineRange::new(1, u32::MAX), ..self }
    }
}

#[derive(Default)]
pub struct DocumentSet {
    pub documents: Vec<Document>,
    /// The parts of infrastructure files that could not be read, by path.
    pub errors: Vec<(String, SyntaxError)>,
}

impl DocumentSet {
    fn add_errors(&mut self, path: &str, errors: impl IntoIterator<Item = SyntaxError>) {
        self.errors.extend(errors.into_iter().map(|error| (path.to_owned(), error)));
    }

    fn merge(mut self, other: Self) -> Self {
        self.documents.extend(other.documents);
        self.errors.extend(other.errors);
        self
    }
}

/// One side of a change.
#[derive(Clone, Copy)]
struct Revision<'c> {
    change: &'c Change,
    side: Side,
}

impl Revision<'_> {
    fn read_text(self, path: &str) -> Option<std::sync::Arc<str>> {
        self.change.read_text(self.side, path)
    }

    /// Returns the paths of the direct children of `directory`.
    fn list_directory(self, directory: &str) -> Vec<String> {
        let names = self.change.get_tree(self.side).list_directory(directory).unwrap_or_default();
        names.iter().map(|name| crate::paths::join_path(directory, name)).collect()
    }
}

/// Reads the documents on `side` that depend on the files at `paths`.
///
/// That is the whole module for a Terraform file, and every template of the chart for a Helm values file.
pub fn read_documents(change: &Change, side: Side, paths: &BTreeSet<&str>) -> DocumentSet {
    let revision = Revision { change, side };
    let paths = paths.iter().copied().filter(|path| !LOCK_FILE_NAMES.contains(&get_file_name(path)));
    let (hcl_paths, other_paths): (Vec<&str>, Vec<&str>) =
        paths.partition(|path| FileKind::from_path(path) == Some(FileKind::Hcl));
    let (templates, other_paths) = helm::split_templates(revision, other_paths);

    let modules = terraform::group_by_module(revision, &hcl_paths);
    let mut set = (modules.par_iter().map(|(module, paths)| terraform::read_module(revision, module, paths)))
        .chain(templates.par_iter().map(|template| template.read(revision)))
        .chain(other_paths.par_iter().map(|path| read_file(revision, path)))
        .reduce(DocumentSet::default, DocumentSet::merge);

    let scripts: Vec<Document> = set.documents.par_iter_mut().flat_map_iter(embedded::expand_strings).collect();
    set.documents.extend(scripts);
    set
}

/// Reads a file that depends on no other.
fn read_file(revision: Revision, path: &str) -> DocumentSet {
    let Some(text) = revision.read_text(path) else { return DocumentSet::default() };
    match FileKind::from_contents(path, &text) {
        Some(FileKind::Yaml) => manifest::read_yaml(path, &text),
        Some(FileKind::Json) => {
            let root = json::parse_template(&text, &Location::new(path, 1));
            DocumentSet { documents: manifest::split_documents(Vec::from_iter(root)), errors: Vec::new() }
        }
        Some(FileKind::Dockerfile) => dockerfile::read_dockerfile(path, &text),
        Some(FileKind::Shell) => {
            // Triage reports the lines of a script that do not parse.
            let document = shell::read_script(&text, &Location::new(path, 1));
            DocumentSet { documents: vec![document], errors: Vec::new() }
        }
        Some(FileKind::Hcl | FileKind::Toml | FileKind::Xml) | None => DocumentSet::default(),
    }
}
