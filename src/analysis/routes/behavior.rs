//! Summarizes what a function does that matters to access control.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::files::{FileRef, get_receiver};
use super::guards::{find_level, get_argument_text};
use super::model::{Term, list_identifiers, split_words};
use super::resolve::Definition;
use super::route::{Behavior, Guard, GuardLevel, GuardOrigin, Location, Lookup};
use super::table::{RouteTable, memoize};
use crate::analysis::ir::{Call, Expression, Function, FunctionId, Kind, Operator, Span, Statement, Terminator};

/// The number of calls that are followed from a handler.
const MAX_CALL_DEPTH: usize = 2;
/// The number of lines after a condition in which its branch must end the request.
const MAX_REJECTION_DISTANCE: u32 = 4;
/// The number of bytes of a call that are searched for words.
const MAX_CALL_BYTES: u32 = 400;

/// Builds the behavior of one function and the closures in it.
struct Summarizer<'t, 'a> {
    table: &'t RouteTable<'a>,
    file: FileRef<'a>,
    function: &'a Function,
    /// The number of calls between the handler and `function`.
    depth: usize,
    behavior: Behavior,
}

impl<'a> RouteTable<'a> {
    /// Returns the behavior of the function `id`, which is `depth` calls away from a handler.
    pub(super) fn summarize_function(&self, file: FileRef<'a>, id: FunctionId, depth: usize) -> Rc<Behavior> {
        memoize(&self.behaviors, (file.source.id, id, depth), || {
            let function = file.get_function(id);
            let mut summarizer = Summarizer { table: self, file, function, depth, behavior: Behavior::default() };
            // Outer functions precede the functions in them.
            let functions = file.source.ir.functions[id..].iter();
            for nested in functions.take_while(|nested| function.span.contains(nested.span.start)) {
                summarizer.visit_body(nested);
            }
            summarizer.add_rejection();
            Rc::new(summarizer.behavior)
        })
    }
}

