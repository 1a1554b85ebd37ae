//! The implicit conversions between C# types.

use crate::analysis::index::{TypeChange, TypePosition, contains_word};

/// Each type of the standard library, with the types that it converts to.
const CONVERSIONS: &[(&str, &str)] = &[
    ("int", "Int32 long float double decimal"),
    ("long", "Int64 float double decimal"),
    ("float", "Single double"),
    ("string", "String"),
    ("String", "string"),
    ("bool", "Boolean"),
    ("Boolean", "bool"),
    ("Int32", "int long"),
    ("Int64", "long"),
    ("List", "IList ICollection IReadOnlyList IReadOnlyCollection IEnumerable"),
    ("HashSet", "ISet IReadOnlySet ICollection IReadOnlyCollection IEnumerable"),
    ("Dictionary", "IDictionary IReadOnlyDictionary"),
    ("IList", "ICollection IEnumerable"),
    ("IReadOnlyList", "IReadOnlyCollection IEnumerable"),
    ("ICollection", "IEnumerable"),
    ("IReadOnlyCollection", "IEnumerable"),
    ("Span", "ReadOnlySpan"),
];

pub fn is_standard_subtype(subtype: &str, supertype: &str) -> bool {
    supertype == "object"
        || CONVERSIONS.iter().any(|(name, targets)| *name == subtype && contains_word(targets, supertype))
}

/// Returns true if source code that was written for the old type compiles with the new one.
pub fn is_compatible(change: &TypeChange<'_>) -> bool {
    let (source, target) = change.get_required_assignment();
    let is_variant =
        matches!(change.position, TypePosition::Parameter | TypePosition::Return) && !change.old_symbol.is_overridable;
    let converts = match (source.split_first(), target.split_first()) {
        (_, Some((name, []))) if name == "object" || name == "void" => true,
        (Some((subtype, source_arguments)), Some((supertype, target_arguments))) => {
            source_arguments == target_arguments && (change.is_named_subtype)(subtype, supertype)
        }
        _ => false,
    };
    is_variant && converts
}
