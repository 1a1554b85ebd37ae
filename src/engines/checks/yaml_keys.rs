//! Tracks which YAML key each line belongs to.

/// Uses indentation only, so it also works on invalid YAML and on the partial text of a patch.
#[derive(Default)]
pub struct KeyTracker<'a> {
    /// The most recent key and its column.
    last_key: Option<(&'a str, usize)>,
    /// True if a value starts on the line of `last_key`, so that indented lines continue it.
    has_inline_value: bool,
}

impl<'a> KeyTracker<'a> {
    /// Consumes the next `line` and returns its key. Returns `""` for a YAML comment.
    pub fn read_key(&mut self, line: &'a str) -> &'a str {
        let is_indented_past = |column: usize| line.bytes().take(column + 1).all(|byte| byte == b' ');
        let enclosing_key = self.last_key.filter(|(_, column)| is_indented_past(*column)).map_or("", |(key, _)| key);
        if self.has_inline_value && !enclosing_key.is_empty() {
            return enclosing_key;
        }

        let content = line.trim_start_matches([' ', '-']);
        match content.split_once(':').filter(|(key, _)| is_simple_key(key)) {
            Some((key, value)) => {
                let key = key.trim_matches(['"', '\'']);
                self.last_key = Some((key, line.len() - content.len()));
                self.has_inline_value = !is_blank_or_comment(value);
                key
            }
            None if content.starts_with('#') => "",
            None => enclosing_key,
        }
    }
}

fn is_simple_key(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_\"'".contains(&byte))
}

fn is_blank_or_comment(value: &str) -> bool {
    value.split('#').next().unwrap_or_default().trim().is_empty()
}
