//! Finds the callers of changed methods through receivers whose types the data flow solver infers.

mod changes;
mod edits;
mod evidence;
mod mentions;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use typed_arena::Arena;

pub use self::changes::{ChangedMethod, list_changed_methods};
use self::evidence::{Evidence, MethodJudge};
use self::mentions::{MemberAccess, MemberDeclaration, MemberMentions};
use super::callers::{BrokenCaller, is_mismatch_fatal};
use crate::analysis::index::{Codebase, Visibility, find_word, is_guard, is_same_language, is_vendored};
use crate::analysis::taint::TypeResolver;
use crate::analysis::template::TemplateSyntax;
use crate::syntax::Language;
use crate::syntax::node::Node;
use crate::verdict::{Coverage, Side};

/// The receivers of at most this many accesses are inferred for one method.
const MAX_ACCESSES_PER_METHOD: usize = 500;

/// Returns the broken uses of `methods` in their own files, in `mentioning_paths` and in templates.
pub fn find_method_callers(
    codebase: &Codebase,
    methods: &[&ChangedMethod],
    mentioning_paths: &[String],
    coverage: &mut Coverage,
) -> Vec<BrokenCaller> {
    if methods.is_empty() {
        return Vec::new();
    }
    let names: BTreeSet<&str> = methods.iter().map(|method| &*method.old.name).collect();
    let paths = list_searched_paths(codebase, methods, mentioning_paths, coverage);
    let tree = codebase.get_tree(Side::Head);
    let load_if_mentioning = |path: &&String| {
        let has_name = |text: &str| names.iter().any(|name| find_word(text, name).next().is_some());
        tree.read_text(path).is_some_and(|text| has_name(&text)) && tree.load_file(path).is_some()
    };
    let paths: Vec<_> = paths.par_iter().filter(load_if_mentioning).collect();

    let arena = Arena::new();
    let [mut base, mut head] = [Side::Base, Side::Head].map(|side| TypeResolver::new(codebase.get_tree(side), &arena));
    let mut mentions = MemberMentions::default();
    for file in paths.into_iter().filter_map(|path| head.load_file(path)) {
        mentions.add_file(file, &names);
    }
    for access in &mentions.accesses {
        head.watch_access(access.file, access.span, access.name);
    }

    let mut callers = Vec::new();
    for method in methods {
        let mut accesses: Vec<_> =
            mentions.accesses.iter().filter(|access| may_break(codebase, method, access)).collect();
        if accesses.is_empty() {
            continue;
        }
        if accesses.len() > MAX_ACCESSES_PER_METHOD {
            let name = &method.old.name;
            coverage.notices.push(format!(
                "The search for callers of `{name}` covered {MAX_ACCESSES_PER_METHOD} of {} uses.",
                accesses.len()
            ));
            accesses.sort_by_cached_key(|access| !access.file.source.contains(&method.old_owner.name));
            accesses.truncate(MAX_ACCESSES_PER_METHOD);
        }
        let is_namesake = |declaration: &&MemberDeclaration<'_>| {
            declaration.name == method.old.name
                && is_same_language(&declaration.file.path, &method.old.path)
                && !methods.iter().any(|changed| is_new_declaration(changed, declaration))
        };
        let namesakes = mentions.declarations.iter().filter(is_namesake).collect();
        let Some(mut judge) = MethodJudge::new(&codebase.change, [&mut base, &mut head], method, namesakes) else {
            continue;
        };

        for access in accesses {
            let Some(evidence) = judge.judge_access(access).filter(|_| !is_guarded(codebase, access)) else { continue };
            let path = access.file.path.to_string();
            callers.push(BrokenCaller {
                line: access.get_line(),
                cause: method.to_breaking_change(),
                is_fatal: method.new.as_ref().is_none_or(|new| is_mismatch_fatal(&new.signatures, &path)),
                is_certain: evidence == Evidence::Certain,
                path,
            });
        }
    }
    callers
}

/// Returns `mentioning_paths`, the files of `methods`, and the templates that mention one of `methods`.
fn list_searched_paths(
    codebase: &Codebase,
    methods: &[&ChangedMethod],
    mentioning_paths: &[String],
    coverage: &mut Coverage,
) -> Vec<String> {
    let change = &codebase.change;
    let own_files = methods.iter().filter_map(|method| change.find_file(&method.old.path));
    let mut paths: BTreeSet<_> =
        own_files.map(|file| file.path.clone()).chain(mentioning_paths.iter().cloned()).collect();

    let samples: BTreeMap<_, _> =
        methods.iter().map(|method| (method.old.path.rsplit('.').next(), &method.old.path)).collect();
    let is_selected = |path: &str| samples.values().any(|sample| is_rendered_by(path, sample)) && !is_vendored(path);
    let names: Vec<_> = methods.iter().map(|method| &*method.old.name).collect();
    match change.get_loaded_tree(Side::Head).search_lines(&names, is_selected) {
        Ok(lines) => paths.extend(lines.into_iter().map(|line| line.path)),
        Err(error) => coverage.concerns.push(format!("could not search templates for usages of changed code: {error}")),
    }
    paths.into_iter().collect()
}

/// Returns true if `path` may be a template that code in the language of `source_path` renders.
fn is_rendered_by(path: &str, source_path: &str) -> bool {
    TemplateSyntax::list_candidates(path).filter(|syntax| !syntax.is_component).any(|syntax| {
        Language::from_path(source_path).is_some_and(|language| syntax.rendered_by.contains(&language.get_family()))
    })
}

/// Returns true if the name, the file and the arguments of `access` fit a use of `method` that no longer works.
fn may_break(codebase: &Codebase, method: &ChangedMethod, access: &MemberAccess<'_>) -> bool {
    let (path, declaring_path) = (&access.file.path, &method.old.path);
    let is_visible = || match method.old.visibility {
        Visibility::Private => {
            codebase.change.find_file(declaring_path).is_some_and(|file| *file.path == **path)
                || access.file.adapter.can_access_private(&method.old, path)
        }
        _ => true,
    };
    access.name == method.old.name
        && (is_same_language(path, declaring_path) || is_rendered_by(path, declaring_path))
        && is_visible()
        && method.breaks_use(access.arguments.as_ref())
}

/// Returns true if `declaration` is that of `method` on head.
fn is_new_declaration(method: &ChangedMethod, declaration: &MemberDeclaration<'_>) -> bool {
    method.new.as_ref().is_some_and(|new| {
        let lines = declaration.file.get_lines(declaration.span);
        declaration.name == new.name
            && declaration.file.path == new.path
            && (declaration.owner == Some(&method.old_owner.name) || (lines.start..=lines.end).contains(&new.line))
    })
}

/// Returns true if the code around `access` expects that the member may be missing.
fn is_guarded(codebase: &Codebase, access: &MemberAccess<'_>) -> bool {
    let Some(parsed) = codebase.syntax.parse_file(Side::Head, &access.file.path) else { return false };
    let node = Node::from_root(&parsed).find_covering_node(access.span.start as usize..access.span.end as usize);
    node.is_some_and(|node| node.ancestors().any(is_guard))
}
