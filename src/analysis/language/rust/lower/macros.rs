//! Rust's macro calls. The grammar gives their arguments as tokens, from which chains of names and calls are read.

use crate::analysis::ir::{Argument, Builder, Expression, Kind, Span};
use crate::syntax::node::Node;

const MAX_TOKENS_PER_ARGUMENT: usize = 32;
const MAX_CAPTURED_NAMES: usize = 16;

/// Lowers `name!(…)` as a call of `name!`.
pub fn lower_macro<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let name = node.get_field_text("macro").rsplit(':').next()?;
    let tokens = node.find_child("token_tree")?;
    let mut arguments = lower_arguments(builder, tokens);
    if let ("matches", [subject, option]) = (name, &arguments[..])
        && matches!(option.value.kind, Kind::Text(_))
    {
        let options = Expression::new(Kind::List(vec![option.value.clone(), Expression::default()]), node);
        return Some(Expression::from_symbol("in", vec![subject.value.clone(), options], node));
    }

    for literal in tokens.list_children().into_iter().filter(|token| token.kind().ends_with("string_literal")) {
        arguments.extend(list_captured_names(builder, literal));
    }
    Some(Expression::new(Kind::Free(format!("{name}!").into()), node).into_call(arguments, node))
}

/// Returns an argument for each `{name}` in the format string `literal`.
fn list_captured_names(builder: &Builder<'_>, literal: Node<'_>) -> Vec<Argument> {
    let text = literal.get_text();
    let capture_name = |(offset, _): (usize, &str)| {
        let name = text[offset + 1..].split(['}', ':']).next()?;
        let start = Span::from(literal).start + offset as u32 + 1;
        let span = Span { start, end: start + name.len() as u32 };
        let is_name = name.starts_with(char::is_alphabetic) && !name.contains(' ');
        is_name.then(|| Argument::named(name, builder.read_name(name, span), span))
    };
    text.match_indices('{').take(MAX_CAPTURED_NAMES).filter_map(capture_name).collect()
}

fn lower_arguments<'t>(builder: &mut Builder<'t>, tree: Node<'t>) -> Vec<Argument> {
    let tokens = tree.list_all_children();
    tokens.split(|token| token.kind() == ",").filter_map(|argument| lower_argument(builder, argument)).collect()
}

fn lower_argument<'t>(builder: &mut Builder<'t>, tokens: &[Node<'t>]) -> Option<Argument> {
    let mut chain: Option<Expression> = None;
    let mut name = None;
    let mut previous: Option<Node<'t>> = None;
    for &token in tokens.iter().take(MAX_TOKENS_PER_ARGUMENT) {
        let span =
            Span { start: chain.as_ref().map_or(token.into(), |chain| chain.span).start, end: Span::from(token).end };
        let previous_text = previous.map_or("", Node::get_text);
        chain = match (chain, token.kind()) {
            (Some(_), "=") => {
                name = Some(previous_text);
                None
            }
            // The value follows its key.
            (Some(_), ":" | "=>") => None,
            (Some(_), "!") => Some(Expression::new(Kind::Free(format!("{previous_text}!").into()), span)),
            (Some(object), _) if matches!(previous_text, "." | "::") => {
                Some(object.into_member(token.get_text(), span))
            }
            (Some(callee), "token_tree") => Some(callee.into_call(lower_arguments(builder, token), span)),
            (None, "token_tree") => {
                let items = lower_arguments(builder, token).into_iter().map(|item| item.value);
                Some(Expression::new(Kind::List(items.collect()), token))
            }
            (None, kind) if kind.ends_with("literal") || matches!(kind, "identifier" | "self") => {
                Some(builder.lower(token))
            }
            (chain, _) => chain,
        };
        previous = Some(token);
    }
    Some(Argument { name: name.map(Into::into), ..chain?.into() })
}
