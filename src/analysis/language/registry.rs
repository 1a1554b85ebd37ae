//! Derives [`Language`] from the registered definitions, and finds the language of a file.

use std::sync::OnceLock;

use ast_grep_language::SupportLang;

use super::{Feature, InlineTests, Language};
use crate::analysis::index::LanguageAdapter;
use crate::analysis::template::TemplateSyntax;
use crate::paths::get_file_name;

macro_rules! register_languages {
    ($($name:ident => $definition:path,)*) => {
        /// A language or dialect that has a grammar. Rules name it in lowercase.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Language {
            $($name,)*
        }

        impl Language {
            pub const ALL: [Self; [$(Language::$name),*].len()] = [$(Self::$name),*];

            /// Returns the language with this `name`, in any case.
            pub fn from_name(name: &str) -> Option<Self> {
                let names = [$(stringify!($name)),*];
                Some(Self::ALL[names.iter().position(|own| own.eq_ignore_ascii_case(name))?])
            }

            pub fn get_definition(self) -> &'static LanguageDefinition {
                match self {
                    $(Self::$name => &$definition,)*
                }
            }
        }
    };
}
pub(super) use register_languages;

impl Language {
    pub fn from_path(path: &str) -> Option<Self> {
        let name = get_file_name(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        Self::ALL.into_iter().find(|language| {
            let definition = language.get_definition();
            definition.extensions.iter().any(|listed| listed.eq_ignore_ascii_case(extension))
                || (definition.matches_file_name)(name)
        })
    }

    /// Like [`Self::from_path`], and for a template the language that it is translated to.
    pub fn from_code_path(path: &str) -> Option<Self> {
        TemplateSyntax::list_candidates(path)
            .next()
            .map_or_else(|| Self::from_path(path), |syntax| Some(syntax.language))
    }

    /// Like [`Self::from_code_path`], but of the templates only for components, which import and export.
    pub fn from_module_path(path: &str) -> Option<Self> {
        let syntax = TemplateSyntax::list_candidates(path).next();
        syntax.map_or_else(|| Self::from_path(path), |syntax| syntax.is_component.then_some(syntax.language))
    }

    /// True if rules for `other` apply to this language: TSX extends TypeScript, which extends JavaScript.
    pub fn is_dialect_of(self, other: Self) -> bool {
        self == other || self.get_definition().base_language.is_some_and(|base| base.is_dialect_of(other))
    }

    /// Returns the language that this one is a dialect of. Files of one family can import each other.
    pub fn get_family(self) -> Self {
        self.get_definition().base_language.map_or(self, Self::get_family)
    }

    pub fn get_grammar(self) -> SupportLang {
        self.get_definition().grammar
    }
}

/// One lazily computed value for each language.
pub struct LanguageCache<T>([OnceLock<T>; Language::ALL.len()]);

impl<T> LanguageCache<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; _])
    }

    pub fn get_or_init(&self, language: Language, compute: impl FnOnce() -> T) -> &T {
        self.0[language as usize].get_or_init(compute)
    }
}

/// Returns the adapter for the language of the file at `path`.
pub fn get_adapter(path: &str) -> Option<&'static dyn LanguageAdapter> {
    Some(Language::from_module_path(path)?.get_definition().adapter)
}

/// Returns true if both files are in one family, so that each can use the other's declarations.
pub fn is_same_language(left_path: &str, right_path: &str) -> bool {
    let languages = Language::from_module_path(left_path).zip(Language::from_module_path(right_path));
    languages.is_some_and(|(left, right)| left.get_family() == right.get_family())
}

pub fn is_compiled_language(path: &str) -> bool {
    get_adapter(path).is_some_and(|adapter| adapter.get_grammar().is_compiled)
}

/// Returns the conventions of inline tests, if the language of the file at `path` has them.
pub fn get_inline_tests(path: &str) -> Option<&'static InlineTests> {
    Language::from_path(path)?.get_definition().tests.inline_tests.as_ref()
}

/// Returns true if the language of the file at `path` has `feature`.
pub fn has_feature(path: &str, feature: Feature) -> bool {
    Language::from_module_path(path).is_some_and(|language| language.get_definition().features.contains(&feature))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_extension_belongs_to_one_language() {
        for language in Language::ALL {
            for extension in language.get_definition().extensions {
                assert_eq!(Language::from_path(&format!("src/a.{}", extension.to_uppercase())), Some(language));
            }
        }
    }

    #[test]
    fn a_file_name_can_decide_the_language() {
        let languages = ["ci/Rakefile", "admin.ru", "README.ru", "py", "a.go/b"].map(Language::from_path);
        assert_eq!(languages, [Some(Language::Ruby), Some(Language::Ruby), None, None, None]);
    }

    #[test]
    fn a_dialect_extends_its_base_transitively() {
        assert!(Language::Tsx.is_dialect_of(Language::JavaScript));
        assert!(!Language::JavaScript.is_dialect_of(Language::TypeScript));
        assert_eq!([Language::Tsx, Language::Go].map(Language::get_family), [Language::JavaScript, Language::Go]);
    }
}
