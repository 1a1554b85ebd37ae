//! Tells a library from an application in Ruby.

use crate::analysis::index::{ProjectDirectory, ProjectKind};

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    let is_gem = directory.file_names.iter().any(|name| name.ends_with(".gemspec"));
    if !is_gem && !directory.has_any_entry(&["Gemfile"]) {
        return None;
    }
    Some(directory.build_project_kind(is_gem && relative_path.starts_with("lib/"), &[relative_path]))
}
