//! Divides a file into routes, functions and types, and lists the guards that each one uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::routes::{find_routes, get_last_segment, is_middleware_name};
use crate::analysis::index::{Feature, SourceFile};
use crate::analysis::ir::Span;
use crate::change::FileChange;
use crate::engines::checks::rule::RemovalPattern;
use crate::syntax::node::Node;
use crate::syntax::{ParsedFile, walk_tree};
use crate::verdict::{LineRange, Side};

/// Lowercase substrings that mark a branch which rejects a request.
const REJECTION_MARKERS: &str = "401 403 404 forbid unauthori denied notfound not_found redirect permissionerror \
    die( die; exit; exit();";
/// The number of ancestors that are searched for a call such as `skip_before_action`.
const MAX_SKIP_CALL_DISTANCE: usize = 4;

/// The key is a route such as `get /users`, a symbol's name, or `""` for the whole file.
pub type RegionsByName<'p> = BTreeMap<String, Region<'p>>;

/// A route, a function, a type or the whole file.
pub struct Region<'p> {
    pub lines: LineRange,
    /// True if its guards also protect other regions.
    pub is_shared: bool,
    pub guards: Vec<GuardUse<'p>>,
    /// Every identifier on its changed lines.
    pub changed_identifiers: BTreeSet<&'p str>,
}

impl Region<'_> {
    fn new(lines: LineRange, is_shared: bool) -> Self {
        Self { lines, is_shared, guards: Vec::new(), changed_identifiers: BTreeSet::new() }
    }

    pub fn has_guard(&self, name: &str) -> bool {
        self.guards.iter().any(|guard| guard.name == name)
    }
}

/// One occurrence of a guard's name.
pub struct GuardUse<'p> {
    pub name: &'p str,
    pub line: u32,
    /// True if it is applied from outside the function body, as a decorator or middleware is.
    pub is_annotation: bool,
}

/// A route registration that encloses the current node.
struct EnclosingRoute {
    depth: usize,
    name: String,
}

/// One side of a file. The IR lists its routes, and only the syntax tree locates every name.
pub struct LoadedFile {
    pub source: Arc<SourceFile>,
    pub parsed: Arc<ParsedFile>,
}

/// Returns the regions of `loaded`, which is one `side` of `file`.
pub fn collect_regions<'p>(
    pattern: &RemovalPattern,
    loaded: &'p LoadedFile,
    file: &FileChange,
    side: Side,
) -> RegionsByName<'p> {
    let parsed = &*loaded.parsed;
    let file_region = Region::new(Node::from_root(parsed).get_line_range(), true);
    let mut regions = RegionsByName::from([(String::new(), file_region)]);
    for symbol in parsed.get_symbols() {
        let is_shared = !symbol.is_function || is_middleware_name(get_last_segment(&symbol.name));
        regions.insert(symbol.name.clone(), Region::new(symbol.lines, is_shared));
    }

    let mut route_names = find_routes(&loaded.source);
    let mut ancestors: Vec<Node<'_>> = Vec::new();
    let mut routes: Vec<EnclosingRoute> = Vec::new();
    walk_tree(parsed.root(), |node, depth| {
        let node = Node::new(parsed, node);
        ancestors.truncate(depth);
        while routes.pop_if(|route| route.depth >= depth).is_some() {}

        if node.get_callee().is_some()
            && let Some(name) = route_names.remove(&Span::from(node))
            && !ancestors.iter().any(|ancestor| ancestor.is_decorator())
        {
            let is_shared = is_middleware_name(name.split(' ').next().unwrap_or_default());
            let region = regions.entry(name.clone()).or_insert_with(|| Region::new(node.get_line_range(), is_shared));
            // A route that leaves a guard's block loses the guard on its own line.
            let is_edited = file.changes_lines(side, LineRange::from_line(node.get_start_line()));
            for guard in ancestors.iter().filter_map(|ancestor| find_block_guard(pattern, *ancestor)) {
                let line = if is_edited { node } else { guard }.get_start_line();
                region.guards.push(GuardUse { name: guard.get_text(), line, is_annotation: true });
            }
            routes.push(EnclosingRoute { depth, name });
        }

        if node.has_kind(node.get_kinds().references) {
            let identifier = Identifier::new(parsed, node, &ancestors, routes.last());
            if let Some(region) = regions.get_mut(identifier.find_region_name()) {
                if file.changes_lines(side, LineRange::from_line(identifier.line)) {
                    region.changed_identifiers.insert(identifier.name);
                }
                if ancestors.last().and_then(|call| find_block_guard(pattern, *call)) == Some(node) {
                    region.is_shared = true;
                    region.guards.push(GuardUse { name: identifier.name, line: identifier.line, is_annotation: true });
                } else {
                    region.guards.extend(identifier.to_guard_use(pattern));
                }
            }
        }

        ancestors.push(node);
        !node.is_import() && !node.has_kind(node.get_kinds().markup)
    });
    regions
}

