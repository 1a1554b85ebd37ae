//! Infers a project's test command, for `init` to propose.

use crate::change::Tree;

/// The number of Python test files that are read to tell unittest from pytest.
const MAX_SAMPLED_FILES: usize = 20;

/// Returns the conventional test command for the manifests in `tree`.
pub fn propose_command(tree: &Tree) -> Option<String> {
    let has_file = |path| tree.read_entry(path).is_ok_and(|entry| entry.is_some());
    let has_pytest_settings = || {
        has_file("pytest.ini")
            || has_file("conftest.py")
            || contains_text(tree, &["pyproject.toml", "setup.cfg", "tox.ini"], "pytest")
    };
    let command = if has_file("Cargo.toml") {
        // Without `--no-fail-fast`, a pre-existing failure prevents the later test binaries from running.
        if contains_text(tree, &["Cargo.toml"], "[workspace]") {
            "cargo test --workspace --no-fail-fast"
        } else {
            "cargo test --no-fail-fast"
        }
    } else if has_file("go.mod") {
        "go test ./..."
    } else if contains_text(tree, &["composer.json"], "\"pestphp/pest\"") {
        "vendor/bin/pest --log-junit /tmp/pest.xml"
    } else if ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"].into_iter().any(has_file) {
        "vendor/bin/phpunit"
    } else if has_pytest_settings() {
        "python3 -m pytest"
    } else if read_npm_test_script(tree).is_some_and(|script| !script.contains("no test specified")) {
        "npm test"
    } else if has_file("manage.py") {
        "python3 manage.py test"
    } else if let Some(command) = infer_python_command(tree) {
        command
    } else if has_file("pom.xml") {
        "mvn --offline test"
    } else if has_dotnet_project(tree) {
        // Packages are restored from the user's cache, whereas their audit needs the network.
        "dotnet test -p:NuGetAudit=false"
    } else if ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"].into_iter().any(has_file) {
        // Without `--continue`, a pre-existing failure prevents the tests of the later projects from running.
        "gradle --offline --no-daemon --continue test"
    } else if has_file(".rspec") {
        "bundle exec rspec"
    } else if contains_text(tree, &["Makefile"], "\ntest:") {
        "make test"
    } else {
        return None;
    };
    Some(command.into())
}

/// Returns whether any file in `paths` contains `needle`.
fn contains_text(tree: &Tree, paths: &[impl AsRef<str>], needle: &str) -> bool {
    paths.iter().any(|path| tree.read_text(path.as_ref()).is_some_and(|source| source.contains(needle)))
}

fn has_dotnet_project(tree: &Tree) -> bool {
    let names = tree.list_directory("").unwrap_or_default();
    names.iter().any(|name| crate::text::has_extension(name, "sln slnx csproj"))
}

fn read_npm_test_script(tree: &Tree) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&tree.read_text("package.json")?).ok()?;
    manifest["scripts"]["test"].as_str().map(str::to_owned)
}

/// Chooses between unittest and pytest from the files in `tests` and `test`. Returns `None` when none is Python.
fn infer_python_command(tree: &Tree) -> Option<&'static str> {
    let paths = ["tests", "test"].iter().flat_map(|directory| tree.list_paths_under(directory).unwrap_or_default());
    let test_paths: Vec<String> = paths.filter(|path| path.ends_with(".py")).take(MAX_SAMPLED_FILES).collect();
    let uses_only_unittest = test_paths.first()?.starts_with("tests/")
        && contains_text(tree, &test_paths, "unittest.TestCase")
        && !contains_text(tree, &test_paths, "pytest");
    Some(if uses_only_unittest { "python3 -m unittest discover -s tests" } else { "python3 -m pytest" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::Change;

    #[test]
    fn infers_command_from_manifest() {
        let propose_for_file = |path, text| propose_command(&Change::from_texts([], [(path, text)]).head);
        let unittest_command = propose_for_file("tests/test_a.py", "class A(unittest.TestCase): ...");
        assert_eq!(unittest_command.as_deref(), Some("python3 -m unittest discover -s tests"));
        assert_eq!(propose_for_file("phpunit.xml.dist", "").as_deref(), Some("vendor/bin/phpunit"));
        assert_eq!(propose_for_file("Shop.slnx", "<Solution />").as_deref(), Some("dotnet test -p:NuGetAudit=false"));
        assert_eq!(propose_for_file("go.mod", "module m").as_deref(), Some("go test ./..."));
        assert_eq!(propose_for_file("tests/test_a.py", "").as_deref(), Some("python3 -m pytest"));
        assert_eq!(propose_for_file("package.json", r#"{"scripts":{"test":"jest"}}"#).as_deref(), Some("npm test"));
        assert_eq!(propose_for_file("package.json", r#"{"scripts":{"test":"echo Error: no test specified"}}"#), None);
    }
}
