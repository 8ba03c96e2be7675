//! Bodies that move: riding them, being pushed by them, and being crushed.

use crate::stage::{CLOSE, DT, HALF_WIDTH, ONE_WAY, Stage, stages};
use carve2d::prelude::*;
use glam::{Vec2, vec2};

/// A walker at the origin, on a solid lift, on a one-way box and on a one-way segment.
fn lifts() -> impl Iterator<Item = (Stage, BodyId)> {
    [None, Some(4.0), Some(0.0)].into_iter().flat_map(|one_way| {
        stages().map(move |mut stage| {
            println!("one-way {one_way:?}");
            let lift = match one_way {
                Some(thickness) => stage.shelf(0.0, thickness),
                None => stage.block([-50.0, -4.0], [50.0, 0.0]),
            };
            stage.land([0.0, 1.0]);
            (stage, lift)
        })
    })
}

#[test]
fn a_lift_carries_its_rider_in_every_direction_at_any_speed() {
    for by in [[1.3, 0.0], [0.0, 0.7], [0.0, -3.1], [-2.2, 1.9], [0.0, 30.0], [30.0, -30.0]] {
        for (mut stage, lift) in lifts() {
            for frame in 1..20 {
                let place = Vec2::from(by) * frame as f32;
                stage.shift(lift, place);
                let walked = stage.frame(0.0);
                stage.assert_contact(walked.ground(), lift, [0.0, 1.0]);
                stage.assert_at(place.into());
                assert!(stage.turn(walked.carried()).abs_diff_eq(by.into(), CLOSE));
                assert_eq!(stage.velocity, Vec2::ZERO);
            }
        }
    }
}

#[test]
fn walking_adds_to_a_ride_that_goes_round_and_round() {
    for (mut stage, lift) in lifts() {
        for frame in 1..=600 {
            stage.shift(lift, (Vec2::from_angle(frame as f32 * 0.05) - Vec2::X) * 70.0);
            stage.stroll(3.75, 1);
        }
        let expected = (Vec2::from_angle(30.0) - Vec2::X) * 70.0 + vec2(37.5, 0.0);
        stage.assert_at(expected.into());
    }
}

#[test]
fn a_tilting_lift_keeps_its_rider() {
    for (mut stage, lift) in lifts() {
        stage.tune(|walker| walker.snap(2.0));
        stage.land([30.0, 0.0]);
        for frame in 1..400 {
            let pose = Pose::new([0.0, 0.0], 0.4 * (frame as f32 * 0.03).sin()).unwrap();
            stage.scene.set_pose(lift, pose).unwrap();
            stage.stroll(0.0, 1);
            assert!((stage.feet.x - 30.0).abs() < 10.0, "{}", stage.feet);
        }
    }
}

#[test]
fn a_rising_lift_picks_up_a_walker_from_the_floor() {
    for speed in [0.3, 2.0, 5.0] {
        for (mut stage, lift) in lifts() {
            stage.floor();
            stage.shift(lift, [0.0, -400.0]);
            stage.land([0.0, 20.0]);
            for frame in -5..=20 {
                stage.shift(lift, [0.0, (frame as f32 + 0.5) * speed]);
                stage.frame(0.0);
            }
            stage.assert_at([0.0, 20.5 * speed]);
        }
    }
}

#[test]
fn a_wall_scrapes_the_rider_off() {
    for (mut stage, lift) in lifts() {
        stage.block([20.0, 1.0], [40.0, 100.0]);
        for frame in 1..=25 {
            stage.shift(lift, [2.0 * frame as f32, 0.0]);
            assert!(!stage.frame(0.0).is_crushed());
        }
        stage.assert_at([20.0 - HALF_WIDTH, 0.0]);
    }
}

#[test]
fn a_sinking_lift_leaves_its_rider_on_the_floor() {
    for (mut stage, lift) in lifts() {
        let floor = stage.block([-100.0, -100.0], [100.0, -10.0]);
        for frame in 1..=20 {
            stage.shift(lift, [0.0, -1.5 * frame as f32]);
            stage.stroll(0.0, 1);
        }
        let walked = stage.frame(0.0);
        stage.assert_contact(walked.ground(), floor, [0.0, 1.0]);
    }
}

