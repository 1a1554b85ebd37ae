//! The language-neutral symbol table that each adapter builds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::property::SymbolProperty;
use super::signature::Signature;
use crate::syntax::node::Node;

/// The member key of a type's constructors.
pub const CONSTRUCTOR: &str = "<new>";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SymbolKind {
    Module,
    Class,
    Struct,
    Union,
    Interface,
    Enum,
    Annotation,
    /// A type alias.
    Alias,
    Function,
    Macro,
    Field,
    Variant,
    Constant,
    Variable,
    /// A value that is computed at run time, and so may be of any kind.
    #[default]
    Unknown,
    /// A binding for the symbol that [`Symbol::target`] refers to.
    Import,
    /// Additional members of a type that is declared elsewhere, such as a Rust `impl` block.
    Extension,
}

impl SymbolKind {
    /// Returns the variant's name in lowercase, for messages.
    pub fn to_lowercase(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_type(self) -> bool {
        use SymbolKind::{Alias, Annotation, Class, Enum, Extension, Interface, Struct, Union};
        matches!(self, Class | Struct | Union | Interface | Enum | Annotation | Alias | Extension)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Accessible in the declaring file or type.
    Private,
    /// Accessible in the project, by language rule or by convention.
    Internal,
    Protected,
    #[default]
    Public,
}

/// An unresolved name, as it appears in source code.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SymbolReference {
    /// The module specifier of an import. If `None`, `path` starts with a name in scope.
    pub module: Option<String>,
    /// The member keys of the enclosing types and modules, outermost first.
    pub scope: Vec<String>,
    pub path: Vec<String>,
}

impl SymbolReference {
    pub fn from_module(module: &str, path: &[&str]) -> Self {
        let path = path.iter().map(|&segment| segment.into()).collect();
        Self { module: Some(module.into()), scope: Vec::new(), path }
    }

    pub fn from_scope(scope: &[String], path: Vec<String>) -> Self {
        Self { module: None, scope: scope.to_vec(), path }
    }

    /// Returns the last segment of `path`, or an empty string if `path` is empty.
    pub fn get_name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TypeParameter {
    /// The tokens of each bound.
    pub bounds: BTreeSet<Vec<String>>,
    pub has_default: bool,
}

/// A declaration or an import, with its members.
#[derive(Debug, Clone, Default)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub visibility: Visibility,
    pub path: Arc<str>,
    pub line: u32,
    /// One signature per overload.
    pub signatures: Vec<Signature>,
    /// The tokens of the declared type.
    pub type_tokens: Vec<String>,
    pub type_parameters: Vec<TypeParameter>,
    /// The first bound of each type parameter in scope, in languages with type erasure.
    pub erasure_bounds: Vec<Vec<String>>,
    /// The value of a constant, if it is a literal.
    pub literal_value: Option<String>,
    /// Imports of the base types. For a module, these are its wildcard imports.
    pub bases: Vec<Arc<Symbol>>,
    /// The reference that an import binds to `name`.
    pub target: Option<SymbolReference>,
    pub members: SymbolTable,
    /// Properties whose removal is a breaking change.
    pub guarantees: BTreeSet<SymbolProperty>,
    /// Properties whose addition is a breaking change.
    pub restrictions: BTreeSet<SymbolProperty>,
    /// True if dependents implement, construct or match all members, so a new required member breaks them.
    pub is_exhaustive: bool,
    /// True if dependents of an exhaustive type must implement, initialize or match this member.
    pub is_required: bool,
    /// True if dependents can override this function, and must then match its signature exactly.
    pub is_overridable: bool,
    /// True if `members` or `signatures` may be incomplete.
    pub is_dynamic: bool,
    /// True if this overrides an inherited member, which remains available if this one is removed.
    pub is_override: bool,
    pub is_deprecated: bool,
    /// True for an accessor property or a computed value, false for stored data.
    pub is_computed: bool,
}

/// Symbols by member key: the name, plus any affix that separates the language's namespaces.
pub type SymbolTable = BTreeMap<String, Arc<Symbol>>;

impl Symbol {
    pub fn new(name: &str, kind: SymbolKind, path: &Arc<str>, node: Node<'_>) -> Self {
        let line = node.get_field("name").unwrap_or(node).get_start_line();
        let is_deprecated = !matches!(kind, SymbolKind::Module | SymbolKind::Import) && node.is_deprecated();
        Self { name: name.into(), kind, path: Arc::clone(path), line, is_deprecated, ..Self::default() }
    }

