//! Matches the arguments of a call to the parameters of a function.

use super::call_site::CallSite;
use crate::analysis::ir::{BLOCK_ARGUMENT, Expression, Function, ParameterKind, Span, VariableId};
use crate::analysis::taint::domain::{Closure, FunctionRef, Shape, Value};

/// The value of one parameter or of the receiver.
pub struct Binding<'a> {
    pub variable: VariableId,
    pub value: Value<'a>,
    /// The expression that is updated if the callee modifies the object.
    pub place: Option<&'a Expression>,
    /// The parameter's declaration. `None` for the receiver.
    pub span: Option<Span>,
}

type Passed<'a> = (Value<'a>, Option<&'a Expression>);

pub fn bind_receiver<'a>(bindings: &mut Vec<Binding<'a>>, closure: &Closure<'a>, place: Option<&'a Expression>) {
    if let Some((variable, receiver)) = closure.function.get_function().receiver.zip(closure.receiver.clone()) {
        let place = place
            .filter(|_| !closure.function.get_function().is_extension && !matches!(receiver.shape, Shape::Module(_)));
        bindings.push(Binding { variable, value: receiver, place, span: None });
    }
}

/// Binds `values` to the first parameters of `function`.
pub fn bind_values<'a>(function: &'a Function, values: Vec<Value<'a>>) -> Vec<Binding<'a>> {
    bind_passed(function, values.into_iter().map(|value| (value, None)).collect(), Vec::new(), None, |_| "")
}

pub fn bind_arguments<'a>(site: &CallSite<'a>, callee: FunctionRef<'a>) -> Vec<Binding<'a>> {
    let mut positional: Vec<Passed<'a>> = Vec::new();
    let mut keywords: Vec<(&str, Passed<'a>)> = Vec::new();
    let mut spread: Option<Value<'a>> = None;
    let instance =
        site.receiver.iter().filter(|receiver| !matches!(receiver.shape, Shape::Class(_) | Shape::Module(_)));
    let extended = instance.filter(|_| callee.get_function().is_extension);
    positional.extend(extended.map(|receiver| (receiver.clone(), site.get_receiver_place())));
    for (argument, value) in site.call.arguments.iter().zip(&site.arguments) {
        let passed = (value.clone(), Some(&argument.value));
        match (&argument.name, &value.shape) {
            (Some(name), _) => keywords.push((name, passed)),
            (None, _) if !argument.is_spread => positional.push(passed),
            (None, Shape::List { items, is_ordered: true }) => {
                positional.extend(items.iter().map(|item| (item.clone(), None)));
                // Forwarded arguments keep their keywords in a trailing record.
                let options = items
                    .last()
                    .filter(|last| matches!(last.shape, Shape::Record))
                    .map_or(&[][..], |last| &last.fields);
                keywords.extend(options.iter().map(|(name, field)| (&**name, (field.clone(), None))));
            }
            (None, Shape::Record) if value.taints.is_empty() => {
                keywords.extend(value.fields.iter().map(|(name, field)| (&**name, (field.clone(), None))));
            }
            (None, _) => spread = Some(Value::merge(spread.iter().chain([value]))),
        }
    }
    bind_passed(callee.get_function(), positional, keywords, spread, |id| &callee.file.ir.variables[id].name)
}

/// `spread` is a collection of unknown size, any item of which may be any remaining parameter.
fn bind_passed<'a>(
    function: &'a Function,
    positional: Vec<Passed<'a>>,
    mut keywords: Vec<(&str, Passed<'a>)>,
    spread: Option<Value<'a>>,
    get_variable_name: impl Fn(VariableId) -> &'a str,
) -> Vec<Binding<'a>> {
    let block = keywords.iter().position(|(name, _)| *name == BLOCK_ARGUMENT).map(|index| keywords.remove(index).1);
    let is_declared =
        |name: &str| function.parameters.iter().any(|parameter| get_variable_name(parameter.variable) == name);
    let mut options = Value::from(Shape::Record);
    for (name, (value, _)) in keywords.iter().filter(|(name, _)| !is_declared(name)) {
        options.set_field(name, value.clone());
    }
    let has_keyword_rest = function.parameters.iter().any(|parameter| parameter.kind == ParameterKind::KeywordRest);
    // Keywords that name no parameter are one more positional argument.
    let trailing_options = (!options.fields.is_empty() && !has_keyword_rest).then(|| (options.clone(), None));

    let create_list = |passed: &mut dyn Iterator<Item = Passed<'a>>| {
        let items = passed.map(|(value, _)| value).chain(spread.clone()).collect();
        Some((Value::from_items(items, spread.is_none()), None))
    };
    let mut remaining = positional.iter().cloned().chain(trailing_options);
    let mut bindings = Vec::new();
    for parameter in &function.parameters {
        let passed = match parameter.kind {
            ParameterKind::Single => {
                let keyword = keywords.iter().find(|(name, _)| *name == get_variable_name(parameter.variable));
                keyword
                    .map(|(_, passed)| passed.clone())
                    .or_else(|| remaining.next())
                    .or_else(|| Some((spread.clone()?, None)))
            }
            ParameterKind::Rest => create_list(&mut remaining),
            ParameterKind::All => create_list(&mut positional.iter().cloned()),
            ParameterKind::Block => block.clone(),
            ParameterKind::KeywordRest => {
                let mut options = options.clone();
                options.add_taints(spread.iter().flat_map(Value::list_taints));
                Some((options, None))
            }
        };
        let (value, place) = passed.unwrap_or_default();
        bindings.push(Binding { variable: parameter.variable, value, place, span: Some(parameter.span) });
    }
    bindings
}
