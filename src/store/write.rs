//! From solids to the stored form.

use super::document::{self, Document, EdgeKind, TermKind, check_shapes};
use super::number::Number;
use crate::Error;
use crate::boundary::Outline;
use crate::csg::{Expression, Form, Operator, Term};
use crate::edge::{Curve, Kind, LabeledCurve};
use crate::math::Scalar;
use crate::primitive::{Primitive, PrimitiveKind};
use crate::ray::Tag;
use crate::scene::{Bodies, Properties};
use crate::terrain::TerrainData;
use alloc::{collections::BTreeMap, sync::Arc, vec, vec::Vec};

#[derive(Default)]
pub(super) struct Writer {
    document: Document,
    /// Where each expression and each area has been put, by its address, so a shared one is
    /// written once. All of them outlive the writer.
    terms: BTreeMap<*const Expression, u32>,
    areas: BTreeMap<*const Outline, u32>,
}

/// For each primitive, its stored kind and how many numbers it has.
pub(super) const PRIMITIVES: [(PrimitiveKind, TermKind, usize); 5] = [
    (PrimitiveKind::Disc, TermKind::Circle, 3),
    (PrimitiveKind::Obb, TermKind::Rect, 6),
    (PrimitiveKind::Wall, TermKind::Segment, 4),
    (PrimitiveKind::Capsule64, TermKind::Capsule, 5),
    (PrimitiveKind::Plane, TermKind::HalfPlane, 4),
];

impl Writer {
    pub fn shape<T: Scalar>(form: &Form) -> Document {
        let mut writer = Self::default();
        writer.form(form);
        writer.finish::<T>()
    }

    pub fn terrain<T: Scalar>(terrain: &TerrainData) -> Document {
        let mut writer = Self::default();
        writer.terrain_data(terrain);
        writer.finish::<T>()
    }

    pub fn scene<T: Scalar>(bodies: &Bodies) -> Result<Document, Error> {
        let mut writer = Self::default();
        let mut trees = BTreeMap::new();
        for (at, slot) in (0..).zip(&bodies.slots) {
            let shape = slot.form().map(|form| {
                let term = writer.form(&form);
                if matches!(form, Form::Tree(_)) {
                    trees.insert(term, form);
                }
                term
            });
            let term =
                shape.or_else(|| slot.terrain().map(|terrain| writer.terrain_data(terrain.data())));
            let body = term.map(|term| document::Body {
                term,
                layers: slot.filter.layers,
                pose: slot.pose().numbers().map(Number),
            });
            if body.is_some() {
                writer.details(bodies, at);
            }
            writer.document.slots.push(document::Slot { generation: slot.generation, body });
        }
        check_shapes(trees.values())?;
        let timeline = &bodies.motions.timeline;
        writer.document.stamps = [timeline.now, timeline.frame_start];
        writer.document.last_step = Number(timeline.last_step);
        writer.document.free.clone_from(&bodies.free);
        Ok(writer.finish::<T>())
    }

    fn finish<T: Scalar>(mut self) -> Document {
        self.document.bits = 8 * size_of::<T>() as u32;
        Document { checksum: self.document.digest(), ..self.document }
    }

    fn push(&mut self, kind: TermKind, tag: Tag, numbers: &[f64], operands: Vec<u32>) -> u32 {
        self.document.terms.push(document::Term(
            kind,
            tag.0,
            numbers.iter().copied().map(Number).collect(),
            operands,
        ));
        self.document.terms.len() as u32 - 1
    }

    /// Writes a body's optional data: its mask, properties, velocities and recorded move.
    fn details(&mut self, bodies: &Bodies, slot: u32) {
        let document = &mut self.document;
        let mask = bodies.slots[slot as usize].filter.mask;
        if mask != u32::MAX {
            document.masks.push([slot, mask]);
        }
        if let Some(&Properties { group, one_way, is_walker }) = bodies.properties.get(&slot) {
            let one_way = one_way.map(|side| side.to_array().map(Number));
            document.properties.push(document::Properties { slot, group, one_way, is_walker });
        }
        if let Some(velocities) = bodies.moving.get(slot) {
            document.velocities.push((slot, velocities.numbers().map(Number)));
        }
        let record = bodies.motions.get(slot);
        if record.appeared != 0 {
            document.appearances.push((slot, record.appeared));
        }
        if record.moved != 0 {
            let numbers = [record.from.x, record.from.y, record.angle];
            document.moves.push((slot, record.moved, numbers.map(Number)));
        }
    }

