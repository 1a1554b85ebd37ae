//! Finds the code that renders a template.

use std::sync::Arc;

use super::callers::UsedName;
use crate::analysis::index::{SourceFile, SourceTree, overlaps_any};
use crate::analysis::ir::{Kind, Span, TOP_LEVEL};
use crate::analysis::taint::model::{Action, Candidate, SiteRole};
use crate::analysis::taint::solver::Solver;
use crate::analysis::template::{OutputKind, TemplateSyntax};
use crate::paths::{get_directory, get_file_name, get_stem};

/// How many templates, each of which includes the one before, are searched for.
const MAX_INCLUDERS: usize = 24;

/// Returns the names under which code renders `template`, if `edits` may have opened a flow in it.
pub fn list_rendered_names<'a>(solver: &Solver<'a>, template: &'a SourceFile, edits: &[Span]) -> Vec<UsedName> {
    let tree = solver.tree;
    let syntax = tree.read_text(&template.path).and_then(|text| TemplateSyntax::from_contents(&template.path, &text));
    let Some(TemplateSyntax { rendered_by: languages, is_component: false, output, .. }) = syntax else {
        return Vec::new();
    };
    let may_reach_sink = |word: &'a str| {
        let candidates = solver.rules.find_candidates(template.language, Action::Call, word);
        let is_sink = |candidate: &Candidate<'_>| candidate.role == SiteRole::Sink && candidate.site.with.is_none();
        word.starts_with("render") || word.contains("Partial") || candidates.iter().any(is_sink)
    };
    let mut edited_functions = Vec::new();
    for (id, function) in template.ir.functions.iter().enumerate() {
        let mut has_edited_call = false;
        function.walk(&mut |expression| {
            let Kind::Call(call) = &expression.kind else { return };
            has_edited_call |= overlaps_any(edits, expression.span)
                && template.ir.list_name_parts(&call.callee).pop().is_some_and(may_reach_sink);
        });
        edited_functions.extend(has_edited_call.then_some(id));
    }

    if *output == OutputKind::Sql {
        let statements = edited_functions.into_iter().filter(|id| *id != TOP_LEVEL);
        let names = statements.filter_map(|id| template.ir.functions[id].name.as_deref());
        return names.map(|name| UsedName::from_template(name, get_stem(&template.path), languages)).collect();
    }
    let paths = if edited_functions.is_empty() { Vec::new() } else { list_includers(tree, &template.path) };
    let create_name =
        |path: &Arc<str>| UsedName::from_template(get_name(path), get_file_name(get_directory(path)), languages);
    paths.iter().map(create_name).collect()
}

fn get_name(path: &str) -> &str {
    get_stem(path).trim_start_matches('_')
}

/// Returns `path`, and the templates that may include it directly or through others.
fn list_includers(tree: SourceTree<'_>, path: &Arc<str>) -> Vec<Arc<str>> {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let mut paths = vec![Arc::clone(path)];
    let mut index = 0;
    while let Some(included) = paths.get(index).cloned().filter(|_| paths.len() < MAX_INCLUDERS) {
        let mut words = vec![get_stem(&included), get_name(&included)];
        words.dedup();
        for includer in words.into_iter().flat_map(|word| tree.find_templates_with_word(extension, word)) {
            let is_include = |line: &str| {
                line.contains(get_name(&included))
                    && ["include", "extends", "render", "partial", "Partial", "replace", "insert", "{{>", "template"]
                        .iter()
                        .any(|word| line.contains(word))
            };
            let has_include = tree.read_text(&includer).is_some_and(|text| text.lines().any(is_include));
            paths.extend((has_include && !paths.contains(&includer)).then_some(includer));
        }
        index += 1;
    }
    paths.truncate(MAX_INCLUDERS);
    paths
}
