//! Resolves the names of handlers, guards and routers to their definitions, loading files on demand.

use std::rc::Rc;

use super::files::FileRef;
use super::table::RouteTable;
use crate::analysis::ir::{Class, EXPORT_PREFIX, Expression, FunctionId, Kind, TOP_LEVEL, TypeName, VariableId};
use crate::analysis::language::get_adapter;
use crate::paths::count_shared_directories;

const MAX_RESOLUTION_DEPTH: usize = 16;
const MAX_BASE_CLASSES: usize = 24;
/// The number of files that are parsed to find a method whose receiver has an unknown type.
const MAX_NAMESAKE_FILES: usize = 4;

#[derive(Clone)]
pub enum Definition<'a> {
    Function(FileRef<'a>, FunctionId),
    /// A class, or an instance of it.
    Class(FileRef<'a>, &'a Class),
    /// A call or a literal.
    Value(FileRef<'a>, &'a Expression),
    Module(Rc<[String]>),
}

impl Definition<'_> {
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Function(file, id), Self::Function(other_file, other_id)) => {
                std::ptr::eq(*file, *other_file) && id == other_id
            }
            (Self::Class(_, class), Self::Class(_, other_class)) => std::ptr::eq(*class, *other_class),
            (Self::Value(_, value), Self::Value(_, other_value)) => std::ptr::eq(*value, *other_value),
            _ => false,
        }
    }
}

