//! The things of a level that are not terrain.

use crate::Properties;
use carve2d::nalgebra::Point2;
use carve2d::{Body, Pose, Scalar, Shape};

/// A Tiled object, an LDtk entity, or an SVG shape that was [asked for](crate::Options::objects).
///
/// Its shapes and points are in its own space, and its [pose](Self::pose) puts them in the level.
#[derive(Clone, Debug)]
pub struct Object<T: Scalar = f32> {
    pub(crate) about: About,
    pub(crate) pose: Pose<T>,
    pub(crate) area: Option<Shape<T>>,
    pub(crate) walls: Option<Shape<T>>,
    pub(crate) points: Vec<Point2<T>>,
}

/// All of an object but its geometry.
#[derive(Clone, Debug)]
pub(crate) struct About {
    pub id: String,
    pub name: String,
    pub class: String,
    pub layer: String,
    pub properties: Properties,
    pub is_solid: bool,
}

impl<T: Scalar> Object<T> {
    /// What [references](crate::Value::Object) call it: Tiled's number, LDtk's `iid` or SVG's `id`.
    pub fn id(&self) -> &str {
        &self.about.id
    }

    /// Its name, which may be empty. In LDtk it is the entity's identifier, and in SVG the editor's
    /// label or else the `id`.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// Its class, or else its tile's, which may be empty. In LDtk it is the entity's identifier.
    pub fn class(&self) -> &str {
        &self.about.class
    }

    /// The name of its layer, or in SVG of the nearest group that has one.
    pub fn layer(&self) -> &str {
        &self.about.layer
    }

    /// Its properties or fields, with those that it inherits from a template or a tile.
    pub fn properties(&self) -> &Properties {
        &self.about.properties
    }

    /// Whether it is on one of the [layers](crate::Options::layers) that were named. If none were, whether it
    /// is a tile with collision shapes.
    pub fn is_solid(&self) -> bool {
        self.about.is_solid
    }

    /// Its position and angle, with no scale or mirror. The position is Tiled's `x` and `y`,
    /// LDtk's pivot, or in SVG the centre of the box round the shape's nodes.
    pub fn pose(&self) -> Pose<T> {
        self.pose
    }

    /// Its solid area. A point, a text or a polyline has none.
    pub fn area(&self) -> Option<&Shape<T>> {
        self.area.as_ref()
    }

    /// Its lines, as [walls](carve2d::Path::walls).
    pub fn walls(&self) -> Option<&Shape<T>> {
        self.walls.as_ref()
    }

    /// Its area and its walls together, if it has either.
    pub fn shape(&self) -> Option<Shape<T>> {
        match (&self.area, &self.walls) {
            (Some(area), Some(walls)) => Some(area | walls),
            (area, walls) => area.as_ref().or(walls.as_ref()).cloned(),
        }
    }

    /// Its shape in its pose, ready for a [`Scene`](carve2d::Scene).
    pub fn body(&self) -> Option<Body<T>> {
        self.shape().map(|shape| Body::new(shape).with_pose(self.pose))
    }

    /// The points of a polyline or a polygon, or the nodes of an SVG shape, in order: the route of
    /// a lift, say. Other objects have none.
    pub fn points(&self) -> &[Point2<T>] {
        &self.points
    }
}
