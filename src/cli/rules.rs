//! `tribunal rules`.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{self, ListFormat};
use super::{CommandResult, checkout_config};
use crate::config::{Config, RuleFile};
use crate::engines::checks::{self, Example, Rule, RuleSet};
use crate::text;

/// The exit code of `rules test` when an example fails.
const TEST_FAILURE_EXIT_CODE: u8 = 1;

#[derive(Debug, clap::Args)]
pub struct RulesArguments {
    #[command(subcommand)]
    command: Option<RulesCommand>,
    /// Use this policy file or directory instead of the working tree's
    #[arg(long, value_name = "PATH", global = true)]
    config: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum RulesCommand {
    /// List the enabled rules
    List {
        /// The output format
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Explain one rule, with its examples
    Show {
        /// The rule id
        id: String,
        /// Print the rule's YAML source, to copy and adapt
        #[arg(long)]
        source: bool,
    },
    /// Test rules against their examples, and exit 1 if any example fails
    Test {
        /// Rule ids or rule files. The default is every enabled rule
        #[arg(value_name = "RULE")]
        rules: Vec<String>,
    },
}

impl RulesArguments {
    pub fn run_command(self) -> CommandResult {
        let config = checkout_config::load_config(self.config.as_deref())?;
        match self.command.unwrap_or(RulesCommand::List { format: ListFormat::Text }) {
            RulesCommand::List { format } => list_rules(&config, format),
            RulesCommand::Show { id, source } => show_rule(&config, &id, source),
            RulesCommand::Test { rules } => test_rules(config, rules),
        }
    }
}

fn list_rules(config: &Config, format: ListFormat) -> CommandResult {
    let checks = RuleSet::load(config)?;
    let json_rules: Vec<Value> = checks.rules().iter().map(serialize_rule).collect();
    let rows = checks.rules().iter().map(build_table_row);
    format.print_data(&json_rules, || output::format_table(&["RULE", "SEVERITY", "PERSONA", "DESCRIPTION"], rows))?;
    Ok(0)
}

fn build_table_row(rule: &Rule) -> Vec<String> {
    let file_suffix = rule.file.as_ref().map(|file| format!(" ({file})")).unwrap_or_default();
    vec![rule.id.clone(), rule.severity.to_string(), rule.persona.clone(), rule.summary.clone() + &file_suffix]
}

fn serialize_rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "summary": rule.summary,
        "persona": rule.persona,
        "category": rule.category,
        "severity": rule.severity,
        "confidence": rule.confidence,
        "cwe": rule.cwe,
        "mayBeIntended": rule.may_be_intended,
        "file": rule.file,
    })
}

fn show_rule(config: &Config, id: &str, show_source: bool) -> CommandResult {
    let checks = RuleSet::load_with_examples(config)?;
    let rule = checks.get_rule(id)?;
    if show_source {
        output::print_result(&text::escape_terminal(checks::get_rule_source(config, rule)))?;
    } else {
        output::print_wrapped_text(&text::escape_terminal(&render_rule(rule)))?;
    }
    Ok(0)
}

fn render_rule(rule: &Rule) -> String {
    let mut report = format!("{}: {}\n", rule.id, rule.summary);
    for (name, value) in rule.list_properties() {
        let _ = writeln!(report, "  {name}: {value}");
    }
    let _ = writeln!(report, "\n{}\n\nFix: {}", rule.explanation.trim(), rule.fix.trim());

    for (heading, examples) in [("Fires on", &rule.examples.fires), ("Silent on", &rule.examples.silent)] {
        for example in examples {
            write_example(&mut report, heading, example);
        }
    }
    report
}

fn write_example(report: &mut String, heading: &str, example: &Example) {
    let _ = writeln!(report, "\n{heading}: {}", example.note.as_deref().unwrap_or_default());
    for (title, code) in example.list_files() {
        let _ = writeln!(report, "  {title}");
        report.extend(code.lines().map(|line| format!("    | {line}\n")));
    }
}

/// Runs the examples of each rule id or rule file in `selectors`, or of all rules if it is empty.
fn test_rules(mut config: Config, selectors: Vec<String>) -> CommandResult {
    let mut ids = Vec::new();
    for selector in selectors {
        let is_path = selector.contains(['/', '\\', '.']);
        if is_path {
            ids.push(checks::derive_rule_id(&selector));
            config
                .rules
                .push(RuleFile { text: text::read_file_with_default_limit(selector.as_ref())?, path: selector });
        } else {
            ids.push(selector);
        }
    }

    let checks = RuleSet::load_with_examples(&config)?;
    let rules: Vec<&Rule> = if ids.is_empty() {
        checks.rules().iter().collect()
    } else {
        ids.iter().map(|id| checks.get_rule(id)).collect::<Result<_, _>>()?
    };

    let mut report = String::new();
    let mut failed_count = 0;
    for rule in &rules {
        let failures = checks::examples::list_failures(rule);
        failed_count += usize::from(!failures.is_empty());
        report.extend(failures.iter().map(|failure| format!("{}: {failure}\n", rule.id)));
    }

    let example_count = rules.iter().map(|rule| rule.examples.fires.len() + rule.examples.silent.len()).sum();
    let result = if failed_count == 0 {
        "all passed".into()
    } else {
        format!("{} failed", text::format_count(failed_count, "rule"))
    };
    let _ = write!(
        report,
        "{}, {}: {result}",
        text::format_count(rules.len(), "rule"),
        text::format_count(example_count, "example")
    );
    output::print_wrapped_text(&text::escape_terminal(&report))?;
    Ok(if failed_count == 0 { 0 } else { TEST_FAILURE_EXIT_CODE })
}
