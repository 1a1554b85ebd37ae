//! Flattens the conditional directives that split a statement or a declaration, which the grammar rejects.

use crate::syntax::workarounds::replace_with_spaces;

/// The starts of lines that continue the code before them.
const CONTINUATIONS: &[&str] = &["else", "catch", "finally", "=", ".", ",", "{"];

/// Returns `source` with the same length, and without the directives whose branches are not whole statements.
pub fn flatten_directives(source: &str) -> String {
    let mut lines: Vec<String> = source.split_inclusive('\n').map(str::to_owned).collect();
    // The line indexes of the directives of each `#if` that has not ended.
    let mut open_groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..lines.len() {
        let keyword = lines[index].trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if keyword.starts_with("if") {
            open_groups.push(vec![index]);
        } else if keyword.starts_with("el") {
            open_groups.last_mut().into_iter().for_each(|group| group.push(index));
        } else if keyword.starts_with("endif")
            && let Some(mut group) = open_groups.pop()
        {
            group.push(index);
            flatten_group(&mut lines, &group);
        }
    }
    lines.concat()
}

fn iter_code(lines: &[String]) -> impl DoubleEndedIterator<Item = &str> {
    let code = lines.iter().map(|line| line.split(" //").next().unwrap_or_default().trim());
    code.filter(|line| !line.is_empty() && !line.starts_with(['#', '/', '*']))
}

fn ends_statement(lines: &[String]) -> bool {
    iter_code(lines).next_back().is_none_or(|line| line.ends_with([';', '{', '}', ':']))
}

fn starts_with_any(lines: &[String], prefixes: &[&str]) -> bool {
    iter_code(lines).next().is_some_and(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)))
}

fn has_whole_statements(branch: &[String]) -> bool {
    let count = |token: &str| iter_code(branch).map(|line| line.matches(token).count()).sum::<usize>();
    let has_outer_label =
        count("switch") == 0 && iter_code(branch).any(|line| line.starts_with("case ") || line == "default:");
    ends_statement(branch) && count("{") == count("}") && !has_outer_label && !starts_with_any(branch, CONTINUATIONS)
}

/// `directives` holds the line indexes of an `#if`, its alternatives and its `#endif`.
fn flatten_group(lines: &mut [String], directives: &[usize]) {
    let [start, .., end] = *directives else { return };
    let branches: Vec<_> = directives.array_windows().map(|[opening, closing]| opening + 1..*closing).collect();
    if ends_statement(&lines[..start])
        && !starts_with_any(&lines[end..], CONTINUATIONS)
        && branches.iter().all(|branch| has_whole_statements(&lines[branch.clone()]))
    {
        return;
    }
    for &index in directives {
        lines[index] = replace_with_spaces(&lines[index]);
    }

    let first_branch = &lines[branches[0].clone()];
    let is_sequence = starts_with_any(first_branch, &[".", ","])
        || iter_code(first_branch).next_back().is_none_or(|line| line.ends_with(',') || line.starts_with('['));
    let is_operand = iter_code(&lines[..start])
        .next_back()
        .is_some_and(|line| ["=>", "=", "(", ",", "return"].iter().any(|end| line.ends_with(end)));
    for [previous, branch] in branches.array_windows().filter(|_| !is_sequence) {
        if is_operand {
            // Either branch may give the value.
            if let Some(line) = lines[previous.clone()].last_mut()
                && let Some(offset) = line.rfind(';')
            {
                line.replace_range(offset..=offset, " ");
            }
            lines[previous.end].replace_range(..2, "??");
        } else if iter_code(&lines[branch.clone()]).all(|line| !line.contains(';')) {
            // Another form of a header or of its modifiers.
            lines[branch.clone()].iter_mut().for_each(|line| *line = replace_with_spaces(line));
        }
    }
}
