//! Fills, offsets, strokes, stretches and hulls, against what defines each.

use crate::real::*;
use crate::recipes::*;
use carve2d::prelude::*;
use carve2d::{Boundary, FillRule, Path, Scalar};
use proptest::prelude::*;

/// A point that is this near to an edge may be on either side of it.
const DOUBT: f64 = 1e-2;

fn distance<T: Scalar>(shape: &Shape<T>, point: Vector) -> f64 {
    let outside = if shape.contains(pair::<T>(point)) { f64::NEG_INFINITY } else { f64::INFINITY };
    shape.nearest(pair::<T>(point)).map_or(outside, |hit| wide(hit.distance))
}

/// The distance to the nearest edge that is no wall. A union of the islands would not do, as it may close a hole that
/// is a tolerance or two wide.
fn to_loops<T: Scalar>(boundary: &Boundary<T>, point: Vector) -> f64 {
    let edges = boundary.loops().flat_map(|ring| ring.edges());
    let nearest = edges.map(|edge| vector(edge.nearest_point(pair::<T>(point))));
    nearest.map(|nearest| (nearest - point).norm()).fold(f64::INFINITY, f64::min)
}

fn to_segment(point: Vector, [a, b]: [Vector; 2]) -> f64 {
    let share = if a == b { 0.0 } else { (point - a).dot(&(b - a)) / (b - a).norm_squared() };
    (a.lerp(&b, share.clamp(0.0, 1.0)) - point).norm()
}

