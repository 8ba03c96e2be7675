//! A scene with some bodies left out.

use super::{Bodies, Scene};
use crate::Error;
use crate::boundary::TagFilter;
use crate::index::{CollisionFilter, Selector, Wanted};
use crate::math::Scalar;
use crate::ray::{BodyId, Hit, Tag};
use core::fmt;
use smallvec::SmallVec;

/// Which bodies count, as far as their layers and masks tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    /// If set, a body must be on one of these layers.
    pub layers: Option<u32>,
    /// If set, a body must be able to collide with the body in this slot, which has this filter.
    pub met_by: Option<(u32, CollisionFilter)>,
}

impl Selection {
    /// Only those that are on a layer in this mask and in every earlier one.
    pub fn on_layers(self, mask: u32) -> Self {
        Self { layers: Some(self.layers.unwrap_or(u32::MAX) & mask), ..self }
    }

    pub fn met_by(self, bodies: &Bodies, slot: u32) -> Self {
        Self { met_by: Some((slot, bodies.slots[slot as usize].filter)), ..self }
    }

    #[inline(always)]
    pub fn wanted(&self) -> Wanted<'_> {
        if self.layers.is_none() && self.met_by.is_none() { None } else { Some(self) }
    }
}

impl Selector for Selection {
    #[inline(always)]
    fn selects(&self, filter: CollisionFilter) -> bool {
        self.layers.is_none_or(|mask| mask & filter.layers != 0)
            && self.met_by.is_none_or(|(_, other)| other.meets(filter))
    }
}

/// A scene with some of its bodies or surfaces left out. It answers every query that a scene does.
///
/// It is made by [`Scene::layers`], [`Scene::except`], [`Scene::met_by`], [`Scene::without_tags`] or
/// [`Scene::filter`], and narrowed further by its own methods of the same names. The index skips the bodies
/// that layers and masks leave out, but a closure must be asked.
#[must_use]
pub struct View<'a, D = (), T: Scalar = f32, F = fn(&D, &Hit<BodyId, T>) -> bool> {
    pub(crate) scene: &'a Scene<D, T>,
    pub(crate) selection: Selection,
    pub(crate) except: SmallVec<[BodyId; 4]>,
    pub(crate) filter: Option<F>,
    pub(crate) tags: Option<TagFilter>,
}

impl<D, T: Scalar> Scene<D, T> {
    /// Only the bodies that are on one of the layers of a mask.
    pub fn layers(&self, mask: u32) -> View<'_, D, T> {
        self.view().layers(mask)
    }

    /// All bodies but one, such as the one that asks.
    pub fn except(&self, id: BodyId) -> View<'_, D, T> {
        self.view().except(id)
    }

    /// The other bodies that one meets, by their layers, [masks](crate::Body::with_mask) and groups.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn met_by(&self, id: BodyId) -> Result<View<'_, D, T>, Error> {
        self.view().met_by(id)
    }

    /// Only the surfaces for which a closure returns true, given the body's data and the hit. A
    /// ray or a mover goes on through a refused surface, to the next of the same body or another.
    ///
    /// Queries about overlap, such as `contains` and `push_out`, show the closure one surface of the
    /// body with [`inside`](Hit::inside) set. `nearest` leaves out a body whose nearest surface is
    /// refused, `spans` asks about each entry, and `bounds` does not ask. The closure may be called
    /// for more surfaces than the answer needs, and in any order.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut scene: Scene = Scene::new();
    /// scene.insert(Segment::new([-5.0, 0.0], [5.0, 0.0])?, ());
    /// let one_way = scene.filter(|_, hit| hit.normal.y > 0.0 && !hit.inside);
    /// assert!(one_way.is_clear([0.0, -1.0], [0.0, 1.0]));
    /// assert!(!one_way.is_clear([0.0, 1.0], [0.0, -1.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn filter<F: Fn(&D, &Hit<BodyId, T>) -> bool>(&self, filter: F) -> View<'_, D, T, F> {
        let View { scene, selection, except, tags, .. } = self.view();
        View { scene, selection, except, filter: Some(filter), tags }
    }

    /// All but some [materials](crate#materials), in every body. See [`Terrain::without_tags`](crate::Terrain::without_tags).
    pub fn without_tags(&self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> View<'_, D, T> {
        self.view().without_tags(tags)
    }

    pub(crate) fn view(&self) -> View<'_, D, T> {
        View {
            scene: self,
            selection: Selection::default(),
            except: SmallVec::new(),
            filter: None,
            tags: None,
        }
    }
}

impl<'a, D, T: Scalar, F: Fn(&D, &Hit<BodyId, T>) -> bool> View<'a, D, T, F> {
    /// Only the bodies on a layer that is in this mask and in every earlier one.
    pub fn layers(self, mask: u32) -> Self {
        Self { selection: self.selection.on_layers(mask), ..self }
    }

    /// Only the other bodies that one meets, in place of any earlier such body. See [`Scene::met_by`].
    ///
    /// # Errors
    /// If there is no such body.
    pub fn met_by(self, id: BodyId) -> Result<Self, Error> {
        self.scene.bodies.slot(id)?;
        Ok(Self { selection: self.selection.met_by(&self.scene.bodies, id.slot), ..self })
    }

    /// Without one more body.
    pub fn except(mut self, id: BodyId) -> Self {
        self.except.push(id);
        self
    }

    /// Without some more materials.
    pub fn without_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.tags.get_or_insert_default().hidden.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Only the surfaces that also pass this closure. See [`Scene::filter`].
    pub fn filter<G>(
        self,
        filter: G,
    ) -> View<'a, D, T, impl Fn(&D, &Hit<BodyId, T>) -> bool + use<D, T, F, G>>
    where
        G: Fn(&D, &Hit<BodyId, T>) -> bool,
    {
        let Self { scene, selection, except, filter: first, tags } = self;
        let both = move |data: &D, hit: &Hit<BodyId, T>| {
            first.as_ref().is_none_or(|first| first(data, hit)) && filter(data, hit)
        };
        View { scene, selection, except, filter: Some(both), tags }
    }
}

impl<D, T: Scalar, F: Clone> Clone for View<'_, D, T, F> {
    fn clone(&self) -> Self {
        Self {
            except: self.except.clone(),
            filter: self.filter.clone(),
            tags: self.tags.clone(),
            ..*self
        }
    }
}

impl<D, T: Scalar, F> fmt::Debug for View<'_, D, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("layers", &self.selection.layers)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
