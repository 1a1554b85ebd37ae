//! Finds the sanitizers and guards of a rule in code, including the project's own, which are judged by their bodies.

use crate::analysis::index::{SourceFile, SourceTree, find_word, overlaps_any};
use crate::analysis::ir::{Expression, Kind, Operator, Span};
use crate::analysis::taint::{FlowSpec, GuardEdge, NamePatterns, QualifiedName, Site, TextPattern};

/// The names of functions whose bodies are searched for a protection.
const HELPER_NAMES: &str = "*valid* check* *safe* *secure* *sanit* ensure* verify* assert* protect* *escape* clean* \
                            *quote* *allowed* *illegal* *forbidden* *inside* *within* *outside* *html* *xss* *_enc";
/// How many calls deep a helper's protection may be.
const MAX_HELPER_DEPTH: usize = 2;
const MAX_HELPER_FILES: usize = 4;

/// A call or an operation that sanitizes or tests its operands.
pub struct Protection {
    pub span: Span,
    /// The callee, or the whole operation.
    pub name: Span,
    /// The operands that are not literals.
    pub subjects: Vec<Span>,
    /// True if it protects the code that follows, and not only its result.
    pub is_guard: bool,
}

pub struct WatchedSites<'r> {
    /// Each with whether it is a guard.
    sites: Vec<(&'r Site, bool)>,
    helper_names: NamePatterns,
}

impl<'r> WatchedSites<'r> {
    /// Returns `None` if `spec` watches nothing.
    pub fn new(spec: &'r FlowSpec) -> Option<Self> {
        let sanitizers = spec.sanitizers.iter().map(|site| (&**site, false));
        let mut sites: Vec<_> = sanitizers.chain(spec.guards.iter().map(|site| (&**site, true))).collect();
        sites.retain(|(site, _)| site.is_watched);
        sites.extend(spec.protections.iter().map(|site| (&**site, site.when == Some(GuardEdge::Tested))));
        (!sites.is_empty()).then(|| Self { sites, helper_names: HELPER_NAMES.to_owned().into() })
    }

    /// Returns the protections of `file` that start in one of `spans`, which are sorted.
    pub fn list_protections(&self, tree: SourceTree<'_>, file: &SourceFile, spans: &[Span]) -> Vec<Protection> {
        self.list_at_depth(tree, file, spans, 0)
    }

    fn list_at_depth(&self, tree: SourceTree<'_>, file: &SourceFile, spans: &[Span], depth: usize) -> Vec<Protection> {
        let mut protections = Vec::new();
        for function in file.ir.functions.iter().filter(|function| overlaps_any(spans, function.span)) {
            function.walk(&mut |expression| {
                if matches!(expression.kind, Kind::Call(_) | Kind::Operation(Operator::In | Operator::Match, _))
                    && overlaps_any(spans, expression.span)
                {
                    protections.extend(self.classify(tree, file, expression, function.span, depth));
                }
            });
        }
        protections
    }

    fn classify(
        &self,
        tree: SourceTree<'_>,
        file: &SourceFile,
        expression: &Expression,
        host: Span,
        depth: usize,
    ) -> Option<Protection> {
        let (parts, name, operands): (_, _, Vec<&Expression>) = match &expression.kind {
            Kind::Call(call) => {
                let receiver = if let Kind::Member(object, _) = &call.callee.kind { Some(&**object) } else { None };
                let operands = call.arguments.iter().map(|argument| &argument.value).chain(receiver);
                (file.ir.list_name_parts(&call.callee), call.callee.span, operands.collect())
            }
            Kind::Operation(operator, operands) => (
                vec![if *operator == Operator::In { "contains" } else { "match" }],
                expression.span,
                operands.iter().collect(),
            ),
            _ => return None,
        };

        // `with` tests the arguments of a call, and its receiver only if that is a pattern.
        let first_argument = operands.first().filter(|_| name != expression.span && !is_regex_method(expression));
        let tested_code = Span {
            start: first_argument.map_or(expression.span.start, |first| first.span.start.saturating_sub(1)),
            ..expression.span
        };
        let qualified_name = QualifiedName::from_parts(&parts);
        let matches_site = |(site, _): &&(&Site, bool)| {
            site.calls.matches(qualified_name)
                && site.applies_to(file.language)
                && !site.except.matches_prefix(qualified_name)
                && TextPattern::accepts(&site.with, &site.without, file.get_text(tested_code))
                && TextPattern::accepts(&site.in_function, &site.not_in_function, file.get_text(host))
                && TextPattern::accepts(&site.in_file, &site.not_in_file, &file.source)
        };
        let is_guard = match self.sites.iter().find(matches_site) {
            Some((_, is_guard)) => *is_guard,
            None => self.classify_helper(tree, file, parts.last()?, depth)?,
        };

        let is_data = |operand: &&Expression| match &operand.kind {
            Kind::Text(_) | Kind::Number(_) | Kind::Regex(_) | Kind::Bool(_) | Kind::Null | Kind::Import { .. } => {
                false
            }
            Kind::Variable(id) => {
                let variable = &file.ir.variables[*id];
                variable.constant.is_none() && !matches!(&*variable.name, "self" | "this")
            }
            Kind::Free(name) => !name.starts_with(char::is_uppercase),
            _ => true,
        };
        let subjects: Vec<_> = operands.into_iter().filter(is_data).map(|operand| operand.span).collect();
        (!subjects.is_empty()).then_some(Protection { span: expression.span, name, subjects, is_guard })
    }

    /// Returns whether the project's function `name` is a guard, or `None` if its body has no protection.
    fn classify_helper(&self, tree: SourceTree<'_>, file: &SourceFile, name: &str, depth: usize) -> Option<bool> {
        if depth >= MAX_HELPER_DEPTH || !self.helper_names.matches_word(name) {
            return None;
        }
        let classify_in = |file: &SourceFile| {
            let spans: Vec<_> = file.find_functions(name).map(|(_, function)| function.span).take(1).collect();
            self.list_at_depth(tree, file, &spans, depth + 1).iter().map(|protection| protection.is_guard).max()
        };
        if file.find_functions(name).next().is_some() {
            return classify_in(file);
        }

        let mut texts = tree.find_files_with_word(file.language, name);
        texts.retain(|(_, text)| find_word(text, name).any(|offset| file.adapter.may_declare_at(text, offset, name)));
        let paths = texts.iter().filter(|_| texts.len() <= MAX_HELPER_FILES).map(|(path, _)| path);
        paths.filter_map(|path| tree.load_file(path)).find_map(|file| classify_in(&file))
    }
}

fn is_regex_method(expression: &Expression) -> bool {
    let Kind::Call(call) = &expression.kind else { return false };
    matches!(&call.callee.kind, Kind::Member(receiver, _) if matches!(receiver.kind, Kind::Regex(_)))
}
