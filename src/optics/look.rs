//! Gathers the curves that face an eye, from near to far, into an envelope.

use super::envelope::Envelope;
use crate::math::float::max;
use crate::math::tolerance::{MAX_COORDINATE, tolerance};
use crate::math::{Aabb, StableSort, Xy};
use crate::ray::{BodyId, Surface};
use crate::world::{Hit64, World, overlap_at};
use alloc::vec::Vec;
use core::f64::consts::PI;

pub(super) fn look(
    world: &World<'_>,
    eye: Xy,
    radius: f64,
    (direction, half_angle): (Xy, f64),
) -> Envelope {
    let is_valid = eye.is_in_range()
        && (0.0..=MAX_COORDINATE).contains(&radius)
        && half_angle > 0.0
        && half_angle.is_finite();
    let Some((eye, direction)) =
        is_valid.then(|| viewpoint(world, eye)).flatten().zip(direction.unit())
    else {
        let eye = if eye.is_in_range() { eye } else { Xy::ZERO };
        return Envelope::new(eye, 0.0, Xy::X, 0.0).seal(0.0);
    };
    let mut envelope = if half_angle < PI {
        let base = direction.turned(Xy::from_angle(-half_angle));
        Envelope::new(eye, radius, base, Xy::from_angle(2.0 * half_angle).quarter_turns())
    } else {
        Envelope::new(eye, radius, Xy::X, 4.0)
    };
    let bounds = Aabb::between(eye, eye).grown(radius);
    let mut tol = tolerance(world.rel_tol, eye.magnitude());
    let mut curves = Vec::new();
    let mut order = Vec::<(f64, BodyId, u32)>::new();
    world.within(bounds, |body| {
        let own_tol = body.tol(eye.magnitude());
        body.curves_within(bounds, |curve| {
            let curve =
                if curve.is_wall() && curve.height(eye) < 0.0 { curve.reversed() } else { *curve };
            if !curve.is_arc() && curve.height(eye) <= 0.0 {
                return;
            }
            let closest = curve.closest(eye);
            let distance = (closest - eye).length();
            let normal = || curve.normal_at(closest);
            let surface = || Surface::new(distance, normal(), curve.tag, own_tol);
            // An eye on a wall sees to both sides of it, as a ray from there goes to both.
            if distance < radius
                && (distance > own_tol || !curve.is_wall())
                && world.admits(|| Hit64::at(closest, -normal(), surface(), body))
            {
                tol = max(tol, own_tol);
                order.push((distance, body.id, curves.len() as u32));
                curves.push(curve);
            }
        });
    });
    order.stable_sort_by(|p, q| {
        p.0.total_cmp(&q.0).then_with(|| {
            p.1.cmp(&q.1).then_with(|| curves[p.2 as usize].order(&curves[q.2 as usize]))
        })
    });
    order.dedup_by(|p, q| p.0 == q.0 && curves[p.2 as usize] == curves[q.2 as usize]);
    for (distance, _, at) in order {
        envelope.add(&curves[at as usize], distance);
    }
    envelope.seal(tol)
}

/// The eye, lifted off any solid that it is on. `None` if it is inside one.
fn viewpoint(world: &World<'_>, eye: Xy) -> Option<Xy> {
    let around = world.with_margin(Aabb::between(eye, eye));
    let mut touched = Vec::new();
    world.within(around, |body| {
        let tol = body.tol(eye.magnitude());
        body.curves_within(around, |curve| {
            if !curve.is_wall()
                && curve.is_within(tol, eye)
                && world.admits(|| overlap_at(body, eye))
            {
                touched.push(curve.normal_at(eye) * (2.0 * tol));
            }
        });
    });
    touched.stable_sort_by(|p, q| p.order(*q));
    touched.dedup();
    let lifted = touched.iter().fold(eye, |eye, &lift| eye + lift);
    let is_squeezed = !touched.is_empty() && lifted == eye;
    let is_inside = is_squeezed
        || world.any_within(around, &mut |body| {
            body.holds(lifted) && world.admits(|| overlap_at(body, eye))
        });
    (!is_inside).then_some(lifted)
}
