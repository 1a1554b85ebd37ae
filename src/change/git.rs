//! Runs git so that the user's configuration cannot alter its output.

use std::io::{BufRead, BufReader, Read, Take, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Error, MAX_FILE_BYTES};

/// The bytes of a git tree object, or `None` if the directory does not exist.
type TreeObject = Option<Arc<[u8]>>;

/// A git repository. Clones share one `git cat-file` process.
#[derive(Debug, Clone)]
pub struct Repository {
    root: PathBuf,
    directory_prefix: String,
    cat_file: Arc<Mutex<Option<CatFileProcess>>>,
    /// Tree objects by `commit:directory`. Most looked-up files do not exist, and one tree object answers many lookups.
    tree_cache: Arc<Mutex<FxHashMap<String, TreeObject>>>,
}

impl Repository {
    /// Finds the repository that contains `directory`.
    pub fn discover(directory: &Path) -> Result<Self, Error> {
        match Self::from_root(directory).run_git_text(&["rev-parse", "--show-toplevel", "--show-prefix"]) {
            Ok(output) => {
                let (root, prefix) = output.rsplit_once('\n').unwrap_or((&output, ""));
                Ok(Self { directory_prefix: prefix.to_owned(), ..Self::from_root(Path::new(root)) })
            }
            Err(Error::Git { message, .. }) if message.contains("not a git repository") => {
                Err(Error::NotARepository(directory.display().to_string()))
            }
            Err(error) => Err(error),
        }
    }

    /// Finds the repository that contains `directory` without starting git, which may still reject it.
    pub fn find_enclosing(directory: &Path) -> Option<Self> {
        let root = directory.ancestors().find(|ancestor| ancestor.join(".git").exists())?;
        Some(Self::from_root(root))
    }

    fn from_root(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            directory_prefix: String::new(),
            cat_file: Arc::default(),
            tree_cache: Arc::default(),
        }
    }

    /// True if the index contains `path` or any path below it.
    pub fn is_tracked(&self, path: &Path) -> bool {
        self.build_git_command(&["ls-files", "-z", "--"])
            .arg(path)
            .output()
            .is_ok_and(|output| !output.stdout.is_empty())
    }

    /// The path from the root to the directory given to [`Repository::discover`], ending in `/` unless empty.
    pub(super) fn directory_prefix(&self) -> &str {
        &self.directory_prefix
    }

    /// Returns the `.git` directory that all work trees of the repository share.
    pub fn get_common_directory(&self) -> Result<PathBuf, Error> {
        self.run_git_text(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).map(PathBuf::from)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the full id of the commit that `revision` names.
    pub fn resolve_commit(&self, revision: &str) -> Result<String, Error> {
        let header =
            self.with_cat_file(|cat_file| cat_file.request_header("info", &format!("{revision}^{{commit}}")))?;
        header.map(|(id, _)| id).ok_or_else(|| Error::UnknownRevision { name: revision.to_owned(), nearest: None })
    }

    /// Returns the name and URL of each remote, `origin` first.
    pub fn list_remotes(&self) -> Vec<(String, String)> {
        let stdout = self.run_git_text(&["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        let parse_remote = |line: &str| {
            let (name, url) = line.strip_prefix("remote.")?.split_once(".url ")?;
            Some((name.to_owned(), url.to_owned()))
        };
        let mut remotes: Vec<_> = stdout.lines().filter_map(parse_remote).collect();
        remotes.sort_by_key(|(name, _)| name != "origin");
        remotes
    }

    pub(super) fn build_git_command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.root)
            .args(["--no-pager", "--no-replace-objects", "--literal-pathspecs", "-c", "core.fsmonitor=false"])
            .args(arguments)
            .envs([("LC_ALL", "C"), ("GIT_OPTIONAL_LOCKS", "0"), ("GIT_TERMINAL_PROMPT", "0")])
            .stdin(Stdio::null());
        git
    }

    /// Runs git with `arguments` and returns its standard output.
    pub(super) fn run_git(&self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        check_output(arguments, self.build_git_command(arguments).output())
    }

    /// Like `run_git`, but decodes the output and trims its trailing newlines.
    pub(super) fn run_git_text(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.run_git(arguments)?).trim_end_matches(['\n', '\r']).to_owned())
    }

    /// Returns the bytes of the blob `id`, or `None` if it exceeds `MAX_FILE_BYTES`.
    pub(super) fn read_blob(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let create_missing_error = || std::io::Error::other(format!("object {id} is missing"));
        self.with_cat_file(|cat_file| match cat_file.request_header("info", id)?.ok_or_else(create_missing_error)? {
            (_, size) if size > MAX_FILE_BYTES => Ok(None),
            _ => cat_file.read_contents(id)?.map(Some).ok_or_else(create_missing_error),
        })
    }

    /// Returns the bytes of the object `name`, without a size limit.
    pub(super) fn read_object(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.with_cat_file(|cat_file| cat_file.read_contents(name))
    }

    /// Returns the tree object of `directory`. `commit` must be an id, because the result is cached.
    pub(super) fn read_tree_object(&self, commit: &str, directory: &str) -> Result<TreeObject, Error> {
        let name = format!("{commit}:{directory}");
        let mut cache = self.tree_cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree_object) = cache.get(&name) {
            return Ok(tree_object.clone());
        }
        let tree_object = self.read_object(&name)?.map(Arc::from);
        cache.insert(name, tree_object.clone());
        Ok(tree_object)
    }

    /// Calls `consume` with the index and contents of each blob in `ids`.
    /// A separate process receives all requests up front, so it never waits for the next one.
    pub(super) fn stream_blobs<'a>(
        &self,
        ids: impl ExactSizeIterator<Item = &'a str>,
        mut consume: impl FnMut(usize, &mut Take<&mut BufReader<ChildStdout>>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cat_file =
            CatFileProcess::start(self.build_git_command(&["cat-file", "--batch=%(objectsize)", "--buffer"]))
                .map_err(Error::NoGit)?;
        let mut requests = cat_file.process.stdin.take().expect("stdin is piped");
        let blob_count = ids.len();
        let request_lines: String = ids.flat_map(|id| [id, "\n"]).collect();
        std::thread::spawn(move || requests.write_all(request_lines.as_bytes()));

        for index in 0..blob_count {
            let mut size = String::new();
            cat_file.responses.read_line(&mut size).map_err(create_cat_file_error)?;
            let size =
                size.trim_end().parse().map_err(|_| create_cat_file_error(format!("an object is missing: {size}")))?;
            let mut contents = cat_file.responses.by_ref().take(size);
            consume(index, &mut contents)?;
            let skipped = std::io::copy(&mut contents, &mut std::io::sink());
            skipped.and_then(|_| cat_file.responses.read_exact(&mut [0])).map_err(create_cat_file_error)?;
        }
        Ok(())
    }

    /// Runs `query` on the shared process, which starts on first use and is discarded after an error.
    fn with_cat_file<T>(&self, query: impl FnOnce(&mut CatFileProcess) -> std::io::Result<T>) -> Result<T, Error> {
        let mut slot = self.cat_file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cat_file = match slot.take() {
            Some(running) => running,
            None => {
                CatFileProcess::start(self.build_git_command(&["cat-file", "--batch-command"])).map_err(Error::NoGit)?
            }
        };
        let response = query(&mut cat_file).map_err(create_cat_file_error)?;
        *slot = Some(cat_file);
        Ok(response)
    }
}

