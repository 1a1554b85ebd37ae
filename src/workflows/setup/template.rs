//! Renders the files under `tribunal/templates`. A line `# insert: NAME` is a placeholder for a block of lines.

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tribunal/templates");

pub fn load_template(name: &str) -> String {
    TEMPLATES.get_file(name).and_then(|file| file.contents_utf8()).expect("the template is embedded").to_owned()
}

/// Replaces each placeholder in `template` with its entry in `blocks`, at the placeholder's indentation.
/// A block may contain placeholders itself.
pub fn render_template(template: &str, blocks: &[(&str, String)]) -> String {
    let mut output = String::new();
    for line in template.lines() {
        let Some((indent, block)) = resolve_placeholder(line, blocks) else {
            output.extend([line, "\n"]);
            continue;
        };
        for block_line in render_template(block, blocks).lines() {
            output.extend([if block_line.is_empty() { "" } else { indent }, block_line, "\n"]);
        }
    }
    output
}

/// Returns the indentation of `line` and the block that it names, or `None` if it is not a placeholder.
fn resolve_placeholder<'a>(line: &'a str, blocks: &'a [(&str, String)]) -> Option<(&'a str, &'a str)> {
    let (indent, name) = line.split_once("# insert: ").filter(|(indent, _)| indent.trim().is_empty())?;
    let (_, block) = blocks.iter().find(|(block_name, _)| *block_name == name)?;
    Some((indent, block))
}
