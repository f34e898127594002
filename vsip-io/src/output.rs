//! Where bytes go, such that a failure loses nothing.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use vsip::Result;

use crate::in_file;

/// A file that takes the place of any other at its path only once it is [finished](Self::finish), or a pipe.
///
/// Until then the bytes are in a hidden file beside it, which is removed if this is dropped.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// let mut output = vsip_io::Output::create(&path)?;
/// output.write_all(b"whole")?;
/// assert!(!path.exists());
/// output.finish()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Output<'a> {
    target: Target<'a>,
    path: Option<PathBuf>,
}

enum Target<'a> {
    File { file: BufWriter<File>, draft: TempPath, destination: PathBuf },
    Pipe(BufWriter<Box<dyn Write + Send + 'a>>),
}

impl Output<'static> {
    /// Starts a file. A link is followed, permissions are kept, and a named pipe or a device is written to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let target = Target::at(path).map_err(|error| in_file(Some(path), error))?;
        Ok(Self { target, path: Some(path.to_owned()) })
    }
}

impl Target<'static> {
    fn at(path: &Path) -> io::Result<Self> {
        // Opening what is there changes nothing, and refuses a folder or a read-only file.
        let (destination, permissions) = match File::options().write(true).open(path) {
            Ok(old) if !old.metadata()?.is_file() => {
                return Ok(Self::Pipe(BufWriter::new(Box::new(old))));
            }
            Ok(old) => (fs::canonicalize(path)?, Some(old.metadata()?.permissions())),
            Err(error) if error.kind() == ErrorKind::NotFound => (end_of_links(path)?, None),
            Err(error) => return Err(error),
        };
        let folder = destination.parent().ok_or(ErrorKind::IsADirectory)?;
        let mut builder = tempfile::Builder::new();
        // `File::create_new` gives the usual permissions, where a temporary file would be private.
        let draft = builder.prefix(".vsip-").make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        Ok(Self::File { file: BufWriter::new(file), draft, destination })
    }
}

/// Where a file would be made by writing to `path`, which may be a link to nothing.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    // A loop of links would have failed to open with another error.
    while let Ok(target) = fs::read_link(&path) {
        path.pop();
        path.push(target);
    }
    Ok(path)
}

impl<'a> Output<'a> {
    /// Writes straight to `pipe`, such as standard output, and never seeks.
    pub fn pipe(pipe: impl Write + Send + 'a) -> Self {
        Self { target: Target::Pipe(BufWriter::new(Box::new(pipe))), path: None }
    }

    /// Flushes a pipe, or puts a file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.secure()?;
        let Target::File { file, draft, destination } = self.target else { return Ok(()) };
        drop(file);
        draft.persist(destination).map_err(|failure| in_file(self.path.as_deref(), failure.error))
    }

    /// The hidden file, for a program that must remove it on a signal.
    pub fn draft(&self) -> Option<&Path> {
        match &self.target {
            Target::File { draft, .. } => Some(draft),
            Target::Pipe(_) => None,
        }
    }

    /// Makes sure of the bytes, so that a crash cannot leave an empty file in place of an old one.
    pub(crate) fn secure(&mut self) -> Result<()> {
        self.flush()?;
        match &self.target {
            Target::File { file, destination, .. } if destination.exists() => {
                Ok(file.get_ref().sync_data().map_err(|error| self.blame(error))?)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn is_pipe(&self) -> bool {
        matches!(self.target, Target::Pipe(_))
    }

    /// Writes over the start of a file, and leaves a pipe as it is.
    pub(crate) fn rewrite_start(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Target::File { file, .. } = &mut self.target else { return Ok(()) };
        file.rewind().and_then(|()| file.write_all(bytes)).map_err(|error| self.blame(error))
    }

    /// Copies the last `len` bytes of a file to `target`, and goes back to write over them.
    pub(crate) fn move_last(&mut self, len: u64, target: &mut File) -> io::Result<()> {
        let Target::File { file, .. } = &mut self.target else {
            return Err(ErrorKind::NotSeekable.into());
        };
        let start = file.seek(SeekFrom::End(-(len as i64)))?;
        io::copy(file.get_mut(), target)?;
        file.seek(SeekFrom::Start(start)).map(drop)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.target {
            Target::File { file, .. } => file,
            Target::Pipe(pipe) => pipe,
        }
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), in_file(self.path(), error))
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| self.blame(error))
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("path", &self.path).finish_non_exhaustive()
    }
}
