//! Reads what a route is for from its path, its handler's name and its behavior.

use crate::analysis::routes::{Behavior, Method, Route, Term, split_words};

/// The names of path parameters that are themselves the credential.
const SECRET_PARAMETERS: [&str; 4] = ["token", "secret", "signature", "signed"];

/// Yields the segments of `path` that are not `api`, a version or a parameter.
pub fn list_literal_segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_version = |segment: &str| segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    path.split('/')
        .filter(move |segment| !matches!(*segment, "" | "api") && !is_version(segment) && !is_parameter(segment))
}

fn is_parameter(segment: &str) -> bool {
    segment.contains([':', '{', '<', '[', '*', '('])
}

/// Returns true for a login, sign-up, health or webhook route, or another that is public in most applications.
pub fn is_public_by_convention(route: &Route) -> bool {
    if route.behavior.verifies_signature {
        return true;
    }
    if is_privileged(route) && route.is_state_changing() && !route.path.contains("login") {
        return false;
    }
    let segments: Vec<String> = list_literal_segments(&route.path).map(split_words).collect();
    let last_segment = segments.last().map_or("", String::as_str);
    let last_segments = segments[segments.len().saturating_sub(2)..].join(" ");
    let handler_words = split_words(&route.handler_name);
    let has_parameter = route.path.split('/').any(is_parameter);
    let has_secret = route.path.split('/').any(|segment| {
        is_parameter(segment)
            && split_words(segment)
                .split(' ')
                .next_back()
                .is_some_and(|word| SECRET_PARAMETERS.contains(&word) || word == "key" && !route.is_state_changing())
    });

    // `DELETE /webhooks/1` manages a webhook, and `POST /webhooks/stripe` receives one.
    let is_management = matches!(route.method, Method::Put | Method::Patch | Method::Delete);
    let is_endpoint =
        [last_segment, &last_segments, &handler_words].iter().any(|words| Term::PublicEndpoint.matches(words));
    let is_under_prefix = segments.len() > 1 && Term::PublicPrefix.matches(&segments[0]) && !has_parameter;
    let is_public_read = !route.is_state_changing()
        && (Term::PublicRead.matches(last_segment)
            && (!segments.is_empty() || route.handler_name.is_empty() && !has_parameter)
            || !handler_words.is_empty() && Term::PublicRead.matches(&handler_words));
    has_secret
        || is_endpoint && !(is_management && has_parameter)
        || is_under_prefix && !is_management
        || is_public_read
}

/// Returns what `route` does, whatever its resource: the first word of its handler's name, or else its method.
pub fn get_operation(route: &Route) -> Option<String> {
    let handler_words = split_words(route.handler_name.rsplit('.').next()?);
    let verb = handler_words.split(' ').next().filter(|verb| !verb.is_empty());
    match route.method {
        Method::Delete => Some("delete".to_owned()),
        _ => verb.map(|verb| if matches!(verb, "remove" | "destroy") { "delete" } else { verb }.to_owned()),
    }
}

/// Returns true for a read that takes no parameter, runs no query and ignores the caller.
pub fn may_be_static_page(route: &Route) -> bool {
    let Behavior { lookups, queries_records, uses_identity, .. } = &route.behavior;
    let takes_input =
        *uses_identity || *queries_records || !lookups.is_empty() || route.path.split('/').any(is_parameter);
    !takes_input && !route.is_state_changing() && !has_admin_path(route)
}

pub fn has_admin_path(route: &Route) -> bool {
    list_literal_segments(&route.path).any(|segment| Term::Admin.matches_name(segment))
}

/// Returns true if `route` grants a privilege, deletes in bulk or is under an administrative path.
pub fn is_privileged(route: &Route) -> bool {
    route.behavior.grants_privilege || is_bulk_deletion(route) || has_admin_path(route)
}

pub fn is_bulk_deletion(route: &Route) -> bool {
    let is_destructive = [&route.path, &route.handler_name].iter().any(|name| Term::Destructive.matches_name(name));
    (route.behavior.deletes_all || is_destructive && route.method != Method::Get) && !route.behavior.uses_identity
}

/// Returns true if `route` acts on the caller's own account, so that a login is enough.
pub fn is_self_service(route: &Route) -> bool {
    !is_privileged(route) && [&route.path, &route.handler_name].iter().any(|name| Term::SelfService.matches_name(name))
}
