//! Parses a Maven POM, which lists direct dependencies only.

use roxmltree::{Document, Node};

use super::{DependencyFile, ParseResult};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};

/// Bounds property interpolation, because properties can refer to each other in a cycle.
const MAX_SUBSTITUTIONS: usize = 10;

/// The `project` elements of a POM and of the POMs in its ancestor directories, nearest first.
struct PomHierarchy<'a, 'input> {
    projects: Vec<Node<'a, 'input>>,
}

pub fn parse_pom(file: DependencyFile<'_>) -> ParseResult {
    let document = Document::parse(file.text.trim_start()).map_err(|error| error.to_string())?;
    let pom_sources = file.read_ancestor_files("pom.xml");
    let ancestor_documents: Vec<_> =
        pom_sources.iter().skip(1).filter_map(|source| Document::parse(source.trim_start()).ok()).collect();
    let projects = std::iter::once(&document).chain(&ancestor_documents).map(Document::root_element).collect();
    let hierarchy = PomHierarchy { projects };

    let repository_urls = hierarchy.list_repository_urls();
    let project_group = hierarchy.interpolate_properties("${project.groupId}");
    let packages = document
        .descendants()
        .filter(|node| is_dependency(*node) && !hierarchy.is_build_module(*node, &project_group))
        .map(|node| hierarchy.parse_dependency(node, &project_group, &repository_urls));
    Ok(packages.collect())
}

impl PomHierarchy<'_, '_> {
    fn parse_dependency(&self, node: Node<'_, '_>, project_group: &str, repository_urls: &[String]) -> Package {
        let group = self.resolve_field(node, "groupId");
        let version = self.resolve_field(node, "version");
        let source = if get_organization(&group) == get_organization(project_group) || version.ends_with("-SNAPSHOT") {
            PackageSource::FirstParty
        } else if repository_urls.is_empty() {
            PackageSource::Configured
        } else {
            PackageSource::Registries(repository_urls.to_vec())
        };

        let name = format!("{group}:{}", self.resolve_field(node, "artifactId"));
        let is_exact = !version.contains(['$', '[', '(']) && !["LATEST", "RELEASE"].contains(&version.as_str());
        let exact_version = if is_exact { version.as_str() } else { "" };
        let is_dev = self.resolve_field(node, "scope") == "test" || has_ancestor(node, "plugin");
        Package { is_dev, ..Package::new(Ecosystem::Maven, &name, exact_version, source) }
    }

    /// Returns whether the dependency `node` is a module of this build: it is in `project_group`, and either
    /// inherits the project's version or is one of `projects`.
    fn is_build_module(&self, node: Node<'_, '_>, project_group: &str) -> bool {
        let version = find_text(node, &["version"]).unwrap_or_default();
        let inherits_version = version.is_empty()
            || ["${project.version}", "${project.parent.version}", "${revision}"]
                .iter()
                .any(|prefix| version.starts_with(prefix));
        let artifact_id = find_text(node, &["artifactId"]);
        let is_ancestor = self.projects.iter().any(|project| find_text(*project, &["artifactId"]) == artifact_id);
        self.resolve_field(node, "groupId") == project_group && (inherits_version || is_ancestor)
    }

    fn list_repository_urls(&self) -> Vec<String> {
        let elements = self.projects.iter().flat_map(Node::descendants);
        let repository_lists = elements.filter(|node| node.tag_name().name() == "repositories");
        let repositories = repository_lists.flat_map(|list| list.children()).filter(Node::is_element);
        repositories.map(|repository| self.resolve_field(repository, "url")).collect()
    }

    /// Returns the text of the child `tag` of `node`, with its properties interpolated.
    fn resolve_field(&self, node: Node<'_, '_>, tag: &str) -> String {
        self.interpolate_properties(find_text(node, &[tag]).unwrap_or_default())
    }

    /// Replaces each `${property}` in `template`, up to the first one that is undefined.
    fn interpolate_properties(&self, template: &str) -> String {
        let substitute_first = |text: &String| {
            let (prefix, rest) = text.split_once("${")?;
            let (name, suffix) = rest.split_once('}')?;
            Some(format!("{prefix}{}{suffix}", self.find_property(name)?))
        };
        let expansions = std::iter::successors(Some(template.to_owned()), substitute_first);
        expansions.take(MAX_SUBSTITUTIONS).last().unwrap_or_default()
    }

    fn find_property(&self, name: &str) -> Option<&str> {
        match name.strip_prefix("project.") {
            Some(key @ ("groupId" | "version")) => {
                find_text(self.projects[0], &[key]).or(find_text(self.projects[0], &["parent", key]))
            }
            _ => self.projects.iter().find_map(|project| find_text(*project, &["properties", name])),
        }
    }
}

fn is_dependency(node: Node<'_, '_>) -> bool {
    ["dependency", "parent"].contains(&node.tag_name().name()) && !has_ancestor(node, "configuration")
}

fn has_ancestor(node: Node<'_, '_>, tag: &str) -> bool {
    node.ancestors().any(|ancestor| ancestor.tag_name().name() == tag)
}

/// Returns the trimmed text of the element that the nested `tags` select below `node`.
fn find_text<'a>(node: Node<'a, '_>, tags: &[&str]) -> Option<&'a str> {
    let element =
        tags.iter().try_fold(node, |parent, tag| parent.children().find(|child| child.tag_name().name() == *tag))?;
    element.text().map(str::trim)
}

/// Returns the segments of `com.acme` for the `group` `com.acme.shop`, and three segments for `io.github.acme`.
pub fn get_organization(group: &str) -> Vec<&str> {
    let segment_count = if group.split('.').nth(1) == Some("github") { 3 } else { 2 };
    group.split('.').take(segment_count).collect()
}