impl<'a> RouteTable<'a> {
    /// Returns `None` if `expression` is defined outside the repository, or cannot be resolved.
    pub(super) fn resolve_expression(&self, file: FileRef<'a>, expression: &'a Expression) -> Option<Definition<'a>> {
        self.limit_depth(|| match &expression.kind {
            Kind::Function(id) => Some(Definition::Function(file, *id)),
            Kind::Class(name) => Some(Definition::Class(file, file.source.ir.find_class(name)?)),
            Kind::Import { specifier, members } => {
                let paths = match &**specifier {
                    "" => vec![file.source.path.to_string()],
                    _ => file.source.adapter.find_module_files(self.tree, &file.source.path, specifier),
                };
                let module = Some(Definition::Module(paths.into()));
                members.iter().fold(module, |owner, name| self.find_member(&owner?, name))
            }
            Kind::Variable(id) => self.resolve_variable(file, *id, expression.span.start),
            Kind::Free(name) => {
                let owner = self.find_owner(file, file.find_enclosing_function(expression.span));
                owner.and_then(|class| self.find_member(&class, name)).or_else(|| self.find_name(file, name))
            }
            Kind::Member(object, name) if **name == *"class" => self.resolve_expression(file, object),
            Kind::Member(object, name) => self.find_member(&self.resolve_expression(file, object)?, name),
            Kind::Typed(value, type_name) => {
                self.resolve_type(file, type_name).or_else(|| self.resolve_expression(file, value))
            }
            Kind::Call(_) | Kind::List(_) | Kind::Record(_) | Kind::Text(_) => {
                Some(Definition::Value(file, expression))
            }
            _ => None,
        })
    }

    /// Like [`Self::resolve_expression`], but a module stands for its default export.
    pub(super) fn resolve_value(&self, file: FileRef<'a>, expression: &'a Expression) -> Option<Definition<'a>> {
        match self.resolve_expression(file, expression)? {
            module @ Definition::Module(_) => self.find_member(&module, "default"),
            definition => Some(definition),
        }
    }

    fn limit_depth(&self, resolve: impl FnOnce() -> Option<Definition<'a>>) -> Option<Definition<'a>> {
        let depth = self.resolution_depth.get();
        self.resolution_depth.set(depth + 1);
        let definition = (depth < MAX_RESOLUTION_DEPTH).then(resolve).flatten();
        self.resolution_depth.set(depth);
        definition
    }

    fn resolve_variable(&self, file: FileRef<'a>, id: VariableId, offset: u32) -> Option<Definition<'a>> {
        let variable = &file.source.ir.variables[id];
        let function = file.get_function(variable.function);
        if function.receiver == Some(id) {
            return self.find_owner(file, variable.function);
        }
        if let Some(parameter) = function.parameters.iter().find(|parameter| parameter.variable == id) {
            return self.resolve_type(file, parameter.type_name.as_ref()?);
        }
        self.resolve_expression(file, variable.constant.as_ref().or_else(|| file.find_assigned_value(id, offset))?)
    }

    /// Returns the class of the method `id`, or of the method that encloses it.
    pub(super) fn find_owner(&self, file: FileRef<'a>, id: FunctionId) -> Option<Definition<'a>> {
        let ir = &file.source.ir;
        let name = ir.list_enclosing_functions(id).find_map(|id| ir.functions[id].owner.as_deref())?;
        ir.find_class(name).map(|class| Definition::Class(file, class)).or_else(|| self.find_name(file, name))
    }

    pub(super) fn resolve_type(&self, file: FileRef<'a>, type_name: &'a TypeName) -> Option<Definition<'a>> {
        let parts = type_name.list_name_parts();
        self.resolve_parts(file, &parts).or_else(|| {
            // The qualifier is a namespace, which the directories mirror.
            let [.., namespace, name] = parts[..] else { return None };
            let mut paths = file.source.adapter.find_implicit_files(self.tree, &file.source.path, name);
            paths.sort_by_key(|path| !path.replace('_', "").contains(&format!("{}/", namespace.to_lowercase())));
            self.find_in_files(&paths, name)
        })
    }

    /// Resolves the qualified name `parts` at the top level of `file`.
    pub(super) fn resolve_parts(&self, file: FileRef<'a>, parts: &[&'a str]) -> Option<Definition<'a>> {
        let (root, members) = parts.split_first()?;
        members.iter().try_fold(self.find_name(file, root)?, |owner, name| self.find_member(&owner, name))
    }

    pub(super) fn find_name(&self, file: FileRef<'a>, name: &'a str) -> Option<Definition<'a>> {
        let (adapter, path) = (file.source.adapter, &file.source.path);
        self.find_file_member(file, name)
            .or_else(|| Some(Definition::Module([adapter.find_submodule_file(self.tree, path, name)?].into())))
            .or_else(|| self.find_in_files(&adapter.find_implicit_files(self.tree, path, name), name))
    }

    pub(super) fn find_member(&self, owner: &Definition<'a>, name: &'a str) -> Option<Definition<'a>> {
        self.limit_depth(|| match *owner {
            Definition::Module(ref paths) => self.find_in_files(paths, name).or_else(|| {
                let find_submodule = |path: &String| get_adapter(path)?.find_submodule_file(self.tree, path, name);
                Some(Definition::Module([paths.iter().find_map(find_submodule)?].into()))
            }),
            Definition::Class(file, class) => {
                let hierarchy = self.list_hierarchy(file, class);
                hierarchy.iter().find_map(|(file, class)| self.find_class_member(file, class, name))
            }
            Definition::Value(file, value) => match &value.kind {
                Kind::Record(entries) => {
                    let entry = entries.iter().find(|entry| entry.name.as_deref() == Some(name))?;
                    self.resolve_expression(file, &entry.value)
                }
                Kind::Call(call) => match self.resolve_value(file, &call.callee)? {
                    Definition::Function(file, id) => {
                        self.find_member(&self.resolve_type(file, file.get_function(id).return_type.as_ref()?)?, name)
                    }
                    class @ Definition::Class(..) => self.find_member(&class, name),
                    _ => None,
                },
                _ => None,
            },
            Definition::Function(..) => None,
        })
    }

    fn find_class_member(&self, file: FileRef<'a>, class: &'a Class, name: &'a str) -> Option<Definition<'a>> {
        let find_method = |file: FileRef<'a>| {
            let mut methods = file.source.find_functions(name);
            let (id, _) = methods.find(|(_, method)| method.owner.as_ref() == Some(&class.name))?;
            Some(Definition::Function(file, id))
        };
        if let Some(field) = class.fields.iter().find(|field| *field.name == *name) {
            return self.resolve_type(file, field.type_name.as_ref()?);
        }
        find_method(file).or_else(|| {
            let paths = file.source.adapter.find_implicit_files(self.tree, &file.source.path, name);
            self.load_declaring_files(&paths, name).find_map(find_method)
        })
    }

    /// Returns `class` and then its bases that are in the repository, nearest first.
    pub(super) fn list_hierarchy(&self, file: FileRef<'a>, class: &'a Class) -> Rc<[(FileRef<'a>, &'a Class)]> {
        let key = std::ptr::from_ref(class);
        if let Some(hierarchy) = self.hierarchies.borrow().get(&key) {
            return Rc::clone(hierarchy);
        }
        let mut hierarchy = vec![(file, class)];
        self.hierarchies.borrow_mut().insert(key, hierarchy.as_slice().into());

        let mut index = 0;
        while let Some(&(file, class)) = hierarchy.get(index).filter(|_| index < MAX_BASE_CLASSES) {
            index += 1;
            for base in &class.bases {
                if let Some(Definition::Class(base_file, base)) = self.resolve_type(file, base)
                    && !hierarchy.iter().any(|(_, known)| std::ptr::eq(*known, base))
                {
                    hierarchy.push((base_file, base));
                }
            }
        }
        self.hierarchies.borrow_mut().insert(key, hierarchy.as_slice().into());
        hierarchy.into()
    }

    /// Returns the function `name` that is nearest to `origin`, for a receiver whose type is unknown.
    pub(super) fn search_function(&self, origin: FileRef<'a>, name: &'a str) -> Option<Definition<'a>> {
        let texts = self.tree.find_files_with_word(origin.source.language, name);
        let mut paths: Vec<String> = texts.into_iter().map(|(path, _)| path.to_string()).collect();
        paths.sort_by_key(|path| std::cmp::Reverse(count_shared_directories(path, &origin.source.path)));
        self.load_declaring_files(&paths, name).take(MAX_NAMESAKE_FILES).find_map(|file| {
            let (id, _) = file.source.find_functions(name).find(|(id, _)| file.is_handler_shaped(*id))?;
            Some(Definition::Function(file, id))
        })
    }

    fn find_in_files(&self, paths: &[String], name: &'a str) -> Option<Definition<'a>> {
        match paths {
            [path] => self.find_file_member(self.load_file(path)?, name),
            _ => self.load_declaring_files(paths, name).find_map(|file| self.find_file_member(file, name)),
        }
    }

    fn load_declaring_files(&self, paths: &[String], name: &str) -> impl Iterator<Item = FileRef<'a>> {
        let may_declare = move |path: &&String| {
            let Some((adapter, text)) = get_adapter(path).zip(self.tree.read_text(path)) else { return false };
            crate::analysis::index::find_word(&text, name).any(|offset| adapter.may_declare_at(&text, offset, name))
        };
        paths.iter().filter(may_declare).filter_map(|path| self.load_file(path))
    }

    /// Returns what `file` exports, declares or imports as `name`.
    pub(super) fn find_file_member(&self, file: FileRef<'a>, name: &'a str) -> Option<Definition<'a>> {
        let key = (file.source.id, name);
        if let Some(member) = self.file_members.borrow().get(&key) {
            return member.clone();
        }
        // A cycle of imports finds this entry.
        self.file_members.borrow_mut().insert(key, None);

        let ir = &file.source.ir;
        let read_global = |name: &str| self.resolve_variable(file, ir.find_global(name)?, u32::MAX);
        let member = read_global(&format!("{EXPORT_PREFIX}{name}"))
            .or_else(|| read_global(name))
            .or_else(|| {
                let own_value = read_global(EXPORT_PREFIX)?;
                if name == "default" { Some(own_value) } else { self.find_member(&own_value, name) }
            })
            .or_else(|| Some(Definition::Class(file, ir.find_class(name)?)))
            .or_else(|| {
                let mut functions = file.source.find_functions(name);
                let (id, _) =
                    functions.find(|(_, function)| function.owner.is_none() && function.parent == Some(TOP_LEVEL))?;
                Some(Definition::Function(file, id))
            })
            .or_else(|| {
                let mut modules = ir.wildcard_imports.iter();
                modules.find_map(|module| self.find_member(&self.resolve_expression(file, module)?, name))
            });
        self.file_members.borrow_mut().insert(key, member.clone());
        member
    }
}
