//! What a file may ask for. The manual lists these too.

use crate::error::{Cause, ErrorKind};

#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    pub most: u64,
}

/// Entities and templates count at each use, since each use makes a copy. A compressed file counts as unpacked.
pub const BYTES: Limit = Limit { what: "the size of the level's files in bytes", most: 1 << 28 };
pub const NESTING: Limit = Limit { what: "the depth of nesting", most: 128 };
pub const NODES: Limit = Limit { what: "the number of XML nodes or JSON items", most: 1 << 23 };
/// A layer decompresses to four bytes for each cell that it declares, and no further.
pub const CELLS: Limit = Limit { what: "the number of cells in all layers", most: 1 << 25 };
pub const ELEMENTS: Limit = Limit { what: "the number of elements with copies", most: 1 << 18 };
pub const STYLE_TESTS: Limit =
    Limit { what: "the number of tests of CSS selectors", most: 1 << 26 };
pub const POINTS: Limit = Limit { what: "the number of points in all shapes", most: 1 << 23 };

impl Limit {
    pub fn check(self, amount: u64) -> Result<(), Cause> {
        if amount <= self.most { Ok(()) } else { Err(self.passed()) }
    }

    pub fn passed(self) -> Cause {
        let Self { what, most } = self;
        Cause::new(ErrorKind::PastLimit, format_args!("{what} is past the limit of {most}"))
    }
}

/// A running total that must stay within a limit.
pub struct Budget {
    limit: Limit,
    spent: u64,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn spend(&mut self, amount: u64) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(amount);
        self.limit.check(self.spent)
    }
}
