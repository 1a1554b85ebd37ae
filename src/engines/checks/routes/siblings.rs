//! Selects the routes that a route is compared with.

use std::cell::OnceCell;
use std::rc::Rc;

use super::candidates::{Candidate, ChangedRoutes};
use super::intent::is_public_by_convention;
use crate::analysis::routes::{Route, RouteTable};
use crate::paths::get_directory;

/// The limits on the other files, and on their routes, that one route is compared with.
const MAX_FILES: usize = 30;
const MAX_ROUTES: usize = 120;
/// The number of routes that are taken from one other file.
const MAX_ROUTES_PER_FILE: usize = 40;

/// A set of comparable routes, from the most specific to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scope {
    /// The same class or router, and the same file of handlers.
    Group,
    File,
    /// The same first segment of the path, in any file.
    Resource,
    Directory,
    Application,
}

/// Finds the siblings of one candidate. Other files are loaded only when a scope needs them.
pub struct SiblingFinder<'t, 'a> {
    table: &'t RouteTable<'a>,
    changed_routes: &'t ChangedRoutes<'a>,
    candidate: &'t Candidate<'a>,
    other_routes: OnceCell<Vec<Rc<Route>>>,
}

impl Scope {
    pub const ALL: [Self; 5] = [Self::Group, Self::File, Self::Resource, Self::Directory, Self::Application];
}

impl<'t, 'a> SiblingFinder<'t, 'a> {
    pub fn new(table: &'t RouteTable<'a>, changed_routes: &'t ChangedRoutes<'a>, candidate: &'t Candidate<'a>) -> Self {
        Self { table, changed_routes, candidate, other_routes: OnceCell::new() }
    }

    pub fn is_new(&self, route: &Rc<Route>) -> bool {
        self.changed_routes.is_new(route)
    }

    /// Returns the routes in `scope`, without the candidate and those that are public by convention.
    pub fn list_siblings(&self, scope: Scope) -> Vec<Rc<Route>> {
        let Candidate { route, declaration, .. } = self.candidate;
        let declarations = self.table.list_declarations(&route.location.path);
        let declarations = declarations.iter().filter(|other| scope > Scope::Group || other.group == declaration.group);
        let mut siblings: Vec<_> = declarations.map(|other| self.table.resolve_route(other)).collect();
        if scope > Scope::File {
            siblings.extend_from_slice(self.other_routes.get_or_init(|| self.load_other_routes()));
        }

        let get_handler_path = |route: &Route| route.handler.as_ref().map(|handler| handler.path.clone());
        siblings.retain(|sibling| {
            let is_in_scope = match scope {
                Scope::Group => get_handler_path(sibling) == get_handler_path(route),
                Scope::Resource => get_resource(route).is_some() && get_resource(sibling) == get_resource(route),
                Scope::Directory => get_directory(&sibling.location.path) == get_directory(&route.location.path),
                Scope::File | Scope::Application => true,
            };
            let is_same = Rc::ptr_eq(sibling, route) || sibling.handler.is_some() && sibling.handler == route.handler;
            is_in_scope && !is_same && !is_public_by_convention(sibling)
        });
        siblings
    }

    /// Returns the routes in the candidate's file that have its handler and method and are not new.
    pub fn list_existing_aliases(&self) -> Vec<Rc<Route>> {
        let route = &self.candidate.route;
        let declarations = self.table.list_declarations(&route.location.path);
        let is_alias = |other: &Rc<Route>| {
            other.handler.is_some()
                && other.handler == route.handler
                && other.method == route.method
                && !self.is_new(other)
        };
        declarations.iter().map(|other| self.table.resolve_route(other)).filter(is_alias).collect()
    }

    fn load_other_routes(&self) -> Vec<Rc<Route>> {
        let route = &self.candidate.route;
        let mut paths = self.table.list_route_files(&route.location.path);
        paths.retain(|path| **path != *route.location.path);
        // The files that are named after the resource, or after administration, are the likeliest to be comparable.
        let resource = get_resource(route).map(|resource| resource.trim_end_matches('s'));
        let is_privileged = super::intent::is_privileged(route);
        paths.sort_by_cached_key(|path| {
            let path = path.to_lowercase();
            !(resource.is_some_and(|resource| path.contains(resource)) || is_privileged && path.contains("admin"))
        });

        let declarations = paths.iter().map(|path| self.table.list_declarations(path)).take(MAX_FILES);
        let declarations = declarations
            .flat_map(|declarations| Vec::from_iter(declarations.iter().take(MAX_ROUTES_PER_FILE).cloned()));
        declarations.take(MAX_ROUTES).map(|declaration| self.table.resolve_route(&declaration)).collect()
    }
}

/// Returns the first segment of the path of `route` that is not `api`, a version or a parameter.
pub fn get_resource(route: &Route) -> Option<&str> {
    super::intent::list_literal_segments(&route.path).next().and_then(|segment| segment.split('.').next())
}
