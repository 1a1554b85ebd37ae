//! Collects the guards that an application's configuration applies to many routes.

use std::rc::Rc;
use std::sync::Arc;

use regex::Regex;

use super::files::FileRef;
use super::guards::find_level;
use super::model::{GlobalSetting, Term, list_identifiers, list_quoted_texts, split_words};
use super::route::{Guard, GuardOrigin, Route};
use super::table::{RouteTable, memoize};
use crate::paths::count_shared_directories;

/// One match of a [`GlobalSetting`].
pub(super) struct GlobalRule {
    setting: &'static GlobalSetting,
    file_path: Arc<str>,
    /// Patterns of the paths that it covers. If empty, it covers every path.
    patterns: Vec<String>,
    /// `None` if the rule makes the paths public.
    guard: Option<Guard>,
}

impl<'a> RouteTable<'a> {
    pub(super) fn add_global_guards(&self, file: FileRef<'a>, route: &mut Route) {
        let rules = memoize(&self.global_rules, file.source.language.get_family(), || self.find_global_rules(file));
        for setting in &file.framework.globals {
            if setting.only.as_ref().is_some_and(|only| !route.traits.iter().any(|name| only.matches_word(name))) {
                continue;
            }
            // A repository may hold several applications, each with its own configuration.
            let get_proximity = |rule: &GlobalRule| count_shared_directories(&rule.file_path, &file.source.path);
            let own_rules = || rules.iter().filter(|rule| std::ptr::eq(rule.setting, setting));
            let max_proximity = own_rules().map(get_proximity).max();
            let mut nearest_rules = own_rules().filter(|rule| Some(get_proximity(rule)) == max_proximity);

            let covers_route = |rule: &&GlobalRule| {
                rule.patterns.is_empty() || rule.patterns.iter().any(|pattern| matches_path(pattern, &route.path))
            };
            match nearest_rules.find(covers_route).map(|rule| &rule.guard) {
                Some(Some(guard)) => route.add_guard(guard.clone()),
                Some(None) if route.guards.is_empty() => route.exemption = Some("the security configuration".into()),
                _ => {}
            }
        }
    }

    fn find_global_rules(&self, file: FileRef<'a>) -> Rc<[GlobalRule]> {
        let mut rules = Vec::new();
        for setting in &file.framework.globals {
            let search_keyword = |keyword| self.tree.find_files_with_word(file.source.language, keyword);
            let mut texts: Vec<_> = setting.keywords.split_whitespace().flat_map(search_keyword).collect();
            let named_paths = setting.file_names.split_whitespace().flat_map(|name| self.tree.find_files_named(name));
            texts.extend(named_paths.filter_map(|path| Some((path.as_str().into(), self.tree.read_text(&path)?))));
            let Some(regex) = texts.first().and_then(|_| Regex::new(&setting.pattern).ok()) else { continue };

            for (file_path, text) in &texts {
                for captures in regex.captures_iter(text) {
                    let [paths, guard] = ["paths", "guard"].map(|name| captures.name(name).map(|group| group.as_str()));
                    let mut patterns: Vec<_> =
                        list_quoted_texts(paths.unwrap_or_default()).map(str::to_owned).collect();
                    // An unquoted value is a pattern, or a constant that matches nothing.
                    patterns.extend(paths.filter(|_| patterns.is_empty()).map(|paths| paths.trim().to_owned()));
                    let guard = parse_guard(guard.unwrap_or_default());
                    rules.push(GlobalRule { setting, file_path: Arc::clone(file_path), patterns, guard });
                }
            }
        }
        rules.into()
    }
}

fn parse_guard(text: &str) -> Option<Guard> {
    let names = list_identifiers(text).filter(|name| !Term::Exemption.matches_name(name) && *name != "permissions");
    let (level, name) = names.filter_map(|name| Some((find_level(&split_words(name))?, name))).max()?;
    Some(Guard { name: name.to_owned(), level, origin: GuardOrigin::Global })
}

/// Returns true if `path` matches `pattern`, which is a glob or, if it starts with `^`, a prefix.
fn matches_path(pattern: &str, path: &str) -> bool {
    if let Some(prefix) = pattern.strip_prefix('^') {
        return path.starts_with(prefix.trim_end_matches('$'));
    }
    let mut segments = path.split('/').filter(|segment| !segment.is_empty());
    for expected in pattern.split('/').filter(|segment| !segment.is_empty()) {
        if expected == "**" || expected.starts_with(':') && expected.ends_with('*') {
            return !pattern.contains('.');
        }
        if segments.next().is_none_or(|segment| segment != expected && expected != "*" && !expected.starts_with('{')) {
            return false;
        }
    }
    segments.next().is_none()
}
