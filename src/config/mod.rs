//! Loads policy, personas and rules from their trusted sources.

pub mod checks;
pub mod dependencies;
mod error;
pub mod gate;
mod globs;
pub mod models;
mod persona;
mod persona_file;
mod policy;
mod sources;
pub mod tests;

use std::path::Path;
use std::sync::Arc;

pub use error::Error;
pub use globs::Globs;
pub use persona::{ConfigOrigin, Persona, Tier, Trigger};
pub use persona_file::normalize_persona_name;
pub use policy::Policy;
pub use sources::get_user_directory;

use crate::change::{Repository, Tree};
use crate::record::Calibration;
use crate::text;
use sources::{ConfigFile, FileKind};

/// The directory of a repository that holds its configuration.
pub const CONFIG_DIRECTORY: &str = ".tribunal";

/// All configuration of a review. None of it is read from the change.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub policy: Policy,
    /// The source of `policy`.
    pub origin: ConfigOrigin,
    /// Sorted by name.
    pub personas: Vec<Arc<Persona>>,
    /// The repository's and the user's own rule files. Built-in rules are not among them.
    pub rules: Vec<RuleFile>,
    pub calibration: Option<Calibration>,
    /// The user's files that replace the team's or the built-in configuration, and so may weaken the review.
    pub personal_overrides: Vec<String>,
    /// A hash of the repository's config files. It is the same on every machine and in every release.
    pub digest: String,
}

#[derive(Debug, Clone)]
pub struct RuleFile {
    /// The path shown in error messages.
    pub path: String,
    pub text: String,
}

impl Config {
    /// Loads the repository's files, from `base` or `config_path`, over the user's files and the built-in defaults.
    pub fn load(base: &Tree, config_path: Option<&Path>) -> Result<Self, Error> {
        let repository_files = match config_path {
            Some(path) => sources::read_config_path(path, base)?,
            None => sources::read_tree(base)?,
        };
        let digest = compute_digest(&repository_files);
        let user_files = get_user_directory()
            .map(|directory| sources::read_directory(&directory, ConfigOrigin::User))
            .transpose()?;
        let files: Vec<ConfigFile> = user_files.into_iter().flatten().chain(repository_files).collect();

        let filter_by_kind = |kind| files.iter().filter(move |file| file.kind == kind);
        let policy_file = filter_by_kind(FileKind::Policy).next_back();
        let calibration_file = filter_by_kind(FileKind::Calibration).next_back();
        let personas = persona_file::load_personas(filter_by_kind(FileKind::Persona))?;
        let to_rule_file = |file: &ConfigFile| RuleFile { path: file.path.clone(), text: file.text.clone() };

        let config = Self {
            personal_overrides: list_personal_overrides(policy_file, calibration_file, &personas),
            policy: policy_file.map(parse_policy).transpose()?.unwrap_or_default(),
            origin: policy_file.map_or(ConfigOrigin::BuiltIn, |file| file.origin),
            personas: personas.into_iter().map(Arc::new).collect(),
            rules: filter_by_kind(FileKind::Rule).map(to_rule_file).collect(),
            calibration: calibration_file.map(parse_calibration).transpose()?,
            digest,
        };
        config.check_persona_references()?;
        Ok(config)
    }

    /// Fails if `panel.personas` or a persona's `after` names an unknown persona.
    fn check_persona_references(&self) -> Result<(), Error> {
        for name in self.policy.panel.personas.iter().flatten() {
            self.find_persona(name, "`panel.personas` in policy")?;
        }
        for persona in &self.personas {
            for name in &persona.after {
                self.find_persona(name, &format!("`after` in the persona `{}`", persona.name))?;
            }
        }
        Ok(())
    }

