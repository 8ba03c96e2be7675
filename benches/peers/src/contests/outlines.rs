//! Whole outlines made at once: a fill, a union and an offset.
//!
//! Each library is timed from its own form of the input to closed loops.

use super::{CAVALIER, Contest, I_OVERLAY, Outcome, Rival};
use crate::agreement::Margin;
use crate::peers::{cavalier, overlay};
use crate::race::{Runner, clock};
use crate::workloads::scenes::{Form, Piece};
use crate::workloads::{Vector, ground::Crater, level::Level, random::Random};
use carve2d::{Boundary, prelude::*};
use std::f32::consts::PI;

/// i_overlay when the walls are chained for it before the clock starts.
const I_OVERLAY_LOOPS: Rival = Rival::named("i_overlay-loops");
/// How far the level's solid grows.
const GROWTH: f32 = 16.0;
const SAMPLES: usize = 10_000;

type Wall = [Vector; 2];
/// An area, and which samples are in it.
type Measures = (f64, Vec<bool>);

#[derive(Debug)]
struct Sample {
    point: Vector,
    /// Positive inside the solid, and zero on its outline. It is worked out from the input, with
    /// no library.
    depth: f32,
}

/// A contest that also compares areas.
struct Outlines<'a> {
    contest: Contest<'a, Sample, bool>,
    samples: &'a [Sample],
    boundary: Boundary<f32>,
    rounding: f32,
}

impl<'a> Outlines<'a> {
    /// The peers are checked against carve2d, so it is first checked against the depths.
    fn new(samples: &'a [Sample], make: impl Fn() -> Shape + 'a) -> Result<Self, String> {
        let boundary = make().boundary().map_err(|error| error.to_string())?;
        let reach = samples.iter().map(|it| it.point.amax()).fold(0.0, f32::max);
        let rounding = Margin::rounding(reach).gap;
        // A union answers from its parts, which would leave its boundary unchecked.
        let islands: Vec<_> = boundary.islands().iter().map(Shape::from).collect();
        let contains = |it: &Sample| islands.iter().any(|island| island.contains(it.point));
        let answers: Vec<_> = samples.iter().map(contains).collect();
        for (sample, &is_solid) in samples.iter().zip(&answers) {
            if sample.depth.abs() > rounding && is_solid != (sample.depth > 0.0) {
                return Err(format!("carve2d is wrong about whether {sample:?} is solid"));
            }
        }
        // A shape keeps its boundary, so each run makes a new one.
        let ours = runner(move || make().boundary());
        Ok(Self { contest: Contest::of_edits(samples, answers, ours), samples, boundary, rounding })
    }

    /// Enters a rival whose edges may be `gap` from the true ones.
    fn enter<R>(
        &mut self,
        rival: Rival,
        gap: f32,
        measure: fn(&R, &[Sample]) -> Measures,
        make: impl Fn() -> R + 'a,
    ) -> Result<(), String> {
        let (area, answers) = measure(&make(), self.samples);
        let ours = f64::from(self.boundary.area());
        let allowed = f64::from(gap * self.boundary.perimeter()) + 1e-6 * ours;
        if (area - ours).abs() > allowed {
            return Err(format!("{} gives an area of {area}, and carve2d {ours}", rival.name()));
        }
        let gap = gap + self.rounding;
        let agree =
            |it: &Sample, ours: &bool, theirs: &bool| ours == theirs || it.depth.abs() <= gap;
        self.contest.edit(rival, agree, answers, runner(make))
    }
}

fn runner<'a, R>(work: impl Fn() -> R + 'a) -> Runner<'a> {
    Box::new(move || vec![clock(&work)])
}

fn of_islands(islands: &overlay::Islands, samples: &[Sample]) -> Measures {
    of_shape(&cavalier::shape(islands.iter().flatten()), samples)
}

fn of_shape(shape: &cavalier::Loops, samples: &[Sample]) -> Measures {
    cavalier::measure(shape, samples.iter().map(|it| it.point))
}

/// How far a side of a 32-gon is from its arc.
fn sagitta(radius: f32) -> f32 {
    radius * (1.0 - (PI / overlay::SIDES as f32).cos())
}

fn walls(level: &Level) -> Vec<Wall> {
    let ends = |piece: &Piece| match piece.form {
        Form::Segment { half } => [piece.center - half, piece.center + half],
        _ => unreachable!("a level has only segments"),
    };
    level.walls.iter().map(ends).collect()
}

