//! Syntax trees. Each file is parsed once and shared by all reviewers.

pub mod data;
mod declarations;
mod edits;
pub mod file_type;
mod grammar_names;
pub mod node;
mod parsed;
pub mod product;
mod symbols;
pub mod workarounds;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub use declarations::{Declaration, parse_type_name};
pub use parsed::{MAX_NESTING, MAX_PARSE_TIME, ParsedFile, get_line_range, walk_tree};
pub use symbols::SourceSymbol;

pub use super::language::Language;
use super::template::is_template;
use crate::change::{Change, FileChange};
use crate::verdict::Side;

/// A lazily parsed file. The inner `None` means that it cannot be parsed.
type CacheSlot = Arc<OnceLock<Option<Arc<ParsedFile>>>>;

/// The cache of parsed files for one change.
pub struct SyntaxCache {
    change: Arc<Change>,
    parsed: Mutex<FxHashMap<(Side, String), CacheSlot>>,
}

impl SyntaxCache {
    pub fn new(change: Arc<Change>) -> Self {
        Self { change, parsed: Mutex::default() }
    }

    /// Prevents `file` from being parsed, including by checks that read files other than their own.
    pub fn exclude_file(&self, file: &FileChange) {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        for side in [Side::Base, Side::Head] {
            parsed.insert((side, file.get_path_on(side).to_owned()), Arc::new(OnceLock::from(None)));
        }
    }

    /// Parses and caches `path` on `side`, changed or not. Returns `None` if it is absent, has no grammar or exceeds
    /// a parser limit. The tree of a template is that of its translation.
    pub fn parse_file(&self, side: Side, path: &str) -> Option<Arc<ParsedFile>> {
        Language::from_code_path(path)?;
        self.get_slot(side, path).get_or_init(|| self.parse_source(side, path)).clone()
    }

    /// Like [`Self::parse_file`], but does not cache a new tree. Use it for a file that has only one reader.
    pub fn parse_file_uncached(&self, side: Side, path: &str) -> Option<Arc<ParsedFile>> {
        self.get_slot(side, path).get().map_or_else(|| self.parse_source(side, path), Clone::clone)
    }

    fn get_slot(&self, side: Side, path: &str) -> CacheSlot {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(parsed.entry((side, path.to_owned())).or_default())
    }

    fn parse_source(&self, side: Side, path: &str) -> Option<Arc<ParsedFile>> {
        let language = Language::from_code_path(path)?;
        let source = self.change.read_text(side, path)?;
        if is_template(path) {
            return ParsedFile::from_file(path, &source).map(Arc::new);
        }
        let incremental =
            (side == Side::Base).then(|| self.parse_base_incrementally(language, path, &source)).flatten();
        incremental.or_else(|| ParsedFile::new(language, &source)).map(Arc::new)
    }

    /// Parses the base from the head's tree. Error recovery depends on the reused nodes, so both must be error-free.
    fn parse_base_incrementally(&self, language: Language, path: &str, source: &str) -> Option<ParsedFile> {
        let file = self.change.find_file(path).filter(|file| file.get_path_on(Side::Base) == path)?;
        let is_error_free = |parsed: &ParsedFile| parsed.language == language && !parsed.has_error();
        let head = self.parse_file(Side::Head, &file.path).filter(|head| is_error_free(head))?;
        let edited =
            edits::edit_tree_to_base(&head.tree.root().get_doc().tree, head.source(), source, file.get_hunks())?;
        ParsedFile::parse_incrementally(language, source, Some(&edited)).filter(is_error_free)
    }
}

impl Drop for SyntaxCache {
    /// Frees the trees on a background thread, because freeing many is slow.
    fn drop(&mut self) {
        let parsed = std::mem::take(&mut self.parsed);
        rayon::spawn(move || drop(parsed));
    }
}
