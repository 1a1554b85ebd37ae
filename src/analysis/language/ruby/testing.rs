//! The test conventions and mutation operators of Ruby.

use crate::analysis::language::{MutationProfile, TestProfile};

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["method"],
    test_call_receivers: &["RSpec"],
    title_kinds: &["constant"],
    skip_calls: &["skip"],
    trailing_condition_kinds: &[
        "if_modifier",
        "rescue_modifier",
        "unless_modifier",
        "until_modifier",
        "while_modifier",
    ],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary"],
    conditional_kinds: &["elsif", "if", "if_modifier"],
    ..MutationProfile::DEFAULT
};
