//! Pushing a row of crates.
//!
//! A crate starts to move once the gaps between it and the mover have closed, and all stop when one
//! reaches a wall. Both are shortest paths over the gaps, which Dijkstra's algorithm finds. Distances
//! are along the push, so a crate that a slope turns aside keeps its place in the row.

use super::contacts::MAX_DEVIATION;
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::float::{max, min};
use crate::math::{Heap, Line, Xy};
use crate::ray::BodyId;
use crate::world::{ShapeQuery, World};
use alloc::{collections::BTreeMap, vec::Vec};

/// A surface turns a crate aside by up to 50°, whose cosine this is. A steeper one stops it.
const MIN_COS: f64 = 0.642;

/// The most surfaces that a crate follows in one push.
const MAX_BENDS: usize = 16;

struct CrateRow<'a> {
    walls: World<'a>,
    crates: World<'a>,
    wall_layers: u32,
    direction: Xy,
    bends: usize,
    /// The least upper bound found so far on how far the mover can go.
    length: f64,
    /// Crates, each with how far the mover goes before it moves.
    reached: Heap<(f64, BodyId)>,
}

/// Returns the offset that the mover can go, and that of each crate that moves.
pub(crate) fn shove(
    world: &World<'_>,
    mover: &ConvexShape,
    [position, by]: [Xy; 2],
    [crates, walls]: [u32; 2],
) -> (Xy, Vec<(BodyId, Xy)>) {
    let Some(direction) = by.unit() else { return Default::default() };
    let wall_layers = walls & !crates;
    let walls = world.on_layers(wall_layers);
    let crates = world.on_layers(crates);
    let push = |bends: usize| {
        let length = by.dot(direction);
        let reached = Heap::default();
        CrateRow { walls, crates, wall_layers, direction, bends, length, reached }
            .push(mover, position)
    };
    // Where slopes would turn crates into each other, they all go straight.
    push(MAX_BENDS).or_else(|| push(0)).unwrap_or_default()
}

