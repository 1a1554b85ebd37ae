//! Converts Rust items to symbols.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::attributes::{Attributes, list_body_items};
use super::context::ItemContext;
use super::functions::add_signature;
use super::grammar::GRAMMAR;
use super::paths::normalize_path;
use crate::analysis::index::grammar::contains_word;
use crate::analysis::index::{
    Symbol, SymbolKind, SymbolProperty, SymbolReference, TypeParameter, Visibility, format_type,
};
use crate::syntax::node::Node;

/// Traits that add no methods to a type, other than those in the `impl` block and the universal members.
const KNOWN_TRAITS: &str = "Clone Copy Debug Default Display Drop Eq Error From FromStr Hash Ord PartialEq PartialOrd \
    Send Sync TryFrom AsRef Serialize Deserialize";

/// Parses a function, type, trait or constant. Other nodes give `None`.
pub fn parse_item<'a>(node: Node<'a>, attributes: &Attributes, outer: &ItemContext<'a>) -> Option<Symbol> {
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => SymbolKind::Function,
        "struct_item" => SymbolKind::Struct,
        "union_item" => SymbolKind::Union,
        "enum_item" => SymbolKind::Enum,
        "trait_item" => SymbolKind::Interface,
        "type_item" | "associated_type" => SymbolKind::Alias,
        "const_item" | "static_item" => SymbolKind::Constant,
        _ => return None,
    };
    // A derive macro is exported under the name that it derives.
    let name = attributes.list_arguments("proc_macro_derive").first().copied().unwrap_or(node.get_field_text("name"));
    let mut context = outer.with_type_parameters(node);

    let mut symbol = Symbol::new(name, kind, outer.path, node).with_visibility(attributes.get_visibility(node));
    symbol.type_parameters = parse_type_parameters(node, &context);
    apply_attributes(&mut symbol, node, attributes);
    if kind.is_type() && kind != SymbolKind::Alias {
        let parameters = node.list_field_children("type_parameters");
        let lifetime_count = parameters.iter().filter(|parameter| parameter.kind() == "lifetime_parameter").count();
        symbol.add_invariant_if(true, SymbolProperty::LifetimeCount(lifetime_count));
        context.self_type = node.get_field_text("name");
    }

    match kind {
        SymbolKind::Function => add_signature(&mut symbol, node, attributes, &context),
        SymbolKind::Struct | SymbolKind::Union => add_fields(&mut symbol, node, attributes, &context),
        SymbolKind::Enum => add_variants(&mut symbol, node, attributes, &context),
        SymbolKind::Interface => {
            context.self_type = "";
            context.is_trait_body = true;
            add_trait_items(&mut symbol, node, &context);
        }
        _ => {
            symbol.type_tokens = context.normalize_type(node.get_field("type"));
            symbol.is_dynamic = true;
            symbol.add_invariant_if(node.has_child("mutable_specifier"), SymbolProperty::Mutable);
        }
    }
    Some(symbol)
}

/// Records `#[deprecated]`, `#[cfg(feature = …)]`, `#[derive]` and `#[repr]`.
fn apply_attributes(symbol: &mut Symbol, node: Node<'_>, attributes: &Attributes) {
    symbol.is_deprecated = attributes.has_attribute("deprecated");

    for predicate in attributes.list_arguments("cfg") {
        symbol.add_restriction_if(predicate.starts_with("feature="), SymbolProperty::FeatureGate(predicate.into()));
    }
    for trait_path in attributes.list_arguments("derive") {
        let trait_name = trait_path.rsplit("::").next().unwrap_or_default();
        symbol.guarantees.insert(SymbolProperty::Trait(trait_name.into()));
    }
    for layout in attributes.list_arguments("repr") {
        // `transparent` around a private field guarantees nothing to dependents.
        let is_private_wrapper = layout == "transparent"
            && symbol.kind == SymbolKind::Struct
            && !node.get_field_text("body").contains("pub ");
        let changes_alignment = layout.starts_with("packed") || layout.starts_with("align");
        symbol.add_guarantee_if(!is_private_wrapper, SymbolProperty::Repr(layout.into()));
        symbol.add_restriction_if(changes_alignment, SymbolProperty::Repr(layout.into()));
    }
}

