//! Lines and curves as an artist draws them, and the arcs that stand in for those curves.

mod fit;

pub(crate) use fit::{Ellipse, Fitter};

use crate::Error;
use crate::edge::Curve;
use crate::math::float::{cbrt, max};
use crate::math::{Aabb, Scalar, Xy, check, wide_xy};
use alloc::vec::Vec;
use core::ops::Range;
use core::{fmt, marker::PhantomData};

/// The most steps of a path.
const MAX_STEPS: usize = 1 << 22;

/// The most arcs that its curves may need, going by their size and the accuracy.
const MAX_ARCS: f64 = (1 << 20) as f64;

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Move(Xy),
    Line(Xy),
    /// Through a point, to another.
    Arc([Xy; 2]),
    Cubic([Xy; 3]),
    /// A line to the start of an elliptical arc, and then the arc.
    Ellipse(Ellipse),
    Close,
}

/// Contours of lines, arcs, Béziers and elliptical arcs, to [fill](Self::fill), [stroke](Self::stroke)
/// or make [walls](Self::walls) of. They may cross, overlap, repeat and touch.
///
/// Circular arcs stay exact. Other curves become arcs that join smoothly, so a ball rolls round them with
/// no bumps. A bad number is reported by the call that makes the shape.
///
/// ```
/// use carve2d::{FillRule, Path, prelude::*};
///
/// let drop: Shape = Path::start([0.0, 3.0])
///     .cubic_to([0.0, 2.0], [1.0, 1.0], [1.0, 0.0])
///     .arc_to([0.0, -1.0], [-1.0, 0.0])
///     .cubic_to([-1.0, 1.0], [0.0, 2.0], [0.0, 3.0])
///     .fill(FillRule::NonZero)?;
/// assert_eq!(drop.cast(Ray::new([0.0, -5.0], [0.0, 1.0])).unwrap().distance, 4.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("Bezier", "Spline", "PathBuilder"))]
#[derive(Clone)]
#[must_use]
pub struct Path<T: Scalar = f32> {
    pub(crate) steps: Vec<Step>,
    /// Where the contour began, and where it has come to.
    ends: Option<[Xy; 2]>,
    /// Holds the points that were given.
    bounds: Aabb,
    pub(crate) accuracy: Option<f64>,
    pub(crate) error: Option<Error>,
    scalar: PhantomData<T>,
}

/// A contour of a path, as lines and arcs.
pub(crate) struct Contour {
    pub start: Xy,
    pub curves: Vec<Curve>,
    pub is_closed: bool,
}

impl Contour {
    pub fn end(&self) -> Xy {
        self.curves.last().map_or(self.start, |curve| curve.b)
    }

    /// Its curves, and a line back to the start if it needs one.
    pub fn closed(&self) -> impl Iterator<Item = Curve> {
        let back = (self.end() != self.start)
            .then(|| Curve::line(self.end(), self.start, Default::default()));
        self.curves.iter().copied().chain(back)
    }
}

impl<T: Scalar> Path<T> {
    /// A path with nothing in it. The first point that is given starts it.
    pub fn new() -> Self {
        Self {
            steps: Vec::new(),
            ends: None,
            bounds: Aabb::EMPTY,
            accuracy: None,
            error: None,
            scalar: PhantomData,
        }
    }

    /// A path that starts at a point.
    pub fn start(point: impl Into<[T; 2]>) -> Self {
        Self::new().move_to(point)
    }

    /// Straight lines through points, such as those of a player's pen.
    pub fn from_points(points: impl IntoIterator<Item = impl Into<[T; 2]>>) -> Self {
        points.into_iter().take(MAX_STEPS + 1).fold(Self::new(), Self::line_to)
    }

    /// Starts another contour.
    pub fn move_to(self, point: impl Into<[T; 2]>) -> Self {
        self.push(Step::Move(wide_xy(point)))
    }

    /// Goes on in a straight line.
    pub fn line_to(self, end: impl Into<[T; 2]>) -> Self {
        self.push(Step::Line(wide_xy(end)))
    }

    /// Goes on along the circle through a point. If it ends where it starts, that point is across the circle.
    pub fn arc_to(self, through: impl Into<[T; 2]>, end: impl Into<[T; 2]>) -> Self {
        self.push(Step::Arc([wide_xy(through), wide_xy(end)]))
    }

    /// Goes on along a quadratic Bézier.
    pub fn quadratic_to(self, control: impl Into<[T; 2]>, end: impl Into<[T; 2]>) -> Self {
        let control = wide_xy(control);
        let end = wide_xy(end);
        let [first, second] = [self.ends.map_or(control, |ends| ends[1]), end]
            .map(|point| (point + control * 2.0) / 3.0);
        self.push(Step::Cubic([first, second, end]))
    }

    /// Goes on along a cubic Bézier.
    pub fn cubic_to(
        self,
        first: impl Into<[T; 2]>,
        second: impl Into<[T; 2]>,
        end: impl Into<[T; 2]>,
    ) -> Self {
        self.push(Step::Cubic([wide_xy(first), wide_xy(second), wide_xy(end)]))
    }

