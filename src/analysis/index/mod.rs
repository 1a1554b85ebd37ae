//! The symbol index: the declarations on each side of a change, with name resolution and text search.

mod adapter;
mod codebase;
pub(super) mod grammar;
mod guards;
pub mod imports;
mod lookup;
mod packaging;
mod property;
mod revision;
mod search;
mod signature;
mod source_file;
mod symbol;
pub(super) mod templates;
pub mod type_tokens;
mod types;
mod workspace;

pub use self::adapter::{LanguageAdapter, ModuleLoader, TypeChange, TypePosition};
pub use self::codebase::{Codebase, SourceTree, find_word, is_vendored};
pub use self::grammar::{GrammarProfile, contains_word};
pub use self::guards::{has_marker_on_first_line, is_guard};
pub use self::lookup::SymbolLookup;
pub use self::packaging::{ProjectDirectory, ProjectKind, classify_project, contains_any};
pub use self::property::SymbolProperty;
pub use self::revision::{Revision, SymbolCache};
pub use self::search::{search_lines, truncate_to_nearest};
pub use self::signature::{ArgumentMismatch, CallArguments, Parameter, ParameterKind, Signature};
pub use self::source_file::{SourceFile, overlaps_any};
pub use self::symbol::{
    CONSTRUCTOR, FileSymbols, Symbol, SymbolKind, SymbolReference, SymbolTable, TypeParameter, Visibility,
};
pub use self::type_tokens::format_type;
pub use self::types::TypeComparison;
pub use self::workspace::WorkspaceMember;
pub use super::language::{Feature, get_adapter, has_feature, is_compiled_language, is_same_language};
