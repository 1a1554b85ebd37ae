//! Finds changes to Protocol Buffers definitions that break the wire format, the JSON mapping or generated code.

mod parse;

use std::collections::BTreeMap;

use self::parse::{ProtoDeclaration, ProtoMember};
use crate::change::{Change, FileChange, Role};
use crate::engines::checks::Diagnostic;
use crate::engines::checks::diagnostic::RootCause;
use crate::verdict::{LineRange, Side};

const RULE_ID: &str = "protobuf-break";

/// Compares all changed files together, so that a declaration may move between them.
pub fn find_breaking_changes(change: &Change) -> Vec<Diagnostic> {
    let old_declarations = collect_declarations(change, Side::Base);
    let new_declarations = collect_declarations(change, Side::Head);
    let is_removed = |name: &str| old_declarations.contains_key(name) && !new_declarations.contains_key(name);

    let mut diagnostics = Vec::new();
    for (name, old) in &old_declarations {
        let is_parent_removed = name.rsplit_once('.').is_some_and(|(parent, _)| is_removed(parent));
        if let Some(new) = new_declarations.get(name) {
            diagnostics.extend(compare_members(old, new));
        } else if !is_parent_removed {
            let message = format!("`{name}` was removed.");
            diagnostics.push(build_diagnostic("declaration-removed", old, Side::Base, old.line, message));
        }
    }
    diagnostics
}

fn collect_declarations(change: &Change, side: Side) -> BTreeMap<String, ProtoDeclaration> {
    let is_definition = |file: &FileChange| file.path.ends_with(".proto") && file.get_role() != Role::Test;
    let files = change.files.iter().filter(|file| is_definition(file) && !file.hunks_only);
    files.filter_map(|file| Some(parse::parse_declarations(&file.path, file.get_text(side)?))).flatten().collect()
}

fn compare_members(old: &ProtoDeclaration, new: &ProtoDeclaration) -> Vec<Diagnostic> {
    let report_on_head = |kind: &'static str, member: &ProtoMember, description: &str| {
        build_diagnostic(kind, new, Side::Head, member.line, format!("`{}.{}` {description}.", new.name, member.name))
    };
    let new_members_by_name: BTreeMap<_, _> =
        new.members.iter().map(|(key, member)| (&member.name, (key, member))).collect();

    let mut diagnostics = Vec::new();
    for (key, old_member) in &old.members {
        let renumbered = new_members_by_name.get(&old_member.name).filter(|(new_key, _)| *new_key != key);
        if let Some((new_key, new_member)) = renumbered {
            let description = format!("changed its number from {key} to {new_key}");
            diagnostics.push(report_on_head("number-changed", new_member, &description));
        } else if let Some(new_member) = new.members.get(key) {
            let difference = find_difference(old_member, new_member);
            diagnostics.extend(difference.map(|(kind, description)| report_on_head(kind, new_member, &description)));
        } else {
            diagnostics.push(report_removed_member(old, new, key, old_member));
        }
    }

    for (key, member) in new.members.iter().filter(|(key, _)| !old.members.contains_key(*key)) {
        if old.is_reserved(key) {
            diagnostics.push(report_on_head("number-reused", member, &format!("reuses the reserved number {key}")));
        } else if member.is_required() {
            let description = "is new and required, so messages from older senders are rejected";
            diagnostics.push(report_on_head("required-field-added", member, description));
        }
    }
    diagnostics
}

/// Returns the kind and description of the first breaking difference between two members with the same key.
fn find_difference(old: &ProtoMember, new: &ProtoMember) -> Option<(&'static str, String)> {
    let format_type = |member: &ProtoMember| format!("{} {}", member.label, member.type_name).trim().to_owned();
    let old_type = format_type(old);
    let new_type = format_type(new);

    if old_type != new_type {
        Some(("type-changed", format!("changed from `{old_type}` to `{new_type}`")))
    } else if old.name != new.name {
        Some(("member-renamed", format!("was renamed from `{}`, which breaks JSON and generated code", old.name)))
    } else if old.oneof != new.oneof {
        Some(("oneof-changed", "moved into or out of a `oneof`".into()))
    } else {
        None
    }
}

/// Reports `member`, which `old` has under `key` and `new` does not have.
fn report_removed_member(
    old: &ProtoDeclaration,
    new: &ProtoDeclaration,
    key: &str,
    member: &ProtoMember,
) -> Diagnostic {
    let is_reserved = new.is_reserved(key);
    let is_method = key == member.name;
    let is_number_reusable = !is_reserved && !is_method;

    let suffix = if is_number_reusable { format!(", and its number {key} is not reserved") } else { String::new() };
    let message = format!("`{}.{}` was removed{suffix}.", old.name, member.name);
    let kind = if is_method { "method-removed" } else { "field-removed" };
    let mut diagnostic = build_diagnostic(kind, old, Side::Base, member.line, message);
    diagnostic.is_uncertain = is_reserved && !member.is_required() || member.is_deprecated && !is_number_reusable;
    diagnostic
}

fn build_diagnostic(
    kind: &'static str,
    declaration: &ProtoDeclaration,
    side: Side,
    line: u32,
    message: String,
) -> Diagnostic {
    Diagnostic {
        symbol: Some(declaration.name.clone()),
        root_cause: Some(RootCause { kind, definition: Some(declaration.name.clone()) }),
        ..Diagnostic::new(RULE_ID, &declaration.path, side, LineRange::from_line(line), message)
    }
}
