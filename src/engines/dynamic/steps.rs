//! Records the exit status of each step of a test command, because a pipe, `;` or `||` discards it.
//!
//! `pipefail` would not do: some shells lack it, it covers only pipes, and it fails `yes | cmd`.

use super::results::pattern;
use super::shell::{self, SimpleCommand};
use crate::sandbox::{MAX_OUTPUT_BYTES, REPORT_DESCRIPTOR};

/// Programs that prepare, clean up or format output. Their exit status is no test result.
const UTILITIES: &str = ". : alias break cat cd chmod continue cp echo eval exec exit export false git head kill \
    killall ln ls mkdir mv pkill printf read return rm rmdir seq set shift sleep sort source tail tee touch tr trap \
    true ulimit umask unset wait yes";
/// Programs that scripts run to branch on the exit status.
const PREDICATES: &[&str] = &["[", "test", "grep", "egrep", "pgrep", "command", "type", "which"];
/// Filters that can exit before the end of their input.
const PARTIAL_READERS: &[&str] = &["head", "grep", "egrep", "sed", "awk"];
const SIGPIPE_STATUS: i32 = 141;
/// A shell's statuses for a program that is not executable or not found.
const NOT_STARTED_STATUSES: [i32; 2] = [126, 127];

/// What the failure of a step means when the command exits with status 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum StepKind {
    /// The run failed.
    Required,
    /// The run failed unless a later step succeeded, as in `setup || true; check`.
    Optional,
    /// The command may expect the failure, as in `if step` or `step | grep -q usage`.
    Condition,
}

/// One execution of a step.
#[derive(Debug, Clone)]
pub struct StepResult {
    /// Identifies the step in other runs of the same command.
    pub index: usize,
    /// The text of the step in the command. It is not masked.
    pub source: String,
    pub status: i32,
    kind: StepKind,
}

/// A test command, split into steps.
pub struct Script<'a> {
    source: &'a str,
    /// Empty when the exit status of `source` is all that can be observed.
    commands: Vec<SimpleCommand<'a>>,
}

impl<'a> Script<'a> {
    pub fn parse(source: &'a str) -> Self {
        let commands = shell::parse_commands(source).filter(|_| cfg!(unix)).unwrap_or_default();
        let is_single_step = matches!(&commands[..], [command] if command.span.len() == source.len());
        Self { source, commands: if is_single_step { Vec::new() } else { commands } }
    }

    /// Returns an equivalent command that also writes `INDEX STATUS` to `REPORT_DESCRIPTOR` after each step.
    pub fn add_instrumentation(&self) -> String {
        if self.commands.is_empty() {
            return self.source.to_owned();
        }
        let mut script = format!(
            "tribunal_report() {{ set -- \"$1\" $?; echo \"$1 $2\" >&{REPORT_DESCRIPTOR}; return $2; }}; \
             tribunal_drain() {{ set -- $?; head -c {MAX_OUTPUT_BYTES} >/dev/null; return $1; }}; "
        );
        let mut offset = 0;
        for (index, command) in self.commands.iter().enumerate() {
            let mut epilogue = String::new();
            if self.classify_step(index).is_some() {
                epilogue += &format!("tribunal_report {index}; ");
            }
            // Draining the pipe lets the writer finish and exit with its own status.
            let reads_from_step = (command.pipeline_start..index).any(|writer| self.classify_step(writer).is_some());
            if reads_from_step && PARTIAL_READERS.contains(&command.program) {
                epilogue += "tribunal_drain; ";
            }
            if !epilogue.is_empty() {
                script += &self.source[offset..command.span.start];
                // `&& :` keeps the status, and defers `set -e` until after the epilogue.
                script += &format!("{{ {} && :; {epilogue}}}", self.get_source(command));
                offset = command.span.end;
            }
        }
        script + &self.source[offset..]
    }

