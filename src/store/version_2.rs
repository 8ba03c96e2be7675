//! Brings a document of version 1 or 2 up to date. Version 2 kept velocities, tile tags and long moves among its
//! terms.

use super::document::{Document, Term, TermKind, Version};
use super::number::Number;
use super::read_area::upgrade_area;
use super::read_parts::checked_pose;
use super::refusal::Refusal;
use super::tile_tags::TileTags;
use alloc::{collections::BTreeMap, vec::Vec};

/// Returns the tile tags, by the index of their terrain's area.
pub(super) fn upgrade(
    document: &mut Document,
    rel_tol: f64,
) -> Result<BTreeMap<u32, TileTags>, Refusal> {
    if document.version >= Version::Three {
        return Ok(BTreeMap::new());
    }
    for area in &mut document.areas {
        upgrade_area(area, rel_tol)?;
    }
    move_velocities(document)?;
    move_jumps(document)?;
    take_tile_tags(document)
}

/// Version 2 wrapped a body's term in a `Moving` term that held its velocities.
fn move_velocities(document: &mut Document) -> Result<(), Refusal> {
    for (slot, body) in
        (0..).zip(&mut document.slots).filter_map(|(at, slot)| Some((at, slot.body.as_mut()?)))
    {
        if let Some(Term(TermKind::Moving, _, numbers, places)) =
            document.terms.get(body.term as usize)
        {
            let (Ok(numbers), &[term]) = (numbers[..].try_into(), &places[..]) else {
                return Err(Refusal::Unreadable(
                    "a term has the wrong count of numbers or operands",
                ));
            };
            document.velocities.push((slot, numbers));
            body.term = term;
        }
    }
    Ok(())
}

/// Version 2 stored tile tags after a terrain's chunk size.
fn take_tile_tags(document: &mut Document) -> Result<BTreeMap<u32, TileTags>, Refusal> {
    let mut all = BTreeMap::new();
    for Term(kind, _, numbers, places) in &mut document.terms {
        if let (TermKind::Terrain, 2.., &[area]) = (*kind, numbers.len(), &places[..]) {
            all.insert(area, TileTags::read(&numbers.split_off(1))?);
        }
    }
    Ok(all)
}

/// Version 2 stored jumps as a scene's last terms. Walkers and touches counted jumps, so each one's ordinal
/// becomes its stamp.
fn move_jumps(document: &mut Document) -> Result<(), Refusal> {
    const WRONG_JUMPS: Refusal = Refusal::Unreadable("its list of jumps is wrong");
    let mut terms = document.terms.iter().skip_while(|term| term.0 < TermKind::Jumps);
    let Some(Term(kind, _, numbers, _)) = terms.next() else { return Ok(()) };
    let (TermKind::Jumps, &[Number(0.0..), Number(forgotten @ 0.0..1e18)]) = (kind, &numbers[..])
    else {
        return Err(WRONG_JUMPS);
    };
    let mut stamp = forgotten as u64;
    let mut appearances = BTreeMap::new();
    let mut moves = BTreeMap::new();
    for Term(kind, generation, numbers, places) in terms {
        let (TermKind::Jump, &[at]) = (kind, &places[..]) else { return Err(WRONG_JUMPS) };
        let from = match &numbers[..] {
            [] => None,
            [pose @ .., _distance, _range] => Some(checked_pose(pose)?),
            _ => return Err(WRONG_JUMPS),
        };
        stamp += 1;
        let slot = document.slots.get(at as usize).filter(|slot| slot.generation == *generation);
        let Some(body) = slot.and_then(|slot| slot.body.as_ref()) else { continue };
        if let Some(from) = from {
            let angle = from.angle_to(&checked_pose(&body.pose)?);
            moves.insert(
                at,
                (at, stamp, [from.translation.x, from.translation.y, angle].map(Number)),
            );
        } else {
            appearances.insert(at, stamp);
            moves.remove(&at);
        }
    }
    document.stamps = [stamp, 0];
    document.appearances = Vec::from_iter(appearances);
    document.moves = moves.into_values().collect();
    Ok(())
}
