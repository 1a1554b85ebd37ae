//! Checks the advisories, licenses and sources of added and upgraded packages.

mod advisories;
mod changes;
mod client;
mod existence;
mod files;
mod licenses;
mod notices;
mod package;
mod privacy;

use std::collections::BTreeSet;

use self::changes::{DependencyChanges, GitDependency};
use self::files::{DependencyFile, DependencyFormat};
use self::privacy::{PrivacySettings, Visibility};
use super::{CheckOutput, Diagnostic};
use crate::change::{Change, FileChange, Tree};
use crate::config::dependencies::DependenciesPolicy;
use crate::engines::task::{AuditContext, ReviewTask};
use crate::verdict::Side;

const MIN_COMMIT_HASH_LENGTH: usize = 7;

/// Lists the lookups that the policy requires for this change and that were skipped for lack of `--full`.
pub fn list_skipped_steps(context: &AuditContext) -> Vec<String> {
    let policy = &context.config.policy;
    let is_dependency_file = |file: &FileChange| {
        file.after.is_some()
            && DependencyFormat::from_path(&file.path, file.get_role()).is_some()
            && !policy.paths.exclude.matches(&file.path)
    };
    if context.permissions.full || !context.change.files.iter().any(|file| is_dependency_file(file)) {
        return Vec::new();
    }

    let mut skipped_steps = Vec::new();
    if policy.dependencies.advisories && advisories::get_database_directory().is_none() {
        skipped_steps.push("the advisory lookup".to_owned());
    }
    if !policy.dependencies.licenses.is_empty() {
        skipped_steps.push("the license lookup".to_owned());
    }
    skipped_steps
}

/// Returns the registry hosts that the dependency files at the root of `tree` refer to.
pub fn find_registry_hosts(tree: &Tree) -> BTreeSet<String> {
    let change = Change::new(tree.clone(), tree.clone(), Vec::new());
    let root_paths = tree.list_directory("").unwrap_or_default();
    root_paths.iter().filter_map(|path| find_hosts_in_file(&change, path)).flatten().collect()
}

fn find_hosts_in_file(change: &Change, path: &str) -> Option<Vec<String>> {
    let format = DependencyFormat::from_path(path, change.get_role(path))?;
    let text = change.head.read_text(path)?;
    let file = DependencyFile { change, side: Side::Head, path, text: &text };
    let packages = (format.parser)(file).ok()?;

    // The default policy lists no public registry, so every host is unlisted.
    let policy = DependenciesPolicy::default();
    let settings = PrivacySettings::from_file(file, packages.first()?.ecosystem, &policy);
    let get_host = |package| match settings.get_visibility(package) {
        Visibility::Unlisted(host) => Some(host),
        _ => None,
    };
    Some(packages.iter().filter_map(get_host).collect())
}

/// Reports unpinned git dependencies, advisories and disallowed licenses in the files of `task`.
pub fn check_dependencies(task: &ReviewTask) -> CheckOutput {
    let context = &*task.context;
    let policy = &context.config.policy.dependencies;
    let DependencyChanges { packages, declared_packages, git_dependencies, unreadable_files } =
        DependencyChanges::from_task(task);
    let mut output = CheckOutput::default();
    output.diagnostics.extend(git_dependencies.iter().filter_map(check_git_reference));

    if policy.advisories || !policy.licenses.is_empty() {
        output.coverage.unreviewed = unreadable_files;
    } else {
        let messages = unreadable_files.iter().map(|file| format!("In `{}`, {}.", file.file_path, file.reason));
        output.coverage.notices.extend(messages);
    }
    output.coverage.notices.extend(notices::describe_unsupported_files(task));

    if !packages.is_empty() {
        output.coverage.notices.extend(notices::describe_changed_packages(&packages));
        advisories::check_advisories(context, &packages, &mut output);
        licenses::check_licenses(context, &packages, &mut output);
    }
    existence::check_existence(context, &declared_packages, &mut output);
    output
}

/// Returns a diagnostic when `dependency` tracks a branch.
fn check_git_reference(dependency: &GitDependency<'_>) -> Option<Diagnostic> {
    let branch = match dependency.reference.as_deref() {
        Some(reference) if is_pinned(reference) => return None,
        Some(reference) => format!("`{reference}`"),
        None => "the default branch".into(),
    };
    let trigger = if dependency.is_locked { "the next update of the lock file" } else { "each install" };
    let name = &dependency.added.package.name;
    let message = format!("`{name}` tracks {branch} of a git repository, so {trigger} uses its latest commit.");
    Some(Diagnostic {
        is_uncertain: dependency.is_locked,
        ..dependency.added.build_diagnostic("unpinned-git-dependency", message)
    })
}

/// Returns whether `reference` is a commit hash or a release tag, which ends in a version.
/// `1.x` and `release/1.2` are release branches.
fn is_pinned(reference: &str) -> bool {
    let reference = reference.trim_start_matches("commit=").trim_start_matches("tag=");
    let is_commit = reference.len() >= MIN_COMMIT_HASH_LENGTH && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
    let version = reference.trim_start_matches(|character: char| !character.is_ascii_digit());
    let is_branch =
        reference.ends_with(".x") || ["release/", "stable", "semver:"].iter().any(|marker| reference.contains(marker));
    is_commit || reference.starts_with("refs/tags/") || version.contains('.') && !is_branch
}
