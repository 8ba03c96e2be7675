//! Covering an area with triangles.

use super::tessellate::{Triangles, tessellate};
use super::{Boundary, Island, Mesh, half_edges};
use crate::Error;
use crate::arrangement::{Arrangement, Cuts, Input};
use crate::edge::{Curve, LabeledCurve, MAX_CHORDS};
use crate::math::float::max;
use crate::math::tolerance::{REL_TOL_F64, ROUNDING, tolerance};
use crate::math::{Scalar, Xy, check, wide_xy};
use crate::ray::Tag;
use alloc::vec::Vec;

impl<T: Scalar> Island<T> {
    /// Triangles whose sides stay within `accuracy` of the arcs.
    ///
    /// # Errors
    /// If the island is endless, the accuracy is negative or NaN, or it is so small that an arc would need over
    /// 4,096 chords. Zero asks for that many.
    pub fn triangles(&self, accuracy: T) -> Result<Mesh<T>, Error> {
        Mesh::of_islands(core::slice::from_ref(self), accuracy.widen())
    }
}

impl<T: Scalar> Boundary<T> {
    /// Triangles whose sides stay within `accuracy` of the arcs.
    ///
    /// # Errors
    /// As for [`Island::triangles`]. Intersect an endless solid with the view first.
    pub fn triangles(&self, accuracy: T) -> Result<Mesh<T>, Error> {
        Mesh::of_islands(self.islands(), accuracy.widen())
    }
}

impl<T: Scalar> Mesh<T> {
    fn of_islands(islands: &[Island<T>], accuracy: f64) -> Result<Self, Error> {
        if islands.iter().any(Island::is_endless) {
            return Err(Error::Endless);
        }
        let curves = || islands.iter().flat_map(Island::curves);
        if accuracy != f64::INFINITY && check::size("accuracy", accuracy)? > 0.0 {
            for curve in curves() {
                // An accuracy finer than the tolerance is raised to it.
                let accuracy = max(accuracy, tolerance(T::REL_TOL, curve.magnitude()));
                check::at_most(
                    "number of an arc's chords",
                    curve.chord_count(accuracy),
                    MAX_CHORDS,
                )?;
            }
        }
        Ok(Self::of_curves(curves(), accuracy))
    }

    /// A mesh for each material, in the order of the tags. The two that share a border have the same chords.
    pub(crate) fn of_each_material(labeled: &[LabeledCurve], accuracy: f64) -> Vec<(Tag, Self)> {
        let magnitude = Curve::bounds_of(labeled.iter().map(|edge| &edge.curve)).magnitude();
        let accuracy = max(ROUNDING * tolerance(T::REL_TOL, magnitude), accuracy);
        let mut sides = Vec::new();
        for edge in labeled {
            let chords = chords(&[edge.curve], accuracy, &T::round_pair);
            sides.extend(chords.into_iter().map(|curve| LabeledCurve { curve, ..*edge }));
        }
        let mesh = |sides: &[Curve]| (sides[0].tag, Self::of_curves(sides, accuracy));
        let mut meshes: Vec<_> =
            half_edges(&sides).chunk_by(|p, q| p.tag == q.tag).map(mesh).collect();
        meshes.retain(|(_, mesh)| !mesh.indices.is_empty());
        meshes
    }

    /// Covers the area inside closed curves, with chords that stay within `accuracy` of each arc.
    pub(crate) fn of_curves<'a>(
        curves: impl IntoIterator<Item = &'a Curve>,
        accuracy: f64,
    ) -> Self {
        let curves: Vec<_> = curves.into_iter().copied().collect();
        let round = |corner: Xy| wide_xy(T::narrow_point(corner));
        let (corners, indices) = cover(&curves, accuracy, T::REL_TOL, &round);
        Self { vertices: corners.into_iter().map(T::narrow_point).collect(), indices }
    }
}

/// Corners are rounded first, since rounding a thin triangle afterward could turn it over.
fn cover(curves: &[Curve], accuracy: f64, rel_tol: f64, round: &dyn Fn(Xy) -> Xy) -> Triangles {
    let magnitude = Curve::bounds_of(curves).magnitude();
    let mut snap = ROUNDING * tolerance(rel_tol, magnitude);
    // Finer chords would each be within the snap distance of many others.
    let mut sides = chords(curves, max(snap, accuracy), round);
    loop {
        if let Some(triangles) = tessellate(&sides) {
            return triangles;
        }
        // Where a solid is thinner than the accuracy, as at a cusp, the chords of its two sides cross.
        // Cutting them there and rounding bends them a little, perhaps across others, so each round merges
        // more. At the latest, all become one corner, which has no sides to cross.
        let arrangement = Arrangement::new(Input::of(&sides, snap, REL_TOL_F64));
        let pieces = arrangement.boundary(&|_, winding| (winding > 0).into(), Cuts::Kept, false);
        let pieces: Vec<_> = pieces.into_iter().map(|(piece, _)| piece).collect();
        sides = chords(&pieces, snap, round);
        snap *= 2.0;
    }
}

fn chords(curves: &[Curve], accuracy: f64, round: &dyn Fn(Xy) -> Xy) -> Vec<Curve> {
    let mut chords = Vec::new();
    let mut corners = Vec::new();
    for curve in curves {
        corners.clear();
        corners.extend(curve.flattened(accuracy).chain([curve.b]).map(round));
        corners.dedup();
        chords.extend(corners.array_windows().map(|&[a, b]| Curve::line(a, b, Tag::default())));
    }
    chords
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::xy;

    fn is_left_of([a, b]: [Xy; 2], point: Xy) -> bool {
        (b - a).cross(point - a) > 0.0
    }

    /// A loop through a small lattice crosses, touches and retraces itself, exactly or nearly.
    #[test]
    fn a_tangle_is_covered_once_wherever_it_winds_forward() {
        let mut state = 1_u64;
        let mut draw = |count: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            ((state >> 33) % count) as f64
        };
        for case in 0..3000 {
            let rotation =
                [Xy::X, Xy::from_angle(core::f64::consts::FRAC_PI_2), Xy::ASKEW][case % 3];
            let jitter = (case % 4) as f64 * REL_TOL_F64 / 4.0;
            let corner =
                |_| (xy(draw(6), draw(6)) + xy(draw(32), draw(32)) * jitter).turned(rotation);
            let ring: Vec<Xy> = (0..3 + case % 23).map(corner).collect();
            let sides: Vec<_> =
                (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]).collect();
            let curves: Vec<_> =
                sides.iter().map(|&[a, b]| Curve::line(a, b, Tag::default())).collect();
            let (corners, indices) = cover(&curves, 0.0, REL_TOL_F64, &|corner| corner);
            for _ in 0..20 {
                let point = (xy(draw(1 << 30), draw(1 << 30)) * (5.0 / f64::from(1 << 30)))
                    .turned(rotation);
                let crosses =
                    |[a, b]: [Xy; 2]| a.y <= point.y && point.y < b.y && is_left_of([a, b], point);
                let winding: i32 = sides
                    .iter()
                    .map(|&[a, b]| i32::from(crosses([a, b])) - i32::from(crosses([b, a])))
                    .sum();
                let holds = |triangle: &&[u32; 3]| {
                    let [a, b, c] = triangle.map(|at| corners[at as usize]);
                    [[a, b], [b, c], [c, a]].into_iter().all(|side| is_left_of(side, point))
                };
                let cover = indices.as_chunks().0.iter().filter(holds).count();
                assert_eq!(cover, usize::from(winding > 0), "{ring:?} at {point:?}");
            }
        }
    }
}
