//! Reads the steps in the calls and SQL strings of a migration's code. `tribunal/languages/migrations.yaml` has the calls.

use std::sync::LazyLock;

use serde::Deserialize;

use super::sql;
use super::step::{Action, BUILDS_INDEX, ColumnType, MigrationStep, VALIDATES_CONSTRAINT, is_volatile, normalize_name};
use crate::analysis::index::SourceFile;
use crate::analysis::ir::{Call, Expression, Kind, Span};
use crate::analysis::taint::{NamePatterns, TextPattern};

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let yaml = include_str!("../../../../../tribunal/languages/migrations.yaml");
    ast_grep_config::from_str(yaml).expect("the built-in migration model is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Model {
    /// The functions, calls and keywords whose code does not change the database on the way up.
    rollbacks: NamePatterns,
    /// The calls around steps that the author has checked.
    acknowledgements: NamePatterns,
    table_keywords: NamePatterns,
    column_keywords: NamePatterns,
    /// The first form that matches a call applies.
    forms: Vec<Form>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Form {
    calls: NamePatterns,
    effect: Effect,
    /// True if the call is inside one that names the table.
    #[serde(default)]
    scoped: bool,
    /// The position of the table among the literal arguments. The column follows it.
    #[serde(default)]
    table: usize,
    /// These test the code of the call, with the calls that are chained to it.
    with: Option<TextPattern>,
    without: Option<TextPattern>,
    /// Matches the code of a column that rejects `NULL`.
    required: Option<TextPattern>,
    /// Matches the code of a column that has a value for existing rows.
    filled: Option<TextPattern>,
    /// Matches the code of a column that gets an index or a constraint which blocks writes.
    indexed: Option<TextPattern>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Effect {
    CreateTable,
    /// Names the table for the calls in its callback.
    SelectTable,
    DropTable,
    RenameTable,
    AddColumn,
    DropColumn,
    RenameColumn,
    ChangeType,
    /// Declares the whole column again, whichever property changes.
    RestateColumn,
    Index,
    Constraint,
    UnvalidatedConstraint,
    Validation,
    NotNull,
}

/// A call, with the code that belongs to it.
struct Site<'f> {
    file: &'f SourceFile,
    call: &'f Call,
    span: Span,
    /// The code of the whole chain that the call is part of.
    code: &'f str,
}

/// Returns the steps in the forward direction of `file`, ordered by line. Unless `has_calls`, only its SQL is read.
pub fn find_steps(file: &SourceFile, has_calls: bool) -> Vec<MigrationStep> {
    let mut expressions = Vec::new();
    file.ir.functions.iter().for_each(|function| function.walk(&mut |expression| expressions.push(expression)));
    // A call precedes the calls that it is chained to and those in its arguments.
    expressions.sort_by_key(|expression| (expression.span.start, std::cmp::Reverse(expression.span.end)));
    let rollbacks = list_rollback_spans(file, &expressions);

    let mut steps = Vec::new();
    let mut scopes: Vec<(Span, String)> = Vec::new();
    let mut acknowledged = Span::default();
    let mut chain = Span::default();
    let mut sql_end = 0;
    for expression in expressions {
        let span = expression.span;
        let first_index = steps.len();
        match &expression.kind {
            _ if rollbacks.iter().any(|rollback| rollback.contains(span.start)) => {}
            Kind::Call(call) if has_calls => {
                chain = if chain.start == span.start && chain.end >= span.end { chain } else { span };
                if MODEL.acknowledgements.matches_parts(&file.ir.list_name_parts(&call.callee)) {
                    acknowledged = span;
                }
                steps.extend(Site { file, call, span, code: file.get_text(chain) }.read_steps(&mut scopes));
            }
            Kind::Text(_) | Kind::Concatenation(_) if span.start >= sql_end => {
                steps.extend(sql::find_steps(&format_text(expression), file.get_lines(span).start));
                sql_end = span.end;
            }
            _ => {}
        }
        steps[first_index..].iter_mut().for_each(|step| step.is_acknowledged = acknowledged.contains(span.start));
    }
    steps.sort_by_key(|step| step.line);
    steps
}

fn format_text(expression: &Expression) -> String {
    match &expression.kind {
        Kind::Text(text) => text.to_string(),
        Kind::Concatenation(parts) => parts.iter().map(format_text).collect(),
        _ => "?".into(),
    }
}

fn list_rollback_spans(file: &SourceFile, expressions: &[&Expression]) -> Vec<Span> {
    let is_rollback = |name: &str| MODEL.rollbacks.matches_word(name);
    let functions = file.ir.functions.iter().filter(|function| function.name.as_deref().is_some_and(is_rollback));
    let mut spans: Vec<_> = functions.map(|function| function.span).collect();
    for expression in expressions {
        let entries = match &expression.kind {
            Kind::Call(call) => {
                let name = file.ir.list_name_parts(&call.callee).pop().unwrap_or_default();
                spans.extend(is_rollback(name).then_some(expression.span));
                spans.extend(call.arguments.get(1).filter(|_| name == "RunSQL").map(|reverse_sql| reverse_sql.span));
                &call.arguments
            }
            Kind::Record(entries) => entries,
            _ => continue,
        };
        spans.extend(
            entries.iter().filter(|entry| entry.name.as_deref().is_some_and(is_rollback)).map(|entry| entry.span),
        );
    }
    spans
}

impl<'f> Site<'f> {
    /// `scopes` holds the span and the table of each call that names a table for others.
    fn read_steps(&self, scopes: &mut Vec<(Span, String)>) -> Vec<MigrationStep> {
        let name = self.file.ir.list_name_parts(&self.call.callee);
        let scope = scopes.iter().rfind(|(span, _)| span.contains(self.span.start)).map(|(_, table)| table.clone());
        let form = MODEL.forms.iter().find(|form| {
            form.calls.matches_parts(&name)
                && (!form.scoped || scope.is_some())
                && TextPattern::accepts(&form.with, &form.without, self.code)
        });
        let Some(form) = form else { return Vec::new() };

        let mut literals = self.list_literals().into_iter().skip(form.table);
        let table = self
            .find_keyword(&MODEL.table_keywords)
            .or_else(|| if form.scoped { scope.as_deref() } else { literals.next() });
        let mut column = self.find_keyword(&MODEL.column_keywords).or_else(|| literals.next());
        let table = normalize_name(table.or_else(|| column.take()).unwrap_or_default());
        if matches!(form.effect, Effect::CreateTable | Effect::SelectTable) {
            // A call without a callback is the head of a chain, or of a `with` statement.
            let has_callback = self
                .call
                .arguments
                .iter()
                .any(|argument| matches!(argument.value.kind, Kind::Function(_) | Kind::List(_)));
            let function = &self.file.ir.functions[self.file.ir.find_function_at(self.span.start)];
            scopes.push((
                if has_callback { self.span } else { Span { end: function.span.end, ..self.span } },
                table.clone(),
            ));
        }

        let step = MigrationStep {
            line: self.find_name_line(name.last().unwrap_or(&"")),
            statement: self.code.split_whitespace().take(40).collect::<Vec<_>>().join(" "),
            table,
            column: column.unwrap_or_default().to_lowercase(),
            action: Action::CreateTable,
            is_acknowledged: false,
        };
        let actions = self.list_actions(form, &step, literals.next());
        let mut steps: Vec<_> = actions.into_iter().map(|action| MigrationStep { action, ..step.clone() }).collect();
        steps.extend(self.list_declared_columns().filter(|_| form.effect == Effect::CreateTable).map(
            |(column, data_type)| MigrationStep {
                column: column.to_lowercase(),
                action: Action::AddColumn { data_type, lacks_value: false },
                ..step.clone()
            },
        ));
        steps
    }

    fn list_actions(&self, form: &Form, step: &MigrationStep, next_literal: Option<&str>) -> Vec<Action> {
        let has_option =
            |pattern: &Option<TextPattern>| pattern.as_ref().is_some_and(|pattern| pattern.matches(self.code));
        let data_type = self.find_type(next_literal, "");
        vec![match form.effect {
            Effect::CreateTable => Action::CreateTable,
            Effect::SelectTable => return Vec::new(),
            Effect::DropTable => Action::DropTable,
            Effect::RenameTable => Action::RenameTable { new_name: step.column.clone() },
            Effect::DropColumn => Action::DropColumn,
            Effect::RenameColumn => Action::RenameColumn,
            Effect::Index => BUILDS_INDEX,
            Effect::Constraint => VALIDATES_CONSTRAINT,
            Effect::UnvalidatedConstraint => Action::AddUnvalidatedConstraint,
            Effect::Validation => Action::ValidateConstraint,
            Effect::NotNull => Action::SetNotNull,
            Effect::ChangeType | Effect::RestateColumn => {
                let is_explicit = form.effect == Effect::ChangeType;
                let change = data_type.map(|new_type| Action::ChangeType {
                    old_type: self.find_type(None, "old"),
                    new_type,
                    is_explicit,
                });
                let change = change.or(is_explicit.then_some(Action::Rewrite("converts the column")));
                return change.into_iter().chain(has_option(&form.required).then_some(Action::SetNotNull)).collect();
            }
            Effect::AddColumn => {
                let code = self.code.to_lowercase();
                let is_computed = code.contains("stored: true")
                    || code.split_once("default").is_some_and(|(_, value)| is_volatile(value))
                    || next_literal.is_some_and(|name| name.ends_with("serial") || name == "primary_key");
                let lacks_value = has_option(&form.required) && !has_option(&form.filled) && !is_computed;
                let effect = is_computed.then_some(Action::Rewrite("computes the new column"));
                let effect = effect.or_else(|| has_option(&form.indexed).then_some(BUILDS_INDEX));
                return [Action::AddColumn { data_type, lacks_value }].into_iter().chain(effect).collect();
            }
        }]
    }

    /// Returns the line of `method`, the last name in the callee.
    fn find_name_line(&self, method: &str) -> u32 {
        let receiver_end =
            if let Kind::Member(receiver, _) = &self.call.callee.kind { receiver.span.end } else { self.span.start };
        let start = receiver_end
            + self.file.get_text(Span { start: receiver_end, ..self.span }).find(method).unwrap_or(0) as u32;
        self.file.get_lines(Span { start, end: start }).start
    }

    /// Returns the positional arguments that are strings. The name of a column object counts as one.
    fn list_literals(&self) -> Vec<&'f str> {
        let get_literal = |value: &'f Expression| match &value.kind {
            Kind::Call(column) => column.arguments.first().and_then(|name| get_text(&name.value)),
            Kind::List(items) => items.first().and_then(get_text),
            Kind::Variable(_) | Kind::Free(_) | Kind::Member(..) | Kind::Concatenation(_) => Some(""),
            _ => get_text(value),
        };
        let positional = self.call.arguments.iter().filter(|argument| argument.name.is_none());
        positional.filter_map(|argument| get_literal(&argument.value)).collect()
    }

    /// Yields the keyword arguments and the entries of option objects, at any depth.
    fn list_options(&self) -> Vec<(&'f str, &'f Expression)> {
        let mut arguments: Vec<_> = self.call.arguments.iter().collect();
        for argument in &self.call.arguments {
            argument.value.walk(&mut |expression| match &expression.kind {
                Kind::Record(entries) => arguments.extend(entries),
                Kind::Call(call) => arguments.extend(&call.arguments),
                _ => {}
            });
        }
        arguments.into_iter().filter_map(|argument| Some((argument.name.as_deref()?, &argument.value))).collect()
    }

    fn find_keyword(&self, names: &NamePatterns) -> Option<&'f str> {
        let mut arguments = self.call.arguments.iter();
        arguments
            .find(|argument| argument.name.as_deref().is_some_and(|name| names.matches_word(name)))
            .and_then(|argument| get_text(&argument.value))
    }

    /// Returns the column's new type, or its old one if `version` is `old`.
    fn find_type(&self, literal: Option<&str>, version: &str) -> Option<ColumnType> {
        let options = self.list_options();
        let find_option =
            |names: &[&str]| options.iter().find(|(name, _)| names.contains(name)).map(|(_, value)| *value);
        let parse_code =
            |value: &Expression| ColumnType::parse(get_text(value).unwrap_or(self.file.get_text(value.span)));
        if version == "old" {
            return find_option(&["oldType", "existing_type"]).and_then(parse_code);
        }

        let method = self.file.ir.list_name_parts(&self.call.callee).pop().unwrap_or_default();
        let mut candidates: Vec<&Expression> = find_option(&["type", "type_", "field"]).into_iter().collect();
        for argument in self.call.arguments.iter().filter(|argument| argument.name.is_none()) {
            if let Kind::Call(column) = &argument.value.kind {
                candidates.extend(
                    column.arguments.get(1).map(|data_type| &data_type.value).into_iter().chain([&argument.value]),
                );
            }
        }
        let data_type = literal
            .and_then(ColumnType::parse)
            .or_else(|| candidates.into_iter().find_map(parse_code))
            .or_else(|| ColumnType::parse(method))?;
        let size_options = [&["limit", "max_length", "precision", "max_digits"][..], &["scale", "decimal_places"]];
        let positional =
            self.call.arguments.iter().filter(|argument| argument.name.is_none()).map(|argument| &argument.value);
        let sizes = size_options.into_iter().filter_map(find_option).chain(positional);
        Some(
            data_type.with_sizes(
                sizes
                    .filter_map(|size| if let Kind::Number(size) = size.kind { size.try_into().ok() } else { None })
                    .collect(),
            ),
        )
    }

    /// Yields the columns that the arguments of a call which creates a table list as pairs of a name and a type.
    fn list_declared_columns(&self) -> impl Iterator<Item = (&'f str, Option<ColumnType>)> {
        let mut columns = Vec::new();
        for argument in &self.call.arguments {
            argument.value.walk(&mut |expression| {
                let pair = match &expression.kind {
                    Kind::List(items) => items.first().zip(items.get(1)),
                    Kind::Call(call) => call
                        .arguments
                        .first()
                        .zip(call.arguments.get(1))
                        .map(|(name, data_type)| (&name.value, &data_type.value)),
                    _ => None,
                };
                let parse_pair = |(name, data_type): (&'f Expression, &Expression)| {
                    Some((get_text(name)?, ColumnType::parse(self.file.get_text(data_type.span))))
                };
                columns.extend(pair.and_then(parse_pair));
            });
        }
        columns.into_iter()
    }
}

fn get_text(expression: &Expression) -> Option<&str> {
    if let Kind::Text(text) = &expression.kind { Some(text) } else { None }
}
