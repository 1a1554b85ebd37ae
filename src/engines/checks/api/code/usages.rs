//! Finds the usages of given names in one file, each as a reference that the index can resolve.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::bindings::{BindingResolver, LocalBinding, has_class_body};
use crate::analysis::index::{
    CallArguments, Feature, FileSymbols, GrammarProfile, LanguageAdapter, SymbolReference, is_guard,
};
use crate::syntax::ParsedFile;
use crate::syntax::node::Node;

/// One occurrence of a name in an import, an expression or a type.
#[derive(Debug)]
pub struct SymbolUsage {
    pub reference: SymbolReference,
    pub line: u32,
    pub is_call: bool,
    /// `None` if this is not a call, or if its arguments cannot be counted.
    pub arguments: Option<CallArguments>,
    /// True if the last segment of `reference` is accessed on an instance of the type that the others name.
    pub is_instance_access: bool,
}

/// Returns the usages of `changed_names` in `parsed`, including those through the import aliases of `file`.
///
/// `name_matcher` matches `changed_names`. It reduces what may be thousands of names to those in this file.
pub fn find_usages(
    parsed: &ParsedFile,
    adapter: &'static dyn LanguageAdapter,
    file: &FileSymbols,
    changed_names: &BTreeSet<String>,
    name_matcher: &AhoCorasick,
) -> Vec<SymbolUsage> {
    let source = parsed.source();
    let matches = name_matcher.find_overlapping_iter(source);
    let mut names: BTreeSet<&str> = matches.filter_map(|name_match| source.get(name_match.range())).collect();

    let mut usages = Vec::new();
    for import in &file.imports {
        let Some(target) = import.target.as_ref().filter(|target| has_changed_segment(target, changed_names)) else {
            continue;
        };
        names.insert(&import.name);
        usages.push(SymbolUsage {
            reference: target.clone(),
            line: import.line,
            is_call: false,
            arguments: None,
            is_instance_access: false,
        });
    }

    let grammar = adapter.get_grammar();
    let mut parser = UsageParser { adapter, grammar, bindings: BindingResolver::new(grammar) };
    let file_matcher = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(&names)
        .expect("the names in one file are within the matcher's size limit");
    Node::from_root(parsed).walk_matching(&file_matcher, |node| {
        if node.is_name() && names.contains(node.get_text()) {
            usages.extend(parser.parse_usage(node));
        }
        !is_guard(node) && !node.is_import()
    });
    usages
}

/// Returns true if a segment of the module specifier or the path of `reference` is in `changed_names`.
fn has_changed_segment(reference: &SymbolReference, changed_names: &BTreeSet<String>) -> bool {
    let module_segments = reference.module.iter().flat_map(|specifier| specifier.split(['/', '.', ':']));
    let path_segments = reference.path.iter().map(|key| key.trim_end_matches("()"));
    module_segments.chain(path_segments).any(|segment| changed_names.contains(segment))
}

struct UsageParser<'t> {
    adapter: &'static dyn LanguageAdapter,
    grammar: &'static GrammarProfile,
    bindings: BindingResolver<'t>,
}

