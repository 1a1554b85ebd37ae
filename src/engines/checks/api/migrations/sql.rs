//! Reads the steps in SQL. It accepts any dialect and fragments with placeholders, which a strict parser would not.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::step::{Action, BUILDS_INDEX, ColumnType, MigrationStep, VALIDATES_CONSTRAINT, normalize_name};
use crate::engines::checks::line_counter::LineCounter;

const ROLLBACK_MARKERS: [&str; 3] = ["+goose down", "migrate:down", "+migrate down"];
/// The keywords that may follow `ADD` or `DROP` instead of a column name.
const NON_COLUMN_KEYWORDS: &str =
    "index constraint default not foreign primary key check unique exclude partition fulltext spatial";

/// The starts of the names of functions whose result is constant within a statement.
const STABLE_FUNCTIONS: &[&str] = &[
    "now",
    "current_",
    "local",
    "transaction_",
    "statement_",
    "get",
    "sys",
    "time",
    "date",
    "unix",
    "strftime",
    "extract",
    "cast",
    "coalesce",
    "concat",
    "lower",
    "upper",
    "to_",
    "make_",
    "json",
    "array",
    "row",
    "abs",
    "round",
];

/// A comment, a string, a quoted or qualified name, or a punctuation mark.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s-u)--[^\n]*|/\*.*?\*/|'[^']*'|\$\w*\$|(?:"[^"\n]*"|`[^`\n]*`|\[\w+\]|[\w.?%{}])+|[(),;=]"#)
        .expect("the pattern is valid")
});

/// Tokens in lowercase, each with its offset.
type Tokens<'t> = &'t [(usize, String)];

/// Returns the steps of a `.sql` file, up to its rollback section.
pub fn find_steps_in_script(script: &str) -> Vec<MigrationStep> {
    let starts_rollback = |line: &str| {
        let line = line.to_lowercase();
        ROLLBACK_MARKERS.iter().any(|marker| line.contains(marker)) || line.trim() == "-- down migration"
    };
    find_steps(&script.split_inclusive('\n').take_while(|line| !starts_rollback(line)).collect::<String>(), 1)
}

/// Returns the steps in `sql`, which starts at `first_line`.
pub fn find_steps(sql: &str, first_line: u32) -> Vec<MigrationStep> {
    let tokens = TOKEN.find_iter(sql.as_bytes()).filter(|token| !matches!(token.as_bytes(), [b'-' | b'/', ..]));
    let tokens: Vec<_> =
        tokens.map(|token| (token.start(), String::from_utf8_lossy(token.as_bytes()).to_lowercase())).collect();
    let mut reader =
        StepReader { sql, line_counter: LineCounter::new(sql, first_line), table: String::new(), steps: Vec::new() };

    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let (statement, after) = rest.split_at(measure_statement(rest));
        reader.read_statement(
            statement.split_last().filter(|((_, last), _)| last == ";").map_or(statement, |(_, rest)| rest),
        );
        rest = after;
    }
    reader.steps
}

/// Returns the tokens after `words`, if `tokens` starts with them.
fn strip_words<'t>(tokens: Tokens<'t>, words: &str) -> Option<Tokens<'t>> {
    words
        .split(' ')
        .try_fold(tokens, |rest, word| rest.split_first().filter(|(first, _)| first.1 == word).map(|(_, rest)| rest))
}

/// Removes each of `options` that `tokens` starts with, in order.
fn skip_words<'t>(tokens: Tokens<'t>, options: &[&str]) -> Tokens<'t> {
    options.iter().fold(tokens, |rest, words| strip_words(rest, words).unwrap_or(rest))
}

fn find_after<'t>(tokens: Tokens<'t>, words: &str) -> Option<Tokens<'t>> {
    (0..tokens.len()).find_map(|index| strip_words(&tokens[index..], words))
}

fn has_words(tokens: Tokens<'_>, words: &str) -> bool {
    find_after(tokens, words).is_some()
}

fn get_name(tokens: Tokens<'_>) -> String {
    tokens.first().map(|(_, name)| normalize_name(name)).unwrap_or_default()
}

fn join_tokens(tokens: Tokens<'_>) -> String {
    tokens.iter().map(|(_, token)| token.as_str()).collect::<Vec<_>>().join(" ")
}

