//! Numbers that make no sense.

use crate::stage::{DT, stages};
use carve2d::{Ending, prelude::*};
use glam::Vec2;

const BAD: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];

#[test]
fn a_bad_velocity_or_time_leaves_the_walker_in_place() {
    for mut stage in stages() {
        stage.floor();
        stage.land([5.0, 0.0]);
        let velocities = BAD.into_iter().flat_map(|bad| [([bad, 1.0], DT), ([1.0, bad], DT)]);
        let times = BAD.into_iter().chain([-1.0, 0.0]).map(|bad| ([60.0, 60.0], bad));
        for (velocity, time) in velocities.chain(times) {
            let walked = stage.walker.walk(&stage.scene, stage.center(), velocity, time);
            assert_eq!(walked.position.to::<Vec2>(), stage.center(), "{velocity:?}, {time}");
            assert_eq!(walked.ending(), if time == 0.0 { Ending::Done } else { Ending::BadInput });
            assert!(!walked.is_crushed());
        }
        stage.stroll(60.0, 5);
        stage.assert_at([10.0, 0.0]);
    }
}

#[test]
fn a_bad_position_meets_nothing() {
    for mut stage in stages() {
        stage.floor();
        for bad in BAD {
            let walked = stage.walker.walk(&stage.scene, [bad, 0.0], [60.0, -60.0], DT);
            assert!(walked.contacts().is_empty() && walked.ending() == Ending::BadInput);
        }
    }
}

#[test]
fn a_paused_frame_keeps_the_ground() {
    for mut stage in stages() {
        let floor = stage.floor();
        stage.land([5.0, 0.0]);
        for (velocity, time) in [([0.0, 0.0], DT), ([60.0, -15.0], 0.0)] {
            let walked =
                stage.walker.walk(&stage.scene, stage.center(), stage.turn(velocity), time);
            stage.assert_contact(walked.ground(), floor, [0.0, 1.0]);
        }
    }
}

#[test]
fn a_walker_that_fits_nowhere_is_crushed_in_place() {
    for mut stage in stages() {
        stage.add(!Circle::from_radius(3.0).unwrap());
        assert!(stage.frame(60.0).is_crushed());
        stage.assert_at([0.0, 0.0]);
    }
}

#[test]
fn a_walker_of_no_size_stays_on_its_side_of_segments() {
    let sides = [[[-9.0, 0.0], [9.0, 1.0]], [[5.0, -9.0], [5.0, 9.0]]];
    let corner: Shape = Shape::union(sides.map(|[a, b]| Segment::new(a, b).unwrap()));
    let mut walker = Walker::new(Mover::point()).step(0.5);
    let mut position = Vec2::new(0.0, 3.0);
    for _ in 0..200 {
        position = walker.walk(&corner, position, [20.0, -30.0], DT).position.to();
    }
    assert!(position.abs_diff_eq(Vec2::new(5.0, 14.0 / 18.0), 1e-3), "{position}");
}
