//! Loops, drawn by a made-up pointer.

use super::*;
use crate::model::Stage;
use carve2d::prelude::*;
use macroquad::rand::RandGenerator;
use std::f32::consts::PI;

const SQUARE: [Vec2; 4] = [Vec2::ZERO, vec2(100.0, 0.0), vec2(100.0, 100.0), vec2(0.0, 100.0)];

fn at(cursor: Vec2) -> Input {
    Input { cursor, reach: 1.0, ..Input::default() }
}

fn drag(outlines: &mut Outlines, points: &[Vec2]) {
    for (index, &point) in points.iter().enumerate() {
        outlines.update(&Input { press: index == 0, primary: true, ..at(point) });
    }
    outlines.update(&at(Vec2::ZERO));
}

fn slide(outlines: &mut Outlines, distance: f32) {
    let knob: Vec2 = outlines.knob();
    drag(outlines, &[knob, vec2(SLIDER[1].x * distance / FURTHEST, 0.0)]);
}

fn layers(outlines: &Outlines) -> [&Layer; 2] {
    [&outlines.fill, outlines.offset.as_ref().unwrap()].map(|layer| {
        layer.as_ref().unwrap_or_else(|error| panic!("{error} for {:?}", outlines.points))
    })
}

#[test]
fn the_rule_decides_the_middle_of_the_first_loop() {
    let mut outlines = Outlines::new();
    for (is_solid, islands) in [(false, 5), (true, 1), (false, 5)] {
        assert_eq!(layers(&outlines).map(|it| it.shape.contains(Vec2::ZERO)), [is_solid; 2]);
        assert_eq!(layers(&outlines)[0].islands, islands);
        outlines.update(&Input { toggle: true, ..at(Vec2::ZERO) });
    }
}

#[test]
fn a_drawn_square_grows_with_each_join_and_shrinks_to_nothing() {
    let mut outlines = Outlines::new();
    drag(&mut outlines, &SQUARE);
    slide(&mut outlines, 10.0);
    for corners in [100.0 * PI, 200.0, 400.0] {
        let area: f32 = layers(&outlines)[1].area;
        assert!((area - 14_000.0 - corners).abs() < 0.01, "{area} for {:?}", outlines.join);
        outlines.update(&Input { cycle: true, ..at(Vec2::ZERO) });
    }
    outlines.update(&Input { grow: -20.0 / KEY_SPEED, ..at(Vec2::ZERO) });
    assert_eq!(layers(&outlines).map(|it| it.area.round()), [10_000.0, 6400.0]);
    slide(&mut outlines, -500.0);
    assert_eq!((outlines.distance, layers(&outlines)[1].area), (-FURTHEST, 0.0));
}

#[test]
fn the_round_offset_of_a_scribble_keeps_its_distance() {
    let mut outlines = Outlines::new();
    let random = RandGenerator::new();
    let within = |size: f32| vec2(random.gen_range(-size, size), random.gen_range(-size, size));
    for _ in 0..20 {
        let mut pen = Vec2::ZERO;
        let stride = |_| {
            pen += within(50.0).round();
            pen
        };
        drag(&mut outlines, &(0..60).map(stride).collect::<Vec<Vec2>>());
        outlines.update(&Input { toggle: true, ..at(Vec2::ZERO) });
        for distance in [-12.0, -2.0, 3.0, 40.0] {
            slide(&mut outlines, distance);
            let [fill, offset] = layers(&outlines);
            for point in (0..200).map(|_| within(200.0)) {
                let gap = |&[a, b]: &[Vec2; 2]| {
                    let share: f32 = (point - a).dot(b - a) / a.distance_squared(b);
                    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
                };
                let gap: f32 = fill.figure.lines.iter().map(gap).fold(f32::INFINITY, f32::min);
                let beyond: f32 = if fill.shape.contains(point) { -gap } else { gap } - distance;
                assert!(beyond.abs() < 0.01 || offset.shape.contains(point) == (beyond < 0.0));
            }
        }
    }
}

#[test]
fn an_error_replaces_the_picture_until_another_loop_is_drawn() {
    let mut outlines = Outlines::new();
    drag(&mut outlines, &[Vec2::ZERO, Vec2::X, vec2(0.0, f32::INFINITY)]);
    assert!(matches!(outlines.fill, Err(Error::NotFinite { .. })) && outlines.offset.is_none());
    drag(&mut outlines, &SQUARE);
    let printed: String = serde_json::to_string(&outlines.request()).unwrap();
    assert!(Stage::parse(&printed).unwrap().solid.contains([-20.0, 50.0]));
}
