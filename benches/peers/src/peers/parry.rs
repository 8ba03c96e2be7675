//! parry2d: a `Bvh` over an enum of shapes, so that no call is dispatched dynamically.

use crate::agreement::Contact;
use crate::workloads::scenes::{Form, Piece};
use crate::workloads::{Shot, Vector};
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector as Vec2};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use parry2d::query::details::{cast_shapes_ball_ball, cast_shapes_support_map_support_map};
use parry2d::query::{PointQuery, Ray, RayCast, RayIntersection, ShapeCastHit, ShapeCastOptions};
use parry2d::shape::{Ball, Cuboid, Segment, Shape, SupportMap};

#[inline]
pub fn vector(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

#[inline]
pub fn ray(shot: &Shot) -> Ray {
    Ray::new(vector(shot.origin), vector(shot.direction))
}

#[inline]
pub fn contact(hit: RayIntersection) -> Contact {
    Contact { distance: hit.time_of_impact, normal: hit.normal.to_array().into() }
}

/// Sweeps a mover from a pose, in a direction, against a ball at the origin.
type MeetBall<M> = fn(&Pose, Vec2, &Ball, &M, ShapeCastOptions) -> Option<ShapeCastHit>;

/// A shape that is swept, with parry's quickest way to sweep it against a ball.
pub trait Mover: Shape + SupportMap + Sized {
    const MEET_BALL: MeetBall<Self>;
}

impl Mover for Cuboid {
    const MEET_BALL: MeetBall<Self> = cast_shapes_support_map_support_map;
}

impl Mover for Ball {
    const MEET_BALL: MeetBall<Self> = cast_shapes_ball_ball;
}

/// Only a box pays for a rotation.
#[derive(Clone)]
enum Body {
    Ball(Ball, Vec2),
    Cuboid(Cuboid, Pose),
    Segment(Segment),
}

impl Body {
    #[inline]
    fn new(piece: &Piece) -> Self {
        let center = vector(piece.center);
        match piece.form {
            Form::Circle { radius } => Self::Ball(Ball::new(radius), center),
            Form::Box { half, angle } => {
                Self::Cuboid(Cuboid::new(vector(half)), Pose::new(center, angle))
            }
            Form::Segment { half } => {
                Self::Segment(Segment::new(center - vector(half), center + vector(half)))
            }
        }
    }

    fn follow(&mut self, piece: &Piece) {
        match self {
            // The angle has not changed, so its sine and cosine are kept.
            Self::Cuboid(_, pose) => pose.translation = vector(piece.center),
            _ => *self = Self::new(piece),
        }
    }

    fn bounds(&self) -> Aabb {
        match self {
            Self::Ball(ball, center) => Aabb::from_half_extents(*center, Vec2::splat(ball.radius)),
            Self::Cuboid(cuboid, pose) => cuboid.aabb(pose),
            Self::Segment(segment) => segment.local_aabb(),
        }
    }

    #[inline]
    fn cast(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        match self {
            Self::Ball(ball, center) => {
                ball.cast_local_ray_and_get_normal(&ray.translate_by(-*center), reach, true)
            }
            Self::Cuboid(cuboid, pose) => cuboid.cast_ray_and_get_normal(pose, ray, reach, true),
            Self::Segment(segment) => segment.cast_local_ray_and_get_normal(ray, reach, true),
        }
    }

    #[inline]
    fn sweep<M: Mover>(&self, mover: &M, path: &Ray, reach: f32) -> Option<ShapeCastHit> {
        let options = ShapeCastOptions::with_max_time_of_impact(reach);
        let start = Pose::from_translation(path.origin);
        match self {
            Self::Ball(ball, center) => M::MEET_BALL(
                &Pose::from_translation(path.origin - *center),
                path.dir,
                ball,
                mover,
                options,
            ),
            Self::Cuboid(cuboid, pose) => {
                let direction = pose.rotation.inverse() * path.dir;
                cast_shapes_support_map_support_map(
                    &pose.inv_mul(&start),
                    direction,
                    cuboid,
                    mover,
                    options,
                )
                .map(|hit| hit.transform1_by(pose))
            }
            Self::Segment(segment) => {
                cast_shapes_support_map_support_map(&start, path.dir, segment, mover, options)
            }
        }
    }
}

/// A node test without branches, for a box of size `2 * half` carried along a ray. Like parry's
/// own, it gives the distance to the node, or `f32::MAX`.
#[inline(always)]
fn tuned_test(ray: &Ray, half: Vec2) -> impl Fn(&BvhNode, f32) -> f32 {
    let front = ray.origin + half;
    let back = ray.origin - half;
    let slowness = ray.dir.recip();
    move |node, _| {
        let to_min = (node.mins() - front) * slowness;
        let to_max = (node.maxs() - back) * slowness;
        let entry = to_min.min(to_max).max(Vec2::ZERO).max_element();
        if entry <= to_min.max(to_max).min_element() { entry } else { f32::MAX }
    }
}

/// How the tree is kept in shape while its bodies move.
#[derive(Clone, Copy)]
pub enum Upkeep {
    /// A refit on every frame, and an optimisation once in this many.
    Optimise(usize),
    /// A new tree on every frame.
    Rebuild(BvhBuildStrategy),
}

/// Which way to build the tree is faster depends on the workload.
pub const BUILDS: [BvhBuildStrategy; 2] = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc];

