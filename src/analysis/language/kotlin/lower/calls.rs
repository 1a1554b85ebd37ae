//! Kotlin's calls.

use super::{functions, inline_calls, names};
use crate::analysis::index::{contains_word, find_word};
use crate::analysis::ir::{Annotation, Argument, Builder, Expression, Kind, Span};
use crate::syntax::node::Node;

const LIST_BUILDERS: &str = "arrayListOf arrayOf emptyArray emptyList emptySet hashSetOf listOf listOfNotNull \
    mutableListOf mutableSetOf sequenceOf setOf";
const MAP_BUILDERS: &str = "emptyMap hashMapOf linkedMapOf mapOf mutableMapOf";
/// Generic functions that return an instance of their type argument.
const TYPED_READERS: &str = "awaitBody awaitBodyOrNull body bodyAsClass decodeFromString fromJson get getBean getOrFail \
    inject instance readValue receive receiveNullable";
/// Methods whose lambda builds a log message.
const LOGGING_METHODS: &str = "trace debug info warn error";
/// Exposed's methods whose lambda builds a condition, in which every value is bound as a parameter.
const QUERY_CLAUSES: &str = "andWhere having orWhere select where";
const METHODS_WITHOUT_LAMBDA_PARAMETER: &str = "async getOrPut ifBlank ifEmpty launch orElseGet orElseThrow withLock";
/// The functions that register a lambda as a Ktor handler.
const ROUTE_BUILDERS: &str = "get post put patch delete head options handle";

/// The parts of a call.
pub struct CallNodes<'t> {
    pub node: Node<'t>,
    pub callee: Node<'t>,
    pub receiver: Option<Node<'t>>,
    /// Empty if the callee is not a name.
    pub name: &'t str,
    pub arguments: Vec<Node<'t>>,
    pub lambda: Option<Node<'t>>,
}

impl<'t> CallNodes<'t> {
    fn parse(node: Node<'t>) -> Option<Self> {
        let callee = node.get_callee()?;
        let lambda = node.get_field("block");
        // The grammar can parse `f(a) { … }` as a call of the result of `f(a)`.
        let is_split = callee.kind() == "call_expression"
            && node.get_field("arguments").is_none()
            && callee.get_field("block").is_none();
        if is_split {
            return Some(Self { node, lambda, ..Self::parse(callee)? });
        }
        let name = callee.get_field("member").or(Some(callee).filter(|callee| callee.kind() == "simple_identifier"));
        Some(Self {
            node,
            callee,
            receiver: callee.get_field("object"),
            name: name.map_or("", Node::get_text),
            arguments: node.list_field_children("arguments"),
            lambda,
        })
    }

    pub fn lower_first_argument(&self, builder: &mut Builder<'t>) -> Expression {
        builder.lower_optional(self.arguments.first().and_then(|argument| argument.get_field("value")))
    }
}

pub fn lower_call<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let Some(call) = CallNodes::parse(node) else { return Expression::default() };
    if let Some(result) = inline_calls::lower_inline_call(builder, &call).or_else(|| lower_intrinsic(builder, &call)) {
        return result;
    }

    let callee = lower_callee(builder, &call);
    let mut arguments = lower_arguments(builder, &call.arguments);
    arguments.extend(call.lambda.map(|lambda| lower_trailing_lambda(builder, &call, lambda).into()));
    callee.into_call(arguments, node).with_type(find_result_type(&call))
}

/// Returns the type that `call` names as that of its result: `T` in `receive<T>()` or `read(text, T::class.java)`.
fn find_result_type<'t>(call: &CallNodes<'t>) -> Option<Node<'t>> {
    if !contains_word(TYPED_READERS, call.name) {
        return None;
    }
    let type_arguments = call.callee.parent()?.find_child("call_suffix")?.find_child("type_arguments");
    let class_literal = || call.arguments.iter().find(|argument| argument.get_text().contains("::class"));
    type_arguments.and_then(Node::get_first_child).or_else(|| class_literal()?.list_tokens().first().copied())
}

