//! A curve that knows the materials on its two sides.

use super::Curve;
use crate::ray::Tag;

/// What is at a place. `None` is open space.
pub(crate) type Material = Option<Tag>;

/// An edge of an outline, with open space on its right, or else a *border* between two materials.
///
/// An edge's `curve.tag` is its surface tag, which may differ from its material, as with a scorch mark. A
/// border has the material with the lower tag on its left, and `curve.tag` equals `left`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LabeledCurve {
    pub curve: Curve,
    pub left: Tag,
    pub right: Material,
}

impl LabeledCurve {
    /// An edge whose tag is its material.
    pub fn plain(curve: Curve) -> Self {
        Self { curve, left: curve.tag, right: None }
    }

    /// The curve between two materials, turned round if it must be. `None` if they are the same.
    #[inline]
    pub fn between(curve: Curve, [left, right]: [Material; 2]) -> Option<Self> {
        let (curve, left, right) = if Self::is_turned([left, right]) {
            (curve.reversed(), right, left)
        } else {
            (curve, left, right)
        };
        let tag = left.filter(|_| left != right)?;
        Some(Self { curve: Curve { tag, ..curve }, left: tag, right })
    }

    /// Whether a curve with these materials must be reversed, to put the solid or the lower tag on its left.
    #[inline]
    pub fn is_turned([left, right]: [Material; 2]) -> bool {
        left.is_none() || right.is_some() && right < left
    }

    pub fn sides(&self) -> [Material; 2] {
        [Some(self.left), self.right]
    }

    /// Sets an edge's surface tag to `mark`, unless that is 0. A border is unchanged.
    #[inline]
    pub fn marked(mut self, mark: Tag) -> Self {
        if self.right.is_none() && mark != Tag::default() {
            self.curve.tag = mark;
        }
        self
    }

    /// One directed copy of the curve for each material beside it, with that material on its left and as its
    /// tag.
    pub fn half_edges(&self) -> impl Iterator<Item = Curve> + use<> {
        let back = self.right.map(|tag| Curve { tag, ..self.curve.reversed() });
        [Curve { tag: self.left, ..self.curve }].into_iter().chain(back)
    }
}