/// Returns the number of tokens in the first statement. The body of a routine belongs to its declaration.
fn measure_statement(tokens: Tokens<'_>) -> usize {
    let declaration = strip_words(tokens, "create").map(|rest| skip_words(rest, &["or replace"]));
    let is_routine = declaration.is_some_and(|rest| ["function", "procedure"].contains(&get_name(rest).as_str()));
    let mut is_in_body = false;
    for (index, (_, token)) in tokens.iter().enumerate() {
        is_in_body ^= is_routine && token.starts_with('$') && token.len() > 1;
        let starts_another = ["alter table", "create table", "create index", "create unique"]
            .iter()
            .any(|words| strip_words(&tokens[index..], words).is_some());
        match token.as_str() {
            _ if is_in_body => {}
            ";" | "then" | "begin" | "go" => return index + 1,
            _ if starts_another && index > 0 => return index,
            _ => {}
        }
    }
    tokens.len()
}

/// Splits `tokens` at each comma outside parentheses, and stops at a parenthesis that closes none.
fn split_list(tokens: Tokens<'_>) -> Vec<Tokens<'_>> {
    let mut items = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (index, (_, token)) in tokens.iter().enumerate() {
        depth += i32::from(token == "(") - i32::from(token == ")");
        if depth < 0 || depth == 0 && token == "," {
            items.push(&tokens[start..index]);
            start = index + 1;
        }
        if depth < 0 {
            return items;
        }
    }
    items.push(&tokens[start..]);
    items
}

fn parse_type(tokens: Tokens<'_>) -> Option<ColumnType> {
    let has_sizes =
        tokens.iter().take(3).any(|(_, token)| token == "(") && !has_words(&tokens[..tokens.len().min(3)], "default");
    let is_fixed_length = get_name(tokens) == "character" && !has_words(tokens, "varying");
    let code = join_tokens(&tokens[..if has_sizes { tokens.len() } else { tokens.len().min(1) }]);
    ColumnType::parse(&if is_fixed_length { code.replace("character", "char") } else { code })
}

/// Returns true if `value` calls a function that is not known to give every row the same result.
fn is_volatile_call(value: Tokens<'_>) -> bool {
    let is_call = value.get(1).is_some_and(|(_, token)| token == "(") && !value[0].1.starts_with(['(', '\'']);
    is_call && !STABLE_FUNCTIONS.iter().any(|start| get_name(value).starts_with(start))
}

struct StepReader<'s> {
    sql: &'s str,
    line_counter: LineCounter<'s>,
    /// The table of the current statement.
    table: String,
    steps: Vec<MigrationStep>,
}

