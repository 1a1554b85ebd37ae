//! Compares two descriptions operation by operation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::document::ApiNode;
use super::flat_schema::Direction;
use super::incompatibility::Incompatibility;
use super::schemas::SchemaComparator;
use crate::syntax::data::{get_array_items, iter_object_entries};

const HTTP_METHODS: &[&str] = &["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
/// The keys that do not restrict the value of a string parameter.
const UNRESTRICTIVE_KEYS: [&str; 6] = ["type", "description", "default", "example", "name", "in"];

struct ApiOperation<'d> {
    /// For example, `GET /users/{id}`.
    name: String,
    node: ApiNode<'d>,
    parameters: BTreeMap<ParameterKey<'d>, ApiNode<'d>>,
    security: ApiNode<'d>,
}

/// Identifies a parameter on both sides of a change.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ParameterKey<'d> {
    /// The value of `in`.
    location: &'d str,
    /// The name, or the index of a path parameter, whose name is not part of the request.
    id: String,
}

impl<'d> ParameterKey<'d> {
    fn new(parameter: &ApiNode<'d>, path_variables: &[&str]) -> Self {
        let location = parameter.get_string("in");
        let name = parameter.get_string("name");
        let id = match location {
            "path" => {
                let index = path_variables.iter().position(|variable| *variable == name);
                index.map_or(name.into(), |index| index.to_string())
            }
            "header" => name.to_lowercase(),
            "body" => String::new(),
            _ => name.into(),
        };
        Self { location, id }
    }
}

pub fn compare_operations<'d>(old_root: &ApiNode<'d>, new_root: &ApiNode<'d>) -> Vec<Incompatibility<'d>> {
    let mut schemas = SchemaComparator::default();
    let new_operations = collect_operations(new_root);
    for (key, old) in collect_operations(old_root) {
        if let Some(new) = new_operations.get(&key) {
            OperationComparator { old: &old, new, schemas: &mut schemas }.compare_operation();
        } else {
            let message = format!("`{}` was removed.", old.name);
            let removal = Incompatibility::new("operation-removed", [&old.node; 2], message, old.node.is_unstable());
            schemas.incompatibilities.push(removal);
        }
    }
    schemas.incompatibilities
}

/// Returns the operations under `root`, keyed by path and method. The key omits the names of path variables.
fn collect_operations<'d>(root: &ApiNode<'d>) -> BTreeMap<String, ApiOperation<'d>> {
    let mut operations = BTreeMap::new();
    for (path, path_item) in ["paths", "webhooks"].iter().flat_map(|key| root.resolve_child(key).list_entries()) {
        let path_item = path_item.resolve_references();
        let variables: Vec<&str> = path.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect();
        let template = variables.iter().fold(path.to_owned(), |path, name| path.replace(&format!("{{{name}}}"), "{}"));

        for (method, node) in path_item.list_entries().into_iter().filter(|(key, _)| HTTP_METHODS.contains(key)) {
            let node = node.resolve_references();
            let parameters = [&path_item, &node]
                .into_iter()
                .flat_map(|owner| owner.resolve_child("parameters").list_items())
                .map(|parameter| parameter.resolve_references())
                .map(|parameter| (ParameterKey::new(&parameter, &variables), parameter))
                .collect();
            let own_security = node.resolve_child("security");
            let security = if own_security.is_present() { own_security } else { root.resolve_child("security") };

            let name = format!("{} {path}", method.to_uppercase());
            operations.insert(format!("{template} {method}"), ApiOperation { name, node, parameters, security });
        }
    }
    operations
}

/// Compares the two versions of one operation. Each `subject` parameter names the compared part in messages.
struct OperationComparator<'a, 'd> {
    old: &'a ApiOperation<'d>,
    new: &'a ApiOperation<'d>,
    schemas: &'a mut SchemaComparator<'d>,
}

