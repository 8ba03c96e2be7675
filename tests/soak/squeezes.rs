//! Movers that are turned, crowded and pressed stay on their own side of every wall (rule 11).

use crate::common::Rng;
use crate::levels::Level;
use crate::movers::movers;
use crate::real::*;
use crate::{FRAME, PLACES, count, ring, rooms};
use carve2d::prelude::*;

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn tanks_turn_in_a_real_level() {
    for level in Level::at_both_places("map11") {
        let mut stuck = 0;
        for (seed, &spawn) in (0..).zip(&level.spawns) {
            let mut rng = Rng(seed);
            let mut position = spawn;
            let mut angle = 0.0;
            let mut turn = 0.0;
            let mut speed = 0.0;
            for frame in 0..count(1_000_000).div_ceil(level.spawns.len()) {
                if frame % 30 == 0 {
                    (turn, speed) =
                        (rng.pick(&[-0.05, 0.0, 0.05, 0.4]), rng.pick(&[0.0, 300.0, 900.0]));
                }
                angle += turn;
                let hull = Rect::from_size([60.0, 32.0]).unwrap().with_angle(angle as f32).unwrap();
                let moved = level.scene.slide(
                    &hull.into(),
                    position,
                    pair::<f32>(heading(angle) * speed),
                    FRAME,
                );
                let stays = level.scene.is_clear(position, moved.position)
                    || level.holds(moved.position.to());
                assert!(stays, "{hull:?} from {position:?} at {speed}: {moved:?}");
                (position, stuck) = (moved.position.to(), stuck + usize::from(moved.is_stuck()));
            }
            assert!(level.holds(position), "{spawn:?} to {position:?}");
        }
        assert!(stuck > 0);
    }
}

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn guards_spawn_on_one_point_of_a_real_level() {
    for mut level in Level::at_both_places("map11") {
        let figure = Rect::from_size([32.0; 2]).unwrap();
        let mut rng = Rng(1);
        for _ in 0..count(1_000_000) / (200 * 50) {
            let body = Body::new(figure).with_position(rng.pick(&level.spawns)).unwrap();
            let guards: Vec<_> = (0..200)
                .map(|_| (level.scene.insert(body.clone(), ()), heading(rng.range(0.0, 6.3))))
                .collect();
            for &(id, way) in guards.iter().cycle().take(200 * 50) {
                let position = level.scene.pose(id).unwrap().position();
                let moved = level.scene.except(id).slide(
                    &figure.into(),
                    position,
                    pair::<f32>(way * 200.0),
                    FRAME,
                );
                level.scene.set_position(id, moved.position).unwrap();
                assert!(
                    moved.position == position || level.holds(moved.position.to()),
                    "from {position}: {moved:?}"
                );
            }
            guards.iter().for_each(|&(id, _)| _ = level.scene.remove(id));
        }
    }
}

#[test]
fn paddles_press_movers_and_walkers_into_the_walls_of_a_room() {
    for center in PLACES {
        let corners = ring(center, 10, &[60.0, 35.0], 0.1);
        let inside = Polygon::new(corners.iter().copied()).unwrap();
        let mut rng = Rng(2);
        let mut stuck = 0;
        for (kind, mut room) in rooms(&corners) {
            let paddles: [Shape; 3] = [
                Rect::from_size([10.0, 60.0]).unwrap().into(),
                Circle::from_radius(15.0).unwrap().into(),
                Segment::new([-40.0, 0.0], [40.0, 0.0]).unwrap().into(),
            ];
            let paddles = paddles.map(|paddle| room.insert(paddle, ()));
            for (mover, walks) in
                movers(5.0).iter().flat_map(|mover| [(mover, false), (mover, true)])
            {
                let mut walker = Walker::new(mover.clone()).step(2.0).snap(2.0);
                let mut position = pair::<f32>(center);
                let middle = mover.shape_at([0.0; 2]).unwrap().boundary().unwrap().centroid();
                let middle = middle.map_or([0.0; 2].into(), |point| point.coords);
                for _ in 0..count(1_000_000).div_ceil(48 * 100) {
                    let rate = rng.pick(&[0.01, 0.05, 0.5]);
                    let velocity =
                        pair::<f32>(heading(rng.range(0.0, 6.3)) * rng.pick(&[0.0, 60.0, 600.0]));
                    let phases = paddles.map(|_| rng.range(0.0, 6.3));
                    let restitution = rng.pick(&[0.0, 1.0]);
                    for time in (0..100).map(|frame| f64::from(frame) * rate) {
                        for (paddle, phase) in paddles.into_iter().zip(phases) {
                            let place =
                                Vector::from(center) + heading(phase) * 55.0 * (time + phase).sin();
                            room.set_pose(
                                paddle,
                                Pose::new(pair::<f32>(place), (phase + 0.3 * time) as f32).unwrap(),
                            )
                            .unwrap();
                        }
                        let (end, is_stuck) = if walks {
                            let walked = walker.walk(&room, position, velocity, FRAME);
                            (walked.position, walked.is_crushed())
                        } else {
                            let moved = room.bounce(mover, position, velocity, FRAME, restitution);
                            (moved.position, moved.is_stuck())
                        };
                        let is_free = room.sweep(mover.path(end, [0.0; 2])).is_none();
                        assert!(
                            inside.contains(end + middle),
                            "escaped {kind}: {mover:?} {walks} from {position:?} at {velocity:?} to {end}"
                        );
                        assert!(
                            is_free || is_stuck || walks,
                            "overlaps {kind}: {mover:?} from {position:?} at {velocity:?} to {end}"
                        );
                        (position, stuck) = (end.to(), stuck + usize::from(is_stuck));
                    }
                }
            }
        }
        assert!(stuck > count(10_000), "{stuck}");
    }
}
