//! Reads and decodes text input. Every read has a size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::error::FileError;

/// The limit for a file whose format has no limit of its own.
const DEFAULT_MAX_BYTES: u64 = 64 << 20;

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Bytes outside the encoding become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a text file of at most `DEFAULT_MAX_BYTES`.
pub fn read_file_with_default_limit(path: &Path) -> Result<String, FileError> {
    read_file(path, DEFAULT_MAX_BYTES)
}

/// Reads a text file of at most `max_bytes`. `path` may name a pipe or a device.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    File::open(path).and_then(|file| read_text(file, max_bytes)).map_err(FileError::wrap_io("read", path))
}

/// Reads and decodes at most `max_bytes` from `reader`.
pub fn read_text(reader: impl Read, max_bytes: u64) -> io::Result<String> {
    Ok(decode_text(&read_bytes(reader, max_bytes)?).into_owned())
}

/// Reads `reader` to its end, or fails with `FileTooLarge` at the first byte past `max_bytes`.
pub fn read_bytes(reader: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("the input is over the size limit of {} MiB", max_bytes >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_limit_is_inclusive_and_stops_an_endless_reader() {
        let max_bytes = 1 << 20;
        assert_eq!(read_bytes(io::repeat(b'a').take(max_bytes), max_bytes).unwrap().len() as u64, max_bytes);
        assert_eq!(read_bytes(io::repeat(b'a'), max_bytes).unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
}
