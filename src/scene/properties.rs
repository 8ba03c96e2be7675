//! What few bodies have: a group, a one-way side, or a walker that moves them.

use super::{Bodies, Body, Scene};
use crate::Error;
use crate::math::{Scalar, Xy, check, wide_xy};
use crate::ray::BodyId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Properties {
    pub group: Option<u32>,
    /// The unit direction of the side that stops movers, in the body's own space.
    pub one_way: Option<Xy>,
    pub is_walker: bool,
}

impl Bodies {
    #[inline(always)]
    pub fn properties(&self, slot: u32) -> Properties {
        if self.properties.is_empty() {
            return Properties::default();
        }
        self.properties.get(&slot).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set_properties(&mut self, slot: u32, properties: Properties) {
        if properties == Properties::default() {
            self.properties.remove(&slot);
        } else {
            self.properties.insert(slot, properties);
        }
    }

    #[inline]
    pub fn are_of_one_group(&self, a: u32, b: u32) -> bool {
        self.properties(a).group.is_some_and(|group| self.properties(b).group == Some(group))
    }

    /// Whether two bodies meet, by their masks and their groups.
    pub fn meet(&self, a: u32, b: u32) -> bool {
        self.slots[a as usize].filter.meets(self.slots[b as usize].filter)
            && !self.are_of_one_group(a, b)
    }

    fn edit_properties(&mut self, id: BodyId, edit: &dyn Fn(&mut Properties)) -> Result<(), Error> {
        let mut properties = self.slot(id).map(|_| self.properties(id.slot))?;
        edit(&mut properties);
        self.set_properties(id.slot, properties);
        self.note_change(id.slot);
        Ok(())
    }
}

impl<T: Scalar> Body<T> {
    /// The body in a group, such as the parts of one character. Those of a group never meet each other in
    /// pairs, touches, crowds or crates. A mover or a ray leaves them out through [`Scene::met_by`].
    #[must_use]
    pub fn with_group(mut self, group: u32) -> Self {
        self.properties.group = Some(group);
        self
    }

    /// The body as a one-way platform or gate. It stops only the movers and sweeps that come from outside
    /// onto a surface that faces toward `side`, which is in the body's own space. Rays and pairs meet all of it.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn with_one_way(mut self, side: impl Into<[T; 2]>) -> Result<Self, Error> {
        self.properties.one_way = Some(check::direction("side", wide_xy(side))?);
        Ok(self)
    }

    /// Marks this as the body of a [`Walker`](crate::Walker). Another walker that rises into it lifts it, and
    /// is not crushed.
    #[must_use]
    pub fn of_walker(mut self) -> Self {
        self.properties.is_walker = true;
        self
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// A body's [group](Body::with_group), if it has one.
    pub fn group_of(&self, id: BodyId) -> Option<u32> {
        self.bodies.slot(id).ok().and_then(|_| self.bodies.properties(id.slot).group)
    }

    /// Puts a body in a group, or in none.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn set_group(&mut self, id: BodyId, group: Option<u32>) -> Result<(), Error> {
        self.bodies.edit_properties(id, &|properties| properties.group = group)
    }

    /// Marks a body as [that of a walker](Body::of_walker), or as not.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn set_of_walker(&mut self, id: BodyId, is_walker: bool) -> Result<(), Error> {
        self.bodies.edit_properties(id, &|properties| properties.is_walker = is_walker)
    }

    /// The side of a [one-way](Body::with_one_way) body that stops movers.
    pub fn one_way_of(&self, id: BodyId) -> Option<nalgebra::Vector2<T>> {
        self.bodies.slot(id).ok()?;
        self.bodies.properties(id.slot).one_way.map(T::narrow_vector)
    }

    /// Makes a body one-way, or solid again.
    ///
    /// # Errors
    /// If there is no such body, or as for [`Body::with_one_way`].
    pub fn set_one_way(&mut self, id: BodyId, side: Option<[T; 2]>) -> Result<(), Error> {
        let side = side.map(|side| check::direction("side", wide_xy(side))).transpose()?;
        self.bodies.edit_properties(id, &|properties| properties.one_way = side)
    }
}
