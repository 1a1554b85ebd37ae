//! Seeded mutations of valid inputs. A failure shrinks to the fewest edits that cause it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Fragments that often break parsers: delimiters, extreme numbers and multi-byte characters.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "", "\n", "\r\n", " ", "\t", "\"", "'", "`", "\\", "(", ")", "[", "]", "{", "}", "<", ">", ",", ":", ";", ".", "/",
    "-", "+", "=", "*", "@", "#", "$", "%", "&", "|", "0", "-1", "4294967295", "18446744073709551615", "1e999", "null",
    "é", "İ", "–", "😀", "\0", "\u{feff}", "\u{2028}", "\u{1b}[", "..", "---\n", "```", "@@ ", "${{", "\\u", "\\303",
];

#[derive(Debug, Clone)]
pub struct Mutation(Vec<(Index, usize, Edit)>);

#[derive(Debug, Clone)]
enum Edit {
    Replace(&'static str),
    CopyFrom(Index),
    DropLine,
    Truncate,
}

impl Mutation {
    pub fn apply_to(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (position, length, edit) in &self.0 {
            let get_range = |position: &Index, length: usize| {
                let start = text.floor_char_boundary(position.index(text.len() + 1));
                start..text.floor_char_boundary(start + length)
            };
            let target = get_range(position, *length);
            let (range, replacement) = match edit {
                Edit::Replace(fragment) => (target, (*fragment).to_owned()),
                Edit::CopyFrom(source) => (target, text[get_range(source, 40)].to_owned()),
                Edit::DropLine => {
                    let start = text[..target.start].rfind('\n').map_or(0, |end| end + 1);
                    (start..text[start..].find('\n').map_or(text.len(), |end| start + end + 1), String::new())
                }
                Edit::Truncate => (target.start..text.len(), String::new()),
            };
            text.replace_range(range, &replacement);
        }
        text
    }
}

/// Calls `check` with `case_count` mutations of `samples`.
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the count and the seed.
pub fn run_fuzzer<T>(samples: &[T], case_count: u32, check: impl Fn(&T, &Mutation)) {
    let edit = prop_oneof![
        12 => select(FRAGMENTS).prop_map(Edit::Replace),
        4 => any::<Index>().prop_map(Edit::CopyFrom),
        3 => Just(Edit::DropLine),
        1 => Just(Edit::Truncate),
    ];
    let mutation = prop::collection::vec((any::<Index>(), 0..8_usize, edit), 1..5).prop_map(Mutation);

    let environment_config = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    let config = Config {
        cases: if is_set("PROPTEST_CASES") { environment_config.cases } else { case_count },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { environment_config.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..environment_config
    };
    let result = TestRunner::new(config).run(&(0..samples.len(), mutation), |(sample, mutation)| {
        check(&samples[sample], &mutation);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}
