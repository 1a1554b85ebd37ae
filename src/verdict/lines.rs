//! Line ranges, as in `L42-L48`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An inclusive range of 1-based line numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct LineRange {
    pub start: u32,
    pub end: u32,
}

impl LineRange {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start: start.min(end), end: start.max(end) }
    }

    pub fn from_line(line: u32) -> Self {
        Self::new(line, line)
    }

    /// Parses `42`, `42-48`, `lines 42-48` and `L42–L48`.
    pub fn parse(text: &str) -> Option<Self> {
        let parse_number = |part: &str| part.trim().trim_start_matches(char::is_alphabetic).trim().parse().ok();
        let (start, end) = text.split_once(['-', '–', '—']).unwrap_or((text, text));
        Some(Self::new(parse_number(start)?, parse_number(end)?))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl std::fmt::Display for LineRange {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "L{}-L{}", self.start, self.end)
    }
}