#[test]
fn a_walker_that_was_put_elsewhere_or_lost_its_lift_is_not_carried() {
    for (mut stage, lift) in lifts() {
        let mut bereft = stage.clone();
        stage.feet = vec2(300.0, 0.0);
        stage.shift(lift, [5.0, 0.0]);
        bereft.scene.remove(lift);
        for walked in [stage.frame(0.0), bereft.frame(0.0)] {
            assert_eq!((walked.carried().to(), walked.ground()), (Vec2::ZERO, None));
        }
    }
}

#[test]
fn a_solid_lift_crushes_against_a_roof_and_a_one_way_lift_goes_on_through() {
    for (mut stage, lift) in lifts() {
        stage.block([-200.0, stage.height() + 10.5], [200.0, 100.0]);
        let crushed_at = (1..=40).find(|&frame| {
            stage.shift(lift, [0.0, frame as f32]);
            stage.frame(0.0).is_crushed()
        });
        assert_eq!(crushed_at, (stage.scene.layers_of(lift) == Some(1)).then_some(11));
    }
}

#[test]
fn a_piston_pushes_and_then_crushes_against_a_thin_wall() {
    for mut stage in stages() {
        stage.floor();
        let piston = stage.block([-60.0, 0.0], [-HALF_WIDTH, 60.0]);
        let wall = stage.add(Segment::new([27.0, -99.0], [27.0, 99.0]).unwrap());
        stage.land([0.0, 0.0]);
        for reach in (1..=10).map(|frame| 2.0 * frame as f32) {
            stage.shift(piston, [reach, 0.0]);
            assert!(!stage.frame(0.0).is_crushed());
            stage.assert_at([reach, 0.0]);
        }
        for reach in (22..40).map(|reach| reach as f32) {
            stage.shift(piston, [reach, 0.0]);
            let walked = stage.frame(60.0);
            assert!(walked.is_crushed(), "{reach}: {}", stage.feet);
            assert!(walked.contacts().iter().any(|hit| [piston, wall].contains(&hit.body)));
        }
        stage.shift(piston, [0.0, 0.0]);
        stage.stroll(-60.0, 5);
        stage.assert_at([27.0 - HALF_WIDTH - 5.0, 0.0]);
    }
}

/// An 8 × 11 walker that stands on the floor at the origin, and one frame of it.
fn small_walker(scene: &mut Scene) -> impl FnMut(&Scene) -> Walked<BodyId> + use<> {
    scene.insert(Rect::from_corners([-500.0, -50.0], [500.0, 0.0]).unwrap(), ());
    let mut walker = Walker::new(Rect::from_size([8.0, 11.0]).unwrap()).one_way(ONE_WAY);
    let mut position = vec2(0.0, 5.5);
    move |scene| {
        let walked = walker.walk(scene, position, [0.0, -15.0], DT);
        position = walked.position.to();
        walked
    }
}

#[test]
fn a_one_way_lift_picks_up_a_small_walker_at_many_times_its_height_a_frame() {
    for speed in [5.0, 12.0, 40.0, 80.0] {
        let mut scene = Scene::new();
        let mut frame = small_walker(&mut scene);
        let lift = scene.insert(
            Body::new(Segment::new([-30.0, 0.0], [30.0, 0.0]).unwrap()).with_layers(ONE_WAY),
            (),
        );
        for height in (-3..4).map(|at| (at as f32 - 0.1) * speed) {
            scene.set_position(lift, [0.0, height]).unwrap();
            approx::assert_abs_diff_eq!(
                frame(&scene).position.y,
                height.max(0.0) + 5.5,
                epsilon = CLOSE
            );
        }
    }
}

#[test]
fn a_body_that_moves_into_or_across_a_walker_pushes_it() {
    let door = Shape::from(Segment::new([-4.0, 0.0], [-4.0, 60.0]).unwrap());
    for body in [Rect::from_corners([-60.0, 0.0], [-4.0, 60.0]).unwrap().into(), door] {
        for by in [3.0, 7.0, 20.0, 80.0] {
            let mut scene = Scene::new();
            let mut frame = small_walker(&mut scene);
            let pusher = scene.insert(&body, ());
            frame(&scene);
            scene.set_position(pusher, [by, 0.0]).unwrap();
            let walked = frame(&scene);
            assert!(!walked.is_crushed() && walked.position == [by, 5.5].into(), "{walked:?}");

            scene.insert(Segment::new([by + 6.0, -9.0], [by + 6.0, 99.0]).unwrap(), ());
            scene.set_position(pusher, [by + 70.0, 0.0]).unwrap();
            let walked = frame(&scene);
            assert!(walked.is_crushed() && walked.position.x < by + 6.0, "{walked:?}");
        }
    }
}

