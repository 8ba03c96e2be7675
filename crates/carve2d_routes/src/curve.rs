//! Segments and arcs, and how near they are to a point or to a straight way.

use crate::math::{
    Aabb, FAR, Vec2, from_quarter_turns, other_side, quarter_turns, seen_from, widen_pair,
};
use crate::tangent::Circle;
use carve2d::Edge;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    /// An arc turns left from the first to the second.
    pub ends: [Vec2; 2],
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The range is of distances from the line's origin, which is near even if the ends are not.
    Straight { line: Line, range: [f64; 2] },
    /// It starts in the unit direction `first` from the centre, and goes on for a pseudo-angle.
    Round { circle: Circle, first: Vec2, extent: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub origin: Vec2,
    pub direction: Vec2,
}

/// A whole line or circle.
#[derive(Clone, Copy)]
pub enum Carrier {
    Line(Line),
    Circle(Circle),
}

pub fn is_far(point: Vec2) -> bool {
    point.abs().max_element() > 0.25 * FAR
}

impl Line {
    fn at(&self, distance: f64) -> Vec2 {
        self.origin + self.direction * distance
    }

    #[inline]
    fn local(&self, point: Vec2) -> Vec2 {
        seen_from(self.direction, point - self.origin)
    }
}

impl Curve {
    pub fn of(edge: &Edge<f64>) -> Self {
        let ends = [edge.start(), edge.end()].map(widen_pair);
        if let Some(arc) = edge.arc() {
            let circle = Circle { center: widen_pair(arc.center), radius: arc.radius };
            let ends = if arc.angle < 0.0 { [ends[1], ends[0]] } else { ends };
            let first = (ends[0] - circle.center).normalize_or(Vec2::X);
            // Rounding may put the second end a hair to the wrong side of the first.
            let extent = match quarter_turns(seen_from(first, ends[1] - circle.center)) {
                3.0.. if arc.angle.abs() < 1.0 => 0.0,
                ..1.0 if arc.angle.abs() > 5.0 => 4.0,
                extent => extent,
            };
            return Self { ends, form: Form::Round { circle, first, extent } };
        }
        let line = if edge.is_endless() {
            let origin = widen_pair(edge.nearest_point([0.0; 2]));
            Line { origin, direction: widen_pair(edge.normal_at([0.0; 2])).perp() }
        } else {
            Line { origin: ends[0], direction: (ends[1] - ends[0]).normalize_or(Vec2::X) }
        };
        Self { ends, form: Form::Straight { line, range: ends.map(|end| line.local(end).x) } }
    }

    pub fn is_whole_circle(&self) -> bool {
        matches!(self.form, Form::Round { extent: 4.0, .. })
    }

    /// Whether an arc has a point in a direction from its centre.
    #[inline]
    fn covers(first: Vec2, extent: f64, spoke: Vec2) -> bool {
        quarter_turns(seen_from(first, spoke)) <= extent
    }

    /// The direction in which it leaves one of its ends. `None` if it has no length.
    pub fn leaving(&self, end: usize) -> Option<Vec2> {
        let forward = match self.form {
            Form::Straight { range, .. } if range[0] == range[1] => return None,
            Form::Straight { line, .. } => line.direction,
            Form::Round { circle, .. } => (self.ends[end] - circle.center).try_normalize()?.perp(),
        };
        Some(if end == 0 { forward } else { -forward })
    }

