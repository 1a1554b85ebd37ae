//! Finds the dependencies that are installed inside the checkout.

use std::path::{Path, PathBuf};

use crate::change::{self, Repository};
use crate::config::Globs;
use crate::paths::get_file_name;

/// The names of files and directories that package managers and builds create in the source tree.
const ARTIFACT_NAMES: &[&str] = &["vendor", "_version.py"];
const ARTIFACT_SUFFIXES: &[&str] = &[".egg-info", ".so", ".node"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DependencyKind {
    NodeModules,
    VirtualEnvironment,
    Other,
}

#[derive(Debug)]
pub struct InstalledDependency {
    /// Relative to the repository root.
    pub path: PathBuf,
    pub kind: DependencyKind,
}

/// Returns the untracked paths of `repository` that are dependencies or match `extra_globs`.
/// Tracked paths are ignored, so that a change cannot commit a symlink and have its target mounted.
pub fn find_dependencies(
    repository: &Repository,
    extra_globs: &Globs,
) -> Result<Vec<InstalledDependency>, change::Error> {
    let classify_path = |path: String| {
        let name = get_file_name(&path);
        let absolute_path = repository.root().join(&path);
        let is_artifact =
            ARTIFACT_NAMES.contains(&name) || ARTIFACT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        let kind = match name {
            "node_modules" => DependencyKind::NodeModules,
            _ if is_virtual_environment(&absolute_path) => DependencyKind::VirtualEnvironment,
            _ if is_artifact || extra_globs.matches(&path) => DependencyKind::Other,
            _ => return None,
        };
        absolute_path.exists().then(|| InstalledDependency { path: path.into(), kind })
    };
    Ok(repository.list_untracked_roots()?.into_iter().filter_map(classify_path).collect())
}

fn is_virtual_environment(directory: &Path) -> bool {
    directory.join("pyvenv.cfg").is_file() || directory.join("conda-meta").is_dir()
}
