//! The pairs of bodies that overlap, kept up to date at a cost that follows those which changed.

use super::contact::is_nearer;
use super::overlap::{overlap, tolerance_between};
use super::{Subject, World, overlap_at};
use crate::index::Strips;
use crate::math::sort_keys;
use crate::ray::BodyId;
use crate::scene::{Bodies, Bookmark};
use alloc::vec::Vec;

pub type Pair = (BodyId, BodyId);

/// Which pairs are wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairRule {
    /// The layers of the first body, and those of the second.
    pub masks: Option<[u32; 2]>,
    /// They are nearer than this and a number of tolerances. If both are zero, they overlap.
    pub margin: f64,
    pub tolerances: f64,
}

impl PairRule {
    /// Two slots in the order of their pair, if their layers make one.
    #[inline(always)]
    pub fn order(&self, bodies: &Bodies, a: u32, b: u32) -> Option<[u32; 2]> {
        let (low, high) = (a.min(b), a.max(b));
        let Some([first, second]) = self.masks else { return Some([low, high]) };
        let is_on = |slot: u32, mask: u32| bodies.slots[slot as usize].layers & mask != 0;
        [[low, high], [high, low]].into_iter().find(|&[a, b]| is_on(a, first) && is_on(b, second))
    }

    /// Whether the bodies in two slots are near enough.
    pub fn holds(&self, bodies: &Bodies, a: u32, b: u32) -> bool {
        let (Some(first), Some(second)) = (bodies.solid(a.min(b)), bodies.solid(a.max(b))) else {
            return false;
        };
        let tol = tolerance_between(&first, &second);
        match self.margin + self.tolerances * tol {
            0.0 => overlap(&first, &second, tol),
            distance => is_nearer(&first, &second, distance, tol),
        }
    }
}

impl World<'_> {
    /// Whether both bodies of a pair are there, and neither is left out or refused by the filter.
    pub(crate) fn shows_pair(&self, (a, b): Pair) -> bool {
        let (Some(first), Some(second)) = (self.body_of(a), self.body_of(b)) else { return false };
        [(&first, &second), (&second, &first)].into_iter().all(|(body, other)| {
            self.admits(|| {
                overlap_at(body, other.proxy().map_or(Default::default(), |it| it.center))
            })
        })
    }
}

#[derive(Clone, Default)]
pub struct PairFinder {
    rule: PairRule,
    /// When `found` was last right, and for which layers of a view.
    seen: Option<(Bookmark, Option<u32>)>,
    found: Vec<Pair>,
    /// Those that are left when a view leaves some bodies out.
    shown: Option<Vec<Pair>>,
    /// The slots that have changed since, as a list and as a mark for each.
    changed: Vec<u32>,
    has_changed: Vec<bool>,
    /// New candidates: two slots, and in the lowest bit whether they still need the exact test.
    keys: [Vec<u64>; 2],
    kept: Vec<Pair>,
    strips: Strips,
}

impl PairFinder {
    pub fn new(rule: PairRule) -> Self {
        Self { rule, ..Self::default() }
    }

    pub fn rule(&self) -> PairRule {
        self.rule
    }

    /// The pairs as of the last update, in order.
    pub fn pairs(&self) -> &[Pair] {
        self.shown.as_ref().unwrap_or(&self.found)
    }

    /// The slots that the last update found changed.
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    pub fn update(&mut self, world: &World<'_>) {
        let Subject::Scene { bodies, layers, except } = world.subject else { return };
        self.mark_changed(bodies, layers);
        if !self.changed.is_empty() {
            self.find_candidates(bodies, layers);
            self.merge(bodies);
            self.changed.iter().for_each(|&slot| self.has_changed[slot as usize] = false);
        }
        self.seen = Some((bodies.changes.bookmark(), layers));
        let is_narrowed = world.filter.is_some() || !except.is_empty();
        self.shown = is_narrowed.then(|| {
            let mut shown = self.shown.take().unwrap_or_default();
            shown.clear();
            shown.extend(self.found.iter().filter(|&&pair| world.shows_pair(pair)));
            shown
        });
    }

