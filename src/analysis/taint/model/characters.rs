//! Sets of the characters that an attack needs, or that a check rules out.

use std::ops::{BitAnd, BitOr};

use serde::Deserialize;

/// ASCII characters, and the sequence `..` as one more member.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct CharacterSet(u128);

impl CharacterSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);
    /// It takes the bit of a control character.
    pub const PARENT_DIRECTORY: Self = Self(1 << 1);

    /// Stands for a first character that is not a quote.
    pub const UNQUOTED_START: Self = Self(1);

    /// Returns the quote character if this is the set of just that.
    pub fn to_quote(self) -> Option<char> {
        ['\'', '"'].into_iter().find(|quote| self == Self::from_character(*quote))
    }

    /// Returns the set of `character`. A string without a dot has no `..` either.
    pub fn from_character(character: char) -> Self {
        match character {
            '.' => Self(1 << b'.') | Self::PARENT_DIRECTORY,
            '\u{2}'..='\u{7f}' => Self(1 << u32::from(character)),
            _ => Self::EMPTY,
        }
    }

    pub fn from_characters(characters: impl IntoIterator<Item = char>) -> Self {
        characters.into_iter().map(Self::from_character).fold(Self::EMPTY, BitOr::bitor)
    }

    /// Returns what a string lacks if it does not contain `text`.
    pub fn from_substring(text: &str) -> Self {
        match text.len() {
            1 => Self::from_characters(text.chars()),
            _ if text.contains("..") => Self::PARENT_DIRECTORY,
            _ => Self::EMPTY,
        }
    }

    pub fn to_complement(self) -> Self {
        Self(!self.0)
    }

    pub fn is_superset(self, other: Self) -> bool {
        self & other == other
    }
}

impl From<String> for CharacterSet {
    fn from(text: String) -> Self {
        if text == ".." { Self::PARENT_DIRECTORY } else { Self::from_characters(text.chars()) }
    }
}

impl BitOr for CharacterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for CharacterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
