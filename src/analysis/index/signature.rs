//! Function signatures, and the calls that they accept.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ParameterKind {
    #[default]
    Positional,
    Keyword,
    PositionalOrKeyword,
    /// Collects the remaining positional arguments.
    Variadic,
    /// Collects the remaining keyword arguments.
    VariadicKeyword,
}

impl ParameterKind {
    pub fn is_variadic(self) -> bool {
        matches!(self, Self::Variadic | Self::VariadicKeyword)
    }

    pub fn is_positional(self) -> bool {
        matches!(self, Self::Positional | Self::PositionalOrKeyword)
    }

    pub fn is_keyword(self) -> bool {
        matches!(self, Self::Keyword | Self::PositionalOrKeyword)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    pub is_optional: bool,
    /// True if `is_optional` was inferred from a test of the parameter in the function body.
    pub is_inferred_optional: bool,
    /// The default value, if it is a literal.
    pub default_literal: Option<String>,
    pub type_tokens: Vec<String>,
}

impl Parameter {
    pub fn new(name: &str, kind: ParameterKind) -> Self {
        Self { name: name.into(), kind, is_optional: kind.is_variadic(), ..Self::default() }
    }
}

/// The effect of a call whose arguments do not match the signature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ArgumentMismatch {
    #[default]
    Error,
    /// The call runs with arguments missing or ignored, as in JavaScript.
    Tolerated,
    /// A decorator wraps the function and may change its signature.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Signature {
    /// The parameters, excluding the receiver.
    pub parameters: Vec<Parameter>,
    /// The tokens of the return type.
    pub return_type: Vec<String>,
    /// True if a call through the type passes the receiver as its first argument.
    pub has_receiver: bool,
    pub on_mismatch: ArgumentMismatch,
    pub checked_exceptions: BTreeSet<String>,
}

/// The number of positional arguments and the keyword names of one call.
#[derive(Debug, Clone, Default)]
pub struct CallArguments {
    pub positional_count: usize,
    pub keywords: Vec<String>,
    /// True if one more argument fills the last parameter.
    pub has_trailing_lambda: bool,
}

impl Signature {
    pub fn iter_positional(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.kind.is_positional())
    }

    pub fn find_keyword_parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.kind.is_keyword() && parameter.name == name)
    }

    pub fn find_parameter_by_kind(&self, kind: ParameterKind) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.kind == kind)
    }

    pub fn has_parameter_kind(&self, kind: ParameterKind) -> bool {
        self.find_parameter_by_kind(kind).is_some()
    }

    pub fn has_parameter_name(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// Returns true if every argument binds to a parameter and every required parameter is bound.
    pub fn accepts_arguments(&self, arguments: &CallArguments) -> bool {
        if arguments.has_trailing_lambda {
            let mut remainder = self.clone();
            let other_arguments = CallArguments { has_trailing_lambda: false, ..arguments.clone() };
            return remainder.parameters.pop().is_some() && remainder.accepts_arguments(&other_arguments);
        }
        let has_variadic_keywords = self.has_parameter_kind(ParameterKind::VariadicKeyword);
        let has_keywords = has_variadic_keywords || self.parameters.iter().any(|parameter| parameter.kind.is_keyword());
        if !has_keywords && !arguments.keywords.is_empty() {
            // Ruby passes the keywords as one positional hash.
            let positional_count = arguments.positional_count + 1;
            return self.accepts_arguments(&CallArguments { positional_count, ..CallArguments::default() });
        }

        let bound_by_position: Vec<_> = self.iter_positional().take(arguments.positional_count).collect();
        let accepts_positional = bound_by_position.len() == arguments.positional_count
            || self.has_parameter_kind(ParameterKind::Variadic)
            || self.on_mismatch == ArgumentMismatch::Tolerated;
        let accepts_keyword = |name: &String| match self.find_keyword_parameter(name) {
            Some(parameter) => !bound_by_position.contains(&parameter),
            None => has_variadic_keywords,
        };
        let is_satisfied = |parameter: &Parameter| {
            parameter.is_optional
                || bound_by_position.contains(&parameter)
                || parameter.kind.is_keyword() && arguments.keywords.contains(&parameter.name)
        };

        accepts_positional && arguments.keywords.iter().all(accepts_keyword) && self.parameters.iter().all(is_satisfied)
    }
}
