//! The parts of the pinball table that stand still.

use crate::model::{Figure, Frame};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

pub const SOLIDS: u32 = 1;
pub const SENSORS: u32 = 2;
pub const BALLS: u32 = 4;

/// The playfield reaches this far to each side of x = 0. The plunger's lane is to its right.
pub const HALF_WIDTH: f32 = 210.0;
pub const LANE_X: f32 = 230.0;
/// The right flipper's. The left one is its mirror image.
pub const PIVOT: Vec2 = vec2(78.0, -262.0);
pub const BUMPER_RADIUS: f32 = 25.0;
pub const ROLLOVER_RADIUS: f32 = 8.0;

const DOME_CENTER: Vec2 = vec2(16.0, 112.0);
const DOME_RADIUS: f32 = 226.0;
pub const BOTTOM: f32 = -346.0;
const RAIL_RADIUS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Wall,
    /// Lets the ball out of the plunger's lane, but not back in.
    Gate,
    Bumper,
    Slingshot,
    Flipper,
    Plunger,
    Rollover,
    Drain,
    Ball,
}

pub struct Part {
    pub kind: Kind,
    /// In the body's own space.
    pub figure: Figure,
    /// 1 when the ball strikes it, and fading to 0.
    pub flash: f32,
    /// Whether it is a rollover that the ball has crossed.
    pub is_lit: bool,
}

pub type Table = Scene<Part>;

pub fn add(
    table: &mut Table,
    kind: Kind,
    shape: impl Into<Shape>,
    at: Vec2,
) -> Result<BodyId, Error> {
    let shape: Shape = shape.into();
    let layers: u32 = match kind {
        Kind::Rollover | Kind::Drain => SENSORS,
        Kind::Ball => BALLS,
        _ => SOLIDS,
    };
    let figure: Figure = Figure::of(&shape, Frame::BUILT_IN)?;
    let body: Body = Body::new(shape).with_layers(layers).with_position(at)?;
    Ok(table.insert(body, Part { kind, figure, flash: 0.0, is_lit: false }))
}

/// The outside of the table, with a round top.
pub fn cabinet() -> Result<Shape, Error> {
    let radius: f32 = DOME_RADIUS + 14.0;
    let corner: Vec2 = vec2(DOME_CENTER.x - radius, BOTTOM - 8.0);
    Ok(Circle::new(DOME_CENTER, radius)?
        | Rect::from_corners(corner, DOME_CENTER + Vec2::X * radius)?)
}

pub fn build() -> Result<Table, Error> {
    let mut table: Table = Scene::new();
    add(&mut table, Kind::Wall, walls()?, Vec2::ZERO)?;
    add(&mut table, Kind::Gate, Segment::new([210.0, 112.0], [240.0, 140.0])?, Vec2::ZERO)?;
    add(&mut table, Kind::Drain, Rect::from_size([90.0, 4.0])?, vec2(0.0, BOTTOM))?;
    for at in [vec2(-64.0, 150.0), vec2(64.0, 150.0), vec2(0.0, 66.0)] {
        add(&mut table, Kind::Bumper, Circle::from_radius(BUMPER_RADIUS)?, at)?;
    }
    let band: Shape = Capsule::new([130.0, -124.0], [99.0, -192.0], 3.5)?.into();
    for band in [band.mirrored(), band] {
        add(&mut table, Kind::Slingshot, band, Vec2::ZERO)?;
    }
    let top_lanes: [Vec2; 3] = [-44.0, 0.0, 44.0].map(|x| vec2(x, 246.0));
    let inlanes: [Vec2; 2] = [-158.0, 158.0].map(|x| vec2(x, -145.0));
    let arch: [Vec2; 5] = [-0.8, -0.4, 0.0, 0.4, 0.8]
        .map(|angle| vec2(0.0, -150.0) + Vec2::from_angle(angle).perp() * 115.0);
    for at in top_lanes.into_iter().chain(inlanes).chain(arch) {
        add(&mut table, Kind::Rollover, Circle::from_radius(ROLLOVER_RADIUS)?, at)?;
    }
    Ok(table)
}

fn walls() -> Result<Shape, Error> {
    let funnel: Polygon = Polygon::new([
        [-HALF_WIDTH, DOME_CENTER.y],
        [-HALF_WIDTH, -245.0],
        [-40.0, BOTTOM],
        [40.0, BOTTOM],
        [HALF_WIDTH, -245.0],
        [HALF_WIDTH, DOME_CENTER.y],
    ])?;
    let lane: Rect = Rect::from_corners([LANE_X - 12.0, BOTTOM], [LANE_X + 12.0, DOME_CENTER.y])?;
    let dome: Shape =
        Circle::new(DOME_CENTER, DOME_RADIUS)? & HalfPlane::new(DOME_CENTER, -Vec2::Y)?;
    let side: Shape = right_side()?;
    Ok((cabinet()? - (dome | funnel | lane)) | side.mirrored() | side)
}

/// The walls that the left side has too, as their mirror image.
fn right_side() -> Result<Shape, Error> {
    let rail = |a: [f32; 2], b: [f32; 2]| Capsule::new(a, b, RAIL_RADIUS);
    // It ends flush with the top of the flipper, so that the ball rolls on with no bump.
    let inlane: Shape = rail([176.0, -112.0], [176.0, -194.0])?
        | rail([176.0, -194.0], (PIVOT + vec2(-3.2, 5.4)).into())?;
    let slingshot: Polygon = Polygon::new([[138.0, -114.0], [138.0, -176.0], [99.0, -200.0]])?;
    let slingshot: Shape = Mover::try_from(slingshot)?.rounded(5.0)?.shape_at(Vec2::ZERO)?;
    // It turns a ball that comes down the wall away from the outlane.
    let shoulder: Polygon =
        Polygon::new([[HALF_WIDTH + 2.0, 46.0], [168.0, -8.0], [HALF_WIDTH + 2.0, -56.0]])?;
    let top_lanes: Shape =
        rail([22.0, 230.0], [22.0, 264.0])? | rail([66.0, 230.0], [66.0, 264.0])?;
    Ok(inlane | slingshot | shoulder | top_lanes | Circle::new([122.0, 56.0], 7.0)?)
}
