//! Compares two symbol tables recursively, and collects the changes that break dependent code.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::declarations::describe_declaration_break;
use crate::analysis::index::{
    CONSTRUCTOR, Feature, Revision, Symbol, SymbolKind, SymbolLookup, TypeComparison, Visibility, get_adapter,
    has_feature, is_compiled_language,
};
use crate::text;

/// The description of a removed symbol.
pub const REMOVAL_DESCRIPTION: &str = "was removed";

const MAX_NESTING_DEPTH: usize = 32;
/// The number of visited symbol pairs after which unexported Go types are no longer followed.
const MAX_VISITED_PAIRS: usize = 5000;
const MAX_HIERARCHY_SIZE: usize = 1000;
const MAX_DISPLAYED_VALUE_LENGTH: usize = 40;

/// A change to one symbol that can break dependent code.
#[derive(Debug, Clone)]
pub struct BreakingChange {
    /// The name segments from the module down to the symbol.
    pub qualified_name: Vec<String>,
    /// The resolution chain on base: each import that was followed, then the symbol.
    pub old_chain: Vec<Arc<Symbol>>,
    /// The symbol on head, or `None` if it was removed.
    pub new_symbol: Option<Arc<Symbol>>,
    /// A verb phrase whose subject is the symbol's name.
    pub description: String,
    pub was_deprecated: bool,
    /// True if only a constant's value changed, so dependent code still compiles.
    pub is_value_change: bool,
}

#[derive(Clone, Copy)]
pub enum ComparisonScope<'a> {
    /// Compares the two versions of one file, including every symbol that other files can use.
    File,
    /// Compares the public and protected symbols. An unchanged import is followed if it names one of `changed_names`.
    PublicApi { changed_names: &'a BTreeSet<String> },
}

impl ComparisonScope<'_> {
    /// Returns true if `symbol` is visible enough to be compared.
    pub fn includes_symbol(self, symbol: &Symbol) -> bool {
        let min_visibility = if self.is_public_api() { Visibility::Protected } else { Visibility::Internal };
        symbol.visibility >= min_visibility
    }

    fn is_public_api(self) -> bool {
        matches!(self, Self::PublicApi { .. })
    }
}

pub struct SymbolComparison<'a> {
    base: &'a Revision<'a>,
    head: &'a Revision<'a>,
    scope: ComparisonScope<'a>,
    /// The qualified name of the symbol being compared.
    qualified_name: Vec<String>,
    visited_pairs: FxHashSet<(*const Symbol, *const Symbol)>,
    changes: Vec<BreakingChange>,
}

impl<'a> SymbolComparison<'a> {
    pub fn new(base: &'a Revision<'a>, head: &'a Revision<'a>, scope: ComparisonScope<'a>) -> Self {
        Self { base, head, scope, qualified_name: Vec::new(), visited_pairs: FxHashSet::default(), changes: Vec::new() }
    }

    /// Returns the breaking changes from `old_module` to `new_module`, which is `None` if it was removed.
    pub fn find_breaking_changes(
        mut self,
        old_module: &Arc<Symbol>,
        new_module: Option<&Arc<Symbol>>,
    ) -> Vec<BreakingChange> {
        self.compare_members(old_module, new_module);
        self.changes
    }

    fn compare_members(&mut self, old_owner: &Arc<Symbol>, new_owner: Option<&Arc<Symbol>>) {
        let pair = (Arc::as_ptr(old_owner), new_owner.map_or(std::ptr::null(), Arc::as_ptr));
        if self.qualified_name.len() > MAX_NESTING_DEPTH || !self.visited_pairs.insert(pair) {
            return;
        }

        for key in self.collect_member_keys(self.base, old_owner, new_owner) {
            self.compare_member(&key, old_owner, new_owner);
        }
        if let Some(new_owner) = new_owner.filter(|_| old_owner.is_exhaustive) {
            self.check_required_members(old_owner, new_owner);
        }
    }

    fn compare_member(&mut self, key: &str, old_owner: &Arc<Symbol>, new_owner: Option<&Arc<Symbol>>) {
        let old_lookup = self.base.find_member(old_owner, key);
        let Some(old) = old_lookup.get_symbol().filter(|member| self.scope.includes_symbol(member)).cloned() else {
            return;
        };
        if old.kind == SymbolKind::Extension && self.scope.is_public_api() {
            return;
        }

        let new_lookup = new_owner.map_or(SymbolLookup::Missing, |owner| self.head.find_member(owner, key));
        let is_replaced_by =
            |new: &Symbol| get_adapter(&old.path).is_some_and(|adapter| adapter.is_accessible_replacement(&old, new));
        // An external base class may supply a member that a type no longer declares, but most do not.
        let is_removed = new_lookup.is_missing()
            || old_owner.kind != SymbolKind::Module && new_owner.is_some_and(|owner| has_static_members(owner));

        self.qualified_name.push(if key == CONSTRUCTOR { CONSTRUCTOR.into() } else { old.name.clone() });
        match new_lookup.get_symbol() {
            Some(new) if is_replaced_by(new) => self.compare_targets(old_lookup, new_lookup, old_owner),
            Some(new) if new.visibility < old.visibility => {
                let description = format!("is no longer {:?}", old.visibility).to_lowercase();
                self.record_change(old_lookup.get_chain(), Some(new), description, old_owner);
            }
            Some(new) if self.is_unaffected_import(&old, new) => {}
            Some(_) => self.compare_targets(old_lookup, new_lookup, old_owner),
            None if is_removed && !has_implicit_fallback(key, &old, old_owner) => {
                self.record_removal(old_lookup, old_owner)
            }
            None => {}
        }
        self.qualified_name.pop();
    }

