//! Measures how much of a repository's code the built-in checks can analyse.

use std::collections::BTreeMap;

use crate::change::{Error, Tree};
use crate::config::Policy;
use crate::paths::get_extension_or_name;
use crate::syntax::file_type::FileType;
use crate::text;

const MAX_LISTED_KINDS: usize = 40;

#[derive(Default)]
pub struct CodeCoverage {
    analyzed_count: usize,
    /// The files that hold no code, or that policy exempts from analysis.
    exempt_count: usize,
    /// The number of other files, by the name of their language or their extension.
    unanalyzed_counts: BTreeMap<String, usize>,
}

/// What it takes to review one file.
enum Treatment {
    Analyzed,
    Exempt,
    Unanalyzed(String),
}

impl CodeCoverage {
    pub fn measure(tree: &Tree, policy: &Policy) -> Result<Self, Error> {
        let needs_text = |path: &str| matches!(FileType::from_path(path), FileType::Unknown | FileType::Markup(_));
        let classify_text = |path: &str, text: &str| Some((path.to_owned(), classify_file(path, text)));
        let mut by_contents: BTreeMap<_, _> = tree.scan_texts(needs_text, classify_text)?.into_iter().collect();

        let mut coverage = Self::default();
        for path in tree.list_paths_under("")? {
            let is_accepted =
                |name: &str| policy.paths.text_only_languages.iter().any(|own| own.eq_ignore_ascii_case(name));
            match by_contents.remove(&path).unwrap_or_else(|| classify_file(&path, "")) {
                _ if policy.paths.exclude.matches(&path) => coverage.exempt_count += 1,
                Treatment::Analyzed => coverage.analyzed_count += 1,
                Treatment::Unanalyzed(name) if !is_accepted(&name) => {
                    *coverage.unanalyzed_counts.entry(name).or_default() += 1
                }
                Treatment::Exempt | Treatment::Unanalyzed(_) => coverage.exempt_count += 1,
            }
        }
        Ok(coverage)
    }

    pub fn is_complete(&self) -> bool {
        self.unanalyzed_counts.is_empty()
    }

    pub fn describe(&self) -> String {
        let code_count = self.analyzed_count + self.unanalyzed_counts.values().sum::<usize>();
        let percentage = (100 * self.analyzed_count).checked_div(code_count).unwrap_or(100);
        let mut description = format!(
            "the checks analyse {} of {} that may hold code ({percentage}%), and {} no analysis",
            self.analyzed_count,
            text::format_count(code_count, "file"),
            if self.exempt_count == 1 { "1 more needs".into() } else { format!("{} more need", self.exempt_count) },
        );

        let mut kinds: Vec<_> = self.unanalyzed_counts.iter().collect();
        kinds.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let kinds: Vec<_> = kinds.into_iter().map(|(name, count)| format!("{name} ({count})")).collect();
        if !kinds.is_empty() {
            description += &format!("; not analysed: {}", text::format_truncated_list(&kinds, MAX_LISTED_KINDS));
        }
        description
    }
}

fn classify_file(path: &str, text: &str) -> Treatment {
    match FileType::from_contents(path, text) {
        file_type if file_type.is_analyzed() => Treatment::Analyzed,
        FileType::Unsupported(name) | FileType::Script(name) => Treatment::Unanalyzed(name.into()),
        FileType::Markup(markup) if !markup.extract_code(text).is_empty() => {
            Treatment::Unanalyzed(markup.language.into())
        }
        FileType::Executable | FileType::Archive | FileType::Unknown => {
            Treatment::Unanalyzed(get_extension_or_name(path).into())
        }
        _ => Treatment::Exempt,
    }
}
