//! A walker's queries.

use super::Geometry;
use crate::collide::Mover;
use crate::math::{Scalar, wide_xy};
use crate::motion::{Walked, Walker};

impl<T: Scalar> Walker<T> {
    /// Walks for a time. Call it once a frame, after moving the platforms.
    ///
    /// The velocity across `up` is the speed along the ground. Ground takes away a downward
    /// velocity, a ceiling an upward one, and a wall the one across.
    #[must_use]
    pub fn walk<G: Geometry<T> + ?Sized>(
        &mut self,
        geometry: &G,
        position: impl Into<[T; 2]>,
        velocity: impl Into<[T; 2]>,
        time: T,
    ) -> Walked<G::Body, T> {
        self.walk_in(&geometry.world(), wide_xy(position), wide_xy(velocity), time)
    }

    /// Whether there is room to change to another mover here, as when standing up from a crouch.
    /// It allows for the shift that [`set_mover`](Self::set_mover) makes, and for one-way platforms.
    pub fn fits<G: Geometry<T> + ?Sized>(
        &self,
        geometry: &G,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
    ) -> bool {
        self.fits_in(&geometry.world(), mover, wide_xy(position))
    }
}
