//! Box2D: its tree and its shapes, called directly, without the cost of a world.
//!
//! SAFETY, throughout: Box2D keeps no pointer that it is given, and each refers to a live value of
//! the type that it expects.

use crate::agreement::Contact;
use crate::workloads::scenes::{Form, Piece};
use crate::workloads::{Shot, Vector};
use boxdd_sys::ffi::*;
use std::ffi::c_void;

/// How far from touching a sweep may end: the linear slop, and a quarter of it for convergence.
pub const SLOP: f32 = 1.25 * 0.005;
const CATEGORY: u64 = 1;

#[inline]
fn vector(vector: Vector) -> b2Vec2 {
    b2Vec2 { x: vector.x, y: vector.y }
}

#[inline]
fn ray(shot: &Shot, reach: f32) -> b2RayCastInput {
    let translation = vector(shot.direction * reach);
    b2RayCastInput { origin: vector(shot.origin), translation, maxFraction: 1.0 }
}

#[inline]
fn contact(output: &b2CastOutput, reach: f32) -> Option<Contact> {
    let normal = Vector::new(output.normal.x, output.normal.y);
    output.hit.then_some(Contact { distance: output.fraction * reach, normal })
}

pub enum Shape {
    Circle(b2Circle),
    Segment(b2Segment),
    Capsule(b2Capsule),
    /// Boxed, since it is seven times as large as the others.
    Polygon(Box<b2Polygon>),
}

impl Shape {
    pub fn circle(center: Vector, radius: f32) -> Self {
        Self::Circle(b2Circle { center: vector(center), radius })
    }

    pub fn segment(a: Vector, b: Vector) -> Self {
        Self::Segment(b2Segment { point1: vector(a), point2: vector(b) })
    }

    pub fn capsule(a: Vector, b: Vector, radius: f32) -> Self {
        Self::Capsule(b2Capsule { center1: vector(a), center2: vector(b), radius })
    }

    pub fn rect(center: Vector, half: Vector, angle: f32) -> Self {
        let (s, c) = angle.sin_cos();
        Self::Polygon(
            unsafe { b2MakeOffsetBox(half.x, half.y, vector(center), b2Rot { c, s }) }.into(),
        )
    }

    pub fn convex(corners: &[Vector]) -> Self {
        let corners: Vec<_> = corners.iter().copied().map(vector).collect();
        let hull = unsafe { b2ComputeHull(corners.as_ptr(), corners.len() as i32) };
        Self::Polygon(unsafe { b2MakePolygon(&hull, 0.0) }.into())
    }

    fn of_piece(&Piece { center, form }: &Piece) -> Self {
        match form {
            Form::Circle { radius } => Self::circle(center, radius),
            Form::Box { half, angle } => Self::rect(center, half, angle),
            Form::Segment { half } => Self::segment(center - half, center + half),
        }
    }

    fn bounds(&self) -> b2AABB {
        let unmoved = b2Transform { p: vector(Vector::zeros()), q: b2Rot { c: 1.0, s: 0.0 } };
        match self {
            Self::Circle(circle) => unsafe { b2ComputeCircleAABB(circle, unmoved) },
            Self::Segment(segment) => unsafe { b2ComputeSegmentAABB(segment, unmoved) },
            Self::Capsule(capsule) => unsafe { b2ComputeCapsuleAABB(capsule, unmoved) },
            Self::Polygon(polygon) => unsafe { b2ComputePolygonAABB(&**polygon, unmoved) },
        }
    }

    #[inline]
    pub fn cast(&self, shot: &Shot, reach: f32) -> Option<Contact> {
        contact(&self.meet_ray(&ray(shot, reach)), reach)
    }

    #[inline]
    fn meet_ray(&self, ray: &b2RayCastInput) -> b2CastOutput {
        match self {
            Self::Circle(circle) => unsafe { b2RayCastCircle(circle, ray) },
            Self::Segment(segment) => unsafe { b2RayCastSegment(segment, ray, false) },
            Self::Capsule(capsule) => unsafe { b2RayCastCapsule(capsule, ray) },
            Self::Polygon(polygon) => unsafe { b2RayCastPolygon(&**polygon, ray) },
        }
    }

    #[inline]
    fn meet_mover(&self, path: &b2ShapeCastInput) -> b2CastOutput {
        match self {
            Self::Circle(circle) => unsafe { b2ShapeCastCircle(circle, path) },
            Self::Segment(segment) => unsafe { b2ShapeCastSegment(segment, path) },
            Self::Capsule(capsule) => unsafe { b2ShapeCastCapsule(capsule, path) },
            Self::Polygon(polygon) => unsafe { b2ShapeCastPolygon(&**polygon, path) },
        }
    }
}