properties!(
    fn a_fill_holds_what_its_rule_says(
        #[strategy(prop::collection::vec(prop::collection::vec(spot(3.4), 0..12), 0..4))] rings: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(prop::collection::vec(spot(4.0), 24))] points: _,
    ) {
        let rings: Vec<Vec<Vector>> =
            rings.iter().map(|ring| ring.iter().map(|&it| setting.point(it)).collect()).collect();
        let with_ring = |path: Path<T>, ring: &Vec<Vector>| {
            ring.iter().enumerate().fold(path, |path, (at, &it)| {
                if at == 0 { path.move_to(pair::<T>(it)) } else { path.line_to(pair::<T>(it)) }
            })
        };
        let path = rings.iter().fold(Path::new(), with_ring);
        let [non_zero, even_odd] =
            [FillRule::NonZero, FillRule::EvenOdd].map(|rule| path.fill(rule).unwrap());
        let sides: Vec<_> = rings
            .iter()
            .flat_map(|ring| (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]))
            .collect();
        let enclosed = Shape::enclosed_by(sides.iter().enumerate().map(|(at, side)| {
            Segment::new(pair::<T>(side[at % 2]), pair::<T>(side[1 - at % 2])).unwrap()
        }))
        .unwrap();
        for point in points.into_iter().map(|it| Setting { is_whole: false, ..setting }.point(it)) {
            let turns = sides
                .iter()
                .map(|[a, b]| (a - point).perp(&(b - point)).atan2((a - point).dot(&(b - point))))
                .sum::<f64>();
            let winding = (turns / std::f64::consts::TAU).round() as i32;
            if sides.iter().all(|&side| to_segment(point, side) > DOUBT) {
                prop_assert_eq!(
                    [&non_zero, &even_odd, &enclosed].map(|it| it.contains(pair::<T>(point))),
                    [winding != 0, winding % 2 != 0, winding % 2 != 0]
                );
            }
        }
    }

    fn union_and_intersection_add_up_to_both(
        #[strategy(bounded())] first: _,
        #[strategy(bounded())] second: _,
        #[strategy(any_setting())] setting: _,
    ) {
        let a = setting.shape::<T>(&first);
        let b = setting.shape::<T>(&second);
        let area = |shape: &Shape<T>| wide(shape.boundary().unwrap().area());
        let mut filled = Terrain::new(&a).unwrap();
        let slack = 1000.0 * tol::<T>(SIZE);
        filled.fill(&b).unwrap();
        prop_assert!((area(&(&a | &b)) + area(&(&a & &b)) - area(&a) - area(&b)).abs() < slack);
        prop_assert!((wide(filled.boundary().area()) - area(&(&a | &b))).abs() < slack);
        filled.carve(&a).unwrap();
        prop_assert!((wide(filled.boundary().area()) - area(&(&b - &a))).abs() < slack);
    }

    fn a_point_is_in_an_offset_when_its_distance_says_so(
        #[strategy(walled())] recipe: _,
        #[strategy(prop_oneof![-2.0..2.0, Just(0.5), Just(-0.5), Just(1.0), Just(-1.0), 2.0..30.0])]
        by: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(prop::collection::vec(spot(8.0), 24))] points: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let grown = shape.offset(real(by)).unwrap();
        let boundary = shape.boundary().unwrap();
        let area = Shape::union(boundary.islands());
        for point in points.into_iter().map(|it| {
            Setting { is_whole: false, ..setting }.point(it.map(|it| it * by.max(4.0) / 4.0))
        }) {
            // Shrinking is about the area, which a wall that lies along its side is no part of.
            let before = if by < 0.0 {
                to_loops(&boundary, point).copysign(distance(&area, point))
            } else {
                distance(&shape, point)
            } - by;
            let after = distance(&grown, point);
            prop_assert!(
                before.abs() < DOUBT || (before < 0.0) == (after < 0.0),
                "{point:?}: {before} {after}"
            );
            prop_assert!(
                before * by <= 0.0 || before == after || after.abs() > before.abs() - DOUBT,
                "{point:?}: {before} {after}"
            );
        }
    }

    fn a_stroke_holds_what_is_near_its_line(
        #[strategy(prop::collection::vec(spot(3.4), 1..12))] line: _,
        #[strategy(prop_oneof![Just(1.0), Just(2.0), 0.05..9.0])] width: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(prop::collection::vec(spot(6.0), 24))] points: _,
    ) {
        let line: Vec<_> = line.iter().chain(&line[..1]).map(|&it| setting.point(it)).collect();
        let path = Path::from_points(line[..line.len() - 1].iter().map(|&it| pair::<T>(it)));
        for (path, line) in
            [(path.clone(), &line[..2.max(line.len() - 1)]), (path.close(), &line[..])]
        {
            let stroke = path.stroke(real(width)).unwrap();
            for &point in &points {
                let point = Setting { is_whole: false, ..setting }.point(point);
                let gap = line
                    .windows(2)
                    .map(|it| to_segment(point, [it[0], it[1]]))
                    .fold(f64::INFINITY, f64::min)
                    - 0.5 * width;
                prop_assert!(
                    gap.abs() < DOUBT || stroke.contains(pair::<T>(point)) == (gap < 0.0),
                    "{point:?}: {gap}"
                );
            }
        }
    }

    fn a_fitted_curve_stays_within_its_accuracy_both_ways(
        #[strategy(prop::array::uniform4(spot(4.0)))] controls: _,
        #[strategy(-3.0..-1.0_f64)] power: _,
        #[strategy(setting())] setting: _,
    ) {
        let [a, b, c, d] = controls.map(|it| setting.point(it));
        let accuracy = 10_f64.powf(power);
        let at = |t: f64| {
            a * (1.0 - t).powi(3) + (b * (1.0 - t) + c * t) * (3.0 * t * (1.0 - t)) + d * t.powi(3)
        };
        let curve: Vec<_> = (0..=1000).map(|step| at(f64::from(step) / 1000.0)).collect();
        let path = Path::start(pair::<T>(a))
            .cubic_to(pair::<T>(b), pair::<T>(c), pair::<T>(d))
            .accuracy(real(accuracy));
        // The outline of a stroke is just half its width from the arcs.
        let stroke = path.stroke(real(accuracy)).unwrap();
        let slack = 8.0 * tol::<T>(SIZE) + 3e-5;
        prop_assert!(
            curve.iter().step_by(3).all(|&point| distance(&stroke, point) < 0.5 * accuracy + slack)
        );
        for edge in stroke.boundary().unwrap().edges() {
            let point = vector(edge.nearest_point(edge.start().lerp(&edge.end(), 0.5)));
            prop_assert!(
                curve
                    .windows(2)
                    .any(|it| to_segment(point, [it[0], it[1]]) < 1.5 * accuracy + slack)
            );
        }
    }

    fn a_stretch_takes_each_point_along(
        #[strategy(area())] recipe: _,
        #[strategy([spot(2.0), spot(2.0)])] rows: _,
        #[strategy(setting())] setting: _,
        #[strategy(prop::collection::vec(spot(6.0), 24))] points: _,
    ) {
        let [first, second] = rows.map(|row| Vector::from(row.map(|it| setting.number(it))));
        prop_assume!(first.perp(&second).abs() > 0.5);
        let shape = setting.shape::<T>(&recipe);
        let stretched = shape
            .transformed_with_accuracy(
                [first.x, second.x].map(real::<T>),
                [first.y, second.y].map(real::<T>),
                real(1e-3),
            )
            .unwrap();
        for point in points.into_iter().map(|it| Setting { is_whole: false, ..setting }.point(it)) {
            let before = distance(&shape, point);
            prop_assert!(
                before.abs() < DOUBT
                    || stretched.contains(pair::<T>([first.dot(&point), second.dot(&point)]))
                        == (before < 0.0),
                "{point:?}"
            );
        }
    }

    fn a_hull_is_convex_and_reaches_as_far_as_its_shape(
        #[strategy(bounded())] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(prop::collection::vec(0.0..6.3, 8))] angles: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let hull = shape.convex_hull().unwrap();
        let slack = 16.0 * tol::<T>(SIZE);
        prop_assert!(hull.boundary().unwrap().loops().count() <= 1);
        for way in angles.into_iter().map(heading) {
            let wall = HalfPlane::new(pair::<T>(way * SIZE), pair::<T>(-way)).unwrap();
            let [ours, theirs] = [&hull, &shape]
                .map(|it| it.contact_with(&wall, T::INFINITY).map(|it| wide(it.distance)));
            prop_assert!(
                ours.zip(theirs).map_or(ours == theirs, |(p, q)| (p - q).abs() < slack),
                "{ours:?} {theirs:?}"
            );
        }
        prop_assert!(
            hull.boundary()
                .unwrap()
                .edges()
                .all(|edge| edge.arc().is_none_or(|arc| arc.angle >= 0.0))
        );
    }
);

