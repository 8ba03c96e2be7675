//! The plain case of a sweep, in one step: one rounded box meets another, well clear of any tie.
//!
//! The mover's centre is a ray, and meets the sum of the two: their half sides added up, and grown
//! by both radii. Whatever is near a graze, a corner or the start is left to the rims.

use super::Stop;
use crate::index::Proxy;
use crate::math::float::{clamp, half_chord, max, pick};
use crate::math::tolerance::{CORNER_DEPTH, FACE_DEPTH, PLAIN_CLEARANCE};
use crate::math::{Line, Xy};

/// How a mover passes a body.
pub enum Pass {
    Clear,
    Stopped {
        stop: Stop,
        /// The point of the body that is touched.
        position: Xy,
        /// The radius of the corner of the sum that stopped it, or zero for a side.
        bump: f64,
    },
}

/// A unit direction, and how far a box reaches along it from its centre.
type HalfSide = (Xy, f64);

/// How `mover`, with its origin on a line, passes `body`, if that is plain. Neither is endless.
#[inline(always)]
pub fn pass(mover: &Proxy, body: &Proxy, line: &Line, tol: f64) -> Option<Pass> {
    let half_sides = |it: &Proxy| [(it.axis, it.half.x), (it.axis.left(), it.half.y)];
    let line = Line { origin: line.origin + mover.center - body.center, ..*line };
    let ([a, b], [c, d]) = (half_sides(body), half_sides(mover));
    if mover.half == Xy::ZERO {
        pass_sum([a, b], mover.radius, body, &line, tol)
    } else {
        pass_sum([a, b, c, d], mover.radius, body, &line, tol)
    }
}

/// The first two half sides are the body's, and the line is seen from the body's centre.
#[inline(always)]
fn pass_sum<const N: usize>(
    sides: [HalfSide; N],
    mover_radius: f64,
    body: &Proxy,
    line: &Line,
    tol: f64,
) -> Option<Pass> {
    let (Line { origin, direction }, radius) = (*line, mover_radius + body.radius);
    let clearance = PLAIN_CLEARANCE * tol;
    let width_across = |way: Xy| {
        sides.iter().fold(radius, |width, &(axis, half)| width + half * axis.cross(way).abs())
    };
    let gap = direction.cross(origin).abs() - width_across(direction);
    if gap > -clearance {
        return (gap > 0.0).then_some(Pass::Clear);
    }

    // With its corners left sharp, the sum is a few slabs. The ray enters it with the last of them.
    let slabs = sides.map(|(axis, _)| {
        let rate = axis.cross(direction);
        let along = axis * 1f64.copysign(rate);
        ((-along.cross(origin) - width_across(axis)) / rate.abs(), along)
    });
    let (entry, along) = slabs[1..].iter().fold(slabs[0], |last, slab| {
        (max(slab.0, last.0), Xy::pick(slab.0 > last.0, slab.1, last.1))
    });
    let (facing, rate) = (along.right(), along.cross(direction));

    // Each half side either lies along that side of the sum, or leads out to its middle.
    let parts = sides.map(|(axis, half)| {
        let lean = facing.dot(axis);
        let flat = pick(half * lean.abs() <= tol, half, 0.0);
        (axis * (half - flat).copysign(lean), flat)
    });
    let add = |sum: (Xy, f64), part: &(Xy, f64)| (sum.0 + part.0, sum.1 + part.1);
    let (body_middle, body_half) = add(parts[0], &parts[1]);
    let (middle, half) = parts[2..].iter().fold((body_middle, body_half), add);
    let offset = along.dot(line.at(entry) - middle);

    let (stop, room, bump) = if offset.abs() <= half {
        let depth = pick(body_half > 0.0, FACE_DEPTH, CORNER_DEPTH) * tol;
        let stop = Stop { sunk: entry + depth / rate, distance: entry, normal: facing };
        (stop, (half - offset.abs()) * rate, 0.0)
    } else {
        // Past the end of the side, the ray meets the round corner there.
        let corner = middle + along * half.copysign(offset);
        let (ahead, beside) = (line.along(corner), line.beside(corner));
        let chord = half_chord(radius, beside);
        let stop = Stop {
            sunk: ahead - half_chord(radius - CORNER_DEPTH * tol, beside),
            distance: ahead - chord,
            normal: (direction * chord + direction.left() * beside) * (-1.0 / radius),
        };
        (stop, radius - beside.abs(), radius)
    };
    let is_plain = room > clearance && stop.distance * -stop.normal.dot(direction) > clearance;
    let touched = body_middle + along * clamp(offset, -body_half, body_half);
    let position = body.center + touched + stop.normal * body.radius;
    is_plain.then_some(Pass::Stopped { stop, position, bump })
}