    /// Returns the keys of the declared and inherited members of `owner`. In file scope, inherited members are
    /// skipped if `counterpart`, the same symbol on the other side, has the same bases.
    fn collect_member_keys(
        &self,
        revision: &Revision<'_>,
        owner: &Arc<Symbol>,
        counterpart: Option<&Arc<Symbol>>,
    ) -> BTreeSet<String> {
        let has_same_bases = |counterpart: &Arc<Symbol>| {
            counterpart.bases.iter().map(|base| &base.target).eq(owner.bases.iter().map(|base| &base.target))
        };
        if !self.scope.is_public_api() && counterpart.is_some_and(has_same_bases) {
            return owner.members.keys().cloned().collect();
        }

        let mut keys = BTreeSet::new();
        let mut pending = vec![Arc::clone(owner)];
        let mut visited = FxHashSet::default();
        while let Some(current) = pending.pop().filter(|_| visited.len() < MAX_HIERARCHY_SIZE) {
            if !visited.insert(Arc::as_ptr(&current)) {
                continue;
            }

            // Compiled languages do not inherit constructors.
            let is_available = |key: &&String| {
                *key != CONSTRUCTOR || Arc::ptr_eq(&current, owner) || !is_compiled_language(&owner.path)
            };
            keys.extend(current.members.keys().filter(is_available).cloned());

            let bases = current
                .bases
                .iter()
                .filter(|base| current.kind != SymbolKind::Module || self.scope.includes_symbol(base));
            pending.extend(bases.filter_map(|base| revision.resolve_base(base).get_symbol().cloned()));
            if current.kind != SymbolKind::Extension {
                pending.extend(revision.find_extensions(&current));
            }
        }
        keys
    }

    /// Returns true if `old` and `new` import the same target, and that target involves no changed name.
    fn is_unaffected_import(&self, old: &Symbol, new: &Symbol) -> bool {
        let Some(origin) = self.base.find_import_origin(old) else { return false };
        if self.head.find_import_origin(new).as_ref() != Some(&origin) {
            return false;
        }

        let ComparisonScope::PublicApi { changed_names } = self.scope else { return true };
        let is_affected = origin.path.is_empty()
            || changed_names.contains(&old.name)
            || origin.path.iter().any(|segment| changed_names.contains(segment));
        !is_affected
    }

    /// Follows both lookups through imports, and compares the resulting declarations and their members.
    fn compare_targets(&mut self, old_lookup: SymbolLookup, new_lookup: SymbolLookup, owner: &Symbol) {
        let old_lookup = self.base.follow_import(old_lookup);
        let new_lookup = self.head.follow_import(new_lookup);
        let Some(old) = old_lookup.get_symbol() else { return };
        let Some(new) = new_lookup.get_symbol() else {
            if new_lookup.is_missing() {
                self.record_change(old_lookup.get_chain(), None, REMOVAL_DESCRIPTION.into(), owner);
            }
            return;
        };

        let types = TypeComparison { base: self.base, head: self.head, old, new };
        if let Some(description) = describe_declaration_break(&types, self.scope.includes_symbol(old)) {
            self.record_change(old_lookup.get_chain(), Some(new), description, owner);
            // A type that was replaced by an unrelated type is one change, not one per member.
            let shares_member = old.members.keys().any(|key| new.members.contains_key(key));
            if self.scope.is_public_api() && !shares_member {
                return;
            }
        } else if let Some(description) = describe_value_change(old, new) {
            self.record_change(old_lookup.get_chain(), Some(new), description, owner).is_value_change = true;
        }

        if old.kind == new.kind || new.kind == SymbolKind::Alias || !is_compiled_language(&old.path) {
            self.compare_members(old, Some(new));
        }
        if self.scope.is_public_api() && has_feature(&old.path, Feature::ExposedPrivateTypes) {
            self.compare_exposed_types(old, new);
        }
    }

