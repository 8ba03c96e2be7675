//! Files that 0.2.0 saved, and that need a migration.

use carve2d::prelude::*;

fn load(text: &str) -> Terrain {
    serde_json::from_str(text).unwrap()
}

/// Some near twins of one crater have left an end 33 tolerances off its circle.
#[test]
fn an_edge_off_its_circle_loads() {
    let mut land = load(include_str!("released/off_circle.json"));
    assert_eq!((land.edge_count(), land.boundary().area()), (14, 65520.66));
    assert_eq!(load(&serde_json::to_string(&land).unwrap()).checksum(), land.checksum());
    land.fill(Circle::new([100.0, 100.0], 40.0).unwrap()).unwrap();
    assert_eq!(land.edge_count(), 4);
}

/// Its side rises at 0.3701 radians, between the directions that `beyond` has had.
#[test]
fn an_endless_slope_keeps_its_solid_side() {
    let land = load(include_str!("released/slope.json"));
    for land in [load(&serde_json::to_string(&land).unwrap()), land] {
        let points = [[0.0, -5.0], [0.0, -0.5], [0.0, 5.0], [50.0, 0.0], [-50.0, 0.0]];
        assert_eq!(points.map(|point| land.contains(point)), [true, false, false, true, false]);
    }
}
