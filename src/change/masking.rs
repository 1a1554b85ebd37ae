//! Masks a change's secrets, also where their values recur out of context.

use std::borrow::Cow;
use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{Change, FileChange};
use crate::text;
use crate::text::secrets::{Secret, SecretClass};
use crate::verdict::Side;

/// Bounds the search for recurrences in a change full of encoded data. Each value is still masked where it was found.
const MAX_MASK_ONLY_BYTES: usize = 256 << 10;

impl Change {
    /// Like [`text::mask_secrets`], but also masks the values of this change's secrets wherever they recur in `text`.
    pub fn mask(&self, text: &str) -> String {
        self.mask_with_recurrences(text, &text::secrets::find_secrets(text)).into_owned()
    }

    /// Like [`Change::mask`], for the contents of any file at `path`.
    pub fn mask_file(&self, path: &str, text: &str) -> String {
        self.mask_with_recurrences(text, &text::secrets::find_in_file(path, text)).into_owned()
    }

    /// Returns the masked text of `file` on `side`, or an empty string if it is absent there.
    pub fn get_masked_text<'a>(&self, file: &'a FileChange, side: Side) -> Cow<'a, str> {
        self.mask_with_recurrences(file.get_text(side).map_or("", |text| text), file.get_secrets(side))
    }

    fn mask_with_recurrences<'a>(&self, text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
        let matches = self.get_secret_search().into_iter().flat_map(|search| search.find_iter(text));
        let recurrences = matches.map(|matched| matched.range()).filter(|range| text::is_disclosure(text, range));
        text::mask_ranges(text, secrets.iter().map(|secret| secret.value.clone()).chain(recurrences).collect())
    }

    /// Returns a search for each distinctive line of each secret on either side.
    fn get_secret_search(&self) -> Option<&AhoCorasick> {
        let build_search = || {
            let sides = self.files.iter().flat_map(|file| [(file, Side::Base), (file, Side::Head)]);
            let sides = sides.filter_map(|(file, side)| Some((file.get_text(side)?, file.get_secrets(side))));
            let mut patterns = BTreeSet::new();
            let mut mask_only_bytes = 0;
            for (text, secrets) in sides {
                for secret in secrets {
                    let value = &text[secret.value.clone()];
                    if !is_searchable(value, secret.class) {
                        continue;
                    }
                    if secret.class == SecretClass::MaskOnly {
                        if mask_only_bytes + value.len() > MAX_MASK_ONLY_BYTES {
                            continue;
                        }
                        mask_only_bytes += value.len();
                    }
                    patterns.extend(value.lines().map(str::trim).filter(|line| text::is_distinctive(line)));
                }
            }

            patterns.retain(|pattern| self.find_file(pattern).is_none());
            let mut search = AhoCorasick::builder();
            search.match_kind(MatchKind::LeftmostLongest);
            (!patterns.is_empty())
                .then(|| search.build(&patterns).expect("a change is far smaller than the search's limit"))
        };
        self.secret_search.get_or_init(build_search).as_ref()
    }
}

/// False for a `value` that may be words or code, whose recurrences a reviewer needs to read.
fn is_searchable(value: &str, class: SecretClass) -> bool {
    let has_symbol = value.contains(|character: char| character.is_ascii_digit() || "!@#$%^&*;".contains(character));
    let has_code_syntax = value.contains(['(', '[', '/']);
    match class {
        SecretClass::ProviderFormat | SecretClass::PrivateKey => true,
        _ if text::secrets::is_random(value) => true,
        SecretClass::Contextual | SecretClass::Possible => !has_code_syntax,
        SecretClass::MaskOnly => has_symbol && !has_code_syntax,
    }
}
