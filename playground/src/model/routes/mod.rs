//! Routes: units of three sizes find their way while the ground is dug and the doors are moved.

mod caves;
#[cfg(test)]
mod tests;
mod unit;

pub use unit::{Squad, Unit};

use super::request::{PlacedMover, Query, Request, Subject};
use super::timing::timed;
use super::{Figure, Frame, Input};
use carve2d::Error;
use carve2d::prelude::*;
use carve2d_routes::{Field, Sample};
use macroquad::math::{Vec2, vec2};
use std::time::Duration;

const RADII: [f32; 3] = [7.0, 14.0, 24.0];
/// The distance between the points at which the field is sampled.
const SPACING: f32 = 18.0;

/// How long each job took when it was last done.
#[derive(Default)]
pub struct Times {
    pub edit: Duration,
    pub routes: Duration,
    /// For the routes, in the frame of the last change to the ground or a door.
    pub reroutes: Duration,
    pub field: Duration,
    pub samples: Duration,
    pub slide: Duration,
}

#[derive(Clone, Copy)]
enum Held {
    Goal,
    Door(BodyId),
}

pub struct Routes {
    /// From the smallest up.
    pub squads: Vec<Squad>,
    pub goal: Vec2,
    pub ground: Figure,
    /// Any door, about its own centre.
    pub door: Figure,
    /// The number of the squad whose field is shown.
    pub shown: usize,
    /// What the field says at each point of a grid that has a way to the goal.
    pub samples: Vec<(Vec2, Sample)>,
    pub cursor: Vec2,
    pub brush_radius: f32,
    /// Whether the cursor holds the goal or a door, or is over one.
    pub is_grabbing: bool,
    pub times: Times,
    scene: Scene,
    land: BodyId,
    doors: Vec<BodyId>,
    field: Field,
    held: Option<Held>,
    /// Where the stroke was in the frame before.
    last_dab: Option<Vec2>,
}

impl Routes {
    pub fn new() -> Result<Self, Error> {
        let mut scene = Scene::new();
        let land = scene.insert(caves::land()?, ());
        let mut doors = Vec::new();
        for position in caves::DOORS {
            doors.push(scene.insert(Body::new(caves::door()?).with_position(position)?, ()));
        }
        let mut squads = Vec::new();
        for (radius, homes) in RADII.into_iter().zip(caves::HOMES) {
            squads.push(Squad::new(radius, &homes)?);
        }
        let mut times = Times::default();
        let field = timed(&mut times.field, || squads[0].router.field(&scene, [caves::GOAL]))?;
        let mut routes = Self {
            squads,
            goal: caves::GOAL,
            ground: Figure::default(),
            door: Figure::of(&caves::door()?, Frame::BUILT_IN)?,
            shown: 0,
            samples: Vec::new(),
            cursor: Vec2::ZERO,
            brush_radius: 28.0,
            is_grabbing: false,
            times,
            scene,
            land,
            doors,
            field,
            held: None,
            last_dab: None,
        };
        routes.remesh()?;
        routes.plan();
        routes.sample_field();
        Ok(routes)
    }

    pub fn terrain(&self) -> &Terrain {
        self.scene.terrain(self.land).expect("the land is never removed")
    }

    pub fn door_poses(&self) -> impl Iterator<Item = Pose> {
        self.doors.iter().filter_map(|&door| self.scene.pose(door))
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        let old_goal = self.goal;
        let has_moved_door = self.drag(input)?;
        let has_painted = self.paint(input)?;
        // The routes that are followed are always of the present geometry.
        self.plan();
        if has_moved_door || has_painted {
            self.times.reroutes = self.times.routes;
        }
        self.walk(input.time);
        if input.cycle {
            self.shown = (self.shown + 1) % self.squads.len();
        }
        self.refresh_field(input.cycle || self.goal != old_goal)
    }

    fn hovered(&self, reach: f32) -> Option<Held> {
        if self.cursor.distance(self.goal) <= reach {
            return Some(Held::Goal);
        }
        let hit = self.scene.except(self.land).nearest(self.cursor)?;
        (hit.distance <= reach / 2.0).then_some(Held::Door(hit.body))
    }

