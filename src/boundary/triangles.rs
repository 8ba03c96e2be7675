//! Covering an area with triangles.

use super::{Boundary, Island, Mesh, Outline, Piece, Splitter};
use crate::Error;
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::{GRAIN_F64, tolerance};
use crate::math::{Arrange, Scalar, Xy, xy};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};
use spade::{
    ConstrainedDelaunayTriangulation, HierarchyHintGenerator, Triangulation, mitigate_underflow,
};

type Delaunay =
    ConstrainedDelaunayTriangulation<spade::Point2<f64>, (), (), (), HierarchyHintGenerator<f64>>;

impl<T: Scalar> Island<T> {
    /// Triangles whose sides stay within `error` of the arcs.
    ///
    /// # Errors
    /// If the island is endless.
    pub fn triangles(&self, error: T) -> Result<Mesh<T>, Error> {
        if self.is_endless() {
            Err(Error::Endless)
        } else {
            Ok(Mesh::of_curves(self.curves(), error.widen()))
        }
    }
}

impl<T: Scalar> Boundary<T> {
    /// Triangles whose sides stay within `error` of the arcs.
    ///
    /// # Errors
    /// If the solid is endless. Intersect it with the view first.
    pub fn triangles(&self, error: T) -> Result<Mesh<T>, Error> {
        let is_endless = self.islands().iter().any(Island::is_endless);
        if is_endless {
            Err(Error::Endless)
        } else {
            Ok(Mesh::of_curves(self.islands().iter().flat_map(Island::curves), error.widen()))
        }
    }
}

impl<T: Scalar> Mesh<T> {
    /// Covers the area inside closed curves, with chords that stay within `error` of each arc.
    pub(crate) fn of_curves<'a>(curves: impl IntoIterator<Item = &'a Curve>, error: f64) -> Self {
        let (corners, indices) = cover(&curves.into_iter().copied().collect::<Vec<_>>(), error);
        Self { vertices: corners.into_iter().map(T::narrow_point).collect(), indices }
    }
}

fn cover(curves: &[Curve], error: f64) -> (Vec<Xy>, Vec<u32>) {
    let snap = tolerance(GRAIN_F64, Curve::bounds_of(curves).magnitude());
    // Finer chords would each be within the snap distance of many others.
    triangulate(&untangled(chords(curves, max(snap, error)), snap))
}

fn chords(curves: &[Curve], error: f64) -> Vec<Curve> {
    let (mut chords, mut corners) = (Vec::new(), Vec::new());
    for curve in curves {
        corners.clear();
        corners.extend(curve.flattened(error).chain([curve.b]));
        corners.dedup();
        chords.extend(corners.array_windows().map(|&[a, b]| Curve::line(a, b, Tag::default())));
    }
    chords
}

/// Where a solid is thinner than the error, as at a cusp, the chords of its two sides cross. This
/// cuts them there, and keeps what has the open air on one side.
fn untangled(sides: Vec<Curve>, snap: f64) -> Outline {
    let outline = |sides: Vec<Curve>| {
        let magnitude = sides.iter().map(Curve::magnitude).fold(0.0, max);
        Outline::new(sides, false, GRAIN_F64, magnitude)
    };
    let splitter = Splitter::among(&sides, snap, GRAIN_F64, |_| true);
    if splitter.is_idle() {
        return outline(sides);
    }
    let mut pieces = Vec::new();
    Piece::stacks(&mut splitter.pieces(), snap, &mut |stack| pieces.extend(stack.old));
    let tangle = outline(pieces);
    let kept = (0..).zip(tangle.curves()).filter(|&(at, _)| tangle.faces_the_open(at));
    outline(kept.map(|(_, side)| *side).collect())
}

/// The triangles of a constrained Delaunay triangulation that are inside. Every corner of the
/// outline is a corner of its triangles, so meshes that share a side have no crack along it.
fn triangulate(outline: &Outline) -> (Vec<Xy>, Vec<u32>) {
    let mut corners: Vec<Xy> = outline.curves().iter().flat_map(|side| [side.a, side.b]).collect();
    corners.arrange_by(|p, q| p.order(*q));
    corners.dedup();
    let place = |end: Xy| corners.partition_point(|corner| corner.order(end).is_lt());
    let mut sides: Vec<_> =
        outline.curves().iter().map(|side| [place(side.a), place(side.b)]).collect();
    sides.arrange();
    // From coarse to fine. In their own order, the points of one circle would take quadratic time.
    let mut order: Vec<u32> = (0..corners.len() as u32).collect();
    order.arrange_by(|p, q| p.reverse_bits().cmp(&q.reverse_bits()));
    let (mut triangulation, mut handles) = (Delaunay::default(), vec![None; corners.len()]);
    for at in order.into_iter().map(|at| at as usize) {
        handles[at] = triangulation.insert(mitigate_underflow(corners[at].to_array().into())).ok();
    }
    for (from, to) in sides.into_iter().filter_map(|[from, to]| handles[from].zip(handles[to])) {
        if from != to {
            triangulation.try_add_constraint(from, to);
        }
    }
    let corners: Vec<Xy> = triangulation
        .vertices()
        .map(|vertex| xy(vertex.position().x, vertex.position().y))
        .collect();
    let faces =
        triangulation.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index()));
    let inside =
        faces.filter(|&[a, b, c]| outline.holds((corners[a] + corners[b] + corners[c]) / 3.0));
    let indices = inside.flatten().map(|at| at as u32).collect();
    (corners, indices)
}
