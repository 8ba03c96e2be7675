//! An `f32` copy of the bodies, and a SIMD test of four pairs at a time. Only near ties, and shapes that are
//! not rounded boxes, go to the exact test.

use super::Request;
use crate::index::{F32_ERROR, Proxy, unpack_pair};
use crate::math::tolerance::{FAR, MIN_MAGNITUDE};
use crate::math::{Xy, lengthen};
use crate::scene::Slot;
use alloc::vec::Vec;
use glam::{Mat4, Vec4, Vec4Swizzles};

/// As [`F32_ERROR`], for boxes that are turned.
const ROTATED_F32_ERROR: f32 = 4.0 * F32_ERROR;

/// What every test reads of a body.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Row {
    /// The centre and half extents of its axis-aligned box.
    pub bounds: Vec4,
    /// The corner radius, if the body is exactly an axis-aligned rounded box. Otherwise NaN.
    radius: f32,
    pub generation: u32,
    /// Its last move.
    pub displacement: [f32; 2],
}

impl Row {
    /// The min x, min y, −max x and −max y of its box.
    #[inline(always)]
    pub fn inward(&self) -> Vec4 {
        self.bounds.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) - self.bounds.zwzw()
    }
}

/// The rest of a body's proxy.
#[derive(Clone, Copy, Default)]
struct Turned {
    cos: f32,
    sin: f32,
    half: [f32; 2],
    radius: f32,
    /// Whether the proxy is the body itself.
    is_exact: bool,
}

/// A row for each slot.
#[derive(Clone, Default)]
pub(super) struct Table {
    pub rows: Vec<Row>,
    turned: Vec<Turned>,
}

impl Table {
    pub fn resize(&mut self, len: usize) {
        self.rows.resize(len, Row::default());
        self.turned.resize(len, Turned::default());
    }

    /// Copies a body. Returns whether the slot has one that queries can meet.
    #[inline(always)]
    pub fn read(&mut self, at: usize, slot: &Slot, rel_tol: f64) -> bool {
        let exact = slot.rounded_box(0).filter(|_| slot.check_scale(slot.pose().scale).is_ok());
        let (proxy, is_exact) = match exact {
            Some(body) => (body.proxy, true),
            None => match slot.proxy(rel_tol) {
                Some(proxy) if proxy.is_endless() => (Proxy::disc(Xy::ZERO, FAR), false),
                Some(proxy) => (proxy, false),
                None => return false,
            },
        };
        let Proxy { center, axis, half, radius } = proxy;
        let [x, y, cos, sin, half_x, half_y, radius] =
            [center.x, center.y, axis.x, axis.y, half.x, half.y, radius]
                .map(|number| number as f32);
        let width = cos.abs() * half_x + sin.abs() * half_y + radius;
        let height = sin.abs() * half_x + cos.abs() * half_y + radius;
        let is_upright = (cos == 0.0) | (sin == 0.0) | (half_x + half_y == 0.0);
        let row = &mut self.rows[at];
        row.bounds = Vec4::new(x, y, width, height);
        row.radius = if is_exact & is_upright { radius } else { f32::NAN };
        row.generation = slot.generation;
        self.turned[at] = Turned { cos, sin, half: [half_x, half_y], radius, is_exact };
        true
    }

    /// Writes the keys whose bodies are near enough. Returns how many. `has_changed` tells whether the
    /// last update's answer for a slot may no longer hold.
    pub fn narrow_phase(
        &self,
        keys: &[u64],
        request: &Request<'_>,
        has_changed: &dyn Fn(u32) -> bool,
        held: &mut Vec<u64>,
    ) -> usize {
        lengthen(held, keys.len() + 4);
        let held = &mut held[..];
        let margin = request.rule.margin as f32;
        let (fours, rest) = keys.as_chunks::<4>();
        let mut last = [keys.first().copied().unwrap_or(0); 4];
        last[..rest.len()].copy_from_slice(rest);
        let mut count = 0;
        for at in 0..keys.len().div_ceil(4) {
            let (keys, lanes) = match fours.get(at) {
                Some(four) => (four, 15),
                None => (&last, (1 << rest.len()) - 1),
            };
            let [near, apart] = compare_upright(&self.rows, keys, margin);
            let mut holds = near & lanes;
            let mut unsure = lanes & !(near | apart);
            while unsure != 0 {
                let lane = unsure.trailing_zeros();
                holds |= u32::from(self.test_pair(keys[lane as usize % 4], request, has_changed))
                    << lane;
                unsure &= unsure - 1;
            }
            let room = &mut held[count..count + 4];
            let mut len = 0;
            for (lane, &key) in keys.iter().enumerate() {
                room[len % 4] = key;
                len += (holds >> lane & 1) as usize;
            }
            count += len;
        }
        count
    }

