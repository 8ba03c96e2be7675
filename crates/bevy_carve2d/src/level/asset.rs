//! The asset, and its loader.

use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use carve2d_levels::{Level, Options, YAxis};
use std::collections::HashMap;
use std::io::ErrorKind::NotFound;
use std::{ops::Deref, path::PathBuf, sync::Arc};

/// A [`Level`] from a Tiled, LDtk or SVG file. A [`LevelRoot`](crate::LevelRoot) spawns it.
///
/// The loader's settings are [`Options`], except that y always points up, so a map hangs below its
/// origin. With Bevy's `file_watcher` feature it is loaded again when its file changes, or a tileset,
/// template or level that the file names. If that fails, Bevy logs why and the old level stays.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::{LevelAsset, carve2d_levels::Options};
///
/// fn load(assets: &AssetServer) -> Handle<LevelAsset> {
///     let settings = |options: &mut Options| *options = Options::new().layers(["Ground"]);
///     assets.load_builder().with_settings(settings).load("cave.tmx")
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LevelAsset(Arc<Level>);

impl LevelAsset {
    pub(super) fn is_same_load(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for LevelAsset {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.0
    }
}

impl From<Level> for LevelAsset {
    fn from(level: Level) -> Self {
        Self(Arc::new(level))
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
        let (path, options) = (context.path().clone(), options.clone().y_axis(YAxis::Up));
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;

        // The resolver cannot wait, so each file that it lacks is fetched for another try.
        let mut fetched = HashMap::<PathBuf, Vec<u8>>::new();
        loop {
            let resolver = |file: &_| fetched.get(file).cloned().ok_or(NotFound.into());
            let error = match Level::from_bytes(path.path(), &bytes, &options, resolver) {
                Ok(level) => return Ok(level.into()),
                Err(error) => error,
            };
            let Some(file) = error.missing_file() else { return Err(error.into()) };
            let named = AssetPath::from_path(file).with_source(path.source().clone_owned());
            // The asset server refuses such a path, but reading its bytes does not.
            if named.is_unapproved() && !path.is_unapproved() {
                return Err(format!("{named} is outside the folder of assets").into());
            }
            fetched.insert(file.to_owned(), context.read_asset_bytes(named).await?);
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
