//! The slope limit.

use crate::stage::{CLOSE, stages};
use glam::Vec2;

#[test]
fn standing_on_a_slope_does_not_creep() {
    for degrees in [1.0_f32, 20.0, 45.0, 50.0] {
        for mut stage in stages() {
            let ramp = stage.ramp(degrees);
            stage.land([100.0, 150.0]);
            let feet = stage.feet;
            let walked = stage.run(0.0, 600);
            let normal = Vec2::from_angle(degrees.to_radians()).perp();
            stage.assert_contact(walked.ground(), ramp, normal.into());
            stage.assert_at([100.0, feet.y]);
        }
    }
}

#[test]
fn slopes_up_to_the_limit_are_climbed_at_the_running_speed() {
    for degrees in [5.0_f32, 30.0, 45.0] {
        for mut stage in stages() {
            stage.tune(|walker| walker.max_slope(45_f32.to_radians()));
            stage.floor();
            stage.ramp(degrees);
            stage.land([-30.0, 0.0]);
            stage.stroll(120.0, 30);
            let before = stage.feet;
            stage.stroll(120.0, 60);
            stage.assert_at((before + Vec2::from_angle(degrees.to_radians()) * 120.0).into());
        }
    }
}

#[test]
fn a_slope_past_the_limit_is_a_wall_even_with_steps() {
    for (degrees, step) in [(52.0_f32, 0.0), (52.0, 4.0), (80.0, 4.0)] {
        for mut stage in stages() {
            stage.tune(|walker| walker.step(step).snap(step));
            let floor = stage.floor();
            let ramp = stage.ramp(degrees);
            stage.land([-30.0, 0.0]);
            stage.run(120.0, 30);
            let feet = stage.feet;
            let walked = stage.run(120.0, 60);
            let normal = Vec2::from_angle(degrees.to_radians()).perp();
            stage.assert_contact(walked.wall(), ramp, normal.into());
            stage.assert_contact(walked.ground(), floor, [0.0, 1.0]);
            stage.assert_at([feet.x, 0.0]);
        }
    }
}

#[test]
fn a_slope_past_the_limit_is_slid_down_even_when_pressing_on_it() {
    for run in [0.0, 120.0] {
        for mut stage in stages() {
            let floor = stage.floor();
            stage.ramp(60.0);
            stage.feet = Vec2::new(80.0, 160.0);
            for _ in 0..120 {
                let before = stage.feet.y;
                assert!(stage.frame(run).ground().is_none_or(|ground| ground.body == floor));
                assert!(stage.feet.y <= before + CLOSE);
            }
            stage.assert_height(0.0);
        }
    }
}

#[test]
fn a_crest_does_not_launch_the_walker() {
    for mut stage in stages() {
        stage.polygon(&[[-100.0, -60.0], [0.0, 0.0], [300.0, 0.0], [300.0, -60.0]]);
        stage.tune(|walker| walker.snap(2.0));
        stage.land([-60.0, 0.0]);
        stage.stroll(240.0, 40);
        stage.assert_height(0.0);
    }
}

#[test]
fn two_steep_sides_are_ground_to_jump_from() {
    for mut stage in stages() {
        stage.ramp(70.0);
        stage.polygon(&[[0.0, 0.0], [-100.0, 0.0], [-100.0, 200.0]]);
        stage.land([20.0, 150.0]);
        let feet = stage.feet;
        assert!(stage.run(0.0, 60).ground().is_some());
        stage.assert_at(feet.into());
        stage.velocity.y = 300.0;
        stage.run(0.0, 10);
        assert!(stage.feet.y > feet.y + 30.0);
    }
}

#[test]
fn a_ramp_under_a_roof_stops_the_walker_without_shaking() {
    for mut stage in stages() {
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        stage.floor();
        stage.ramp(20.0);
        stage.block([-100.0, 50.0], [300.0, 70.0]);
        stage.land([-30.0, 0.0]);
        stage.run(120.0, 120);
        let feet = stage.feet;
        for _ in 0..30 {
            assert!(stage.frame(120.0).ground().is_some());
            stage.assert_at([feet.x, 50.0 - stage.height()]);
        }
        stage.stroll(-120.0, 10);
        assert!(stage.feet.x < feet.x - 15.0);
    }
}
