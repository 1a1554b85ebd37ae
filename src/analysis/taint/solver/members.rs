//! Reads members, applies declared types, and derives values from others.

use std::rc::Rc;

use super::frame::Frame;
use super::{classes, entry, events, guards, loops, modules, regex, summary};
use crate::analysis::ir::{Annotation, ClassKind, Expression, Field, Span, TypeName};
use crate::analysis::taint::domain::{
    Check, ClassRef, Closure, FileRef, FunctionRef, HopKind, LabelKey, NamePath, Reference, Shape, Slot, SlotKind,
    Type, Value,
};
use crate::analysis::taint::model::{Category, Library, Origin, QualifiedName};

/// Reads the member `name` of `object`. `expression` is the member access.
pub fn read_member<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &Value<'a>,
    name: &'a str,
    expression: &'a Expression,
) -> Value<'a> {
    let path = object.extend_path(name);
    let in_source = frame.file.ir.list_name_parts(expression);
    let qualified_name = QualifiedName { in_source: &in_source, resolved: &path.parts };
    let is_input = object.get_field(name).is_none_or(|field| field.is_optional)
        && (frame.library.get_names(Category::InputMembers).matches(qualified_name)
            || object.taints.iter().any(|taint| taint.origin.is_external())
                && frame.library.has_name(Category::InputParts, &[name]));

    let mut value = match is_input && !(name == "path" && entry::has_fixed_route(frame)) {
        true => frame.create_input(name, expression.span),
        false => read_field(frame, object, name, expression.span),
    };
    if value.is_tainted() {
        value = events::sanitize_read(frame, &path.parts, value, expression.span);
    }
    if value.path.as_ref().is_none_or(|path| !path.is_resolved) {
        value.path = Some(path);
    }
    guards::inherit_condition(value, [object])
}

pub fn read_field<'a>(frame: &mut Frame<'_, 'a>, object: &Value<'a>, name: &'a str, span: Span) -> Value<'a> {
    if let Some(value) = read_assigned_field(frame, object, name, span) {
        return value;
    }
    let has_statics = frame.state.iter().any(|(slot, _)| slot.kind == SlotKind::Static);
    match &object.shape {
        Shape::Reference(_) if object.taints.is_empty() => {
            let loaded = if has_statics { modules::load_value(frame, object.clone()) } else { object.clone() };
            let assigned = read_static_fields(frame, &loaded).and_then(|statics| statics.get_field(name).cloned());
            return assigned.unwrap_or_else(|| Reference::Member(loaded, name).into());
        }
        Shape::Class(_) | Shape::Module(_) => {
            let assigned = read_static_fields(frame, object).and_then(|statics| statics.get_field(name).cloned());
            return assigned.unwrap_or_else(|| Reference::Member(object.clone(), name).into());
        }
        _ if frame.library.has_name(Category::Harmless, &[name]) => return derive_harmless(frame, [object]),
        _ => {}
    }

    let value = read_part(frame, object, Some(name), span);
    let Some(declared_type) = object.class.filter(|_| !frame.context.is_collecting) else { return value };
    let class = classes::resolve_type(frame.solver, declared_type);
    match class.and_then(|class| read_declared_member(frame, object, class, name, value.clone(), span)) {
        Some(declared) => declared,
        None if frame.library.has_name(Category::Numeric, &[name]) => {
            value.map_taints(|taint| taint.uncertain |= if taint.origin == Origin::Item { 0 } else { taint.rules })
        }
        None => value,
    }
}

pub fn read_assigned_field<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &Value<'a>,
    name: &str,
    span: Span,
) -> Option<Value<'a>> {
    let mut value = object.get_field(name)?.clone();
    if value.is_optional {
        value.is_optional = false;
        value.add_taints(read_part(frame, object, Some(name), span).list_taints());
    }
    Some(value)
}

/// Returns the class `object` with the static fields that have been assigned, if there are any.
pub fn read_static_fields<'a>(frame: &Frame<'_, 'a>, object: &Value<'a>) -> Option<Value<'a>> {
    let Shape::Class(class) = object.shape else { return None };
    frame.state.get(Slot::from_name(class.file, class.name)).cloned()
}

