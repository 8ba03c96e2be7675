//! Keeping a place: on a planet, on a mount, and on other walkers.

use crate::stage::{CLOSE, DT, ONE_WAY, stages};
use approx::assert_abs_diff_eq;
use carve2d::prelude::*;
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

#[test]
fn a_walker_keeps_its_place_on_a_turning_planet() {
    for stage in stages() {
        let mut scene: Scene = Scene::new();
        let planet = scene.insert(Circle::from_radius(200.0).unwrap(), ());
        let mut walker = Walker::new(stage.walker.mover().clone()).snap(3.0);
        let start: Vec2 = walker.walk(&scene, [0.0, 220.0], [0.0, -900.0], DT).position.to();
        scene.set_velocity(planet, [0.0; 2], TAU / (600.0 * DT)).unwrap();
        let mut position = start;
        for _ in 0..600 {
            scene.step(DT).unwrap();
            walker.set_up(position);
            let walked = walker.walk(&scene, position, position * -0.03, DT);
            assert!(walked.ground().is_some() && !walked.is_crushed());
            position = walked.position.to();
        }
        assert!(position.distance(start) < 0.5, "{position}");
    }
}

#[test]
fn a_mount_that_turns_round_leaves_its_rider_where_it_is() {
    for mut stage in stages() {
        let mount = stage.block([-50.0, -4.0], [50.0, 0.0]);
        stage.land([30.0, 1.0]);
        stage.scene.set_pose(mount, Pose::at([2.0, 0.0]).unwrap().mirrored()).unwrap();
        stage.stroll(0.0, 2);
        stage.assert_at([32.0, 0.0]);
    }
}

#[test]
fn a_lift_carries_its_rider_through_any_number_of_moves_and_steps() {
    for mut stage in stages() {
        let lift = stage.block([-50.0, -4.0], [50.0, 0.0]);
        stage.land([0.0, 1.0]);
        for at in 1..=5 {
            stage.shift(lift, [30.0 * at as f32, 9.0]);
            stage.scene.step(DT).unwrap();
        }
        stage.stroll(0.0, 1);
        stage.assert_at([150.0, 9.0]);
    }
}

#[test]
fn a_lift_never_carries_its_rider_into_a_fixed_body_unseen() {
    for (x, speed) in (-12..12).flat_map(|x| [0.3, 2.0, 7.0].map(|speed| (2.6 * x as f32, speed))) {
        for mut stage in stages().step_by(2) {
            let wheel = stage.add(Circle::from_radius(24.0).unwrap());
            let lift = stage.block([-90.0, -4.0], [90.0, 0.0]);
            stage.shift(wheel, [0.0, 60.0]);
            stage.land([x, 1.0]);
            for frame in 0..(30.0 / speed) as usize {
                // Many games set every pose on every frame. The stage checks for overlaps.
                stage.shift(wheel, [0.0, 60.0]);
                stage.shift(lift, [0.0, speed * frame as f32]);
                if stage.frame(0.0).is_crushed() {
                    break;
                }
            }
        }
    }
}

/// Walkers that have bodies, on a lift.
struct Stack {
    scene: Scene,
    lift: BodyId,
    people: Vec<(BodyId, Walker, f32)>,
}

impl Stack {
    fn new(lift_layers: u32, places: &[[f32; 2]], are_marked: bool) -> Self {
        let mut scene = Scene::new();
        let deck = Body::new(Rect::from_corners([-100.0, -6.0], [100.0, 0.0]).unwrap());
        let lift = scene.insert(deck.with_layers(lift_layers), ());
        let capsule = Capsule::new([0.0, -6.0], [0.0, 6.0], 6.0).unwrap();
        let body = if are_marked { Body::new(capsule).of_walker() } else { Body::new(capsule) };
        let walker = Walker::new(capsule).snap(4.0).one_way(ONE_WAY);
        let person =
            |&at| (scene.insert(body.clone().with_position(at).unwrap(), ()), walker.clone(), 0.0);
        let people = places.iter().map(person).collect();
        Self { scene, lift, people }
    }

    /// Returns where they all are after some frames, in which none is crushed.
    fn run(&mut self, frames: usize) -> Vec<Vec2> {
        for frame in 0..frames {
            self.scene.step(DT).unwrap();
            for (id, walker, rise) in &mut self.people {
                let position = self.scene.position(*id).unwrap();
                let walked =
                    walker.walk(&self.scene.except(*id), position, [0.0, *rise - 15.0], DT);
                assert!(!walked.is_crushed(), "frame {frame}: {walked:?}");
                *rise = walked.velocity.y;
                self.scene.set_position(*id, walked.position).unwrap();
            }
        }
        self.people.iter().map(|it| self.scene.position(it.0).unwrap().to()).collect()
    }
}

