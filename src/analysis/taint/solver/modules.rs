//! Resolves imports and free names to values, loading their files on demand.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::frame::{CallContext, Frame};
use super::{Solver, classes, entry};
use crate::analysis::index::find_word;
use crate::analysis::ir::{EXPORT_PREFIX, Expression, FunctionId, Kind, TOP_LEVEL, VariableId};
use crate::analysis::language::get_adapter;
use crate::analysis::taint::domain::{
    ClassRef, FileRef, FunctionRef, NamePath, Reference, Shape, Slot, State, Type, Value,
};
use crate::analysis::taint::model::Origin;

/// The longest chain of re-exports and aliases.
const MAX_RESOLUTION_DEPTH: usize = 24;

#[derive(Default)]
pub struct ModuleCache<'a> {
    /// The final variables of each function that has been collected.
    environments: FxHashMap<(u64, FunctionId), Rc<State<'a>>>,
    /// The resolved result of each function that a reference calls.
    results: FxHashMap<(u64, FunctionId), Option<Value<'a>>>,
    imports: FxHashMap<(u64, &'a str), Rc<[String]>>,
    file_members: FxHashMap<(u64, &'a str), Option<Value<'a>>>,
    free_names: FxHashMap<(u64, &'a str), Option<Value<'a>>>,
    /// The files that contain a name, by the first path of the module.
    mentioning_files: FxHashMap<(String, &'a str), Rc<[FileRef<'a>]>>,
    depth: usize,
}

/// Returns a reference to `members` of the module `specifier`.
pub fn create_import<'a>(file: FileRef<'a>, specifier: &'a str, members: &'a [Box<str>]) -> Value<'a> {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let module_parts = specifier.trim_start_matches("node:").split(['.', '/', ':']);
    let mut parts: Vec<&str> = module_parts.filter(|part| !part.is_empty() && !is_version(part)).collect();
    let mut value = Value::from(Reference::Import(file, specifier));
    for member in members {
        value = Reference::Member(value, member).into();
        // A Java import names its type twice.
        let is_repeated = member.starts_with(char::is_uppercase) && parts.last() == Some(&&**member);
        parts.extend((!is_repeated && **member != *"default").then_some(&**member));
    }
    value.with_path(NamePath::from_resolved(parts))
}

/// Returns what `value` refers to if that is in the repository, and otherwise `value`.
pub fn load_value<'a>(frame: &mut Frame<'_, 'a>, value: Value<'a>) -> Value<'a> {
    if frame.context.is_collecting { value } else { resolve(frame.solver, value) }
}

/// Like [`load_value`], but loads no file for a distant function unless the name looks like a constant's.
pub fn load_constant<'a>(frame: &mut Frame<'_, 'a>, value: Value<'a>) -> Value<'a> {
    let is_constant_name = || value.get_path_parts().last().is_some_and(|name| !name.contains(char::is_lowercase));
    let is_needed = matches!(value.shape, Shape::Reference(_)) && (frame.distance == 0 || is_constant_name());
    if is_needed { load_value(frame, value) } else { value }
}

pub fn resolve<'a>(solver: &mut Solver<'a>, value: Value<'a>) -> Value<'a> {
    let Shape::Reference(reference) = &value.shape else { return value };
    if solver.modules.depth >= MAX_RESOLUTION_DEPTH {
        return value;
    }
    solver.modules.depth += 1;
    let target = follow_reference(solver, reference).map(|target| resolve(solver, target));
    solver.modules.depth -= 1;

    let Some(mut target) = target else { return value };
    value.fields.iter().for_each(|(name, field)| target.set_field(name, field.clone()));
    target.add_taints(value.taints.iter().cloned());
    if target.path.as_ref().is_none_or(|path| !path.is_resolved) {
        target.path = value.path.clone();
    }
    target.class = target.class.or(value.class);
    target
}

fn follow_reference<'a>(solver: &mut Solver<'a>, reference: &Reference<'a>) -> Option<Value<'a>> {
    match reference {
        Reference::Import(file, specifier) => find_module(solver, file, specifier),
        Reference::Free(file, name) => find_free_name(solver, file, name),
        Reference::Member(object, name) => {
            let object = resolve(solver, object.clone());
            find_member(solver, &object, name)
        }
        Reference::Call(callee) => match &find_callable(solver, callee.clone()).shape {
            Shape::Class(class) => Some(classes::create_instance(*class)),
            Shape::Function(closure) => {
                let FunctionRef { file, .. } = closure.function;
                let name = closure.function.get_function().name.as_deref();
                let class = name.map(|name| ClassRef { file, name }).filter(|class| classes::has_prototype(*class));
                class.map(classes::create_instance).or_else(|| resolve_result(solver, closure.function))
            }
            _ => None,
        },
    }
}

