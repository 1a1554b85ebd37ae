//! Finds the routes that one file declares by annotation or by its location.

use super::files::{FileRef, IndexedFile};
use super::model::list_quoted_texts;
use super::resolve::Definition;
use super::route::{Location, Method};
use super::table::RouteTable;
use crate::analysis::ir::{Annotation, Argument, Class, EXPORT_PREFIX, Expression, FunctionId, Kind, Span};
use crate::paths::{get_directory, get_stem};

/// The names of the annotation arguments that hold a path.
const PATH_KEYWORDS: [&str; 5] = ["value", "path", "rule", "template", "url_path"];

/// A route as one file declares it, before its handler and guards are resolved.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub method: Method,
    /// The URL pattern, without the prefixes of routers.
    pub path: String,
    pub handler_name: String,
    /// The class or router that the route belongs to within its file.
    pub group: String,
    pub(super) file: FileRef<'a>,
    /// The position among the declarations of `file`.
    pub(super) index: usize,
    pub(super) span: Span,
    pub(super) source: Source<'a>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    /// A function with a route annotation.
    Annotation { function: FunctionId, annotation: &'a Annotation },
    /// A call that registers `handler`. If that is a class, `member` is the class and the name of one of its methods.
    Registration {
        call: &'a Expression,
        handler: &'a Expression,
        middleware: Vec<&'a Argument>,
        member: Option<(FileRef<'a>, &'a Class, &'a str)>,
    },
    /// A public method of a controller, with the call in the routing file that names it.
    Action { function: FunctionId, call: Option<(FileRef<'a>, &'a Expression)> },
    /// An export of a file whose location is the route's path.
    Export(&'a Expression),
}

impl<'a> Declaration<'a> {
    pub(super) fn new(file: FileRef<'a>, span: Span, source: Source<'a>) -> Self {
        let [path, handler_name, group] = Default::default();
        Self { method: Method::Any, path, handler_name, group, file, index: 0, span, source }
    }

    pub fn get_location(&self) -> Location {
        Location::new(self.file.source, self.span)
    }
}

impl<'a> RouteTable<'a> {
    pub(super) fn find_declarations(&self, file: FileRef<'a>) -> Vec<Declaration<'a>> {
        let function_ids = 0..file.source.ir.functions.len();
        let mut declarations: Vec<_> = function_ids.filter_map(|id| parse_annotated_function(file, id)).collect();
        declarations.extend(self.find_registrations(file));
        declarations.extend(self.find_actions(file));
        declarations.extend(self.find_exported_handlers(file));

        declarations.sort_by_key(|declaration| declaration.span.end);
        declarations.iter_mut().enumerate().for_each(|(index, declaration)| declaration.index = index);
        declarations
    }

    fn find_exported_handlers(&self, file: FileRef<'a>) -> Vec<Declaration<'a>> {
        let (path, ir) = (&*file.source.path, &file.source.ir);
        let page_path = file.framework.route_directory.as_ref().and_then(|directory| path.split_once(directory));
        let (url, names): (_, &[&str]) = match page_path {
            Some((_, rest)) => {
                let stem = Some(get_stem(rest)).filter(|stem| *stem != "index").unwrap_or_default();
                (crate::paths::join_path("api", &format!("{}/{stem}", get_directory(rest))), &["default"])
            }
            None if file.framework.route_file_stems.matches_word(get_stem(path)) => {
                let segments = get_directory(path).split('/').skip_while(|name| !matches!(*name, "app" | "routes"));
                let segments: Vec<_> = segments.skip(1).filter(|segment| !segment.starts_with('(')).collect();
                (segments.join("/"), &["GET", "POST", "PUT", "PATCH", "DELETE"])
            }
            None => return Vec::new(),
        };

        let declare_export = |name: &&str| {
            let value = file.find_assigned_value(ir.find_global(&format!("{EXPORT_PREFIX}{name}"))?, u32::MAX)?;
            let span = match self.resolve_expression(file, value) {
                Some(Definition::Function(owner, id)) if std::ptr::eq(owner, file) => file.get_function(id).span,
                Some(Definition::Value(owner, call)) if std::ptr::eq(owner, file) => call.span,
                _ => value.span,
            };
            let method = Method::find_in_text(name).unwrap_or_default();
            Some(Declaration { method, path: url.clone(), ..Declaration::new(file, span, Source::Export(value)) })
        };
        names.iter().filter_map(declare_export).collect()
    }
}

fn parse_annotated_function<'a>(file: FileRef<'a>, id: FunctionId) -> Option<Declaration<'a>> {
    let function = file.get_function(id);
    let is_route = |annotation: &&Annotation| {
        // `mock.patch("a.b")` has the name of a route, and no path.
        let is_qualified_path = || find_annotation_path(file, annotation).is_none_or(|path| !is_dotted_name(path));
        file.framework.route_annotations.matches_parts(&annotation.list_name_parts()) && is_qualified_path()
    };
    let annotation = function.annotations.iter().find(is_route).filter(|_| !function.blocks.is_empty())?;

    let find_path = |annotations: &'a [Annotation]| {
        let is_path = |other: &&Annotation| file.framework.path_annotations.matches_parts(&other.list_name_parts());
        annotations.iter().filter(is_path).find_map(|other| find_annotation_path(file, other))
    };
    let class = function.owner.as_deref().and_then(|owner| file.source.ir.find_class(owner));
    let own_path = find_annotation_path(file, annotation).or_else(|| find_path(&function.annotations));
    let prefix = class.and_then(|class| find_path(&class.annotations)).unwrap_or_default();
    let controller = function.owner.as_deref().unwrap_or_default().trim_end_matches("Controller").to_lowercase();
    let prefix = prefix.replace("[controller]", &controller);

    let (name, qualifiers) = annotation.name.split_last()?;
    let listed_methods = file.get_text(annotation.span).split_once("method").map(|(_, list)| list);
    let listed_methods = listed_methods.and_then(|list| list.split([']', '}', ')']).next());
    let method = Method::find_in_text(name).or_else(|| Method::find_in_text(listed_methods?));
    let source = Source::Annotation { function: id, annotation };
    let start = function.annotations.iter().map(|annotation| annotation.span.start).fold(function.span.start, u32::min);
    Some(Declaration {
        method: method.unwrap_or_default(),
        path: format!("{}/{}", prefix.trim_end_matches('/'), own_path.unwrap_or_default().trim_start_matches('/')),
        handler_name: function.name.as_deref().unwrap_or_default().to_owned(),
        group: function.owner.as_deref().map_or_else(|| qualifiers.join("."), str::to_owned),
        ..Declaration::new(file, Span { start, ..function.span }, source)
    })
}

fn is_dotted_name(text: &str) -> bool {
    text.contains('.') && !text.contains(['/', '{', ':'])
}

/// Returns the first string of `annotation`, unless it is the value of a keyword that holds no path.
fn find_annotation_path<'a>(file: FileRef<'a>, annotation: &Annotation) -> Option<&'a str> {
    let (_, arguments) = file.get_text(annotation.span).split_once('(')?;
    let before_string = arguments.split(['"', '\'', '`']).next()?;
    let is_path = !before_string.contains(['=', ':']) || PATH_KEYWORDS.iter().any(|name| before_string.contains(name));
    list_quoted_texts(arguments).next().filter(|_| is_path)
}

