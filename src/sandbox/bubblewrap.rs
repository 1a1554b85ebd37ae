//! Builds the bubblewrap command line, which mounts an allowlist of host paths.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::installed::DependencyKind;
use super::scratch_directory::{ScratchDirectory, prepare_mount_point};
use super::{Error, Job, Sandbox, toolchains};
use crate::error::FileError;
use crate::text;

const SYSTEM_DIRECTORIES: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/home/linuxbrew/.linuxbrew"];
/// Directories in which container images keep checkouts and registry settings. Each is replaced by an empty one.
const HIDDEN_DIRECTORIES: &[&str] = &["/usr/src", "/usr/etc", "/usr/local/src", "/usr/local/etc"];
/// Prefixes of the entries in `/etc` that programs need and that hold no secret.
const ETC_PREFIXES: &[&str] = &[
    "alternatives",
    "crypto-policies",
    "fonts",
    "group",
    "java",
    "ld.so.",
    "localtime",
    "mime.types",
    "os-release",
    "passwd",
    "protocols",
    "python3",
    "services",
];
const NESTED_ETC_PATHS: &[&str] =
    &["/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/maven/m2.conf", "/etc/maven/logging"];
/// The directories that test runners write to inside `node_modules`.
const NODE_CACHE_DIRECTORIES: &[&str] = &[".cache", ".vite", ".vite-temp"];
const BUILD_CACHE_PATH: &str = "/var/cache/builds";
const DEFAULT_HOME: &str = "/home/sandbox";
/// Printed on stderr once the sandbox is set up, to separate the errors of bubblewrap from those of the job.
const START_MARKER: &str = "[started]";
const MAX_ERROR_LENGTH: usize = 300;

/// Keyed by mount point, so that a directory is mounted before the paths inside it.
type MountTable = BTreeMap<PathBuf, Mount>;

enum Mount {
    ReadOnly(PathBuf),
    Writable(PathBuf),
    Symlink(PathBuf),
}

