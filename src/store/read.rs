//! From the stored form to solids. Everything is checked on the way.

use super::document::{self, Document, TermKind, check_shapes};
use super::read_area::outline;
use super::read_details::read_details;
use super::read_parts::{placement, primitive};
use super::refusal::{Refusal, require};
use super::version_2::upgraded;
use crate::boundary::Outline;
use crate::csg::{Expression, Form, Operator, Shape, Term};
use crate::index::CollisionFilter;
use crate::math::{Scalar, StableSort, check, xy};
use crate::ray::Tag;
use crate::scene::{Bodies, Collider, ColliderGeometry, Slot};
use crate::terrain::{Terrain, TerrainData, TileTags};
use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

pub(super) struct Reader {
    document: Document,
    rel_tol: f64,
    /// A terrain takes its area for itself.
    areas: Vec<Option<Arc<Outline>>>,
    /// `None` for the kinds that are not shapes.
    terms: Vec<Option<Arc<Expression>>>,
}

fn found<Item>(item: Option<Item>) -> Result<Item, Refusal> {
    item.ok_or(Refusal::Unreadable(
        "it refers to a term or an area that is missing or of the wrong kind",
    ))
}

impl Reader {
    pub fn new<T: Scalar>(document: Document) -> Result<Self, Refusal> {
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
        let document = upgraded(document)?;
        let is_in_order = document.tile_tags.is_sorted_by(|p, q| p.area < q.area);
        require(is_in_order, "the tags of its tiles are out of order")?;
        let areas = document
            .areas
            .iter()
            .map(|area| outline(area, T::REL_TOL).map(|outline| Some(Arc::new(outline))));
        let areas = areas.collect::<Result<_, _>>()?;
        let mut reader = Self { document, rel_tol: T::REL_TOL, areas, terms: Vec::new() };
        for at in 0..reader.document.terms.len() {
            let term = &reader.document.terms[at];
            let expression =
                (term.0 < TermKind::Terrain).then(|| reader.expression(term)).transpose()?;
            reader.terms.push(expression);
        }
        Ok(reader)
    }

    pub fn into_shape<T: Scalar>(self) -> Result<Shape<T>, Refusal> {
        require(self.document.slots.is_empty(), "it is a scene")?;
        let shape =
            Shape::wrap(Form::of(found(self.terms.last().cloned().flatten())?, self.rel_tol));
        shape.validate()?;
        Ok(shape)
    }

    pub fn into_terrain<T: Scalar>(mut self) -> Result<Terrain<T>, Refusal> {
        require(self.document.slots.is_empty(), "it is a scene")?;
        self.land(found(self.terms.len().checked_sub(1))?).map(Terrain::wrap)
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
                    self.land(term as usize)?,
                ))),
                (_, Some(form)) => ColliderGeometry::Shape(form.clone()),
                (Some(expression), None) => {
                    let form = Form::of(expression.clone(), self.rel_tol);
                    trees.extend(matches!(form, Form::Tree(_)).then(|| (term, form.clone())));
                    ColliderGeometry::Shape(form)
                }
            };
            slots.push(Slot::new(
                Collider { geometry, placement: placement(&body.pose)? },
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

    fn land(&mut self, term: usize) -> Result<TerrainData, Refusal> {
        let Document { terms, tile_tags: all_tags, .. } = &self.document;
        let term = &terms[term];
        let (TermKind::Terrain, [size], &[area]) = (term.0, &term.2[..], &term.3[..]) else {
            return Err(Refusal::Unreadable("it is not a terrain"));
        };
        let outline = found(
            self.areas.get_mut(area as usize).and_then(Option::take).and_then(Arc::into_inner),
        )?;
        let tags = all_tags.binary_search_by_key(&area, |tags| tags.area).ok();
        let tile_tags = tags.map(|at| tile_tags(&all_tags[at]).map(Arc::new)).transpose()?;
        let mut land = TerrainData::with_chunks_of(check::positive("chunk size", size.0)?, outline);
        land.tile_tags = tile_tags;
        Ok(land)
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
            (TermKind::Placed, _, [_]) => Term::Placed(placement(numbers)?),
            (TermKind::Tagged, 0, [_]) => Term::Tagged(Tag(*tag)),
            _ => Term::Primitive(primitive(*kind, numbers, places)?, Tag(*tag)),
        };
        let operands =
            places.iter().map(|&at| found(self.terms.get(at as usize).cloned().flatten()));
        Ok(Expression::new(term, operands.collect::<Result<_, _>>()?))
    }
}

fn tile_tags(tags: &document::TileTags) -> Result<TileTags, Refusal> {
    let [x, y, width, height] = tags.grid.map(|number| number.0);
    let size = xy(check::positive("cell width", width)?, check::positive("cell height", height)?);
    let changes: Vec<_> =
        tags.changes.iter().map(|&(row, column, tag)| ([row, column], Tag(tag))).collect();
    require(changes.is_sorted_by(|p, q| p.0 < q.0), "the tags of its tiles are out of order")?;
    Ok(TileTags::new([check::point("origin", xy(x, y))?, size], &changes))
}
