//! The data that describes web frameworks and the vocabulary of access control.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::analysis::taint::{NamePatterns, TextPattern};
use crate::syntax::Language;

static FRAMEWORKS: LazyLock<BTreeMap<String, Framework>> =
    LazyLock::new(|| parse_model(include_str!("../../../tribunal/languages/routes.yaml")));
static VOCABULARY: LazyLock<BTreeMap<Term, TextPattern>> =
    LazyLock::new(|| parse_model(include_str!("../../../tribunal/languages/guards.yaml")));

/// How the web frameworks of one language declare routes and guards.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Framework {
    /// Words, one of which is in every file that declares or mounts a route.
    pub(super) keywords: String,
    /// Matches the text of a file that declares or mounts a route.
    pub(super) marker: TextPattern,
    /// Annotations that make a function a route.
    pub(super) route_annotations: NamePatterns,
    /// Annotations that give the path of a route, or the prefix of a class's routes.
    pub(super) path_annotations: NamePatterns,
    /// Annotations that require only a login unless they have arguments.
    pub(super) login_annotations: NamePatterns,
    /// Annotations that make a function run before the routes of a router.
    pub(super) filter_annotations: NamePatterns,
    /// Statements that register a handler for a path.
    pub(super) registrations: NamePatterns,
    /// Like `registrations`, for calls whose result is the route.
    pub(super) route_values: NamePatterns,
    /// Calls that bind a handler to a method, inside an argument of one of `groups`.
    pub(super) method_routers: NamePatterns,
    /// Calls that create, derive or mount a router, with an optional prefix and middleware.
    pub(super) groups: NamePatterns,
    /// Calls that add middleware to the routes which are registered after them.
    pub(super) middleware: NamePatterns,
    /// Like `middleware`, for calls that return a new router and leave their receiver unchanged.
    pub(super) scoped_middleware: NamePatterns,
    /// Calls that add middleware to the routes which their receiver already has.
    pub(super) layers: NamePatterns,
    /// Calls on a route or a router that are themselves guards or exemptions.
    pub(super) conventions: NamePatterns,
    /// Calls in a class that add a filter to its actions.
    pub(super) filters: NamePatterns,
    /// Calls that remove a filter or middleware.
    pub(super) skips: NamePatterns,
    /// Annotations and calls whose arguments are the guards.
    pub(super) guard_lists: NamePatterns,
    /// Class fields, keyword arguments and options whose values are guards.
    pub(super) guard_fields: NamePatterns,
    /// Methods that run before each handler of their class.
    pub(super) dispatch_methods: NamePatterns,
    /// The handlers of a class that is registered as a whole, by name or by annotation.
    pub(super) class_handlers: NamePatterns,
    /// The names and types of the parameters that mark a function as a handler.
    pub(super) requests: NamePatterns,
    /// True if the type of a handler's parameter can reject a request.
    pub(super) has_extractors: bool,
    /// The suffix of the files whose public methods are actions.
    pub(super) controller_suffix: Option<String>,
    /// The file that maps paths to actions, relative to the application's root.
    pub(super) routing_file: Option<String>,
    /// The stems of the files that export one handler for each method.
    pub(super) route_file_stems: NamePatterns,
    /// The directory whose files export one handler by default.
    pub(super) route_directory: Option<String>,
    pub(super) globals: Vec<GlobalSetting>,
}

/// A setting that guards many routes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct GlobalSetting {
    /// Words, one of which is in a source file that has the setting.
    #[serde(default)]
    pub keywords: String,
    /// The names of other files that may have the setting.
    #[serde(default)]
    pub file_names: String,
    /// A regular expression with the groups `guard` and, optionally, `paths`. The first match that covers a route applies.
    pub pattern: String,
    /// If present, restricts the setting to handlers with one of these annotations or base classes.
    pub only: Option<NamePatterns>,
}

