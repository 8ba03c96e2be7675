//! Sweeps, moves and walks.

use super::Calls;
use super::input::narrow;
use carve2d::Scalar;
use carve2d::prelude::*;

impl<T: Scalar> Calls<T> {
    pub(super) fn contacts(&mut self, solid: &impl Geometry<T>) {
        let mover = self.mover();
        let from = self.input.point();
        let hit = call!(self, mover = &mover, from = from, by = self.input.vector()
            => solid.sweep(mover.path(from, by)));
        self.hits(hit);
        let reach = if self.input.one_in(2) { self.input.size() } else { narrow(f64::INFINITY) };
        let offset = call!(self, reach = reach => solid.push_out(&mover, from, reach));
        self.record.fact(offset.is_some());
        offset.into_iter().for_each(|offset| self.record.pair(offset));
    }

    fn response(&mut self) -> Response<T> {
        match self.input.below(8) {
            0..=2 => Response::Slide,
            3 => Response::Bounce(T::one()),
            4 => Response::Bounce(self.input.size()),
            5 => Response::Stop,
            6 => Response::Pass,
            _ => Response::redirect(self.input.vector()),
        }
    }

    /// Each move starts where the last ended, so often on a surface.
    pub(super) fn advance(&mut self, solid: &impl Geometry<T>) {
        let mover = self.mover();
        let mut position = self.input.point();
        for _ in 0..=self.input.below(4) {
            let velocity = self.input.vector();
            let responses = [self.response(), self.response()];
            let mut cycle = responses.into_iter().cycle();
            let moved = call!(self, mover = &mover, from = position, velocity = velocity,
                time = self.input.size(), cycle_of = responses
                => solid.advance(mover, from, velocity, time, |_| cycle.next().unwrap()));
            self.record.pair_unless_given_nan(position, moved.position);
            self.record.pair_unless_given_nan(velocity, moved.velocity);
            self.record.fact(moved.ending());
            if moved.ending() != carve2d::Ending::BadInput {
                self.record.number(moved.time_left());
            }
            self.hits(moved.contacts().iter().copied());
            position = moved.position.into();
        }
    }

    pub(super) fn walk(&mut self, solid: &impl Geometry<T>) {
        let mut walker = call!(self, mover = self.mover() => Walker::new(mover));
        let mut settings = walker.settings();
        settings.up = self.input.vector().into();
        settings.max_slope = self.input.angle();
        (settings.step, settings.snap) = (self.input.size(), self.input.size());
        settings.one_way = self.layers() - 1;
        if self.input.one_in(2) {
            settings.corner_correction = self.input.size();
            settings.catch_ledges = self.input.size();
            settings.crush_distance = Some(self.input.size());
        }
        let outcome = call!(self, settings = settings => walker.set_settings(settings));
        self.record.fact(outcome.is_ok());
        let mut position = self.input.point();
        for _ in 0..=self.input.below(8) {
            if self.input.one_in(8) {
                call!(self, from = position => walker.drop_through());
            }
            let velocity = self.input.vector();
            let walked = call!(self, from = position, velocity = velocity, time = self.input.size()
                => walker.walk(solid, from, velocity, time));
            self.record.pair_unless_given_nan(position, walked.position);
            self.record.pair_unless_given_nan(velocity, walked.velocity);
            self.record.pair(walked.carried());
            self.record.fact(walked.is_crushed());
            for touched in [walked.ground(), walked.wall(), walked.ceiling()] {
                self.hits(touched);
            }
            self.hits(walked.contacts().iter().copied());
            position = walked.position.into();
        }
    }
}
