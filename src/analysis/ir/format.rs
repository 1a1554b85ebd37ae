//! Prints the intermediate representation, for `tribunal debug ir` and for snapshot tests.

use super::{Annotation, Argument, Class, Expression, File, Function, Kind, Statement, Terminator, TypeName};

pub fn format_file(file: &File) -> String {
    let mut lines = Vec::new();
    for (id, variable) in file.variables.iter().enumerate() {
        if let Some(constant) = &variable.constant {
            lines.push(format!("const {} = {}", format_variable(file, id), format_expression(file, constant)));
        }
    }
    lines.extend(file.wildcard_imports.iter().map(|module| format!("const * = {}", format_expression(file, module))));
    for class in &file.classes {
        add_class_lines(class, &mut lines);
    }
    for (id, function) in file.functions.iter().enumerate() {
        lines.push(format!("function {id} {}", format_signature(file, function)));
        add_body_lines(file, function, &mut lines);
    }
    lines.extend(file.unhandled_kinds.iter().map(|kind| format!("unhandled {kind}")));
    lines.join("\n") + "\n"
}

fn add_class_lines(class: &Class, lines: &mut Vec<String>) {
    let bases = join_formatted(&class.bases, format_type);
    lines.push(format!("{}{:?} {}({bases})", format_annotations(&class.annotations), class.kind, class.name));
    for field in &class.fields {
        let initializer = field.initializer.map(|id| format!(" = function {id}")).unwrap_or_default();
        let annotations = format_annotations(&field.annotations);
        lines.push(format!("  {annotations}{}{}{initializer}", field.name, format_type_suffix(&field.type_name)));
    }
}

fn format_signature(file: &File, function: &Function) -> String {
    let parameters = join_formatted(&function.parameters, |parameter| {
        let annotations = format_annotations(&parameter.annotations);
        format!(
            "{annotations}{}{}",
            format_variable(file, parameter.variable),
            format_type_suffix(&parameter.type_name)
        )
    });
    let modifiers = [(function.is_public, "public "), (function.is_static, "static "), (function.is_async, "async ")];
    let modifiers: String = modifiers.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect();
    let owner = function.owner.as_ref().map(|owner| format!("{owner}.")).unwrap_or_default();
    let name = function.name.as_deref().unwrap_or_default();
    let annotations = format_annotations(&function.annotations);
    format!("{annotations}{modifiers}{owner}{name}({parameters}){}", format_type_suffix(&function.return_type))
}

fn add_body_lines(file: &File, function: &Function, lines: &mut Vec<String>) {
    let format = |expression| format_expression(file, expression);
    for (id, block) in function.blocks.iter().enumerate() {
        let handler = block.handler.map(|handler| format!(" on exception b{handler}")).unwrap_or_default();
        lines.push(format!("  b{id}{handler}:"));
        lines.extend(block.statements.iter().map(|statement| match statement {
            Statement::Assign { target, value, .. } => format!("    {} = {}", format(target), format(value)),
            Statement::Evaluate(value) => format!("    {}", format(value)),
        }));
        lines.push(match &block.terminator {
            Terminator::Jump(target) => format!("    jump b{target}"),
            Terminator::Branch { condition, when_true, when_false } => {
                format!("    if {} then b{when_true} else b{when_false}", format(condition))
            }
            Terminator::Iterate { collection, body, when_empty } => {
                format!("    iterate {} in b{body} else b{when_empty}", format(collection))
            }
            Terminator::Return(value) => format!("    return {}", format(value)),
            Terminator::Throw => "    throw".into(),
        });
    }
}

fn format_expression(file: &File, expression: &Expression) -> String {
    let format = |operand: &Expression| format_expression(file, operand);
    let format_argument = |argument: &Argument| match &argument.name {
        Some(name) => format!("{name}: {}", format(&argument.value)),
        None if argument.is_spread => format!("...{}", format(&argument.value)),
        None => format(&argument.value),
    };
    match &expression.kind {
        Kind::Unknown => "?".into(),
        Kind::Null => "null".into(),
        Kind::Super => "super".into(),
        Kind::Bool(value) => value.to_string(),
        Kind::Number(value) => value.to_string(),
        Kind::Text(text) => format!("{text:?}"),
        Kind::Regex(pattern) => format!("/{pattern}/"),
        Kind::Variable(id) => format_variable(file, *id),
        Kind::Free(name) => name.to_string(),
        Kind::Import { specifier, members } => format!("import({specifier:?}, [{}])", members.join(", ")),
        Kind::Member(object, name) => format!("{}.{name}", format(object)),
        Kind::Index(object, key) => format!("{}[{}]", format(object), format(key)),
        Kind::Element { tuple, index, .. } => format!("{}.{index}", format(tuple)),
        Kind::Item(collection, _) => format!("item({})", format(collection)),
        Kind::Call(call) => {
            let prefix = if call.is_awaited { "await " } else { "" };
            format!("{prefix}{}({})", format(&call.callee), join_formatted(&call.arguments, format_argument))
        }
        Kind::Concatenation(parts) => format!("Concatenate({})", join_formatted(parts, format)),
        Kind::Operation(operator, operands) => format!("{operator:?}({})", join_formatted(operands, format)),
        Kind::List(items) => format!("[{}]", join_formatted(items, format)),
        Kind::Record(entries) => format!("{{{}}}", join_formatted(entries, format_argument)),
        Kind::Function(id) => format!("function {id}"),
        Kind::Class(name) => format!("class {name}"),
        Kind::Typed(value, type_name) => format!("({} as {})", format(value), format_type(type_name)),
    }
}

fn format_variable(file: &File, id: usize) -> String {
    format!("{}%{id}", file.variables[id].name)
}

fn format_type(type_name: &TypeName) -> String {
    match &type_name.arguments[..] {
        [] => type_name.path.join("."),
        arguments => format!("{}<{}>", type_name.path.join("."), join_formatted(arguments, format_type)),
    }
}

fn format_type_suffix(type_name: &Option<TypeName>) -> String {
    type_name.as_ref().map(|type_name| format!(": {}", format_type(type_name))).unwrap_or_default()
}

fn format_annotations(annotations: &[Annotation]) -> String {
    annotations.iter().map(|annotation| format!("@{} ", annotation.name.join("."))).collect()
}

fn join_formatted<T>(items: &[T], format_item: impl Fn(&T) -> String) -> String {
    items.iter().map(format_item).collect::<Vec<_>>().join(", ")
}
