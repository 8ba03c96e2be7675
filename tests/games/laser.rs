//! A laser puzzle, in tuples.

use crate::Outcome;
use carve2d::prelude::*;
use std::f32::consts::FRAC_PI_4;

#[derive(Clone, Copy)]
enum Piece {
    Wall,
    Mirror,
    Splitter,
    Glass,
    Target(char),
}

/// The targets that the laser lights.
fn shine(scene: &Scene<Piece>) -> String {
    let mut beams = vec![Ray::new((0.0, 0.0), (1.0, 0.0))];
    let mut lit = String::new();
    while let Some(ray) = beams.pop() {
        let Some(hit) = scene.cast(ray) else { continue };
        match scene[hit.body] {
            Piece::Mirror => beams.push(hit.reflected()),
            Piece::Splitter => beams.extend([hit.reflected(), hit.passed()]),
            Piece::Glass if hit.inside => beams.extend(hit.refracted(1.5, 1.0)),
            Piece::Glass => beams.extend(hit.refracted(1.0, 1.5)),
            Piece::Target(name) => lit.push(name),
            Piece::Wall => {}
        }
    }
    lit
}

#[test]
fn turning_the_mirror_lights_the_second_target() -> Outcome {
    let mut scene = Scene::new();
    scene.insert(!Rect::from_size((40.0, 40.0))?, Piece::Wall);
    let pane = Body::new(Segment::new((-1.0, 0.0), (1.0, 0.0))?);
    scene.insert(pane.clone().with_pose(Pose::new((4.0, 0.0), FRAC_PI_4)?), Piece::Splitter);
    let mirror = scene.insert(pane.with_pose(Pose::new((8.0, 0.0), FRAC_PI_4)?), Piece::Mirror);
    scene.insert(Circle::new((4.0, 9.0), 0.1)?, Piece::Target('a'));
    // A plate 2 thick at 45° shifts the beam aside by 0.658.
    scene.insert(Rect::new((8.0, -5.0), (8.0, 2.0))?.with_angle(FRAC_PI_4)?, Piece::Glass);
    scene.insert(Circle::new((8.658, -12.0), 0.1)?, Piece::Target('b'));

    assert_eq!(shine(&scene), "a");
    scene.set_pose(mirror, Pose::new((8.0, 0.0), -FRAC_PI_4)?)?;
    assert_eq!(shine(&scene), "ba");
    Ok(())
}
