//! Sweeps, push-outs and moves.

use crate::real::*;
use crate::recipes::*;
use carve2d::Scalar;
use carve2d::prelude::*;
use proptest::prelude::*;

/// On whole numbers, the middle of a cell, so that the mover starts touching.
fn start<T: Scalar>(setting: &Setting, point: [f64; 2]) -> [T; 2] {
    pair(setting.point(point) + turned(Vector::repeat(0.5), setting.angle))
}

pub fn is_free<T: Scalar>(
    geometry: &impl Geometry<T>,
    mover: &Mover<T>,
    position: impl Into<[T; 2]>,
) -> bool {
    geometry.sweep(mover.path(position, pair::<T>([0.0; 2]))).is_none()
}

/// Asks the booleans, which share no code with the sweeps. They call a depth of one tolerance an
/// overlap, and a mover may go 2.5 deep, so its shape is shrunk by more than that.
pub fn overlaps<T: Scalar>(
    geometry: &impl Geometry<T>,
    shape: &Shape<T>,
    position: Vector,
) -> bool {
    let shrunk = shape.scaled(real(1.0 - 40.0 * tol::<T>(SIZE))).unwrap();
    geometry.overlaps(shrunk.moved(pair::<T>(position)).unwrap())
}

properties!(
    fn a_path_is_free_and_a_little_further_is_not(
        #[strategy(walled())] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(movers())] kind: _,
        #[strategy((spot(6.0), spot(9.0)))] (from, by): _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let (mover, body) = mover::<T>(&setting, kind);
        let from = start::<T>(&setting, from);
        let by = setting.direction(by);
        let hit = shape.sweep(mover.path(from, pair::<T>(by)));
        let origin = Vector::from(from.map(wide));
        if hit.is_some_and(|hit| hit.inside) {
            prop_assert!(shape.overlaps(body.moved(from).unwrap()));
            return Ok(());
        }
        let length = hit.map_or(by.norm(), |hit| wide(hit.distance));
        for step in 0..=8 {
            prop_assert!(
                !overlaps(&shape, &body, origin + by.normalize() * length * f64::from(step) / 8.0),
                "step {step} of {hit:?}"
            );
        }
        if let Some(hit) = hit {
            let further = |extra: f64| {
                body.moved(pair::<T>(origin + by.normalize() * (length + extra))).unwrap()
            };
            // It may only clip a tip, or the stub of a wall that a tangent has cut, and be past it soon.
            let extras = (0..).map(|step| 0.1 / 3_f64.powi(step));
            let mut extras = extras.take_while(|&extra| extra > 4.0 * tol::<T>(SIZE));
            prop_assert!(extras.any(|extra| shape.overlaps(further(extra))), "{hit:?}");
            prop_assert!(vector(hit.normal).dot(&by.normalize()) < slack::<T>());
            for touched in [&shape, &further(0.0)] {
                prop_assert!(
                    wide(touched.nearest(hit.position).unwrap().distance).abs()
                        <= 8.0 * tol::<T>(SIZE),
                    "{hit:?}"
                );
            }
        }
    }

    fn the_result_of_push_out_is_free(
        #[strategy(walled())] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(movers())] kind: _,
        #[strategy(spot(4.0))] from: _,
        #[strategy(0.0..6.3_f64)] turn: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let (mover, body) = mover::<T>(&setting, kind);
        let from = Vector::from(start::<T>(&setting, from).map(wide));
        let offset = shape.push_out(&mover, pair::<T>(from), 12.0).map(vector);
        if let Some(offset) = offset {
            prop_assert!(
                is_free(&shape, &mover, pair::<T>(from + offset))
                    && !overlaps(&shape, &body, from + offset),
                "{offset:?}"
            );
        }
        // No shorter move is free.
        let length = offset.map_or(12.0, |offset| offset.norm());
        for step in (0..24).filter(|_| length > slack::<T>()).map(f64::from) {
            let shorter =
                heading(turn + 2.4 * step) * (length - slack::<T>()) * (1.0 - step / 48.0);
            prop_assert!(
                !is_free(&shape, &mover, pair::<T>(from + shorter)),
                "{shorter:?} beats {offset:?}"
            );
        }
    }

    fn moves_end_free_and_gain_no_speed(
        #[strategy(walled())] recipe: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(movers())] kind: _,
        #[strategy(spot(5.0))] from: _,
        #[strategy(prop::collection::vec(spot(6.0), 4))] velocities: _,
        #[strategy(prop::sample::select(&[0.0, 0.5, 1.0][..]))] restitution: _,
    ) {
        let room = Recipe::Complement(Recipe::Circle([0.0; 2], 7.0).into());
        let shape = setting.shape::<T>(&Recipe::Union(recipe.into(), room.into()));
        let (mover, body) = mover::<T>(&setting, kind);
        let mut position = start::<T>(&setting, from);
        for velocity in velocities.into_iter().map(|velocity| setting.direction(velocity)) {
            let moved = shape.bounce(&mover, position, pair::<T>(velocity), 2.0, real(restitution));
            if moved.ending() == carve2d::Ending::Undone {
                prop_assert!(
                    setting.jitter > 0.0 && is_free(&shape, &mover, moved.position),
                    "{moved:?}"
                );
                break;
            }
            if moved.is_stuck() {
                prop_assert!(
                    !is_free(&shape, &mover, position) && !is_free(&shape, &mover, moved.position),
                    "{moved:?}"
                );
                break;
            }
            // One that starts squeezed slides until it is out.
            let is_elastic = restitution == 1.0 && is_free(&shape, &mover, position);
            position = moved.position.to();
            prop_assert!(
                is_free(&shape, &mover, position)
                    && !overlaps(&shape, &body, vector(moved.position)),
                "{moved:?}"
            );
            let gain = vector(moved.velocity).norm() - velocity.norm();
            prop_assert!(
                if is_elastic { gain.abs() } else { gain } <= 4.0 * tol::<T>(velocity.norm()),
                "{moved:?}"
            );
        }
    }

    fn abutting_bodies_move_a_mover_as_their_union_does(
        #[strategy(prop::collection::vec(spot(3.4), 5..30))] cells: _,
        #[strategy(setting())] setting: _,
        #[strategy(movers())] kind: _,
        #[strategy((spot(4.0), spot(5.0)))] (from, velocity): _,
        #[strategy(prop::sample::select(&[0.0, 1.0][..]))] restitution: _,
    ) {
        let is_exact = setting.is_whole;
        let setting = Setting { is_whole: true, ..setting };
        let tile = |&cell: &[f64; 2]| {
            Rect::new(start::<T>(&setting, cell), [1.0; 2])
                .unwrap()
                .with_angle(real(setting.angle))
                .unwrap()
        };
        let scene = cells.iter().map(|cell| (tile(cell), ())).collect::<Scene<(), T>>();
        let union = Shape::union(cells.iter().map(tile));
        // A box that hits a corner exactly may go either way, so the heading is never whole.
        let velocity = pair::<T>(turned(velocity.into(), setting.angle));
        let mover = mover::<T>(&Setting { is_whole: is_exact, ..setting }, kind).0;
        let from = start::<T>(&setting, from);
        prop_assume!(is_free(&union, &mover, from));
        let apart = scene.bounce(&mover, from, velocity, 1.0, real(restitution));
        let united = union.bounce(&mover, from, velocity, 1.0, real(restitution));
        // One that is boxed in does not move, and its velocity follows the order of the contacts.
        let is_boxed_in = |distances: Vec<T>| {
            distances.len() >= 6
                || distances.iter().filter(|&&distance| distance < 1e-3).count() >= 4
        };
        prop_assume!(!is_boxed_in(united.contacts().iter().map(|hit| hit.distance).collect()));
        prop_assume!(!is_boxed_in(apart.contacts().iter().map(|hit| hit.distance).collect()));
        // So may one that starts corner to corner with a tile.
        let is_corner = |hit: &Hit<(), T>| {
            (0..4)
                .filter(|&quarter| {
                    union.contains(pair::<T>(
                        vector(hit.position)
                            + 0.01 * heading(setting.angle + 0.8 + 1.57 * f64::from(quarter)),
                    ))
                })
                .count()
                == 1
        };
        prop_assume!(!united.contacts().iter().any(|hit| hit.distance < 1e-3 && is_corner(hit)));
        prop_assert!(
            wide((apart.position - united.position).norm()) <= slack::<T>(),
            "{apart:?} {united:?}"
        );
        prop_assert!(
            wide((apart.velocity - united.velocity).norm()) <= slack::<T>(),
            "{apart:?} {united:?}"
        );
    }
);

#[test]
fn a_box_is_pushed_out_to_the_tip_of_a_cusp() {
    let disc = |center: [f64; 2], radius| Circle::new(center, radius).unwrap();
    let ledge = Rect::from_corners([-1.0, -2.0], [1.0, -1.0]).unwrap() - disc([1.0, -1.0], 1.0);
    let shape = ledge | disc([2.0, -1.0], 2.0).complement();
    let mover = Mover::from(Rect::from_half_size([0.5; 2]).unwrap());
    let offset = shape.push_out(&mover, [0.5, -2.5], 12.0).unwrap();
    assert!((offset - Vector::new(1.0, 2.0 - 3_f64.sqrt())).norm() < 1e-9, "{offset:?}");
}
