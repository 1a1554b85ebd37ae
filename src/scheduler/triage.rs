//! Decides whether each changed file is reviewed, skipped or elevated.

use crate::analysis::document::shell;
use crate::change::{Change, FileChange, FileContent, FileStatus, MAX_FILE_BYTES, Role, is_same_file_type};
use crate::config::{self, Policy};
use crate::paths::{get_directory, get_extension_or_name, join_path};
use crate::syntax::file_type::FileType;
use crate::text;
use crate::verdict::{LineRange, Side};

const CI_DIRECTORIES: &[&str] =
    &[".github/", ".gitea/", ".forgejo/", ".gitlab/", ".circleci/", ".buildkite/", ".woodpecker/", ".ci/", "ci/"];
const CI_FILES: &[&str] =
    &["gitlab-ci", "jenkinsfile", "azure-pipelines", "bitbucket-pipelines", ".travis", ".drone", ".woodpecker"];

pub enum Triage {
    Review,
    /// The file needs no review, for this reason.
    Skip(String),
    /// The file needs a review that no reviewer can give, for this reason.
    Elevate(String),
}

pub fn triage_file(file: &FileChange, policy: &Policy) -> Triage {
    if [Side::Base, Side::Head].iter().all(|side| policy.paths.exclude.matches(file.get_path_on(*side))) {
        return Triage::Skip("excluded by policy".into());
    }
    let file_type = FileType::from_path(&file.path);
    let is_program = file_type.is_source_code();
    let is_unedited =
        file.before.as_ref().zip(file.after.as_ref()).is_some_and(|(old, new)| old.content == new.content);
    match file.get_content() {
        Some(FileContent::Text(_)) if is_program && has_lone_carriage_return(file) => Triage::Elevate(
            "a lone carriage return, which a compiler may read as a line break that diffs do not show".into(),
        ),
        Some(FileContent::Text(_))
            if is_program && file.old_path.iter().any(|old| policy.paths.exclude.matches(old)) =>
        {
            Triage::Elevate("moved out of an excluded path, so its old lines were never reviewed".into())
        }
        Some(FileContent::Text(text)) if file_type == FileType::Asset && text.contains(char::REPLACEMENT_CHARACTER) => {
            Triage::Skip("binary".into())
        }
        Some(FileContent::Text(_)) | None => Triage::Review,
        Some(_) if is_unedited && file.old_path.is_none() => Triage::Skip(describe_unedited_file(file)),
        Some(FileContent::Symlink(_)) if file.get_status() == FileStatus::Deleted => {
            Triage::Skip("deleted symbolic link".into())
        }
        Some(FileContent::Symlink(target)) if is_program && !is_same_file_type(&file.path, target) => {
            Triage::Elevate(format!("symbolic link that makes a program of {}", text::mask_secrets(target)))
        }
        Some(FileContent::Symlink(target)) if links_into_product(file, target) => {
            Triage::Elevate(format!("symbolic link that makes product code of {}", text::mask_secrets(target)))
        }
        Some(FileContent::Symlink(target)) => {
            Triage::Skip(format!("symbolic link to {}, not followed", text::mask_secrets(target)))
        }
        Some(FileContent::Submodule(_)) if file.get_status() == FileStatus::Deleted => {
            Triage::Elevate("deleted submodule".into())
        }
        Some(FileContent::Submodule(commit)) => Triage::Elevate(format!("submodule, now at {commit:.10}")),
        Some(content) => triage_non_text_file(file, file_type, content, is_unedited),
    }
}

/// Whether `link` is a product path for code that the checks skip as a test or an example.
fn links_into_product(link: &FileChange, target: &str) -> bool {
    let target_path = join_path(get_directory(&link.path), target);
    let is_skipped = |path: &str| matches!(Role::from_path(path), Role::Test | Role::Example);
    let is_inert = matches!(FileType::from_path(&target_path), FileType::PlainText | FileType::Asset);
    link.get_role() == Role::Product
        && !is_inert
        && (is_skipped(&target_path) || is_skipped(&format!("{target_path}/")))
}

/// Triages binary content, and text that is too large to read.
fn triage_non_text_file(file: &FileChange, file_type: FileType, content: &FileContent, is_unedited: bool) -> Triage {
    let is_deleted = file.get_status() == FileStatus::Deleted;
    let is_executable = file.after.as_ref().is_some_and(|entry| entry.executable);
    let was_text = file.get_text(Side::Base).is_some_and(|text| !text.is_empty());
    let is_test_data = file.get_role() == Role::Test && !is_executable && !was_text;
    let is_inert = match file_type {
        FileType::Asset => true,
        FileType::Archive | FileType::Unknown => is_test_data && matches!(content, FileContent::Binary(_)),
        FileType::PlainText => is_deleted || is_unedited,
        _ => false,
    };
    match (content, file_type) {
        _ if is_inert && is_deleted => Triage::Skip("deleted, and not text".into()),
        _ if is_inert && is_unedited => Triage::Skip(describe_unedited_file(file)),
        _ if is_inert => Triage::Skip("binary".into()),
        (_, FileType::Executable) => Triage::Elevate("compiled code, which no reviewer can read".into()),
        (_, FileType::Archive) => Triage::Elevate("an archive, whose contents no reviewer can read".into()),
        (FileContent::TooLarge(_), _) => Triage::Elevate(format!("over {} MiB", MAX_FILE_BYTES >> 20)),
        (_, FileType::Unknown) => Triage::Elevate("binary file of an unknown type".into()),
        _ => Triage::Elevate("binary content where text was expected".into()),
    }
}

