//! Where the cells of a tile map or the pixels of a mask lie.

use crate::Error;
use crate::math::float::{floor, max, min};
use crate::math::tolerance::{MARGIN, tolerance};
use crate::math::{Aabb, Bounds, Scalar, Xy, check, wide_xy, xy};
use crate::ray::Hit;
use nalgebra::{Point2, Vector2};

/// A cell must be this many tolerances wide, or its features would merge.
const MIN_CELL: f64 = 16.0 * MARGIN;

/// The most cells in a tile map, or pixels in a mask.
const MAX_CELLS: usize = 1 << 26;

/// Equal cells, named by column and row. Cell `[0, 0]` has its smallest corner at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid<T: Scalar = f32> {
    origin: Point2<T>,
    cell_size: Vector2<T>,
}

impl<T: Scalar> Grid<T> {
    /// The grid with an origin, and the width and height of a cell.
    ///
    /// # Errors
    /// If a number is not finite or is past the [limit](crate#limits), or a size is not positive.
    pub fn new(origin: impl Into<[T; 2]>, cell_size: impl Into<[T; 2]>) -> Result<Self, Error> {
        let origin = check::point("origin", wide_xy(origin))?;
        let size = wide_xy(cell_size);
        let size =
            xy(check::positive("cell width", size.x)?, check::positive("cell height", size.y)?);
        Ok(Self { origin: T::narrow_point(origin), cell_size: T::narrow_vector(size) })
    }

    /// The smallest corner of cell `[0, 0]`.
    pub fn origin(&self) -> Point2<T> {
        self.origin
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> Vector2<T> {
        self.cell_size
    }

    /// The cell that a point is in, unless the point is not finite. Columns and rows stop at the
    /// ends of `i32`.
    pub fn cell_at(&self, point: impl Into<[T; 2]>) -> Option<[i32; 2]> {
        Some(wide_xy(point)).filter(|point| point.is_finite()).map(|point| self.cell_of(point))
    }

    /// The cell whose surface was hit. The grid and the hit must be in the same space; for a
    /// terrain that has a pose in a scene, see [`Grid::cell_behind`].
    pub fn cell_hit<B>(&self, hit: &Hit<B, T>) -> [i32; 2] {
        self.cell_of(self.behind(wide_xy(hit.position), wide_xy(hit.normal)))
    }

    /// The cell just behind a point of a surface that has the given outward normal, unless the
    /// point is not finite.
    pub fn cell_behind(
        &self,
        position: impl Into<[T; 2]>,
        normal: impl Into<[T; 2]>,
    ) -> Option<[i32; 2]> {
        let point = self.behind(wide_xy(position), wide_xy(normal));
        point.is_finite().then(|| self.cell_of(point))
    }

    /// The box of a cell.
    pub fn cell_bounds(&self, cell: impl Into<[i32; 2]>) -> Bounds<T> {
        Bounds::rounded_out(self.cell_aabb(cell.into()))
    }

    fn behind(&self, position: Xy, normal: Xy) -> Xy {
        let size = wide_xy(self.cell_size);
        let tol = tolerance(T::REL_TOL, position.magnitude());
        // Step in past the rounding error. That depends on the whole map's size, so the point's own tolerance
        // may be too small.
        position - normal.unit_or(Xy::ZERO) * max(2.0 * MARGIN * tol, min(size.x, size.y) / 256.0)
    }

    fn cell_of(&self, point: Xy) -> [i32; 2] {
        let offset = point - wide_xy(self.origin);
        let size = wide_xy(self.cell_size);
        [floor(offset.x / size.x) as i32, floor(offset.y / size.y) as i32]
    }

    /// The point at a column and a row, which need not be whole.
    pub(super) fn point(&self, column: f64, row: f64) -> Xy {
        let size = wide_xy(self.cell_size);
        wide_xy(self.origin) + xy(column * size.x, row * size.y)
    }

    pub(super) fn cell_aabb(&self, cell: [i32; 2]) -> Aabb {
        let [column, row] = cell.map(f64::from);
        Aabb { min: self.point(column, row), max: self.point(column + 1.0, row + 1.0) }
    }

    /// Checks that cells are usable as far as a corner, and returns the magnitude there.
    pub(super) fn check_reach(&self, corner: Xy) -> Result<f64, Error> {
        let magnitude = max(
            check::point("corner of the grid", corner)?.magnitude(),
            wide_xy(self.origin).magnitude(),
        );
        let value = min(self.cell_size.x.widen(), self.cell_size.y.widen());
        if value < MIN_CELL * tolerance(T::REL_TOL, magnitude) {
            return Err(Error::TooSmall {
                name: "cell size, for a grid this far from the origin,",
                value,
            });
        }
        Ok(magnitude)
    }

    pub(super) fn check_count([columns, rows]: [usize; 2]) -> Result<(), Error> {
        check::count("number of cells", columns.max(1).saturating_mul(rows.max(1)), MAX_CELLS)
            .map(drop)
    }

    /// Checks a number of columns and rows, and returns the magnitude that they reach.
    pub(super) fn check_size(&self, [columns, rows]: [usize; 2]) -> Result<f64, Error> {
        Self::check_count([columns, rows])?;
        self.check_reach(self.point(columns as f64, rows as f64))
    }
}