    /// Moves the goal or a door. Returns whether a door moved.
    fn drag(&mut self, input: &Input) -> Result<bool, Error> {
        let mut shift = input.cursor - self.cursor;
        self.cursor = input.cursor;
        let hovered = self.hovered(input.reach);
        if input.press {
            self.held = hovered;
        } else if !input.primary {
            self.held = None;
        }
        self.is_grabbing = self.held.or(hovered).is_some();
        if input.press || self.held.is_none() {
            shift = Vec2::ZERO;
        }
        if let Some(Held::Goal) = self.held {
            self.goal = input.cursor;
        }
        let Some(Held::Door(door)) = self.held.or(hovered) else { return Ok(false) };
        if shift == Vec2::ZERO && input.turn == 0.0 {
            return Ok(false);
        }
        let pose = self.scene.pose(door).expect("no door is removed");
        let position = pose.position().to::<Vec2>() + shift;
        self.scene.teleport(door, Pose::new(position, pose.angle() + input.turn)?)?;
        Ok(true)
    }

    /// Digs or fills. Returns whether it did.
    fn paint(&mut self, input: &Input) -> Result<bool, Error> {
        self.brush_radius = (self.brush_radius * input.grow.exp()).clamp(4.0, 80.0);
        if self.held.is_some() || !(input.primary || input.secondary) {
            self.last_dab = None;
            return Ok(false);
        }
        let last_dab = self.last_dab.replace(input.cursor);
        if last_dab == Some(input.cursor) && input.grow <= 0.0 {
            return Ok(false);
        }
        let from = last_dab.unwrap_or(input.cursor);
        let mut stroke = Capsule::new(from, input.cursor, self.brush_radius)? & caves::plot()?;
        if input.primary {
            timed(&mut self.times.edit, || self.scene.carve(self.land, stroke))?;
        } else {
            // No unit is buried, now or when it is next at home.
            for squad in &self.squads {
                for place in squad.units.iter().flat_map(|unit| [unit.position, unit.home]) {
                    stroke -= Circle::new(place, squad.radius())?;
                }
            }
            timed(&mut self.times.edit, || self.scene.fill(self.land, stroke))?;
        }
        self.remesh()?;
        Ok(true)
    }

    fn remesh(&mut self) -> Result<(), Error> {
        self.ground = Figure::of(&Shape::from(self.terrain()), Frame::BUILT_IN)?;
        Ok(())
    }

    fn plan(&mut self) {
        timed(&mut self.times.routes, || {
            for squad in &mut self.squads {
                squad.plan(&self.scene, self.goal);
            }
        });
    }

    fn walk(&mut self, time: f32) {
        timed(&mut self.times.slide, || {
            for squad in &mut self.squads {
                squad.walk(&self.scene, self.goal, time);
            }
        });
    }

    /// A field keeps its goal and its radius, so another of either needs a new one.
    fn refresh_field(&mut self, needs_new: bool) -> Result<(), Error> {
        let router = &mut self.squads[self.shown].router;
        let mut time = Duration::ZERO;
        if needs_new {
            self.field = timed(&mut time, || router.field(&self.scene, [self.goal]))?;
        } else if !timed(&mut time, || router.update_field(&self.scene, &mut self.field))? {
            return Ok(());
        }
        self.times.field = time;
        self.sample_field();
        Ok(())
    }

    fn sample_field(&mut self) {
        let row = |y: i8| (-24..=24_i8).map(move |x| vec2(x.into(), y.into()) * SPACING);
        let grid = (-19..=19).flat_map(row);
        self.samples = timed(&mut self.times.samples, || {
            grid.filter_map(|point| Some((point, self.field.sample(point)?))).collect()
        });
    }

    /// The ground and the doors, and a sweep of each unit straight at the goal.
    pub fn request(&self) -> Request {
        let mut shapes = vec![Shape::from(self.terrain())];
        shapes.extend(self.doors.iter().filter_map(|&door| self.scene.shape(door)));
        let mut queries = Vec::new();
        for squad in &self.squads {
            queries.extend(squad.units.iter().map(|unit| Query::Sweep {
                mover: PlacedMover::Circle { center: unit.position.into(), radius: squad.radius() },
                motion: (self.goal - unit.position).into(),
            }));
        }
        Request { subject: Subject::Scene(shapes), queries }
    }
}