/// Returns how many of `blob_count` blobs each process streams. Below 100, another process costs more than it saves.
pub(super) fn compute_chunk_size(blob_count: usize) -> usize {
    blob_count.div_ceil(rayon::current_num_threads()).max(100)
}

/// Returns the bytes of a streamed blob, or `None` if it exceeds `MAX_FILE_BYTES`.
pub(super) fn read_streamed_blob(contents: &mut Take<impl Read>) -> Result<Option<Vec<u8>>, Error> {
    if contents.limit() > MAX_FILE_BYTES {
        return Ok(None);
    }
    let mut bytes = vec![0; contents.limit() as usize];
    contents.read_exact(&mut bytes).map_err(create_cat_file_error)?;
    Ok(Some(bytes))
}

/// Returns the standard output of a successful git command, or an error with its standard error.
pub(super) fn check_output(arguments: &[&str], output: std::io::Result<Output>) -> Result<Vec<u8>, Error> {
    let output = output.map_err(Error::NoGit)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let command =
        arguments.iter().find(|argument| !argument.starts_with('-') && !argument.contains('=')).unwrap_or(&"");
    Err(Error::Git {
        command: (*command).to_owned(),
        message: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    })
}

fn create_cat_file_error(cause: impl ToString) -> Error {
    Error::Git { command: "cat-file".into(), message: cause.to_string() }
}

/// A running `git cat-file` process, which is killed on drop.
#[derive(Debug)]
struct CatFileProcess {
    process: Child,
    responses: BufReader<ChildStdout>,
}

impl CatFileProcess {
    fn start(mut command: Command) -> std::io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let responses = BufReader::with_capacity(1 << 16, process.stdout.take().expect("stdout is piped"));
        Ok(Self { process, responses })
    }

    /// Sends `request` for the object `name` and returns its id and size, or `None` if it does not exist.
    fn request_header(&mut self, request: &str, name: &str) -> std::io::Result<Option<(String, u64)>> {
        if name.contains(['\n', '\r']) {
            return Ok(None);
        }
        self.process.stdin.as_mut().expect("stdin is piped").write_all(format!("{request} {name}\n").as_bytes())?;
        let mut line = String::new();
        if self.responses.read_line(&mut line)? == 0 {
            return Err(std::io::Error::other(format!("the process exited while reading {name}")));
        }

        let id = line.split(' ').next();
        let size = line.trim_end().rsplit(' ').next();
        Ok(id.map(str::to_owned).zip(size.and_then(|size| size.parse().ok())))
    }

    fn read_contents(&mut self, name: &str) -> std::io::Result<Option<Vec<u8>>> {
        let Some((_, size)) = self.request_header("contents", name)? else { return Ok(None) };
        let mut bytes = vec![0; size as usize + 1];
        self.responses.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for CatFileProcess {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Decodes a path from git. Invalid UTF-8 is escaped, so that distinct paths stay distinct.
pub(super) fn decode_path(path: &[u8]) -> String {
    std::str::from_utf8(path).map_or_else(|_| path.escape_ascii().to_string(), str::to_owned)
}
