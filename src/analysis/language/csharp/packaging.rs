//! Tells a NuGet package from an application in C#.

use crate::analysis::index::{ModuleLoader, ProjectDirectory, ProjectKind, SourceTree, contains_any};
use crate::paths::{join_path, list_ancestors};

const APPLICATION_MARKERS: &[&str] = &[
    "<outputtype>exe",
    "<outputtype>winexe",
    "microsoft.net.sdk.web",
    "microsoft.net.sdk.worker",
    "<ispackable>false",
];
const PUBLISHING_MARKERS: &[&str] =
    &["<ispackable>true", "<generatepackageonbuild>true", "<packageid>", "<packagetags>", "<packagereadmefile>"];

fn is_project_file(name: &str) -> bool {
    name.ends_with(".csproj")
}

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    let project_name = directory.file_names.iter().find(|name| is_project_file(name))?;
    let project_path = join_path(directory.path, project_name);

    // The nearest file that decides wins, as a project overrides the properties that it inherits.
    let inherited_paths = list_ancestors(&project_path).map(|ancestor| join_path(ancestor, "Directory.Build.props"));
    let is_published = std::iter::once(project_path.clone()).chain(inherited_paths).find_map(|path| {
        let text = directory.revision.read_text(&path)?.to_lowercase();
        let is_application = contains_any(&text, APPLICATION_MARKERS);
        (is_application || contains_any(&text, PUBLISHING_MARKERS)).then_some(!is_application)
    });
    let has_manifest = directory.file_names.iter().any(|name| name.ends_with(".nuspec"));
    let is_internal = relative_path.split('/').any(|component| matches!(component, "Internal" | "Internals"));
    Some(directory.build_project_kind(is_published.unwrap_or(has_manifest) && !is_internal, &[relative_path]))
}

/// Returns the nearest directory above `path` that holds a project file.
pub fn find_project_directory<'p>(tree: SourceTree<'_>, path: &'p str) -> Option<&'p str> {
    list_ancestors(path).find(|directory| tree.list_directory(directory).iter().any(|name| is_project_file(name)))
}
