//! Caches a grammar's node kinds and field names, which tree-sitter converts from C strings on every call.

use ast_grep_core::tree_sitter::LanguageExt;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::analysis::language::{Language, LanguageCache};

pub struct GrammarNames {
    /// The node kinds, indexed by kind id.
    kinds: Vec<String>,
    field_ids: FxHashMap<String, u16>,
}

impl GrammarNames {
    pub fn for_language(language: Language) -> &'static Self {
        static CACHE: LanguageCache<GrammarNames> = LanguageCache::new();
        CACHE.get_or_init(language, || {
            let grammar = language.get_grammar().get_ts_language();
            let get_kind_name = |id| grammar.node_kind_for_id(id).unwrap_or_default().to_owned();
            let get_field_entry = |id| Some((grammar.field_name_for_id(id)?.to_owned(), id));
            Self {
                kinds: (0..grammar.node_kind_count() as u16).map(get_kind_name).collect(),
                field_ids: (1..=grammar.field_count() as u16).filter_map(get_field_entry).collect(),
            }
        })
    }

    pub fn get_kind<'t>(&'t self, node: Node<'t>) -> &'t str {
        self.kinds.get(usize::from(node.kind_id())).map_or_else(|| node.kind(), String::as_str)
    }

    pub fn get_field<'t>(&self, node: Node<'t>, name: &str) -> Option<Node<'t>> {
        node.child_by_field_id(*self.field_ids.get(name)?)
    }
}
