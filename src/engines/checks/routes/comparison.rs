//! Compares the protection of a route with that of its siblings.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::candidates::Candidate;
use super::evidence::{Convention, is_permission_check, is_strong_evidence, may_read_shared_records};
use super::intent::{
    get_operation, has_admin_path, is_bulk_deletion, is_privileged, is_public_by_convention, is_self_service,
    may_be_static_page,
};
use super::siblings::{Scope, SiblingFinder};
use crate::analysis::routes::{Guard, GuardLevel, GuardOrigin, Location, Route, Term};

/// For the routes of the same class, router, file or resource.
const NEAR_THRESHOLD: Threshold = Threshold { min_count: 2, min_percentage: 75 };
/// For the routes of a directory or an application.
const WIDE_THRESHOLD: Threshold = Threshold { min_count: 4, min_percentage: 85 };
/// For an anonymous route that deletes in bulk or grants a privilege.
const DANGEROUS_THRESHOLD: Threshold = Threshold { min_count: 2, min_percentage: 50 };
/// For near routes that are mixed enough to leave the decision to the same operation on other resources.
const MIXED_THRESHOLD: Threshold = Threshold { min_count: 2, min_percentage: 40 };
/// For the application's administrative routes, of which there may be only one.
const PRIVILEGE_THRESHOLD: Threshold = Threshold { min_count: 1, min_percentage: 75 };
const OWNERSHIP_THRESHOLD: Threshold = Threshold { min_count: 2, min_percentage: 85 };
/// For a check in the body to count as depending on a declared guard.
const DEPENDENCY_THRESHOLD: Threshold = Threshold { min_count: 1, min_percentage: 70 };

/// How many siblings must have a protection for it to be a convention.
#[derive(Clone, Copy)]
struct Threshold {
    min_count: usize,
    min_percentage: usize,
}

impl Threshold {
    fn is_met(self, count: usize, total_count: usize) -> bool {
        count >= self.min_count && count * 100 >= total_count * self.min_percentage
    }
}

/// A protection that a route lacks.
pub struct Gap {
    pub rule_id: &'static str,
    pub message: String,
    /// The code to report, if it is more specific than the handler.
    pub location: Option<Location>,
    /// The siblings that have the protection, each with a description of it.
    pub siblings: Vec<(Rc<Route>, String)>,
    /// True if the protection is often omitted on purpose, so that the finding is a note.
    pub is_uncertain: bool,
}

pub fn find_guard_gap(candidate: &Candidate<'_>, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    let route = &*candidate.route;
    let is_weakened = |previous: &Rc<Route>| find_stricter_guard(route, previous, false).is_some();
    if !candidate.previous.as_ref().is_none_or(is_weakened) || is_public_by_convention(route) {
        return None;
    }
    // Another path to a handler that is already reachable with these guards exposes nothing new.
    if candidate.previous.is_none()
        && finder.list_existing_aliases().iter().any(|alias| !is_weakened(alias))
        && !has_admin_path(route)
    {
        return None;
    }
    find_convention_gap(route, finder).or_else(|| find_privilege_gap(route, finder))
}

/// Compares `route` with the most specific scope that has enough routes of its kind.
fn find_convention_gap(route: &Route, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    let is_anonymous_write = route.guards.is_empty() && route.is_state_changing();
    let is_dangerous = is_anonymous_write && is_privileged(route);
    // An explicit exemption on a read states the author's intent, so only its own class or router contradicts it.
    let is_declared_public = route.exemption.is_some() && !route.is_state_changing();

    for scope in Scope::ALL.into_iter().filter(|scope| !is_declared_public || *scope == Scope::Group) {
        let mut siblings = finder.list_siblings(scope);
        // New routes show a convention only together, and an anonymous one is no precedent for an anonymous write.
        let has_established_routes =
            siblings.iter().filter(|sibling| !finder.is_new(sibling)).count() >= NEAR_THRESHOLD.min_count;
        siblings.retain(|sibling| {
            let is_precedent = if is_anonymous_write { !sibling.guards.is_empty() } else { !has_established_routes };
            !finder.is_new(sibling) || scope <= Scope::File && is_precedent
        });
        let mut similar = siblings.clone();
        similar.retain(|sibling| sibling.is_state_changing() == route.is_state_changing());

        let is_near = scope <= Scope::Resource && !may_be_static_page(route) || is_anonymous_write;
        let threshold = match (is_dangerous, is_near) {
            (true, _) => DANGEROUS_THRESHOLD,
            (false, true) => NEAR_THRESHOLD,
            (false, false) => WIDE_THRESHOLD,
        };
        let is_decisive = similar.len() >= if scope <= Scope::Resource { NEAR_THRESHOLD } else { threshold }.min_count;
        if let Some(gap) = compare_guards(route, scope, if is_decisive { &similar } else { &siblings }, threshold) {
            return Some(gap);
        }
        // Unguarded siblings do not excuse the most dangerous routes.
        if is_decisive && !is_dangerous {
            let is_mixed = !is_declared_public && compare_guards(route, scope, &siblings, MIXED_THRESHOLD).is_some();
            return is_mixed.then(|| find_operation_gap(route, finder))?;
        }
    }
    None
}

