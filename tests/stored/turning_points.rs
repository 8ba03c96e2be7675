//! Edits that cross a circle just where it turns back along the sweep.

use carve2d::prelude::*;

fn load(text: &str) -> Terrain {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_box_whose_corner_is_on_a_crater_is_carved() {
    let mut land = load(include_str!("turning_points/corner.json"));
    land.carve(Rect::new([254.0, 167.0], [10.0, 8.0]).unwrap()).unwrap();
    assert_eq!(land.tag_at([254.0, 167.0]), None);
}

#[test]
fn a_fill_across_twin_borders_still_loads() {
    let mut land = load(include_str!("turning_points/twins.json"));
    let brush = Capsule::new([97.17534, 146.34056], [97.844894, 153.91429], 5.5686164).unwrap();
    land.fill(brush.tagged(Tag(1))).unwrap();
    assert_eq!(load(&serde_json::to_string(&land).unwrap()).checksum(), land.checksum());
}

/// Saved by 0.2.0 after some near twins of one crater, which left an end 33 tolerances off its circle.
#[test]
fn a_released_file_with_an_edge_off_its_circle_loads() {
    let mut land = load(include_str!("turning_points/off_circle.json"));
    assert_eq!((land.edge_count(), land.boundary().area()), (14, 65520.66));
    assert_eq!(load(&serde_json::to_string(&land).unwrap()).checksum(), land.checksum());
    land.fill(Circle::new([100.0, 100.0], 40.0).unwrap()).unwrap();
    assert_eq!(land.edge_count(), 4);
}
