//! From the stored form to solids. Everything is checked on the way.

use super::document::{self, Document, TermKind, Version, check_shapes};
use super::number::Number;
use super::read_area::outline;
use super::read_parts::{placement, primitive};
use super::refusal::{Refusal, require};
use crate::boundary::Outline;
use crate::csg::{Expression, Form, Operator, Shape, Term};
use crate::index::CollisionFilter;
use crate::math::{Frame, Scalar, StableSort, check, xy};
use crate::ray::{BodyId, Tag};
use crate::scene::{Bodies, Collider, ColliderGeometry, Jump, Jumps, Slot, Velocities};
use crate::terrain::{Terrain, TerrainData, TileTags};
use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

pub(super) struct Reader<'a> {
    document: &'a Document,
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

impl<'a> Reader<'a> {
    pub fn new<T: Scalar>(document: &'a Document) -> Result<Self, Refusal> {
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
        require(
            document.version >= Version::Three || document.masks.is_empty(),
            "its version does not suit its contents",
        )?;
        let areas = document
            .areas
            .iter()
            .map(|area| outline(area, T::REL_TOL).map(|outline| Some(Arc::new(outline))));
        let mut reader = Self {
            document,
            rel_tol: T::REL_TOL,
            areas: areas.collect::<Result<_, _>>()?,
            terms: Vec::new(),
        };
        for term in &document.terms {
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
        self.land(found(self.document.terms.last())?).map(Terrain::wrap)
    }

    pub fn into_bodies<T: Scalar>(mut self) -> Result<Bodies, Refusal> {
        let (document, mut trees) = (self.document, BTreeMap::<u32, Form>::new());
        let (mut slots, mut moving) = (Vec::with_capacity(document.slots.len()), Vec::new());
        for &document::Slot { generation, ref body } in &document.slots {
            let Some(body) = body else {
                slots.push(Slot::vacant(generation));
                continue;
            };
            let term = match found(document.terms.get(body.term as usize))? {
                wrapper if wrapper.0 == TermKind::Moving => {
                    let (term, velocities) = velocities(wrapper)?;
                    moving.push((slots.len() as u32, velocities));
                    term
                }
                _ => body.term,
            };
            let geometry = match (found(self.terms.get(term as usize))?, trees.get(&term)) {
                (None, _) => ColliderGeometry::Terrain(Box::new(Terrain::<T>::wrap(
                    self.land(&document.terms[term as usize])?,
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
        require(document.masks.is_sorted_by(|p, q| p[0] < q[0]), "its masks are out of order")?;
        for &[at, mask] in &document.masks {
            let slot = slots.get_mut(at as usize).filter(|slot| !slot.is_vacant());
            slot.ok_or(Refusal::Unreadable("it has a mask for no body"))?.filter.mask = mask;
        }
        check_shapes(trees.values())?;
        let mut free = document.free.clone();
        free.stable_sort();
        let is_vacant = |&at: &u32| slots.get(at as usize).is_some_and(Slot::is_vacant);
        require(
            free.iter().all(is_vacant) && free.array_windows().all(|[p, q]| p != q),
            "its list of free slots is wrong",
        )?;
        let mut bodies = Bodies::of_slots(slots, document.free.clone(), self.rel_tol);
        moving.into_iter().for_each(|(slot, it)| bodies.set_velocities(slot, it));
        Ok(Bodies { jumps: jumps(&document.terms)?, ..bodies })
    }

    fn land(&mut self, term: &document::Term) -> Result<TerrainData, Refusal> {
        let (TermKind::Terrain, [size, tiles @ ..], &[area]) = (term.0, &term.2[..], &term.3[..])
        else {
            return Err(Refusal::Unreadable("it is not a terrain"));
        };
        let outline = found(
            self.areas.get_mut(area as usize).and_then(Option::take).and_then(Arc::into_inner),
        )?;
        let tile_tags = (!tiles.is_empty()).then(|| tile_tags(tiles).map(Arc::new)).transpose()?;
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

fn tile_tags(numbers: &[Number]) -> Result<TileTags, Refusal> {
    const WRONG: &str = "the tags of its tiles are not whole numbers in threes, after a grid";
    let (&[x, y, width, height], rest) =
        numbers.split_first_chunk().ok_or(Refusal::Unreadable(WRONG))?;
    let size =
        xy(check::positive("cell width", width.0)?, check::positive("cell height", height.0)?);
    let (triples, left_over) = rest.as_chunks();
    let change = |&[Number(row), Number(column), Number(tag)]: &[Number; 3]| {
        let (cell, number) = ([row as i32, column as i32], tag as u32);
        require(cell.map(f64::from) == [row, column] && f64::from(number) == tag, WRONG)
            .map(|()| (cell, Tag(number)))
    };
    require(left_over.is_empty(), WRONG)?;
    let changes = triples.iter().map(change).collect::<Result<Vec<_>, _>>()?;
    require(changes.is_sorted_by(|p, q| p.0 < q.0), "the tags of its tiles are out of order")?;
    Ok(TileTags::new([check::point("origin", xy(x.0, y.0))?, size], &changes))
}

/// The jumps of a scene are its last terms, if it has any.
fn jumps(terms: &[document::Term]) -> Result<Jumps, Refusal> {
    const WRONG: Refusal = Refusal::Unreadable("its list of jumps is wrong");
    let mut terms = terms.iter().skip_while(|it| it.0 < TermKind::Jumps);
    let Some(document::Term(kind, _, numbers, _)) = terms.next() else {
        return Ok(Jumps::default());
    };
    let mut jumps = match (kind, &numbers[..]) {
        (TermKind::Jumps, &[Number(shortest @ 0.0..), Number(forgotten @ 0.0..1e18)]) => {
            Jumps::starting((shortest.abs() as f32, forgotten as u64))
        }
        _ => return Err(WRONG),
    };
    for document::Term(kind, generation, numbers, places) in terms {
        let (TermKind::Jump, &[slot]) = (kind, &places[..]) else { return Err(WRONG) };
        let jump = match &numbers[..] {
            [] => Jump::Appeared,
            [pose @ .., Number(distance), Number(range)] => {
                Jump::Moved { from: Frame(placement(pose)?), distance: *distance, range: *range }
            }
            _ => return Err(WRONG),
        };
        jumps.push(BodyId { slot, generation: *generation }, jump);
    }
    Ok(jumps)
}

/// The place of a moving body's own term, and its velocities.
fn velocities(term: &document::Term) -> Result<(u32, Velocities), Refusal> {
    let (&[x, y, spin, surface_x, surface_y], &[place]) = (&term.2[..], &term.3[..]) else {
        return Err(Refusal::Unreadable("a term has the wrong count of numbers or operands"));
    };
    let (linear, surface) = (xy(x.0, y.0), xy(surface_x.0, surface_y.0));
    Ok((place, Velocities { linear, spin: spin.0, surface }.checked()?))
}
