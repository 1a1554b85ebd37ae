//! Type compatibility, judged from tokens, aliases and base types without a type checker.

use std::sync::Arc;

use super::adapter::{TypeChange, TypePosition};
use super::revision::Revision;
use super::symbol::{Symbol, SymbolKind, Visibility};
use crate::analysis::language::get_adapter;

/// The placeholder for any type that dependents cannot name, because renaming such a type breaks nothing.
const UNNAMEABLE_TYPE: &str = "?";
const MAX_ALIAS_DEPTH: u8 = 4;
const MAX_EXPANDED_TOKENS: usize = 1000;

/// Compares the types in the `old` and `new` declarations of one symbol.
pub struct TypeComparison<'a> {
    pub base: &'a Revision<'a>,
    pub head: &'a Revision<'a>,
    pub old: &'a Arc<Symbol>,
    pub new: &'a Arc<Symbol>,
}

impl TypeComparison<'_> {
    /// Returns true if code written for the type `old_tokens` at `position` works with the type `new_tokens`.
    pub fn is_compatible(&self, position: TypePosition, old_tokens: &[String], new_tokens: &[String]) -> bool {
        if old_tokens == new_tokens || old_tokens.is_empty() || new_tokens.is_empty() {
            return true;
        }

        let change = TypeChange {
            position,
            old_tokens,
            new_tokens,
            old_symbol: self.old,
            new_symbol: self.new,
            is_named_subtype: &|subtype, supertype| self.is_subtype(subtype, supertype),
        };
        let language_result = get_adapter(&self.old.path).and_then(|adapter| adapter.check_type_compatibility(&change));
        language_result.unwrap_or_else(|| {
            let old_expansion = expand_aliases(self.base, &self.old.path, old_tokens, MAX_ALIAS_DEPTH);
            let new_expansion = expand_aliases(self.head, &self.new.path, new_tokens, MAX_ALIAS_DEPTH);
            old_expansion == new_expansion
        })
    }

    /// Returns true if the type named `subtype` equals `supertype` or inherits from it on head.
    pub fn is_subtype(&self, subtype: &str, supertype: &str) -> bool {
        let mut ancestor_names = vec![subtype.to_owned()];
        if let Some(symbol) = self.head.resolve_type_name(&self.new.path, subtype).get_symbol() {
            let hierarchy = self.head.collect_hierarchy(symbol);
            ancestor_names.extend(hierarchy.types.iter().map(|ancestor| ancestor.name.clone()));
            ancestor_names.extend(hierarchy.external_bases);
        }

        let adapter = get_adapter(&self.new.path);
        let is_standard_subtype = |name| adapter.is_some_and(|adapter| adapter.is_standard_subtype(name, supertype));
        ancestor_names.iter().any(|name| name == supertype || is_standard_subtype(name))
    }

    /// Returns true if the alias `old` became a distinct type while the aliased type still exists.
    pub fn is_alias_now_distinct(&self) -> bool {
        let path = &self.old.path;
        let aliased_tokens = &self.old.type_tokens;
        let is_renamed = |name: &String| {
            self.base.resolve_type_name(path, name).is_found() && !self.head.resolve_type_name(path, name).is_found()
        };

        let head_expansion = expand_aliases(self.head, path, aliased_tokens, MAX_ALIAS_DEPTH);
        let is_distinct = head_expansion.first().is_some_and(|name| *name != self.new.name && name != UNNAMEABLE_TYPE);
        !aliased_tokens.iter().any(is_renamed) && is_distinct
    }
}

/// Replaces each alias in `tokens` with the aliased type, recursing at most `remaining_depth` levels.
fn expand_aliases(revision: &Revision<'_>, path: &str, tokens: &[String], remaining_depth: u8) -> Vec<String> {
    let expand_token = |token: &String| {
        let lookup = revision.resolve_type_name(path, token);
        let Some(symbol) = lookup.get_symbol().filter(|symbol| symbol.kind.is_type() && remaining_depth > 0) else {
            return vec![token.clone()];
        };

        let is_unnameable = symbol.visibility < Visibility::Protected;
        // Dependents can observe only the underlying type of an unnameable type that has no methods.
        let is_transparent = is_unnameable && symbol.members.is_empty() && !symbol.type_tokens.is_empty();
        if symbol.kind == SymbolKind::Alias || is_transparent {
            return expand_aliases(revision, &symbol.path, &symbol.type_tokens, remaining_depth - 1);
        }
        vec![if is_unnameable { UNNAMEABLE_TYPE.into() } else { symbol.name.clone() }]
    };
    tokens.iter().flat_map(expand_token).take(MAX_EXPANDED_TOKENS).collect()
}
