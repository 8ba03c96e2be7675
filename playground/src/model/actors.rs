//! The balls and the walker of the Dig mode.

use super::Input;
use super::request::{PlacedMover, Query};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

// Lengths are in the frame's units, and times in seconds.
const GRAVITY: f32 = 700.0;
const BALL_RADIUS: f32 = 3.5;
const BALL_SPEED: f32 = 380.0;
const RESTITUTION: f32 = 0.85;
const HERO_SIZE: Vec2 = vec2(14.0, 26.0);
const WALK_SPEED: f32 = 150.0;
const JUMP_SPEED: f32 = 340.0;
/// The time that a printed request looks ahead.
const REQUEST_TIME: f32 = 1.0 / 60.0;

const BALL_COUNT: usize = 300;
/// Its multiples spread evenly round the circle.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub struct Ball {
    pub position: Vec2,
    velocity: Vec2,
}

pub struct Balls {
    pub all: Vec<Ball>,
    pub radius: f32,
    mover: Mover,
    unit: f32,
}

impl Balls {
    /// Balls that burst from each of the spawns in turn.
    pub fn new(spawns: &[Vec2], unit: f32) -> Result<Self, Error> {
        let launch = |(index, &position): (usize, &Vec2)| {
            let speed = BALL_SPEED * unit * (index as f32 / BALL_COUNT as f32).sqrt();
            Ball { position, velocity: Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * speed }
        };
        let all = spawns.iter().cycle().take(BALL_COUNT).enumerate().map(launch).collect();
        let radius = BALL_RADIUS * unit;
        Ok(Self { all, radius, mover: Circle::from_radius(radius)?.into(), unit })
    }

    pub fn step(&mut self, scene: &Scene, time: f32) {
        let speed = BALL_SPEED * self.unit;
        for ball in &mut self.all {
            ball.velocity.y -= GRAVITY * self.unit * time;
            let moved = scene.bounce(&self.mover, ball.position, ball.velocity, time, RESTITUTION);
            ball.position = moved.position.to();
            ball.velocity = moved.velocity.to();
            // A tired ball is kicked off the surface, so that the scene stays busy.
            if let Some(hit) = moved.contacts().last()
                && ball.velocity.length() < speed / 4.0
            {
                ball.velocity += hit.normal.to::<Vec2>() * speed;
            }
        }
    }

    /// The next move of the ball that is nearest a point.
    pub fn query_near(&self, point: Vec2) -> Option<Query> {
        let distance = |ball: &Ball| ball.position.distance(point);
        let ball = self.all.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Query::Bounce {
            mover: PlacedMover::Circle { center: ball.position.into(), radius: self.radius },
            velocity: ball.velocity.into(),
            time: REQUEST_TIME,
            restitution: RESTITUTION,
        })
    }
}

pub struct Hero {
    pub position: Vec2,
    pub size: Vec2,
    /// −1 or 1.
    pub facing: f32,
    pub is_grounded: bool,
    velocity: Vec2,
    walker: Walker,
    home: Vec2,
    unit: f32,
}

impl Hero {
    pub fn new(home: Vec2, unit: f32) -> Result<Self, Error> {
        let size = HERO_SIZE * unit;
        let walker = Walker::new(Rect::from_size(size)?).step(size.y / 4.0).snap(size.y / 4.0);
        let velocity = Vec2::ZERO;
        Ok(Self {
            position: home,
            size,
            facing: 1.0,
            is_grounded: false,
            velocity,
            walker,
            home,
            unit,
        })
    }

    pub fn step(&mut self, scene: &Scene, input: &Input) {
        if input.walk != 0.0 {
            self.facing = input.walk.signum();
        }
        self.velocity.x = input.walk * WALK_SPEED * self.unit;
        self.velocity.y -= GRAVITY * self.unit * input.time;
        if input.jump && self.is_grounded {
            self.velocity.y = JUMP_SPEED * self.unit;
        }
        let walked = self.walker.walk(scene, self.position, self.velocity, input.time);
        self.is_grounded = walked.ground().is_some();
        (self.position, self.velocity) = match walked.is_crushed() {
            true => (self.home, Vec2::ZERO),
            false => (walked.position.to(), walked.velocity.to()),
        };
    }

    /// A sweep of the walker's box, ahead and down.
    pub fn query(&self) -> Query {
        let half_extents = (self.size / 2.0).into();
        let mover = PlacedMover::Rect { center: self.position.into(), half_extents };
        Query::Sweep { mover, motion: (self.size * vec2(self.facing, -0.5)).into() }
    }
}
