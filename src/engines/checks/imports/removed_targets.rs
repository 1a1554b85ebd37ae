//! Finds the unchanged imports of files that a change deletes or renames.

use std::collections::{BTreeMap, BTreeSet};

use super::baseline::select_nearest;
use super::{UNRESOLVED_IMPORT, is_checked};
use crate::analysis::index::imports::{DefectKind, ImportResolver, get_import_profile};
use crate::change::{FileChange, FileStatus};
use crate::engines::checks::Diagnostic;
use crate::engines::task::ReviewTask;
use crate::paths::{get_directory, get_file_name, get_stem};
use crate::syntax::Language;
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

/// The maximum number of files that are parsed for each name of a removed file.
const MAX_IMPORTERS: usize = 100;
const MAX_IMPORTERS_IN_MESSAGE: usize = 3;

/// The path and line of an import.
type ImportLocation = (String, u32);

/// Returns one diagnostic for each removed path that is still imported, unless `reported_lines` has every importer.
pub fn check_removed_files(
    task: &ReviewTask,
    base: &ImportResolver<'_>,
    head: &ImportResolver<'_>,
    reported_lines: &BTreeSet<ImportLocation>,
) -> Vec<Diagnostic> {
    let is_removed = |file: &&FileChange| matches!(file.get_status(), FileStatus::Deleted | FileStatus::Renamed);
    let mut searches = BTreeMap::new();
    for file in task.files.iter().map(|file| &**file).filter(is_removed) {
        let path = file.get_path_on(Side::Base);
        for language in list_importing_languages(path) {
            for word in list_import_words(head, path) {
                searches.entry((language, word)).or_insert_with(Vec::new).push(file);
            }
        }
    }

    let mut importers_by_target: BTreeMap<String, (&FileChange, BTreeSet<ImportLocation>)> = BTreeMap::new();
    for ((language, word), files) in searches {
        for (target, location) in find_broken_imports(base, head, language, word, &files[0].path) {
            let is_target = |file: &&&FileChange| file.get_path_on(Side::Base).starts_with(&target);
            let file = *files.iter().find(is_target).unwrap_or(&files[0]);
            importers_by_target.entry(target).or_insert((file, BTreeSet::new())).1.insert(location);
        }
    }

    let is_reported =
        |(path, _): &ImportLocation| reported_lines.iter().any(|(reported_path, _)| reported_path == path);
    let unreported = importers_by_target.into_values().filter(|(_, importers)| !importers.iter().all(is_reported));
    unreported.map(|(file, importers)| build_diagnostic(file, importers)).collect()
}

/// Returns the language families whose code can import the file at `path`.
fn list_importing_languages(path: &str) -> BTreeSet<Language> {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let imports_asset = |language: &Language| {
        let profile = language.get_definition().adapter.get_import_profile();
        profile.is_some_and(|profile| profile.asset_extensions.contains(&extension))
    };
    let languages = Language::ALL.into_iter().filter(imports_asset).chain(Language::from_module_path(path));
    languages.map(Language::get_family).collect()
}

/// Returns the words by which an import can name the file at `path`: its stem, and the name of its directory if the
/// file stands for it or was the last one in it.
fn list_import_words<'p>(head: &ImportResolver<'_>, path: &'p str) -> Vec<&'p str> {
    const DIRECTORY_STEMS: &[&str] = &["index", "__init__", "mod"];

    let directory = get_directory(path);
    let names_directory = DIRECTORY_STEMS.contains(&get_stem(path)) || !head.get_tree().has_entry(directory);
    let words = [Some(get_stem(path)), names_directory.then(|| get_file_name(directory))];
    words.into_iter().flatten().filter(|word| !word.is_empty()).collect()
}

/// Returns the missing path and the location of each unchanged import that has `word` and resolves only on base.
fn find_broken_imports(
    base: &ImportResolver<'_>,
    head: &ImportResolver<'_>,
    language: Language,
    word: &str,
    removed_path: &str,
) -> Vec<(String, ImportLocation)> {
    let change = &head.revision.codebase.change;
    let may_import = |path: &str, text: &str| {
        let keywords = get_import_profile(path).map_or(&[][..], |profile| profile.keywords);
        let is_moved = change.find_file(path).is_some_and(|file| file.get_status() != FileStatus::Modified);
        let mut lines = text.lines().filter(|line| line.contains(word));
        is_checked(change, path) && !is_moved && lines.any(|line| keywords.iter().any(|keyword| line.contains(keyword)))
    };
    let files = head.get_tree().find_files_with_word(language, word);
    let paths = files.iter().filter(|(path, text)| may_import(path, text)).map(|(path, _)| &**path);

    let mut broken_imports = Vec::new();
    for path in select_nearest(paths, removed_path, MAX_IMPORTERS) {
        let changed_imports = match change.find_file(path) {
            Some(file) => head.list_imports(path, |lines| file.changes_lines(Side::Head, lines)),
            None => Vec::new(),
        };
        for import in head.list_imports(path, |_| true) {
            let has_word = import.module.contains(word) || import.name.as_deref() == Some(word);
            if has_word
                && !changed_imports.iter().any(|changed| changed.line == import.line)
                && let Some(defect) = head.check_import(path, &import)
                && defect.kind == DefectKind::MissingModule
                && defect.is_certain
                && base.check_import(path, &import).is_none()
                && !head.is_generated_file(path)
            {
                broken_imports.push((defect.target, (path.to_owned(), import.line)));
            }
        }
    }
    broken_imports
}

fn build_diagnostic(file: &FileChange, importers: BTreeSet<ImportLocation>) -> Diagnostic {
    let labels: Vec<_> = importers.iter().map(|(path, line)| format!("{path}:{line}")).collect();
    let message = format!(
        "`{}` is {}, but is still imported at {}.",
        file.get_path_on(Side::Base),
        if file.after.is_some() { "renamed" } else { "deleted" },
        text::format_truncated_list(&labels, MAX_IMPORTERS_IN_MESSAGE)
    );
    let build_location = |(file_path, line)| RelatedLocation { file_path, line, note: "still imported here".into() };
    Diagnostic {
        related: importers.into_iter().map(build_location).collect(),
        symbol: Some(get_stem(&file.path).into()),
        ..Diagnostic::new(UNRESOLVED_IMPORT, &file.path, Side::Base, LineRange::from_line(1), message)
    }
}
