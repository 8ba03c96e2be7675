//! Neighbour lists (Verlet, 1967): the pairs that may overlap soon, kept in order from frame to frame.
//!
//! A body that is slow or at rest is *listed*: it has a fat box with room for its next steps, and the pairs
//! of those boxes are found once. A frame only tests that list, and so sorts nothing. Any other body is
//! *loose*, and goes through sweep and prune on every frame. The list is rebuilt once sweeping the loose
//! bodies that could be listed has cost as much as a rebuild.

mod members;

use super::rule::ordered;
use super::{Pair, Request};
use crate::history::Bookmark;
use crate::index::{LabeledBox, Strips, pack_pair, unpack_pair};
use crate::math::float::sqrt;
use crate::math::{PairSort, StableSort, lengthen};
use crate::ray::BodyId;
use crate::scene::Selection;
use alloc::vec::Vec;
use glam::{Vec4, Vec4Swizzles};
use members::{Members, NO_FAT_BOX, roles_of, slot_of};

/// A listed body has room for this many more steps like its last, and `STEPS_ASIDE` in any direction.
const STEPS_AHEAD: f32 = 16.0;
const STEPS_ASIDE: f32 = 3.0;

/// A body stays loose if its step is more than this share of the mean spacing of the bodies. The spacing is
/// capped at `MAX_SPACING` median widths, since the bodies may be in clusters.
const MAX_DISPLACEMENT: f32 = 0.1;
const MAX_SPACING: f32 = 6.0;

/// How many changed bodies are sampled to estimate the spacing and the steps.
const SAMPLED_BODIES: usize = 31;

/// Sweeping one loose body costs about as much as putting this many bodies in a new list.
const LOOSE_COST: usize = 3;

/// A list that is replaced after fewer updates than this did not pay for itself. Only bodies at rest are then
/// listed for `WAIT` updates.
const MIN_AGE: u32 = 6;
const WAIT: u32 = 64;

/// After the strips have given up, they are not tried for this many updates.
const PAUSE: u32 = 8;

#[derive(Clone, Default)]
pub(super) struct Neighbors {
    /// When the members were last read, and for which view.
    seen: Option<(Bookmark, Selection)>,
    members: Members,
    /// The listed boxes, and the keys of their pairs in order.
    listed: Strips,
    near: Vec<u64>,
    near_count: usize,
    /// How many times a body that could be listed has been swept for, since the list was made.
    waste: usize,
    /// Counted in updates: the list's `age`, the `wait` until moving bodies may be listed again, and the
    /// `pause` until the strips are tried again.
    age: u32,
    wait: u32,
    pause: u32,
    boxes: Vec<LabeledBox>,
    strips: Strips,
    candidates: Vec<u64>,
    kept: Vec<u64>,
    fresh: Vec<u64>,
    sort: PairSort,
}

impl Neighbors {
    #[inline(always)]
    pub fn pair(&self, key: u64) -> Pair {
        let rows = &self.members.table.rows;
        unpack_pair(key)
            .map(|slot| BodyId { slot, generation: rows[slot as usize].generation })
            .into()
    }

    /// Makes the next update read every body, as it must when the last one's pairs are not at hand.
    pub fn forget(&mut self) {
        self.seen = None;
    }

    /// The keys of all the pairs, as two sorted lists. `None` if the strips give up.
    pub fn pairs(&mut self, request: &Request<'_>) -> Option<[&[u64]; 2]> {
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        let has_steps = self.read(request);
        let Some(count) = self.find_candidates(request, has_steps) else {
            self.forget();
            self.pause = PAUSE;
            return None;
        };
        let Self { members, near, candidates, kept, fresh, sort, .. } = self;
        let has_changed = |slot: u32| members.has_changed(slot);
        let count = put_in_order(members, &mut candidates[..count]);
        let count = members.table.narrow_phase(&candidates[..count], request, &has_changed, fresh);
        sort.sort(&mut fresh[..count], members.states.len());
        let fresh_count = drop_repeats(&mut fresh[..count]);
        let kept_count =
            members.table.narrow_phase(&near[..self.near_count], request, &has_changed, kept);
        Some([&kept[..kept_count], &fresh[..fresh_count]])
    }

