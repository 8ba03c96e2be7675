//! The boundary of a solid as the game sees it: islands, their loops, and their measures.

use super::Outline;
use super::loops::Rings;
use super::measure::area_and_centroid;
use crate::edge::{Curve, Edge, LabeledCurve, Material};
use crate::math::{Aabb, Bounds, Scalar, Xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use nalgebra::Point2;

/// Edges that follow each other round a solid or a hole.
///
/// A loop may touch itself at a vertex. One with [endless](Edge::is_endless) edges closes at
/// infinity.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop<T: Scalar = f32> {
    edges: Vec<Edge<T>>,
}

impl<T: Scalar> Loop<T> {
    /// The edges, in order.
    pub fn edges(&self) -> &[Edge<T>] {
        &self.edges
    }

    /// The area inside: positive for an outer loop, and negative for a hole.
    pub fn signed_area(&self) -> T {
        T::narrow(area_and_centroid(self.curves()).0)
    }

    /// The length of all edges.
    pub fn perimeter(&self) -> T {
        perimeter(self.curves())
    }

    /// Corners whose chords stay within `accuracy` of the loop. The first is not repeated at the end.
    pub fn polyline(&self, accuracy: T) -> Vec<Point2<T>> {
        self.flattened(accuracy.widen()).map(T::narrow_point).collect()
    }

    fn flattened(&self, accuracy: f64) -> impl Iterator<Item = Xy> {
        self.curves().flat_map(move |curve| {
            curve.flattened(accuracy).chain(curve.b.is_far().then_some(curve.b))
        })
    }

    pub(crate) fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.edges.iter().map(|edge| &edge.curve)
    }

    fn new(curves: Vec<Curve>) -> Self {
        Self { edges: curves.into_iter().map(Edge::wrap).collect() }
    }
}

/// One connected solid: an outer loop and its holes. Solids that touch only at points are
/// separate islands. `Shape::from(&island)` makes a shape of it, which keeps a terrain's materials.
#[derive(Clone, Debug, PartialEq)]
pub struct Island<T: Scalar = f32> {
    outer: Option<Loop<T>>,
    holes: Vec<Loop<T>>,
    /// The magnitude of the solid that it came from, which its edges were rounded to.
    magnitude: f64,
    /// See [`Outline::far`].
    far: Material,
    /// Its edges and its borders, if it came from an area of several materials.
    labeled: Vec<LabeledCurve>,
}

impl<T: Scalar> Island<T> {
    /// The outer loop. There is none if the solid is endless all round.
    pub fn outer(&self) -> Option<&Loop<T>> {
        self.outer.as_ref()
    }

    /// The loops round the holes.
    pub fn holes(&self) -> &[Loop<T>] {
        &self.holes
    }

    /// The outer loop, then the holes.
    pub fn loops(&self) -> impl Iterator<Item = &Loop<T>> {
        self.outer.iter().chain(&self.holes)
    }

    /// Whether the island goes on for ever.
    pub fn is_endless(&self) -> bool {
        self.outer.as_ref().is_none_or(|outer| outer.curves().any(Curve::is_endless))
    }

    /// The area, which is infinite if the island is endless.
    pub fn area(&self) -> T {
        T::narrow(measure([self]).0)
    }

    /// The length of all loops.
    pub fn perimeter(&self) -> T {
        perimeter(self.curves())
    }

    /// The centre of mass, unless the island is endless.
    pub fn centroid(&self) -> Option<Point2<T>> {
        measure([self]).1.map(T::narrow_point)
    }

    /// The box around the island.
    pub fn bounds(&self) -> Bounds<T> {
        let around = || Curve::bounds_of(self.curves());
        Bounds::rounded_out(if self.is_endless() { Aabb::EVERYTHING } else { around() })
    }

    /// Each [material](crate#materials) that it has, and its area, in the order of the tags.
    pub fn materials(&self) -> Vec<(Tag, T)> {
        self.outline().areas().into_iter().map(|(tag, area)| (tag, T::narrow(area))).collect()
    }

