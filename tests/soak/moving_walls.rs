//! Every kind of mover against every kind of wall that slides or spins. Nothing else is near, so none
//! may be crushed, and none may end in a wall or beyond it.

use crate::common::Rng;
use crate::real::{Vector, heading, pair, tol, turned, vector};
use crate::{FRAME, PLACES, count, ring};
use carve2d::prelude::*;
use carve2d::{Ball, Path};
use std::f64::consts::{PI, TAU};

const RADIUS: f64 = 150.0;
const GRAVITY: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Ball,
    Box,
    Capsule,
    Triangle,
    Walker,
    Billiard,
}

const KINDS: [Kind; 6] =
    [Kind::Ball, Kind::Box, Kind::Capsule, Kind::Triangle, Kind::Walker, Kind::Billiard];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wall {
    Segment,
    ThinBox,
    Arc,
    Polygon,
    Terrain,
}

const WALLS: [Wall; 5] = [Wall::Segment, Wall::ThinBox, Wall::Arc, Wall::Polygon, Wall::Terrain];

#[derive(Debug)]
struct Player {
    kind: Kind,
    core: Vec<Vector>,
    radius: f64,
    walker: Walker,
    response: Response,
    position: [f32; 2],
    velocity: [f32; 2],
}

impl Player {
    fn new(kind: Kind, position: Vector, rng: &mut Rng) -> Self {
        let size = rng.pick(&[0.5, 2.0, 6.0, 12.0]);
        let shape = if kind == Kind::Walker { rng.pick(&KINDS[..3]) } else { kind };
        let (core, radius) = match shape {
            Kind::Box => (vec![[-1.0, -2.0], [1.0, -2.0], [1.0, 2.0], [-1.0, 2.0]], 0.0),
            Kind::Capsule => (vec![[0.0, -1.0], [0.0, 1.0]], size),
            Kind::Triangle => (vec![[0.0, -2.0], [1.0, 1.0], [-1.0, 1.0]], 0.0),
            _ => (vec![[0.0, 0.0]], size),
        };
        let core: Vec<_> = core.into_iter().map(|point| Vector::from(point) * size).collect();
        let points: Vec<[f32; 2]> = core.iter().map(|&point| pair(point)).collect();
        let mover = match shape {
            Kind::Box => Rect::from_corners(points[0], points[2]).unwrap().into(),
            Kind::Capsule => Capsule::new(points[0], points[1], radius as f32).unwrap().into(),
            Kind::Triangle => Mover::try_from(Polygon::new(points).unwrap()).unwrap(),
            _ => Circle::from_radius(radius as f32).unwrap().into(),
        };
        let damped = Response::bounce(0.5).friction(0.3).rest_below(30.0);
        let response =
            rng.pick(&[Response::Slide, Response::Bounce(0.0), Response::Bounce(0.8), damped]);
        let walker = Walker::new(mover).step(size as f32).snap(rng.pick(&[0.0, size as f32]));
        let velocity = pair(heading(rng.range(0.0, TAU)) * rng.pick(&[0.0, 50.0, 400.0]));
        Self { kind, core, radius, walker, response, position: pair(position), velocity }
    }

