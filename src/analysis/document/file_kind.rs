//! Identifies the syntax of a configuration file or script.

use crate::paths::get_file_name;
use crate::syntax::file_type::FileType;
use crate::text::has_extension;

/// Suffixes that follow the name of the file that a template produces, as in `policy.json.tpl`.
const TEMPLATE_EXTENSIONS: &str = "tpl tmpl tftpl gotmpl j2 jinja erb";
const XML_EXTENSIONS: &str = "xml xsd wsdl csproj fsproj vbproj props targets nuspec resx";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Hcl,
    Yaml,
    Json,
    Toml,
    Xml,
    Dockerfile,
    Shell,
}

impl FileKind {
    /// Classifies by name alone, which never yields [`Self::Shell`].
    pub fn from_path(path: &str) -> Option<Self> {
        let name = get_file_name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        match extension {
            "tf" | "tofu" | "tfvars" | "hcl" => Some(Self::Hcl),
            "yaml" | "yml" => Some(Self::Yaml),
            "json" | "jsonc" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "dockerfile" | "containerfile" => Some(Self::Dockerfile),
            "tpl" if name.starts_with('_') && path.contains("templates/") => Some(Self::Yaml),
            _ if has_extension(&name, XML_EXTENSIONS) => Some(Self::Xml),
            _ if is_template_name(&name) => {
                Self::from_path(stem).filter(|kind| matches!(kind, Self::Yaml | Self::Json))
            }
            _ => is_dockerfile_name(path).then_some(Self::Dockerfile),
        }
    }

    pub fn from_contents(path: &str, text: &str) -> Option<Self> {
        if FileType::from_contents(path, text) == FileType::Shell { Some(Self::Shell) } else { Self::from_path(path) }
    }
}

pub(super) fn is_template_name(path: &str) -> bool {
    has_extension(path, TEMPLATE_EXTENSIONS)
}

/// True for `Dockerfile`, `Dockerfile.dev` and `Containerfile-arm`, and false for `dockerfile.go`.
fn is_dockerfile_name(path: &str) -> bool {
    let name = get_file_name(path).to_ascii_lowercase();
    matches!(name.split(['.', '-', '_']).next(), Some("dockerfile" | "containerfile"))
        && !has_extension(&name, "dockerignore md rst txt snap")
        && FileType::from_path(path) == FileType::PlainText
}
