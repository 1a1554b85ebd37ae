//! Parses Bundler's `Gemfile.lock` and `Gemfile`.

use super::{DependencyFile, ParseResult};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};

pub fn parse_lock(file: DependencyFile<'_>) -> ParseResult {
    let mut packages = Vec::new();
    let mut section = "";
    let mut remotes = Vec::new();
    let mut gem_indent = None;
    for line in file.text.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        let line = line.trim();
        if indent == 0 {
            if line.starts_with("<<<<<<<") {
                return Err("it contains a merge conflict".into());
            }
            section = line;
            remotes.clear();
            gem_indent = None;
        } else if let Some(remote) = line.strip_prefix("remote: ") {
            remotes.push(remote.to_owned());
        } else if let Some((name, version)) = line.split_once(" (").filter(|_| matches!(section, "GEM" | "GIT")) {
            // A platform may follow the version, and a gem's own dependencies are indented below it.
            let version = version.split([')', '-']).next().unwrap_or_default();
            let source =
                if section == "GEM" { PackageSource::Registries(remotes.clone()) } else { PackageSource::Other };
            let is_gem = *gem_indent.get_or_insert(indent) == indent;
            packages.extend(is_gem.then(|| Package::new(Ecosystem::Ruby, name, version, source)));
        }
    }
    Ok(packages)
}

pub fn parse_gemfile(file: DependencyFile<'_>) -> ParseResult {
    let code_lines: Vec<_> = file.text.lines().filter_map(|line| line.trim().split(" #").next()).collect();
    let statements = code_lines.join("\n").replace(",\n", ", ");
    Ok(statements.lines().filter_map(parse_gem_statement).collect())
}

/// Returns `None` unless `statement` is a call of `gem`.
fn parse_gem_statement(statement: &str) -> Option<Package> {
    let arguments = statement.strip_prefix("gem").filter(|rest| rest.starts_with([' ', '(']))?;
    let words: Vec<_> = arguments.split([',', ' ', '(', ')']).filter(|word| !["", "=>"].contains(word)).collect();
    let unquote_word = |word: &str| word.trim_matches(['"', '\'', ':']).to_owned();
    let find_option = |keys: &[&str]| {
        let is_key = |word: &str| word.contains(':') && keys.contains(&word.trim_matches(':'));
        words.array_windows().find(|[key, _]| is_key(key)).map(|[_, value]| unquote_word(value))
    };

    let source = match find_option(&["git", "github", "gitlab", "bitbucket"]) {
        Some(_) => PackageSource::Git(find_option(&["ref", "tag", "branch"])),
        None => PackageSource::Configured,
    };
    Some(Package::new(Ecosystem::Ruby, &unquote_word(words.first()?), "", source))
}
