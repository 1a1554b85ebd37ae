//! Ruby's methods, blocks, classes and modules.

use super::nodes::list_operands;
use crate::analysis::index::find_word;
use crate::analysis::ir::{
    Annotation, BLOCK_ARGUMENT, Builder, Class, Expression, Field, FunctionHeader, Kind, ParameterKind, TypeName,
};
use crate::syntax::node::Node;

/// What a class body has declared about the methods that follow.
#[derive(Clone, Copy, Default)]
struct MethodDefaults<'d, 't> {
    is_private: bool,
    is_static: bool,
    /// The `before_action` calls of the class.
    filters: &'d [Node<'t>],
}

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "block" | "do_block" | "lambda" => return Some(lower_function(builder, node, FunctionHeader::default(), &[])),
        "method" | "singleton_method" => {
            let name = node.get_field_text("name");
            lower_method(builder, node, name, MethodDefaults::default());
        }
        "singleton_class" => {
            lower_members(builder, node, MethodDefaults { is_static: true, ..MethodDefaults::default() })
        }
        "class" | "module" => {
            let name = node.get_field_text("name").rsplit(':').next()?;
            let bases = node.list_field_children("superclass").into_iter().filter_map(TypeName::from_node).collect();
            builder.build_class(Class { name: name.into(), bases, ..Class::default() }, |builder| {
                lower_members(builder, node, MethodDefaults::default());
            });
        }
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_members<'t>(builder: &mut Builder<'t>, class: Node<'t>, defaults: MethodDefaults<'_, 't>) {
    let members = class.get_field("body").map(list_operands).unwrap_or_default();
    let filters: Vec<_> =
        members.iter().copied().filter(|member| member.get_field_text("method") == "before_action").collect();
    let mut defaults = MethodDefaults { filters: &filters, ..defaults };
    for member in members {
        let arguments = member.list_field_children("arguments");
        match (member.get_field("method").unwrap_or(member).get_text(), &arguments[..]) {
            _ if member.kind() == "method" => lower_method(builder, member, member.get_field_text("name"), defaults),
            (keyword @ ("private" | "protected" | "public"), []) => defaults.is_private = keyword != "public",
            ("include" | "extend" | "prepend", _) => {
                if let Some(class) = builder.get_current_class() {
                    class.bases.extend(arguments.iter().copied().filter_map(TypeName::from_node));
                }
            }
            (keyword @ ("belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many"), [name, options @ ..]) => {
                let name = name.get_unquoted_text();
                let field = Field {
                    name: name.into(),
                    type_name: Some(infer_association_type(name, keyword.ends_with("many"), options)),
                    annotations: vec![Annotation::from_node(member)],
                    ..Field::default()
                };
                builder.add_field(field, None, None);
                builder.lower_statements([member]);
            }
            // An Active Record scope is a class method.
            ("scope", [name, body]) if body.kind() == "lambda" => {
                lower_method(builder, *body, name.get_unquoted_text(), MethodDefaults { is_static: true, ..defaults });
            }
            _ => drop(builder.lower_statements([member])),
        }
    }
}

