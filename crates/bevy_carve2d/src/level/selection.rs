//! Levels that are loaded with options, each an asset of its own.

use super::asset::{Attempt, LevelAsset, Reading};
use bevy_app::prelude::*;
use bevy_asset::io::Reader;
use bevy_asset::{
    AssetLoader, AssetPath, AssetServerMode, AssetTrackingSystems, LoadContext, prelude::*,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use carve2d_levels::Options;
use std::{convert::Infallible, io};

/// Loads a part of a file: one level of a project, some layers, or the ladders apart from the walls.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::{carve2d_levels::Options, prelude::*};
///
/// fn descend(mut root: Single<&mut LevelRoot>, assets: Res<AssetServer>) {
///     root.0 = assets.load_level("world.ldtk", Options::new().level("Cellar"));
/// }
/// # App::new().add_systems(Update, descend);
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait LoadLevel: Sealed {
    /// Starts to load a new asset, whatever else has been loaded from the file. It follows the file as
    /// any [`LevelAsset`] does, once it has loaded.
    #[must_use]
    fn load_level<'a>(
        &self,
        path: impl Into<AssetPath<'a>>,
        options: Options,
    ) -> Handle<LevelAsset>;
}

trait Sealed {}

impl Sealed for AssetServer {}

impl LoadLevel for AssetServer {
    fn load_level<'a>(
        &self,
        path: impl Into<AssetPath<'a>>,
        options: Options,
    ) -> Handle<LevelAsset> {
        let path = path.into().into_owned();
        let server = self.clone();
        self.add_async(async move {
            let level = read(&server, path.clone(), options).await;
            level.map_err(|error| io::Error::other(format!("{path}: {error}")))
        })
    }
}

/// What a level was loaded from.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    path: AssetPath<'static>,
    options: Options,
    files: Vec<Handle<WatchedFile>>,
}

/// Stands for a file, so that Bevy says when it has changed.
#[derive(Asset, TypePath)]
struct WatchedFile;

#[derive(TypePath)]
struct WatchedFileLoader;

impl AssetLoader for WatchedFileLoader {
    type Asset = WatchedFile;
    type Settings = ();
    type Error = Infallible;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<WatchedFile, Infallible> {
        Ok(WatchedFile)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<WatchedFile>().register_asset_loader(WatchedFileLoader).add_systems(
        PreUpdate,
        reload.after(AssetTrackingSystems).before(super::spawn::spawn_levels),
    );
}

async fn read(
    server: &AssetServer,
    path: AssetPath<'static>,
    options: Options,
) -> Result<LevelAsset> {
    if path.is_unapproved() {
        return Err("it is outside the folder of assets".into());
    }
    let mut files = Vec::new();
    let mut attempt = Attempt::new(path.clone(), fetch(server, &path, &mut files).await?, &options);
    loop {
        match attempt.read()? {
            Reading::Done(level) => {
                let mut asset = LevelAsset::from(*level);
                asset.selection = Some(Selection { path, options, files });
                return Ok(asset);
            }
            Reading::Needs(missing) => {
                for file in missing {
                    attempt.supply(&file, fetch(server, &file, &mut files).await?);
                }
            }
        }
    }
}

async fn fetch(
    server: &AssetServer,
    path: &AssetPath<'static>,
    watched: &mut Vec<Handle<WatchedFile>>,
) -> Result<Vec<u8>> {
    if server.watching_for_changes() {
        watched.push(server.load(path));
    }
    let source = server.get_source(path.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut bytes = Vec::new();
    reader.read(path.path()).await?.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Loads anew the levels whose files have changed, and puts each in the place of the old when it is ready.
fn reload(
    mut changes: MessageReader<AssetEvent<WatchedFile>>,
    mut pending: Local<Vec<(AssetId<LevelAsset>, Handle<LevelAsset>)>>,
    mut levels: ResMut<Assets<LevelAsset>>,
    server: Res<AssetServer>,
) {
    pending.retain(|(old, new)| {
        let Some(level) = levels.remove(new) else { return !server.load_state(new).is_failed() };
        if let Some(mut old) = levels.get_mut(*old) {
            *old = level;
        }
        false
    });
    for change in changes.read() {
        let &AssetEvent::Modified { id: file } = change else { continue };
        for (id, level) in levels.iter() {
            let Some(Selection { path, options, files }) = &level.selection else { continue };
            if files.iter().any(|watched| watched.id() == file) {
                pending.retain(|(old, _)| *old != id);
                pending.push((id, server.load_level(path, options.clone())));
            }
        }
    }
}
