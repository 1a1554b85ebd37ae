//! Formats the notices that list which packages changed and which were not checked.

use std::collections::BTreeMap;

use super::changes::AddedPackage;
use super::files;
use super::privacy::Visibility;
use crate::engines::task::ReviewTask;
use crate::text;

const MAX_LISTED_NAMES: usize = 5;

/// Returns the count and the names of `packages`, as in `2 packages (a 1.0, b 2.0)`.
pub fn format_package_list(packages: &[&AddedPackage<'_>]) -> String {
    let names: Vec<_> = packages.iter().map(|added| added.package.to_string()).collect();
    format!(
        "{} ({})",
        text::format_count(names.len(), "package"),
        text::format_truncated_list(&names, MAX_LISTED_NAMES)
    )
}

/// Returns one notice for the new `packages` and one for those whose version changes.
pub fn describe_changed_packages(packages: &[AddedPackage<'_>]) -> Vec<String> {
    let (new_packages, updated_packages): (Vec<_>, Vec<_>) =
        packages.iter().partition(|added| added.previous_versions.is_empty());
    [("adds", new_packages), ("changes the version of", updated_packages)]
        .into_iter()
        .filter(|(_, group)| !group.is_empty())
        .map(|(verb, group)| format!("The change {verb} {}.", format_package_list(&group)))
        .collect()
}

/// Returns notices that say why `packages` were not sent to a service. `subject` is `Advisories` or `Licenses`.
pub fn describe_private_packages(subject: &str, packages: &[&AddedPackage<'_>]) -> Vec<String> {
    let mut packages_by_visibility: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for added in packages {
        packages_by_visibility.entry(&added.visibility).or_default().push(*added);
    }

    let format_notice = |(visibility, group): (&Visibility, Vec<_>)| {
        let reason = match visibility {
            Visibility::Unlisted(host) => format!(
                "from `{host}`. If that registry is public, add `public-registries = [\"{host}\"]` under [dependencies]"
            ),
            _ => "that may be private".into(),
        };
        format!("{subject} were not checked for {} {reason}.", format_package_list(&group))
    };
    packages_by_visibility.into_iter().map(format_notice).collect()
}

/// Returns a notice that names the files of `task` that belong to an unsupported package manager.
pub fn describe_unsupported_files(task: &ReviewTask) -> Option<String> {
    let head_files = task.files.iter().filter(|file| file.after.is_some());
    let unsupported_files = head_files.filter(|file| files::is_unsupported_format(&file.path, file.get_role()));
    let paths: Vec<_> = unsupported_files.map(|file| format!("`{}`", file.path)).collect();
    if paths.is_empty() {
        return None;
    }
    let path_list = text::format_truncated_list(&paths, MAX_LISTED_NAMES);
    Some(format!("Advisories were not checked for {path_list}: the format is not supported."))
}
