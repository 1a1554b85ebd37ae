//! Gives the results of ORM queries their model's type, and finds the relations that a row loads lazily.

use super::call_site::CallSite;
use super::events::{self, Event};
use super::frame::Frame;
use super::{Solver, classes, members, modules};
use crate::analysis::ir::{Kind, Span};
use crate::analysis::taint::domain::{ClassRef, Reference, Shape, Type, Value};
use crate::analysis::taint::model::{Action, Category, Library, Origin};

/// The name by which rules refer to a read of a relation that the query did not load.
const RELATION_NAME: &str = "$relation";
/// The field of a query, and of its rows, that holds the model's class.
const MODEL_FIELD: &str = "@model";
/// The field that holds the code of the query's eager loading. It is absent if that is unknown.
const EAGER_FIELD: &str = "@eager";
/// A model that a relation names in a string is not resolved if more files than this declare its name.
const MAX_DECLARING_FILES: usize = 2;

/// A query for the rows of `model`, or one of those rows.
#[derive(Clone)]
struct Query<'a> {
    model: ClassRef<'a>,
    /// The code that names the eagerly loaded relations. `None` if it is unknown.
    eager_code: Option<String>,
}

struct Relation<'a> {
    target: Option<ClassRef<'a>>,
    is_lazy: bool,
}

impl<'a> Query<'a> {
    fn new(model: ClassRef<'a>) -> Self {
        Self { model, eager_code: Some(String::new()) }
    }

    fn from_value(value: &Value<'a>) -> Option<Self> {
        let Shape::Class(model) = value.get_field(MODEL_FIELD)?.shape else { return None };
        let eager_code = value.get_field(EAGER_FIELD).and_then(Value::to_constant);
        Some(Self { model, eager_code: eager_code.map(|code| code.to_string()) })
    }

    fn add_eager_code(&mut self, code: &str) {
        self.eager_code.iter_mut().for_each(|known| known.push_str(code));
    }

    fn attach_to(self, mut value: Value<'a>) -> Value<'a> {
        value.class = value.class.or(Some(Type::Resolved(self.model)));
        value.set_field(MODEL_FIELD, Shape::Class(self.model).into());
        value.set_field(EAGER_FIELD, self.eager_code.as_deref().map(Value::from_text).unwrap_or_default());
        value
    }
}

/// Returns true if `value` is a query for a known model, or one of its rows.
pub fn is_query(value: &Value<'_>) -> bool {
    value.get_field(MODEL_FIELD).is_some()
}

/// Marks `row` as a row of `collection`. Returns false if `collection` is not a query for a known model.
pub fn copy_query<'a>(collection: &Value<'a>, row: &mut Value<'a>) -> bool {
    Query::from_value(collection).map(|query| *row = query.attach_to(row.clone())).is_some()
}

/// Returns `value`, the member `name` of `object`, with its model if it is a manager or a relation.
pub fn read_member<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &Value<'a>,
    name: &'a str,
    span: Span,
    value: Value<'a>,
) -> Value<'a> {
    if frame.library.has_name(Category::Managers, &[name])
        && let Some(model) = resolve_model(frame.solver, object)
    {
        let mut query = Query::new(model);
        // A custom manager may load relations in another file.
        query.eager_code.take_if(|_| classes::find_field(frame.solver, model, name).is_some());
        return query.attach_to(value);
    }
    if [Category::Relations, Category::RelationMethods].iter().all(|kind| frame.library.get_names(*kind).is_empty()) {
        return value;
    }

    let row = Query::from_value(object);
    let class = row.as_ref().map(|row| row.model).or_else(|| classes::resolve_type(frame.solver, object.class?));
    let Some(relation) = class.and_then(|class| find_relation(frame.solver, class, name)) else { return value };

    let eager_code = row.and_then(|row| row.eager_code);
    let is_lazy = relation.is_lazy && eager_code.as_ref().is_some_and(|code| !code.contains(name));
    if is_lazy && object.has_taint(&|taint| taint.origin == Origin::Item) {
        let event = Event { action: Action::Read, ..Event::from_assignment(&[RELATION_NAME], object, span) };
        events::report_sinks(frame, &event);
    }
    match relation.target {
        Some(model) => Query { model, eager_code }.attach_to(value),
        None => value,
    }
}

/// Returns `result`, the result of `site`, with its model if `site` builds or runs a query.
pub fn apply_call<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, result: Value<'a>) -> Value<'a> {
    let query = continue_query(frame, site)
        .or_else(|| start_lookup(frame, site))
        .or_else(|| start_repository_query(frame, site));
    match query {
        Some(query) => query.attach_to(result),
        None => result,
    }
}

