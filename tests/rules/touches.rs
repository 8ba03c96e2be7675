//! Pairs, and the events of their beginning and ending.

use carve2d::prelude::*;
use carve2d::{Pairs, Touch, Touches};

const HERO: u32 = 1;
const COINS: u32 = 2;
const WALLS: u32 = 4;

fn disc(center: [f32; 2], radius: f32, layers: u32) -> Body {
    Body::new(Circle::from_radius(radius).unwrap())
        .with_position(center)
        .unwrap()
        .with_layers(layers)
}

fn began(events: &[Touch]) -> usize {
    events.iter().filter(|it| matches!(it, Touch::Began(..))).count()
}

#[test]
fn removing_a_body_ends_its_pairs_and_a_reused_slot_is_new() {
    let mut scene = Scene::new();
    let mut touches = Touches::between(HERO, COINS);
    let [coin, hero] = [COINS, HERO].map(|layers| scene.insert(disc([0.0; 2], 1.0, layers), ()));
    for &event in touches.update(&scene.layers(HERO | COINS)) {
        assert_eq!(event, Touch::Began(hero, coin));
        scene.remove(coin);
    }
    let next = scene.insert(disc([0.0; 2], 1.0, COINS), ());
    assert_eq!(touches.update(&scene), [Touch::Ended(hero, coin), Touch::Began(hero, next)]);
    scene.set_layers(next, WALLS).unwrap();
    assert_eq!(touches.update(&scene), [Touch::Ended(hero, next)]);
}

#[test]
fn nothing_flickers_while_a_mover_slides_on_a_slope() {
    for center in [[0.0_f32, 0.0], [40_000.0, -30_000.0]] {
        for shape in [
            Shape::from(Circle::from_radius(8.0).unwrap()),
            Rect::from_size([16.0; 2]).unwrap().into(),
        ] {
            let mut scene: Scene = Scene::new();
            let slope = Rect::new(center, [4000.0, 20.0]).unwrap().with_angle(0.1).unwrap();
            scene.insert(Body::new(slope).with_layers(WALLS), ());
            let mover = match shape.contains([7.9, 7.9]) {
                true => Mover::from(Rect::from_size([16.0; 2]).unwrap()),
                false => Circle::from_radius(8.0).unwrap().into(),
            };
            let id = scene.insert(shape, ());
            let mut position = [center[0], center[1] + 40.0];
            let mut touches = Touches::new();
            let mut events = 0;
            for frame in 0..3000 {
                let velocity = [(frame / 100 % 3 - 1) as f32 * 20.0, -300.0];
                position =
                    scene.layers(WALLS).slide(&mover, position, velocity, 1.0 / 60.0).position.to();
                scene.set_position(id, position).unwrap();
                events += touches.update(&scene).len();
            }
            assert_eq!((events, touches.pairs().len()), (1, 1));
        }
    }
}

#[test]
fn a_bullet_reports_every_coin_that_it_crosses() {
    let mut scene: Scene = (1..=500).map(|at| (disc([at as f32, 0.0], 0.1, COINS), ())).collect();
    let bullet = scene.insert(disc([0.0; 2], 0.05, HERO), ());
    let mut touches = Touches::new().continuous(HERO);
    assert_eq!(touches.update(&scene), []);
    scene.set_position(bullet, [600.0, 0.0]).unwrap();
    assert_eq!((began(touches.update(&scene)), touches.pairs().len()), (500, 0));
    scene.teleport(bullet, Pose::IDENTITY).unwrap();
    assert_eq!(touches.update(&scene), []);

    let passed = scene
        .layers(COINS)
        .advance(&Mover::point(), [0.0; 2], [600.0, 0.0], 1.0, |_| Response::Pass);
    assert_eq!(passed.contacts().len(), 500);
}

#[test]
fn a_dash_over_a_hill_catches_the_coins_on_it() {
    let hill = Polygon::new([
        [-50.0, -9.0],
        [-50.0, 0.0],
        [0.0, 0.0],
        [100.0, 60.0],
        [200.0, 0.0],
        [400.0, 0.0],
        [400.0, -9.0],
    ])
    .unwrap();
    let place = |at: u8| [10.0 * f32::from(at), 66.0 - 6.0 * f32::from(at.abs_diff(10))];
    let mut scene: Scene = (1..=20).map(|at| (disc(place(at), 1.0, COINS), ())).collect();
    scene.insert(Body::new(hill).with_layers(WALLS), ());
    let id = scene.insert(disc([-20.0, 5.0], 5.0, HERO), ());
    let mut touches = Touches::between(HERO, COINS);
    let mut hero = Walker::new(Circle::from_radius(5.0).unwrap()).snap(4.0);
    let start = hero.walk(&scene.layers(WALLS), [-20.0, 5.0], [0.0, -9.0], 0.1).position;
    let walked = hero.walk(&scene.layers(WALLS), start, [3000.0, -9.0], 0.1);
    scene.set_position(id, walked.position).unwrap();
    touches.add_waypoints(id, walked.waypoints());
    assert_eq!(began(touches.update(&scene)), 20);
    assert_eq!(scene.layers(COINS).bodies_along(hero.mover(), walked.waypoints()).len(), 20);
}

#[test]
fn the_path_round_a_hollow_follows_the_arc() {
    let ring = Circle::from_radius(101.0_f32).unwrap().complement();
    let ball = Mover::from(Circle::from_radius(1.0).unwrap());
    let path: Vec<_> =
        ring.bounce(&ball, [0.0, -100.0], [500.0, 0.0], 1.0, 1.0).waypoints().collect();
    let length: f32 = path.windows(2).map(|leg| (leg[1] - leg[0]).norm()).sum();
    assert!((499.0..500.01).contains(&length), "{length}");
    assert!(path.windows(2).all(|leg| (leg[0].coords + leg[1].coords).norm() / 2.0 > 99.9));
}

#[test]
fn a_bad_margin_is_refused() {
    for margin in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(Pairs::new().within(margin).is_err() && Touches::new().within(margin).is_err());
    }
}

#[test]
fn pairs_follow_a_scene_that_is_put_back_to_a_clone() {
    let mut scene: Scene = Scene::new();
    let [a, b] = [(); 2].map(|()| scene.insert(disc([0.0; 2], 1.0, HERO), ()));
    let mut pairs = Pairs::new();
    let saved = scene.clone();
    scene.set_position(b, [9.0, 0.0]).unwrap();
    assert_eq!(pairs.update(&scene), []);
    scene = saved;
    assert_eq!(pairs.update(&scene), [(a, b)]);
}
