//! JavaScript and TypeScript, with ES modules and CommonJS.

mod declarations;
mod definition;
mod functions;
mod grammar;
mod import_check;
mod import_syntax;
mod kinds;
mod lower;
mod packaging;
mod product;
mod resolution;
mod statements;
mod testing;
mod typescript_workarounds;
mod workarounds;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::definition::{JAVASCRIPT, TSX, TYPESCRIPT};
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{FileSymbols, GrammarProfile, LanguageAdapter, SourceTree, TypeChange};
use crate::analysis::ir::{self, Builder};
use crate::syntax::node::Node;

pub struct JavaScriptAdapter;

impl LanguageAdapter for JavaScriptAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &grammar::GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, true)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&import_check::PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/javascript.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        Vec::from_iter(resolution::find_module_file(tree, importer, specifier))
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        let is_assigned = after.trim_start_matches(' ').starts_with(['=', ':']) && !after.starts_with(" ==");
        is_assigned || !before.ends_with('.') && after.trim_start_matches(' ').starts_with(['(', '<'])
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        statements::extract_symbols(path, root)
    }

    /// Compares unions of primitives and literals. Other types need the compiler, so they count as compatible.
    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        const PRIMITIVES: &[&str] = &["string", "number", "boolean", "null", "undefined", "bigint"];

        let (source, target) = change.get_required_assignment();
        let is_comparable =
            |token: &String| token == "|" || PRIMITIVES.contains(&token.as_str()) || widen_literal(token).is_some();
        if !source.iter().chain(target).all(is_comparable) {
            return Some(true);
        }

        let target_members: BTreeSet<_> = target.iter().map(String::as_str).collect();
        let is_assignable = |token: &String| {
            token == "|"
                || target_members.contains(token.as_str())
                || widen_literal(token).is_some_and(|primitive| target_members.contains(primitive))
        };
        Some(source.iter().all(is_assignable))
    }
}

/// Returns the primitive type of `token` if it is a literal type.
fn widen_literal(token: &str) -> Option<&'static str> {
    match token {
        "true" | "false" => Some("boolean"),
        _ if token.starts_with('"') => Some("string"),
        _ if token.starts_with(|character: char| character.is_ascii_digit()) => Some("number"),
        _ => None,
    }
}
