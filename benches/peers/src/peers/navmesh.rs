//! polyanya, with a mesh of its own for each connected region, merged until nothing changes and then baked.

use super::overlay::{Contour, Islands};
use glam::Vec2;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use polyanya::{Mesh, Triangulation};
use std::f64::consts::FRAC_PI_4;

/// The angle of a chord at a corner. Finer ones make the peer slower.
const STEP: f64 = FRAC_PI_4;

/// Where the centre of a disc can be. The margin keeps the chords from cutting into walls.
pub fn shrunk(open: &Islands, radius: f64) -> Islands {
    open.outline(&OutlineStyle::new(-radius / (STEP / 2.0).cos()).line_join(LineJoin::Round(STEP)))
}

pub fn mesh(region: &[Contour]) -> Mesh {
    let points = |contour: &Contour| {
        Vec::from_iter(contour.iter().map(|&[x, y]| Vec2::new(x as f32, y as f32)))
    };
    let mut triangulation = Triangulation::from_outer_edges(&points(&region[0]));
    triangulation.add_obstacles(region[1..].iter().map(points));
    let mut mesh = triangulation.as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}

/// The number of the region that a point is in.
pub fn region_at(regions: &Islands, [x, y]: [f32; 2]) -> Option<usize> {
    let [x, y] = [f64::from(x), f64::from(y)];
    let crossings = |contour: &Contour| {
        let sides = contour.iter().zip(contour.iter().cycle().skip(1));
        sides
            .filter(|(a, b)| {
                (a[1] > y) != (b[1] > y) && a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) > x
            })
            .count()
    };
    regions.iter().position(|region| region.iter().map(crossings).sum::<usize>() % 2 == 1)
}

pub fn length(mesh: &Mesh, from: [f32; 2], to: [f32; 2]) -> Option<f32> {
    mesh.path(Vec2::from(from), Vec2::from(to)).map(|path| path.length)
}