/// The star's tip cuts the capsule's end into two arcs, which share a vertex that is on both.
#[test]
fn a_hull_keeps_an_arc_that_has_a_vertex_in_its_middle() {
    let capsule = Recipe::Capsule([0.0, -2.0], [0.0, 3.0], 1.0);
    let star = Recipe::Star([0.0, -1.0], [1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 2.0, 1.0]);
    let shift = [16.109497595845223, -9.620514501850016];
    let setting = Setting { is_whole: true, angle: 0.05149181674795033, shift, jitter: 0.0 };
    let shape = setting.shape::<f64>(&Recipe::Difference(capsule.into(), star.into()));
    let left_out = &shape - shape.convex_hull().unwrap();
    assert_eq!(left_out.boundary().unwrap().area(), 0.0);
}

/// Tips that miss by about a tolerance leave two edges, whose normals say that one corner is concave.
#[test]
fn a_speck_grows_into_a_whole_disc() {
    use Recipe::{Capsule, Circle, Complement, Difference, Intersection, Rect, Star, Union};
    let disc = || Box::new(Circle([0.0; 2], 1.0));
    let square = |center| Box::new(Rect(center, [1.0; 2], 0.0));
    let star = |center| Box::new(Star(center, [1.0; 8]));
    let bitten = Difference(Circle([0.0; 2], 2.0).into(), square([0.479235710932883, 0.0]));
    let first = Difference(
        Circle([1.0027341535466523, 0.5297155117856964], 3.0).into(),
        Union(square([0.0, 1.3646220010151944]), bitten.into()).into(),
    );
    let capsule = Capsule([-1.6401959433521136, 1.8921823026394455], [0.0, -3.0], 2.0);
    let second = Intersection(capsule.into(), star([-1.330833888674664, 0.0]));
    let spiky =
        Star([-2.212203961238685, 0.5460879907622653], [3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0]);
    let third = Difference(
        disc(),
        Union(spiky.into(), Capsule([0.0, 1.5951349924025109], [0.0; 2], 1.0).into()).into(),
    );
    let recipe = Intersection(
        Difference(first.into(), Complement(second.into()).into()).into(),
        third.into(),
    );
    let shift = [0.0, -14.156558014250233];
    let setting =
        Setting { is_whole: true, angle: 1.940965652823585, shift, jitter: 0.634283133288394 };
    let grown = setting.shape::<f32>(&recipe).offset(25.0).unwrap();
    let area = grown.boundary().unwrap().area();
    assert!((area / (625.0 * std::f32::consts::PI) - 1.0).abs() < 1e-5, "{area}");
}

#[test]
fn a_half_turn_keeps_the_solid_side_of_a_half_plane() {
    let lens = Recipe::Intersection(
        Recipe::Circle([0.0, -2.0], 2.0).into(),
        Recipe::Star([1.0, -1.0], [1.0; 8]).into(),
    );
    let recipe = Recipe::Union(lens.into(), Recipe::HalfPlane([0.0, -2.0], [1.0, 1.0]).into());
    let shift = [-17.932592404637575, -7.116667351934156];
    let setting = Setting { is_whole: true, angle: -1.6938634558520607, shift, jitter: 0.0 };
    let turned = setting.shape::<f64>(&recipe).transformed([-2.0, 0.0], [0.0, -2.0]).unwrap();
    let holds = |y: f64| turned.contains(setting.point([0.0, y]) * -2.0);
    assert!(holds(-4.0) && !holds(4.0));
}
