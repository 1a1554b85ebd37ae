//! Converts hunks to tree-sitter edits, so that the base of a file is parsed incrementally from its head.

use tree_sitter::{InputEdit, Point, Tree};

use crate::change::Hunk;

/// Returns a copy of `head_tree` with the edits that turn `head` into `base`.
pub fn edit_tree_to_base(head_tree: &Tree, head: &str, base: &str, hunks: &[Hunk]) -> Option<Tree> {
    let [head_lines, base_lines] = [head, base].map(list_line_starts);
    let get_line_start = |lines: &[(usize, Point)], line: u32| lines.get(line as usize - 1).copied();
    let mut tree = head_tree.clone();
    // Edits are applied in order, so the text before each edit already has the base's offsets.
    for Hunk { removed, added } in hunks {
        let (start_byte, start_position) = get_line_start(&base_lines, removed.start)?;
        let (new_end_byte, new_end_position) = get_line_start(&base_lines, removed.end)?;
        let (added_start_byte, added_start) = get_line_start(&head_lines, added.start)?;
        let (added_end_byte, added_end) = get_line_start(&head_lines, added.end)?;
        tree.edit(&InputEdit {
            start_byte,
            old_end_byte: start_byte + added_end_byte - added_start_byte,
            new_end_byte,
            start_position,
            old_end_position: Point::new(start_position.row + added_end.row - added_start.row, added_end.column),
            new_end_position,
        });
    }
    Some(tree)
}

/// Returns the byte offset and position of each line start, followed by those of the end of `text`.
fn list_line_starts(text: &str) -> Vec<(usize, Point)> {
    let mut starts = vec![(0, Point::default())];
    for (row, line) in text.split_inclusive('\n').enumerate() {
        let end = if line.ends_with('\n') { Point::new(row + 1, 0) } else { Point::new(row, line.len()) };
        starts.push((starts[row].0 + line.len(), end));
    }
    starts
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use crate::change::Change;
    use crate::syntax::{Language, ParsedFile, SyntaxCache, walk_tree};
    use crate::verdict::Side;

    fn list_nodes(parsed: &ParsedFile) -> Vec<(u16, tree_sitter::Range)> {
        let mut nodes = Vec::new();
        walk_tree(parsed.root(), |node, _| {
            nodes.push((node.kind_id(), node.range()));
            true
        });
        nodes
    }

    fn generate_python_source() -> impl Strategy<Value = String> {
        "((def f\\(\\):\n    |if é:\n    |class A:\n    |    |)(x = 1|g\\(y\\)|'{3}a\nb'{3}|# c|\\[1,\n2\\])\n){0,8}(z)?"
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn incremental_parse_equals_full_parse(parts in prop::array::uniform4(generate_python_source())) {
            let [prefix, old, new, suffix] = parts;
            let base = format!("{prefix}{old}{suffix}");
            let head = format!("{prefix}{new}{suffix}");
            let syntax = SyntaxCache::new(Arc::new(Change::from_texts([("a.py", &*base)], [("a.py", &*head)])));
            let expected = ParsedFile::new(Language::Python, &base).unwrap();
            prop_assert_eq!(list_nodes(&syntax.parse_file(Side::Base, "a.py").unwrap()), list_nodes(&expected));
        }
    }
}
