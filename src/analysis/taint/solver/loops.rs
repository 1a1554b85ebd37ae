//! Taints the item of a loop, and keeps the sinks that run once for each item.

use super::frame::Frame;
use super::hits::{HitSet, SinkHit};
use super::summary::CallRequest;
use super::{collections, modules, orm};
use crate::analysis::ir::{Expression, Kind, Loop, Operator, Span};
use crate::analysis::taint::domain::{Label, Location, NamePath, Shape, Value};
use crate::analysis::taint::model::{Category, Origin, QualifiedName};

/// The name by which rules refer to the item of a loop.
pub const ITEM_NAME: &str = "$item";

/// Parts of the words that show that a function stores its results, and so may not run its query again.
const CACHE_MARKERS: &[&str] = &["cache", "Cache", "memoiz", "||="];

/// A loop of the current function whose items are tainted.
pub struct ActiveLoop<'a> {
    label: Label,
    span: Span,
    /// The collection's name in the source, and resolved.
    names: [Vec<&'a str>; 2],
}

pub fn read_loop_item<'a>(frame: &mut Frame<'_, 'a>, collection: &Value<'a>, description: &'a Loop) -> Value<'a> {
    // A loop that stops at the first success would not be faster with batching.
    if description.exits_early || description.is_stream || is_counted(frame, &description.collection) {
        return collections::read_any_item(collection);
    }
    let item_name = frame.file.get_text(description.item_span);
    read_item(frame, collection, Some(&description.collection), item_name, description.span)
}

/// Returns an item of `collection`, in the loop at `span`.
pub fn read_item<'a>(
    frame: &mut Frame<'_, 'a>,
    collection: &Value<'a>,
    expression: Option<&'a Expression>,
    item_name: &str,
    span: Span,
) -> Value<'a> {
    let mut item = collections::read_any_item(collection);
    let has_model = orm::copy_query(collection, &mut item);
    if frame.solver.rules.get_rules_for(Origin::Item) == 0 {
        if item.path.is_none() && collection.path.as_ref().is_some_and(|path| path.is_resolved) {
            item.path = Some(collection.extend_path("[]"));
        }
        return item;
    }
    item.path = Some(NamePath::from_resolved([ITEM_NAME]));

    let in_source = expression.map(|expression| frame.file.ir.list_name_parts(expression)).unwrap_or_default();
    let names = [in_source, collection.get_path_parts().to_vec()];
    let batches = frame.library.get_names(Category::Batches);
    let is_batched = batches.matches_prefix(QualifiedName { in_source: &names[0], resolved: &names[1] })
        || batches.matches_word(item_name);
    if !is_batched && !is_fixed(frame, collection, &names[0]) {
        let label = frame.solver.labels.get_root(frame.get_site_key(span));
        item.add_taints(frame.create_taint(Origin::Item, label, span).list_taints());
        // An edit in front of the loop may remove the eager loading of its query.
        let is_query = names[1].iter().any(|part| frame.library.has_name(Category::Queries, &[part]));
        frame.solver.loop_spans.push(if is_query { frame.function.get_function().span } else { span });
        // A known model declares its relations, so the sinks that guess them from `names` do not apply.
        frame.loops.push(ActiveLoop { label, span, names: if has_model { Default::default() } else { names } });
    }
    item
}

/// Returns true if the source code fixes the items of `collection`, whose name has the parts `name`.
fn is_fixed<'a>(frame: &mut Frame<'_, 'a>, collection: &Value<'a>, name: &[&str]) -> bool {
    let is_constant =
        |part: &&str| part.len() > 2 && part.contains(char::is_uppercase) && !part.contains(char::is_lowercase);
    let is_enum = matches!(name, [.., owner, "values" | "entries" | "cases" | "choices"]
        if owner.starts_with(char::is_uppercase) && *owner != "Object");
    match &modules::load_value(frame, collection.clone()).shape {
        Shape::List { items, is_ordered } if !items.is_empty() => *is_ordered,
        Shape::Class(_) => true,
        _ => is_enum || name.iter().rev().take(2).any(is_constant),
    }
}

/// Moves `hit` from a function that gets the item of a loop to its `call`. Returns false if the hit does not count.
pub fn move_hit_to_call<'a>(hit: &mut SinkHit<'a>, request: &CallRequest<'_, 'a>, call: Location<'a>) -> bool {
    let callee = request.closure.function;
    let inner_sink = *hit.inner_sink.get_or_insert(hit.sink);
    (hit.sink, hit.callee) = (call, request.callee);
    if inner_sink.file.id == call.file.id {
        return true;
    }
    // A call without a result acts on each item, which is often the purpose of the loop.
    if let Some(taint) = hit.taint.as_mut().filter(|_| !request.is_result_used) {
        taint.uncertain = taint.rules;
    }
    let code = callee.file.get_text(callee.get_function().span);
    !CACHE_MARKERS.iter().any(|marker| code.contains(marker))
}

/// Returns true if `collection` is a range of numbers that are not the indexes of another collection.
fn is_counted<'a>(frame: &Frame<'_, 'a>, collection: &'a Expression) -> bool {
    let ir = &frame.file.ir;
    let limits: Vec<&Expression> = match &collection.kind {
        Kind::Call(call) if frame.library.has_name(Category::Ranges, &ir.list_name_parts(&call.callee)) => {
            call.arguments.iter().map(|argument| &argument.value).collect()
        }
        Kind::Operation(Operator::Other, limits) => limits.iter().collect(),
        _ => return false,
    };
    let is_length = |limit: &&Expression| matches!(ir.list_name_parts(limit)[..], [.., "len" | "length" | "size"]);
    limits.len() > 2 || !limits.last().is_some_and(is_length)
}

/// Drops the hits on items of this function's loops that are outside the loop, or that the sink does not apply to.
pub fn resolve_item_hits(frame: &mut Frame<'_, '_>) {
    if frame.loops.is_empty() {
        return;
    }
    let mut kept = HitSet::default();
    for hit in std::mem::take(&mut frame.hits).into_vec() {
        let label = hit.taint.as_ref().map(|taint| taint.label);
        let is_kept = frame.loops.iter().find(|active| Some(active.label) == label).is_none_or(|active| {
            let collection = QualifiedName { in_source: &active.names[0], resolved: &active.names[1] };
            active.span.contains(hit.sink.span.start)
                && !frame.pauses.iter().any(|offset| active.span.contains(*offset))
                && (hit.site.over.is_empty() || hit.site.over.matches_prefix(collection))
                && !hit.site.not_over.matches_prefix(collection)
        });
        if is_kept {
            kept.insert(hit);
        }
    }
    frame.hits = kept;
}
