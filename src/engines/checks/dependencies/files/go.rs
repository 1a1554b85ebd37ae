//! Parses `go.mod`, which lists every module that the build uses. `go.sum` also keeps versions that it does not.

use super::{DependencyFile, ParseResult};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};

/// A `replace` directive.
struct ReplaceDirective<'a> {
    name: &'a str,
    /// `None` when every version is replaced.
    version: Option<&'a str>,
    /// A module and its version, or a directory.
    target: Vec<&'a str>,
}

pub fn parse_go_mod(file: DependencyFile<'_>) -> ParseResult {
    let mut block_directive = None;
    let mut main_module = "";
    let mut requirements = Vec::new();
    let mut replacements = Vec::new();
    for (line_number, line) in (1..).zip(file.text.lines()) {
        let code = line.split("//").next().unwrap_or_default();
        let line_words = code.split_whitespace().map(|word| word.trim_matches('"'));
        let words: Vec<_> = block_directive.into_iter().chain(line_words).collect();
        match words[..] {
            [_, ")"] => block_directive = None,
            [directive, "("] => block_directive = Some(directive),
            [directive] if directive.ends_with('(') => block_directive = directive.strip_suffix('('),
            ["module", name] => main_module = name,
            ["require", name, version] => requirements.push((name, version)),
            ["require", argument, ..] if argument != "()" => {
                return Err(format!("expected a module and a version at line {line_number}"));
            }
            ["replace", name, "=>", ref target @ ..] => {
                replacements.push(ReplaceDirective { name, version: None, target: target.to_vec() });
            }
            ["replace", name, version, "=>", ref target @ ..] => {
                replacements.push(ReplaceDirective { name, version: Some(version), target: target.to_vec() });
            }
            _ => {}
        }
    }
    Ok(requirements
        .into_iter()
        .map(|(name, version)| resolve_module(name, version, &replacements, main_module))
        .collect())
}

/// Returns the package that the requirement of `name` at `version` resolves to under `replacements`.
fn resolve_module(name: &str, version: &str, replacements: &[ReplaceDirective<'_>], main_module: &str) -> Package {
    let replacement = replacements.iter().find(|directive| {
        directive.name == name && directive.version.is_none_or(|replaced_version| replaced_version == version)
    });
    let (name, version) = match replacement.map(|directive| &directive.target[..]) {
        None => (name, version),
        Some(&[target_name, target_version]) => (target_name, target_version),
        Some(_) => return Package::new(Ecosystem::Go, name, version, PackageSource::Other),
    };

    // A module's name is its URL. Modules with the same owner as `main_module` may be private.
    let is_first_party = get_owner(name).eq_ignore_ascii_case(&get_owner(main_module));
    let source = if is_first_party { PackageSource::FirstParty } else { PackageSource::from_registry_url(name) };
    Package::new(Ecosystem::Go, name, version, source)
}

/// Returns the host and the account of `module`.
fn get_owner(module: &str) -> String {
    module.split('/').take(2).collect::<Vec<_>>().join("/")
}
