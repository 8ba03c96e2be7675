//! The public balls.

use super::billiards::{BallSolver, BallState, Bounce, Struck};
use super::two_bodies::inverse_mass;
use crate::Error;
use crate::math::{Scalar, Xy, check, wide_xy};
use crate::ray::BodyKey;
use crate::world::World;
use alloc::vec::Vec;
use nalgebra::{Point2, Vector2};

/// A circle with a mass, for [`Billiards::bounce_balls`](crate::Billiards::bounce_balls).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball<T: Scalar = f32> {
    /// Its centre.
    pub position: Point2<T>,
    /// Its velocity.
    pub velocity: Vector2<T>,
    radius: T,
    mass: T,
    pub(crate) is_stuck: bool,
}

impl<T: Scalar> Ball<T> {
    /// A ball at rest. Its mass may be infinite.
    ///
    /// # Errors
    /// If the radius or the mass is not positive, or a number is NaN or past the [limit](crate#limits).
    pub fn new(position: impl Into<[T; 2]>, radius: T, mass: T) -> Result<Self, Error> {
        check::positive("radius", radius.widen())?;
        inverse_mass(mass.widen())?;
        let position = T::narrow_point(check::point("position", wide_xy(position))?);
        Ok(Self { position, velocity: T::narrow_vector(Xy::ZERO), radius, mass, is_stuck: false })
    }

    /// The ball with a velocity.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[T; 2]>) -> Self {
        Self { velocity: velocity.into().into(), ..self }
    }

    /// Its radius.
    pub fn radius(&self) -> T {
        self.radius
    }

    /// Its mass.
    pub fn mass(&self) -> T {
        self.mass
    }

    /// Whether it stood still for a part of the last step, because it had no room among the walls,
    /// had over 1,024 bounces or too many sub-steps, or would have left the range of coordinates.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }
}

/// A ball has met another ball or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallHit<B = (), T: Scalar = f32> {
    /// The ball's index in the list.
    pub ball: usize,
    /// The index of the other ball, if it met one.
    pub other: Option<usize>,
    /// The body, if it met a wall.
    pub body: Option<B>,
    /// The time since the step began.
    pub time: T,
    /// The point where they touched.
    pub position: Point2<T>,
    /// The unit normal, out of the wall or the other ball.
    pub normal: Vector2<T>,
    /// How fast they were closing.
    pub speed: T,
    /// The restitution that was used. It is 1 once either ball has bounced 16 times in this step.
    pub restitution: T,
}

pub(crate) fn bounce_balls<B: BodyKey, T: Scalar>(
    world: &World<'_>,
    balls: &mut [Ball<T>],
    time: f64,
    restitution: f64,
) -> Result<Vec<BallHit<B, T>>, Error> {
    let ball_state = |ball: &Ball<T>| {
        let position = check::point("position", wide_xy(ball.position))?;
        let velocity = check::point("velocity", wide_xy(ball.velocity))?;
        Ok(BallState::new(
            position,
            velocity,
            ball.radius.widen(),
            inverse_mass(ball.mass.widen())?,
        ))
    };
    let ball_states = balls.iter().map(ball_state).collect::<Result<_, Error>>()?;
    let restitution = check::at_most("restitution", check::size("restitution", restitution)?, 1.0)?;
    let solver = BallSolver::played(world, ball_states, check::size("time", time)?, restitution);
    for (ball, ball_state) in balls.iter_mut().zip(&solver.ball_states) {
        ball.position = T::narrow_point(ball_state.at(time));
        ball.velocity = T::narrow_vector(ball_state.velocity);
        ball.is_stuck = ball_state.is_stuck;
    }
    let public = |hit: &Bounce| BallHit {
        ball: hit.ball as usize,
        other: if let Struck::Ball(other) = hit.struck { Some(other as usize) } else { None },
        body: if let Struck::Wall(id) = hit.struck { Some(B::from_id(id)) } else { None },
        time: T::narrow(hit.time),
        position: T::narrow_point(hit.position),
        normal: T::narrow_vector(hit.normal),
        speed: T::narrow(hit.speed),
        restitution: T::narrow(hit.restitution),
    };
    Ok(solver.bounces.iter().map(public).collect())
}
