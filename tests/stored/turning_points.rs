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
