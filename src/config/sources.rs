//! Reads config files from the base revision, the `--config` path and the user's config directory.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{CONFIG_DIRECTORY, ConfigOrigin, Error};
use crate::change::{FileContent, MAX_FILE_BYTES, Tree};
use crate::error::FileError;
use crate::text;

/// One file of a config directory.
#[derive(Debug, Clone, PartialEq)]
pub struct ConfigFile {
    pub kind: FileKind,
    /// The path shown in error messages.
    pub path: String,
    pub text: String,
    pub origin: ConfigOrigin,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileKind {
    Policy,
    Calibration,
    Persona,
    Rule,
}

impl FileKind {
    /// Classifies `path`, which is relative to a config directory, ignoring letter case.
    fn from_path(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        match (path.split_once('/'), path.rsplit_once('.')?) {
            (None, ("config", "toml")) => Some(Self::Policy),
            (None, ("calibration", "json")) => Some(Self::Calibration),
            (Some(("personas" | "persona", name)), (_, "md" | "markdown"))
                if name != "readme.md" && !name.starts_with('.') =>
            {
                Some(Self::Persona)
            }
            (Some(("rules" | "rule", name)), (_, "yml" | "yaml")) if !name.starts_with('.') => Some(Self::Rule),
            _ => None,
        }
    }
}

/// Rejects a config file in an unsupported format, which would otherwise be ignored silently.
fn check_format(relative_path: &str, path: &str) -> Result<(), Error> {
    let problem = match relative_path.to_lowercase().rsplit_once('.') {
        Some(("config", "yml" | "yaml" | "json")) => "policy is TOML, in `config.toml`",
        Some((stem, "yml" | "yaml")) if stem.starts_with("personas/") => "a persona is a `.md` file with front matter",
        _ => return Ok(()),
    };
    Err(Error::new_invalid(path, None, problem))
}

/// Returns `~/.config/tribunal`, or its equivalent on this platform.
pub fn get_user_directory() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|strategy| strategy.config_dir().join("tribunal"))
}

pub fn read_tree(tree: &Tree) -> Result<Vec<ConfigFile>, Error> {
    let mut files = Vec::new();
    for path in tree.list_paths_under(CONFIG_DIRECTORY)? {
        let relative_path = path.get(CONFIG_DIRECTORY.len() + 1..).unwrap_or_default();
        check_format(relative_path, &path)?;
        let Some(kind) = FileKind::from_path(relative_path) else { continue };

        let text = match tree.read_entry(&path)?.map(|entry| entry.content) {
            Some(FileContent::Text(text)) => text.to_string(),
            Some(FileContent::TooLarge(_)) => {
                let problem = format!("the file is over the size limit of {} MiB", MAX_FILE_BYTES >> 20);
                return Err(Error::new_invalid(&path, None, problem));
            }
            _ => return Err(Error::new_invalid(&path, None, "the file is not a text file")),
        };
        files.push(ConfigFile { kind, path, text, origin: ConfigOrigin::Repository });
    }
    Ok(files)
}

pub fn read_directory(directory: &Path, origin: ConfigOrigin) -> Result<Vec<ConfigFile>, Error> {
    let mut files = Vec::new();
    let mut pending = vec![(String::new(), directory.to_owned())];
    while let Some((relative_path, path)) = pending.pop() {
        check_format(&relative_path, &path.display().to_string())?;
        if let Some(kind) = FileKind::from_path(&relative_path) {
            files.push(read_file(kind, &path, origin)?);
        } else if may_contain_config(&relative_path) && path.is_dir() {
            for entry in std::fs::read_dir(&path).map_err(FileError::wrap_io("read", &path))? {
                let entry = entry.map_err(FileError::wrap_io("read", &path))?;
                let relative_path = format!("{relative_path}/{}", entry.file_name().to_string_lossy());
                pending.push((relative_path.trim_start_matches('/').to_owned(), entry.path()));
            }
        }
    }

    files.sort_by(|left, right| Path::new(&left.path).as_os_str().cmp(right.path.as_ref()));
    Ok(files)
}

fn may_contain_config(relative_path: &str) -> bool {
    let first_component = relative_path.split('/').next().unwrap_or_default().to_lowercase();
    matches!(first_component.as_str(), "" | "personas" | "persona" | "rules" | "rule")
        && relative_path.matches('/').count() < 4
}

/// Reads the `--config` argument `path`. A directory, or the `config.toml` in one, replaces all files of `base`.
/// Any other file replaces only its policy.
pub fn read_config_path(path: &Path, base: &Tree) -> Result<Vec<ConfigFile>, Error> {
    // A leading `./` distinguishes errors in this file from errors in the base's copy.
    let path = Path::new(".").join(path);
    if path.is_dir() {
        return read_directory(&path, ConfigOrigin::Repository);
    }
    let policy = read_file(FileKind::Policy, &path, ConfigOrigin::Repository)?;
    let other_files = match path.parent().filter(|_| path.ends_with("config.toml")) {
        Some(directory) => read_directory(directory, ConfigOrigin::Repository)?,
        None => read_tree(base)?,
    };
    Ok(other_files.into_iter().filter(|file| file.kind != FileKind::Policy).chain([policy]).collect())
}

pub fn read_file(kind: FileKind, path: &Path, origin: ConfigOrigin) -> Result<ConfigFile, Error> {
    // The same limit as in a commit, so that a file that works with `--config` also works once merged.
    let text = text::read_file(path, MAX_FILE_BYTES)?.replace("\r\n", "\n");
    Ok(ConfigFile { kind, path: path.display().to_string(), text, origin })
}
