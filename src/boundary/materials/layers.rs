//! Areas that lie over each other, as the second operand of an edit.

use super::label_of;
use crate::arrangement::{Counts, Label, key_of};
use crate::boundary::{ClipShape, Outline};
use crate::edge::{Curve, LabeledCurve, Material};
use crate::math::float::max;
use crate::ray::Tag;
use alloc::vec::Vec;

/// A stack of areas. Where several overlap, the last one wins.
#[derive(Default)]
pub(crate) struct Layers {
    pub(super) curves: Vec<Curve>,
    pub(super) labels: Vec<Label>,
    /// The areas that extend to infinity in the direction [`Xy::ASKEW`](crate::math::Xy::ASKEW).
    pub(super) at_infinity: Counts,
    pub(super) magnitude: f64,
    count: u32,
}

impl Layers {
    pub fn of(area: &Outline) -> Self {
        let mut layers = Self::default();
        layers.push(area);
        layers
    }

    pub fn push(&mut self, area: &Outline) {
        let area = area.with_materials();
        self.push_labeled(area.labeled(), area.far(), area.magnitude);
    }

    /// Adds a layer of one material.
    pub fn push_clip(&mut self, clip: &ClipShape<'_>, material: Tag) {
        let labeled =
            clip.curves.iter().map(|&curve| LabeledCurve { curve, left: material, right: None });
        self.push_labeled(labeled, clip.at_infinity.then_some(material), clip.magnitude);
    }

    pub fn push_labeled(
        &mut self,
        labeled: impl IntoIterator<Item = LabeledCurve>,
        far: Material,
        magnitude: f64,
    ) {
        for labeled in labeled.into_iter().filter(|labeled| !labeled.curve.is_wall()) {
            self.curves.push(labeled.curve);
            self.labels.push(label_of(self.count, &labeled));
        }
        if let Some(tag) = far {
            self.at_infinity.add(key_of(self.count, tag), 1);
        }
        self.magnitude = max(self.magnitude, magnitude);
        self.count += 1;
    }

    pub(super) fn as_clip(&self) -> ClipShape<'_> {
        ClipShape::new(&self.curves, !self.at_infinity.is_empty(), self.magnitude)
    }
}