    /// Compares the unexported types that both `old` and `new` return or hold.
    fn compare_exposed_types(&mut self, old: &Symbol, new: &Symbol) {
        for name in collect_output_tokens(old).intersection(&collect_output_tokens(new)) {
            let old_lookup = self.base.resolve_type_name(&old.path, name);
            let new_lookup = self.head.resolve_type_name(&new.path, name);
            let is_unexported_type =
                |symbol: &&Arc<Symbol>| symbol.kind.is_type() && !self.scope.includes_symbol(symbol);
            let Some(exposed_type) = old_lookup.get_symbol().filter(is_unexported_type).cloned() else { continue };

            let pair = (std::ptr::null(), Arc::as_ptr(&exposed_type));
            if self.visited_pairs.len() < MAX_VISITED_PAIRS && self.visited_pairs.insert(pair) {
                let outer_name = std::mem::replace(&mut self.qualified_name, vec![(*name).to_owned()]);
                self.compare_targets(old_lookup, new_lookup, &exposed_type);
                self.qualified_name = outer_name;
            }
        }
    }

    /// Records each member that dependents of an exhaustive type must newly implement, initialize or match.
    fn check_required_members(&mut self, old_owner: &Arc<Symbol>, new_owner: &Arc<Symbol>) {
        if !new_owner.is_exhaustive {
            return;
        }

        for key in self.collect_member_keys(self.head, new_owner, Some(old_owner)) {
            let new_lookup = self.head.find_member(new_owner, &key);
            let Some(member) = new_lookup.get_symbol().filter(|member| member.is_required) else { continue };
            let old_lookup = self.base.find_member(old_owner, &key);
            // The member may have been inherited from an external base that the type has since inlined.
            let is_inlined =
                matches!(old_lookup, SymbolLookup::Unknown) && new_owner.bases.len() < old_owner.bases.len();

            let name = &member.name;
            let description = match old_lookup.get_symbol() {
                None if !is_inlined => {
                    let kind = member.kind.to_lowercase();
                    format!("has a new {kind}, `{name}`, that its users must implement, initialize or match")
                }
                Some(old_member) if !old_member.is_required => format!("no longer has a default for `{name}`"),
                _ => continue,
            };
            self.record_change(std::slice::from_ref(old_owner), Some(member), description, old_owner);
        }
    }

    fn record_removal(&mut self, old_lookup: SymbolLookup, owner: &Symbol) {
        let target_lookup = self.base.follow_import(old_lookup.clone());
        let lookup = if target_lookup.is_found() { target_lookup } else { old_lookup };
        self.record_change(lookup.get_chain(), None, REMOVAL_DESCRIPTION.into(), owner);
    }

    /// Appends a change to the symbol `self.qualified_name`, a member of `owner`, and returns that change.
    fn record_change(
        &mut self,
        old_chain: &[Arc<Symbol>],
        new_symbol: Option<&Arc<Symbol>>,
        description: String,
        owner: &Symbol,
    ) -> &mut BreakingChange {
        let is_still_deprecated = new_symbol.is_some_and(|symbol| symbol.is_deprecated);
        let was_deprecated = old_chain.iter().any(|symbol| symbol.is_deprecated) && !is_still_deprecated
            || owner.is_deprecated && new_symbol.is_none() && is_compiled_language(&owner.path);

        self.changes.push_mut(BreakingChange {
            qualified_name: self.qualified_name.clone(),
            old_chain: old_chain.to_vec(),
            new_symbol: new_symbol.cloned(),
            description,
            was_deprecated,
            is_value_change: false,
        })
    }
}

/// Returns true if the members of `owner` are all declared in source code.
fn has_static_members(owner: &Symbol) -> bool {
    !owner.is_dynamic && (!owner.is_computed || !owner.members.is_empty())
}

/// Returns true if an inherited member or a default constructor remains once `member` is removed from `owner`.
fn has_implicit_fallback(key: &str, member: &Symbol, owner: &Symbol) -> bool {
    let is_default_constructor =
        key == CONSTRUCTOR && member.signatures.iter().all(|signature| signature.parameters.is_empty());
    member.is_override || is_default_constructor && !is_compiled_language(&owner.path)
}

/// Describes a change in the literal value of a constant other than a version number.
fn describe_value_change(old: &Symbol, new: &Symbol) -> Option<String> {
    let old_value = old.literal_value.as_ref()?;
    let new_value = new.literal_value.as_ref()?;
    if old_value == new_value || old.name.to_lowercase().contains("version") {
        return None;
    }

    let old_value = text::truncate_text(old_value, MAX_DISPLAYED_VALUE_LENGTH);
    let new_value = text::truncate_text(new_value, MAX_DISPLAYED_VALUE_LENGTH);
    Some(format!("is now `{new_value}`, not `{old_value}`"))
}

/// Returns the tokens in the return types and the declared type of `symbol`.
fn collect_output_tokens(symbol: &Symbol) -> BTreeSet<&str> {
    let return_tokens = symbol.signatures.iter().flat_map(|signature| &signature.return_type);
    return_tokens.chain(&symbol.type_tokens).map(String::as_str).collect()
}
