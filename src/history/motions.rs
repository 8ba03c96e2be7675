//! The record of how each body has moved in its latest frame.
//!
//! Nothing is queued, so nothing can overflow. Each edit has a *stamp*, and a reader compares those with
//! the stamp at which it last looked, or at which the frame began.

use crate::math::float::max;
use crate::math::{Xy, xy};
use alloc::{collections::BTreeMap, vec, vec::Vec};

/// Counts the edits of a scene.
pub type Stamp = u64;

/// The shortest moves are up to 2 to the minus this long. Each later class is four times as long.
const SHORTEST: i32 = 22;

/// A body that moves this many edits after it appeared counts as having always been there.
const OLD: u64 = (1 << AGE_BITS) - 1;
const AGE_BITS: u32 = 22;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    /// When the body was inserted or teleported.
    pub appeared: Stamp,
    /// When it left the position `from`, and the angle that it has turned through since.
    pub moved: Stamp,
    pub from: Xy,
    pub turn: f64,
}

/// The low bits of the stamp at which a body moved, or else appeared. Below those is its age then.
#[derive(Clone, Copy, Default)]
struct Stamps(u64);

impl Stamps {
    #[inline(always)]
    fn new(appeared: Stamp, moved: Stamp) -> Self {
        let stamp = moved.max(appeared);
        Self(stamp << AGE_BITS | (stamp - appeared).min(OLD))
    }

    /// When the body appeared, and when it moved.
    #[inline(always)]
    fn read(self, now: Stamp) -> [Stamp; 2] {
        let age = self.0 & OLD;
        let stamp = now - ((now << AGE_BITS).wrapping_sub(self.0 - age) >> AGE_BITS);
        [if age == OLD { 0 } else { stamp.saturating_sub(age) }, if age == 0 { 0 } else { stamp }]
    }
}

/// The frames of a scene, and how far its bodies have lately gone.
#[derive(Clone, Default)]
pub struct Timeline {
    pub now: Stamp,
    /// When the present frame began. It is zero until the first step, and there are then no frames.
    pub frame_start: Stamp,
    /// For each class of length, the stamps and the slots of the latest moves, the newest first.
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
        self.stamps.resize(len, Stamps::default());
        if !self.starts.is_empty() {
            self.starts.resize(len, [0.0; 2]);
        }
    }

    /// Gives the moves that follow their stamp.
    #[inline]
    pub fn begin_moves(&mut self) {
        self.timeline.tick();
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
        let [appeared, moved] = self.stamps[slot as usize].read(self.timeline.now);
        let [x, y] = if moved == 0 { [0.0; 2] } else { self.starts[slot as usize] };
        let (from, turn) =
            if x.is_nan() { self.exact[&slot] } else { (xy(x.into(), y.into()), 0.0) };
        Record { appeared, moved, from, turn }
    }

    #[inline]
    pub fn set(&mut self, slot: u32, Record { appeared, moved, from, turn }: Record) {
        self.stamps[slot as usize] = Stamps::new(appeared, moved);
        if moved == 0 {
            return;
        }
        self.make_room();
        let mut start = [from.x as f32, from.y as f32];
        if turn != 0.0 || from.to_array() != start.map(f64::from) {
            start[0] = f32::NAN;
            self.exact.insert(slot, (from, turn));
        }
        self.starts[slot as usize] = start;
    }

    /// A body's record, if it has moved since a stamp, and was there by then.
    #[inline]
    pub fn since(&self, slot: u32, stamp: Stamp) -> Option<Record> {
        let [appeared, moved] = self.stamps[slot as usize].read(self.timeline.now);
        (moved > stamp && appeared <= stamp).then(|| self.get(slot))
    }

    /// Notes that a body has come to where it is without crossing anything.
    #[inline]
    pub fn appear(&mut self, slot: u32) {
        self.stamps[slot as usize] = Stamps::new(self.timeline.tick(), 0);
    }

    /// Notes that a body leaves a position, and turns. The moves of one frame add up.
    pub fn depart(&mut self, slot: u32, from: Xy, turn: f64) {
        let old = self.get(slot);
        let new = if self.timeline.is_of_this_frame(old.moved) {
            Record { turn: old.turn + turn, ..old }
        } else {
            Record { moved: self.timeline.now, from, turn, ..old }
        };
        self.set(slot, new);
    }

    /// The quick form of [`Self::depart`]. Returns where the body's record starts, or `None` if the
    /// other must be called.
    #[inline(always)]
    pub fn depart_straight(&mut self, slot: u32, from: [f32; 2]) -> Option<[f32; 2]> {
        let stamps = &mut self.stamps[slot as usize];
        let start = &mut self.starts[slot as usize];
        let [appeared, moved] = stamps.read(self.timeline.now);
        if self.timeline.is_of_this_frame(moved) {
            return Some(*start).filter(|[x, _]| !x.is_nan());
        }
        *stamps = Stamps::new(appeared, self.timeline.now);
        *start = from;
        Some(from)
    }
}

impl Timeline {
    #[inline(always)]
    pub fn tick(&mut self) -> Stamp {
        self.now += 1;
        self.now
    }

    #[inline(always)]
    fn is_of_this_frame(&self, stamp: Stamp) -> bool {
        self.frame_start != 0 && stamp > self.frame_start
    }

    /// The moves after this stamp are known to be of the present frame.
    #[inline(always)]
    pub fn start_of_frame(&self) -> Stamp {
        if self.frame_start == 0 { self.now } else { self.frame_start }
    }

    /// Notes that a part of a body may be this far, along an axis, from where its record starts.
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

    /// How far the bodies have gone since a stamp, but for a few that have gone further. Those are
    /// visited, some perhaps twice, so that one long move does not widen every search.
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
    fn stamps_outlast_the_bits_that_are_kept() {
        for now in [9_000_000, 1 << 42, (1 << 42) + 5, 1 << 61] {
            assert_eq!(Stamps::new(now - 9, now - 2).read(now), [now - 9, now - 2]);
            assert_eq!(Stamps::new(now - 9, 0).read(now), [now - 9, 0]);
            assert_eq!(Stamps::new(now - 8_000_000, now).read(now), [0, now]);
        }
    }

    #[test]
    fn every_move_is_visited_or_covered() {
        for power in -120..200 {
            let distance = 1.19_f64.powi(power);
            let mut timeline = Timeline::default();
            for count in 1..8 {
                timeline.tick();
                timeline.note_travel(count, distance);
                let mut visited = 0;
                let covered = timeline.travel_since(0, |_| visited += 1);
                assert!(visited == count || covered >= distance, "{count} of {distance}");
                assert!(covered <= max(4.01 * distance, 1e-6));
            }
        }
    }
}
