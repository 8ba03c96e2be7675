//! Paths, and the shapes that are made from them and from other shapes.

use super::{Calls, Solids};
use carve2d::prelude::*;
use carve2d::{Cap, Error, FillRule, Join, Path, Scalar};

impl<T: Scalar> Calls<T> {
    /// Makes a few shapes, each perhaps from the last, and asks about them.
    pub fn paths(&mut self, solids: &Solids<T>) {
        let mut shape = solids.shape.clone();
        let mut terrain = solids.terrain.clone();
        for _ in 0..6 {
            let made = self.made_from(&shape);
            assert!(!matches!(made, Err(Error::Unresolved { .. })), "{made:?}");
            let Some(made) = self.record.outcome(made) else { continue };
            (0..3).for_each(|_| self.ask_shape(&made));
            let change = call!(self, brush = &made => terrain.carve(brush));
            if let Some(change) = self.record.outcome(change) {
                terrain
                    .loose_islands(&change)
                    .iter()
                    .for_each(|piece| self.record.number(piece.area()));
            }
            shape = made;
        }
    }

    fn made_from(&mut self, shape: &Shape<T>) -> Result<Shape<T>, Error> {
        let limit = self.input.size();
        let size = self.input.size();
        let center = self.input.point();
        let join = [Join::Round, Join::Bevel, Join::Miter(limit)][self.input.below(3)];
        let cap = [Cap::Round, Cap::Butt, Cap::Square][self.input.below(3)];
        match self.input.below(12) {
            0 => self.path().fill(FillRule::NonZero),
            1 => self.path().fill(FillRule::EvenOdd),
            2 | 3 => {
                call!(self, path = self.path(), width = size, join = join, cap = cap => path.stroke_with(width, join, cap))
            }
            4 => self.path().walls(),
            5..=7 => {
                call!(self, by = self.input.number(), join = join => shape.offset_with(by, join))
            }
            8 => {
                call!(self, x = self.input.vector(), y = self.input.vector() => shape.transformed(x, y))
            }
            9 => call!(self, shape = shape => shape.convex_hull()),
            10 => {
                call!(self, center = center, radius = size, size = self.input.vector() => Shape::rounded_rect(center, size, radius))
            }
            _ => {
                call!(self, center = center, radius = size, angles = self.input.angle()..self.input.angle() => Shape::sector(center, radius, angles))
            }
        }
    }

    fn path(&mut self) -> Path<T> {
        (0..self.input.below(8)).fold(Path::new(), |path, _| {
            let [a, b, c] = [(); 3].map(|()| self.input.point());
            match self.input.below(10) {
                0 => call!(self, a = a => path.move_to(a)),
                1 => call!(self, path = path => path.close()),
                2 | 3 => call!(self, a = a, b = b => path.arc_to(a, b)),
                4 => call!(self, a = a, b = b => path.quadratic_to(a, b)),
                5 => call!(self, a = a, b = b, c = c => path.cubic_to(a, b, c)),
                6 => call!(self, a = a, radii = [self.input.size(), self.input.size()], rotation = self.input.angle(), angles = self.input.angle()..self.input.angle()
                    => path.elliptical_arc(a, radii, rotation, angles)),
                _ => call!(self, a = a => path.line_to(a)),
            }
        })
    }
}
