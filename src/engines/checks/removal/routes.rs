//! Recognizes the calls that register routes and middleware in web frameworks.

use rustc_hash::FxHashMap;

use crate::analysis::index::SourceFile;
use crate::analysis::ir::{Call, Kind, Span};
use crate::analysis::routes::Framework;

const MIDDLEWARE_NAMES: [&str; 7] = ["use", "all", "group", "wrap", "before", "configure", "dispatch"];
const MIDDLEWARE_SUBSTRINGS: &str =
    "middleware before_action before_filter before_request interceptor filterchain layer";

/// Returns a name such as `get /users` for the span of each call in `file` that registers a handler for a path.
pub fn find_routes(file: &SourceFile) -> FxHashMap<Span, String> {
    let mut routes = FxHashMap::default();
    for function in &file.ir.functions {
        function.walk(&mut |expression| {
            if let Kind::Call(call) = &expression.kind {
                routes.extend(
                    parse_route(file, call)
                        .or_else(|| parse_guarded_route(file, call))
                        .map(|name| (expression.span, name)),
                );
            }
        });
    }
    routes
}

/// Returns the route that `call` adds middleware to, as in `get("/a", view).name("a").middleware("auth")`.
fn parse_guarded_route(file: &SourceFile, call: &Call) -> Option<String> {
    let mut chain = std::iter::successors(Some(call), |call| match &call.callee.kind {
        Kind::Member(receiver, _) if let Kind::Call(inner) = &receiver.kind => Some(&**inner),
        _ => None,
    });
    matches!(&call.callee.kind, Kind::Member(_, name) if matches!(&**name, "middleware" | "RequireAuthorization"))
        .then_some(())?;
    chain.find_map(|inner| parse_route(file, inner))
}

fn parse_route(file: &SourceFile, call: &Call) -> Option<String> {
    let [path_argument, _handler, ..] = &call.arguments[..] else { return None };
    if path_argument.name.is_some() || !matches!(path_argument.value.kind, Kind::Text(_) | Kind::Concatenation(_)) {
        return None;
    }
    let path = file.get_text(path_argument.span).trim_matches(['"', '\'', '`']);
    let is_on_router = file.ir.list_name_parts(&call.callee).first() == Some(&"Route");
    if !path.contains('/') && !is_on_router || path.contains("//") {
        return None;
    }

    // The local name of a default import is only in the source.
    let callee_names = [file.ir.list_name_parts(&call.callee).pop()?, file.get_text(call.callee.span)];
    let framework = Framework::for_language(file.language)?;
    let method = callee_names.iter().find(|name| framework.is_routing_call(name))?;
    Some(format!("{} {path}", method.to_ascii_lowercase()))
}

/// Returns true if a function called `name` configures behavior for many routes.
pub fn is_middleware_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    MIDDLEWARE_NAMES.contains(&name.as_str()) || MIDDLEWARE_SUBSTRINGS.split(' ').any(|part| name.contains(part))
}

pub fn get_last_segment(qualified_name: &str) -> &str {
    qualified_name.rsplit(['.', ':']).next().unwrap_or(qualified_name).trim()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Language, ParsedFile};

    fn list_routes(path: &str, source: &str) -> Vec<(String, String)> {
        let parsed = ParsedFile::new(Language::from_path(path).unwrap(), source).unwrap();
        let file = SourceFile::new(path, &parsed);
        find_routes(&file).into_iter().map(|(span, name)| (name, file.get_text(span).to_owned())).collect()
    }

    #[test]
    fn a_route_has_the_span_of_its_call() {
        for (path, template, call, expected_name) in [
            ("a.py", "from django.urls import path\nurls = [CALL]\n", "path('a/', view)", "path a/"),
            ("a.js", "export default async (app) => { await CALL }", "app.get(`/${b}`, auth, view)", "get /${b}"),
            ("a.ts", "import route from 'r';\nCALL;", "route('/a', view)", "route /a"),
            ("a.go", "package a\nfunc f() { CALL }\n", "mux.HandleFunc(\"/a\", view)", "handlefunc /a"),
            ("A.java", "import static a.B.post; class A { void f() { CALL; } }", "post(\"/a\", view)", "post /a"),
            ("a.rs", "fn f() -> R { CALL.layer(b) }", "R::new().route(\"/a\", get(view))", "route /a"),
            ("a.rb", "class A < B\n  CALL\nend\n", "get '/a' do\n    view\n  end", "get /a"),
        ] {
            let routes = list_routes(path, &template.replace("CALL", call));
            assert_eq!(routes, [(expected_name.to_owned(), call.to_owned())], "{path}");
        }
    }

    #[test]
    fn a_request_or_a_lookup_is_not_a_route() {
        assert_eq!(list_routes("a.js", "a.get('/a'); b.get('https://b/c', d); e.get('f', g); h.get(i, j);"), []);
    }
}
