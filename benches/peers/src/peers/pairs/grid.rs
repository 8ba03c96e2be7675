//! A uniform grid, filled anew on each frame by a counting sort, and a second for what never moves.

use super::{Finder, Pair};
use crate::workloads::Vector;
use crate::workloads::swarm::{Blob, Swarm};

#[derive(Clone, Copy, Default)]
struct Entry {
    bounds: [Vector; 2],
    blob: u32,
}

struct Cells {
    per_unit: f32,
    width: usize,
    /// Where the entries of each cell start, and where the last ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Cells {
    fn new(side: f32, cell: f32) -> Self {
        Self {
            per_unit: 1.0 / cell,
            width: (side / cell) as usize + 1,
            starts: Vec::new(),
            entries: Vec::new(),
        }
    }

    #[inline(always)]
    fn place(&self, point: Vector) -> [usize; 2] {
        [point.x, point.y].map(|it| ((it * self.per_unit) as u32 as usize).min(self.width - 1))
    }

    #[inline(always)]
    fn cover(&self, bounds: [Vector; 2], mut visit: impl FnMut(usize)) {
        let [[left, bottom], [right, top]] = bounds.map(|corner| self.place(corner));
        (bottom..top + 1)
            .for_each(|row| (left..right + 1).for_each(|column| visit(row * self.width + column)));
    }

    fn fill(&mut self, blobs: &[Blob], first: u32) {
        let mut starts = std::mem::take(&mut self.starts);
        let mut entries = std::mem::take(&mut self.entries);
        starts.clear();
        starts.resize(self.width * self.width + 1, 0);
        blobs.iter().for_each(|blob| self.cover(blob.bounds(), |cell| starts[cell] += 1));
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        entries.resize(total as usize, Entry::default());
        for (bounds, blob) in blobs.iter().map(Blob::bounds).zip(first..) {
            self.cover(bounds, |cell| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = Entry { bounds, blob };
            });
        }
        (self.starts, self.entries) = (starts, entries);
    }

    #[inline(always)]
    fn cell(&self, cell: usize) -> &[Entry] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// A pair belongs to the cell with the least corner of what its boxes share.
    #[inline(always)]
    fn test(
        &self,
        cell: usize,
        ours: &Entry,
        others: &[Entry],
        blobs: &[Blob],
        pairs: &mut Vec<Pair>,
    ) {
        for theirs in others {
            let [a, b] = ours.bounds;
            let [c, d] = theirs.bounds;
            if (a.x <= d.x) & (c.x <= b.x) & (a.y <= d.y) & (c.y <= b.y) {
                let [column, row] = self.place(a.sup(&c));
                if row * self.width + column == cell
                    && blobs[ours.blob as usize].overlaps(&blobs[theirs.blob as usize], 0.0)
                {
                    pairs.push([ours.blob, theirs.blob]);
                }
            }
        }
    }
}

pub struct Grid {
    moving: Cells,
    fixed: Cells,
}

impl Grid {
    pub fn new(swarm: &Swarm, cell: f32) -> Self {
        let [moving, mut fixed] = [(); 2].map(|()| Cells::new(swarm.side, cell));
        fixed.fill(&swarm.blobs[swarm.moving()..], swarm.moving() as u32);
        Self { moving, fixed }
    }
}

impl Finder for Grid {
    fn frame(&mut self, swarm: &Swarm, pairs: &mut Vec<Pair>) {
        let Self { moving, fixed } = self;
        moving.fill(&swarm.blobs[..swarm.moving()], 0);
        for cell in 0..moving.width * moving.width {
            let entries = moving.cell(cell);
            let still = fixed.cell(cell);
            for (at, entry) in entries.iter().enumerate() {
                moving.test(cell, entry, &entries[at + 1..], &swarm.blobs, pairs);
                moving.test(cell, entry, still, &swarm.blobs, pairs);
            }
        }
    }
}
