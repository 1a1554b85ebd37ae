//! Saves a reproduction test as a shell script that the user can run.

use std::fs;

use super::runner::normalize_test_path;
use crate::engines::task::AuditContext;
use crate::error::FileError;
use crate::record::Issue;
use crate::verdict::Reproduction;
use crate::{store, text};

/// Moves an existing `$file` to a temporary directory, and restores it when the script exits.
const BACKUP_COMMANDS: &str = r#"mkdir -p "$(dirname "$file")" && aside=$(mktemp -d) || exit
[ ! -e "$file" ] && [ ! -L "$file" ] || mv "$file" "$aside/" || exit
trap 'rm -f "$file"; mv "$aside/${file##*/}" "$file" 2>/dev/null; rmdir "$aside"' EXIT
trap 'exit 130' HUP INT TERM
"#;

/// Saves a script that writes `test`, runs it and restores the previous file. Returns the command that runs the script.
///
/// The test is not saved under its own name, because the project's runner would discover it in the results directory.
pub fn save_script(context: &AuditContext, issue: &Issue, test: &Reproduction) -> Result<String, FileError> {
    let directory = context.records_directory.join("reproductions");
    let script_path = directory.join(format!("{}.sh", issue.id));
    fs::create_dir_all(&directory).map_err(FileError::wrap_io("create", &directory))?;
    store::write_atomically(&script_path, context.change.mask(&format_script(test)))?;

    let root = context.change.head.get_stored_commit().map(|(repository, _)| repository.root());
    let absolute_path = std::path::absolute(&script_path).unwrap_or(script_path);
    let displayed_path = root.and_then(|root| absolute_path.strip_prefix(root).ok()).unwrap_or(&absolute_path);
    Ok(format!("sh {}", quote_argument(&displayed_path.to_string_lossy())))
}

fn format_script(test: &Reproduction) -> String {
    let test_path = quote_argument(&format!("./{}", normalize_test_path(test)));
    let delimiter = format!("END_{}", &text::compute_digest([&test.content])[..12]);
    let content = test.content.trim_end_matches('\n');
    let command = &test.command;
    format!(
        "# Run this from the repository root. Read it first: a reviewer wrote it, and it runs without a sandbox.\n\
         file={test_path}\n{BACKUP_COMMANDS}cat > \"$file\" <<'{delimiter}'\n{content}\n{delimiter}\n(\n{command}\n)\n"
    )
}

fn quote_argument(argument: &str) -> String {
    shlex::try_quote(&argument.replace('\0', "")).unwrap_or_default().into_owned()
}
