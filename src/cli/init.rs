//! `tribunal init`.

use std::fmt::Write;

use super::{CommandResult, get_current_directory, output};
use crate::change::{Change, Repository};
use crate::forge::{Environment, Error, ForgeKind, RepositoryLocation};
use crate::store;
use crate::workflows::setup::init;

#[derive(Debug, clap::Args)]
pub struct InitArguments {
    /// The forge to write the CI files for, if it cannot be detected from the git remote
    #[arg(long, value_enum)]
    forge: Option<ForgeKind>,
    #[command(flatten)]
    options: init::Options,
}

impl InitArguments {
    pub fn run_command(self) -> CommandResult {
        let repository = Repository::discover(&get_current_directory()?)?;
        let root = repository.root();
        let forge = self.forge.map_or_else(|| detect_forge(&repository), Ok)?;
        let base = repository.resolve_commit("HEAD").ok();
        let tree = Change::from_working_tree(&repository, base.as_deref(), &root.join(store::DEFAULT_DIRECTORY))?.head;
        let plan = init::build_plan(&tree, forge, &self.options)?;

        let mut report = String::new();
        for (path, content) in &plan.files {
            if init::write_new_file(&root.join(path), content)? {
                let _ = writeln!(report, "Wrote {path}");
            } else {
                let _ = writeln!(report, "Kept {path}, which already exists");
            }
        }

        report.push_str("\nNext:\n");
        for (number, step) in (1..).zip(&plan.steps) {
            let _ = writeln!(report, "  {number}. {step}");
        }
        output::print_wrapped_text(&report)?;
        Ok(0)
    }
}

/// Detects the forge from the remotes of `repository`. Defaults to GitHub if no remote is on a forge.
fn detect_forge(repository: &Repository) -> Result<ForgeKind, Error> {
    match RepositoryLocation::find(None, &repository.list_remotes(), &Environment::from_process()) {
        Err(Error::NoRepository) => {
            output::print_message(
                "note",
                "no remote is on a forge, so the CI files are for GitHub; --forge selects another",
            );
            Ok(ForgeKind::Github)
        }
        result => result.map(|location| location.kind),
    }
}