impl<'d> OperationComparator<'_, 'd> {
    fn compare_operation(&mut self) {
        self.compare_parameters();
        self.compare_request_bodies();
        self.compare_responses();

        let nodes = [&self.old.security, &self.new.security];
        if !is_security_compatible(self.old.security.value, self.new.security.value) {
            self.report_change("security-tightened", nodes, "rejects credentials that it previously accepted");
        }
    }

    fn compare_parameters(&mut self) {
        for (key, old) in &self.old.parameters {
            let subject = format!("the {} parameter `{}`", key.location, old.get_string("name"));
            if let Some(new) = self.new.parameters.get(key) {
                self.compare_parameter(old, new, &subject);
            } else if key.location != "path" {
                self.report_change("parameter-removed", [old, old], &format!("no longer accepts {subject}"));
            }
        }

        for (key, new) in &self.new.parameters {
            let was_required = self.old.parameters.get(key).is_some_and(|old| old.has_flag("required"));
            if new.has_flag("required") && !was_required && key.location != "path" {
                let description = format!("now requires the {} parameter `{}`", key.location, new.get_string("name"));
                self.report_change("parameter-required", [new, new], &description);
            }
        }
    }

    fn compare_parameter(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, subject: &str) {
        let old_schema = resolve_parameter_schema(old);
        let new_schema = resolve_parameter_schema(new);

        let old_default = old_schema.get_child("default");
        let new_default = new_schema.get_child("default");
        let is_default_changed =
            old_default.is_present() && new_default.is_present() && old_default.value != new_default.value;
        if is_default_changed && !new.has_flag("required") {
            let description =
                format!("changed the default of {subject} from `{}` to `{}`", old_default.value, new_default.value);
            self.report_change("default-changed", [&old_default, &new_default], &description);
        }

        // Outside a body every value is sent as a string, and a scalar is also a valid array of one item.
        let was_scalar = is_scalar_parameter(old, &old_schema);
        let became_array = was_scalar && new_schema.get_string("type") == "array";
        let value_schema = if became_array { new_schema.resolve_child("items") } else { new_schema };
        if was_scalar && accepts_any_string(&value_schema) {
            return;
        }
        self.compare_schemas(old, if became_array { &value_schema } else { new }, Direction::Request, subject);
    }

    fn compare_request_bodies(&mut self) {
        let old = self.old.node.resolve_child("requestBody");
        let new = self.new.node.resolve_child("requestBody");
        if new.has_flag("required") && !old.has_flag("required") {
            self.report_change("body-required", [&old, &new], "now requires a request body");
        }
        self.compare_content(&old, &new, Direction::Request, "the request");
    }

    fn compare_responses(&mut self) {
        let new_responses = self.new.node.resolve_child("responses");
        for (status, old) in self.old.node.resolve_child("responses").list_entries() {
            let old = old.resolve_references();
            let new = new_responses.resolve_child(status);
            if !new.is_present() {
                if status.starts_with('2') {
                    self.report_change("status-removed", [&old, &new], &format!("no longer returns status {status}"));
                }
                continue;
            }

            let subject = format!("the {status} response");
            self.compare_content(&old, &new, Direction::Response, &subject);
            if old.get_child("schema").is_present() {
                self.compare_schemas(&old, &new, Direction::Response, &subject);
            }
            self.compare_headers(&old, &new, &subject);
        }
    }

    fn compare_headers(&mut self, old_response: &ApiNode<'d>, new_response: &ApiNode<'d>, subject: &str) {
        let new_headers = new_response.resolve_child("headers").list_entries();
        for (name, old) in old_response.resolve_child("headers").list_entries() {
            let old = old.resolve_references();
            let new = new_headers
                .iter()
                .find(|(new_name, _)| new_name.eq_ignore_ascii_case(name))
                .map(|(_, new)| new.resolve_references())
                .filter(|new| new.has_flag("required") || !old.has_flag("required"));

            if let Some(new) = new {
                self.compare_schemas(&old, &new, Direction::Response, &format!("the header `{name}` of {subject}"));
            } else {
                let description = format!("may omit the header `{name}` from {subject}");
                self.report_change("header-omitted", [&old, &old], &description);
            }
        }
    }

    /// Compares the `content` maps of two request bodies or responses.
    fn compare_content(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, direction: Direction, subject: &str) {
        let new_content = new.resolve_child("content").list_entries();
        for (media_type, old_media) in old.resolve_child("content").list_entries() {
            let exact_match = new_content.iter().find(|(new_type, _)| *new_type == media_type);
            let find_range = || new_content.iter().find(|(new_type, _)| covers_media_type(new_type, media_type));

            if let Some((_, new_media)) = exact_match.or_else(find_range) {
                self.compare_schemas(&old_media, new_media, direction, subject);
            } else {
                let description = format!("no longer supports `{media_type}` for {subject}");
                self.report_change("media-type-removed", [&old_media, &old_media], &description);
            }
        }
    }

    /// Compares the schemas of two parameters, headers, responses or media types.
    fn compare_schemas(&mut self, old: &ApiNode<'d>, new: &ApiNode<'d>, direction: Direction, subject: &str) {
        let subject = format!("In `{}`, {subject}", self.new.name);
        self.schemas.compare_schemas(&find_schema(old), &find_schema(new), direction, &subject);
    }

    fn report_change(&mut self, kind: &'static str, nodes: [&ApiNode<'d>; 2], description: &str) {
        let [old, _] = nodes;
        let message = format!("`{}` {description}.", self.new.name);
        let is_minor = old.is_unstable() || self.old.node.is_unstable();
        self.schemas.incompatibilities.push(Incompatibility::new(kind, nodes, message, is_minor));
    }
}

