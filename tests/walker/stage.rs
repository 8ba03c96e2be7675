//! A level with one walker in it. Tests write coordinates with y up, and the stage turns them over
//! for the runs with y down.

use carve2d::Walked;
use carve2d::prelude::*;
use glam::{Vec2, vec2};

pub const DT: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 900.0;
pub const HALF_WIDTH: f32 = 6.0;
pub const ONE_WAY: u32 = 2;

/// A few tolerances, at the several hundred units that these levels span.
pub const CLOSE: f32 = 2e-3;

pub type Frame = Walked<BodyId>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Box,
    Capsule,
    Ball,
}

#[derive(Clone)]
pub struct Stage {
    pub scene: Scene,
    pub walker: Walker,
    pub build: Build,
    /// The walker's lowest point, below its middle.
    pub feet: Vec2,
    pub velocity: Vec2,
    /// The length of a frame.
    pub dt: f32,
    flip: Vec2,
}

/// An empty stage for each build and each way up. A failure's output ends with the one at fault.
pub fn stages() -> impl Iterator<Item = Stage> {
    let builds = [Build::Box, Build::Capsule, Build::Ball].into_iter();
    builds.flat_map(|build| [(build, 1.0), (build, -1.0)]).map(|(build, up)| {
        println!("{build:?}, up {up}");
        let feet = Vec2::ZERO;
        let velocity = Vec2::ZERO;
        let flip = vec2(1.0, up);
        let walker = Walker::new(Mover::point());
        let mut stage = Stage { scene: Scene::new(), walker, build, feet, velocity, dt: DT, flip };
        stage.walker = Walker::new(stage.mover()).up([0.0, up]).one_way(ONE_WAY);
        stage
    })
}

/// The same, at each of four frame rates.
pub fn stages_at_all_rates() -> impl Iterator<Item = Stage> {
    [30.0, 60.0, 144.0, 1000.0].into_iter().flat_map(|rate| {
        stages().map(move |stage| {
            println!("{rate} Hz");
            Stage { dt: 1.0 / rate, ..stage }
        })
    })
}

impl Stage {
    pub fn height(&self) -> f32 {
        if self.build == Build::Ball { 12.0 } else { 24.0 }
    }

    fn mover(&self) -> Mover {
        match self.build {
            Build::Box => Rect::from_size([12.0, 24.0]).unwrap().into(),
            Build::Capsule => Capsule::new([0.0, -6.0], [0.0, 6.0], 6.0).unwrap().into(),
            Build::Ball => Circle::from_radius(6.0).unwrap().into(),
        }
    }

    /// From a test's coordinates to the scene's, or back.
    pub fn turn(&self, pair: impl Into<[f32; 2]>) -> Vec2 {
        Vec2::from(pair.into()) * self.flip
    }

    pub fn center(&self) -> Vec2 {
        self.turn(self.feet + Vec2::Y * self.height() / 2.0)
    }

    pub fn tune(&mut self, change: impl FnOnce(Walker) -> Walker) {
        self.walker = change(self.walker.clone());
    }

    pub fn rect(&self, a: [f32; 2], b: [f32; 2]) -> Rect {
        Rect::from_corners(self.turn(a), self.turn(b)).unwrap()
    }

    pub fn disc(&self, center: [f32; 2], radius: f32) -> Circle {
        Circle::new(self.turn(center), radius).unwrap()
    }

    pub fn add(&mut self, body: impl Into<Body>) -> BodyId {
        self.scene.insert(body, ())
    }

    pub fn block(&mut self, a: [f32; 2], b: [f32; 2]) -> BodyId {
        self.add(self.rect(a, b))
    }

    /// Ground whose top is at 0.
    pub fn floor(&mut self) -> BodyId {
        self.block([-500.0, -50.0], [500.0, 0.0])
    }

    pub fn polygon(&mut self, points: &[[f32; 2]]) -> BodyId {
        self.add(Polygon::new(points.iter().map(|&point| self.turn(point))).unwrap())
    }

    /// A slope that rises from the origin toward +x, with a face 300 long.
    pub fn ramp(&mut self, degrees: f32) -> BodyId {
        let top = Vec2::from_angle(degrees.to_radians()) * 300.0;
        self.polygon(&[[0.0, 0.0], [top.x, 0.0], top.into()])
    }

    /// A one-way platform from −50 to 50. With no thickness it is a segment.
    pub fn shelf(&mut self, top: f32, thickness: f32) -> BodyId {
        let body = if thickness > 0.0 {
            Body::new(self.rect([-50.0, top - thickness], [50.0, top]))
        } else {
            Body::new(Segment::new(self.turn([-50.0, top]), self.turn([50.0, top])).unwrap())
        };
        self.add(body.with_layers(ONE_WAY))
    }

    pub fn shift(&mut self, body: BodyId, offset: impl Into<[f32; 2]>) {
        self.scene.set_position(body, self.turn(offset)).unwrap();
    }

    /// One frame under gravity, at a speed across.
    pub fn frame(&mut self, run: f32) -> Frame {
        let velocity = self.turn([run, self.velocity.y - GRAVITY * self.dt]);
        let walked = self.walker.walk(&self.scene, self.center(), velocity, self.dt);
        self.feet = self.turn(walked.position) - Vec2::Y * self.height() / 2.0;
        self.velocity = self.turn(walked.velocity);
        if !walked.is_crushed() {
            let solid = self.scene.layers(!ONE_WAY);
            let way_out = solid.push_out(self.walker.mover(), walked.position, f32::INFINITY);
            assert_eq!(way_out, Some([0.0; 2].into()), "overlapping at {}", self.feet);
        }
        walked
    }

    /// Several frames. Returns the last.
    pub fn run(&mut self, run: f32, frames: usize) -> Frame {
        (0..frames).map(|_| self.frame(run)).reduce(|_, last| last).unwrap()
    }

    /// The frames of a time. Returns the last.
    pub fn run_for(&mut self, run: f32, time: f32) -> Frame {
        self.run(run, (time / self.dt).round() as usize)
    }

    /// Several frames, none of which may leave the ground or meet a wall.
    #[track_caller]
    pub fn stroll(&mut self, run: f32, frames: usize) {
        for _ in 0..frames {
            let walked = self.frame(run);
            assert!(walked.ground().is_some(), "in the air at {}", self.feet);
            assert_eq!(walked.wall(), None, "at {}", self.feet);
        }
    }

    /// Lets the walker fall from a place until it stands.
    #[track_caller]
    pub fn land(&mut self, feet: [f32; 2]) -> Frame {
        (self.feet, self.velocity) = (feet.into(), Vec2::ZERO);
        let landing = (0..(5.0 / self.dt) as usize)
            .map(|_| self.frame(0.0))
            .find(|walked| walked.ground().is_some());
        landing.expect("it never landed")
    }

    #[track_caller]
    pub fn assert_at(&self, feet: [f32; 2]) {
        assert!(self.feet.abs_diff_eq(feet.into(), CLOSE), "at {}, not {feet:?}", self.feet);
    }

    #[track_caller]
    pub fn assert_height(&self, height: f32) {
        self.assert_at([self.feet.x, height]);
    }

    #[track_caller]
    pub fn assert_contact(&self, hit: Option<Hit<BodyId>>, body: BodyId, normal: [f32; 2]) {
        let hit = hit.unwrap_or_else(|| panic!("no contact at {}", self.feet));
        assert_eq!(hit.body, body, "{hit:?}");
        assert!(self.turn(hit.normal).abs_diff_eq(normal.into(), 1e-5), "{hit:?}");
    }
}
