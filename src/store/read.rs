//! From the stored form to solids. Everything is checked on the way.

use super::Refusal;
use super::document::{self, Document, EdgeKind, MAX_SCENE_TERMS, TermKind};
use super::number::Number;
use super::write::PRIMITIVES;
use crate::boundary::Outline;
use crate::csg::{Expression, Form, Operator, Shape, Term};
use crate::edge::{Curve, Kind};
use crate::math::float::max;
use crate::math::tolerance::{DISTINCT, FAR, MAX_MAGNITUDE, REL_TOL_F64, tolerance};
use crate::math::{Placement, Scalar, StableSort, Xy, check, xy};
use crate::primitive::{Capsule64, Disc, Obb, Plane, Primitive, Wall};
use crate::ray::Tag;
use crate::scene::{Bodies, Collider, ColliderGeometry, Slot, Velocities};
use crate::terrain::{Terrain, TerrainData, TileTags};
use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

pub(super) struct Reader<'a> {
    document: &'a Document,
    rel_tol: f64,
    /// A terrain takes its area for itself.
    areas: Vec<Option<Arc<Outline>>>,
    /// `None` for a terrain, and for a moving body.
    terms: Vec<Option<Arc<Expression>>>,
}

fn require(holds: bool, reason: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Unreadable(reason)) }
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
            document.version == document.least_version(),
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
            let expression = (!matches!(term.0, TermKind::Terrain | TermKind::Moving))
                .then(|| reader.expression(term))
                .transpose()?;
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
        let (document, mut shapes, mut size) =
            (self.document, BTreeMap::<u32, Form>::new(), 0_usize);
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
            let geometry = match (found(self.terms.get(term as usize))?, shapes.get(&term)) {
                (None, _) => ColliderGeometry::Terrain(Box::new(Terrain::<T>::wrap(
                    self.land(&document.terms[term as usize])?,
                ))),
                (_, Some(form)) => ColliderGeometry::Shape(form.clone()),
                (Some(expression), None) => {
                    let shape = Shape::<T>::wrap(Form::of(expression.clone(), self.rel_tol));
                    if matches!(shape.form, Form::Tree(_)) {
                        size = check::count(
                            "number of terms in a scene",
                            size.saturating_add(expression.size),
                            MAX_SCENE_TERMS,
                        )?;
                        shapes.insert(term, shape.form.clone());
                    }
                    shape.validate().map(|()| ColliderGeometry::Shape(shape.form))?
                }
            };
            slots.push(Slot::new(
                Collider { geometry, placement: placement(&body.pose)? },
                body.layers,
                generation,
            ));
        }
        let mut free = document.free.clone();
        free.stable_sort();
        let is_vacant = |&at: &u32| slots.get(at as usize).is_some_and(Slot::is_vacant);
        require(
            free.iter().all(is_vacant) && free.array_windows().all(|[p, q]| p != q),
            "its list of free slots is wrong",
        )?;
        let mut bodies = Bodies::of_slots(slots, document.free.clone(), self.rel_tol);
        moving.into_iter().for_each(|(slot, it)| bodies.set_velocities(slot, it));
        Ok(bodies)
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
        Ok(TerrainData { outline, chunk_size: check::positive("chunk size", size.0)?, tile_tags })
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
    Ok(TileTags {
        grid: [check::point("origin", xy(x.0, y.0))?, size],
        changes: triples.iter().map(change).collect::<Result<_, _>>()?,
    })
}

/// The place of a moving body's own term, and its velocities.
fn velocities(term: &document::Term) -> Result<(u32, Velocities), Refusal> {
    let (&[x, y, spin, surface_x, surface_y], &[place]) = (&term.2[..], &term.3[..]) else {
        return Err(Refusal::Unreadable("a term has the wrong count of numbers or operands"));
    };
    let (linear, surface) = (xy(x.0, y.0), xy(surface_x.0, surface_y.0));
    Ok((place, Velocities { linear, spin: spin.0, surface }.checked()?))
}

