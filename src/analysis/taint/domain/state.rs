//! The values of the variables, and the checks that hold, at one point of a function.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::checks::Checks;
use super::label::LabelTable;
use super::trace::FileRef;
use super::value::Value;
use crate::analysis::ir::VariableId;

/// A storage location.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub kind: SlotKind,
    pub index: u32,
    pub file_id: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SlotKind {
    /// The object that a caller passed, by the index of its variable.
    Argument,
    /// A free name, the static fields of a class, or the value of a promise.
    Static,
    /// A variable that several functions use.
    Captured,
    Local,
}

#[derive(Clone, Default)]
pub struct State<'a> {
    /// Sorted by slot.
    values: Vec<(Slot, Value<'a>)>,
    /// These have been applied to `values`. They also cover data that is read again later.
    pub checks: Checks,
}

impl Slot {
    pub fn from_variable(file: FileRef<'_>, id: VariableId) -> Self {
        let kind = if file.ir.variables[id].is_captured { SlotKind::Captured } else { SlotKind::Local };
        Self { kind, index: id as u32, file_id: file.id }
    }

    pub fn from_name(file: FileRef<'_>, name: &str) -> Self {
        Self { kind: SlotKind::Static, index: FxBuildHasher.hash_one(name) as u32, file_id: file.id }
    }

    pub fn from_promise(offset: u32) -> Self {
        Self { kind: SlotKind::Static, index: offset, file_id: 0 }
    }

    pub fn is_shared(self) -> bool {
        matches!(self.kind, SlotKind::Static | SlotKind::Captured)
    }
}

impl<'a> State<'a> {
    pub fn count_slots(&self) -> usize {
        self.values.len()
    }

    pub fn get(&self, slot: Slot) -> Option<&Value<'a>> {
        Some(&self.values[self.find_index(slot).ok()?].1)
    }

    pub fn set(&mut self, slot: Slot, value: Value<'a>) {
        match self.find_index(slot) {
            Ok(index) => self.values[index].1 = value,
            Err(index) => self.values.insert(index, (slot, value)),
        }
    }

    pub fn remove(&mut self, slot: Slot) -> Option<Value<'a>> {
        Some(self.values.remove(self.find_index(slot).ok()?).1)
    }

    pub fn remove_locals(&mut self) {
        self.values.retain(|(slot, _)| slot.kind != SlotKind::Local);
    }

    /// Yields the slots in order, with the local variables last.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Value<'a>)> {
        self.values.iter().map(|(slot, value)| (*slot, value))
    }

    /// Records `checks`, and applies them to every copy of the data that they cover.
    pub fn apply_checks(&mut self, checks: &Checks, labels: &LabelTable) {
        if checks.is_empty() {
            return;
        }
        for (_, value) in &mut self.values {
            value.apply_checks(checks, labels);
        }
        self.checks.extend(checks.iter());
    }

    /// Replaces each alias of `object` with it.
    pub fn replace_object(&mut self, object: &Value<'a>) {
        if object.identity != 0 {
            for (_, value) in self.values.iter_mut().filter(|(_, value)| holds_object(value, object.identity)) {
                replace_object(value, object);
                *value = value.clone().into_bounded();
            }
        }
    }

    /// Merges the state of another path into this one.
    pub fn join(&mut self, other: &Self) {
        let has_different_checks = self.checks != other.checks;
        let mut additions = Vec::new();
        for (slot, right) in other.iter() {
            let Ok(index) = self.find_index(slot) else {
                // The other path did not assign the slot, so the value may be anything that it held before.
                additions.push((slot, if right.is_constant() { right.join(&Value::default()) } else { right.clone() }));
                continue;
            };
            let left = &self.values[index].1;
            let mut joined = left.join(right);
            let is_flag = |value: &Value<'a>| value.get_truth().is_some() || value.condition.is_some();
            if has_different_checks && !left.is_same(right) && (is_flag(left) || is_flag(right)) {
                // A flag that differs between the paths remembers the checks of each.
                let [left, right] = [(left, &self.checks), (right, &other.checks)]
                    .map(|(value, checks)| value.to_condition().with_checks(checks));
                joined = joined.with_condition(left.join(&right));
            }
            self.values[index].1 = joined;
        }
        for (_, value) in
            self.values.iter_mut().filter(|(slot, value)| value.is_constant() && other.get(*slot).is_none())
        {
            *value = value.join(&Value::default());
        }

        if !additions.is_empty() {
            self.values.extend(additions);
            self.values.sort_by_key(|(slot, _)| *slot);
        }
        if has_different_checks {
            self.checks = self.checks.to_intersection(&other.checks);
        }
    }

    /// Returns true if `other` has a new taint, or a different value for a constant, in a slot of this state.
    pub fn lacks_facts_of(&self, other: &Self) -> bool {
        self.iter().any(|(slot, old)| {
            let Some(new) = other.get(slot).filter(|new| !new.is_same(old)) else { return false };
            let is_new = |taint: &super::Taint<'a>| !old.has_taint(&|known| known.facts == taint.facts);
            old.is_constant() && old.to_constant() != new.to_constant() || new.has_taint(&is_new)
        })
    }

    fn find_index(&self, slot: Slot) -> Result<usize, usize> {
        self.values.binary_search_by_key(&slot, |(slot, _)| *slot)
    }
}

impl Value<'_> {
    /// Applies each of `checks` to the taints whose label has its label as a prefix.
    pub fn apply_checks(&mut self, checks: &Checks, labels: &LabelTable) {
        let list_checks = |label| labels.list_ancestors(label).filter_map(|prefix| checks.get(prefix));
        if self.has_taint(&|taint| list_checks(taint.label).next().is_some()) {
            self.update_taints(&mut |taint| list_checks(taint.label).for_each(|check| taint.apply_check(check)));
        }
    }
}

fn holds_object(value: &Value<'_>, identity: usize) -> bool {
    value.identity == identity || value.list_parts().any(|part| holds_object(part, identity))
}

fn replace_object<'a>(value: &mut Value<'a>, object: &Value<'a>) {
    if value.identity == object.identity {
        *value = object.clone();
    } else if holds_object(value, object.identity) {
        value.update_parts(&mut |part| replace_object(part, object));
    }
}
