//! Following the edges of any geometry, for code that keeps something worked out from them.

use super::Geometry;
use crate::Error;
use crate::edge::{Curve, Edge};
use crate::math::{Bounds, Scalar};
use crate::world::EdgeTracker;
use alloc::vec::Vec;
use core::fmt;

/// Tells which edges of a shape, a terrain, a scene or a view have changed, as a path finder must know.
///
/// The cost follows the changes. It is that of all the edges the first time, for a clone or any other
/// geometry, and on every call for a view with a [closure](crate::Scene::filter).
///
/// ```
/// use carve2d::{EdgeWatch, prelude::*};
///
/// let mut land: Terrain = Terrain::new(Rect::from_size([100.0, 100.0])?)?;
/// let mut watch = EdgeWatch::new();
/// assert_eq!(watch.update(&land)?[0].edges.len(), 4);
/// assert!(watch.update(&land)?.is_empty());
///
/// land.carve(Circle::from_radius(5.0)?)?;
/// assert_eq!(watch.update(&land)?[0].edges[0].edge.arc().unwrap().radius, 5.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct EdgeWatch {
    tracker: EdgeTracker,
}

/// A box in which something has changed, and all the edges whose bounds now lie wholly within it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChangedEdges {
    /// The box, which may be endless.
    pub bounds: Bounds<f64>,
    /// The edges, in no order. One may come more than once.
    pub edges: Vec<PlacedEdge>,
}

/// An edge in the world, as exactly as the crate has it, whatever the scalar of its solid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlacedEdge {
    /// The edge.
    pub edge: Edge<f64>,
    /// The box round it.
    pub bounds: Bounds<f64>,
    /// The [tolerance](crate#tolerance) of its body.
    pub tolerance: f64,
}

impl EdgeWatch {
    /// A watch that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// What has changed since the last update. A closure is asked about each edge once, at its middle and
    /// from outside.
    ///
    /// # Errors
    /// For a shape that has no [boundary](crate::Shape::boundary).
    pub fn update<T: Scalar>(
        &mut self,
        geometry: &impl Geometry<T>,
    ) -> Result<Vec<ChangedEdges>, Error> {
        let changes = self.tracker.update(&geometry.world(), geometry.terrain_data())?;
        let placed = |(curve, tolerance): (Curve, f64)| PlacedEdge {
            edge: Edge::wrap(curve),
            bounds: Bounds::rounded_out(curve.bounds()),
            tolerance,
        };
        let changes = changes.into_iter().map(|(bounds, curves)| ChangedEdges {
            bounds: Bounds::rounded_out(bounds),
            edges: curves.into_iter().map(placed).collect(),
        });
        Ok(changes.collect())
    }
}

impl fmt::Debug for EdgeWatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EdgeWatch").finish_non_exhaustive()
    }
}
