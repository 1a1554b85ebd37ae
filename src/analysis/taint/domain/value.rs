//! An abstract value: its constant parts, its type, and the untrusted data in it.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::checks::{Checks, Condition};
use super::taint::Taint;
use super::trace::FileRef;
use crate::analysis::ir::{Function, FunctionId, TypeName, VariableId};
use crate::analysis::taint::model::Origin;

/// Stands for an unknown part of a string.
pub const PLACEHOLDER: char = '\0';
/// A longer string keeps this many bytes of each end.
const TEXT_END_BYTES: usize = 160;
const MAX_TAINTS: usize = 12;
const MAX_ITEMS: usize = 32;
/// The most values in one value, at any depth.
const MAX_SIZE: usize = 400;
const MAX_PATH_PARTS: usize = 8;

/// A shared, copy-on-write abstract value.
#[derive(Clone, Default)]
pub struct Value<'a>(Rc<ValueData<'a>>);

#[derive(Clone, Default)]
pub struct ValueData<'a> {
    pub shape: Shape<'a>,
    /// For a container, the taints of the parts that are not listed.
    pub taints: Vec<Taint<'a>>,
    pub fields: Vec<(Rc<str>, Value<'a>)>,
    pub path: Option<NamePath<'a>>,
    /// The type that the value is an instance of.
    pub class: Option<Type<'a>>,
    /// The classes that it has on other paths, as the result of a factory does.
    pub other_classes: Vec<ClassRef<'a>>,
    pub condition: Option<Rc<Condition>>,
    /// Values with the same nonzero identity are aliases.
    pub identity: usize,
    /// True for the receiver of the method that the analysis started from, whose other methods may have run.
    pub is_entry_receiver: bool,
    /// True for a field that only some paths have assigned, and that is otherwise a part of its object.
    pub is_optional: bool,
}

#[derive(Clone, Default)]
pub enum Shape<'a> {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(i64),
    /// A string, with a [`PLACEHOLDER`] for each unknown part.
    Text(Rc<str>),
    Regex(Rc<str>),
    List {
        items: Vec<Value<'a>>,
        is_ordered: bool,
    },
    /// A map or an object literal. Its entries are the value's fields.
    Record,
    Function(Rc<Closure<'a>>),
    Class(ClassRef<'a>),
    /// The paths of a module's files.
    Module(Rc<[String]>),
    /// A value in another file, which is loaded only if it is needed.
    Reference(Rc<Reference<'a>>),
    /// The function that resolves the promise created at this offset.
    Resolver(u32),
}

pub enum Reference<'a> {
    Import(FileRef<'a>, &'a str),
    Free(FileRef<'a>, &'a str),
    Member(Value<'a>, &'a str),
    /// The result of calling the value.
    Call(Value<'a>),
}

#[derive(Clone)]
pub struct Closure<'a> {
    pub function: FunctionRef<'a>,
    pub receiver: Option<Value<'a>>,
    pub captures: Vec<(VariableId, Value<'a>)>,
}

#[derive(Clone, Copy)]
pub struct FunctionRef<'a> {
    pub file: FileRef<'a>,
    pub id: FunctionId,
}

#[derive(Clone, Copy)]
pub struct ClassRef<'a> {
    pub file: FileRef<'a>,
    pub name: &'a str,
}

#[derive(Clone, Copy)]
pub enum Type<'a> {
    /// A type as it is named in a file.
    Declared(FileRef<'a>, &'a TypeName),
    Resolved(ClassRef<'a>),
}

/// The module, type or call that a value came from, as in `sqlite3.connect.cursor`.
#[derive(Clone, PartialEq, Hash)]
pub struct NamePath<'a> {
    pub parts: Rc<[&'a str]>,
    /// True if the first part is a module or a type, and false if it is a variable.
    pub is_resolved: bool,
}

impl<'a> FunctionRef<'a> {
    pub fn get_function(self) -> &'a Function {
        &self.file.ir.functions[self.id]
    }

    pub fn get_key(self) -> (u64, FunctionId) {
        (self.file.id, self.id)
    }

    pub fn get_owner(self) -> Option<ClassRef<'a>> {
        Some(ClassRef { file: self.file, name: self.get_function().owner.as_deref()? })
    }
}

impl<'a> ClassRef<'a> {
    pub fn get_key(self) -> (u64, &'a str) {
        (self.file.id, self.name)
    }
}

impl<'a> NamePath<'a> {
    pub fn from_variable(name: &'a str) -> Self {
        Self { parts: Rc::new([name]), is_resolved: false }
    }

    pub fn from_resolved(parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self { parts: parts.into_iter().collect(), is_resolved: true }
    }
}

impl<'a> Deref for Value<'a> {
    type Target = ValueData<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Value<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Rc::make_mut(&mut self.0)
    }
}

impl<'a> From<Shape<'a>> for Value<'a> {
    fn from(shape: Shape<'a>) -> Self {
        Self(Rc::new(ValueData { shape, ..ValueData::default() }))
    }
}

