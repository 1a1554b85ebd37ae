//! Both sides of a change, with the files that analyses have loaded from them.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::source_file::SourceFile;
use crate::analysis::template::is_template;
use crate::change::{Change, Role};
use crate::paths::get_file_name;
use crate::syntax::{Language, SyntaxCache};
use crate::verdict::Side;

/// Directories of third-party code and build output, which searches skip.
const VENDORED_DIRECTORIES: &[&str] = &["vendor", "vendored", "third_party", "third-party", "node_modules", "dist"];

/// The path and text of each file.
type Texts = Arc<[(Arc<str>, Arc<str>)]>;
type TextIndex = FxHashMap<String, Vec<(Arc<str>, Arc<str>)>>;

/// Computes each value once, without blocking the threads that need another key.
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        cell.get_or_init(compute).clone()
    }
}

/// The files that one text search reads.
#[derive(Clone, PartialEq, Eq, Hash)]
enum FileGroup {
    Family(Language),
    Extension(String),
}

impl FileGroup {
    fn contains(&self, path: &str) -> bool {
        match self {
            Self::Family(family) => is_in_family(path, *family),
            Self::Extension(extension) => path.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.')),
        }
    }
}

pub struct Codebase {
    pub change: Arc<Change>,
    pub syntax: Arc<SyntaxCache>,
    files: Memo<(Side, String), Option<Arc<SourceFile>>>,
    texts: Memo<(Side, String), Option<Arc<str>>>,
    directories: Memo<(Side, String), Arc<[String]>>,
    /// The paths of the product files on either side, by file name.
    paths_by_name: OnceLock<FxHashMap<String, Vec<String>>>,
    /// The unchanged product files of each group.
    unchanged_texts: Memo<FileGroup, Texts>,
    /// The product files of each language, by the keys that its adapter finds in their text.
    texts_by_key: Memo<(Side, Language), Arc<TextIndex>>,
    search_error: OnceLock<String>,
}

/// The files on one side of a change.
#[derive(Clone, Copy)]
pub struct SourceTree<'a> {
    pub codebase: &'a Codebase,
    pub side: Side,
}

impl Codebase {
    pub fn new(change: Arc<Change>, syntax: Arc<SyntaxCache>) -> Self {
        Self {
            change,
            syntax,
            files: Memo::default(),
            texts: Memo::default(),
            directories: Memo::default(),
            paths_by_name: OnceLock::new(),
            unchanged_texts: Memo::default(),
            texts_by_key: Memo::default(),
            search_error: OnceLock::new(),
        }
    }

    pub fn get_tree(&self, side: Side) -> SourceTree<'_> {
        SourceTree { codebase: self, side }
    }

    /// Returns the first error from listing or reading the repository. Searches are incomplete if there is one.
    pub fn get_search_error(&self) -> Option<&str> {
        self.search_error.get().map(String::as_str)
    }

    fn record_error<T: Default>(&self, result: Result<T, crate::change::Error>) -> T {
        result.unwrap_or_else(|error| {
            self.search_error.get_or_init(|| error.to_string());
            T::default()
        })
    }

    fn is_searched(&self, path: &str) -> bool {
        self.change.get_role(path) == Role::Product && !is_vendored(path)
    }

    fn index_paths_by_name(&self) -> FxHashMap<String, Vec<String>> {
        let mut paths = self.record_error(self.change.get_tree(Side::Head).list_paths_under(""));
        paths.extend(self.change.files.iter().map(|file| file.get_path_on(Side::Base).to_owned()));
        paths.sort();
        paths.dedup();

        let mut paths_by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for path in paths.into_iter().filter(|path| self.is_searched(path)) {
            paths_by_name.entry(get_file_name(&path).to_owned()).or_default().push(path);
        }
        paths_by_name
    }

    fn read_unchanged_texts(&self, group: &FileGroup) -> Texts {
        let is_selected =
            |path: &str| group.contains(path) && self.change.find_file(path).is_none() && self.is_searched(path);
        let scan =
            || self.change.get_tree(Side::Head).scan_texts(is_selected, |path, text| Some((path.into(), text.into())));
        // A worker that waited here would steal tasks that need this same value, so another thread waits.
        let scanned = std::thread::scope(|scope| scope.spawn(scan).join());
        self.record_error(scanned.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).into()
    }
}

