//! Version 2 kept a tag for each cell of a tile map. They become its materials.

use super::number::Number;
use super::refusal::{Refusal, require};
use crate::boundary::{Layers, Operation, Outline};
use crate::edge::{Curve, LabeledCurve};
use crate::math::float::floor;
use crate::math::tolerance::{MARGIN, MAX_MAGNITUDE};
use crate::math::{Aabb, Xy, check, xy};
use crate::ray::Tag;
use crate::terrain::square;
use alloc::vec::Vec;

pub(super) struct TileTags {
    origin: Xy,
    cell_size: Xy,
    /// The row, the column and the tag of each cell at which the tag changes along its row, in order.
    changes: Vec<([i32; 2], Tag)>,
}

impl TileTags {
    pub fn read(numbers: &[Number]) -> Result<Self, Refusal> {
        const WRONG_TAGS: &str =
            "the tags of its tiles are not whole numbers in threes, after a grid";
        let (grid, rest) = numbers.split_first_chunk().ok_or(Refusal::Unreadable(WRONG_TAGS))?;
        let (triples, left_over) = rest.as_chunks();
        require(left_over.is_empty(), WRONG_TAGS)?;
        let change = |triple: &[Number; 3]| {
            let numbers @ [row, column, tag] = triple.map(|number| number.0);
            let place = [row as i32, column as i32];
            let tag = tag as u32;
            let is_whole = [place[0].into(), place[1].into(), f64::from(tag)] == numbers;
            require(is_whole, WRONG_TAGS).map(|()| (place, Tag(tag)))
        };
        let changes: Vec<_> = triples.iter().map(change).collect::<Result<_, _>>()?;
        require(changes.is_sorted_by(|p, q| p.0 < q.0), "the tags of its tiles are out of order")?;
        let [x, y, width, height] = grid.map(|number: Number| number.0);
        let cell_size =
            xy(check::positive("cell width", width)?, check::positive("cell height", height)?);
        Ok(Self { origin: check::point("origin", xy(x, y))?, cell_size, changes })
    }

    /// The area, made of the tags of its cells. Every edge keeps its own tag.
    pub fn assigned_to(&self, outline: &Outline) -> Result<Outline, Refusal> {
        let is_of_its_cell = |edge: &Curve| {
            let middle = edge.midpoint();
            let behind = middle - edge.normal_at(middle) * (2.0 * MARGIN * outline.tol());
            edge.tag != Tag::default() && edge.tag == self.tag_at(behind)
        };
        let mut area = outline.inferred(&is_of_its_cell);
        let within =
            outline.bounds().intersection(Aabb::around(Xy::ZERO, Xy::splat(MAX_MAGNITUDE)));
        let mut runs = Vec::new();
        for (at, &([row, column], tag)) in self.changes.iter().enumerate() {
            let next = self.changes.get(at + 1).filter(|(next, _)| next[0] == row);
            let end = next.map_or(f64::from(i32::MAX) + 1.0, |(next, _)| next[1].into());
            let min = self.point(column.into(), row.into());
            let run = Aabb { min, max: self.point(end, f64::from(row) + 1.0) }.intersection(within);
            if tag != Tag::default() && run.min.x < run.max.x && run.min.y < run.max.y {
                runs.extend(square(run, tag).map(LabeledCurve::plain));
            }
        }
        let mut layers = Layers::default();
        layers.push_labeled(runs, None, outline.magnitude);
        let edit = area.plan_layers(Operation::Assign, &layers)?;
        area.apply_edit(&edit);
        Ok(area)
    }

    fn point(&self, column: f64, row: f64) -> Xy {
        self.origin + xy(column * self.cell_size.x, row * self.cell_size.y)
    }

    fn tag_at(&self, point: Xy) -> Tag {
        let offset = point - self.origin;
        let place =
            [floor(offset.y / self.cell_size.y) as i32, floor(offset.x / self.cell_size.x) as i32];
        let before = &self.changes[..self.changes.partition_point(|(other, _)| *other <= place)];
        before
            .last()
            .filter(|(other, _)| other[0] == place[0])
            .map_or(Tag::default(), |&(_, tag)| tag)
    }
}
