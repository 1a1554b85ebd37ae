//! C#'s methods, accessors, constructors and lambdas.

use super::super::nodes::{
    find_attribute, get_declared_type, has_modifier, is_extension_block, list_attributes, list_parameters,
};
use super::calls::lower_call;
use super::{frameworks, references};
use crate::analysis::ir::{Annotation, Builder, ClassKind, Expression, FunctionHeader, Kind, ParameterKind};
use crate::syntax::node::Node;

pub fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "lambda_expression" | "anonymous_method_expression" => return Some(build_closure(builder, node)),
        "local_function_statement" => {
            let function = build_closure(builder, node);
            builder.declare_constant(node.get_field_text("name"), function);
        }
        "method_declaration"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration" => lower_method(builder, node),
        "constructor_initializer" => {
            let callee = match node.has_child("base") {
                true => Expression::new(Kind::Super, node),
                false => builder.read_name("this", node).into_member(&builder.get_class_name()?, node),
            };
            return Some(lower_call(builder, callee, node.find_child("argument_list"), node));
        }
        _ => return None,
    }
    Some(Expression::default())
}

pub fn list_annotations(node: Node<'_>) -> Vec<Annotation> {
    list_attributes(node).into_iter().map(Annotation::from_node).collect()
}

fn create_header(node: Node<'_>) -> FunctionHeader<'_> {
    FunctionHeader {
        name: node.get_field("name").map(Node::get_text),
        annotations: list_annotations(node),
        return_type: get_declared_type(node),
        is_async: has_modifier(node, "async"),
        ..FunctionHeader::default()
    }
}

fn create_member_header<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> FunctionHeader<'t> {
    let is_in_interface = builder.get_current_class().is_some_and(|class| class.kind == ClassKind::Interface);
    FunctionHeader {
        owner: builder.get_class_name(),
        receiver: Some("this"),
        is_public: is_in_interface || has_modifier(node, "public"),
        is_static: has_modifier(node, "static"),
        ..create_header(node)
    }
}

fn build_closure<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    builder.build_function(create_header(node), node, |builder| {
        add_parameters(builder, list_parameters(node));
        lower_body(builder, node)
    })
}

fn lower_method<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let mut header = create_member_header(builder, node);
    let class = node.ancestors().find(|ancestor| ancestor.kind().ends_with("_declaration"));
    let mut parameters = list_parameters(node);
    header.is_public &= class.is_some_and(|class| has_modifier(class, "public") || is_extension_block(class));
    header.is_constructor = node.kind() == "constructor_declaration" && !header.is_static;
    header.is_extension = parameters.first().is_some_and(|first| has_modifier(*first, "this"));
    if let Some(block) = class.filter(|class| is_extension_block(*class) && !header.is_static) {
        parameters.splice(..0, list_parameters(block));
        (header.is_extension, header.is_static) = (true, true);
    }
    header.annotations.extend(class.and_then(|class| frameworks::find_action_marker(class, node)));

    builder.build_function(header, node, |builder| {
        add_parameters(builder, parameters);
        builder.lower_statements(node.find_child("constructor_initializer"));
        lower_body(builder, node).or_else(|| lower_generated_regex(builder, node))
    });
}

/// Lowers the constructor that the parameters of the type `node` declare. It stores each in a field.
pub fn lower_primary_constructor<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(list) = node.find_child("parameter_list") else { return };
    let header = FunctionHeader { is_constructor: true, ..create_member_header(builder, node) };
    builder.build_function(FunctionHeader { annotations: Vec::new(), ..header }, list, |builder| {
        add_parameters(builder, list_parameters(node));
        for name in list_parameters(node).into_iter().filter_map(|parameter| parameter.get_field("name")) {
            let field = builder.read_name("this", name).into_member(name.get_text(), name);
            builder.emit_assignment(field, builder.read_identifier(name), name);
        }
        let bases = node
            .find_child("base_list")
            .map(|bases| bases.find_child("primary_constructor_base_type").unwrap_or(bases));
        if let Some(arguments) = bases.and_then(|bases| bases.find_child("argument_list")) {
            let call = lower_call(builder, Expression::new(Kind::Super, arguments), Some(arguments), arguments);
            builder.emit_value(call);
        }
        Some(Expression::default())
    });
}

/// Lowers the accessors of a property, an indexer or an event that have a body.
pub fn lower_accessors<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let getter = node.find_child("arrow_expression_clause").map(|_| node);
    let accessors =
        node.list_field_children("accessors").into_iter().filter(|accessor| accessor.get_field("body").is_some());
    for accessor in accessors.chain(getter) {
        let is_getter = accessor == node || accessor.get_field_text("name") == "get";
        let header = create_member_header(builder, node);
        let header = FunctionHeader { name: header.name.filter(|_| is_getter), is_getter, ..header };
        builder.build_function(header, accessor, |builder| {
            add_parameters(builder, list_parameters(node));
            if !is_getter {
                let value = Expression::new(Kind::Variable(builder.declare_name("value")), accessor);
                builder.add_parameter(value, ParameterKind::Single, get_declared_type(node), Vec::new());
            }
            lower_body(builder, accessor)
        });
    }
}

fn lower_body<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let body = node.get_field("body").or_else(|| node.get_field("value")).or_else(|| node.find_child("block"))?;
    let result = builder.lower(body);
    Some(references::write_cells(builder, result, body))
}

/// Returns the result of a partial method whose body a source generator derives from a pattern.
fn lower_generated_regex<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let attribute = find_attribute(node, &["GeneratedRegex"])?;
    let pattern =
        builder.lower(attribute.find_child("attribute_argument_list")?.get_first_child()?.list_children().pop()?);
    Some(Expression::new(Kind::Free("Regex".into()), attribute).into_call(vec![pattern.into()], attribute))
}

fn add_parameters<'t>(builder: &mut Builder<'t>, parameters: Vec<Node<'t>>) {
    for parameter in parameters {
        let name = parameter.get_field("name").unwrap_or(parameter);
        if references::is_by_reference(parameter) {
            references::add_cell_parameter(builder, parameter, name);
            continue;
        }
        let kind = if parameter.has_child("params") { ParameterKind::Rest } else { ParameterKind::Single };
        let target = builder.declare_identifier(name);
        builder.add_parameter(target, kind, get_declared_type(parameter), list_annotations(parameter));
    }
}
