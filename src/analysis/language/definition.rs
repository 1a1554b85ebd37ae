//! What a language's directory supplies to the registry.

use ast_grep_language::SupportLang;

use super::{Language, MutationProfile, NodeKinds, ProductProfile, SyntaxProfile, TestProfile};
use crate::analysis::index::{LanguageAdapter, ProjectDirectory, ProjectKind};
use crate::syntax::node::Node;

#[derive(Clone, Copy)]
pub struct LanguageDefinition {
    pub grammar: SupportLang,
    /// The language that this dialect extends.
    pub base_language: Option<Language>,
    pub extensions: &'static [&'static str],
    /// Returns true for the name of a source file that `extensions` does not cover.
    pub matches_file_name: fn(&str) -> bool,
    pub features: &'static [Feature],
    pub adapter: &'static dyn LanguageAdapter,
    pub kinds: &'static NodeKinds,
    pub syntax: &'static SyntaxProfile,
    pub product: &'static ProductProfile,
    pub tests: &'static TestProfile,
    pub mutation: &'static MutationProfile,
    /// Classifies the project of a file, given its path relative to a directory. Returns `None` if that directory
    /// has no manifest of this language.
    pub classify_project: fn(&ProjectDirectory<'_>, &str) -> Option<ProjectKind>,
    /// Returns true if a node catches, asserts or tests for a missing name or a failing call.
    pub is_existence_guard: fn(Node<'_>) -> bool,
}

/// A property of a language that decides which changes break other code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// A getter capitalizes the name of its field.
    CapitalizedGetters,
    /// A method call must match the declared type of its receiver, so a subtype cannot supply the method.
    CheckedReceivers,
    /// Dependents can freely use a private type that a public declaration exposes.
    ExposedPrivateTypes,
    /// Blocks in other files can add members to a type.
    ExtensionBlocks,
    /// An extension method is visible only in its package, or where it is imported.
    ImportedExtensions,
    /// A method is overloaded by the inherited methods of the same name.
    InheritedOverloads,
    /// Every file that uses a module contains the module's name.
    NamedModuleImports,
    /// Any file can reopen a class or module.
    OpenClasses,
    /// The entry points of a module are its enclosing packages, which may re-export its names.
    ParentPackages,
    /// A generic type or method can be used without type arguments.
    RawTypes,
    /// A type implements an interface by having its methods.
    StructuralInterfaces,
    /// A block after the arguments of a call is passed for the last parameter.
    TrailingLambdas,
    /// A call with the wrong arguments is no error, even if the callee declares types.
    UncheckedArguments,
}
