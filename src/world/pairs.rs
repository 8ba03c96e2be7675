//! The pairs of bodies that overlap, kept up to date at a cost that follows those which changed.

use super::contact::is_nearer;
use super::overlap::{overlap, tolerance_between};
use super::{Subject, World, overlap_at};
use crate::history::Bookmark;
use crate::index::{Candidate, Strips};
use crate::math::sort_keys;
use crate::ray::BodyId;
use crate::scene::Bodies;
use alloc::vec::Vec;
use core::hint::select_unpredictable;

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
    pub fn order(&self, bodies: &Bodies, a: u32, b: u32) -> Option<[u32; 2]> {
        let roles = [a, b].map(|slot| self.roles(bodies.slots[slot as usize].layers));
        let (slots, is_pair) = ordered([a, b], roles);
        is_pair.then_some(slots)
    }

    /// Whether a body on some layers can be the first of a pair, and whether the second.
    #[inline(always)]
    fn roles(&self, layers: u32) -> [bool; 2] {
        self.masks.map_or([true; 2], |masks| masks.map(|mask| mask & layers != 0))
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

/// Two slots in the order that suits their roles, the lower first if both do, and whether any does.
#[inline(always)]
fn ordered([a, b]: [u32; 2], [ours, theirs]: [[bool; 2]; 2]) -> ([u32; 2], bool) {
    let (forward, backward) = (ours[0] & theirs[1], theirs[0] & ours[1]);
    (
        select_unpredictable(forward & ((a < b) | !backward), [a, b], [b, a]),
        (forward | backward) & (a != b),
    )
}

/// What a finder needs of a slot, in an eighth of the room.
#[derive(Clone, Copy, Default)]
struct Note {
    generation: u32,
    roles: [bool; 2],
    /// The proxy of a primitive is the primitive itself.
    is_primitive: bool,
    has_changed: bool,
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
    /// The slots that have changed since.
    changed: Vec<u32>,
    notes: Vec<Note>,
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
            self.find_candidates(bodies);
            self.merge(bodies);
            self.changed.iter().for_each(|&slot| self.notes[slot as usize].has_changed = false);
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
        let Self { rule, seen, found, changed, notes, .. } = self;
        changed.clear();
        // A scene that has been restored may have fewer slots.
        let is_there = |slot: &u32| (*slot as usize) < bodies.slots.len();
        if notes.len() > bodies.slots.len() {
            found.retain(|(a, b)| is_there(&a.slot) && is_there(&b.slot));
        }
        notes.resize(bodies.slots.len(), Note::default());
        let mark = |at: u32| {
            let (slot, note) = (&bodies.slots[at as usize], &mut notes[at as usize]);
            if !note.has_changed {
                let is_shown = layers.is_none_or(|mask| mask & slot.layers != 0);
                let roles = rule.roles(slot.layers).map(|it| it & is_shown);
                *note = Note {
                    generation: slot.generation,
                    roles,
                    is_primitive: slot.is_primitive(),
                    has_changed: true,
                };
                changed.push(at);
            }
        };
        match seen.as_ref().filter(|it| it.1 == layers).and_then(|it| bodies.changes.since(&it.0)) {
            Some(slots) => slots.filter(is_there).for_each(mark),
            None => {
                found.clear();
                (0..bodies.slots.len() as u32).for_each(mark);
            }
        }
    }

    /// Lists the pairs that may hold, and have a body that has changed.
    fn find_candidates(&mut self, bodies: &Bodies) {
        let Self { rule, changed, notes, keys: [keys, spare], strips, .. } = self;
        // The two slots go in as few bits as they need, which makes for a short sort.
        let (index, notes, bits) = (&bodies.index, &notes[..], slot_bits(bodies));
        let key = |Candidate { items, is_sure }: Candidate| {
            let [ours, theirs] = items.map(|slot| notes[slot as usize]);
            let ([a, b], is_pair) = ordered(items, [ours.roles, theirs.roles]);
            let is_sure = is_sure & ours.is_primitive & theirs.is_primitive;
            is_pair.then_some((u64::from(a) << bits | u64::from(b)) << 1 | u64::from(!is_sure))
        };
        let (is_any, has_part) =
            (changed.len() == notes.len(), |slot: &u32| notes[*slot as usize].roles != [false; 2]);
        let is_new = |slot: u32| is_any || notes[slot as usize].has_changed;
        let is_worth_it =
            index.is_worth_one_sweep(changed.iter().filter(|it| has_part(it)).count());
        let swept = is_worth_it.then(|| index.pairs(strips, rule.margin, is_new)).flatten();
        keys.clear();
        keys.extend(swept.unwrap_or_default().iter().copied().filter_map(key));
        for slot in if swept.is_some() { index.endless() } else { &changed[..] }
            .iter()
            .copied()
            .filter(has_part)
        {
            let mut offer = |other: u32| {
                keys.extend(key(Candidate { items: [slot, other], is_sure: false }));
                true
            };
            if !is_new(slot) {
                changed.iter().copied().all(offer);
            } else if let Some(proxy) = bodies.slots[slot as usize].proxy(bodies.rel_tol) {
                index.meeting(&proxy.grown(rule.margin), &mut offer);
            }
        }
        sort_keys(keys, spare, 2 * bits + 1);
        keys.dedup_by_key(|key| *key >> 1);
    }

    /// Tests the candidates, and puts them in order with the pairs whose bodies have not changed.
    fn merge(&mut self, bodies: &Bodies) {
        let Self { rule, found, changed, notes, keys: [keys, _], kept, .. } = self;
        let is_kept = |(a, b): &&Pair| {
            !(notes[a.slot as usize].has_changed | notes[b.slot as usize].has_changed)
        };
        kept.clear();
        if changed.len() < notes.len() {
            kept.extend(found.iter().filter(is_kept));
        }
        found.clear();
        let (bits, mut kept) = (slot_bits(bodies), &kept[..]);
        let id = |slot: u32| BodyId { slot, generation: notes[slot as usize].generation };
        for &key in &*keys {
            let [a, b] = [key >> (bits + 1), key >> 1 & ((1 << bits) - 1)].map(|slot| slot as u32);
            if key & 1 == 0 || rule.holds(bodies, a, b) {
                while let [first, rest @ ..] = kept
                    && (first.0.slot, first.1.slot) < (a, b)
                {
                    found.push(*first);
                    kept = rest;
                }
                found.push((id(a), id(b)));
            }
        }
        found.extend(kept);
    }
}

fn slot_bits(bodies: &Bodies) -> u32 {
    usize::BITS - bodies.slots.len().leading_zeros()
}
