//! The frame rate does not change where a walker can go (rule 13).

use crate::stage::{Build, GRAVITY, HALF_WIDTH, stages_at_all_rates};
use carve2d::prelude::*;
use glam::{Vec2, vec2};

#[test]
fn a_slow_box_climbs_a_step_whose_face_leans() {
    let points =
        [[-100.0, 0.0], [0.0, 0.0], [0.5, 3.0], [900.0, 3.0], [900.0, -20.0], [-100.0, -20.0]];
    let ground: Polygon = Polygon::new(points).unwrap();
    for rate in [30, 60, 144, 1000] {
        let mut walker = Walker::new(Rect::from_size([8.0, 14.0]).unwrap()).step(4.0).snap(4.0);
        let mut position = vec2(-12.0, 7.0);
        let mut rise = 0.0;
        let dt = 1.0 / rate as f32;
        for _ in 0..rate {
            let walked = walker.walk(&ground, position, [50.0, rise - 600.0 * dt], dt);
            assert!(walked.ground().is_some() && walked.wall().is_none(), "{rate} Hz, {position}");
            (position, rise) = (walked.position.to(), walked.velocity.y);
        }
        assert!(position.abs_diff_eq(vec2(38.0, 10.0), 0.01), "{rate} Hz, {position}");
    }
}

#[test]
fn a_step_of_any_shape_is_climbed_just_if_it_is_low_enough() {
    for (height, lean) in
        [3.0, 3.9, 4.2].into_iter().flat_map(|it| [0.0, 0.1, 0.5, 2.0].map(|lean| (it, lean)))
    {
        for mut stage in stages_at_all_rates() {
            stage.tune(|walker| walker.step(4.0).snap(4.0));
            stage.floor();
            stage.polygon(&[[0.0, 0.0], [lean, height], [99.0, height], [99.0, 0.0]]);
            stage.land([-12.0, 0.0]);
            stage.run_for(50.0, 1.0);
            assert_eq!(stage.feet.x > 30.0, height < 4.0, "{height} {lean}: {}", stage.feet);
        }
    }
}

#[test]
fn a_jump_along_an_overhang_keeps_its_height() {
    let (sin, cos) = 20_f32.to_radians().sin_cos();
    for run in [0.0, 120.0] {
        for mut stage in stages_at_all_rates() {
            stage.floor();
            stage.polygon(&[[0.0, 0.0], [-300.0 * sin, 300.0 * cos], [99.0, 300.0], [99.0, 0.0]]);
            stage.land([-30.0, 0.0]);
            assert!(stage.run_for(120.0, 0.5).wall().is_some());
            stage.velocity.y = 320.0;
            let top = (0..(0.5 / stage.dt) as usize)
                .map(|_| (stage.frame(run), stage.feet.y).1)
                .fold(0.0, f32::max);
            // The game's own steps of gravity lose half a frame of the jump.
            let free = 320.0 * 320.0 / (2.0 * GRAVITY) - 160.0 * stage.dt;
            approx::assert_abs_diff_eq!(top, free * cos * cos, epsilon = 0.15);
        }
    }
}

#[test]
fn a_pit_is_crossed_just_if_it_is_no_wider_than_the_walker() {
    for width in [11.5, 12.0, 12.5] {
        for mut stage in stages_at_all_rates().filter(|stage| stage.build == Build::Box) {
            stage.block([-99.0, -99.0], [0.0, 0.0]);
            stage.block([width, -99.0], [400.0, 0.0]);
            stage.land([-21.0, 0.0]);
            stage.run_for(240.0, 0.3);
            assert_eq!(stage.feet.y == 0.0, width <= 12.0, "{width}: {}", stage.feet);
        }
    }
}

#[test]
fn a_fall_along_a_wall_finds_a_niche_that_just_fits() {
    for mut stage in stages_at_all_rates().filter(|stage| stage.build == Build::Box) {
        stage.block([0.0, -400.0], [99.0, 0.0]);
        stage.block([0.0, stage.height() + 0.5], [99.0, 400.0]);
        stage.feet = Vec2::new(-HALF_WIDTH, 100.0);
        stage.run_for(120.0, 0.8);
        assert!(stage.feet.x > 20.0 && stage.feet.y == 0.0, "{}", stage.feet);
    }
}

#[test]
fn a_snap_holds_the_walker_over_a_crest_at_any_speed() {
    for mut stage in stages_at_all_rates() {
        stage.tune(|walker| walker.snap(0.5));
        stage.polygon(&[[-99.0, 0.0], [0.0, 0.0], [300.0, -250.0], [-99.0, -250.0]]);
        stage.land([-20.0, 0.0]);
        stage.stroll(600.0, (0.3 / stage.dt) as usize);
    }
}

#[test]
fn gravity_alone_keeps_a_runner_on_a_planet() {
    let planet: Circle = Circle::from_radius(100.0).unwrap();
    for rate in [30, 60, 144, 1000] {
        let mut walker = Walker::new(Circle::from_radius(6.0).unwrap());
        let dt = 1.0 / rate as f32;
        let mut position = Vec2::Y * 106.0;
        for _ in 0..rate {
            let up = position.normalize();
            walker.set_up(up);
            let walked = walker.walk(&planet, position, up.perp() * 80.0 - up * GRAVITY * dt, dt);
            assert!(walked.ground().is_some(), "{rate} Hz, {position}");
            position = walked.position.to();
        }
    }
}
