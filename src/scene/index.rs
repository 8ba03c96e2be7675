//! A scene's index, which keeps the bodies that move apart from those that do not.
//!
//! The still ones have a grid and a well-built tree, which the others would spoil. The moving ones have a
//! tree that is cheap to refit. No query result depends on which index holds a body.

use super::Slot;
use crate::index::{Index, Proxy, SweptBox, Visitor, Wanted};
use crate::math::Aabb;
use crate::math::tolerance::{INDEX_ROUNDING, MARGIN};
use alloc::{vec, vec::Vec};

/// The clock hand (see `Activity`) goes round the slots once in this many moves of each active body.
const MOVES_PER_ROUND: usize = 32;

/// The hand passes at most this many slots per move, since each may cost an insertion.
const MAX_PASSED: usize = 32;

/// How recently a slot's body has moved. As in the clock algorithm for paging, a hand goes round the slots,
/// and demotes each that it passes. A new body inherits its slot's activity, so that short-lived bullets
/// never enter the still index.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Activity {
    Still,
    /// It is in the still index, and has moved once, which may only have been its initial placement.
    MovedOnce,
    /// It is in the moving index, but has not moved since the hand last passed.
    Idle,
    Moving,
}

#[derive(Clone)]
pub struct BodyIndex {
    still: Index,
    moving: Index,
    activities: Vec<Activity>,
    /// How many are not [`Activity::Still`].
    active: usize,
    hand: usize,
    /// The moves since the hand last advanced, times the number of slots. The hand passes one slot for each
    /// `MOVES_PER_ROUND * active` of it.
    credit: usize,
    last_moved: u32,
    rel_tol: f64,
}

impl Activity {
    #[inline(always)]
    fn is_moving(self) -> bool {
        matches!(self, Self::Idle | Self::Moving)
    }
}

impl BodyIndex {
    pub fn new(slots: &[Slot], rel_tol: f64) -> Self {
        let mut index = Self {
            still: Index::default(),
            moving: Index::default(),
            activities: vec![Activity::Still; slots.len()],
            active: 0,
            hand: 0,
            credit: 0,
            last_moved: u32::MAX,
            rel_tol,
        };
        index.rebuild(slots);
        index
    }

    fn rebuild(&mut self, slots: &[Slot]) {
        let build = |is_moving: bool| {
            let held = (0..).zip(slots).zip(&self.activities);
            let held = held.filter(|(_, activity)| activity.is_moving() == is_moving);
            let proxies = held.filter_map(|((at, slot), _)| Some((at, slot.proxy(self.rel_tol)?)));
            let proxies = proxies.map(|(at, proxy)| (at, self.as_held(at, proxy)));
            let mut index = Index::new(proxies).with_filters(|at| slots[at as usize].filter);
            index.grow_to(slots.len());
            index
        };
        let still = build(false).with_grid();
        self.moving = build(true);
        self.still = still;
    }

    /// Follows the number of slots. Those that are dropped leave the index.
    pub fn resize(&mut self, len: usize) {
        for slot in len..self.activities.len() {
            self.holder(slot as u32).remove(slot as u32);
            self.active -= usize::from(self.activities[slot] != Activity::Still);
        }
        self.activities.resize(len, Activity::Still);
        self.still.grow_to(len);
        self.moving.grow_to(len);
    }

    #[inline(always)]
    fn holder(&mut self, slot: u32) -> &mut Index {
        if self.activities[slot as usize].is_moving() { &mut self.moving } else { &mut self.still }
    }

    /// Pads a moving body's proxy for the tolerance and rounding at twice its coordinates. See
    /// [`Slot::plain_move`].
    #[inline(always)]
    fn as_held(&self, slot: u32, proxy: Proxy) -> Proxy {
        let room = (MARGIN * self.rel_tol + INDEX_ROUNDING) * proxy.center.magnitude();
        if self.activities[slot as usize].is_moving() { proxy.grown(room) } else { proxy }
    }

    /// Enters a body as it is now, or takes it out. Like each edit, it must be followed by [`Self::finish`].
    #[inline(always)]
    pub fn set(&mut self, slot: u32, proxy: Option<Proxy>) {
        match proxy {
            Some(proxy) => {
                let proxy = self.as_held(slot, proxy);
                self.holder(slot).set(slot, proxy);
            }
            None => self.holder(slot).remove(slot),
        }
    }

    pub fn outdate_filter(&mut self, slot: u32) {
        self.holder(slot).outdate_filter_of(slot);
    }

    /// As [`Self::set`], for a body that has moved.
    pub fn set_moved(&mut self, slot: u32, proxy: Option<Proxy>) {
        match self.activities[slot as usize] {
            Activity::Still => {
                self.activities[slot as usize] = Activity::MovedOnce;
                self.active += 1;
            }
            // Consecutive moves of one body may all be part of its initial placement.
            Activity::MovedOnce if slot == self.last_moved => {}
            Activity::MovedOnce => {
                self.still.remove(slot);
                self.activities[slot as usize] = Activity::Moving;
            }
            Activity::Idle | Activity::Moving => self.activities[slot as usize] = Activity::Moving,
        }
        self.last_moved = slot;
        self.set(slot, proxy);
    }

    /// The fast path of [`Self::set_moved`]. If this returns false, the caller must fall back on that method.
    #[inline(always)]
    pub fn translate(&mut self, slot: u32, center: [f32; 2]) -> bool {
        let has_moved = self.moving.translate(slot, center);
        if has_moved {
            self.activities[slot as usize] = Activity::Moving;
        }
        has_moved
    }