    /// Brings the members up to date. Returns whether their steps are known.
    fn read(&mut self, request: &Request<'_>) -> bool {
        let Request { bodies, selection, .. } = *request;
        // A scene that has been restored may have fewer slots.
        let fits = self.members.states.len() <= bodies.slots.len();
        let seen = self.seen.as_ref().filter(|(_, seen_for)| fits && *seen_for == selection);
        let changed = seen.and_then(|(bookmark, _)| bodies.changes.since(bookmark));
        self.seen = Some((bodies.changes.bookmark(), selection));
        if changed.is_none() {
            self.near_count = 0;
        }
        if self.members.read(request, changed) {
            // Drop every pair with an unlisted body. Those that still hold are found again as loose pairs.
            let is_listed = |slot: u32| self.members.is_listed(slot);
            let stays = |key: u64| unpack_pair(key).map(is_listed) == [true; 2];
            self.near_count = retain(&mut self.near[..self.near_count], stays);
        }
        changed.is_some()
    }

    /// Lists the labels of the candidates that have a loose body. Returns how many.
    fn find_candidates(&mut self, request: &Request<'_>, has_steps: bool) -> Option<usize> {
        let margin = request.rule.margin as f32;
        if has_steps {
            self.renew_list_if_due(margin)?;
        }
        let count = self.gather_loose(margin);
        let Self { members, boxes, strips, listed, candidates, .. } = self;
        let is_wanted = |a: u32, b: u32| members.may_pair(a, b, margin);
        let mut len = 0;
        if count > 1 {
            strips.fill(boxes, count)?;
            len = strips.sweep(&is_wanted, candidates, len)?;
        }
        if count > 0 && members.listed_count > 0 {
            let end = listed.search(boxes, count, &is_wanted, candidates, len)?;
            // A body that has become loose is still in the `listed` strips, with stale roles, so filter it
            // out.
            let is_listed = |pair: u64| members.is_listed(slot_of(unpack_pair(pair)[1]));
            len += retain(&mut candidates[len..end], is_listed);
        }
        Some(len)
    }

    fn renew_list_if_due(&mut self, margin: f32) -> Option<()> {
        self.age = self.age.saturating_add(1);
        self.wait = self.wait.saturating_sub(1);
        let mut max_displacement =
            if self.wait == 0 { self.choose_max_displacement(margin) } else { 0.0 };
        let [slow, fast] = self.count_loose(max_displacement);
        // A few slow bodies among many fast ones are not worth a second set of strips.
        if 2 * (slow + self.members.listed_count) > fast {
            self.waste += slow;
        }
        if LOOSE_COST * self.waste > slow + fast + self.members.listed_count {
            if self.members.listed_count > 0 && self.age < MIN_AGE {
                self.wait = WAIT;
                max_displacement = 0.0;
            }
            self.age = 0;
            self.waste = 0;
            self.renew_list(max_displacement, margin)?;
        }
        Some(())
    }

    /// The longest step of a body that may be listed. It is zero unless most moving bodies qualify, since
    /// searching the listed boxes costs more than a sweep.
    fn choose_max_displacement(&self, margin: f32) -> f32 {
        let changed = self.members.changed();
        let rows = &self.members.table.rows;
        if changed.is_empty() {
            return 0.0;
        }
        let mut widths = [0.0; SAMPLED_BODIES];
        let mut steps = [0.0; SAMPLED_BODIES];
        let mut around = Vec4::INFINITY;
        for at in 0..SAMPLED_BODIES {
            let row = &rows[changed[at * changed.len() / SAMPLED_BODIES] as usize];
            widths[at] = row.bounds.z + row.bounds.w + margin;
            steps[at] = row.displacement[0].abs() + row.displacement[1].abs();
            around = around.min(row.inward());
        }
        widths.stable_sort_by(f32::total_cmp);
        let area = f64::from(around.x + around.z) * f64::from(around.y + around.w);
        let spacing = sqrt(area / rows.len() as f64) as f32;
        let most = MAX_DISPLACEMENT * spacing.min(MAX_SPACING * widths[SAMPLED_BODIES / 2]);
        let fast = steps.iter().filter(|&&displacement| displacement > most).count();
        if 8 * fast < SAMPLED_BODIES { most } else { 0.0 }
    }