/// Returns the unresolved schema of `owner`. Swagger 2 writes it inline in a parameter or header.
fn find_schema<'d>(owner: &ApiNode<'d>) -> ApiNode<'d> {
    let schema = owner.get_child("schema");
    if schema.is_present() {
        return schema;
    }
    match owner.resolve_child("content").list_entries().pop() {
        Some((_, media)) => media.get_child("schema"),
        None => owner.clone(),
    }
}

fn resolve_parameter_schema<'d>(parameter: &ApiNode<'d>) -> ApiNode<'d> {
    let schema = parameter.resolve_child("schema");
    if schema.is_present() { schema } else { parameter.clone() }
}

fn is_scalar_parameter(parameter: &ApiNode<'_>, schema: &ApiNode<'_>) -> bool {
    match schema.value["type"].as_array() {
        Some(types) => types.iter().all(|name| name != "array" && name != "object"),
        None => parameter.get_string("in") != "body" && !["array", "object", ""].contains(&schema.get_string("type")),
    }
}

fn accepts_any_string(schema: &ApiNode<'_>) -> bool {
    schema.get_string("type") == "string"
        && iter_object_entries(schema.value).all(|(key, _)| UNRESTRICTIVE_KEYS.contains(&key))
}

/// Returns true if `media_range` equals `media_type` apart from parameters, or is a wildcard that includes it.
fn covers_media_type(media_range: &str, media_type: &str) -> bool {
    let strip_parameters = |text: &str| text.split(';').next().unwrap_or_default().trim().to_lowercase();
    strip_parameters(media_range) == strip_parameters(media_type)
        || media_range.ends_with('*') && media_type.starts_with(media_range.trim_end_matches(['*', '/']))
}

/// Returns true if each set of schemes and scopes that satisfies the `old` requirement also satisfies `new`.
fn is_security_compatible(old: &Value, new: &Value) -> bool {
    let new_alternatives = list_security_alternatives(new);
    list_security_alternatives(old)
        .iter()
        .all(|granted| new_alternatives.iter().any(|required| required.is_subset(granted)))
}

/// Returns the schemes and scopes of each alternative. An empty `requirement` has one empty alternative.
fn list_security_alternatives(requirement: &Value) -> Vec<BTreeSet<String>> {
    let collect_credentials = |alternative: &Value| {
        let mut credentials = BTreeSet::new();
        for (scheme, scopes) in iter_object_entries(alternative) {
            credentials.insert(scheme.to_owned());
            credentials.extend(get_array_items(scopes).iter().map(|scope| format!("{scheme} {scope}")));
        }
        credentials
    };
    let alternatives: Vec<_> = get_array_items(requirement).iter().map(collect_credentials).collect();
    if alternatives.is_empty() { vec![BTreeSet::new()] } else { alternatives }
}
