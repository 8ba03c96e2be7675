//! cavalier_contours: true arcs, and no index for rays.
//!
//! Its booleans take two simple loops, so the islands and their holes are kept track of here.

use super::tiles::Tiles;
use crate::workloads::{Vector, ground::Crater};
use cavalier_contours::core::math::Vector2;
use cavalier_contours::polyline::{
    BooleanOp, BooleanResultInfo, BooleanResultPline, PlineSource, PlineSourceMut, Polyline,
};
use cavalier_contours::shape_algorithms::{Shape, ShapeOffsetOptions};
use cavalier_contours::static_aabb2d_index::AABB;

/// The sides of a tile at which it is fastest.
pub const TILES: [f32; 3] = [20.0, 25.0, 50.0];

/// A closed polyline, with the box that lets most booleans be skipped.
#[derive(Clone)]
struct Ring {
    line: Polyline,
    bounds: AABB,
}

/// What a boolean gives.
struct Combined {
    outlines: Vec<Ring>,
    holes: Vec<Ring>,
    relation: BooleanResultInfo,
}

impl Ring {
    fn new(line: Polyline) -> Self {
        Self { bounds: line.extents().expect("a ring has vertices"), line }
    }

    /// A bulge of 0 joins the points by straight lines, and one of 1 by half circles.
    fn through(points: &[[f64; 2]], bulge: f64) -> Self {
        let mut line = Polyline::new_closed();
        for &[x, y] in points {
            line.add(x, y, bulge);
        }
        Self::new(line)
    }

    fn is_near(&self, other: &Self) -> bool {
        self.bounds.overlaps_aabb(&other.bounds)
    }

    fn encloses(&self, point: Vector2) -> bool {
        self.bounds.contains(point.x, point.y, point.x, point.y)
            && self.line.winding_number(point) != 0
    }

    fn combine(&self, operation: BooleanOp, other: &Self) -> Combined {
        let rings = |lines: Vec<BooleanResultPline<Polyline>>| {
            lines.into_iter().map(|it| Self::new(it.pline)).collect()
        };
        let result = self.line.boolean(&other.line, operation);
        Combined {
            outlines: rings(result.pos_plines),
            holes: rings(result.neg_plines),
            relation: result.result_info,
        }
    }
}

fn clip(rings: &[Ring], operation: BooleanOp, by: &Ring) -> Vec<Ring> {
    rings.iter().flat_map(|ring| ring.combine(operation, by).outlines).collect()
}

/// A crater joined with the holes that it breaks into, and the ground that they surround.
struct Cavity {
    rim: Ring,
    surrounded: Vec<Ring>,
}

struct Island {
    shore: Ring,
    holes: Vec<Ring>,
}

impl Island {
    /// Takes out the holes that a crater meets. `None` if it lies wholly in one.
    fn open(&mut self, crater: &Ring) -> Option<Cavity> {
        let mut cavity = Cavity { rim: crater.clone(), surrounded: Vec::new() };
        let mut has_grown = false;
        for index in (0..self.holes.len()).rev() {
            if !self.holes[index].is_near(crater) {
                continue;
            }
            let mut joined = self.holes[index].combine(BooleanOp::Or, crater);
            match joined.relation {
                BooleanResultInfo::Pline2InsidePline1 => return None,
                BooleanResultInfo::Disjoint => continue,
                _ => {}
            }
            let hole = self.holes.swap_remove(index);
            if std::mem::replace(&mut has_grown, true) {
                joined = hole.combine(BooleanOp::Or, &cavity.rim);
            }
            cavity.surrounded = clip(&cavity.surrounded, BooleanOp::Not, &hole);
            cavity.surrounded.append(&mut joined.holes);
            cavity.rim = joined.outlines.pop().unwrap_or(cavity.rim);
        }
        Some(cavity)
    }