impl<'a> IndexedFile<'a> {
    /// Returns true if the function `id` takes a request, or is a method that frameworks call with one.
    pub(super) fn is_handler_shaped(&self, id: FunctionId) -> bool {
        let ir = &self.source.ir;
        let takes_request = |id: FunctionId| {
            ir.functions[id].parameters.iter().any(|parameter| {
                let type_name = parameter.type_name.as_ref().map(|type_name| type_name.list_name_parts());
                self.framework.requests.matches_word(&ir.variables[parameter.variable].name)
                    || type_name.is_some_and(|parts| self.framework.requests.matches_parts(&parts))
            })
        };
        let returns_handler = || {
            let return_type = ir.functions[id].return_type.as_ref();
            return_type.is_some_and(|type_name| self.framework.requests.matches_parts(&type_name.list_name_parts()))
        };
        takes_request(id) || returns_handler()
    }

    /// Returns true if `expression` is an import, or a variable that holds one, whose specifier has `module_name`.
    pub(super) fn imports_module(&self, expression: &Expression, module_name: &str) -> bool {
        let value = match expression.kind {
            Kind::Variable(id) => {
                self.source.ir.variables[id].constant.as_ref().or_else(|| self.find_assigned_value(id, u32::MAX))
            }
            _ => Some(expression),
        };
        matches!(value.map(|value| &value.kind), Some(Kind::Import { specifier, .. }) if specifier.contains(module_name))
    }
}