impl<'a> Summarizer<'_, 'a> {
    fn visit_body(&mut self, function: &'a Function) {
        for block in &function.blocks {
            if let Terminator::Branch { condition, .. } = &block.terminator {
                self.visit_condition(condition);
            }
        }
        for statement in function.list_statements() {
            if let Statement::Assign { target: target @ Expression { kind: Kind::Member(..), .. }, value, .. } =
                statement
            {
                self.behavior.grants_privilege |= self.is_privilege_grant(self.file.get_name(target), value);
            }
        }
        function.walk(&mut |expression| match &expression.kind {
            // A frontend may put calls of a method's filters at the start of its body.
            Kind::Call(call) if function.span.contains(expression.span.start) => self.visit_call(expression, call),
            _ => {}
        });
    }

    fn add_guard(&mut self, name: &str, level: GuardLevel) {
        self.behavior.guards.push(Guard { name: name.to_owned(), level, origin: GuardOrigin::Body });
    }

    fn visit_condition(&mut self, condition: &'a Expression) {
        // `a && b` is a temporary that is assigned each operand.
        let mut operand = condition;
        while let Kind::Operation(Operator::Not, operands) = &operand.kind
            && let Some(inner) = operands.first()
        {
            operand = inner;
        }
        let operands = match operand.kind {
            Kind::Variable(id) if self.file.get_name(operand).is_empty() => self.file.list_assigned_values(id),
            _ => std::slice::from_ref(&condition),
        };
        for operand in operands.iter().filter(|operand| !matches!(operand.kind, Kind::Unknown)) {
            let text = self.file.get_text(operand.span);
            let words = split_words(text);
            let mentions_identity = Term::Identity.matches(&words);
            self.behavior.uses_identity |= mentions_identity;

            let is_comparison = text.contains("==") || text.contains("!=") || text.contains("quals(");
            let (term, level) = match () {
                () if Term::Admin.matches(&words) => (Term::Admin, GuardLevel::Admin),
                () if Term::PermissionCondition.matches(&words) => (Term::PermissionCondition, GuardLevel::Permission),
                () if is_comparison && mentions_identity && Term::Id.matches(&words) => {
                    (Term::Identity, GuardLevel::Permission)
                }
                () if Term::LoginCondition.matches(&words) => (Term::LoginCondition, GuardLevel::Login),
                () => continue,
            };
            if self.is_followed_by_rejection(operand.span, level) {
                let name = list_identifiers(text).find(|name| term.matches_name(name));
                self.add_guard(name.or(term.find_match(&words)).unwrap_or_default(), level);
            }
        }
    }

    fn is_followed_by_rejection(&self, condition: Span, level: GuardLevel) -> bool {
        let lines = self.file.source.get_lines(condition);
        let span = self.file.source.get_span(lines.start..lines.end + MAX_REJECTION_DISTANCE);
        let words = split_words(self.file.get_text(Span { end: span.end.min(self.function.span.end), ..span }));
        let body_words = || split_words(self.file.get_text(self.function.span));
        [Term::Exit, Term::Unauthenticated, Term::Forbidden].iter().any(|term| term.matches(&words))
            || level > GuardLevel::Login && self.depth > 0 && Term::Forbidden.matches(&body_words())
    }

    fn visit_call(&mut self, expression: &'a Expression, call: &'a Call) {
        let name = self.file.get_name(&call.callee);
        let name_words = split_words(name);
        let has_closure = call.arguments.iter().any(|argument| matches!(argument.value.kind, Kind::Function(_)));
        let end = if has_closure { call.callee.span.end } else { expression.span.end };
        let start = expression.span.start.max(call.callee.span.end.saturating_sub(MAX_CALL_BYTES));
        let words =
            split_words(self.file.get_text(Span { start, end: end.min(call.callee.span.end + MAX_CALL_BYTES) }));

        let is_write = Term::Write.matches(&name_words);
        let mentions_identity = Term::Identity.matches(&words);
        let is_output = matches!(name_words.split(' ').next(), Some("render" | "log" | "info" | "debug" | "warn"));
        self.behavior.queries_records |= Term::Query.matches(&name_words);
        self.behavior.writes |= is_write;
        self.behavior.uses_identity |= mentions_identity && !is_output;
        self.behavior.verifies_signature |= Term::Signature.matches(&name_words);
        self.behavior.deletes_all |=
            self.depth < MAX_CALL_DEPTH && !mentions_identity && Term::DeleteAll.matches(&words);
        self.behavior.grants_privilege |= is_write && self.has_privilege_argument(call);
        if Term::Lookup.matches(&name_words) && !call.arguments.is_empty() && Term::Id.matches(&words) {
            self.add_lookup(expression, call);
        }

        if Term::Assertion.matches(&name_words)
            && !Term::Unrelated.matches(&name_words)
            && !Term::Csrf.matches(&name_words)
        {
            let argument_level =
                find_level(&split_words(get_argument_text(self.file, call.callee.span, expression.span)));
            let level = find_level(&name_words).unwrap_or(GuardLevel::Login);
            self.add_guard(name, argument_level.filter(|level| *level == GuardLevel::Admin).unwrap_or(level));
        } else if let Some(callee) = self.summarize_callee(call, mentions_identity) {
            // A callee's grant is part of a larger operation, such as a sign-up that assigns a default role.
            let grants_privilege = self.behavior.grants_privilege;
            self.behavior.merge_effects(&callee);
            self.behavior.grants_privilege = grants_privilege;
            let levels: BTreeSet<_> = callee.guards.iter().map(|guard| guard.level).collect();
            // A helper that has an exception for administrators does not require one.
            levels.into_iter().for_each(|level| self.add_guard(name, level.min(GuardLevel::Permission)));
        }
    }

    /// Returns the behavior of the callee of `call` if it has access to the request or to the caller's identity.
    fn summarize_callee(&self, call: &'a Call, mentions_identity: bool) -> Option<Rc<Behavior>> {
        let ir = &self.file.source.ir;
        let is_input = |expression: &Expression| match expression.kind {
            Kind::Variable(id) => {
                let owner = &ir.functions[ir.variables[id].function];
                owner.receiver == Some(id) || owner.parameters.iter().any(|parameter| parameter.variable == id)
            }
            Kind::Function(_) | Kind::Super => true,
            _ => false,
        };
        let mut has_input = mentions_identity || get_receiver(call).is_none_or(is_input);
        call.arguments.iter().for_each(|argument| argument.value.walk(&mut |part| has_input |= is_input(part)));
        if self.depth >= MAX_CALL_DEPTH || !has_input {
            return None;
        }
        let Definition::Function(file, id) = self.table.resolve_value(self.file, &call.callee)? else { return None };
        Some(self.table.summarize_function(file, id, self.depth + 1))
    }

    /// Adds a guard for a 401 or 403 response that no recognized condition explains.
    fn add_rejection(&mut self) {
        let mut names = Vec::new();
        let functions = self.file.source.ir.functions.iter();
        for function in functions.filter(|nested| self.function.span.contains(nested.span.start)) {
            function.walk(&mut |expression| match &expression.kind {
                Kind::Number(status @ (401 | 403)) => names.push(status.to_string()),
                Kind::Text(text) if text.len() < 20 && Term::Forbidden.matches(text) => names.push(text.to_string()),
                Kind::Variable(_) | Kind::Free(_) | Kind::Member(..) => {
                    names.push(self.file.get_name(expression).into())
                }
                _ => {}
            });
        }
        let words = split_words(&names.join(" "));
        let rejection = [(Term::Unauthenticated, GuardLevel::Login), (Term::Forbidden, GuardLevel::Permission)];
        let Some((status, level)) = rejection.iter().find_map(|(term, level)| Some((term.find_match(&words)?, *level)))
        else {
            return;
        };
        let is_explained = self.behavior.guards.iter().any(|guard| guard.level >= level);
        if !is_explained && Term::AccessControl.matches(&words.replace(status, "")) {
            self.add_guard(status, level);
        }
    }

    fn add_lookup(&mut self, expression: &'a Expression, call: &'a Call) {
        let mut names = self.file.source.ir.list_name_parts(&call.callee);
        let argument_names = call.arguments.iter().map(|argument| self.file.get_name(&argument.value));
        names.extend(argument_names.take(1).filter(|name| !Term::Id.matches_name(name)));
        let words = split_words(&names.join(" "));
        let subjects = words.split(' ').filter(|word| word.len() > 2 && !Term::LookupFiller.matches(word));
        let subjects = subjects.map(|word| word.trim_end_matches('s').to_owned()).collect();
        self.behavior.lookups.push(Lookup { subjects, location: Location::new(self.file.source, expression.span) });
    }

    fn has_privilege_argument(&self, call: &'a Call) -> bool {
        let name = self.file.get_name(&call.callee);
        let mut is_grant = call
            .arguments
            .iter()
            .any(|argument| self.is_privilege_grant(argument.name.as_deref().unwrap_or(name), &argument.value));
        let options = call.arguments.iter().filter(|argument| argument.name.as_deref() != Some("where"));
        options.for_each(|argument| {
            argument.value.walk(&mut |part| {
                let Kind::Record(entries) = &part.kind else { return };
                is_grant |= entries
                    .iter()
                    .any(|entry| self.is_privilege_grant(entry.name.as_deref().unwrap_or_default(), &entry.value));
            });
        });
        is_grant
    }

    /// Returns true if giving the field `name` this `value` can raise a user's privileges.
    fn is_privilege_grant(&self, name: &str, value: &Expression) -> bool {
        let is_raise = || match &value.kind {
            Kind::Bool(is_set) => *is_set,
            Kind::Null | Kind::Number(0) => false,
            _ => {
                let words = split_words(self.file.get_text(value.span));
                Term::Admin.matches(&words)
                    || words.split(' ').any(|word| matches!(word, "body" | "params" | "request" | "req"))
            }
        };
        Term::Privilege.matches_name(name) && is_raise()
    }
}
