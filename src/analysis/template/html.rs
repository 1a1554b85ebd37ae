//! Finds the parts of a page that a browser runs, and those in which HTML escaping does not protect a value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::brackets::skip_literal;
use super::syntax::compile_regex;

/// The starts of the attributes whose statements a front-end library runs.
const DIRECTIVE_PREFIXES: &[&str] = &["@", "x-on:", "v-on:", "hx-on:", "hx-on-", "x-init", "x-effect"];

/// A comment, or the start tag of an element.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    compile_regex(r#"(?s)<!--.*?(?:-->|\z)|<([a-zA-Z][^\s/>]*)((?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)(?:>|\z)"#)
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| compile_regex(r#"([^\s"'/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))"#));
static SCRIPT_END: LazyLock<Regex> = LazyLock::new(|| compile_regex(r"(?i)</script|\z"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RegionKind {
    /// The text of a script.
    Script,
    /// An event handler or a `javascript:` URL. The browser decodes entities before it runs one.
    Handler,
    /// An attribute value that has no quotes, or that holds a page.
    OpenValue,
}

pub struct Region {
    pub kind: RegionKind,
    pub bytes: Range<usize>,
}

/// The regions of a page, in order.
pub struct Page {
    /// The page with its template tags masked. It has the offsets of the template.
    pub text: String,
    pub regions: Vec<Region>,
    pub has_elements: bool,
}

impl Page {
    /// `regions` are those that the template's own tags delimit.
    pub fn new(text: String, mut regions: Vec<Region>) -> Self {
        let mut has_elements = false;
        let mut offset = 0;
        while let Some(token) = TOKEN.captures_at(text.as_bytes(), offset) {
            offset = token.get_match().end();
            let Some((name, attributes)) = token.get(1).zip(token.get(2)) else { continue };
            has_elements = true;
            let script_type = add_attribute_regions(&text, attributes.range(), &mut regions);

            if name.as_bytes().eq_ignore_ascii_case(b"script") && !attributes.as_bytes().ends_with(b"/") {
                // Another type is data, or markup that a script inserts later.
                let is_code = ["", "module"].contains(&script_type) || script_type.ends_with("script");
                let end = SCRIPT_END.find_at(text.as_bytes(), offset).map_or(text.len(), |end| end.start());
                regions.extend(is_code.then_some(Region { kind: RegionKind::Script, bytes: offset..end }));
                offset = end;
            }
        }
        regions.sort_by_key(|region| region.bytes.start);
        regions.dedup_by(|next, previous| next.bytes.start < previous.bytes.end);
        Self { text, regions, has_elements }
    }

    pub fn find_region(&self, offset: usize) -> Option<&Region> {
        let region = self.regions.get(self.regions.partition_point(|region| region.bytes.end <= offset))?;
        region.bytes.contains(&offset).then_some(region)
    }

    /// Returns true if a value at `offset` can run a script even after it has been escaped as HTML.
    pub fn is_unprotected(&self, offset: usize) -> bool {
        const MAX_LOOKBACK_BYTES: usize = 2_000;

        let Some(region) = self.find_region(offset) else { return false };
        let search_start =
            self.text.ceil_char_boundary(offset.saturating_sub(MAX_LOOKBACK_BYTES)).max(region.bytes.start);
        let mut position = search_start + self.text[search_start..offset].rfind('\n').unwrap_or(0);
        while region.kind == RegionKind::Script && position < offset {
            match skip_literal(&self.text[..self.text.ceil_char_boundary(offset + 1)], position, Some("//")) {
                Some(end) if end > offset => return self.text[position..].starts_with('`'),
                end => position = end.unwrap_or(position + 1),
            }
        }
        true
    }

    /// Returns the scripts and event handlers as one program, with each on its own lines.
    pub fn extract_scripts(&self) -> String {
        let mut program = String::new();
        let mut offset = 0;
        for Region { kind, bytes } in self.regions.iter().filter(|region| region.kind != RegionKind::OpenValue) {
            program.extend(self.text[offset..bytes.start].matches('\n'));
            let code = super::brackets::strip_last_comment(&self.text[bytes.clone()], Some("//"));
            if *kind == RegionKind::Handler {
                let entities = [
                    ("&quot;", "\""),
                    ("&#39;", "'"),
                    ("&lt;", "<"),
                    ("&gt;", ">"),
                    ("&amp;", "&"),
                    ("%22", "\""),
                    ("%20", " "),
                ];
                let code = entities.iter().fold(code.to_owned(), |code, (entity, text)| code.replace(entity, text));
                program += &format!("(function (event) {{{}}});", code.replace("javascript:", ""));
            } else if !code.trim().is_empty() {
                program += code;
                program.push(';');
            } else {
                program.extend(code.matches('\n'));
            }
            offset = bytes.end;
        }
        program
    }
}

/// Adds the regions among the attributes at `bytes`, and returns the value of the attribute `type`.
fn add_attribute_regions<'t>(text: &'t str, bytes: Range<usize>, regions: &mut Vec<Region>) -> &'t str {
    let mut type_name = "";
    for attribute in ATTRIBUTE.captures_iter(&text.as_bytes()[bytes.clone()]) {
        let Some(value) = (2..=4).find_map(|group| attribute.get(group)) else { continue };
        let value_bytes = bytes.start + value.start()..bytes.start + value.end();
        let name = attribute[1].to_ascii_lowercase();
        let is_handler = name.len() > 4 && name.starts_with(b"on") && name.iter().all(u8::is_ascii_alphabetic)
            || DIRECTIVE_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
        if is_handler || value.as_bytes().trim_ascii().to_ascii_lowercase().starts_with(b"javascript:") {
            regions.push(Region { kind: RegionKind::Handler, bytes: value_bytes });
        } else if name == b"type" {
            type_name = &text[value_bytes];
        } else if name == b"srcdoc" || attribute.get(4).is_some() {
            regions.push(Region { kind: RegionKind::OpenValue, bytes: value_bytes });
        }
    }
    type_name
}
