//! Finds the packages that a change adds or upgrades.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{DependencyFile, DependencyFormat, ParseResult};
use super::package::{Ecosystem, Package, PackageId, PackageSource};
use super::privacy::{PrivacySettings, Visibility};
use crate::change::{Change, FileChange};
use crate::engines::checks::Diagnostic;
use crate::engines::task::{AuditContext, ReviewTask};
use crate::verdict::{LineRange, Side, SkippedFile};

/// The maximum number of lines from a package's name down to its version in a lock file.
const MAX_NAME_DISTANCE: usize = 3;

/// Every version of each package on base, keyed by ecosystem and name.
type BasePackages = BTreeMap<(Ecosystem, String), Vec<Package>>;

/// A package, or a version of one, that base does not have.
#[derive(Clone)]
pub struct AddedPackage<'a> {
    pub file: &'a FileChange,
    pub package: Package,
    /// The other versions of the package on base.
    pub previous_versions: Vec<Package>,
    pub visibility: Visibility,
}

/// A manifest entry whose git source is new or changed.
pub struct GitDependency<'a> {
    pub added: AddedPackage<'a>,
    /// The branch, tag or commit. `None` for the default branch.
    pub reference: Option<String>,
    pub is_locked: bool,
}

#[derive(Default)]
pub struct DependencyChanges<'a> {
    pub packages: Vec<AddedPackage<'a>>,
    /// The packages that a handwritten manifest declares and that base has in no version.
    pub declared_packages: Vec<AddedPackage<'a>>,
    pub git_dependencies: Vec<GitDependency<'a>>,
    pub unreadable_files: Vec<SkippedFile>,
}

impl<'a> DependencyChanges<'a> {
    pub fn from_task(task: &'a ReviewTask) -> Self {
        let context = &*task.context;
        let base_packages = collect_base_packages(&context.change);
        let mut changes = Self::default();
        for file in &task.files {
            match parse_file(&context.change, file, Side::Head) {
                Some((format, Ok(packages))) => changes.add_file(context, file, format, packages, &base_packages),
                Some((_, Err(error))) => {
                    let reason = format!("its packages could not be read: {error}");
                    changes.unreadable_files.push(SkippedFile { file_path: file.path.clone(), reason });
                }
                None => {}
            }
        }

        let mut seen_ids: BTreeSet<PackageId> = BTreeSet::new();
        changes.packages.retain(|added| seen_ids.insert(added.package.get_id()));
        changes
    }

    /// Adds those of `packages`, the contents of `file` on head, that are not in `base_packages`.
    fn add_file(
        &mut self,
        context: &AuditContext,
        file: &'a FileChange,
        format: DependencyFormat,
        mut packages: Vec<Package>,
        base_packages: &BasePackages,
    ) {
        let get_base_versions = |package: &Package| {
            base_packages.get(&(package.ecosystem, package.name.clone())).map_or(&[][..], Vec::as_slice)
        };
        packages.retain(|package| !get_base_versions(package).iter().any(|base| is_unchanged(base, package, format)));
        // When a package is listed twice, its production entry must come first to survive deduplication.
        packages.sort_by_key(|package| package.is_dev);
        let Some(ecosystem) = packages.first().map(|package| package.ecosystem) else { return };

        let change = &*context.change;
        let is_locked = format.has_lock_file(change, Side::Head, &file.path);
        let head_file = DependencyFile { change, side: Side::Head, path: &file.path, text: "" };
        let settings = PrivacySettings::from_file(head_file, ecosystem, &context.config.policy.dependencies);
        for package in packages {
            let visibility = settings.get_visibility(&package);
            // The previous versions of a public package are sent to services too, so they must be public as well.
            let is_comparable = |base: &&Package| {
                base.is_release() && (visibility != Visibility::Public || settings.get_visibility(base) == visibility)
            };
            let previous_versions = get_base_versions(&package).iter().filter(is_comparable).cloned().collect();
            let added = AddedPackage { file, package, previous_versions, visibility };

            if !format.is_lock_file
                && let PackageSource::Git(reference) = &added.package.source
            {
                self.git_dependencies.push(GitDependency {
                    added: added.clone(),
                    reference: reference.clone(),
                    is_locked,
                });
            }
            // `go.mod` and `pom.xml` pin versions like a lock file, but people write them.
            let is_handwritten = !format.is_lock_file || matches!(ecosystem, Ecosystem::Go | Ecosystem::Maven);
            if is_handwritten && get_base_versions(&added.package).is_empty() {
                self.declared_packages.push(added.clone());
            }
            if !is_locked {
                self.packages.push(added);
            }
        }
    }
}

