//! One search for several rays that fan out from a point: packet traversal (Wald and others, 2001).

use super::search::{Along, Search};
use super::walk::nearest_lane;
use super::{Index, SweptBox, Wanted};
use glam::Vec4;
use smallvec::SmallVec;

/// The most rays in a packet.
const FAN: usize = 8;

/// The cosine of the widest angle in a packet. Rays further apart share too few nodes.
const MIN_COSINE: f64 = 0.985;

/// A packet of rays.
pub struct Fan {
    /// A search that opens every node that any of them would.
    all: Along,
    /// Each ray, and its limit.
    rays: SmallVec<[(Along, f32); FAN]>,
}

impl Fan {
    /// The first ray, and as many after it as fit in a packet with it. `None` if the first is alone.
    #[inline(always)]
    pub fn of(mut rays: impl Iterator<Item = (SweptBox, f64)>) -> Option<Self> {
        let (first, limit) = rays.next()?;
        let mut fan = Self { all: Along::new(&first), rays: SmallVec::new() };
        fan.rays.push((fan.all, limit as f32));
        for (swept, limit) in rays.take(FAN - 1) {
            let search = Along::new(&swept);
            let cosine = swept.line.direction.dot(first.line.direction);
            let Some(joined) = fan.all.joined(&search).filter(|_| cosine > MIN_COSINE) else {
                break;
            };
            fan.all = joined;
            fan.rays.push((search, limit as f32));
        }
        (fan.rays.len() > 1).then_some(fan)
    }
}

impl Index {
    /// Whether it has a grid, through which each ray of a fan is quicker by itself.
    #[inline(always)]
    pub fn has_grid(&self) -> bool {
        self.grid.as_ref().is_some_and(|grid| grid.has_cells())
    }

    /// As [`Self::along`] for each ray of a packet. `visit` gets the ray's index and the item. Returns the
    /// number of rays.
    #[inline(always)]
    pub fn along_fan(
        &self,
        Fan { all, mut rays }: Fan,
        wanted: Wanted<'_>,
        mut visit: impl FnMut(usize, u32) -> f64,
    ) -> usize {
        let packet = &mut rays[..];
        for &item in &self.endless {
            for (ray, (_, limit)) in packet.iter_mut().enumerate() {
                *limit = visit(ray, item) as f32;
            }
        }
        if !self.may_hold(wanted) {
            return packet.len();
        }
        let furthest = |packet: &[(Along, f32)]| {
            packet.iter().fold(0.0, |most, ray| if ray.1 > most { ray.1 } else { most })
        };
        self.descend(&all, 0, furthest(packet), wanted, &mut |leaf, _| {
            // A group of four bits for each ray, with a bit for each item that it may meet.
            let mut meetings = 0;
            let mut distances = [Vec4::ZERO; FAN];
            let mut items = 0;
            for (ray, (search, limit)) in packet.iter().enumerate() {
                let mask;
                (distances[ray % FAN], mask) = search.test_leaf(leaf, *limit);
                meetings |= mask << (4 * ray);
                items |= mask;
            }
            // Item by item, so that the exact tests of one body take the same branches.
            while items != 0 {
                let lane = nearest_lane(distances[0], items);
                let mut rays = meetings >> lane & 0x1111_1111;
                while rays != 0 {
                    let ray = rays.trailing_zeros() as usize / 4;
                    if distances[ray % FAN].as_ref()[lane] <= packet[ray].1 {
                        packet[ray].1 = visit(ray, leaf.items[lane]) as f32;
                    }
                    rays &= rays - 1;
                }
                items ^= 1 << lane;
            }
            furthest(packet)
        });
        packet.len()
    }
}
