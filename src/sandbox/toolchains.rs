//! Finds the toolchains and package caches outside the checkout, without the credentials kept beside them.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::installed::{DependencyKind, InstalledDependency};

/// Each tool's home: the variable that overrides it, its default relative to the user's home directory, and
/// the subpaths that hold programs and packages. An empty list stands for the whole directory.
const TOOL_HOMES: &[(&str, &str, &[&str])] = &[
    ("CARGO_HOME", ".cargo", &["bin", "registry", "git/db", "git/checkouts"]),
    ("RUSTUP_HOME", ".rustup", &["toolchains", "settings.toml"]),
    ("PYENV_ROOT", ".pyenv", &["bin", "libexec", "plugins", "pyenv.d", "shims", "versions", "version"]),
    ("RBENV_ROOT", ".rbenv", &["bin", "libexec", "rbenv.d", "shims", "versions", "version"]),
    ("PYTHONUSERBASE", ".local", &["bin", "lib", "share/uv/python", "share/uv/tools", "share/pipx/venvs"]),
    ("POETRY_CACHE_DIR", ".cache/pypoetry", &["virtualenvs"]),
    ("ASDF_DATA_DIR", ".asdf", &["bin", "installs", "lib", "plugins", "shims"]),
    ("MISE_DATA_DIR", ".local/share/mise", &["installs", "shims"]),
    ("VOLTA_HOME", ".volta", &["bin", "tools"]),
    ("PNPM_HOME", ".local/share/pnpm", &[]),
    ("COREPACK_HOME", ".cache/node/corepack", &[]),
    ("BUN_INSTALL", ".bun", &["bin"]),
    ("GOPATH", "go", &["bin", "pkg/mod"]),
    ("GOMODCACHE", "go/pkg/mod", &[]),
    ("GEM_HOME", ".gem", &["bin", "ruby", "gems", "specifications", "extensions"]),
    ("DOTNET_ROOT", ".dotnet", &["dotnet", "host", "packs", "sdk", "sdk-manifests", "shared"]),
    ("NUGET_PACKAGES", ".nuget/packages", &[]),
    ("MAVEN_USER_HOME", ".m2", &["repository", "wrapper"]),
];

/// Variables that only select a toolchain. Windows needs the last three to start a program.
const SELECTOR_VARIABLES: &[&str] = &[
    "RUSTUP_TOOLCHAIN",
    "PYENV_VERSION",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "GOROOT",
    "JAVA_HOME",
    "SYSTEMROOT",
    "PATHEXT",
    "USERPROFILE",
];

