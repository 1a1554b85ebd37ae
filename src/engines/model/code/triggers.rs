//! Detects the properties of a changed file that make a persona run. When in doubt, a trigger is present.

use std::collections::BTreeSet;

use super::comments::strip_comments;
use super::words::{list_names, split_identifiers};
use crate::analysis::index::SourceFile;
use crate::analysis::ir::{Kind, TypeName};
use crate::change::FileChange;
use crate::config::Trigger;
use crate::engines::model::review::list_parent_directories;
use crate::engines::task::{AuditContext, run_with_large_stack};
use crate::syntax::node::Node;
use crate::verdict::{LineRange, Side};

pub const CONVENTION_FILES: &[&str] =
    &["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"];

/// Loops that the IR does not list: those over a condition, and higher-order functions.
const LOOP_WORDS: &str = "each filter flat fold for foreach loop map reduce sort sorted times until while";
const IO_WORDS: &str = "all batch cache connect cursor db download exec execute fetch find gather http limit load lock \
                        migration mutex objects open query queue read request requests save select sleep spawn sql \
                        sync thread transaction upload where write";
/// The first part of a name through which a value is written out.
const OUTPUT_WORDS: &str = "analytics capture console dbg debug dump eprintln error errorf fatal fmt info inspect log \
                            logger logging logrus metrics panic pp print printf println puts sentry slog span trace \
                            tracing track warn warning zap";
const SENSITIVE_WORDS: &str = "address auth authorization birth card config cookie cookies credential credentials dsn \
                               email env environ header headers jwt key mask password patient phone redact request \
                               sanitize secret secrets session ssn token tokens url user";

/// Returns the triggers of `file`, or `None` if it cannot be analyzed and so may have any.
pub fn detect_triggers(context: &AuditContext, file: &FileChange) -> Option<BTreeSet<Trigger>> {
    let collect_facts = |side| run_with_large_stack(|| SideFacts::new(context, file, side)).ok().flatten();
    let base = collect_facts(Side::Base)?;
    let head = collect_facts(Side::Head)?;
    let changed_code = [&base.changed_code[..], &head.changed_code].join("\n");
    let words = split_identifiers(&changed_code);
    let first_words: Vec<_> =
        list_names(&changed_code).filter_map(|name| split_identifiers(name).into_iter().next()).collect();

    let is_retyped = |(name, type_name): &(String, String)| {
        base.fields.iter().any(|(base_name, base_type)| base_name == name && base_type != type_name)
    };
    let has_new_values =
        !head.literals.is_subset(&base.literals) || head.fields.difference(&base.fields).any(is_retyped);
    let mut directories = list_parent_directories(&file.path);
    let has_conventions = directories.any(|directory| {
        CONVENTION_FILES.iter().any(|name| context.change.trusted.read_text(&format!("{directory}{name}")).is_some())
    });

    let triggers = [
        (Trigger::Code, !changed_code.trim().is_empty()),
        (Trigger::Removal, !base.changed_code.trim().is_empty() || file.old_path.is_some()),
        (Trigger::Import, base.has_import || head.has_import),
        (Trigger::Declaration, !head.declarations.is_subset(&base.declarations)),
        (Trigger::Field, !head.fields.is_subset(&base.fields)),
        (Trigger::Domain, has_new_values || base.has_top_level_code || head.has_top_level_code),
        (Trigger::Loop, base.has_loop || head.has_loop),
        (Trigger::Io, contains_any(&words, IO_WORDS)),
        (Trigger::Output, contains_any(&first_words, OUTPUT_WORDS)),
        (Trigger::SensitiveData, contains_any(&words, SENSITIVE_WORDS)),
        (Trigger::Conventions, has_conventions),
    ];
    Some(triggers.into_iter().filter_map(|(trigger, is_present)| is_present.then_some(trigger)).collect())
}

fn contains_any(words: &[String], vocabulary: &str) -> bool {
    vocabulary.split(' ').any(|expected| words.iter().any(|word| word == expected))
}