fn primitive(kind: TermKind, numbers: &[Number], operands: &[u32]) -> Result<Primitive, Refusal> {
    let known = PRIMITIVES
        .iter()
        .find(|entry| (entry.1, entry.2) == (kind, numbers.len()) && operands.is_empty());
    let &(kind, ..) =
        known.ok_or(Refusal::Unreadable("a term has the wrong count of numbers or operands"))?;
    Ok(
        match Primitive::from_numbers(
            kind,
            core::array::from_fn(|at| numbers.get(at).map_or(0.0, |number| number.0)),
        ) {
            Primitive::Disc(Disc { center, radius }) => Disc::checked(center, radius)?.into(),
            Primitive::Obb(Obb { center, axis, half }) => {
                Obb::checked(center, turn(axis)?, half)?.into()
            }
            Primitive::Wall(Wall { a, b }) => Wall::checked(a, b)?.into(),
            Primitive::Capsule64(Capsule64 { spine, radius }) => {
                Capsule64::checked(spine.a, spine.b, radius)?.into()
            }
            Primitive::Plane(Plane { point, normal }) => {
                Plane { point: check::point("point", point)?, normal: self::normal(normal)? }.into()
            }
        },
    )
}

/// The turn of a pose or a box is kept rounded to the scalar, and restored at each use.
fn turn(vector: Xy) -> Result<Xy, Refusal> {
    require(vector.is_nearly_unit(), "a turn is not of unit length").map(|()| vector)
}

/// A normal is used as it stands.
fn normal(vector: Xy) -> Result<Xy, Refusal> {
    let is_unit = (vector.length_squared() - 1.0).abs() <= REL_TOL_F64;
    require(is_unit, "a normal is not of unit length").map(|()| vector)
}

fn placement(numbers: &[Number]) -> Result<Placement, Refusal> {
    let numbers: [Number; 5] =
        numbers.try_into().map_err(|_| Refusal::Unreadable("a pose does not have five numbers"))?;
    let placement = Placement::from_numbers(numbers.map(|number| number.0));
    check::point("position", placement.shift)?;
    check::positive("scale", placement.scale.abs())?;
    turn(placement.turn).map(|_| placement)
}

fn outline(area: &document::Area, rel_tol: f64) -> Result<Outline, Refusal> {
    let magnitude = check::at_most("magnitude", area.magnitude.0, 4.0 * MAX_MAGNITUDE)?;
    require(magnitude >= 0.0, "an area's magnitude is negative")?;
    let curves = area
        .edges
        .iter()
        .map(|edge| curve(edge, magnitude, rel_tol))
        .collect::<Result<Vec<_>, _>>()?;
    require(is_closed(&curves), "a boundary does not close")?;
    Ok(Outline::new(curves, area.beyond, rel_tol, magnitude))
}

/// Whether as many curves start at each vertex as end there.
fn is_closed(curves: &[Curve]) -> bool {
    let sorted = |end: fn(&Curve) -> Xy| {
        let mut ends: Vec<Xy> = curves.iter().map(end).filter(|end| !end.is_far()).collect();
        ends.stable_sort_by(|p, q| p.order(*q));
        ends
    };
    sorted(|curve| curve.a) == sorted(|curve| curve.b)
}

fn curve(
    document::Edge(kind, tag, numbers): &document::Edge,
    magnitude: f64,
    rel_tol: f64,
) -> Result<Curve, Refusal> {
    numbers.iter().try_for_each(|number| {
        check::at_most("number of an edge", number.0, 4.0 * FAR).map(drop)
    })?;
    let kind = match kind {
        EdgeKind::Line => Kind::Line,
        EdgeKind::MinorArc => Kind::MinorArc,
        EdgeKind::MajorArc => Kind::MajorArc,
    };
    let [ax, ay, bx, by, x, y, level] = numbers.map(|number| number.0);
    let curve = Curve { a: xy(ax, ay), b: xy(bx, by), pole: xy(x, y), level, kind, tag: Tag(*tag) };
    let carrier =
        if curve.is_arc() { curve.magnitude() } else { normal(curve.pole).map(|_| level.abs())? };
    require(
        carrier * (REL_TOL_F64 / rel_tol) <= 16.0 * magnitude && !(curve.is_arc() && level == 0.0),
        "an edge is out of proportion to its area",
    )?;
    let is_on = |end: Xy| {
        curve.height(end).abs() <= DISTINCT * tolerance(rel_tol, max(magnitude, end.magnitude()))
    };
    require(
        is_on(curve.a) && is_on(curve.b) && !(curve.is_arc() && curve.is_endless()),
        "an edge's ends are not on it",
    )
    .map(|()| curve)
}