impl<'a> From<FunctionRef<'a>> for Value<'a> {
    fn from(function: FunctionRef<'a>) -> Self {
        Shape::Function(Rc::new(Closure { function, receiver: None, captures: Vec::new() })).into()
    }
}

impl<'a> From<Reference<'a>> for Value<'a> {
    fn from(reference: Reference<'a>) -> Self {
        Shape::Reference(Rc::new(reference)).into()
    }
}

/// Constructors.
impl<'a> Value<'a> {
    pub fn from_text(text: &str) -> Self {
        Shape::Text(shorten_text(text)).into()
    }

    pub fn from_taints(taints: impl IntoIterator<Item = Taint<'a>>) -> Self {
        let mut value = Self::default();
        value.add_taints(taints);
        value
    }

    pub fn from_items(mut items: Vec<Self>, is_ordered: bool) -> Self {
        let is_complete = items.len() <= MAX_ITEMS;
        if !is_complete {
            let rest = Self::join_all(&items.split_off(MAX_ITEMS - 1));
            items.push(rest);
        }
        Self::from(Shape::List { items, is_ordered: is_ordered && is_complete }).into_bounded()
    }

    pub fn from_condition(condition: Condition) -> Self {
        Self::default().with_condition(condition)
    }

    /// Returns an unknown value that is made of `parts`.
    pub fn merge<'v>(parts: impl IntoIterator<Item = &'v Self>) -> Self
    where
        'a: 'v,
    {
        let mut merged = Self::default();
        for part in parts {
            part.visit_taints(&mut |taint| {
                let mut taint = taint.clone();
                taint.is_whole = false;
                merged.add_taints([taint]);
            });
        }
        merged
    }

    /// Returns a value that is any one of `values`.
    pub fn join_all<'v>(values: impl IntoIterator<Item = &'v Self>) -> Self
    where
        'a: 'v,
    {
        let mut values = values.into_iter();
        let first = values.next().cloned().unwrap_or_default();
        values.fold(first, |joined, value| joined.join(value))
    }

    pub fn with_path(mut self, path: NamePath<'a>) -> Self {
        self.path = Some(path);
        self
    }

    pub fn with_condition(mut self, condition: Condition) -> Self {
        if condition.has_checks() {
            self.condition = Some(Rc::new(condition));
        }
        self
    }

    /// Merges the parts of a value that has more than [`MAX_SIZE`] of them.
    pub fn into_bounded(self) -> Self {
        if self.count_values() <= MAX_SIZE {
            return self;
        }
        let mut merged = Self::merge([&self]);
        merged.shape = if self.is_container() { Shape::Record } else { Shape::Unknown };
        (merged.path, merged.class, merged.identity) = (self.path.clone(), self.class, self.identity);
        merged
    }
}

/// Queries.
impl<'a> Value<'a> {
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_container(&self) -> bool {
        matches!(self.shape, Shape::List { .. } | Shape::Record)
    }

    pub fn get_items(&self) -> Option<&[Self]> {
        if let Shape::List { items, .. } = &self.shape { Some(items) } else { None }
    }

    pub fn get_field(&self, name: &str) -> Option<&Self> {
        self.fields.iter().find(|(key, _)| &**key == name).map(|(_, value)| value)
    }

    pub fn get_path_parts(&self) -> &[&'a str] {
        self.path.as_ref().map_or(&[], |path| &path.parts)
    }

