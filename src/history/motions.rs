//! The record of how each body has moved in its latest frame.
//!
//! Nothing is queued, so nothing can overflow. Each edit has a *stamp*, and a reader compares those with
//! the stamp at which it last looked, or at which the frame began.

use super::Lineage;
use crate::math::float::max;
use crate::math::{Xy, xy};
use alloc::{collections::BTreeMap, vec, vec::Vec};

/// Counts the edits of a scene.
pub type Stamp = u64;

/// Moves are classed by length. Class 0 holds lengths up to 2^-SHORTEST, and each later class has a limit four
/// times that of the one before.
const SHORTEST: i32 = 22;

/// A stamp this many edits old or more reads as zero. So 32 bits of a stamp are enough, provided that old
/// stamps are cleared once in this many edits.
const HORIZON: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    /// When the body was inserted or teleported.
    pub appeared: Stamp,
    /// When it left the position `from`, and the angle that it has turned through since.
    pub moved: Stamp,
    pub from: Xy,
    pub angle: f64,
}

/// The low bits of a record's stamps.
#[derive(Clone, Copy)]
struct Stamps {
    appeared: u32,
    moved: u32,
}

/// The frames of a scene, and how far its bodies have lately gone.
#[derive(Clone, Default)]
pub struct Timeline {
    pub lineage: Lineage,
    pub now: Stamp,
    /// When the present frame began. It is zero until the first step, and there are then no frames.
    pub frame_start: Stamp,
    /// The duration of the last frame, which is the estimate for the present one.
    pub last_step: f64,
    /// For each class of length, the stamp and slot of its four latest moves, newest first.
    latest: Vec<[(Stamp, u32); 4]>,
}

#[derive(Clone, Default)]
pub struct Motions {
    pub timeline: Timeline,
    stamps: Vec<Stamps>,
    /// The position that each body left. It is empty until one moves. A record with a turn, or whose
    /// position does not fit, has NaN here and is in `exact`.
    starts: Vec<[f32; 2]>,
    exact: BTreeMap<u32, (Xy, f64)>,
}

impl Motions {
    pub fn resize(&mut self, len: usize) {
        let never = self.timeline.shortened(0);
        self.stamps.resize(len, Stamps { appeared: never, moved: never });
        if !self.starts.is_empty() {
            self.starts.resize(len, [0.0; 2]);
        }
    }

    /// Gives the next edit its stamp.
    #[inline]
    fn tick(&mut self) {
        self.timeline.now += 1;
        if self.timeline.now.is_multiple_of(HORIZON.into()) {
            let renewed = |short: u32| self.timeline.shortened(self.timeline.widened(short));
            for stamps in &mut self.stamps {
                *stamps =
                    Stamps { appeared: renewed(stamps.appeared), moved: renewed(stamps.moved) };
            }
        }
    }

    /// Takes one stamp for all the moves that follow.
    #[inline]
    pub fn begin_moves(&mut self) {
        self.tick();
        self.make_room();
    }

    #[inline]
    fn make_room(&mut self) {
        if self.starts.is_empty() {
            self.starts = vec![[0.0; 2]; self.stamps.len()];
        }
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Record {
        let Stamps { appeared, moved } = self.stamps[slot as usize];
        let [appeared, moved] = [appeared, moved].map(|short| self.timeline.widened(short));
        let [x, y] = if moved == 0 { [0.0; 2] } else { self.starts[slot as usize] };
        let (from, angle) =
            if x.is_nan() { self.exact[&slot] } else { (xy(x.into(), y.into()), 0.0) };
        Record { appeared, moved, from, angle }
    }

    #[inline]
    pub fn set(&mut self, slot: u32, Record { appeared, moved, from, angle }: Record) {
        let timeline = &self.timeline;
        self.stamps[slot as usize] =
            Stamps { appeared: timeline.shortened(appeared), moved: timeline.shortened(moved) };
        if moved == 0 {
            return;
        }
        self.make_room();
        let mut start = [from.x as f32, from.y as f32];
        if angle != 0.0 || from.to_array() != start.map(f64::from) {
            start[0] = f32::NAN;
            self.exact.insert(slot, (from, angle));
        }
        self.starts[slot as usize] = start;
    }

    /// A body's record, if it has moved since a stamp, and was there by then.
    #[inline]
    pub fn since(&self, slot: u32, stamp: Stamp) -> Option<Record> {
        let Stamps { appeared, moved } = self.stamps[slot as usize];
        let timeline = &self.timeline;
        (timeline.widened(moved) > stamp && timeline.widened(appeared) <= stamp)
            .then(|| self.get(slot))
    }

    /// Notes that a body has come to where it is without crossing anything.
    #[inline]
    pub fn appear(&mut self, slot: u32) {
        self.tick();
        self.set(slot, Record { appeared: self.timeline.now, ..Record::default() });
    }

    /// Notes that a body leaves a position, and turns. The moves of one frame add up.
    pub fn depart(&mut self, slot: u32, from: Xy, angle: f64) {
        let old = self.get(slot);
        let new = if old.moved > self.timeline.start_of_frame() {
            Record { angle: old.angle + angle, ..old }
        } else {
            Record { moved: self.timeline.now, from, angle, ..old }
        };
        self.set(slot, new);
    }

    /// The quick form of [`Self::depart`].
    #[inline(always)]
    pub fn departures(&mut self) -> Departures<'_> {
        let Self { timeline, stamps, starts, .. } = self;
        let frame_length = (timeline.now - timeline.start_of_frame()).min(HORIZON.into()) as u32;
        Departures {
            starts: &mut starts[..stamps.len()],
            stamps,
            now: timeline.now as u32,
            frame_length,
        }
    }
}