/// Resolves the result of `function` once. Without the cache, methods that return chains of calls take exponential time.
fn resolve_result<'a>(solver: &mut Solver<'a>, function: FunctionRef<'a>) -> Option<Value<'a>> {
    if let Some(result) = solver.modules.results.get(&function.get_key()) {
        return result.clone();
    }

    // A recursive call finds this entry.
    solver.modules.results.insert(function.get_key(), None);
    let mut result = entry::collect_result(solver, function).map(|result| resolve(solver, result))?;
    result.identity = 0;
    solver.modules.results.insert(function.get_key(), Some(result.clone()));
    Some(result)
}

/// Resolves `value`. A module that is called stands for its own value.
pub fn find_callable<'a>(solver: &mut Solver<'a>, value: Value<'a>) -> Value<'a> {
    let value = resolve(solver, value);
    let is_module = matches!(value.shape, Shape::Module(_));
    let export = is_module.then(|| find_member(solver, &value, "default")).flatten();
    export.map_or(value, |export| resolve(solver, export))
}

fn find_module<'a>(solver: &mut Solver<'a>, importer: FileRef<'a>, specifier: &'a str) -> Option<Value<'a>> {
    if !specifier.is_empty() && !solver.rules.crosses_files() && !solver.is_loading_constant {
        return None;
    }
    let Solver { tree, modules, .. } = solver;
    let paths = modules.imports.entry((importer.id, specifier)).or_insert_with(|| match specifier {
        "" => Rc::new([importer.path.to_string()]),
        _ => importer.adapter.find_module_files(*tree, &importer.path, specifier).into(),
    });
    (!paths.is_empty()).then(|| Shape::Module(Rc::clone(paths)).into())
}

/// Returns the member `name` of a module, a class, or an object that a module holds.
pub fn find_member<'a>(solver: &mut Solver<'a>, object: &Value<'a>, name: &'a str) -> Option<Value<'a>> {
    if let Some(value) = object.get_field(name) {
        return Some(value.clone());
    }
    match &object.shape {
        Shape::Module(paths) => find_module_member(solver, paths, name),
        Shape::Class(class) if name == "new" && classes::find_methods(solver, *class, name).is_empty() => {
            Some(object.clone())
        }
        Shape::Class(class) => classes::find_member(solver, *class, object, name).or_else(|| {
            let is_type_name = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
            is_type_name.then(|| find_free_name(solver, class.file, name))?
        }),
        Shape::Function(closure) => {
            let class =
                ClassRef { file: closure.function.file, name: closure.function.get_function().name.as_deref()? };
            classes::find_member(solver, class, object, name)
        }
        // A library's member keeps the library's name, wherever it is re-exported.
        Shape::Reference(_) if object.path.is_some() => Some(Value::default().with_path(object.extend_path(name))),
        _ => {
            let class = classes::resolve_type(solver, object.class?)?;
            classes::find_member(solver, class, object, name)
        }
    }
}

fn find_module_member<'a>(solver: &mut Solver<'a>, paths: &Rc<[String]>, name: &'a str) -> Option<Value<'a>> {
    let files = match &paths[..] {
        [path] => solver.load_file(path).into_iter().collect(),
        _ => load_declaring_files(solver, paths, name),
    };
    let member = files.iter().find_map(|file| find_file_member(solver, file, name));
    member.or_else(|| match name {
        "default" => Some(Shape::Module(Rc::clone(paths)).into()),
        _ => paths.iter().find_map(|path| find_submodule(solver, path, name)),
    })
}

fn find_submodule<'a>(solver: &Solver<'a>, path: &str, name: &str) -> Option<Value<'a>> {
    let adapter = get_adapter(path).filter(|_| solver.rules.crosses_files())?;
    Some(Shape::Module(Rc::new([adapter.find_submodule_file(solver.tree, path, name)?])).into())
}

