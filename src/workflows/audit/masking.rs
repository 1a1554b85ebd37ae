//! Masks the change's secrets in text from external tools, which may repeat a value without its context.

use crate::change::Change;
use crate::record::Ruling;

/// Masks every field of `ruling` that an external tool can write. Built-in reviewers' verdicts are already masked.
pub fn mask_external_text(ruling: &mut Ruling, change: &Change) {
    let mut texts: Vec<&mut String> = ruling.concerns.iter_mut().chain(&mut ruling.notices).collect();
    texts.extend(ruling.unreviewed.iter_mut().map(|skipped_file| &mut skipped_file.reason));
    for issue in &mut ruling.issues {
        issue.replacement_code.take_if(|code| change.mask(code) != *code);
        texts.extend([&mut issue.description, &mut issue.rule_id].into_iter().chain(&mut issue.suggested_fix));
        texts.extend(issue.related_locations.iter_mut().map(|location| &mut location.note));
    }

    texts.into_iter().for_each(|text| *text = change.mask(text));
}
