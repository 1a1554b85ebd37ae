//! The node kinds and predeclared names of Ruby.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("call", "receiver", "method"), ("scope_resolution", "scope", "name")],
    calls: &[("call", "")],
    instantiations: &[],
    function_kinds: &["method", "singleton_method", "block", "do_block", "lambda"],
    container_kinds: &["class", "module"],
    bindings: &[
        ("method_parameters", ""),
        ("block_parameters", ""),
        ("lambda_parameters", ""),
        ("assignment", "left"),
        ("for", "pattern"),
    ],
    predeclared_names: "Array Comparable Data Dir Enumerable File Hash IO Integer Kernel Logger Module Numeric Object Set \
        String Struct Symbol Time URI format open p print puts raise require select sleep system test warn",
    universal_members: "to_s inspect hash eql? == != === dup clone freeze name new class send tap then display method \
        respond_to? respond_to_missing? method_missing included extended inherited initialize_copy",
    has_nested_scopes: true,
    is_compiled: false,
};