    /// Plays a frame in which a body moves, by its velocity or by its pose. Returns whether all went well.
    fn play(&mut self, scene: &mut Scene, body: BodyId, drive: &Drive, frame: usize) -> bool {
        let way = if ((frame + 15) / 30).is_multiple_of(2) { 1.0 } else { -1.0 };
        if drive.is_by_pose {
            let pose = scene.pose(body).unwrap();
            let position = vector(pose.position()) + drive.velocity * way * f64::from(FRAME);
            let pose = Pose::new(pair(position), pose.angle() + drive.spin * FRAME).unwrap();
            scene.set_pose(body, pose).unwrap();
        } else {
            scene.set_velocity(body, pair(drive.velocity * way), drive.spin).unwrap();
        }
        let fastest = (3000.0 / self.velocity[0].hypot(self.velocity[1])).min(1.0);
        let velocity = [self.velocity[0] * fastest, self.velocity[1] * fastest - GRAVITY * FRAME];
        let mut is_well = true;
        if self.kind == Kind::Billiard {
            let ball = Ball::new(self.position, self.radius as f32, 1.0).unwrap();
            let mut balls = [ball.with_velocity(velocity)];
            let restitution = if let Response::Bounce(it) = self.response { it } else { 0.3 };
            scene.bounce_balls(&mut balls, FRAME, restitution).unwrap();
            (self.position, self.velocity) = (balls[0].position.into(), balls[0].velocity.into());
            is_well = !balls[0].is_stuck();
        } else if self.kind != Kind::Walker {
            let moved = scene
                .advance(self.walker.mover(), self.position, velocity, FRAME, |_| self.response);
            (self.position, self.velocity) = (moved.position.into(), moved.velocity.into());
            is_well = !moved.is_stuck();
        }
        scene.step(FRAME).unwrap();
        if self.kind == Kind::Walker {
            let run = [0.0, 150.0, 0.0, -150.0][frame / 20 % 4];
            let walked = self.walker.walk(scene, self.position, [run, velocity[1]], FRAME);
            (self.position, self.velocity) = (walked.position.into(), walked.velocity.into());
            if walked.ground().is_some() && frame % 50 == 49 {
                self.velocity[1] = 350.0;
            }
            is_well = !walked.is_crushed();
        }
        is_well
    }

    /// The corners of its core, as a body sees them.
    fn seen_from(&self, pose: Pose) -> impl Iterator<Item = Vector> {
        let offset = Vector::from(self.position.map(f64::from)) - vector(pose.position());
        self.core.iter().map(move |corner| turned(offset + corner, -f64::from(pose.angle())))
    }
}

#[derive(Debug)]
struct Drive {
    velocity: Vector,
    spin: f32,
    is_by_pose: bool,
}

impl Drive {
    fn new(rng: &mut Rng, spins: &[f32]) -> Self {
        let spin = rng.pick(spins) * rng.pick(&[-1.0, 1.0]);
        let speeds: &[f64] = if spin == 0.0 { &[30.0, 300.0, 2000.0] } else { &[0.0, 0.0, 300.0] };
        Self {
            velocity: heading(rng.range(0.0, TAU)) * rng.pick(speeds),
            spin,
            is_by_pose: rng.chance(0.5),
        }
    }
}

/// A scene whose frames have begun, with one body.
fn stage(body: Body, place: [f64; 2]) -> (Scene, BodyId) {
    let mut scene = Scene::new();
    let id = scene.insert(body.with_position(pair(place)).unwrap(), ());
    scene.step(FRAME).unwrap();
    (scene, id)
}

fn room(wall: Wall, corners: &[[f32; 2]]) -> Body {
    let outline = Path::from_points(corners.iter().copied()).close();
    let inside = Shape::from(Polygon::new(corners.iter().copied()).unwrap());
    let shell = |width: f32| inside.offset(width).unwrap() - &inside;
    match wall {
        Wall::Segment => Body::new(outline.walls().unwrap()),
        Wall::ThinBox => Body::new(shell(0.5)),
        Wall::Arc => Body::new(Shape::ring([0.0; 2], RADIUS as f32, RADIUS as f32 + 0.5).unwrap()),
        Wall::Polygon => Body::new(!&inside),
        Wall::Terrain => Body::new(Terrain::new(shell(20.0)).unwrap()),
    }
}

