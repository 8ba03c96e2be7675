//! One search for several rays that fan out from a point: packet traversal (Wald and others, 2001).

use super::walk::{Along, Search, nearest_lane};
use super::{Index, SweptBox};
use glam::Vec4;
use smallvec::SmallVec;

/// The most rays in a packet.
const FAN: usize = 8;

/// The cosine of the widest angle in a packet. Rays further apart share too few nodes.
const MIN_COSINE: f64 = 0.985;

impl Index {
    /// As [`Self::along`] for the first ray, and for as many after it as fit in a packet with it.
    /// `visit` is also told which ray it is. Returns their number, or else 0 and does nothing, if
    /// the first is alone.
    #[inline(always)]
    pub fn along_fan(
        &self,
        mut rays: impl Iterator<Item = (SweptBox, f64)>,
        mut visit: impl FnMut(usize, u32) -> f64,
    ) -> usize {
        let Some((first, limit)) = rays.next() else { return 0 };
        let mut all = Along::new(&first);
        let mut packet = SmallVec::<[(Along, f32); FAN]>::new();
        packet.push((all, limit as f32));
        for (swept, limit) in rays.take(FAN - 1) {
            let (search, cosine) =
                (Along::new(&swept), swept.line.direction.dot(first.line.direction));
            let Some(joined) = all.joined(&search).filter(|_| cosine > MIN_COSINE) else { break };
            all = joined;
            packet.push((search, limit as f32));
        }
        if packet.len() == 1 || self.nodes.is_empty() {
            return 0;
        }
        let packet = &mut packet[..];
        for &item in &self.endless {
            for (ray, (_, limit)) in packet.iter_mut().enumerate() {
                *limit = visit(ray, item) as f32;
            }
        }
        let furthest = |packet: &[(Along, f32)]| {
            packet.iter().fold(0.0, |most, it| if it.1 > most { it.1 } else { most })
        };
        self.descend(&all, None, furthest(packet), &mut |leaf, _| {
            // A group of four bits for each ray, with a bit for each item that it may meet.
            let (mut meetings, mut distances, mut items) = (0, [Vec4::ZERO; FAN], 0);
            for (ray, (search, limit)) in packet.iter().enumerate() {
                let mask;
                (distances[ray % FAN], mask) = search.sift(leaf, *limit);
                (meetings, items) = (meetings | mask << (4 * ray), items | mask);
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
