//! A game for two, with walkers, lifts, a crowd, balls and digging.

use carve2d::prelude::*;
use carve2d::{Ball, SceneSnapshot, Touch, Touches};
use serde::{Deserialize, Serialize};

const SOLID: u32 = 1;
const LIFTS: u32 = 2;
const HEROES: u32 = 4;
const CROWD: u32 = 8;
const FRAME: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    pub run: f32,
    pub jumps: bool,
    pub digs: bool,
    pub drops: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Hero {
    id: BodyId,
    walker: Walker,
    velocity: [f32; 2],
}

/// How often each thing has happened, which shows that the game has not got stuck.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub rides: u32,
    pub digs: u32,
    pub touches: u32,
    pub shoves: u32,
}

/// All but the scene.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rest {
    pub frame: usize,
    pub tally: Tally,
    grid: Grid,
    ground: BodyId,
    lifts: [BodyId; 2],
    piston: BodyId,
    heroes: [Hero; 2],
    crowd: Vec<BodyId>,
    balls: [Ball; 2],
    touches: Touches,
}

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub scene: Scene,
    pub rest: Rest,
}

pub struct Snapshot(SceneSnapshot, Rest);

fn body(shape: impl Into<Shape>, at: [f32; 2], layers: u32) -> Body {
    Body::new(shape.into()).with_position(at).unwrap().with_layers(layers)
}

fn block(size: [f32; 2]) -> Rect {
    Rect::from_size(size).unwrap()
}

/// Goes from 0 to 1 and back in a number of frames.
fn wave(frame: usize, period: usize) -> f32 {
    1.0 - (2.0 * (frame % period) as f32 / period as f32 - 1.0).abs()
}

impl Game {
    pub fn new() -> Self {
        let mut scene = Scene::new();
        let grid = Grid::new([-160.0, -64.0], [8.0; 2]).unwrap();
        let land = Terrain::from_tiles(grid, [40, 8], |[x, y]| Tag(((x + y) % 3) as u32)).unwrap();
        let ground = scene.insert(land, ());
        scene.insert(block([300.0, 120.0]).complement(), ());
        let lifts = [0; 2].map(|_| scene.insert(body(block([50.0, 3.0]), [0.0; 2], LIFTS), ()));
        let piston = scene.insert(body(block([3.0, 20.0]), [100.0, 0.0], SOLID), ());
        let heroes = [-20.0, 20.0].map(|x| {
            let shape = Capsule::new([0.0, -2.0], [0.0, 2.0], 3.0).unwrap();
            let walker = Walker::new(shape).step(3.0).snap(3.0).one_way(LIFTS);
            Hero {
                id: scene.insert(body(shape, [x, 20.0], HEROES), ()),
                walker,
                velocity: [0.0; 2],
            }
        });
        let balls =
            [-30.0, 30.0].map(|x| Ball::new([x, 40.0], 2.0, 1.0).unwrap().with_velocity([x, 50.0]));
        let touches = Touches::between(HEROES, CROWD).continuous(HEROES);
        let (tally, crowd) = Default::default();
        Self {
            scene,
            rest: Rest {
                frame: 0,
                tally,
                grid,
                ground,
                lifts,
                piston,
                heroes,
                crowd,
                balls,
                touches,
            },
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot(self.scene.snapshot(), self.rest.clone())
    }

    pub fn restore(&mut self, Snapshot(scene, rest): &Snapshot) {
        self.scene.restore(scene);
        self.rest.clone_from(rest);
    }

    pub fn step(&mut self, inputs: [Input; 2]) {
        self.move_machines();
        (0..2).for_each(|at| self.move_hero(at, inputs[at]));
        if self.rest.frame.is_multiple_of(4) {
            self.move_crowd();
        }
        let Self { scene, rest } = self;
        if rest.frame % 8 == 0 {
            scene.layers(SOLID).bounce_balls(&mut rest.balls, 8.0 * FRAME, 1.0).unwrap();
            // The ground grows back, a tile at a time.
            let cell = [rest.frame / 8 % 40, rest.frame / 320 % 7].map(|it| it as i32);
            let tile = Tag(5);
            scene
                .edit_terrain(rest.ground, |land| land.set_tile(rest.grid, cell, tile))
                .unwrap()
                .unwrap();
        }
        rest.frame += 1;
    }

    fn move_machines(&mut self) {
        let Self { scene, rest: Rest { frame, lifts, piston, .. } } = self;
        scene.set_position(lifts[0], [-60.0, 50.0 * wave(*frame, 300) - 30.0]).unwrap();
        let pose =
            Pose::new([160.0 * wave(*frame, 700) - 80.0, -4.0], 0.4 * wave(*frame, 130) - 0.2);
        scene.set_pose(lifts[1], pose.unwrap()).unwrap();
        // It strikes from afar.
        let reach = if *frame % 90 < 45 { 140.0 } else { 70.0 };
        scene.set_position(*piston, [reach, 0.0]).unwrap();
    }

    fn move_hero(&mut self, at: usize, input: Input) {
        let Self { scene, rest: Rest { frame, tally, heroes, ground, touches, .. } } = self;
        let Hero { id, walker, velocity } = &mut heroes[at];
        if input.drops {
            walker.drop_through();
        }
        let from = scene.position(*id).unwrap();
        let wanted = [input.run, velocity[1] - 400.0 * FRAME];
        let walked = walker.walk(&scene.layers(SOLID | LIFTS), from, wanted, FRAME);
        *velocity = walked.velocity.to();
        if input.jumps && walked.ground().is_some() {
            velocity[1] = 170.0;
        }
        tally.rides += u32::from(walked.carried().norm_squared() > 0.0);
        tally.shoves += u32::from((walked.position.x - from.x).abs() > 10.0);
        if walked.is_crushed() {
            scene.teleport(*id, Pose::at([0.0, 40.0]).unwrap()).unwrap();
        } else {
            scene.set_position(*id, walked.position).unwrap();
            touches.add_waypoints(*id, walked.waypoints().take(*frame % 3));
        }
        if input.digs && *frame % 10 == 0 {
            let change = scene.carve(*ground, Circle::new(walked.position, 9.0).unwrap()).unwrap();
            tally.digs += u32::from(change.bounds().is_some());
        }
    }

    /// The crowd closes in on a hero, and those that are touched are replaced.
    fn move_crowd(&mut self) {
        let Self { scene, rest: Rest { frame, tally, heroes, crowd, touches, .. } } = self;
        if crowd.len() < 5 {
            let at = [200.0 * wave(*frame, 410) - 100.0, 50.0];
            crowd.push(scene.insert(body(Circle::from_radius(3.0).unwrap(), at, CROWD), ()));
        }
        let goal = scene.position(heroes[0].id).unwrap();
        let mover = Circle::from_radius(3.0).unwrap().into();
        for &id in &*crowd {
            let from = scene.position(id).unwrap();
            let to = scene.layers(SOLID).slide(&mover, from, goal - from, 4.0 * FRAME).position;
            scene.set_position(id, to).unwrap();
        }
        scene.separate(CROWD, SOLID);
        for &touch in touches.update(scene) {
            if let Touch::Began(_, other) = touch {
                tally.touches += 1;
                scene.remove(other);
                crowd.retain(|&it| it != other);
            }
        }
    }
}
