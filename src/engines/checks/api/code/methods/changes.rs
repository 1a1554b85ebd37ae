//! Lists the methods that a file loses, and those whose parameters change.

use std::sync::Arc;

use super::super::compare::{BreakingChange, REMOVAL_DESCRIPTION};
use super::super::declarations::describe_declaration_break;
use crate::analysis::index::{
    ArgumentMismatch, CONSTRUCTOR, CallArguments, ModuleLoader, Revision, Signature, Symbol, SymbolKind, SymbolTable,
    TypeComparison,
};
use crate::change::FileChange;
use crate::verdict::Side;

/// A method or computed property that was removed from its type, or that takes other parameters.
pub struct ChangedMethod {
    pub old_owner: Arc<Symbol>,
    /// `None` if the file had only a block of the type's methods, and no longer has one.
    pub new_owner: Option<Arc<Symbol>>,
    pub old: Arc<Symbol>,
    pub new: Option<Arc<Symbol>>,
    description: String,
}

impl ChangedMethod {
    /// Returns true if a use with `arguments` fits this method on base and not on head. `None` is unknown arguments.
    pub fn breaks_use(&self, arguments: Option<&CallArguments>) -> bool {
        let accepts = |method: &Symbol, arguments| {
            method.signatures.iter().any(|signature| signature.accepts_arguments(arguments))
        };
        match (&self.new, arguments) {
            (Some(new), Some(arguments)) => accepts(&self.old, arguments) && !accepts(new, arguments),
            (Some(_), None) => false,
            (None, arguments) => {
                arguments.is_none_or(|arguments| !has_known_signatures(&self.old) || accepts(&self.old, arguments))
            }
        }
    }

    pub fn to_breaking_change(&self) -> BreakingChange {
        BreakingChange {
            qualified_name: vec![self.old_owner.name.clone(), self.old.name.clone()],
            old_chain: vec![Arc::clone(&self.old)],
            new_symbol: self.new.clone(),
            description: self.description.clone(),
            was_deprecated: false,
            is_value_change: false,
        }
    }
}

/// Returns the changed methods of the types that `file` declares on both sides.
pub fn list_changed_methods(base: &Revision<'_>, head: &Revision<'_>, file: &FileChange) -> Vec<ChangedMethod> {
    let Some(old_file) = base.load_file(file.get_path_on(Side::Base)) else { return Vec::new() };
    let new_file = head.load_file(&file.path).unwrap_or_default();

    let mut methods = Vec::new();
    let mut pending = list_owner_pairs(&old_file.module.members, &new_file.module.members);
    pending.extend(list_owner_pairs(&old_file.locals, &new_file.locals));
    while let Some((old_owner, new_owner)) = pending.pop() {
        let new_members = new_owner.map(|owner| &owner.members);
        pending.extend(new_members.into_iter().flat_map(|members| list_owner_pairs(&old_owner.members, members)));
        if old_owner.kind == SymbolKind::Module {
            continue;
        }

        for (key, old) in old_owner.members.iter().filter(|(key, member)| *key != CONSTRUCTOR && is_method(member)) {
            let new = new_members.and_then(|members| members.get(key));
            let description = match new {
                None => REMOVAL_DESCRIPTION.into(),
                Some(new) if has_other_parameters(old, new) => {
                    let Some(description) = describe_declaration_break(&TypeComparison { base, head, old, new }, true)
                    else {
                        continue;
                    };
                    description
                }
                Some(_) => continue,
            };
            let (old_owner, old) = (Arc::clone(old_owner), Arc::clone(old));
            methods.push(ChangedMethod {
                old_owner,
                new_owner: new_owner.cloned(),
                old,
                new: new.cloned(),
                description,
            });
        }
    }
    // An exported type is also a local name of its file.
    methods.sort_by_key(|method| (method.old.line, method.old.name.clone()));
    methods.dedup_by_key(|method| (method.old.line, method.old.name.clone()));
    methods
}

/// Pairs each of `old_symbols` that has members with its counterpart. A removed type breaks its users by its name.
fn list_owner_pairs<'s>(
    old_symbols: &'s SymbolTable,
    new_symbols: &'s SymbolTable,
) -> Vec<(&'s Arc<Symbol>, Option<&'s Arc<Symbol>>)> {
    let owners = old_symbols.iter().filter(|(_, symbol)| !symbol.members.is_empty());
    let pairs = owners.map(|(key, old)| (old, new_symbols.get(key)));
    pairs
        .filter(|(old, new)| new.map_or(old.kind == SymbolKind::Extension, |new| new.kind != SymbolKind::Import))
        .collect()
}

fn is_method(member: &Symbol) -> bool {
    member.kind == SymbolKind::Function || member.kind == SymbolKind::Field && member.is_computed
}

fn has_known_signatures(method: &Symbol) -> bool {
    let is_known = |signature: &Signature| signature.on_mismatch != ArgumentMismatch::Unknown;
    !method.is_dynamic && !method.signatures.is_empty() && method.signatures.iter().all(is_known)
}

fn has_other_parameters(old: &Symbol, new: &Symbol) -> bool {
    fn list_parameters(method: &Symbol) -> impl Iterator<Item = Vec<impl PartialEq>> {
        method.signatures.iter().map(|signature| {
            let parameters = signature.parameters.iter();
            parameters.map(|parameter| (&parameter.name, parameter.kind, parameter.is_optional)).collect()
        })
    }
    !list_parameters(old).eq(list_parameters(new)) && has_known_signatures(old) && has_known_signatures(new)
}
