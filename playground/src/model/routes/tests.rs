//! The units, while made-up input digs and moves the doors.

use super::*;
use macroquad::rand::RandGenerator;

const MEDIUM: usize = 1;
const LARGE: usize = 2;

/// No time passes, so routes from before and after can be compared.
fn at(cursor: Vec2) -> Input {
    Input { cursor, reach: 12.0, ..Input::default() }
}

fn drag(routes: &mut Routes, from: Vec2, to: Vec2) {
    routes.update(&Input { press: true, primary: true, ..at(from) }).unwrap();
    routes.update(&Input { primary: true, ..at(to) }).unwrap();
    routes.update(&at(to)).unwrap();
}

fn wait(routes: &mut Routes, seconds: u16, rate: u16) {
    for _ in 0..seconds * rate {
        routes.update(&Input { time: 1.0 / f32::from(rate), ..at(Vec2::ZERO) }).unwrap();
    }
}

fn length(routes: &Routes, size: usize) -> f32 {
    routes.squads[size].units[0].route.as_ref().unwrap().length()
}

/// The height at which a unit's route passes from the left half to the right.
fn crossing(unit: &Unit) -> f32 {
    let route = unit.route.as_ref().unwrap();
    let mut points = (0..2000_u16).map(|distance| route.point_at(distance.into()));
    points.find(|point| point.x > 0.0).unwrap().y
}

#[test]
fn each_size_takes_its_own_way_and_arrives_in_slow_frames_and_quick_ones() {
    for rate in [20, 144] {
        let mut routes = Routes::new().unwrap();
        for (squad, way) in routes.squads.iter().zip([0.0..80.0, 200.0..240.0, -310.0..-230.0]) {
            assert!(squad.units.iter().all(|unit| way.contains(&crossing(unit))), "{way:?}");
        }
        // Long enough for the longest way, and too short for the shortest twice.
        wait(&mut routes, 18, rate);
        assert!(routes.squads.iter().flat_map(|squad| &squad.units).all(|unit| unit.arrivals == 1));
    }
}

#[test]
fn a_dug_tunnel_shortens_the_route_and_the_field() {
    let mut routes = Routes::new().unwrap();
    for _ in 0..LARGE {
        routes.update(&Input { cycle: true, ..at(Vec2::ZERO) }).unwrap();
    }
    let before = length(&routes, LARGE);
    drag(&mut routes, vec2(-170.0, -20.0), vec2(190.0, -20.0));
    let after = length(&routes, LARGE);
    assert!(after < before - 150.0, "{before} to {after}");
    let distance = routes.field.distance(routes.squads[LARGE].units[0].position).unwrap();
    assert!((distance - after).abs() < 0.01, "{distance} against {after}");
}

#[test]
fn a_shut_door_makes_a_detour() {
    let mut routes = Routes::new().unwrap();
    let before = length(&routes, MEDIUM);
    drag(&mut routes, caves::DOORS[0], vec2(20.0, 220.0));
    assert!(length(&routes, MEDIUM) > before + 300.0);
    assert!(crossing(&routes.squads[MEDIUM].units[0]) < -230.0);
}

#[test]
fn a_unit_with_no_way_waits_at_the_nearest_place_until_the_door_opens() {
    let mut routes = Routes::new().unwrap();
    let shut = vec2(-20.0, -270.0);
    drag(&mut routes, caves::DOORS[1], shut);
    let nearest: Vec2 = routes.squads[LARGE].units[0].route.as_ref().unwrap().end().to();
    wait(&mut routes, 15, 60);
    let unit = &routes.squads[LARGE].units[0];
    assert!(unit.is_cut_off && unit.position.distance(nearest) < 0.1, "{}", unit.position);
    drag(&mut routes, shut, caves::DOORS[1]);
    let seconds = length(&routes, LARGE) / unit::SPEED;
    wait(&mut routes, seconds as u16 + 1, 60);
    assert_eq!(routes.squads[LARGE].units[0].arrivals, 1);
}

#[test]
fn the_goal_is_dragged_without_digging() {
    let mut routes = Routes::new().unwrap();
    let rock = vec2(0.0, -100.0);
    drag(&mut routes, caves::GOAL, rock);
    assert!(routes.goal == rock && routes.scene.contains(rock) && routes.samples.is_empty());
    assert!(routes.squads.iter().flat_map(|squad| &squad.units).all(|unit| unit.is_cut_off));
}

#[test]
fn scribbling_leaves_every_unit_a_route_that_it_can_follow() {
    let mut routes = Routes::new().unwrap();
    let random = RandGenerator::new();
    let point = || Frame::BUILT_IN.at(random.gen_range(-0.5, 0.5), random.gen_range(-0.5, 0.5));
    let mut input = at(Vec2::ZERO);
    for frame in 0..450 {
        if frame % 15 == 0 {
            let primary = random.gen_range(0, 2) == 0;
            input = Input { primary, secondary: !primary, time: 1.0 / 30.0, ..at(point()) };
        }
        input.cursor += point() / 25.0;
        routes.update(&input).unwrap();
        for unit in routes.squads.iter().flat_map(|squad| &squad.units) {
            let Some(route) = &unit.route else {
                panic!("none at {} in frame {frame}", unit.position)
            };
            let target: Vec2 = route.point_at(unit::SPEED * input.time).to();
            let miss = unit.position.distance(target);
            // A stride is a chord, so on an arc it grazes the wall and is turned a little.
            assert!(miss < 0.5 || unit.position == unit.home, "{miss} in frame {frame}");
        }
    }
}
