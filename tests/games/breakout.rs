//! Breakout, in macroquad's glam 0.27, with y down.

use crate::Outcome;
use carve2d::prelude::*;
use glam_027::{Vec2, vec2};

#[derive(PartialEq)]
enum Kind {
    Wall,
    Paddle,
    Coin,
    Brick,
}

#[test]
fn the_ball_breaks_every_brick_and_keeps_its_speed() -> Outcome {
    let mut scene = Scene::new();
    scene.insert(!Rect::from_corners(Vec2::ZERO, vec2(320.0, 240.0))?, Kind::Wall);
    let paddle = scene.insert(Rect::from_size(vec2(60.0, 8.0))?, Kind::Paddle);
    scene.insert(Circle::new(vec2(160.0, 120.0), 10.0)?, Kind::Coin);
    for at in 0..30 {
        let center = vec2((at % 10) as f32 * 32.0 + 16.0, (at / 10) as f32 * 12.0 + 40.0);
        scene.insert(Rect::new(center, vec2(32.0, 12.0))?, Kind::Brick);
    }

    let ball = Mover::from(Circle::from_radius(4.0)?);
    let mut pos = vec2(160.0, 200.0);
    let mut vel = vec2(0.0, -300.0);
    let dt = 1.0 / 60.0;
    let mut coins = 0;
    for frame in 0..30_000 {
        let middle = vec2(pos.x + (frame % 41 - 20) as f32, 230.0);
        scene.set_position(paddle, middle)?;
        let aim = |at: Vec2| vec2(at.x - middle.x, -20.0).normalize() * 300.0;
        let moved = scene.advance(&ball, pos, vel, dt, |hit| match scene[hit.body] {
            Kind::Paddle => Response::redirect(aim(hit.position.to())),
            Kind::Coin => Response::Pass,
            _ => Response::Bounce(1.0),
        });
        for hit in moved.contacts() {
            match scene.get(hit.body) {
                Some(Kind::Brick) => _ = scene.remove(hit.body),
                Some(Kind::Coin) => coins += scene.remove(hit.body).iter().count(),
                _ => {}
            }
        }
        (pos, vel) = (moved.position.to(), moved.velocity.to());
        assert_eq!(vel.length().round(), 300.0, "frame {frame}");
    }
    assert_eq!((scene.len(), coins), (2, 1));
    Ok(())
}
