//! The size limits of a change. A change that exceeds either one is rejected.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Error, TreeEntry};

const MAX_CHANGED_FILES: usize = 20_000;
pub const MAX_CHANGE_BYTES: usize = 128 << 20;

/// Counts the bytes of a change as it is read, so that reading stops at `MAX_CHANGE_BYTES`.
#[derive(Default)]
pub struct SizeLimiter {
    byte_count: AtomicUsize,
}

impl SizeLimiter {
    pub fn check_file_count(count: usize) -> Result<(), Error> {
        if count > MAX_CHANGED_FILES {
            return Err(Error::TooLarge(format!("it has {count} files, and the limit is {MAX_CHANGED_FILES}")));
        }
        Ok(())
    }

    pub fn add_bytes(&self, byte_count: usize) -> Result<(), Error> {
        let total = self.byte_count.fetch_add(byte_count, Ordering::Relaxed) + byte_count;
        if total > MAX_CHANGE_BYTES {
            return Err(Error::TooLarge(format!("it holds over {} MiB of text", MAX_CHANGE_BYTES >> 20)));
        }
        Ok(())
    }

    /// Adds the size of `entry` to the total, and returns `entry`.
    pub fn track_entry(&self, entry: Option<TreeEntry>) -> Result<Option<TreeEntry>, Error> {
        self.add_bytes(entry.as_ref().map_or(0, |entry| entry.get_identity().len()))?;
        Ok(entry)
    }
}
