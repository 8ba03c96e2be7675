//! A Bevy transform as a pose, and the uneven scale and shear that a pose cannot hold.

use bevy_math::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles, ops, vec2};
use bevy_transform::prelude::*;
use carve2d::{Error, Pose, Shape};

/// Matrices that differ by this share of their size are the same but for a quaternion's rounding.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// A QR decomposition: the stretch is applied first, and then the pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub stretch: Option<Mat2>,
    pub pose: Pose,
}

/// What a transform does to the plane z = 0, seen along z.
pub(crate) fn flattened(transform: &Affine3A) -> Affine2 {
    Affine2::from_cols(transform.x_axis.xy(), transform.y_axis.xy(), transform.translation.xy())
}

/// The transform in the world of an entity whose ancestors do this to it.
pub(crate) fn in_the_world(parent: &Affine3A, local: &Transform) -> Affine2 {
    flattened(&(*parent * local.compute_affine()))
}

impl Placement {
    pub const IDENTITY: Self = Self { stretch: None, pose: Pose::IDENTITY };

    pub fn new(transform: Affine2) -> Result<Self, Error> {
        let x_axis = transform.matrix2.x_axis;
        let y_axis = transform.matrix2.y_axis;
        let is_mirrored = x_axis.perp_dot(y_axis) < 0.0;
        let sign = if is_mirrored { -1.0 } else { 1.0 };
        let along = sign * x_axis.normalize_or_zero();
        let width = x_axis.length();
        let shear = sign * along.dot(y_axis);
        let height = along.perp_dot(y_axis);

        let turned = Pose::new(transform.translation, ops::atan2(along.y, along.x))?;
        let pose = if is_mirrored { turned.mirrored() } else { turned };
        // Each axis must be a scale that a pose could have.
        pose.with_scale(width)?.with_scale(height)?;

        let stretch = Mat2::from_cols(vec2(width, 0.0), vec2(shear, height));
        Ok(if is_same(stretch, Mat2::IDENTITY) {
            Self { stretch: None, pose }
        } else if is_same(stretch, Mat2::from_diagonal(Vec2::splat(width))) {
            Self { stretch: None, pose: pose.with_scale(width)? }
        } else {
            Self { stretch: Some(stretch), pose }
        })
    }

    /// Whether a shape that was stretched for one also serves the other.
    pub fn stretches_like(&self, other: &Self) -> bool {
        match (self.stretch, other.stretch) {
            (Some(ours), Some(theirs)) => is_same(ours, theirs),
            (ours, theirs) => ours == theirs,
        }
    }

    pub fn stretched(&self, shape: Shape) -> Result<Shape, Error> {
        match self.stretch {
            Some(matrix) => shape.transformed(matrix.x_axis, matrix.y_axis),
            None => Ok(shape),
        }
    }

    pub fn placed(&self, shape: Shape) -> Result<Shape, Error> {
        Ok(self.stretched(shape)?.placed(self.pose))
    }
}

/// Column by column, since a long, thin floor has columns of very different sizes.
fn is_same(first: Mat2, second: Mat2) -> bool {
    (0..2).all(|at| first.col(at).abs_diff_eq(second.col(at), ROUNDING * first.col(at).length()))
}
