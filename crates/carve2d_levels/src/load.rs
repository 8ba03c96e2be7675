//! The way in: picks a file's format, and builds what it describes.

use crate::draft::Draft;
use crate::error::{Cause, Error, ErrorKind};
use crate::files::{self, Files};
use crate::{Level, Options};
use carve2d::Scalar;
use std::io;
use std::path::Path;

impl<T: Scalar> Level<T> {
    /// Loads a Tiled map or world, an LDtk project or an SVG drawing, and the files that it names, from disk.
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
        let bytes = files::read_from_disk(path)
            .map_err(|error| files::io_cause(&error).into_error(path))?;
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
    /// is made, so a failed try costs only the parsing. All the levels of a world are asked for in one try.
    ///
    /// ```
    /// use carve2d_levels::{Level, Options};
    /// use std::{collections::HashMap, io::ErrorKind::NotFound, path::PathBuf};
    /// # #[cfg(feature = "tiled")] {
    /// # let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    /// #   <tileset firstgid="1" source="../rock.tsx"/>
    /// #   <layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    /// # let fetch = |_| br#"<tileset tilewidth="8" tileheight="8" tilecount="1"/>"#.to_vec();
    ///
    /// let mut fetched = HashMap::<PathBuf, Vec<u8>>::new();
    /// let level: Level = loop {
    ///     let result = Level::from_bytes("maps/cave.tmx", map, &Options::new().layers(["Ground"]), |path| {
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
        let draft = read(path, bytes.as_ref(), options, &mut Files::new(&mut resolver));
        draft.and_then(Draft::build).map_err(|cause| cause.into_error(path))
    }
}

fn read<'a>(
    path: &Path,
    bytes: &[u8],
    options: &'a Options,
    files: &mut Files,
) -> Result<Draft<'a>, Cause> {
    if !(options.scale > 0.0 && options.scale.is_finite()) {
        let message = format!("the scale must be positive and finite, and is {}", options.scale);
        return Err(Cause::new(ErrorKind::Options, message));
    }
    let mut draft = Draft::new(options);
    match files::extension(path).as_str() {
        #[cfg(feature = "ldtk")]
        "json" if crate::ldtk::is_project(&files::decode(bytes)?) => {
            crate::ldtk::read(path, &files.decode(bytes)?, files, &mut draft)
        }
        #[cfg(feature = "ldtk")]
        "ldtk" => crate::ldtk::read(path, &files.decode(bytes)?, files, &mut draft),
        #[cfg(feature = "tiled")]
        "tmx" | "tmj" | "json" | "world" => {
            crate::tiled::read(path, &files.decode(bytes)?, files, &mut draft)
        }
        #[cfg(feature = "svg")]
        "svg" => crate::svg::read(bytes, files, &mut draft),
        #[cfg(feature = "svg")]
        "svgz" => crate::svg::read(&crate::svg::unpacked(bytes)?, files, &mut draft),
        "ldtkl" => Err(Cause::unsupported("this is one level; load the .ldtk, and name the level")),
        _ => Err(Cause::unsupported(
            "the name of a level must end in .tmx, .tmj, .json or .world (with the feature \
             `tiled`), .ldtk or .json (`ldtk`), or .svg or .svgz (`svg`)",
        )),
    }?;
    Ok(draft)
}