#[test]
fn a_block_that_appears_in_a_walker_on_an_open_floor_does_not_crush_it() {
    let mut scene = Scene::new();
    let mut frame = small_walker(&mut scene);
    scene.insert(Rect::from_corners([-60.0, 0.0], [3.0, 60.0]).unwrap(), ());
    let walked = frame(&scene);
    assert!(!walked.is_crushed() && walked.position == [7.0, 5.5].into(), "{walked:?}");
}

#[test]
fn stacked_crates_ride_a_lift_in_any_order_of_updating() {
    let block = Rect::from_size([16.0; 2]).unwrap();
    for order in [&[0, 1][..], &[1, 0], &[0, 1, 2], &[2, 1, 0], &[1, 2, 0]] {
        for speed in [1.0, 5.0, 9.0, -1.0] {
            let mut scene = Scene::new();
            let lift = scene.insert(Rect::from_corners([-40.0, -8.0], [40.0, 0.0]).unwrap(), ());
            let mut crates: Vec<_> = (0..order.len())
                .map(|at| Body::new(block).with_position([0.0, 8.0 + 16.0 * at as f32]).unwrap())
                .map(|body| if speed > 8.0 { body.of_walker() } else { body })
                .map(|body| (scene.insert(body, ()), Walker::new(block)))
                .collect();
            for frame in 0..110 {
                scene.set_position(lift, [0.0, speed * frame.min(100) as f32]).unwrap();
                for &at in order {
                    let (id, walker) = &mut crates[at];
                    let position = scene.pose(*id).unwrap().position();
                    let walked = walker.walk(&scene.except(*id), position, [0.0, -15.0], DT);
                    assert!(!walked.is_crushed(), "{order:?} {speed} {frame} {at}: {walked:?}");
                    scene.set_position(*id, walked.position).unwrap();
                }
            }
            for (at, (id, _)) in crates.iter().enumerate() {
                let expected = [0.0, 100.0 * speed + 8.0 + 16.0 * at as f32];
                approx::assert_abs_diff_eq!(
                    scene.pose(*id).unwrap().position(),
                    expected.into(),
                    epsilon = CLOSE
                );
            }
        }
    }
}

#[test]
fn a_small_roof_that_has_a_pose_crushes_and_is_not_passed() {
    for (mut stage, lift) in lifts().filter(|(stage, lift)| stage.scene.layers_of(*lift) == Some(1))
    {
        let roof = stage.add(Segment::new([-20.0, 0.0], [20.0, 0.0]).unwrap());
        stage.shift(roof, [0.0, stage.height() + 10.5]);
        let mut position = stage.center();
        for frame in 1..=60 {
            stage.shift(lift, [0.0, frame as f32]);
            let walked = stage.walker.walk(
                &stage.scene,
                position,
                stage.turn([0.0, 300.0 * f32::from(frame == 11)]),
                DT,
            );
            position = walked.position.to();
            assert!(frame > 20 || walked.is_crushed() == (frame >= 11), "{frame}: {walked:?}");
            assert!(stage.turn(position).y < stage.height() + 10.5, "{frame}: {position}");
        }
    }
}

#[test]
fn a_body_that_flips_is_teleported_or_is_new_pushes_nothing() {
    let pose = Pose::at([-20.0, 12.0]).unwrap();
    let far = Pose::at([1000.0, 12.0]).unwrap();
    for case in 0..3 {
        let mut scene = Scene::new();
        let mut frame = small_walker(&mut scene);
        let body = Body::new(Rect::from_size([16.0, 24.0]).unwrap()).with_pose(pose);
        let enemy = scene.insert(body.clone(), ());
        frame(&scene);
        match case {
            0 => scene.set_pose(enemy, pose.mirrored()).unwrap(),
            1 => scene.teleport(enemy, far).unwrap(),
            _ => {
                let spawned = scene.insert(body, ());
                scene.set_pose(spawned, far).unwrap();
            }
        }
        assert_eq!(frame(&scene).position, [0.0, 5.5].into());
    }
}