    pub fn is_worth_a_batch(&self, moves: usize) -> bool {
        moves > 1 && self.moving.is_worth_one_refit(moves)
    }

    /// Moves a body in a batch. If this returns false, [`Self::end_batch`] must be given the slot.
    #[inline(always)]
    pub fn translate_in_batch(&mut self, slot: u32, center: [f32; 2]) -> bool {
        let has_moved = self.moving.translate_in_batch(slot, center);
        if has_moved {
            self.activities[slot as usize] = Activity::Moving;
        }
        has_moved
    }

    /// As `translate_in_batch`, for any change of proxy.
    pub fn set_in_batch(&mut self, slot: u32, proxy: Proxy) -> bool {
        let has_moved = self.moving.set_in_batch(slot, &self.as_held(slot, proxy));
        if has_moved {
            self.activities[slot as usize] = Activity::Moving;
        }
        has_moved
    }

    /// Refits the moving bodies, and enters the rest of those that the batch has moved.
    pub fn end_batch(&mut self, slots: &[Slot], rest: &[u32]) {
        let is_newcomer = |slot: &&u32| !self.activities[**slot as usize].is_moving();
        let rebuilds = 4 * rest.iter().filter(is_newcomer).count() > slots.len();
        if !rebuilds {
            self.moving.refit_all();
        }
        for &slot in rest {
            let activity =
                core::mem::replace(&mut self.activities[slot as usize], Activity::Moving);
            self.active += usize::from(activity == Activity::Still);
            if !rebuilds {
                if !activity.is_moving() {
                    self.still.remove(slot);
                }
                self.set(slot, slots[slot as usize].proxy(self.rel_tol));
            }
        }
        if rebuilds {
            self.rebuild(slots);
        }
    }

    /// Completes a run of edits, of which `moves` were moves.
    #[inline(always)]
    pub fn finish(&mut self, slots: &[Slot], moves: usize) {
        let per_slot = MOVES_PER_ROUND * self.active.max(1);
        self.credit = self.credit.saturating_add(moves.saturating_mul(slots.len()));
        if self.credit / 8 >= per_slot {
            let count = (self.credit / per_slot).min(MAX_PASSED * moves);
            self.credit = 0;
            self.advance_hand(slots, count);
        }
        self.still.update_filters(|at| slots[at as usize].filter);
        self.moving.update_filters(|at| slots[at as usize].filter);
        self.still.update_grid();
    }

    #[inline(never)]
    fn advance_hand(&mut self, slots: &[Slot], count: usize) {
        // At most one lap: passing a slot twice would demote a moving body to still.
        for _ in 0..count.min(slots.len()) {
            self.hand = if self.hand + 1 < slots.len() { self.hand + 1 } else { 0 };
            let slot = self.hand as u32;
            match self.activities[self.hand] {
                Activity::Still => {}
                Activity::Moving => self.activities[self.hand] = Activity::Idle,
                Activity::MovedOnce => {
                    self.activities[self.hand] = Activity::Still;
                    self.active -= 1;
                }
                Activity::Idle => {
                    self.moving.remove(slot);
                    self.activities[self.hand] = Activity::Still;
                    self.active -= 1;
                    self.set(slot, slots[self.hand].proxy(self.rel_tol));
                }
            }
        }
    }

    /// Panics unless each body is in the one index that its activity names.
    pub fn audit(&self, slots: &[Slot]) {
        self.still.audit();
        self.moving.audit();
        assert_eq!(self.activities.len(), slots.len());
        let active = self.activities.iter().filter(|&&activity| activity != Activity::Still);
        assert_eq!(active.count(), self.active, "active bodies are miscounted");
        for ((at, slot), activity) in (0..).zip(slots).zip(&self.activities) {
            let is_held = slot.proxy(self.rel_tol).is_some();
            assert_eq!(self.still.has_item(at), is_held && !activity.is_moving(), "slot {at}");
            assert_eq!(self.moving.has_item(at), is_held && activity.is_moving(), "slot {at}");
        }
    }

    /// The still index and the moving one, unless they are empty. A search takes the still one first,
    /// whose grid soon gives it a short limit.
    #[inline(always)]
    pub fn parts(&self) -> impl Iterator<Item = &Index> {
        [&self.still, &self.moving].into_iter().filter(|index| !index.is_empty())
    }

    /// See [`Index::along`].
    #[inline(always)]
    pub fn along<const IS_WIDE: bool>(
        &self,
        swept: &SweptBox,
        limit: f64,
        wanted: Wanted<'_>,
        visit: impl FnMut(u32) -> f64,
    ) {
        let visitor = self.still.along::<IS_WIDE, _>(swept, wanted, Visitor::new(limit, visit));
        if !self.moving.is_empty() && !visitor.has_ended() {
            self.moving.along_tree(swept, wanted, visitor);
        }
    }

    /// See [`Index::any_within`].
    pub fn any_within(
        &self,
        bounds: Aabb,
        wanted: Wanted<'_>,
        test: &mut dyn FnMut(u32) -> bool,
    ) -> bool {
        self.parts().any(|index| index.any_within(bounds, wanted, &mut *test))
    }

    /// See [`Index::meeting`].
    pub fn meeting(&self, proxy: &Proxy, wanted: Wanted<'_>, mut visit: impl FnMut(u32)) {
        self.parts().for_each(|index| index.meeting(proxy, wanted, &mut visit));
    }
}