/// Corners about the origin, with a radius.
pub struct Mover {
    proxy: b2ShapeProxy,
    half: Vector,
}

impl Mover {
    pub fn new(corners: &[Vector], radius: f32) -> Self {
        let points = std::array::from_fn(|index| vector(corners[index % corners.len()]));
        let half = corners.iter().fold(Vector::zeros(), |half, corner| half.sup(&corner.abs()));
        let proxy = b2ShapeProxy { points, count: corners.len() as i32, radius };
        Self { proxy, half: half.add_scalar(radius) }
    }

    #[inline]
    fn at(&self, position: Vector) -> b2ShapeProxy {
        let mut proxy = self.proxy;
        for point in &mut proxy.points[..proxy.count as usize] {
            *point = vector(position + Vector::new(point.x, point.y));
        }
        proxy
    }
}

/// What the tree hands to its callback: the test of one shape, and the best that it has found.
struct Search<F> {
    test: F,
    reach: f32,
    best: Option<Contact>,
}

impl<F> Search<F> {
    /// Returns the fraction to which the tree should shorten the cast, or -1 to leave it.
    unsafe extern "C" fn visit<I>(input: *const I, _: i32, shape: u64, this: *mut c_void) -> f32
    where
        F: FnMut(&I, usize) -> b2CastOutput,
    {
        let (this, input) = unsafe { (&mut *this.cast::<Self>(), &*input) };
        let output = (this.test)(input, shape as usize);
        let Some(contact) = contact(&output, this.reach) else { return -1.0 };
        this.best = Some(contact);
        output.fraction
    }
}

type Callback<I> = Option<unsafe extern "C" fn(*const I, i32, u64, *mut c_void) -> f32>;

/// The first contact that `test` finds among the shapes that `walk` offers.
#[inline]
fn search<I, F: FnMut(&I, usize) -> b2CastOutput>(
    reach: f32,
    test: F,
    walk: impl FnOnce(Callback<I>, *mut c_void) -> b2TreeStats,
) -> Option<Contact> {
    let mut search = Search { test, reach, best: None };
    walk(Some(Search::<F>::visit), (&raw mut search).cast());
    search.best
}

pub struct Scene {
    tree: b2DynamicTree,
    shapes: Vec<Shape>,
}

impl Scene {
    pub fn new(pieces: &[Piece]) -> Self {
        let mut scene = Self::inserted(pieces);
        unsafe { b2DynamicTree_Rebuild(&mut scene.tree, true) };
        scene
    }

    /// A scene whose tree is made one body at a time.
    pub fn inserted(pieces: &[Piece]) -> Self {
        let shapes: Vec<_> = pieces.iter().map(Shape::of_piece).collect();
        let mut tree = unsafe { b2DynamicTree_Create(shapes.len() as i32) };
        for (index, shape) in (0..).zip(&shapes) {
            unsafe { b2DynamicTree_CreateProxy(&mut tree, shape.bounds(), CATEGORY, index) };
        }
        Self { tree, shapes }
    }

    pub fn cast(&self, shot: &Shot, reach: f32) -> Option<Contact> {
        let test = |ray: &b2RayCastInput, index: usize| self.shapes[index].meet_ray(ray);
        search(reach, test, |visit, context| unsafe {
            b2DynamicTree_RayCast(&self.tree, &ray(shot, reach), CATEGORY, visit, context)
        })
    }

    pub fn sweep(&self, mover: &Mover, shot: &Shot, reach: f32) -> Option<Contact> {
        let proxy = mover.at(shot.origin);
        let translation = vector(shot.direction * reach);
        let mut path =
            b2ShapeCastInput { proxy, translation, maxFraction: 1.0, canEncroach: false };
        let [lower, upper] = [shot.origin - mover.half, shot.origin + mover.half].map(vector);
        let box_ = b2AABB { lowerBound: lower, upperBound: upper };
        let cast = b2BoxCastInput { box_, translation, maxFraction: 1.0 };
        let test = |cast: &b2BoxCastInput, index: usize| {
            path.maxFraction = cast.maxFraction;
            self.shapes[index].meet_mover(&path)
        };
        search(reach, test, |visit, context| unsafe {
            b2DynamicTree_BoxCast(&self.tree, &cast, CATEGORY, visit, context)
        })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        unsafe { b2DynamicTree_Destroy(&mut self.tree) }
    }
}
