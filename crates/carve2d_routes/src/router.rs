//! The way in.

use crate::field::Field;
use crate::graph::Graph;
use crate::math::{Aabb, narrow, widen, widen_pair};
use crate::obstacles::Disc;
use crate::rope::Rope;
use crate::route::{NoRoute, Route};
use crate::search::frontier::Frontier;
use crate::search::{Footing, Misses, Search};
use alloc::{sync::Arc, vec::Vec};
use carve2d::nalgebra::Point2;
use carve2d::{Circle, EdgeWatch, Error, Geometry, Mover, Pose, Scalar, predicates};
use core::{fmt, task::Poll};

/// Finds routes for a disc of one radius, and keeps what it has worked out for as long as that is true.
///
/// Give it the same geometry on each call, edited as you like. Any other gives right answers too, but costs
/// a look at every edge. No answer depends on what it has kept, so there is nothing to save or to roll back.
#[doc(alias("NavMesh", "PathFinder", "AStar"))]
pub struct Router<T: Scalar = f32> {
    radius: T,
    mover: Mover<T>,
    watch: EdgeWatch,
    graph: Graph,
    misses: Misses,
    /// The buffers of [`Self::route`].
    frontier: Frontier,
    identity: Arc<()>,
}

/// A moment in the life of one router.
#[derive(Clone)]
pub(crate) struct Stamp {
    router: Arc<()>,
    revision: u64,
}

impl<T: Scalar> Router<T> {
    /// A router for a disc, which may have no size.
    ///
    /// # Errors
    /// If the radius is negative, not finite or past carve2d's limit.
    pub fn new(radius: T) -> Result<Self, Error> {
        let mover = Circle::from_radius(radius)?.into();
        let disc = Disc {
            radius: widen(radius),
            relative_tolerance: widen(predicates::tolerance(T::one())),
        };
        Ok(Self {
            radius,
            mover,
            watch: EdgeWatch::new(),
            graph: Graph::new(disc),
            misses: Misses::default(),
            frontier: Frontier::default(),
            identity: Arc::default(),
        })
    }

    /// The radius of the disc.
    pub fn radius(&self) -> T {
        self.radius
    }

    /// The shortest way for the disc's centre from one point to another.
    ///
    /// Touching is free, as it is for a [`Mover`]: the disc passes a gap of just its width, and may start
    /// wherever a move has ended.
    ///
    /// # Errors
    /// The reason that there is none.
    #[doc(alias("find_path", "path"))]
    pub fn route(
        &mut self,
        geometry: &impl Geometry<T>,
        from: impl Into<[T; 2]>,
        to: impl Into<[T; 2]>,
    ) -> Result<Route<T>, NoRoute<T>> {
        let mut search =
            Search { frontier: core::mem::take(&mut self.frontier), ..Search::new(from, to) };
        let outcome = loop {
            if let Poll::Ready(outcome) = self.resume(geometry, &mut search, usize::MAX) {
                break outcome;
            }
        };
        self.frontier = search.frontier;
        outcome
    }

