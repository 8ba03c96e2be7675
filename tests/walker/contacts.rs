//! Ground, walls and ceilings.

use crate::stage::{DT, HALF_WIDTH, stages};
use carve2d::prelude::*;
use glam::Vec2;

#[test]
fn landing_names_the_ground_and_ends_the_fall() {
    for mut stage in stages() {
        let floor = stage.floor();
        let walked = stage.land([3.0, 40.0]);
        stage.assert_contact(walked.ground(), floor, [0.0, 1.0]);
        assert_eq!((walked.wall(), walked.ceiling()), (None, None));
        assert_eq!((stage.feet, stage.velocity), (Vec2::new(3.0, 0.0), Vec2::ZERO));
    }
}

#[test]
fn a_fall_of_any_speed_stops_on_a_segment() {
    for mut stage in stages() {
        let wire = stage.add(Segment::new([-50.0, 0.0], [50.0, 0.0]).unwrap());
        (stage.feet.y, stage.velocity.y) = (100.0, -1e7);
        let walked = stage.frame(0.0);
        stage.assert_contact(walked.ground(), wire, [0.0, 1.0]);
        stage.assert_at([0.0, 0.0]);
    }
}

#[test]
fn a_wall_stops_the_run_and_leaves_the_ground() {
    for mut stage in stages() {
        let floor = stage.floor();
        let wall = stage.block([40.0, 0.0], [60.0, 100.0]);
        stage.land([0.0, 0.0]);
        for _ in 0..2 {
            let walked = stage.run(120.0, 30);
            stage.assert_contact(walked.wall(), wall, [-1.0, 0.0]);
            stage.assert_contact(walked.ground(), floor, [0.0, 1.0]);
            stage.assert_at([40.0 - HALF_WIDTH, 0.0]);
            assert_eq!(stage.velocity, Vec2::ZERO);
        }
        stage.stroll(-120.0, 1);
    }
}

#[test]
fn pressing_on_a_wall_of_blocks_does_not_change_a_jump() {
    for mut stage in stages() {
        stage.floor();
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        stage.land([0.0, 0.0]);
        stage.velocity.y = 400.0;
        let mut free = stage.clone();
        for row in 0..20 {
            stage.block([HALF_WIDTH, row as f32 * 8.0], [30.0, row as f32 * 8.0 + 8.0]);
        }
        for _ in 0..70 {
            assert_eq!(stage.frame(120.0).ground().is_some(), free.frame(0.0).ground().is_some());
            stage.assert_at(free.feet.into());
        }
    }
}

#[test]
fn a_ceiling_ends_the_jump_and_keeps_the_run() {
    for mut stage in stages() {
        stage.floor();
        let roof = stage.block([-100.0, 40.0], [100.0, 60.0]);
        stage.land([0.0, 0.0]);
        stage.velocity.y = 400.0;
        let bump = (0..20).map(|_| stage.frame(60.0)).find(|it| it.ceiling().is_some()).unwrap();
        stage.assert_contact(bump.ceiling(), roof, [0.0, -1.0]);
        assert_eq!((bump.ground(), bump.wall()), (None, None));
        stage.assert_height(40.0 - stage.height());
        assert_eq!(stage.velocity, Vec2::new(60.0, 0.0));
    }
}

#[test]
fn a_tunnel_of_its_own_height_made_of_blocks_is_open() {
    for mut stage in stages() {
        for left in (-2..20).map(|column| column as f32 * 16.0) {
            stage.block([left, -16.0], [left + 16.0, 0.0]);
            stage.block([left + 64.0, stage.height()], [left + 80.0, 50.0]);
        }
        stage.land([0.0, 0.0]);
        stage.stroll(120.0, 120);
        stage.assert_at([240.0, 0.0]);
    }
}

