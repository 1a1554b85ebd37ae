//! The traits and types shared by all user-facing errors.

/// An error with a hint on how to resolve it.
pub trait Hint: std::error::Error + Send + Sync + 'static {
    /// Returns one short imperative sentence.
    fn get_hint(&self) -> String;
}

/// A type-erased error with a hint, for workflows that only propagate errors.
#[derive(Debug)]
pub struct BoxedError(Box<dyn Hint>);

impl BoxedError {
    pub fn get_hint(&self) -> String {
        self.0.get_hint()
    }

    /// Returns the wrapped error if its type is `E`.
    pub fn downcast<E: Hint>(&self) -> Option<&E> {
        (self.0.as_ref() as &dyn std::error::Error).downcast_ref()
    }
}

impl<E: Hint> From<E> for BoxedError {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}

impl std::fmt::Display for BoxedError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An I/O error with the action and the path that caused it.
#[derive(Debug, thiserror::Error)]
#[error("could not {action} {}: {cause}", path.display())]
pub struct FileError {
    action: &'static str,
    path: std::path::PathBuf,
    cause: std::io::Error,
}

impl FileError {
    /// Returns a `map_err` adapter: `fs::read(path).map_err(FileError::wrap_io("read", path))`.
    pub fn wrap_io(action: &'static str, path: impl AsRef<std::path::Path>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self { action, path: path.as_ref().to_owned(), cause }
    }
}

impl Hint for FileError {
    fn get_hint(&self) -> String {
        match self.cause.kind() {
            std::io::ErrorKind::NotFound => "Check the path.",
            std::io::ErrorKind::StorageFull => "Free some disk space and run it again.",
            std::io::ErrorKind::InvalidData => "Save the file as UTF-8.",
            std::io::ErrorKind::FileTooLarge => "Check that this is the intended file, or split it into smaller ones.",
            _ => "Check the path and its permissions.",
        }
        .into()
    }
}
