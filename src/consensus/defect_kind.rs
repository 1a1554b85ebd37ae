//! Kinds of defect. Reviewers label one defect with related CWEs, or only with its common name.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

struct CweFamily {
    category: &'static str,
    cwes: &'static [u32],
    /// The common names, in lowercase and with spaces where a rule id has hyphens.
    names: &'static [&'static str],
}

const fn define_security_family(cwes: &'static [u32], names: &'static [&'static str]) -> CweFamily {
    CweFamily { category: "security", cwes, names }
}

const FAMILIES: &[CweFamily] = &[
    define_security_family(&[89, 564, 943], &["sql injection", "sqli "]),
    define_security_family(&[77, 78, 88], &["command injection", "shell injection"]),
    define_security_family(&[94, 95, 96, 470, 1336], &["code injection", "template injection"]),
    define_security_family(&[79, 80, 116], &["xss", "cross site scripting"]),
    define_security_family(&[22, 23, 36, 73], &["path traversal", "directory traversal"]),
    define_security_family(&[918], &["ssrf", "server side request forgery"]),
    define_security_family(&[352], &["csrf", "cross site request forgery"]),
    define_security_family(&[601], &["open redirect"]),
    define_security_family(&[611, 776], &["xxe", "xml external entit"]),
    define_security_family(&[502], &["insecure deserializ", "unsafe deserializ"]),
    define_security_family(
        &[259, 321, 547, 798],
        &[
            "hardcoded secret",
            "hardcoded credential",
            "hardcoded password",
            "hard coded secret",
            "hard coded credential",
        ],
    ),
    define_security_family(&[326, 327, 328, 759, 760, 916], &["weak hash", "weak crypto"]),
    define_security_family(&[330, 338], &["insecure random"]),
    define_security_family(&[269, 284, 285, 287, 306, 639, 862, 863], &["missing authoriz", "missing authentic"]),
    define_security_family(&[200, 201, 209, 215, 489, 532], &["information disclosure"]),
    define_security_family(&[256, 257, 261, 311, 312, 522], &["plaintext password"]),
    define_security_family(&[614, 1004, 1275], &["insecure cookie"]),
    CweFamily {
        category: "performance",
        cwes: &[1049, 1050, 1073],
        names: &["n+1", "n plus one", "await in loop", "query in loop"],
    },
];

/// A matcher for all common names, and the index in `FAMILIES` of each of its patterns.
static NAME_MATCHER: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let families = FAMILIES.iter().enumerate();
    let (names, family_indices): (Vec<&str>, Vec<usize>) =
        families.flat_map(|(index, family)| family.names.iter().map(move |name| (*name, index))).unzip();
    // This automaton is the fastest to build, and most runs search only a few lines with it.
    let matcher = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(names);
    (matcher.expect("the names are few and short"), family_indices)
});

/// The length of the description prefix that is searched for a common name.
const MAX_SEARCHED_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DefectKind {
    /// An index into `FAMILIES`.
    Family(usize),
    OtherCwe(u32),
}

impl DefectKind {
    pub fn from_cwe(cwe: u32) -> Self {
        FAMILIES.iter().position(|family| family.cwes.contains(&cwe)).map_or(Self::OtherCwe(cwe), Self::Family)
    }

    /// Returns the family of the first common name in `rule_id` or at the start of `description`.
    pub fn from_text(rule_id: &str, description: &str) -> Option<Self> {
        let bytes = rule_id.bytes().chain(*b" ").chain(description.bytes().take(MAX_SEARCHED_BYTES));
        let normalize_byte = |byte: u8| if matches!(byte, b'-' | b'_') { b' ' } else { byte.to_ascii_lowercase() };
        let haystack: Vec<u8> = bytes.map(normalize_byte).collect();

        let (matcher, family_indices) = &*NAME_MATCHER;
        let pattern = matcher.find(&haystack)?.pattern();
        Some(Self::Family(family_indices[pattern.as_usize()]))
    }

    pub fn get_category(self) -> Option<&'static str> {
        match self {
            Self::Family(index) => Some(FAMILIES[index].category),
            Self::OtherCwe(_) => None,
        }
    }
}
