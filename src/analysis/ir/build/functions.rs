//! Builds functions, their parameters, and the initializers of fields.

use super::Builder;
use super::control::Graph;
use crate::analysis::ir::{
    Annotation, Expression, Field, Function, Kind, Parameter, ParameterKind, Span, Terminator, TypeName, VariableId,
};
use crate::syntax::node::Node;

/// The properties of a function that its declaration gives.
#[derive(Default)]
pub struct FunctionHeader<'t> {
    pub name: Option<&'t str>,
    pub owner: Option<Box<str>>,
    /// The name of the variable that holds the receiver.
    pub receiver: Option<&'t str>,
    pub annotations: Vec<Annotation>,
    pub return_type: Option<Node<'t>>,
    pub is_async: bool,
    pub is_public: bool,
    pub is_static: bool,
    pub is_constructor: bool,
    pub is_getter: bool,
    pub is_extension: bool,
}

impl<'t> Builder<'t> {
    /// Adds a function. `lower_body` declares the parameters, and returns the result or `None` if there is no body.
    pub fn build_function(
        &mut self,
        header: FunctionHeader<'t>,
        span: impl Into<Span>,
        lower_body: impl FnOnce(&mut Self) -> Option<Expression>,
    ) -> Expression {
        let id = self.file.functions.len();
        let span = span.into();
        self.file.functions.push(Function {
            name: header.name.map(Into::into),
            owner: header.owner,
            parent: Some(self.graph.function),
            annotations: header.annotations,
            return_type: header.return_type.and_then(TypeName::from_node),
            span,
            is_async: header.is_async,
            is_public: header.is_public,
            is_static: header.is_static,
            is_constructor: header.is_constructor,
            is_getter: header.is_getter,
            is_extension: header.is_extension,
            ..Function::default()
        });

        let outer_graph = std::mem::replace(&mut self.graph, Graph::new(id));
        let result = self.with_scope(|builder| {
            builder.scopes.start_function();
            builder.file.functions[id].receiver = header.receiver.map(|name| builder.declare_name(name));
            lower_body(builder)
        });
        let has_body = result.is_some();
        self.terminate(Terminator::Return(result.unwrap_or_default()));

        let graph = std::mem::replace(&mut self.graph, outer_graph);
        if has_body {
            self.file.functions[id].blocks = graph.into_blocks();
        }
        Expression::new(Kind::Function(id), span)
    }

    /// Adds a parameter to the current function. `target` is a newly declared variable, or a pattern of them.
    pub fn add_parameter(
        &mut self,
        target: Expression,
        kind: ParameterKind,
        type_node: Option<Node<'t>>,
        annotations: Vec<Annotation>,
    ) {
        let span = target.span;
        let variable = match target.kind {
            Kind::Variable(id) => id,
            _ => {
                let id = self.add_variable("");
                self.emit_assignment(target, Expression::new(Kind::Variable(id), span), span);
                id
            }
        };
        let type_name = type_node.and_then(TypeName::from_node);
        let parameter = Parameter { variable, kind, span, type_name, annotations };
        self.file.functions[self.graph.function].parameters.push(parameter);
    }

    /// Adds `field` to the current class. `initializer` may use the variable `receiver`.
    pub fn add_field(&mut self, mut field: Field, initializer: Option<Node<'t>>, receiver: Option<&'t str>) {
        if let Some(node) = initializer {
            field.initializer = Some(self.file.functions.len());
            let owner = self.get_class_name();
            let header = FunctionHeader { owner, receiver, is_static: field.is_static, ..FunctionHeader::default() };
            self.build_function(header, node, |builder| Some(builder.lower(node)));
        }
        if let Some(class) = self.get_current_class() {
            class.fields.push(field);
        }
    }

    pub fn get_class_name(&mut self) -> Option<Box<str>> {
        self.get_current_class().map(|class| class.name.clone())
    }

    /// Returns the header of the function that is being lowered.
    pub fn get_current_function(&self) -> &Function {
        &self.file.functions[self.graph.function]
    }

    /// Makes `function` public if the file uses `variable` other than by calling it, as an export does.
    pub fn publish_if_escaping(&mut self, function: &Expression, variable: VariableId) {
        if let Kind::Function(id) = function.kind {
            self.scopes.escape_candidates.push((id, variable));
        }
    }
}
