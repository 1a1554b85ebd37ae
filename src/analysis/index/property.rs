//! Modifiers and capabilities of a declaration that dependent code can observe.

use std::fmt;

use crate::text;

/// A modifier or capability of a symbol. If several change, the first in declaration order is reported.
///
/// The `Display` text completes the sentences "`name` is now …" and "`name` is no longer …".
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolProperty {
    /// The name of a derived or implemented trait.
    Trait(String),
    Namespace(String),
    Async,
    Const,
    /// The ABI of an `extern` function.
    Extern(String),
    /// An argument of `#[repr]`.
    Repr(String),
    Unsafe,
    Method,
    /// An explicit receiver type, such as `Box<self>`.
    Receiver(String),
    ValueReceiver,
    Supertrait(String),
    Tuple,
    Unit,
    Abstract,
    /// A Java `ElementType` on which an annotation is allowed.
    AnnotationTarget(&'static str),
    /// A `cfg` predicate of the form `feature="name"`.
    FeatureGate(String),
    CallableOnMutableReference,
    CallableOnSharedReference,
    Comparable,
    Exhaustive,
    Final,
    LifetimeCount(usize),
    ImplementableOutsideCrate,
    ImplementableOutsidePackage,
    TargetFeature(String),
    Mutable,
    Constructible,
    Subclassable,
    Repeatable,
    Static,
    Variadic,
    NamedFields,
}

impl fmt::Display for SymbolProperty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description: &str = match self {
            Self::Trait(name) => &format!("`{name}`"),
            Self::Namespace(name) => &format!("in the namespace `{name}`"),
            Self::Async => "`async`",
            Self::Const => "`const`",
            Self::Extern(abi) => &format!("`extern \"{abi}\"`"),
            Self::Repr(layout) => &format!("`repr({layout})`"),
            Self::Unsafe => "`unsafe`",
            Self::Method => "a method",
            Self::Receiver(receiver_type) => &format!("a method of `{receiver_type}`"),
            Self::ValueReceiver => "in the method set of the value type, because it has a pointer receiver",
            Self::Supertrait(name) => &format!("a subtrait of `{name}`"),
            Self::Tuple => "a tuple",
            Self::Unit => "a unit",
            Self::Abstract => "abstract",
            Self::AnnotationTarget(target) => &format!("allowed on a {target}"),
            Self::FeatureGate(predicate) => &format!("behind `{predicate}`"),
            Self::CallableOnMutableReference => "callable on `&mut self`",
            Self::CallableOnSharedReference => "callable on `&self`",
            Self::Comparable => "comparable",
            Self::Exhaustive => "exhaustive",
            Self::Final => "final",
            Self::LifetimeCount(count) => &format!("generic over {}", text::format_count(*count, "lifetime")),
            Self::ImplementableOutsideCrate => "implementable outside its crate",
            Self::ImplementableOutsidePackage => "implementable outside its package",
            Self::TargetFeature(feature) => &format!("dependent on the target feature `{feature}`"),
            Self::Mutable => "mutable",
            Self::Constructible => "constructible or exhaustively matchable outside its crate",
            Self::Subclassable => "subclassable",
            Self::Repeatable => "repeatable",
            Self::Static => "static",
            Self::Variadic => "variadic",
            Self::NamedFields => "declared with named fields",
        };
        formatter.write_str(description)
    }
}