fn tree(bodies: &[Body], strategy: BvhBuildStrategy) -> Bvh {
    Bvh::from_iter(strategy, bodies.iter().map(Body::bounds).enumerate())
}

#[derive(Clone)]
pub struct Scene {
    tree: Bvh,
    bodies: Vec<Body>,
    workspace: BvhWorkspace,
    frames: usize,
}

impl Scene {
    pub fn new(pieces: &[Piece], strategy: BvhBuildStrategy) -> Self {
        let bodies: Vec<_> = pieces.iter().map(Body::new).collect();
        Self {
            tree: tree(&bodies, strategy),
            bodies,
            workspace: BvhWorkspace::default(),
            frames: 0,
        }
    }

    /// A scene whose tree is made one body at a time.
    pub fn inserted(pieces: &[Piece]) -> Self {
        let mut scene = Self::new(&[], BvhBuildStrategy::default());
        for (index, piece) in (0..).zip(pieces) {
            let body = Body::new(piece);
            scene.tree.insert(body.bounds(), index);
            scene.bodies.push(body);
        }
        scene
    }

    /// A scene for each way to build the tree.
    pub fn each_build(pieces: &[Piece]) -> [Self; 2] {
        BUILDS.map(|strategy| Self::new(pieces, strategy))
    }

    /// Moves every body, and brings the tree up to date.
    pub fn follow(&mut self, pieces: &[Piece], upkeep: Upkeep) {
        match upkeep {
            Upkeep::Optimise(period) => self.refit(pieces, period),
            Upkeep::Rebuild(strategy) => {
                self.bodies.iter_mut().zip(pieces).for_each(|(body, piece)| body.follow(piece));
                self.tree = tree(&self.bodies, strategy);
            }
        }
    }

    fn refit(&mut self, pieces: &[Piece], period: usize) {
        for ((index, body), piece) in (0..).zip(&mut self.bodies).zip(pieces) {
            body.follow(piece);
            self.tree.insert_or_update_partially(body.bounds(), index, 0.0);
        }
        self.tree.refit(&mut self.workspace);
        self.frames += 1;
        if self.frames.is_multiple_of(period) {
            self.tree.optimize_incremental(&mut self.workspace);
        }
    }

    pub fn cast(&self, shot: &Shot, reach: f32) -> Option<Contact> {
        let ray = ray(shot);
        self.cast_with(&ray, reach, |node, best| node.cast_ray(&ray, best))
    }

    pub fn cast_tuned(&self, shot: &Shot, reach: f32) -> Option<Contact> {
        let ray = ray(shot);
        self.cast_with(&ray, reach, tuned_test(&ray, Vec2::ZERO))
    }

    #[inline(always)]
    fn cast_with(
        &self,
        ray: &Ray,
        reach: f32,
        test: impl Fn(&BvhNode, f32) -> f32,
    ) -> Option<Contact> {
        let cast = |index: u32, best| self.bodies[index as usize].cast(ray, best);
        self.tree.find_best(reach, test, cast).map(|(_, hit)| contact(hit))
    }

    /// With the node test of parry's own sweep through a `Compound`.
    pub fn sweep(&self, mover: &impl Mover, shot: &Shot, reach: f32) -> Option<Contact> {
        let path = ray(shot);
        let half = mover.compute_local_aabb().half_extents();
        self.sweep_with(mover, &path, reach, |node, best| {
            let grown = Aabb::new(node.mins() - half, node.maxs() + half);
            grown.cast_local_ray(&path, best, true).unwrap_or(f32::MAX)
        })
    }

    pub fn sweep_tuned(&self, mover: &impl Mover, shot: &Shot, reach: f32) -> Option<Contact> {
        let path = ray(shot);
        let half = mover.compute_local_aabb().half_extents();
        self.sweep_with(mover, &path, reach, tuned_test(&path, half))
    }

    #[inline(always)]
    fn sweep_with(
        &self,
        mover: &impl Mover,
        path: &Ray,
        reach: f32,
        test: impl Fn(&BvhNode, f32) -> f32,
    ) -> Option<Contact> {
        let sweep = |index: u32, best| self.bodies[index as usize].sweep(mover, path, best);
        let (_, hit) = self.tree.find_best(reach, test, sweep)?;
        Some(Contact { distance: hit.time_of_impact, normal: hit.normal1.to_array().into() })
    }

    /// The distance to the nearest point, and that point.
    pub fn nearest(&self, point: Vector) -> Option<(f32, Vector)> {
        let point = vector(point);
        let project = |index: u32, _| match &self.bodies[index as usize] {
            Body::Ball(ball, center) => {
                Some(ball.project_point(&Pose::from_translation(*center), point, true))
            }
            Body::Cuboid(cuboid, pose) => Some(cuboid.project_point(pose, point, true)),
            Body::Segment(segment) => Some(segment.project_local_point(point, true)),
        };
        let (_, (distance, nearest)) = self.tree.project_point(point, f32::MAX, project)?;
        Some((distance, nearest.point.to_array().into()))
    }
}
