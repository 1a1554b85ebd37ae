//! Access paths. A label identifies a piece of untrusted data, so that a check on one copy covers the others.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// A longer access path is represented by its prefix.
const MAX_DEPTH: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(u32);

/// One step of an access path.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum LabelKey {
    /// A field. As a root, a part of the request that each read returns again.
    Name(Rc<str>),
    /// The value that the code at this file id and offset produces.
    Site(u64, u32),
    /// The root that stands for this input of the function that is being summarized.
    Input(usize),
}

struct Entry {
    parent: Option<Label>,
    key: LabelKey,
}

#[derive(Default)]
pub struct LabelTable {
    entries: Vec<Entry>,
    labels: FxHashMap<(Option<Label>, LabelKey), Label>,
}

impl LabelTable {
    pub fn get_root(&mut self, key: LabelKey) -> Label {
        self.intern(None, key)
    }

    pub fn get_child(&mut self, parent: Label, key: LabelKey) -> Label {
        if self.list_ancestors(parent).count() < MAX_DEPTH { self.intern(Some(parent), key) } else { parent }
    }

    /// Yields `label`, then each of its prefixes.
    pub fn list_ancestors(&self, label: Label) -> impl Iterator<Item = Label> {
        std::iter::successors(Some(label), |label| self.entries[label.0 as usize].parent)
    }

    pub fn find_root(&self, label: Label) -> Label {
        self.list_ancestors(label).last().unwrap_or(label)
    }

    pub fn get_key(&self, label: Label) -> &LabelKey {
        &self.entries[label.0 as usize].key
    }

    pub fn get_root_key(&self, label: Label) -> &LabelKey {
        self.get_key(self.find_root(label))
    }

    /// Returns `label` with its prefix `old_prefix` replaced by `new_prefix`.
    pub fn replace_prefix(&mut self, label: Label, old_prefix: Label, new_prefix: Label) -> Label {
        let Entry { parent, key } = &self.entries[label.0 as usize];
        let Some(parent) = parent.filter(|_| label != old_prefix) else { return new_prefix };
        let key = key.clone();
        let new_parent = self.replace_prefix(parent, old_prefix, new_prefix);
        self.get_child(new_parent, key)
    }

    fn intern(&mut self, parent: Option<Label>, key: LabelKey) -> Label {
        *self.labels.entry((parent, key)).or_insert_with_key(|(parent, key)| {
            self.entries.push(Entry { parent: *parent, key: key.clone() });
            Label(self.entries.len() as u32 - 1)
        })
    }
}
