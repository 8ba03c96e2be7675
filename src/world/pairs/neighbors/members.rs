//! What the neighbour lists know of each body, kept current from the scene's list of changes.

use crate::history::{Changed, Changes};
use crate::index::{CollisionFilter, Selector};
use crate::math::lengthen;
use crate::scene::Slot;
use crate::world::pairs::Request;
use crate::world::pairs::rule::{Roles, ordered};
use crate::world::pairs::table::Table;
use alloc::vec::Vec;
use glam::{Vec4, Vec4Swizzles};

/// A label is a slot, with its two roles in the bits from this one up.
const ROLES: u32 = 30;

/// The `fat_box` of an unlisted body: unbounded, so the body never leaves it.
pub(super) const NO_FAT_BOX: Vec4 = Vec4::NEG_INFINITY;

#[inline(always)]
pub(super) fn slot_of(label: u32) -> u32 {
    label & ((1 << ROLES) - 1)
}

#[inline(always)]
pub(super) fn roles_of(label: u32) -> Roles {
    [label >> ROLES & 1 != 0, label >> (ROLES + 1) != 0]
}

#[derive(Clone, Copy)]
pub(super) struct MemberState {
    /// The min x, min y, −max x and −max y that a listed body must keep within.
    pub fat_box: Vec4,
    /// The last update that found it changed.
    pub update: u64,
    pub label: u32,
    pub is_loose: bool,
}

impl MemberState {
    const NEW: Self = Self { fat_box: NO_FAT_BOX, update: 0, label: 0, is_loose: false };

    /// Whether its body can be in a pair.
    #[inline(always)]
    pub fn takes_part(&self) -> bool {
        self.label >> ROLES != 0
    }

    #[inline(always)]
    fn is_listed(&self) -> bool {
        self.fat_box.x != NO_FAT_BOX.x
    }

    #[inline(never)]
    fn loosen(&mut self, loose: &mut Vec<u32>, listed_count: &mut usize) {
        if !self.is_loose {
            *listed_count -= usize::from(self.is_listed());
            self.is_loose = true;
            self.fat_box = NO_FAT_BOX;
            loose.push(slot_of(self.label));
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Members {
    pub table: Table,
    pub states: Vec<MemberState>,
    filters: Vec<CollisionFilter>,
    /// Whether any body has had a mask that excludes some layer.
    pub has_masks: bool,
    /// The number of the latest update, and the slots that it found changed.
    pub update: u64,
    changed: Vec<u32>,
    changed_count: usize,
    pub loose: Vec<u32>,
    pub listed_count: usize,
}

impl Members {
    pub fn changed(&self) -> &[u32] {
        &self.changed[..self.changed_count]
    }

    #[inline(always)]
    pub fn has_changed(&self, slot: u32) -> bool {
        self.states[slot as usize].update == self.update
    }

    #[inline(always)]
    pub fn is_listed(&self, slot: u32) -> bool {
        self.states[slot as usize].is_listed()
    }

    #[inline(always)]
    pub fn meet(&self, [a, b]: [u32; 2]) -> bool {
        self.filters[a as usize].meets(self.filters[b as usize])
    }

    /// Whether the bodies with two labels may be a pair now.
    pub fn may_pair(&self, a: u32, b: u32, margin: f32) -> bool {
        let slots = [slot_of(a), slot_of(b)];
        let (_, is_pair) = ordered(slots, [roles_of(a), roles_of(b)]);
        is_pair && self.meet(slots) && self.table.compare(slots[0], slots[1], margin) != Some(false)
    }

    /// Reads the changed bodies, or all if `changed` is `None`. Returns whether any was removed or changed
    /// filter.
    pub fn read(&mut self, request: &Request<'_>, changed: Option<Changed<'_>>) -> bool {
        let slots = &request.bodies.slots[..];
        debug_assert!(slots.len() <= 1 << ROLES);
        if changed.is_none() {
            self.states.clear();
            self.loose.clear();
            self.listed_count = 0;
            self.has_masks = false;
        }
        self.update += 1;
        self.states.resize(slots.len(), MemberState::NEW);
        self.filters.resize(slots.len(), CollisionFilter::NONE);
        self.table.resize(slots.len());
        self.loose.reserve(slots.len() - self.loose.len());
        lengthen(&mut self.changed, slots.len());
        self.changed_count = 0;

        let Some(Changed(runs)) = changed else {
            (0..slots.len()).for_each(|at| _ = self.read_body(request, at));
            return true;
        };
        let mut has_new_filters = false;
        for mut places in runs {
            while let Some(&place) = places.first() {
                if place & Changes::MOVED != 0 {
                    places = &places[self.read_positions(slots, places)..];
                    continue;
                }
                places = &places[1..];
                // A slot is often freed, and taken again at once.
                if places.first() != Some(&place) && (place as usize) < slots.len() {
                    has_new_filters |= self.read_body(request, place as usize);
                }
            }
        }
        has_new_filters
    }

    /// Reads the leading entries of `places` that are only changes of position. Returns how many.
    #[inline(never)]
    fn read_positions(&mut self, slots: &[Slot], places: &[u32]) -> usize {
        let states = &mut self.states[..slots.len()];
        let rows = &mut self.table.rows[..slots.len()];
        let changed = &mut self.changed[..];
        let update = self.update;
        let mut changed_count = self.changed_count;
        let mut done = 0;
        for &place in places.iter().take_while(|&&place| place & Changes::MOVED != 0) {
            let at = (place ^ Changes::MOVED) as usize;
            done += 1;
            let Some(slot) = slots.get(at) else { continue };
            let state = &mut states[at];
            let row = &mut rows[at];
            let [x, y] = slot.packed_position();
            let before = row.bounds;
            row.bounds = Vec4::new(x, y, before.z, before.w);
            if state.update != update {
                state.update = update;
                row.displacement = (row.bounds - before).xy().to_array();
                changed[changed_count] = at as u32;
                changed_count += 1;
            }
            if row.inward().cmplt(state.fat_box).any() {
                state.loosen(&mut self.loose, &mut self.listed_count);
            }
        }
        self.changed_count = changed_count;
        done
    }

    /// Reads a body in full. Returns whether it could be in a pair before, and was removed or changed filter.
    #[inline(never)]
    fn read_body(&mut self, request: &Request<'_>, at: usize) -> bool {
        let Request { bodies, rule, selection, .. } = *request;
        let slot = &bodies.slots[at];
        let state = &mut self.states[at];
        let before = self.table.rows[at];
        let [is_first, is_second] = rule.roles(slot.filter);
        let takes_part = (is_first | is_second)
            && selection.selects(slot.filter)
            && self.table.read(at, slot, bodies.rel_tol);
        let roles = if takes_part { u32::from(is_first) | u32::from(is_second) << 1 } else { 0 };
        let took_part = state.takes_part();
        let is_alike = took_part == takes_part && (!takes_part || self.filters[at] == slot.filter);
        state.label = roles << ROLES | at as u32;
        self.filters[at] = slot.filter;
        self.has_masks |= takes_part & (slot.filter.mask != u32::MAX);

        let row = &mut self.table.rows[at];
        if state.update != self.update {
            let is_same_body = took_part && before.generation == slot.generation;
            state.update = self.update;
            row.displacement =
                if is_same_body { (row.bounds - before.bounds).xy().into() } else { [0.0; 2] };
            self.changed[self.changed_count] = at as u32;
            self.changed_count += 1;
        }
        if !is_alike || row.inward().cmplt(state.fat_box).any() {
            state.loosen(&mut self.loose, &mut self.listed_count);
        }
        took_part && !is_alike
    }
}
