//! The role that a file's path suggests. Imports can override it: see `syntax::product`.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Anything that ships: code, config, data.
    Product,
    /// Tests, their fixtures and benchmarks.
    Test,
    /// Examples and templates of settings, such as `.env.example`.
    Example,
    Docs,
}

const TEST_DIRECTORIES: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "__fixtures__",
    "spec",
    "testdata",
    "fixtures",
    "e2e",
    "cypress",
    "benches",
    "benchmarks",
];
const EXAMPLE_DIRECTORIES: &[&str] = &["example", "examples", "_examples", "sample", "samples", "demo", "demos"];
const EXAMPLE_SUFFIXES: &[&str] = &["example", "sample", "template", "dist"];
const DOC_EXTENSIONS: &[&str] = &["md", "mdx", "rst", "adoc", "rdoc"];
/// A file with one of these runs as it is, whereas a settings file may be a template to fill in.
const PROGRAM_EXTENSIONS: &[&str] = &["cs", "go", "java", "js", "jsx", "kt", "php", "py", "rb", "rs", "ts", "tsx"];

impl Role {
    pub fn from_path(path: &str) -> Self {
        let (directories, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_in_test_project = directories.split('/').any(is_test_project);
        // Below a JVM source root the directories are a package name, as in `com/example`.
        let directories = directories
            .split('/')
            .take_while(|directory| *directory != "main")
            .map(str::to_lowercase)
            .collect::<Vec<_>>();
        let is_below = |names: &[&str]| directories.iter().any(|directory| names.contains(&directory.as_str()));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_test_name = stem.starts_with("test_")
            || ["test", "tests", "conftest"].contains(&stem)
            || ["_test", "_tests", ".test", ".spec", ".cy"].iter().any(|end| stem.ends_with(end))
            || stem.ends_with("_spec") && ["rb", "js", "ts", "lua"].contains(&extension);
        // `email.template.py` is a program, where `.env.template` and `app.template.yml` are to be filled in.
        let is_program = PROGRAM_EXTENSIONS.contains(&extension);
        let is_example_suffix = |part| EXAMPLE_SUFFIXES.contains(&part) && !(is_program && part == "template");
        if directories.get(1).is_some_and(|directory| directory == "workflows") && path.starts_with('.') {
            // A CI workflow holds real secrets, whatever it is called.
            Self::Product
        } else if is_below(TEST_DIRECTORIES) || is_test_name || is_in_test_project || is_in_test_source_set(path) {
            Self::Test
        } else if is_below(EXAMPLE_DIRECTORIES) || name.split('.').skip(1).any(is_example_suffix) {
            Self::Example
        } else if DOC_EXTENSIONS.contains(&extension)
            || directories.first().is_some_and(|top| top == "docs" || top == "doc")
        {
            Self::Docs
        } else {
            Self::Product
        }
    }
}

/// Whether `directory` is named as a .NET test project is: `Shop.Tests`, `Shop.UnitTests` or `Shop.Test.Common`.
fn is_test_project(directory: &str) -> bool {
    const TEST_KINDS: &[&str] = &["Unit", "Integration", "Functional", "Acceptance", "EndToEnd", "E2E"];

    let is_kind_of_test = |part: &str| {
        part.strip_suffix("Tests").or(part.strip_suffix("Test")).is_some_and(|kind| TEST_KINDS.contains(&kind))
    };
    let is_test_suffix = |part: &str| part.ends_with("Tests") || matches!(part, "Test" | "Specs" | "Benchmarks");
    directory.split('.').any(is_kind_of_test) || directory.split('.').skip(1).any(is_test_suffix)
}

/// Whether `path` is in a Maven or Gradle source set for tests, such as `src/test/java` or `src/testFixtures/java`.
pub fn is_in_test_source_set(path: &str) -> bool {
    let Some((_, below_source_root)) = path.split_once("src/") else { return false };
    let mut directories = below_source_root.split('/');
    let source_set = directories.next().unwrap_or_default();
    let is_for_tests = source_set == "it" || source_set.starts_with("test") || source_set.ends_with("Test");
    is_for_tests && directories.next().is_some_and(|kind| ["java", "kotlin", "groovy", "resources"].contains(&kind))
}
