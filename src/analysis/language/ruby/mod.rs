//! Ruby. All files share one namespace, and the member key of a singleton method starts with `.`.

mod declarations;
mod definition;
mod grammar;
mod import_check;
mod kinds;
mod lower;
mod packaging;
mod product;
mod testing;
mod workarounds;

use std::cmp::Reverse;
use std::sync::Arc;

pub use self::definition::RUBY;
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    CONSTRUCTOR, FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::{count_shared_directories, get_stem};
use crate::syntax::node::Node;

pub struct RubyAdapter;

impl LanguageAdapter for RubyAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &grammar::GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, false)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&import_check::PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/ruby.yaml")
    }

    fn find_module_files(&self, _tree: SourceTree<'_>, _importer: &str, _specifier: &str) -> Vec<String> {
        Vec::new()
    }

    /// A class or module is in the file that has its name in snake case.
    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
        if !name.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        let mut paths = tree.find_files_named(&format!("{}.rb", convert_to_snake_case(name)));
        paths.retain(|candidate| candidate != path);
        paths.sort_by_key(|candidate| (Reverse(count_shared_directories(candidate, path)), candidate.len()));
        paths
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        ["def ", "def self.", "class ", "module ", "::", "scope :"].iter().any(|keyword| before.ends_with(keyword))
            || before.is_empty() && after.starts_with(" =")
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        let mut module = Symbol::new(get_stem(path), SymbolKind::Module, path, root);
        declarations::add_declarations(&mut module, root, &[]);
        FileSymbols { module: Arc::new(module), ..FileSymbols::default() }
    }

    /// Merges the related files. They include every file that reopens a changed class, because it mentions the name.
    fn load_containing_module(&self, loader: &dyn ModuleLoader, _path: &str) -> Option<Arc<Symbol>> {
        let list_paths = || loader.get_related_paths().iter().filter(|path| path.ends_with(".rb")).cloned().collect();
        loader.load_merged_module("ruby", &list_paths)
    }

    fn build_member_key(&self, name: &str, _is_call: bool, is_instance_access: bool) -> String {
        match name {
            _ if is_instance_access || name.starts_with(char::is_uppercase) => name.into(),
            "new" => CONSTRUCTOR.into(),
            _ => format!(".{name}"),
        }
    }
}

/// Converts `HTMLParser` to `html_parser`.
fn convert_to_snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut converted = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = index > 0
            && letter.is_uppercase()
            && (!letters[index - 1].is_uppercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase()));
        converted.extend(starts_word.then_some('_'));
        converted.push(letter.to_ascii_lowercase());
    }
    converted
}
