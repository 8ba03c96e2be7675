//! The public queries.

mod batch;
mod beam;
mod billiards;
mod bodies;
mod contact;
mod edge_watch;
mod pairs;
mod pushes;
mod touches;
mod walks;

pub use beam::Beam;
pub use billiards::Billiards;
pub use bodies::FindBodies;
pub use contact::Contact;
pub use edge_watch::{ChangedEdges, EdgeWatch, PlacedEdge};
pub use pairs::Pairs;
pub use pushes::Shoved;
pub use touches::{TimedTouch, Touches, Waypoint};

use crate::collide::{Mover, Sweep, Swept};
use crate::csg::Shape;
use crate::math::{Bounds, Scalar, wide_xy};
use crate::motion::{MoveState, Moved, Response};
use crate::optics::{Sides, Sight, Visibility};
use crate::primitive::{Capsule, Circle, HalfPlane, Polygon, Rect, Segment};
use crate::ray::{BodyId, BodyKey, Hit, Ray, Span, Spans, Tag};
use crate::scene::{Scene, View};
use crate::terrain::{Terrain, TerrainView};
use crate::world::{AsWorld, Subject};
use alloc::vec::Vec;
use nalgebra::Vector2;

/// What a point, a ray, a shape or a mover meets in a solid: a primitive, a [`Shape`], a [`Terrain`], a [`Scene`]
/// or a [`View`] of one. To list a scene's bodies, see [`FindBodies`].
///
/// No method changes anything, so a move only says where the mover would end.
/// None panics. Given NaN, infinity or a coordinate past the [limit](crate#limits), a move
/// gives its input back and [says so](crate::Ending::BadInput), and `is_clear` is false. Such a point is nowhere,
/// so the other queries find nothing there.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Geometry<T: Scalar = f32>: AsWorld<T, Self::Body> {
    /// What a hit calls its body: [`BodyId`] in a scene, and `()` elsewhere.
    type Body: BodyKey;

    /// A box round the solid, or `None` if there is none. For a combined shape it may be loose.
    /// It looks at every body of a scene, and every edge of a terrain.
    fn bounds(&self) -> Option<Bounds<T>> {
        Bounds::enclosing(self.world().bounds())
    }

    /// Whether a point is in the solid or on its boundary.
    #[inline]
    fn contains(&self, point: impl Into<[T; 2]>) -> bool {
        self.world().contains(wide_xy(point))
    }

    /// The first surface that a ray meets. Touching counts, so no ray leaves a closed room.
    ///
    /// From inside a solid that is the exit, marked [`inside`](Hit::inside); see
    /// [`Ray::stop_inside`]. A ray that starts on a surface hits it only if it heads in.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let block: Rect = Rect::from_corners([0.0, 0.0], [2.0, 2.0])?;
    /// let distance = |origin: [f32; 2], direction: [f32; 2]| block.cast(Ray::new(origin, direction)).map(|hit| hit.distance);
    /// assert_eq!(distance([-1.0, 2.0], [1.0, 0.0]), Some(1.0)); // Along the top.
    /// assert_eq!(distance([1.0, 2.0], [1.0, 1.0]), None); // Off it.
    /// assert_eq!(distance([1.0, 2.0], [1.0, 0.0]), None); // On it.
    /// assert_eq!(distance([1.0, 2.0], [1.0, -1.0]), Some(0.0)); // Into it.
    ///
    /// let exit = block.cast(Ray::new([1.0, 1.0], [0.0, 3.0])).unwrap();
    /// assert_eq!((exit.distance, exit.normal.to(), exit.inside), (1.0, [0.0, 1.0], true));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("raycast", "ray_cast", "cast_ray"))]
    #[inline(always)]
    fn cast(&self, ray: Ray<T>) -> Option<Hit<Self::Body, T>> {
        let (surface, body) = self.first_hit(&ray)?;
        Some(Hit::of_ray(&ray.wide, &surface, body))
    }

    /// Casts many rays, and replaces the buffer's contents with what [`cast`](Self::cast) gives for
    /// each, in order. In a scene it is quicker than a loop, most of all when neighbours start at
    /// one point and fan out, as for a lidar or a lamp. Once the buffer has grown, it
    /// allocates only where `cast` does.
    ///
    /// ```
    /// use carve2d::{nalgebra::Vector2, prelude::*};
    ///
    /// let room: Shape = Rect::from_size([8.0, 6.0])?.complement();
    /// let lidar = (0..360_u16).map(|step| Vector2::from_heading(f32::from(step).to_radians()));
    /// let mut hits = Vec::new();
    /// room.cast_batch(lidar.map(|direction| Ray::new([0.0, 0.0], direction)), &mut hits);
    /// assert_eq!([0, 90].map(|step| hits[step].unwrap().distance), [4.0, 3.0]);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("cast_many", "raycast_batch"))]
    fn cast_batch(
        &self,
        rays: impl IntoIterator<Item = Ray<T>>,
        hits: &mut Vec<Option<Hit<Self::Body, T>>>,
    ) {
        hits.clear();
        batch::cast(self, rays.into_iter(), hits);
    }

    /// Every surface that a ray meets, entries and exits, in order.
    fn cast_all(&self, ray: Ray<T>) -> Vec<Hit<Self::Body, T>> {
        let surfaces = self.world().surfaces(&ray.wide);
        surfaces.iter().map(|(surface, body)| Hit::of_ray(&ray.wide, surface, *body)).collect()
    }

    /// Every stretch of the ray's line inside the solid that ends ahead of the origin and begins
    /// within the ray's length, in order. In a scene, those of different bodies may overlap.
    #[inline]
    fn spans(&self, ray: Ray<T>) -> Spans<Self::Body, T> {
        let mut spans = Spans::empty(ray.wide);
        self.world().spans(&ray.wide, &mut spans.spans);
        spans
    }

    /// As `spans`, but split wherever the ray goes from one [material](crate#materials) into another, and each
    /// with its material.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const WOOD: Tag = Tag(1);
    /// const STEEL: Tag = Tag(2);
    /// let mut door: Terrain = Terrain::new(Rect::from_corners([2.0, -5.0], [6.0, 5.0])?.tagged(WOOD))?;
    /// door.paint(Rect::from_corners([5.0, -5.0], [6.0, 5.0])?.tagged(STEEL))?;
    /// let layers = door.spans_by_material(Ray::new([0.0, 0.0], [1.0, 0.0]));
    /// assert_eq!(Vec::from_iter(layers.iter().map(|(tag, span)| (*tag, span.length()))), [(WOOD, 3.0), (STEEL, 1.0)]);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias = "penetrate")]
    fn spans_by_material(&self, ray: Ray<T>) -> Vec<(Tag, Span<Self::Body, T>)> {
        let parts = self.world().spans_by_material(&ray.wide);
        parts.iter().map(|(tag, span)| (*tag, span.public(&ray.wide))).collect()
    }

    /// Whether no solid lies on the way from one point to another. It is false from inside a
    /// solid, and to a point on a surface.
    #[doc(alias = "line_of_sight")]
    #[inline]
    fn is_clear(&self, from: impl Into<[T; 2]>, to: impl Into<[T; 2]>) -> bool {
        self.world().is_clear(&Ray::between(from, to).wide)
    }

    /// The nearest point of the boundary, with the true distance to it, which is negative inside.
    /// In a scene, it is that of the body whose distance is least.
    #[doc(alias("closest_point", "project_point"))]
    #[inline]
    fn nearest(&self, point: impl Into<[T; 2]>) -> Option<Hit<Self::Body, T>> {
        self.world().nearest(wide_xy(point)).map(|contact| contact.hit())
    }

    /// Whether a shape overlaps this by more than a touch.
    #[doc(alias("intersects", "intersection_test"))]
    fn overlaps(&self, shape: impl Into<Shape<T>>) -> bool {
        self.world().any_overlapping(shape.into().form.solid(), &mut |_| true)
    }

    /// Whether a primitive, a shape or a terrain touches or overlaps this. It is much quicker than
    /// [`contact_with`](Self::contact_with), which works out the depth.
    fn touches(&self, other: &impl Geometry<T, Body = ()>) -> bool {
        matches!(other.world().subject, Subject::Single(solid) if self.world().touches(solid))
    }

    /// The contact with a primitive, a shape or a terrain, if the two touch, overlap or are within a
    /// margin, which may be infinite. In a scene, it is that of the body whose distance is least.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let shield = Rect::from_size([2.0, 8.0])?;
    /// let boulder = Circle::new([3.5, 1.0], 3.0)?;
    /// let contact = shield.contact_with(&boulder, 0.0).unwrap();
    /// assert_eq!((contact.distance, contact.normal.to()), (-0.5, [1.0, 0.0]));
    /// assert_eq!(contact.position, [1.0, 1.0].into());
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("contact", "distance", "manifold", "closest_points"))]
    fn contact_with(
        &self,
        other: &impl Geometry<T, Body = ()>,
        margin: T,
    ) -> Option<Contact<Self::Body, T>> {
        let Subject::Single(solid) = other.world().subject else { return None };
        let (contact, body) = self.world().contact(solid, margin.widen())?;
        Some(Contact::new(&contact, body))
    }

    /// Where a mover is first stopped on a [path](Mover::path): how far it has gone, and the point
    /// and normal of what it touches. The path may [turn](Sweep::turning), or be that of
    /// [any shape](Shape::path).
    ///
    /// Touching is free, so it slides along floors, over seams and through gaps of its own width.
    /// If it starts overlapping, the hit is at 0 and marked [`inside`](Hit::inside).
    #[doc(alias("shape_cast", "cast_shape", "time_of_impact", "CCD"))]
    #[inline(always)]
    fn sweep(&self, path: Sweep<'_, T>) -> Option<Hit<Self::Body, T>> {
        let world = self.world();
        let Sweep { swept, from, motion } = path;
        let hit = match swept {
            Swept::Mover(mover) if motion.spin == 0.0 => {
                world.sweep(&mover.shape, from, motion.velocity)
            }
            Swept::Mover(mover) => world.sweep_mover(&mover.shape, from, motion),
            Swept::Shape(shape) => world.sweep_solid(shape.form.solid(), from, motion),
        };
        hit.map(|hit| hit.hit())
    }

    /// The shortest move that frees a mover from all bodies at once, which is zero if it is free.
    /// `None` if there is none within `reach`, which may be infinite.
    ///
    /// The free place may be beyond a wall. To stay on the same side, [`slide`](Self::slide) for no time.
    #[doc(alias("depenetrate", "penetration", "MTV"))]
    #[must_use]
    fn push_out(
        &self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        reach: T,
    ) -> Option<Vector2<T>> {
        self.world().push_out(&mover.shape, wide_xy(position), reach.widen()).map(T::narrow_vector)
    }

    /// Moves a mover by a velocity for a time, and asks `respond` what to do at each contact.
    ///
    /// A mover that starts overlapping first gets free of each body that is not answered with
    /// [`Response::Pass`]. It goes to the nearest free place on its own side of every wall, at most
    /// its own diameter away, or [is stuck](Moved::is_stuck). If its centre is inside a solid, it
    /// leaves that solid by the nearest way, however long. With no such way, it leaves through the fixed bodies
    /// that abut that solid, as from a floor of tiles.
    ///
    /// A mover that runs tangentially into a concave arc follows the arc, and many low hops round
    /// one count as a single contact. The work is limited to 64 contacts; see [`Moved::ending`].
    ///
    /// The bodies that [move in this frame](crate#how-bodies-move) do so meanwhile, and push the mover.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut scene: Scene<&str> = Scene::new();
    /// scene.insert(Circle::new([3.0, 0.0], 0.5)?, "coin");
    /// scene.insert(Rect::from_corners([6.0, -2.0], [7.0, 2.0])?, "brick");
    ///
    /// let ball = Mover::from(Circle::from_radius(1.0)?);
    /// let moved = scene.advance(&ball, [0.0, 0.0], [8.0, 0.0], 1.0, |hit| match scene[hit.body] {
    ///     "coin" => Response::Pass,
    ///     _ => Response::Bounce(1.0),
    /// });
    /// assert_eq!((moved.position.to(), moved.velocity.to()), ([2.0, 0.0], [-8.0, 0.0]));
    /// for hit in moved.contacts() {
    ///     scene.remove(hit.body);
    /// }
    /// assert!(scene.is_empty());
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias = "move_and_collide")]
    #[must_use]
    fn advance(
        &self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        velocity: impl Into<[T; 2]>,
        time: T,
        mut respond: impl FnMut(&Hit<Self::Body, T>) -> Response<T>,
    ) -> Moved<Self::Body, T> {
        let mut state = MoveState::new(wide_xy(position), wide_xy(velocity), time.widen());
        state.advance(&self.world(), &mover.shape, &mut |contact| respond(&contact.hit()).widen());
        Moved::new(&state)
    }

    /// [`advance`](Self::advance), bouncing at every contact with a restitution.
    ///
    /// ```
    /// use carve2d::prelude::*;
    /// use std::f64::consts::PI;
    ///
    /// // A quarter of the way round the inside of a ring.
    /// let ring = !Circle::from_radius(10.0)?;
    /// let ball = Mover::from(Circle::from_radius(2.0)?);
    /// let moved = ring.bounce(&ball, [0.0, -8.0], [4.0, 0.0], PI, 1.0);
    /// approx::assert_abs_diff_eq!(moved.position, [8.0, 0.0].into(), epsilon = 1e-12);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[must_use]
    fn bounce(
        &self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        velocity: impl Into<[T; 2]>,
        time: T,
        restitution: T,
    ) -> Moved<Self::Body, T> {
        self.advance(mover, position, velocity, time, |_| Response::Bounce(restitution))
    }

    /// [`advance`](Self::advance), sliding at every contact.
    #[doc(alias("move_and_slide", "collide_and_slide", "move_shape"))]
    #[must_use]
    fn slide(
        &self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        velocity: impl Into<[T; 2]>,
        time: T,
    ) -> Moved<Self::Body, T> {
        self.advance(mover, position, velocity, time, |_| Response::Slide)
    }

    /// The hits of a ray that every surface reflects, until it meets nothing or has gone its
    /// length. Each distance is from the hit before. In a closed room, use `take`.
    fn beam(&self, ray: Ray<T>) -> Beam<'_, Self, T> {
        Beam::new(self, ray.wide)
    }

    /// The solids just before and just after a hit, for choosing refractive indices. Where bodies
    /// overlap, the one with the smallest box counts, so glass in water is one body placed in another.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut scene: Scene<f32> = Scene::new();
    /// scene.insert(Rect::from_size([20.0, 20.0])?, 1.333);
    /// scene.insert(Circle::from_radius(2.0)?, 1.5);
    ///
    /// let hit = scene.cast(Ray::new([-5.0, 1.0], [1.0, 0.0])).unwrap();
    /// let sides = scene.sides(&hit);
    /// let [from, into] = [sides.from, sides.into].map(|side| side.map_or(1.0, |medium| scene[medium.body]));
    /// assert_eq!((from, into), (1.333, 1.5));
    /// assert!(scene.cast(hit.refracted(from, into).unwrap()).unwrap().inside);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    fn sides(&self, hit: &Hit<Self::Body, T>) -> Sides<Self::Body> {
        Sides::of(&self.world(), hit)
    }

    /// The exact region that an eye sees. The cost follows the edges within its radius. A filter
    /// is asked once about each edge, at its point nearest the eye.
    fn visibility(&self, sight: Sight<T>) -> Visibility<T> {
        Visibility::new(&self.world(), &sight)
    }
}

macro_rules! solids {
    ($($name:ident),*) => {$(
        impl<T: Scalar> Geometry<T> for $name<T> {
            type Body = ();
        }
    )*};
}
solids!(Circle, Rect, Segment, Capsule, HalfPlane, Polygon, Shape, Terrain);

impl<T: Scalar> Geometry<T> for TerrainView<'_, T> {
    type Body = ();
}

impl<D, T: Scalar> Geometry<T> for Scene<D, T> {
    type Body = BodyId;
}

impl<D, T: Scalar, F: Fn(&D, &Hit<BodyId, T>) -> bool> Geometry<T> for View<'_, D, T, F> {
    type Body = BodyId;
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: Scalar, G: Geometry<T>> Geometry<T> for $pointer {
            type Body = G::Body;
        }
    )*};
}
pointers!(&G, &mut G);
