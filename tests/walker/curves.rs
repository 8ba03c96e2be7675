//! Arcs underfoot, and ground that is dug away.

use crate::common::Rng;
use crate::stage::{Build, CLOSE, stages};
use carve2d::prelude::*;

#[test]
fn a_quarter_pipe_is_climbed_to_the_slope_limit_and_no_further() {
    for run in [20.0, 120.0, 600.0] {
        for mut stage in stages() {
            stage.tune(|walker| walker.snap(12.0));
            stage.floor();
            stage.add(stage.rect([0.0, 0.0], [120.0, 80.0]) - stage.disc([0.0, 80.0], 80.0));
            stage.land([-20.0, 0.0]);
            stage.run(run, (9000.0 / run) as usize);
            let feet = stage.feet;
            for _ in 0..30 {
                let walked = stage.frame(run);
                let slope = stage.turn(walked.ground().expect("ground").normal).y.acos();
                assert!((49.0..50.1).contains(&slope.to_degrees()), "{}", slope.to_degrees());
                stage.assert_at(feet.into());
            }
            stage.stroll(-run, (9000.0 / run) as usize);
            stage.assert_height(0.0);
        }
    }
}

#[test]
fn a_shallow_crater_and_a_mound_are_crossed_without_leaving_the_ground() {
    for run in [20.0, 120.0, 300.0] {
        for mut stage in stages() {
            stage.tune(|walker| walker.snap(6.0));
            let mut land = Terrain::new(stage.rect([-200.0, -99.0], [400.0, 0.0])).unwrap();
            land.carve(stage.disc([0.0, 40.0], 50.0)).unwrap();
            land.fill(stage.disc([90.0, -40.0], 50.0)).unwrap();
            stage.add(land);
            stage.land([-50.0, 0.0]);
            stage.stroll(run, (13200.0 / run) as usize);
            assert!(stage.feet.x > 150.0, "{}", stage.feet);
            stage.assert_height(0.0);
        }
    }
}

#[test]
fn a_deep_crater_is_left_only_by_jumping() {
    for mut stage in stages() {
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        stage.add(stage.rect([-200.0, -99.0], [400.0, 0.0]) - stage.disc([0.0, 0.0], 30.0));
        stage.land([0.0, 0.0]);
        assert!(stage.run(120.0, 120).ground().is_some());
        assert!(stage.feet.y < -10.0, "{}", stage.feet);
        stage.velocity.y = 300.0;
        stage.run(120.0, 60);
        stage.assert_height(0.0);
    }
}

#[test]
fn a_ball_rests_in_a_cup_of_its_own_size_and_jumps_out() {
    for mut stage in stages().filter(|stage| stage.build != Build::Box) {
        stage.add(stage.rect([-200.0, -99.0], [200.0, 0.0]) - stage.disc([0.0, 0.0], 6.0));
        stage.land([0.0, 10.0]);
        stage.run(120.0, 10);
        stage.assert_at([0.0, -6.0]);
        stage.velocity.y = 200.0;
        stage.run(120.0, 40);
        stage.assert_height(0.0);
    }
}

#[test]
fn ground_that_is_dug_away_is_followed_down() {
    for mut stage in stages() {
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        let land = Terrain::new(stage.rect([-500.0, -900.0], [500.0, 0.0])).unwrap();
        let land = stage.add(land);
        let mut rng = Rng(4);
        stage.land([0.0, 0.0]);
        for _ in 0..60 {
            let [aside, radius] = [rng.range(-5.0, 5.0), rng.range(12.0, 20.0)].map(|it| it as f32);
            let before = stage.feet;
            let crater = stage.disc([before.x + aside, before.y + 4.0], radius);
            stage.scene.carve(land, crater).unwrap();
            stage.frame(0.0);
            assert!(stage.feet.y < before.y - CLOSE, "still at {before}");

            assert!(!stage.run(rng.pick(&[-90.0, 90.0]), 20).is_crushed());
            let walked = stage.run(0.0, 40);
            assert_eq!(walked.ground().map(|ground| ground.body), Some(land), "{}", stage.feet);
        }
        assert!(stage.feet.y < -100.0, "{}", stage.feet);
    }
}

#[test]
fn earth_at_the_feet_lifts_the_walker_and_a_heap_of_it_crushes() {
    for mut stage in stages() {
        let land = stage.add(Terrain::new(stage.rect([-99.0, -99.0], [99.0, 0.0])).unwrap());
        stage.land([0.0, 0.0]);
        stage.scene.fill(land, stage.disc([0.0, -17.0], 20.0)).unwrap();
        stage.stroll(0.0, 1);
        stage.assert_at([0.0, 3.0]);
        stage.scene.fill(land, stage.disc([0.0, 0.0], 60.0)).unwrap();
        assert!(stage.frame(60.0).is_crushed());
        stage.assert_at([0.0, 3.0]);
    }
}
