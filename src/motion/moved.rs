//! What a move gives back.

use super::move_loop::MoveState;
use super::trail::Trail;
use crate::math::Scalar;
use crate::ray::{BodyKey, Hit};
use nalgebra::{Point2, Vector2};
use smallvec::SmallVec;

/// Why a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// It took all of its time.
    Done,
    /// A contact was answered with [`Response::Stop`](crate::Response::Stop).
    Stopped,
    /// The mover has no room: it is squeezed, buried or crushed.
    Stuck,
    /// It reached its limit of 64 contacts, not counting those that were passed through.
    OutOfContacts,
    /// It would have ended in a gap that rounding has made too narrow, so the mover is back at its start.
    Undone,
    /// A number was not finite, was negative where it may not be, or led past the [limit](crate#limits). If
    /// the number was an argument of the move, the input comes back unchanged. If it was in a response, the
    /// move ended at that contact. A move against a shape that [is not valid](crate::Shape::validate) also
    /// ends this way.
    BadInput,
}

/// The result of a move. It borrows nothing, so the game can edit the scene while reading it.
#[derive(Clone, Debug, PartialEq)]
pub struct Moved<B = (), T: Scalar = f32> {
    /// Where the mover is now. It is a valid start for the next move.
    pub position: Point2<T>,
    /// Its velocity now.
    pub velocity: Vector2<T>,
    time_left: T,
    ending: Ending,
    contacts: SmallVec<[Hit<B, T>; 4]>,
    trail: Trail,
}

impl<T: Scalar, B> Moved<B, T> {
    /// Every contact, in order, each with the distance that the mover had covered by then. Bodies
    /// that it overlapped at the start come first, marked [`inside`](Hit::inside).
    pub fn contacts(&self) -> &[Hit<B, T>] {
        &self.contacts
    }

    /// The positions that the mover went through, from its start to its end, for
    /// [`bodies_along`](crate::FindBodies::bodies_along) and [`Touches`](crate::Touches::add_waypoints).
    /// Straight lines between them stay within a small part of its size of the true path.
    pub fn waypoints(&self) -> impl Iterator<Item = Point2<T>> {
        self.trail.points().map(T::narrow_point)
    }

    /// Why the move ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The time that was not spent, if the move [ended](Self::ending) early.
    pub fn time_left(&self) -> T {
        self.time_left
    }

    /// Whether the mover is still overlapping, because there is no room near on its own side of
    /// the walls. It is then as little overlapped as it can be, and can move out of the squeeze but
    /// not further in. One whose centre is buried in a solid with no way out has not moved.
    ///
    /// It is also true if a moving body has crushed the mover, which is then left where it was caught, and if
    /// the move [was undone](Ending::Undone) or had [bad input](Ending::BadInput).
    pub fn is_stuck(&self) -> bool {
        matches!(self.ending, Ending::Stuck | Ending::Undone | Ending::BadInput)
    }
}

impl<T: Scalar, B: BodyKey> Moved<B, T> {
    pub(crate) fn new(state: &MoveState) -> Self {
        let mut contacts = SmallVec::new();
        for contact in &state.contacts {
            contacts.push(contact.hit());
        }
        Self {
            position: T::narrow_point(state.position),
            velocity: T::narrow_vector(state.velocity),
            time_left: T::narrow(state.time),
            ending: state.ending(),
            contacts,
            trail: state.trail.ended(state.position),
        }
    }
}
