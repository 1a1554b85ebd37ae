//! Runs commands and reproduction tests on snapshots of the repository.

use crate::change::TreeSnapshot;
use crate::engines::dynamic::{self, TestRun, TestSuite};
use crate::engines::task::AuditContext;
use crate::sandbox;
use crate::verdict::Reproduction;

pub struct ReproductionRunner<'a> {
    pub context: &'a AuditContext,
    options: &'a dynamic::DynamicOptions,
    pub head: TreeSnapshot,
}

impl<'a> ReproductionRunner<'a> {
    /// Returns `None` if running the change's code is not permitted, or if head is not fully available.
    pub fn new(context: &'a AuditContext, options: &'a dynamic::DynamicOptions) -> Option<Self> {
        if !options.can_run_code(context) || !dynamic::has_full_tree(context) {
            return None;
        }
        Some(Self { context, options, head: context.change.head.to_snapshot().ok()? })
    }

    /// Returns the command that runs the project's own tests, if one is configured.
    pub fn get_test_command(&self) -> Option<&str> {
        self.options.get_test_command(self.context)
    }

    pub async fn run_command(&self, command: &str, snapshot: &TreeSnapshot) -> Result<TestRun, sandbox::Error> {
        TestSuite::new(self.context, self.options, command)?.run_tests(snapshot).await
    }

    /// Adds `test` to a copy of `snapshot`, and runs it there.
    pub async fn run_test(&self, test: &Reproduction, snapshot: &TreeSnapshot) -> Result<TestRun, sandbox::Error> {
        self.run_command(&test.command, &replace_file(snapshot, &normalize_test_path(test), &test.content)).await
    }
}

/// Returns a copy of `snapshot` in which the file at `path` has `content`.
pub fn replace_file(snapshot: &TreeSnapshot, path: &str, content: &str) -> TreeSnapshot {
    let mut copy = snapshot.clone();
    copy.insert_file(path, content);
    copy
}

/// Returns the path of `test` with forward slashes and without a leading `./`.
pub fn normalize_test_path(test: &Reproduction) -> String {
    test.file_path.trim().replace('\\', "/").trim_start_matches("./").to_owned()
}
