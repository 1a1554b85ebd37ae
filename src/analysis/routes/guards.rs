//! Decides whether a decorator, middleware or filter is a guard: by its name, and otherwise by its body.

use super::files::{FileRef, get_call, get_receiver};
use super::model::{Term, list_identifiers, split_words};
use super::resolve::Definition;
use super::route::{Guard, GuardLevel, GuardOrigin, Route};
use super::table::RouteTable;
use crate::analysis::ir::{Annotation, Expression, Function, Kind, Span};

/// The longest chain of variables and lists that leads to a guard.
const MAX_INDIRECTIONS: usize = 3;
/// The number of bytes of a call's arguments that may raise its level.
const MAX_ARGUMENT_BYTES: u32 = 120;

/// Something that is applied to a route and may be a guard.
pub(super) struct Candidate<'t> {
    pub name: &'t str,
    /// The source text of its arguments.
    pub arguments: &'t str,
    pub origin: GuardOrigin,
}

/// Returns the level that `words` name.
pub(super) fn find_level(words: &str) -> Option<GuardLevel> {
    let levels = [
        (Term::Admin, GuardLevel::Admin),
        (Term::Permission, GuardLevel::Permission),
        (Term::Login, GuardLevel::Login),
    ];
    levels.into_iter().find(|(term, _)| term.matches(words)).map(|(_, level)| level)
}

/// Returns the text between the callee of the call at `span` and its end, truncated.
pub(super) fn get_argument_text<'a>(file: FileRef<'a>, callee: Span, span: Span) -> &'a str {
    let text = file.get_text(Span { start: callee.end, end: span.end.min(callee.end + MAX_ARGUMENT_BYTES) });
    text.split("=>").next().and_then(|text| text.split("func").next()).unwrap_or_default()
}

impl<'a> RouteTable<'a> {
    /// Adds `candidate` to `route` as a guard or an exemption. Returns false if it is neither.
    ///
    /// `resolve` returns its definition, and is called only if the name does not decide.
    pub(super) fn add_candidate(
        &self,
        candidate: &Candidate<'_>,
        resolve: impl FnOnce() -> Option<Definition<'a>>,
        route: &mut Route,
    ) -> bool {
        let &Candidate { name, arguments, origin } = candidate;
        let (words, argument_words) = (split_words(name), split_words(arguments));
        if Term::CsrfExemption.matches(&words) {
            route.csrf_exemption = Some(name.to_owned());
            return true;
        }
        let named_level = find_level(&words).filter(|_| !Term::Loader.matches(&words));
        if Term::Exemption.matches(&words) || named_level.is_some() && Term::Exemption.matches(&argument_words) {
            if origin >= GuardOrigin::Class {
                route.guards.retain(|guard| guard.origin >= origin);
            }
            route.exemption = Some(name.to_owned());
            return true;
        }
        route.behavior.verifies_signature |= Term::Signature.matches(&words);
        if Term::Unrelated.matches(&words) || Term::Csrf.matches(&words) {
            return false;
        }

        let Some(level) = named_level.or_else(|| self.find_definition_level(&resolve()?, MAX_INDIRECTIONS)) else {
            return false;
        };
        let level = level.max(find_level(&argument_words).unwrap_or(level));
        route.add_guard(Guard { name: name.to_owned(), level, origin });
        true
    }

    /// Returns the highest level that the code of `definition` enforces.
    fn find_definition_level(&self, definition: &Definition<'a>, remaining_depth: usize) -> Option<GuardLevel> {
        let remaining_depth = remaining_depth.checked_sub(1)?;
        match *definition {
            Definition::Function(file, id) => {
                let is_dependency =
                    |annotation: &&Annotation| file.framework.guard_lists.matches_parts(&annotation.list_name_parts());
                let function = file.get_function(id);
                let annotations = function.parameters.iter().flat_map(|parameter| &parameter.annotations);
                let texts = annotations.filter(is_dependency).map(|annotation| file.get_text(annotation.span));
                let dependency_levels = texts.filter_map(|text| find_level(&split_words(text)));
                self.summarize_function(file, id, 1)
                    .guards
                    .iter()
                    .map(|guard| guard.level)
                    .chain(dependency_levels)
                    .max()
            }
            Definition::Class(file, class) => {
                let functions = file.source.ir.functions.iter().enumerate();
                let methods = functions.filter(|(_, function)| function.owner.as_ref() == Some(&class.name));
                let hooks = methods.filter(|(_, method)| {
                    method.name.as_deref().is_some_and(|name| file.framework.dispatch_methods.matches_word(name))
                });
                // A hook exists to reject requests, so one that reads a credential is a guard.
                let find_hook_level = |(id, hook): (usize, &'a Function)| {
                    let reads_credential = Term::Login.matches_name(file.get_text(hook.span));
                    let level = self.find_definition_level(&Definition::Function(file, id), remaining_depth + 1);
                    level
                        .or(reads_credential.then_some(GuardLevel::Login))
                        .or_else(|| self.find_delegate_level(file, hook, remaining_depth))
                };
                hooks.filter_map(find_hook_level).max()
            }
            Definition::Value(file, value) => {
                let mut level = None;
                value.walk(&mut |part| {
                    let own_level = match part.kind {
                        Kind::Function(id) => {
                            self.find_definition_level(&Definition::Function(file, id), remaining_depth + 1)
                        }
                        Kind::Variable(_) | Kind::Free(_) | Kind::Member(..) => {
                            let words = split_words(file.get_name(part));
                            find_level(&words)
                                .filter(|_| !Term::Unrelated.matches(&words) && !Term::Loader.matches(&words))
                        }
                        _ => None,
                    };
                    level = level.max(own_level);
                });
                level.or_else(|| {
                    self.find_definition_level(&self.resolve_value(file, &get_call(value)?.callee)?, remaining_depth)
                })
            }
            Definition::Module(_) => None,
        }
    }