    /// Loads the config from the default branch of the enclosing repository. It also works outside a repository.
    pub fn load_from_current_directory(config_path: Option<&Path>) -> Result<Self, Error> {
        let repository = Repository::find_enclosing(&std::env::current_dir().unwrap_or_default());
        let trusted = repository.and_then(|repository| Tree::load_trusted(&repository, None).ok());
        Self::load(&trusted.unwrap_or_else(|| Tree::from_entries(None, [])), config_path)
    }

    /// Returns the hash of the repository's config files.
    pub fn digest(&self) -> String {
        self.digest.clone()
    }

    /// Returns the persona `name`. `named_in` describes the reference, for the error message.
    pub fn find_persona(&self, name: &str, named_in: &str) -> Result<&Arc<Persona>, Error> {
        self.personas.iter().find(|persona| persona.name == normalize_persona_name(name)).ok_or_else(|| {
            Error::UnknownPersona {
                named_in: named_in.into(),
                name: name.into(),
                known: self.personas.iter().map(|persona| persona.name.clone()).collect(),
            }
        })
    }

    /// True if the config files in the checkout at `root` differ from the loaded ones.
    pub fn differs_from_checkout(&self, root: &Path) -> bool {
        let directory = root.join(CONFIG_DIRECTORY);
        !directory.is_symlink()
            && sources::read_directory(&directory, ConfigOrigin::Repository)
                .map_or(true, |local_files| compute_digest(&local_files) != self.digest)
    }
}

fn list_personal_overrides(
    policy_file: Option<&ConfigFile>,
    calibration_file: Option<&ConfigFile>,
    personas: &[Persona],
) -> Vec<String> {
    let settings_files = policy_file.filter(|file| can_weaken_review(file)).into_iter().chain(calibration_file);
    let user_paths = settings_files.filter(|file| file.origin == ConfigOrigin::User).map(|file| file.path.clone());
    let overriding_personas = personas
        .iter()
        .filter(|persona| persona.origin == ConfigOrigin::User && persona_file::is_built_in(&persona.name));
    user_paths.chain(overriding_personas.map(|persona| format!("persona {}", persona.name))).collect()
}

/// True if `policy` has a table other than those that only extend a review or control its publication.
fn can_weaken_review(policy: &ConfigFile) -> bool {
    let tables = policy.text.parse::<toml::Table>().unwrap_or_default();
    tables.keys().any(|table| !["models", "tests", "dependencies", "gate"].contains(&table.as_str()))
}

fn compute_digest(files: &[ConfigFile]) -> String {
    let get_name = |file: &ConfigFile| match file.kind {
        FileKind::Policy => String::new(),
        _ => file.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
    };
    let mut file_digests: Vec<String> =
        files.iter().map(|file| text::compute_digest([&get_name(file), &file.text])).collect();
    file_digests.sort();
    text::compute_digest(file_digests)
}

/// Reads the calibration file at `path`, which the user passed as an argument.
pub fn read_calibration(path: &Path) -> Result<Calibration, Error> {
    parse_calibration(&sources::read_file(FileKind::Calibration, &Path::new(".").join(path), ConfigOrigin::User)?)
}

fn parse_calibration(file: &ConfigFile) -> Result<Calibration, Error> {
    Calibration::parse(&file.text).map_err(|problem| Error::new_invalid(&file.path, None, problem))
}

fn parse_policy(file: &ConfigFile) -> Result<Policy, Error> {
    toml::from_str(&file.text).map_err(|error: toml::de::Error| {
        let line =
            error.span().and_then(|span| file.text.get(..span.start)).map(|before| before.matches('\n').count() + 1);
        let source_line = line.and_then(|line| file.text.lines().nth(line - 1));
        let excerpt = source_line.map(|source_line| text::truncate_text(&text::mask_secrets(source_line), 80));
        // `escape_debug` reveals invisible characters, such as a no-break space.
        let suffix = excerpt.map(|excerpt| format!(", in: {}", excerpt.escape_debug()).replace("\\\"", "\""));
        Error::new_invalid(&file.path, line, format!("{}{}", error.message(), suffix.unwrap_or_default()))
    })
}
