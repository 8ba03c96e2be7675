//! No ray leaves a closed room, and none meets what was cut away.

use crate::common::Rng;
use crate::real::*;
use crate::{PLACES, count, ring, rooms};
use carve2d::prelude::*;

/// A regular 64-gon, a star, and a square on whole numbers. Each holds the circle of radius 30.
fn outlines(rng: &mut Rng, center: [f64; 2]) -> [Vec<[f32; 2]>; 3] {
    let square = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
        .map(|way| pair(Vector::from(center) + Vector::from(way) * 64.0));
    [
        ring(center, 64, &[100.0], rng.range(0.0, 6.3)),
        ring(center, 10, &[200.0, 40.0], rng.range(0.0, 6.3)),
        square.into(),
    ]
}

fn inner_point(rng: &mut Rng, center: [f64; 2]) -> [f32; 2] {
    pair(
        Vector::from(center)
            + (heading(rng.range(0.0, 6.3)) * rng.range(0.0, 28.0))
                .map(|value| if rng.chance(0.2) { value.round() } else { value }),
    )
}

fn toward(from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

#[test]
fn no_ray_aimed_at_a_vertex_escapes() {
    let mut rng = Rng(1);
    for center in PLACES {
        for corners in (0..10).flat_map(|_| outlines(&mut rng, center)).collect::<Vec<_>>() {
            for (kind, room) in rooms(&corners) {
                for _ in 0..count(1_000_000).div_ceil(30) {
                    let origin = inner_point(&mut rng, center);
                    let vertex = rng.pick(&corners);
                    let ray = Ray::new(origin, toward(origin, vertex));
                    let reach = Vector::from(toward(origin, vertex).map(f64::from)).norm()
                        + 4.0 * tol::<f32>(center[0] + 200.0);
                    let hit = room.cast(ray);
                    assert!(
                        hit.is_some_and(|hit| f64::from(hit.distance) <= reach && !hit.inside),
                        "{kind}: {ray:?} {hit:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn no_bullet_escapes_between_two_steps() {
    let mut rng = Rng(2);
    for center in PLACES {
        for corners in outlines(&mut rng, center) {
            for (kind, room) in rooms(&corners) {
                for _ in 0..count(100_000) {
                    // Some step ends on the wall, or within rounding of it.
                    let at = rng.below(corners.len());
                    let origin = Vector::from(inner_point(&mut rng, center).map(f64::from));
                    let [a, b] = [at, (at + 1) % corners.len()]
                        .map(|at| Vector::from(corners[at].map(f64::from)));
                    let blur = heading(rng.range(0.0, 6.3))
                        * rng.pick(&[0.0, 0.5, 1.0, 2.0, 3.0])
                        * tol::<f32>(a.amax().max(b.amax()));
                    let share = rng.range(-0.5, 1.0).max(0.0);
                    let steps = 1 + rng.below(4);
                    let step = (a.lerp(&b, share) + blur - origin) / steps as f64;
                    let point = |at: usize| pair::<f32>(origin + step * at as f64);
                    let is_stopped = (0..steps + 40).any(|at| {
                        room.cast(Ray::between(point(at), point(at + 1)).stop_inside()).is_some()
                    });
                    assert!(is_stopped, "{kind}: from {origin:?} by {step:?}");
                }
            }
        }
    }
}

fn assert_stays_in(kind: &str, room: &impl Geometry, ray: Ray, bounces: usize, center: [f64; 2]) {
    let is_in =
        |hit: &Hit<_>| !hit.inside && (vector(hit.position) - Vector::from(center)).norm() < 201.0;
    let hits = room.beam(ray).take(bounces).take_while(is_in);
    let (met, length) =
        hits.fold((0, 0.0), |(met, length), hit| (met + 1, length + f64::from(hit.distance)));
    let last = || {
        room.beam(ray)
            .take(met + 1)
            .skip(met.saturating_sub(4))
            .map(|hit| (hit.distance, hit.position, hit.normal))
            .collect::<Vec<_>>()
    };
    assert!(
        met == bounces && length > bounces as f64,
        "{kind}: {ray:?} ended after {met} bounces and {length} units: {:?}",
        last()
    );
}

#[test]
fn no_reflected_ray_escapes() {
    let mut rng = Rng(3);
    for center in PLACES {
        for corners in outlines(&mut rng, center) {
            for (kind, room) in rooms(&corners) {
                assert_stays_in(
                    kind,
                    &room,
                    Ray::new(pair::<f32>(center), [1.0, 0.372]),
                    count(1_000_000),
                    center,
                );
                for _ in 0..count(50_000) {
                    let origin = inner_point(&mut rng, center);
                    let corner = Vector::from(rng.pick(&corners).map(f64::from));
                    let blur = heading(rng.range(0.0, 6.3))
                        * rng.pick(&[0.0, 0.0, 1.0, 3.0, 6.0])
                        * tol::<f32>(corner.amax());
                    assert_stays_in(
                        kind,
                        &room,
                        Ray::new(origin, toward(origin, pair(corner + blur))),
                        20,
                        center,
                    );
                }
            }
        }
    }
}

#[test]
fn a_beam_stays_in_a_mirrored_csg_room() {
    for center in PLACES {
        let at = |x: f64, y: f64| pair::<f32>([center[0] + x, center[1] + y]);
        let hall = Rect::new(at(0.0, 0.0), [200.0, 120.0]).unwrap()
            | Circle::new(at(100.0, 0.0), 60.0).unwrap();
        let room = !(hall | Capsule::new(at(-60.0, 0.0), at(-90.0, 90.0), 25.0).unwrap())
            | Circle::new(at(40.0, 30.0), 30.0).unwrap()
            | Rect::new(at(-40.0, -40.0), [50.0, 50.0]).unwrap().with_angle(0.6).unwrap();
        assert_stays_in(
            "a CSG room",
            &room,
            Ray::new(at(0.0, 0.0), [1.0, -0.372]),
            count(1_000_000),
            center,
        );
    }
}

#[test]
fn rays_at_what_a_flush_cut_removed_meet_no_phantom() {
    let mut rng = Rng(4);
    for _ in 0..count(20_000) {
        let angle = if rng.chance(0.2) { 0.0 } else { rng.range(-3.0, 3.0) };
        let shift = Vector::new(rng.range(-20.0, 20.0), rng.range(-20.0, 20.0));
        let at = |x: f64, y: f64| pair::<f32>(turned(Vector::new(x, y), angle) + shift);
        let rect = |x: f64, y: f64, size: [f32; 2]| {
            Rect::new(at(x, y), size).unwrap().with_angle(angle as f32).unwrap()
        };
        // Each leaves at most the part below y = −1, and the rays all stay above it.
        let cuts = [
            rect(0.0, 0.0, [4.0, 4.0]) - rect(0.0, 0.5, [4.0, 3.0]),
            rect(0.0, 0.0, [4.0, 4.0]) - rect(-1.0, 0.5, [2.0, 3.0]) - rect(1.0, 0.5, [2.0, 3.0]),
            rect(0.0, 0.0, [4.0, 4.0]) & rect(0.0, 4.0, [4.0, 4.0]),
            Circle::new(at(0.0, 0.0), 2.0).unwrap() - rect(0.0, 0.5, [4.0, 3.0]),
        ];
        for _ in 0..12 {
            let (x, y) = rng.pick(&[(2.0, 2.0), (-2.0, 2.0), (0.0, 2.0), (2.0, 0.0), (0.0, 0.0)]);
            let tilt = rng.pick(&[0.0, 1e-7, 1e-6, 1e-5, 1e-3, 1.0]) * rng.range(-1.0, 1.0);
            let way = heading(std::f64::consts::FRAC_PI_2 * rng.below(4) as f64 + tilt);
            let [back, on] = [-way.y, way.y]
                .map(|rise| if rise < 0.0 { ((y + 0.9) / -rise).min(5.0) } else { 5.0 });
            let ray = Ray::between(
                at(x - way.x * back, y - way.y * back),
                at(x + way.x * on, y + way.y * on),
            );
            for (number, cut) in cuts.iter().enumerate() {
                assert_eq!(
                    cut.cast(ray),
                    None,
                    "cut {number}, turned by {angle} and moved by {shift:?}: {ray:?}"
                );
            }
        }
    }
}
