//! The abstract domain: what the solver knows about a value, and about the state of a function.

mod checks;
mod join;
mod label;
mod state;
mod taint;
mod text;
mod trace;
mod value;

pub use self::checks::{Check, Checks, Condition};
pub use self::label::{Label, LabelKey, LabelTable};
pub use self::state::{Slot, SlotKind, State};
pub use self::taint::{Certainty, Taint};
pub use self::text::{concatenate, fill_template, join_with};
pub use self::trace::{FileRef, HopKind, Location, Trace};
pub use self::value::{ClassRef, Closure, FunctionRef, NamePath, PLACEHOLDER, Reference, Shape, Type, Value};
