//! Builds the command for `--no-sandbox`: the same copy, environment and limits, with full access to the host.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use super::installed::DependencyKind;
use super::scratch_directory::{ScratchDirectory, prepare_mount_point};
use super::{Error, Job, Sandbox};
use crate::error::FileError;

pub fn build_command(sandbox: &Sandbox, scratch: &ScratchDirectory, job: &Job) -> Result<Command, Error> {
    let copy_root = scratch.get_copy_path();
    for dependency in sandbox.dependencies.iter().filter(|dependency| prepare_mount_point(&copy_root, &dependency.path))
    {
        let source = sandbox.checkout.join(&dependency.path);
        let destination = copy_root.join(&dependency.path);
        let link_dependency =
            if dependency.kind == DependencyKind::NodeModules { link_node_modules } else { create_symlink };
        link_dependency(&source, &destination).map_err(FileError::wrap_io("link", &dependency.path))?;
    }

    let temporary_directory = scratch.create_subdirectory("tmp")?;
    let mut command = job.to_command();
    command.current_dir(&copy_root).env_clear();
    command.envs(sandbox.toolchains.home.iter().map(|home| ("HOME", home)));
    command.envs(["TMPDIR", "TEMP"].map(|name| (name, &temporary_directory)));
    command.envs(sandbox.build_environment(job, &copy_root, &copy_root, sandbox.build_cache.path()));
    Ok(command)
}

/// Creates `destination` with one symlink for each package in `source`. Relative symlinks are recreated as they
/// are, so that a workspace's own packages resolve to the copy.
fn link_node_modules(source: &Path, destination: &Path) -> io::Result<()> {
    fs::create_dir(destination)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let path = entry.path();
        let name = entry.file_name();
        match fs::read_link(&path) {
            Ok(target) => create_symlink(&target, &destination.join(name))?,
            Err(_) if name == ".bin" || name.as_encoded_bytes().starts_with(b"@") => {
                link_node_modules(&path, &destination.join(name))?
            }
            Err(_) => create_symlink(&path, &destination.join(name))?,
        }
    }
    Ok(())
}

#[cfg(unix)]
fn create_symlink(target: &Path, destination: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, destination)
}

#[cfg(windows)]
fn create_symlink(target: &Path, destination: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.is_file() { symlink_file(target, destination) } else { symlink_dir(target, destination) }
}