#[test]
fn a_thin_wall_pushes_from_any_distance_at_any_speed() {
    for (from, to) in [(-7.0, 1.0), (-7.0, 300.0), (-400.0, 1.0), (-400.0, 400.0)] {
        for mut stage in stages() {
            stage.floor();
            let wall =
                stage.add(Segment::new(stage.turn([0.0, 0.0]), stage.turn([0.0, 40.0])).unwrap());
            stage.shift(wall, [from, 0.0]);
            stage.land([0.0, 1.0]);
            stage.shift(wall, [to, 0.0]);
            assert!(!stage.frame(0.0).is_crushed());
            stage.assert_at([to + HALF_WIDTH, 0.0]);
        }
    }
}

#[test]
fn a_door_that_swings_far_in_one_frame_is_not_passed() {
    for angle in [1.0_f32, 2.0, 3.0] {
        for mut stage in stages() {
            let door = stage.add(Segment::new([0.0, 0.0], [200.0, 0.0]).unwrap());
            let start = Vec2::from_angle(0.5 * angle) * 60.0;
            let mut walk = |scene: &Scene| stage.walker.walk(scene, start, [0.0; 2], DT);
            walk(&stage.scene);
            stage.scene.set_pose(door, Pose::new([0.0; 2], angle).unwrap()).unwrap();
            let walked = walk(&stage.scene);
            let end: Vec2 = walked.position.to();
            assert!(!walked.is_crushed() && !walked.contacts().is_empty());
            assert!(
                Vec2::from_angle(angle).perp_dot(end) > HALF_WIDTH - CLOSE || end.length() > 200.0,
                "{angle}: {end}"
            );
        }
    }
}

#[test]
fn a_moving_floor_does_not_carry_a_walker_through_a_closing_door() {
    for (floor_speed, door_speed) in [(5.0, 5.0), (30.0, 2.0), (2.0, 90.0), (90.0, 90.0)] {
        for mut stage in stages() {
            let floor = stage.block([-2000.0, -50.0], [2000.0, 0.0]);
            let door = stage
                .add(Segment::new(stage.turn([100.0, 0.0]), stage.turn([100.0, 40.0])).unwrap());
            stage.land([0.0, 1.0]);
            for frame in 1..=12 {
                stage.shift(floor, [floor_speed * frame as f32, 0.0]);
                stage.shift(door, [-door_speed * frame as f32, 0.0]);
                assert!(!stage.frame(0.0).is_crushed());
                assert!(stage.feet.x <= 100.0 - door_speed * frame as f32 - HALF_WIDTH + CLOSE);
            }
        }
    }
}

#[test]
fn a_conveyor_carries_a_walker_as_far_as_a_wall() {
    for mut stage in stages() {
        let belt = stage.floor();
        stage.block([50.0, 0.0], [60.0, 40.0]);
        stage.land([0.0, 1.0]);
        stage.scene.set_surface_velocity(belt, [60.0, 99.0]).unwrap();
        stage.run(0.0, 30);
        stage.assert_at([30.0, 0.0]);
        stage.run(0.0, 30);
        stage.assert_at([50.0 - HALF_WIDTH, 0.0]);
    }
}

#[test]
fn a_walker_pushes_a_row_of_crates_to_a_wall() {
    const CRATES: u32 = 4;
    for mut stage in stages() {
        stage.floor();
        stage.block([400.0, 0.0], [410.0, 40.0]);
        let crates = [30.0, 50.3, 110.0].map(|x| {
            stage.add(Body::new(stage.rect([x, 0.0], [x + 20.0, 20.0])).with_layers(CRATES))
        });
        stage.land([0.0, 1.0]);
        for _ in 0..400 {
            let center = stage.center();
            stage.scene.shove(stage.walker.mover(), center, [67.0 * DT, 0.0], CRATES, 1);
            stage.frame(67.0);
            assert_eq!(stage.scene.pairs(), []);
        }
        stage.assert_at([340.0 - HALF_WIDTH, 0.0]);
        assert!((stage.scene.pose(crates[2]).unwrap().position().x - 270.0).abs() < CLOSE);
    }
}
