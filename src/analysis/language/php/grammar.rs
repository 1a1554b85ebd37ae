//! The node kinds and predeclared names of PHP.

use super::kinds::KINDS;
use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[
        ("member_call_expression", "object", "name"),
        ("nullsafe_member_call_expression", "object", "name"),
        ("scoped_call_expression", "scope", "name"),
        ("member_access_expression", "object", "name"),
        ("nullsafe_member_access_expression", "object", "name"),
        ("class_constant_access_expression", "", ""),
    ],
    calls: &[
        ("function_call_expression", "function"),
        ("member_call_expression", ""),
        ("nullsafe_member_call_expression", ""),
        ("scoped_call_expression", ""),
        ("object_creation_expression", ""),
    ],
    instantiations: &[("object_creation_expression", "")],
    function_kinds: &["function_definition", "method_declaration", "anonymous_function", "arrow_function"],
    container_kinds: KINDS.named_types,
    bindings: &[
        ("simple_parameter", "name"),
        ("variadic_parameter", "name"),
        ("property_promotion_parameter", "name"),
        ("assignment_expression", "left"),
        ("catch_clause", "name"),
    ],
    // The most common names only. Any other costs a text search of the repository.
    predeclared_names: "self static parent string int float bool array Closure DateTime DateTimeImmutable Exception \
        InvalidArgumentException PDO RuntimeException SQLite3 Throwable mysqli stdClass DIRECTORY_SEPARATOR ENT_QUOTES \
        PHP_EOL __DIR__ __FILE__ abs array_filter array_key_exists array_map array_merge array_pop array_shift \
        array_slice array_unique array_values basename count date define defined dirname echo eval exec exit explode \
        file_exists file_get_contents file_put_contents filter_var floatval fopen header htmlentities htmlspecialchars \
        implode in_array include intval is_array is_dir is_file is_int is_null is_numeric is_string json_decode \
        json_encode key ltrim max md5 min preg_match printf realpath round rtrim shell_exec sprintf str_contains \
        str_ends_with str_starts_with strlen strpos strtolower strtoupper substr time trim unlink urlencode",
    universal_members: "class cases from tryFrom name value __construct __destruct __toString",
    has_nested_scopes: false,
    is_compiled: false,
};
