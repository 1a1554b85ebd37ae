//! Converts the fields of a finding to their canonical form.

use super::paths::normalize_path;
use super::{Finding, LineRange, parse_cwe_number};

impl Finding {
    /// Rewrites the paths, `line_range`, `category` and `cwe` in the form that Tribunal writes.
    pub fn normalize(&mut self) {
        self.file_path = normalize_path(&self.file_path);
        for location in &mut self.related_locations {
            location.file_path = normalize_path(&location.file_path);
        }
        self.normalize_except_path();
    }

    pub(super) fn normalize_except_path(&mut self) {
        let first_range = self.line_range.split([',', ';']).next().unwrap_or_default();
        if let Some(lines) = LineRange::parse(first_range) {
            self.line_range = match lines.end {
                0 => String::new(),
                end => LineRange::new(lines.start.max(1), end).to_string(),
            };
        }

        self.category = self.category.take().map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty());
        self.cwe = self.cwe.as_deref().and_then(parse_cwe_number).map(|number| format!("CWE-{number}"));
        self.quote.take_if(|quote| quote.trim().is_empty());
    }
}