    /// Returns the highest level among the extractors that `hook` delegates to, as in `Session::from_request(request)`.
    fn find_delegate_level(&self, file: FileRef<'a>, hook: &'a Function, remaining_depth: usize) -> Option<GuardLevel> {
        let text = file.get_text(hook.span);
        let call = format!("::{}(", hook.name.as_deref()?);
        let delegates = text.match_indices(&call).filter_map(|(offset, _)| list_identifiers(&text[..offset]).last());
        delegates.filter_map(|name| self.find_definition_level(&self.find_name(file, name)?, remaining_depth)).max()
    }

    /// Adds the guards in `expression`, which is middleware or a list of middleware.
    pub(super) fn add_middleware(
        &self,
        file: FileRef<'a>,
        expression: &'a Expression,
        origin: GuardOrigin,
        route: &mut Route,
    ) {
        let name = file.get_name(expression);
        match &expression.kind {
            Kind::List(items) | Kind::Operation(_, items) => {
                items.iter().for_each(|item| self.add_middleware(file, item, origin, route));
            }
            Kind::Record(entries) => {
                let is_guard_field = |name: &str| file.framework.guard_fields.matches_word(name);
                let fields = entries.iter().filter(|entry| entry.name.as_deref().is_none_or(is_guard_field));
                fields.for_each(|entry| self.add_middleware(file, &entry.value, origin, route));
            }
            Kind::Call(call) if file.framework.guard_lists.matches_word(name) => {
                call.arguments.iter().for_each(|argument| self.add_middleware(file, &argument.value, origin, route));
            }
            Kind::Text(text) => {
                let (name, arguments) = text.split_once(':').unwrap_or((text, ""));
                self.add_candidate(&Candidate { name, arguments, origin }, || None, route);
            }
            Kind::Function(id) => {
                let guards = self.summarize_function(file, *id, 1).guards.clone();
                guards.into_iter().for_each(|guard| route.add_guard(Guard { origin, ..guard }));
            }
            _ => self.add_named_middleware(file, expression, origin, route),
        }
    }

    pub(super) fn add_named_middleware(
        &self,
        file: FileRef<'a>,
        expression: &'a Expression,
        origin: GuardOrigin,
        route: &mut Route,
    ) {
        let name = file.get_name(expression);
        let callee = get_call(expression).map_or(expression, |call| &call.callee);
        let arguments = get_argument_text(file, callee.span, expression.span);
        if name.is_empty()
            || self.add_candidate(&Candidate { name, arguments, origin }, || self.resolve_value(file, callee), route)
        {
            return;
        }
        // The qualifier may carry the meaning, as in `auth.required`.
        let qualifier = match &callee.kind {
            Kind::Member(object, _) => Some(&**object),
            _ => get_call(callee).and_then(get_receiver),
        };
        if let Some(qualifier) = qualifier.filter(|_| self.resolve_value(file, callee).is_none()) {
            let name = &format!("{}.{name}", file.get_name(qualifier));
            self.add_candidate(&Candidate { name, arguments, origin }, || None, route);
        }
    }

    /// Adds the guards that `annotation` applies. The IR has only the text of its arguments.
    pub(super) fn add_annotation(
        &self,
        file: FileRef<'a>,
        annotation: &'a Annotation,
        origin: GuardOrigin,
        route: &mut Route,
    ) {
        let (framework, parts) = (file.framework, annotation.list_name_parts());
        let Some(&name) = parts.last() else { return };
        let text = file.get_text(annotation.span);
        let arguments = text.split_once('(').map_or("", |(_, arguments)| arguments);
        route.traits.push(name.to_owned());

        if framework.guard_lists.matches_parts(&parts) {
            let is_empty_override =
                framework.guard_fields.matches_word(name) && list_identifiers(arguments).next().is_none();
            route.exemption = route.exemption.take().or(is_empty_override.then(|| name.to_owned()));
            self.add_listed_names(file, arguments, origin, route);
        } else if [&framework.route_annotations, &framework.path_annotations, &framework.class_handlers]
            .iter()
            .any(|names| names.matches_parts(&parts))
        {
            let field = list_identifiers(arguments).find(|word| framework.guard_fields.matches_word(word));
            let value =
                field.and_then(|field| arguments.split_once(field)).and_then(|(_, value)| value.split(']').next());
            self.add_listed_names(file, value.unwrap_or_default(), origin, route);
        } else if framework.login_annotations.matches_parts(&parts) && !arguments.contains(['=', '"']) {
            route.add_guard(Guard { name: name.to_owned(), level: GuardLevel::Login, origin });
        } else {
            let qualified_name = parts[parts.len().saturating_sub(2)..].join(".");
            let candidate = Candidate { name: &qualified_name, arguments, origin };
            self.add_candidate(&candidate, || self.resolve_parts(file, &parts), route);
        }
    }

    /// Adds each name in the source text `list` that is a guard.
    pub(super) fn add_listed_names(&self, file: FileRef<'a>, list: &'a str, origin: GuardOrigin, route: &mut Route) {
        for name in list_identifiers(list).filter(|name| !file.framework.guard_lists.matches_word(name)) {
            self.add_candidate(&Candidate { name, arguments: "", origin }, || self.find_name(file, name), route);
        }
    }
}
