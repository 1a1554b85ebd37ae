//! The conventions that make a file product code in C#.

use crate::analysis::index::contains_any;
use crate::analysis::language::ProductProfile;
use crate::syntax::product::conventions::CandidateFile;

pub const PRODUCT: ProductProfile = ProductProfile {
    is_loaded_by_convention,
    test_line_prefixes: &[
        "using Xunit",
        "using NUnit",
        "using Microsoft.VisualStudio.TestTools",
        "[Fact",
        "[Theory",
        "[Test]",
        "[TestCase",
        "[TestMethod",
    ],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_endpoint = contains_any(file.text, &["[ApiController", ": Controller", ": PageModel"]);
    let is_routed = is_endpoint && file.is_below(&["Areas", "Controllers", "Pages"]);
    (is_routed || file.is_autoloaded()) && !file.may_be_test()
}
