//! Describes a flow: its message, its trace, and the changed line that it is reported on.

use std::cmp::Reverse;

use crate::analysis::index::is_vendored;
use crate::analysis::taint::{Certainty, Flow, HopKind, Origin, SourceLocation};
use crate::engines::checks::differential::{Match, Matched};
use crate::engines::checks::{Diagnostic, Rule};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MAX_DISPLAYED_CHARACTERS: usize = 60;
const MAX_REPORTED_LINES: u32 = 12;
/// A MAJOR finding with at most this confidence does not block.
const MAX_ELEVATING_CONFIDENCE: f64 = 0.7;
/// The directories and files of a project's own tooling, whose callers are its maintainers.
const TOOLING_NAMES: &[&str] = &[
    "script",
    "scripts",
    "bin",
    "tools",
    "tooling",
    "tasks",
    "build",
    "ci",
    "hack",
    "dev",
    "xtask",
    "migrations",
    "migrate",
    "management",
    "playwright",
    "alembic",
    "contrib",
    "setup.py",
    "fabfile.py",
    "tasks.py",
    "noxfile.py",
    "build.rs",
    "gulpfile.js",
    "gruntfile.js",
    "magefile.go",
];
/// Code that shows a program which a person runs on their own machine.
const COMMAND_LINE_MARKERS: &[&str] = &["import click", "import typer", "import argparse", "OptionParser"];

#[derive(Clone)]
pub struct FlowMatch {
    /// Located at the sink.
    pub candidate: Match,
    pub certainty: Certainty,
    flow: Flow,
    is_generated: bool,
}

impl Matched for FlowMatch {
    fn get_match(&self) -> &Match {
        &self.candidate
    }
}

impl FlowMatch {
    /// Returns `None` if `rule` does not report a flow to this sink.
    pub fn new(rule: &Rule, task: &ReviewTask, side: Side, flow: Flow) -> Option<Self> {
        let change = &task.context.change;
        let sink_path = &*flow.sink.file.path;
        let changed_file = change.find_file(sink_path);
        let role = change.get_role_on(side, sink_path);
        let spec = rule.flow.as_ref().filter(|_| rule.applies_to(sink_path, role))?;
        let certainty = adjust_certainty(rule, &flow)?;

        let source =
            flow.source.as_ref().filter(|_| flow.origin != Some(Origin::Item)).map_or("", SourceLocation::get_text);
        let path = changed_file.map_or(sink_path, |file| &file.path);
        let mut diagnostic = Diagnostic::new(
            &rule.id,
            path,
            side,
            limit_lines(&flow.sink),
            format_message(&spec.message, &flow, certainty),
        );
        diagnostic.is_uncertain = certainty == Certainty::Uncertain;
        diagnostic.needs_human_review = certainty == Certainty::Unverified || flow.elevates;
        diagnostic.symbol = find_function_name(&flow.sink);

        let candidate = Match {
            diagnostic,
            code: flow.sink.get_text().chars().take(2_000).collect(),
            source: source.to_owned(),
            kind: format!("{:?} {}", flow.origin, flow.lost_protection),
            loop_line: flow
                .source
                .as_ref()
                .filter(|_| flow.origin == Some(Origin::Item))
                .map(|source| source.get_lines().start),
        };
        Some(Self { candidate, certainty, flow, is_generated: spec.is_generated })
    }

    /// Of several flows with one key, the one with the lowest rank is kept.
    pub fn get_rank(&self) -> impl Ord + use<> {
        let Flow { origin, sink, hops, lost_protection, elevates, .. } = &self.flow;
        (Reverse(self.certainty), *lost_protection, *elevates, *origin, hops.len(), sink.file.path.clone(), sink.span)
    }

    pub fn get_key(&self) -> impl std::hash::Hash + Eq + use<> {
        let get_position = |location: &SourceLocation| (location.file.id, location.span);
        let source = self.flow.source.as_ref().filter(|_| self.flow.origin != Some(Origin::Item)).map(get_position);
        // A generated value is reported at its first sink only.
        (self.flow.rule, (!self.is_generated).then(|| get_position(&self.flow.sink)), source)
    }

    /// Returns the diagnostic with its trace, on the last changed line of that trace.
    pub fn into_anchored_diagnostic(self, task: &ReviewTask) -> Diagnostic {
        let Self { candidate: Match { mut diagnostic, .. }, flow, .. } = self;
        if flow.origin == Some(Origin::Item) {
            diagnostic.related.extend(flow.source.iter().map(|source| describe_hop(source, "the loop".into())));
            let describe_sink =
                |sink: &SourceLocation| describe_hop(sink, format!("runs {}", format_code(sink.get_text())));
            diagnostic.related.extend(flow.inner_sink.iter().map(describe_sink));
        } else if flow.origin.is_some() {
            diagnostic.related = list_hops(&flow);
            diagnostic.is_trace = true;
        }

        let change = &task.context.change;
        let is_changed = |location: &&SourceLocation| {
            change
                .find_file(&location.file.path)
                .is_some_and(|file| file.changes_lines(Side::Head, limit_lines(location)))
        };
        let hops = flow.hops.iter().rev().map(|(_, location)| location).filter(|_| diagnostic.is_trace);
        let changed_hop = std::iter::once(&flow.sink).chain(hops).find(is_changed);
        // If only a guard was deleted, the sink is the clearest place, provided that it is in the edited function.
        let is_near_sink =
            |edit: &&SourceLocation| edit.file.id == flow.sink.file.id && find_function_name(edit) == diagnostic.symbol;
        let edit = flow
            .edit
            .as_ref()
            .filter(|edit| !is_near_sink(edit) && (diagnostic.is_trace || edit.file.id != flow.sink.file.id));
        if let Some(anchor) = changed_hop.or(edit).filter(|anchor| !std::ptr::eq(*anchor, &flow.sink)) {
            diagnostic.path = anchor.file.path.to_string();
            diagnostic.lines = limit_lines(anchor);
        }
        diagnostic.symbol = None;
        diagnostic
    }
}

