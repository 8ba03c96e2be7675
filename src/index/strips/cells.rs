//! The columns and strips that boxes are sorted into.

use super::LabeledBox;
use crate::index::WHOLE;
use crate::math::StableSort;
use glam::Vec4;

/// How many boxes are looked at to size the strips.
const SAMPLED_BOXES: usize = 32;

/// A strip is so high that a box reaches past about this many others,
const RUN_LENGTH: f32 = 3.0;

/// but within these heights, in typical boxes.
const MIN_HEIGHT: f32 = 4.0;
const MAX_HEIGHT: f32 = 24.0;

/// A grid over the bulk of the boxes. A box outside it goes in the nearest cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cells {
    origin: Vec4,
    per_unit: Vec4,
    last: Vec4,
    pub columns: u32,
    pub strips: u32,
}

impl Cells {
    /// `boxes` must not be empty.
    pub fn over(boxes: &[LabeledBox]) -> Self {
        let sorted = |key: fn(&[f32; 4]) -> f32| {
            let sample = |at: usize| key(&boxes[at * boxes.len() / SAMPLED_BOXES].sides);
            let mut keys: [f32; SAMPLED_BOXES] = core::array::from_fn(sample);
            keys.stable_sort_by(f32::total_cmp);
            keys
        };
        // The outermost samples are left out, since one far body must not stretch the cells.
        let range = |keys: [f32; SAMPLED_BOXES]| {
            let span = keys[SAMPLED_BOXES - 2] - keys[1];
            (keys[1] - 0.125 * span, 1.25 * span)
        };
        let (x, width) = range(sorted(|sides| sides[0]));
        let (y, height) = range(sorted(|sides| sides[1]));
        let size = sorted(|sides| sides[3] - sides[1])[SAMPLED_BOXES / 2];
        // The cap keeps cell numbers exact in `f32`.
        let count = boxes.len().min(1 << 22);
        let room_of_box = (width / size) * (height / size) / count as f32;
        let strip_height = size * MIN_HEIGHT.max(RUN_LENGTH * room_of_box).min(MAX_HEIGHT);
        let strips = ((height / strip_height) as usize).clamp(1, count / 16 + 1);
        let columns = count / strips + 1;
        let per_unit = [columns as f32 / width, strips as f32 / height];
        let twice = |[x, y]: [f32; 2]| Vec4::new(x, y, x, y);
        Self {
            origin: twice([x, y]),
            per_unit: twice(per_unit.map(|scale| if scale.is_normal() { scale } else { 1.0 })),
            last: twice([(columns - 1) as f32, (strips - 1) as f32]),
            columns: columns as u32,
            strips: strips as u32,
        }
    }

    pub fn len(&self) -> usize {
        (self.columns * self.strips) as usize
    }

    /// The column or the strip of each side, plus [`WHOLE`].
    #[inline(always)]
    pub fn rounded(&self, sides: [f32; 4]) -> Vec4 {
        let place = (Vec4::from_array(sides) - self.origin) * self.per_unit;
        place.max(Vec4::ZERO).min(self.last) + WHOLE
    }
}

/// The whole numbers that [`WHOLE`] has been added to.
#[inline(always)]
pub(super) fn low_bits(numbers: Vec4) -> [u32; 4] {
    numbers.to_array().map(|number| number.to_bits().wrapping_sub(WHOLE.to_bits()))
}
