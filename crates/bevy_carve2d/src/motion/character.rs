//! The move of a character, and the crates that it pushes.

use super::{Family, Refusal, Start, Step, trajectory, with_descendants};
use crate::components::{Character, Outcome};
use crate::state::role;
use crate::warning::Fault;
use bevy_math::Vec2;
use carve2d::{Ending, Geometry, To};

impl Step<'_> {
    pub(super) fn move_character(&mut self, family: &Family) {
        let outcome = self.try_move_character(family);
        Fault::Motion.report(self.world, family.entity, outcome);
        self.space.flush();
    }

    fn character(&mut self, family: &Family) -> &mut Character {
        self.world.get_mut::<Character>(family.entity).expect("it is of the query").into_inner()
    }

    fn try_move_character(&mut self, family: &Family) -> Result<(), Refusal> {
        let time = self.time;
        let character = self.character(family);
        let was_grounded = character.last.ground.is_some();
        character.last.clear();
        character.walker_mut()?;
        let velocity = character.velocity + character.settings.gravity * time;
        let is_top_down = character.is_top_down;
        let ignored = character.ignored.clone();
        let mut start = self.begin(family, velocity, with_descendants(self.world, &ignored))?;
        // The ground takes along a walker that stands on it.
        if !is_top_down && !was_grounded {
            start.position += std::mem::take(&mut start.carried);
        }
        if self.has_crates {
            self.push_crates(family, &start)?;
        }
        if is_top_down { self.slide(family, start) } else { self.walk(family, start) }
    }

    fn push_crates(&mut self, family: &Family, start: &Start) -> Result<(), Refusal> {
        let character = self.world.get::<Character>(family.entity).expect("it is of the query");
        let mut velocity = start.velocity;
        if !character.is_top_down {
            velocity = velocity.reject_from_normalized(character.walker().settings().up.to());
        }
        if velocity == Vec2::ZERO {
            return Ok(());
        }
        let obstacles =
            self.space.obstacles(family.id, &start.ignored, &character.settings.ignored_tags);
        let shoved = obstacles.shove(
            &start.mover,
            start.position,
            velocity * self.time,
            role::CRATE,
            role::FIRM,
        )?;
        drop(obstacles);
        for (id, position) in shoved.moves {
            self.place(&Family::of(self.world, self.space.entity(id), id), position.to());
        }
        self.space.flush();
        Ok(())
    }

    fn slide(&mut self, family: &Family, start: Start) -> Result<(), Refusal> {
        let Self { world, space, time, .. } = self;
        let mut character = world.get_mut::<Character>(family.entity).expect("it is of the query");
        let drift = start.carried / *time;
        let moved = space
            .obstacles(family.id, &start.ignored, &character.settings.ignored_tags)
            .slide(&start.mover, start.position, start.velocity + drift, *time);
        character.velocity = moved.velocity.to::<Vec2>() - drift;
        character.last.is_crushed = moved.ending() == Ending::Stuck;
        character.last.contacts.extend(moved.contacts().iter().map(|&hit| space.hit(hit)));
        self.finish(family, &trajectory::of_move(&moved, self.time), moved.position.to());
        Ok(())
    }

    fn walk(&mut self, family: &Family, start: Start) -> Result<(), Refusal> {
        let Self { world, space, time, .. } = self;
        let mut character = world.get_mut::<Character>(family.entity).expect("it is of the query");
        let obstacles =
            space.obstacles(family.id, &start.ignored, &character.settings.ignored_tags);
        let walker = character.walker_mut()?;
        walker.set_mover(start.mover);
        let walked = walker.walk(&obstacles, start.position, start.velocity, *time);
        drop(obstacles);

        let mut contacts = std::mem::take(&mut character.last.contacts);
        contacts.extend(walked.contacts().iter().map(|&hit| space.hit(hit)));
        character.velocity = walked.velocity.to();
        character.last = Outcome {
            ground: walked.ground().map(|hit| space.hit(hit)),
            wall: walked.wall().map(|hit| space.hit(hit)),
            ceiling: walked.ceiling().map(|hit| space.hit(hit)),
            contacts,
            ground_velocity: (walked.carried().to::<Vec2>() - start.carried) / *time,
            is_crushed: walked.is_crushed(),
        };
        self.finish(family, &trajectory::of_walk(&walked), walked.position.to());
        Ok(())
    }
}
