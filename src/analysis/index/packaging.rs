//! Determines from the nearest manifest whether a file belongs to a library, and finds the library's entry points.

use std::sync::Arc;

use crate::analysis::index::{ModuleLoader, Revision};
use crate::paths::{get_directory, join_path, list_ancestors};
use crate::syntax::Language;

#[derive(Debug, PartialEq)]
pub enum ProjectKind {
    /// The exports of the files at `entry_points` are the public API.
    Library {
        entry_points: Vec<String>,
    },
    Application,
    /// A program or a tool of the repository that no manifest describes.
    Script,
    /// No manifest shows whether the project is a library or an application.
    Unknown,
}

/// Classifies the project that contains the file at `path`.
pub fn classify_project(revision: &Revision<'_>, path: &str) -> ProjectKind {
    // The members of a component are private to its markup.
    let Some(language) = Language::from_path(path) else { return ProjectKind::Application };
    let classify = language.get_definition().classify_project;

    let project_kind = list_ancestors(path).find_map(|ancestor| {
        let directory = ProjectDirectory::new(revision, ancestor);
        let relative_path = path[ancestor.len()..].trim_start_matches('/');
        classify(&directory, relative_path)
    });
    match project_kind {
        None | Some(ProjectKind::Unknown) if is_script(revision, path) => ProjectKind::Script,
        _ => project_kind.unwrap_or(ProjectKind::Unknown),
    }
}

/// Returns true if the file at `path` is run as a program or is part of the repository's tooling.
fn is_script(revision: &Revision<'_>, path: &str) -> bool {
    is_in_tool_directory(get_directory(path)) || revision.read_text(path).is_some_and(|text| text.starts_with("#!/"))
}

/// Returns true if `directory` holds scripts that maintain the repository.
pub(super) fn is_in_tool_directory(directory: &str) -> bool {
    const NAMES: &[&str] = &["scripts", "script", "tools", "tooling", "bin", "hack", "ci", "xtask", "buildSrc"];
    directory.split('/').any(|name| NAMES.contains(&name) || name.starts_with('.'))
}

/// A directory that may contain a manifest.
pub struct ProjectDirectory<'a> {
    pub revision: &'a Revision<'a>,
    pub path: &'a str,
    /// The names of the entries, sorted.
    pub file_names: Arc<[String]>,
}

impl<'a> ProjectDirectory<'a> {
    pub fn new(revision: &'a Revision<'a>, path: &'a str) -> Self {
        Self { revision, path, file_names: revision.list_directory(path) }
    }

    pub fn has_any_entry(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.file_names.binary_search_by(|entry| entry.as_str().cmp(name)).is_ok())
    }

    /// Returns the text of the file at `relative_path`, or an empty string if it does not exist.
    pub fn read_file(&self, relative_path: &str) -> String {
        self.revision.read_text(&join_path(self.path, relative_path)).as_deref().unwrap_or_default().into()
    }

    /// Returns a library with the entry points `relative_paths` if `is_library`, and otherwise an application.
    pub fn build_project_kind(&self, is_library: bool, relative_paths: &[&str]) -> ProjectKind {
        if !is_library {
            return ProjectKind::Application;
        }
        ProjectKind::Library { entry_points: relative_paths.iter().map(|path| join_path(self.path, path)).collect() }
    }
}

pub fn contains_any(text: &str, markers: &[&str]) -> bool {
    markers.iter().any(|marker| text.contains(marker))
}
