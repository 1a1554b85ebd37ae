//! Collects the guards of a route's handler: its wrappers, its class and filters, its annotations, and its body.

use super::declarations::{Declaration, Source};
use super::files::{FileRef, get_call, get_receiver, get_string};
use super::guards::Candidate;
use super::model::{Term, list_identifiers};
use super::resolve::Definition;
use super::route::{GuardOrigin, Location, Method, Route};
use super::table::RouteTable;
use crate::analysis::ir::{Call, Class, Expression, FunctionId, Kind, Parameter, Span, TypeName};

/// The number of wrappers and variables between a registration and its handler.
const MAX_WRAPPERS: usize = 8;

impl<'a> RouteTable<'a> {
    pub(super) fn add_handler_guards(&self, declaration: &Declaration<'a>, route: &mut Route) {
        let file = declaration.file;
        let mut handler = match declaration.source {
            Source::Annotation { function, .. } | Source::Action { function, .. } => {
                Some(Definition::Function(file, function))
            }
            Source::Registration { handler, .. } | Source::Export(handler) => {
                self.find_handler(file, handler, Some(route))
            }
        };
        let mut class = match &handler {
            Some(Definition::Function(file, id)) if file.get_function(*id).owner.is_some() => {
                self.find_owner(file, *id)
            }
            other => other.clone(),
        };
        if let Source::Registration { member: Some((file, registered, name)), .. } = declaration.source {
            class = Some(Definition::Class(file, registered));
            handler = class.as_ref().and_then(|class| self.find_member(class, name));
        }

        let function = match handler {
            Some(Definition::Function(file, id)) => Some((file, id)),
            _ => None,
        };
        if let Some(Definition::Class(file, class)) = class {
            let action = function.and_then(|(file, id)| file.get_function(id).name.as_deref());
            route.handler = Some(Location::new(file.source, find_class_span(file, class)));
            self.add_class_guards(file, class, action.unwrap_or_default(), route);
        }
        if let Some((file, id)) = function {
            route.handler = Some(Location::new(file.source, file.get_function(id).span));
            self.add_function_guards(file, id, GuardOrigin::Handler, route);
        }
    }

