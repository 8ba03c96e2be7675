//! The settings that are off by default, and crouching.

use crate::stage::{Build, DT, HALF_WIDTH, Stage, stages, stages_at_all_rates};
use carve2d::prelude::*;

#[test]
fn a_jump_slips_past_a_corner_that_it_clips_by_less_than_the_setting() {
    for (slip, run) in [(0.0, 0.0), (3.0, 0.0), (5.0, 0.0), (5.0, 1.0)] {
        for mut stage in stages_at_all_rates() {
            stage.tune(|walker| walker.corner_correction(slip));
            stage.floor();
            stage.block([HALF_WIDTH - 4.0, 40.0], [99.0, 50.0]);
            stage.land([0.0, 0.0]);
            stage.velocity.y = 400.0;
            stage.run_for(run, 0.3);
            assert_eq!(
                stage.feet.y > 60.0,
                slip > 4.0 && run == 0.0,
                "{slip} {run}: {}",
                stage.feet
            );
            stage.assert_at([if stage.feet.y > 60.0 { -4.0 } else { 0.3 * run }, stage.feet.y]);
        }
    }
}

#[test]
fn a_fall_catches_a_ledge_that_it_misses_by_less_than_the_setting() {
    for (catch, short) in [(0.0, 3.0), (4.0, 3.0), (4.0, 5.5)] {
        for mut stage in stages_at_all_rates() {
            stage.tune(|walker| walker.catch_ledges(catch));
            stage.block([0.0, -400.0], [99.0, 0.0]);
            stage.feet = [-HALF_WIDTH, -short].into();
            stage.run_for(120.0, 0.4);
            assert_eq!(stage.feet.y == 0.0, catch > short, "{catch} {short}: {}", stage.feet);
        }
    }
}

#[test]
fn a_wall_is_felt_without_pressing_only_if_that_is_set() {
    for mut stage in stages() {
        stage.floor();
        let wall = stage.block([-40.0, 0.0], [-HALF_WIDTH, 99.0]);
        assert_eq!(stage.land([0.0, 0.0]).wall(), None);
        stage.tune(|walker| walker.detect_walls(0.0));
        let walked = stage.frame(0.0);
        stage.assert_contact(walked.wall(), wall, [1.0, 0.0]);
        assert_eq!(stage.frame(60.0).wall(), None);
        stage.tune(|walker| walker.detect_walls(2.5));
        assert!(stage.frame(60.0).wall().is_some() && stage.velocity.x == 60.0);
        assert_eq!(stage.frame(60.0).wall(), None);
    }
}

#[test]
fn a_press_throws_the_walker_no_further_than_the_crush_distance() {
    for distance in [2.0, 30.0] {
        for mut stage in stages() {
            stage.tune(|walker| walker.crush_distance(distance));
            stage.floor();
            let press = stage.block([-12.0, stage.height()], [40.0, 99.0]);
            stage.land([0.0, 0.0]);
            stage.shift(press, [0.0, -1.0]);
            assert_eq!(stage.frame(0.0).is_crushed(), distance < 12.0);
            assert_eq!(stage.feet.x < -12.0, distance > 12.0, "{}", stage.feet);
        }
    }
}

const PLANK: Tag = Tag(7);

/// A room of tiles, with a shelf of planks from its left wall whose top is at 64.
fn room_with_planks(stage: &mut Stage) {
    let is_flipped = stage.turn([0.0, 1.0]).y < 0.0;
    let grid = Grid::new([-16.0, if is_flipped { -176.0 } else { -16.0 }], [16.0; 2]).unwrap();
    let map = Terrain::from_tiles(grid, [10, 12], |[x, y]| {
        match [x, if is_flipped { 11 - y } else { y }] {
            [0 | 9, _] | [_, 0 | 11] => Tile::Full(Tag(0)),
            [1..=3, 4] => Tile::Full(PLANK),
            _ => Tile::Empty,
        }
    });
    stage.add(map.unwrap());
    stage.tune(|walker| walker.one_way_tags([PLANK]));
}