/// Paths that identify the parent of a `bin` directory as an installation prefix, each with the subpaths to mount
/// in addition to [`PREFIX_SUBPATHS`].
const PREFIX_MARKERS: &[(&str, &[&str])] = &[
    ("pyvenv.cfg", &[]),
    ("conda-meta", &["go", "ssl", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"]),
    ("pkg/tool", &["src", "go.env", "VERSION"]),
    ("lib/modules", &["conf", "release"]),
    ("lib/node_modules", &[]),
    ("lib/rustlib", &[]),
    ("lib/ruby", &[]),
    ("lib/pkgconfig/python3.pc", &[]),
];
const PREFIX_SUBPATHS: &[&str] = &["bin", "include", "lib", "lib64", "libexec", "share"];

/// Programs that are often a symlink into an installation elsewhere.
const LINKED_PROGRAMS: &[&str] = &["python3", "node", "go", "java", "ruby"];

#[derive(Debug, Default)]
pub struct Toolchains {
    pub home: Option<PathBuf>,
    /// Tools write locks and settings here, so each is mounted empty, with its `readable_paths` inside.
    pub writable_homes: Vec<PathBuf>,
    pub readable_paths: BTreeSet<PathBuf>,
    pub env: BTreeMap<String, OsString>,
    checkout: PathBuf,
}

impl Toolchains {
    pub fn from_host(checkout: &Path, dependencies: &[InstalledDependency]) -> Self {
        let home = env::home_dir().filter(|home| home.is_absolute() && home.parent().is_some());
        let mut toolchains = Self { home, checkout: checkout.to_owned(), ..Self::default() };

        let inherited_names = TOOL_HOMES.iter().map(|(variable, ..)| variable).chain(SELECTOR_VARIABLES);
        toolchains.env.extend(inherited_names.filter_map(|name| Some((name.to_string(), env::var_os(name)?))));
        toolchains.add_tool_homes();

        let mut path_directories = list_path_directories();
        if let Some(bin_directory) = toolchains.add_virtual_environments(dependencies) {
            path_directories.insert(0, bin_directory);
        }
        for directory in find_runtime_directories(checkout).iter().chain(&path_directories) {
            toolchains.add_program_directory(directory);
        }

        path_directories.push(checkout.join("node_modules/.bin"));
        if let Ok(path_variable) = env::join_paths(path_directories) {
            toolchains.env.insert("PATH".to_owned(), path_variable);
        }
        toolchains
    }

    fn add_tool_homes(&mut self) {
        for (variable, default_path, subpaths) in TOOL_HOMES {
            let override_path = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
            let tool_home = override_path.clone().or_else(|| Some(self.home.as_ref()?.join(default_path)));
            let Some(tool_home) = tool_home else { continue };

            if subpaths.is_empty() {
                self.add_readable_path(&tool_home);
            } else if ["CARGO_HOME", "RUSTUP_HOME"].contains(variable) {
                self.writable_homes.extend(override_path);
            }
            for subpath in *subpaths {
                self.add_readable_path(&tool_home.join(subpath));
            }
        }
    }

    /// Adds the interpreter of each virtual environment in `dependencies`. Returns the program directory of the
    /// one at the root of the checkout, unless the user has activated an environment.
    fn add_virtual_environments(&mut self, dependencies: &[InstalledDependency]) -> Option<PathBuf> {
        let mut environments =
            dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::VirtualEnvironment);
        for environment in environments.clone() {
            self.add_base_interpreter(&self.checkout.join(&environment.path));
        }
        if self.env.contains_key("VIRTUAL_ENV") {
            return None;
        }
        let root_environment = environments.find(|environment| environment.path.components().count() == 1)?;
        Some(self.checkout.join(&root_environment.path).join(if cfg!(windows) { "Scripts" } else { "bin" }))
    }

    /// Adds `directory`, or the installation that it is the `bin` directory of.
    fn add_program_directory(&mut self, directory: &Path) {
        if let Some(prefix) = self.get_installation_prefix(directory)
            && let Some((marker, extra_subpaths)) =
                PREFIX_MARKERS.iter().find(|(marker, _)| prefix.join(marker).exists())
        {
            for subpath in PREFIX_SUBPATHS.iter().chain(*extra_subpaths).chain([marker]) {
                self.add_readable_path(&prefix.join(subpath));
            }
            self.add_base_interpreter(prefix);
            return;
        }
        // The user's own scripts may contain tokens.
        let is_in_home = self.home.as_ref().is_some_and(|home| directory.starts_with(home));
        if !is_in_home {
            self.add_readable_path(directory);
        }
    }

    /// Returns the parent of a `bin` directory, unless it is `/`, `~`, `~/.local` or inside the checkout.
    fn get_installation_prefix<'a>(&self, directory: &'a Path) -> Option<&'a Path> {
        let prefix = directory.parent().filter(|prefix| directory.ends_with("bin") && prefix.parent().is_some())?;
        // `~/.local/share` holds keyrings, whatever is installed beside it.
        let is_user_prefix = self.home.as_ref().is_some_and(|home| prefix == home || prefix == home.join(".local"));
        (!is_user_prefix && !prefix.starts_with(&self.checkout)).then_some(prefix)
    }

    /// Adds the Python installation that the virtual `environment` was created from.
    fn add_base_interpreter(&mut self, environment: &Path) {
        let settings = crate::text::read_file_with_default_limit(&environment.join("pyvenv.cfg")).unwrap_or_default();
        let home_setting = settings.lines().find_map(|line| line.strip_prefix("home")?.trim_start().strip_prefix('='));
        let configured_directory = home_setting.map(|value| Path::new(value.trim()));
        let interpreter = environment.join("bin/python").canonicalize().ok();
        let resolved_directory = interpreter.as_deref().and_then(Path::parent);

        for directory in configured_directory.into_iter().chain(resolved_directory) {
            if !self.readable_paths.contains(directory) && !directory.with_file_name("pyvenv.cfg").exists() {
                self.add_program_directory(directory);
            }
        }
    }

    /// Adds `path`, unless it is inside the checkout or contains the checkout, the home or the temporary directory.
    fn add_readable_path(&mut self, path: &Path) {
        let Ok(canonical_path) = path.canonicalize() else { return };
        let temporary_directory = env::temp_dir();
        let mut private_directories = [&self.checkout, &temporary_directory].into_iter().chain(&self.home);
        let exposes_private_directory =
            private_directories.any(|directory| directory.starts_with(&canonical_path) || directory.starts_with(path));
        if !canonical_path.starts_with(&self.checkout) && !exposes_private_directory {
            self.readable_paths.insert(path.to_owned());
        }
    }
}

/// Returns the directories that `LINKED_PROGRAMS` resolve to, and the `bin` directories of `GOROOT` and `JAVA_HOME`.
fn find_runtime_directories(checkout: &Path) -> Vec<PathBuf> {
    let programs = LINKED_PROGRAMS.iter().filter_map(|name| find_program(name, checkout)?.canonicalize().ok());
    let program_directories = programs.filter_map(|program| Some(program.parent()?.to_owned()));
    let sdk_directories =
        ["GOROOT", "JAVA_HOME"].iter().filter_map(|name| Some(Path::new(&env::var_os(name)?).join("bin")));
    program_directories.chain(sdk_directories).collect()
}

/// Returns the absolute entries of `PATH`.
pub fn list_path_directories() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|directory| directory.is_absolute()).collect()
}

/// Finds `program` on the `PATH`, ignoring directories inside `checkout`, which the change could control.
pub fn find_program(program: &str, checkout: &Path) -> Option<PathBuf> {
    let directories = list_path_directories().into_iter().filter(|directory| !directory.starts_with(checkout));
    directories.map(|directory| directory.join(program)).find(|path| path.is_file())
}
