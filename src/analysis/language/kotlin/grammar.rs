//! The scoping rules and predeclared names of Kotlin.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("navigation_expression", "object", "member")],
    calls: &[("call_expression", "function")],
    instantiations: &[("call_expression", "function")],
    function_kinds: &[
        "function_declaration",
        "anonymous_function",
        "secondary_constructor",
        "anonymous_initializer",
        "lambda_literal",
        "getter",
        "setter",
    ],
    container_kinds: &["class_declaration", "object_declaration"],
    bindings: &[
        ("variable_declaration", "name"),
        ("parameter", "name"),
        ("parameter_with_optional_type", "name"),
        ("class_parameter", "name"),
        ("catch_block", "name"),
    ],
    predeclared_names: "Any Array Boolean Byte Char Comparable Double Enum Error Exception Float Int Iterable Lazy List \
        Long Map Nothing Number Pair Regex Result Sequence Set Short String Throwable Triple Unit \
        arrayListOf arrayOf assert buildList buildMap buildSet buildString check checkNotNull emptyArray emptyList \
        emptyMap emptySet error hashMapOf hashSetOf lazy linkedMapOf listOf listOfNotNull mapOf maxOf minOf \
        mutableListOf mutableMapOf mutableSetOf print println repeat require requireNotNull sequenceOf setOf",
    universal_members: "toString equals hashCode copy entries values valueOf name ordinal serializer \
        also apply let run takeIf takeUnless to use",
    has_nested_scopes: true,
    is_compiled: true,
};
