//! The path that tainted data took, as a persistent list.

use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::index::SourceFile;
use crate::analysis::ir::Span;

/// A longer trace omits further hops.
const MAX_HOPS: usize = 120;

pub type FileRef<'a> = &'a Arc<SourceFile>;

#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub file: FileRef<'a>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HopKind {
    Source,
    /// A member of the source is read, which names the source more precisely.
    Narrowing,
    Assignment,
    /// The value is passed to a call.
    Argument,
    Parameter,
    Return,
}

#[derive(Clone, Default)]
pub struct Trace<'a>(Option<Rc<Node<'a>>>);

struct Node<'a> {
    earlier: Trace<'a>,
    later: Segment<'a>,
    hop_count: usize,
}

enum Segment<'a> {
    Hop(HopKind, Location<'a>),
    Trace(Trace<'a>),
}

impl<'a> Location<'a> {
    pub fn get_text(self) -> &'a str {
        self.file.get_text(self.span)
    }

    pub fn get_key(self) -> (u64, Span) {
        (self.file.id, self.span)
    }
}

impl<'a> Trace<'a> {
    pub fn push(&mut self, kind: HopKind, location: Location<'a>) {
        self.append(Segment::Hop(kind, location), 1);
    }

    pub fn extend(&mut self, later: &Self) {
        if later.0.is_some() {
            self.append(Segment::Trace(later.clone()), later.count_hops());
        }
    }

    pub fn count_hops(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.hop_count)
    }

    pub fn list_hops(&self) -> Vec<(HopKind, Location<'a>)> {
        let Some(node) = &self.0 else { return Vec::new() };
        let mut hops = node.earlier.list_hops();
        match &node.later {
            Segment::Hop(kind, location) => hops.push((*kind, *location)),
            Segment::Trace(trace) => hops.extend(trace.list_hops()),
        }
        hops
    }

    fn append(&mut self, later: Segment<'a>, later_hop_count: usize) {
        let hop_count = self.count_hops() + later_hop_count;
        if hop_count <= MAX_HOPS {
            *self = Self(Some(Rc::new(Node { earlier: std::mem::take(self), later, hop_count })));
        }
    }
}
