//! The public solid.

use super::fold::CachedBoundary;
use super::program::Program;
use super::{Expression, Operator, Term};
use crate::Error;
use crate::boundary::{Boundary, Island, Outline};
use crate::math::{Pose, Scalar};
use crate::primitive::Primitive;
use crate::ray::Tag;
use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::{fmt, marker::PhantomData};
use once_cell::race::OnceBox;

/// A shape of up to this many terms is prepared as it is made, so that no query on it allocates.
/// That covers 32 pieces, each tagged and placed.
const PREPARED_AT_ONCE: usize = 160;

/// An immutable solid: a primitive, or shapes combined with `|`, `&`, `-` and `!`, or a shape
/// that is moved, turned, mirrored or scaled. Cheap to clone, and to combine.
///
/// Solids are closed, and have no skins or seams:
///
/// ```
/// use carve2d::prelude::*;
///
/// let left = Rect::from_corners([0.0, 0.0], [1.0, 1.0])?;
/// let right = Rect::from_corners([1.0, 0.0], [2.0, 1.0])?;
/// let ray = Ray::new([-1.0, 0.5], [1.0, 0.0]);
/// let both: Shape = left | right;
/// assert_eq!(both.spans(ray).map(|span| span.length()).collect::<Vec<_>>(), [2.0]);
/// assert!(both.contains([2.0, 1.0]));
/// assert!(!(&both - right).contains([2.0, 1.0]));
/// # Ok::<(), carve2d::Error>(())
/// ```
///
/// A large shape is indexed by the first query on it, and its boundary is worked out by the
/// first query that needs one. Clones share both. To cut one solid again and again between
/// queries, use a [`Terrain`](crate::Terrain).
#[derive(Clone)]
pub struct Shape<T: Scalar = f32> {
    pub(crate) form: Form,
    scalar: PhantomData<T>,
}

#[derive(Clone)]
pub enum Form {
    Primitive(Primitive, Tag),
    Area(Arc<Outline>),
    Tree(Arc<Tree>),
}

/// An expression and its caches. A shape built from this one shares only the expression.
pub struct Tree {
    expression: Arc<Expression>,
    rel_tol: f64,
    program: OnceBox<Program>,
    cached_boundary: OnceBox<CachedBoundary>,
    with_materials: OnceBox<Option<CachedBoundary>>,
}

impl Tree {
    #[inline]
    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| Box::new(Program::new(&self.expression, self.rel_tol)))
    }

    /// Whether the tree is within the limits.
    #[cfg(feature = "serde")]
    pub fn check(&self) -> Result<(), Error> {
        self.program().error.clone().map_or(Ok(()), Err)
    }

    #[inline]
    pub fn cached_boundary(&self) -> &CachedBoundary {
        self.cached_boundary.get_or_init(|| Box::new(self.program().fold()))
    }

    pub fn with_materials(&self) -> &CachedBoundary {
        let lay = || Box::new(self.program().with_materials(self.cached_boundary()));
        self.with_materials.get_or_init(lay).as_ref().unwrap_or_else(|| self.cached_boundary())
    }
}

impl Form {
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        let Self::Tree(tree) = self else { return Ok(()) };
        tree.cached_boundary().as_checked().map(drop)
    }

    pub fn of(expression: Arc<Expression>, rel_tol: f64) -> Self {
        match &expression.term {
            Term::Primitive(primitive, tag) => Self::Primitive(*primitive, *tag),
            Term::Area(outline) => Self::Area(outline.clone()),
            _ => {
                let tree = Tree {
                    expression,
                    rel_tol,
                    program: OnceBox::new(),
                    cached_boundary: OnceBox::new(),
                    with_materials: OnceBox::new(),
                };
                if tree.expression.size <= PREPARED_AT_ONCE {
                    tree.program();
                }
                Self::Tree(Arc::new(tree))
            }
        }
    }

    pub fn checksum(&self) -> u64 {
        match self {
            Self::Primitive(primitive, tag) => Term::Primitive(*primitive, *tag).checksum().0,
            Self::Area(outline) => Term::Area(outline.clone()).checksum().0,
            Self::Tree(tree) => tree.expression.checksum(),
        }
    }

    pub fn expression(&self) -> Arc<Expression> {
        match self {
            Self::Primitive(primitive, tag) => {
                Expression::new(Term::Primitive(*primitive, *tag), Vec::new())
            }
            Self::Area(outline) => Expression::new(Term::Area(outline.clone()), Vec::new()),
            Self::Tree(tree) => tree.expression.clone(),
        }
    }
}

impl<T: Scalar> Shape<T> {
    /// The shape with nothing in it. Its complement is the whole plane.
    pub fn empty() -> Self {
        Self::compose(Term::Combined(Operator::Union), Vec::new())
    }

