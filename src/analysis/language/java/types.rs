//! Java subtyping, wildcards and raw types.

use crate::analysis::index::{Symbol, SymbolKind, SymbolProperty, TypeChange, TypePosition};

/// The JDK types that are most common in signatures. Each entry is a type followed by some of its subtypes.
const JDK_HIERARCHY: &[&str] = &[
    "Number Byte Short Integer Long Float Double BigInteger BigDecimal",
    "CharSequence String StringBuilder StringBuffer",
    "Comparable String Byte Short Integer Long Float Double Character Boolean Enum",
    "Serializable String Number Character Boolean Throwable",
    "Iterable Collection",
    "Collection List Set Queue",
    "List ArrayList LinkedList Vector",
    "Set HashSet LinkedHashSet SortedSet TreeSet",
    "Map HashMap LinkedHashMap SortedMap TreeMap ConcurrentHashMap",
    "Throwable Exception",
    "Exception IOException InterruptedException SQLException TimeoutException ExecutionException",
    "IOException EOFException FileNotFoundException ObjectStreamException SocketException UnknownHostException",
];
const MAX_SUBTYPE_DEPTH: u8 = 12;

pub fn is_jdk_subtype(subtype: &str, supertype: &str) -> bool {
    let entries = JDK_HIERARCHY.iter().filter_map(|entry| entry.strip_prefix(supertype)?.strip_prefix(' '));
    let mut direct_subtypes = entries.flat_map(|names| names.split(' '));
    direct_subtypes.any(|name| name == subtype || is_jdk_subtype(subtype, name))
}

/// Returns true if Java's subtyping rules show that `change` breaks no dependent code.
pub fn is_compatible(change: &TypeChange<'_>) -> bool {
    let old_symbol = change.old_symbol;
    let old_tokens = change.old_tokens;
    let new_tokens = &erase_added_type_parameters(change)[..];
    if old_tokens == new_tokens {
        return true;
    }

    let (old_name, old_arguments) = split_type_arguments(old_tokens);
    let (new_name, new_arguments) = split_type_arguments(new_tokens);
    // Compiled callers link against the erased type, and an override must keep the exact type.
    let may_vary = old_name == new_name && !old_symbol.is_overridable;
    let is_widened = || is_subtype(change, old_tokens, new_tokens, MAX_SUBTYPE_DEPTH);
    let is_narrowed = || is_subtype(change, new_tokens, old_tokens, MAX_SUBTYPE_DEPTH);
    let is_final_field =
        old_symbol.kind == SymbolKind::Field && old_symbol.restrictions.contains(&SymbolProperty::Final);

    match change.position {
        TypePosition::Bound => !old_symbol.is_overridable && is_widened(),
        TypePosition::Parameter => may_vary && is_widened(),
        TypePosition::Return => may_vary && is_narrowed(),
        TypePosition::Value if is_final_field => may_vary && (is_narrowed() || old_arguments.is_empty()),
        TypePosition::Value => old_name == new_name && (old_arguments.is_empty() || new_arguments.is_empty()),
    }
}

/// Returns `change.new_tokens` with each added type parameter replaced by its bound, as existing code sees it.
fn erase_added_type_parameters(change: &TypeChange<'_>) -> Vec<String> {
    let erase_token = |token: &String| match find_erasure_bound(change.new_symbol, token) {
        Some(bound) if find_erasure_bound(change.old_symbol, token).is_none() => {
            bound.first().map_or("Object", String::as_str).to_owned()
        }
        _ => token.clone(),
    };
    change.new_tokens.iter().map(erase_token).collect()
}

/// Returns the first bound of the type parameter `token` (`#1`, `#2`, …), which is empty if it is unbounded.
fn find_erasure_bound<'a>(symbol: &'a Symbol, token: &str) -> Option<&'a [String]> {
    let number: usize = token.strip_prefix('#')?.parse().ok()?;
    symbol.erasure_bounds.get(number.checked_sub(1)?).map(Vec::as_slice)
}

/// Splits `Name<A, B>` into its name and type arguments. Any other type, such as an array, is returned as the name.
fn split_type_arguments(tokens: &[String]) -> (String, Vec<&[String]>) {
    match tokens {
        [name, open, arguments @ .., close] if open == "<" && close == ">" => {
            let mut depth = 0;
            let is_separator = |token: &String| {
                depth += i32::from(token == "<") - i32::from(token == ">");
                depth == 0 && token == ","
            };
            (name.clone(), arguments.split(is_separator).collect())
        }
        _ => (tokens.concat(), Vec::new()),
    }
}

fn is_subtype(change: &TypeChange<'_>, subtype: &[String], supertype: &[String], remaining_depth: u8) -> bool {
    let Some(remaining_depth) = remaining_depth.checked_sub(1) else { return false };
    let (subtype_name, subtype_arguments) = split_type_arguments(subtype);
    let (supertype_name, supertype_arguments) = split_type_arguments(supertype);

    let mut argument_pairs = subtype_arguments.iter().zip(&supertype_arguments);
    let has_compatible_arguments = supertype_arguments.is_empty()
        || subtype_arguments.len() == supertype_arguments.len()
            && argument_pairs.all(|(inner, outer)| is_contained_argument(change, inner, outer, remaining_depth));

    supertype == ["Object"]
        || (change.is_named_subtype)(&subtype_name, &supertype_name) && has_compatible_arguments
        || find_erasure_bound(change.new_symbol, &subtype_name)
            .is_some_and(|bound| !bound.is_empty() && is_subtype(change, bound, supertype, remaining_depth))
}

/// Returns true if the type argument `outer`, which may be a wildcard, contains the type argument `inner`.
fn is_contained_argument(change: &TypeChange<'_>, inner: &[String], outer: &[String], remaining_depth: u8) -> bool {
    if inner == outer || outer == ["?"] {
        return true;
    }

    let concrete_inner = Some(inner).filter(|tokens| tokens.first().is_some_and(|token| token != "?"));
    let find_inner_bound = |keyword| find_wildcard_bound(inner, keyword).or(concrete_inner);
    if let Some(upper_bound) = find_wildcard_bound(outer, "extends") {
        find_inner_bound("extends").is_some_and(|bound| is_subtype(change, bound, upper_bound, remaining_depth))
    } else if let Some(lower_bound) = find_wildcard_bound(outer, "super") {
        find_inner_bound("super").is_some_and(|bound| is_subtype(change, lower_bound, bound, remaining_depth))
    } else {
        false
    }
}

/// Returns `T` if `tokens` is `? keyword T`.
fn find_wildcard_bound<'a>(tokens: &'a [String], keyword: &str) -> Option<&'a [String]> {
    let is_bounded_wildcard = tokens.len() > 2 && tokens[0] == "?" && tokens[1] == keyword;
    is_bounded_wildcard.then(|| &tokens[2..])
}