    /// Returns the function or class that `expression` wraps, and adds the wrappers that are guards to `route`.
    pub(super) fn find_handler(
        &self,
        file: FileRef<'a>,
        expression: &'a Expression,
        route: Option<&mut Route>,
    ) -> Option<Definition<'a>> {
        let mut wrappers = Vec::new();
        let handler = self.unwrap_handler(file, expression, &mut wrappers, 0);
        if let Some(route) = route {
            for (file, wrapper) in wrappers {
                self.add_named_middleware(file, wrapper, GuardOrigin::Router, route);
            }
        }
        handler
    }

    fn unwrap_handler(
        &self,
        file: FileRef<'a>,
        expression: &'a Expression,
        wrappers: &mut Vec<(FileRef<'a>, &'a Expression)>,
        depth: usize,
    ) -> Option<Definition<'a>> {
        if depth > MAX_WRAPPERS {
            return None;
        }
        match &expression.kind {
            Kind::Call(call) => {
                let is_handler = |handler: &Definition<'a>| match *handler {
                    Definition::Function(file, id) => {
                        file.is_handler_shaped(id) || file.get_function(id).name.is_none()
                    }
                    _ => get_receiver(call).is_none() && !file.framework.class_handlers.is_empty(),
                };
                let mut arguments = call.arguments.iter().enumerate().rev();
                let wrapped = arguments.find_map(|(index, argument)| {
                    let mut inner_wrappers = Vec::new();
                    let handler = self.unwrap_handler(file, &argument.value, &mut inner_wrappers, depth + 1);
                    Some((index, handler.filter(is_handler)?, inner_wrappers))
                });
                if let Some((handler_index, handler, inner_wrappers)) = wrapped {
                    let others = call.arguments.iter().enumerate().filter(|(index, _)| *index != handler_index);
                    wrappers.extend(others.map(|(_, argument)| (file, &argument.value)).chain(inner_wrappers));
                    wrappers.push((file, expression));
                    return Some(handler);
                }
                // With no handler among the arguments, the call is a factory or a method such as `as_view`.
                let class = get_receiver(call).and_then(|receiver| self.resolve_value(file, receiver));
                let is_view = |class: &Definition<'a>| {
                    matches!(class, Definition::Class(..)) && !file.framework.class_handlers.is_empty()
                };
                let factory =
                    class.filter(is_view).or_else(|| self.unwrap_handler(file, &call.callee, wrappers, depth + 1));
                wrappers.extend(factory.is_none().then_some((file, expression)));
                factory
            }
            Kind::List(items) => {
                self.find_member(&self.resolve_value(file, items.first()?)?, get_string(items.last()?)?)
            }
            Kind::Text(text) => {
                let (class, method) = text.split_once('@')?;
                let class = class.rsplit('\\').next()?;
                let paths = self.tree.find_files_by_name(|name| crate::paths::get_stem(name) == class);
                self.find_member(&self.find_file_member(self.load_file(paths.first()?)?, class)?, method)
            }
            _ => match self.resolve_value(file, expression) {
                Some(Definition::Value(file, value)) => self.unwrap_handler(file, value, wrappers, depth + 1),
                None if let Kind::Member(object, name) = &expression.kind
                    && !matches!(self.resolve_expression(file, object), Some(Definition::Module(_))) =>
                {
                    self.search_function(file, name).filter(|_| file.framework.class_handlers.is_empty())
                }
                definition => definition,
            },
        }
    }

    fn add_function_guards(&self, file: FileRef<'a>, id: FunctionId, origin: GuardOrigin, route: &mut Route) {
        let function = file.get_function(id);
        for annotation in &function.annotations {
            let text = file.get_text(annotation.span);
            if route.method == Method::Any && (text.contains("require_") || text.contains("api_view")) {
                route.method = Method::find_in_text(text).unwrap_or_default();
            }
            self.add_annotation(file, annotation, origin, route);
        }
        function.parameters.iter().for_each(|parameter| self.add_parameter_guards(file, parameter, origin, route));

        let behavior = self.summarize_function(file, id, 0);
        behavior.guards.iter().for_each(|guard| route.add_guard(guard.clone()));
        route.behavior.merge_effects(&behavior);
    }

    fn add_parameter_guards(
        &self,
        file: FileRef<'a>,
        parameter: &'a Parameter,
        origin: GuardOrigin,
        route: &mut Route,
    ) {
        let is_dependency = |parts: &[&str]| file.framework.guard_lists.matches_parts(parts);
        for annotation in parameter.annotations.iter().filter(|own| is_dependency(&own.list_name_parts())) {
            self.add_annotation(file, annotation, origin, route);
        }
        let Some(type_name) = &parameter.type_name else { return };
        if file.framework.has_extractors {
            self.add_extractor(file, type_name, origin, route);
        } else if !file.framework.guard_fields.is_empty()
            && let Some(alias) = self.find_alias_text(file, type_name)
        {
            self.add_listed_names(alias.0, alias.1, origin, route);
        }
    }

    /// Returns the dependencies in the definition of an alias such as `CurrentUser = Annotated[User, Depends(f)]`.
    fn find_alias_text(&self, file: FileRef<'a>, type_name: &'a TypeName) -> Option<(FileRef<'a>, &'a str)> {
        let name = Some(type_name.get_name()).filter(|name| Term::AccessControl.matches_name(name))?;
        let variable = &file.source.ir.variables[file.source.ir.find_global(name)?];
        let owner = match variable.constant.as_ref().map(|constant| &constant.kind) {
            Some(Kind::Import { specifier, .. }) => {
                self.load_file(file.source.adapter.find_module_files(self.tree, &file.source.path, specifier).first()?)?
            }
            _ => file,
        };
        let text = owner.get_text(owner.find_assigned_value(owner.source.ir.find_global(name)?, u32::MAX)?.span);
        let list_name = list_identifiers(text).find(|word| owner.framework.guard_lists.matches_word(word))?;
        Some((owner, text.split_once(list_name)?.1))
    }

    /// Adds the type of a parameter if extracting it can reject the request.
    fn add_extractor(&self, file: FileRef<'a>, type_name: &'a TypeName, origin: GuardOrigin, route: &mut Route) {
        let name = type_name.get_name();
        if file.framework.guard_lists.matches_word(name) {
            type_name.arguments.iter().for_each(|argument| self.add_extractor(file, argument, origin, route));
        } else if type_name.arguments.is_empty() || Term::AccessControl.matches_name(name) {
            let arguments = &Vec::from_iter(type_name.arguments.iter().map(TypeName::get_name)).join(" ");
            self.add_candidate(&Candidate { name, arguments, origin }, || self.resolve_type(file, type_name), route);
        }
    }

    /// Adds the guards that `class` and its bases apply to the method `action`.
    fn add_class_guards(&self, file: FileRef<'a>, class: &'a Class, action: &str, route: &mut Route) {
        let origin = GuardOrigin::Class;
        let hierarchy = self.list_hierarchy(file, class);
        let instance = Definition::Class(file, class);
        for (index, &(file, class)) in hierarchy.iter().enumerate().rev() {
            let framework = file.framework;
            class.annotations.iter().for_each(|annotation| self.add_annotation(file, annotation, origin, route));
            for base in &class.bases {
                route.traits.push(base.get_name().to_owned());
                let is_external = !hierarchy.iter().any(|(_, known)| *known.name == *base.get_name());
                if is_external && base.get_name().ends_with("Mixin") {
                    self.add_candidate(&Candidate { name: base.get_name(), arguments: "", origin }, || None, route);
                }
            }

            for field in &class.fields {
                let is_overridden = hierarchy[..index]
                    .iter()
                    .any(|(_, subclass)| subclass.fields.iter().any(|own| own.name == field.name));
                let Some(initializer) = field.initializer.filter(|_| !is_overridden) else { continue };
                let text = file.get_text(file.get_function(initializer).span);
                let mut names = list_identifiers(text);
                match names.next() {
                    None if framework.guard_fields.matches_word(&field.name) => {
                        route.exemption = Some(field.name.to_string())
                    }
                    Some(first)
                        if framework.guard_fields.matches_word(&field.name)
                            || framework.guard_lists.matches_word(first) =>
                    {
                        self.add_listed_names(file, text, origin, route);
                    }
                    _ => {}
                }
            }

            for (id, method) in file.source.ir.functions.iter().enumerate() {
                let name = method.name.as_deref().filter(|_| method.owner.as_ref() == Some(&class.name));
                if name.is_some_and(|name| name != action && framework.dispatch_methods.matches_word(name)) {
                    self.add_function_guards(file, id, origin, route);
                }
            }
            for (expression, call) in &file.calls {
                let name = file.get_name(&call.callee);
                let is_filter = framework.filters.matches_word(name) || framework.skips.matches_word(name);
                if is_filter
                    && is_in_class(file, class, expression.span)
                    && applies_to_action(file, expression, call, action)
                {
                    self.add_filter(file, call, &instance, route);
                }
            }
        }
    }

    /// Adds or removes the filters that `call` names, which are methods of `instance`.
    fn add_filter(&self, file: FileRef<'a>, call: &'a Call, instance: &Definition<'a>, route: &mut Route) {
        let call_name = file.get_name(&call.callee);
        let operands = call.arguments.iter().filter(|argument| argument.name.as_deref().is_none_or(|name| name == "&"));
        let operands: Vec<_> = operands.map(|argument| &argument.value).collect();
        if file.framework.skips.matches_word(call_name) {
            let names = operands.iter().filter_map(|operand| get_string(operand));
            return names.chain([call_name]).for_each(|name| skip_guard(call_name, name, route));
        }
        if operands.is_empty() {
            self.add_candidate(
                &Candidate { name: call_name, arguments: "", origin: GuardOrigin::Class },
                || None,
                route,
            );
        }
        for operand in operands {
            let method = get_string(operand).and_then(|name| Some((name, self.find_member(instance, name)?)));
            let Some((name, method @ Definition::Function(method_file, id))) = method else {
                self.add_middleware(file, operand, GuardOrigin::Class, route);
                continue;
            };
            self.add_candidate(&Candidate { name, arguments: "", origin: GuardOrigin::Class }, || Some(method), route);
            // A filter that loads a record is part of the action.
            let behavior = self.summarize_function(method_file, id, 1);
            route.behavior.verifies_signature |= behavior.verifies_signature;
            if std::ptr::eq(method_file, file) && file.source.path == route.location.path {
                route.behavior.lookups.extend_from_slice(&behavior.lookups);
                route.behavior.uses_identity |= behavior.uses_identity;
            }
        }
    }
}