    /// Returns the path of the member `name`.
    pub fn extend_path(&self, name: &'a str) -> NamePath<'a> {
        let parts = self.path.as_ref().map_or(&["?"][..], |path| &path.parts);
        // The start says what the object is, and the end says what is being done with it.
        let (root, rest) = parts.split_at(parts.len().min(2));
        let kept = &rest[parts.len().saturating_sub(MAX_PATH_PARTS - 1)..];
        let is_resolved = self.path.as_ref().is_some_and(|path| path.is_resolved);
        NamePath { parts: root.iter().chain(kept).copied().chain([name]).collect(), is_resolved }
    }

    /// Returns the value as a string, with a placeholder for each unknown part.
    pub fn to_pattern(&self) -> Rc<str> {
        match &self.shape {
            Shape::Text(text) => Rc::clone(text),
            Shape::Regex(pattern) => Rc::clone(pattern),
            Shape::Number(number) => number.to_string().into(),
            Shape::Bool(truth) => truth.to_string().into(),
            Shape::Null => "null".into(),
            _ => PLACEHOLDER.to_string().into(),
        }
    }

    pub fn is_constant(&self) -> bool {
        match &self.shape {
            Shape::Text(text) => !text.contains(PLACEHOLDER),
            Shape::Number(_) | Shape::Bool(_) | Shape::Null => true,
            _ => false,
        }
    }

    pub fn to_constant(&self) -> Option<Rc<str>> {
        self.is_constant().then(|| self.to_pattern())
    }

    /// Zero and the empty string give `None`, because languages differ on them.
    pub fn get_truth(&self) -> Option<bool> {
        match self.shape {
            Shape::Bool(truth) => Some(truth),
            Shape::Null => Some(false),
            _ => None,
        }
    }

    /// Returns the value's condition, which also says whether it can be false or true.
    pub fn to_condition(&self) -> Condition {
        let condition = self.condition.as_deref().cloned();
        let mut condition = condition.unwrap_or_else(|| Condition::new(Checks::default(), Checks::default()));
        if let Some(truth) = self.get_truth() {
            condition.edges[usize::from(!truth)] = None;
        }
        condition
    }

    /// Formats the value for a site's `with` and `without`.
    pub fn format_argument(&self) -> String {
        match (&self.shape, &self.path) {
            (Shape::List { items, .. }, _) => {
                format!("[{}]", items.iter().map(Self::format_argument).collect::<Vec<_>>().join(", "))
            }
            (Shape::Record, _) => {
                let entries = self.fields.iter().map(|(key, value)| format!("{key}={}", value.format_argument()));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            (Shape::Unknown | Shape::Reference(_) | Shape::Class(_), Some(path)) => {
                format!("{PLACEHOLDER}{}", path.parts.join("."))
            }
            _ => self.to_pattern().to_string(),
        }
    }

    /// Yields the items and fields, and what a closure holds.
    pub fn list_parts(&self) -> impl Iterator<Item = &Self> {
        let closure = if let Shape::Function(closure) = &self.shape { Some(closure) } else { None };
        let captured = closure
            .into_iter()
            .flat_map(|closure| closure.captures.iter().map(|(_, value)| value).chain(&closure.receiver));
        self.get_items().unwrap_or_default().iter().chain(self.fields.iter().map(|(_, value)| value)).chain(captured)
    }

    pub fn count_values(&self) -> usize {
        1 + self.list_parts().map(Self::count_values).sum::<usize>()
    }

    /// Returns true if `predicate` holds for a taint at any depth.
    pub fn has_taint(&self, predicate: &impl Fn(&Taint<'a>) -> bool) -> bool {
        self.taints.iter().any(predicate) || self.list_parts().any(|part| part.has_taint(predicate))
    }

    pub fn is_tainted(&self) -> bool {
        self.has_taint(&|_| true)
    }

    pub fn has_input(&self) -> bool {
        self.has_taint(&|taint| taint.origin == Origin::Input && !taint.is_indirect)
    }

    /// Visits the taints of the data, at any depth. What a closure holds is not data.
    pub fn visit_taints(&self, visit: &mut impl FnMut(&Taint<'a>)) {
        self.taints.iter().for_each(&mut *visit);
        if !matches!(self.shape, Shape::Function(_)) {
            self.list_parts().for_each(|part| part.visit_taints(visit));
        }
    }

    pub fn list_taints(&self) -> Vec<Taint<'a>> {
        let mut taints = Vec::new();
        self.visit_taints(&mut |taint| taints.push(taint.clone()));
        taints
    }
}

/// Updates.
impl<'a> Value<'a> {
    pub fn add_taints(&mut self, taints: impl IntoIterator<Item = Taint<'a>>) {
        let get_rank = |taint: &Taint<'a>| (taint.is_indirect, taint.origin);
        for taint in taints {
            if taint.rules != 0 && self.taints.iter().all(|existing| existing.facts != taint.facts) {
                let index = self.taints.partition_point(|existing| get_rank(existing) <= get_rank(&taint));
                self.taints.insert(index, taint);
                self.taints.truncate(MAX_TAINTS);
            }
        }
    }

    pub fn set_field(&mut self, name: &str, value: Self) {
        match self.fields.iter().position(|(key, _)| &**key == name) {
            Some(index) => self.fields[index].1 = value,
            None => self.fields.push((name.into(), value)),
        }
    }

    /// Calls `update` with each of [`Self::list_parts`].
    pub fn update_parts(&mut self, update: &mut impl FnMut(&mut Self)) {
        if self.list_parts().next().is_none() {
            return;
        }
        self.fields.iter_mut().for_each(|(_, value)| update(value));
        match &mut self.shape {
            Shape::List { items, .. } => items.iter_mut().for_each(update),
            Shape::Function(closure) => {
                let Closure { receiver, captures, .. } = Rc::make_mut(closure);
                captures.iter_mut().map(|(_, value)| value).chain(receiver).for_each(update);
            }
            _ => {}
        }
    }

    /// Calls `update` with each taint at any depth, and drops those that have no rule left.
    pub fn update_taints(&mut self, update: &mut impl FnMut(&mut Taint<'a>)) {
        if !self.is_tainted() {
            return;
        }
        self.taints.retain_mut(|taint| {
            update(taint);
            taint.rules != 0
        });
        self.update_parts(&mut |part| part.update_taints(update));
    }

    pub fn map_taints(mut self, mut update: impl FnMut(&mut Taint<'a>)) -> Self {
        self.update_taints(&mut update);
        self
    }
}

pub fn shorten_text(text: &str) -> Rc<str> {
    if text.len() <= 2 * TEXT_END_BYTES + 4 {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(TEXT_END_BYTES)];
    let end = &text[text.ceil_char_boundary(text.len() - TEXT_END_BYTES)..];
    format!("{start}{PLACEHOLDER}{end}").into()
}
