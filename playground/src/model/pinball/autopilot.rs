//! Plays until the user does.

use super::Controls;
use super::ball::Ball;
use super::table::PIVOT;
use macroquad::math::Vec2;
use macroquad::rand::RandGenerator;

/// Seconds for which a flipper is held up, and for which it is then left down.
const HOLD: f32 = 0.18;
const PAUSE: f32 = 0.12;
/// Seconds that a flipper needs to meet the ball.
const LEAD: f32 = 0.02;

pub struct Autopilot {
    /// Seconds until each flipper can be used again.
    busy: [f32; 2],
    /// From 0 to 1: how far along the flipper to hit, or how far to pull. It varies the shots.
    aim: f32,
    random: RandGenerator,
}

impl Autopilot {
    pub fn new() -> Self {
        Self { busy: [0.0; 2], aim: 0.55, random: RandGenerator::new() }
    }

    pub fn play(&mut self, ball: &Ball, pull: f32, time: f32) -> Controls {
        let ahead: Vec2 = ball.position + ball.velocity * LEAD;
        let is_in_reach: bool =
            ahead.x.abs() < 62.0 - 30.0 * self.aim && (ahead.y - PIVOT.y + 12.0).abs() < 26.0;
        let busy: &mut f32 = &mut self.busy[usize::from(ahead.x > 0.0)];
        if is_in_reach && *busy <= 0.0 {
            *busy = HOLD + PAUSE;
            self.aim = self.random.gen_range(0.0, 1.0);
        }
        self.busy = self.busy.map(|busy| (busy - time).max(0.0));
        Controls {
            flippers: self.busy.map(|busy| busy > PAUSE),
            plunger: ball.awaits_launch() && pull < 0.35 + 0.6 * self.aim,
        }
    }
}
