//! Reads and checks the optional data of a stored scene's bodies: masks, properties, velocities and moves.

use super::document::Document;
use super::read_parts::normal;
use super::refusal::{Refusal, require};
use crate::history::Record;
use crate::math::tolerance::FAR;
use crate::math::{check, xy};
use crate::scene::{Bodies, Properties, Slot, Velocities};
use alloc::vec::Vec;

/// No real scene reaches this stamp, and it leaves room to count on without overflow.
const MAX_STAMP: u64 = 1 << 62;

pub(super) fn read_details(
    document: &Document,
    mut slots: Vec<Slot>,
    rel_tol: f64,
) -> Result<Bodies, Refusal> {
    let check_list = |list: &mut dyn Iterator<Item = u32>| {
        let list: Vec<_> = list.collect();
        let has_body = |&at: &u32| slots.get(at as usize).is_some_and(|slot| !slot.is_vacant());
        require(list.is_sorted_by(|p, q| p < q), "a list of its bodies is out of order")?;
        require(list.iter().all(has_body), "a list of its bodies names one that is missing")
    };
    check_list(&mut document.masks.iter().map(|entry| entry[0]))?;
    check_list(&mut document.properties.iter().map(|entry| entry.slot))?;
    check_list(&mut document.velocities.iter().map(|entry| entry.0))?;
    check_list(&mut document.appearances.iter().map(|entry| entry.0))?;
    check_list(&mut document.moves.iter().map(|entry| entry.0))?;

    for &[slot, mask] in &document.masks {
        slots[slot as usize].filter.mask = mask;
    }
    let mut bodies = Bodies::of_slots(slots, document.free.clone(), rel_tol);
    bodies.motions.timeline.lineage.is_loaded = true;
    for stored in &document.properties {
        let one_way = stored.one_way.map(|[x, y]| normal(xy(x.0, y.0))).transpose()?;
        bodies.set_properties(
            stored.slot,
            Properties { group: stored.group, one_way, is_walker: stored.is_walker },
        );
    }
    for &(slot, numbers) in &document.velocities {
        let [x, y, spin, surface_x, surface_y] = numbers.map(|number| number.0);
        let velocities = Velocities { linear: xy(x, y), spin, surface: xy(surface_x, surface_y) };
        bodies.set_velocities(slot, velocities.checked()?);
    }

    let [now, frame_start] = document.stamps;
    let stamps = document
        .appearances
        .iter()
        .map(|entry| entry.1)
        .chain(document.moves.iter().map(|entry| entry.1));
    require(
        now <= MAX_STAMP && stamps.chain([frame_start]).all(|stamp| stamp <= now),
        "its stamps are wrong",
    )?;
    bodies.motions.timeline.now = now;
    bodies.motions.timeline.frame_start = frame_start;
    bodies.motions.timeline.last_step = check::size("time", document.last_step.0)?;
    (0..bodies.slots.len() as u32).for_each(|slot| bodies.motions.set(slot, Record::default()));
    for &(slot, appeared) in &document.appearances {
        bodies.motions.set(slot, Record { appeared, ..Record::default() });
    }
    for &(slot, moved, [x, y, angle]) in &document.moves {
        let from = check::point("position", xy(x.0, y.0))?;
        check::at_most("turn", angle.0.abs(), FAR * FAR)?;
        bodies
            .motions
            .set(slot, Record { moved, from, angle: angle.0, ..bodies.motions.get(slot) });
        bodies.note_travel(slot);
    }
    Ok(bodies)
}