    /// Goes straight to an ellipse that is turned by `rotation`, and along it, for a whole turn at most.
    /// The angles are those of the circle that the ellipse is stretched from, and may run backward.
    pub fn elliptical_arc(
        mut self,
        center: impl Into<[T; 2]>,
        radii: impl Into<[T; 2]>,
        rotation: T,
        angles: Range<T>,
    ) -> Self {
        match Ellipse::checked(
            wide_xy(center),
            wide_xy(radii),
            rotation.widen(),
            [angles.start, angles.end].map(T::widen),
        ) {
            Ok(ellipse) => self.push(Step::Ellipse(ellipse)),
            Err(error) => {
                self.error.get_or_insert(error);
                self
            }
        }
    }

    /// Goes straight back to where the contour started, so that its stroke has a join there. A fill
    /// closes every contour by itself.
    pub fn close(self) -> Self {
        self.push(Step::Close)
    }

    /// Sets how far the arcs may stray from the curves. By default it is 1/10,000 of each curve's own
    /// size, so a curve gives the same arcs in any path, and either way round.
    /// It is never finer than the [tolerance](crate#tolerance), or than 10⁻⁹ of that size.
    #[doc(alias("tolerance", "flatten"))]
    pub fn accuracy(mut self, accuracy: T) -> Self {
        self.accuracy = Some(accuracy.widen());
        self
    }

    pub(crate) fn push(self, step: Step) -> Self {
        match (step, self.ends) {
            (Step::Move(point), _) | (Step::Line(point), None) => {
                Self { ends: Some([point; 2]), ..self }.push_through(Step::Move(point), &[point])
            }
            (Step::Line(end), _) => self.push_through(step, &[end]),
            (Step::Arc(points), _) => self.push_through(step, &points),
            (Step::Cubic(points), _) => self.push_through(step, &points),
            (Step::Ellipse(ellipse), _) => {
                let [start, end] = ellipse.ends();
                let [low, high] = ellipse.corners();
                self.push_through(step, &[start, low, high, end])
            }
            (Step::Close, Some([start, _])) => self.push_through(step, &[start]),
            (Step::Close, None) => self,
        }
    }

    /// Adds a step with these points. If the path is empty, the first point starts it. The step ends at the
    /// last.
    fn push_through(mut self, step: Step, points: &[Xy]) -> Self {
        let Some([start, _]) = self.ends else {
            return self.push(Step::Move(points[0])).push_through(step, points);
        };
        let checks = points.iter().try_for_each(|&point| check::point("point", point).map(drop));
        match checks.and(check::count("number of steps of a path", self.steps.len() + 1, MAX_STEPS))
        {
            Ok(_) => self.steps.push(step),
            Err(error) => _ = self.error.get_or_insert(error),
        }
        self.bounds = points.iter().copied().fold(self.bounds, Aabb::with);
        Self { ends: Some([start, points[points.len() - 1]]), ..self }
    }

    /// The contours as lines and arcs, and the accuracy that they have.
    pub(crate) fn contours(&self) -> Result<(Vec<Contour>, f64), Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let fitter = Fitter::new(self.bounds, self.accuracy, T::REL_TOL)?;
        // The error of an arc falls with the cube of its length.
        let arcs =
            |size: f64, points: &[Xy]| max(cbrt(size / fitter.for_curve(points).accuracy), 1.0);
        let arcs_of = |step: &Step| match step {
            Step::Cubic(points @ [a, b, c]) => {
                arcs((*b - *a).length() + (*c - *b).length(), points)
            }
            Step::Ellipse(ellipse) => arcs(ellipse.size(), &ellipse.corners()),
            _ => 0.0,
        };
        let arcs: f64 = self.steps.iter().map(arcs_of).sum();
        check::at_most("number of arcs that a path needs at this accuracy", arcs, MAX_ARCS)?;

        let mut contours = Vec::<Contour>::new();
        for step in &self.steps {
            let start = match (step, contours.last()) {
                (Step::Move(point), _) => Some(*point),
                (_, last) => last.filter(|contour| contour.is_closed).map(|contour| contour.start),
            };
            contours.extend(start.map(|start| Contour {
                start,
                curves: Vec::new(),
                is_closed: false,
            }));
            let Some(contour) = contours.last_mut() else { continue };
            let from = contour.end();
            let curves = &mut contour.curves;
            match *step {
                Step::Move(_) => {}
                Step::Line(end) => fit::line(from, end, curves),
                Step::Arc([through, end]) => fitter.arc_through([from, through, end], curves),
                Step::Cubic([first, second, end]) => {
                    let points = [from, first, second, end];
                    fitter.for_curve(&points).cubic(points, curves)
                }
                Step::Ellipse(ellipse) => {
                    fit::line(from, ellipse.ends()[0], curves);
                    fitter.for_curve(&ellipse.corners()).ellipse(&ellipse, ellipse.ends(), curves)
                }
                Step::Close => {
                    fit::line(from, contour.start, curves);
                    contour.is_closed = true;
                }
            }
        }
        Ok((contours, fitter.accuracy))
    }
}

impl<T: Scalar> Default for Path<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Scalar> fmt::Debug for Path<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Path").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}
