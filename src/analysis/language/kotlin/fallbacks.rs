//! Detects the ways in which a Kotlin usage still compiles after its declaration is removed or changed.

use crate::analysis::index::{LanguageAdapter, ModuleLoader, Symbol, SymbolKind, find_word};
use crate::analysis::language::Language;
use crate::verdict::Side;

/// Returns true if the usage of `old` in the file `user_path` may resolve to another declaration on head.
pub fn may_resolve_elsewhere(head: &dyn ModuleLoader, user_path: &str, old: &Symbol) -> bool {
    // A Java field and its getter have the same syntax.
    if old.kind == SymbolKind::Field && Language::from_path(&old.path) == Some(Language::Java) {
        return true;
    }

    let user_text = head.read_text(user_path).unwrap_or_default();
    let has_smart_cast = user_text.contains(" is ") || user_text.contains(" !is ");
    let declares_substitute = |path: &String| {
        let text = head.read_text(path).unwrap_or_default();
        let base_text = head.get_change().find_file(path).map(|file| file.get_text(Side::Base).map_or("", |text| text));
        let declarations = list_declaration_prefixes(&text, &old.name);
        let is_extension = |prefix: &&str| prefix.ends_with('.');
        let is_function_value = |prefix: &&str| old.kind == SymbolKind::Function && !prefix.contains("fun ");
        // A member that moves to a subtype is still reached through a smart cast.
        let has_new_declaration =
            base_text.is_some_and(|base_text| list_declaration_prefixes(base_text, &old.name) != declarations);
        declarations.iter().any(|prefix| is_extension(prefix) || is_function_value(prefix) && **path == *old.path)
            || has_smart_cast && has_new_declaration && !declarations.is_empty()
    };
    let mut kotlin_paths = head.get_related_paths().iter().filter(|path| path.ends_with(".kt"));
    adds_wildcard_import(head, user_path, &user_text) || kotlin_paths.any(declares_substitute)
}

/// Returns the text before `name` on each line of `text` that declares it.
fn list_declaration_prefixes<'t>(text: &'t str, name: &str) -> Vec<&'t str> {
    let offsets = find_word(text, name).filter(|offset| super::KotlinAdapter.may_declare_at(text, *offset, name));
    offsets.filter_map(|offset| text[..offset].rsplit('\n').next()).collect()
}

fn adds_wildcard_import(head: &dyn ModuleLoader, path: &str, text: &str) -> bool {
    let Some(base_text) = head.get_change().find_file(path).and_then(|file| file.get_text(Side::Base)) else {
        return false;
    };
    text.lines().any(|line| line.starts_with("import ") && line.ends_with(".*") && !base_text.contains(line))
}
