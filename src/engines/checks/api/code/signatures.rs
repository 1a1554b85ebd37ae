//! Checks whether a new signature accepts every call that the old one did.
//!
//! Each description is a verb phrase whose subject is the function's name.

use crate::analysis::index::{
    ArgumentMismatch, Parameter, ParameterKind, Signature, TypeComparison, TypePosition, format_type,
};

/// Returns `None` if an overload of `types.new` is compatible with `old`. Otherwise describes the incompatibility
/// of the overload with the closest parameter count.
pub fn describe_overload_break(old: &Signature, types: &TypeComparison<'_>) -> Option<String> {
    // A newly added decorator may change the signature, so the declared one is no evidence.
    let is_comparable =
        |new: &&Signature| new.on_mismatch != ArgumentMismatch::Unknown || old.on_mismatch == ArgumentMismatch::Unknown;

    let mut descriptions = Vec::new();
    for new in types.new.signatures.iter().filter(is_comparable) {
        let count_difference = new.parameters.len().abs_diff(old.parameters.len());
        let description = SignatureComparison { old, new, types }.describe_break()?;
        descriptions.push((count_difference, description));
    }
    descriptions.into_iter().min_by_key(|(count_difference, _)| *count_difference).map(|(_, description)| description)
}

struct SignatureComparison<'a> {
    old: &'a Signature,
    new: &'a Signature,
    types: &'a TypeComparison<'a>,
}

impl<'a> SignatureComparison<'a> {
    fn describe_break(&self) -> Option<String> {
        self.check_parameters()
            .err()
            .or_else(|| self.describe_exception_change())
            .or_else(|| self.describe_return_type_change())
    }

    /// Matches each old parameter to a new one. The error is the description of the first incompatibility.
    fn check_parameters(&self) -> Result<(), String> {
        let mut matched_parameters = Vec::new();
        let mut positional_count = 0;

        for old_parameter in &self.old.parameters {
            let index = old_parameter.kind.is_positional().then_some(positional_count);
            positional_count += usize::from(index.is_some());
            let label = match old_parameter.name.as_str() {
                "" => format!("argument {positional_count}"),
                name => format!("`{name}`"),
            };

            if old_parameter.kind.is_variadic() {
                self.check_variadic_parameter(old_parameter, &label)?;
            } else if let Some(new_parameter) = self.match_parameter(old_parameter, index, &label)? {
                self.check_parameter_pair(old_parameter, new_parameter, &label)?;
                matched_parameters.push(new_parameter);
            }
        }
        self.check_added_parameters(&matched_parameters)
    }

    fn check_variadic_parameter(&self, old_parameter: &Parameter, label: &str) -> Result<(), String> {
        match self.new.find_parameter_by_kind(old_parameter.kind) {
            Some(new_parameter) if self.has_compatible_type(old_parameter, new_parameter) => Ok(()),
            _ => Err(format!("no longer takes any number of {label}")),
        }
    }

    /// Returns the new parameter that receives the argument for `old_parameter`, whose position is `index`.
    /// The result is `None` if only a variadic keyword parameter receives it.
    fn match_parameter(
        &self,
        old_parameter: &Parameter,
        index: Option<usize>,
        label: &str,
    ) -> Result<Option<&'a Parameter>, String> {
        let is_positional = index.is_some();
        let is_keyword = old_parameter.kind.is_keyword();
        let by_position = index.and_then(|index| self.new.iter_positional().nth(index));
        let by_name = self.new.find_keyword_parameter(&old_parameter.name).filter(|_| is_keyword);
        let variadic = self.new.find_parameter_by_kind(ParameterKind::Variadic).filter(|_| is_positional);

        let lost_position = is_positional && by_position.is_none() && variadic.is_none();
        let lost_keyword =
            is_keyword && by_name.is_none() && !self.new.has_parameter_kind(ParameterKind::VariadicKeyword);
        if lost_position || lost_keyword {
            let is_still_declared = !old_parameter.name.is_empty() && self.new.has_parameter_name(&old_parameter.name);
            if is_still_declared && old_parameter.kind == ParameterKind::PositionalOrKeyword {
                let passing_style = if lost_position { "position" } else { "name" };
                return Err(format!("no longer takes {label} by {passing_style}"));
            }
            return Err(self.describe_removed_parameter(label));
        }

