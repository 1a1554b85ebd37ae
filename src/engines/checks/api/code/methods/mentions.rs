//! Finds the accesses and the declarations of given member names in a file's IR.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::analysis::index::{CallArguments, Feature, has_feature};
use crate::analysis::ir::{BLOCK_ARGUMENT, Call, Expression, FunctionId, Kind, Span, Statement};
use crate::analysis::taint::{Category, FileRef, Library};

/// A read or a call of a member.
pub struct MemberAccess<'a> {
    pub file: FileRef<'a>,
    pub function: FunctionId,
    /// The span of the member expression, without the call's arguments.
    pub span: Span,
    pub name: &'a str,
    /// The last name in the receiver's expression. Empty if the receiver is implicit.
    pub receiver_name: &'a str,
    pub is_call: bool,
    /// `None` if this is not a call, or if its arguments cannot be counted.
    pub arguments: Option<CallArguments>,
}

/// Code that may give some object a member of this name.
pub struct MemberDeclaration<'a> {
    pub file: FileRef<'a>,
    pub span: Span,
    pub name: &'a str,
    /// The type that gets the member, if it is known.
    pub owner: Option<&'a str>,
    /// False for a keyword argument, which may become stored data but not a method.
    pub may_be_called: bool,
}

#[derive(Default)]
pub struct MemberMentions<'a> {
    pub accesses: Vec<MemberAccess<'a>>,
    pub declarations: Vec<MemberDeclaration<'a>>,
}

impl MemberAccess<'_> {
    /// Returns the line of the member's name, which in a chain of calls is not the line of the receiver.
    pub fn get_line(&self) -> u32 {
        let offset = self.span.start + self.file.get_text(self.span).rfind(self.name).unwrap_or(0) as u32;
        self.file.get_lines(Span { start: offset, end: offset + 1 }).start
    }
}

impl<'a> MemberMentions<'a> {
    /// Adds the mentions of `names` in `file`.
    pub fn add_file(&mut self, file: FileRef<'a>, names: &BTreeSet<&str>) {
        let mut declarations = Vec::new();
        let mut declare = |name: &'a str, span, owner, may_be_called| {
            declarations.extend(names.contains(name).then_some(MemberDeclaration {
                file,
                span,
                name,
                owner,
                may_be_called,
            }));
        };
        for class in &file.ir.classes {
            class.fields.iter().for_each(|field| declare(&field.name, Span::default(), Some(&*class.name), true));
        }

        let library = Library::for_file(file);
        for (id, function) in file.ir.functions.iter().enumerate() {
            let owner = function.owner.as_deref().filter(|_| !function.is_extension);
            function.name.iter().for_each(|name| declare(name, function.span, owner, true));

            // The expressions that are handled with their parent: assignment targets and callees.
            let mut handled = FxHashSet::default();
            for statement in function.list_statements() {
                if let Statement::Assign {
                    target: target @ Expression { kind: Kind::Member(object, name), .. }, ..
                } = statement
                {
                    let is_own = matches!(object.kind, Kind::Variable(id) if Some(id) == function.receiver);
                    declare(name, target.span, owner.filter(|_| is_own), true);
                    handled.insert(std::ptr::from_ref(target));
                }
            }

            let is_in_method = file.ir.list_enclosing_functions(id).any(|id| file.ir.functions[id].name.is_some());
            function.walk(&mut |expression| match &expression.kind {
                Kind::Call(call) => {
                    handled.insert(std::ptr::from_ref(&call.callee));
                    self.accesses.extend(parse_access(file, id, &call.callee, Some(call), names));
                    // A call in a class body or a schema, such as `attr_reader :name`, may declare what it names.
                    let may_declare = || {
                        !is_in_method
                            && !library.has_name(Category::MemberReferences, &file.ir.list_name_parts(&call.callee))
                    };
                    for argument in &call.arguments {
                        match (&argument.name, &argument.value.kind) {
                            (Some(keyword), _) => declare(keyword, argument.span, None, false),
                            (None, Kind::Text(text)) if names.contains(&**text) && may_declare() => {
                                declare(text, argument.span, None, true);
                            }
                            (None, _) => {}
                        }
                    }
                }
                Kind::Record(entries) => {
                    for entry in entries {
                        entry.name.iter().for_each(|name| declare(name, entry.span, None, !library.has_uniform_access));
                    }
                }
                // Where every access is a call, a member without a call is an instance variable.
                Kind::Member(..)
                    if !library.has_uniform_access && !handled.contains(&std::ptr::from_ref(expression)) =>
                {
                    self.accesses.extend(parse_access(file, id, expression, None, names));
                }
                _ => {}
            });
        }
        self.declarations.append(&mut declarations);
    }
}

/// Returns the access that `expression`, the callee of `call` if there is one, makes to one of `names`.
fn parse_access<'a>(
    file: FileRef<'a>,
    function: FunctionId,
    expression: &'a Expression,
    call: Option<&Call>,
    names: &BTreeSet<&str>,
) -> Option<MemberAccess<'a>> {
    let (name, receiver) = match &expression.kind {
        Kind::Member(object, name) if !matches!(object.kind, Kind::Super) => (name, Some(object)),
        Kind::Free(name) if Library::for_file(file).has_implicit_receiver => (name, None),
        _ => return None,
    };
    let name = names.contains(&**name).then_some(&**name)?;
    Some(MemberAccess {
        file,
        function,
        span: expression.span,
        name,
        receiver_name: receiver.and_then(|object| file.ir.list_name_parts(object).pop()).unwrap_or_default(),
        is_call: call.is_some(),
        arguments: call.and_then(|call| count_arguments(file, call)),
    })
}

fn count_arguments(file: FileRef<'_>, call: &Call) -> Option<CallArguments> {
    let has_multiple_results = !file.language.get_definition().kinds.multi_value_arguments.is_empty();
    if has_multiple_results && matches!(&call.arguments[..], [only] if matches!(only.value.kind, Kind::Call(_))) {
        return None;
    }

    let mut arguments = CallArguments::default();
    let has_trailing_lambdas = has_feature(&file.path, Feature::TrailingLambdas);
    for argument in &call.arguments {
        let is_after_parentheses = || {
            !file
                .get_text(Span { start: argument.span.end, end: file.source.len() as u32 })
                .trim_start()
                .starts_with([')', ','])
        };
        match argument.name.as_deref() {
            _ if has_trailing_lambdas && matches!(argument.value.kind, Kind::Function(_)) && is_after_parentheses() => {
                arguments.has_trailing_lambda = true;
            }
            _ if argument.is_spread => return None,
            Some(BLOCK_ARGUMENT) => {}
            Some(keyword) => arguments.keywords.push(keyword.into()),
            None => arguments.positional_count += 1,
        }
    }
    Some(arguments)
}
