//! Gets the text of a level's files.

use crate::error::{Cause, ErrorKind};
use crate::limits::{self, Budget};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub struct Files<'a> {
    resolver: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    pub bytes: Budget,
}

impl<'a> Files<'a> {
    pub fn new(resolver: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>) -> Self {
        Self { resolver, bytes: Budget::new(limits::BYTES) }
    }

    /// The text of a file that another names.
    pub fn read(&mut self, path: &Path, named_by: &Path) -> Result<String, Cause> {
        let bytes = (self.resolver)(path).map_err(|error| {
            let place = format!("{} needs this file", named_by.display());
            io_cause(&error).at(place).in_file(path)
        })?;
        self.decode(&bytes).map(Cow::into_owned).map_err(|cause| cause.in_file(path))
    }

    /// The same for many files. All are asked for before one that is missing is reported, so a caller who
    /// fetches them tries again only once.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub fn read_all(
        &mut self,
        paths: impl Iterator<Item = PathBuf>,
        named_by: &Path,
    ) -> Result<Vec<(PathBuf, String)>, Cause> {
        let mut texts = Vec::new();
        let mut first_missing = None;
        for path in paths {
            match self.read(&path, named_by) {
                Ok(text) => texts.push((path, text)),
                Err(cause) if cause.kind == ErrorKind::MissingFile => {
                    first_missing.get_or_insert(cause);
                }
                Err(cause) => return Err(cause),
            }
        }
        first_missing.map_or(Ok(texts), Err)
    }

    pub fn decode<'b>(&mut self, bytes: &'b [u8]) -> Result<Cow<'b, str>, Cause> {
        self.bytes.spend(bytes.len() as u64)?;
        decode(bytes)
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Cause> {
    limits::BYTES.check(bytes.len() as u64)?;
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(Cause::malformed(format_args!(
            "the text is not valid {}; save it as UTF-8",
            encoding.name()
        ))),
    }
}

pub fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    limits::BYTES
        .check(metadata.len())
        .map_err(|cause| io::Error::new(io::ErrorKind::FileTooLarge, cause.message))?;
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::BYTES.most + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn io_cause(error: &io::Error) -> Cause {
    let kind = match error.kind() {
        io::ErrorKind::NotFound => ErrorKind::MissingFile,
        io::ErrorKind::FileTooLarge => ErrorKind::PastLimit,
        _ => ErrorKind::Io,
    };
    Cause::new(kind, error)
}

/// The path that a file means by a reference. `..` is resolved here, since an archive or an asset
/// server may not do it.
pub fn beside(file: &Path, reference: &str) -> PathBuf {
    let joined = file.with_file_name("").join(reference.replace('\\', "/"));
    let mut path = PathBuf::new();
    for component in joined.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(component),
        }
    }
    path
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