/// Returns the model of the Active Record association `name`: its `class_name` option, or else `name` as a class name.
fn infer_association_type(name: &str, is_plural: bool, options: &[Node<'_>]) -> TypeName {
    let class_option = options
        .iter()
        .find(|option| option.get_field("key").is_some_and(|key| key.get_unquoted_text() == "class_name"));
    if let Some(type_name) = class_option.and_then(|option| TypeName::from_node(option.get_field("value")?)) {
        return type_name;
    }
    let endings = [("ies", "y"), ("sses", "ss"), ("tuses", "tus"), ("ches", "ch"), ("xes", "x"), ("s", "")];
    let singular =
        endings.iter().find_map(|(plural, singular)| Some(format!("{}{singular}", name.strip_suffix(plural)?)));
    let name = singular.as_deref().filter(|_| is_plural).unwrap_or(name);
    let capitalize =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    TypeName::from_name(&name.split('_').map(capitalize).collect::<String>())
}

fn lower_method<'t>(builder: &mut Builder<'t>, node: Node<'t>, name: &'t str, defaults: MethodDefaults<'_, 't>) {
    let is_filter =
        |filter: &&Node<'t>| list_filter_names(**filter).any(|filter_name| filter_name.get_unquoted_text() == name);
    let annotations: Vec<_> = defaults.filters.iter().filter(is_filter).copied().map(Annotation::from_node).collect();
    let is_action = !defaults.is_private && annotations.is_empty() && node.kind() == "method";
    let filters = defaults.filters.iter().filter(|filter| is_action && applies_to_action(**filter, name));
    let filter_names: Vec<_> = filters.flat_map(|filter| list_filter_names(*filter)).collect();
    let header = FunctionHeader {
        annotations,
        name: Some(name),
        owner: builder.get_class_name(),
        receiver: Some("self"),
        is_public: !defaults.is_private,
        is_static: defaults.is_static || node.kind() == "singleton_method",
        is_constructor: name == "initialize",
        ..FunctionHeader::default()
    };
    lower_function(builder, node, header, &filter_names);
}

fn list_filter_names(filter: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    filter.list_field_children("arguments").into_iter().filter(|argument| argument.kind() == "simple_symbol")
}

/// Returns false if an option of `filter` excludes the action `name`, or makes the filter conditional.
fn applies_to_action(filter: Node<'_>, name: &str) -> bool {
    let options = filter.list_field_children("arguments").into_iter().filter(|argument| argument.kind() == "pair");
    options.into_iter().all(|option| {
        let is_listed = find_word(option.get_field_text("value"), name).next().is_some();
        match option.get_field("key").map(Node::get_unquoted_text) {
            Some("only") => is_listed,
            Some("except") => !is_listed,
            _ => false,
        }
    })
}

/// Lowers a method or block. The methods in `filter_names` run before its body.
fn lower_function<'t>(
    builder: &mut Builder<'t>,
    node: Node<'t>,
    header: FunctionHeader<'t>,
    filter_names: &[Node<'t>],
) -> Expression {
    let is_method = header.name.is_some();
    builder.build_function(header, node, |builder| {
        for parameter in node.list_field_children("parameters") {
            let kind = match parameter.kind() {
                "splat_parameter" | "forward_parameter" => ParameterKind::Rest,
                "hash_splat_parameter" => ParameterKind::KeywordRest,
                "block_parameter" => ParameterKind::Block,
                _ => ParameterKind::Single,
            };
            let target = declare_parameter(builder, parameter);
            builder.add_parameter(target, kind, None, Vec::new());
        }

        let implicit_parameter = match node.get_field("parameters") {
            _ if is_method => node.get_text().contains("yield").then_some((BLOCK_ARGUMENT, ParameterKind::Block)),
            None => Some((if node.get_text().contains("_1") { "_1" } else { "it" }, ParameterKind::Single)),
            Some(_) => None,
        };
        if let Some((name, kind)) = implicit_parameter {
            let target = Expression::new(Kind::Variable(builder.declare_name(name)), node);
            builder.add_parameter(target, kind, None, Vec::new());
        }

        for name in filter_names {
            builder.emit_value(
                Expression::new(Kind::Free(name.get_unquoted_text().into()), *name).into_call(Vec::new(), *name),
            );
        }
        let body = node.get_field("body");
        Some(builder.lower_optional(if node.kind() == "lambda" { body?.get_field("body") } else { body }))
    })
}

fn declare_parameter<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    if node.kind() != "destructured_parameter" {
        return builder.declare_identifier(node.get_field("name").unwrap_or(node));
    }
    let targets = node.list_children().into_iter().map(|part| declare_parameter(builder, part));
    Expression::new(Kind::List(targets.collect()), node)
}
