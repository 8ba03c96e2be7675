//! Breakout that plays itself without a window, in glam's vectors.

use carve2d::prelude::*;
use glam::{Vec2, vec2};

const FRAME: f32 = 1.0 / 60.0;
const BALL_SPEED: f32 = 420.0;
const PADDLE_SPEED: f32 = 600.0;

#[derive(Debug, PartialEq)]
enum Kind {
    Wall,
    Gutter,
    Paddle,
    Brick,
}

fn main() -> Result<(), carve2d::Error> {
    let mut scene: Scene<Kind> = Scene::new();
    // The walls are all that lies outside the court, which has an arched roof.
    let court = Rect::new([0.0, 130.0], [400.0, 340.0])? | Circle::new([0.0, 300.0], 200.0)?;
    scene.insert(!court, Kind::Wall);
    scene.insert(HalfPlane::new([0.0, -30.0], Vec2::Y)?, Kind::Gutter);
    let paddle = scene.insert(Capsule::new([-30.0, 0.0], [30.0, 0.0], 6.0)?, Kind::Paddle);
    for (column, row) in (0..8).flat_map(|column| (0..4).map(move |row| (column, row))) {
        let center = vec2(-140.0 + 40.0 * column as f32, 260.0 + 16.0 * row as f32);
        scene.insert(Rect::new(center, [40.0, 16.0])?, Kind::Brick);
    }

    let ball = Mover::from(Circle::from_radius(5.0)?);
    let mut position = vec2(0.0, 40.0);
    let mut velocity = vec2(0.6, 0.8) * BALL_SPEED;
    let mut paddle_x = 0.0;
    for frame in 0..60 * 600 {
        // The player follows the ball a little unsteadily, so that no rally repeats.
        let seconds = frame as f32 * FRAME;
        let wanted = (position.x + 20.0 * seconds.sin()).clamp(-164.0, 164.0);
        paddle_x += (wanted - paddle_x).clamp(-PADDLE_SPEED * FRAME, PADDLE_SPEED * FRAME);
        scene.set_position(paddle, [paddle_x, 0.0])?;

        let moved = scene.advance(&ball, position, velocity, FRAME, |hit| match scene[hit.body] {
            Kind::Paddle => {
                let aim = vec2((hit.position.x - paddle_x) / 30.0, 1.0);
                Response::redirect(aim.normalize() * BALL_SPEED)
            }
            Kind::Gutter => Response::Stop,
            Kind::Wall | Kind::Brick => Response::Bounce(1.0),
        });
        position = moved.position.to();
        velocity = moved.velocity.to();

        for hit in moved.contacts() {
            match scene.get(hit.body) {
                Some(Kind::Brick) => _ = scene.remove(hit.body),
                Some(Kind::Gutter) => {
                    println!("{seconds:.1} s: the ball is lost");
                    return Ok(());
                }
                _ => continue,
            }
            let left = scene.iter().filter(|(_, kind)| **kind == Kind::Brick).count();
            println!("{seconds:.1} s: a brick breaks, leaving {left}");
            if left == 0 {
                return Ok(());
            }
        }
    }
    println!("time is up");
    Ok(())
}
