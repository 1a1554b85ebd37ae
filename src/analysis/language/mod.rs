//! The supported languages. Each directory holds what is known about one of them.

mod definition;
mod kinds;
mod profiles;
mod registry;

mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;

pub use self::definition::{Feature, LanguageDefinition};
pub use self::kinds::NodeKinds;
pub use self::profiles::{InlineTests, MutationProfile, ProductProfile, SyntaxProfile, TestCall, TestProfile};
pub use self::registry::{
    LanguageCache, get_adapter, get_inline_tests, has_feature, is_compiled_language, is_same_language,
};

registry::register_languages! {
    Python => python::PYTHON,
    Php => php::PHP,
    JavaScript => javascript::JAVASCRIPT,
    TypeScript => javascript::TYPESCRIPT,
    Tsx => javascript::TSX,
    Go => go::GO,
    Java => java::JAVA,
    Kotlin => kotlin::KOTLIN,
    Rust => rust::RUST,
    Ruby => ruby::RUBY,
    CSharp => csharp::CSHARP,
}
