//! An artillery game, in plain arrays.

use crate::Outcome;
use carve2d::Mesh;
use carve2d::prelude::*;
use std::collections::HashMap;

fn area(mesh: Mesh) -> f32 {
    mesh.iter().map(|[a, b, c]| (b - a).perp(&(c - a)).abs() / 2.0).sum()
}

#[test]
fn shells_dig_the_hills_and_only_the_changed_chunks_are_redrawn() -> Outcome {
    let hills = (0..=80).map(|at| [at as f32 * 10.0, 200.0 + 60.0 * (at as f32 * 0.2).sin()]);
    let mut land = Terrain::new(Polygon::new(hills.chain([[800.0, 0.0], [0.0, 0.0]]))?)?;
    let mut meshes: HashMap<_, _> =
        land.chunks().map(|chunk| (chunk, area(land.triangles(chunk, 0.25)))).collect();
    let whole = land.boundary().area();
    let dt = 1.0 / 60.0;

    for power in 10..30 {
        let mut pos = [20.0, 300.0];
        let mut vel = [power as f32 * 7.0, 200.0];
        let flight = (0..600).find_map(|_| {
            vel[1] -= 200.0 * dt;
            let step = Ray::between(pos, [pos[0] + vel[0] * dt, pos[1] + vel[1] * dt]);
            pos = [pos[0] + vel[0] * dt, pos[1] + vel[1] * dt];
            land.cast(step.stop_inside())
        });
        let hit = flight.ok_or("the shell missed the land")?;
        let change = land.carve(Circle::new(hit.position, 50.0)?)?;
        assert!(change.chunks().count() <= 9);
        for chunk in change.chunks() {
            meshes.insert(chunk, area(land.triangles(chunk, 0.25)));
        }
        assert_eq!(land.nearest(hit.position).map(|wall| wall.distance >= 49.99), Some(true));
    }
    let drawn = meshes.values().sum::<f32>();
    let left = land.boundary();
    assert!(left.area() < whole - 30_000.0);
    assert!((drawn - left.area()).abs() < 0.25 * left.perimeter(), "{drawn}, {}", left.area());
    Ok(())
}
