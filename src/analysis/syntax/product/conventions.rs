//! What test runners, build tools and web frameworks make of a file without any import of it.

use super::get_profile;
use crate::change::Role;
use crate::paths::{get_directory, get_file_name, get_stem};
use crate::syntax::file_type::FileType;

/// Directories whose files a framework loads whatever they are called.
const AUTOLOADED_DIRECTORIES: &[&str] = &["migrations", "migration", "migrate", "commands", "templatetags"];
/// Directories whose templates and pages a framework renders or serves.
const SERVED_DIRECTORIES: &[&str] = &["app", "templates", "views", "pages", "public", "static", "webapp", "www"];
/// Last words of the names of files that support tests, as in `test_utils.py`.
const TEST_SUPPORT_WORDS: &[&str] = &[
    "util", "utils", "helper", "helpers", "settings", "setup", "config", "support", "data", "base", "common", "runner",
    "fixtures", "conftest",
];
/// Parts of the names of files that only development tools load.
const TOOLING_NAME_PARTS: &[&str] =
    &[".config.", ".conf.", ".setup.", ".stories.", ".story.", "noxfile.", "runtests.", "Rakefile", ".rake"];

/// Whether the imports of the file at `path` make their targets product code, going by the path alone.
pub fn is_product_entry(path: &str) -> bool {
    let name = get_file_name(path);
    Role::from_path(path) == Role::Product
        && !path.starts_with('.')
        && !TOOLING_NAME_PARTS.iter().any(|part| name.contains(part))
}

/// Like [`is_product_entry`], and also true where the contents decide.
pub fn may_be_product_entry(path: &str) -> bool {
    is_product_entry(path) || Role::from_path(path) != Role::Product && !list_routable_directories(path).is_empty()
}

/// Whether the compiler or the build keeps the file out of the product, so that no product code can import it.
pub fn is_excluded_from_build(path: &str) -> bool {
    (get_profile(path).is_excluded_from_build)(path)
}

/// A file whose path suggests that it is not product code.
pub struct CandidateFile<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The leading directories of `path`, up to the first that suggests tests, examples or documentation.
    pub product_directories: Vec<&'a str>,
}

impl<'a> CandidateFile<'a> {
    fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text, product_directories: list_product_directories(path) }
    }

    pub fn is_in_product_directory(&self) -> bool {
        self.product_directories.len() == self.path.matches('/').count()
    }

    /// Whether one of the product directories has one of `names`.
    pub fn is_below(&self, names: &[&str]) -> bool {
        self.product_directories.iter().any(|directory| names.contains(directory))
    }

    /// Whether the directory or the name fits product code: `ab_test.py` is a test only if its contents agree.
    pub fn is_autoloaded(&self) -> bool {
        self.is_in_product_directory() && (self.is_below(AUTOLOADED_DIRECTORIES) || has_ambiguous_name(self.path))
    }

    pub fn may_be_test(&self) -> bool {
        self.uses_test_framework() || self.has_test_function() || has_assertions(self.path, self.text)
    }

    /// Whether a line imports a test framework or declares a test in its syntax.
    fn uses_test_framework(&self) -> bool {
        let prefixes = get_profile(self.path).test_line_prefixes;
        // A function may have an ordinary name, so a call is known by its title too.
        let is_declaration = |rest: &str, prefix: &str| !prefix.ends_with('(') || rest.starts_with(['"', '\'', '`']);
        self.text.lines().map(str::trim_start).any(|line| {
            prefixes.iter().any(|prefix| line.strip_prefix(prefix).is_some_and(|rest| is_declaration(rest, prefix)))
        })
    }

    fn has_test_function(&self) -> bool {
        let prefixes = get_profile(self.path).test_function_prefixes;
        self.text.lines().any(|line| prefixes.iter().any(|prefix| line.trim_start().starts_with(prefix)))
    }
}

/// Whether the file is a test that a runner collects, so surely that no search for its importers is needed.
pub fn is_certain_test(path: &str, text: &str) -> bool {
    let file = CandidateFile::new(path, text);
    let is_collected = (get_profile(path).is_collected)(&file);
    let is_declared_by_name = !file.is_in_product_directory() && get_file_name(path).starts_with("test_");
    let has_tests = file.uses_test_framework() || is_declared_by_name && file.has_test_function();
    is_excluded_from_build(path) || Role::from_path(path) == Role::Test && is_collected && has_tests
}

/// Whether a framework or the build loads the file although its path suggests that it is not product code.
pub fn is_loaded_by_convention(path: &str, text: &str) -> bool {
    if is_excluded_from_build(path) {
        return false;
    }
    let file = CandidateFile::new(path, text);
    match FileType::from_path(path) {
        FileType::Supported(language) => (language.get_definition().product.is_loaded_by_convention)(&file),
        FileType::Template(_) | FileType::Markup(_) | FileType::Unknown if file.is_in_product_directory() => {
            !has_test_infix(path)
        }
        FileType::Template(_) | FileType::Markup(_) | FileType::Unknown => {
            file.is_below(SERVED_DIRECTORIES) && !path.contains("/__")
        }
        _ => file.is_in_product_directory() && file.is_below(AUTOLOADED_DIRECTORIES),
    }
}

/// Whether the file is a script such as `test.js` that checks with assertions alone.
fn has_assertions(path: &str, text: &str) -> bool {
    get_stem(path) == "test" && text.contains("assert")
}

/// Returns the directories of `path` that may hold routes. A demo or a documentation site is served too.
pub fn list_routable_directories(path: &str) -> Vec<&str> {
    match Role::from_path(path) {
        Role::Example | Role::Docs => get_directory(path).split('/').collect(),
        Role::Product | Role::Test => list_product_directories(path),
    }
}

/// Returns the leading directories of `path`, up to the first that suggests tests, examples or documentation.
fn list_product_directories(path: &str) -> Vec<&str> {
    let mut start = 0;
    let mut directories = Vec::new();
    for (end, _) in path.match_indices('/').take_while(|(end, _)| Role::from_path(&path[..=*end]) == Role::Product) {
        directories.push(&path[start..end]);
        start = end + 1;
    }
    directories
}

/// False for `cart.test.js` and `test_utils.py`, which product code is not called.
fn has_ambiguous_name(path: &str) -> bool {
    let (stem, _) = get_file_name(path).rsplit_once('.').unwrap_or_default();
    let last_word = stem.rsplit('_').next().unwrap_or(stem);
    !stem.contains('.') && !TEST_SUPPORT_WORDS.contains(&last_word)
}

pub fn has_test_infix(path: &str) -> bool {
    [".test.", ".spec.", ".cy."].iter().any(|infix| get_file_name(path).contains(infix))
}
