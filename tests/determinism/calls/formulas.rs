//! The calls that need no solid: vectors, poses, predicates, grids and pairs of circles.

use super::Calls;
use carve2d::Scalar;
use carve2d::nalgebra::Vector2;
use carve2d::predicates::{self, SegmentIntersection};
use carve2d::prelude::*;

impl<T: Scalar> Calls<T> {
    pub(super) fn formulas(&mut self) {
        match self.input.below(4) {
            0 => self.vectors(),
            1 => self.predicates(),
            2 => self.frames(),
            _ => self.circles(),
        }
    }

    fn vectors(&mut self) {
        let given = self.input.vector();
        let vector = Vector2::from(given);
        let answers = call!(self, vector = vector, normal = self.input.vector(),
            angle = self.input.angle(), restitution = self.input.size()
            => [vector.turned(angle), vector.reflected(normal), vector.pushed_back(normal, restitution)]);
        answers.into_iter().for_each(|answer| self.record.pair_or_nan(answer));
        self.record.pair_or_nan([vector.heading(); 2]);
        self.record.pair_or_nan(Vector2::from_heading(self.input.angle()));
    }

    fn predicates(&mut self) {
        let [a, b, c, d] = [(); 4].map(|()| self.input.point());
        let near = self.input.size();
        let far = self.input.size();
        self.record.fact(call!(self, a = a, b = b, c = c, near = near, far = far => (
            predicates::compare(near, far),
            predicates::points_coincide(a, b),
            predicates::point_on_segment(a, [b, c]),
            predicates::point_strictly_inside_circle(a, b, near),
            predicates::circles_meet(a, near, b, far),
        )));
        match call!(self, d = d => predicates::segment_intersection([a, b], [c, d])) {
            SegmentIntersection::None => {}
            SegmentIntersection::Point(point) => self.record.pair(point),
            SegmentIntersection::Overlap(from, to) => {
                self.record.pair(from);
                self.record.pair(to);
            }
        }
    }

    fn frames(&mut self) {
        let pose = self.pose();
        let point = self.input.point();
        self.record.number(pose.angle());
        let images = call!(self, pose = pose, point = point
            => [pose.transform_point(point), pose.inverse_transform_point(point)]);
        images.into_iter().for_each(|image| self.record.pair_or_nan(image));
        if let Ok(grid) = self.grid() {
            let cell = self.cell();
            let normal = self.input.vector();
            self.record.fact((grid.cell_at(point), grid.cell_behind(point, normal)));
            self.record
                .bounds(Some(call!(self, grid = grid, cell = cell => grid.cell_bounds(cell))));
        }
    }

    fn circles(&mut self) {
        let (Ok(a), Ok(b)) = (self.circle(), self.circle()) else { return };
        let velocity = self.input.vector();
        let time = call!(self, velocity = velocity, other = self.input.vector()
            => a.time_of_impact(velocity, &b, other));
        time.into_iter().for_each(|time| self.record.number(time));
    }
}
