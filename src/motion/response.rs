//! What a move asks of the game.

use super::moved::Ending;
use crate::math::float::{max, min};
use crate::math::{Scalar, Xy, wide_xy};
use nalgebra::Vector2;

/// The game's answer to a contact. See [`Geometry::advance`](crate::Geometry::advance).
///
/// One with a number that is negative or not finite stops the move, which ends as [`Ending::BadInput`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response<T: Scalar = f32> {
    /// Push back with a restitution: 1 keeps the speed, and more than 1 kicks. With 0 the mover
    /// coasts along the surface wherever that leads, as round a half-pipe.
    Bounce(T),
    /// Lose the part of the velocity that is into the surface, and stop rather than turn against
    /// the velocity that was given. So a mover that is pushed into a corner or a concave arc rests there.
    Slide,
    /// End the move here, with no velocity.
    Stop,
    /// Go through this body for the rest of the move. If that ends in the body, the next move meets
    /// it marked [`inside`](crate::Hit::inside), and must pass again.
    Pass,
    /// Go on with this velocity. If it heads into the surface, the mover slides.
    Redirect(Vector2<T>),
    /// A bounce or a slide with [`friction`](Self::friction) or a [speed of rest](Self::rest_below).
    #[non_exhaustive]
    Damped {
        /// `None` for a slide.
        restitution: Option<T>,
        /// The coefficient of friction.
        friction: T,
        /// The speed into the surface below which there is no bounce.
        rest_below: T,
    },
}

impl<T: Scalar> Response<T> {
    /// [`Response::Bounce`], to go on from.
    ///
    /// ```
    /// use carve2d::{nalgebra::Vector2, prelude::*};
    ///
    /// let ground = HalfPlane::new([0.0, 0.0], [0.0, 1.0])?;
    /// let grenade = Mover::from(Circle::from_radius(4.0)?);
    /// let thud = Response::bounce(0.4).friction(0.3).rest_below(20.0);
    /// let mut position = [0.0, 50.0];
    /// let mut velocity = Vector2::new(90.0_f32, 0.0);
    /// for _ in 0..180 {
    ///     velocity.y -= 600.0 / 60.0;
    ///     let moved = ground.advance(&grenade, position, velocity, 1.0 / 60.0, |_| thud);
    ///     (position, velocity) = (moved.position.to(), moved.velocity);
    /// }
    /// assert_eq!((position[1], velocity.to()), (4.0, [0.0, 0.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn bounce(restitution: T) -> Self {
        Self::Bounce(restitution)
    }

    /// [`Response::Redirect`], from the game's own vector.
    pub fn redirect(velocity: impl Into<[T; 2]>) -> Self {
        Self::Redirect(velocity.into().into())
    }

    /// Adds Coulomb friction to a bounce or a slide. The speed along the surface falls by this
    /// coefficient times the change of the speed into it, but never past that of the surface itself.
    /// So a mover under gravity stays on a slope whose tangent is less. Other responses ignore it.
    #[must_use]
    pub fn friction(self, coefficient: T) -> Self {
        self.damped().map_or(self, |(restitution, _, rest_below)| Self::Damped {
            restitution,
            friction: coefficient,
            rest_below,
        })
    }

    /// Makes the restitution 0 when the mover heads into the surface slower than a speed, and makes
    /// it slide once it is that slow altogether. Choose somewhat more than gravity adds in one frame.
    /// Only a bounce is changed by it.
    #[doc(alias = "restitution_threshold")]
    #[must_use]
    pub fn rest_below(self, speed: T) -> Self {
        self.damped().map_or(self, |(restitution, friction, _)| Self::Damped {
            restitution,
            friction,
            rest_below: speed,
        })
    }

    /// The fields of a bounce or a slide as [`Self::Damped`].
    fn damped(self) -> Option<(Option<T>, T, T)> {
        match self {
            Self::Bounce(restitution) => Some((Some(restitution), T::default(), T::default())),
            Self::Slide => Some((None, T::default(), T::default())),
            Self::Damped { restitution, friction, rest_below } => {
                Some((restitution, friction, rest_below))
            }
            Self::Stop | Self::Pass | Self::Redirect(_) => None,
        }
    }

    pub(crate) fn widen(self) -> Response64 {
        let checked =
            |number: T| Some(number.widen()).filter(|number| (0.0..f64::INFINITY).contains(number));
        let damped = || {
            let (restitution, friction, rest_below) = self.damped()?;
            let reaction = restitution.map_or(Some(Reaction::Slide), |restitution| {
                checked(restitution).map(Reaction::Bounce)
            })?;
            Some(Response64 {
                reaction,
                friction: checked(friction)?,
                rest_below: checked(rest_below)?,
            })
        };
        match self {
            Self::Redirect(velocity) if wide_xy(velocity).is_in_range() => {
                Reaction::Redirect(wide_xy(velocity)).into()
            }
            Self::Pass => Reaction::Pass.into(),
            Self::Stop => Reaction::Stop(Ending::Stopped).into(),
            _ => damped().unwrap_or(Reaction::Stop(Ending::BadInput).into()),
        }
    }
}

/// A [`Response`] in `f64`, with its numbers checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response64 {
    pub reaction: Reaction,
    pub friction: f64,
    pub rest_below: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reaction {
    Bounce(f64),
    Slide,
    Stop(Ending),
    Pass,
    Redirect(Xy),
}

impl From<Reaction> for Response64 {
    fn from(reaction: Reaction) -> Self {
        Self { reaction, friction: 0.0, rest_below: 0.0 }
    }
}

impl Response64 {
    /// The response when the same surface is met again. A new heading is taken only once.
    pub fn repeated(self) -> Self {
        if matches!(self.reaction, Reaction::Redirect(_)) { Reaction::Slide.into() } else { self }
    }

    /// The response of a mover with a velocity relative to the surface.
    pub fn at_velocity(self, relative: Xy, normal: Xy) -> Self {
        let reaction = match self.reaction {
            // Coasting from side to side of a V would never end.
            Reaction::Bounce(_) if relative.length() < self.rest_below => Reaction::Slide,
            Reaction::Bounce(_) if max(-normal.dot(relative), 0.0) < self.rest_below => {
                Reaction::Bounce(0.0)
            }
            other => other,
        };
        Self { reaction, ..self }
    }

    /// What friction takes from a velocity, which is relative to the surface.
    pub fn drag(&self, relative: Xy, normal: Xy) -> Xy {
        let restitution = if let Reaction::Bounce(share) = self.reaction { share } else { 0.0 };
        let impulse = (1.0 + restitution) * max(-normal.dot(relative), 0.0);
        let along = normal.cross(relative);
        normal.left() * min(self.friction * impulse, along.abs()).copysign(along)
    }
}
