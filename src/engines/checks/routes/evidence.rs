//! Decides whether a missing guard is strong enough evidence of a defect to elevate.

use super::intent::{is_privileged, may_be_static_page};
use super::siblings::Scope;
use crate::analysis::routes::{Guard, GuardLevel, GuardOrigin, Route};

const MIN_SIBLINGS_WITH_GLOBAL_GUARD: usize = 3;

/// The guard that the siblings of a route have and the route lacks.
pub struct Convention {
    pub scope: Scope,
    /// The level of the missing guard that the most siblings have.
    pub level: GuardLevel,
    /// True if every sibling in `scope` has a guard that the route lacks.
    pub is_unanimous: bool,
}

/// Returns false if routes like `route` often omit the guard of `convention` on purpose.
pub fn is_strong_evidence(route: &Route, convention: &Convention) -> bool {
    if is_privileged(route) {
        return true;
    }
    let uses_identity = route.behavior.uses_identity;
    let lacks_login = route.guards.is_empty()
        || convention.level == GuardLevel::Login && route.guards.iter().all(is_permission_check);
    match (lacks_login, route.is_state_changing()) {
        (true, true) => true,
        (true, false) => {
            let expects_user = uses_identity && convention.scope == Scope::Group;
            route.exemption.is_none() && !may_be_static_page(route) && (convention.is_unanimous || expects_user)
        }
        // Permissions differ between resources, and a route that is scoped to the caller needs none.
        (false, true) => {
            let is_local =
                convention.scope == Scope::Group || convention.scope == Scope::File && convention.is_unanimous;
            is_local && !uses_identity && !route.guards.iter().any(is_permission_check)
        }
        // Applications commonly let every authenticated user read what only some may write.
        (false, false) => false,
    }
}

/// Returns true if `route` only reads, and the records that it looks up may be meant for every caller.
///
/// Of the `comparable_count` routes that query the same records, `restricted_count` filter them by the caller.
pub fn may_read_shared_records(route: &Route, restricted_count: usize, comparable_count: usize) -> bool {
    // A global guard says nothing about these records, so it needs more siblings as evidence.
    let implies_privacy =
        |guard: &Guard| guard.origin != GuardOrigin::Global || restricted_count >= MIN_SIBLINGS_WITH_GLOBAL_GUARD;
    !route.is_state_changing() && (restricted_count < comparable_count || !route.guards.iter().any(implies_privacy))
}

pub fn is_permission_check(guard: &Guard) -> bool {
    guard.origin == GuardOrigin::Body && guard.level > GuardLevel::Login
}