    pub fn new_import(name: &str, target: SymbolReference, path: &Arc<str>, node: Node<'_>) -> Self {
        Self { target: Some(target), ..Self::new(name, SymbolKind::Import, path, node) }
    }

    pub fn with_visibility(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }

    pub fn add_base(&mut self, base: SymbolReference, node: Node<'_>) {
        let name = base.get_name().to_owned();
        self.bases.push(Arc::new(Self::new_import(&name, base, &self.path, node)));
    }

    pub fn add_guarantee_if(&mut self, condition: bool, property: SymbolProperty) {
        if condition {
            self.guarantees.insert(property);
        }
    }

    pub fn add_restriction_if(&mut self, condition: bool, property: SymbolProperty) {
        if condition {
            self.restrictions.insert(property);
        }
    }

    /// If `condition` is true, records a `property` whose addition and removal are both breaking changes.
    pub fn add_invariant_if(&mut self, condition: bool, property: SymbolProperty) {
        self.add_guarantee_if(condition, property.clone());
        self.add_restriction_if(condition, property);
    }

    /// Adds `member` with its name as the key.
    pub fn add_member(&mut self, member: Self) {
        self.add_member_with_key(member.name.clone(), member);
    }

    /// Adds `member`, merging it with an existing one for `key`: an overload, a reopened class or a platform variant.
    pub fn add_member_with_key(&mut self, key: String, member: Self) {
        if let Some(existing) = self.members.get_mut(&key) {
            Arc::make_mut(existing).merge_declaration(member);
        } else {
            self.members.insert(key, Arc::new(member));
        }
    }

    /// Adds `method` under `key`. If any overload is exported, the unexported overloads are omitted.
    pub fn add_overload(&mut self, key: String, method: Self) {
        let is_exported = |symbol: &Self| symbol.visibility >= Visibility::Protected;
        let Some(existing) = self.members.get_mut(&key) else { return self.add_member_with_key(key, method) };

        match (is_exported(existing), is_exported(&method)) {
            (true, false) => Arc::make_mut(existing).is_dynamic = true,
            (false, true) => *existing = Arc::new(Self { is_dynamic: true, ..method }),
            _ => {
                // The merged symbol keeps only what applies to every overload.
                let existing = Arc::make_mut(existing);
                existing.restrictions.retain(|restriction| method.restrictions.contains(restriction));
                existing.type_parameters.clear();
                existing.is_override &= method.is_override;
                existing.merge_declaration(method);
            }
        }
    }

    /// Merges `addition`, a second declaration of the same name. Conflicting kinds give `SymbolKind::Unknown`.
    pub fn merge_declaration(&mut self, mut addition: Self) {
        if self.kind == SymbolKind::Extension && addition.kind != SymbolKind::Extension {
            std::mem::swap(self, &mut addition);
        }

        let is_container = |kind: SymbolKind| kind.is_type() || kind == SymbolKind::Module;
        let is_redeclaration = self.kind == addition.kind && self.target == addition.target;
        let are_containers = is_container(self.kind) && is_container(addition.kind);
        if !is_redeclaration && !are_containers {
            self.kind = SymbolKind::Unknown;
            self.target = None;
            self.is_dynamic = true;
        }
        if addition.kind != SymbolKind::Extension {
            self.visibility = self.visibility.max(addition.visibility);
        }
        if self.literal_value != addition.literal_value {
            self.literal_value = None;
        }

        self.is_dynamic |= addition.is_dynamic;
        self.is_required |= addition.is_required;
        self.is_overridable |= addition.is_overridable;
        self.signatures.extend(addition.signatures);
        self.bases.extend(addition.bases);
        self.guarantees.extend(addition.guarantees);
        for (key, member) in addition.members {
            self.add_member_with_key(key, Arc::unwrap_or_clone(member));
        }
    }
}

/// The declarations and imports of one file.
#[derive(Debug, Default)]
pub struct FileSymbols {
    pub module: Arc<Symbol>,
    /// File-local names, which shadow the members of `module`.
    pub locals: SymbolTable,
    pub imports: Vec<Arc<Symbol>>,
}
