//! Classifies a file by what it takes to review it. A file is inert only when its type is known to be.

mod markup;
mod tables;

pub use markup::Markup;

use self::tables::*;
use super::Language;
use crate::analysis::template::{self, TemplateSyntax};
use crate::paths::{get_directory, get_file_name};
use crate::text::has_extension;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    /// Source code that the built-in checks analyse.
    Supported(Language),
    /// Source code that they do not analyse, with the name of its language.
    Unsupported(&'static str),
    /// A script that only its `#!` line identifies, with the name of its language.
    Script(&'static str),
    /// A script in POSIX shell, Bash or a shell with their syntax, which the built-in checks analyse.
    Shell,
    /// A page, template or component that the built-in checks analyse, with the name of its syntax.
    Template(&'static str),
    /// Markup of another kind, which may embed code.
    Markup(Markup),
    /// Documentation, data or declarative configuration, as text.
    PlainText,
    /// An image, a font, media or a binary data file.
    Asset,
    /// Compiled code, or a package of it.
    Executable,
    /// An archive, which may hold anything.
    Archive,
    Unknown,
}

impl FileType {
    /// Classifies by name alone.
    pub fn from_path(path: &str) -> Self {
        if let Some(syntax) = TemplateSyntax::from_path(path) {
            return Self::from_template(path, syntax);
        }
        if let Some(language) = Language::from_path(path) {
            return Self::Supported(language);
        }
        let name = get_file_name(path).to_ascii_lowercase();
        let (stem, _) = name.rsplit_once('.').unwrap_or((&name, ""));
        let has_listed_extension = |(_, extensions): &&(&str, &str)| has_extension(&name, extensions);

        if is_listed(PLAIN_TEXT_NAMES, &name) || name.ends_with(".gradle.kts") {
            Self::PlainText
        } else if let Some((language, _)) = SCRIPT_NAMES.iter().find(|(_, names)| is_listed(names, &name)) {
            Self::from_unsupported_language(language, &name)
        } else if let Some((language, _)) = UNSUPPORTED_LANGUAGES.iter().find(has_listed_extension) {
            Self::from_unsupported_language(language, &name)
        } else if let Some(markup) = Markup::from_file_name(&name) {
            Self::Markup(markup)
        } else if has_extension(&name, EXECUTABLE_EXTENSIONS) || name.contains(".so.") {
            Self::Executable
        } else if has_extension(&name, ARCHIVE_EXTENSIONS) {
            Self::Archive
        } else if has_extension(&name, ASSET_EXTENSIONS) {
            Self::Asset
        } else if has_extension(&name, PLAIN_TEXT_EXTENSIONS) || is_plain_text_by_convention(path) {
            Self::PlainText
        } else if has_extension(&name, DERIVED_FILE_SUFFIXES) {
            // `settings.ini.in` is configuration, and `version.py.in` is code that no check parses.
            match Self::from_path(stem) {
                Self::Supported(_) | Self::Template(_) | Self::Shell => Self::Unknown,
                inner_type => inner_type,
            }
        } else {
            Self::Unknown
        }
    }

    /// Classifies by name, unless `text` shows that the file is code under another name.
    pub fn from_contents(path: &str, text: &str) -> Self {
        match Self::from_path(path) {
            _ if let Some(syntax) = TemplateSyntax::from_contents(path, text) => Self::from_template(path, syntax),
            Self::Supported(language) if !(language.get_definition().syntax.is_source)(path, text) => Self::Unknown,
            file_type @ (Self::Supported(_) | Self::Unsupported(_) | Self::Markup(_)) => file_type,
            _ if text.trim_start().starts_with("<?php") => Self::Unsupported("PHP"),
            _ if has_shell_interpreter(text) => Self::Shell,
            file_type => find_interpreter_language(text).map_or(file_type, Self::Script),
        }
    }

    fn from_unsupported_language(language: &'static str, name: &str) -> Self {
        if language == "Shell" && !has_extension(name, "csh fish") { Self::Shell } else { Self::Unsupported(language) }
    }

    /// The tags of `setup.py.j2` are read, but not the program that it produces.
    fn from_template(path: &str, syntax: &'static TemplateSyntax) -> Self {
        let (stem, _) = path.rsplit_once('.').unwrap_or_default();
        let is_program = !syntax.is_component && !stem.ends_with(".js") && Self::from_path(stem).is_source_code();
        if is_program && get_file_name(stem).contains('.') {
            Self::Unsupported(&syntax.name)
        } else {
            Self::Template(&syntax.name)
        }
    }

    /// Whether the built-in checks analyse the code of such a file.
    pub fn is_analyzed(self) -> bool {
        match self {
            Self::Supported(_) | Self::Template(_) | Self::Shell => true,
            Self::Script(name) => Language::from_name(name).is_some(),
            _ => false,
        }
    }

    /// Whether the file is known to be source code, in any language.
    pub fn is_source_code(self) -> bool {
        matches!(self, Self::Supported(_) | Self::Unsupported(_) | Self::Script(_) | Self::Shell)
    }
}

/// Returns the code that the tree of the file at `path` does not have: the scripts of a page, or a whole `#!` script.
pub fn find_embedded_code(path: &str, text: &str) -> Option<(Language, String)> {
    match FileType::from_contents(path, text) {
        FileType::Script(name) => Some((Language::from_name(name)?, text.to_owned())),
        _ => template::extract_scripts(path, text)
            .filter(|code| !code.is_empty())
            .map(|code| (Language::JavaScript, code)),
    }
}

/// Recognises names such as `.prettierrc`, `.env.local`, `Dockerfile.dev`, `LICENSE-MIT` and `README.ru`.
fn is_plain_text_by_convention(path: &str) -> bool {
    let name = get_file_name(path);
    let lowercase_name = name.to_ascii_lowercase();
    let first_word = lowercase_name.trim_start_matches('.').split(['.', '-', '_']).next().unwrap_or_default();
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();

    let is_dotfile = name.strip_prefix('.').is_some_and(|rest| !rest.contains('.'));
    let is_uppercase = name.chars().all(|character| character.is_ascii_uppercase() || "_-".contains(character));
    // `README.ru` and `COPYING.LESSER` are documents, and `history.cgi` is not.
    let has_type_suffix = extension.len() > 2 && extension.starts_with(char::is_lowercase);
    let is_requirements_input = path.contains("requirements") && extension == "in" && name.matches('.').count() == 1;
    is_dotfile
        || is_uppercase
        || is_requirements_input
        || name.starts_with(".env.")
        || is_listed(CONFIGURATION_NAME_PREFIXES, first_word)
        || is_listed(DOCUMENT_NAME_PREFIXES, first_word) && !has_type_suffix
        || get_directory(path).ends_with("META-INF/services")
}

/// True if the `#!` line of `text` runs a shell that has the syntax of Bash. Most Z shell scripts do.
fn has_shell_interpreter(text: &str) -> bool {
    let line = text.strip_prefix("#!").and_then(|text| text.lines().next()).unwrap_or_default();
    line.split(['/', ' ', '\t']).any(|word| is_listed("sh bash dash ash ksh mksh zsh bats openrc-run", word))
}

/// Returns the language that the `#!` line of `text` runs.
fn find_interpreter_language(text: &str) -> Option<&'static str> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    // A suffix counts, as in `micropython` and `bash`.
    let is_named = |program: &str| line.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.ends_with(program));
    let interpreter = INTERPRETERS.iter().find(|(_, programs)| programs.split(' ').any(is_named));
    match interpreter {
        Some((language, _)) => Some(language),
        None => line.trim_start().starts_with('/').then_some("Script"),
    }
}
