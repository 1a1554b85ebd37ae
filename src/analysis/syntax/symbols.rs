//! A named function or type in a source file.

use crate::verdict::LineRange;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceSymbol {
    /// The qualified name, as in `Account.close`.
    pub name: String,
    pub lines: LineRange,
    pub is_function: bool,
    /// The index of the enclosing symbol.
    pub(super) parent: Option<usize>,
}
