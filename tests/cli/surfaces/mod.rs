//! API compatibility, and the packages that a change adds.

mod advisories;
mod compatibility;
mod gradle_files;
mod local_advisories;
mod lock_files;
mod mock_services;
mod privacy;
mod unknown_packages;

use crate::support::{CapturedOutput, Project};

type FileContents<'a> = &'a [(&'a str, &'a str)];

/// Audits a commit of `head` on top of `base`.
fn audit_change(base: FileContents<'_>, head: FileContents<'_>) -> CapturedOutput {
    let project = Project::with_files(base);
    project.commit_files(head);
    project.run_audit(&[])
}
