//! Finds extension methods, which take the receiver of a call as their first parameter.

use super::{Target, bind_method};
use crate::analysis::ir::{Function, Kind, TOP_LEVEL};
use crate::analysis::language::Feature;
use crate::analysis::taint::domain::{FileRef, FunctionRef, Value};
use crate::analysis::taint::solver::call_site::CallSite;
use crate::analysis::taint::solver::events::{self, Event};
use crate::analysis::taint::solver::frame::Frame;
use crate::analysis::taint::solver::{library_calls, modules, places};

/// A name that more files declare than this is not resolved.
const MAX_DECLARING_FILES: usize = 8;

/// Returns the extension method that `site` calls on `receiver`, unless the name is a library's.
///
/// A search of the whole repository needs `passes_data`.
pub fn find_extension_target<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    receiver: &Value<'a>,
    passes_data: bool,
) -> Option<Target<'a>> {
    if !frame.file.adapter.has_extension_methods() {
        return None;
    }
    let name = site.get_last_word();
    let is_modeled = library_calls::is_modeled(frame, site);
    let files: Vec<FileRef<'a>> =
        if frame.file.language.get_definition().features.contains(&Feature::ImportedExtensions) {
            let visible_files = modules::load_implicit_files(frame.solver, frame.file, name);
            std::iter::once(frame.file).chain(visible_files.iter().copied()).collect()
        } else if passes_data && !is_modeled && frame.solver.rules.crosses_files() {
            modules::search_declaring_files(frame.solver, frame.file, name, None, MAX_DECLARING_FILES).to_vec()
        } else {
            return None;
        };

    // A receiver that the source omits has the span of the callee, which may then be an ordinary function.
    let callee = &site.call.callee;
    let is_unqualified = matches!(&callee.kind, Kind::Member(object, _) if object.span == callee.span);
    let is_callable = |function: &Function| {
        let is_top_level = function.owner.is_none() && function.parent == Some(TOP_LEVEL);
        (function.is_extension || is_unqualified && is_top_level)
            && function.parameters.len() >= site.arguments.len() + usize::from(function.is_extension)
    };
    let has_receiver_type = |function: &Function| {
        let type_name = function.parameters.first().and_then(|first| first.type_name.as_ref());
        !function.is_extension
            || type_name.map(|type_name| type_name.get_name()) == receiver.get_path_parts().last().copied()
    };
    // A name that the library model or a rule knows is the library's method, unless the type shows otherwise.
    let is_known_name = is_modeled || events::has_site(frame, &Event::from_call(site));
    let methods = files.iter().flat_map(|&file| file.find_functions(name).map(move |(id, _)| FunctionRef { file, id }));
    let method = methods
        .filter(|method| {
            is_callable(method.get_function()) && (has_receiver_type(method.get_function()) || !is_known_name)
        })
        .min_by_key(|method| (!has_receiver_type(method.get_function()), method.get_function().parameters.len()))?;

    // An extension that is a member of a class also has the caller's own receiver.
    Some(bind_method(method, &places::read_receiver(frame).unwrap_or_default()))
}