    /// The union of any number of shapes.
    pub fn union(shapes: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::combine(Operator::Union, shapes)
    }

    /// The intersection of any number of shapes. With no shapes, it is the whole plane.
    pub fn intersection(shapes: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::combine(Operator::Intersection, shapes)
    }

    /// The same shape with every piece given a tag, which hits on it report.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const SCORCHED: Tag = Tag(1);
    /// let rock: Shape = Rect::from_size([8.0, 8.0])? - Circle::new([4.0, 0.0], 1.0)?.tagged(SCORCHED);
    /// assert_eq!(rock.cast(Ray::new([9.0, 0.0], [-1.0, 0.0])).unwrap().tag, SCORCHED);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[must_use]
    pub fn tagged(&self, tag: impl Into<Tag>) -> Self {
        match self.form {
            Form::Primitive(primitive, _) => Self::wrap(Form::Primitive(primitive, tag.into())),
            _ => self.under(Term::Tagged(tag.into())),
        }
    }

    /// Everything outside the shape, such as the walls of a room. This is `!shape` as a method,
    /// which Rust can also infer after a `?`.
    #[must_use]
    pub fn complement(&self) -> Self {
        self.under(Term::Complement)
    }

    /// The shape in a pose.
    #[must_use]
    pub fn placed(&self, pose: Pose<T>) -> Self {
        self.under(Term::Placed(pose.wide))
    }

    /// The shape moved by an offset.
    ///
    /// # Errors
    /// As for [`Pose::at`].
    pub fn moved(&self, offset: impl Into<[T; 2]>) -> Result<Self, Error> {
        Ok(self.placed(Pose::at(offset)?))
    }

    /// The shape turned about the origin.
    ///
    /// # Errors
    /// As for [`Pose::with_angle`].
    pub fn turned(&self, angle: T) -> Result<Self, Error> {
        Ok(self.placed(Pose::IDENTITY.with_angle(angle)?))
    }

    /// The shape scaled about the origin.
    ///
    /// # Errors
    /// As for [`Pose::with_scale`].
    pub fn scaled(&self, scale: T) -> Result<Self, Error> {
        Ok(self.placed(Pose::IDENTITY.with_scale(scale)?))
    }

    /// The shape with x negated.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        self.placed(Pose::IDENTITY.mirrored())
    }

    /// The boundary, as segments and true arcs.
    ///
    /// Movers and `nearest` use it too.
    ///
    /// # Errors
    /// As for [`Shape::validate`].
    pub fn boundary(&self) -> Result<Boundary<T>, Error> {
        self.form.solid().with_outline(T::REL_TOL, Boundary::new)
    }

    /// Checks the shape, and prepares it for every query, so that no later frame has that work.
    ///
    /// Operators never fail, so they can make a shape that is too large: by doubling one thirty
    /// times, say. No scene, terrain or sweep takes such a shape.
    ///
    /// # Errors
    /// If the shape has too many terms, its poses take it past the [limit](crate#limits), or
    /// [no closed boundary was found](Error::Unresolved).
    pub fn validate(&self) -> Result<(), Error> {
        self.form.validate()
    }

    pub(crate) fn combine(
        operator: Operator,
        shapes: impl IntoIterator<Item = impl Into<Self>>,
    ) -> Self {
        Self::compose(
            Term::Combined(operator),
            shapes.into_iter().map(|shape| shape.into().form.expression()).collect(),
        )
    }

    fn under(&self, term: Term) -> Self {
        Self::compose(term, vec![self.form.expression()])
    }

    fn compose(term: Term, operands: Vec<Arc<Expression>>) -> Self {
        Self::wrap(Form::of(Expression::new(term, operands), T::REL_TOL))
    }

    #[inline]
    pub(crate) fn wrap(form: Form) -> Self {
        Self { form, scalar: PhantomData }
    }
}

impl<T: Scalar> Default for Shape<T> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<T: Scalar> From<&Self> for Shape<T> {
    fn from(shape: &Self) -> Self {
        shape.clone()
    }
}

impl<T: Scalar> From<&Island<T>> for Shape<T> {
    fn from(island: &Island<T>) -> Self {
        Self::wrap(Form::Area(Arc::new(island.outline())))
    }
}

/// Names the primitive, or gives the size. A deep shape is not written out.
impl<T: Scalar> fmt::Debug for Shape<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shape = f.debug_struct("Shape");
        match &self.form {
            Form::Primitive(primitive, tag) => {
                shape.field("primitive", primitive).field("tag", tag)
            }
            Form::Area(outline) => shape.field("edges", &outline.curves().len()),
            Form::Tree(tree) => shape.field("terms", &tree.expression.size),
        }
        .finish_non_exhaustive()
    }
}
