//! A tile map that is being built row by row. Neighbours' sides cancel along the lines of the grid, so it needs
//! no sweep.

use super::runs::{GridLine, Side, Stretch};
use super::tiles::{Filling, magnitude_for, place_in_cell};
use crate::Error;
use crate::arrangement::joined;
use crate::boundary::Outline;
use crate::csg::Solid;
use crate::edge::{Curve, Kind, LabeledCurve};
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, Xy, sorted_by_point, xy};
use alloc::{vec, vec::Vec};
use smallvec::smallvec;

pub(super) struct TileMap {
    rel_tol: f64,
    magnitude: f64,
    curves: Vec<LabeledCurve>,
    /// Whether any curve lies inside a cell, rather than on a grid line.
    has_shapes: bool,
    /// The grid lines between the columns, and the one below the present row.
    upright: Vec<GridLine>,
    horizontal: GridLine,
    /// The top side of each cell of the last row, and the right side of the last cell.
    tops: Vec<Side>,
    right: Side,
    /// Where each column starts, and the last ends.
    columns: Vec<f64>,
}

impl TileMap {
    pub fn new(
        corner: &dyn Fn(usize, usize) -> Xy,
        columns: usize,
        rel_tol: f64,
        magnitude: f64,
    ) -> Self {
        let columns: Vec<f64> = (0..=columns).map(|column| corner(column, 0).x).collect();
        Self {
            rel_tol,
            magnitude,
            curves: Vec::new(),
            has_shapes: false,
            upright: columns.iter().map(|&x| GridLine::new(xy(x, 0.0), xy(0.0, 1.0))).collect(),
            horizontal: GridLine::new(Xy::ZERO, Xy::X),
            tops: vec![Side::new(); columns.len() - 1],
            right: Side::new(),
            columns,
        }
    }

    /// Takes the next cell.
    pub fn add(&mut self, column: usize, cell: Aabb, filling: &Filling) -> Result<(), Error> {
        let across = [cell.min.x, cell.max.x];
        let up = [cell.min.y, cell.max.y];
        let [bottom, right, top, left] = match filling {
            Filling::Empty => Default::default(),
            &Filling::Full(tag) => [across, up, across, up]
                .map(|range| smallvec![Stretch { range, material: tag, surface: tag }]),
            Filling::Shape(form) => self.add_shape(form.solid(), column, cell)?,
        };
        if column == 0 {
            self.horizontal = GridLine::new(xy(0.0, cell.min.y), Xy::X);
        }
        self.horizontal.pass(across, [&bottom, &self.tops[column]], &mut self.curves);
        self.upright[column].pass(up, [&self.right, &left], &mut self.curves);
        self.tops[column] = top;
        self.right = right;
        if column + 1 == self.tops.len() {
            self.horizontal.begin(cell.max.x, [None; 2], &mut self.curves);
            self.upright[column + 1].pass(
                up,
                [&core::mem::take(&mut self.right), &[]],
                &mut self.curves,
            );
        }
        Ok(())
    }

