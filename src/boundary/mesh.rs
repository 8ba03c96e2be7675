//! Triangles for drawing.

use super::{Island, Outline, Piece, Splitter};
use crate::edge::Curve;
use crate::math::tolerance::{GRAIN_F64, tolerance};
use crate::math::{Scalar, Xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use earcut::Earcut;
use nalgebra::Point2;

/// Triangles that cover an area. Each winds from +x toward +y.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh<T: Scalar = f32> {
    /// The corners.
    pub vertices: Vec<Point2<T>>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
}

impl<T: Scalar> Mesh<T> {
    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [Point2<T>; 3]> {
        self.indices
            .as_chunks()
            .0
            .iter()
            .map(|corners: &[u32; 3]| corners.map(|at| self.vertices[at as usize]))
    }

    /// Covers islands that are not endless, with chords that stay within `error` of each arc.
    pub(crate) fn of_islands<'a>(
        islands: impl IntoIterator<Item = &'a Island<T>>,
        error: f64,
    ) -> Self {
        let (mut mesh, mut earcut) = (Self::default(), Earcut::new());
        for island in islands {
            let rings: Vec<Vec<Xy>> =
                island.loops().map(|ring| ring.flattened(error).collect()).collect();
            match untangled(&rings) {
                None => mesh.cover(&rings, &mut earcut),
                Some(polygons) => polygons.iter().for_each(|rings| mesh.cover(rings, &mut earcut)),
            }
        }
        mesh
    }

    /// Adds a polygon, given as its outer ring and then its holes.
    fn cover(&mut self, rings: &[Vec<Xy>], earcut: &mut Earcut<f64>) {
        let (points, mut indices) = (rings.concat(), Vec::<u32>::new());
        let ends = rings.iter().scan(0, |end, ring| {
            *end += ring.len() as u32;
            Some(*end)
        });
        let holes: Vec<u32> = ends.take(rings.len().saturating_sub(1)).collect();
        earcut.earcut(points.iter().map(|point| point.to_array()), &holes, &mut indices);
        // All triangles wind alike, so their sum tells how, even if some have no area.
        let triangles = indices.as_chunks().0;
        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| points[at as usize]);
            (b - a).cross(c - a)
        };
        let (is_reversed, base) =
            (triangles.iter().map(area).sum::<f64>() < 0.0, self.vertices.len() as u32);
        let wound = |&[a, b, c]: &[u32; 3]| if is_reversed { [a, c, b] } else { [a, b, c] };
        self.indices.extend(triangles.iter().flat_map(wound).map(|at| base + at));
        self.vertices.extend(points.into_iter().map(T::narrow_point));
    }
}

/// Where a solid is thinner than the error, as at a cusp, the chords of its two sides cross, and
/// ear clipping goes wrong. This gives the polygons that are left, or `None` if no chords meet.
fn untangled(rings: &[Vec<Xy>]) -> Option<Vec<Vec<Vec<Xy>>>> {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let sides: Vec<_> =
        sides.filter(|(a, b)| a != b).map(|(&a, &b)| Curve::line(a, b, Tag::default())).collect();
    let snap = tolerance(GRAIN_F64, Curve::bounds_of(&sides).magnitude());
    let splitter =
        Some(Splitter::among(&sides, snap, GRAIN_F64, |_| true)).filter(|it| !it.is_idle())?;
    let mut pieces = Vec::new();
    Piece::stacks(&mut splitter.pieces(), snap, |stack| pieces.extend(stack.old));
    let tangle = Outline::of_curves(pieces, false, GRAIN_F64);
    let kept = (0..)
        .zip(tangle.curves())
        .filter(|&(at, _)| tangle.faces_the_open(at))
        .map(|(_, side)| *side);
    let corners = |ring: Vec<Curve>| ring.iter().map(|side| side.a).collect();
    let islands = Outline::of_curves(kept.collect(), false, GRAIN_F64).islands().into_iter();
    Some(
        islands
            .map(|island| island.outer.into_iter().chain(island.holes).map(corners).collect())
            .collect(),
    )
}
