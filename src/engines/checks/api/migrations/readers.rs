//! Finds the code that still uses a column which a migration drops or renames.

use super::step::MigrationStep;
use crate::analysis::index::{SourceTree, find_word, is_vendored};
use crate::change::Role;
use crate::engines::checks::migration_files::{is_migration_path, is_schema_dump};
use crate::paths::get_stem;
use crate::syntax::Language;
use crate::syntax::product::imports::list_code_lines;
use crate::verdict::RelatedLocation;

/// The distance in bytes within which a column belongs to the query that names its table.
const MAX_QUERY_BYTES: usize = 400;
const TABLE_KEYWORDS: [&str; 4] = ["from", "join", "into", "update"];

/// Returns the lines of product code that use what each of `steps` removes.
pub fn find_readers(tree: SourceTree<'_>, steps: &[&MigrationStep]) -> Vec<Vec<RelatedLocation>> {
    let is_product_code = |path: &str| {
        let is_code = Language::from_code_path(path).is_some() || path.ends_with(".sql") || path.ends_with(".prisma");
        let is_schema = is_migration_path(path) || is_schema_dump(path) || path.to_lowercase().contains("migrat");
        is_code && !is_schema && !is_vendored(path) && tree.codebase.change.get_role(path) == Role::Product
    };
    let search_file = |path: &str, text: &str| {
        let text = text.to_ascii_lowercase();
        let lines = steps
            .iter()
            .enumerate()
            .flat_map(|(index, step)| list_uses(path, &text, step).into_iter().map(move |line| (index, line)));
        Some(lines.map(|(index, line)| (index, path.to_owned(), line)).collect::<Vec<_>>())
    };
    let mut uses = if steps.is_empty() { Vec::new() } else { tree.scan_texts(is_product_code, search_file).concat() };
    uses.sort();
    uses.dedup();

    let mut readers = vec![Vec::new(); steps.len()];
    for (index, file_path, line) in uses {
        readers[index].push(RelatedLocation { file_path, line, note: "still uses it".into() });
    }
    readers
}

/// Returns the lines of the lowercase `text` that use the column of `step`.
fn list_uses(path: &str, text: &str, step: &MigrationStep) -> Vec<u32> {
    let queries: Vec<usize> = find_word(text, &step.table)
        .filter(|offset| {
            let before = text[..*offset].trim_end_matches(['"', '`', '\\', '[']).trim_end();
            TABLE_KEYWORDS.iter().any(|keyword| before.ends_with(keyword))
                && !get_line(text, *offset).contains("import ")
        })
        .collect();
    let model = to_singular(&step.table).replace('_', "");
    let is_model_name = |name: &str| name.replace('_', "") == model;

    let is_use = |offset: &usize| {
        let before = &text[..*offset];
        let qualifier = [".", "?.", "&.", "->"].iter().rev().find_map(|dot| before.strip_suffix(dot));
        let receiver = qualifier.and_then(|code| code.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let is_in_query = queries.iter().any(|query| {
            let between = &text[*query.min(offset)..*query.max(offset)];
            between.len() < MAX_QUERY_BYTES && !between.contains([';', '{', '}']) && !between.contains("\n\n")
        });
        match receiver {
            Some(name) if name == step.table || is_model_name(name) => true,
            Some("self" | "this") => is_model_name(get_stem(&path.to_lowercase())),
            Some(alias) => {
                is_in_query
                    && [" ", " as "]
                        .iter()
                        .any(|space| find_word(text, &format!("{}{space}{alias}", step.table)).next().is_some())
            }
            None => is_in_query && !before.ends_with("as ") || is_field_of(text, *offset, &is_model_name),
        }
    };
    let is_code = |offset: &usize| {
        let line = get_line(text, *offset);
        list_code_lines(line).next().is_some()
            && !line.contains("ignored_columns")
            && !line.trim_start().starts_with("--")
    };
    find_word(text, &step.column)
        .filter(is_use)
        .filter(is_code)
        .map(|offset| text[..offset].matches('\n').count() as u32 + 1)
        .collect()
}

/// Returns true if the word at `offset` starts a field, one level inside a type for which `is_model_name` holds.
fn is_field_of(text: &str, offset: usize, is_model_name: &dyn Fn(&str) -> bool) -> bool {
    let mut lines = text[..offset].rsplit('\n');
    let indentation = lines.next().unwrap_or_default();
    let is_declaration = get_line(text, offset).contains("= models.") || get_line(text, offset).contains("column(");
    let header = lines.find(|line| !line.trim().is_empty() && !line.starts_with(indentation)).unwrap_or_default();
    let mut words = header.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let keyword = words.next();
    indentation.trim().is_empty()
        && (keyword == Some("model") || keyword == Some("class") && is_declaration)
        && words.next().is_some_and(is_model_name)
}

fn get_line(text: &str, offset: usize) -> &str {
    text[text[..offset].rfind('\n').map_or(0, |index| index + 1)..].lines().next().unwrap_or_default()
}

fn to_singular(table: &str) -> String {
    match table.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if table.ends_with("sses") || table.ends_with("xes") || table.ends_with("ches") => {
            table[..table.len() - 2].into()
        }
        None => table.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(table).into(),
    }
}