fn lower_callee<'t>(builder: &mut Builder<'t>, call: &CallNodes<'t>) -> Expression {
    match (call.receiver, call.name) {
        (_, "") => builder.lower(call.callee),
        (Some(function), "invoke") => builder.lower(function),
        (Some(_), name) if name.starts_with(char::is_uppercase) => builder.lower(call.callee),
        (Some(receiver), name) => builder.lower(receiver).into_member(name, call.callee),
        (None, name) => match names::find_implicit_receiver(builder, call.callee) {
            Some(receiver) => receiver.into_member(name, call.callee),
            // A member hides an import or a top-level property of the same name.
            None if builder.is_declared_member(name) => Expression::new(Kind::Free(name.into()), call.callee),
            None => builder.read_identifier(call.callee),
        },
    }
}

pub fn lower_arguments<'t>(builder: &mut Builder<'t>, arguments: &[Node<'t>]) -> Vec<Argument> {
    let lower_argument = |argument: &Node<'t>| {
        let value = builder.lower_field(*argument, "value");
        match argument.get_field("name") {
            Some(name) => Argument::named(name.get_text(), value, *argument),
            None if argument.get_text().starts_with('*') => Argument::spread(value),
            None => value.into(),
        }
    };
    arguments.iter().map(lower_argument).collect()
}

fn lower_trailing_lambda<'t>(builder: &mut Builder<'t>, call: &CallNodes<'t>, lambda: Node<'t>) -> Expression {
    let has_no_parameters = !lambda.has_child("lambda_parameters");
    if call.receiver.is_some() && has_no_parameters && contains_word(LOGGING_METHODS, call.name) {
        return inline_calls::lower_lambda_body(builder, call.name, lambda);
    }
    if call.receiver.is_some() && has_no_parameters && contains_word(QUERY_CLAUSES, call.name) {
        let condition = inline_calls::lower_lambda_body(builder, call.name, lambda);
        return Expression::from_symbol(call.name, vec![condition], lambda);
    }

    // Without types, the callee's name is the only sign of whether `it` is the lambda's own.
    let may_take_nothing = call.receiver.is_none() || contains_word(METHODS_WITHOUT_LAMBDA_PARAMETER, call.name);
    let declares_it = !may_take_nothing || builder.find_variable("it", lambda).is_none();
    let is_handler = call.receiver.is_none()
        && contains_word(ROUTE_BUILDERS, call.name)
        && find_word(lambda.get_text(), "call").next().is_some();
    let route_span = Span { end: Span::from(lambda).start, ..call.node.into() };
    let route = is_handler.then(|| Annotation { name: vec!["RoutingHandler".into()], span: route_span });
    functions::lower_lambda(builder, lambda, declares_it, Vec::from_iter(route))
}

/// Lowers the calls of the standard library that other languages write as literals or statements.
fn lower_intrinsic<'t>(builder: &mut Builder<'t>, call: &CallNodes<'t>) -> Option<Expression> {
    let node = call.node;
    if let Some(receiver) = call.receiver {
        let constructor = || Expression::new(Kind::Free("Regex".into()), call.callee);
        let is_conversion = matches!(call.name, "toRegex" | "toPattern");
        return is_conversion.then(|| constructor().into_call(vec![builder.lower(receiver).into()], node));
    }
    if builder.is_declared_member(call.name) || builder.find_variable(call.name, node).is_some() {
        return None;
    }

    Some(match call.name {
        "require" | "check" if call.arguments.len() == 1 => {
            let condition = call.lower_first_argument(builder);
            builder.emit_assertion(condition, node)
        }
        "error" | "TODO" if call.lambda.is_none() && call.arguments.len() < 2 => {
            let class = Expression::new(Kind::Free("IllegalStateException".into()), call.callee);
            let exception = class.into_call(lower_arguments(builder, &call.arguments), node);
            builder.emit_throw(exception)
        }
        name if contains_word(LIST_BUILDERS, name) => {
            let items = lower_arguments(builder, &call.arguments).into_iter().map(|item| item.value);
            Expression::new(Kind::List(items.collect()), node)
        }
        name if contains_word(MAP_BUILDERS, name) => {
            let entries = lower_arguments(builder, &call.arguments).into_iter().map(convert_pair_to_entry);
            Expression::new(Kind::Record(entries.collect()), node)
        }
        _ => return None,
    })
}

/// Converts `"key" to value` to a named entry.
fn convert_pair_to_entry(pair: Argument) -> Argument {
    match &pair.value.kind {
        Kind::List(parts) if let [Expression { kind: Kind::Text(key), .. }, value] = &parts[..] => {
            Argument::named(key, value.clone(), pair.span)
        }
        _ => pair,
    }
}