/// Returns the callee if `call` applies a guard to the routes in its lambda, as `authenticate { … }` does.
fn find_block_guard<'p>(pattern: &RemovalPattern, call: Node<'p>) -> Option<Node<'p>> {
    let has_lambdas = call.get_definition().features.contains(&Feature::TrailingLambdas);
    let callee =
        call.get_callee().filter(|callee| has_lambdas && callee.is_name() && call.get_field("block").is_some())?;
    [&pattern.names, &pattern.annotations].iter().any(|names| names.matches_word(callee.get_text())).then_some(callee)
}

/// An identifier node and its syntactic context.
struct Identifier<'a, 'p> {
    parsed: &'p ParsedFile,
    node: Node<'p>,
    name: &'p str,
    line: u32,
    /// From the root to the parent.
    ancestors: &'a [Node<'p>],
    route: Option<&'a EnclosingRoute>,
}

impl<'a, 'p> Identifier<'a, 'p> {
    fn new(
        parsed: &'p ParsedFile,
        node: Node<'p>,
        ancestors: &'a [Node<'p>],
        route: Option<&'a EnclosingRoute>,
    ) -> Self {
        let name = node.get_text().trim_matches([':', '!', '?']);
        Self { parsed, node, name, line: node.get_start_line(), ancestors, route }
    }

    /// Returns the innermost route, or else the enclosing or decorated symbol, or else `""`.
    fn find_region_name(&self) -> &str {
        if let Some(route) = self.route {
            return &route.name;
        }
        let decorator = self.ancestors.iter().rfind(|ancestor| ancestor.is_decorator());
        let symbol_line = decorator.map_or(self.line, |decorator| find_decorated_line(*decorator));
        self.parsed.find_symbol_at(symbol_line).map_or("", |symbol| &symbol.name)
    }

    /// Returns `None` unless `pattern` makes this name a guard in this position.
    fn to_guard_use(&self, pattern: &RemovalPattern) -> Option<GuardUse<'p>> {
        if !pattern.matches_word(self.name) || !self.is_active_reference() {
            return None;
        }
        let is_annotation = self.is_annotation();
        let parent = self.ancestors.last()?;
        let receiver = parent.get_field("object").or_else(|| parent.get_field("scope")).map_or("", Node::get_text);
        // Outside a list of middleware, a string is a message or a key.
        let is_guard = (is_annotation || !parent.is_string()) && pattern.names.matches_parts(&[receiver, self.name])
            || is_annotation && pattern.annotations.matches_word(self.name)
            || pattern.conditions.matches_word(self.name) && self.is_in_rejection_condition();
        is_guard.then_some(GuardUse { name: self.name, line: self.line, is_annotation })
    }

    /// Returns false for a definition, a destructured import, or an argument of a `skip_…` call.
    fn is_active_reference(&self) -> bool {
        let Some(parent) = self.ancestors.last() else { return false };
        let is_definition = parent.get_field("name") == Some(self.node)
            && !parent.is_decorator()
            && parent.get_callee().is_none()
            && parent.get_field("object").is_none()
            && parent.get_field("expression").is_none();
        let mut nearest_ancestors = self.ancestors.iter().rev().take(MAX_SKIP_CALL_DISTANCE);
        let is_skipped = nearest_ancestors.any(|ancestor| ancestor.get_text().starts_with("skip_"));
        let is_imported =
            self.ancestors.iter().any(|ancestor| ancestor.has_kind(ancestor.get_kinds().destructuring_imports));
        !is_definition && !is_skipped && !is_imported
    }

    /// Returns true if a decorator, parameter list, middleware call or route is nearer than any function body.
    fn is_annotation(&self) -> bool {
        let is_body = |node: &Node<'_>| node.has_kind(node.get_kinds().bodies);
        let first_depth = self.ancestors.iter().rposition(is_body).map_or(0, |body_depth| body_depth + 1);
        let applies_guard = |node: &Node<'_>| {
            node.is_decorator()
                || node.get_callee().is_some_and(|callee| is_middleware_name(get_last_segment(callee.get_text())))
                || node.has_kind(node.get_kinds().injecting_parameters)
        };
        self.ancestors[first_depth..].iter().any(applies_guard)
            || self.route.is_some_and(|route| route.depth >= first_depth)
    }

    fn is_in_rejection_condition(&self) -> bool {
        let rejects_request = |body: Node<'_>| {
            let code = body.get_text().to_lowercase();
            REJECTION_MARKERS.split(' ').any(|marker| code.contains(marker))
        };
        self.ancestors.iter().any(|branch| {
            let condition = branch.get_field("condition");
            let body = ["consequence", "body"].iter().find_map(|field| branch.get_field(field));
            condition.is_some_and(|condition| condition.get_byte_range().contains(&self.node.get_byte_range().start))
                && body.is_some_and(rejects_request)
                || branch.get_callee().is_some_and(|callee| matches!(callee.get_text(), "abort_if" | "abort_unless"))
        })
    }
}

/// Returns the first line of the declaration that `decorator` applies to.
fn find_decorated_line(decorator: Node<'_>) -> u32 {
    let mut siblings = std::iter::successors(Some(decorator), |node| node.get_next_sibling());
    let declaration = siblings.find(|sibling| !sibling.is_decorator() && !sibling.is_comment());
    declaration.unwrap_or(decorator).get_start_line()
}
