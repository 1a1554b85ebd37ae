//! Decides whether a module lacks an imported name.

use std::sync::Arc;

use super::{DefectKind, ImportDefect, ImportResolver};
use crate::analysis::index::{Symbol, find_word};
use crate::syntax::Language;
use crate::syntax::node::Node;

/// The maximum number of modules that wildcard imports may join.
const MAX_WILDCARD_MODULES: usize = 400;

impl ImportResolver<'_> {
    /// Returns a defect if neither `module` nor a module that it imports with a wildcard has the member `name`.
    ///
    /// The index omits unusual declarations, so no token that spells `name` may satisfy `may_bind` either.
    /// `is_reexport` selects the wildcard imports whose names the importer can see.
    pub fn check_name(
        &self,
        module: &Arc<Symbol>,
        name: &str,
        is_reexport: impl Fn(&Symbol) -> bool,
        may_bind: impl Fn(Node<'_>) -> bool,
    ) -> Option<ImportDefect> {
        let mut modules = vec![Arc::clone(module)];
        let mut index = 0;
        while let Some(current) = modules.get(index).cloned() {
            index += 1;
            if current.is_dynamic || current.members.contains_key(name) || modules.len() > MAX_WILDCARD_MODULES {
                return None;
            }
            for wildcard in current.bases.iter().filter(|wildcard| is_reexport(wildcard)) {
                let source = Arc::clone(self.revision.resolve_base(wildcard).get_symbol()?);
                if source.kind != current.kind {
                    return None;
                }
                if !modules.iter().any(|known| Arc::ptr_eq(known, &source)) {
                    modules.push(source);
                }
            }
        }

        let is_absent = !modules.iter().any(|module| self.has_token(&module.path, name, &may_bind));
        // A build may refresh a generated file that is committed.
        let is_certain = is_absent && !modules.iter().any(|module| self.is_generated_file(&module.path));
        is_absent.then(|| ImportDefect::new(DefectKind::MissingName, &module.path, name).with_certainty(is_certain))
    }

    /// Returns true if the file at `path` has a token that spells `name` and satisfies `predicate`.
    fn has_token(&self, path: &str, name: &str, predicate: impl Fn(Node<'_>) -> bool) -> bool {
        let tree = self.get_tree();
        if !self.has_word(path, name) {
            return false;
        }
        let Some(parsed) = tree.codebase.syntax.parse_file(tree.get_cache_side(path), path) else { return true };
        let tokens = Node::from_root(&parsed).find_all_containing(name, |node| node.get_text() == name);
        tokens.into_iter().any(predicate)
    }

    /// Returns true if the file at `path` contains `word`.
    pub fn has_word(&self, path: &str, word: &str) -> bool {
        self.read_text(path).is_some_and(|text| find_word(&text, word).next().is_some())
    }

    /// Returns true if a product file of `language` has `word` where the text before and after satisfies `predicate`.
    pub fn has_occurrence(&self, language: Language, word: &str, predicate: impl Fn(&str, &str) -> bool) -> bool {
        self.get_tree().find_files_with_word(language, word).iter().any(|(_, text)| {
            find_word(text, word).any(|offset| predicate(&text[..offset], &text[offset + word.len()..]))
        })
    }

    /// Returns true if code in `language` assigns the property `name` of an object other than `receiver`, which can
    /// add the name to a module.
    pub fn is_assigned_externally(&self, language: Language, name: &str, receiver: &str) -> bool {
        self.has_occurrence(language, name, |before, after| {
            before.strip_suffix('.').is_some_and(|owner| !owner.ends_with(receiver)) && after.starts_with(" = ")
        })
    }
}

/// Returns true if no ancestor of `node` has one of `kinds`.
pub fn is_outside(node: Node<'_>, kinds: &[&str]) -> bool {
    !node.ancestors().any(|ancestor| ancestor.has_kind(kinds))
}
