//! Reports newly declared public packages that their registry does not have.

use super::advisories::get_database_directory;
use super::changes::AddedPackage;
use super::client::{ApiClient, encode_path_segment};
use super::files::{DependencyFile, DependencyFormat};
use super::package::{Ecosystem, Package, PackageSource};
use super::privacy::{PrivacySettings, Visibility};
use crate::engines::checks::CheckOutput;
use crate::engines::task::AuditContext;
use crate::paths::{get_file_name, join_path, list_ancestors};
use crate::verdict::Side;

/// Adds a diagnostic to `output` for each of `packages` that deps.dev does not know. A failed lookup elevates.
pub fn check_existence(context: &AuditContext, packages: &[AddedPackage<'_>], output: &mut CheckOutput) {
    let policy = &context.config.policy.dependencies;
    // A user who keeps advisory lookups off the public service has not agreed to this one.
    let is_set = |variable| std::env::var(variable).is_ok_and(|url| !url.trim().is_empty());
    let has_private_advisories = get_database_directory().is_some() || is_set("TRIBUNAL_OSV_URL");
    let is_enabled = !policy.licenses.is_empty()
        || policy.advisories && (!has_private_advisories || is_set(ApiClient::DEPS_DEV_VARIABLE));
    if !is_enabled || !context.permissions.full {
        return;
    }
    let packages: Vec<_> = packages.iter().filter(|added| may_look_up(context, added)).collect();
    if packages.is_empty() {
        return;
    }

    let request_paths: Vec<_> = packages.iter().map(|added| build_package_path(&added.package)).collect();
    match ApiClient::for_deps_dev().and_then(|client| client.get_all(&request_paths)) {
        Ok(responses) => {
            for (added, _) in packages.iter().zip(responses).filter(|(_, response)| response.is_null()) {
                let message = format!("`{}` is declared, but its registry has no such package.", added.package.name);
                output.diagnostics.push(added.build_diagnostic("unknown-package", message));
            }
        }
        Err(error) => output.coverage.concerns.push(format!("new packages could not be looked up: {error}")),
    }
}

/// Returns the deps.dev path of `package`, without a version.
pub fn build_package_path(package: &Package) -> String {
    format!("v3/systems/{}/packages/{}", package.ecosystem.get_system_name(), encode_path_segment(&package.name))
}

/// Returns true if `added` can come only from the public default registry, which is the one that deps.dev indexes.
fn may_look_up(context: &AuditContext, added: &AddedPackage<'_>) -> bool {
    let is_default_registry = match added.package.source {
        // deps.dev does not index Composer packages.
        PackageSource::Configured => added.package.ecosystem != Ecosystem::Composer,
        PackageSource::Registries(_) => added.package.ecosystem == Ecosystem::Go,
        _ => false,
    };
    added.is_public()
        && is_default_registry
        && !has_unlisted_gem_source(context, added)
        && !is_workspace_member(context, added)
        && !is_decided_by_lock_file(context, added)
}

/// Returns true if `added` is in a `Gemfile` that names a source which is not known to be public.
fn has_unlisted_gem_source(context: &AuditContext, added: &AddedPackage<'_>) -> bool {
    let Some(text) = added.file.get_text(Side::Head).filter(|_| added.package.ecosystem == Ecosystem::Ruby) else {
        return false;
    };
    let is_local_or_git = |line: &str| {
        let is_block = ["path ", "git ", "github "].iter().any(|keyword| line.trim_start().starts_with(keyword));
        is_block || line.contains(&added.package.name) && line.contains("path")
    };
    let source_lines = text.lines().filter(|line| line.contains("source ") || line.contains("source:"));
    let urls = source_lines.map(|line| line.split(['"', '\'']).find(|word| word.contains("://")).unwrap_or_default());
    let package =
        Package { source: PackageSource::Registries(urls.map(str::to_owned).collect()), ..added.package.clone() };

    let file = DependencyFile { change: &context.change, side: Side::Head, path: &added.file.path, text };
    let settings = PrivacySettings::from_file(file, Ecosystem::Ruby, &context.config.policy.dependencies);
    text.lines().any(is_local_or_git) || settings.get_visibility(&package) != Visibility::Public
}

/// Returns true if another manifest in the repository defines the package.
fn is_workspace_member(context: &AuditContext, added: &AddedPackage<'_>) -> bool {
    let tree = context.codebase.get_tree(Side::Head);
    let Package { ecosystem, name, .. } = &added.package;
    let defines_package = |line: &str| {
        let mut words = line.split([' ', '\t', '"', '\'', '=', ':', ',', '{']).filter(|word| !word.is_empty());
        words.next() == Some("name") && words.next().is_some_and(|word| ecosystem.normalize_name(word) == *name)
    };
    let manifest_paths = [get_file_name(&added.file.path), "pyproject.toml"].map(|name| tree.find_files_named(name));
    manifest_paths.concat().iter().filter_map(|path| tree.read_text(path)).any(|text| text.lines().any(defines_package))
}

/// Returns true if a lock file shows that the package resolved, or that the project uses an unlisted registry.
fn is_decided_by_lock_file(context: &AuditContext, added: &AddedPackage<'_>) -> bool {
    let change = &*context.change;
    let tree = context.codebase.get_tree(Side::Head);
    let Package { ecosystem, name, .. } = &added.package;
    let list_paths =
        |directory| Vec::from_iter(tree.list_directory(directory).iter().map(|name| join_path(directory, name)));

    list_ancestors(&added.file.path).flat_map(list_paths).any(|path| {
        let format = DependencyFormat::from_path(&path, change.get_role(&path));
        let is_manifest = get_file_name(&path) == get_file_name(&added.file.path);
        let Some(format) = format.filter(|format| format.is_lock_file && !is_manifest) else { return false };
        let Some(text) = tree.read_text(&path) else { return true };
        let file = DependencyFile { change, side: Side::Head, path: &path, text: &text };
        let Ok(locked_packages) = (format.parser)(file) else { return true };

        let settings = PrivacySettings::from_file(file, *ecosystem, &context.config.policy.dependencies);
        let mut packages = locked_packages.iter().filter(|locked| locked.ecosystem == *ecosystem);
        packages
            .any(|locked| locked.name == *name || matches!(settings.get_visibility(locked), Visibility::Unlisted(_)))
    })
}
