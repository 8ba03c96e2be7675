//! The case tables: what each operator makes of two spans.

use crate::math::Scalar;
use crate::math::float::min;
use crate::ray::Span;
use crate::trace::{Interval, IntervalEnd, Intervals};
use Endpoint::{AMax, AMin, BMax, BMin, FlipBMax, FlipBMin};
use core::{fmt, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Union,
    Intersection,
    Difference,
}

/// The order of the four ends of two spans, A and B, along a ray. Each is one row of the case
/// tables, by which a [`Shape`](crate::Shape) merges the spans of its operands.
///
/// ```text
///          AABB          ABAB         ABBA         BAAB         BABA         BBAA
/// A        ███           █████        ███████        ███          █████           ███
/// B             ███         █████       ███        ███████     █████         ███
/// A | B    ███  ███      ████████     ███████      ███████     ████████      ███  ███
/// A & B                     ██          ███          ███          ██
/// A - B    ███           ███          ██   ██                       ███           ███
/// ```
///
/// Where a difference ends on B's surface, that end's normal is flipped, so it still points out.
///
/// Equal ends are resolved so that nothing of zero length is made. In a union, spans that touch
/// overlap, and A reaches further. Otherwise, spans that touch are apart, and B reaches further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::upper_case_acronyms, reason = "the letters are the ends, not a word")]
pub enum Order {
    /// A ends before B begins.
    AABB,
    /// A begins first, and they overlap.
    ABAB,
    /// B is inside A.
    ABBA,
    /// A is inside B.
    BAAB,
    /// B begins first, and they overlap.
    BABA,
    /// B ends before A begins.
    BBAA,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Endpoint {
    AMin,
    AMax,
    BMin,
    BMax,
    FlipBMin,
    FlipBMax,
}

const A: [Endpoint; 2] = [AMin, AMax];
const B: [Endpoint; 2] = [BMin, BMax];

#[rustfmt::skip]
const TABLE: [[&[[Endpoint; 2]]; 3]; 6] = [
    //         A ∪ B            A ∩ B            A − B
    /* AABB */ [&[A, B],         &[],             &[A]],
    /* ABAB */ [&[[AMin, BMax]], &[[BMin, AMax]], &[[AMin, FlipBMin]]],
    /* ABBA */ [&[A],            &[B],            &[[AMin, FlipBMin], [FlipBMax, AMax]]],
    /* BAAB */ [&[B],            &[A],            &[]],
    /* BABA */ [&[[BMin, AMax]], &[[AMin, BMax]], &[[FlipBMax, AMax]]],
    /* BBAA */ [&[B, A],         &[],             &[A]],
];

impl Order {
    /// The order of two spans of one ray, with equal ends resolved as in a union.
    ///
    /// ```
    /// use carve2d::{Order, prelude::*};
    ///
    /// let ray = Ray::new([-9.0, 0.0], [1.0, 0.0]);
    /// let a = Circle::new([0.0, 0.0], 3.0)?.spans(ray).next().unwrap();
    /// let b = Circle::new([1.0, 0.0], 1.0)?.spans(ray).next().unwrap();
    /// assert_eq!(Order::of(&a, &b), Order::ABBA);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn of<T: Scalar, B>(a: &Span<B, T>, b: &Span<B, T>) -> Self {
        Self::of_ends(a.distances(), b.distances(), Operator::Union)
    }

    #[inline(always)]
    fn of_ends([a_min, a_max]: [f64; 2], [b_min, b_max]: [f64; 2], operator: Operator) -> Self {
        let is_union = operator == Operator::Union;
        let precedes = |p: f64, q: f64, if_equal: bool| (p < q) | ((p == q) & if_equal);
        if precedes(a_max, b_min, !is_union) {
            return Self::AABB;
        }
        if precedes(b_max, a_min, !is_union) {
            return Self::BBAA;
        }
        match (precedes(a_min, b_min, is_union), precedes(b_max, a_max, is_union)) {
            (true, false) => Self::ABAB,
            (true, true) => Self::ABBA,
            (false, false) => Self::BAAB,
            (false, true) => Self::BABA,
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Operator {
    pub fn apply(self, a: bool, b: bool) -> bool {
        match self {
            Self::Union => a || b,
            Self::Intersection => a && b,
            Self::Difference => a && !b,
        }
    }

    /// Merges two ordered lists, which are ranges of `lists`, by applying the table pair by pair.
    /// The result is added to `lists`. Returns the least distance between two ends it compared.
    #[inline]
    pub(crate) fn merge(
        self,
        lists: &mut Intervals,
        mut a: Range<usize>,
        mut b: Range<usize>,
    ) -> f64 {
        let mut closest = f64::INFINITY;
        while !a.is_empty() && !b.is_empty() {
            let p = lists[a.start];
            let q = lists[b.start];
            for gap in [
                p.min.key - q.min.key,
                p.min.key - q.max.key,
                p.max.key - q.min.key,
                p.max.key - q.max.key,
            ] {
                closest = min(gap.abs(), closest);
            }
            let order = Order::of_ends([p.min.key, p.max.key], [q.min.key, q.max.key], self);
            let flip = |mark: IntervalEnd| IntervalEnd { flipped: !mark.flipped, ..mark };
            let marks = [p.min, p.max, q.min, q.max, flip(q.min), flip(q.max)];
            // The span that ends first is finished. The other may overlap later spans, so a result that
            // reaches its end replaces it in the input.
            let (done, open, last) = match order {
                Order::AABB | Order::ABAB | Order::BAAB => (&mut a, b.start, BMax),
                Order::ABBA | Order::BABA | Order::BBAA => (&mut b, a.start, AMax),
            };
            done.start += 1;
            for &[min, max] in TABLE[order as usize][self as usize] {
                let result = Interval { min: marks[min as usize], max: marks[max as usize] };
                if max == last {
                    lists[open] = result;
                } else {
                    lists.push(result);
                }
            }
        }
        for (rest, is_kept) in [(a, self.apply(true, false)), (b, self.apply(false, true))] {
            if is_kept {
                for at in rest {
                    lists.push(lists[at]);
                }
            }
        }
        closest
    }
}

#[cfg(test)]
#[path = "tables_tests.rs"]
mod tests;
