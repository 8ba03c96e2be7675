//! A tank game's bullets and sight, in nalgebra.

use crate::Outcome;
use carve2d::nalgebra::{Point2, Vector2};
use carve2d::prelude::*;

const WALLS: u32 = 1;
const TANKS: u32 = 2;

#[test]
fn a_tank_drives_out_of_cover_sees_its_enemy_and_shoots_it() -> Outcome {
    let mut scene = Scene::new();
    scene.insert(Segment::new(Point2::new(10.0, -4.0), Point2::new(10.0, 4.0))?, "fence");
    let hull = Circle::from_radius(1.0)?;
    let tank = Body::new(hull).with_layers(TANKS);
    let mut eye = Point2::new(0.0, 0.0);
    let target = Point2::new(20.0, 0.0);
    let dt = 1.0 / 60.0;
    let shooter = scene.insert(tank.clone(), "us");
    scene.insert(tank.with_pose(Pose::new(target, 0.5)?), "them");

    let fire = |scene: &Scene<&'static str>, from: Point2<f32>| {
        let step = (target - from).normalize() * 200.0 * dt;
        let mut flight = (0..60).map(|frame| from + step * frame as f32);
        let others = scene.layers(WALLS | TANKS).except(shooter);
        flight.find_map(|pos| others.cast(Ray::between(pos, pos + step))).map(|hit| scene[hit.body])
    };
    assert_eq!(fire(&scene, eye), Some("fence"));

    let mut frames = 0;
    while !scene.layers(WALLS).is_clear(eye, target) {
        assert!(!scene.layers(WALLS).visibility(Sight::new(eye, 30.0)).contains(target));
        eye = scene.except(shooter).slide(&hull.into(), eye, Vector2::y() * 7.0, dt).position;
        scene.set_position(shooter, eye)?;
        frames += 1;
    }
    assert_eq!((frames, fire(&scene, eye)), (69, Some("them")));
    let turret = Sight::new(eye, 30.0).cone(target - eye, 0.3);
    assert!(scene.layers(WALLS).visibility(turret).contains(target));
    Ok(())
}

#[test]
fn a_shell_loses_power_in_each_plate_of_armour() -> Outcome {
    let hull = Rect::from_size([8.0, 4.0])? - Rect::from_size([6.5, 3.0])?;
    let mut damage = 100.0;
    let armour = 20.0;
    for span in hull.spans(Ray::new(Point2::new(-9.0, 0.0), Vector2::x())) {
        damage -= armour * span.length();
    }
    assert_eq!(damage, 70.0);
    Ok(())
}