impl StepReader<'_> {
    fn add_step(&mut self, tokens: Tokens<'_>, column: String, action: Action) {
        let Some(((start, _), (last_start, last))) = tokens.first().zip(tokens.last()) else { return };
        let code = self.sql.get(*start..last_start + last.len()).unwrap_or_default();
        self.steps.push(MigrationStep {
            line: self.line_counter.advance_to(*start),
            statement: code.split_whitespace().take(40).collect::<Vec<_>>().join(" "),
            table: self.table.clone(),
            column,
            action,
            is_acknowledged: false,
        });
    }

    fn add_table_step(&mut self, tokens: Tokens<'_>, name: Tokens<'_>, action: Action) {
        self.table = get_name(skip_words(name, &["table", "if not exists", "if exists", "only"]));
        self.add_step(tokens, String::new(), action);
    }

    fn read_statement(&mut self, tokens: Tokens<'_>) {
        let created = strip_words(tokens, "create")
            .map(|rest| skip_words(rest, &["temp", "temporary", "unlogged", "unique", "clustered", "nonclustered"]));
        if let Some(rest) = strip_words(tokens, "alter table").map(|rest| skip_words(rest, &["if exists", "only"])) {
            self.table = get_name(rest);
            split_list(rest.get(1..).unwrap_or_default())
                .into_iter()
                .for_each(|clause| self.read_clause(clause, tokens));
        } else if let Some(name) =
            created.and_then(|rest| strip_words(rest, "table").or_else(|| strip_words(rest, "materialized view")))
        {
            self.add_table_step(tokens, name, Action::CreateTable);
            for definition in split_list(find_after(name, "(").unwrap_or_default()) {
                let data_type = parse_type(definition.get(1..).unwrap_or_default());
                self.add_step(definition, get_name(definition), Action::AddColumn { data_type, lacks_value: false });
            }
        } else if let Some(rest) = created.and_then(|rest| strip_words(rest, "index")) {
            // An index on only the parent of partitions holds no rows.
            let is_online =
                ["concurrently", "on only", "online =", "lock = none"].iter().any(|words| has_words(rest, words));
            find_after(rest, "on")
                .filter(|_| !is_online)
                .into_iter()
                .for_each(|name| self.add_table_step(tokens, name, BUILDS_INDEX));
        } else if let Some(names) =
            ["drop table", "drop schema", "drop database"].iter().find_map(|words| strip_words(tokens, words))
        {
            split_list(names).into_iter().for_each(|name| self.add_table_step(tokens, name, Action::DropTable));
        } else if strip_words(tokens, "commit").is_some() {
            self.add_step(tokens, String::new(), Action::Commit);
        } else if let Some(name) = strip_words(tokens, "truncate") {
            self.add_table_step(tokens, name, Action::Truncate);
        } else if let Some((name, new_name)) = strip_words(tokens, "rename table").zip(find_after(tokens, "to")) {
            self.add_table_step(tokens, name, Action::RenameTable { new_name: get_name(new_name) });
        }
    }

    /// Reads one clause of the `ALTER TABLE` in `statement`.
    fn read_clause(&mut self, clause: Tokens<'_>, statement: Tokens<'_>) {
        let Some(((_, verb), rest)) = clause.split_first() else { return };
        let operand = skip_words(rest, &["column", "if not exists", "if exists"]);
        let is_column = strip_words(rest, "column").is_some()
            || operand
                .first()
                .is_some_and(|(_, first)| !NON_COLUMN_KEYWORDS.split(' ').any(|keyword| keyword == first));
        let column = get_name(operand);
        let definition = operand.get(1..).unwrap_or_default();
        let change_type = |tokens, is_explicit| {
            parse_type(tokens).map(|new_type| Action::ChangeType { old_type: None, new_type, is_explicit })
        };

        let action = match verb.as_str() {
            "add" if is_column => return self.read_new_column(clause, column, definition),
            "add" if has_words(clause, "not valid") => Some(Action::AddUnvalidatedConstraint),
            "validate" => Some(Action::ValidateConstraint),
            "add" if ["using index", "lock = none", "not enforced"].iter().any(|words| has_words(statement, words)) => {
                None
            }
            "add" if has_words(clause, "foreign key") || has_words(clause, "check") => Some(VALIDATES_CONSTRAINT),
            "add" if ["unique", "primary key", "exclude"].iter().any(|words| has_words(clause, words)) => {
                Some(BUILDS_INDEX)
            }
            "drop" => is_column.then_some(Action::DropColumn),
            "rename" if column == "to" => Some(Action::RenameTable { new_name: get_name(definition) }),
            "rename" => is_column.then_some(Action::RenameColumn),
            "change" if get_name(definition) != column => Some(Action::RenameColumn),
            "change" => change_type(definition.get(1..).unwrap_or_default(), false),
            "modify" => change_type(definition, false),
            "alter" if has_words(definition, "set not null") => Some(Action::SetNotNull),
            "alter" => match strip_words(skip_words(definition, &["set data"]), "type") {
                Some(data_type) => change_type(data_type, true).or(Some(Action::Rewrite("converts the column"))),
                None => change_type(definition, false),
            },
            _ => None,
        };
        action.into_iter().for_each(|action| self.add_step(clause, column.clone(), action));
    }

    fn read_new_column(&mut self, clause: Tokens<'_>, column: String, definition: Tokens<'_>) {
        let has_any = |options: &[&str]| options.iter().any(|words| has_words(definition, words));
        let default = find_after(definition, "default").filter(|value| get_name(value) != "null");
        let is_computed = has_any(&["serial", "bigserial", "smallserial", "identity", "auto_increment", "stored"])
            || default.is_some_and(is_volatile_call);
        let lacks_value = has_any(&["not null", "primary key"])
            && !has_any(&["is not null", "generated"])
            && default.is_none()
            && !is_computed;
        self.add_step(clause, column.clone(), Action::AddColumn { data_type: parse_type(definition), lacks_value });

        if is_computed {
            self.add_step(clause, column, Action::Rewrite("computes the new column"));
        } else if has_any(&["unique", "primary key"]) {
            self.add_step(clause, column, BUILDS_INDEX);
        } else if has_any(&["references", "check"]) {
            self.add_step(clause, column, VALIDATES_CONSTRAINT);
        }
    }
}
