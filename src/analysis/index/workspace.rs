//! Tells a package that exists for the repository's own application from a published one.

use super::packaging::is_in_tool_directory;
use super::{ModuleLoader, ProjectDirectory, contains_any};
use crate::paths::get_directory;

/// The words in the path of a program that demonstrates, documents or tests a library.
const SHOWCASE_WORDS: &[&str] =
    &["example", "sample", "demo", "playground", "sandbox", "storybook", "website", "docs", "bench", "fuzz", "test"];
/// The last word in the name of a package that is made for other projects.
const PUBLIC_NAME_SUFFIXES: &[&str] = &["sdk", "client", "starter", "spi"];

/// One package of a repository that has several.
pub struct WorkspaceMember {
    pub name: String,
    /// The names of the packages that it needs at run time.
    pub dependencies: Vec<String>,
    pub is_application: bool,
    /// True if its manifest has what only a release to a registry needs.
    pub is_published: bool,
}

impl ProjectDirectory<'_> {
    /// Returns true if an application in the repository depends on the package in this directory, directly or not,
    /// and neither the package nor one that depends on it is published.
    ///
    /// `parse_member` reads each directory that has one of `manifest_names`.
    pub fn is_internal_member(
        &self,
        manifest_names: &[&str],
        parse_member: impl Fn(&ProjectDirectory<'_>) -> Option<WorkspaceMember>,
    ) -> bool {
        let Some(member) = parse_member(self).filter(|_| !self.path.is_empty()) else { return false };
        if member.is_published || PUBLIC_NAME_SUFFIXES.iter().any(|suffix| member.name.ends_with(suffix)) {
            return false;
        }

        let tree = self.revision.get_tree();
        let manifest_paths: Vec<_> = manifest_names.iter().flat_map(|name| tree.find_files_named(name)).collect();
        let directories = manifest_paths.iter().map(|path| get_directory(path)).filter(|directory| {
            *directory != self.path && !is_in_tool_directory(directory) && !contains_any(directory, SHOWCASE_WORDS)
        });
        let mut others: Vec<_> =
            directories.filter_map(|path| parse_member(&ProjectDirectory::new(self.revision, path))).collect();
        // A library's command-line front end is not the reason why the library exists.
        others.retain(|other| {
            other.name.strip_prefix(&member.name).is_none_or(|rest| !matches!(rest, "cli" | "-cli" | "_cli"))
        });

        let mut has_application = false;
        let mut pending_names = vec![member.name];
        while let Some(name) = pending_names.pop() {
            for dependent in others.extract_if(.., |other| other.dependencies.contains(&name)) {
                if dependent.is_published && !dependent.is_application {
                    return false;
                }
                has_application |= dependent.is_application;
                pending_names.push(dependent.name);
            }
        }
        has_application
    }

    /// Returns true if this directory or the repository's root describes a container or a service to deploy.
    pub fn is_deployed(&self) -> bool {
        const NAMES: &[&str] =
            &["Dockerfile", "Containerfile", "docker", "docker-compose.yml", "compose.yaml", "Procfile"];
        self.has_any_entry(NAMES) || ProjectDirectory::new(self.revision, "").has_any_entry(NAMES)
    }
}
