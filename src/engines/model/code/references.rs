//! Lists the names that a function uses, and matches them with definitions.
//!
//! Receiver types are inferred from declarations and names only. A wrong match costs tokens and decides nothing.

use super::definitions::Definition;
use super::words::{is_compound, list_words};
use crate::analysis::index::{SourceFile, find_word};
use crate::analysis::ir::{Expression, Function, FunctionId, Kind, Span, TOP_LEVEL, TypeName};
use crate::engines::model::review::get_module_name;
use crate::paths::get_directory;

/// One use of a name.
pub struct Reference<'a> {
    pub name: &'a str,
    /// The declared type of the receiver, or else its last name.
    receiver: Option<&'a str>,
    pub line: u32,
    pub is_call: bool,
}

/// How strongly the code suggests that a reference means a definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStrength {
    /// Only the name is distinctive.
    Name,
    /// The file names the definition's type or module, or shares its directory.
    Neighbor,
    /// The receiver names the definition's type or module.
    Receiver,
    SameFile,
}

/// Returns the references in the signature and body of the function `id`, without those of nested functions.
pub fn list_references(file: &SourceFile, id: FunctionId) -> Vec<Reference<'_>> {
    let function = &file.ir.functions[id];
    let mut references = Vec::new();
    for parameter in &function.parameters {
        parameter.type_name.iter().for_each(|name| add_type(file, name, parameter.span, &mut references));
    }
    function.walk(&mut |expression| match &expression.kind {
        Kind::Call(call) => references.extend(Reference::new(file, id, &call.callee, true)),
        Kind::Typed(_, type_name) => add_type(file, type_name, expression.span, &mut references),
        Kind::Variable(variable) if file.ir.variables[*variable].function != TOP_LEVEL => {}
        _ => references.extend(Reference::new(file, id, expression, false)),
    });
    references
}

fn add_type<'a>(file: &SourceFile, type_name: &'a TypeName, span: Span, references: &mut Vec<Reference<'a>>) {
    let line = file.get_lines(span).start;
    references.push(Reference { name: type_name.get_name(), receiver: None, line, is_call: false });
    type_name.arguments.iter().for_each(|argument| add_type(file, argument, span, references));
}

impl<'a> Reference<'a> {
    fn new(file: &'a SourceFile, id: FunctionId, expression: &'a Expression, is_call: bool) -> Option<Self> {
        let source_text = file.get_text(expression.span);
        let (name, receiver) = match &expression.kind {
            Kind::Member(object, name) => (&**name, Some(describe_receiver(file, id, object))),
            Kind::Class(name) => (&**name, None),
            Kind::Function(target) => (file.ir.functions[*target].name.as_deref()?, None),
            Kind::Variable(_) | Kind::Free(_) | Kind::Import { .. } => {
                (file.ir.list_name_parts(expression).pop()?, None)
            }
            _ => return None,
        };
        // A frontend also lowers a declaration to an expression.
        let is_declaration = matches!(expression.kind, Kind::Function(_) | Kind::Class(_))
            && !is_call
            && list_words(source_text).nth(1).is_some();
        (!is_declaration && name != "?").then(|| Self {
            name,
            receiver,
            line: file.get_lines(expression.span).end,
            is_call,
        })
    }

    /// Returns `None` if the reference, which is in `file`, probably means something other than `definition`.
    pub fn match_definition(&self, file: &SourceFile, definition: &Definition) -> Option<MatchStrength> {
        let is_same_file = file.path == definition.path;
        let module_name = get_module_name(&definition.path);
        let directory = get_directory(&definition.path);
        let package_name = directory.rsplit('/').next().unwrap_or_default();
        let is_mentioned = |name: &str| find_word(&file.source, name).next().is_some();
        let method_owner = definition.owner.as_deref().filter(|_| definition.is_function);

        let Some(receiver) = self.receiver else {
            let is_visible = match method_owner {
                Some(owner) => is_mentioned(owner) && is_compound(self.name),
                None => {
                    is_mentioned(module_name) || is_mentioned(package_name) || get_directory(&file.path) == directory
                }
            };
            return if is_same_file {
                Some(MatchStrength::SameFile)
            } else {
                is_visible.then_some(MatchStrength::Neighbor)
            };
        };

        let is_named_by_receiver = match method_owner {
            Some(owner) => is_similar_name(receiver, owner),
            None => is_similar_name(receiver, module_name) || receiver == package_name,
        };
        if is_named_by_receiver {
            Some(if is_same_file { MatchStrength::SameFile } else { MatchStrength::Receiver })
        } else if is_compound(self.name) {
            Some(if is_mentioned(method_owner?) { MatchStrength::Neighbor } else { MatchStrength::Name })
        } else {
            None
        }
    }
}

/// Returns the declared type of `object` if it is the receiver, a parameter or a field in the function `id`, or else
/// its name.
fn describe_receiver<'a>(file: &'a SourceFile, id: FunctionId, object: &'a Expression) -> &'a str {
    let find_type = |function: &'a Function| match object.kind {
        Kind::Variable(variable) if function.receiver == Some(variable) => function.owner.as_deref(),
        Kind::Variable(variable) => {
            let parameter = function.parameters.iter().find(|parameter| parameter.variable == variable)?;
            Some(parameter.type_name.as_ref()?.get_name())
        }
        _ => None,
    };
    let declared_type = file.ir.list_enclosing_functions(id).find_map(|id| find_type(&file.ir.functions[id]));
    let name = || file.ir.list_name_parts(object).pop().filter(|name| *name != "?");
    let find_field_type = || {
        let field_name = name()?;
        let owner = file.ir.list_enclosing_functions(id).find_map(|id| file.ir.functions[id].owner.as_deref())?;
        let field = file.ir.find_class(owner)?.fields.iter().find(|field| *field.name == *field_name)?;
        Some(field.type_name.as_ref()?.get_name())
    };
    let find_last_word = || list_words(file.get_text(object.span)).last();
    declared_type.or_else(find_field_type).or_else(name).or_else(find_last_word).unwrap_or_default()
}

/// Returns true if one name ends with the other, as `engine` and `ExecutionEngine` do.
fn is_similar_name(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|name| name.replace(['_', '-'], "").to_lowercase());
    left == right || left.len().min(right.len()) > 2 && (left.ends_with(&right) || right.ends_with(&left))
}