/// Runs each mover against each wall in both places, for about a number of frames in all.
fn for_each_case(
    frames: usize,
    seed: u64,
    mut run: impl FnMut(Kind, Wall, [f64; 2], &mut Rng) -> usize,
) {
    let first = std::env::var("CARVE2D_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut rng = Rng(first + seed);
    let mut played = 0;
    while played < count(frames) {
        for (kind, wall) in KINDS.into_iter().flat_map(|kind| WALLS.map(|wall| (kind, wall))) {
            played += PLACES.map(|place| run(kind, wall, place, &mut rng)).iter().sum::<usize>();
        }
    }
}

#[test]
fn a_moving_room_keeps_what_is_in_it() {
    const FRAMES: usize = 120;
    for_each_case(1_000_000, 1, |kind, wall, place, rng| {
        let sides = rng.pick(&[3, 4, 6]);
        let corners = ring([0.0; 2], sides, &[RADIUS], rng.pick(&[0.0, PI / 4.0]));
        let corner = |at: usize| Vector::from(corners[at % sides].map(f64::from));
        let clearance = |point: Vector| {
            let height = |at| (corner(at + 1) - corner(at)).normalize().perp(&(point - corner(at)));
            if wall == Wall::Arc {
                RADIUS - point.norm()
            } else {
                (0..sides).map(height).fold(RADIUS, f64::min)
            }
        };
        let (mut scene, id) = stage(room(wall, &corners), place);
        let mut player = Player::new(kind, place.into(), rng);
        let _ = player.walker.walk(&scene, player.position, [0.0; 2], FRAME);
        let drive = Drive::new(rng, &[0.0, 0.1, 0.5, 2.0, 6.0]);
        for frame in 0..FRAMES {
            let before = (player.position, player.velocity, scene.pose(id));
            let is_well = player.play(&mut scene, id, &drive, frame);
            let gap =
                player.seen_from(scene.pose(id).unwrap()).map(clearance).fold(RADIUS, f64::min);
            assert!(
                is_well && gap - player.radius > -8.0 * tol::<f32>(place[0] + 800.0),
                "frame {frame}, {is_well}, {gap}: {wall:?} of {sides}, {drive:?}, from {before:?}, {player:?}"
            );
        }
        FRAMES
    });
}

#[test]
fn a_bat_passes_through_nothing() {
    let mut struck = 0;
    for_each_case(250_000, 2, |kind, wall, place, rng| {
        let blade = [[-150.0, 0.0], [0.0, -9.0], [150.0, 0.0]];
        let bat = match wall {
            Wall::Segment => Body::new(Segment::new(blade[0], blade[2]).unwrap()),
            Wall::ThinBox => Body::new(Rect::from_corners([-150.0, -0.5], blade[2]).unwrap()),
            Wall::Arc => Body::new(
                Shape::ring([0.0, -1500.0], 1499.5, 1500.0).unwrap()
                    & Rect::from_size([300.0, 40.0]).unwrap(),
            ),
            Wall::Polygon => Body::new(Polygon::new(blade).unwrap()),
            Wall::Terrain => Body::new(Terrain::new(Polygon::new(blade).unwrap()).unwrap()),
        };
        let height = |point: Vector| {
            if wall == Wall::Arc { point.x.hypot(point.y + 1500.0) - 1500.0 } else { point.y }
        };
        // The largest coordinate of the bat, which for the arc is that of its whole circle.
        let reach = if wall == Wall::Arc { 3800.0 } else { 800.0 };
        let (mut scene, id) = stage(bat, place);
        let mut drive = Drive::new(rng, &[0.0, 3.0, 10.0, 30.0]);
        drive.velocity = Vector::new(0.1 * drive.velocity.x, drive.velocity.y.abs());
        let start = Vector::new(rng.range(30.0, 70.0).copysign(drive.spin.into()), 30.0);
        let mut player = Player::new(kind, Vector::from(place) + start, rng);
        let _ = player.walker.walk(&scene, player.position, [0.0; 2], FRAME);
        for frame in 0..40 {
            let before = (player.position, player.velocity, scene.pose(id));
            let is_well = player.play(&mut scene, id, &drive, frame);
            let corners: Vec<_> = player.seen_from(scene.pose(id).unwrap()).collect();
            let gap = corners.iter().map(|&corner| height(corner)).fold(f64::MAX, f64::min)
                - player.radius;
            // Near the pivot or an end, it may go round.
            let is_over = (20.0..100.0).contains(&(corners[0].x * start.x.signum()))
                && corners[0].norm() < 100.0;
            assert!(
                is_well && (!is_over || gap > -8.0 * tol::<f32>(place[0] + reach)),
                "frame {frame}, {is_well}, {gap}: {wall:?}, {drive:?}, from {before:?}, {player:?}"
            );
            struck += usize::from(is_over && gap < 1.0);
            if !is_over {
                return frame + 1;
            }
        }
        40
    });
    assert!(struck > count(250_000) / 20, "{struck}");
}