/// Loads those of `paths` whose text may declare `name`.
pub fn load_declaring_files<'a>(solver: &mut Solver<'a>, paths: &[String], name: &'a str) -> Rc<[FileRef<'a>]> {
    let key = (format!("{} {}", paths.len(), paths.first().map_or("", String::as_str)), name);
    if let Some(files) = solver.modules.mentioning_files.get(&key) {
        return Rc::clone(files);
    }
    let tree = solver.tree;
    let declaring_paths =
        paths.iter().filter(|path| tree.read_text(path).is_some_and(|text| may_declare(path, &text, name)));
    let files: Rc<[_]> = declaring_paths.filter_map(|path| solver.load_file(path)).collect();
    solver.modules.mentioning_files.insert(key, Rc::clone(&files));
    files
}

/// Loads the files of the whole repository that may declare `name`, for code in `origin`.
///
/// If there are more than `max_count`, only those that may extend `base_name` count. If there are still more, none is
/// loaded.
pub fn search_declaring_files<'a>(
    solver: &mut Solver<'a>,
    origin: FileRef<'a>,
    name: &'a str,
    base_name: Option<&str>,
    max_count: usize,
) -> Rc<[FileRef<'a>]> {
    let key = (format!("{:?} {base_name:?}", origin.language.get_family()), name);
    if let Some(files) = solver.modules.mentioning_files.get(&key) {
        return Rc::clone(files);
    }
    let mut texts = solver.tree.find_files_with_word(origin.language, name);
    texts.retain(|(path, text)| may_declare(path, text, name));
    if texts.len() > max_count {
        texts.retain(|(_, text)| base_name.is_some_and(|base_name| may_extend(text, base_name)));
    }
    let paths = texts.iter().filter(|_| texts.len() <= max_count).map(|(path, _)| path);
    let files: Rc<[_]> = paths.filter_map(|path| solver.load_file(path)).collect();
    solver.modules.mentioning_files.insert(key, Rc::clone(&files));
    files
}

/// Returns true if `base_name` follows a keyword that starts a type's declaration, with no body in between.
fn may_extend(text: &str, base_name: &str) -> bool {
    find_word(text, base_name).any(|offset| {
        let header = text[..offset].rsplit(['{', '}', ';']).next().unwrap_or_default();
        ["class", "enum", "record", "impl"].iter().any(|keyword| find_word(header, keyword).next().is_some())
    })
}

fn may_declare(path: &str, text: &str, name: &str) -> bool {
    let Some(adapter) = get_adapter(path) else { return false };
    find_word(text, name).any(|offset| adapter.may_declare_at(text, offset, name))
}

/// Returns what `file` exports or declares as `name`.
fn find_file_member<'a>(solver: &mut Solver<'a>, file: FileRef<'a>, name: &'a str) -> Option<Value<'a>> {
    if let Some(member) = solver.modules.file_members.get(&(file.id, name)) {
        return member.clone();
    }
    // A cycle of wildcard imports finds this entry.
    solver.modules.file_members.insert((file.id, name), None);

    let read_global =
        |solver: &mut Solver<'a>, name: &str| file.ir.find_global(name).map(|id| read_outer_variable(solver, file, id));
    let member = read_global(solver, &format!("{EXPORT_PREFIX}{name}"))
        .or_else(|| {
            let own_value = read_global(solver, EXPORT_PREFIX)?;
            let own_value = resolve(solver, own_value);
            if name == "default" { Some(own_value) } else { find_member(solver, &own_value, name) }
        })
        .or_else(|| {
            // `from . import name` in a package refers to a submodule, and so does not resolve here.
            let value = read_global(solver, name)?;
            Some(resolve(solver, value))
        })
        .or_else(|| {
            let is_declared = file.ir.find_class(name).is_some();
            is_declared
                .then(|| Value::from(Shape::Class(ClassRef { file, name })).with_path(NamePath::from_resolved([name])))
        })
        .or_else(|| {
            let mut functions = file.find_functions(name);
            let (id, _) =
                functions.find(|(_, function)| function.owner.is_none() && function.parent == Some(TOP_LEVEL))?;
            Some(FunctionRef { file, id }.into())
        })
        .or_else(|| {
            file.ir.wildcard_imports.iter().find_map(|import| {
                let module = resolve(solver, evaluate_constant(file, import));
                matches!(module.shape, Shape::Module(_) | Shape::Class(_))
                    .then(|| find_member(solver, &module, name))?
            })
        });
    solver.modules.file_members.insert((file.id, name), member.clone());
    member
}

