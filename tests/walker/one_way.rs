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

#[test]
fn only_feet_land() {
    for mut stage in stages() {
        let wire = Shape::from(Segment::new([0.0, 0.0], [64.0, 0.0]).unwrap());
        let block = stage.rect([0.0, -30.0], [64.0, 0.0]).into();
        let disc = stage.disc([0.0; 2], 10.0).into();
        for platform in [wire, block, disc] {
            let id = stage.add(Body::new(platform).with_layers(ONE_WAY));
            let starts = [[-2.0, -10.0], [4.6, -13.0], [-2.0, -28.0], [66.0, -25.0], [62.0, -7.0]];
            for (feet, run) in
                starts.into_iter().flat_map(|feet| [(feet, 0.0), (feet, 60.0), (feet, -60.0)])
            {
                (stage.feet, stage.velocity) = (feet.into(), [0.0; 2].into());
                assert!((0..40).all(|_| stage.frame(run).contacts().is_empty()), "{feet:?} {run}");
            }
            stage.scene.remove(id);
        }
    }
}

#[test]
fn a_drop_goes_through_a_lift_that_is_sinking() {
    for speed in [0.5, 2.0, 6.0] {
        for (mut stage, lift) in shelves(400.0) {
            stage.land([0.0, 400.0]);
            for frame in 1..=50 {
                stage.shift(lift, [0.0, -speed * frame as f32]);
                if frame == 3 {
                    stage.walker.drop_through();
                }
                assert_eq!(stage.frame(0.0).ground().is_some(), frame < 3, "{speed} {frame}");
            }
        }
    }
}

#[test]
fn a_slanted_platform_is_never_worn_through() {
    for mut stage in stages() {
        let ramp =
            Segment::new(stage.turn([4000.0, 4000.0]), stage.turn([4400.0, 4130.0])).unwrap();
        stage.add(Body::new(ramp).with_layers(ONE_WAY));
        stage.land([4200.0, 4100.0]);
        (0..300).for_each(|leg| stage.stroll(if leg % 2 == 0 { 37.0 } else { -37.0 }, 100));
    }
}