impl SourceTree<'_> {
    /// Returns the side under which `path` is cached, which is head for an unchanged file.
    pub fn get_cache_side(self, path: &str) -> Side {
        if self.is_changed(path) { self.side } else { Side::Head }
    }

    pub fn is_changed(self, path: &str) -> bool {
        self.codebase.change.find_file(path).is_some()
    }

    pub fn read_text(self, path: &str) -> Option<Arc<str>> {
        let side = self.get_cache_side(path);
        self.codebase.texts.get_or_compute((side, path.into()), || self.codebase.change.read_text(side, path))
    }

    /// Returns the names of the entries in `directory`, sorted.
    pub fn list_directory(self, directory: &str) -> Arc<[String]> {
        let list_names =
            || self.codebase.change.get_tree(self.side).list_directory(directory).unwrap_or_default().into();
        self.codebase.directories.get_or_compute((self.side, directory.into()), list_names)
    }

    pub fn has_entry(self, path: &str) -> bool {
        let name = get_file_name(path);
        self.list_directory(crate::paths::get_directory(path))
            .binary_search_by(|entry| entry.as_str().cmp(name))
            .is_ok()
    }

    /// Returns the lowered file at `path`, or `None` if it is missing or cannot be parsed.
    pub fn load_file(self, path: &str) -> Option<Arc<SourceFile>> {
        let side = self.get_cache_side(path);
        self.codebase.files.get_or_compute((side, path.into()), || {
            let syntax = &self.codebase.syntax;
            let parsed = if self.is_changed(path) {
                syntax.parse_file(side, path)
            } else {
                syntax.parse_file_uncached(side, path)
            };
            Some(Arc::new(SourceFile::new(path, &*parsed?)))
        })
    }

    /// Calls `scan_file` with the path and text of each file that `is_selected` accepts, in no set order.
    pub fn scan_texts<T: Send>(
        self,
        is_selected: impl Fn(&str) -> bool,
        scan_file: impl Fn(&str, &str) -> Option<T> + Sync,
    ) -> Vec<T> {
        self.codebase.record_error(self.codebase.change.get_loaded_tree(self.side).scan_texts(is_selected, scan_file))
    }

    /// Returns the product files named `file_name`, sorted.
    pub fn find_files_named(self, file_name: &str) -> Vec<String> {
        let paths = self.codebase.paths_by_name.get_or_init(|| self.codebase.index_paths_by_name()).get(file_name);
        paths.into_iter().flatten().filter(|path| !self.is_changed(path) || self.has_entry(path)).cloned().collect()
    }

    /// Returns the product files whose names satisfy `predicate`, sorted.
    pub fn find_files_by_name(self, predicate: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.codebase.paths_by_name.get_or_init(|| self.codebase.index_paths_by_name()).keys();
        let mut paths: Vec<_> =
            names.filter(|name| predicate(name)).flat_map(|name| self.find_files_named(name)).collect();
        paths.sort();
        paths
    }

    /// Returns the path and text of each product file of `language` for which its adapter lists `key`, sorted.
    pub fn find_files_with_key(self, language: Language, key: &str) -> Vec<(Arc<str>, Arc<str>)> {
        let build_index = || {
            let mut index = TextIndex::default();
            for (path, text) in self.filter_group(&FileGroup::Family(language.get_family()), |_| true) {
                let mut keys = language.get_definition().adapter.list_index_keys(&text);
                keys.sort_unstable();
                keys.dedup();
                for key in keys {
                    index.entry(key.to_owned()).or_default().push((Arc::clone(&path), Arc::clone(&text)));
                }
            }
            Arc::new(index)
        };
        self.codebase
            .texts_by_key
            .get_or_compute((self.side, language), build_index)
            .get(key)
            .cloned()
            .unwrap_or_default()
    }

    /// Returns the path and text of each product file that `language` can call and that contains `word`, sorted.
    pub fn find_files_with_word(self, language: Language, word: &str) -> Vec<(Arc<str>, Arc<str>)> {
        self.search_group(&FileGroup::Family(language.get_family()), word)
    }

    /// Returns the templates that have `extension` and contain `word`, sorted.
    pub fn find_templates_with_word(self, extension: &str, word: &str) -> Vec<Arc<str>> {
        let files = self.search_group(&FileGroup::Extension(extension.into()), word);
        files.into_iter().map(|(path, _)| path).filter(|path| is_template(path)).collect()
    }

    fn search_group(self, group: &FileGroup, word: &str) -> Vec<(Arc<str>, Arc<str>)> {
        let finder = memmem::Finder::new(word);
        self.filter_group(group, |text| {
            finder.find(text.as_bytes()).is_some() && find_word(text, word).next().is_some()
        })
    }

    fn filter_group(self, group: &FileGroup, predicate: impl Fn(&str) -> bool) -> Vec<(Arc<str>, Arc<str>)> {
        let Codebase { change, unchanged_texts, .. } = self.codebase;
        let unchanged = unchanged_texts.get_or_compute(group.clone(), || self.codebase.read_unchanged_texts(group));
        let changed = change.files.iter().filter_map(|file| {
            let path = file.get_path_on(self.side);
            let is_searched = group.contains(path) && file.get_role_on(self.side) == Role::Product;
            Some((path, file.get_text(self.side).filter(|_| is_searched)?))
        });

        let files = unchanged.iter().map(|(path, text)| (&**path, text)).chain(changed);
        let matching = files.filter(|(_, text)| predicate(text));
        let mut matching: Vec<(Arc<str>, _)> = matching.map(|(path, text)| (path.into(), Arc::clone(text))).collect();
        matching.sort_by(|left, right| left.0.cmp(&right.0));
        matching
    }
}

/// Yields the offset of each occurrence of `word` in `text` that is not part of a longer identifier.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let bytes = text.as_bytes();
    let is_word_byte =
        move |offset: usize| bytes.get(offset).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    memmem::find_iter(bytes, word).filter(move |offset| {
        !word.is_empty() && !is_word_byte(offset.wrapping_sub(1)) && !is_word_byte(offset + word.len())
    })
}

pub fn is_vendored(path: &str) -> bool {
    path.split('/').any(|component| VENDORED_DIRECTORIES.contains(&component))
}

fn is_in_family(path: &str, family: Language) -> bool {
    Language::from_module_path(path).is_some_and(|language| language.get_family() == family)
}
