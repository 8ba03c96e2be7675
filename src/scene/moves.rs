//! Changing the poses of bodies, one at a time and in batches. Each change is recorded.

use super::Bodies;
use super::slot::narrowed;
use crate::Error;
use crate::history::{Changes, Record};
use crate::math::float::{max, min};
use crate::math::{Pose64, Xy, check, xy};
use crate::ray::BodyId;
use alloc::vec::Vec;
use glam::Vec4;

impl Bodies {
    #[inline(never)]
    pub fn set_pose(&mut self, id: BodyId, pose: &Pose64) -> Result<(), Error> {
        let slot = self.slot(id)?;
        slot.check_scale(pose.scale)?;
        let angle = slot.pose().angle_to(pose);
        self.motions.begin_moves();
        self.move_and_turn(id.slot, pose, angle);
        Ok(())
    }

    pub fn teleport(&mut self, id: BodyId, pose: &Pose64) -> Result<(), Error> {
        self.slot(id)?.check_scale(pose.scale)?;
        self.motions.appear(id.slot);
        self.repose(id.slot, pose);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn move_and_turn(&mut self, slot: u32, pose: &Pose64, angle: f64) {
        self.motions.depart(slot, self.slots[slot as usize].pose().translation, angle);
        self.repose(slot, pose);
    }

    fn repose(&mut self, slot: u32, pose: &Pose64) {
        let proxy = self.slots[slot as usize].repose(pose, self.rel_tol);
        self.index.set_moved(slot, proxy);
        self.index.finish(&self.slots, 1);
        self.note_change(slot);
    }

    /// Records how far a body is from the start of its recorded move, so that searches can widen by that
    /// much.
    #[inline]
    pub fn note_travel(&mut self, slot: u32) {
        let Record { moved: 1.., from, angle, .. } = self.motions.get(slot) else { return };
        let body = &self.slots[slot as usize];
        let Pose64 { translation, scale, .. } = body.pose();
        let swing =
            if angle == 0.0 { 0.0 } else { min(angle.abs(), 2.0) * body.reach() * scale.abs() };
        self.motions.timeline.note_travel(slot, (translation - from).magnitude() + swing);
    }

    #[inline(always)]
    pub fn check_move(&self, id: BodyId, translation: Xy) -> Result<(), Error> {
        check::point("position", translation)?;
        let slot = self.slot(id)?;
        slot.check_scale(slot.pose().scale)
    }

    /// Makes a move that has been checked.
    #[inline]
    pub fn set_position(&mut self, slot: u32, translation: Xy) {
        self.motions.begin_moves();
        self.move_one(slot, translation);
    }

    #[inline(always)]
    fn move_one(&mut self, slot: u32, translation: Xy) {
        let body = &mut self.slots[slot as usize];
        if let Some([from, to]) = body.plain_move(translation)
            && let Some(start) = self.motions.departures().note(slot, from)
        {
            body.set_packed_position(to);
            if self.index.translate(slot, to) {
                self.index.finish(&self.slots, 1);
                self.changes.note_one(slot | Changes::MOVED, self.slots.len());
                return self
                    .motions
                    .timeline
                    .note_travel(slot, gaps(start, to).max_element().into());
            }
            return self.repose(slot, &self.slots[slot as usize].pose());
        }
        self.move_and_turn(slot, &Pose64 { translation, ..self.slots[slot as usize].pose() }, 0.0);
    }

    /// Makes all the moves, or else none. Overwrites `moves`.
    pub fn set_positions(&mut self, moves: &mut [(BodyId, Xy)]) -> Result<(), Error> {
        self.move_all(moves)
    }

    /// As `set_positions`, for an `f32` scene, with less to read and to check.
    pub fn set_f32_positions(&mut self, moves: &mut [(BodyId, [f32; 2])]) -> Result<(), Error> {
        self.move_all(moves)
    }

    #[inline(always)]
    fn move_all(&mut self, moves: &mut [(BodyId, impl Position)]) -> Result<(), Error> {
        if !self.index.is_worth_a_batch(moves.len()) {
            moves
                .iter()
                .try_for_each(|&(id, translation)| self.check_move(id, translation.wide()))?;
            self.motions.begin_moves();
            moves.iter().for_each(|&(id, translation)| self.move_one(id.slot, translation.wide()));
            return Ok(());
        }
        // Moves are checked as they are made, and undone on an error. They are recorded only if all succeed.
        let mut batch = Batch::default();
        let (done, outcome) = self.swap_positions(moves, &mut batch);
        if outcome.is_ok() {
            self.record(moves, batch.furthest);
        } else {
            moves[..done].reverse();
            let (_, undone) = self.swap_positions(&mut moves[..done], &mut batch);
            debug_assert!(undone.is_ok());
        }
        self.index.end_batch(&self.slots, &batch.rest);
        self.index.finish(&self.slots, done);
        outcome
    }

    /// Makes the moves of a batch until one fails, and writes each old position back into `moves`. Returns
    /// how many were made.
    fn swap_positions<P: Position>(
        &mut self,
        moves: &mut [(BodyId, P)],
        batch: &mut Batch,
    ) -> (usize, Result<(), Error>) {
        let mut done = 0;
        loop {
            let count = self.swap_plain_positions(&mut moves[done..], batch);
            let moved = moves[done..done + count].iter().map(|(id, _)| id.slot | Changes::MOVED);
            self.changes.note(moved, self.slots.len());
            done += count;
            let Some((id, position)) = moves.get_mut(done) else { return (done, Ok(())) };
            let translation = position.wide();
            if let Err(error) = self.check_move(*id, translation) {
                return (done, Err(error));
            }
            let body = &mut self.slots[id.slot as usize];
            let from = body.pose();
            let proxy = body.repose(&Pose64 { translation, ..from }, self.rel_tol);
            if !proxy.is_some_and(|proxy| self.index.set_in_batch(id.slot, proxy)) {
                batch.rest.push(id.slot);
            }
            batch.furthest = max(batch.furthest, (translation - from.translation).magnitude());
            self.changes.note_one(id.slot, self.slots.len());
            *position = P::of(from.translation);
            done += 1;
        }
    }

    /// As `swap_positions`, but stops at the first move that is not plain (see `Slot::plain_move`).
    #[inline(never)]
    fn swap_plain_positions<P: Position>(
        &mut self,
        moves: &mut [(BodyId, P)],
        batch: &mut Batch,
    ) -> usize {
        let slots = &mut self.slots[..];
        let mut furthest = Vec4::ZERO;
        let mut done = 0;
        for (id, position) in moves {
            let Some(body) = slots.get_mut(id.slot as usize) else { break };
            let Some([from, to]) = body.plain_move(position.wide()) else { break };
            if body.generation != id.generation || !self.index.translate_in_batch(id.slot, to) {
                break;
            }
            body.set_packed_position(to);
            furthest = furthest.max(gaps(from, to));
            *position = P::of(from.wide());
            done += 1;
        }
        batch.furthest = max(batch.furthest, furthest.max_element().into());
        done
    }

    /// Records the moves of a batch, given where each began and the length of the longest.
    #[inline(never)]
    fn record(&mut self, mut moves: &[(BodyId, impl Position)], furthest: f64) {
        self.motions.begin_moves();
        // A body that already moved in this frame has travelled further than this batch alone shows.
        let mut earlier = Vec4::ZERO;
        loop {
            let mut departures = self.motions.departures();
            let is_plain = |&(id, from): &(BodyId, _)| {
                let Some(from) = narrowed(Position::wide(from).to_array()) else { return false };
                let Some(start) = departures.note(id.slot, from) else { return false };
                earlier = earlier.max(gaps(start, from));
                true
            };
            let count = moves.iter().map(is_plain).take_while(|&is_plain| is_plain).count();
            let Some(&(id, from)) = moves.get(count) else { break };
            self.motions.depart(id.slot, from.wide(), 0.0);
            self.note_travel(id.slot);
            moves = &moves[count + 1..];
        }
        self.motions.timeline.note_travel_of_all(furthest + f64::from(earlier.max_element()));
    }
}

#[derive(Default)]
struct Batch {
    /// The slots that still have to be updated in the index.
    rest: Vec<u32>,
    /// The longest move along an axis.
    furthest: f64,
}

/// A position as a list of moves holds it.
trait Position: Copy {
    fn of(position: Xy) -> Self;
    fn wide(self) -> Xy;
}

impl Position for Xy {
    #[inline(always)]
    fn of(position: Xy) -> Self {
        position
    }

    #[inline(always)]
    fn wide(self) -> Xy {
        self
    }
}

impl Position for [f32; 2] {
    #[inline(always)]
    fn of(position: Xy) -> Self {
        [position.x as f32, position.y as f32]
    }

    #[inline(always)]
    fn wide(self) -> Xy {
        xy(self[0].into(), self[1].into())
    }
}

/// The distances between two points along the axes.
#[inline(always)]
fn gaps([x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> Vec4 {
    (Vec4::new(to_x, to_y, 0.0, 0.0) - Vec4::new(x, y, 0.0, 0.0)).abs()
}