    /// Goes on with a search for some steps, and gives what [`route`](Self::route) would once it is done.
    ///
    /// A step is one corner or arc: about 0.1 µs, or 20 µs if the router has yet to look round from there. A
    /// search starts again if something has changed that it has looked at, and after it is done. A route is
    /// found after the same number of steps whatever the router has kept, but "no route" may come sooner.
    ///
    /// ```
    /// use carve2d::prelude::*;
    /// use carve2d_routes::{Router, Search};
    /// use std::task::Poll;
    ///
    /// let wall: Segment = Segment::new([0.0, -30.0], [0.0, 30.0])?;
    /// let mut router = Router::new(0.0)?;
    /// let mut search = Search::new([-40.0, 0.0], [40.0, 0.0]).within(500.0);
    /// let route = loop {
    ///     // Once a frame.
    ///     if let Poll::Ready(outcome) = router.resume(&wall, &mut search, 200) {
    ///         break outcome?;
    ///     }
    /// };
    /// assert!((route.length() - 100.0).abs() < 0.001);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(
        &mut self,
        geometry: &impl Geometry<T>,
        search: &mut Search<T>,
        steps: usize,
    ) -> Poll<Result<Route<T>, NoRoute<T>>> {
        match self.try_resume(geometry, search, steps) {
            Ok(None) => Poll::Pending,
            Ok(Some(route)) => Poll::Ready(Ok(route)),
            Err(no_route) => Poll::Ready(Err(no_route)),
        }
    }

    fn try_resume(
        &mut self,
        geometry: &impl Geometry<T>,
        search: &mut Search<T>,
        steps: usize,
    ) -> Result<Option<Route<T>>, NoRoute<T>> {
        self.take_in(geometry)?;
        let is_current = |area: Aabb| {
            search.progress.as_ref().is_some_and(|progress| self.is_current(area, &progress.stamp))
        };
        if !search.area().is_some_and(is_current) {
            search.progress = None;
            if let Some(length) = search.max_length {
                check_length(length)?;
            }
            let goal = self.footing(geometry, search.to)?;
            let start = self.footing(geometry, search.from)?.ok_or(NoRoute::StartBlocked)?;
            let stamp = self.stamp();
            if let Some(outcome) =
                search.begin(&mut self.graph, &mut self.misses, (start, goal), stamp)
            {
                return outcome.map(Some);
            }
        }
        let outcome = search.advance(&mut self.graph, &mut self.misses, steps);
        if let Some(progress) = &mut search.progress {
            progress.stamp.revision = self.graph.revision;
        }
        outcome.transpose()
    }

    /// The shortest ways to the nearest of some goals, from everywhere. A goal that is blocked is reached
    /// from nowhere, so first [`push_out`](Geometry::push_out) one that may be; see [`Field::sample`].
    ///
    /// ```
    /// use carve2d::prelude::*;
    /// use carve2d_routes::Router;
    ///
    /// let wall: Segment<f64> = Segment::new([0.0, -30.0], [0.0, 30.0])?;
    /// let field = Router::new(2.0)?.field(&wall, [[40.0, 0.0], [-80.0, 0.0]])?;
    /// let sample = field.sample([-5.0, 0.0]).unwrap();
    /// assert_eq!((sample.goal, sample.distance, sample.direction.x), (1, 75.0, -1.0));
    /// assert!(field.direction([-5.0, 25.0]).y > 0.0);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a goal is not finite or is past carve2d's limit, or a shape has no boundary.
    pub fn field(
        &mut self,
        geometry: &impl Geometry<T>,
        goals: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) -> Result<Field<T>, Error> {
        self.make_field(geometry, points(goals), f64::INFINITY)
    }

    /// The same up to a distance from the goals, at a cost that follows what is that near.
    ///
    /// # Errors
    /// As for [`field`](Self::field), or if the distance is negative or NaN.
    pub fn field_within(
        &mut self,
        geometry: &impl Geometry<T>,
        goals: impl IntoIterator<Item = impl Into<[T; 2]>>,
        max_distance: T,
    ) -> Result<Field<T>, Error> {
        check_length(max_distance)?;
        self.make_field(geometry, points(goals), widen(max_distance))
    }

    /// Makes a field anew, for the same goals, if something has changed that it depends on. Returns whether it did.
    ///
    /// # Errors
    /// If a shape has no boundary.
    pub fn update_field(
        &mut self,
        geometry: &impl Geometry<T>,
        field: &mut Field<T>,
    ) -> Result<bool, Error> {
        self.take_in(geometry)?;
        if self.is_current(field.area, &field.stamp) {
            field.stamp = self.stamp();
            return Ok(false);
        }
        *field = self.make_field(geometry, field.goals.clone(), field.max_distance)?;
        Ok(true)
    }

    fn make_field(
        &mut self,
        geometry: &impl Geometry<T>,
        goals: Vec<Point2<T>>,
        max_distance: f64,
    ) -> Result<Field<T>, Error> {
        self.take_in(geometry)?;
        let footings = goals
            .iter()
            .map(|&goal| self.footing(geometry, goal))
            .collect::<Result<Vec<_>, _>>()?;
        let stamp = self.stamp();
        Ok(Field::new(&mut self.graph, goals, &footings, max_distance, stamp))
    }

    /// Moves the end of a rope straight to a point, by a way that must be free. The rope wraps round what it meets, and
    /// comes off what it has been drawn back from or what has been dug away. A body that moves into it passes through.
    ///
    /// # Errors
    /// If the point is not finite or is past carve2d's limit, or a shape has no boundary.
    pub fn swing(
        &mut self,
        geometry: &impl Geometry<T>,
        rope: &mut Rope<T>,
        to: impl Into<[T; 2]>,
    ) -> Result<(), Error> {
        let to = Pose::<T>::at(to)?.position();
        self.take_in(geometry)?;
        rope.swing(&mut self.graph, widen_pair(to));
        Ok(())
    }

    fn take_in(&mut self, geometry: &impl Geometry<T>) -> Result<(), Error> {
        for change in self.watch.update(geometry)? {
            self.graph.take_in(&change);
        }
        Ok(())
    }

    fn stamp(&self) -> Stamp {
        Stamp { router: self.identity.clone(), revision: self.graph.revision }
    }

    fn is_current(&self, area: Aabb, stamp: &Stamp) -> bool {
        Arc::ptr_eq(&self.identity, &stamp.router) && !self.graph.has_changed(area, stamp.revision)
    }

    /// Where the disc stands for a point, as a mover would. `None` if it is blocked.
    fn footing(
        &self,
        geometry: &impl Geometry<T>,
        point: Point2<T>,
    ) -> Result<Option<Footing>, Error> {
        Pose::<T>::at(point)?;
        if geometry.sweep(self.mover.path(point, [T::zero(); 2])).is_some() {
            return Ok(None);
        }
        let footing = |point| Some(Footing { point, depth: self.graph.obstacles.depth_at(point)? });
        // A disc with no size may be right on a surface, and is then lifted off it.
        let lifted = || {
            let lift = geometry.push_out(&self.mover, point, narrow(f64::INFINITY))?;
            footing(widen_pair(point) + widen_pair(lift))
        };
        Ok(footing(widen_pair(point)).or_else(lifted))
    }
}

/// A clone keeps what has been worked out, and then goes its own way.
impl<T: Scalar> Clone for Router<T> {
    fn clone(&self) -> Self {
        Self {
            radius: self.radius,
            mover: self.mover.clone(),
            watch: self.watch.clone(),
            graph: self.graph.clone(),
            misses: self.misses.clone(),
            frontier: Frontier::default(),
            identity: Arc::default(),
        }
    }
}

impl<T: Scalar> fmt::Debug for Router<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("radius", &self.radius).finish_non_exhaustive()
    }
}

fn points<T: Scalar>(points: impl IntoIterator<Item = impl Into<[T; 2]>>) -> Vec<Point2<T>> {
    points.into_iter().map(|point| point.into().into()).collect()
}

/// A limit on a length is checked as carve2d checks any size, but may be infinite.
fn check_length<T: Scalar>(length: T) -> Result<(), Error> {
    if widen(length) == f64::INFINITY {
        return Ok(());
    }
    let Err(mut error) = Circle::from_radius(length) else { return Ok(()) };
    if let Error::NotFinite { name, .. }
    | Error::Negative { name, .. }
    | Error::PastLimit { name, .. } = &mut error
    {
        *name = "length";
    }
    Err(error)
}
