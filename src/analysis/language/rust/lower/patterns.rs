//! Rust's patterns.

use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

/// Declares the variables of `pattern`, and returns it as an assignment target.
pub fn declare_pattern<'t>(builder: &mut Builder<'t>, pattern: Node<'t>) -> Expression {
    let parts = pattern.list_children();
    let mut declare_parts = |parts: &[Node<'t>]| {
        let mut targets: Vec<_> = parts.iter().map(|part| declare_pattern(builder, *part)).collect();
        if targets.len() == 1 { targets.remove(0) } else { Expression::new(Kind::List(targets), pattern) }
    };
    match (pattern.kind(), &parts[..]) {
        ("identifier" | "shorthand_field_identifier", _) if !pattern.get_text().starts_with(char::is_uppercase) => {
            builder.declare_identifier(pattern)
        }
        // An error does not hold the value.
        ("tuple_struct_pattern", [name, fields @ ..]) if name.get_text() == "Err" => {
            declare_parts(fields);
            Expression::default()
        }
        ("tuple_struct_pattern", [_, fields @ ..]) | ("tuple_pattern" | "slice_pattern", fields) => {
            declare_parts(fields)
        }
        ("struct_pattern", [_, fields @ ..]) => {
            let declare_field = |field: &Node<'t>| {
                let name = field.get_field("name")?;
                let target = declare_pattern(builder, field.get_field("pattern").unwrap_or(name));
                Some(Argument::named(name.get_text(), target, *field))
            };
            Expression::new(Kind::Record(fields.iter().filter_map(declare_field).collect()), pattern)
        }
        ("ref_pattern" | "mut_pattern" | "reference_pattern", [.., inner])
        | ("match_pattern" | "or_pattern" | "captured_pattern", [inner, ..]) => declare_parts(&[*inner]),
        _ => Expression::default(),
    }
}

/// Assigns `subject` to the variables of `pattern`, and returns the condition that it matches.
pub fn match_pattern<'t>(builder: &mut Builder<'t>, subject: &Expression, pattern: Node<'t>) -> Expression {
    let target = declare_pattern(builder, pattern);
    builder.emit_assignment(target, subject.clone(), pattern);

    let text = pattern.get_text();
    if text.split('|').all(|option| option.trim().starts_with('"')) {
        let options = pattern.find_all(|part| part.kind() == "string_literal");
        let options = Kind::List(options.into_iter().map(|option| builder.lower(option)).collect());
        return Expression::from_symbol("in", vec![subject.clone(), Expression::new(options, pattern)], pattern);
    }
    if text == "_" { Expression::new(Kind::Bool(true), pattern) } else { Expression::default() }
}