pub struct Departures<'a> {
    stamps: &'a mut [Stamps],
    starts: &'a mut [[f32; 2]],
    now: u32,
    frame_length: u32,
}

impl Departures<'_> {
    /// Records a move with no turn. Returns the body's position at the start of its record, or `None` if that
    /// record is in `exact` and needs the general path.
    #[inline(always)]
    pub fn note(&mut self, slot: u32, from: [f32; 2]) -> Option<[f32; 2]> {
        let stamps = &mut self.stamps[slot as usize];
        let start = &mut self.starts[slot as usize];
        if self.now.wrapping_sub(stamps.moved) < self.frame_length {
            return Some(*start).filter(|[x, _]| !x.is_nan());
        }
        stamps.moved = self.now;
        *start = from;
        Some(from)
    }
}

impl Timeline {
    #[inline(always)]
    fn shortened(&self, stamp: Stamp) -> u32 {
        if stamp == 0 { (self.now as u32).wrapping_sub(2 * HORIZON) } else { stamp as u32 }
    }

    #[inline(always)]
    fn widened(&self, short: u32) -> Stamp {
        let age = (self.now as u32).wrapping_sub(short);
        if age < HORIZON { self.now.saturating_sub(age.into()) } else { 0 }
    }

    /// The moves after this stamp are known to be of the present frame.
    #[inline(always)]
    pub fn start_of_frame(&self) -> Stamp {
        if self.frame_start == 0 { self.now } else { self.frame_start }
    }

    /// Records that a point of a body may be up to `distance`, along either axis, from where its record
    /// starts.
    #[inline]
    pub fn note_travel(&mut self, slot: u32, distance: f64) {
        let now = self.now;
        let latest = self.class_of(distance);
        *latest = [(now, slot), latest[0], latest[1], latest[2]];
    }

    /// The same for any number of bodies.
    pub fn note_travel_of_all(&mut self, distance: f64) {
        *self.class_of(distance) = [(self.now, 0); 4];
    }

    #[inline(always)]
    fn class_of(&mut self, distance: f64) -> &mut [(Stamp, u32); 4] {
        // One more than the exponent leaves room for roundings.
        let exponent = (max(distance * 1.001, 0.0).to_bits() >> 52) as i32 - 1022;
        let class = (exponent + SHORTEST + 1).max(0) as usize / 2;
        if self.latest.len() <= class {
            self.latest.resize(class + 1, [(0, 0); 4]);
        }
        &mut self.latest[class]
    }

    /// A bound on how far bodies have moved since a stamp. A few that moved further are passed to `visit`
    /// instead, some perhaps twice, so that one long move does not widen every search.
    #[inline]
    pub fn travel_since(&self, stamp: Stamp, mut visit: impl FnMut(u32)) -> f64 {
        if stamp >= self.now {
            return 0.0;
        }
        for (class, latest) in self.latest.iter().enumerate().rev() {
            if latest[3].0 > stamp {
                return f64::from_bits(((2 * class as i32 - SHORTEST + 1023) as u64) << 52);
            }
            latest.iter().take_while(|entry| entry.0 > stamp).for_each(|entry| visit(entry.1));
        }
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_move_never_comes_round_again() {
        let mut motions = Motions::default();
        motions.resize(2);
        motions.begin_moves();
        motions.depart(0, Xy::X, 0.0);
        assert_eq!((motions.get(0).moved, motions.get(1).moved), (1, 0));
        for round in 1..20 {
            motions.timeline.now = round * Stamp::from(HORIZON) - 1;
            for _ in 0..3 {
                motions.begin_moves();
                assert!(motions.get(0).moved <= 1 && motions.get(1) == Record::default());
            }
        }
    }

    #[test]
    fn every_move_is_visited_or_covered() {
        for power in -120..200 {
            let distance = 1.19_f64.powi(power);
            let mut timeline = Timeline::default();
            for count in 1..8 {
                timeline.now += 1;
                timeline.note_travel(count, distance);
                let mut visited = 0;
                let covered = timeline.travel_since(0, |_| visited += 1);
                assert!(visited == count || covered >= distance, "{count} of {distance}");
                assert!(covered <= max(4.01 * distance, 1e-6));
            }
        }
    }
}
