//! Balls that bounce off each other.

use super::Geometry;
use crate::Error;
use crate::math::Scalar;
use crate::motion::{Ball, BallHit, bounce_balls};
use alloc::vec::Vec;

/// Lets any [`Geometry`] be the table for [`Ball`]s. It is in the prelude.
pub trait Billiards<T: Scalar = f32>: Geometry<T> {
    /// Moves many balls for a time, and bounces them off each other and off this, in order of time.
    /// Returns the bounces in that order.
    ///
    /// The restitution is from 0 to 1, and at 1 the energy is kept. There is no friction. A ball's bounces after its
    /// 16th in one step are all [elastic](BallHit::restitution), or a cluster could take for ever. Balls that start
    /// overlapping go no deeper, but part by only a tolerance a step. This is for billiards and gases: a deep pile under
    /// gravity jitters.
    ///
    /// ```
    /// use carve2d::{Ball, prelude::*};
    ///
    /// let table: Shape = Rect::from_size([40.0, 20.0])?.complement();
    /// let cue = Ball::new([0.0, 0.0], 1.0, 1.0)?.with_velocity([10.0, 0.0]);
    /// let mut balls = [cue, Ball::new([12.0, 0.0], 1.0, 1.0)?];
    /// let hits = table.bounce_balls(&mut balls, 2.0, 1.0)?;
    /// assert_eq!(hits.iter().map(|hit| hit.other).collect::<Vec<_>>(), [Some(1), None]);
    /// assert_eq!(balls.map(|ball| ball.position.x), [10.0, 16.0]);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the time is negative, the restitution is out of range, or a number is not finite or is past
    /// the [limit](crate#limits). No ball has then moved.
    #[doc(alias = "pool")]
    fn bounce_balls(
        &self,
        balls: &mut [Ball<T>],
        time: T,
        restitution: T,
    ) -> Result<Vec<BallHit<Self::Body, T>>, Error> {
        bounce_balls(&self.world(), balls, time.widen(), restitution.widen())
    }
}

impl<T: Scalar, G: Geometry<T> + ?Sized> Billiards<T> for G {}