/// Reads base's version of every changed file, so that a package that moves between files does not count as added.
fn collect_base_packages(change: &Change) -> BasePackages {
    let mut base_packages = BasePackages::new();
    for file in &change.files {
        let Some((_, Ok(packages))) = parse_file(change, file, Side::Base) else { continue };
        for package in packages {
            base_packages.entry((package.ecosystem, package.name.clone())).or_default().push(package);
        }
    }
    base_packages
}

/// Returns `None` when `file` is not a supported dependency file on `side`.
fn parse_file(change: &Change, file: &FileChange, side: Side) -> Option<(DependencyFormat, ParseResult)> {
    let path = file.get_path_on(side);
    let text = file.get_text(side)?;
    let format = DependencyFormat::from_path(path, file.get_role_on(side))?;
    let packages = if file.hunks_only && !path.ends_with(".txt") {
        Err("the patch contains only part of the file".into())
    } else if text.trim().is_empty() {
        Ok(Vec::new())
    } else {
        (format.parser)(DependencyFile { change, side, path, text: &text.replace('\r', "\n") })
    };
    Some((format, packages))
}

/// Compares the git dependencies of a manifest by source, and all other packages by version.
fn is_unchanged(base: &Package, head: &Package, format: DependencyFormat) -> bool {
    if matches!(head.source, PackageSource::Git(_)) && !format.is_lock_file {
        base.source == head.source
    } else {
        base.version == head.version && base.is_release() == head.is_release()
    }
}

impl AddedPackage<'_> {
    /// Returns whether the package's name may be sent to a service.
    pub fn is_public(&self) -> bool {
        self.visibility == Visibility::Public
    }

    pub fn build_diagnostic(&self, rule_id: &str, message: String) -> Diagnostic {
        let diagnostic =
            Diagnostic::new(rule_id, &self.file.path, Side::Head, LineRange::from_line(self.find_line()), message);
        Diagnostic { symbol: Some(self.package.name.clone()), ..diagnostic }
    }

    /// Returns the number of the line that best matches the package, because the parsers keep no positions.
    fn find_line(&self) -> u32 {
        let Package { ecosystem, name, version, .. } = &self.package;
        let lines: Vec<_> = self.file.get_text(Side::Head).map_or("", |text| &**text).lines().collect();

        let short_name = name.rsplit([':', '/']).next().unwrap_or(name);
        let is_separator = |character: char| !character.is_alphanumeric() && !matches!(character, '-' | '_' | '.');
        let contains_name = |line: &&str| {
            line.split(is_separator).any(|word| ecosystem.normalize_name(word.trim_end_matches(".git")) == short_name)
        };
        let has_name_above =
            |index: &usize| lines[index.saturating_sub(MAX_NAME_DISTANCE)..*index].iter().any(contains_name);

        let added_indexes =
            self.file.get_hunks().iter().flat_map(|hunk| hunk.added.clone()).map(|line| line as usize - 1);
        let mut version_indexes =
            added_indexes.filter(|index| lines.get(*index).is_some_and(|line| line.contains(version.as_str())));
        let best_index = version_indexes
            .clone()
            .find(|index| contains_name(&lines[*index]))
            .or_else(|| version_indexes.clone().find(has_name_above))
            .or_else(|| version_indexes.next())
            .or_else(|| lines.iter().position(contains_name));
        best_index.unwrap_or(0) as u32 + 1
    }
}