    fn primitive(&mut self, primitive: &Primitive, tag: Tag) -> u32 {
        let (primitive_kind, numbers) = primitive.numbers();
        let (_, kind, count) = PRIMITIVES[primitive_kind as usize];
        self.push(kind, tag, &numbers[..count], Vec::new())
    }

    fn area(&mut self, kind: TermKind, outline: &Outline, numbers: &[f64]) -> u32 {
        let Document { areas, materials, .. } = &mut self.document;
        let at = *self.areas.entry(outline).or_insert_with(|| {
            let at = areas.len() as u32;
            let labeled = outline.labeled();
            let (edges, borders) = labeled.split_at(outline.curves().len());
            areas.push(document::Area {
                beyond: outline.at_infinity,
                magnitude: Number(outline.magnitude),
                edges: edges.iter().map(|labeled| edge(&labeled.curve)).collect(),
            });
            let far = outline.far().unwrap_or_default();
            if outline.borders().is_some() || edges.is_empty() && far != Tag::default() {
                let marked =
                    (0..).zip(edges).filter(|(_, labeled)| labeled.left != labeled.curve.tag);
                let border =
                    |labeled: &LabeledCurve| Some((edge(&labeled.curve), labeled.right?.0));
                materials.push(document::Materials {
                    area: at,
                    far: far.0,
                    marked: marked.map(|(place, labeled)| [place, labeled.left.0]).collect(),
                    borders: borders.iter().filter_map(border).collect(),
                });
            }
            at
        });
        self.push(kind, Tag::default(), numbers, vec![at])
    }

    fn terrain_data(&mut self, terrain: &TerrainData) -> u32 {
        self.area(TermKind::Terrain, &terrain.outline, &[terrain.chunk_size])
    }

    fn form(&mut self, form: &Form) -> u32 {
        match form {
            Form::Primitive(primitive, tag) => self.primitive(primitive, *tag),
            Form::Area(outline) => self.area(TermKind::Area, outline, &[]),
            Form::Tree(_) => self.expression(&form.expression()),
        }
    }

    /// Writes the operands first, without recursion.
    fn expression(&mut self, root: &Arc<Expression>) -> u32 {
        let mut pending = vec![(root, false)];
        while let Some((expression, is_ready)) = pending.pop() {
            if self.terms.contains_key(&Arc::as_ptr(expression)) {
                continue;
            }
            if !is_ready {
                pending.push((expression, true));
                pending.extend(expression.operands.iter().rev().map(|operand| (operand, false)));
                continue;
            }
            let operands = expression
                .operands
                .iter()
                .map(|operand| self.terms[&Arc::as_ptr(operand)])
                .collect();
            let untagged = Tag::default();
            let at = match &expression.term {
                Term::Primitive(primitive, tag) => self.primitive(primitive, *tag),
                Term::Area(outline) => self.area(TermKind::Area, outline, &[]),
                Term::Combined(Operator::Union) => {
                    self.push(TermKind::Union, untagged, &[], operands)
                }
                Term::Combined(Operator::Intersection) => {
                    self.push(TermKind::Intersection, untagged, &[], operands)
                }
                Term::Combined(Operator::Difference) => {
                    self.push(TermKind::Difference, untagged, &[], operands)
                }
                Term::Complement => self.push(TermKind::Complement, untagged, &[], operands),
                Term::Placed(pose) => {
                    self.push(TermKind::Placed, untagged, &pose.numbers(), operands)
                }
                Term::Tagged(tag) => self.push(TermKind::Tagged, *tag, &[], operands),
            };
            self.terms.insert(Arc::as_ptr(expression), at);
        }
        self.terms[&Arc::as_ptr(root)]
    }
}

fn edge(&Curve { a, b, center_or_normal, radius_or_offset, kind, tag }: &Curve) -> document::Edge {
    let kind = match kind {
        // Only a cached boundary has walls, and that is not stored.
        Kind::Line | Kind::Wall => EdgeKind::Line,
        Kind::MinorArc => EdgeKind::MinorArc,
        Kind::MajorArc => EdgeKind::MajorArc,
    };
    document::Edge(
        kind,
        tag.0,
        [a.x, a.y, b.x, b.y, center_or_normal.x, center_or_normal.y, radius_or_offset].map(Number),
    )
}
