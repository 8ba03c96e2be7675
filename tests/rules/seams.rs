//! A sharp mover that heads exactly at the seam between two fixed bodies meets one surface (rule 1).

use crate::real::*;
use carve2d::Scalar;
use carve2d::prelude::*;

/// The angles of the two sides that meet at the mover's tip.
const TIPS: [[f64; 2]; 4] = [[-0.785, 0.785], [0.0, 1.107], [-0.2, 0.2], [0.223, 0.807]];

/// Tiles whose size is no float, so that rounding leaves cracks between some.
const SIZE: f64 = 0.7;

fn tips_meet_the_wall<T: Scalar>(angle: f64) {
    let at = |x: f64, y: f64| pair::<T>(turned(Vector::new(x, y), angle));
    let tile = |row: u8| {
        let square =
            Rect::new(at(-0.5 * SIZE, (f64::from(row) + 0.5) * SIZE), pair::<T>([SIZE; 2]));
        (square.unwrap().with_angle(real(angle)).unwrap(), ())
    };
    let wall: Scene<(), T> = (0..40).map(tile).collect();
    for sides in TIPS {
        let [right, left] = sides.map(|side| heading(side + angle) * 0.3);
        let triangle = Polygon::new([Vector::zeros(), right, left].map(pair::<T>)).unwrap();
        let mover = Mover::try_from(&triangle).unwrap();
        for (row, quarters) in (2..38).flat_map(|row| (-12..=12).map(move |it| (row, it))) {
            let seam = f64::from(row) * SIZE;
            let y = seam + 0.25 * f64::from(quarters) * tol::<T>(seam);
            // The last of these starts with its tip on the wall.
            for (slope, distance) in [(0.0, 1.0), (-0.68, 1.0), (0.68, 1.0), (0.68, 0.0)] {
                let from = at(distance, y + slope * distance);
                let hit = wall.sweep(mover.path(from, at(-2.0, -2.0 * slope))).unwrap();
                let moved = wall.bounce(&mover, from, at(-2.0, -2.0 * slope), T::one(), T::one());
                let miss = vector(hit.position) - turned(Vector::new(0.0, y), angle);
                assert!(miss.norm() < 32.0 * tol::<T>(seam), "{sides:?} {row} {quarters}: {hit:?}");
                for normal in [hit.normal, moved.contacts()[0].normal] {
                    let error = (vector(normal) - heading(angle)).norm();
                    assert!(
                        error < 1e-5,
                        "{sides:?} {row} {quarters} {slope} {distance}: {normal:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_tip_meets_no_buried_corner() {
    for angle in [0.0, -2.999_769_504_837_524] {
        tips_meet_the_wall::<f32>(angle);
        tips_meet_the_wall::<f64>(angle);
    }
}
