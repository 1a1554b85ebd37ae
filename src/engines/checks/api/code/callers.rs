//! Finds code on head that worked against base and no longer does.
//!
//! Each usage is resolved on both sides. A usage that cannot be resolved is never reported.

use std::collections::BTreeSet;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::compare::{BreakingChange, ComparisonScope, REMOVAL_DESCRIPTION};
use super::declarations::describe_declaration_break;
use super::usages::{SymbolUsage, find_usages};
use crate::analysis::index::{
    ArgumentMismatch, CONSTRUCTOR, CallArguments, Feature, FileSymbols, GrammarProfile, ModuleLoader, Revision,
    Signature, Symbol, SymbolKind, SymbolLookup, SymbolReference, TypeComparison, Visibility, get_adapter, has_feature,
};
use crate::verdict::Side;

/// A usage on head that the change breaks.
pub struct BrokenCaller {
    pub path: String,
    pub line: u32,
    pub cause: BreakingChange,
    /// True if the usage fails, false if it runs with an argument missing.
    pub is_fatal: bool,
    /// False if the usage probably refers to the changed symbol, but its receiver's type does not prove it.
    pub is_certain: bool,
}

pub struct CallerFinder<'a> {
    pub base: &'a Revision<'a>,
    pub head: &'a Revision<'a>,
}

