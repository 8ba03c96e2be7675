//! Circles, and the straight ways from one to another.

use crate::math::{Vec2, other_side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub center: Vec2,
    pub radius: f64,
}

/// Which way a route bends round a circle. Left is from +x toward +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Left,
    Right,
}

impl Turn {
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    #[inline]
    pub fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    /// The outward normal of a circle where a route round it has a heading.
    #[inline]
    pub fn normal(self, heading: Vec2) -> Vec2 {
        -self.sign() * heading.perp()
    }

    #[inline]
    pub fn heading(self, normal: Vec2) -> Vec2 {
        self.sign() * normal.perp()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tangent {
    pub start: Vec2,
    pub end: Vec2,
    /// A unit vector, also if it has no length.
    pub heading: Vec2,
    pub length: f64,
}

impl Circle {
    pub fn point(center: Vec2) -> Self {
        Self { center, radius: 0.0 }
    }

    #[inline]
    pub fn at(&self, normal: Vec2) -> Vec2 {
        self.center + self.radius * normal
    }

    /// The way from this circle onto another. Circles that overlap by no more than a margin count as touching.
    #[inline]
    pub fn tangent(
        &self,
        turn: Turn,
        other: &Self,
        other_turn: Turn,
        margin: f64,
    ) -> Option<Tangent> {
        let between = other.center - self.center;
        let distance = between.length();
        // How much further to the left of the way the other centre is.
        let aside = other_turn.sign() * other.radius - turn.sign() * self.radius;
        if distance == 0.0 || distance < aside.abs() - margin {
            return None;
        }
        let aside = aside.clamp(-distance, distance);
        let length = other_side(distance, aside);
        let heading = (between * length - between.perp() * aside) / (distance * distance);
        // A point that is sunk in a circle is on it already. To go out to the rim could be to go into another wall.
        if length == 0.0
            && let Some(sunk) = [self, other].into_iter().find(|circle| circle.radius == 0.0)
        {
            return Some(Tangent { start: sunk.center, end: sunk.center, heading, length });
        }
        let start = self.at(turn.normal(heading));
        let end = other.at(other_turn.normal(heading));
        Some(Tangent { start, end, heading, length })
    }
}
