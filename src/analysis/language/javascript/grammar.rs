//! The node kinds and predeclared names of JavaScript and TypeScript.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("member_expression", "object", "property"), ("nested_type_identifier", "module", "name")],
    calls: &[("call_expression", "function"), ("new_expression", "constructor")],
    instantiations: &[("new_expression", "constructor")],
    function_kinds: &[
        "function_declaration",
        "generator_function_declaration",
        "function_expression",
        "generator_function",
        "arrow_function",
        "method_definition",
    ],
    container_kinds: &["class_declaration", "abstract_class_declaration"],
    bindings: &[
        ("formal_parameters", ""),
        ("arrow_function", "parameter"),
        ("variable_declarator", "name"),
        ("catch_clause", "parameter"),
        ("for_in_statement", "left"),
        ("assignment_expression", "left"),
        ("function_declaration", "name"),
        ("function_expression", "name"),
        ("class_declaration", "name"),
    ],
    predeclared_names: "AbortController AggregateError Array Blob Buffer Error Event File FormData Headers Map Object Omit \
        Partial Pick Promise Record Request Response Set Symbol TextDecoder TextEncoder URL URLSearchParams WebSocket \
        Awaited NoInfer atob btoa console crypto escape fetch globalThis isFinite isNaN performance process \
        queueMicrotask setImmediate setTimeout structuredClone",
    universal_members: "toString valueOf hasOwnProperty constructor call apply bind name length",
    has_nested_scopes: false,
    is_compiled: false,
};