#[test]
fn up_may_point_anywhere() {
    for stage in stages() {
        for angle in [0.0, 0.4, 2.0, 3.7, 5.5] {
            let up = Vec2::from_angle(angle);
            let ground = HalfPlane::new([0.0, 0.0], up).unwrap();
            let mut walker = stage.walker.clone().up(up * 7.0);
            let mut position = up * 30.0;
            let mut velocity = up.perp() * 60.0;
            for frame in 0..120 {
                let walked = walker.walk(&ground, position, velocity - up * 900.0 * DT, DT);
                (position, velocity) = (walked.position.to(), walked.velocity.to());
                assert!(frame < 20 || walked.ground().is_some(), "{angle}, frame {frame}");
                assert_eq!(walked.wall(), None);
            }
            approx::assert_abs_diff_eq!(position.dot(up.perp()), 120.0, epsilon = 0.01);
        }
    }
}

#[test]
fn a_ball_walks_round_a_planet() {
    let planet: Circle = Circle::from_radius(100.0).unwrap();
    let mut walker = Walker::new(Circle::from_radius(6.0).unwrap()).snap(2.0);
    let mut position = Vec2::Y * 106.0;
    let mut turned = 0.0;
    for _ in 0..400 {
        let up = position.normalize();
        walker = walker.up(up);
        let walked = walker.walk(&planet, position, up.perp() * 120.0 - up * 15.0, DT);
        assert!(walked.ground().is_some());
        position = walked.position.to();
        turned += up.angle_to(position);
    }
    approx::assert_relative_eq!(turned, 800.0 / 106.0, max_relative = 1e-3);
}

#[test]
fn crouching_opens_a_low_gap_and_flipping_gravity_makes_the_roof_ground() {
    for mut stage in stages() {
        stage.floor();
        let roof = stage.block([20.0, 8.0], [500.0, 50.0]);
        stage.land([0.0, 0.0]);
        assert!(stage.run(120.0, 20).ground().is_some() && stage.feet.x < 20.0);
        let feet = -stage.height() / 2.0;
        stage.walker.set_mover(stage.rect([-6.0, feet], [6.0, feet + 6.0]));
        stage.stroll(120.0, 30);

        stage.walker.set_up(stage.turn(-Vec2::Y));
        let walked = stage.walker.walk(&stage.scene, stage.center(), stage.turn([0.0, 300.0]), DT);
        stage.assert_contact(walked.ground(), roof, [0.0, -1.0]);
    }
}

#[test]
fn a_sloping_ceiling_ends_a_jump_as_a_level_one_does_and_is_a_wall_where_it_stops_the_run() {
    for mut stage in stages().filter(|stage| stage.height() == 24.0) {
        stage.floor();
        let roof = stage.polygon(&[[-100.0, 26.0], [100.0, 24.0], [100.0, 99.0], [-100.0, 99.0]]);
        for run in [0.0, 120.0] {
            stage.land([0.0, 0.0]);
            stage.velocity.y = 300.0;
            let walked = stage.frame(run);
            assert_eq!((walked.ceiling().map(|hit| hit.body), walked.wall()), (Some(roof), None));
            assert_eq!(stage.velocity, Vec2::new(run, 0.0));
            stage.assert_at([run * DT, stage.feet.y]);
        }
        stage.polygon(&[[-150.0, 26.0], [-300.0, 20.0], [-300.0, 99.0]]);
        assert!(stage.run(-120.0, 120).wall().is_some() && stage.velocity == Vec2::ZERO);
    }
}

#[test]
fn the_ground_is_what_the_middle_of_the_feet_is_on() {
    for (mut stage, is_map) in stages().flat_map(|stage| [(stage.clone(), true), (stage, false)]) {
        let tiles = (0..10).map(|at| {
            let left = 16.0 * at as f32;
            stage.rect([left, -16.0], [left + 16.0, 0.0]).tagged(u32::from((3..6).contains(&at)))
        });
        let tiles: Vec<_> = tiles.collect();
        if is_map {
            stage.add(Terrain::new(Shape::union(tiles)).unwrap());
        } else {
            tiles.into_iter().for_each(|tile| _ = stage.add(tile));
        }
        stage.land([20.5, 0.0]);
        for run in [60.0; 100].into_iter().chain([-60.0; 100]) {
            let ground = stage.frame(run).ground().unwrap();
            assert_eq!(
                ground.tag == Tag(1),
                (48.0..96.0).contains(&stage.feet.x),
                "{}",
                stage.feet
            );
            assert_eq!(ground.position.x, stage.feet.x);
        }
    }
}