    #[inline]
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        match self.form {
            Form::Straight { line, range } => {
                line.at(line.local(point).x.clamp(range[0], range[1]))
            }
            Form::Round { circle, first, extent }
                if Self::covers(first, extent, point - circle.center) =>
            {
                circle.at((point - circle.center).normalize_or(first))
            }
            Form::Round { .. } => {
                let [first, second] = self.ends;
                if first.distance_squared(point) <= second.distance_squared(point) {
                    first
                } else {
                    second
                }
            }
        }
    }

    #[inline]
    pub fn distance(&self, point: Vec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// The square of the distance to its furthest point.
    #[inline]
    pub fn furthest_squared(&self, point: Vec2) -> f64 {
        match self.form {
            Form::Round { circle, first, extent }
                if Self::covers(first, extent, circle.center - point) =>
            {
                let distance = circle.center.distance(point) + circle.radius;
                distance * distance
            }
            _ => {
                f64::max(self.ends[0].distance_squared(point), self.ends[1].distance_squared(point))
            }
        }
    }

    pub fn bounds(&self) -> Aabb {
        let mut bounds = Aabb::between(self.ends[0], self.ends[1]);
        if let Form::Round { circle, first, extent } = self.form {
            for axis in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                if Self::covers(first, extent, axis) {
                    bounds = bounds.union(Aabb::around(circle.at(axis), 0.0));
                }
            }
        }
        bounds
    }

    /// An arc in halves. A segment is cut a step from its point that is nearest to another, on its longer side.
    pub fn split(&self, point: Vec2, step: f64) -> [Self; 2] {
        match self.form {
            Form::Straight { line, range: [low, high] } => {
                let foot = line.local(point).x.clamp(low, high);
                if high - foot >= foot - low {
                    self.cut_at(foot + step.min(0.5 * (high - foot)))
                } else {
                    self.cut_at(foot - step.min(0.5 * (foot - low)))
                }
            }
            Form::Round { extent, .. } => self.cut_at(0.5 * extent),
        }
    }

    /// All but about a share of it, which is taken from the end that is nearer to a point.
    pub fn trimmed(&self, point: Vec2, share: f64) -> Self {
        let [low, high] = match self.form {
            Form::Straight { range, .. } => range,
            Form::Round { extent, .. } => [0.0, extent],
        };
        if self.ends[0].distance_squared(point) <= self.ends[1].distance_squared(point) {
            self.cut_at(low + share * (high - low))[1]
        } else {
            self.cut_at(high - share * (high - low))[0]
        }
    }

    /// The parts before and after a distance along its line, or a pseudo-angle round its circle.
    fn cut_at(&self, cut: f64) -> [Self; 2] {
        let (middle, forms) = match self.form {
            Form::Straight { line, range: [low, high] } => (
                line.at(cut),
                [[low, cut], [cut, high]].map(|range| Form::Straight { line, range }),
            ),
            Form::Round { circle, first, extent } => {
                let spoke = from_quarter_turns(cut).rotate(first);
                let rest = quarter_turns(seen_from(spoke, self.ends[1] - circle.center));
                let rest = if rest > extent - cut + 1.0 { 0.0 } else { rest };
                let parts = [(first, cut), (spoke, rest)];
                (
                    circle.at(spoke),
                    parts.map(|(first, extent)| Form::Round { circle, first, extent }),
                )
            }
        };
        [
            Self { ends: [self.ends[0], middle], form: forms[0] },
            Self { ends: [middle, self.ends[1]], form: forms[1] },
        ]
    }

    /// Whether it comes nearer than a distance to a straight way.
    #[inline]
    pub fn is_near(&self, way: &Way, distance: f64) -> bool {
        let is_end_near =
            || self.ends.iter().any(|&end| way.distance_squared(end) < distance * distance);
        match self.form {
            Form::Straight { line, range } => {
                let [from, to] = way.ends.map(|end| line.local(end));
                if from.y.min(to.y) >= distance || from.y.max(to.y) <= -distance {
                    return false;
                }
                let is_beside = |point: Vec2| {
                    point.y.abs() < distance && (range[0]..=range[1]).contains(&point.x)
                };
                let crossing = || from.x + (to.x - from.x) * (from.y / (from.y - to.y));
                let crosses =
                    (from.y < 0.0) != (to.y < 0.0) && (range[0]..=range[1]).contains(&crossing());
                crosses || is_beside(from) || is_beside(to) || is_end_near()
            }
            Form::Round { circle, first, extent } => {
                let center = way.line.local(circle.center);
                if center.y.abs() >= circle.radius + distance {
                    return false;
                }
                // The way is nearest to the circle at an end, where it crosses it, or abreast of its centre.
                let half_chord = other_side(circle.radius, center.y);
                let places = [center.x - half_chord, center.x + half_chord];
                let is_beside = |along: f64| {
                    let spoke = way.line.at(along.clamp(0.0, way.length)) - circle.center;
                    (spoke.length() - circle.radius).abs() < distance
                        && Self::covers(first, extent, spoke)
                };
                is_end_near() || places.into_iter().chain([0.0, way.length]).any(is_beside)
            }
        }
    }

    /// The lines and circles that hold all the points at a distance from it.
    pub fn offsets(&self, distance: f64) -> SmallVec<[Carrier; 4]> {
        let mut carriers: SmallVec<[Carrier; 4]> = match self.form {
            Form::Straight { line, .. } => {
                let beside = |by: f64| {
                    Carrier::Line(Line { origin: line.origin + line.direction.perp() * by, ..line })
                };
                smallvec![beside(distance), beside(-distance)]
            }
            Form::Round { circle, .. } => {
                let beside = |by: f64| {
                    Carrier::Circle(Circle { radius: (circle.radius + by).abs(), ..circle })
                };
                smallvec![beside(distance), beside(-distance)]
            }
        };
        let ends = self.ends.into_iter().filter(|&end| !is_far(end));
        carriers.extend(ends.map(|center| Carrier::Circle(Circle { center, radius: distance })));
        carriers
    }
}