    /// About how many of the loose bodies could be listed, and how many are too fast.
    fn count_loose(&self, max_displacement: f32) -> [usize; 2] {
        let members = &self.members;
        let stride = (members.loose.len() / 128) | 1;
        let mut counts = [0; 2];
        for &slot in members.loose.iter().step_by(stride) {
            let [x, y] = members.table.rows[slot as usize].displacement;
            let is_fast = members.has_changed(slot) & (x.abs() + y.abs() > max_displacement);
            let takes_part = members.states[slot as usize].takes_part();
            counts[usize::from(is_fast)] += stride * usize::from(takes_part);
        }
        counts
    }

    /// Writes the boxes of the loose bodies. Returns how many there are.
    #[inline(never)]
    fn gather_loose(&mut self, margin: f32) -> usize {
        let Members { table, states, loose, .. } = &self.members;
        lengthen(&mut self.boxes, loose.len());
        let boxes = &mut self.boxes[..];
        let rows = &table.rows[..states.len()];
        let mut count = 0;
        for &slot in loose {
            let state = &states[slot as usize];
            boxes[count] = LabeledBox::new(rows[slot as usize].inward(), margin, state.label);
            count += usize::from(state.takes_part());
        }
        count
    }

    /// Gives every slow body room, and lists their pairs.
    #[inline(never)]
    fn renew_list(&mut self, max_displacement: f32, margin: f32) -> Option<()> {
        let Self { members, boxes, listed, near, sort, .. } = self;
        lengthen(boxes, members.states.len());
        members.loose.clear();
        let mut count = 0;
        for ((state, row), slot) in members.states.iter_mut().zip(&members.table.rows).zip(0..) {
            let [x, y] = row.displacement;
            let displacement = Vec4::new(x, y, -x, -y) * f32::from(state.update == members.update);
            let speed = displacement.abs() + displacement.abs().yxwz();
            state.is_loose = state.takes_part() & (speed.x > max_displacement);
            state.fat_box = NO_FAT_BOX;
            if state.is_loose {
                members.loose.push(slot);
            } else if state.takes_part() {
                state.fat_box =
                    row.inward() + (displacement * STEPS_AHEAD).min(speed * -STEPS_ASIDE);
                boxes[count] = LabeledBox::new(state.fat_box, margin, state.label);
                count += 1;
            }
        }
        members.listed_count = count;
        self.near_count = 0;
        if count > 0 {
            listed.fill(boxes, count)?;
            let len = listed.sweep(&|a, b| members.may_pair(a, b, margin), near, 0)?;
            let len = put_in_order(members, &mut near[..len]);
            sort.sort(&mut near[..len], members.states.len());
            self.near_count = drop_repeats(&mut near[..len]);
        }
        Some(())
    }
}

/// Turns pairs of labels into keys, and keeps those whose filters make a pair. Returns how many.
fn put_in_order(members: &Members, pairs: &mut [u64]) -> usize {
    let mut count = 0;
    for at in 0..pairs.len() {
        let labels = unpack_pair(pairs[at]);
        let (slots, is_pair) = ordered(labels.map(slot_of), labels.map(roles_of));
        pairs[count] = pack_pair(slots);
        count += usize::from(is_pair);
    }
    if !members.has_masks {
        return count;
    }
    retain(&mut pairs[..count], |key| members.meet(unpack_pair(key)))
}

fn drop_repeats(keys: &mut [u64]) -> usize {
    let mut last = u64::MAX;
    retain(keys, |key| core::mem::replace(&mut last, key) != key)
}

/// Moves the keys that stay to the front, with no branch. Returns how many.
#[inline(always)]
fn retain(keys: &mut [u64], mut stays: impl FnMut(u64) -> bool) -> usize {
    let mut count = 0;
    for at in 0..keys.len() {
        let key = keys[at];
        keys[count] = key;
        count += usize::from(stays(key));
    }
    count
}