impl CallerFinder<'_> {
    /// Returns the broken usages of `changed_names` in the files at `paths`.
    pub fn find_broken_callers(&self, paths: &[String], changed_names: &BTreeSet<String>) -> Vec<BrokenCaller> {
        self.head.preload_files(paths.iter().map(String::as_str));
        let files: Vec<_> = paths
            .iter()
            .filter_map(|path| Some((path, self.head.load_file(path)?)))
            .filter(|(_, file)| !file.module.name.is_empty())
            .collect();

        let name_matcher =
            AhoCorasick::new(changed_names).expect("the changed names are within the matcher's size limit");
        let syntax = &self.head.codebase.syntax;
        let find_file_usages = |(path, file): &(&String, Arc<FileSymbols>)| {
            let parsed = syntax.parse_file(Side::Head, path)?;
            Some(find_usages(&parsed, get_adapter(path)?, file, changed_names, &name_matcher))
        };
        let usages_by_file: Vec<_> = files.par_iter().with_max_len(1).map(find_file_usages).collect();

        let mut callers = Vec::new();
        for ((path, file), usages) in files.iter().zip(usages_by_file) {
            let may_still_resolve = |caller: &BrokenCaller| {
                let old = caller.cause.old_chain.last().zip(get_adapter(path));
                old.is_some_and(|(old, adapter)| adapter.may_resolve_elsewhere(self.head, path, old))
            };
            let broken_callers = usages.iter().flatten().filter_map(|usage| self.check_usage(path, file, usage));
            callers.extend(broken_callers.filter(|caller| !may_still_resolve(caller)));
        }
        callers
    }

    /// Returns `usage` as a broken caller if its symbol was removed, became private or rejects its arguments.
    fn check_usage(&self, path: &str, file: &FileSymbols, usage: &SymbolUsage) -> Option<BrokenCaller> {
        let adapter = get_adapter(path)?;
        let new_lookup = self.head.resolve_reference(path, &usage.reference);
        let resolve_old = || self.resolve_on_base(path, file, &usage.reference);

        let cause = match new_lookup.get_symbol() {
            None if new_lookup.is_missing() => {
                let old_lookup = resolve_old();
                if self.may_have_hidden_definition(adapter.get_grammar(), usage, old_lookup.get_symbol()?) {
                    return None;
                }
                build_cause(&old_lookup, None, REMOVAL_DESCRIPTION.into())
            }
            None => return None,
            Some(new) if new.visibility == Visibility::Private && !adapter.can_access_private(new, path) => {
                let old_lookup = resolve_old();
                if old_lookup.get_symbol()?.visibility == Visibility::Private {
                    return None;
                }
                build_cause(&old_lookup, Some(new), "is now private".into())
            }
            Some(_) => return self.check_arguments(path, file, usage, &new_lookup),
        };
        Some(BrokenCaller { path: path.into(), line: usage.line, cause, is_fatal: true, is_certain: true })
    }

    /// Returns `usage` as a broken caller if its arguments match a signature on base and none on head.
    fn check_arguments(
        &self,
        path: &str,
        file: &FileSymbols,
        usage: &SymbolUsage,
        new_lookup: &SymbolLookup,
    ) -> Option<BrokenCaller> {
        let arguments = usage.arguments.as_ref()?;
        let new_callee = resolve_callee(self.head, new_lookup, usage)?;
        if new_callee.accepts_arguments(arguments) {
            return None;
        }
        let old_lookup = self.resolve_on_base(path, file, &usage.reference);
        let old_callee = resolve_callee(self.base, &old_lookup, usage)?;
        if !old_callee.accepts_arguments(arguments) {
            return None;
        }

        let old = old_callee.lookup.get_symbol()?;
        let new = new_callee.lookup.get_symbol()?;
        let types = TypeComparison { base: self.base, head: self.head, old, new };
        let description = describe_declaration_break(&types, ComparisonScope::File.includes_symbol(old))
            .unwrap_or_else(|| "has an incompatible signature".into());
        let mut cause = build_cause(&old_callee.lookup, Some(new), description);
        if let Some(class) = old_lookup.get_symbol().filter(|symbol| symbol.kind != SymbolKind::Function) {
            cause.qualified_name = vec![class.name.clone(), CONSTRUCTOR.into()];
        }

        Some(BrokenCaller {
            path: path.into(),
            line: usage.line,
            cause,
            is_fatal: is_mismatch_fatal(&new_callee.signatures, path),
            is_certain: true,
        })
    }

    /// Resolves `reference` on base, through the imports that `file` has on head.
    fn resolve_on_base(&self, path: &str, file: &FileSymbols, reference: &SymbolReference) -> SymbolLookup {
        let Some(changed_file) = self.head.codebase.change.find_file(path).filter(|_| reference.module.is_none())
        else {
            return self.base.resolve_reference(path, reference);
        };

        let import = reference.path.first().and_then(|root| file.imports.iter().find(|import| import.name == *root));
        match import.and_then(|import| import.target.clone()).filter(|target| target != reference) {
            Some(mut target) => {
                target.path.extend_from_slice(&reference.path[1..]);
                self.base.resolve_reference(path, &target)
            }
            None => self.base.resolve_reference(changed_file.get_path_on(Side::Base), reference),
        }
    }

    /// Returns true if a built-in, an inherited member or a subclass may still supply the removed symbol `old`.
    fn may_have_hidden_definition(&self, grammar: &GrammarProfile, usage: &SymbolUsage, old: &Symbol) -> bool {
        let reference = &usage.reference;
        let is_builtin =
            reference.module.is_none() && reference.path.first().is_some_and(|root| grammar.is_predeclared(root));
        if is_builtin || grammar.is_universal_member(&old.name) || old.is_override {
            return true;
        }

        let has_implicit_receiver = grammar.has_nested_scopes && usage.is_call && reference.path.len() == 1;
        let has_checked_receiver = has_feature(&old.path, Feature::CheckedReceivers);
        let may_dispatch_to_subclass = (usage.is_instance_access || has_implicit_receiver) && !has_checked_receiver;
        let declares_name = |path: &String| {
            self.head.load_file(path).is_some_and(|file| {
                has_nested_member(&file.module, &old.name)
                    || file.locals.values().any(|local| has_nested_member(local, &old.name))
            })
        };
        may_dispatch_to_subclass && self.head.get_related_paths().iter().any(declares_name)
    }
}

