//! Platforms that are solid only from above.

use crate::stage::{ONE_WAY, Stage, stages};
use carve2d::prelude::*;

/// A walker on a floor, under a shelf: a segment, a thin box and a thick one.
fn shelves(top: f32) -> impl Iterator<Item = (Stage, BodyId)> {
    [0.0, 2.0, 16.0].into_iter().flat_map(move |thickness| {
        stages().map(move |mut stage| {
            println!("thickness {thickness}");
            stage.tune(|walker| walker.step(4.0).snap(4.0));
            stage.floor();
            let shelf = stage.shelf(top, thickness);
            stage.land([-80.0, 0.0]);
            (stage, shelf)
        })
    })
}

#[test]
fn a_jump_passes_up_through_and_lands_on_top() {
    for (mut stage, shelf) in shelves(50.0) {
        stage.land([0.0, 0.0]);
        stage.velocity.y = 400.0;
        assert!((0..60).all(|_| stage.frame(0.0).ceiling().is_none()));
        stage.assert_at([0.0, 50.0]);
        let walked = stage.frame(0.0);
        stage.assert_contact(walked.ground(), shelf, [0.0, 1.0]);
    }
}

#[test]
fn a_jump_that_falls_short_is_as_if_there_were_no_platform() {
    for (mut stage, shelf) in shelves(50.0) {
        stage.land([0.0, 0.0]);
        stage.velocity.y = 300.0;
        let mut free = stage.clone();
        free.scene.remove(shelf);
        for _ in 0..60 {
            stage.frame(0.0);
            free.frame(0.0);
            stage.assert_at(free.feet.into());
        }
    }
}

#[test]
fn it_is_walked_through_from_the_side() {
    for (mut stage, _) in shelves(10.0) {
        stage.stroll(120.0, 80);
        stage.assert_at([80.0, 0.0]);
    }
}

#[test]
fn dropping_passes_one_platform_and_lands_on_the_next() {
    for (mut stage, upper) in shelves(80.0) {
        let lower = stage.shelf(72.0, 0.0);
        stage.land([0.0, 90.0]);
        stage.walker.drop_through();
        let walked = stage.run(0.0, 60);
        stage.assert_contact(walked.ground(), lower, [0.0, 1.0]);

        stage.velocity.y = 300.0;
        let walked = stage.run(0.0, 60);
        stage.assert_contact(walked.ground(), upper, [0.0, 1.0]);
    }
}

#[test]
fn dropping_on_solid_ground_does_nothing_then_or_later() {
    for (mut stage, _) in shelves(50.0) {
        stage.land([0.0, 0.0]);
        stage.walker.drop_through();
        stage.stroll(0.0, 1);
        stage.velocity.y = 400.0;
        stage.run(0.0, 60);
        stage.assert_at([0.0, 50.0]);
    }
}

#[test]
fn a_one_way_ramp_is_climbed_from_its_foot_and_passed_from_behind() {
    for mut stage in stages() {
        stage.floor();
        let ramp = Segment::new([0.0, 0.0], stage.turn([200.0, 100.0])).unwrap();
        stage.add(Body::new(ramp).with_layers(ONE_WAY));
        stage.land([100.0, 0.0]);
        stage.stroll(-120.0, 60);
        stage.assert_at([-20.0, 0.0]);
        stage.stroll(120.0, 80);
        assert!(stage.feet.y > 55.0, "{}", stage.feet);
    }
}
