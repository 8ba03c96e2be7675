//! A crowd as a game would write it: a counting sort into a uniform grid once a frame, and rounds that
//! part each overlapping pair. It knows the size of the field, and that all are discs of one size.

use crate::workloads::Vector;
use crate::workloads::horde::RADIUS;

pub struct Grid {
    per_unit: f32,
    width: usize,
    /// Where the discs of each cell start, and where the last ends.
    starts: Vec<u32>,
    sorted: Vec<(Vector, u32)>,
}

impl Grid {
    /// A cell is at least as wide as a disc.
    pub fn new(side: f32, cell: f32) -> Self {
        let width = (side / cell) as usize + 3;
        Self { per_unit: 1.0 / cell, width, starts: Vec::new(), sorted: Vec::new() }
    }

    /// The cells round the edge stay empty, so that every disc has cells on all sides.
    #[inline(always)]
    fn cell(&self, position: Vector) -> usize {
        let place = |at: f32| ((at * self.per_unit) as u32 as usize + 1).min(self.width - 2);
        place(position.y) * self.width + place(position.x)
    }

    pub fn separate(&mut self, positions: &mut [Vector], rounds: u32) {
        self.sort(positions);
        for _ in 0..rounds {
            self.relax();
        }
        for &(position, at) in &self.sorted {
            positions[at as usize] = position;
        }
    }

    fn sort(&mut self, positions: &[Vector]) {
        self.starts.clear();
        self.starts.resize(self.width * self.width + 1, 0);
        for &position in positions {
            let cell = self.cell(position);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(positions.len(), Default::default());
        for (&position, at) in positions.iter().zip(0..) {
            let cell = self.cell(position);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (position, at);
        }
    }

    /// Each disc meets the later ones of its own cell and the next, and those of the three above.
    fn relax(&mut self) {
        let start = |cell: usize| self.starts[cell] as usize;
        let sorted = &mut self.sorted[..];
        for cell in self.width + 1..self.width * (self.width - 1) - 1 {
            let above = cell + self.width;
            for ours in start(cell)..start(cell + 1) {
                let mut position = sorted[ours].0;
                for others in [ours + 1..start(cell + 2), start(above - 1)..start(above + 2)] {
                    for (other, _) in &mut sorted[others] {
                        let between = *other - position;
                        let squared = between.norm_squared();
                        if squared < 4.0 * RADIUS * RADIUS && squared > 0.0 {
                            let push = between * (RADIUS / squared.sqrt() - 0.5);
                            position -= push;
                            *other += push;
                        }
                    }
                }
                sorted[ours].0 = position;
            }
        }
    }
}