    /// Adds what a crater leaves of this island to a list.
    fn carve(mut self, crater: &Ring, islands: &mut Vec<Self>) {
        let Some(Cavity { rim, surrounded }) = self.open(crater) else { return islands.push(self) };
        let mut rest = self.shore.combine(BooleanOp::Not, &rim);
        match rest.relation {
            BooleanResultInfo::Disjoint => islands.push(self),
            BooleanResultInfo::Pline2InsidePline1 => {
                islands.extend(
                    surrounded.into_iter().map(|shore| Self::claim(shore, &mut self.holes)),
                );
                self.holes.push(rim);
                islands.push(self);
            }
            _ => {
                rest.outlines.extend(clip(&surrounded, BooleanOp::And, &self.shore));
                // The most detailed part inherits the holes that no other claims, untested.
                rest.outlines.sort_by_key(|outline| outline.line.vertex_count());
                let Some(shore) = rest.outlines.pop() else { return };
                islands.extend(
                    rest.outlines.into_iter().map(|shore| Self::claim(shore, &mut self.holes)),
                );
                islands.push(Self { shore, holes: self.holes });
            }
        }
    }

    /// An island that takes the holes within its shore.
    fn claim(shore: Ring, holes: &mut Vec<Ring>) -> Self {
        let holes = holes.extract_if(.., |hole| shore.encloses(hole.line.at(0).pos())).collect();
        Self { shore, holes }
    }
}

pub struct Land {
    tiles: Tiles<Vec<Island>>,
}

impl Land {
    pub fn new(size: Vector, tile: f32) -> Self {
        let block = |corner: Vector, size: Vector| {
            let [[left, bottom], [right, top]] = [corner, corner + size].map(|it| it.cast().into());
            let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
            vec![Island { shore: Ring::through(&corners, 0.0), holes: Vec::new() }]
        };
        Self { tiles: Tiles::new(size, tile, block) }
    }

    pub fn carve(&mut self, crater: &Crater) {
        let ([x, y], radius): ([f64; 2], f64) = (crater.center.cast().into(), crater.radius.into());
        let rim = Ring::through(&[[x - radius, y], [x + radius, y]], 1.0);
        self.tiles.under(crater, |islands| {
            // Backwards, so that the parts added at the end are not carved again.
            for index in (0..islands.len()).rev() {
                if islands[index].shore.is_near(&rim) {
                    islands.swap_remove(index).carve(&rim, islands);
                }
            }
        });
    }

    pub fn contains(&self, point: Vector) -> bool {
        let islands = self.tiles.at(point).into_iter().flatten();
        let point = Vector2::new(point.x.into(), point.y.into());
        let mut around = islands.filter(|island| island.shore.encloses(point));
        around.any(|island| !island.holes.iter().any(|hole| hole.encloses(point)))
    }
}

pub type Loops = Shape<f64>;

/// Indexed loops. Outlines must run counter-clockwise, and holes clockwise.
pub fn shape<'a>(loops: impl Iterator<Item = &'a Vec<[f64; 2]>>) -> Loops {
    Shape::from_plines(loops.map(|points| Ring::through(points, 0.0).line))
}

pub fn grown(shape: &Loops, distance: f32) -> Loops {
    // A positive offset is to the left, so into the solid.
    shape.parallel_offset((-distance).into(), &ShapeOffsetOptions::new())
}

/// The area of a shape, and which points are in it.
pub fn measure(shape: &Loops, points: impl Iterator<Item = Vector>) -> (f64, Vec<bool>) {
    let loops = shape.ccw_plines.iter().chain(&shape.cw_plines);
    let rings: Vec<_> = loops.map(|it| Ring::new(it.polyline.clone())).collect();
    let contains = |point: Vector| {
        let point = Vector2::new(point.x.into(), point.y.into());
        rings.iter().filter(|ring| ring.encloses(point)).count() % 2 == 1
    };
    (rings.iter().map(|ring| ring.line.area()).sum(), points.map(contains).collect())
}
