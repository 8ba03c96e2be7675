//! Dragging a ray by its ends, and dragging and turning shapes.

use super::Input;
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::Vec2;

/// An endless ray, given by two points that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    pub from: Vec2,
    pub to: Vec2,
}

impl Arrow {
    /// A click with no drag leaves both points at one place, and still makes a ray.
    pub fn direction(self) -> Vec2 {
        if self.to == self.from { Vec2::X } else { self.to - self.from }
    }

    pub fn ray(self) -> Ray {
        Ray::new(self.from, self.direction())
    }
}

#[derive(Clone, Copy)]
enum Held<Key> {
    Tail,
    Tip,
    Piece(Key),
}

/// What the pointer has hold of. `Key` names a piece.
pub struct Hand<Key> {
    held: Option<Held<Key>>,
    pub cursor: Vec2,
}

/// A move and a turn that the user gave a piece.
pub struct Nudge<Key> {
    pub piece: Key,
    shift: Vec2,
    pivot: Vec2,
    turn: f32,
}

impl<Key: Copy> Hand<Key> {
    pub fn new(cursor: Vec2) -> Self {
        Self { held: None, cursor }
    }

    /// Drags the arrow, or tells how to move a piece. `hovered` is the piece under the cursor.
    /// A drag that begins on nothing draws a new arrow.
    pub fn update(
        &mut self,
        input: &Input,
        arrow: &mut Arrow,
        hovered: Option<Key>,
    ) -> Option<Nudge<Key>> {
        let is_near = |point: Vec2| point.distance(input.cursor) <= input.reach;
        if input.press {
            self.cursor = input.cursor;
            self.held = Some(match hovered {
                _ if is_near(arrow.to) => Held::Tip,
                _ if is_near(arrow.from) => Held::Tail,
                Some(piece) => Held::Piece(piece),
                None => {
                    arrow.from = input.cursor;
                    Held::Tip
                }
            });
        } else if !input.primary {
            self.held = None;
        }
        let motion = input.cursor - std::mem::replace(&mut self.cursor, input.cursor);
        let (piece, shift) = match self.held {
            Some(Held::Piece(piece)) => (piece, motion),
            None => (hovered?, Vec2::ZERO),
            Some(end) => {
                *if matches!(end, Held::Tail) { &mut arrow.from } else { &mut arrow.to } =
                    input.cursor;
                return None;
            }
        };
        let nudge = Nudge { piece, shift, pivot: input.cursor, turn: input.turn };
        (shift != Vec2::ZERO || input.turn != 0.0).then_some(nudge)
    }
}

impl<Key> Nudge<Key> {
    /// The pose after the move, and after the turn about the cursor.
    pub fn apply(&self, pose: Pose) -> Result<Pose, Error> {
        let arm = pose.position().to::<Vec2>() + self.shift - self.pivot;
        Pose::new(self.pivot + Vec2::from_angle(self.turn).rotate(arm), pose.angle() + self.turn)
    }
}

/// The nearest surface of what the cursor is on or in.
pub fn under_cursor<G: Geometry>(geometry: &G, input: &Input) -> Option<Hit<G::Body>> {
    geometry.nearest(input.cursor).filter(|hit| hit.distance <= input.reach / 2.0)
}