/// A straight way, which is the same in either direction.
pub struct Way {
    pub ends: [Vec2; 2],
    pub line: Line,
    pub length: f64,
}

impl Way {
    #[inline]
    pub fn new(from: Vec2, to: Vec2) -> Self {
        let ends = if (from.x, from.y) <= (to.x, to.y) { [from, to] } else { [to, from] };
        let (direction, length) = (ends[1] - ends[0]).normalize_and_length();
        Self { ends, line: Line { origin: ends[0], direction }, length }
    }

    #[inline]
    fn distance_squared(&self, point: Vec2) -> f64 {
        let local = self.line.local(point);
        Vec2::new(local.x - local.x.clamp(0.0, self.length), local.y).length_squared()
    }

    #[inline]
    pub fn may_meet(&self, bounds: &Aabb) -> bool {
        let aside = self.line.direction.perp_dot(bounds.center() - self.line.origin);
        let width = 0.5 * bounds.size().dot(self.line.direction.perp().abs());
        // The sums of an endless box are rounded by far more than any margin.
        Aabb::between(self.ends[0], self.ends[1]).meets(bounds)
            & (aside.abs() <= width * (1.0 + 1e-12))
    }
}

impl Carrier {
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        match self {
            Self::Line(line) => line.at(line.local(point).x),
            Self::Circle(circle) => circle.at((point - circle.center).normalize_or(Vec2::X)),
        }
    }

    /// The unit directions from a circle's centre to where this crosses it, or else comes nearest.
    pub fn spokes_on(&self, circle: &Circle) -> Option<[Vec2; 2]> {
        let (axis, along) = match self {
            Self::Line(line) => (line.direction.perp(), -line.local(circle.center).y),
            Self::Circle(other) => {
                let axis = (other.center - circle.center).try_normalize()?;
                let distance = other.center.distance(circle.center);
                let squares = (distance - other.radius) * (distance + other.radius)
                    + circle.radius * circle.radius;
                (axis, squares / (2.0 * distance))
            }
        };
        let cos = (along / circle.radius).clamp(-1.0, 1.0);
        let sin = other_side(1.0, cos);
        cos.is_finite().then(|| [sin, -sin].map(|sin| axis * cos + axis.perp() * sin))
    }

    /// Where two cross, or else come nearest. `None` if they are parallel.
    pub fn crossings(&self, other: &Self) -> Option<[Vec2; 2]> {
        let on = |circle: &Circle, carrier: &Self| {
            Some(carrier.spokes_on(circle)?.map(|spoke| circle.at(spoke)))
        };
        match (self, other) {
            // The smaller circle's spokes lose less to rounding.
            (Self::Circle(ours), Self::Circle(theirs)) if theirs.radius < ours.radius => {
                on(theirs, self)
            }
            (Self::Circle(ours), _) => on(ours, other),
            (_, Self::Circle(theirs)) => on(theirs, self),
            (Self::Line(ours), Self::Line(theirs)) => {
                let distance =
                    theirs.local(ours.origin).y / ours.direction.perp_dot(theirs.direction);
                distance.is_finite().then(|| [ours.at(distance); 2])
            }
        }
    }
}