/// The facts about one side of a changed file.
#[derive(Default)]
struct SideFacts {
    /// The changed lines without comments and imports.
    changed_code: String,
    has_import: bool,
    has_top_level_code: bool,
    has_loop: bool,
    /// The names of all functions and types in the file.
    declarations: BTreeSet<String>,
    /// The name and type of each field and parameter, and of each named argument or key on a changed line.
    fields: BTreeSet<(String, String)>,
    /// The literals on changed lines.
    literals: BTreeSet<String>,
}

impl SideFacts {
    fn new(context: &AuditContext, file: &FileChange, side: Side) -> Option<Self> {
        let mut facts = Self::default();
        if file.get_text(side).is_none() {
            return Some(facts);
        }
        let path = file.get_path_on(side);
        let parsed =
            context.syntax.parse_file(side, path).filter(|parsed| !file.hunks_only && !parsed.root().has_error())?;
        let source_file = context.codebase.get_tree(side).load_file(path)?;
        let is_changed = |lines: LineRange| file.changes_lines(side, lines);

        let imports: Vec<_> =
            Node::from_root(&parsed).find_all(Node::is_import).into_iter().map(Node::get_line_range).collect();
        let code = strip_comments(&parsed);
        let code_lines: Vec<&str> = code.lines().collect();
        let mut changed_functions = BTreeSet::new();
        for (number, line) in (1..).zip(&code_lines).filter(|(number, _)| is_changed(LineRange::from_line(*number))) {
            if imports.iter().any(|import| import.overlaps(LineRange::from_line(number))) {
                facts.has_import = true;
            } else if !line.trim().is_empty() {
                facts.changed_code.extend([line, "\n"]);
                let function = parsed.find_function_at(number);
                facts.has_top_level_code |= function.is_none();
                changed_functions.insert(function.map_or(LineRange::from_line(number), |function| function.lines));
            }
        }

        facts.has_loop = changed_functions.iter().any(|lines| {
            let function_code = code_lines.get(lines.start as usize - 1..lines.end as usize).unwrap_or_default();
            contains_any(&split_identifiers(&function_code.join("\n")), LOOP_WORDS)
        });
        facts.declarations = parsed.get_symbols().iter().map(|symbol| symbol.name.clone()).collect();
        facts.add_ir(&source_file, is_changed);
        Some(facts)
    }

    fn add_ir(&mut self, file: &SourceFile, is_changed: impl Fn(LineRange) -> bool) {
        let mut add_field = |owner: &str, name: &str, type_name: Option<&TypeName>| {
            self.fields.insert((format!("{owner}.{name}"), format!("{type_name:?}")));
        };
        for class in &file.ir.classes {
            class.fields.iter().for_each(|field| add_field(&class.name, &field.name, field.type_name.as_ref()));
        }

        for function in &file.ir.functions {
            let owner = function.owner.as_deref().unwrap_or_default();
            function.assigned_fields.iter().for_each(|name| add_field(&format!("{owner} instance"), name, None));
            let function_name = format!("{owner}.{}", function.name.as_deref().unwrap_or_default());
            for parameter in function.parameters.iter().filter(|_| function.name.is_some()) {
                add_field(&function_name, &file.ir.variables[parameter.variable].name, parameter.type_name.as_ref());
            }

            function.walk(&mut |expression| {
                let arguments = match &expression.kind {
                    Kind::Call(call) => &call.arguments,
                    Kind::Record(entries) => entries,
                    Kind::Number(_) | Kind::Text(_) | Kind::Regex(_) if is_changed(file.get_lines(expression.span)) => {
                        self.literals.insert(file.get_text(expression.span).to_owned());
                        return;
                    }
                    _ => return,
                };
                let changed_arguments = arguments.iter().filter(|argument| is_changed(file.get_lines(argument.span)));
                changed_arguments
                    .filter_map(|argument| argument.name.as_ref())
                    .for_each(|name| add_field("", name, None));
            });
        }
    }
}
