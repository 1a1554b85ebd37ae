//! The imports and conventions that make a file product code in Kotlin.

use crate::analysis::language::{ProductProfile, java};

pub const PRODUCT: ProductProfile = ProductProfile {
    test_line_prefixes: &["import org.junit", "import org.testng", "import kotlin.test", "import io.kotest"],
    ..*java::JAVA.product
};