impl<'t> UsageParser<'t> {
    /// Returns the usage at the identifier `name`, or `None` if it is a declaration or its meaning is uncertain.
    fn parse_usage(&mut self, name: Node<'t>) -> Option<SymbolUsage> {
        let kinds = name.get_kinds();
        let parent = name.parent()?;
        let parent = if parent.has_kind(kinds.member_suffixes) { parent.parent()? } else { parent };
        let member_access = self.grammar.split_member_access(parent);
        let is_member = member_access.is_some_and(|(object, member)| member == name && object != name);
        let qualified_name = if is_member { parent } else { name };
        let mut path = self.grammar.parse_qualified_name(qualified_name)?;
        if parent.has_kind(kinds.dotted_types) {
            let qualifiers = parent.list_children().into_iter().take_while(|segment| *segment != name);
            path.splice(..0, qualifiers.filter(|segment| segment.is_name()).map(|segment| segment.get_text().into()));
        }

        let expression = include_type_arguments(qualified_name);
        let call = self.find_call(expression, parent, name, is_member);
        let is_type = name.has_kind(kinds.type_names) && parent.get_field("name") != Some(name);
        let is_expression = member_access.is_some()
            || call.is_some()
            || is_type
            || parent.has_kind(kinds.expression_parents) && parent.get_field("name") != Some(name);
        // In a dynamic language, an assignment creates its target.
        if !is_expression || !self.grammar.is_compiled && is_assignment_target(expression) {
            return None;
        }

        // No implicit receiver supplies a capitalized callee.
        let is_constructor_call = call.is_some() && name.get_text().starts_with(char::is_uppercase);
        let scope = self.find_scope(name, member_access.is_some() || is_constructor_call)?;
        let receiver_type =
            if matches!(path[0].as_str(), "self" | "this") && !parent.has_kind(parent.get_kinds().static_paths) {
                Some(vec![self.find_self_type(name)?])
            } else {
                match self.bindings.find_binding(&path[0], name) {
                    LocalBinding::NotLocal => None,
                    LocalBinding::Unique(binding) if path.len() == 2 => Some(self.bindings.infer_type(binding)?),
                    LocalBinding::Unique(_) | LocalBinding::Ambiguous => return None,
                }
            };
        let is_instance_access = receiver_type.is_some();
        if let Some(receiver_type) = receiver_type {
            if !is_member || self.grammar.parse_qualified_name(expression)?.len() != 2 {
                return None;
            }
            path.splice(..1, receiver_type);
        }

        let is_function_call = call.is_some_and(|call| {
            call.kind() == kinds.call.0 || self.grammar.instantiations.iter().all(|(kind, _)| *kind != call.kind())
        });
        let member_name = path.pop()?;
        path.push(self.adapter.build_member_key(&member_name, is_function_call, is_instance_access || !is_member));

        Some(SymbolUsage {
            reference: SymbolReference::from_scope(&scope, path),
            line: name.get_start_line(),
            is_call: call.is_some(),
            arguments: call.and_then(parse_arguments),
            is_instance_access,
        })
    }