/// Returns true if a call in the file at `path` fails when its arguments fit none of `signatures`.
pub fn is_mismatch_fatal(signatures: &[Signature], path: &str) -> bool {
    signatures.iter().all(|signature| signature.on_mismatch == ArgumentMismatch::Error)
        && !has_feature(path, Feature::UncheckedArguments)
}

/// Builds the change to the symbol of `old_lookup`, qualified by the types in its resolution chain.
fn build_cause(old_lookup: &SymbolLookup, new_symbol: Option<&Arc<Symbol>>, description: String) -> BreakingChange {
    let is_target = |symbol| old_lookup.get_symbol().is_some_and(|target| Arc::ptr_eq(target, symbol));
    let named_symbols = old_lookup.get_chain().iter().filter(|symbol| symbol.kind.is_type() || is_target(*symbol));

    BreakingChange {
        qualified_name: named_symbols.map(|symbol| symbol.name.clone()).collect(),
        old_chain: old_lookup.get_chain().to_vec(),
        new_symbol: new_symbol.cloned(),
        description,
        was_deprecated: false,
        is_value_change: false,
    }
}

fn has_nested_member(owner: &Symbol, name: &str) -> bool {
    owner.members.values().any(|member| member.name == name || has_nested_member(member, name))
}

/// The function or constructor that a call invokes, with the signatures of all its overloads.
struct ResolvedCallee {
    lookup: SymbolLookup,
    signatures: Vec<Signature>,
}

impl ResolvedCallee {
    fn accepts_arguments(&self, arguments: &CallArguments) -> bool {
        self.signatures.iter().any(|signature| {
            signature.on_mismatch == ArgumentMismatch::Unknown || signature.accepts_arguments(arguments)
        })
    }
}

/// Returns the callee of `usage`, whose name resolves to `name_lookup`, or `None` if any signature is unknown.
fn resolve_callee(revision: &Revision<'_>, name_lookup: &SymbolLookup, usage: &SymbolUsage) -> Option<ResolvedCallee> {
    let symbol = name_lookup.get_symbol()?;
    let is_function = symbol.kind == SymbolKind::Function;
    let lookup = match symbol.kind {
        SymbolKind::Function => name_lookup.clone(),
        SymbolKind::Class if !symbol.is_dynamic => revision.find_member(symbol, CONSTRUCTOR),
        _ => return None,
    };

    let function = lookup.get_symbol().filter(|function| !function.is_dynamic)?;
    let mut signatures = function.signatures.clone();
    if is_function && has_feature(&symbol.path, Feature::InheritedOverloads) {
        signatures.extend(collect_inherited_overloads(revision, name_lookup, &usage.reference)?);
    }

    let passes_receiver =
        is_function && !usage.is_instance_access && signatures.iter().any(|signature| signature.has_receiver);
    (!passes_receiver && !signatures.is_empty()).then_some(ResolvedCallee { lookup, signatures })
}

/// Returns the overloads of a Java method across its type's hierarchy, or `None` if part of that is unknown.
fn collect_inherited_overloads(
    revision: &Revision<'_>,
    method_lookup: &SymbolLookup,
    reference: &SymbolReference,
) -> Option<Vec<Signature>> {
    let method = method_lookup.get_symbol()?;
    let receiver_type = method_lookup.get_chain().iter().find(|symbol| symbol.kind.is_type()).cloned();
    let resolve_enclosing_type = || {
        let enclosing_type = SymbolReference::from_scope(&[], reference.scope.clone());
        revision.resolve_reference(&method.path, &enclosing_type).get_symbol().cloned()
    };

    let hierarchy = revision.collect_hierarchy(&receiver_type.or_else(resolve_enclosing_type)?);
    if !hierarchy.external_bases.is_empty() || hierarchy.types.iter().any(|owner| owner.is_dynamic) {
        return None;
    }
    let overloads = hierarchy.types.iter().filter_map(|owner| owner.members.get(reference.get_name()));
    Some(overloads.flat_map(|overload| overload.signatures.clone()).collect())
}
