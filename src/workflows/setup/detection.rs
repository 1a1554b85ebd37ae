//! Detects a project's test command, package managers and vendored directories for `init`.

use crate::change::Tree;
use crate::engines::checks::dependencies;
use crate::engines::dynamic;

/// For each ecosystem, its manifests in order of preference, with the command that installs what they list.
const INSTALL_COMMANDS: &[&[(&str, &str)]] = &[
    &[
        ("pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"),
        ("yarn.lock", "corepack enable && yarn install --frozen-lockfile"),
        ("package-lock.json", "npm ci"),
        ("package.json", "npm install"),
    ],
    &[
        ("uv.lock", "pipx run uv sync --frozen"),
        ("poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install"),
        ("requirements-dev.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements-dev.txt pytest"),
        ("requirements.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest"),
        ("pyproject.toml", "python3 -m venv .venv && .venv/bin/pip install -e . pytest"),
        ("setup.py", "python3 -m venv .venv && .venv/bin/pip install -e . pytest"),
    ],
    &[("Cargo.toml", "cargo fetch")],
    &[("go.mod", "go mod download")],
    &[("Gemfile", "bundle install")],
    &[("pom.xml", "mvn --batch-mode dependency:go-offline")],
];

const VENDORED_DIRECTORIES: &[&str] = &["vendor", "vendored", "third_party", "third-party", "node_modules", "dist"];

pub struct ProjectSettings {
    pub test_command: Option<String>,
    /// The commands that install the project's dependencies.
    pub install_commands: Vec<&'static str>,
    /// Patterns for the tracked directories that hold third-party or generated code.
    pub exclude_patterns: Vec<String>,
    /// The registry hosts in the project's lock files.
    pub registries: Vec<String>,
}

pub fn detect_settings(tree: &Tree) -> ProjectSettings {
    let root_entries = tree.list_directory("").unwrap_or_default();
    let has_entry = |name: &str| root_entries.iter().any(|entry| entry == name);

    let install_commands = INSTALL_COMMANDS
        .iter()
        .filter_map(|candidates| candidates.iter().find(|(manifest, _)| has_entry(manifest)))
        .map(|(_, command)| *command);
    let vendored_directories = VENDORED_DIRECTORIES.iter().filter(|directory| has_entry(directory));

    ProjectSettings {
        test_command: dynamic::propose_command(tree),
        install_commands: install_commands.collect(),
        exclude_patterns: vendored_directories.map(|directory| format!("/{directory}/")).collect(),
        registries: dependencies::find_registry_hosts(tree).into_iter().collect(),
    }
}