/// Reads a member that `class` declares or assigns. `part` holds the taints of the whole object.
fn read_declared_member<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &Value<'a>,
    class: ClassRef<'a>,
    name: &'a str,
    part: Value<'a>,
    span: Span,
) -> Option<Value<'a>> {
    let declaration = classes::find_field(frame.solver, class, name);
    let method = classes::find_methods(frame.solver, class, name).first().copied();
    // Where a field and a method can share a name, only the getter of a property stands for the field.
    let is_member = |method: &FunctionRef<'a>| match frame.library.has_implicit_receiver {
        true => method.get_function().is_getter,
        false => declaration.is_none(),
    };
    if let Some(function) = method.filter(is_member) {
        let closure = Closure { function, receiver: Some(object.clone()), captures: Vec::new() };
        if function.get_function().is_getter {
            let result = summary::call_without_arguments(frame, &closure, span)?;
            return Some(match declaration {
                Some((owner, field)) => apply_field_declaration(frame, result, owner.file, field),
                None => result,
            });
        }
        return Some(Value::from(Shape::Function(Rc::new(closure))).into_bounded());
    }

    // The initial value says nothing about an object that was filled from untrusted data.
    let stored = (!part.is_tainted()).then(|| classes::read_stored_field(frame.solver, class, name)).flatten();
    let stored =
        stored.map(|value| if object.is_entry_receiver { value } else { value.map_taints(|taint| taint.rules = 0) });
    match declaration {
        Some((owner, field)) => Some(apply_field_declaration(frame, stored.unwrap_or(part), owner.file, field)),
        None => stored,
    }
}

/// Returns `form`, an instance of `class`, with the fields of `data` that it declares as its validated data.
pub fn fill_form<'a>(
    frame: &mut Frame<'_, 'a>,
    mut form: Value<'a>,
    class: ClassRef<'a>,
    data: &Value<'a>,
    span: Span,
) -> Value<'a> {
    let has_own_validation = class.file.ir.functions.iter().any(|method| {
        method.owner.as_deref() == Some(class.name)
            && method.name.as_ref().is_some_and(|name| name.starts_with("clean") || name.starts_with("validate"))
    });
    let mut validated = Value::from(Shape::Record);
    for field in classes::list_declarations(class).flat_map(|declaration| &declaration.fields) {
        let has_validators =
            field.annotations.iter().any(|annotation| class.file.get_text(annotation.span).contains("validators"));
        let value = read_part(frame, data, Some(&field.name), span).map_taints(|taint| {
            taint.unverified |= if has_own_validation || has_validators { taint.rules } else { 0 };
        });
        validated.set_field(&field.name, apply_field_declaration(frame, value, class.file, field));
    }
    form.set_field("cleaned_data", validated.clone());
    form.set_field("validated_data", validated);
    form.into_bounded()
}

pub fn apply_field_declaration<'a>(
    frame: &mut Frame<'_, 'a>,
    value: Value<'a>,
    file: FileRef<'a>,
    field: &'a Field,
) -> Value<'a> {
    let value = apply_validators(frame, value, file, &field.annotations);
    apply_type_in(frame, value, file, field.type_name.as_ref())
}

/// Applies the validation that `annotations`, which are in `file`, declare.
pub fn apply_validators<'a>(
    frame: &mut Frame<'_, 'a>,
    mut value: Value<'a>,
    file: FileRef<'a>,
    annotations: &[Annotation],
) -> Value<'a> {
    let Library { validators, pattern_validators, .. } = frame.library;
    let is_unvalidated = value.has_taint(&|taint| taint.skips_validators && taint.unverified == 0);
    if !value.is_tainted() || is_unvalidated || frame.solver.ignores_protections {
        return value;
    }
    for text in annotations.iter().map(|annotation| file.get_text(annotation.span)) {
        if validators.as_ref().is_some_and(|pattern| pattern.matches(text)) {
            return derive_harmless(frame, [&value]);
        }
        if let Some((_, literal)) = pattern_validators.as_ref().and_then(|pattern| text.split_once(pattern.find(text)?))
        {
            let check = Check::from_excluded(regex::find_excluded_by_literal(frame, literal));
            value.update_taints(&mut |taint| taint.apply_check(check));
        }
    }
    value
}

pub fn apply_type<'a>(frame: &mut Frame<'_, 'a>, value: Value<'a>, type_name: Option<&'a TypeName>) -> Value<'a> {
    apply_type_in(frame, value, frame.file, type_name)
}

