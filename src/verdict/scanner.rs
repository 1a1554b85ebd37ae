//! What well-known scanners detect and which files they parse. Their reports do not state either.

use std::collections::BTreeSet;

use self::ScannerKind::{Configuration, Dependencies, Linter, Secrets, Security};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScannerKind {
    /// Analyzes source code. Only some of its rules concern security.
    Linter,
    /// Analyzes source code for vulnerabilities only.
    Security,
    /// Checks infrastructure and CI definitions for insecure settings.
    Configuration,
    /// Matches packages against advisories.
    Dependencies,
    /// Searches for committed credentials.
    Secrets,
}

#[derive(Debug)]
pub struct Scanner {
    /// Space-separated product names, in lowercase and without punctuation.
    names: &'static str,
    pub kind: ScannerKind,
    /// Space-separated keys of `LANGUAGES`.
    languages: &'static str,
}

const fn define_scanner(names: &'static str, kind: ScannerKind, languages: &'static str) -> Scanner {
    Scanner { names, kind, languages }
}

const SCANNERS: &[Scanner] = &[
    define_scanner(
        "gitleaks betterleaks trufflehog trufflehog3 detectsecrets secretlint ggshield gitguardian noseyparker \
         kingfisher talisman gitsecrets secret secrets",
        Secrets,
        "",
    ),
    define_scanner("snykcode", Security, "c cs go java js kotlin php py rb scala swift"),
    define_scanner(
        "trivy grype osvscanner clair snyk dependencycheck govulncheck cargoaudit pipaudit npmaudit",
        Dependencies,
        "",
    ),
    define_scanner("checkov tfsec kics terrascan zizmor", Configuration, "terraform"),
    define_scanner("bandit", Security, "py"),
    define_scanner("gosec", Security, "go"),
    define_scanner("brakeman", Security, "rb"),
    define_scanner("njsscan nodejsscan", Security, "js"),
    define_scanner("flawfinder", Security, "c"),
    define_scanner("sobelow", Security, "elixir"),
    define_scanner("slither", Linter, "solidity"),
    define_scanner("codeql", Linter, "c cs go java js kotlin py rb rust swift"),
    define_scanner(
        "semgrep opengrep",
        Linter,
        "bash c cs go java js kotlin php py rb rust scala solidity swift terraform",
    ),
    define_scanner("ruff pylint flake8 mypy pyright", Linter, "py"),
    define_scanner("eslint biome oxlint", Linter, "js"),
    define_scanner("golangcilint golangci staticcheck govet revive", Linter, "go"),
    define_scanner("rubocop", Linter, "rb"),
    define_scanner("clippy", Linter, "rust"),
    define_scanner("spotbugs pmd checkstyle", Linter, "java"),
    define_scanner("detekt ktlint", Linter, "kotlin"),
    define_scanner("phpstan psalm phpcs phpcodesniffer phpmd", Linter, "php"),
    define_scanner("cppcheck clangtidy", Linter, "c"),
    define_scanner("swiftlint", Linter, "swift"),
    define_scanner("shellcheck", Linter, "bash"),
    define_scanner("psscriptanalyzer", Linter, "powershell"),
    define_scanner("tflint", Linter, "terraform"),
];

/// The names of each language in rule ids, and its file extensions.
const LANGUAGES: &[(&str, &str)] = &[
    ("py python", "py pyi pyw"),
    ("js javascript ts typescript", "js jsx mjs cjs ts tsx mts cts"),
    ("go", "go"),
    ("java", "java"),
    ("kotlin", "kt kts"),
    ("rb ruby", "rb rake gemspec ru erb haml slim"),
    ("rust", "rs"),
    ("php", "php phtml"),
    ("c cpp", "c h cc cpp cxx hh hpp hxx"),
    ("cs csharp", "cs"),
    ("swift", "swift"),
    ("scala", "scala"),
    ("elixir", "ex exs"),
    ("solidity", "sol"),
    ("bash", "sh bash"),
    ("powershell", "ps1 psm1"),
    ("terraform", "tf"),
    // Rule packs that analyze no programming language.
    ("generic yaml json dockerfile actions", ""),
];

impl Scanner {
    /// Looks up `tool_name`, which may include a vendor or an edition, as in `Semgrep OSS`.
    pub fn from_tool_name(tool_name: &str) -> Option<&'static Self> {
        let lowercase_name = tool_name.to_lowercase();
        let words: Vec<&str> = lowercase_name.split(|character: char| !character.is_ascii_alphanumeric()).collect();
        let word_pairs: Vec<String> = words.windows(2).map(<[&str]>::concat).collect();
        let is_in_name = |name: &str| words.contains(&name) || word_pairs.iter().any(|pair| pair == name);
        SCANNERS.iter().find(|scanner| scanner.names.split(' ').any(is_in_name))
    }

    /// Returns the extensions of the source files that the scanner analyzes.
    ///
    /// A multi-language scanner is limited to the languages that `rule_ids` name, if they name any: `py/…` for
    /// CodeQL and `python.…` for Semgrep, which puts the path of a local rule file in front.
    pub fn list_extensions(&self, rule_ids: &[String]) -> BTreeSet<&'static str> {
        let find_extensions = |language: &str| {
            let entry = LANGUAGES.iter().find(|(names, _)| names.split(' ').any(|name| name == language));
            entry.map(|(_, extensions)| *extensions)
        };
        let is_multi_language = self.languages.contains(' ');
        let rule_languages = rule_ids.iter().filter(|_| is_multi_language);
        let mut extension_lists: BTreeSet<&str> =
            rule_languages.filter_map(|rule_id| rule_id.split(['.', '/']).find_map(find_extensions)).collect();
        if extension_lists.is_empty() {
            extension_lists.extend(self.languages.split(' ').filter_map(find_extensions));
        }
        extension_lists.into_iter().flat_map(str::split_whitespace).collect()
    }
}
