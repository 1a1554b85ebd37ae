//! The model of a language's standard library and web frameworks, from `tribunal/languages/`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::names::{NamePatterns, QualifiedName};
use super::text_pattern::TextPattern;
use crate::analysis::index::SourceFile;
use crate::analysis::language::{Language, LanguageCache};

const COMMON_MODEL: &str = include_str!("../../../../tribunal/languages/common.yaml");

/// What a library call does. The first operation that matches the name and fits the arguments applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    /// Returns request input.
    Input,
    /// Writes request input into its last argument.
    Fill,
    /// Calls its callback with request input.
    InputCallback,
    /// Registers its callbacks as request handlers for the route in its first argument.
    Route,
    /// Decodes its other operands into its last argument.
    Decode,
    /// Reads from its receiver into its first argument.
    ReadInto,
    /// Never returns.
    Stop,
    /// Sends a response. In a filter, that keeps the handler from running.
    Respond,
    /// Renders the template that it names, or else that of the current action, with its other arguments as variables.
    Render,
    /// Adds a variable to a view, or to one of [`Category::ViewModels`].
    Expose,
    /// Throws unless its first argument is true.
    Assert,
    /// Compiles a regular expression.
    Compile,
    /// Pairs a regular expression with a text, for a later match.
    Matcher,
    /// Tests whether a regular expression matches a whole text.
    MatchWhole,
    /// Tests whether a regular expression matches the start of a text.
    MatchStart,
    /// Tests whether a regular expression matches anywhere in a text.
    Search,
    /// Replaces each match of a regular expression.
    ReplaceRegex,
    /// Replaces each occurrence of a string.
    Replace,
    /// Replaces one occurrence, unless the pattern has the global flag.
    ReplaceFirst,
    /// Joins the parts of a path.
    Path,
    /// Appends formatted text to its first argument.
    WriteFormat,
    Format,
    /// Joins the items of a list.
    Join,
    NewList,
    NewMap,
    /// Copies the entries of its other arguments into the first.
    Merge,
    Append,
    Put,
    Remove,
    Get,
    /// Tests whether its first operand contains its second.
    Contains,
    /// Tests whether its first operand contains any character of its second.
    ContainsAny,
    /// Tests whether its first operand is in its second.
    In,
    Equals,
    StartsWith,
    /// Returns its receiver if that is in its argument.
    Select,
    /// Returns its first argument.
    Wrap,
    /// Returns an object through which its first argument is modified, such as a buffered stream.
    Decorate,
    /// Returns its receiver as a map.
    ToMap,
    /// Returns its receiver.
    Same,
    /// Calls its receiver, with its first argument as `this`.
    Invoke,
    /// Calls its callback later, with the arguments that follow it.
    Spawn,
    /// Calls its receiver, or the `perform` method of its receiver, later.
    Enqueue,
    /// Calls its callback with each item in turn.
    Iterate,
    /// Returns the callback's result for each item, in no set order.
    Transform,
    /// Returns the callback's result for its receiver.
    Then,
    /// Returns the items for which the callback is true.
    Filter,
    /// Tests whether a condition holds for every item.
    All,
    /// Tests whether a condition holds for some item.
    Any,
    /// Returns the value that its callback resolves it with.
    Promise,
    /// Returns a schema for the record in its first argument.
    Schema,
    /// Returns its argument if it fits the schema in its receiver.
    Parse,
    /// Like `Parse`, but returns a record that has the result as `data`.
    SafeParse,
    /// Returns decoded text, which may hold characters that the encoded text did not.
    Unescape,
    /// Returns a part of its operands' text.
    Part,
    /// Returns text that is made of its operands.
    Pass,
    /// Tests whether a text is a number, an identifier or the like.
    Check,
    /// Converts its argument to a boolean.
    Truth,
    /// Converts its operand to a number or the like.
    Convert,
    /// Returns something that holds none of its operands' text, such as a length or a stored row.
    Clean,
    /// May validate its operands.
    Validate,
}

impl Operation {
    pub fn takes_callback(self) -> bool {
        matches!(self, Self::InputCallback | Self::Route) || (Self::Invoke..=Self::Promise).contains(&self)
    }
}

