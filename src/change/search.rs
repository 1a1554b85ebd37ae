//! Searches a whole revision for many strings in one pass. `git grep` tries each in turn, which is much slower.

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::{Error, Tree, TreeEntry, git};

/// A line that contains one of the search strings.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SearchMatch {
    pub path: String,
    pub line: u32,
    pub text: String,
}

impl Tree {
    /// Returns the sorted lines that contain any of `strings`.
    /// Each call reads every file that `is_selected` accepts, so batch the strings.
    pub fn search_lines(
        &self,
        strings: &[&str],
        is_selected: impl Fn(&str) -> bool,
    ) -> Result<Vec<SearchMatch>, Error> {
        let strings: Vec<_> = strings.iter().filter(|string| !string.is_empty()).collect();
        let search = AhoCorasick::new(&strings).expect("a change is far smaller than the search's limit");
        if strings.is_empty() {
            return Ok(Vec::new());
        }

        let find_lines = |path: &str, text: &str| {
            let lines = (1..).zip(search.is_match(text).then(|| text.lines())?);
            let matching_lines = lines.filter(|(_, text)| search.is_match(*text));
            Some(
                matching_lines.map(|(line, text)| SearchMatch { path: path.into(), line, text: text.into() }).collect(),
            )
        };
        let mut matches = self.scan_texts::<Vec<SearchMatch>>(is_selected, find_lines)?.concat();
        matches.sort();
        Ok(matches)
    }

    /// Calls `scan_file` with the path and text of each text file that `is_selected` accepts, on all cores.
    pub fn scan_texts<T: Send>(
        &self,
        is_selected: impl Fn(&str) -> bool,
        scan_file: impl Fn(&str, &str) -> Option<T> + Sync,
    ) -> Result<Vec<T>, Error> {
        let scan_entry = |path: &str, entry: &TreeEntry| scan_file(path, entry.as_text()?);
        let mut results = Vec::new();
        if let Some((repository, commit)) = self.get_stored_commit() {
            let listing = repository.run_git(&["ls-tree", "-r", "-z", commit])?;
            let mut files: Vec<_> = listing.split(|byte| *byte == 0).filter_map(parse_regular_file).collect();
            files.retain(|(path, _)| is_selected(path) && !self.overlay().contains_key(path));

            let scan_chunk = |chunk: &[(String, &str)]| -> Result<Vec<T>, Error> {
                let mut chunk_results = Vec::new();
                repository.stream_blobs(chunk.iter().map(|(_, id)| *id), |index, contents| {
                    let entry = git::read_streamed_blob(contents)?.map(|bytes| TreeEntry::from_bytes(&bytes));
                    chunk_results.extend(entry.and_then(|entry| scan_entry(&chunk[index].0, &entry)));
                    Ok(())
                })?;
                Ok(chunk_results)
            };
            let chunks: Result<Vec<_>, _> =
                files.par_chunks(git::compute_chunk_size(files.len())).map(scan_chunk).collect();
            results.extend(chunks?.into_iter().flatten());
        }

        let overlay = self.overlay().iter().filter(|(path, _)| is_selected(path));
        results.extend(overlay.filter_map(|(path, entry)| scan_entry(path, entry.as_ref()?)));
        Ok(results)
    }
}

/// Returns the path and blob id in an `ls-tree` record such as `100644 blob ID<tab>PATH`.
fn parse_regular_file(line: &[u8]) -> Option<(String, &str)> {
    let (header, path) = line.split_at(line.iter().position(|byte| *byte == b'\t')?);
    let id = std::str::from_utf8(header).ok()?.strip_prefix("100")?.rsplit(' ').next()?;
    Some((git::decode_path(&path[1..]), id))
}