/// Returns the bounds that the `where` clause of `item` places on the type named `type_name`.
fn list_where_bounds<'t>(item: Node<'t>, type_name: &str) -> Vec<Node<'t>> {
    let predicates = item.find_child("where_clause").into_iter().flat_map(Node::list_children);
    predicates
        .filter(|predicate| predicate.get_field_text("left") == type_name)
        .flat_map(|predicate| predicate.list_field_children("bounds"))
        .collect()
}

fn parse_type_parameters(item: Node<'_>, context: &ItemContext<'_>) -> Vec<TypeParameter> {
    let parse_declaration = |declaration: Node<'_>| {
        let mut bounds: BTreeSet<_> = list_where_bounds(item, declaration.get_field_text("name"))
            .into_iter()
            .chain(declaration.list_field_children("bounds"))
            .map(|bound| context.normalize_type(Some(bound)))
            .filter(|tokens| tokens.last().is_some_and(|token| token != "Sized"))
            .collect();
        if declaration.kind() == "const_parameter" {
            bounds.insert(vec!["const".to_owned()]);
        }

        let has_default = declaration.get_field("default_type").or(declaration.get_field("value")).is_some();
        TypeParameter { bounds, has_default }
    };

    let declarations = item.list_field_children("type_parameters").into_iter();
    declarations.filter(|node| node.has_kind(&["type_parameter", "const_parameter"])).map(parse_declaration).collect()
}

/// Adds the fields of the struct, union or variant `node` to `owner`, and records how it can be constructed.
fn add_fields(owner: &mut Symbol, node: Node<'_>, attributes: &Attributes, context: &ItemContext<'_>) {
    let body = node.get_field("body");
    let is_tuple = body.is_some_and(|body| body.kind() == "ordered_field_declaration_list");
    let is_variant = owner.kind == SymbolKind::Variant;

    // In a tuple, a visibility modifier is a sibling that precedes its field.
    let mut pending_visibility = None;
    for (child, field_attributes) in list_body_items(node) {
        if child.kind() == "visibility_modifier" {
            let is_public = child.get_text() == "pub" && !field_attributes.is_hidden();
            pending_visibility = Some(if is_public { Visibility::Public } else { Visibility::Internal });
            continue;
        }

        let name = if is_tuple { owner.members.len().to_string() } else { child.get_field_text("name").into() };
        let mut field = Symbol::new(&name, SymbolKind::Field, context.path, child);
        field.visibility = match pending_visibility.take() {
            Some(visibility) => visibility,
            None if is_variant => field_attributes.get_implicit_visibility(),
            None => field_attributes.get_visibility(child),
        };
        field.type_tokens = context.normalize_type(if is_tuple { Some(child) } else { child.get_field("type") });
        field.is_required = true;
        owner.add_member_with_key(format!(".{name}"), field);
    }

    let is_exhaustive = owner.kind != SymbolKind::Union
        && !attributes.has_attribute("non_exhaustive")
        && owner.members.values().all(|field| field.visibility == Visibility::Public);
    owner.is_exhaustive = is_exhaustive;
    owner.add_guarantee_if(is_exhaustive, SymbolProperty::Constructible);
    owner.add_guarantee_if(is_tuple && (is_exhaustive || is_variant), SymbolProperty::Tuple);
    owner.add_guarantee_if(!is_tuple && is_exhaustive && !owner.members.is_empty(), SymbolProperty::NamedFields);
    owner.add_guarantee_if(body.is_none() && is_exhaustive, SymbolProperty::Unit);

    // A third-party derive macro may add methods, so it counts as an unresolvable base.
    let is_known_trait = |trait_path: &&str| KNOWN_TRAITS.split_whitespace().any(|name| trait_path.ends_with(name));
    if !attributes.list_arguments("derive").iter().all(is_known_trait) {
        owner.add_base(SymbolReference::default(), node);
    }
}

/// Adds the variants of the enum `node` to `owner`. An observable discriminant is stored as the variant's type.
fn add_variants(owner: &mut Symbol, node: Node<'_>, attributes: &Attributes, context: &ItemContext<'_>) {
    owner.is_exhaustive = !attributes.has_attribute("non_exhaustive");
    owner.add_guarantee_if(owner.is_exhaustive, SymbolProperty::Exhaustive);

    let declarations = list_body_items(node);
    let is_fieldless = declarations.iter().all(|(declaration, _)| declaration.get_field("body").is_none());
    let is_castable = attributes.has_attribute("repr") || owner.is_exhaustive && is_fieldless;

    let mut next_discriminant = Some(0_i128);
    for (declaration, variant_attributes) in declarations {
        let discriminant = match declaration.get_field("value") {
            Some(value) => value.get_text().replace('_', "").parse().ok(),
            None => next_discriminant,
        };
        next_discriminant = discriminant.and_then(|value| value.checked_add(1));

        let mut variant =
            Symbol::new(declaration.get_field_text("name"), SymbolKind::Variant, context.path, declaration);
        variant.visibility = variant_attributes.get_implicit_visibility();
        variant.is_required = true;
        variant.type_tokens.extend(discriminant.filter(|_| is_castable).map(|value| value.to_string()));
        add_fields(&mut variant, declaration, &variant_attributes, context);
        owner.add_member(variant);
    }
}

