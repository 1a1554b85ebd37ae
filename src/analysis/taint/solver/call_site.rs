//! A call whose receiver and arguments have been evaluated.

use crate::analysis::ir::{Call, Expression, Kind, Span};
use crate::analysis::taint::domain::{NamePath, Shape, Value};
use crate::analysis::taint::model::QualifiedName;

pub struct CallSite<'a> {
    pub call: &'a Call,
    pub span: Span,
    /// The callee's name as it is in the source.
    pub in_source: Vec<&'a str>,
    pub resolved: NamePath<'a>,
    pub receiver: Option<Value<'a>>,
    /// The callee, unless it is a member of `receiver`.
    pub callee: Option<Value<'a>>,
    /// One value for each of `call.arguments`.
    pub arguments: Vec<Value<'a>>,
    pub is_result_used: bool,
}

impl<'a> CallSite<'a> {
    pub fn get_name(&self) -> QualifiedName<'_> {
        QualifiedName { in_source: &self.in_source, resolved: &self.resolved.parts }
    }

    /// Returns the last part of the callee's name in the source.
    pub fn get_last_word(&self) -> &'a str {
        self.in_source.last().copied().unwrap_or_default()
    }

    /// Returns the expression that gave the receiver.
    pub fn get_receiver_place(&self) -> Option<&'a Expression> {
        if let Kind::Member(object, _) = &self.call.callee.kind { Some(object) } else { None }
    }

    pub fn get_argument_place(&self, index: usize) -> Option<&'a Expression> {
        self.call.arguments.get(index).map(|argument| &argument.value)
    }

    /// Yields the receiver, if there is one, and the arguments.
    pub fn list_operands(&self) -> impl Iterator<Item = &Value<'a>> + Clone {
        self.receiver.iter().chain(&self.arguments)
    }

    /// Returns the positional arguments, after the receiver unless that is a module or a class.
    pub fn list_data_operands(&self) -> Vec<&Value<'a>> {
        let is_namespace = |receiver: &Value<'a>| {
            matches!(receiver.shape, Shape::Reference(_) | Shape::Module(_) | Shape::Class(_)) && !receiver.is_tainted()
        };
        self.receiver.iter().filter(|receiver| !is_namespace(receiver)).chain(self.list_positional()).collect()
    }

    pub fn list_positional(&self) -> impl Iterator<Item = &Value<'a>> {
        let arguments = self.call.arguments.iter().zip(&self.arguments);
        arguments.filter(|(argument, _)| argument.name.is_none()).map(|(_, value)| value)
    }

    pub fn find_keyword(&self, name: &str) -> Option<&Value<'a>> {
        let mut arguments = self.call.arguments.iter().zip(&self.arguments);
        arguments.find(|(argument, _)| argument.name.as_deref() == Some(name)).map(|(_, value)| value)
    }
}
