//! Stepping up and snapping down.

use crate::stage::{Stage, stages};

/// A floor with a ledge from x = 20 on, and a walker on the floor who steps and snaps 4.
fn ledges(height: f32) -> impl Iterator<Item = Stage> {
    stages().map(move |mut stage| {
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        stage.floor();
        stage.block([20.0, 0.0], [500.0, height]);
        stage.land([0.0, 0.0]);
        stage
    })
}

#[test]
fn a_ledge_above_the_step_is_a_wall_at_any_speed() {
    for (height, run) in [(4.1, 6.0), (4.1, 120.0), (4.1, 1200.0), (7.0, 120.0)] {
        for mut stage in ledges(height) {
            assert!(stage.run(run, 300).wall().is_some(), "{height} at speed {run}");
            stage.assert_height(0.0);
        }
    }
}

#[test]
fn a_step_with_no_headroom_is_not_taken() {
    for mut stage in ledges(4.0) {
        stage.block([-100.0, stage.height() + 3.0], [500.0, 100.0]);
        stage.run(120.0, 60);
        assert!(stage.feet.x < 20.0 && stage.feet.y < 3.01, "{}", stage.feet);
    }
}

#[test]
fn stairs_are_walked_up_and_down_without_leaving_them() {
    for run in [60.0, 240.0] {
        for mut stage in ledges(4.0) {
            for stair in (2..=10).map(|stair| stair as f32) {
                stage.block([12.0 + 8.0 * stair, 0.0], [500.0, 4.0 * stair]);
            }
            stage.stroll(run, (9600.0 / run) as usize);
            stage.assert_height(40.0);
            stage.stroll(-run, (12000.0 / run) as usize);
            stage.assert_height(0.0);
        }
    }
}

#[test]
fn a_drop_past_the_snap_is_a_fall() {
    for mut stage in ledges(20.0) {
        stage.land([40.0, 20.0]);
        let airborne = (0..60).filter(|_| stage.frame(-120.0).ground().is_none()).count();
        assert!(airborne >= 8, "{airborne}");
        stage.assert_height(0.0);
    }
}

#[test]
fn snapping_holds_back_neither_a_jump_nor_the_end_of_a_fall() {
    for mut stage in ledges(4.0) {
        stage.velocity.y = 75.0;
        for height in [1.0, 1.75, 2.25, 2.5, 2.5, 2.25, 1.75, 1.0] {
            assert_eq!(stage.frame(0.0).ground(), None);
            stage.assert_height(height);
        }
    }
}