    /// Adds the curves that are within the cell. Returns its sides, counter-clockwise from the bottom.
    fn add_shape(
        &mut self,
        shape: Solid<'_>,
        column: usize,
        cell: Aabb,
    ) -> Result<[Side; 4], Error> {
        let first = self.curves.len();
        let tol = tolerance(self.rel_tol, self.magnitude);
        place_in_cell(shape, cell, [self.rel_tol, tol], &mut self.curves)?;
        // Snap each end to a nearby end of the tile in the previous column or row.
        let onto = |along: f64, side: &Side| {
            let mut ends = side.iter().flat_map(|stretch| stretch.range);
            ends.find(|end| (end - along).abs() <= tol).unwrap_or(along)
        };
        let mut sides: [Side; 4] = Default::default();
        for at in (first..self.curves.len()).rev() {
            let curve = &mut self.curves[at].curve;
            for end in [&mut curve.a, &mut curve.b] {
                if end.x == cell.min.x {
                    end.y = onto(end.y, &self.right);
                } else if end.y == cell.min.y {
                    end.x = onto(end.x, &self.tops[column]);
                }
            }
            if curve.a == curve.b && curve.kind != Kind::MajorArc {
                self.curves.swap_remove(at);
                continue;
            }
            let LabeledCurve { curve: curve @ Curve { a, b, .. }, left, right } = self.curves[at];
            let (side, range) = match () {
                _ if curve.is_arc() || right.is_some() => continue,
                _ if [a.y, b.y] == [cell.min.y; 2] => (0, [a.x, b.x]),
                _ if [a.x, b.x] == [cell.max.x; 2] => (1, [a.y, b.y]),
                _ if [a.y, b.y] == [cell.max.y; 2] => (2, [b.x, a.x]),
                _ if [a.x, b.x] == [cell.min.x; 2] => (3, [b.y, a.y]),
                _ => continue,
            };
            let side = &mut sides[side];
            let place = side.partition_point(|other| other.range[1] <= range[0]);
            if range[0] < range[1] && side.get(place).is_none_or(|next| range[1] <= next.range[0]) {
                side.insert(place, Stretch { range, material: left, surface: curve.tag });
                self.curves.swap_remove(at);
            }
        }
        self.has_shapes |= self.curves.len() > first;
        Ok(sides)
    }

    /// Closes the map at its top.
    pub fn finish(mut self, top: f64) -> Outline {
        let mut horizontal = GridLine::new(xy(0.0, top), Xy::X);
        for (side, &range) in self.tops.iter().zip(self.columns.array_windows()) {
            horizontal.pass(range, [&[], side], &mut self.curves);
        }
        horizontal.begin(self.columns[self.tops.len()], [None; 2], &mut self.curves);
        for line in &mut self.upright {
            line.begin(top, [None; 2], &mut self.curves);
        }
        if self.has_shapes {
            self.join_across_cells();
            self.magnitude = magnitude_for(&self.curves, self.magnitude, self.rel_tol);
        }
        Outline::of_labeled(self.curves, None, self.rel_tol, self.magnitude)
    }

    /// Makes one curve of those that go straight on from cell to cell, as up a long ramp.
    fn join_across_cells(&mut self) {
        const NONE: u32 = u32::MAX;
        let curves = &mut self.curves;
        let places: Vec<u32> = (0..curves.len() as u32).collect();
        let sorted = |end: fn(&Curve) -> Xy| {
            let ends: Vec<_> =
                places.iter().map(|&at| (end(&curves[at as usize].curve), at)).collect();
            sorted_by_point(&ends, |&(end, _)| end, |p, q| p.0.order(q.0))
        };
        let starts = sorted(|curve| curve.a);
        let mut leaving = starts.chunk_by(|p, q| p.0 == q.0).peekable();
        let mut next = vec![NONE; curves.len()];
        for (end, at) in sorted(|curve| curve.b) {
            while leaving.next_if(|same| same[0].0.order(end).is_lt()).is_some() {}
            if let Some(&&[(start, other)]) = leaving.peek()
                && start == end
            {
                next[at as usize] = other;
            }
        }
        let tol = tolerance(self.rel_tol, self.magnitude);
        let mut is_gone = vec![false; curves.len()];
        for at in 0..curves.len() {
            while let other = next[at] as usize
                && !is_gone[at]
                && other != at
                && let Some(second) =
                    curves.get(other).filter(|edge| edge.sides() == curves[at].sides())
                && let Some(longer) = joined(&curves[at].curve, &second.curve, tol, self.rel_tol)
            {
                curves[at].curve = longer;
                next[at] = next[other];
                is_gone[other] = true;
            }
        }
        let mut is_gone = is_gone.into_iter();
        curves.retain(|_| is_gone.next() == Some(false));
    }
}
