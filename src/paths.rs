//! Operations on repository paths, which are relative and use `/` on every platform.

pub fn get_file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns the directory that holds `path`, or `""` at the root.
pub fn get_directory(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Returns the file name up to its first dot.
pub fn get_stem(path: &str) -> &str {
    get_file_name(path).split('.').next().unwrap_or_default()
}

/// Returns the file name from its last dot, or all of it if it has none.
pub fn get_extension_or_name(path: &str) -> &str {
    let name = get_file_name(path);
    name.rfind('.').map_or(name, |index| &name[index..])
}

/// Returns the directories above `path`, from the nearest to the root.
pub fn list_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(get_directory(path)), |directory| {
        (!directory.is_empty()).then(|| get_directory(directory))
    })
}

/// Joins `path` to `directory` and resolves `.` and `..`. A path that leaves the repository keeps its `..`.
pub fn join_path(directory: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in directory.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Returns the number of leading directories that `left` and `right` have in common.
pub fn count_shared_directories(left: &str, right: &str) -> usize {
    get_directory(left)
        .split('/')
        .zip(get_directory(right).split('/'))
        .take_while(|(left, right)| left == right)
        .count()
}

/// Returns the first of `paths` that shares the most directories with `origin`.
pub fn find_nearest_path(paths: Vec<String>, origin: &str) -> Option<String> {
    paths.into_iter().rev().max_by_key(|path| count_shared_directories(path, origin))
}
