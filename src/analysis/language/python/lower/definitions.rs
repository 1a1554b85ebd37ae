//! Python's functions and classes.

use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, Kind, ParameterKind, TypeName,
};
use crate::syntax::node::Node;

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    if node.kind() == "lambda" {
        return Some(builder.build_function(FunctionHeader::default(), node, |builder| {
            lower_parameters(builder, &node.list_field_children("parameters"));
            Some(builder.lower_field(node, "body"))
        }));
    }

    let definition = node.get_field("definition").unwrap_or(node);
    let value = match definition.kind() {
        "function_definition" => lower_function(builder, node, None),
        "class_definition" => lower_class(builder, node),
        _ => return None,
    };
    builder.declare_constant_in_function(definition.get_field_text("name"), value);
    Some(Expression::default())
}

fn list_decorators(node: Node<'_>) -> Vec<Annotation> {
    node.list_children().into_iter().filter(|child| child.kind() == "decorator").map(Annotation::from_node).collect()
}

/// Lowers a function definition, with or without decorators.
fn lower_function<'t>(builder: &mut Builder<'t>, decorated: Node<'t>, owner: Option<Box<str>>) -> Expression {
    let node = decorated.get_field("definition").unwrap_or(decorated);
    let name = node.get_field_text("name");
    let annotations = list_decorators(decorated);
    let has_decorator = |suffix: &str| {
        annotations.iter().any(|decorator| decorator.name.last().is_some_and(|name| name.ends_with(suffix)))
    };

    let mut parameters = node.list_field_children("parameters");
    let has_receiver = owner.is_some() && !has_decorator("staticmethod") && !parameters.is_empty();
    let receiver = has_receiver.then(|| parameters.remove(0)).map(|first| first.get_first_child().unwrap_or(first));
    let is_abstract = has_decorator("abstractmethod") || has_decorator("overload");
    let header = FunctionHeader {
        name: Some(name),
        receiver: receiver.map(Node::get_text),
        return_type: node.get_field("return_type"),
        is_async: node.has_child("async"),
        is_public: (!name.starts_with('_') || name.ends_with("__")) && builder.get_current_function().parent.is_none(),
        is_static: has_decorator("classmethod") || has_decorator("staticmethod"),
        is_constructor: name == "__init__",
        is_getter: has_decorator("property"),
        owner,
        annotations,
        ..FunctionHeader::default()
    };
    builder.build_function(header, decorated, |builder| {
        lower_parameters(builder, &parameters);
        builder.lower_field(node, "body");
        (!is_abstract).then(|| Expression::new(Kind::Null, node))
    })
}

fn lower_parameters<'t>(builder: &mut Builder<'t>, parameters: &[Node<'t>]) {
    for &parameter in parameters {
        let pattern = match parameter.kind() {
            "keyword_separator" | "positional_separator" => continue,
            "typed_parameter" => parameter.get_first_child().unwrap_or(parameter),
            _ => parameter.get_field("name").unwrap_or(parameter),
        };
        let kind = match pattern.kind() {
            "list_splat_pattern" => ParameterKind::Rest,
            "dictionary_splat_pattern" => ParameterKind::KeywordRest,
            _ => ParameterKind::Single,
        };
        let type_node = parameter.get_field("type");
        let calls_in_type = type_node.map(|node| node.find_all(|part| part.kind() == "call")).unwrap_or_default();
        let annotations = calls_in_type.into_iter().chain(parameter.get_field("value")).map(Annotation::from_node);
        let target = builder.declare_identifier(pattern.get_first_child().unwrap_or(pattern));
        builder.add_parameter(target, kind, type_node, annotations.collect());
    }
}

fn lower_class<'t>(builder: &mut Builder<'t>, decorated: Node<'t>) -> Expression {
    let node = decorated.get_field("definition").unwrap_or(decorated);
    let name = node.get_field_text("name");
    let bases: Vec<_> = node.list_field_children("superclasses").into_iter().filter_map(TypeName::from_node).collect();
    let kind = match bases.iter().map(TypeName::get_name).next_back() {
        Some(base) if base.ends_with("Enum") || base.ends_with("Choices") => ClassKind::Enum,
        Some("Protocol") => ClassKind::Interface,
        _ => ClassKind::Class,
    };

    let class = Class { name: name.into(), kind, bases, annotations: list_decorators(decorated), fields: Vec::new() };
    builder.build_class(class, |builder| {
        for member in node.list_field_children("body") {
            lower_member(builder, member, name);
        }
    });
    Expression::new(Kind::Class(name.into()), node)
}

fn lower_member<'t>(builder: &mut Builder<'t>, member: Node<'t>, class_name: &str) {
    let assignment = member.get_first_child().filter(|child| child.kind() == "assignment");
    if let Some(assignment) = assignment {
        let value = assignment.get_field("right");
        let field = Field {
            name: assignment.get_field_text("left").into(),
            type_name: assignment.get_field("type").and_then(TypeName::from_node),
            annotations: assignment.get_field("type").into_iter().chain(value).map(Annotation::from_node).collect(),
            is_static: true,
            initializer: None,
        };
        builder.add_field(field, value, None);
    } else if member.get_field("definition").unwrap_or(member).kind() == "function_definition" {
        lower_function(builder, member, Some(class_name.into()));
    } else {
        builder.lower_statements([member]);
    }
}
