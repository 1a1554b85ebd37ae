//! Finds the files that may use a function or class, by a text search for its name.

use std::sync::Arc;

use crate::analysis::index::{SourceFile, SourceTree, find_word};
use crate::analysis::ir::{FunctionId, Span};
use crate::paths::{count_shared_directories, get_directory, get_file_name, get_stem};
use crate::syntax::Language;

/// If more files than this contain a name, only those that also mention its module or class are analyzed.
const MAX_UNFILTERED_FILES: usize = 12;
const MAX_CALLER_FILES: usize = 100;

/// A name by which other code uses something that has changed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct UsedName {
    pub word: String,
    /// Words of which a file that uses the name is likely to contain one.
    hints: Vec<String>,
    /// The languages of the code that uses the name. Empty for that of its declaration.
    languages: Vec<Language>,
}

impl UsedName {
    pub fn from_declaration(file: &SourceFile, name: &str) -> Self {
        let hints = [get_stem(&file.path), get_file_name(get_directory(&file.path))];
        Self {
            word: name.into(),
            hints: hints.into_iter().filter(|hint| !hint.is_empty()).map(str::to_owned).collect(),
            languages: Vec::new(),
        }
    }

    pub fn from_template(name: &str, hint: &str, languages: &[Language]) -> Self {
        Self { word: name.into(), hints: vec![hint.into()], languages: languages.into() }
    }

    /// Returns `None` for a function that no other code can name.
    pub fn from_function(file: &SourceFile, id: FunctionId) -> Option<Self> {
        let function = &file.ir.functions[id];
        let word = match function.name.as_deref()? {
            _ if function.is_constructor => function.owner.as_deref()?,
            "default" if get_stem(&file.path) == "index" => get_file_name(get_directory(&file.path)),
            "default" => get_stem(&file.path),
            name => name,
        };
        let mut used_name = Self::from_declaration(file, word);
        if let Some(owner) = function.owner.as_deref() {
            let classes = file.ir.classes.iter().filter(|class| *class.name == *owner);
            let base_names = classes.flat_map(|class| &class.bases).map(|base| base.get_name());
            used_name.hints = base_names.chain([owner, get_stem(&file.path)]).map(str::to_owned).collect();
            used_name.hints.extend(owner.get(1..).filter(|rest| rest.len() > 3).map(str::to_owned));
        }
        Some(used_name)
    }

    /// Returns the spans of each use of the name in `file`.
    pub fn list_spans(&self, file: &SourceFile) -> Vec<Span> {
        self.list_uses(&file.path, &file.source)
            .map(|offset| Span { start: offset as u32, end: (offset + self.word.len()) as u32 })
            .collect()
    }

    /// Yields the offsets of the name in `text`, which is that of the file at `path`.
    fn list_uses<'t>(&'t self, path: &'t str, text: &'t str) -> impl Iterator<Item = usize> {
        let is_use = move |offset: &usize| self.languages.is_empty() || self.names_template(path, text, *offset);
        find_word(text, &self.word).filter(is_use)
    }

    /// A template is named by a string or a symbol, by an action of its controller, or by a method of its mapper.
    fn names_template(&self, path: &str, text: &str, offset: usize) -> bool {
        let (before, after) = (&text[..offset], &text[offset + self.word.len()..]);
        let hint = self.hints[0].as_str();
        let is_in_directory = before.strip_suffix(['/', '.']).is_some_and(|directory| directory.ends_with(hint));
        let is_action =
            (before.ends_with("def ") || after.starts_with('(')) && path.to_lowercase().contains(&hint.to_lowercase());
        let is_mapper_call = before.ends_with('.') && after.starts_with('(') && text.contains(hint);
        before.ends_with(['"', '\'', ':']) || is_in_directory || is_action || is_mapper_call
    }

    /// Returns the paths of the files that may use the name, nearest to `origin` first, and whether any were omitted.
    pub fn find_user_paths(&self, tree: SourceTree<'_>, origin: &SourceFile) -> (Vec<Arc<str>>, bool) {
        let languages = if self.languages.is_empty() { &[origin.language][..] } else { &self.languages };
        let mut files: Vec<_> =
            languages.iter().flat_map(|language| tree.find_files_with_word(*language, &self.word)).collect();
        files.retain(|(path, text)| self.languages.is_empty() || self.list_uses(path, text).next().is_some());
        if files.len() > MAX_UNFILTERED_FILES {
            files.retain(|(path, text)| {
                get_directory(path) == get_directory(&origin.path)
                    || self
                        .hints
                        .iter()
                        .any(|hint| text.contains(hint) || !self.languages.is_empty() && path.contains(hint))
            });
        }
        files.sort_by_key(|(path, _)| std::cmp::Reverse(count_shared_directories(path, &origin.path)));
        let is_truncated = files.len() > MAX_CALLER_FILES;
        (files.into_iter().take(MAX_CALLER_FILES).map(|(path, _)| path).collect(), is_truncated)
    }
}
