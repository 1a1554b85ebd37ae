//! `tribunal debug`: prints the intermediate forms of the analysis, for people who work on Tribunal or on rules.

use std::io::{Error, ErrorKind};
use std::path::{Path, PathBuf};

use super::{CommandResult, checkout_config, get_current_directory, output};
use crate::analysis::index::is_vendored;
use crate::change::{Change, Repository, Tree};
use crate::engines::checks::{self, RuleSet};
use crate::engines::task::{AuditContext, Permissions};
use crate::error::FileError;
use crate::paths::get_extension_or_name;
use crate::syntax::file_type::{FileType, find_embedded_code};
use crate::syntax::{Language, ParsedFile};
use crate::text;

#[derive(Debug, clap::Subcommand)]
pub enum DebugCommand {
    /// Print the intermediate representation of a file in the working tree
    Ir {
        /// The source file
        file: PathBuf,
    },
    /// Print the data flow summary of each function in a file in the working tree
    Summary {
        /// The source file
        file: PathBuf,
    },
    /// Print the routes that a file in the working tree declares or handles, with their guards
    Routes {
        /// The source file
        file: PathBuf,
    },
    /// Print the first line that does not parse in each file of HEAD, and a count for each extension
    Errors,
}

impl DebugCommand {
    pub fn run_command(self) -> CommandResult {
        let repository = Repository::discover(&get_current_directory()?)?;
        let (Self::Ir { file } | Self::Summary { file } | Self::Routes { file }) = &self else {
            return print_syntax_errors(&repository);
        };
        let path = convert_to_repository_path(&repository, file)?;
        let change = Change::from_working_tree(&repository, Some("HEAD"), Path::new(crate::store::DEFAULT_DIRECTORY))?;
        let context =
            AuditContext::new(change, checkout_config::load_config(None)?, Permissions::default(), PathBuf::new());

        let text = match self {
            Self::Ir { .. } => checks::format_ir(&context, &path),
            Self::Routes { .. } => checks::format_routes(&context, &path),
            _ => RuleSet::load(&context.config)?.format_summaries(&context, &path),
        };
        let cause = Error::new(ErrorKind::Unsupported, "it is not source code that git tracks and Tribunal can parse");
        output::print_result(&text.ok_or_else(|| FileError::wrap_io("analyze", file)(cause))?)?;
        Ok(0)
    }
}

fn print_syntax_errors(repository: &Repository) -> CommandResult {
    let find_error = |path: &str, text: &str| {
        let embedded = find_embedded_code(path, text).and_then(|(language, code)| ParsedFile::new(language, &code));
        let trees: Vec<_> = ParsedFile::from_file(path, text).into_iter().chain(embedded).collect();
        let error = trees.iter().find_map(|tree| {
            let line = tree.list_error_ranges().first()?.start;
            let code = tree.source().lines().nth(line as usize - 1).unwrap_or_default();
            Some(format!("{path}:{line}: {}\n", text::truncate_text(&text::mask_secrets(code.trim()), 160)))
        });
        (!trees.is_empty()).then(|| (get_extension_or_name(path).to_owned(), error))
    };
    let mut results = Tree::from_commit(repository, "HEAD").scan_texts(
        |path| {
            !is_vendored(path)
                && (Language::from_code_path(path).is_some() || FileType::from_path(path) == FileType::Unknown)
        },
        find_error,
    )?;
    results.sort();

    let mut report: String = results.iter().filter_map(|(_, error)| error.as_deref()).collect();
    for files in results.chunk_by(|left, right| left.0 == right.0) {
        let error_count = files.iter().filter(|(_, error)| error.is_some()).count();
        report += &format!("{}: {error_count} of {} do not parse\n", files[0].0, files.len());
    }
    output::print_result(&text::escape_terminal(&report))?;
    Ok(0)
}

fn convert_to_repository_path(repository: &Repository, file: &Path) -> Result<String, FileError> {
    let root = repository.root().canonicalize().map_err(FileError::wrap_io("read", repository.root()))?;
    let absolute = file.canonicalize().map_err(FileError::wrap_io("read", file))?;
    Ok(absolute.strip_prefix(root).unwrap_or(&absolute).to_string_lossy().replace('\\', "/"))
}
