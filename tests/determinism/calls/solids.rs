//! Constructors and operators.

use super::Calls;
use carve2d::prelude::*;
use carve2d::{Error, Scalar};

impl<T: Scalar> Calls<T> {
    pub(super) fn circle(&mut self) -> Result<Circle<T>, Error> {
        call!(self, center = self.input.point(), radius = self.input.size() => Circle::new(center, radius))
    }

    pub(super) fn rect(&mut self) -> Result<Rect<T>, Error> {
        if !self.input.one_in(2) {
            return call!(self, a = self.input.point(), b = self.input.point() => Rect::from_corners(a, b));
        }
        let center = self.input.point();
        let size = [self.input.size(), self.input.size()];
        call!(self, center = center, size = size, angle = self.input.angle()
            => Rect::new(center, size)?.with_angle(angle))
    }

    pub(super) fn segment(&mut self) -> Result<Segment<T>, Error> {
        call!(self, a = self.input.point(), b = self.input.point() => Segment::new(a, b))
    }

    pub(super) fn capsule(&mut self) -> Result<Capsule<T>, Error> {
        call!(self, a = self.input.point(), b = self.input.point(), radius = self.input.size()
            => Capsule::new(a, b, radius))
    }

    pub(super) fn half_plane(&mut self) -> Result<HalfPlane<T>, Error> {
        call!(self, point = self.input.point(), normal = self.input.vector() => HalfPlane::new(point, normal))
    }

    pub(super) fn polygon(&mut self) -> Result<Polygon<T>, Error> {
        let count = [3, 3, 3, 4, 4, 4, 5, 5, 6, 8, 12, 2, 1, 0][self.input.below(14)];
        let points: Vec<_> = (0..count).map(|_| self.input.point()).collect();
        call!(self, points = points => Polygon::new(points))
    }

    pub(super) fn pose(&mut self) -> Pose<T> {
        let scale = if self.input.one_in(4) { self.input.size() } else { T::one() };
        let pose = call!(self, position = self.input.point(), angle = self.input.angle(), scale = scale
            => Pose::new(position, angle).and_then(|pose| pose.with_scale(scale)));
        let pose = self.record.outcome(pose).unwrap_or_default();
        if self.input.one_in(4) { pose.mirrored() } else { pose }
    }

    pub(super) fn mover(&mut self) -> Mover<T> {
        let half = self.input.size() / (T::one() + T::one());
        let mover = match self.input.below(8) {
            0..=1 => call!(self, radius = half => Circle::from_radius(radius).map(Mover::from)),
            2..=3 => call!(self, size = [half, half] => Rect::from_size(size).map(Mover::from)),
            4 => self.capsule().map(Mover::from),
            5 => self.rect().map(Mover::from),
            6 => self.segment().map(Mover::from),
            _ => self.polygon().and_then(Mover::try_from),
        };
        self.record.outcome(mover).unwrap_or_else(Mover::point)
    }

    fn primitive(&mut self) -> Shape<T> {
        let shape = match self.input.below(16) {
            0..=4 => self.circle().map(Shape::from),
            5..=9 => self.rect().map(Shape::from),
            10..=11 => self.capsule().map(Shape::from),
            12..=13 => self.polygon().map(Shape::from),
            14 => self.segment().map(Shape::from),
            _ => self.half_plane().map(Shape::from),
        };
        self.record.outcome(shape).unwrap_or_default()
    }

    /// A primitive with up to three operators applied.
    pub(super) fn shape(&mut self) -> Shape<T> {
        let mut shape = self.primitive();
        for _ in 0..self.input.below(6).saturating_sub(2) {
            self.edit_shape(&mut shape);
        }
        shape
    }

    pub fn edit_shape(&mut self, shape: &mut Shape<T>) {
        *shape = match self.input.below(16) {
            0..=4 => call!(self, other = self.primitive() => &*shape | other),
            5..=8 => call!(self, other = self.primitive() => &*shape - other),
            9 => call!(self, other = self.primitive() => &*shape & other),
            10 => call!(self, other = self.primitive() => other - &*shape),
            11 => call!(self, other = self.primitive() => !(!&*shape & other)),
            12 => call!(self, tag = Tag(self.input.byte().into()) => shape.tagged(tag)),
            13 => call!(self, other = self.primitive() => (&*shape - &other) | other),
            _ => call!(self, pose = self.pose() => shape.placed(pose)),
        };
    }
}
