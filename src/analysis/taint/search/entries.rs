//! Chooses the functions of a file from which to analyze an edit.

use rustc_hash::FxHashSet;

use crate::analysis::index::{SourceFile, overlaps_any};
use crate::analysis::ir::{Class, Field, FunctionId, Kind, Span, Statement, TOP_LEVEL, Variable};
use crate::change::FileChange;
use crate::paths::get_stem;
use crate::verdict::Side;

/// Returns the bytes that `change` edits in `file`, which is its version on `side`.
pub fn list_edited_spans(change: &FileChange, file: &SourceFile, side: Side) -> Vec<Span> {
    // A file that becomes product code is new to the product as a whole.
    if side.is_head() && change.get_role_on(Side::Base) != change.get_role_on(Side::Head) {
        return vec![Span { start: 0, end: file.source.len() as u32 }];
    }
    if !file.is_bundle() {
        return change.get_hunks().iter().map(|hunk| file.get_span(hunk.get_range(side))).collect();
    }
    let lines = change.get_hunks().iter().flat_map(|hunk| hunk.get_range(side));
    let has_plain_line =
        |span: &Span| !file.is_minified_at(span.start) && !file.get_text(*span).trim_start().starts_with(['/', '*']);
    lines.map(|line| file.get_span(line..line + 1)).filter(has_plain_line).collect()
}

/// Returns each file-level variable, import and field whose definition overlaps `spans`, with that definition.
pub fn list_defined_names<'f>(file: &'f SourceFile, spans: &[Span]) -> Vec<(&'f str, Span)> {
    let ir = &file.ir;
    let assignments = ir.functions[TOP_LEVEL].list_statements().filter_map(|statement| match statement {
        Statement::Assign { target, span, .. } if let Kind::Variable(id) = target.kind => {
            Some((&*ir.variables[id].name, *span))
        }
        _ => None,
    });
    let imports = ir.globals.iter().map(|id| &ir.variables[*id]).filter_map(|variable| {
        let import = variable.constant.as_ref().filter(|constant| matches!(constant.kind, Kind::Import { .. }))?;
        Some((&*variable.name, import.span))
    });
    let fields = ir.classes.iter().flat_map(|class| &class.fields);
    let fields = fields.filter_map(|field| Some((&*field.name, ir.functions[field.initializer?].span)));
    assignments
        .chain(imports)
        .chain(fields)
        .filter(|(name, span)| !name.is_empty() && overlaps_any(spans, *span))
        .collect()
}

/// Returns `edits` with the uses, in the same file, of the functions and definitions that they affect.
pub fn list_affected_spans(file: &SourceFile, edits: Vec<Span>) -> Vec<Span> {
    const MAX_LEVELS: usize = 4;

    let mut spans = edits;
    let mut known_names = FxHashSet::default();
    for _ in 0..MAX_LEVELS {
        let function_names =
            list_overlapping_functions(file, &spans).into_iter().filter_map(|id| file.ir.functions[id].name.as_deref());
        let names = function_names.chain(list_defined_names(file, &spans).into_iter().map(|(name, _)| name));
        let new_names: FxHashSet<&str> = names.filter(|name| known_names.insert(*name)).collect();
        if new_names.is_empty() {
            break;
        }
        let mut uses = Vec::new();
        for function in &file.ir.functions {
            function.walk(&mut |expression| {
                let name = match &expression.kind {
                    Kind::Variable(id) => &file.ir.variables[*id].name,
                    Kind::Free(name) | Kind::Member(_, name) => name,
                    _ => return,
                };
                let start = Span { end: expression.span.start + 1, ..expression.span };
                uses.extend((new_names.contains(&**name) && !overlaps_any(&spans, start)).then_some(start));
            });
        }
        spans.extend(uses);
        spans.sort();
    }
    spans
}

/// Returns the other names under which `file` imports the function or module `word`.
pub fn list_import_aliases<'f>(file: &'f SourceFile, word: &str) -> Vec<&'f str> {
    let is_alias = |variable: &&Variable| match variable.constant.as_ref().map(|constant| &constant.kind) {
        Some(Kind::Import { specifier, members }) if *variable.name != *word => {
            match members.last().map(|member| &**member) {
                None | Some("default") => get_stem(specifier) == word,
                Some(member) => member == word,
            }
        }
        _ => false,
    };
    file.ir.variables.iter().filter(is_alias).map(|variable| &*variable.name).collect()
}

/// Returns the classes of `head` in which a field has another type or other annotations than in `base`.
pub fn list_retyped_classes<'f>(head: &'f SourceFile, base: &SourceFile) -> Vec<&'f str> {
    let list_annotations = |file: &SourceFile, field: &Field| -> Vec<String> {
        field.annotations.iter().map(|annotation| file.get_text(annotation.span).to_owned()).collect()
    };
    let is_retyped = |class: &&Class| {
        let old_fields = base.ir.find_class(&class.name).map_or(&[][..], |old_class| &old_class.fields);
        let mut pairs = class
            .fields
            .iter()
            .filter_map(|field| Some((field, old_fields.iter().find(|old| old.name == field.name)?)));
        pairs.any(|(new, old)| {
            new.type_name != old.type_name
                || new.type_name.is_some() && list_annotations(head, new) != list_annotations(base, old)
        })
    };
    head.ir.classes.iter().filter(is_retyped).map(|class| &*class.name).collect()
}

/// Returns the functions that overlap `spans`, outer ones first.
pub fn list_overlapping_functions(file: &SourceFile, spans: &[Span]) -> Vec<FunctionId> {
    let functions = file.ir.functions.iter().enumerate();
    functions
        .filter(|(_, function)| !function.blocks.is_empty() && overlaps_any(spans, function.span))
        .map(|(id, _)| id)
        .collect()
}

/// Returns the function of `other` that corresponds to the function `id` of `file`. Only a named one has any.
pub fn find_counterpart(file: &SourceFile, id: FunctionId, other: &SourceFile) -> Option<FunctionId> {
    if id == TOP_LEVEL || std::ptr::eq(file, other) {
        return Some(id);
    }
    let function = &file.ir.functions[id];
    let name = function.name.as_deref()?;
    let list_namesakes = |file: &SourceFile| -> Vec<FunctionId> {
        file.find_functions(name).filter(|(_, candidate)| candidate.owner == function.owner).map(|(id, _)| id).collect()
    };
    let [own, others] = [file, other].map(list_namesakes);
    if own.len() == others.len() {
        return others.get(own.iter().position(|own_id| *own_id == id)?).copied();
    }
    others.into_iter().find(|other_id| other.ir.functions[*other_id].parameters.len() == function.parameters.len())
}
