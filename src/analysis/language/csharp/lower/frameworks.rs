//! What ASP.NET calls and binds by convention, with no attribute that the library model could name.

use super::super::nodes::{find_attribute, get_simple_name, has_modifier, list_base_types};
use crate::analysis::ir::{Annotation, Builder, Expression, FunctionHeader, Kind};
use crate::syntax::node::Node;

/// The annotation by which the library model and the rules name an action.
const ACTION_MARKER: &str = "$action";
const BINDING_ATTRIBUTES: &[&str] = &[
    "BindProperty",
    "FromBody",
    "FromForm",
    "FromHeader",
    "FromQuery",
    "FromRoute",
    "SupplyParameterFromForm",
    "SupplyParameterFromQuery",
];

/// Returns an annotation if `method` is an action of a controller, a handler of a page or a method of a hub.
pub fn find_action_marker(class: Node<'_>, method: Node<'_>) -> Option<Annotation> {
    let is_callable = method.kind() == "method_declaration"
        && has_modifier(method, "public")
        && !["static", "override"].iter().any(|keyword| has_modifier(method, keyword))
        && find_attribute(method, &["NonAction", "NonHandler", "ChildActionOnly"]).is_none();
    let name = method.get_field("name").filter(|_| is_callable)?;

    let base_name = list_base_types(class).first().map_or("", |base| get_simple_name(*base));
    // Games and desktop applications have controllers too, so the base of the class is not enough.
    let is_controller = matches!(base_name, "Controller" | "ControllerBase" | "ApiController" | "ODataController")
        || find_attribute(class, &["ApiController", "Controller"]).is_some()
        || base_name.contains("Controller") && method.get_field_text("returns").contains("ActionResult");
    let is_page_handler = (base_name.contains("Page") || base_name.contains("Model"))
        && ["OnGet", "OnPost", "OnPut", "OnPatch", "OnDelete"].iter().any(|prefix| name.get_text().starts_with(prefix));
    (is_controller || is_page_handler || base_name == "Hub")
        .then(|| Annotation { name: vec![ACTION_MARKER.into()], span: name.into() })
}

/// Returns the function that reads `property` from the request, if model binding fills it.
pub fn build_binder<'t>(builder: &mut Builder<'t>, property: Node<'t>) -> Option<usize> {
    find_attribute(property, BINDING_ATTRIBUTES)?;
    let name = property.get_field("name")?;
    let form = Expression::new(Kind::Free("Request".into()), name).into_member("Form", name);
    let value = form.into_index(Expression::from_text(name.get_text(), name), name);
    match builder.build_function(FunctionHeader::default(), property, |_| Some(value)).kind {
        Kind::Function(id) => Some(id),
        _ => None,
    }
}
