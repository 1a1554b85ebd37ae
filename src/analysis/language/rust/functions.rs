//! Extracts the signature and qualifiers of a Rust function.

use super::attributes::Attributes;
use super::context::ItemContext;
use crate::analysis::index::{Parameter, ParameterKind, Signature, Symbol, SymbolProperty};
use crate::syntax::node::Node;

/// x86 target features, each of which implies the preceding ones.
const X86_FEATURES: &[&str] = &["sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "avx512f"];
/// Target features that every x86-64 processor has.
const BASELINE_FEATURES: &[&str] = &["sse", "sse2"];

/// Adds the signature and properties of the function `node` to `function`.
pub fn add_signature(function: &mut Symbol, node: Node<'_>, attributes: &Attributes, context: &ItemContext<'_>) {
    let future_type = node.get_field("return_type").filter(is_impl_future);
    add_qualifiers(function, node, context);
    function.add_invariant_if(future_type.is_some(), SymbolProperty::Async);
    add_target_features(function, attributes);

    let declarations = node.list_field_children("parameters");
    let receiver = declarations
        .iter()
        .find(|declaration| declaration.kind() == "self_parameter" || declaration.get_field_text("pattern") == "self");
    if let Some(receiver) = receiver {
        add_receiver_properties(function, *receiver, context);
    }

    let parameters = declarations
        .iter()
        .filter(|declaration| declaration.kind() == "parameter" && Some(*declaration) != receiver)
        .map(|declaration| Parameter {
            type_tokens: context.normalize_type(declaration.get_field("type")),
            ..Parameter::new(declaration.get_field_text("pattern"), ParameterKind::Positional)
        })
        .collect();
    let output_type = future_type.map_or_else(|| node.get_field("return_type"), find_future_output);
    let return_type =
        if output_type.is_some() { context.normalize_type(output_type) } else { vec!["(".into(), ")".into()] };
    function.signatures.push(Signature {
        parameters,
        return_type,
        has_receiver: receiver.is_some(),
        ..Signature::default()
    });

    // A parameter under `cfg` may be absent.
    function.is_dynamic =
        declarations.iter().any(|declaration| declaration.has_kind(&["attribute_item", "variadic_parameter"]));
}

/// Records `const`, `unsafe`, `async` and `extern`.
fn add_qualifiers(function: &mut Symbol, node: Node<'_>, context: &ItemContext<'_>) {
    let modifiers = node.find_child("function_modifiers");
    let has_modifier = |keyword| modifiers.is_some_and(|modifiers| modifiers.has_child(keyword));
    let is_foreign = node.kind() == "function_signature_item" && !context.is_trait_body;
    let is_unsafe = has_modifier("unsafe") || is_foreign && !node.get_text().contains(" safe fn");

    function.add_guarantee_if(has_modifier("const"), SymbolProperty::Const);
    function.add_restriction_if(is_unsafe, SymbolProperty::Unsafe);
    function.add_invariant_if(has_modifier("async"), SymbolProperty::Async);
    if let Some(extern_modifier) = modifiers.and_then(|modifiers| modifiers.find_child("extern_modifier")) {
        let abi = extern_modifier.get_first_child().map_or("C", Node::get_unquoted_text);
        function.add_invariant_if(abi != "Rust", SymbolProperty::Extern(abi.into()));
    }
}

/// Records how the method can be called. A `&self` method accepts every call that a `&mut self` method does.
fn add_receiver_properties(method: &mut Symbol, receiver: Node<'_>, context: &ItemContext<'_>) {
    use SymbolProperty::{CallableOnMutableReference, CallableOnSharedReference, Method, Receiver};

    let mut receiver_type = context.normalize_type(receiver.get_field("type").or(Some(receiver))).join(" ");
    if !context.self_type.is_empty() {
        receiver_type = receiver_type.replace(context.self_type, "self");
    }

    match receiver_type.as_str() {
        "& self" => method.guarantees.extend([Method, CallableOnSharedReference, CallableOnMutableReference]),
        "& mut self" => method.guarantees.extend([Method, CallableOnMutableReference]),
        "self" | "mut self" => method.guarantees.extend([Method]),
        _ => method.add_invariant_if(true, Receiver(receiver_type.replace(' ', ""))),
    }
}

/// Records each enabled target feature, and the features that it implies, as a restriction.
fn add_target_features(function: &mut Symbol, attributes: &Attributes) {
    for feature in attributes.iter_target_features().filter(|feature| !BASELINE_FEATURES.contains(feature)) {
        let implied_count = X86_FEATURES.iter().position(|name| *name == feature).unwrap_or(0);
        for name in X86_FEATURES[..implied_count].iter().chain([&feature]) {
            function.restrictions.insert(SymbolProperty::TargetFeature((*name).into()));
        }
    }
}

/// Returns true if `return_type` is `impl Future<…>`, which is equivalent to an `async` function.
fn is_impl_future(return_type: &Node<'_>) -> bool {
    let first_bound = return_type.get_text().split(['<', '+']).next().unwrap_or_default().trim_end();
    first_bound.starts_with("impl ") && first_bound.ends_with("Future")
}

/// Returns `T` in `impl Future<Output = T>`.
fn find_future_output(future_type: Node<'_>) -> Option<Node<'_>> {
    future_type.find_all(|node| node.kind() == "type_binding").first()?.get_field("type")
}
