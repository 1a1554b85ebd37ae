//! Divides YAML and JSON files into documents, and identifies their format.

use super::node::{Entry, Location, Node};
use super::{Document, DocumentSet, Format, helm, placeholders, yaml};
use crate::paths::get_file_name;

/// Reads a YAML file that is not in a Helm chart's `templates` directory.
pub fn read_yaml(path: &str, text: &str) -> DocumentSet {
    let mut set = DocumentSet::default();
    match yaml::parse_stream(text, &Location::new(path, 1)) {
        Ok(roots) => set.documents = split_documents(roots),
        Err(_) => set = helm::read_template(path, &placeholders::remove_statements(text), None),
    }

    // Other YAML is data, which needs no review.
    let is_manifest = text.contains("apiVersion:") && text.contains("kind:");
    if !is_manifest && !get_file_name(path).contains("compose") {
        set.errors.clear();
    }
    set
}

/// Returns one document for each of `roots`, or for each service if it is a Compose file.
pub fn split_documents(roots: Vec<Node>) -> Vec<Document> {
    roots.into_iter().filter(|root| root.iter_children().next().is_some()).flat_map(split_root).collect()
}

fn split_root(root: Node) -> Vec<Document> {
    if let Some(kind) = root.get_text("kind").filter(|_| root.get("apiVersion").is_some()) {
        if kind.ends_with("List")
            && let Some(items) = root.get("items")
        {
            return split_documents(items.items().to_vec());
        }
        let name = root.get("metadata").and_then(|metadata| metadata.get("name")?.as_known_text());
        let name = name.map_or_else(|| kind.to_owned(), |name| format!("{kind}/{name}"));
        return vec![Document::new(Format::Kubernetes, name, root)];
    }

    let file_name = get_file_name(&root.location.path);
    if file_name.ends_with(".tf.json") {
        return list_terraform_resources(&root);
    }
    if file_name.contains("values") {
        return vec![Document::new(Format::HelmValues, String::new(), root)];
    }

    let services = root.get("services").map_or(&[][..], Node::entries);
    let has_image = services.iter().any(|(_, service)| service.get("image").or(service.get("build")).is_some());
    if has_image || !services.is_empty() && file_name.contains("compose") {
        let to_document = |(name, service): &Entry| Document::new(Format::Compose, name.to_string(), service.clone());
        return services.iter().map(to_document).collect();
    }
    vec![Document::new(Format::Data, String::new(), root)]
}

/// Returns the resources of a file in Terraform's JSON syntax, with its expressions unevaluated.
fn list_terraform_resources(root: &Node) -> Vec<Document> {
    let mut documents = Vec::new();
    for (resource_type, resources) in root.get("resource").map_or_default(Node::entries) {
        for (name, body) in resources.entries() {
            let address = format!("{resource_type}.{name}");
            documents.push(Document::new(Format::Terraform, address, body.clone().nest_under(resource_type)));
        }
    }
    documents
}
