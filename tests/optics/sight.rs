//! The seen region agrees with `is_clear`, on random solids.

use crate::common::Rng;
use crate::survey::{Lookout, any_direction};
use carve2d::prelude::*;
use glam::Vec2;

/// Draws solids and eyes. Whole numbers make flush sides, tangents, and eyes in line with edges.
struct Dice {
    rng: Rng,
    is_whole: bool,
    /// What was drawn, for the report of a failure.
    log: Vec<String>,
}

impl Dice {
    fn number(&mut self, low: f64, high: f64) -> f32 {
        let number = self.rng.range(low, high) as f32;
        if self.is_whole { number.round() } else { number }
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.number(-6.0, 6.0), self.number(-6.0, 6.0))
    }

    fn logged(&mut self, piece: impl Into<Shape> + std::fmt::Debug) -> Shape {
        self.log.push(format!("{piece:?}"));
        piece.into()
    }

    fn piece(&mut self) -> Shape {
        let a = self.point();
        let b = self.point();
        let c = self.point();
        let size = self.number(1.0, 4.0);
        match self.rng.below(7) {
            0 | 1 => self.logged(Circle::new(a, size).unwrap()),
            2 | 3 => self.logged(Rect::from_corners(a, a + b.abs().max(Vec2::ONE)).unwrap()),
            4 => self.logged(Capsule::new(a, b, 1.0).unwrap()),
            5 => self.logged(Segment::new(a, b).unwrap()),
            _ => self.logged(Polygon::new([a, b, c]).unwrap()),
        }
    }

    fn solid(&mut self) -> Shape {
        let mut solid = self.piece();
        for _ in 0..self.rng.below(6) {
            let piece = self.piece();
            let operator = self.rng.pick(&["|", "|", "|", "-", "-", "&"]);
            self.log.push(operator.into());
            solid = match operator {
                "|" => solid | piece,
                "-" => solid - piece,
                _ => solid & piece,
            };
        }
        solid
    }

    fn endless_solid(&mut self) -> Shape {
        let point = self.point();
        let normal = self.point().try_normalize().unwrap_or(Vec2::Y);
        let plane = self.logged(HalfPlane::new(point, normal).unwrap());
        let solid = self.solid();
        let form = self.rng.below(3);
        self.log.push(["!solid", "plane - solid", "plane | solid"][form].into());
        [!&solid, &plane - &solid, &plane | &solid][form].clone()
    }

    /// Looks from open places and from surfaces, all round and in cones.
    fn survey(&mut self, solid: &impl Geometry) -> Result<usize, String> {
        let mut seen = 0;
        for _ in 0..6 {
            let mut lookout = Lookout::new(self.point(), self.number(2.0, 16.0));
            let ray = Ray::new(lookout.eye, any_direction(&mut self.rng));
            if let Some(hit) = solid.cast(ray.within(20.0)).filter(|_| self.rng.chance(0.4)) {
                lookout.eye = hit.position.to();
            }
            let eighths = [self.number(0.0, 8.0), self.number(0.5, 4.5)];
            let cone = eighths.map(|it| it * std::f32::consts::FRAC_PI_4).into();
            lookout.cone = self.rng.chance(0.3).then_some(cone);
            if !is_on_corner(solid, lookout.eye) {
                seen += lookout.survey(solid, &mut self.rng)?;
            }
        }
        Ok(seen)
    }
}

/// Several open wedges may meet at a corner, and an eye there is lifted into just one of them.
fn is_on_corner(solid: &impl Geometry, eye: Vec2) -> bool {
    let Some(surface) = solid.nearest(eye).filter(|hit| hit.distance.abs() < 1e-4) else {
        return false;
    };
    let around = (0..16).map(|at| eye + Vec2::from_angle(at as f32 * 0.4) * 1e-3);
    around
        .filter_map(|at| solid.nearest(at))
        .any(|hit| hit.normal.perp(&surface.normal).abs() > 0.01)
}

fn trials(is_whole: bool, trial: impl Fn(&mut Dice) -> Result<usize, String>) {
    let mut seen = 0;
    let mut faults = Vec::new();
    for seed in 0..400 {
        let mut dice = Dice { rng: Rng(seed), is_whole, log: Vec::new() };
        match trial(&mut dice) {
            Ok(count) => seen += count,
            Err(fault) => faults.push(format!("seed {seed}: {fault}, in {:?}", dice.log)),
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(4)].join("\n")
    );
    assert!((20_000..220_000).contains(&seen), "{seen} of 240,000 points were seen");
}

fn on_solid(dice: &mut Dice) -> Result<usize, String> {
    let solid = dice.solid();
    dice.survey(&solid)
}

fn on_endless_solid(dice: &mut Dice) -> Result<usize, String> {
    let solid = dice.endless_solid();
    dice.survey(&solid)
}

fn on_terrain(dice: &mut Dice) -> Result<usize, String> {
    let mut cave = Terrain::new(Rect::from_size([16.0, 16.0]).unwrap()).unwrap();
    (0..8).for_each(|_| _ = cave.carve(dice.piece()).unwrap());
    dice.survey(&cave)
}

fn on_filtered_scene(dice: &mut Dice) -> Result<usize, String> {
    let mut scene = Scene::new();
    let shunned = scene.insert(dice.piece(), true);
    for at in 0..8 {
        let angle = if dice.is_whole { 0.0 } else { dice.number(0.0, 6.0) };
        let pose = Pose::new(dice.point() / 2.0, angle).unwrap();
        let pose = if at == 4 { pose.mirrored() } else { pose };
        dice.log.push(format!("{pose:?}"));
        scene.insert(
            Body::new(dice.piece()).with_pose(pose).with_layers(1 << (at % 3)),
            at % 4 != 3,
        );
    }
    dice.survey(&scene.layers(3).except(shunned).filter(|&is_opaque, _| is_opaque))
}

macro_rules! in_both_kinds_of_number {
    ($($name:ident: $trial:ident),*) => {$(
        mod $name {
            #[test]
            fn of_any_numbers() {
                super::trials(false, super::$trial);
            }

            #[test]
            fn of_whole_numbers() {
                super::trials(true, super::$trial);
            }
        }
    )*};
}
in_both_kinds_of_number!(
    solids: on_solid,
    endless_solids: on_endless_solid,
    terrains: on_terrain,
    filtered_scenes: on_filtered_scene
);