/// Records that the call `skip_name` removes the filter or middleware `name` from `route`.
pub(super) fn skip_guard(skip_name: &str, name: &str, route: &mut Route) {
    if Term::Csrf.matches_name(name) {
        route.csrf_exemption = Some(skip_name.to_owned());
    } else if route.guards.extract_if(.., |guard| guard.name == name).count() > 0 {
        route.exemption = Some(format!("{skip_name} {name}"));
    }
}

/// Returns true if the code at `span` belongs to `class`, judging by the next method after it.
fn is_in_class(file: FileRef<'_>, class: &Class, span: Span) -> bool {
    let mut methods = file.source.ir.functions.iter().filter(|function| function.name.is_some());
    methods.find(|method| method.span.end > span.start).is_none_or(|method| method.owner.as_ref() == Some(&class.name))
}

/// Returns false if `only` or `except`, as an option of `call` or chained to it, excludes `action`.
fn applies_to_action<'a>(file: FileRef<'a>, expression: &'a Expression, call: &'a Call, action: &str) -> bool {
    let options = call.arguments.iter().filter_map(|argument| Some((argument.name.as_deref()?, argument.value.span)));
    let chained = file.list_chained_calls(expression).filter_map(|(later, _)| {
        Some((file.get_name(later), Span { start: get_call(later)?.callee.span.end, end: later.span.end }))
    });
    options.chain(chained).all(|(name, span)| {
        let is_listed = list_identifiers(file.get_text(span)).any(|listed| listed == action);
        match name {
            "only" => is_listed,
            "except" => !is_listed,
            // A conditional filter may run, and a conditional skip may not.
            "if" | "unless" => !file.framework.skips.matches_word(file.get_name(&call.callee)),
            _ => true,
        }
    })
}

/// Returns the span from the name of `class` to the end of its last member.
fn find_class_span(file: FileRef<'_>, class: &Class) -> Span {
    let source = file.source;
    let mut offsets = crate::analysis::index::find_word(&source.source, &class.name);
    let start = offsets
        .find(|offset| source.adapter.may_declare_at(&source.source, *offset, &class.name))
        .unwrap_or_default() as u32;
    let members = source.ir.functions.iter().filter(|function| function.owner.as_ref() == Some(&class.name));
    Span { start, end: members.map(|member| member.span.end).fold(start + 1, u32::max) }
}