    /// Decides a pair that has a turned box, or another shape, or is near a tie.
    #[inline(never)]
    fn test_pair(
        &self,
        key: u64,
        request: &Request<'_>,
        has_changed: &dyn Fn(u32) -> bool,
    ) -> bool {
        let [a, b] = unpack_pair(key);
        match self.compare(a, b, request.rule.margin as f32) {
            Some(is_near) => is_near,
            None if has_changed(a) || has_changed(b) => {
                request.rule.is_within_margin(request.bodies, a, b)
            }
            None => request.before.binary_search(&key).is_ok(),
        }
    }

    /// Whether two bodies are within a margin, if their proxies can tell.
    #[inline(always)]
    pub fn compare(&self, a: u32, b: u32, margin: f32) -> Option<bool> {
        let [ours, theirs] = [a, b].map(|slot| self.turned[slot as usize]);
        let center = self.rows[a as usize].bounds;
        let between = self.rows[b as usize].bounds - center;
        // The gap between the cores along each of the four axes.
        let along = (ours.cos * theirs.cos + ours.sin * theirs.sin).abs();
        let across = (ours.cos * theirs.sin - ours.sin * theirs.cos).abs();
        let seen = Vec4::new(ours.cos, -ours.sin, theirs.cos, -theirs.sin) * between.x
            + Vec4::new(ours.sin, ours.cos, theirs.sin, theirs.cos) * between.y;
        let halves = Vec4::new(ours.half[0], ours.half[1], theirs.half[0], theirs.half[1]);
        let gaps = seen.abs() - halves - (halves.zwxy() * along + halves.wzyx() * across);
        let squares = gaps.max(Vec4::ZERO) * gaps.max(Vec4::ZERO);
        // The squared distance between the cores if one is a point or they are parallel. Otherwise a lower
        // bound.
        let squared = (squares.x + squares.y).max(squares.z + squares.w);
        let is_distance = (across == 0.0) | (ours.half == [0.0; 2]) | (theirs.half == [0.0; 2]);

        let reach = ours.radius + theirs.radius + margin;
        let size = reach + (halves.x + halves.y) + (halves.z + halves.w);
        let slack =
            ROTATED_F32_ERROR * (center.x.abs() + center.y.abs() + size) + MIN_MAGNITUDE as f32;
        let sure = reach - slack;
        let cores_overlap = gaps.cmplt(Vec4::splat(sure.min(0.0))).all();
        let is_deep = cores_overlap | is_distance & (sure > 0.0) & (squared < sure * sure);
        let is_near = is_deep & ours.is_exact & theirs.is_exact;
        let is_apart = squared > (reach + slack) * (reach + slack);
        (is_near | is_apart).then_some(is_near)
    }
}

/// Two bit masks over four pairs: those certainly within the margin, and those certainly not.
#[inline(always)]
fn compare_upright(rows: &[Row], keys: &[u64; 4], margin: f32) -> [u32; 2] {
    let gather = |half: usize| {
        let of = |lane: usize| &rows[unpack_pair(keys[lane])[half] as usize];
        let a = of(0);
        let b = of(1);
        let c = of(2);
        let d = of(3);
        let bounds = Mat4::from_cols(a.bounds, b.bounds, c.bounds, d.bounds).transpose();
        (bounds, Vec4::new(a.radius, b.radius, c.radius, d.radius))
    };
    let (ours, our_radius) = gather(0);
    let (theirs, their_radius) = gather(1);
    let width = ours.z_axis + theirs.z_axis;
    let height = ours.w_axis + theirs.w_axis;
    let gap_x = (ours.x_axis - theirs.x_axis).abs() - width;
    let gap_y = (ours.y_axis - theirs.y_axis).abs() - height;
    let gap = gap_x.max(gap_y);
    // A radius that is NaN leaves only the test of the upright boxes.
    let radius = our_radius + their_radius;
    let x = (gap_x + radius).max(Vec4::ZERO);
    let y = (gap_y + radius).max(Vec4::ZERO);
    let distance = (x * x + y * y).sqrt() + (gap + radius).min(Vec4::ZERO) - radius;

    let size = width + height + margin;
    let magnitude = ours.x_axis.abs().max(ours.y_axis.abs()) + (size + size);
    let error = magnitude * F32_ERROR + MIN_MAGNITUDE as f32;
    let apart = gap.cmpgt(margin + error) | distance.cmpgt(margin + error);
    [distance.cmplt(margin - error).bitmask(), apart.bitmask()]
}
