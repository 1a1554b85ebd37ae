//! Collects the guards and prefixes of the routers that a route is registered and mounted on.

use rustc_hash::FxHashSet;

use super::declarations::{Declaration, Source};
use super::files::{Consumer, FileRef, get_call, get_receiver, get_string};
use super::handlers::skip_guard;
use super::model::Term;
use super::registrations::{find_group_path, find_path_text};
use super::resolve::Definition;
use super::route::{Guard, GuardOrigin, Route};
use super::table::RouteTable;
use crate::analysis::ir::{Argument, Call, EXPORT_PREFIX, Expression, FunctionId, Kind, Span, TOP_LEVEL, VariableId};
use crate::paths::{get_directory, get_file_name, get_stem};

/// The number of expressions that are visited for one route.
const MAX_STEPS: usize = 2000;
/// The stems of files that stand for their directory.
const INDEX_STEMS: [&str; 3] = ["index", "__init__", "mod"];

/// Follows a route to the routers above it.
///
/// "Inward" leads from a router to the expression that created it, and "outward" to the calls that consume it.
struct RouterWalk<'t, 'a> {
    table: &'t RouteTable<'a>,
    route: &'t mut Route,
    /// The expressions and variables that have been visited, by address and direction.
    visited: FxHashSet<(usize, bool)>,
    /// The middleware that a call such as `withoutMiddleware` removes.
    skipped: Vec<(&'a str, &'a str)>,
}

impl<'a> RouteTable<'a> {
    pub(super) fn add_router_guards(&self, declaration: &Declaration<'a>, route: &mut Route) {
        let file = declaration.file;
        let mut walk = RouterWalk { table: self, route, visited: FxHashSet::default(), skipped: Vec::new() };
        match declaration.source {
            Source::Registration { call, ref middleware, .. } => {
                walk.add_arguments(file, middleware.iter().copied());
                walk.visit_registration(file, call);
            }
            Source::Annotation { function, annotation } => {
                let router_name = annotation.name.first().filter(|_| annotation.name.len() > 1);
                let variables = &file.source.ir.variables;
                match router_name.and_then(|name| variables.iter().position(|variable| variable.name == *name)) {
                    Some(id) => walk.visit_variable(file, id, u32::MAX),
                    None if file.framework.has_extractors => walk.visit_function(file, function),
                    None => {}
                }
            }
            Source::Action { call: Some((routing, call)), .. } => {
                let path = walk.route.path.clone();
                walk.visit_function(routing, routing.find_enclosing_function(call.span));
                walk.route.path = path;
            }
            Source::Action { .. } | Source::Export(_) => {}
        }
        walk.skipped.iter().for_each(|(skip_name, name)| skip_guard(skip_name, name, walk.route));
    }
}

