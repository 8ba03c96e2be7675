//! Closed curves with no index, and the fills and unions that make them.

use super::{Arrangement, Cuts, Input};
use crate::Error;
use crate::edge::Curve;
use crate::math::Xy;
use alloc::vec::Vec;
use core::ops::Range;

/// The most crossings in a path that is filled.
const MAX_CROSSINGS: usize = 1 << 20;

/// The most edges that the crossings of a stroke or an offset may add to it.
const MAX_ADDED_EDGES: usize = 1 << 19;

fn past_limit(name: &'static str, limit: usize) -> Error {
    Error::PastLimit { name, value: limit as f64 + 1.0, limit: limit as f64 }
}

/// A union of many parts is done in one sweep if it has no more crossings than this for each curve.
pub(crate) const CROSSINGS_PER_CURVE: usize = 6;

/// A union with more crossings is first split into this many groups.
const GROUPS: usize = 8;

/// Closed curves, which may cross.
#[derive(Clone, Default)]
pub(crate) struct Region {
    pub curves: Vec<Curve>,
    /// The winding number far off in the direction [`Xy::ASKEW`].
    pub at_infinity: i32,
}

impl Region {
    /// The complement. The curves must be a valid boundary, with winding numbers 0 and 1 only.
    pub fn complement(mut self) -> Self {
        self.curves.iter_mut().for_each(|curve| *curve = curve.reversed());
        Self { at_infinity: 1 - self.at_infinity, ..self }
    }

    /// Concatenates the regions' curves, so that their winding numbers add.
    pub fn sum(regions: &[Self]) -> Self {
        let curves = regions.iter().flat_map(|region| region.curves.iter().copied()).collect();
        Self { curves, at_infinity: regions.iter().map(|region| region.at_infinity).sum() }
    }
}

/// Which winding numbers are solid.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    Positive,
    NonZero,
    Odd,
}

impl Rule {
    fn of(self, winding: i32) -> i32 {
        i32::from(match self {
            Self::Positive => winding > 0,
            Self::NonZero => winding != 0,
            Self::Odd => winding % 2 != 0,
        })
    }
}

/// Computes fills and unions at one tolerance, and keeps the first error.
pub(crate) struct Regions {
    snap: f64,
    rel_tol: f64,
    unresolved: Option<Xy>,
    /// The remaining budget for curves that results have beyond their inputs. `None` once it is exceeded.
    growth_left: Option<usize>,
}

impl Regions {
    pub fn new(snap: f64, rel_tol: f64) -> Self {
        Self { snap, rel_tol, unresolved: None, growth_left: Some(usize::MAX) }
    }

    /// Makes unions fail if their crossings add over [`MAX_ADDED_EDGES`] curves. Crossings that end up in the
    /// interior do not count.
    pub fn limited(self) -> Self {
        Self { growth_left: Some(MAX_ADDED_EDGES), ..self }
    }

    /// Fails if any result so far was unresolved or exceeded the growth budget.
    pub fn check(&self) -> Result<(), Error> {
        self.growth_left
            .ok_or(past_limit("number of edges that crossings add", MAX_ADDED_EDGES))?;
        self.unresolved.map_or(Ok(()), |near| Err(Error::Unresolved { near: near.to_array() }))
    }

    /// `None` if there are too many crossings.
    fn try_fill(&mut self, region: &Region, rule: Rule, max_crossings: usize) -> Option<Region> {
        let input = Input::of(&region.curves, self.snap, self.rel_tol);
        let input =
            Input { at_infinity: region.at_infinity, is_undirected: rule == Rule::Odd, ..input };
        let arrangement = Arrangement::limited(input, max_crossings).ok()?;
        self.unresolved = self.unresolved.or(arrangement.unresolved);
        let runs = arrangement.boundary(
            &|_, winding| rule.of(winding),
            Cuts::JoinedWithin(self.snap),
            false,
        );
        let growth = runs.len().saturating_sub(region.curves.len());
        self.growth_left = self.growth_left.and_then(|left| left.checked_sub(growth));
        Some(Region {
            curves: runs.into_iter().map(|(curve, _)| curve).collect(),
            at_infinity: rule.of(region.at_infinity),
        })
    }

    /// The boundary of where a rule holds.
    pub fn fill(&mut self, region: &Region, rule: Rule) -> Result<Region, Error> {
        let filled = self.try_fill(region, rule, MAX_CROSSINGS);
        self.check()?;
        filled.ok_or(past_limit("number of crossings", MAX_CROSSINGS))
    }

    /// The union of valid boundaries. Where edges coincide, the first part gives the tag.
    pub fn union(&mut self, mut parts: Vec<Region>) -> Region {
        match parts.len() {
            1 => parts.swap_remove(0),
            count => self.union_of(0..count, &|range| Region::sum(&parts[range])),
        }
    }

    /// The union of a range of parts, none of whose winding numbers is negative. `sum` gives the curves
    /// of any range of them. Most crossings of parts that overlap a lot are deep inside the result, and
    /// uniting them in groups first leaves those out.
    pub fn union_of(
        &mut self,
        range: Range<usize>,
        sum: &dyn Fn(Range<usize>) -> Region,
    ) -> Region {
        if self.growth_left.is_none() {
            return Region::default();
        }
        let all = sum(range.clone());
        let budget =
            if range.len() > 2 { CROSSINGS_PER_CURVE * all.curves.len() + 64 } else { usize::MAX };
        self.try_fill(&all, Rule::Positive, budget).unwrap_or_else(|| {
            drop(all);
            let size = range.len().div_ceil(if range.len() > 2 * GROUPS { GROUPS } else { 2 });
            let groups = range
                .clone()
                .step_by(size)
                .map(|start| self.union_of(start..range.end.min(start + size), sum))
                .collect();
            self.union(groups)
        })
    }
}
