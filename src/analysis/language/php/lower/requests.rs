//! How frameworks pass request input: as magic properties, through validation rules, and as parameters of actions.

use super::create_call;
use crate::analysis::ir::{Annotation, Builder, Expression};
use crate::syntax::node::Node;

/// The properties of a request that are not fields of its input.
const REQUEST_PROPERTIES: &[&str] =
    &["attributes", "cookies", "files", "headers", "query", "request", "server", "session", "user"];
const INPUT_METHODS: &[&str] = &["all", "get", "input", "only", "post", "query", "str", "string"];
/// Parts of the validation rules that restrict the characters of a value.
const RESTRICTING_RULES: &[&str] = &[
    "in:", "Rule", "integer", "numeric", "digits", "boolean", "alpha", "uuid", "ulid", "regex:", "date", "exists:",
    "new ",
];
/// The parameters of an action that a framework fills with its own objects.
const INJECTED_PARAMETERS: &[&str] = &["$request", "$response", "$next", "$handler", "$app", "$container"];

/// Returns `member`, the value of `node`, as a call of `input` if it is a magic property of Laravel's request.
pub fn lower_request_property<'t>(builder: &mut Builder<'t>, member: Expression, node: Node<'t>) -> Expression {
    let name = node.get_field_text("name");
    let is_magic = node.get_field_text("object") == "$request"
        && !REQUEST_PROPERTIES.contains(&name)
        && node.ancestors().last().is_some_and(|root| root.get_text().contains("Illuminate\\"))
        && find_request_type(node).is_some();
    if !is_magic {
        return member;
    }

    let callee = builder.lower_field(node, "object").into_member("input", node);
    let input = callee.into_call(vec![Expression::from_text(name, node).into()], node);
    if is_validated(node, Some(name)) { validate_input(builder, input, node) } else { input }
}

/// Returns `call`, the value of `node`, as validated if it reads request input that a rule may restrict.
pub fn apply_validation<'t>(builder: &mut Builder<'t>, call: Expression, node: Node<'t>) -> Expression {
    if node.get_field_text("object") != "$request" {
        return call;
    }

    let first_argument = node.get_field("arguments").and_then(Node::get_first_child).and_then(Node::get_first_child);
    let key = first_argument.filter(|argument| argument.is_string()).map(Node::get_unquoted_text);
    let method = node.get_field_text("name");
    let reads_input = INPUT_METHODS.contains(&method) || matches!(method, "validate" | "validated");
    if reads_input && is_validated(node, key) { validate_input(builder, call, node) } else { call }
}

/// Returns the declared type of the `$request` parameter that is in scope at `node`.
fn find_request_type(node: Node<'_>) -> Option<&str> {
    let mut parameters = node.ancestors().flat_map(|function| function.list_field_children("parameters"));
    let request = parameters.find(|parameter| parameter.get_field_text("name") == "$request")?;
    Some(request.get_field_text("type")).filter(|name| name.ends_with("Request"))
}

/// Returns true if a form request, or a rule in the function around `node`, may restrict the field `key`.
fn is_validated(node: Node<'_>, key: Option<&str>) -> bool {
    let is_form_request = find_request_type(node).is_some_and(|name| name != "Request" && !name.ends_with("\\Request"));
    let function = node
        .ancestors()
        .find(|ancestor| ancestor.kind() != "arrow_function" && ancestor.get_field("parameters").is_some());
    let code = function.map_or("", Node::get_text);
    let Some(start) = code.find("validate(").or_else(|| code.find("Validator::")) else { return is_form_request };

    let rules = key.and_then(|key| code[start..].split_once(&format!("'{key}' =>")));
    let rules = rules.and_then(|(_, rest)| rest.split("=>").next()?.split(';').next());
    is_form_request || rules.is_none_or(|rules| RESTRICTING_RULES.iter().any(|rule| rules.contains(rule)))
}

fn validate_input<'t>(builder: &mut Builder<'t>, input: Expression, node: Node<'t>) -> Expression {
    let input = builder.store_temporary(input);
    builder.emit_value(create_call("validate", [input.clone()], node));
    input
}

/// Returns the annotation that marks `parameter`, of a public method of a controller, as a variable of its route.
pub fn annotate_route_parameter(parameter: Node<'_>) -> Option<Annotation> {
    let is_text = matches!(parameter.get_field_text("type"), "" | "string" | "?string");
    let is_routed = is_text && !INJECTED_PARAMETERS.contains(&parameter.get_field_text("name"));
    is_routed.then(|| Annotation { name: vec!["RouteParameter".into()], span: parameter.into() })
}