    /// Parses the `report` of an instrumented run that printed `output`. `reports_success` says that a
    /// recognized runner listed only passing tests, so a step that failed may be one that they do not need.
    pub fn parse_report(&self, report: &str, output: &str, reports_success: bool) -> Vec<StepResult> {
        let has_broken_pipe = !report.is_empty() && pattern!("EPIPE|Broken ?[Pp]ipe").is_match(output);
        let parse_line = |line: &str| {
            let (index, status) = line.split_once(' ')?;
            let index = index.parse::<usize>().ok()?;
            let status = status.parse::<i32>().ok()?;
            let command = self.commands.get(index)?;
            let lost_reader = status == SIGPIPE_STATUS || has_broken_pipe && command.terminator == "|";
            let kind = match self.classify_step(index)? {
                _ if lost_reader => StepKind::Condition,
                StepKind::Required if NOT_STARTED_STATUSES.contains(&status) => StepKind::Required,
                StepKind::Optional if reports_success => StepKind::Condition,
                StepKind::Required if reports_success && command.terminator != "|" => StepKind::Optional,
                kind => kind,
            };
            Some(StepResult { index, source: self.get_source(command).to_owned(), status, kind })
        };
        report.lines().filter_map(parse_line).collect()
    }

    /// Returns the step that did not run because the last of `steps` failed in front of a `&&`.
    pub fn find_unreached_step(&self, steps: &[StepResult]) -> Option<&'a str> {
        let failed_step = steps.iter().rfind(|step| step.status != 0 && step.kind == StepKind::Required)?;
        let later_indexes = failed_step.index + 1..self.commands.len();
        let mut chained_indexes = later_indexes.take_while(|index| self.commands[index - 1].terminator == "&&");
        let index = chained_indexes.find(|index| self.classify_step(*index).is_some())?;
        Some(self.get_source(&self.commands[index]))
    }

    fn get_source(&self, command: &SimpleCommand) -> &'a str {
        &self.source[command.span.clone()]
    }

    /// Returns `None` when the status of the command at `index` is not recorded.
    fn classify_step(&self, index: usize) -> Option<StepKind> {
        let command = &self.commands[index];
        let is_utility = UTILITIES.split_whitespace().any(|name| name == command.program);
        let is_assignment = command.program.is_empty();
        let is_constant = is_assignment && !pattern!(r"\$\(|`").is_match(self.get_source(command));
        let is_awaited = pattern!(r"\bwait *(?:$|[;&\n)])").is_match(self.source) && !self.source.contains("kill");
        let is_polled = matches!(command.condition, Some("while" | "until"));
        if is_utility || is_constant || is_polled || command.is_background && !is_awaited {
            return None;
        }
        let is_predicate = PREDICATES.contains(&command.program)
            && (command.pipeline_start < index || ["&&", "||"].contains(&command.terminator));
        let is_checked_by = |next: &SimpleCommand| match next.program {
            "grep" | "egrep" => command.terminator == "|" && pattern!(r" -\w*q").is_match(self.get_source(next)),
            "[" | "test" => self.get_source(next).contains("$?") && command.terminator != "|",
            _ => false,
        };
        if command.condition.is_some() || is_predicate || self.commands.get(index + 1).is_some_and(is_checked_by) {
            Some(StepKind::Condition)
        } else if is_assignment || command.terminator == "||" {
            Some(StepKind::Optional)
        } else {
            Some(StepKind::Required)
        }
    }
}

/// Returns the status of the first step in `steps` whose failure fails the run.
pub fn find_failure_status(steps: &[StepResult]) -> Option<i32> {
    let last_success = steps.iter().rposition(|step| step.status == 0 && step.kind != StepKind::Condition);
    let fails_run = |(step_index, step): &(usize, &StepResult)| match step.kind {
        StepKind::Required => true,
        StepKind::Optional => last_success < Some(*step_index),
        StepKind::Condition => false,
    };
    steps.iter().enumerate().filter(|(_, step)| step.status != 0).find(fails_run).map(|(_, step)| step.status)
}