impl CrateRow<'_> {
    /// Slides a shape among the walls. Returns its progress along the push, at most `length`, and its offset.
    fn slide(
        &self,
        shape: &ConvexShape,
        origin: Xy,
        own: Option<BodyId>,
        length: f64,
    ) -> (f64, Xy) {
        let walls = own.map_or(self.walls, |id| self.walls.met_by(id));
        let query = ShapeQuery::new(&walls, shape, origin);
        // A cast ignores bodies that it starts in, so depenetrate first.
        let start = query.free_place(origin, shape.inner_radius).unwrap_or(origin);
        let mut way = self.direction;
        let mut gone = 0.0;
        let mut offset = Xy::ZERO;
        for _ in 0..=self.bends {
            let cos = way.dot(self.direction);
            let step = query.cast(start + offset, way, max(length - gone, 0.0) / cos);
            offset += way * step.length;
            let Some(hit) = step.hit else { return (length, offset) };
            gone += step.length * cos;
            let lift = if hit.is_concave() { 4.0 * MAX_DEVIATION } else { 0.0 };
            way = self.direction.pushed_back(hit.normal(), 0.0).unit_or(Xy::ZERO)
                + hit.normal() * lift;
            way = way.unit_or(Xy::ZERO);
            if way.dot(self.direction) < MIN_COS {
                break;
            }
        }
        (gone, offset)
    }

    /// Visits the other crates that a shape may meet on its way, each with its convex cover.
    fn crates_ahead(
        &self,
        shape: &ConvexShape,
        [origin, offset]: [Xy; 2],
        own: Option<BodyId>,
        visit: &mut dyn FnMut(&ShapeQuery<'_>, BodyId, &ConvexShape),
    ) {
        let crates = own.map_or(self.crates, |id| self.crates.met_by(id));
        let query = ShapeQuery::new(&crates, shape, origin);
        query.bodies(shape.bounds(origin).grown(2.0 * offset.length()), |body| {
            if let Some(cover) = body.convex_cover().filter(|_| body.layers & self.wall_layers == 0)
            {
                visit(&query, body.id, &cover);
            }
        });
    }

    /// For a shape that starts to move once the mover has gone `start`: shortens the push if a wall stops the
    /// shape, and queues the crates that it reaches.
    fn look_ahead(&mut self, shape: &ConvexShape, origin: Xy, own: Option<BodyId>, start: f64) {
        let direction = self.direction;
        let (length, offset) = self.slide(shape, origin, own, self.length - start);
        if length < self.length - start {
            self.length = start + length;
        }
        let mut reached = core::mem::take(&mut self.reached);
        self.crates_ahead(shape, [origin, offset], own, &mut |query, id, cover| {
            // Overlaps count as negative gaps, or rounding errors would press the row together.
            let (distance, normal) = shape.separation(cover, -origin, direction);
            let line = Line { origin: origin + normal * min(distance, 0.0), direction };
            if distance <= 0.0 && normal.dot(direction) > 0.5 {
                reached.push((start + distance / normal.dot(direction), id));
            } else if let Some(hit) =
                query.body(id).and_then(|body| query.cast_at_body(&body, &line, length))
            {
                reached.push((start + hit.contact.surface.distance, id));
            }
        });
        self.reached = reached;
    }

    /// Returns the offsets of the mover and the crates. `None` if a crate would end deeper in another crate
    /// or in the mover than it started.
    fn push(mut self, mover: &ConvexShape, position: Xy) -> Option<(Xy, Vec<(BodyId, Xy)>)> {
        let mut moved = BTreeMap::new();
        self.look_ahead(mover, position, None, 0.0);
        while let Some((start, id)) = self.reached.pop().filter(|&(start, _)| start < self.length) {
            if !moved.contains_key(&id)
                && let Some(shape) = self.crates.body_of(id).and_then(|body| body.convex_cover())
            {
                self.look_ahead(&shape, Xy::ZERO, Some(id), start);
                moved.insert(id, (start, shape));
            }
        }
        let offset = |(&id, (start, shape)): (&BodyId, &(f64, ConvexShape))| {
            (id, self.slide(shape, Xy::ZERO, Some(id), max(self.length - start, 0.0)).1)
        };
        let offsets: BTreeMap<_, _> = moved.iter().map(offset).collect();
        let offset_of = |id: BodyId| offsets.get(&id).copied().unwrap_or_default();

        let mut are_apart = true;
        for (&id, (_, shape)) in moved.iter().filter(|_| self.bends > 0) {
            self.crates_ahead(
                shape,
                [Xy::ZERO, offset_of(id)],
                Some(id),
                &mut |query, other, cover| {
                    let gap = |offset: Xy| shape.separation(cover, offset, self.direction).0;
                    are_apart &= gap(offset_of(other) - offset_of(id))
                        >= min(gap(Xy::ZERO), -OVERLAP_DEPTH * query.slop);
                },
            );
        }
        // A slope may turn the mover into a crate too.
        let (_, offset) = self.slide(mover, position, None, max(self.length, 0.0));
        let line = Line { origin: position, direction: offset.unit_or(self.direction) };
        let mut beside = Vec::new();
        self.crates_ahead(mover, [position, offset], None, &mut |_, id, _| beside.push(id));
        let query = ShapeQuery::new(&self.crates, mover, position);
        // The mover's path relative to a crate's new position, if the path ends inside that crate.
        let way_into = |id: BodyId, length: f64| {
            let line = Line { origin: position - offset_of(id), ..line };
            let body = query.body(id)?;
            query.overlaps(&body, line.at(length), OVERLAP_DEPTH).then_some((body, line))
        };
        let hits = beside.iter().filter_map(|&id| way_into(id, offset.length()));
        let hits =
            hits.filter_map(|(body, line)| query.cast_at_body(&body, &line, offset.length()));
        let length = hits.map(|hit| hit.contact.surface.distance).fold(offset.length(), min);
        are_apart &= self.bends == 0 || beside.iter().all(|&id| way_into(id, length).is_none());
        are_apart.then(|| (line.direction * length, offsets.into_iter().collect()))
    }
}
