//! A terrain under a long series of awkward edits.

use crate::common::Rng;
use crate::count;
use crate::real::*;
use carve2d::prelude::*;
use std::collections::VecDeque;

pub const SIZE: [f64; 2] = [400.0, 200.0];

pub struct Digger {
    pub rng: Rng,
    pub land: Terrain,
    /// The newest edits, each with whether it was a fill.
    history: VecDeque<(Shape, bool)>,
    last: Circle,
}

impl Digger {
    pub fn new() -> Self {
        let seed = std::env::var("CARVE2D_SEED").map_or(5, |seed| seed.parse().unwrap());
        let land = Terrain::new(Rect::from_corners([0.0; 2], pair::<f32>(SIZE)).unwrap()).unwrap();
        Self {
            rng: Rng(seed),
            land,
            history: VecDeque::new(),
            last: Circle::from_radius(3.0).unwrap(),
        }
    }

    pub fn point(&mut self) -> Vector {
        Vector::new(self.rng.range(0.0, SIZE[0]), self.rng.range(0.0, SIZE[1]))
    }

    /// It is often a near twin of the last, or tangent to a surface or flush with it.
    pub fn brush(&mut self) -> Shape {
        let point = self.point();
        let radius = self.rng.range(2.0, 9.0);
        let way = heading(self.rng.range(0.0, 6.3));
        let last = vector(self.last.center());
        let last_radius = f64::from(self.last.radius());
        let shot = self.land.cast(Ray::new(
            pair::<f32>(if self.rng.chance(0.5) { last } else { point }),
            pair::<f32>(way),
        ));
        let shot = shot.filter(|hit| {
            (0..2).all(|axis| (0.0..SIZE[axis]).contains(&f64::from(hit.position[axis])))
        });
        let (surface, normal) =
            shot.map_or((point, way), |hit| (vector(hit.position), vector(hit.normal)));
        let side = self.rng.pick(&[1.0, -1.0]);
        let (center, radius) = match self.rng.below(12) {
            0 => (last, last_radius),
            1 => (last + way * self.rng.range(0.0, 4.0) * tol::<f32>(SIZE[0]), last_radius),
            2 | 3 => (surface, radius),
            4 | 5 => (surface + normal * side * radius, radius),
            6 => (point.map(f64::round), radius.round()),
            7 => {
                let flush = Rect::new(
                    pair::<f32>(surface + normal * side * radius),
                    pair::<f32>([2.0 * radius, 9.0]),
                )
                .unwrap();
                return flush.with_angle(normal.y.atan2(normal.x) as f32).unwrap().into();
            }
            8 => {
                return Rect::new(
                    pair::<f32>(point.map(f64::round)),
                    [2.0 * radius.round() as f32, 8.0],
                )
                .unwrap()
                .into();
            }
            9 => {
                return Capsule::new(
                    pair::<f32>(last),
                    pair::<f32>(last + way * radius),
                    last_radius as f32,
                )
                .unwrap()
                .into();
            }
            _ => (point, radius),
        };
        self.last = Circle::new(pair::<f32>(center), radius as f32).unwrap();
        self.last.into()
    }

    fn edit(&mut self, number: usize) {
        let brush = self.brush();
        let is_fill = self.rng.chance(0.5);
        let result = if is_fill { self.land.fill(&brush) } else { self.land.carve(&brush) };
        assert!(result.is_ok(), "edit {number}: {result:?} for {brush:?}");
        self.history.push_front((brush, is_fill));
        self.history.truncate(4000);
    }

    fn check(&mut self, number: usize) {
        self.land.audit();
        let boundary = self.land.boundary();
        for edges in boundary.loops().map(|ring| ring.edges()) {
            assert!(
                (0..edges.len()).all(|at| edges[at].end() == edges[(at + 1) % edges.len()].start()),
                "edit {number}"
            );
        }
        assert_eq!(
            boundary.loops().map(|ring| ring.edges().len()).sum::<usize>(),
            self.land.edge_count(),
            "edit {number}"
        );
        let vertices: Vec<_> =
            boundary.loops().flat_map(|ring| ring.edges()).map(|edge| edge.start()).collect();
        for _ in 0..200 {
            // The newest edit that covers a point decides it.
            let point = pair::<f32>(self.point());
            let newest = self
                .history
                .iter()
                .map(|(brush, is_fill)| (brush.nearest(point).unwrap().distance, *is_fill))
                .find(|edit| edit.0 < 0.01);
            if let Some((_, is_fill)) = newest.filter(|edit| edit.0 < -0.01) {
                assert_eq!(self.land.contains(point), is_fill, "edit {number}: {point:?}");
                // From inside, every ray finds a way out, and from outside none finds an exit first.
                let ray = Ray::new(
                    point,
                    self.rng.pick(&vertices) - carve2d::nalgebra::Point2::from(point),
                );
                assert_eq!(
                    self.land.cast(ray).map(|hit| hit.inside),
                    Some(is_fill),
                    "edit {number}: {ray:?}"
                );
            }
        }
    }
}

#[test]
fn mixed_edits_never_fail_or_leak() {
    let mut digger = Digger::new();
    let mut most_edges = 0;
    for number in 1..=count(1_000_000) {
        digger.edit(number);
        if number % 5000 == 0 {
            digger.check(number);
            most_edges = most_edges.max(digger.land.edge_count());
        }
    }
    // New edits bury old ones, so the count levels off at a few edges for each brush's worth of area.
    println!("at most {most_edges} edges");
    assert!(most_edges < 10 * (SIZE[0] * SIZE[1] / 100.0) as usize);
}
