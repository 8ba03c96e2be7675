//! The way in: picks a file's format, and builds what it describes.

use crate::draft::Draft;
use crate::error::{Cause, Error, ErrorKind};
use crate::files::{self, Files};
use crate::{Level, Options};
use carve2d::Scalar;
use std::io;
use std::path::Path;

impl<T: Scalar> Level<T> {
    /// Loads a `.tmx`, `.ldtk` or `.svg` file, and the files that it names, from disk.
    ///
    /// ```no_run
    /// use carve2d_levels::{Level, Options};
    ///
    /// let level: Level = Level::load("assets/cave.tmx", &Options::new().layers(["Ground"]))?;
    /// # Ok::<(), carve2d_levels::Error>(())
    /// ```
    ///
    /// # Errors
    /// Any [`ErrorKind`].
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = files::read_from_disk(path).map_err(|it| files::io_cause(&it).in_file(path))?;
        Self::from_bytes(path, bytes, options, files::read_from_disk)
    }

    /// Loads a level without touching the disk. The extension of `path` gives the format.
    ///
    /// `resolver` gives the bytes of each tileset, template or level that the file names, and is
    /// never asked for an image. Its argument is relative to what `path` is relative to, with `..`
    /// resolved where it can be. A file can name any path, so check it if you do not trust the file.
    ///
    /// Where files come asynchronously, answer [`NotFound`](io::ErrorKind::NotFound), fetch the
    /// [missing file](Error::missing_file), and try again. Files are asked for before any geometry
    /// is made, so the failed tries are cheap.
    ///
    /// ```
    /// use carve2d_levels::{Level, Options};
    /// use std::{collections::HashMap, io::ErrorKind::NotFound, path::PathBuf};
    /// # #[cfg(feature = "tiled")] {
    /// # let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    /// #   <tileset firstgid="1" source="../rock.tsx"/></map>"#;
    /// # let fetch = |_| br#"<tileset tilewidth="8" tileheight="8" tilecount="1"/>"#.to_vec();
    ///
    /// let mut fetched = HashMap::<PathBuf, Vec<u8>>::new();
    /// let level: Level = loop {
    ///     let result = Level::from_bytes("maps/cave.tmx", map, &Options::new(), |path| {
    ///         fetched.get(path).cloned().ok_or(NotFound.into())
    ///     });
    ///     match result.as_ref().err().and_then(|error| error.missing_file()) {
    ///         Some(path) => fetched.insert(path.to_owned(), fetch(path.to_owned()) /* .await? */),
    ///         None => break result?,
    ///     };
    /// };
    /// assert!(fetched.keys().eq(["rock.tsx"]));
    /// # }
    /// # Ok::<(), carve2d_levels::Error>(())
    /// ```
    ///
    /// # Errors
    /// Any [`ErrorKind`].
    pub fn from_bytes(
        path: impl AsRef<Path>,
        bytes: impl AsRef<[u8]>,
        options: &Options,
        mut resolver: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let draft = read(path, bytes.as_ref(), options, &mut Files::new(&mut resolver))?;
        draft.build().map_err(|cause| cause.in_file(path))
    }
}

fn read<'a>(
    path: &Path,
    bytes: &[u8],
    options: &'a Options,
    files: &mut Files,
) -> Result<Draft<'a>, Error> {
    if !(options.scale > 0.0 && options.scale.is_finite()) {
        let message = format!("the scale must be positive and finite, and is {}", options.scale);
        return Err(Cause::new(ErrorKind::Options, message).in_file(path));
    }
    let reader = reader(path).map_err(|cause| cause.in_file(path))?;
    let text = files.decode(bytes).map_err(|cause| cause.in_file(path))?;
    let mut draft = Draft::new(options);
    reader(path, &text, files, &mut draft)?;
    Ok(draft)
}

type Reader = fn(&Path, &str, &mut Files, &mut Draft) -> Result<(), Error>;

fn reader(path: &Path) -> Result<Reader, Cause> {
    Err(Cause::unsupported(match files::extension(path).as_str() {
        #[cfg(feature = "tiled")]
        "tmx" => return Ok(crate::tiled::read),
        #[cfg(feature = "ldtk")]
        "ldtk" => return Ok(crate::ldtk::read),
        #[cfg(feature = "svg")]
        "svg" => return Ok(crate::svg::read),
        #[cfg(not(feature = "tiled"))]
        "tmx" => "this format needs the `tiled` feature of carve2d_levels".to_owned(),
        #[cfg(not(feature = "ldtk"))]
        "ldtk" => "this format needs the `ldtk` feature of carve2d_levels".to_owned(),
        #[cfg(not(feature = "svg"))]
        "svg" => "this format needs the `svg` feature of carve2d_levels".to_owned(),
        "tmj" => "Tiled's JSON format is not supported; save the map as .tmx".to_owned(),
        "ldtkl" => "this is one level of a project; load the .ldtk, and name the level".to_owned(),
        _ => "the name of a level must end in .tmx, .ldtk or .svg".to_owned(),
    }))
}
