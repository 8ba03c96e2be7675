//! From the stored form to solids. Everything is checked on the way.

use super::document::{self, Document, TermKind, check_shapes};
use super::read_area::outline;
use super::read_details::read_details;
use super::read_parts::{checked_pose, primitive};
use super::refusal::{Refusal, require};
use super::tile_tags::TileTags;
use super::version_2::upgrade;
use crate::boundary::Outline;
use crate::csg::{Expression, Form, Operator, Shape, Term};
use crate::index::CollisionFilter;
use crate::math::{Scalar, StableSort, check};
use crate::ray::Tag;
use crate::scene::{Bodies, Collider, ColliderGeometry, Slot};
use crate::terrain::{Terrain, TerrainData};
use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

pub(super) struct Reader {
    document: Document,
    rel_tol: f64,
    /// `None` once a terrain has taken ownership of the area.
    areas: Vec<Option<Arc<Outline>>>,
    /// `None` for the kinds that are not shapes.
    terms: Vec<Option<Arc<Expression>>>,
    /// By the index of the area, in a document of version 2.
    tile_tags: BTreeMap<u32, TileTags>,
}

fn found<Item>(item: Option<Item>) -> Result<Item, Refusal> {
    item.ok_or(Refusal::Unreadable(
        "it refers to a term or an area that is missing or of the wrong kind",
    ))
}

impl Reader {
    pub fn new<T: Scalar>(mut document: Document) -> Result<Self, Refusal> {
        // A fuzzer could not get past the checksum to the checks behind it.
        require(
            cfg!(fuzzing) || document.checksum == document.digest(),
            "its checksum is wrong, so it has been changed",
        )?;
        let scalar = if document.bits == 32 {
            "it was saved as f32, and must be loaded as f32"
        } else {
            "it was saved as f64, and must be loaded as f64"
        };
        require(document.bits == 8 * size_of::<T>() as u32, scalar)?;
        require(document.suits_its_version(), "its version does not suit its contents")?;
        let tile_tags = upgrade(&mut document, T::REL_TOL)?;
        let mut materials = document.materials.iter().peekable();
        let area = |(at, area): (u32, &document::Area)| {
            let outline =
                outline(area, materials.next_if(|materials| materials.area == at), T::REL_TOL);
            outline.map(|outline| Some(Arc::new(outline)))
        };
        let areas = (0..).zip(&document.areas).map(area).collect::<Result<_, _>>()?;
        require(materials.next().is_none(), "its list of materials is out of order")?;
        let mut reader =
            Self { document, rel_tol: T::REL_TOL, areas, terms: Vec::new(), tile_tags };
        for at in 0..reader.document.terms.len() {
            let term = &reader.document.terms[at];
            let expression =
                if term.0 < TermKind::Terrain { Some(reader.expression(term)?) } else { None };
            reader.terms.push(expression);
        }
        Ok(reader)
    }

    pub fn into_shape<T: Scalar>(self) -> Result<Shape<T>, Refusal> {
        require(self.document.slots.is_empty(), "it is a scene")?;
        let shape =
            Shape::wrap(Form::of(found(self.terms.last().cloned().flatten())?, self.rel_tol));
        check_shapes([&shape.form].into_iter())?;
        Ok(shape)
    }

    pub fn into_terrain<T: Scalar>(mut self) -> Result<Terrain<T>, Refusal> {
        require(self.document.slots.is_empty(), "it is a scene")?;
        self.terrain_data(found(self.terms.len().checked_sub(1))?).map(Terrain::wrap)
    }

    pub fn into_bodies<T: Scalar>(mut self) -> Result<Bodies, Refusal> {
        let mut trees = BTreeMap::<u32, Form>::new();
        let mut slots = Vec::with_capacity(self.document.slots.len());
        for document::Slot { generation, body } in core::mem::take(&mut self.document.slots) {
            let Some(body) = body else {
                slots.push(Slot::vacant(generation));
                continue;
            };
            let term = body.term;
            let geometry = match (found(self.terms.get(term as usize))?, trees.get(&term)) {
                (None, _) => ColliderGeometry::Terrain(Box::new(Terrain::<T>::wrap(
                    self.terrain_data(term as usize)?,
                ))),
                (_, Some(form)) => ColliderGeometry::Shape(form.clone()),
                (Some(expression), None) => {
                    let form = Form::of(expression.clone(), self.rel_tol);
                    if matches!(form, Form::Tree(_)) {
                        trees.insert(term, form.clone());
                    }
                    ColliderGeometry::Shape(form)
                }
            };
            slots.push(Slot::new(
                Collider { geometry, pose: checked_pose(&body.pose)? },
                CollisionFilter { layers: body.layers, mask: u32::MAX },
                generation,
            ));
        }
        let document = &self.document;
        check_shapes(trees.values())?;
        let mut free = document.free.clone();
        free.stable_sort();
        let is_vacant = |&at: &u32| slots.get(at as usize).is_some_and(Slot::is_vacant);
        require(
            free.iter().all(is_vacant) && free.array_windows().all(|[p, q]| p != q),
            "its list of free slots is wrong",
        )?;
        read_details(document, slots, self.rel_tol)
    }

    fn terrain_data(&mut self, term: usize) -> Result<TerrainData, Refusal> {
        let term = &self.document.terms[term];
        let (TermKind::Terrain, [size], &[area]) = (term.0, &term.2[..], &term.3[..]) else {
            return Err(Refusal::Unreadable("it is not a terrain"));
        };
        let outline = found(
            self.areas.get_mut(area as usize).and_then(Option::take).and_then(Arc::into_inner),
        )?;
        let outline = match self.tile_tags.get(&area) {
            Some(tile_tags) => tile_tags.assigned_to(&outline)?,
            None if outline.has_materials() => outline,
            None => outline.inferred(&|_| false),
        };
        Ok(TerrainData::with_chunks_of(check::positive("chunk size", size.0)?, outline))
    }

    fn expression(
        &self,
        document::Term(kind, tag, numbers, places): &document::Term,
    ) -> Result<Arc<Expression>, Refusal> {
        let term = match (kind, numbers.len(), &places[..]) {
            (TermKind::Area, 0, &[area]) => {
                let outline = found(self.areas.get(area as usize).cloned().flatten())?;
                return Ok(Expression::new(Term::Area(outline), Vec::new()));
            }
            (TermKind::Union, 0, _) => Term::Combined(Operator::Union),
            (TermKind::Intersection, 0, _) => Term::Combined(Operator::Intersection),
            (TermKind::Difference, 0, _) => Term::Combined(Operator::Difference),
            (TermKind::Complement, 0, [_]) => Term::Complement,
            (TermKind::Placed, _, [_]) => Term::Placed(checked_pose(numbers)?),
            (TermKind::Tagged, 0, [_]) => Term::Tagged(Tag(*tag)),
            _ => Term::Primitive(primitive(*kind, numbers, places)?, Tag(*tag)),
        };
        let operands =
            places.iter().map(|&at| found(self.terms.get(at as usize).cloned().flatten()));
        Ok(Expression::new(term, operands.collect::<Result<_, _>>()?))
    }
}
