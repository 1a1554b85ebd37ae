//! What the index knows about changed code: the code that it is related to, and the personas that it concerns.

mod comments;
mod definitions;
mod references;
mod related;
mod triggers;
mod words;

pub use comments::{is_code_line, strip_comments};
pub use definitions::{find_definitions_in, find_possible_declaration};
pub use related::{RelatedCode, find_related_code, render_related_code};
pub use triggers::{CONVENTION_FILES, detect_triggers};
pub use words::{is_compound, list_names, list_words, split_identifiers};