/// A concept that `guards.yaml` recognizes by its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// Any name that may have to do with a guard or an exemption. It is a prefilter.
    AccessControl,
    Admin,
    Permission,
    Login,
    /// A name that has the words of a guard and rejects nobody.
    Unrelated,
    /// A name that says nothing about rejecting, so that only the body decides.
    Loader,
    Exemption,
    /// Code that removes a filter or narrows where it applies.
    Skip,
    Csrf,
    CsrfExemption,
    /// A call that throws or responds unless the caller passes.
    Assertion,
    PermissionCondition,
    LoginCondition,
    Unauthenticated,
    Forbidden,
    /// Code that ends a request without saying why.
    Exit,
    Identity,
    Signature,
    /// A credential that a browser does not attach by itself.
    Token,
    /// A call that reads records, with or without an id.
    Query,
    Lookup,
    /// A word in a lookup that does not name what is queried.
    LookupFiller,
    Id,
    Write,
    DeleteAll,
    Privilege,
    /// The name of a variable that holds a router.
    Router,
    /// An endpoint that is public for every method.
    PublicEndpoint,
    /// An endpoint that is public if it only reads.
    PublicRead,
    /// The first segment of paths that are public.
    PublicPrefix,
    /// An endpoint that acts on the caller's own account.
    SelfService,
    Destructive,
}

fn parse_model<T: DeserializeOwned>(text: &str) -> T {
    ast_grep_config::from_str(text).expect("the built-in language files are valid")
}

impl Framework {
    pub fn for_language(language: Language) -> Option<&'static Self> {
        let family = Some(language.get_family());
        FRAMEWORKS.iter().find(|(name, _)| Language::from_name(name) == family).map(|(_, framework)| framework)
    }

    /// Returns true if a call of `name` registers a route, a router or middleware.
    pub fn is_routing_call(&self, name: &str) -> bool {
        let calls = [&self.registrations, &self.route_values, &self.groups, &self.middleware, &self.layers];
        calls.iter().any(|names| names.may_end_with(name))
    }

    /// Returns true if the location of the file at `path` is enough to make it declare routes.
    pub(super) fn is_route_path(&self, path: &str) -> bool {
        self.is_controller_path(path)
            || self.route_file_stems.matches_word(crate::paths::get_stem(path))
            || self.route_directory.as_ref().is_some_and(|directory| path.contains(directory))
    }

    pub(super) fn is_controller_path(&self, path: &str) -> bool {
        self.controller_suffix.as_ref().is_some_and(|suffix| path.ends_with(suffix))
    }
}

impl Term {
    /// Tests `text`, which is source code or the result of [`split_words`].
    pub fn matches(self, text: &str) -> bool {
        self.find_match(text).is_some()
    }

    pub fn matches_name(self, name: &str) -> bool {
        self.matches(&split_words(name))
    }

    pub(super) fn find_match(self, text: &str) -> Option<&str> {
        VOCABULARY.get(&self)?.find(text)
    }
}

/// Returns the words of the identifiers in `text`, in lowercase and separated by single spaces.
pub fn split_words(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut words = String::with_capacity(text.len() + 8);
    for (index, byte) in bytes.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphanumeric()) {
        let previous = bytes.get(index.wrapping_sub(1)).copied().unwrap_or(b' ');
        let ends_acronym = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        let starts_word = !previous.is_ascii_alphanumeric()
            || byte.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || ends_acronym);
        if starts_word && !words.is_empty() {
            words.push(' ');
        }
        words.push(byte.to_ascii_lowercase().into());
    }
    words
}

/// Yields the identifiers in `text`.
pub(super) fn list_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|part| !part.is_empty())
}

/// Yields the contents of the string literals in `text`.
pub(super) fn list_quoted_texts(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'', '`']).skip(1).step_by(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_at_case_changes_and_punctuation() {
        assert_eq!(
            split_words("requireAPIKey(ROLE_ADMIN, user.is_staff?)"),
            "require api key role admin user is staff"
        );
    }

    #[test]
    fn every_pattern_compiles() {
        let markers = FRAMEWORKS.values().map(|framework| &framework.marker);
        assert_eq!(VOCABULARY.values().chain(markers).try_for_each(TextPattern::validate), Ok(()));
        for setting in FRAMEWORKS.values().flat_map(|framework| &framework.globals) {
            regex::Regex::new(&setting.pattern).unwrap();
        }
    }
}
