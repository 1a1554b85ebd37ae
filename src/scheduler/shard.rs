//! Deterministic partitioning of files among CI jobs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engines::FileList;

const MAX_SHARD_COUNT: usize = 256;

/// Shard number `index` of `count`. `index` is one-based.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARD_COUNT)
            .ok_or_else(|| format!("expected I/N, such as 1/3, with I from 1 to N and N at most {MAX_SHARD_COUNT}"))
    }
}

#[derive(Clone, Default)]
struct FileBatch {
    /// The number of files plus the number of changed lines.
    weight: usize,
    files: FileList,
}

/// Splits `files` into `partition_count` lists. Files in one directory give each other context, so they stay
/// together. Directories are assigned largest first, each to the partition with the lowest weight.
pub fn partition_files(files: FileList, partition_count: usize) -> Vec<FileList> {
    if partition_count == 1 {
        return vec![files];
    }

    let mut directories: BTreeMap<&str, FileBatch> = BTreeMap::new();
    for file in &files {
        let directory_path = file.path.rsplit_once('/').map_or(file.path.as_str(), |(parent, _)| parent);
        let (added_lines, removed_lines) = file.count_changed_lines();
        let directory = directories.entry(directory_path).or_default();
        directory.weight += 1 + added_lines + removed_lines;
        directory.files.push(Arc::clone(file));
    }
    let mut directories: Vec<FileBatch> = directories.into_values().collect();
    directories.sort_by_key(|directory| Reverse(directory.weight));

    let mut partitions = vec![FileBatch::default(); partition_count];
    for directory in directories {
        if let Some(partition) = partitions.iter_mut().min_by_key(|partition| partition.weight) {
            partition.weight += directory.weight;
            partition.files.extend(directory.files);
        }
    }

    for partition in &mut partitions {
        partition.files.sort_by(|left, right| left.path.cmp(&right.path));
    }
    partitions.into_iter().map(|partition| partition.files).collect()
}