/// A kind of name that the analysis treats specially.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    /// Members that hold request input.
    InputMembers,
    /// Members of untrusted data that are request input of another kind, such as the query of a URL.
    InputParts,
    /// The annotations that make a framework run the validators of a parameter's fields.
    ValidationTriggers,
    /// The methods of every enum, which return one of a fixed set of values.
    EnumAccessors,
    /// The annotations and types of parameters that hold request input.
    InputParameters,
    /// Generic types whose argument is request input.
    InputWrappers,
    /// The annotations and types of a handler's parameters that hold no request input.
    InjectedParameters,
    /// Base classes of the types that a framework fills from the request for a handler.
    BoundTypes,
    /// Base classes that validate the data which they are constructed with against their declared fields.
    FormTypes,
    /// The annotations of functions that serve requests.
    Handlers,
    /// The annotations of methods that run before a handler.
    Filters,
    /// Methods that serve requests, as `Base.method`.
    HandlerMethods,
    /// Handlers whose every parameter is request input, by annotation or as `Base.method`.
    InputHandlers,
    /// Calls whose callback gets a request and a response.
    Servers,
    /// The names and types of a request object.
    Requests,
    TextTypes,
    /// Generic types that stand for their first argument.
    WrapperTypes,
    /// Types and members that cannot carry an injection.
    Harmless,
    /// Fields that are more often numbers than text. Used if their declaration is not found.
    Numeric,
    /// Calls that resolve the `..` components of a path.
    Normalizers,
    /// Collections and items of loops that already work in batches, or that retry.
    Batches,
    /// Calls that make a loop slow on purpose.
    Pauses,
    /// The names and types of the objects whose entries every template of the request gets.
    ViewModels,
    /// Calls that render a template with their last argument as its `Model`.
    ModelViews,
    /// Methods after which a framework renders the template of the same name, as `Class.method`.
    ImplicitViews,
    /// Methods that return the variables for the `template_name` of their class.
    ContextMethods,
    /// The names and types of generated sequences of numbers.
    Ranges,
    /// The members of a model's class that start a query.
    Managers,
    /// The methods of a model's class, a query or a repository that return a query or rows of that model.
    Queries,
    /// Calls that return a query or rows of the model in their first argument.
    Lookups,
    /// Generic types that query the model in their first type argument.
    Repositories,
    /// The methods of a query that load the relations in their arguments eagerly.
    EagerLoaders,
    /// The annotations and initializers of the fields that are relations, which are loaded lazily.
    Relations,
    /// Like `Relations`, but loaded eagerly unless the declaration has one of `LazyMarkers`.
    EagerRelations,
    LazyMarkers,
    /// Words that make a relation eager, in its declaration or on a line of its model that names it.
    EagerMarkers,
    /// Calls that make the method which contains them a relation.
    RelationMethods,
    /// Base classes of the models to which a relation of another model adds a reverse relation.
    ReversibleModels,
    /// Members that the types of common libraries have, so that the name alone does not identify a declaration.
    LibraryMembers,
    /// The members of collections, optional values and the other `WrapperTypes`.
    CollectionMembers,
    /// Calls that use the member which a string or symbol names, and do not declare it.
    MemberReferences,
    /// Methods that run in place of any member that their class lacks.
    MemberFallbacks,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Library {
    /// The language whose calls and names this one also has.
    extends: Option<Language>,
    calls: BTreeMap<Operation, NamePatterns>,
    names: BTreeMap<Category, NamePatterns>,
    /// Matches an annotation that restricts a field or parameter to harmless values.
    pub validators: Option<TextPattern>,
    /// Matches an annotation that restricts a value by a regular expression, from the start of that expression.
    pub pattern_validators: Option<TextPattern>,
    /// Matches the first line of a file whose exported functions are called with request input.
    pub input_directive: Option<TextPattern>,
    /// True if routers refuse an encoded `/` in a segment.
    pub segments_lack_slashes: bool,
    /// True if a method can name the members of its receiver without a qualifier.
    pub has_implicit_receiver: bool,
    /// True if every member access is a call.
    pub has_uniform_access: bool,
    /// True if a type implements an interface by having its methods.
    pub has_structural_interfaces: bool,
    /// True if a statement in an XML file can implement the method of an interface.
    pub has_query_mappers: bool,
}

impl Library {
    pub fn for_file(file: &SourceFile) -> &'static Self {
        static LIBRARIES: LanguageCache<Library> = LanguageCache::new();

        LIBRARIES.get_or_init(file.language, || {
            let parse = |text| ast_grep_config::from_str::<Self>(text).expect("the built-in language files are valid");
            let mut library = parse(file.adapter.get_library_model());
            let base_model = library.extends.map(|base| base.get_definition().adapter.get_library_model());
            for inherited in base_model.into_iter().chain([COMMON_MODEL]).map(parse) {
                for (operation, names) in &inherited.calls {
                    library.calls.entry(*operation).or_default().extend(names);
                }
                for (category, names) in &inherited.names {
                    library.names.entry(*category).or_default().extend(names);
                }
            }
            library
        })
    }

    pub fn list_operations_ending_with(&self, word: &str) -> impl Iterator<Item = Operation> {
        self.calls.iter().filter(move |(_, names)| names.may_end_with(word)).map(|(operation, _)| *operation)
    }

    pub fn performs(&self, operation: Operation, callee: QualifiedName<'_>) -> bool {
        self.calls.get(&operation).is_some_and(|names| names.matches(callee))
    }

    pub fn get_names(&self, category: Category) -> &NamePatterns {
        static EMPTY: OnceLock<NamePatterns> = OnceLock::new();
        self.names.get(&category).unwrap_or_else(|| EMPTY.get_or_init(NamePatterns::default))
    }

    pub fn has_name(&self, category: Category, parts: &[&str]) -> bool {
        self.get_names(category).matches_parts(parts)
    }
}
