//! The pairs of bodies that overlap, kept up to date in whichever of three ways costs least.
//!
//! If few bodies can be on one side of a pair, the index is searched round each of those. If few have
//! changed, it is searched round those. Otherwise [neighbour lists](neighbors) are kept. All three
//! give the same answer. Here a pair is a *key*: its two slots in one number.

mod neighbors;
mod rule;
mod table;

pub use rule::PairRule;

use super::{Subject, World, overlap_at};
use crate::history::{Bookmark, Changed};
use crate::index::{CollisionFilter, Selector, pack_pair, unpack_pair};
use crate::math::{PairSort, lengthen};
use crate::ray::BodyId;
use crate::scene::{Bodies, SEARCH_COST, Selection};
use alloc::vec::Vec;
use neighbors::Neighbors;

pub type Pair = (BodyId, BodyId);

/// Neighbour lists pay only with at least `MIN_SLOTS` slots, of which over 1 in `MIN_SHARE` have changed.
const MIN_SLOTS: usize = 64;
const MIN_SHARE: usize = 16;

/// The inputs of one update.
#[derive(Clone, Copy)]
struct Request<'a> {
    bodies: &'a Bodies,
    rule: &'a PairRule,
    selection: Selection,
    /// The keys of the last update, in order.
    before: &'a [u64],
}

impl World<'_> {
    /// Whether both bodies of a pair are there and of different groups, and neither is left out or
    /// refused by the filter.
    pub(crate) fn shows_pair(&self, (a, b): Pair) -> bool {
        let Some(bodies) = self.bodies() else { return false };
        let is_shown = |id: BodyId| bodies.slot(id).is_ok() && self.shows(id.slot);
        if !is_shown(a) || !is_shown(b) || bodies.are_of_one_group(a.slot, b.slot) {
            return false;
        }
        if self.filter.is_none() {
            return true;
        }
        let Some(first) = self.body_of(a) else { return false };
        let Some(second) = self.body_of(b) else { return false };
        [(&first, &second), (&second, &first)].into_iter().all(|(body, other)| {
            self.admits(|| {
                overlap_at(body, other.proxy().map_or(Default::default(), |proxy| proxy.center))
            })
        })
    }
}

#[derive(Clone, Default)]
pub struct PairFinder {
    rule: PairRule,
    /// The point in the change log at which `found` was last current, and the selection it was found for.
    seen: Option<(Bookmark, Selection)>,
    found: Vec<Pair>,
    /// `found` as keys. `next_keys` is scratch space for the next update.
    keys: Vec<u64>,
    next_keys: Vec<u64>,
    /// The pairs that remain when a view leaves some bodies out.
    shown: Option<Vec<Pair>>,
    searches: Searches,
    neighbors: Neighbors,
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

    pub fn update(&mut self, world: &World<'_>) {
        let Subject::Scene { bodies, selection, except } = world.subject else { return };
        let seen = self.seen.as_ref().filter(|(_, seen_for)| *seen_for == selection);
        let changed = seen.and_then(|(bookmark, _)| bodies.changes.since(bookmark));
        if changed.is_none() {
            self.found.clear();
            self.neighbors.forget();
        }
        if changed.is_none_or(|changed| changed.len() > 0) {
            self.find(bodies, selection, changed);
        }
        self.seen = Some((bodies.changes.bookmark(), selection));
        let is_narrowed = world.filter.is_some()
            || world.tags.is_some()
            || !except.is_empty()
            || selection.met_by.is_some()
            || !bodies.properties.is_empty();
        self.shown = is_narrowed.then(|| {
            let mut shown = self.shown.take().unwrap_or_default();
            shown.clear();
            let is_shown = |&&pair: &&Pair| {
                world.shows_pair(pair)
                    && (world.tags.is_none() || self.rule.is_within_margin_in(world, pair))
            };
            shown.extend(self.found.iter().filter(is_shown));
            shown
        });
    }

