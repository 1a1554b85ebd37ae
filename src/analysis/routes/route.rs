//! A route with its effective guards, as plain data.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::model::{Term, split_words};
use crate::analysis::index::SourceFile;
use crate::analysis::ir::Span;
use crate::verdict::LineRange;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Method {
    /// The declaration does not restrict the method.
    #[default]
    Any,
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

/// What a guard requires of the caller, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GuardLevel {
    Login,
    Permission,
    Admin,
}

/// Where a guard is applied, outermost first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GuardOrigin {
    /// The application's configuration.
    Global,
    /// The route's registration, or a router that it is mounted on.
    Router,
    /// The handler's class or one of its bases.
    Class,
    /// An annotation or a parameter of the handler.
    Handler,
    /// A check in the handler's body, or in a function that it calls.
    Body,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Guard {
    pub name: String,
    pub level: GuardLevel,
    pub origin: GuardOrigin,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    pub path: Arc<str>,
    pub lines: LineRange,
}

/// A query for a record by its id.
#[derive(Debug, Clone)]
pub struct Lookup {
    /// The singular nouns that name what is queried.
    pub subjects: BTreeSet<String>,
    pub location: Location,
}

/// What a function does, including the functions that it calls.
#[derive(Debug, Clone, Default)]
pub struct Behavior {
    pub guards: Vec<Guard>,
    pub lookups: Vec<Lookup>,
    /// True if it tests the caller's identity or passes it to a call.
    pub uses_identity: bool,
    pub verifies_signature: bool,
    /// True if it runs a query, with or without an id.
    pub queries_records: bool,
    pub writes: bool,
    /// True if it deletes every record of a table.
    pub deletes_all: bool,
    /// True if it assigns a role or an administrator flag.
    pub grants_privilege: bool,
}

#[derive(Debug, Clone)]
pub struct Route {
    pub method: Method,
    /// The URL pattern, with the prefixes of the routers that could be resolved.
    pub path: String,
    /// The handler's name. Empty for an anonymous function.
    pub handler_name: String,
    pub location: Location,
    /// `None` if the handler is not in the repository or could not be resolved.
    pub handler: Option<Location>,
    pub guards: Vec<Guard>,
    /// The marker that lifts a guard which would otherwise apply, such as `AllowAny`.
    pub exemption: Option<String>,
    /// The marker that turns off CSRF protection.
    pub csrf_exemption: Option<String>,
    /// The behavior of the handler and its filters. Its guards are moved to `guards`.
    pub behavior: Behavior,
    /// The names of the handler's annotations and base classes.
    pub(super) traits: Vec<String>,
}

impl Method {
    /// Returns the method that the lowercase `word` names.
    pub(super) fn from_word(word: &str) -> Option<Self> {
        match word {
            "get" | "head" => Some(Self::Get),
            "post" => Some(Self::Post),
            "put" => Some(Self::Put),
            "patch" => Some(Self::Patch),
            "delete" | "del" => Some(Self::Delete),
            _ => None,
        }
    }

    /// Returns the most destructive of the methods that `text` names.
    pub(super) fn find_in_text(text: &str) -> Option<Self> {
        split_words(text).split(' ').filter_map(Self::from_word).max()
    }

    /// Returns the method that a controller's action called `name` has by convention.
    pub(super) fn from_action_name(name: &str) -> Option<Self> {
        match name {
            "index" | "show" | "new" | "edit" | "list" | "retrieve" => Some(Self::Get),
            "create" | "store" => Some(Self::Post),
            "update" | "partial_update" => Some(Self::Patch),
            "destroy" => Some(Self::Delete),
            _ => Self::from_word(name),
        }
    }
}

impl Guard {
    pub fn is_same(&self, other: &Self) -> bool {
        self.level == other.level && self.name == other.name
    }
}

impl Location {
    pub(super) fn new(file: &SourceFile, span: Span) -> Self {
        Self { path: Arc::clone(&file.path), lines: file.get_lines(span) }
    }
}

impl Behavior {
    /// Adds everything of `other` except its guards.
    pub(super) fn merge_effects(&mut self, other: &Self) {
        self.lookups.extend_from_slice(&other.lookups);
        self.uses_identity |= other.uses_identity;
        self.verifies_signature |= other.verifies_signature;
        self.queries_records |= other.queries_records;
        self.writes |= other.writes;
        self.deletes_all |= other.deletes_all;
        self.grants_privilege |= other.grants_privilege;
    }
}

impl Route {
    pub fn is_state_changing(&self) -> bool {
        match self.method {
            Method::Get => self.behavior.deletes_all || self.behavior.grants_privilege,
            Method::Any => self.behavior.writes || Term::Write.matches_name(&self.handler_name),
            _ => true,
        }
    }

    pub fn has_guard(&self, guard: &Guard) -> bool {
        self.guards.iter().any(|own| own.is_same(guard))
    }

    pub(super) fn add_guard(&mut self, guard: Guard) {
        if !self.has_guard(&guard) {
            self.guards.push(guard);
        }
    }

    /// Prepends `prefix` to the path.
    pub(super) fn add_prefix(&mut self, prefix: &str) {
        let parts = [prefix.trim_start_matches('^').trim_matches('/'), self.path.trim_start_matches('/')];
        self.path = format!("/{}", Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/"));
    }
}

/// Formats the method and path, as in `DELETE /users/:id`, or the handler's name if the path says nothing.
impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.method != Method::Any {
            write!(formatter, "{} ", format!("{:?}", self.method).to_uppercase())?;
        }
        let is_named = self.path == "/" && !self.handler_name.is_empty();
        formatter.write_str(if is_named { &self.handler_name } else { &self.path })
    }
}

/// Formats one line for each of `routes`, with its location and guards.
pub fn format_routes<'r>(routes: impl IntoIterator<Item = &'r Route>) -> String {
    let format_route = |route: &Route| {
        let format_guard = |guard: &Guard| format!("{} ({:?}, {:?})", guard.name, guard.level, guard.origin);
        let mut remarks: Vec<_> = route.guards.iter().map(format_guard).collect();
        remarks.extend(remarks.is_empty().then(|| "no guard found".to_owned()));
        let exemptions = route.exemption.iter().chain(&route.csrf_exemption);
        remarks.extend(exemptions.map(|marker| format!("exempted by {marker}")));
        remarks.extend(route.handler.is_none().then(|| "handler not resolved".to_owned()));
        format!("{route} at {}:{}: {}\n", route.location.path, route.location.lines.start, remarks.join(", "))
    };
    routes.into_iter().map(format_route).collect()
}
