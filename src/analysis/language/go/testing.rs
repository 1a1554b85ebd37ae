//! The test conventions and mutation operators of Go.

use crate::analysis::language::{MutationProfile, TestProfile};

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["function_declaration", "method_declaration"],
    skip_calls: &["skip", "t.Skip", "t.Skipf", "t.SkipNow"],
    statement_list_kinds: &["statement_list"],
    assertion_prefixes: &["require.", "t.error", "t.fatal"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["if_statement"],
    parenthesized_kinds: &["parenthesized_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["call_expression"],
    logging_prefixes: &["slog.", "fmt.Print"],
    ..MutationProfile::DEFAULT
};
