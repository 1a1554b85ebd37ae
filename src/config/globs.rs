//! Path patterns in `.gitignore` syntax.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Path patterns that work as in `.gitignore`: one with no slash matches at any depth, and one that
/// matches a directory matches everything in it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
#[schemars(inline)]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl Globs {
    /// True if a pattern matches `path` or one of its ancestors.
    pub fn matches(&self, path: &str) -> bool {
        let ancestors = path.match_indices('/').map(|(end, _)| &path[..end]);
        !self.is_empty() && ancestors.chain([path]).any(|path| self.set.is_match(path))
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSet::builder();
        for pattern in &patterns {
            if pattern.starts_with('!') {
                return Err(format!("`{pattern}`: patterns cannot be negated"));
            }
            let glob = GlobBuilder::new(&translate_pattern(pattern)).literal_separator(true).build();
            set.add(glob.map_err(|error| error.to_string())?);
        }
        Ok(Self { set: set.build().map_err(|error| error.to_string())?, patterns })
    }
}

impl From<Globs> for Vec<String> {
    fn from(globs: Globs) -> Self {
        globs.patterns
    }
}

/// Translates a `.gitignore` pattern into a glob relative to the repository root.
fn translate_pattern(pattern: &str) -> String {
    let pattern = pattern.replace('\\', "/");
    let suffix = if pattern.trim().ends_with('/') { "/*" } else { "" };
    let pattern = pattern.trim().trim_end_matches('/');
    if pattern.contains('/') {
        format!("{}{suffix}", pattern.trim_start_matches("./").trim_start_matches('/'))
    } else {
        format!("**/{pattern}{suffix}")
    }
}
