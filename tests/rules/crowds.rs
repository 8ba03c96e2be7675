//! A crowd that is kept between frames: weights, rounds and piles.

use crate::common::Rng;
use carve2d::{Crowd, Error, prelude::*};

const UNITS: u32 = 1;
const WALLS: u32 = 2;

fn unit(kind: usize, size: f32, at: [f32; 2]) -> Body {
    let body = match kind {
        0 => Body::new(Circle::from_radius(size).unwrap()),
        1 => Body::new(Rect::from_half_size([size, 0.7 * size]).unwrap()),
        2 => Body::new(Rect::from_half_size([size, 0.7 * size]).unwrap().with_angle(0.5).unwrap()),
        3 => Body::new(Capsule::new([-0.5 * size, 0.0], [0.5 * size, 0.0], 0.5 * size).unwrap()),
        _ => Body::new(Polygon::new([[-size, -size], [size, -size], [0.0, size]]).unwrap()),
    };
    body.with_position(at).unwrap()
}

#[test]
fn each_gives_way_in_proportion_to_the_weight_of_the_other() -> Result<(), Error> {
    for kind in [0, 1] {
        let mut scene: Scene = Scene::new();
        let light = scene.insert(unit(kind, 1.0, [0.0, 0.0]), ());
        let heavy = scene.insert(unit(kind, 1.0, [1.6, 0.0]), ());
        let mut crowd = Crowd::new(UNITS).rounds(1);
        crowd.set_weight(heavy, 3.0)?;
        approx::assert_relative_eq!(crowd.separate(&mut scene), 0.4, epsilon = 1e-6);
        let [left, right] = [light, heavy].map(|id| scene.position(id).unwrap().x);
        approx::assert_relative_eq!(-left, 3.0 * (right - 1.6), epsilon = 1e-5);
        assert_eq!(crowd.separate(&mut scene), 0.0);
    }
    Ok(())
}

#[test]
fn a_weight_is_checked_and_does_not_outlive_its_body() {
    let mut scene: Scene = Scene::new();
    let old = scene.insert(unit(0, 1.0, [0.0, 0.0]), ());
    let mut crowd = Crowd::new(UNITS);
    for bad in [0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
        assert!(crowd.set_weight(old, bad).is_err());
    }
    crowd.set_weight(old, f32::INFINITY).unwrap();
    scene.remove(old);
    let new = scene.insert(unit(0, 1.0, [0.0, 0.0]), ());
    scene.insert(unit(0, 1.0, [1.0, 0.0]), ());
    crowd.separate(&mut scene);
    assert!(crowd.weight(new) == 1.0 && scene.position(new).unwrap().x < -0.4);
}

#[test]
fn with_no_rounds_it_only_measures() {
    let mut scene: Scene = [0.0, 1.5].map(|x| (unit(0, 1.0, [x, 0.0]), ())).into_iter().collect();
    let checksum = scene.checksum();
    assert_eq!(Crowd::new(UNITS).rounds(0).separate(&mut scene), 0.5);
    assert_eq!(scene.checksum(), checksum);
}

#[test]
fn a_pile_on_one_point_spreads_and_comes_to_rest() {
    for kind in 0..5 {
        let mut scene: Scene = (0..300).map(|_| (unit(kind, 0.5, [100.0, 100.0]), ())).collect();
        let mut crowd = Crowd::new(UNITS);
        let frames = (0..200).position(|_| crowd.separate(&mut scene) == 0.0);
        assert!(frames.is_some() && scene.pairs().is_empty(), "kind {kind}");
    }
}

#[test]
fn nobody_is_squeezed_through_a_thin_wall() -> Result<(), Error> {
    for (seed, center) in [(1, 0.0), (2, 3000.0)] {
        let mut rng = Rng(seed);
        let mut scene: Scene = Scene::new();
        let corners =
            [[-6.0, -5.0], [6.0, -6.0], [5.0, 6.0], [-6.0, 6.0]].map(|it| it.map(|x| x + center));
        for at in 0..4 {
            let wall = Segment::new(corners[at], corners[(at + 1) % 4])?;
            scene.insert(Body::new(wall).with_layers(WALLS), ());
        }
        // They need about twice the room that there is.
        let mut crowd = Crowd::new(UNITS).walls(WALLS).rounds(2);
        let mut ids = Vec::new();
        for at in 0..200 {
            let place = [0; 2].map(|_| center + rng.range(-2.0, 2.0) as f32);
            ids.push(scene.insert(unit(at % 5, rng.range(0.1, 1.1) as f32, place), ()));
            crowd.set_weight(ids[at], rng.pick(&[0.01, 1.0, 100.0]))?;
        }
        let room = Polygon::new(corners)?;
        for frame in 0..100 {
            assert!(crowd.separate(&mut scene) > 0.0);
            assert_eq!(scene.pairs_between(UNITS, WALLS), [], "frame {frame}");
            assert!(ids.iter().all(|&id| room.contains(scene.position(id).unwrap())));
        }
    }
    Ok(())
}

#[test]
fn a_kept_crowd_does_what_a_new_one_does_in_a_restored_scene() {
    let mut rng = Rng(3);
    let place = |rng: &mut Rng| [0; 2].map(|_| rng.range(0.0, 1.0).powi(3) as f32 * 30.0);
    let mut scene: Scene = (0..600).map(|at| (unit(at % 3, 0.5, place(&mut rng)), ())).collect();
    let mut crowd = Crowd::new(UNITS).rounds(2);
    for _ in 0..40 {
        let mut copy = Scene::new();
        copy.restore(&scene.snapshot());
        assert_eq!(crowd.separate(&mut scene), Crowd::new(UNITS).rounds(2).separate(&mut copy));
        assert_eq!(scene.checksum(), copy.checksum());
    }
}
