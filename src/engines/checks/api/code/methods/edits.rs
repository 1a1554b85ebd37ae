//! What the rest of the change says about a removed method.

use std::collections::BTreeSet;

use crate::analysis::index::find_word;
use crate::analysis::taint::{FileRef, FunctionRef};
use crate::change::{Change, Role};
use crate::verdict::{LineRange, Side};

/// Returns true if `head_file` has a new method with the owner, the parameters and the body of `old`.
pub fn is_renamed(old: FunctionRef<'_>, head_file: FileRef<'_>) -> bool {
    /// Returns the words of the method's code that follow its name.
    fn list_words_after_name(method: FunctionRef<'_>) -> Option<Vec<&str>> {
        let name = method.get_function().name.as_deref()?;
        let code = method.file.get_text(method.get_function().span);
        Some(code[find_word(code, name).next()? + name.len()..].split_whitespace().collect())
    }

    let owner = &old.get_function().owner;
    let old_methods = old.file.ir.functions.iter().filter(|function| function.owner == *owner);
    let old_names: BTreeSet<_> = old_methods.map(|function| &function.name).collect();
    let old_words = list_words_after_name(old);
    head_file.ir.functions.iter().enumerate().any(|(id, function)| {
        function.owner == *owner
            && !old_names.contains(&function.name)
            && list_words_after_name(FunctionRef { file: head_file, id }) == old_words
    })
}

/// Returns true if the change removes a mention of `name` besides that in its declaration.
pub fn has_updated_uses(change: &Change, name: &str) -> bool {
    let count_mentions = |side| -> usize {
        change.files.iter().filter_map(|file| file.get_text(side)).map(|text| find_word(text, name).count()).sum()
    };
    count_mentions(Side::Base) > count_mentions(Side::Head) + 1
}

/// Returns true if a new line has `name` other than as a member, as a column or a macro that generates it would.
pub fn may_be_redeclared(change: &Change, name: &str) -> bool {
    let stem = name.trim_end_matches(['?', '!', '=']);
    change.files.iter().filter(|file| file.get_role() == Role::Product).any(|file| {
        let lines = file.get_text(Side::Head).into_iter().flat_map(|text| (1..).zip(text.lines()));
        lines.into_iter().any(|(number, line)| {
            find_word(line, stem).any(|offset| !line[..offset].ends_with(['.', '>']))
                && file.changes_lines(Side::Head, LineRange::from_line(number))
        })
    })
}