impl<'a> RouterWalk<'_, 'a> {
    fn is_first_visit<T>(&mut self, node: &T, is_inward: bool) -> bool {
        self.visited.len() < MAX_STEPS && self.visited.insert((std::ptr::from_ref(node).addr(), is_inward))
    }

    /// Adds the middleware among `arguments`. Of the named ones, only the framework's guard fields count.
    fn add_arguments(&mut self, file: FileRef<'a>, arguments: impl Iterator<Item = &'a Argument>) {
        let is_guard_field = |name: &str| file.framework.guard_fields.matches_word(name) || name == "&";
        for argument in arguments.filter(|argument| argument.name.as_deref().is_none_or(is_guard_field)) {
            let is_path =
                get_string(&argument.value).is_some_and(|text| text.contains('/') || file.framework.filters.is_empty());
            if !is_path && !self.is_router(file, &argument.value) {
                self.table.add_middleware(file, &argument.value, GuardOrigin::Router, self.route);
            }
        }
    }

    fn is_router(&self, file: FileRef<'a>, expression: &'a Expression) -> bool {
        let parts = file.source.ir.list_name_parts(expression);
        parts.last().is_some_and(|name| Term::Router.matches_name(name) || file.framework.groups.matches_word(name))
    }

    /// Visits a call that registers a route or mounts a router.
    fn visit_registration(&mut self, file: FileRef<'a>, expression: &'a Expression) {
        if let Some(receiver) = get_call(expression).and_then(get_receiver) {
            self.visit_inward(file, receiver, expression.span.end);
        }
        self.visit_outward(file, expression);

        let function = file.find_enclosing_function(expression.span);
        // Middleware with no receiver applies to the block that it is in.
        let scopes: Vec<_> = file.source.ir.list_enclosing_functions(function).collect();
        for (middleware, call) in &file.calls {
            if matches!(call.callee.kind, Kind::Free(_))
                && file.framework.middleware.matches_word(file.get_name(middleware))
                && scopes.contains(&file.find_enclosing_function(middleware.span))
            {
                self.add_middleware_call(file, call);
            }
        }
        self.visit_function(file, function);
    }

    /// Adds the arguments of `call`, unless it is restricted to a path that the route is not under.
    fn add_middleware_call(&mut self, file: FileRef<'a>, call: &'a Call) {
        let prefix = call.arguments.first().and_then(|first| find_path_text(file, &first.value));
        let prefix = prefix
            .filter(|prefix| prefix.starts_with('/'))
            .map(|prefix| prefix.split(['*', ':', '(']).next().unwrap_or_default());
        if prefix.is_none_or(|prefix| self.route.path.starts_with(prefix.trim_end_matches('/'))) {
            self.add_arguments(file, call.arguments.iter());
        }
    }

    /// Visits the expression that produces a router, which is used at `offset`.
    fn visit_inward(&mut self, file: FileRef<'a>, expression: &'a Expression, offset: u32) {
        if !self.is_first_visit(expression, true) {
            return;
        }
        match &expression.kind {
            Kind::Variable(id) => self.visit_variable(file, *id, offset),
            Kind::Typed(value, _) => self.visit_inward(file, value, offset),
            Kind::Call(call) => {
                let (framework, name) = (file.framework, file.get_name(expression));
                if framework.middleware.matches_word(name) || framework.scoped_middleware.matches_word(name) {
                    self.add_middleware_call(file, call);
                } else if framework.groups.matches_word(name) && !self.mounts_other_routes(file, call) {
                    self.add_group(file, call, call.arguments.len());
                } else {
                    self.add_convention(file, expression);
                }
                if let Some(receiver) = get_receiver(call) {
                    self.visit_inward(file, receiver, offset.min(expression.span.end));
                }
            }
            Kind::Member(..) | Kind::Free(_) => {
                let text = file.get_text(expression.span);
                self.add_earlier_middleware(file, offset, |receiver| file.get_text(receiver.span) == text);
            }
            _ => {}
        }
    }

    /// Returns true for a link of a chain that adds routes of its own, as `route("/a", get(a))` does.
    fn mounts_other_routes(&self, file: FileRef<'a>, call: &'a Call) -> bool {
        file.framework.has_extractors && call.arguments.iter().any(|argument| get_string(&argument.value).is_none())
    }

    /// Adds the prefix of `call` and the middleware in its first `positional_count` arguments and its named ones.
    fn add_group(&mut self, file: FileRef<'a>, call: &'a Call, positional_count: usize) {
        let prefix = find_group_path(file, call);
        // Some routers match a prefix without stripping it.
        if let Some(prefix) = prefix.filter(|prefix| !prefix.ends_with('/') || !self.route.path.starts_with(prefix)) {
            self.route.add_prefix(prefix);
        }
        let arguments = call.arguments.iter().enumerate().filter(|(index, argument)| {
            let is_block = argument.name.as_deref() == Some("&");
            (*index < positional_count || argument.name.is_some()) && !is_block && get_string(&argument.value).is_none()
        });
        self.add_arguments(file, arguments.map(|(_, argument)| argument));
    }

    /// Adds the middleware that calls before `offset` add to a receiver which satisfies `is_router`.
    fn add_earlier_middleware(&mut self, file: FileRef<'a>, offset: u32, is_router: impl Fn(&Expression) -> bool) {
        for (expression, call) in file.calls.iter().filter(|(expression, _)| expression.span.end < offset) {
            if file.framework.middleware.matches_word(file.get_name(expression)) {
                let is_middleware =
                    |earlier: &&Call| file.framework.middleware.matches_word(file.get_name(&earlier.callee));
                let chain =
                    std::iter::successors(Some(*call), |later| get_call(get_receiver(later)?).filter(is_middleware));
                if chain.last().and_then(get_receiver).is_some_and(&is_router) {
                    self.add_middleware_call(file, call);
                }
            }
        }
    }

    /// Visits the variable `id`, which holds a router and is used at `offset`.
    fn visit_variable(&mut self, file: FileRef<'a>, id: VariableId, offset: u32) {
        let variable = &file.source.ir.variables[id];
        self.add_earlier_middleware(file, offset, |receiver| matches!(receiver.kind, Kind::Variable(own) if own == id));
        if !self.is_first_visit(variable, true) {
            return;
        }
        self.add_filter_functions(file, &variable.name);

        if let Some(import) = &variable.constant {
            // The router is created in another file.
            if let Some(Definition::Value(owner, value)) = self.table.resolve_value(file, import)
                && let Consumer::Assignment(Expression { kind: Kind::Variable(id), .. }) = owner.get_consumer(value)
            {
                self.visit_variable(owner, *id, u32::MAX);
            }
        } else if let Some(value) = file.find_assigned_value(id, offset) {
            self.visit_inward(file, value, offset);
            self.visit_uses(file, id, value);
        } else if let Some(index) =
            file.get_function(variable.function).parameters.iter().position(|own| own.variable == id)
        {
            for (caller, reference) in self.list_function_references(file, variable.function) {
                let call = caller
                    .find_parent(reference)
                    .and_then(get_call)
                    .filter(|call| std::ptr::eq(&call.callee, reference));
                if let Some(argument) = call.and_then(|call| call.arguments.get(index)) {
                    self.visit_inward(caller, &argument.value, argument.span.end + 1);
                }
            }
        }
    }

    /// Adds the functions with an annotation such as `@router.before_request`.
    fn add_filter_functions(&mut self, file: FileRef<'a>, router_name: &str) {
        for (id, function) in file.source.ir.functions.iter().enumerate() {
            let is_filter = function.annotations.iter().map(|annotation| annotation.list_name_parts()).any(|parts| {
                parts.first() == Some(&router_name) && file.framework.filter_annotations.matches_parts(&parts)
            });
            if is_filter {
                let origin = GuardOrigin::Router;
                function
                    .annotations
                    .iter()
                    .for_each(|annotation| self.table.add_annotation(file, annotation, origin, self.route));
                let guards = self.table.summarize_function(file, id, 1).guards.clone();
                guards.into_iter().for_each(|guard| self.route.add_guard(Guard { origin, ..guard }));
            }
        }
    }

    /// Visits the uses of the variable `id`, which holds `value`, in its file and in the files that import it.
    fn visit_uses(&mut self, file: FileRef<'a>, id: VariableId, value: &'a Expression) {
        let variable = &file.source.ir.variables[id];
        if !self.is_first_visit(variable, false) {
            return;
        }
        let is_use = |reference: &&&Expression| matches!(reference.kind, Kind::Variable(own) if own == id);
        file.references.iter().filter(is_use).for_each(|reference| self.visit_outward(file, reference));

        if variable.function == TOP_LEVEL
            && let Some(definition) = self.table.resolve_expression(file, value)
        {
            let name = variable.name.trim_start_matches(EXPORT_PREFIX);
            let references = self.table.find_references((file, value.span), &definition, name, get_module_name(file));
            references.iter().for_each(|(other, reference)| self.visit_outward(other, reference));
        }
    }

    /// Visits what consumes `expression`, whose value contains the route.
    fn visit_outward(&mut self, file: FileRef<'a>, expression: &'a Expression) {
        if !self.is_first_visit(expression, false) {
            return;
        }
        let parent = match file.get_consumer(expression) {
            Consumer::Operand(parent) => parent,
            Consumer::Assignment(Expression { kind: Kind::Variable(id), .. }) => {
                return self.visit_uses(file, *id, expression);
            }
            Consumer::Assignment(_) | Consumer::Statement | Consumer::Other => return,
        };
        match &parent.kind {
            Kind::Member(..) => {
                if let Some((later, call)) = file.list_chained_calls(expression).next() {
                    self.visit_chained_call(file, later, call);
                }
            }
            Kind::Call(call) => match call.arguments.iter().position(|own| std::ptr::eq(&own.value, expression)) {
                Some(index) => self.visit_mount(file, parent, call, index),
                None => self.visit_outward(file, parent),
            },
            _ => self.visit_outward(file, parent),
        }
    }

    /// Visits `call`, whose receiver contains the route.
    fn visit_chained_call(&mut self, file: FileRef<'a>, expression: &'a Expression, call: &'a Call) {
        let (framework, name) = (file.framework, file.get_name(expression));
        let is_chained = get_receiver(call).and_then(get_call).is_some();
        if framework.layers.matches_word(name) {
            self.add_arguments(file, call.arguments.iter());
        } else if framework.skips.matches_word(name) {
            for argument in &call.arguments {
                argument
                    .value
                    .walk(&mut |part| self.skipped.push((name, get_string(part).unwrap_or(file.get_name(part)))));
            }
        } else if framework.is_routing_call(name) {
            // On a variable, the call derives another router or adds another route.
            if !is_chained && !framework.has_extractors {
                return;
            }
        } else {
            self.add_convention(file, expression);
        }
        self.visit_outward(file, expression);
    }

    /// Adds a link of a chain that is itself a guard or an exemption, such as `RequireAuthorization()`.
    fn add_convention(&mut self, file: FileRef<'a>, call: &'a Expression) {
        if file.framework.conventions.matches_word(file.get_name(call)) {
            self.table.add_named_middleware(file, call, GuardOrigin::Router, self.route);
        }
    }

    /// Visits `call`, whose argument at `index` contains the route.
    fn visit_mount(&mut self, file: FileRef<'a>, expression: &'a Expression, call: &'a Call, index: usize) {
        let is_block = matches!(call.arguments[index].value.kind, Kind::Function(_));
        if file.framework.is_routing_call(file.get_name(expression)) {
            self.add_group(file, call, index);
        } else if is_block || !matches!(file.get_consumer(expression), Consumer::Statement) {
            self.table.add_named_middleware(file, expression, GuardOrigin::Router, self.route);
        } else {
            return;
        }
        self.visit_registration(file, expression);
    }

    /// Visits the uses of the function `id`, which registers the route.
    fn visit_function(&mut self, file: FileRef<'a>, id: FunctionId) {
        if id == TOP_LEVEL || !self.is_first_visit(file.get_function(id), false) {
            return;
        }
        for (other, reference) in self.list_function_references(file, id) {
            self.visit_outward(other, reference);
            self.visit_function(other, other.find_enclosing_function(reference.span));
        }
    }

    fn list_function_references(&self, file: FileRef<'a>, id: FunctionId) -> Vec<(FileRef<'a>, &'a Expression)> {
        let function = file.get_function(id);
        let name = function.name.as_deref();
        let is_reference = |reference: &&&'a Expression| match reference.kind {
            Kind::Function(own) => own == id,
            _ => Some(file.get_name(reference)) == name && !function.span.contains(reference.span.start),
        };
        let mut references: Vec<_> = file.references.iter().filter(is_reference).map(|own| (file, *own)).collect();
        if let Some(name) = name {
            let word = if name == "default" { get_module_name(file) } else { name };
            let location = (file, Span { end: function.span.start, ..function.span });
            references.extend(self.table.find_references(location, &Definition::Function(file, id), name, word).iter());
        }
        references
    }
}

/// Returns the name under which other files import `file`.
fn get_module_name(file: FileRef<'_>) -> &str {
    let path = &file.source.path;
    Some(get_stem(path)).filter(|stem| !INDEX_STEMS.contains(stem)).unwrap_or(get_file_name(get_directory(path)))
}