    /// Returns the call whose callee is `expression`, which ends in `name`, a child of `parent`.
    fn find_call(&self, expression: Node<'t>, parent: Node<'t>, name: Node<'t>, is_member: bool) -> Option<Node<'t>> {
        self.grammar.calls.iter().find_map(|&(kind, callee_field)| {
            if !callee_field.is_empty() {
                return expression
                    .parent()
                    .filter(|call| call.kind() == kind && call.get_field(callee_field) == Some(expression));
            }

            let is_callee = parent.get_field("name").or(parent.get_field("method")) == Some(name)
                || self.grammar.instantiations.contains(&(kind, ""));
            let has_receiver = parent.get_field("object").or(parent.get_field("receiver")).is_some();
            (parent.kind() == kind && is_callee && (is_member || !has_receiver)).then_some(parent)
        })
    }

    /// Returns the keys of the modules and types that enclose `name`, outermost first. The result is `None` for an
    /// unqualified name in an anonymous class or a block, where it may refer to anything.
    fn find_scope(&self, name: Node<'t>, is_qualified: bool) -> Option<Vec<String>> {
        let has_nested_scopes = self.grammar.has_nested_scopes;
        let is_unqualified = !is_qualified && name.has_kind(name.get_kinds().unqualified_names);

        let mut scope = Vec::new();
        for ancestor in name.ancestors() {
            if ancestor.has_kind(ancestor.get_kinds().inline_modules) {
                scope.push(format!("{}::", ancestor.get_field_text("name")));
            } else if has_nested_scopes && ancestor.has_kind(self.grammar.container_kinds) {
                scope.extend(self.grammar.parse_qualified_name(ancestor.get_field("name")?)?.into_iter().rev());
            } else if has_nested_scopes && is_unqualified && self.has_unknown_receiver(ancestor) {
                return None;
            }
        }
        scope.reverse();
        Some(scope)
    }

    /// Returns true if the implicit receiver inside `node` may not be an instance of the enclosing type.
    fn has_unknown_receiver(&self, node: Node<'t>) -> bool {
        let is_instantiation = self.grammar.instantiations.iter().any(|(kind, _)| *kind == node.kind());
        let is_extension = node.has_kind(self.grammar.function_kinds) && node.get_field("receiver").is_some();
        is_instantiation && has_class_body(node)
            || is_extension
            || node.has_kind(node.get_kinds().unknown_receiver_scopes)
    }

    /// Returns the name of the type that `self` or `this` has at `name`.
    fn find_self_type(&self, name: Node<'t>) -> Option<String> {
        /// A method is separated from its type by at most a body and a decorator node.
        const MAX_CONTAINER_DISTANCE: usize = 3;

        let GrammarProfile { function_kinds, container_kinds, .. } = *self.grammar;
        let method = name.ancestors().find(|node| {
            node.has_kind(function_kinds) && !node.has_kind(node.get_kinds().receiver_capturing_functions)
        })?;
        let container = method.ancestors().take(MAX_CONTAINER_DISTANCE).find(|node| node.has_kind(container_kinds))?;

        let is_local_type = container.ancestors().any(|node| node.has_kind(function_kinds));
        let is_in_object_literal =
            method.parent().is_some_and(|parent| parent.has_kind(parent.get_kinds().record_literals));
        if is_local_type
            || is_in_object_literal
            || self.has_unknown_receiver(method)
            || method.has_kind(method.get_kinds().static_methods)
        {
            return None;
        }
        self.grammar.parse_qualified_name(container.get_field("name").or(container.get_field("type"))?)?.pop()
    }
}

/// Returns the node for `name<T>` if `name` has type arguments, and otherwise `name`.
fn include_type_arguments(name: Node<'_>) -> Node<'_> {
    let is_generic =
        |parent: &Node<'_>| parent.has_kind(name.get_kinds().generic_names) && parent.get_first_child() == Some(name);
    name.parent().filter(is_generic).unwrap_or(name)
}

fn is_assignment_target(expression: Node<'_>) -> bool {
    expression.parent().is_some_and(|parent| {
        parent.get_field("left") == Some(expression) && parent.has_kind(parent.get_kinds().assignments)
    })
}

/// Returns the arguments of `call`, or `None` if their number is unknown.
fn parse_arguments(call: Node<'_>) -> Option<CallArguments> {
    let has_trailing_lambda =
        call.get_definition().features.contains(&Feature::TrailingLambdas) && call.get_field("block").is_some();
    let mut arguments = CallArguments { has_trailing_lambda, ..CallArguments::default() };
    let find_unnamed_list = || call.get_kinds().argument_lists.iter().find_map(|kind| call.find_child(kind));
    let Some(list) = call.get_field("arguments").or_else(find_unnamed_list) else {
        return call.has_kind(call.get_kinds().calls_with_optional_arguments).then_some(arguments);
    };
    if !list.has_kind(call.get_kinds().argument_lists) {
        return None;
    }

    let kinds = call.get_kinds();
    let (keyword_kind, keyword_field) = kinds.keyword_argument;
    let nodes = list.list_children();
    for node in &nodes {
        let is_unnamed = node.has_kind(kinds.argument_wrappers) && node.get_field(keyword_field).is_none();
        let node = if is_unnamed { node.get_first_child()? } else { *node };
        if node.has_kind(kinds.spread_arguments) || nodes.len() == 1 && node.has_kind(kinds.multi_value_arguments) {
            return None;
        }
        if node.kind() == keyword_kind {
            arguments.keywords.push(node.get_field(keyword_field)?.get_unquoted_text().into());
        } else if !node.has_kind(kinds.uncounted_arguments) {
            arguments.positional_count += 1;
        }
    }
    Some(arguments)
}