/// Returns the certainty with which `flow` is reported, or `None` if it is not worth a note.
fn adjust_certainty(rule: &Rule, flow: &Flow) -> Option<Certainty> {
    let file = &flow.sink.file;
    if is_vendored(&file.path) || file.is_minified_at(flow.sink.span.start) {
        return (flow.origin == Some(Origin::Input)).then_some(Certainty::Uncertain);
    }

    let is_tooling = || {
        file.path.split('/').any(|component| TOOLING_NAMES.iter().any(|name| name.eq_ignore_ascii_case(component)))
            || file.source.starts_with("#!")
            || COMMAND_LINE_MARKERS.iter().any(|marker| file.source.contains(marker))
    };
    Some(match flow.certainty {
        _ if flow.origin == Some(Origin::Parameter) && !flow.lost_protection && is_tooling() => Certainty::Uncertain,
        // Such a rule asks a human anyway, and a check shows that one has thought about it.
        Certainty::Unverified
            if !flow.lost_protection
                && (flow.elevates || rule.may_be_intended || rule.confidence <= MAX_ELEVATING_CONFIDENCE) =>
        {
            Certainty::Uncertain
        }
        certainty => certainty,
    })
}

fn limit_lines(location: &SourceLocation) -> LineRange {
    let lines = location.get_lines();
    LineRange::new(lines.start, lines.end.min(lines.start + MAX_REPORTED_LINES - 1))
}

fn find_function_name(location: &SourceLocation) -> Option<String> {
    let ir = &location.file.ir;
    let mut enclosing =
        ir.list_enclosing_functions(ir.find_function_at(location.span.start)).map(|id| &ir.functions[id]);
    enclosing.find_map(|function| {
        Some(format!("{}.{}", function.owner.as_deref().unwrap_or_default(), function.name.as_ref()?))
    })
}

fn format_message(template: &str, flow: &Flow, certainty: Certainty) -> String {
    let source = flow.source.as_ref().map(|source| format_code(source.get_text())).unwrap_or_default();
    let subject = match flow.origin {
        Some(Origin::Input) => format!("Request input {source}"),
        Some(Origin::Parameter) => format!("The parameter {source}"),
        Some(_) => source,
        None => "Untrusted data".into(),
    };
    let sink = format_code(flow.callee_name.as_deref().unwrap_or(flow.sink.get_text()));
    let remark = match certainty {
        _ if flow.lost_protection => " The change removes the check or sanitizer that prevented this.",
        Certainty::Unverified => " It passes a check that the analysis cannot verify.",
        _ => "",
    };
    template.trim().split("{source}").map(|part| part.replace("{sink}", &sink)).collect::<Vec<_>>().join(&subject)
        + remark
}

/// Returns one entry for each line that the data passes, and then the sink.
fn list_hops(flow: &Flow) -> Vec<RelatedLocation> {
    let mut hops: Vec<RelatedLocation> = Vec::new();
    let mut is_at_source = true;
    for (kind, location) in &flow.hops {
        let code = format_code(location.get_text());
        is_at_source &= matches!(kind, HopKind::Source | HopKind::Narrowing);
        let note = match kind {
            _ if is_at_source => format!("comes from {code}"),
            HopKind::Source | HopKind::Narrowing => format!("is read as {code}"),
            HopKind::Assignment | HopKind::Parameter => format!("flows into {code}"),
            HopKind::Argument => format!("is passed to {code}"),
            HopKind::Return => format!("is returned as {code}"),
        };
        let hop = describe_hop(location, note);
        match hops.last_mut().filter(|last| (&last.file_path, last.line) == (&hop.file_path, hop.line)) {
            Some(last) if is_at_source => *last = hop,
            Some(_) => {}
            None => hops.push(hop),
        }
    }
    let sink = format_code(flow.callee_name.as_deref().unwrap_or(flow.sink.get_text()));
    hops.push(describe_hop(&flow.sink, format!("reaches {sink}")));
    hops
}

fn describe_hop(location: &SourceLocation, note: String) -> RelatedLocation {
    RelatedLocation { file_path: location.file.path.to_string(), line: location.get_lines().start, note }
}

/// Formats `code` for use in a sentence.
pub fn format_code(code: &str) -> String {
    let masked = text::mask_secrets(&code[..code.floor_char_boundary(4_000)]).replace('`', "'");
    format!(
        "`{}`",
        text::truncate_text(&masked.split_whitespace().collect::<Vec<_>>().join(" "), MAX_DISPLAYED_CHARACTERS)
    )
}