#[test]
fn tagged_tiles_are_one_way_and_the_wall_beside_them_is_not() {
    for mut stage in stages_at_all_rates() {
        room_with_planks(&mut stage);
        let ground = |stage: &mut Stage| {
            let fall = stage.velocity.y;
            let frames = (0..(1.2 / stage.dt) as usize).map(|_| {
                let velocity = stage.turn([-300.0, stage.velocity.y - 900.0 * stage.dt]);
                let walked = stage.walker.walk(&stage.scene, stage.center(), velocity, stage.dt);
                stage.feet = stage.turn(walked.position) - glam::Vec2::Y * stage.height() / 2.0;
                stage.velocity = stage.turn(walked.velocity);
                assert!(
                    stage.feet.x >= HALF_WIDTH && !walked.is_crushed(),
                    "{fall}: {}",
                    stage.feet
                );
                walked.ground()
            });
            frames.last().flatten().map(|hit| hit.tag)
        };
        stage.land([20.0, 0.0]);
        stage.velocity.y = 400.0;
        assert_eq!(ground(&mut stage), Some(PLANK));
        stage.assert_at([HALF_WIDTH, 64.0]);
        stage.walker.drop_through();
        assert_eq!(ground(&mut stage), Some(Tag(0)));
        stage.assert_at([HALF_WIDTH, 0.0]);
    }
}

#[test]
fn a_centred_walker_crouches_on_its_feet_and_stands_up_only_where_there_is_room() {
    for mut stage in stages().filter(|stage| stage.build == Build::Box) {
        stage.floor();
        stage.add(Segment::new(stage.turn([20.0, 9.0]), stage.turn([60.0, 9.0])).unwrap());
        stage.land([0.0, 0.0]);
        let tall = stage.walker.mover().clone();
        let mut position = stage.center();
        stage.walker.set_mover(Rect::from_size([12.0, 8.0]).unwrap());
        for _ in 0..40 {
            let walked = stage.walker.walk(&stage.scene, position, stage.turn([120.0, -15.0]), DT);
            position = walked.position.to();
            assert!(walked.ground().is_some() && stage.turn(position).y == 4.0, "{position}");
            let is_under = (14.0 + 0.01..66.0 - 0.01).contains(&position.x);
            assert_eq!(stage.walker.fits(&stage.scene, &tall, position), !is_under, "{position}");
        }
        stage.walker.set_mover(tall);
        let walked = stage.walker.walk(&stage.scene, position, stage.turn([0.0, -15.0]), DT);
        assert_eq!((stage.turn(walked.position).y, walked.contacts().len()), (12.0, 1));
    }
}

#[test]
fn a_buried_walker_has_its_time_left() {
    for mut stage in stages() {
        stage.floor();
        assert_eq!(stage.land([0.0, 0.0]).time_left(), 0.0);
        stage.add(stage.disc([0.0, 0.0], 99.0));
        assert_eq!(stage.frame(60.0).time_left(), DT);
    }
}

#[test]
fn there_is_room_to_stand_up_on_an_open_slope_and_on_a_rising_lift() {
    for mut stage in stages() {
        let ramp = stage.ramp(20.0);
        stage.land([100.0, 60.0]);
        stage.shift(ramp, [0.0, 1.0]);
        for size in [[20.0, 40.0], [8.0, 8.0]] {
            let mut walker = stage.walker.clone();
            let mover = Mover::from(Rect::from_size(size).unwrap());
            assert!(walker.fits(&stage.scene, &mover, stage.center()));
            walker.set_mover(mover);
            let walked = walker.walk(&stage.scene, stage.center(), [0.0; 2], DT);
            assert!(walked.ground().is_some() && walked.contacts().len() == 1, "{walked:?}");
        }
    }
}
