//! The route table: the HTTP endpoints that a project declares, and the guards that run before each one.
//!
//! `declarations` finds the routes of one file. `routers`, `handlers` and `globals` collect a route's guards from the
//! routers that it is mounted on, from its handler, and from the application's configuration. `tribunal/languages/
//! routes.yaml` describes the frameworks, and `guards.yaml` the words by which guards are recognized.

mod actions;
mod behavior;
mod declarations;
mod files;
mod globals;
mod guards;
mod handlers;
mod model;
mod registrations;
mod resolve;
mod route;
mod routers;
mod table;

pub use self::declarations::Declaration;
pub use self::files::FileArena;
pub use self::model::{Framework, Term, split_words};
pub use self::route::{Behavior, Guard, GuardLevel, GuardOrigin, Location, Lookup, Method, Route, format_routes};
pub use self::table::RouteTable;
