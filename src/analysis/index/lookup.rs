//! The result of resolving a name.

use std::sync::Arc;

use super::symbol::Symbol;

#[derive(Debug, Clone)]
pub enum SymbolLookup {
    /// The resolution chain: each import that was followed, then the symbol.
    Found(Vec<Arc<Symbol>>),
    Missing,
    /// The name is declared outside the repository, or dynamic code may supply it.
    Unknown,
}

impl SymbolLookup {
    pub fn from_symbol(symbol: &Arc<Symbol>) -> Self {
        Self::Found(vec![Arc::clone(symbol)])
    }

    /// Returns the last symbol of the resolution chain.
    pub fn get_symbol(&self) -> Option<&Arc<Symbol>> {
        self.get_chain().last()
    }

    /// Returns the resolution chain, which is empty unless the name was found.
    pub fn get_chain(&self) -> &[Arc<Symbol>] {
        match self {
            Self::Found(chain) => chain,
            Self::Missing | Self::Unknown => &[],
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// Prepends `prefix` to the resolution chain.
    pub(super) fn with_prefix(self, prefix: &[Arc<Symbol>]) -> Self {
        match self {
            Self::Found(chain) => Self::Found(prefix.iter().cloned().chain(chain).collect()),
            unresolved => unresolved,
        }
    }

    /// Calls `fallback` unless the name was found. The result is `Missing` only if both lookups are.
    pub(super) fn or_else(self, fallback: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Found(_) => self,
            Self::Missing => fallback(),
            Self::Unknown => Some(fallback()).filter(Self::is_found).unwrap_or(Self::Unknown),
        }
    }
}
