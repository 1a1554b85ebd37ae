//! Fits Markdown sections into a size limit by dropping the rows with the lowest priority.

const TRUNCATION_NOTICE: &str = "\n_Shortened to fit. `tribunal consensus --format json` gives the whole ruling._\n";

/// The order in which sections are allocated space, highest priority first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionPriority {
    Verdict,
    BlockingIssues,
    ElevatedIssues,
    UnreviewedFiles,
    Notices,
    Reviewers,
    Notes,
    FileLists,
    IssueDetails,
    AgentReport,
}

/// A header and its lazily rendered rows. A section without rows is omitted.
pub struct CommentSection<'a> {
    priority: SectionPriority,
    header: String,
    rows: Box<dyn Iterator<Item = String> + 'a>,
    footer: &'static str,
}

impl<'a> CommentSection<'a> {
    pub fn new(priority: SectionPriority, header: &str, rows: impl IntoIterator<Item = String> + 'a) -> Self {
        Self { priority, header: header.into(), rows: Box::new(rows.into_iter()), footer: "" }
    }

    /// Wraps the section in a `<details>` element whose summary is `title`. `title` is not escaped.
    pub fn into_collapsed(self, title: &str) -> Self {
        let header = format!("<details><summary>{title}</summary>\n\n{}", self.header);
        Self { header, footer: "\n</details>\n", ..self }
    }
}

/// Concatenates `sections` in their given order, in at most `max_bytes`.
pub fn join_sections(sections: Vec<CommentSection<'_>>, max_bytes: usize) -> String {
    let mut remaining_bytes = max_bytes.saturating_sub(TRUNCATION_NOTICE.len());
    let mut rendered_sections = vec![String::new(); sections.len()];
    let mut is_truncated = false;

    let mut sections: Vec<_> = sections.into_iter().enumerate().collect();
    sections.sort_by_key(|(_, section)| section.priority);
    for (index, section) in sections {
        let overhead_bytes = "\n".len() + section.header.len() + section.footer.len();
        let mut body = String::new();
        for row in section.rows {
            if overhead_bytes + body.len() + row.len() > remaining_bytes {
                is_truncated = true;
                break;
            }
            body.push_str(&row);
        }
        if !body.is_empty() {
            remaining_bytes -= overhead_bytes + body.len();
            rendered_sections[index] = format!("\n{}{body}{}", section.header, section.footer);
        }
    }

    rendered_sections.concat() + if is_truncated { TRUNCATION_NOTICE } else { "" }
}
