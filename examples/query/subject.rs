//! What a request asks about, and the queries that change it.

use crate::{Fallible, Number};
use carve2d::{Boundary, Error, Pairs, Pose, Rect, Scene, Shape, Terrain};
use serde::Deserialize;
use serde_json::Value;

#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Subject<T: Number> {
    Shape(Shape<T>),
    Terrain(Terrain<T>),
    /// Each body's data is its number. The shapes are as they were written, if any is to be placed.
    Scene {
        scene: Scene<usize, T>,
        written: Value,
    },
}

impl<T: Number> Subject<T> {
    pub fn scene(shapes: Vec<Shape<T>>, written: &Value) -> Self {
        Self::Scene { scene: shapes.into_iter().zip(0..).collect(), written: written.clone() }
    }

    pub fn boundary(&self) -> Result<Boundary<T>, Error> {
        match self {
            Self::Shape(shape) => shape.boundary(),
            Self::Terrain(terrain) => Ok(terrain.boundary()),
            Self::Scene { scene, .. } => {
                Shape::union(scene.iter().filter_map(|(id, _)| scene.shape(id))).boundary()
            }
        }
    }

    pub fn pairs(&self, margin: T) -> Result<Vec<[usize; 2]>, Error> {
        let Self::Scene { scene, .. } = self else { return Ok(Vec::new()) };
        let mut pairs = Pairs::new().within(margin)?;
        Ok(pairs.update(scene).iter().map(|&(a, b)| [scene[a], scene[b]]).collect())
    }

    /// A shape becomes a terrain for it.
    pub fn carve(&mut self, brush: &Shape<T>) -> Fallible<()> {
        if let Self::Shape(shape) = self {
            *self = Self::Terrain(Terrain::new(&*shape)?);
        }
        let Self::Terrain(terrain) = self else { return Err("`carve` needs a `shape`".into()) };
        terrain.carve(brush)?;
        Ok(())
    }

    pub fn place(&mut self, body: usize, pose: Pose<T>) -> Fallible<()> {
        let Self::Scene { scene, written } = self else {
            return Err("`place` needs a `scene`".into());
        };
        let half_size = <[T; 2]>::deserialize(&written[body]["rect"]["half_extents"]);
        let half_size = half_size.map_err(|_| format!("body {body} is not a rect"))?;
        let (id, _) = scene.iter().nth(body).ok_or(Error::NoSuchBody)?;
        Ok(scene.set_shape(id, Shape::from(Rect::from_half_size(half_size)?).placed(pose))?)
    }
}