    fn find(&mut self, bodies: &Bodies, selection: Selection, changed: Option<Changed<'_>>) {
        let Self { rule, found, keys, next_keys, searches, neighbors, .. } = self;
        let request = Request { bodies, rule, selection, before: &keys[..found.len()] };
        let slots = bodies.slots.len();
        let changes = changed.map_or(slots, Changed::len);
        let is_many = slots >= MIN_SLOTS && MIN_SHARE * changes > slots;
        let most_searches = if is_many { changes / SEARCH_COST } else { changes.saturating_sub(1) };

        found.clear();
        let len = if searches.choose_rare_side(&request, most_searches) {
            merge(searches.run(&request, false), next_keys)
        } else if is_many && let Some(lists) = neighbors.pairs(&request) {
            let len = merge(lists, next_keys);
            found.extend(next_keys[..len].iter().map(|&key| neighbors.pair(key)));
            len
        } else {
            bodies.list_changed(changed, &mut searches.slots);
            merge(searches.run(&request, true), next_keys)
        };
        let pair = |&key: &u64| Pair::from(unpack_pair(key).map(|slot| bodies.id(slot)));
        found.extend(next_keys[found.len()..len].iter().map(pair));
        core::mem::swap(keys, next_keys);
    }
}

/// Finds pairs by searching the index round some bodies.
#[derive(Clone, Default)]
struct Searches {
    slots: Vec<u32>,
    /// For each slot, whether it is in `slots`. All are false between runs.
    is_chosen: Vec<bool>,
    kept: Vec<u64>,
    fresh: Vec<u64>,
    sort: PairSort,
}

impl Searches {
    /// Chooses all the bodies that can be first, or all that can be second, if those are few enough.
    fn choose_rare_side(&mut self, request: &Request<'_>, most: usize) -> bool {
        let Request { bodies, rule, selection, .. } = *request;
        let sides = match rule.masks {
            Some([first, second]) if first != second => 2,
            Some(_) => 1,
            None => usize::from(selection.wanted().is_some()),
        };
        most > 0
            && (0..sides).any(|side| {
                let is_on_side =
                    |filter: CollisionFilter| rule.roles(filter)[side] && selection.selects(filter);
                bodies.list_few(&is_on_side, most, &mut self.slots)
            })
    }

    /// The pairs of the chosen bodies, and if asked, the earlier pairs of the others. Both are in order.
    fn run(&mut self, request: &Request<'_>, keeps_others: bool) -> [&[u64]; 2] {
        let Self { slots, is_chosen, kept, fresh, sort } = self;
        let Request { bodies, rule, selection, before } = *request;
        is_chosen.resize(bodies.slots.len(), false);
        slots.retain(|&slot| !core::mem::replace(&mut is_chosen[slot as usize], true));
        fresh.clear();
        for &slot in &*slots {
            let body = &bodies.slots[slot as usize];
            if rule.roles(body.filter) == [false; 2] || !selection.selects(body.filter) {
                continue;
            }
            let Some(proxy) = body.proxy(bodies.rel_tol) else { continue };
            let is_partner = |filter: CollisionFilter| {
                rule.joins(body.filter, filter) && selection.selects(filter)
            };
            bodies.index.meeting(&proxy.grown(rule.margin), Some(&is_partner), |other| {
                // A pair of two chosen bodies is reported by the search round the lower slot.
                let is_ours = other > slot || !is_chosen[other as usize];
                if is_ours
                    && selection.selects(bodies.slots[other as usize].filter)
                    && let Some(pair) = rule.order(bodies, slot, other)
                    && rule.is_within_margin(bodies, slot, other)
                {
                    fresh.push(pack_pair(pair));
                }
            });
        }
        sort.sort(fresh, bodies.slots.len());
        fresh.dedup();

        kept.clear();
        if keeps_others {
            // A scene that has been restored may have fewer slots.
            let is_kept = |slot: u32| is_chosen.get(slot as usize) == Some(&false);
            kept.extend(before.iter().filter(|&&key| unpack_pair(key).into_iter().all(is_kept)));
        }
        slots.iter().for_each(|&slot| is_chosen[slot as usize] = false);
        [kept, fresh]
    }
}

/// Writes two sorted lists as one, with only one of a key that both have. Returns its length.
fn merge([mut first, mut second]: [&[u64]; 2], both: &mut Vec<u64>) -> usize {
    lengthen(both, first.len() + second.len());
    let mut len = 0;
    while let (Some(&a), Some(&b)) = (first.first(), second.first()) {
        both[len] = a.min(b);
        len += 1;
        first = &first[usize::from(a <= b)..];
        second = &second[usize::from(b <= a)..];
    }
    let rest = if first.is_empty() { second } else { first };
    both[len..len + rest.len()].copy_from_slice(rest);
    len + rest.len()
}