/// Returns the type that `type_name` wraps, as `Optional<T>` wraps `T`, or else `type_name` itself.
pub fn unwrap_type<'a>(library: &Library, mut type_name: &'a TypeName) -> &'a TypeName {
    while let Some(inner) = type_name.arguments.first()
        && [Category::WrapperTypes, Category::InputWrappers]
            .iter()
            .any(|category| library.has_name(*category, &[type_name.get_name()]))
    {
        type_name = inner;
    }
    type_name
}

/// Adds what the type `type_name`, which is named in `file`, says about `value`.
pub fn apply_type_in<'a>(
    frame: &mut Frame<'_, 'a>,
    mut value: Value<'a>,
    file: FileRef<'a>,
    type_name: Option<&'a TypeName>,
) -> Value<'a> {
    let Some(type_name) = type_name.map(|type_name| unwrap_type(frame.library, type_name)) else { return value };
    let name = type_name.get_name();
    let declared_type = Type::Declared(file, type_name);
    let is_text = frame.library.has_name(Category::TextTypes, &[name]);
    if !is_text && value.taints.iter().any(|taint| taint.origin.is_external()) {
        let is_enum = |frame: &mut Frame<'_, 'a>| {
            let class = classes::resolve_type(frame.solver, declared_type);
            class
                .and_then(|class| class.file.ir.find_class(class.name))
                .is_some_and(|class| class.kind == ClassKind::Enum)
        };
        if frame.library.has_name(Category::Harmless, &[name]) || value.has_input() && is_enum(frame) {
            return derive_harmless(frame, [&value]);
        }
    }

    // `Random random = new SecureRandom()` is a `SecureRandom`.
    let parts = value.get_path_parts();
    let subtype_index = parts.iter().rposition(|part| part.starts_with(char::is_uppercase) && part.ends_with(name));
    let path = match subtype_index {
        _ if parts == [loops::ITEM_NAME] => NamePath::from_resolved([loops::ITEM_NAME]),
        Some(index) => NamePath::from_resolved(parts[..=index].iter().copied()),
        None => NamePath::from_resolved(type_name.path.iter().map(|part| &**part)),
    };
    value.path = Some(path);
    if !is_text && !matches!(value.class, Some(Type::Resolved(_))) {
        value.class = Some(declared_type);
    }
    value
}

/// Returns a member or element of `object` of which nothing is known but its `key`.
pub fn read_part<'a>(frame: &mut Frame<'_, 'a>, object: &Value<'a>, key: Option<&str>, span: Span) -> Value<'a> {
    let mut part = Value::default();
    for mut taint in object.taints.iter().filter(|taint| !taint.is_opaque).cloned() {
        taint.rules &= !frame.solver.rules.verbatim;
        if let Some(key) = key.filter(|_| taint.origin != Origin::Item) {
            taint.label = frame.solver.labels.get_child(taint.label, LabelKey::Name(key.into()));
            frame.state.checks.get(taint.label).into_iter().for_each(|check| taint.apply_check(check));
        }
        if taint.is_whole && taint.origin.is_external() {
            taint.trace.push(HopKind::Narrowing, frame.locate(span));
        }
        part.add_taints([taint]);
    }
    part
}

/// Returns text that is made of `operands`. A check on it also covers them.
pub fn derive_text<'v, 'a: 'v>(frame: &Frame<'_, 'a>, operands: impl IntoIterator<Item = &'v Value<'a>>) -> Value<'a> {
    Value::merge(operands).map_taints(|taint| taint.rules &= !frame.solver.rules.verbatim)
}

/// Returns a part of `operands`, which the code at `span` produces. A check on it does not cover them.
pub fn derive_part<'v, 'a: 'v>(
    frame: &mut Frame<'_, 'a>,
    operands: impl IntoIterator<Item = &'v Value<'a>>,
    span: Span,
) -> Value<'a> {
    let key = frame.get_site_key(span);
    derive_text(frame, operands).map_taints(|taint| {
        if taint.origin != Origin::Item {
            taint.label = frame.solver.labels.get_child(taint.label, key.clone());
        }
    })
}

/// Returns a number, a flag or the like that is computed from `operands`.
pub fn derive_harmless<'v, 'a: 'v>(
    frame: &Frame<'_, 'a>,
    operands: impl IntoIterator<Item = &'v Value<'a>>,
) -> Value<'a> {
    let kept_rules = frame.solver.rules.generated;
    derive_text(frame, operands).map_taints(|taint| match taint.origin {
        Origin::Input | Origin::Parameter => taint.rules = 0,
        Origin::Source => taint.rules &= kept_rules,
        Origin::Item => {}
    })
}