    /// Whether any of its materials passes a test, if it came from a terrain.
    pub(crate) fn has_material(&self, passes: &dyn Fn(Tag) -> bool) -> bool {
        if self.labeled.is_empty() {
            return self.curves().next().map(|curve| curve.tag).or(self.far).is_some_and(passes);
        }
        self.labeled.iter().flat_map(LabeledCurve::sides).flatten().any(passes)
    }

    pub(crate) fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.loops().flat_map(Loop::curves)
    }

    pub(crate) fn outline(&self) -> Outline {
        if self.labeled.is_empty() && self.curves().next().is_some() {
            let curves = self.curves().copied().collect();
            return Outline::new(curves, self.far.is_some(), T::REL_TOL, self.magnitude);
        }
        Outline::of_labeled(self.labeled.clone(), self.far, T::REL_TOL, self.magnitude)
    }
}

/// The boundary of a solid, as segments and true arcs.
///
/// ```
/// use carve2d::prelude::*;
///
/// let washer: Shape<f64> = Rect::from_size([4.0, 4.0])? - Circle::new([0.0, 0.0], 1.0)?;
/// let boundary = washer.boundary()?;
/// approx::assert_relative_eq!(boundary.area(), 16.0 - std::f64::consts::PI);
/// let hole = &boundary.islands()[0].holes()[0];
/// assert_eq!(hole.edges()[0].arc().unwrap().radius, 1.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Boundary<T: Scalar = f32> {
    islands: Vec<Island<T>>,
    walls: Vec<Edge<T>>,
}

impl<T: Scalar> Boundary<T> {
    pub(crate) fn new(outline: &Outline) -> Self {
        let (islands, island_of) = outline.islands();
        let labeled = outline.labeled_islands(&islands, &island_of);
        let island = |(rings, labeled): (Rings, Vec<LabeledCurve>)| Island {
            outer: rings.outer.map(Loop::new),
            holes: rings.holes.into_iter().map(Loop::new).collect(),
            magnitude: outline.magnitude,
            far: rings.at_infinity.then(|| outline.far_tag()),
            labeled,
        };
        let walls =
            outline.curves().iter().filter(|curve| curve.is_wall()).map(|&curve| Edge::wrap(curve));
        Self {
            islands: islands.into_iter().zip(labeled).map(island).collect(),
            walls: walls.collect(),
        }
    }

    /// The separate solids.
    pub fn islands(&self) -> &[Island<T>] {
        &self.islands
    }

    /// The loops of all islands.
    pub fn loops(&self) -> impl Iterator<Item = &Loop<T>> {
        self.islands.iter().flat_map(Island::loops)
    }

    /// The edges of all loops, and then the walls.
    pub fn edges(&self) -> impl Iterator<Item = &Edge<T>> {
        self.loops().flat_map(Loop::edges).chain(&self.walls)
    }

    /// What is left of the shape's [segments](crate::Segment). They bound no area, and are in no loop.
    pub fn walls(&self) -> &[Edge<T>] {
        &self.walls
    }

    /// The area, which is infinite if the solid is endless.
    pub fn area(&self) -> T {
        T::narrow(measure(&self.islands).0)
    }

    /// The length of all loops.
    pub fn perimeter(&self) -> T {
        perimeter(self.islands.iter().flat_map(Island::curves))
    }

    /// The centre of mass, unless the solid is empty or endless.
    pub fn centroid(&self) -> Option<Point2<T>> {
        measure(&self.islands).1.map(T::narrow_point)
    }

    pub(crate) fn into_islands(self) -> Vec<Island<T>> {
        self.islands
    }
}

fn perimeter<'a, T: Scalar>(curves: impl Iterator<Item = &'a Curve>) -> T {
    T::narrow(curves.map(Curve::length).sum())
}

fn measure<'a, T: Scalar>(
    islands: impl IntoIterator<Item = &'a Island<T>> + Clone,
) -> (f64, Option<Xy>) {
    if islands.clone().into_iter().any(Island::is_endless) {
        return (f64::INFINITY, None);
    }
    area_and_centroid(islands.into_iter().flat_map(Island::curves))
}
