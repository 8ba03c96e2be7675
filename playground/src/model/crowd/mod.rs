//! Crowd: guards that slide toward the cursor, and are then pushed apart.

mod rooms;
#[cfg(test)]
mod tests;

use super::request::{PlacedMover, Query, Request, Subject};
use super::timing::timed;
use super::{Figure, Frame, Input};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};
use macroquad::rand::RandGenerator;
use std::time::Duration;

const GUARDS: u32 = 1;
const WALLS: u32 = 2;

/// Guards of one size would lock into a lattice.
const RADII: [f32; 2] = [5.0, 8.5];
const COLUMNS: u16 = 15;
const ROWS: u16 = 20;
const SPACING: f32 = 20.0;
const SPEED: f32 = 110.0;
/// A slow frame is split, since a long stride presses guards deeper than one call can part them.
const LONGEST_STEP: f32 = 1.0 / 50.0;
/// The share of the difference from the wanted velocity that is made up in a second.
const AGILITY: f32 = 6.0;

pub struct Guard {
    pub position: Vec2,
    /// What it made of its last stride, after walls and neighbours had their say.
    pub velocity: Vec2,
    /// The unit direction in which it wants to go.
    pub heading: Vec2,
    pub radius: f32,
    id: BodyId,
    mover: Mover,
}

impl Guard {
    /// From 0 at rest to 1 at full speed.
    pub fn pace(&self) -> f32 {
        (self.velocity.length() / SPEED).min(1.0)
    }
}

pub struct Crowd {
    pub guards: Vec<Guard>,
    pub walls: Figure,
    pub goal: Vec2,
    /// The deepest overlap that the last step left.
    pub overlap: f32,
    pub slide_time: Duration,
    pub separate_time: Duration,
    scene: Scene,
}

impl Crowd {
    pub fn new() -> Result<Self, Error> {
        let walls: Vec<Shape> = rooms::walls()?;
        let random: RandGenerator = RandGenerator::new();
        let mut scene: Scene = Scene::new();
        for wall in &walls {
            scene.insert(Body::new(wall.clone()).with_layers(WALLS), ());
        }
        let mut guards: Vec<Guard> = Vec::new();
        for index in 0..COLUMNS * ROWS {
            let cell: Vec2 = vec2((index % COLUMNS).into(), (index / COLUMNS).into());
            let position: Vec2 = vec2(100.0, -100.0) + cell * SPACING;
            let radius: f32 = random.gen_range(RADII[0], RADII[1]);
            let circle: Circle = Circle::from_radius(radius)?;
            let id: BodyId =
                scene.insert(Body::new(circle).with_layers(GUARDS).with_position(position)?, ());
            guards.push(Guard {
                position,
                velocity: Vec2::ZERO,
                heading: -Vec2::X,
                radius,
                id,
                mover: circle.into(),
            });
        }
        Ok(Self {
            guards,
            walls: Figure::of(&Shape::union(&walls), Frame::BUILT_IN)?,
            goal: Vec2::ZERO,
            overlap: 0.0,
            slide_time: Duration::ZERO,
            separate_time: Duration::ZERO,
            scene,
        })
    }

    /// The guards that overlap a wall. Anything but 0 is a fault.
    pub fn guards_in_walls(&self) -> usize {
        self.scene.pairs_between(GUARDS, WALLS).len()
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        self.goal = input.cursor.clamp(-rooms::HALF_SIZE, rooms::HALF_SIZE);
        let steps: f32 = (input.time / LONGEST_STEP).ceil();
        (0..steps as u32).try_for_each(|_| self.step(input.time / steps))
    }

    fn step(&mut self, time: f32) -> Result<(), Error> {
        let stride = |guard: &mut Guard| -> (BodyId, Vec2) {
            let way: Vec2 = rooms::waypoint(guard.position, self.goal) - guard.position;
            guard.heading = way.normalize_or(guard.heading);
            // One that is held up must gather speed again, so a jam presses only gently.
            let velocity: Vec2 = guard.velocity.lerp(guard.heading * SPEED, AGILITY * time);
            let moved: Moved<BodyId> =
                self.scene.layers(WALLS).slide(&guard.mover, guard.position, velocity, time);
            (guard.id, moved.position.to())
        };
        let moves: Vec<(BodyId, Vec2)> =
            timed(&mut self.slide_time, || self.guards.iter_mut().map(stride).collect());
        self.scene.set_positions(moves)?;
        self.overlap = timed(&mut self.separate_time, || self.scene.separate(GUARDS, WALLS));
        for guard in &mut self.guards {
            let position: Vec2 =
                self.scene.pose(guard.id).expect("no guard is removed").position().to();
            guard.velocity = ((position - guard.position) / time).clamp_length_max(SPEED);
            guard.position = position;
        }
        Ok(())
    }

    /// The walls, and a sweep of the next stride of the guard that is nearest the goal.
    pub fn request(&self) -> Request {
        let distance = |guard: &Guard| -> f32 { guard.position.distance(self.goal) };
        let nearest: Option<&Guard> =
            self.guards.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let sweep = |guard: &Guard| Query::Sweep {
            mover: PlacedMover::Circle { center: guard.position.into(), radius: guard.radius },
            motion: (guard.heading * SPEED * LONGEST_STEP).into(),
        };
        let walls = self.scene.iter().filter(|&(id, ())| self.scene.layers_of(id) == Some(WALLS));
        let walls: Vec<Shape> = walls.filter_map(|(id, ())| self.scene.shape(id)).collect();
        Request {
            subject: Subject::Scene(walls),
            queries: nearest.map(sweep).into_iter().collect(),
        }
    }
}