/// Compares `route` with the routes that perform the same operation on other resources.
fn find_operation_gap(route: &Route, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    let operation = get_operation(route)?;
    let mut siblings = finder.list_siblings(Scope::Application);
    siblings.retain(|sibling| !finder.is_new(sibling) && get_operation(sibling).as_ref() == Some(&operation));
    compare_guards(route, Scope::Application, &siblings, WIDE_THRESHOLD)
}

fn compare_guards(route: &Route, scope: Scope, siblings: &[Rc<Route>], threshold: Threshold) -> Option<Gap> {
    let stricter = list_stricter_siblings(route, siblings);
    threshold
        .is_met(stricter.len(), siblings.len())
        .then(|| describe_guard_gap(route, scope, &stricter, siblings.len()))
}

/// Compares a privileged route that requires no permission with the application's administrative routes.
fn find_privilege_gap(route: &Route, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    if !is_privileged(route) {
        return None;
    }
    let mut siblings = finder.list_siblings(Scope::Application);
    let has_privileged_effect = route.behavior.grants_privilege || is_bulk_deletion(route);
    let is_restricted = |sibling: &Route| sibling.guards.iter().any(|guard| guard.level == GuardLevel::Admin);
    siblings.retain(|sibling| {
        !finder.is_new(sibling)
            && (has_admin_path(sibling) || has_privileged_effect && (is_privileged(sibling) || is_restricted(sibling)))
    });

    let has_own_permission = route.guards.iter().any(|guard| {
        guard.level > GuardLevel::Login
            && (guard.origin >= GuardOrigin::Handler || !siblings.iter().all(|sibling| sibling.has_guard(guard)))
    });
    let mut stricter = list_stricter_siblings(route, &siblings);
    stricter.retain(|(_, guard)| guard.level > GuardLevel::Login);
    let is_convention = PRIVILEGE_THRESHOLD.is_met(stricter.len(), siblings.len());
    (is_convention && !has_own_permission)
        .then(|| describe_guard_gap(route, Scope::Application, &stricter, siblings.len()))
}

fn list_stricter_siblings<'r>(route: &Route, siblings: &'r [Rc<Route>]) -> Vec<(&'r Rc<Route>, &'r Guard)> {
    // A permission check that accompanies a declared guard in other routes depends on it, and does not replace it.
    let checked_siblings = || siblings.iter().filter(|sibling| sibling.guards.iter().any(is_permission_check));
    let has_other_declared_guard = |sibling: &&Rc<Route>| {
        sibling.guards.iter().any(|guard| guard.origin != GuardOrigin::Body && !route.has_guard(guard))
    };
    let dependent_count = checked_siblings().filter(has_other_declared_guard).count();
    let are_checks_dependent = DEPENDENCY_THRESHOLD.is_met(dependent_count, checked_siblings().count());

    let find_guard =
        |sibling: &'r Rc<Route>| Some((sibling, find_stricter_guard(route, sibling, are_checks_dependent)?));
    siblings.iter().filter_map(find_guard).collect()
}

/// Returns the strongest guard of `sibling` that `route` neither has nor replaces with another.
///
/// If `are_checks_dependent`, a permission check in the body of `route` does not replace a declared guard.
fn find_stricter_guard<'r>(route: &Route, sibling: &'r Route, are_checks_dependent: bool) -> Option<&'r Guard> {
    let replaces = |own: &Guard, guard: &Guard| match (own.origin, own.level) {
        (GuardOrigin::Global, GuardLevel::Admin) => true,
        // An inherited filter may only load the user, so it counts only where the sibling lacks it.
        (origin, GuardLevel::Login) => {
            guard.level == GuardLevel::Login && (origin != GuardOrigin::Class || !sibling.has_guard(own))
        }
        (GuardOrigin::Body, _) => guard.origin == GuardOrigin::Body || !are_checks_dependent && !sibling.has_guard(own),
        // Roles and permissions are not ordered, so any one may stand for another.
        _ => !sibling.has_guard(own) || guard.origin == GuardOrigin::Body && own.origin != GuardOrigin::Class,
    };
    let needs_no_permission = is_self_service(route) && !route.guards.is_empty();
    let is_missing = |guard: &&Guard| {
        (route.handler.is_some() || guard.origin <= GuardOrigin::Router)
            && !(needs_no_permission && guard.level > GuardLevel::Login)
            && !route.guards.iter().any(|own| own.is_same(guard) || replaces(own, guard))
    };
    sibling.guards.iter().filter(is_missing).rev().max_by_key(|guard| (guard.origin != GuardOrigin::Body, guard.level))
}

