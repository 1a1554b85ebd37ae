//! Reports the credentials that a change adds.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{CheckOutput, Diagnostic};
use crate::analysis::language::get_inline_tests;
use crate::change::{FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::text::secrets::{
    GOOGLE_API_KEY, Secret, SecretClass, find_parent_line, is_generated, is_listed, is_sealed_value, measure_indent,
};
use crate::verdict::{LineRange, Side};

/// Reports each secret on an added line of `task`'s files, unless the base already contains its value.
pub fn check_secrets(task: &ReviewTask) -> CheckOutput {
    let mut added: Vec<(&str, Diagnostic)> =
        task.files.par_iter().flat_map_iter(|file| find_added_secrets(file)).collect();
    if !added.is_empty() {
        // A value that the base already contains was moved, so this change did not leak it.
        let base_values: FxHashSet<&str> =
            task.context.change.files.iter().flat_map(|file| list_base_values(file)).collect();
        added.retain(|(value, _)| !base_values.contains(value));
    }
    CheckOutput { diagnostics: added.into_iter().map(|(_, diagnostic)| diagnostic).collect(), ..CheckOutput::default() }
}

fn list_base_values(file: &FileChange) -> impl Iterator<Item = &str> {
    let text = file.get_text(Side::Base).map_or("", |text| text);
    file.get_secrets(Side::Base).iter().map(move |secret| &text[secret.value.clone()])
}

/// Returns the value and the diagnostic of each reportable secret on an added line of `file`.
fn find_added_secrets(file: &FileChange) -> Vec<(&str, Diagnostic)> {
    let Some(text) = file.get_text(Side::Head) else { return Vec::new() };
    // Reportable secrets are ordered, so newlines are counted incrementally.
    let mut line = 1;
    let mut previous_offset = 0;
    let mut advance_to = |offset: usize| {
        line += text[previous_offset..offset].matches('\n').count() as u32;
        previous_offset = offset;
        line
    };
    let tests_start = get_inline_tests(&file.path).and_then(|tests| text.find(tests.module_header));
    let environment = LazyCell::new(|| Environment::classify(&file.path, text));

    let build_diagnostic = |Secret { kind, value, class }| {
        let role = if tests_start.is_some_and(|start| start < value.start) { Role::Test } else { file.get_role() };
        let lines = LineRange::new(advance_to(value.start), advance_to(value.end));
        if !file.changes_lines(Side::Head, lines) {
            return None;
        }

        let is_generated = is_generated(&text[value.clone()]);
        let (rule_id, is_uncertain) = match (class, role) {
            (SecretClass::ProviderFormat, _) => ("committed-token", is_browser_key(kind, text)),
            (SecretClass::PrivateKey, Role::Product | Role::Example | Role::Docs) => ("committed-private-key", false),
            (SecretClass::Contextual | SecretClass::Possible, _) if is_sealed_value(text, value.clone()) => {
                return None;
            }
            (SecretClass::Contextual, Role::Product) => {
                let is_disposable = match *environment {
                    Environment::Production => false,
                    Environment::Unknown => !is_generated,
                    Environment::Integration => !is_generated || !is_in_release_job(text, value.start),
                    Environment::Development => true,
                };
                ("hard-coded-credential", is_disposable || is_public_value(text, value.start))
            }
            (SecretClass::Contextual, Role::Example) if is_generated => ("hard-coded-credential", true),
            (SecretClass::Possible, Role::Product) if *environment == Environment::Production => {
                ("hard-coded-credential", true)
            }
            _ => return None,
        };
        let message = format!("A credential ({kind}) is hard-coded in the source.");
        let diagnostic =
            Diagnostic { is_uncertain, ..Diagnostic::new(rule_id, &file.path, Side::Head, lines, message) };
        Some((&text[value], diagnostic))
    };
    let reportable = file.get_secrets(Side::Head).iter().filter(|secret| secret.class != SecretClass::MaskOnly);
    reportable.cloned().filter_map(build_diagnostic).collect()
}

/// True for a Google key for Firebase or Maps, which is designed to be embedded in apps and pages.
fn is_browser_key(kind: &str, text: &str) -> bool {
    kind == GOOGLE_API_KEY
        && ["firebase", "Firebase", "mobilesdk", "maps.google"].iter().any(|marker| text.contains(marker))
}

/// True if the value at `offset` is an example in an API description, or an Algolia search key.
fn is_public_value(text: &str, offset: usize) -> bool {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(120))..offset];
    let mut lines = before.rsplit('\n').map(str::trim);
    let line_prefix = lines.next().unwrap_or_default();
    let previous_line = lines.next().unwrap_or_default();
    let is_search_key = before.contains("algolia: {") && line_prefix.split(' ').rev().nth(1) == Some("apiKey:");
    is_search_key
        || line_prefix.to_ascii_lowercase().contains("example: {")
        || ["example:", "example: {"].contains(&previous_line)
}