        let is_moved = is_positional && by_name.is_some() && by_position != by_name;
        if is_moved && (by_position.is_some() || !old_parameter.is_optional) {
            return Err(format!("takes {label} in another position"));
        }
        Ok(by_position.or(by_name).or(variadic))
    }

    /// Names the first parameter that is no longer declared, or else `fallback_label`. When a middle parameter is
    /// removed, it is the last position that has no match.
    fn describe_removed_parameter(&self, fallback_label: &str) -> String {
        let mut old_names = self.old.parameters.iter().map(|parameter| &parameter.name);
        match old_names.find(|name| !name.is_empty() && !self.new.has_parameter_name(name)) {
            Some(name) => format!("no longer takes `{name}`"),
            None => format!("no longer takes {fallback_label}"),
        }
    }

    fn check_parameter_pair(
        &self,
        old_parameter: &Parameter,
        new_parameter: &Parameter,
        label: &str,
    ) -> Result<(), String> {
        if old_parameter.is_optional && !old_parameter.is_inferred_optional && !new_parameter.is_optional {
            return Err(format!("now requires `{}`", new_parameter.name));
        }
        if !self.has_compatible_type(old_parameter, new_parameter) {
            let old_type = format_type(&old_parameter.type_tokens);
            let new_type = format_type(&new_parameter.type_tokens);
            return Err(format!("takes {label} as `{new_type}`, not `{old_type}`"));
        }
        if let Some(old_default) = &old_parameter.default_literal
            && let Some(new_default) = &new_parameter.default_literal
            && old_default != new_default
        {
            return Err(format!("defaults {label} to `{new_default}`, not `{old_default}`"));
        }
        Ok(())
    }

    fn has_compatible_type(&self, old_parameter: &Parameter, new_parameter: &Parameter) -> bool {
        self.types.is_compatible(TypePosition::Parameter, &old_parameter.type_tokens, &new_parameter.type_tokens)
    }

    /// Fails if the new signature has a required parameter that is not in `matched_parameters`.
    fn check_added_parameters(&self, matched_parameters: &[&Parameter]) -> Result<(), String> {
        let mut required_parameters = self.new.parameters.iter().filter(|parameter| !parameter.is_optional);
        let is_matched =
            |parameter: &Parameter| matched_parameters.iter().any(|matched| std::ptr::eq(*matched, parameter));
        if required_parameters.clone().all(is_matched) {
            return Ok(());
        }

        match required_parameters.find(|parameter| !self.old.has_parameter_name(&parameter.name)) {
            Some(parameter) if !parameter.name.is_empty() => Err(format!("now requires `{}`", parameter.name)),
            _ => Err("requires more arguments".into()),
        }
    }

    fn describe_exception_change(&self) -> Option<String> {
        let old_exceptions = &self.old.checked_exceptions;
        let new_exceptions = &self.new.checked_exceptions;

        let is_caught = |thrown: &str| old_exceptions.iter().any(|caught| self.types.is_subtype(thrown, caught));
        if let Some(exception) = new_exceptions.iter().find(|thrown| !is_caught(thrown)) {
            return Some(format!("now throws `{exception}`"));
        }

        // A narrower exception keeps `catch` clauses valid, but not the `throws` clause of an override.
        let allows_narrowing = !self.types.old.is_overridable;
        let is_thrown = |caught: &str| {
            new_exceptions.iter().any(|thrown| {
                self.types.is_subtype(caught, thrown) || allows_narrowing && self.types.is_subtype(thrown, caught)
            })
        };
        let exception = old_exceptions.iter().find(|caught| !is_thrown(caught))?;
        Some(format!("no longer throws `{exception}`, so code that catches it does not compile"))
    }

    fn describe_return_type_change(&self) -> Option<String> {
        let old_type = &self.old.return_type;
        let new_type = &self.new.return_type;
        let is_compatible = self.types.is_compatible(TypePosition::Return, old_type, new_type);
        (!is_compatible).then(|| format!("returns `{}`, not `{}`", format_type(new_type), format_type(old_type)))
    }
}