#[test]
fn walkers_that_stand_off_centre_on_each_other_ride_a_lift_and_jump() {
    for (layers, are_marked) in [(1, true), (1, false), (ONE_WAY, true), (ONE_WAY, false)] {
        let mut stack = Stack::new(layers, &[[0.0, 12.0], [2.0, 37.0]], are_marked);
        let start = stack.run(30);
        stack.scene.set_velocity(stack.lift, [0.0, 60.0], 0.0).unwrap();
        for (end, start) in stack.run(60).into_iter().zip(&start) {
            assert!(end.abs_diff_eq(start + vec2(0.0, 60.0), CLOSE), "{end}");
        }
        stack.people[0].2 = 300.0;
        let top = stack.run(10);
        assert!(
            top[0].y > 105.0 && (top[1] - top[0]).abs_diff_eq(start[1] - start[0], CLOSE),
            "{top:?}"
        );
    }
}

#[test]
fn a_walker_lands_on_one_that_is_rising() {
    for height in 40..60 {
        let mut stack = Stack::new(1, &[[0.0, 12.0], [1.0, height as f32]], true);
        stack.scene.set_velocity(stack.lift, [0.0, 180.0], 0.0).unwrap();
        stack.scene.teleport(stack.lift, Pose::at([0.0, -3.0]).unwrap()).unwrap();
        assert!(stack.run(31)[0].abs_diff_eq(vec2(0.0, 102.0), CLOSE));
    }
}

#[test]
fn a_jump_ends_where_the_walker_on_top_meets_a_ceiling() {
    let mut stack = Stack::new(1, &[[0.0, 12.0], [0.0, 36.0]], true);
    stack.scene.insert(Rect::from_corners([-50.0, 60.0], [50.0, 70.0]).unwrap(), ());
    stack.run(2);
    stack.people[0].2 = 300.0;
    assert!(stack.run(2)[0].y > 20.0);
    assert_eq!(stack.run(60), [vec2(0.0, 12.0), vec2(0.0, 36.0)]);
}

#[test]
fn a_one_way_body_is_a_platform_to_ride_and_to_drop_through() {
    for mut stage in stages() {
        let plank = Body::new(stage.rect([-50.0, -4.0], [50.0, 0.0])).with_layers(ONE_WAY);
        let plank = stage.add(plank.with_one_way(stage.turn([0.0, 1.0])).unwrap());
        stage.tune(|walker| walker.one_way(0));
        (stage.feet, stage.velocity) = (vec2(0.0, -40.0), vec2(0.0, 350.0));
        stage.run(0.0, 60);
        stage.shift(plank, [5.0, 20.0]);
        stage.stroll(0.0, 1);
        stage.assert_at([5.0, 20.0]);
        stage.walker.drop_through();
        assert!(stage.run(0.0, 20).ground().is_none() && stage.feet.y < 0.0);
    }
}

#[test]
fn the_true_velocity_follows_a_ramp_and_takes_in_its_motion() {
    for mut stage in stages() {
        let ramp = stage.ramp(30.0);
        stage.land([100.0, 90.0]);
        stage.shift(ramp, [0.0, 1.0]);
        let walked = stage.frame(120.0);
        let expected = Vec2::from_angle(30_f32.to_radians()) * 120.0 + vec2(0.0, 60.0);
        assert!(stage.turn(walked.true_velocity()).abs_diff_eq(expected, 0.01), "{walked:?}");
    }
}

#[test]
fn settings_are_read_and_changed_between_walks() {
    for mut stage in stages() {
        stage.floor();
        stage.block([20.0, 0.0], [200.0, 9.0]);
        stage.land([0.0, 1.0]);
        assert!(stage.run(60.0, 30).wall().is_some());
        let mut settings = stage.walker.settings();
        assert_eq!((settings.step, settings.one_way), (0.0, ONE_WAY));
        settings.step = 10.0;
        stage.walker.set_settings(settings.clone()).unwrap();
        stage.run(60.0, 30);
        stage.assert_height(9.0);
        settings.snap = f32::NAN;
        assert!(
            stage.walker.set_settings(settings).is_err() && stage.walker.settings().snap == 0.0
        );
    }
}

#[test]
fn a_box_that_enters_a_quarter_pipe_keeps_its_speed() {
    let pipe = Rect::from_corners([48.0, 0.0], [64.0, 16.0]).unwrap()
        - Circle::new([48.0, 16.0], 16.0).unwrap();
    let ground =
        Terrain::new(pipe | Rect::from_corners([0.0, -16.0], [64.0, 0.0]).unwrap()).unwrap();
    let block = Mover::from(Rect::from_size([10.0, 22.0]).unwrap());
    for speed in [30.0, 110.0, 250.0] {
        for x in (0..400).map(|at| 42.99 + 0.000_171 * at as f32) {
            let mut walker = Walker::new(block.clone()).snap(4.0).step(4.0);
            let start = walker.walk(&ground, [x - speed * DT, 11.0], [speed, -15.0], DT).position;
            let walked = walker.walk(&ground, start, [speed, -15.0], DT);
            let moved = ground.bounce(&block, start, [speed, 0.0], DT, 0.0);
            for end in [walked.position, moved.position] {
                assert_abs_diff_eq!((end - start).norm(), speed * DT, epsilon = 0.01 * speed * DT);
            }
        }
    }
}