/// True if the pipeline job that contains `offset` publishes a release. Global variables belong to every job.
fn is_in_release_job(text: &str, offset: usize) -> bool {
    const MAX_JOB_BYTES: usize = 16_000;
    let find_parent = |offset| find_parent_line(text, offset, MAX_JOB_BYTES);
    let ancestors = std::iter::successors(find_parent(offset), |line| find_parent(text.substr_range(line)?.end));
    let header = ancestors.filter(|line| line.trim_end() != "jobs:").last();
    let header = header.filter(|line| !is_listed("variables: env:", line.trim_end()));
    let start = header.and_then(|line| text.substr_range(line)).map_or(0, |range| range.start);
    let mut lines = text[start..text.floor_char_boundary(start + MAX_JOB_BYTES)].lines();
    let first_line = lines.next();
    let is_in_job = |line: &&str| {
        line.trim().is_empty() || header.is_none_or(|header| measure_indent(line) > measure_indent(header))
    };
    first_line.into_iter().chain(lines.take_while(is_in_job)).any(is_release_line)
}

/// True if `line` names a release job or stage, or runs a publishing command. `cargo build --release` does neither.
fn is_release_line(line: &str) -> bool {
    const COMMANDS: [&str; 5] = [" publish", "twine upload", "docker push", "gem push", "nuget push"];
    let line = line.trim();
    let is_name = line.ends_with(':') || line.starts_with("stage:");
    let mut words = line.split(|character: char| !character.is_alphabetic());
    let is_release = is_name && words.any(|word| is_listed("release publish", word));
    !line.starts_with('#') && (is_release || COMMANDS.iter().any(|command| line.contains(command)))
}

/// The environment that a product file configures.
#[derive(PartialEq)]
enum Environment {
    Production,
    /// A Compose file or a pipeline, which may deploy or may start disposable services.
    Unknown,
    /// A CI pipeline that does not deploy. Only its release jobs use real credentials.
    Integration,
    /// Disposable services, seed data, API samples and translations.
    Development,
}

impl Environment {
    fn classify(path: &str, text: &str) -> Self {
        let has_word = |list: &str| path.split(['/', '.', '-', '_']).any(|word| is_listed(list, word));
        let is_pipeline = has_word("workflows ci circleci pipelines");
        let is_container_or_pipeline = is_pipeline || has_word("compose");
        if path.contains(".stories.") || has_word("locales lang i18n openapi swagger") {
            Self::Development
        } else if has_word("prod production staging") {
            Self::Production
        } else if is_pipeline && ["deploy", "Deploy", "production"].iter().any(|word| text.contains(word)) {
            Self::Unknown
        } else if has_word("devcontainer dev development local override test tests e2e seed seeds") {
            Self::Development
        } else if has_word("ci") {
            if has_word("compose") { Self::Development } else { Self::Integration }
        } else if is_container_or_pipeline {
            Self::Unknown
        } else {
            Self::Production
        }
    }
}
