//! Splits repository paths into directories and module names.

/// File stems that do not identify a module.
const GENERIC_STEMS: [&str; 3] = ["__init__", "index", "mod"];

/// Returns the directories above `path`, root first, as prefixes: an empty string, `a/` and `a/b/` for `a/b/c.py`.
pub fn list_parent_directories(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(offset, _)| &path[..=offset]))
}

/// Returns the file stem of `path`, or the name of its directory if the stem is in `GENERIC_STEMS`.
pub fn get_module_name(path: &str) -> &str {
    let mut stems = path.rsplit('/').filter_map(|component| component.split('.').find(|part| !part.is_empty()));
    stems.find(|stem| !GENERIC_STEMS.contains(stem)).unwrap_or(path)
}