fn describe_guard_gap(route: &Route, scope: Scope, stricter: &[(&Rc<Route>, &Guard)], sibling_count: usize) -> Gap {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    stricter.iter().for_each(|(_, guard)| *counts.entry(&guard.name).or_default() += 1);
    let (name, count) = counts.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default();

    let problem = match (&route.exemption, route.guards.is_empty()) {
        (Some(marker), _) => format!("is exempted by `{marker}`"),
        (None, true) => "has no guard".to_owned(),
        (None, false) => "lacks a guard".to_owned(),
    };
    let example = if count == stricter.len() { "" } else { "a guard such as " };
    let message = format!(
        "`{route}` {problem}, while {} of {sibling_count} comparable routes have {example}`{name}`.",
        stricter.len()
    );
    let mut siblings: Vec<_> =
        stricter.iter().map(|(sibling, guard)| (Rc::clone(sibling), format!("`{}`", guard.name))).collect();
    siblings.sort_by_key(|(_, description)| !description.contains(name));

    let level =
        stricter.iter().find(|(_, guard)| guard.name == name).map_or(GuardLevel::Login, |(_, guard)| guard.level);
    let convention = Convention { scope, level, is_unanimous: stricter.len() == sibling_count };
    let is_uncertain = !is_strong_evidence(route, &convention);
    Gap { rule_id: "missing-route-guard", message, location: None, siblings, is_uncertain }
}

/// Finds a lookup by id that ignores the caller, where the siblings that query the same records restrict them.
pub fn find_ownership_gap(candidate: &Candidate<'_>, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    let route = &*candidate.route;
    let is_restricted = |route: &Route| route.behavior.uses_identity || route.guards.iter().any(is_permission_check);
    let was_unrestricted = candidate
        .previous
        .as_ref()
        .is_some_and(|previous| !is_restricted(previous) && !previous.behavior.lookups.is_empty());
    if route.behavior.lookups.is_empty()
        || is_restricted(route)
        || was_unrestricted
        || route.exemption.is_some()
        || is_public_by_convention(route)
    {
        return None;
    }

    for scope in [Scope::File, Scope::Application] {
        let siblings = finder.list_siblings(scope);
        for lookup in &route.behavior.lookups {
            let has_same_subject = |sibling: &&Rc<Route>| {
                sibling.behavior.lookups.iter().any(|other| !other.subjects.is_disjoint(&lookup.subjects))
            };
            let comparable: Vec<_> = siblings
                .iter()
                .filter(has_same_subject)
                .filter(|sibling| !finder.is_new(sibling) || is_restricted(sibling))
                .collect();
            // A permission that the siblings lack may entitle the caller to every record.
            let has_extra_permission = |sibling: &Route| {
                route.guards.iter().any(|guard| {
                    guard.level > GuardLevel::Login && (guard.level == GuardLevel::Admin || !sibling.has_guard(guard))
                })
            };
            let restricted: Vec<_> = comparable
                .iter()
                .filter(|sibling| sibling.behavior.uses_identity && !has_extra_permission(sibling))
                .collect();
            if OWNERSHIP_THRESHOLD.is_met(restricted.len(), comparable.len()) {
                let message = format!(
                    "`{route}` looks up a record by id without regard to the caller, while {} of {} routes that query the same records restrict them to the caller.",
                    restricted.len(),
                    comparable.len()
                );
                let is_uncertain = may_read_shared_records(route, restricted.len(), comparable.len());
                let siblings = restricted
                    .into_iter()
                    .map(|sibling| (Rc::clone(sibling), "an ownership filter".to_owned()))
                    .collect();
                return Some(Gap {
                    rule_id: "missing-ownership-filter",
                    message,
                    location: Some(lookup.location.clone()),
                    siblings,
                    is_uncertain,
                });
            }
            if comparable.len() >= OWNERSHIP_THRESHOLD.min_count {
                return None;
            }
        }
    }
    None
}

/// Finds a new CSRF exemption on a state-changing route that a session cookie authenticates.
pub fn find_csrf_gap(candidate: &Candidate<'_>, finder: &SiblingFinder<'_, '_>) -> Option<Gap> {
    let route = &*candidate.route;
    let marker = route.csrf_exemption.as_ref()?;
    let was_exempt = candidate.previous.as_ref().is_some_and(|previous| previous.csrf_exemption.is_some());
    let uses_token = route.guards.iter().any(|guard| Term::Token.matches_name(&guard.name));
    let uses_session =
        route.guards.iter().any(|guard| guard.origin != GuardOrigin::Body) || route.behavior.uses_identity;
    if was_exempt || uses_token || !uses_session || !route.is_state_changing() || is_public_by_convention(route) {
        return None;
    }

    let mut siblings = finder.list_siblings(Scope::Group);
    siblings.retain(|sibling| sibling.is_state_changing() && !finder.is_new(sibling));
    let (exempt, protected): (Vec<_>, Vec<_>) =
        siblings.into_iter().partition(|sibling| sibling.csrf_exemption.is_some());
    let is_convention = candidate.previous.is_none() && exempt.len() > protected.len();
    (!is_convention).then(|| Gap {
        rule_id: "disabled-csrf-protection",
        message: format!("`{route}` changes state for a signed-in user, and `{marker}` turns off its CSRF protection."),
        location: None,
        siblings: protected.into_iter().map(|sibling| (sibling, "CSRF protection".to_owned())).collect(),
        is_uncertain: false,
    })
}
