//! Looks up the methods and fields of classes, through their bases.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Solver, entry, modules};
use crate::analysis::ir::{Class, Field, TypeName};
use crate::analysis::taint::domain::{ClassRef, Closure, FileRef, FunctionRef, NamePath, Shape, Type, Value};
use crate::analysis::taint::model::Origin;

const MAX_LINEAGE_CLASSES: usize = 16;
/// The most methods that are run to find what a field holds.
const MAX_FIELD_WRITERS: usize = 4;

type MemberKey<'a> = ((u64, &'a str), &'a str);

#[derive(Default)]
pub struct ClassCache<'a> {
    types: FxHashMap<*const TypeName, Option<ClassRef<'a>>>,
    lineages: FxHashMap<(u64, &'a str), Rc<Lineage<'a>>>,
    methods: FxHashMap<MemberKey<'a>, Rc<[FunctionRef<'a>]>>,
    stored_fields: FxHashMap<MemberKey<'a>, Option<Value<'a>>>,
}

#[derive(Default)]
pub struct Lineage<'a> {
    /// The class itself, then its bases in the repository in breadth-first order.
    pub classes: Vec<ClassRef<'a>>,
    /// The names of the bases that are not in the repository.
    pub external_bases: Vec<&'a str>,
}

pub fn create_class_ref<'a>(file: FileRef<'a>, class: &'a Class) -> ClassRef<'a> {
    ClassRef { file, name: &class.name }
}

pub fn create_instance(class: ClassRef<'_>) -> Value<'_> {
    let mut instance = Value::default().with_path(NamePath::from_resolved([class.name]));
    instance.class = Some(Type::Resolved(class));
    instance
}

/// Returns true if `class` names a constructor function that has methods.
pub fn has_prototype(class: ClassRef<'_>) -> bool {
    class.file.ir.functions.iter().any(|function| function.owner.as_deref() == Some(class.name))
}

/// Yields the declarations of `class` in its file. A reopened class or an `impl` block is another declaration.
pub fn list_declarations(class: ClassRef<'_>) -> impl Iterator<Item = &Class> {
    class.file.ir.classes.iter().filter(move |declaration| *declaration.name == *class.name)
}

pub fn resolve_type<'a>(solver: &mut Solver<'a>, declared_type: Type<'a>) -> Option<ClassRef<'a>> {
    let Type::Declared(_, type_name) = declared_type else {
        return modules::find_declared_class(solver, declared_type);
    };
    if let Some(class) = solver.classes.types.get(&std::ptr::from_ref(type_name)) {
        return *class;
    }
    let class = modules::find_declared_class(solver, declared_type);
    solver.classes.types.insert(type_name, class);
    class
}

pub fn get_lineage<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>) -> Rc<Lineage<'a>> {
    if let Some(lineage) = solver.classes.lineages.get(&class.get_key()) {
        return Rc::clone(lineage);
    }
    solver.classes.lineages.insert(class.get_key(), Rc::new(Lineage { classes: vec![class], ..Lineage::default() }));

    let mut lineage = Lineage { classes: vec![class], external_bases: Vec::new() };
    if solver.rules.crosses_files() {
        let paths = class.file.adapter.find_partial_files(solver.tree, &class.file.path, class.name);
        let files = paths.iter().filter_map(|path| solver.load_file(path));
        lineage.classes.extend(files.map(|file| ClassRef { file, name: class.name }));
    }
    // A method may be in another file than the declaration of its type.
    if class.file.ir.find_class(class.name).is_none_or(|declaration| declaration.fields.is_empty())
        && let Some(Shape::Class(declared)) =
            modules::find_free_name(solver, class.file, class.name).map(|value| value.shape.clone())
        && declared.get_key() != class.get_key()
    {
        lineage.classes.push(declared);
    }

    let mut index = 0;
    while let Some(current) = lineage.classes.get(index).copied().filter(|_| index < MAX_LINEAGE_CLASSES) {
        index += 1;
        for base in list_declarations(current).flat_map(|declaration| &declaration.bases) {
            match resolve_type(solver, Type::Declared(current.file, base)) {
                Some(base) if lineage.classes.iter().all(|known| known.get_key() != base.get_key()) => {
                    lineage.classes.push(base)
                }
                _ => lineage.external_bases.push(base.get_name()),
            }
        }
    }
    let lineage = Rc::new(lineage);
    solver.classes.lineages.insert(class.get_key(), Rc::clone(&lineage));
    lineage
}

/// Returns the overloads of the method `name` in the nearest class of the lineage that has it.
pub fn find_methods<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &'a str) -> Rc<[FunctionRef<'a>]> {
    if let Some(methods) = solver.classes.methods.get(&(class.get_key(), name)) {
        return Rc::clone(methods);
    }
    let mut methods = list_methods_in(class.file, class, name);
    if methods.is_empty() {
        let lineage = get_lineage(solver, class);
        methods = find_inherited_methods(solver, &lineage.classes, name);
    }
    let methods: Rc<[_]> = methods.into();
    solver.classes.methods.insert((class.get_key(), name), Rc::clone(&methods));
    methods
}

