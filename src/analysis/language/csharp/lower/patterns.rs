//! C#'s patterns, and the switches that test them.

use super::super::nodes::get_declared_type;
use super::expressions::lower_operand;
use crate::analysis::ir::{Builder, Case, Expression, Kind};
use crate::syntax::node::Node;

/// Assigns `subject` to the variables of `pattern`, and returns the condition that it matches.
pub fn match_pattern<'t>(builder: &mut Builder<'t>, subject: &Expression, pattern: Node<'t>) -> Expression {
    match (pattern.kind(), &pattern.list_children()[..]) {
        ("discard", _) => Expression::new(Kind::Bool(true), pattern),
        ("parenthesized_pattern" | "constant_pattern", [inner]) => match_pattern(builder, subject, *inner),
        ("negated_pattern", [inner]) => match_pattern(builder, subject, *inner).into_negation(),
        (kind @ ("and_pattern" | "or_pattern"), [left, right]) => {
            let left = match_pattern(builder, subject, *left);
            builder.build_logical(
                kind == "and_pattern",
                left,
                |builder| match_pattern(builder, subject, *right),
                pattern,
            )
        }
        ("relational_pattern", [limit]) => {
            let symbol = pattern.list_all_children().first().map_or("", |operator| operator.kind());
            Expression::from_symbol(symbol, vec![subject.clone(), builder.lower(*limit)], pattern)
        }
        ("subpattern", [path, inner]) => {
            let member =
                path.get_text().split('.').fold(subject.clone(), |object, name| object.into_member(name, *path));
            match_pattern(builder, &member, *inner)
        }
        ("subpattern", [inner]) => {
            match_pattern(builder, &subject.clone().into_index(Expression::default(), pattern), *inner)
        }
        (kind, parts) if kind.ends_with("_pattern") || kind.ends_with("_pattern_clause") => {
            match_parts(builder, subject, pattern, parts)
        }
        ("generic_name", _) => Expression::default(),
        _ => Expression::from_symbol("==", vec![subject.clone(), builder.lower(pattern)], pattern),
    }
}

/// Matches a pattern that tests a type, binds a name or has nested patterns, all of which must match.
fn match_parts<'t>(
    builder: &mut Builder<'t>,
    subject: &Expression,
    pattern: Node<'t>,
    parts: &[Node<'t>],
) -> Expression {
    let designation = pattern.get_field("name").or_else(|| pattern.find_child("parenthesized_variable_designation"));
    if let Some(designation) = designation {
        let target = declare_targets(builder, designation);
        builder.emit_assignment(target, subject.clone().with_type(get_declared_type(pattern)), pattern);
    }

    let is_list = pattern.kind() == "list_pattern";
    let item = if is_list { subject.clone().into_index(Expression::default(), pattern) } else { subject.clone() };
    let nested_patterns = parts.iter().filter(|part| part.kind().contains("pattern"));
    nested_patterns.fold(Expression::default(), |condition, part| {
        builder.build_logical(true, condition, |builder| match_pattern(builder, &item, *part), *part)
    })
}

/// Declares a name or a tuple of names, and returns it as an assignment target.
pub fn declare_targets<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    match node.kind() {
        "identifier" => builder.redeclare_identifier(node),
        "tuple_pattern" | "parenthesized_variable_designation" => {
            let targets = node.list_children().into_iter().map(|part| declare_targets(builder, part));
            Expression::new(Kind::List(targets.collect()), node)
        }
        "discard" => Expression::default(),
        _ => builder.lower(node),
    }
}

/// Returns the condition that `subject` matches the pattern that starts `arm`, and its `when` clause.
fn match_arm<'t>(builder: &mut Builder<'t>, subject: &Expression, arm: Node<'t>) -> Expression {
    let condition = arm.get_first_child().map(|pattern| match_pattern(builder, subject, pattern)).unwrap_or_default();
    match arm.find_child("when_clause") {
        Some(clause) => builder.build_logical(true, condition, |builder| builder.lower(clause), clause),
        None => condition,
    }
}

pub fn lower_switch_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let subject = builder.lower_optional(node.list_all_children().first().copied());
    let subject = builder.store_temporary(subject);
    let mut choice = builder.start_choice(node);
    for arm in node.list_children().into_iter().filter(|child| child.kind() == "switch_expression_arm") {
        builder.with_scope(|builder| {
            let condition = match_arm(builder, &subject, arm);
            builder.add_arm(&mut choice, condition, |builder| lower_operand(builder, arm));
        });
    }
    let unmatched = builder.emit_throw(Expression::default());
    builder.finish_choice(choice, unmatched)
}

pub fn lower_switch_statement<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let subject = builder.lower_field(node, "value");
    let subject = builder.store_temporary(subject);
    let mut cases = Vec::new();
    for section in node.list_field_children("body") {
        let has_label = section.has_child("case");
        let labels = has_label.then(|| vec![match_arm(builder, &subject, section)]);
        let statements = section.list_children().into_iter().skip(usize::from(has_label));
        let body = statements.filter(|child| child.kind() != "when_clause").collect();
        cases.push(Case { labels, body, falls_through: true });
    }
    builder.build_switch(Expression::new(Kind::Bool(true), node), cases, node);
}
