//! Finds the routes that a change adds, and those whose protection it may weaken.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::analysis::routes::{Declaration, Location, Route, RouteTable, Term};
use crate::change::{Change, FileChange};
use crate::verdict::{LineRange, Side};

/// The number of routes that are examined in one change.
const MAX_CANDIDATES: usize = 500;

pub struct Candidate<'a> {
    pub declaration: Declaration<'a>,
    pub route: Rc<Route>,
    /// The same route on base, if it is not new.
    pub previous: Option<Rc<Route>>,
}

pub struct ChangedRoutes<'a>(Vec<Candidate<'a>>);

impl<'a> ChangedRoutes<'a> {
    /// `files` are the source files of the product that `change` edits.
    pub fn find(change: &Change, files: &[&FileChange], base: &RouteTable<'a>, head: &RouteTable<'a>) -> Self {
        let mut touched = BTreeMap::new();
        for file in files.iter().filter(|file| file.get_text(Side::Head).is_some()) {
            for declaration in list_touched_declarations(file, head) {
                let Location { path, lines } = declaration.get_location();
                touched.insert((path, lines, declaration.method, declaration.handler_name.clone()), declaration);
            }
        }
        if touched.is_empty() {
            return Self(Vec::new());
        }

        let mut paths: Vec<&str> = files.iter().map(|file| file.get_path_on(Side::Base)).collect();
        paths.extend(touched.keys().map(|(path, ..)| &**path).filter(|path| change.find_file(path).is_none()));
        paths.dedup();
        let base_declarations: Vec<_> = paths.iter().flat_map(|path| base.list_declarations(path).to_vec()).collect();

        let build_candidate = |declaration: &Declaration<'a>| {
            let counterpart = find_counterpart(change, head, declaration, &base_declarations);
            let previous = counterpart.map(|counterpart| base.resolve_route(counterpart));
            Candidate { declaration: declaration.clone(), route: head.resolve_route(declaration), previous }
        };
        Self(touched.values().take(MAX_CANDIDATES).map(build_candidate).collect())
    }

    pub fn list_candidates(&self) -> &[Candidate<'a>] {
        &self.0
    }

    pub fn is_new(&self, route: &Rc<Route>) -> bool {
        self.0.iter().any(|candidate| candidate.previous.is_none() && Rc::ptr_eq(&candidate.route, route))
    }
}

/// Returns the declarations on head that the edits of `file` may add or weaken.
fn list_touched_declarations<'a>(file: &FileChange, head: &RouteTable<'a>) -> Vec<Declaration<'a>> {
    let is_edited = |location: &Location| {
        let lines = location.lines;
        file.get_hunks()
            .iter()
            .any(|hunk| hunk.added.start <= lines.end && lines.start < hunk.added.end.max(hunk.added.start + 1))
    };
    let weakening_lines = LazyCell::new(|| list_weakening_lines(file));
    let mut declarations = head.list_declarations(&file.path).to_vec();
    let has_own_routes = !declarations.is_empty();

    // An edit outside every route, such as a new skip or removed middleware, can weaken all of them.
    let is_shared = |line: &LineRange| declarations.iter().all(|own| !own.get_location().lines.overlaps(*line));
    if has_own_routes && !weakening_lines.iter().any(is_shared) {
        declarations.retain(|declaration| is_edited(&declaration.get_location()));
    }

    let is_affected = |handler: &Location| {
        let may_apply =
            |line: &LineRange| line.start <= handler.lines.end && (!has_own_routes || line.overlaps(handler.lines));
        file.changes_lines(Side::Head, LineRange::from_line(handler.lines.start))
            || weakening_lines.iter().any(may_apply)
    };
    declarations.extend(head.find_foreign_declarations(&file.path, is_affected));
    declarations
}

/// Returns the first line on head of each hunk of `file` that may remove a guard or add an exemption.
fn list_weakening_lines(file: &FileChange) -> Vec<LineRange> {
    let Some((base_text, head_text)) = file.get_text(Side::Base).zip(file.get_text(Side::Head)) else {
        return Vec::new();
    };
    let [base_lines, head_lines] = [base_text, head_text].map(|text| Vec::from_iter(text.lines()));
    let has_term = |lines: &[&str], range: &Range<u32>, terms: &[Term]| {
        let mut changed_lines = lines.iter().skip(range.start.saturating_sub(1) as usize).take(range.len());
        changed_lines.any(|line| terms.iter().any(|term| term.matches_name(line)))
    };
    let hunks = file.get_hunks().iter().filter(|hunk| {
        has_term(&base_lines, &hunk.removed, &[Term::AccessControl])
            || has_term(&head_lines, &hunk.added, &[Term::Exemption, Term::Csrf, Term::Skip])
    });
    hunks.map(|hunk| LineRange::from_line(hunk.added.start.max(1))).collect()
}

/// Returns the declaration on base that `declaration` continues: with the same path or handler, in any changed file.
fn find_counterpart<'d, 'a>(
    change: &Change,
    head: &RouteTable<'a>,
    declaration: &Declaration<'a>,
    base_declarations: &'d [Declaration<'a>],
) -> Option<&'d Declaration<'a>> {
    let path = declaration.get_location().path;
    let base_path = change.find_file(&path).map_or(&*path, |file| file.get_path_on(Side::Base));
    let is_same = |left: &Declaration<'a>, right: &Declaration<'a>| {
        left.method == right.method && left.path == right.path && left.handler_name == right.handler_name
    };
    let is_in_same_file = |old: &&Declaration<'a>| *old.get_location().path == *base_path;
    let is_gone =
        |old: &&Declaration<'a>| !head.list_declarations(&old.get_location().path).iter().any(|new| is_same(old, new));
    let is_renamed = |old: &&Declaration<'a>| {
        let has_same_handler = !old.handler_name.is_empty() && old.handler_name == declaration.handler_name;
        let has_same_path = old.path == declaration.path && old.method == declaration.method;
        // A move between routers can shift a prefix from the mount point into the path.
        let is_suffix = |path: &str, suffix: &str| suffix.len() > 1 && path.ends_with(suffix);
        let has_shifted_prefix = old.method == declaration.method
            && (is_suffix(&old.path, &declaration.path) || is_suffix(&declaration.path, &old.path));
        has_same_handler && (has_same_path || has_shifted_prefix || is_in_same_file(old))
            || has_same_path && (old.path.len() > 1 || is_in_same_file(old))
    };

    // Of several routes with one key, such as `GET /` on two routers, the one in the same position is the counterpart.
    let namesakes = head.list_declarations(&path);
    let is_earlier = |new: &&Declaration<'a>| {
        is_same(new, declaration) && new.get_location().lines < declaration.get_location().lines
    };
    let position = namesakes.iter().filter(is_earlier).count();
    let unchanged =
        base_declarations.iter().filter(is_in_same_file).filter(|old| is_same(old, declaration)).nth(position);
    unchanged.or_else(|| base_declarations.iter().filter(is_renamed).find(is_gone))
}
