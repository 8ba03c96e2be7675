//! i_overlay: polygons with 32-gons for circles, handed to parry as polylines to collide with.

use super::{parry, tiles::Tiles};
use crate::workloads::ground::{Crater, Ground};
use crate::workloads::{Vector, regular_polygon};
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule, solver::Solver};
use i_overlay::float::{simplify::SimplifyShape, single::SingleFloatOverlay};
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use i_overlay::mesh::math::MathMode;
use parry2d::shape::Polyline;
use std::f64::consts::TAU;

pub const SIDES: usize = 32;
/// The sides of a tile at which it is fastest.
pub const TILES: [f32; 2] = [10.0, 12.5];
/// Its ways to find crossings, of which the default is not always the fastest.
pub const SOLVERS: [Solver; 4] = [Solver::AUTO, Solver::LIST, Solver::TREE, Solver::FRAG];
pub const MATH_MODES: [MathMode; 2] = [MathMode::Integer, MathMode::Float];

pub type Contour = Vec<[f64; 2]>;
/// Islands, each an outline and then its holes.
pub type Islands = Vec<Vec<Contour>>;

pub fn contour(points: &[Vector]) -> Contour {
    points.iter().map(|point| point.cast().into()).collect()
}

pub fn block(corner: Vector, size: Vector) -> Islands {
    let offsets = [Vector::zeros(), Vector::new(size.x, 0.0), size, Vector::new(0.0, size.y)];
    vec![vec![contour(&offsets.map(|offset| corner + offset))]]
}

pub fn cutter(crater: &Crater) -> Contour {
    contour(&regular_polygon(SIDES, crater.center, crater.radius, 0.0))
}

pub fn cut(islands: &Islands, cutters: &[Contour]) -> Islands {
    islands.overlay(&cutters, OverlayRule::Difference, FillRule::NonZero)
}

/// Joins loose walls into the closed contours that it needs. Two walls must meet at each corner.
pub fn chain(walls: &[[Vector; 2]]) -> Vec<Contour> {
    let ends = walls.as_flattened();
    // Adding zero gives -0 the bits of 0.
    let bits = |value: f32| u64::from((value + 0.0).to_bits());
    let mut sorted: Vec<_> =
        ends.iter().map(|end| bits(end.x) << 32 | bits(end.y)).zip(0..).collect();
    sorted.sort_unstable_by_key(|&(key, _)| key);
    let mut partners = vec![0; ends.len()];
    for &[(here, a), (there, b)] in sorted.as_chunks().0 {
        assert_eq!(here, there, "the walls do not close");
        (partners[a], partners[b]) = (b, a);
    }
    let mut contours = Vec::new();
    let mut is_used = vec![false; walls.len()];
    for wall in 0..walls.len() {
        let mut contour = Contour::new();
        let mut end = 2 * wall;
        while !std::mem::replace(&mut is_used[end / 2], true) {
            contour.push(ends[end].cast().into());
            end = partners[end ^ 1];
        }
        if !contour.is_empty() {
            contours.push(contour);
        }
    }
    contours
}

pub fn even_odd(contours: &[Contour], solver: Solver) -> Islands {
    contours.simplify_shape_custom(FillRule::EvenOdd, Default::default(), solver)
}

/// One pass over all the contours, which is far faster than adding them one by one.
pub fn union(contours: &[Contour], solver: Solver) -> Islands {
    contours.simplify_shape_custom(FillRule::NonZero, Default::default(), solver)
}

/// Its round joins are as fine as a 32-gon.
pub fn grown(islands: &Islands, distance: f32, math: MathMode) -> Islands {
    let join = LineJoin::Round(TAU / SIDES as f64);
    islands.outline(&OutlineStyle::new(distance.into()).line_join(join).math(math))
}

fn collider(islands: &Islands) -> Option<Polyline> {
    let mut vertices = Vec::new();
    let mut sides = Vec::new();
    for contour in islands.iter().flatten() {
        let base = vertices.len() as u32;
        let count = contour.len() as u32;
        sides.extend((0..count).map(|side| [base + side, base + (side + 1) % count]));
        vertices
            .extend(contour.iter().map(|&[x, y]| parry::vector(Vector::new(x as f32, y as f32))));
    }
    (!sides.is_empty()).then(|| Polyline::new(vertices, Some(sides)))
}

/// One polyline round all that the craters leave.
pub fn whole_outline(ground: &Ground) -> Polyline {
    let cutters: Vec<_> = ground.craters.iter().map(cutter).collect();
    collider(&cut(&block(Vector::zeros(), ground.size), &cutters)).expect("some ground is left")
}

struct Tile {
    islands: Islands,
    collider: Option<Polyline>,
}

impl Tile {
    fn new(islands: Islands) -> Self {
        Self { collider: collider(&islands), islands }
    }
}

pub struct Land {
    tiles: Tiles<Tile>,
}

impl Land {
    pub fn new(size: Vector, tile: f32) -> Self {
        Self { tiles: Tiles::new(size, tile, |corner, size| Tile::new(block(corner, size))) }
    }

    pub fn carve(&mut self, crater: &Crater) {
        let cutters = [cutter(crater)];
        self.tiles.under(crater, |tile| {
            if !tile.islands.is_empty() {
                *tile = Tile::new(cut(&tile.islands, &cutters));
            }
        });
    }

    /// Counts the collider's sides that pass to the right of the point.
    pub fn contains(&self, point: Vector) -> bool {
        let collider = self.tiles.at(point).and_then(|tile| tile.collider.as_ref());
        let crossings = collider.into_iter().flat_map(Polyline::segments).filter(|side| {
            let a = side.a - parry::vector(point);
            let b = side.b - parry::vector(point);
            (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > 0.0)
        });
        crossings.count() % 2 == 1
    }
}
