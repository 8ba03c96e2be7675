//! Contacts, pairs, events, and bodies that move and push each other.

use super::Calls;
use super::input::{narrow, widen};
use carve2d::prelude::*;
use carve2d::{Ball, Contact, Pairs, Scalar, Touches, bounce_apart};

impl<T: Scalar> Calls<T> {
    /// Some frames of a scene.
    pub(super) fn meetings(&mut self, mut scene: Scene<u32, T>) {
        let mut pairs = Pairs::new().within(self.input.size()).unwrap_or_default();
        let mut touches = Touches::new().continuous(self.layers());
        let mut walker = Walker::new(self.mover());
        let mut position = self.input.point();
        for _ in 0..24 {
            let Some(id) = self.body_of(&scene) else { return };
            match self.input.below(10) {
                0 => self.contact_and_sweeps(&scene),
                1 | 2 => {
                    let set = call!(self, id = id, velocity = self.input.vector(), spin = self.input.angle() => scene.set_velocity(id, velocity, spin));
                    self.record.outcome(set);
                }
                3 => {
                    let set = call!(self, id = id, velocity = self.input.vector() => scene.set_surface_velocity(id, velocity));
                    self.record.outcome(set);
                }
                4 => self.pushes(&mut scene),
                5 => self.balls(&scene),
                6 => {
                    let moves: Vec<_> =
                        scene.iter().map(|(id, _)| (id, self.input.point())).collect();
                    let moved = call!(self, moves = moves => scene.set_positions(moves));
                    self.record.outcome(moved);
                }
                _ => self.frame(&mut scene),
            }
            let walked = call!(self, from = position => walker.walk(&scene, from, [T::zero(), -T::one()], T::one()));
            self.record.pair_unless_given_nan(position, walked.position);
            position = walked.position.into();
            self.record.fact(pairs.update(&scene));
            self.record.fact(touches.update(&scene));
        }
        pairs.contacts(&scene).take(4).for_each(|(.., contact)| self.contact(&contact));
    }

    fn contact(&mut self, contact: &Contact<BodyId, T>) {
        self.record.number(contact.distance);
        self.record.unit(contact.normal);
        let points = [contact.position, contact.other_position]
            .into_iter()
            .chain(contact.manifold().into_iter().flatten());
        points.for_each(|point| self.record.pair(point));
        self.record.fact((contact.tag, contact.other_tag, contact.body));
    }

    fn contact_and_sweeps(&mut self, scene: &Scene<u32, T>) {
        let shape = self.shape();
        let mover = self.mover();
        let contact = call!(self, shape = &shape, margin = self.input.size() => scene.contact_with(shape, margin));
        if let Some(contact) = contact {
            self.contact(&contact);
        }
        let from = self.input.point();
        let by = self.input.vector();
        let angle = self.input.angle();
        let mover = mover.rounded(self.input.size()).unwrap_or(mover);
        let of_shape = shape.try_path(from, by).into_iter().flat_map(|it| [it, it.turning(angle)]);
        for path in of_shape.chain([mover.path(from, by).turning(angle)]) {
            let hit = call!(self, path = path => scene.sweep(path));
            if let Some(hit) = hit {
                self.record.number(hit.time());
            }
            self.hits(hit);
        }
        let mut hits = Vec::new();
        scene.cast_batch([from, by].map(|to| Ray::between(from, to)), &mut hits);
        self.hits(hits.into_iter().flatten());
    }

    fn frame(&mut self, scene: &mut Scene<u32, T>) {
        let response = if self.input.one_in(2) {
            Response::Slide
        } else {
            Response::bounce(self.input.size())
        };
        let response = response.friction(self.input.size()).rest_below(self.input.size());
        let mover = self.mover();
        let from = self.input.point();
        let velocity = self.input.vector();
        let time = self.input.size();
        let moved = call!(self, mover = &mover, from = from, velocity = velocity, time = time, response = response
            => scene.advance(mover, from, velocity, time, |_| response));
        self.record.pair_unless_given_nan(velocity, moved.velocity);
        moved.waypoints().for_each(|point| self.record.pair_unless_given_nan(from, point));
        self.record.fact((moved.is_stuck(), scene.bodies_along(&mover, moved.waypoints())));
        self.hits(moved.contacts().iter().copied());
        self.record.outcome(scene.step(time));
    }

    fn pushes(&mut self, scene: &mut Scene<u32, T>) {
        let depth = call!(self, members = self.layers(), walls = self.layers() => scene.separate(members, walls));
        self.record.number(depth);
        let mut crowd = carve2d::Crowd::new(self.layers())
            .walls(self.layers())
            .rounds(self.input.below(4) as u32);
        if let Some(id) = self.body_of(scene) {
            let outcome =
                call!(self, id = id, weight = self.input.size() => crowd.set_weight(id, weight));
            self.record.outcome(outcome);
        }
        let depth = call!(self, settings = crowd.clone() => settings.clone().separate(scene));
        self.record.number(depth);
        let free = call!(self, mover = &self.mover(), from = self.input.point(), by = self.input.vector(), crates = self.layers(), walls = self.layers()
            => scene.shove(mover, from, by, crates, walls));
        self.record.pair(free);
        scene.iter().for_each(|(id, _)| self.record.pair(scene.pose(id).unwrap().position()));
    }

    fn balls(&mut self, scene: &Scene<u32, T>) {
        let mut ball = || {
            Some(
                Ball::new(self.input.point(), self.input.size(), self.input.size())
                    .ok()?
                    .with_velocity(self.input.vector()),
            )
        };
        let mut balls: Vec<_> = (0..6).filter_map(|_| ball()).collect();
        let restitution = narrow(self.input.below(3) as f64 / 2.0);
        let hits = call!(self, start = balls.clone(), time = self.input.size(), restitution = restitution => scene.bounce_balls(&mut balls, time, restitution));
        if let Some(hits) = self.record.outcome(hits) {
            hits.iter().for_each(|hit| {
                self.record.fact((hit.ball, hit.other, hit.body, widen(hit.time).to_bits()))
            });
            balls.iter().for_each(|ball| self.record.pair(ball.position));
        }
        let velocities = call!(self, normal = self.input.vector(), velocities = [self.input.vector(), self.input.vector()], masses = [self.input.size(), self.input.size()]
            => bounce_apart(normal, velocities, masses, restitution));
        self.record
            .outcome(velocities)
            .into_iter()
            .flatten()
            .for_each(|velocity| self.record.pair(velocity));
    }
}
