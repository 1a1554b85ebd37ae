//! The rules of one analysis, as bit masks and as a lookup table from names to sites.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::characters::CharacterSet;
use super::library::{Library, Operation};
use super::spec::{Action, FlowSpec, Origin, Site};
use crate::syntax::Language;

/// One bit for each rule.
pub type RuleMask = u64;

pub const MAX_RULES: usize = RuleMask::BITS as usize;
/// A value without any of these is safe for a rule that does not list its own characters.
const SPECIAL_CHARACTERS: &str = " \n\"$&'()/;<>\\`{|";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SiteRole {
    Source,
    Sink,
    Sanitizer,
    Guard,
}

/// A site that may match a name.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub role: SiteRole,
    pub rule: usize,
    pub site: &'a Site,
}

type Cache<K, V> = RefCell<FxHashMap<K, Rc<[V]>>>;

pub struct RuleTable<'a> {
    pub specs: &'a [&'a FlowSpec],
    /// The rules that the user wrote. Their sites may name the project's own functions.
    pub custom: RuleMask,
    pub verbatim: RuleMask,
    pub generated: RuleMask,
    pub needs_slash: RuleMask,
    /// True if types, models and the callees that get the item of a loop are resolved across files.
    pub resolves_types: bool,
    /// The rules with a sink for each [`Origin`].
    by_origin: [RuleMask; 4],
    candidates: Cache<(Language, Action, &'a str), Candidate<'a>>,
    operations: Cache<(Language, &'a str), Operation>,
}

impl<'a> RuleTable<'a> {
    pub fn new(specs: &'a [&'a FlowSpec], custom: RuleMask) -> Self {
        let select = |predicate: &dyn Fn(&FlowSpec) -> bool| {
            specs.iter().enumerate().filter(|(_, spec)| predicate(spec)).fold(0, |mask, (rule, _)| mask | 1 << rule)
        };
        let mut by_origin = [Origin::Input, Origin::Source, Origin::Item, Origin::Parameter]
            .map(|origin| select(&|spec| spec.sinks.iter().any(|sink| spec.get_origins(sink).contains(&origin))));
        // A caller may pass request input for any parameter.
        by_origin[Origin::Parameter as usize] |= by_origin[Origin::Input as usize];
        Self {
            specs,
            custom,
            verbatim: select(&|spec| spec.is_verbatim),
            generated: select(&|spec| spec.is_generated),
            needs_slash: select(&|spec| spec.needs_slash),
            resolves_types: false,
            by_origin,
            candidates: Cache::default(),
            operations: Cache::default(),
        }
    }

    pub fn with_type_resolution(self) -> Self {
        Self { resolves_types: true, ..self }
    }

    pub fn get_rules_for(&self, origin: Origin) -> RuleMask {
        self.by_origin[origin as usize]
    }

    /// Returns the rules for which a value that equals a known one is safe. A secret stays a secret.
    pub fn get_checkable_rules(&self) -> RuleMask {
        !self.verbatim & !self.generated
    }

    /// Returns true if some rule follows values from one file to another.
    pub fn crosses_files(&self) -> bool {
        self.resolves_types
            || (self.get_rules_for(Origin::Parameter) | self.get_rules_for(Origin::Source)) & !self.verbatim != 0
    }

    /// Returns true if a value that lacks the `excluded` characters is safe for `rule`.
    ///
    /// The lack of a quote helps only if `prefix`, the text before the value, opens one.
    pub fn is_safe_without(&self, rule: usize, excluded: CharacterSet, prefix: &str) -> bool {
        let is_quoted = |quote| {
            prefix.matches(quote).count() % 2 == 1
                || prefix.ends_with(quote)
                || excluded.is_superset(CharacterSet::UNQUOTED_START)
        };
        let is_enough =
            |needed: &CharacterSet| excluded.is_superset(*needed) && needed.to_quote().is_none_or(is_quoted);
        if excluded == CharacterSet::EMPTY || self.get_checkable_rules() & 1 << rule == 0 {
            return false;
        }
        self.specs[rule].safe_without.iter().any(is_enough)
            || excluded.is_superset(CharacterSet::from_characters(SPECIAL_CHARACTERS.chars()))
    }

    /// Returns the sites that may match a name whose last part is `word`.
    pub fn find_candidates(&self, language: Language, action: Action, word: &'a str) -> Rc<[Candidate<'a>]> {
        let list_candidates = || {
            let mut candidates = Vec::new();
            for (rule, spec) in self.specs.iter().enumerate() {
                let roles = [SiteRole::Source, SiteRole::Sink, SiteRole::Sanitizer, SiteRole::Guard];
                for (role, sites) in roles.into_iter().zip([&spec.sources, &spec.sinks, &spec.sanitizers, &spec.guards])
                {
                    let sites = sites
                        .iter()
                        .filter(|site| site.applies_to(language) && site.get_names(action).may_end_with(word));
                    candidates.extend(sites.map(|site| Candidate { role, rule, site }));
                }
            }
            candidates.into()
        };
        Rc::clone(self.candidates.borrow_mut().entry((language, action, word)).or_insert_with(list_candidates))
    }

    /// Returns the operations that a call whose name ends in `word` may perform, in order of precedence.
    pub fn find_operations(&self, language: Language, library: &Library, word: &'a str) -> Rc<[Operation]> {
        let list_operations = || library.list_operations_ending_with(word).collect();
        Rc::clone(self.operations.borrow_mut().entry((language, word)).or_insert_with(list_operations))
    }
}
