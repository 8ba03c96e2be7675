//! Changing the poses of bodies, one at a time and in batches. Each change is recorded.

use super::Bodies;
use crate::Error;
use crate::history::{Changes, Record};
use crate::math::float::min;
use crate::math::{Placement, Xy, check};
use crate::ray::BodyId;
use alloc::vec::Vec;
use glam::Vec4;

impl Bodies {
    #[inline(never)]
    pub fn set_placement(&mut self, id: BodyId, placement: &Placement) -> Result<(), Error> {
        let slot = self.slot(id)?;
        slot.check_scale(placement.scale)?;
        let turn = slot.placement().turn_to(placement);
        self.motions.begin_moves();
        self.move_and_turn(id.slot, placement, turn);
        Ok(())
    }

    pub fn teleport(&mut self, id: BodyId, placement: &Placement) -> Result<(), Error> {
        self.slot(id)?.check_scale(placement.scale)?;
        self.motions.appear(id.slot);
        self.repose(id.slot, placement);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn move_and_turn(&mut self, slot: u32, placement: &Placement, turn: f64) {
        self.motions.depart(slot, self.slots[slot as usize].placement().shift, turn);
        self.repose(slot, placement);
    }

    fn repose(&mut self, slot: u32, placement: &Placement) {
        let proxy = self.slots[slot as usize].repose(placement, self.rel_tol);
        self.index.set_moved(slot, proxy);
        self.index.finish(&self.slots, 1);
        self.note_change(slot);
    }

    /// Tells searches how far a body is from where its record starts.
    #[inline]
    pub fn note_travel(&mut self, slot: u32) {
        let Record { moved: 1.., from, turn, .. } = self.motions.get(slot) else { return };
        let body = &self.slots[slot as usize];
        let Placement { shift, scale, .. } = body.placement();
        let swing =
            if turn == 0.0 { 0.0 } else { min(turn.abs(), 2.0) * body.reach() * scale.abs() };
        self.motions.timeline.note_travel(slot, (shift - from).magnitude() + swing);
    }

    #[inline(always)]
    pub fn check_move(&self, id: BodyId, shift: Xy) -> Result<(), Error> {
        check::point("position", shift)?;
        let slot = self.slot(id)?;
        slot.check_scale(slot.placement().scale)
    }

    /// Makes a move that has been checked.
    #[inline]
    pub fn set_position(&mut self, slot: u32, shift: Xy) {
        self.motions.begin_moves();
        self.move_one(slot, shift);
    }

    #[inline(always)]
    fn move_one(&mut self, slot: u32, shift: Xy) {
        let body = &mut self.slots[slot as usize];
        if let Some([from, to]) = body.plain_move(shift)
            && let Some(start) = self.motions.depart_straight(slot, from)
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
            return self.repose(slot, &self.slots[slot as usize].placement());
        }
        self.move_and_turn(
            slot,
            &Placement { shift, ..self.slots[slot as usize].placement() },
            0.0,
        );
    }

    /// The same for the slots of a list.
    pub fn set_positions(&mut self, mut moves: &[(u32, Xy)]) {
        let count = moves.len();
        self.motions.begin_moves();
        if !self.index.is_worth_a_batch(count) {
            return moves.iter().for_each(|&(slot, shift)| self.move_one(slot, shift));
        }
        // The slots that the index has yet to enter.
        let mut rest = Vec::new();
        loop {
            let done = self.set_plain_positions(moves, &mut rest);
            let moved = moves[..done].iter().map(|(slot, _)| slot | Changes::MOVED);
            self.changes.note(moved, self.slots.len());
            let Some(&(slot, shift)) = moves.get(done) else { break };
            let body = &mut self.slots[slot as usize];
            self.motions.depart(slot, body.placement().shift, 0.0);
            let proxy = body.repose(&Placement { shift, ..body.placement() }, self.rel_tol);
            if !proxy.is_some_and(|proxy| self.index.set_in_batch(slot, proxy)) {
                rest.push(slot);
            }
            self.note_change(slot);
            moves = &moves[done + 1..];
        }
        self.index.end_batch(&self.slots, &rest);
        self.index.finish(&self.slots, count);
    }

    /// Makes the moves of a batch for as long as they are plain. Returns how many it has made.
    #[inline(never)]
    fn set_plain_positions(&mut self, moves: &[(u32, Xy)], rest: &mut Vec<u32>) -> usize {
        let slots = &mut self.slots[..];
        let mut furthest = Vec4::ZERO;
        let mut done = 0;
        for &(slot, shift) in moves {
            let body = &mut slots[slot as usize];
            let Some([from, to]) = body.plain_move(shift) else { break };
            let Some(start) = self.motions.depart_straight(slot, from) else { break };
            body.set_packed_position(to);
            furthest = furthest.max(gaps(start, to));
            if !self.index.translate_in_batch(slot, to) {
                rest.push(slot);
            }
            done += 1;
        }
        self.motions.timeline.note_travel_of_all(furthest.max_element().into());
        done
    }

    /// Moves bodies that queries can meet by offsets. One that would go out of range stays.
    pub fn shift_all(&mut self, offsets: &mut Vec<(u32, Xy)>, round: impl Fn(Xy) -> Xy) {
        offsets.retain_mut(|(slot, offset)| {
            let from = self.slots[*slot as usize].placement().shift;
            *offset = round(from + *offset);
            *offset != from && offset.is_in_range()
        });
        self.set_positions(offsets);
    }
}

/// The distances between two points along the axes.
#[inline(always)]
fn gaps([x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> Vec4 {
    (Vec4::new(to_x, to_y, 0.0, 0.0) - Vec4::new(x, y, 0.0, 0.0)).abs()
}
