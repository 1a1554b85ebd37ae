//! Reads Helm templates, with the values of their chart.

mod actions;
mod pipeline;
mod render;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::actions::validate_actions;
use super::node::{Location, Node, Value};
use super::{DocumentSet, FileKind, Revision, SyntaxError, manifest, yaml};
use crate::paths::{get_directory, get_file_name, join_path};

/// The number of lines that may be removed from a rendered template to make it valid YAML.
const MAX_REMOVED_LINES: usize = 40;

/// A template and the values to render it with.
pub struct Template {
    path: String,
    values: Arc<Node>,
    /// The values file that overrides `values.yaml`, or else `values.yaml`.
    values_path: String,
}

impl Template {
    pub(super) fn read(&self, revision: Revision) -> DocumentSet {
        let Some(text) = revision.read_text(&self.path) else { return DocumentSet::default() };
        let mut set = read_template(&self.path, &text, Some(&self.values));
        for document in &mut set.documents {
            document.root.references.push(Location::new(&self.values_path, 1));
        }
        set
    }
}

/// Returns the directory of the chart that has `path` among its templates.
pub(super) fn find_chart<'p>(revision: Revision, path: &'p str) -> Option<&'p str> {
    let prefixes = path.rmatch_indices("templates/").map(|(index, _)| &path[..index]);
    let mut directories = prefixes.filter_map(|prefix| prefix.strip_suffix('/').or(prefix.is_empty().then_some("")));
    directories.find(|directory| is_chart(revision, directory))
}

fn is_chart(revision: Revision, directory: &str) -> bool {
    revision.read_text(&join_path(directory, "Chart.yaml")).is_some()
}

/// Returns the templates that are in `paths` or that depend on a values file in `paths`, and the other `paths`.
pub(super) fn split_templates<'p>(revision: Revision, paths: Vec<&'p str>) -> (Vec<Template>, Vec<&'p str>) {
    let mut paths_by_values: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut other_paths = Vec::new();
    for path in paths {
        let is_yaml = FileKind::from_path(path) == Some(FileKind::Yaml);
        if is_yaml && let Some(chart) = find_chart(revision, path) {
            paths_by_values.entry(join_path(chart, "values.yaml")).or_default().insert(path.to_owned());
            continue;
        }
        if is_yaml && get_file_name(path).contains("values") && is_chart(revision, get_directory(path)) {
            let directory = join_path(get_directory(path), "templates");
            let mut templates =
                revision.change.get_tree(revision.side).list_paths_under(&directory).unwrap_or_default();
            templates.retain(|template| FileKind::from_path(template) == Some(FileKind::Yaml));
            paths_by_values.entry(path.to_owned()).or_default().extend(templates);
        }
        other_paths.push(path);
    }

    let mut templates = Vec::new();
    for (values_path, paths) in paths_by_values {
        let values = Arc::new(read_values(revision, &values_path));
        let to_template = |path| Template { path, values: Arc::clone(&values), values_path: values_path.clone() };
        templates.extend(paths.into_iter().map(to_template));
    }
    (templates, other_paths)
}

/// Returns the chart's `values.yaml`, overridden by the file at `path`.
fn read_values(revision: Revision, path: &str) -> Node {
    let read_root = |path: &str| yaml::parse_stream(&revision.read_text(path)?, &Location::new(path, 1)).ok()?.pop();
    let default_path = join_path(get_directory(path), "values.yaml");
    let overrides = (path != default_path).then(|| read_root(path)).flatten();
    let roots = read_root(&default_path).into_iter().chain(overrides);
    let values = roots.reduce(|defaults, overrides| merge_values(&defaults, &overrides));
    values.unwrap_or_else(|| Node::new(Value::Null, Location::new(path, 1)))
}

fn merge_values(defaults: &Node, overrides: &Node) -> Node {
    if !matches!(overrides.value, Value::Mapping(_)) {
        return overrides.clone();
    }
    let inherited = defaults.entries().iter().filter(|(key, _)| overrides.get(key).is_none()).cloned();
    let overridden = overrides.entries().iter().map(|(key, value)| {
        (Arc::clone(key), defaults.get(key).map_or_else(|| value.clone(), |default| merge_values(default, value)))
    });
    Node::from_entries(inherited.chain(overridden), overrides.location.clone())
}

/// Reads the YAML template `text`. Without `values`, every expression is unknown.
pub(super) fn read_template(path: &str, text: &str, values: Option<&Node>) -> DocumentSet {
    let origin = Location::new(path, 1);
    let rendering = render::render_template(text, &origin, values);
    let (roots, errors) = parse_without_invalid_lines(&rendering.text, &origin);

    let mut set = DocumentSet::default();
    match rendering.substitute_values(&roots) {
        Some(roots) => set.documents = manifest::split_documents(roots),
        None => set.add_errors(path, [SyntaxError::from_exceeded_limit()]),
    }
    set.documents.iter_mut().for_each(|document| document.is_disabled = rendering.is_disabled);
    set.add_errors(path, errors);
    set
}

/// Parses `text`, and removes each line that the parser rejects. Both branches of a condition may be in `text`.
fn parse_without_invalid_lines(text: &str, origin: &Location) -> (Vec<Node>, Vec<SyntaxError>) {
    let mut lines: Vec<&str> = text.lines().collect();
    let mut errors = Vec::new();
    loop {
        let error = match yaml::parse_stream(&lines.join("\n"), origin) {
            Ok(roots) => return (roots, errors),
            Err(error) => error,
        };
        let line_index = lines.iter().take(error.lines.start as usize).rposition(|line| !line.trim().is_empty());
        let Some(line_index) = line_index.filter(|_| errors.len() < MAX_REMOVED_LINES) else {
            return (Vec::new(), vec![error.extend_to_whole_file()]);
        };
        lines[line_index] = "";
        errors.push(SyntaxError::new(line_index as u32 + 1, error.message));
    }
}