/// Returns the methods that `class.name(…)` may run. An instance method does not hide an inherited static one.
pub fn find_class_methods<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &'a str) -> Rc<[FunctionRef<'a>]> {
    let has_static = |methods: &[FunctionRef<'a>]| methods.iter().any(|method| method.get_function().is_static);
    let methods = find_methods(solver, class, name);
    if methods.is_empty() || has_static(&methods) {
        return methods;
    }
    let lineage = get_lineage(solver, class);
    let inherited = find_inherited_methods(solver, &lineage.classes[1..], name);
    if has_static(&inherited) { inherited.into() } else { methods }
}

/// Returns the overloads of the method `name` in the first of `classes` that has it.
pub fn find_inherited_methods<'a>(
    solver: &mut Solver<'a>,
    classes: &[ClassRef<'a>],
    name: &'a str,
) -> Vec<FunctionRef<'a>> {
    let list_methods = |class: &ClassRef<'a>| {
        let mut methods = list_methods_in(class.file, *class, name);
        if methods.is_empty() {
            let files = modules::load_implicit_files(solver, class.file, name);
            methods.extend(files.iter().flat_map(|file| list_methods_in(file, *class, name)));
        }
        methods
    };
    classes.iter().map(list_methods).find(|methods| !methods.is_empty()).unwrap_or_default()
}

fn list_methods_in<'a>(file: FileRef<'a>, class: ClassRef<'a>, name: &str) -> Vec<FunctionRef<'a>> {
    let methods = file.find_functions(name).filter(|(_, function)| function.owner.as_deref() == Some(class.name));
    methods.map(|(id, _)| FunctionRef { file, id }).collect()
}

/// Returns the constructors of the first of `classes` that has any. A function can be its own class.
pub fn find_constructors<'a>(classes: &[ClassRef<'a>]) -> Vec<FunctionRef<'a>> {
    let list_constructors = |class: &ClassRef<'a>| -> Vec<_> {
        let functions = class.file.ir.functions.iter().enumerate();
        let constructors = functions.filter(|(_, function)| match &function.owner {
            Some(owner) => function.is_constructor && **owner == *class.name,
            None => function.name.as_deref() == Some(class.name) && function.receiver.is_some(),
        });
        constructors.map(|(id, _)| FunctionRef { file: class.file, id }).collect()
    };
    classes.iter().map(list_constructors).find(|constructors| !constructors.is_empty()).unwrap_or_default()
}

/// Returns the declaration of the field `name`, and the class that has it.
pub fn find_field<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &str) -> Option<(ClassRef<'a>, &'a Field)> {
    let find_own_field = |class: &ClassRef<'a>| {
        let mut fields = list_declarations(*class).flat_map(|declaration| &declaration.fields);
        fields.find(|field| *field.name == *name).map(|field| (*class, field))
    };
    find_own_field(&class).or_else(|| get_lineage(solver, class).classes.iter().find_map(find_own_field))
}

/// Returns the method or field `name` of `object`, which is `class` or an instance of it.
pub fn find_member<'a>(
    solver: &mut Solver<'a>,
    class: ClassRef<'a>,
    object: &Value<'a>,
    name: &'a str,
) -> Option<Value<'a>> {
    if let Some(function) = find_methods(solver, class, name).first().copied() {
        let closure = Closure { function, receiver: Some(object.clone()), captures: Vec::new() };
        return Some(Shape::Function(Rc::new(closure)).into());
    }
    let stored = read_stored_field(solver, class, name).map(|value| value.map_taints(|taint| taint.rules = 0));
    let declaration = find_field(solver, class, name);
    let Some((owner, type_name)) = declaration.and_then(|(owner, field)| Some((owner, field.type_name.as_ref()?)))
    else {
        return stored;
    };
    let mut value = stored.unwrap_or_default().with_path(NamePath::from_resolved([type_name.get_name()]));
    value.class = value.class.or(Some(Type::Declared(owner.file, type_name)));
    Some(value)
}

/// Returns what the initializer and the methods of `class` store in the field `name`.
///
/// It holds request input that any method stores, and the parameters that a constructor stores.
pub fn read_stored_field<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &'a str) -> Option<Value<'a>> {
    let key = (class.get_key(), name);
    if let Some(value) = solver.classes.stored_fields.get(&key) {
        return value.clone();
    }
    solver.classes.stored_fields.insert(key, None);

    let initializer = find_field(solver, class, name)
        .and_then(|(owner, field)| Some(FunctionRef { file: owner.file, id: field.initializer? }));
    let mut values = Vec::from_iter(initializer.and_then(|initializer| entry::collect_result(solver, initializer)));
    for (writer, is_constructor) in list_field_writers(solver, class, name) {
        let Some(value) = entry::collect_receiver(solver, writer).get_field(name).cloned() else { continue };
        let is_kept = |origin| origin == Origin::Input || origin == Origin::Parameter && is_constructor;
        values.push(value.map_taints(|taint| taint.rules *= u64::from(is_kept(taint.origin))));
    }

    let value = (!values.is_empty()).then(|| {
        let mut value = modules::forget_mutable_scalar(Value::join_all(&values), name);
        (value.identity, value.condition) = (0, None);
        value
    });
    solver.classes.stored_fields.insert(key, value.clone());
    value
}

/// Returns the methods that assign the field `name`, each with whether it is a constructor.
fn list_field_writers<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &str) -> Vec<(FunctionRef<'a>, bool)> {
    let mut writers = Vec::new();
    for class in &get_lineage(solver, class).classes {
        for (id, function) in class.file.ir.functions.iter().enumerate() {
            let is_own_class = function.owner.is_none() && function.name.as_deref() == Some(class.name);
            if (is_own_class || function.owner.as_deref() == Some(class.name))
                && function.assigned_fields.iter().any(|field| **field == *name)
            {
                writers.push((FunctionRef { file: class.file, id }, is_own_class || function.is_constructor));
            }
        }
    }
    writers.sort_by_key(|(_, is_constructor)| !is_constructor);
    writers.truncate(MAX_FIELD_WRITERS);
    writers
}