fn has_lone_carriage_return(file: &FileChange) -> bool {
    let lines = file.get_text(Side::Head).filter(|text| text.contains('\r')).into_iter().flat_map(|text| text.lines());
    (1..).zip(lines).any(|(line_number, line)| {
        line.trim_end().contains('\r') && file.changes_lines(Side::Head, LineRange::from_line(line_number))
    })
}

/// Describes the change to a file that has no hunks.
pub fn describe_unedited_file(file: &FileChange) -> String {
    let executable = [&file.before, &file.after].map(|side| side.as_ref().map(|entry| entry.executable));
    match (&file.old_path, executable) {
        (Some(old_path), _) => format!("renamed from {old_path}, unedited"),
        (_, [Some(false), Some(true)]) => "mode change only, now executable".into(),
        (_, [Some(true), Some(false)]) => "mode change only, no longer executable".into(),
        (_, [Some(_), Some(_)]) => "line ends or encoding only".into(),
        _ => "empty file".into(),
    }
}

/// Explains why only a model or a command can review the change to this file. `None` when the built-in checks
/// suffice, or when policy accepts text checks for its language.
pub fn find_unsupported_reason(file: &FileChange, policy: &Policy) -> Option<String> {
    // Base counts too: deleting code, or the `#!` line that shows it, is a change to code.
    let (language, problem) =
        [Side::Head, Side::Base].into_iter().find_map(|side| find_unsupported_code(file, side))?;
    let is_accepted = policy.paths.text_only_languages.iter().any(|accepted| accepted.eq_ignore_ascii_case(&language));
    (!is_accepted).then(|| format!("{problem}, and no model reviewed it"))
}

/// Returns the language of the changed code that no check analyses, and a description of the problem.
fn find_unsupported_code(file: &FileChange, side: Side) -> Option<(String, String)> {
    let path = file.get_path_on(side);
    let text = file.get_text(side).filter(|text| !text.trim().is_empty())?;
    let is_test_data = file.get_role_on(side) == Role::Test;
    match FileType::from_contents(path, text) {
        FileType::Supported(_) | FileType::Template(_) | FileType::PlainText | FileType::Asset => None,
        FileType::Shell => {
            let error = shell::find_syntax_error(text)?;
            // An error on base matters only if the script is deleted.
            let is_affected = file.changes_lines(side, error.lines) && (side.is_head() || file.after.is_none());
            let problem = format!("changed lines do not parse as shell, from line {}", error.lines.start);
            is_affected.then(|| ("Shell".into(), problem))
        }
        script @ FileType::Script(_) if script.is_analyzed() => None,
        FileType::Unsupported(language) => Some((language.into(), format!("{language} has no built-in checks"))),
        FileType::Script(language) => Some((
            language.into(),
            format!("no built-in check reads a script that only its #! line marks as {language}"),
        )),
        FileType::Markup(_) | FileType::Archive | FileType::Unknown if is_test_data => None,
        FileType::Markup(markup) => {
            let [old_code, new_code] = [Side::Base, Side::Head]
                .map(|side| file.get_text(side).map(|text| markup.extract_code(text)).unwrap_or_default());
            let is_code_changed = old_code != new_code || !new_code.is_empty() && file.old_path.is_some();
            let problem = format!("no built-in check reads the code embedded in {}", markup.language);
            is_code_changed.then(|| (markup.language.into(), problem))
        }
        FileType::Executable | FileType::Archive | FileType::Unknown => {
            let extension = get_extension_or_name(path);
            Some((extension.into(), format!("the file type `{extension}` is not known to be free of code")))
        }
    }
}

/// Explains why the file elevates although it is reviewed: a patch gave only its hunks.
pub fn find_missing_context(file: &FileChange) -> Option<String> {
    let is_code = !matches!(FileType::from_path(&file.path), FileType::PlainText | FileType::Asset);
    let is_copy_without_source = file.before.is_none();
    (file.hunks_only && (is_code || is_copy_without_source))
        .then(|| "only the patch's hunks were available, not the whole file".into())
}

/// Lists the changed files that always need a human review.
pub fn describe_reserved_files(change: &Change, policy: &Policy) -> Option<String> {
    let paths: Vec<_> = change.files.iter().filter(|file| is_reserved(file, policy)).map(|file| &file.path).collect();
    (!paths.is_empty()).then(|| format!("Reserved for human review: {}", text::format_truncated_list(&paths, 5)))
}

/// Also true when `file` moves away from a reserved path.
pub fn is_reserved(file: &FileChange, policy: &Policy) -> bool {
    [Side::Base, Side::Head].into_iter().any(|side| {
        let path = file.get_path_on(side);
        let lower = path.to_lowercase();
        let is_ci = (CI_DIRECTORIES.iter().any(|directory| lower.starts_with(directory))
            || CI_FILES.iter().any(|name| lower.contains(name)))
            && !lower.ends_with(".md")
            && (file.is_text() || FileType::from_path(path) != FileType::Asset);
        let names_tribunal = |text: &str| text.to_lowercase().contains("tribunal");
        let may_run_tribunal = || {
            file.hunks_only
                || !file.is_text()
                || names_tribunal(path)
                || file.get_text(side).is_some_and(|text| names_tribunal(text))
        };
        lower.split('/').next() == Some(config::CONFIG_DIRECTORY)
            || policy.paths.reserved.matches(path)
            || is_ci && may_run_tribunal()
    })
}
