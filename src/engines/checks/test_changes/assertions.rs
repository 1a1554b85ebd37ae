//! Counts the assertions in a test.

use aho_corasick::AhoCorasick;

use crate::analysis::language::{LanguageCache, TestProfile};
use crate::syntax::node::Node;

/// Lowercase prefixes of the names of assertion functions in any language.
const ASSERTION_PREFIXES: &[&str] = &["assert", "expect", "refute", "verify", "should", "must_", "wont_", "raises"];

fn iter_prefixes(profile: &TestProfile) -> impl Iterator<Item = &'static str> {
    ASSERTION_PREFIXES.iter().chain(profile.assertion_prefixes).copied()
}

pub fn count_assertions(test: Node<'_>) -> usize {
    static SEARCHERS: LanguageCache<AhoCorasick> = LanguageCache::new();

    let profile = test.get_definition().tests;
    let searcher = SEARCHERS.get_or_init(test.get_language(), || {
        let searcher = AhoCorasick::builder().ascii_case_insensitive(true).build(iter_prefixes(profile));
        searcher.expect("the prefixes are within the automaton's size limit")
    });
    let mut count = 0;
    test.walk_matching(searcher, |node| {
        count += usize::from(is_assertion(profile, node));
        true
    });
    count
}

fn is_assertion(profile: &TestProfile, node: Node<'_>) -> bool {
    let Some(callee) = (profile.get_assertion_callee)(node) else { return node.has_kind(profile.assertion_kinds) };

    // In a call chain, each call is classified by the text after the previous call.
    let qualified_name = callee.get_text().rsplit(')').next().unwrap_or_default().trim_start().to_lowercase();
    let name = qualified_name.rsplit('.').next().unwrap_or_default();
    iter_prefixes(profile).any(|prefix| qualified_name.starts_with(prefix) || name.starts_with(prefix))
}
