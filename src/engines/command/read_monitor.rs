//! Detects whether a program opened any of a set of files. An agent that failed to open the diff often approves.

use std::path::PathBuf;

/// Uses inotify, because the sandbox mounts the files read-only, which records no access time.
#[cfg(target_os = "linux")]
pub struct ReadMonitor(Option<std::os::fd::OwnedFd>);

#[cfg(target_os = "linux")]
impl ReadMonitor {
    /// Starts watching `paths`. If any watch cannot be added, no read is ever detected.
    pub fn new(paths: Vec<PathBuf>) -> Self {
        use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

        let descriptor = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
        Self(descriptor.filter(|descriptor| {
            paths.iter().all(|path| inotify::add_watch(descriptor, path, WatchFlags::OPEN).is_ok())
        }))
    }

    pub fn has_detected_read(&self) -> bool {
        self.0.as_ref().is_some_and(|descriptor| rustix::io::read(descriptor, &mut [0u8; 512]).is_ok())
    }
}

/// Compares the access times of the files with the Unix epoch.
#[cfg(not(target_os = "linux"))]
pub struct ReadMonitor(Vec<PathBuf>);

#[cfg(not(target_os = "linux"))]
impl ReadMonitor {
    /// Resets the access time of `paths`. File systems update it at least when it is older than the modification time.
    pub fn new(mut paths: Vec<PathBuf>) -> Self {
        let epoch_times = std::fs::FileTimes::new().set_accessed(std::time::UNIX_EPOCH);
        paths.retain(|path| {
            std::fs::File::options().write(true).open(path).and_then(|file| file.set_times(epoch_times)).is_ok()
        });
        Self(paths)
    }

    pub fn has_detected_read(&self) -> bool {
        self.0.iter().any(|path| {
            let access_time = path.metadata().and_then(|metadata| metadata.accessed());
            access_time.is_ok_and(|time| time > std::time::UNIX_EPOCH)
        })
    }
}
