//! Why a level was refused.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why a level could not be loaded. It prints as the file and the cause, in words that may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    file: PathBuf,
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file is not there, or the resolver said [`NotFound`](std::io::ErrorKind::NotFound).
    MissingFile,
    /// The file could not be read for another reason.
    Io,
    /// The file is cut off, or breaks the rules of its format.
    Malformed,
    /// The file uses a format or a feature that is not supported.
    Unsupported,
    /// The options name something that the file does not have, or leave a choice open.
    Options,
    /// The file is past one of the [limits](crate#limits).
    PastLimit,
    /// `carve2d` refused a shape, such as one with a coordinate that is not finite.
    Geometry,
}

impl Error {
    /// The file at fault: the level, or a file that it names.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that was not found, if that is the fault. The resolver was asked for this same
    /// path, so a caller can [fetch it and try again](crate::Level::from_bytes).
    pub fn missing_file(&self) -> Option<&Path> {
        (self.kind() == ErrorKind::MissingFile).then_some(self.file())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.display(), self.message)
    }
}

impl std::error::Error for Error {}

/// An error on its way out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cause {
    pub kind: ErrorKind,
    pub message: String,
    /// Known once it has come out of a file that the level names.
    pub file: Option<PathBuf>,
}

impl Cause {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), file: None }
    }

    pub fn malformed(message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// Says where in its file it is, unless it has come out of that.
    pub fn at(self, place: impl Display) -> Self {
        if self.file.is_some() {
            return self;
        }
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    pub fn in_file(self, file: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_owned())), ..self }
    }

    pub fn into_error(self, level: &Path) -> Error {
        let file = self.file.unwrap_or_else(|| level.to_owned());
        Error { file, kind: self.kind, message: self.message }
    }
}

impl From<carve2d::Error> for Cause {
    fn from(error: carve2d::Error) -> Self {
        Self::new(ErrorKind::Geometry, error)
    }
}
