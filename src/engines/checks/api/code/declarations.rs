//! Compares the old and the new declaration of one symbol, excluding its members.

use std::sync::Arc;

use super::signatures::describe_overload_break;
use crate::analysis::index::{
    Feature, Revision, Symbol, SymbolKind, TypeComparison, TypePosition, Visibility, format_type, has_feature,
    is_compiled_language,
};
use crate::text;

/// Describes the first breaking change from `types.old` to `types.new`, as a verb phrase.
///
/// `is_visible` is true if the dependents under consideration can name the old symbol.
pub fn describe_declaration_break(types: &TypeComparison<'_>, is_visible: bool) -> Option<String> {
    let TypeComparison { old, new, .. } = *types;
    if [old.kind, new.kind].iter().any(|kind| matches!(kind, SymbolKind::Unknown | SymbolKind::Extension)) {
        return None;
    }
    if old.kind != new.kind {
        return describe_kind_change(types, is_visible);
    }

    describe_property_change(old, new)
        .or_else(|| describe_type_change(types))
        .or_else(|| old.signatures.iter().find_map(|signature| describe_overload_break(signature, types)))
        .or_else(|| describe_type_parameter_change(types))
        .or_else(|| describe_removed_base(types))
}

fn describe_kind_change(types: &TypeComparison<'_>, is_visible: bool) -> Option<String> {
    let TypeComparison { old, new, .. } = *types;
    let is_compiled = is_compiled_language(&old.path);
    let is_alias_replaced = old.kind == SymbolKind::Alias && new.kind.is_type();
    if is_alias_replaced && is_compiled && is_visible && types.is_alias_now_distinct() {
        return Some(format!("is no longer an alias of `{}`", format_type(&old.type_tokens)));
    }

    let is_compatible = if is_compiled {
        is_compatible_compiled_kind(old, new)
    } else {
        is_compatible_dynamic_kind(old.kind, new.kind)
    };
    (!is_compatible).then(|| format!("changed from {} to {}", old.kind.to_lowercase(), new.kind.to_lowercase()))
}

fn is_compatible_compiled_kind(old: &Symbol, new: &Symbol) -> bool {
    // A type that is defined in terms of another named type may be of any kind.
    let has_unknown_kind =
        |symbol: &Symbol| symbol.is_dynamic && symbol.kind.is_type() && !symbol.type_tokens.is_empty();

    [old.kind, new.kind].contains(&SymbolKind::Alias)
        || old.kind == SymbolKind::Function && new.kind == SymbolKind::Variable
        || has_unknown_kind(old)
        || has_unknown_kind(new)
}

fn is_compatible_dynamic_kind(old_kind: SymbolKind, new_kind: SymbolKind) -> bool {
    use SymbolKind::{Class, Constant, Field, Function, Module, Variable};

    let kinds = [old_kind, new_kind];
    kinds.iter().all(|kind| matches!(kind, Function | Class))
        || kinds.iter().all(|kind| matches!(kind, Constant | Variable | Field))
        || kinds.iter().all(|kind| kind.is_type())
        || kinds.contains(&Module)
}

fn describe_property_change(old: &Symbol, new: &Symbol) -> Option<String> {
    if let Some(removed_guarantee) = old.guarantees.difference(&new.guarantees).next() {
        return Some(format!("is no longer {removed_guarantee}"));
    }

    let mut added_restrictions = new.restrictions.difference(&old.restrictions);
    let restriction = added_restrictions.find(|property| !old.guarantees.contains(*property))?;
    Some(format!("is now {restriction}"))
}

fn describe_type_change(types: &TypeComparison<'_>) -> Option<String> {
    let TypeComparison { old, new, .. } = *types;
    if types.is_compatible(TypePosition::Value, &old.type_tokens, &new.type_tokens) {
        return None;
    }

    let label = if old.kind == SymbolKind::Variant { "discriminant" } else { "type" };
    Some(format!("has the {label} `{}`, not `{}`", format_type(&new.type_tokens), format_type(&old.type_tokens)))
}

fn describe_type_parameter_change(types: &TypeComparison<'_>) -> Option<String> {
    let TypeComparison { old, new, .. } = *types;
    let count_required =
        |symbol: &Symbol| symbol.type_parameters.iter().filter(|parameter| !parameter.has_default).count();
    let is_function = old.kind == SymbolKind::Function;
    let has_raw_types = has_feature(&old.path, Feature::RawTypes);

    // Existing calls to a non-generic function infer the new type arguments, and Java allows raw types.
    let allows_more = old.type_parameters.is_empty() && (is_function || has_raw_types);
    // Java ignores type arguments that are passed to a non-generic method.
    let allows_fewer = new.type_parameters.is_empty() && is_function && has_raw_types && !old.is_overridable;
    let has_fewer = new.type_parameters.len() < old.type_parameters.len();
    let requires_more = count_required(new) > count_required(old);
    if has_fewer && !allows_fewer || requires_more && !allows_more {
        return Some(format!("takes {}", text::format_count(count_required(new), "type parameter")));
    }

    let added_bound =
        old.type_parameters.iter().zip(&new.type_parameters).find_map(|(old_parameter, new_parameter)| {
            new_parameter.bounds.iter().find(|new_bound| {
                !old_parameter
                    .bounds
                    .iter()
                    .any(|old_bound| types.is_compatible(TypePosition::Bound, old_bound, new_bound))
            })
        })?;
    Some(format!("now bounds a type parameter by `{}`", format_type(added_bound)))
}

fn describe_removed_base(types: &TypeComparison<'_>) -> Option<String> {
    let TypeComparison { base, head, old, new } = *types;
    let has_inheritance = matches!(old.kind, SymbolKind::Class | SymbolKind::Interface | SymbolKind::Enum);
    let has_same_bases = old.bases.iter().map(|base| &base.name).eq(new.bases.iter().map(|base| &base.name));
    if !has_inheritance || has_same_bases {
        return None;
    }

    let old_ancestors = AncestorNames::new(base, old);
    let new_ancestors = AncestorNames::new(head, new);
    // A new external base may inherit from the old one.
    let has_new_external_base = new_ancestors.external.iter().any(|name| !old_ancestors.external.contains(name));
    // Where interfaces are structural, an embedded interface may have been replaced by its methods.
    let may_be_inlined = old.kind == SymbolKind::Interface
        && has_feature(&old.path, Feature::StructuralInterfaces)
        && new.members.len() > old.members.len();

    let external_names = old_ancestors.external.iter().filter(|_| !has_new_external_base && !may_be_inlined);
    let mut required_names = old_ancestors.public.iter().chain(external_names);
    let removed_name = required_names.find(|name| !name.is_empty() && !new_ancestors.contains_name(name))?;
    Some(format!("no longer inherits from `{removed_name}`"))
}

/// The names of the transitive bases of a type.
struct AncestorNames {
    /// The public bases that are declared in the repository.
    public: Vec<String>,
    external: Vec<String>,
}

impl AncestorNames {
    fn new(revision: &Revision<'_>, symbol: &Arc<Symbol>) -> Self {
        let hierarchy = revision.collect_hierarchy(symbol);
        let public_bases = hierarchy.types.iter().skip(1).filter(|base| base.visibility == Visibility::Public);
        Self { public: public_bases.map(|base| base.name.clone()).collect(), external: hierarchy.external_bases }
    }

    fn contains_name(&self, name: &String) -> bool {
        self.public.contains(name) || self.external.contains(name)
    }
}
