//! Tells a library from an application in Python.

use crate::analysis::index::imports::normalize_package_name;
use crate::analysis::index::{ProjectDirectory, ProjectKind, WorkspaceMember, contains_any};
use crate::paths::{get_file_name, join_path, list_ancestors};

const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

pub fn classify_project(directory: &ProjectDirectory<'_>, relative_path: &str) -> Option<ProjectKind> {
    const APPLICATION_PACKAGES: &[&str] =
        &["app", "apps", "backend", "server", "scripts", "tools", "bin", "setup", "noxfile"];

    if !directory.has_any_entry(&MANIFESTS) && !directory.has_any_entry(&["manage.py", "requirements.txt", "Pipfile"]) {
        return None;
    }
    let manifest = MANIFESTS.map(|name| directory.read_file(name)).concat();
    let source_root = ["src/", "lib/"].into_iter().find(|prefix| relative_path.starts_with(prefix)).unwrap_or_default();
    let package_name = relative_path[source_root.len()..].split(['/', '.']).next().unwrap_or_default();
    let package_path = format!("{source_root}{package_name}");

    let is_packaged = contains_any(&manifest, &["[build-system]", "setup(", "[metadata]"])
        || manifest.contains("[project]") && manifest.replace('-', "_").contains(&format!("\"{package_name}\""));
    // A command-line tool is packaged too, but its package exports nothing.
    let is_command_line_tool = contains_any(&manifest, &["scripts]", "console_scripts"])
        && !directory.read_file(&format!("{package_path}/__init__.py")).contains("import ");
    let is_library = is_packaged
        && !is_private(directory, &manifest)
        && !is_command_line_tool
        && !APPLICATION_PACKAGES.contains(&package_name)
        && !directory.is_internal_member(&["pyproject.toml", "setup.py", "requirements.txt"], parse_member);

    // The entry points are the enclosing packages, outermost first, and then the module itself.
    let packages = list_ancestors(relative_path).filter(|ancestor| ancestor.len() >= package_path.len());
    let init_paths: Vec<_> = packages.map(|package| join_path(package, "__init__.py")).collect();
    let module_paths = init_paths.iter().rev().map(String::as_str).chain([relative_path]);
    let entry_points: Vec<_> = module_paths.filter(|path| is_public_python_path(path)).collect();
    Some(directory.build_project_kind(is_library, &entry_points))
}

fn is_private(directory: &ProjectDirectory<'_>, manifest: &str) -> bool {
    contains_any(manifest, &["Private ::", "package-mode = false", "package = false"])
        || directory.has_any_entry(&["manage.py"])
}

fn parse_member(directory: &ProjectDirectory<'_>) -> Option<WorkspaceMember> {
    const RELEASE_MARKERS: &[&str] = &["classifiers", "urls]", "keywords", "\nrepository", "long_description"];

    let manifest = MANIFESTS.map(|name| directory.read_file(name)).concat();
    let declared_name = manifest.lines().find_map(|line| {
        let value = line.trim_start().strip_prefix("name")?.trim_start().strip_prefix('=')?;
        value.split([',', '#']).next().map(|name| name.trim_matches([' ', '"', '\'']))
    });
    let requirements = manifest.clone() + &directory.read_file("requirements.txt");
    let words = requirements.split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character));

    let is_packaged = contains_any(&manifest, &["[build-system]", "setup(", "[metadata]"]);
    let is_workspace_root = manifest.contains("[tool.uv.workspace]") || directory.path.is_empty();
    let is_private = is_private(directory, &manifest);
    let is_published = !is_private && contains_any(&manifest, RELEASE_MARKERS);
    let has_program = contains_any(&manifest, &["scripts]", "console_scripts"])
        || contains_any(&requirements, &["uvicorn", "gunicorn", "fastapi[standard]"])
        || directory.has_any_entry(&["Dockerfile", "manage.py", "main.py", "app.py", "wsgi.py"]);
    Some(WorkspaceMember {
        name: normalize_package_name(declared_name.unwrap_or(get_file_name(directory.path))),
        dependencies: words.map(normalize_package_name).collect(),
        is_application: !is_published && (has_program || !is_workspace_root && (is_private || !is_packaged)),
        is_published,
    })
}

fn is_public_python_path(path: &str) -> bool {
    let is_private = |name: &str| name.starts_with('_') && !name.starts_with("__init__") || name == "migrations";
    !path.split('/').any(is_private)
}