/// Returns the model of `value` if it refers to a query that was stored without being evaluated.
pub fn find_stored_model<'a>(solver: &mut Solver<'a>, library: &Library, value: &Value<'a>) -> Option<ClassRef<'a>> {
    let Shape::Reference(reference) = &value.shape else { return None };
    let is_query = |name| [Category::Managers, Category::Queries].iter().any(|kind| library.has_name(*kind, &[name]));
    match &**reference {
        Reference::Call(callee) => find_stored_model(solver, library, callee),
        Reference::Member(object, name) if is_query(name) => {
            find_stored_model(solver, library, object).or_else(|| resolve_model(solver, object))
        }
        _ => None,
    }
}

/// Returns the class that `value` is, if it has a base from a library.
fn resolve_model<'a>(solver: &mut Solver<'a>, value: &Value<'a>) -> Option<ClassRef<'a>> {
    let Shape::Class(class) = modules::resolve(solver, value.clone()).shape else { return None };
    (!classes::get_lineage(solver, class).external_bases.is_empty()).then_some(class)
}

/// Handles a call on a model's class or on a query, such as `Book.where(…)`.
fn continue_query<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Query<'a>> {
    let (library, name) = (frame.library, site.get_last_word());
    let receiver = site.receiver.as_ref()?;
    let is_eager_loader = library.has_name(Category::EagerLoaders, &[name]);
    let is_query = is_eager_loader || library.has_name(Category::Queries, &[name]);
    if !is_query && !library.has_uniform_access {
        return None;
    }
    let mut query = Query::from_value(receiver).or_else(|| resolve_model(frame.solver, receiver).map(Query::new))?;

    if is_eager_loader {
        let is_named = |kind: &Kind| !matches!(kind, Kind::Variable(_) | Kind::Free(_) | Kind::Bool(_) | Kind::Null);
        let arguments = &site.call.arguments;
        let has_only_names = arguments.iter().all(|argument| !argument.is_spread && is_named(&argument.value.kind));
        query.eager_code.take_if(|_| arguments.is_empty() || !has_only_names);
        arguments.iter().for_each(|argument| query.add_eager_code(frame.file.get_text(argument.span)));
    } else if let Some(method) = classes::find_class_methods(frame.solver, query.model, name).first() {
        // A scope, which may load relations itself.
        let code = method.file.get_text(method.get_function().span);
        if !method.get_function().is_static || !has_word_of(library, Category::Queries, code) {
            return None;
        }
        query.eager_code.take_if(|_| has_word_of(library, Category::EagerLoaders, code));
    } else if !is_query {
        return None;
    } else if site.arguments.iter().any(|argument| argument.get_field("include").is_some()) {
        query.eager_code = None;
    }
    Some(query)
}

/// Handles a call whose first argument is a model's class or a query, such as `session.query(Book)`.
fn start_lookup<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Query<'a>> {
    let argument = site.arguments.first()?;
    frame.library.get_names(Category::Lookups).matches(site.get_name()).then_some(())?;
    Query::from_value(argument).or_else(|| resolve_model(frame.solver, argument).map(Query::new))
}

/// Handles a call on a library's repository type, whose first type argument is the model.
fn start_repository_query<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Query<'a>> {
    let (library, name) = (frame.library, site.get_last_word());
    let receiver_type = site.receiver.as_ref().filter(|_| library.has_name(Category::Queries, &[name]))?.class?;
    let class = classes::resolve_type(frame.solver, receiver_type);
    let mut types = Vec::new();
    match (class, receiver_type) {
        (Some(class), _) => {
            let bases = classes::list_declarations(class).flat_map(|declaration| &declaration.bases);
            types.extend(bases.map(|base| (class.file, base)));
        }
        (None, Type::Declared(file, type_name)) => types.push((file, type_name)),
        (None, Type::Resolved(_)) => {}
    }
    let (file, repository) =
        types.into_iter().find(|(_, base)| library.has_name(Category::Repositories, &[base.get_name()]))?;
    let mut model_type = Type::Declared(file, repository.arguments.first()?);

    let method = class.and_then(|class| classes::find_methods(frame.solver, class, name).first().copied());
    if let Some((method, return_type)) =
        method.zip(method.and_then(|method| method.get_function().return_type.as_ref()))
    {
        model_type = Type::Declared(method.file, members::unwrap_type(library, return_type));
    }
    let mut query = Query::new(classes::resolve_type(frame.solver, model_type)?);
    // An annotation or a body may fetch relations.
    query.eager_code.take_if(|_| {
        method.is_some_and(|method| {
            !method.get_function().annotations.is_empty() || !method.get_function().blocks.is_empty()
        })
    });
    Some(query)
}

