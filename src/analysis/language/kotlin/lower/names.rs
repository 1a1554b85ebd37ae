//! Resolves unqualified names and `this`, and reads properties.

use crate::analysis::index::contains_word;
use crate::analysis::ir::{Builder, Expression, Kind};
use crate::analysis::language::java;
use crate::analysis::language::kotlin::grammar::GRAMMAR;
use crate::syntax::node::Node;

/// The variable that holds the receiver of an extension function or of a scope function such as `apply`.
pub const EXTENSION_RECEIVER: &str = "this@";

/// The properties that stand for getters of the JDK and of servlets. As calls, they match Java's library model.
const JAVA_PROPERTIES: &str = "absoluteFile absolutePath canonicalFile canonicalPath cookies headerNames inputStream \
    nextEntry nextJarEntry nextTarEntry originalFilename outputStream parameterMap parameterNames parts pathInfo \
    queryString reader requestBody requestURI requestURL servletPath submittedFileName writer";

/// Returns the extension receiver, if the unqualified `name` can only be a member of it or another file's function.
pub fn find_implicit_receiver<'t>(builder: &Builder<'t>, name: Node<'t>) -> Option<Expression> {
    let text = name.get_text();
    let receiver = builder.find_variable(EXTENSION_RECEIVER, name)?;
    let is_declared = text.starts_with(char::is_uppercase)
        || builder.find_variable(text, name).is_some()
        || builder.is_declared_member(text)
        || GRAMMAR.is_predeclared(text);
    (!is_declared).then_some(receiver)
}

pub fn read_identifier<'t>(builder: &Builder<'t>, name: Node<'t>) -> Expression {
    match find_implicit_receiver(builder, name) {
        Some(receiver) => read_property(receiver, name.get_text(), name),
        None => builder.read_identifier(name),
    }
}

/// Reads `this` at `node`. A capitalized label names a class, and any other label names a function.
pub fn read_this<'t>(builder: &Builder<'t>, node: Node<'t>) -> Expression {
    let has_class_label =
        node.get_text().split_once('@').is_some_and(|(_, label)| label.starts_with(char::is_uppercase));
    let extension_receiver = builder.find_variable(EXTENSION_RECEIVER, node).filter(|_| !has_class_label);
    extension_receiver.unwrap_or_else(|| builder.read_name("this", node))
}

/// Makes the receiver explicit if `target` is a property that a constructor assigns, so that the class records it.
pub fn qualify_property(builder: &Builder<'_>, target: Expression) -> Expression {
    match (&target.kind, builder.find_variable("this", target.span)) {
        (Kind::Free(name), Some(receiver))
            if builder.is_declared_member(name) && builder.get_current_function().is_constructor =>
        {
            receiver.into_member(name, target.span)
        }
        _ => target,
    }
}

pub fn read_property(object: Expression, name: &str, node: Node<'_>) -> Expression {
    match name {
        "Companion" => object,
        _ if contains_word(JAVA_PROPERTIES, name) && !matches!(object.kind, Kind::Import { .. }) => {
            object.into_member(&java::build_accessor_name("get", name), node).into_call(Vec::new(), node)
        }
        _ => object.into_member(name, node),
    }
}
