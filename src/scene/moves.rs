//! Changing the poses of bodies, one at a time and in batches.

use super::Bodies;
use super::jumps::Jump;
use crate::Error;
use crate::history::Changes;
use crate::math::{Placement, Xy, check};
use crate::ray::BodyId;
use alloc::vec::Vec;

impl Bodies {
    #[inline(never)]
    pub fn set_placement(&mut self, id: BodyId, placement: &Placement) -> Result<(), Error> {
        self.slot(id)?.check_scale(placement.scale)?;
        self.note_jump(id, placement);
        self.repose(id.slot, placement);
        Ok(())
    }

    pub fn teleport(&mut self, id: BodyId, placement: &Placement) -> Result<(), Error> {
        self.set_placement(id, placement)?;
        self.jumps.note(id, Jump::Appeared, self.slots.len());
        Ok(())
    }

    #[inline(never)]
    fn repose(&mut self, slot: u32, placement: &Placement) {
        let proxy = self.slots[slot as usize].repose(placement, self.rel_tol);
        self.index.set_moved(slot, proxy);
        self.index.finish(&self.slots, 1);
        self.note_change(slot);
    }

    pub fn set_position(&mut self, id: BodyId, shift: Xy) -> Result<(), Error> {
        self.check_move(id, shift)?;
        self.move_one(id, shift);
        Ok(())
    }

    #[inline(always)]
    fn move_one(&mut self, id: BodyId, shift: Xy) {
        self.note_shift(id, shift);
        let center = self.slots[id.slot as usize].swap_position(&mut { shift });
        if center.is_some_and(|center| self.index.translate(id.slot, center)) {
            self.index.finish(&self.slots, 1);
            self.changes.note_one(id.slot | Changes::MOVED, self.slots.len());
        } else {
            self.repose(id.slot, &Placement { shift, ..self.slots[id.slot as usize].placement() });
        }
    }

    #[inline(always)]
    fn check_move(&self, id: BodyId, shift: Xy) -> Result<(), Error> {
        check::point("position", shift)?;
        let slot = self.slot(id)?;
        slot.check_scale(slot.placement().scale)
    }

    /// As [`Self::note_jump`], but most moves are too short to be worth a look at the body's reach.
    #[inline(always)]
    fn note_shift(&mut self, id: BodyId, shift: Xy) {
        if self.jumps.is_watched() {
            let from = self.slots[id.slot as usize].placement();
            if self.jumps.wants((shift - from.shift).length()) {
                self.note_jump(id, &Placement { shift, ..from });
            }
        }
    }

    /// Tells the walkers of a move that is about to be made.
    fn note_jump(&mut self, id: BodyId, to: &Placement) {
        if self.jumps.is_watched() {
            let slot = &self.slots[id.slot as usize];
            let jump = Jump::between(&slot.placement(), to, slot.reach());
            self.jumps.note(id, jump, self.slots.len());
        }
    }

    /// Makes all the moves, or else none. The list is used up.
    pub fn set_positions(&mut self, moves: &mut [(BodyId, Xy)]) -> Result<(), Error> {
        let is_batch = self.index.is_worth_a_batch(moves.len());
        // A batch is checked as it goes, unless it may note jumps, which cannot be taken back.
        if !is_batch || self.jumps.is_watched() {
            moves.iter().try_for_each(|&(id, shift)| self.check_move(id, shift))?;
        }
        if !is_batch {
            moves.iter().for_each(|&(id, shift)| self.move_one(id, shift));
            return Ok(());
        }
        let mut rest = Vec::new();
        let (done, outcome) = self.swap_positions(moves, &mut rest);
        if outcome.is_err() {
            moves[..done].reverse();
            let (_, undone) = self.swap_positions(&mut moves[..done], &mut rest);
            debug_assert!(undone.is_ok());
        }
        self.index.end_batch(&self.slots, &rest);
        self.index.finish(&self.slots, done);
        outcome
    }

    /// Makes the moves of a batch until one is refused, and leaves the old positions in their place.
    /// Returns how many it has made. The slots that the index has yet to enter are added to `rest`.
    fn swap_positions(
        &mut self,
        moves: &mut [(BodyId, Xy)],
        rest: &mut Vec<u32>,
    ) -> (usize, Result<(), Error>) {
        let mut done = 0;
        loop {
            let count = self.swap_plain_positions(&mut moves[done..], rest);
            let moved = moves[done..done + count].iter().map(|(id, _)| id.slot | Changes::MOVED);
            self.changes.note(moved, self.slots.len());
            done += count;
            let Some((id, shift)) = moves.get_mut(done) else { return (done, Ok(())) };
            if let Err(error) = self.check_move(*id, *shift) {
                return (done, Err(error));
            }
            self.note_shift(*id, *shift);
            let slot = &mut self.slots[id.slot as usize];
            let from = slot.placement();
            let proxy = slot.repose(&Placement { shift: *shift, ..from }, self.rel_tol);
            if !proxy.is_some_and(|proxy| self.index.set_in_batch(id.slot, proxy)) {
                rest.push(id.slot);
            }
            self.note_change(id.slot);
            *shift = from.shift;
            done += 1;
        }
    }

    /// The same for as long as the moves are short, and of centred primitives.
    #[inline(never)]
    fn swap_plain_positions(&mut self, moves: &mut [(BodyId, Xy)], rest: &mut Vec<u32>) -> usize {
        let is_watched = self.jumps.is_watched();
        let slots = &mut self.slots[..];
        for (done, (id, shift)) in moves.iter_mut().enumerate() {
            let Some(slot) = slots.get_mut(id.slot as usize) else { return done };
            if slot.generation != id.generation
                || is_watched && self.jumps.wants((*shift - slot.placement().shift).length())
            {
                return done;
            }
            let Some(center) = slot.swap_position(shift) else { return done };
            if !self.index.translate_in_batch(id.slot, center) {
                // It may be in no index, because it is past the limits.
                if slot.check_scale(slot.placement().scale).is_err() {
                    slot.swap_position(shift);
                    return done;
                }
                rest.push(id.slot);
            }
        }
        moves.len()
    }

    /// Moves bodies that queries can meet by offsets. One that would go out of range stays.
    pub fn shift_all(&mut self, offsets: &mut Vec<(BodyId, Xy)>, round: impl Fn(Xy) -> Xy) {
        offsets.retain_mut(|(id, offset)| {
            let from = self.slots[id.slot as usize].placement().shift;
            *offset = round(from + *offset);
            *offset != from && offset.is_in_range()
        });
        let outcome = self.set_positions(offsets);
        debug_assert!(outcome.is_ok());
    }
}