/// Adds the associated items and supertraits of the trait `node` to `owner`.
fn add_trait_items<'a>(owner: &mut Symbol, node: Node<'a>, context: &ItemContext<'a>) {
    let bounds = list_where_bounds(node, "Self").into_iter().chain(node.list_field_children("bounds"));
    let (sealing_traits, supertraits): (Vec<_>, Vec<_>) =
        bounds.filter(|bound| bound.kind() != "lifetime").partition(|bound| has_sealing_marker(bound.get_text()));
    let mut is_sealed = !sealing_traits.is_empty();

    let mut members = Vec::new();
    for (child, attributes) in list_body_items(node) {
        let Some(mut member) = parse_item(child, &attributes, context) else { continue };
        member.visibility = attributes.get_implicit_visibility();
        member.is_required =
            child.get_field("body").or(child.get_field("value")).is_none() && child.kind() != "type_item";
        is_sealed |= member.is_required && (attributes.is_hidden() || has_sealing_marker(child.get_text()));
        members.push(member);
    }

    for mut member in members {
        // An implementation must match exactly, but a sealed trait has none outside its crate.
        if !is_sealed {
            let is_unsafe = member.restrictions.contains(&SymbolProperty::Unsafe);
            member.restrictions.extend(member.guarantees.clone());
            member.add_guarantee_if(is_unsafe, SymbolProperty::Unsafe);
        }
        owner.add_member(member);
    }

    for supertrait in supertraits {
        let property = SymbolProperty::Supertrait(format_type(&context.normalize_type(Some(supertrait))));
        owner.guarantees.insert(property.clone());
        owner.add_restriction_if(!is_sealed, property);
    }
    owner.is_exhaustive = !is_sealed;
    owner.add_invariant_if(node.has_child("unsafe") && !is_sealed, SymbolProperty::Unsafe);
    owner.add_guarantee_if(!is_sealed, SymbolProperty::ImplementableOutsideCrate);
}

/// Returns true if `text` names a type that conventionally seals a trait.
fn has_sealing_marker(text: &str) -> bool {
    text.replace("Unsealed", "").to_lowercase().contains("sealed") || text.contains("private::")
}

/// Parses an `impl` block as an extension that adds members and guarantees to its type.
pub fn parse_impl_block(node: Node<'_>, attributes: &Attributes, path: &Arc<str>, scope: &[String]) -> Option<Symbol> {
    let self_type = node.get_field("type")?;
    let type_name = GRAMMAR.parse_qualified_name(self_type)?.pop()?;
    let implemented_trait = node.get_field("trait");
    let mut extension = Symbol::new(&type_name, SymbolKind::Extension, path, node);

    if let Some(trait_node) = implemented_trait {
        let segments = GRAMMAR.parse_qualified_name(trait_node)?;
        let trait_name = segments.last()?;
        if contains_word(KNOWN_TRAITS, trait_name) {
            let is_conversion = trait_node.kind() == "generic_type" || self_type.kind() == "reference_type";
            extension
                .add_guarantee_if(!is_conversion && !node.has_child("!"), SymbolProperty::Trait(trait_name.clone()));
        } else {
            extension.add_base(normalize_path(scope, segments), trait_node);
        }
    }

    let context = ItemContext::new(path, &type_name).with_type_parameters(node);
    for (child, member_attributes) in list_body_items(node) {
        extension.is_dynamic |= child.has_kind(&["macro_invocation", "expression_statement"]);
        let Some(mut member) = parse_item(child, &member_attributes, &context) else { continue };

        if implemented_trait.is_some() {
            member.visibility = Visibility::Internal;
            member.is_override = true;
            member.is_dynamic = true;
        } else if attributes.is_hidden() {
            member.visibility = member.visibility.min(Visibility::Internal);
        }
        extension.add_member(member);
    }
    Some(extension)
}