    fn mark_changed(&mut self, bodies: &Bodies, layers: Option<u32>) {
        let Self { seen, found, changed, has_changed, .. } = self;
        changed.clear();
        has_changed.resize(bodies.slots.len(), false);
        match seen.as_ref().filter(|it| it.1 == layers).and_then(|it| bodies.changes.since(&it.0)) {
            Some(slots) => slots.for_each(|slot| {
                if !core::mem::replace(&mut has_changed[slot as usize], true) {
                    changed.push(slot);
                }
            }),
            None => {
                found.clear();
                changed.extend(0..bodies.slots.len() as u32);
                has_changed.fill(true);
            }
        }
    }

    /// Lists the pairs that may hold, and have a body that has changed.
    fn find_candidates(&mut self, bodies: &Bodies, layers: Option<u32>) {
        let Self { rule, changed, has_changed, keys: [keys, spare], strips, .. } = self;
        let (index, has_changed) = (&bodies.index, &has_changed[..]);
        keys.clear();
        // The two slots go in as few bits as they need, which makes for a short sort.
        let bits = slot_bits(bodies);
        let mut offer = |a: u32, b: u32, is_sure: bool| {
            let is_shown = |slot: u32| {
                layers.is_none_or(|mask| mask & bodies.slots[slot as usize].layers != 0)
            };
            if let Some([a, b]) =
                rule.order(bodies, a, b).filter(|_| a != b && is_shown(a) && is_shown(b))
            {
                keys.push((u64::from(a) << bits | u64::from(b)) << 1 | u64::from(!is_sure));
            }
        };
        let is_new = |a: u32, b: u32| has_changed[a as usize] | has_changed[b as usize];
        let is_swept = index.is_worth_one_sweep(changed.len())
            && index.pairs(strips, rule.margin, is_new, &mut offer);
        let searched = if is_swept { index.endless() } else { &changed[..] };
        for &slot in searched {
            if !has_changed[slot as usize] {
                changed.iter().for_each(|&other| offer(slot, other, false));
            } else if let Some(proxy) = bodies.slots[slot as usize].proxy(bodies.rel_tol) {
                index.meeting(&proxy.grown(rule.margin), &mut |other| {
                    offer(slot, other, false);
                    true
                });
            }
        }
        sort_keys(keys, spare, 2 * bits + 1);
        keys.dedup_by_key(|key| *key >> 1);
    }

    /// Tests the candidates, and puts them in order with the pairs whose bodies have not changed.
    fn merge(&mut self, bodies: &Bodies) {
        let Self { rule, found, has_changed, keys: [keys, _], kept, .. } = self;
        kept.clear();
        kept.extend(
            found
                .drain(..)
                .filter(|(a, b)| !(has_changed[a.slot as usize] | has_changed[b.slot as usize])),
        );
        let (bits, mut kept) = (slot_bits(bodies), &kept[..]);
        for &key in &*keys {
            let [a, b] = [key >> (bits + 1), key >> 1 & ((1 << bits) - 1)].map(|slot| slot as u32);
            // The proxy of a primitive is the primitive itself.
            let is_sure =
                key & 1 == 0 && [a, b].iter().all(|&it| bodies.slots[it as usize].is_primitive());
            if is_sure || rule.holds(bodies, a, b) {
                while let [first, rest @ ..] = kept
                    && (first.0.slot, first.1.slot) < (a, b)
                {
                    found.push(*first);
                    kept = rest;
                }
                found.push((bodies.id(a), bodies.id(b)));
            }
        }
        found.extend(kept);
    }
}

fn slot_bits(bodies: &Bodies) -> u32 {
    usize::BITS - bodies.slots.len().leading_zeros()
}