pub fn build_command(sandbox: &Sandbox, scratch: &ScratchDirectory, job: &Job) -> Result<Command, Error> {
    if !cfg!(target_os = "linux") {
        return Err(Error::Unsupported);
    }
    let mut bwrap = Command::new(toolchains::find_program("bwrap", &sandbox.checkout).ok_or(Error::NotInstalled)?);
    bwrap.env_clear().args(["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]);
    // When the first process ends the kernel ends all others, before bubblewrap returns.
    bwrap.args(["--as-pid-1", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]);

    let home = sandbox.toolchains.home.as_deref().unwrap_or(Path::new(DEFAULT_HOME));
    for (mount_point, mount) in build_mounts(sandbox, scratch, job, home)? {
        match mount {
            Mount::ReadOnly(source) => bwrap.arg("--ro-bind").arg(source),
            Mount::Writable(source) => bwrap.arg("--bind").arg(source),
            Mount::Symlink(target) => bwrap.arg("--symlink").arg(target),
        }
        .arg(mount_point);
    }

    // `/dev` and `/` are in-memory file systems, whose files would not count toward the memory limit.
    bwrap.args(["--remount-ro", "/dev", "--remount-ro", "/", "--setenv", "HOME"]).arg(home);
    let copy_root = scratch.get_copy_path();
    for (name, value) in sandbox.build_environment(job, &copy_root, &sandbox.checkout, Path::new(BUILD_CACHE_PATH)) {
        bwrap.arg("--setenv").arg(name).arg(value);
    }

    // `ulimit` bounds a burst of forks between two polls. Its flag is `-u` or `-p`, depending on the shell.
    let max_processes = u64::from(sandbox.policy.processes.get()) * 2;
    let init_script = format!(
        "{{ ulimit -c 0; ulimit -u {max_processes} || ulimit -p {max_processes}; echo 1000 >/proc/self/oom_score_adj; }} 2>/dev/null
         printf %s '{START_MARKER}' >&2; \"$@\"; exit $?"
    );
    bwrap.arg("--chdir").arg(&sandbox.checkout).args(["--", "/bin/sh", "-c", &init_script, "sh"]).args(&job.argv);
    Ok(bwrap)
}

/// Returns the job's part of `stderr`, or an error with bubblewrap's message when the job did not start.
pub fn extract_job_stderr(stderr: &str) -> Result<&str, Error> {
    stderr
        .split_once(START_MARKER)
        .map(|(_, job_stderr)| job_stderr)
        .ok_or_else(|| Error::StartFailed(text::truncate_text(stderr.trim(), MAX_ERROR_LENGTH)))
}

fn build_mounts(sandbox: &Sandbox, scratch: &ScratchDirectory, job: &Job, home: &Path) -> Result<MountTable, Error> {
    let mut mounts = build_system_mounts(scratch)?;

    let temporary_directories = ["/tmp", "/var/tmp", "/dev/shm"].map(Path::new);
    let hidden_directories =
        HIDDEN_DIRECTORIES.iter().map(Path::new).filter(|path| path.is_dir() && !path.is_symlink());
    let tool_homes = sandbox.toolchains.writable_homes.iter().map(PathBuf::as_path).filter(|path| path.is_dir());
    let empty_directories = temporary_directories.into_iter().chain([home]).chain(hidden_directories).chain(tool_homes);
    for (index, mount_point) in empty_directories.filter(|path| !path.starts_with(&sandbox.checkout)).enumerate() {
        let source = scratch.create_subdirectory(&format!("empty-{index}"))?;
        mounts.insert(mount_point.to_owned(), Mount::Writable(source));
    }

    mounts.insert(BUILD_CACHE_PATH.into(), Mount::Writable(sandbox.build_cache.create_subdirectory("shared")?));
    mounts.insert(sandbox.checkout.clone(), Mount::Writable(scratch.get_copy_path()));
    add_dependency_mounts(&mut mounts, sandbox, scratch, job)?;
    Ok(mounts)
}

/// Returns the directory in which PHP looks for settings, and the lines there that load an extension. Any other line
/// may hold a secret.
fn read_php_extensions() -> Option<(PathBuf, String)> {
    let list_paths = |directory: &Path| -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths
    };
    let debian_directories =
        list_paths(Path::new("/etc/php")).into_iter().rev().map(|version| version.join("cli/conf.d"));
    let other_directories = ["/usr/local/etc/php/conf.d", "/etc/php.d"].map(PathBuf::from);
    let directory = debian_directories.chain(other_directories).find(|directory| directory.is_dir())?;

    let texts: Vec<_> = list_paths(&directory).iter().filter_map(|path| fs::read_to_string(path).ok()).collect();
    let lines =
        texts.iter().flat_map(|text| text.lines()).filter(|line| line.replace(' ', "").starts_with("extension="));
    Some((directory, lines.collect::<Vec<_>>().join("\n")))
}

/// Adds read-only `mounts` for the toolchains, the installed dependencies and the readable paths of `job`.
fn add_dependency_mounts(
    mounts: &mut MountTable,
    sandbox: &Sandbox,
    scratch: &ScratchDirectory,
    job: &Job,
) -> Result<(), Error> {
    let host_paths = sandbox.toolchains.readable_paths.iter().chain(&job.readable_paths);
    let mut kinds_by_path: BTreeMap<_, _> = host_paths.map(|path| (path.clone(), DependencyKind::Other)).collect();
    for dependency in &sandbox.dependencies {
        kinds_by_path.insert(sandbox.checkout.join(&dependency.path), dependency.kind);
    }

    let copy_root = scratch.get_copy_path();
    for (index, (path, kind)) in kinds_by_path.into_iter().enumerate() {
        let enclosing_mount = path.ancestors().find_map(|ancestor| mounts.get(ancestor));
        let is_mounted =
            matches!(enclosing_mount, Some(Mount::ReadOnly(_) | Mount::Symlink(_))) || mounts.contains_key(&path);
        let is_occupied = |relative_path| !prepare_mount_point(&copy_root, relative_path);
        if is_mounted || path.strip_prefix(&sandbox.checkout).is_ok_and(is_occupied) {
            continue;
        }

        for cache_name in NODE_CACHE_DIRECTORIES.iter().filter(|_| kind == DependencyKind::NodeModules) {
            // A mount point must exist on the host. The runners would create the same empty directories.
            let mount_point = path.join(cache_name);
            let _ = fs::create_dir(&mount_point);
            if fs::symlink_metadata(&mount_point).is_ok_and(|metadata| metadata.is_dir()) {
                let source = scratch.create_subdirectory(&format!("node-{index}{cache_name}"))?;
                mounts.insert(mount_point, Mount::Writable(source));
            }
        }
        mounts.insert(path.clone(), Mount::ReadOnly(path));
    }
    Ok(())
}

fn build_system_mounts(scratch: &ScratchDirectory) -> Result<MountTable, Error> {
    let mut mounts = BTreeMap::new();
    for directory in SYSTEM_DIRECTORIES.iter().map(PathBuf::from).filter(|directory| directory.exists()) {
        mounts.insert(directory.clone(), fs::read_link(&directory).map_or(Mount::ReadOnly(directory), Mount::Symlink));
    }
    let is_needed =
        |entry: &fs::DirEntry| ETC_PREFIXES.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name));
    let etc_paths = fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_needed).map(|entry| entry.path());
    for path in etc_paths.chain(NESTED_ETC_PATHS.iter().map(PathBuf::from)).filter(|path| path.exists()) {
        mounts.insert(path.clone(), Mount::ReadOnly(path));
    }

    if let Some((directory, settings)) = read_php_extensions() {
        let settings_path = scratch.path().join("extensions.ini");
        fs::write(&settings_path, settings).map_err(FileError::wrap_io("write", &settings_path))?;
        mounts.insert(directory.join("extensions.ini"), Mount::ReadOnly(settings_path));
    }

    let hosts_path = scratch.path().join("hosts");
    fs::write(&hosts_path, "127.0.0.1 localhost sandbox\n::1 localhost\n")
        .map_err(FileError::wrap_io("write", &hosts_path))?;
    mounts.insert("/etc/hosts".into(), Mount::ReadOnly(hosts_path));
    Ok(mounts)
}
