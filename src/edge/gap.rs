//! The shortest way between two curves.

use super::Curve;
use crate::math::Xy;

impl Curve {
    /// The nearest points of two curves that do not cross: one on this, and one on the other.
    pub(crate) fn nearest_pair(&self, other: &Self) -> [Xy; 2] {
        let from_this = self.nearest_candidates(other).map(|point| [point, other.closest(point)]);
        let from_other = other.nearest_candidates(self).map(|point| [self.closest(point), point]);
        let length = |[p, q]: &[Xy; 2]| (*q - *p).length_squared();
        let least = from_this.chain(from_other).min_by(|p, q| length(p).total_cmp(&length(q)));
        // Only two endless lines have no such points.
        least.unwrap_or_else(|| [self.midpoint(), other.closest(self.midpoint())])
    }

    /// The candidates for this curve's nearest point to `other`: its ends, and the points where an arc shares
    /// a normal line with `other`.
    fn nearest_candidates(&self, other: &Self) -> impl Iterator<Item = Xy> {
        let axis = if other.is_arc() {
            (other.center() - self.center()).unit()
        } else {
            Some(other.normal())
        };
        let spokes = axis.filter(|_| self.is_arc()).into_iter().flat_map(|axis| [axis, -axis]);
        let tops = spokes
            .filter(|&spoke| self.covers(spoke))
            .map(|spoke| self.center() + spoke * self.radius());
        tops.chain([self.a, self.b].into_iter().filter(|end| !end.is_far()))
    }

    /// Whether a point of the curve is further than `tol` from its ends. A whole circle has none.
    pub(crate) fn is_clear_of_ends(&self, point: Xy, tol: f64) -> bool {
        self.is_whole_circle() || !(point.is_within(tol, self.a) || point.is_within(tol, self.b))
    }

    #[inline(always)]
    pub(crate) fn is_whole_circle(&self) -> bool {
        self.is_arc() && self.a == self.b
    }
}
