//! A primitive answers sweeps and `nearest` in one step, and a combined shape edge by edge.

use crate::real::*;
use crate::recipes::*;
use carve2d::prelude::*;
use proptest::prelude::*;

properties!(
    fn a_primitive_stops_a_mover_as_its_edges_do(
        #[strategy(prop_oneof![3 => solid(), 1 => wall()])] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(movers())] kind: _,
        #[strategy(prop::collection::vec((spot(7.0), spot(3.0)), 8))] paths: _,
    ) {
        let primitive = setting.shape::<T>(&recipe);
        let (mover, _) = mover::<T>(&setting, kind);
        let edges = Shape::union([&primitive]);
        for (from, to) in paths {
            let from = setting.point(from);
            let to = setting.point(to);
            let path = mover.path(pair::<T>(from), pair::<T>(to - from));
            let quick = primitive.sweep(path);
            let slow = edges.sweep(path);
            prop_assert_eq!(quick.map(|hit| hit.inside), slow.map(|hit| hit.inside));
            let Some((quick, slow)) = quick.zip(slow).filter(|(hit, _)| !hit.inside) else {
                continue;
            };
            // Both are measured across the surface. Only where sides lie flat may the points differ.
            let normal = vector(slow.normal);
            let heading = (to - from).normalize();
            let apart = [
                wide(quick.distance - slow.distance) * normal.dot(&heading),
                normal.dot(&(vector(quick.position) - vector(slow.position))),
            ];
            prop_assert!(apart.iter().all(|gap| gap.abs() <= tol::<T>(SIZE)), "{quick:?} {slow:?}");
            // On whole numbers a sharp mover may hit a corner with a corner, and take either side's normal.
            let has_one_normal = !setting.is_whole || matches!(kind.0, 0 | 1 | 3);
            prop_assert!(
                !has_one_normal || (vector(quick.normal) - normal).norm() <= slack::<T>(),
                "{quick:?} {slow:?}"
            );
            prop_assert!(
                wide(edges.nearest(quick.position).unwrap().distance).abs() <= tol::<T>(SIZE)
            );
        }
    }

    fn a_primitive_is_as_near_as_its_edges(
        #[strategy(prop_oneof![3 => solid(), 1 => wall()])] recipe: _,
        #[strategy(general())] setting: _,
        #[strategy(spot(7.0))] point: _,
    ) {
        let primitive = setting.shape::<T>(&recipe);
        let point = pair::<T>(point);
        let quick = primitive.nearest(point).unwrap();
        let slow = Shape::union([&primitive]).nearest(point).unwrap();
        prop_assert_eq!(quick.inside, slow.inside);
        prop_assert!(wide((quick.distance - slow.distance).abs()) <= tol::<T>(SIZE));
        prop_assert!(
            wide((quick.position - slow.position).norm() + (quick.normal - slow.normal).norm())
                <= slack::<T>()
        );
    }
);