/// Returns the relation that `class` declares as `name`, with a field or with a method.
fn find_relation<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &'a str) -> Option<Relation<'a>> {
    let library = Library::for_file(class.file);
    let (owner, code, declared_type) = if let Some((owner, field)) = classes::find_field(solver, class, name) {
        let code: Vec<_> = field.annotations.iter().map(|annotation| owner.file.get_text(annotation.span)).collect();
        let is_relation = field.annotations.iter().any(|annotation| {
            let parts = annotation.list_name_parts();
            library.has_name(Category::Relations, &parts) || library.has_name(Category::EagerRelations, &parts)
        });
        (owner, is_relation.then_some(code)?, field.type_name.as_ref())
    } else if let Some(method) = classes::find_methods(solver, class, name).first() {
        let code = method.file.get_text(method.get_function().span);
        let call = split_words(code).find(|word| library.has_name(Category::RelationMethods, &[word]))?;
        (method.get_owner()?, vec![&code[code.find(call)?..]], None)
    } else {
        return find_reverse_relation(solver, class, name);
    };

    let declared_type =
        declared_type.map(|type_name| Type::Declared(owner.file, members::unwrap_type(library, type_name)));
    let target = declared_type
        .and_then(|declared_type| classes::resolve_type(solver, declared_type))
        .or_else(|| find_named_target(solver, owner, code.last()?));

    let has_word = |category| code.iter().any(|code| has_word_of(library, category, code));
    let mut mentions = owner.file.source.lines().filter(|line| line.contains(name));
    let is_eager = has_word(Category::EagerMarkers)
        || has_word(Category::EagerRelations) && !has_word(Category::LazyMarkers)
        || mentions.any(|line| has_word_of(library, Category::EagerMarkers, line));
    Some(Relation { target, is_lazy: !is_eager })
}

/// Returns the model that the first argument in `code`, the declaration of a relation of `owner`, names.
fn find_named_target<'a>(solver: &mut Solver<'a>, owner: ClassRef<'a>, code: &'a str) -> Option<ClassRef<'a>> {
    let argument = code.split_once('(')?.1.split([',', ')']).next()?;
    let Some(name) = split_words(argument).filter(|word| word.starts_with(char::is_uppercase)).last() else {
        return argument.contains("self").then_some(owner);
    };
    let visible = modules::find_free_name(solver, owner.file, name).and_then(|value| resolve_model(solver, &value));
    visible.or_else(|| {
        let files = modules::search_declaring_files(solver, owner.file, name, None, MAX_DECLARING_FILES);
        files.iter().find(|file| file.ir.find_class(name).is_some()).map(|file| ClassRef { file, name })
    })
}

/// Returns the relation that another model's field adds to `class` as `name`.
fn find_reverse_relation<'a>(solver: &mut Solver<'a>, class: ClassRef<'a>, name: &'a str) -> Option<Relation<'a>> {
    let library = Library::for_file(class.file);
    let external_bases = &classes::get_lineage(solver, class).external_bases;
    external_bases.iter().find(|base| library.has_name(Category::ReversibleModels, &[base]))?;

    let default_model_name = name.strip_suffix("_set");
    let quoted_names = [format!("\"{name}\""), format!("'{name}'")];
    let has_name = |text: &str| quoted_names.iter().any(|quoted| text.contains(quoted));
    for (path, text) in solver.tree.find_files_with_word(class.file.language, class.name) {
        let may_declare = has_name(&text)
            || default_model_name.is_some_and(|model| text.to_lowercase().contains(&format!("class {model}(")));
        let Some(file) = may_declare.then(|| solver.load_file(&path)).flatten() else { continue };
        let target = file.ir.classes.iter().find(|model| {
            let is_default = default_model_name.is_some_and(|default| model.name.eq_ignore_ascii_case(default));
            model.fields.iter().flat_map(|field| &field.annotations).any(|annotation| {
                let code = file.get_text(annotation.span);
                library.has_name(Category::Relations, &annotation.list_name_parts())
                    && (is_default || has_name(code) && code.contains(class.name))
            })
        });
        if let Some(target) = target {
            return Some(Relation { target: Some(classes::create_class_ref(file, target)), is_lazy: true });
        }
    }
    None
}

fn split_words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

fn has_word_of(library: &Library, category: Category, code: &str) -> bool {
    split_words(code).any(|word| library.has_name(category, &[word]))
}
