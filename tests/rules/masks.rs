//! Which bodies meet, by their layers and masks.

use carve2d::{Crowd, Error, Touches, prelude::*};

const HEROES: u32 = 1;
const GHOSTS: u32 = 2;
const WALLS: u32 = 4;

fn disc(x: f32, layers: u32) -> Body {
    Body::new(Circle::from_radius(1.0).unwrap())
        .with_position([x, 0.0])
        .unwrap()
        .with_layers(layers)
}

#[test]
fn two_bodies_meet_only_if_each_accepts_the_other() -> Result<(), Error> {
    let mut scene: Scene = Scene::new();
    let hero = scene.insert(disc(0.0, HEROES), ());
    let ghost = scene.insert(disc(1.0, GHOSTS).with_mask(GHOSTS), ());
    let mut touches = Touches::new();
    assert!(scene.pairs().is_empty() && touches.update(&scene).is_empty());
    assert_eq!(scene.met_by(hero)?.bodies_at([0.5, 0.0]), []);
    assert_eq!(scene.bodies_at([0.5, 0.0]), [hero, ghost]);

    let checksum = scene.checksum();
    let snapshot = scene.snapshot();
    scene.set_mask(ghost, HEROES)?;
    assert_ne!(scene.checksum(), checksum);
    assert_eq!((scene.pairs(), touches.update(&scene).len()), (vec![(hero, ghost)], 1));
    assert_eq!(scene.met_by(hero)?.bodies_at([0.5, 0.0]), [ghost]);

    scene.restore(&snapshot);
    assert_eq!((scene.mask_of(ghost), scene.pairs()), (Some(GHOSTS), vec![]));
    scene.remove(ghost);
    assert_eq!((scene.mask_of(ghost), scene.set_mask(ghost, 1)), (None, Err(Error::NoSuchBody)));
    Ok(())
}

#[test]
fn a_body_on_no_layer_meets_those_with_full_masks() {
    let mut scene: Scene = Scene::new();
    let first = scene.insert(disc(0.0, 0), ());
    let second = scene.insert(disc(1.0, HEROES), ());
    scene.insert(disc(-1.5, HEROES).with_mask(!GHOSTS), ());
    assert_eq!(scene.pairs(), [(first, second)]);
}

#[test]
fn a_member_of_a_crowd_passes_what_it_does_not_meet() -> Result<(), Error> {
    for (mask, passes) in [(u32::MAX, false), (!WALLS, true)] {
        let mut scene: Scene = Scene::new();
        scene.insert(Body::new(Segment::new([1.0, -9.0], [1.0, 9.0])?).with_layers(WALLS), ());
        let pushed = scene.insert(disc(0.0, HEROES).with_mask(mask), ());
        let pusher = scene.insert(disc(-1.0, HEROES), ());
        let ghost = scene.insert(disc(-0.5, HEROES).with_mask(0), ());
        let mut crowd = Crowd::new(HEROES).walls(WALLS);
        crowd.set_weight(pusher, f32::INFINITY)?;
        crowd.separate(&mut scene);
        assert_eq!(scene.position(pushed).unwrap().x > 0.5, passes);
        assert_eq!(scene.position(ghost), Some([-0.5, 0.0].into()));
    }
    Ok(())
}
