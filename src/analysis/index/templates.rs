//! Finds a template by the name under which code renders it.

use super::codebase::SourceTree;
use crate::analysis::template::{OutputKind, TemplateSyntax, is_template};
use crate::paths::{count_shared_directories, get_directory, get_file_name, get_stem};

impl SourceTree<'_> {
    /// Returns the template that `name` means in the file `origin`.
    ///
    /// A name may omit the extension, the underscore of a partial and leading directories, and may have dots for slashes.
    pub fn find_template(self, name: &str, origin: &str) -> Option<String> {
        let name = name.rsplit(':').next().unwrap_or(name).trim_start_matches(['~', '.', '/']);
        let has_extension = is_template(name);
        let relative_path = if has_extension { name.to_owned() } else { name.replace('.', "/") };
        let (stem, directory) = (get_stem(&relative_path), get_directory(&relative_path));

        let has_name = |file_name: &str| match has_extension {
            true => file_name == get_file_name(&relative_path),
            false => [file_name, file_name.trim_start_matches('_')]
                .iter()
                .any(|own| get_stem(own).eq_ignore_ascii_case(stem)),
        };
        let mut paths = self.find_files_by_name(|file_name| has_name(file_name) && is_rendered(file_name));
        let directory_suffix = format!("/{directory}").to_lowercase();
        paths.retain(|path| {
            directory.is_empty() || format!("/{}", get_directory(path)).to_lowercase().ends_with(&directory_suffix)
        });

        // The templates of a controller are in a directory that has its name.
        let is_own = |path: &str| get_stem(origin).starts_with(get_file_name(get_directory(path)));
        let rank_path =
            |path: &String| (count_shared_directories(path, origin), is_own(path), std::cmp::Reverse(path.len()));
        paths.into_iter().rev().max_by_key(rank_path)
    }
}

/// Returns true if a file with this name may be a template that server code renders as a page.
fn is_rendered(path: &str) -> bool {
    TemplateSyntax::list_candidates(path).any(|syntax| !syntax.is_component && syntax.output == OutputKind::Html)
}