fn segments(walls: &[Wall]) -> Vec<Segment> {
    walls.iter().map(|&[a, b]| Segment::new(a, b).expect("a wall has a length")).collect()
}

fn enclosed(segments: &[Segment]) -> Shape {
    Shape::enclosed_by(segments.iter().cloned()).expect("the walls close")
}

/// The distance to the nearest wall, which is negative outside them.
fn depth_within(walls: &[Wall], point: Vector) -> f32 {
    let mut distance = f64::INFINITY;
    let mut is_inside = false;
    for wall in walls {
        let [a, b] = wall.map(|end| end.cast::<f64>() - point.cast());
        let share = (a.dot(&(a - b)) / (a - b).norm_squared()).clamp(0.0, 1.0);
        distance = distance.min(a.lerp(&b, share).norm());
        is_inside ^= (a.y > 0.0) != (b.y > 0.0) && (a.perp(&b) > 0.0) == (b.y > 0.0);
    }
    (if is_inside { distance } else { -distance }) as f32
}

/// Points near each wall in turn, where a wrong outline would show.
fn near_walls(walls: &[Wall], growth: f32) -> Vec<Sample> {
    let mut random = Random::new(15);
    let sample = |[a, b]: &Wall| {
        let on_wall = a.lerp(b, random.between(0.0, 1.0));
        let point = on_wall + random.direction() * random.between(0.0, 3.0 * GROWTH);
        Sample { point, depth: depth_within(walls, point) + growth }
    };
    walls.iter().cycle().take(SAMPLES).map(sample).collect()
}

pub fn fill(level: &Level) -> Outcome {
    let walls = &walls(level);
    let samples = near_walls(walls, 0.0);
    let segments = segments(walls);
    let contours = &overlay::chain(walls);

    let mut outlines = Outlines::new(&samples, || enclosed(&segments))?;
    for solver in overlay::SOLVERS {
        let from_walls = move || overlay::even_odd(&overlay::chain(walls), solver);
        outlines.enter(I_OVERLAY.beaten_by(1.0), 0.0, of_islands, from_walls)?;
        let from_loops = move || overlay::even_odd(contours, solver);
        outlines.enter(I_OVERLAY_LOOPS, 0.0, of_islands, from_loops)?;
    }
    outlines.contest.run()
}

pub fn union(count: usize) -> Outcome {
    const MAX_RADIUS: f32 = 3.0;
    // The circles have 1.5 times the area of this square, so most join up and leave many holes.
    let size = Vector::repeat(3.0 * (count as f32).sqrt());
    let mut random = Random::new(16);
    let disc = |_| Crater { center: random.point(size), radius: random.between(1.0, MAX_RADIUS) };
    let discs: Vec<_> = (0..count).map(disc).collect();
    let sample = |near: &Crater| {
        let point = near.center + random.direction() * near.radius * random.between(0.5, 1.5);
        let depths = discs.iter().map(|it| it.radius - (point - it.center).norm());
        Sample { point, depth: depths.fold(f32::MIN, f32::max) }
    };
    let samples: Vec<_> = discs.iter().map(sample).collect();
    let circle = |it: &Crater| Circle::new(it.center, it.radius).expect("the radius is positive");
    let circles: Vec<_> = discs.iter().map(circle).collect();
    let polygons: &Vec<_> = &discs.iter().map(overlay::cutter).collect();

    let mut outlines = Outlines::new(&samples, || Shape::union(circles.iter().cloned()))?;
    for solver in overlay::SOLVERS {
        let union = move || overlay::union(polygons, solver);
        outlines.enter(I_OVERLAY.beaten_by(3.0), sagitta(MAX_RADIUS), of_islands, union)?;
    }
    outlines.contest.run()
}

pub fn offset(level: &Level) -> Outcome {
    let walls = walls(level);
    let samples = near_walls(&walls, GROWTH);
    let solid = enclosed(&segments(&walls));
    let islands = &overlay::even_odd(&overlay::chain(&walls), Default::default());
    let loops = cavalier::shape(islands.iter().flatten());

    let grown = || solid.offset(GROWTH).expect("the level is within the limits");
    let mut outlines = Outlines::new(&samples, grown)?;
    for math in overlay::MATH_MODES {
        let grown = move || overlay::grown(islands, GROWTH, math);
        outlines.enter(I_OVERLAY.beaten_by(2.0), sagitta(GROWTH), of_islands, grown)?;
    }
    outlines.enter(CAVALIER.beaten_by(2.0), 0.0, of_shape, || cavalier::grown(&loops, GROWTH))?;
    outlines.contest.run()
}