/// Returns what `name` means at the top level of `file`.
pub fn find_free_name<'a>(solver: &mut Solver<'a>, file: FileRef<'a>, name: &'a str) -> Option<Value<'a>> {
    if let Some(value) = solver.modules.free_names.get(&(file.id, name)) {
        return value.clone();
    }
    let value =
        find_file_member(solver, file, name).or_else(|| find_submodule(solver, &file.path, name)).or_else(|| {
            load_implicit_files(solver, file, name).iter().find_map(|other| find_file_member(solver, other, name))
        });
    solver.modules.free_names.insert((file.id, name), value.clone());
    value
}

/// Loads the files whose declaration of `name` is visible in `file` without an import.
pub fn load_implicit_files<'a>(solver: &mut Solver<'a>, file: FileRef<'a>, name: &'a str) -> Rc<[FileRef<'a>]> {
    if !solver.rules.crosses_files() && !solver.is_loading_constant {
        return Rc::new([]);
    }
    let paths = file.adapter.find_implicit_files(solver.tree, &file.path, name);
    load_declaring_files(solver, &paths, name)
}

/// Returns the value that the variable `id` has after the function that declares it has run.
pub fn read_outer_variable<'a>(solver: &mut Solver<'a>, file: FileRef<'a>, id: VariableId) -> Value<'a> {
    let variable = &file.ir.variables[id];
    if let Some(constant) = &variable.constant {
        return evaluate_constant(file, constant);
    }
    let environment = collect_environment(solver, FunctionRef { file, id: variable.function });
    let value = environment.get(Slot::from_variable(file, id)).cloned().unwrap_or_default();
    // A function's guards are not known here, so only the taints of top-level code count.
    let keeps_taints = variable.function == TOP_LEVEL;
    let value = value.map_taints(|taint| taint.rules *= u64::from(keeps_taints && taint.origin != Origin::Item));
    forget_mutable_scalar(value, &variable.name)
}

/// Other code may have changed a number or a flag, unless its `name` says that it is constant.
pub fn forget_mutable_scalar<'a>(mut value: Value<'a>, name: &str) -> Value<'a> {
    let is_scalar = matches!(value.shape, Shape::Null | Shape::Bool(_) | Shape::Number(_));
    if is_scalar && name.contains(char::is_lowercase) {
        value.shape = Shape::Unknown;
    }
    value
}

fn collect_environment<'a>(solver: &mut Solver<'a>, function: FunctionRef<'a>) -> Rc<State<'a>> {
    if let Some(environment) = solver.modules.environments.get(&function.get_key()) {
        return Rc::clone(environment);
    }
    solver.modules.environments.insert(function.get_key(), Rc::default());

    let mut frame = Frame::new(solver, function, CallContext { is_collecting: true, ..CallContext::default() });
    entry::bind_unknown_inputs(&mut frame);
    let environment = Rc::new(frame.run().exit_state);
    solver.modules.environments.insert(function.get_key(), Rc::clone(&environment));
    environment
}

fn evaluate_constant<'a>(file: FileRef<'a>, constant: &'a Expression) -> Value<'a> {
    match &constant.kind {
        Kind::Function(id) => FunctionRef { file, id: *id }.into(),
        Kind::Class(name) => {
            Value::from(Shape::Class(ClassRef { file, name })).with_path(NamePath::from_resolved([&**name]))
        }
        Kind::Import { specifier, members } => create_import(file, specifier, members),
        _ => Value::default(),
    }
}

/// Returns the class that `declared_type` names, if it is in the repository.
pub fn find_declared_class<'a>(solver: &mut Solver<'a>, declared_type: Type<'a>) -> Option<ClassRef<'a>> {
    let (file, type_name) = match declared_type {
        Type::Resolved(class) => return Some(class),
        Type::Declared(file, type_name) => (file, type_name),
    };
    let root = Value::from(Reference::Free(file, &type_name.path[0]));
    let reference = type_name.path[1..].iter().fold(root, |outer, name| Reference::Member(outer, name).into());
    match &find_callable(solver, reference).shape {
        Shape::Class(class) => Some(*class),
        Shape::Function(closure) => {
            Some(ClassRef { file: closure.function.file, name: closure.function.get_function().name.as_deref()? })
        }
        // A qualified name whose prefix is a package or a namespace.
        _ if type_name.path.len() > 1 => {
            let name = type_name.get_name();
            let specifier = type_name.path.join(".");
            let crosses_files = solver.rules.crosses_files();
            let paths = crosses_files.then(|| file.adapter.find_module_files(solver.tree, &file.path, &specifier))?;
            let file = solver.load_file(paths.first()?)?;
            file.ir.find_class(name).map(|_| ClassRef { file, name })
        }
        _ => None,
    }
}
