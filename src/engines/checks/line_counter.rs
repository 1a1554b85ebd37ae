//! Converts ascending byte offsets into line numbers in one pass over a text.

pub struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line_number: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str, first_line_number: u32) -> Self {
        Self { text, offset: 0, line_number: first_line_number }
    }

    /// Returns the line number at `offset`, which must not be less than in the previous call.
    pub fn advance_to(&mut self, offset: usize) -> u32 {
        self.line_number += self.text[self.offset..offset].matches('\n').count() as u32;
        self.offset = offset;
        self.line_number
    }
}
