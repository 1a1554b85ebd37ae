//! The built-in checks: YAML rules, and the analyses that run them on the code that a change introduces.
//!
//! `load` reads the rules, `registry` lists the checks that implement them, and `runner` converts the checks'
//! diagnostics into findings.

mod api;
mod check;
pub mod dependencies;
mod diagnostic;
mod differential;
mod documents;
pub mod examples;
mod finding;
mod flow;
mod grouping;
mod imports;
mod indexes;
mod line_counter;
mod lines;
mod load;
mod lost_errors;
mod migration_files;
mod propagation;
mod registry;
mod removal;
mod routes;
mod rule;
mod runner;
mod secrets;
mod suppression;
mod syntax_tree;
mod template_escapes;
mod test_changes;
mod workflows;
mod yaml_keys;

pub use diagnostic::{CheckOutput, Diagnostic};
pub use load::{RuleError, derive_rule_id, get_rule_source, preload_built_in_rules};
pub use rule::{Example, Examples, Rule};

use crate::analysis::routes::{FileArena, RouteTable};
use crate::analysis::{ir, taint};
use crate::change::FileChange;
use crate::config::{Config, Persona};
use crate::engines::task::{AuditContext, Review, ReviewTask};
use crate::error::BoxedError;
use crate::verdict::Side;

/// Formats the intermediate representation of the file at `path` on head. Returns `None` if it cannot be parsed.
pub fn format_ir(context: &AuditContext, path: &str) -> Option<String> {
    let format_file = || Some(ir::format_file(&context.codebase.get_tree(Side::Head).load_file(path)?.ir));
    runner::run_with_large_stack(format_file).ok()?
}

/// Formats the routes that the file at `path` declares or handles on head, with their guards.
pub fn format_routes(context: &AuditContext, path: &str) -> Option<String> {
    let format_table = || {
        let arena = FileArena::default();
        let routes = RouteTable::new(context.codebase.get_tree(Side::Head), &arena).list_routes(path);
        crate::analysis::routes::format_routes(routes.iter().map(|route| &**route))
    };
    runner::run_with_large_stack(format_table).ok()
}

/// The enabled rules, sorted by id.
pub struct RuleSet {
    rules: Vec<Rule>,
}

impl RuleSet {
    /// Loads the rules that `config` enables, without the examples of the built-in rules.
    pub fn load(config: &Config) -> Result<Self, BoxedError> {
        Ok(Self { rules: load::load_rules(config)? })
    }

    /// Loads the rules with their examples, for showing and testing them. Slower than [`Self::load`].
    pub fn load_with_examples(config: &Config) -> Result<Self, BoxedError> {
        Ok(Self { rules: load::load_rules_with_examples(config)? })
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Returns the rule named `id`, or an error that suggests the most similar id.
    pub fn get_rule(&self, id: &str) -> Result<&Rule, RuleError> {
        let known_ids = self.rules.iter().map(|rule| rule.id.as_str());
        let rule = self.rules.iter().find(|rule| rule.id == id);
        rule.ok_or_else(|| RuleError::from_unknown_id(id, "the command", known_ids))
    }

    /// Returns true if a rule of `persona` applies to `file`.
    pub fn has_rule_for(&self, persona: &Persona, file: &FileChange) -> bool {
        let is_script = || file.get_text(Side::Head).is_some_and(|text| text.starts_with("#!"));
        let mut rules = self.rules.iter().filter(|rule| rule.persona == persona.name);
        rules.any(|rule| rule.applies_to_either_side(file) || rule.needs_syntax_tree() && is_script())
    }

    /// Formats the data flow summaries of the file at `path` on head. Returns `None` if it cannot be parsed.
    pub fn format_summaries(&self, context: &AuditContext, path: &str) -> Option<String> {
        let is_security_flow = |rule: &&Rule| rule.flow.is_some() && rule.category == "security";
        let rules: Vec<&Rule> = self.rules.iter().filter(is_security_flow).take(taint::MAX_RULES).collect();
        let extended_rules = runner::extend_rules(&rules, [path].into_iter());
        let rules = Vec::from_iter(&extended_rules);
        let rule_ids: Vec<&str> = rules.iter().map(|rule| rule.id.as_str()).collect();
        let tree = context.codebase.get_tree(Side::Head);
        runner::run_with_large_stack(|| taint::format_summaries(tree, path, &flow::list_specs(&rules), &rule_ids))
            .ok()?
    }

    /// Runs the rules of `task.persona`. Blocks the thread, so do not call it on an async worker.
    pub fn run_review(&self, task: &ReviewTask) -> Review {
        let rules: Vec<&Rule> = self.rules.iter().filter(|rule| rule.persona == task.persona.name).collect();
        runner::run_rules(&rules, task)
    }
}
