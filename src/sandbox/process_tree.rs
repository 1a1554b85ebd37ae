//! Measures a process and its descendants through `/proc`. Without `/proc`, every count is zero.

use std::fs;

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct ProcessTree {
    /// Parents come before their children.
    pub descendant_pids: Vec<u32>,
    pub thread_count: u64,
    /// The anonymous and shared resident memory of all the processes.
    pub memory_kib: u64,
}

impl ProcessTree {
    pub fn from_root(root_pid: u32) -> Self {
        let mut children_by_parent = group_pids_by_parent();
        let mut tree = Self::default();
        let mut pending_pids = vec![root_pid];
        while let Some(pid) = pending_pids.pop() {
            let status = read_proc_file(pid, "status");
            tree.thread_count += parse_status_field(&status, "Threads:");
            tree.memory_kib += parse_status_field(&status, "RssAnon:") + parse_status_field(&status, "RssShmem:");

            let child_pids = children_by_parent.remove(&pid).unwrap_or_default();
            tree.descendant_pids.extend(&child_pids);
            pending_pids.extend(child_pids);
        }
        tree
    }
}

fn group_pids_by_parent() -> FxHashMap<u32, Vec<u32>> {
    let mut children_by_parent: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = entry.file_name().to_str().and_then(|name| name.parse().ok())
            && let Some(parent_pid) = read_parent_pid(pid)
        {
            children_by_parent.entry(parent_pid).or_default().push(pid);
        }
    }
    children_by_parent
}

/// Returns the number after `label` in `status`, or 0 when there is none.
fn parse_status_field(status: &str, label: &str) -> u64 {
    status.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

fn read_parent_pid(pid: u32) -> Option<u32> {
    let stat = read_proc_file(pid, "stat");
    // The process name can contain any bytes, so the fields are counted from its closing parenthesis.
    let (_, fields) = stat.rsplit_once(')')?;
    fields.split_whitespace().nth(1)?.parse().ok()
}

fn read_proc_file(pid: u32, file_name: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file_name}")).unwrap_or_default()).into_owned()
}
