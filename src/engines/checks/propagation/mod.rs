//! Finds new fields that a field-by-field copy of their type omits.

mod copies;

use std::collections::BTreeSet;

use self::copies::{CopyFunction, find_copy_functions, normalize_name};
use super::{CheckOutput, Diagnostic};
use crate::analysis::index::{
    Feature, ModuleLoader, Revision, Symbol, SymbolCache, SymbolKind, SymbolProperty, has_feature, is_same_language,
    search_lines,
};
use crate::change::{FileChange, Role, SearchMatch};
use crate::engines::task::{AuditContext, ReviewTask};
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

/// The number of existing fields below which a function that copies all of them is no evidence.
const MIN_FIELDS: usize = 2;
/// The number of copied fields that identifies the type even if the function never names it.
const MIN_IDENTIFYING_FIELDS: usize = 4;
const MAX_FILES_READ: usize = 200;
const MAX_FUNCTIONS_IN_MESSAGE: usize = 3;

/// A type to which the change adds fields.
struct ExtendedType<'a> {
    file: &'a FileChange,
    name: String,
    /// The fields that exist on both sides. There are at least `MIN_FIELDS`.
    existing_fields: Vec<String>,
    added_fields: Vec<AddedField>,
}

struct AddedField {
    name: String,
    line: u32,
}

/// Returns a `dropped-field` diagnostic for each new field in the files of `task` that a copy function omits.
pub fn check_field_propagation(task: &ReviewTask) -> CheckOutput {
    let context = &*task.context;
    let cache = SymbolCache::default();
    let base = Revision::new(&context.codebase, Side::Base, &cache, &[]);
    let head = Revision::new(&context.codebase, Side::Head, &cache, &[]);

    let files =
        task.files.iter().filter(|file| file.get_role() == Role::Product && file.before.is_some() && !file.hunks_only);
    head.preload_files(files.clone().map(|file| file.path.as_str()));
    let extended_types: Vec<_> = files.flat_map(|file| find_extended_types(&base, &head, file)).collect();

    let mut output = CheckOutput::default();
    let search_words: Vec<_> = extended_types.iter().map(ExtendedType::select_search_word).collect();
    let origin_paths: Vec<_> = extended_types.iter().map(|extended| extended.file.path.as_str()).collect();
    let lines = search_lines(&context.change, &search_words, &origin_paths, &[Role::Product], &mut output.coverage);

    for extended_type in &extended_types {
        let copy_functions = extended_type.search_copy_functions(context, &lines);
        let added_fields = extended_type.added_fields.iter();
        output.diagnostics.extend(added_fields.filter_map(|field| extended_type.check_field(field, &copy_functions)));
    }
    output
}

fn find_extended_types<'a>(base: &Revision<'_>, head: &Revision<'_>, file: &'a FileChange) -> Vec<ExtendedType<'a>> {
    let Some(new_file) = head.load_file(&file.path) else { return Vec::new() };
    let symbols = new_file.locals.iter().chain(&new_file.module.members);
    let types = symbols.filter(|(_, symbol)| symbol.kind.is_type());
    types.filter_map(|(key, new_type)| compare_fields(base, file, key, new_type)).collect()
}

/// Compares `new_type` with the type under `key` in the base version of `file`. Returns `None` if no field was added.
fn compare_fields<'a>(
    base: &Revision<'_>,
    file: &'a FileChange,
    key: &str,
    new_type: &Symbol,
) -> Option<ExtendedType<'a>> {
    if !iter_data_fields(new_type).any(|field| file.changes_lines(Side::Head, LineRange::from_line(field.line))) {
        return None;
    }
    let old_file = base.load_file(file.get_path_on(Side::Base))?;
    let old_candidates = [old_file.locals.get(key), old_file.module.members.get(key)];
    let old_type = old_candidates.into_iter().flatten().find(|candidate| candidate.kind == new_type.kind)?;
    let old_names: BTreeSet<_> = iter_data_fields(old_type).map(|field| &field.name).collect();

    let mut existing_fields = Vec::new();
    let mut added_fields = Vec::new();
    for field in iter_data_fields(new_type) {
        if old_names.contains(&field.name) {
            existing_fields.push(field.name.clone());
        } else {
            added_fields.push(AddedField { name: field.name.clone(), line: field.line });
        }
    }

    let is_extended = existing_fields.len() >= MIN_FIELDS && !added_fields.is_empty();
    is_extended.then(|| ExtendedType { file, name: new_type.name.clone(), existing_fields, added_fields })
}

