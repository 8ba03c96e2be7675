//! i_overlay: polygons cut by 32-gons, and handed to parry as polylines to collide with.

use super::parry;
use crate::workloads::ground::{Crater, Ground};
use crate::workloads::{Vector, regular_polygon};
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::single::SingleFloatOverlay;
use parry2d::shape::Polyline;

pub const SIDES: usize = 32;
/// The side of a tile. Without tiles, each carve would redo the whole ground.
const TILE: f32 = 50.0;

type Contour = Vec<[f64; 2]>;
/// Islands, each an outline and then its holes.
type Islands = Vec<Vec<Contour>>;

fn contour(points: &[Vector]) -> Contour {
    points.iter().map(|point| point.cast().into()).collect()
}

fn block(corner: Vector, size: Vector) -> Islands {
    let offsets = [Vector::zeros(), Vector::new(size.x, 0.0), size, Vector::new(0.0, size.y)];
    vec![vec![contour(&offsets.map(|offset| corner + offset))]]
}

fn cutter(crater: &Crater) -> Contour {
    contour(&regular_polygon(SIDES, crater.center, crater.radius, 0.0))
}

fn cut(islands: &Islands, cutters: &[Contour]) -> Islands {
    islands.overlay(&cutters, OverlayRule::Difference, FillRule::NonZero)
}

fn collider(islands: &Islands) -> Option<Polyline> {
    let (mut vertices, mut sides) = (Vec::new(), Vec::new());
    for contour in islands.iter().flatten() {
        let (base, count) = (vertices.len() as u32, contour.len() as u32);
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

#[derive(Clone)]
struct Tile {
    islands: Islands,
    collider: Option<Polyline>,
}

impl Tile {
    fn cut(&mut self, cutters: &[Contour]) {
        self.islands = cut(&self.islands, cutters);
        self.collider = collider(&self.islands);
    }
}

#[derive(Clone)]
pub struct Tiles {
    tiles: Vec<Tile>,
    columns: usize,
    rows: usize,
}

impl Tiles {
    /// A ground whose sides are whole numbers of tiles, with some craters cut all at once.
    pub fn new(size: Vector, craters: &[Crater]) -> Self {
        let (columns, rows) = ((size.x / TILE) as usize, (size.y / TILE) as usize);
        let tile = |index| {
            let corner = Vector::new((index % columns) as f32, (index / columns) as f32) * TILE;
            Tile { islands: block(corner, Vector::repeat(TILE)), collider: None }
        };
        let mut this = Self { tiles: (0..columns * rows).map(tile).collect(), columns, rows };
        let mut cutters = vec![Vec::new(); this.tiles.len()];
        for crater in craters {
            this.within(crater.center, crater.radius)
                .for_each(|index| cutters[index].push(cutter(crater)));
        }
        this.tiles.iter_mut().zip(cutters).for_each(|(tile, cutters)| tile.cut(&cutters));
        this
    }

    /// The tiles that meet the square round a point.
    fn within(&self, center: Vector, half: f32) -> impl Iterator<Item = usize> + use<> {
        let range = |middle: f32, count: usize| {
            ((middle - half) / TILE) as usize..count.min(((middle + half) / TILE) as usize + 1)
        };
        let (across, columns) = (range(center.x, self.columns), self.columns);
        range(center.y, self.rows)
            .flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }

    pub fn carve(&mut self, crater: &Crater) {
        let cutters = [cutter(crater)];
        self.within(crater.center, crater.radius).for_each(|index| self.tiles[index].cut(&cutters));
    }

    /// Counts the colliders' sides that pass to the right of the point.
    pub fn contains(&self, point: Vector) -> bool {
        let colliders =
            self.within(point, 0.0).filter_map(|index| self.tiles[index].collider.as_ref());
        let crossings = colliders.flat_map(Polyline::segments).filter(|side| {
            let (a, b) = (side.a - parry::vector(point), side.b - parry::vector(point));
            (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > 0.0)
        });
        crossings.count() % 2 == 1
    }
}
