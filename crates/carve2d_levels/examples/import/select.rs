//! The `--select` argument.

use carve2d_levels::{Options, Paint, Tiles};
use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Select {
    pub layers: Vec<String>,
    layer: Option<String>,
    id: Option<String>,
    objects: Vec<String>,
    terrain_objects: Vec<String>,
    tiles_with: Option<Vec<String>>,
    colors: Option<Vec<String>>,
    depth: Option<i32>,
    tiles: Option<TileChoice>,
    world: Option<String>,
    level: Option<String>,
    values: Option<Values>,
    paint: Option<PaintChoice>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TileChoice {
    Shapes,
    Cells,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Values {
    Tiles,
    #[serde(untagged)]
    Numbers(Vec<u32>),
}

#[derive(Clone, Deserialize)]
enum PaintChoice {
    #[serde(rename = "fill")]
    Fill,
    #[serde(rename = "fill+stroke")]
    FillAndStroke,
}

impl Select {
    pub fn into_options(self) -> Options {
        let mut options =
            Options::new().objects(self.objects).terrain_objects(self.terrain_objects);
        let layers: Vec<_> = self.layers.into_iter().chain(self.layer).chain(self.id).collect();
        if !layers.is_empty() {
            options = options.layers(layers);
        }
        if let Some(names) = self.tiles_with {
            options = options.tiles_with(names);
        }
        if let Some(colors) = self.colors {
            options = options.colors(colors);
        }
        if let Some(depth) = self.depth {
            options = options.depth(depth);
        }
        if let Some(world) = self.world {
            options = options.world(world);
        }
        if let Some(level) = self.level.filter(|it| it != "*") {
            options = options.level(level);
        }
        if let Some(PaintChoice::FillAndStroke) = self.paint {
            options = options.paint(Paint::FillAndStroke);
        }
        match (self.values, self.tiles) {
            (Some(Values::Numbers(numbers)), _) => {
                options.values(numbers.iter().map(u32::to_string))
            }
            (Some(Values::Tiles), _) | (_, Some(TileChoice::Cells)) => options.tiles(Tiles::Whole),
            (None, Some(TileChoice::Shapes)) => options.tiles(Tiles::Shapes),
            (None, None) => options,
        }
    }
}