/// Returns the members of `owner` that store data in each instance.
fn iter_data_fields(owner: &Symbol) -> impl Iterator<Item = &Symbol> {
    owner.members.values().map(|member| &**member).filter(|member| {
        let name = &member.name;
        let is_value = matches!(member.kind, SymbolKind::Field | SymbolKind::Constant | SymbolKind::Unknown);
        let has_field_name = name.starts_with(char::is_alphabetic) && !name.ends_with('=');
        let is_static =
            member.guarantees.contains(&SymbolProperty::Static) || name.len() > 3 && *name == name.to_uppercase();
        is_value && has_field_name && !is_static && !member.is_computed
    })
}

impl ExtendedType<'_> {
    /// Returns text that every copy function contains: the name of the longest existing field.
    fn select_search_word(&self) -> &str {
        let name = self.existing_fields.iter().max_by_key(|name| name.len()).map_or("", String::as_str);

        // Where a getter capitalizes the first letter, that letter is omitted.
        let mut characters = name.chars();
        if has_feature(&self.file.path, Feature::CapitalizedGetters) && name.len() > 3 {
            characters.next();
        }
        characters.as_str()
    }

    /// Returns the functions that copy all of `existing_fields`, in the files of `candidate_lines`.
    fn search_copy_functions(&self, context: &AuditContext, candidate_lines: &[SearchMatch]) -> Vec<CopyFunction> {
        let search_word = self.select_search_word();
        let paths: BTreeSet<_> = candidate_lines
            .iter()
            .filter(|line| line.text.contains(search_word) && is_same_language(&line.path, &self.file.path))
            .map(|line| &line.path)
            .collect();

        let mut functions = Vec::new();
        for path in paths.into_iter().take(MAX_FILES_READ) {
            let source =
                context.change.read_text(Side::Head, path).map(|text| normalize_name(&text)).unwrap_or_default();
            if self.existing_fields.iter().all(|name| source.contains(&normalize_name(name)))
                && let Some(parsed) = context.syntax.parse_file(Side::Head, path)
            {
                functions.extend(find_copy_functions(path, &parsed, &self.name, &self.existing_fields));
            }
        }
        functions
    }

    /// Returns a diagnostic if any of `copy_functions` copies this type and never mentions `field`.
    fn check_field(&self, field: &AddedField, copy_functions: &[CopyFunction]) -> Option<Diagnostic> {
        let field_name = &field.name;
        let field_count = self.existing_fields.len();
        let incomplete_copies: Vec<_> = copy_functions
            .iter()
            .filter(|function| function.mentions_type || field_count >= MIN_IDENTIFYING_FIELDS)
            .filter(|function| !function.identifiers.contains(&normalize_name(field_name)))
            .collect();
        let is_uncertain = !incomplete_copies.first()?.mentions_type || field_count == MIN_FIELDS;

        let mut labels = Vec::new();
        let mut related = Vec::new();
        for CopyFunction { name, path, line, .. } in incomplete_copies {
            labels.push(format!("`{name}` ({path}:{line})"));
            related.push(RelatedLocation {
                file_path: path.clone(),
                line: *line,
                note: format!("`{field_name}` is not copied here"),
            });
        }

        let message = format!(
            "`{}` has the new field `{field_name}`, but it is omitted where the other {field_count} fields are copied: {}.",
            self.name,
            text::format_truncated_list(&labels, MAX_FUNCTIONS_IN_MESSAGE)
        );
        Some(Diagnostic {
            symbol: Some(format!("{}.{field_name}", self.name)),
            related,
            is_uncertain,
            ..Diagnostic::new("dropped-field", &self.file.path, Side::Head, LineRange::from_line(field.line), message)
        })
    }
}
