//! The asset, and its loader.

use super::selection::Selection;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use carve2d_levels::{Level, Options, YAxis};
use std::collections::{BTreeSet, HashMap};
use std::io::ErrorKind::NotFound;
use std::{ops::Deref, path::Path, path::PathBuf, sync::Arc};

/// A [`Level`] from a Tiled, LDtk or SVG file. A [`LevelRoot`](crate::LevelRoot) spawns it.
///
/// `AssetServer::load` takes all that the file says is solid. To choose, use [`LoadLevel`](crate::LoadLevel).
/// Either way y points up, so a map hangs below its origin. With Bevy's `file_watcher` feature it is loaded again
/// when its file changes, or a tileset, template or level that the file names. If that fails, Bevy logs why and
/// the old level stays.
///
/// The loader's settings are [`Options`], for a `.meta` file. Bevy keeps one asset for each path, and ignores the
/// settings of every load after the first.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LevelAsset {
    level: Arc<Level>,
    pub(super) selection: Option<Selection>,
}

impl LevelAsset {
    pub(super) fn is_same_load(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level)
    }
}

impl Deref for LevelAsset {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.level
    }
}

impl From<Level> for LevelAsset {
    fn from(level: Level) -> Self {
        Self { level: Arc::new(level), selection: None }
    }
}

#[derive(TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = Options;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        options: &Options,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset, BevyError> {
        let path = context.path().clone();
        if *options != Options::default() {
            log::warn!(
                "{path} has settings, which every later load of it shares; `load_level` keeps them apart"
            );
        }
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut attempt = Attempt::new(path, bytes, options);
        loop {
            match attempt.read()? {
                Reading::Done(level) => return Ok((*level).into()),
                Reading::Needs(files) => {
                    for file in files {
                        attempt.supply(&file, context.read_asset_bytes(&file).await?);
                    }
                }
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &[
            #[cfg(feature = "tiled")]
            "tmx",
            #[cfg(feature = "tiled")]
            "tmj",
            #[cfg(feature = "tiled")]
            "world",
            #[cfg(feature = "ldtk")]
            "ldtk",
            #[cfg(feature = "svg")]
            "svg",
            #[cfg(feature = "svg")]
            "svgz",
        ]
    }
}

/// A level that is being read. The reader cannot wait, so it is tried again with each batch of files that it lacks.
pub(super) struct Attempt {
    path: AssetPath<'static>,
    bytes: Vec<u8>,
    options: Options,
    fetched: HashMap<PathBuf, Vec<u8>>,
}

pub(super) enum Reading {
    Done(Box<Level>),
    Needs(Vec<AssetPath<'static>>),
}

impl Attempt {
    pub fn new(path: AssetPath<'static>, bytes: Vec<u8>, options: &Options) -> Self {
        Self { path, bytes, options: options.clone().y_axis(YAxis::Up), fetched: HashMap::new() }
    }

    pub fn supply(&mut self, file: &AssetPath, bytes: Vec<u8>) {
        self.fetched.insert(file.path().to_owned(), bytes);
    }

    pub fn read(&self) -> Result<Reading, BevyError> {
        let mut missing = BTreeSet::new();
        let resolver = |file: &Path| {
            self.fetched.get(file).cloned().ok_or_else(|| {
                missing.insert(file.to_owned());
                NotFound.into()
            })
        };
        match Level::from_bytes(self.path.path(), &self.bytes, &self.options, resolver) {
            Ok(level) => return Ok(Reading::Done(Box::new(level))),
            Err(error) if missing.is_empty() => return Err(error.into()),
            Err(_) => {}
        }
        let mut files = Vec::new();
        for file in missing {
            let named =
                AssetPath::from_path_buf(file).with_source(self.path.source().clone_owned());
            // The asset server refuses such a path, but reading its bytes does not.
            if named.is_unapproved() && !self.path.is_unapproved() {
                return Err(format!("{named} is outside the folder of assets").into());
            }
            files.push(named);
        }
        Ok(Reading::Needs(files))
    }
}
