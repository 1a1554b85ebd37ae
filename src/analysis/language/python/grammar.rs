//! The node kinds and predeclared names of Python.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("attribute", "object", "attribute")],
    calls: &[("call", "function")],
    instantiations: &[("call", "function")],
    function_kinds: &["function_definition", "lambda"],
    container_kinds: &["class_definition"],
    bindings: &[
        ("parameters", ""),
        ("lambda_parameters", ""),
        ("assignment", "left"),
        ("for_statement", "left"),
        ("for_in_clause", "left"),
        ("as_pattern", "alias"),
        ("named_expression", "name"),
        ("case_pattern", ""),
        ("function_definition", "name"),
        ("class_definition", "name"),
    ],
    predeclared_names: "abs all any anext aiter bin bool breakpoint bytes callable chr compile dict dir enumerate eval exec \
        exit filter float format hash help hex id input int iter len list map max min next object open pow print range \
        repr reversed round set slice sorted str sum super tuple type vars zip ConnectionError ExceptionGroup \
        FileNotFoundError ModuleNotFoundError PermissionError TimeoutError",
    universal_members: "__repr__ __str__ __eq__ __ne__ __hash__ __new__ __del__ __setattr__ __delattr__ __getattr__ __dir__ \
        __getstate__ __setstate__ __reduce__ __init_subclass__ __post_init__ __slots__ __doc__ __format__ __init__",
    has_nested_scopes: false,
    is_compiled: false,
};
