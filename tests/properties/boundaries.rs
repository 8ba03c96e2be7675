//! Boundaries and terrain.

use crate::real::*;
use crate::recipes::*;
use carve2d::predicates::{SegmentIntersection, segment_intersection};
use carve2d::prelude::*;
use carve2d::{Boundary, Edge, Mesh, Scalar};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

fn edits() -> impl Strategy<Value = Vec<(Recipe, bool)>> {
    prop::collection::vec(
        (prop_oneof![4 => solid(), 1 => bounded()], prop::bool::weighted(0.4)),
        1..12,
    )
}

/// The same solid, made by edits and made by operators.
fn dug<T: Scalar>(
    setting: &Setting,
    ground: &Recipe,
    edits: &[(Recipe, bool)],
) -> (Terrain<T>, Shape<T>) {
    let mut shape = setting.shape::<T>(ground);
    let mut terrain = Terrain::new(&shape).unwrap();
    for (recipe, is_fill) in edits {
        let brush = setting.shape::<T>(recipe);
        if *is_fill { terrain.fill(&brush) } else { terrain.carve(&brush) }.unwrap();
        shape = if *is_fill { shape | brush } else { shape - brush };
    }
    (terrain, shape)
}

fn area_of<T: Scalar>(shape: Shape<T>) -> f64 {
    wide(shape.boundary().unwrap().area())
}

/// Each merged sliver is at most a few tolerances wide, and no longer than the boundary.
fn area_slack<T: Scalar>() -> f64 {
    4.0 * tol::<T>(SIZE) * 100.0
}

fn mesh_area<T: Scalar>(mesh: &Mesh<T>) -> f64 {
    let areas = mesh
        .iter()
        .map(|corners| corners.map(vector))
        .map(|[a, b, c]| 0.5 * (b - a).perp(&(c - a)));
    // None is turned over by more than this sum's own rounding.
    areas.inspect(|&area| assert!(area >= -f64::EPSILON * SIZE * SIZE, "{area}")).sum()
}

fn corners<T: Scalar>(boundary: &Boundary<T>) -> BTreeSet<[u64; 2]> {
    boundary.edges().map(|edge| vector(edge.start()).map(f64::to_bits).into()).collect()
}

fn closes<T: Scalar>(boundary: &Boundary<T>) -> bool {
    boundary.loops().all(|ring| {
        let next = ring.edges().iter().cycle().skip(1);
        ring.edges().iter().zip(next).all(|(edge, next)| {
            edge.end() == next.start() || edge.is_endless() && next.is_endless()
        })
    })
}

properties!(
    fn a_terrain_agrees_with_the_same_shape(
        #[strategy(area())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(setting())] setting: _,
        #[strategy(line())] line: _,
        #[strategy(spot(6.0))] point: _,
    ) {
        let (terrain, shape) = dug::<T>(&setting, &ground, &edits);
        let ray = setting.ray::<T>(line);
        let placed = pair::<T>(setting.point(point));
        let anywhere = pair::<T>(Vector::from(point) + Vector::from(setting.shift));
        for (point, is_tie_meant) in [(placed, setting.is_whole), (anywhere, false)] {
            if is_tie_meant || is_clear_of(&shape, point) {
                prop_assert_eq!(terrain.contains(point), shape.contains(point), "at {:?}", point);
            }
        }
        prop_assume!(is_clear_of(&shape, ray.origin()));
        prop_assume!(!setting.grazes(&shape, ray) && !setting.grazes(&terrain, ray));
        let ours = extents(&terrain, ray);
        let theirs = extents(&shape, ray);
        prop_assert!(agree::<T>(&ours, &theirs), "{ours:?} {theirs:?}");
        let brief =
            |hit: Option<Hit<(), T>>| hit.map(|hit| [wide(hit.distance), f64::from(hit.inside)]);
        prop_assert!(agree::<T>(
            brief(terrain.cast(ray)).as_slice(),
            brief(shape.cast(ray)).as_slice()
        ));
    }

    fn loops_close_and_hold_the_right_points(
        #[strategy(area())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(spot(6.0))] point: _,
    ) {
        let (terrain, shape) = dug::<T>(&setting, &ground, &edits);
        let boundary = terrain.boundary();
        let point = pair::<T>(Vector::from(point) + Vector::from(setting.shift));
        prop_assert!(closes(&boundary));
        // If all that is left is a sliver that rounding has turned inside out, it has no island to be listed in.
        let listed: usize = boundary.loops().map(|ring| ring.edges().len()).sum();
        let is_sliver = setting.jitter > 0.0 && listed == 0 && terrain.edge_count() == 2;
        prop_assert!(listed == terrain.edge_count() || is_sliver, "{listed}");
        // An island that was given another's hole would most likely have less than no area.
        prop_assert!(
            boundary.islands().iter().all(|island| wide(island.area()) >= -area_slack::<T>())
        );
        prop_assume!(is_clear_of(&shape, point));
        let holders =
            boundary.islands().iter().filter(|&island| Shape::from(island).contains(point)).count();
        prop_assert_eq!(holders, usize::from(shape.contains(point)));
    }

    fn loops_do_not_cross(
        #[strategy(bounded())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(any_setting())] setting: _,
    ) {
        let boundary = dug::<T>(&setting, &ground, &edits).0.boundary();
        // Chords that cross by more than they stray from their arcs show arcs that cross.
        let error = 1e-3;
        let rings: Vec<_> = boundary.loops().map(|ring| ring.polyline(real(error))).collect();
        let chords: Vec<_> = rings
            .iter()
            .flat_map(|ring| (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]))
            .collect();
        let depth = |[a, b]: [Vector; 2], ends: [Vector; 2]| {
            ends.map(|end| (b - a).normalize().perp(&(end - a)).abs())
                .into_iter()
                .fold(f64::MAX, f64::min)
        };
        for (at, &first) in chords.iter().enumerate() {
            for &second in chords[..at].iter().filter(|second| {
                (second[0] - first[0]).norm()
                    <= (second[1] - second[0]).norm() + (first[1] - first[0]).norm()
            }) {
                if segment_intersection(first, second) != SegmentIntersection::None {
                    let first = first.map(vector);
                    let second = second.map(vector);
                    prop_assert!(
                        !(depth(first, second) > 2.0 * error && depth(second, first) > 2.0 * error),
                        "{first:?} {second:?}"
                    );
                }
            }
        }
    }

    fn areas_of_union_and_intersection_add_up(
        #[strategy(bounded())] a: _,
        #[strategy(bounded())] b: _,
        #[strategy(any_setting())] setting: _,
    ) {
        let a = setting.shape::<T>(&a);
        let b = setting.shape::<T>(&b);
        let both = area_of(&a & &b);
        let either = area_of(&a | &b);
        prop_assert!(
            (both + either - area_of(a.clone()) - area_of(b.clone())).abs() <= area_slack::<T>()
        );
        // In general position, a corner may poke in by far more than the tolerance, and yet share no area to speak of.
        let pokes = || a.contact_with(&b, 0.0).is_some_and(|contact| contact.distance > -1e-2);
        if setting.jitter == 0.0 && both >= 1e-2 {
            prop_assert!(a.overlaps(&b));
        } else if setting.jitter == 0.0 && both < 1e-9 {
            prop_assert!(!a.overlaps(&b) || !setting.is_whole && pokes());
        }
    }

    fn triangles_add_up_to_the_area(
        #[strategy(bounded())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(any_setting())] setting: _,
    ) {
        let terrain = dug::<T>(&setting, &ground, &edits).0.with_chunk_size(2.0).unwrap();
        let boundary = terrain.boundary();
        let error = 1e-3;
        let slack = error * wide(boundary.perimeter()) + area_slack::<T>();
        let whole = mesh_area(&boundary.triangles(real(error)).unwrap());
        let chunked: f64 =
            terrain.chunks().map(|chunk| mesh_area(&terrain.triangles(chunk, real(error)))).sum();
        prop_assert!((whole - wide(boundary.area())).abs() <= slack, "{whole} {}", boundary.area());
        prop_assert!(
            (chunked - wide(boundary.area())).abs() <= slack,
            "{chunked} {}",
            boundary.area()
        );
    }

    fn chunks_meet_without_cracks(
        #[strategy(bounded())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(general())] setting: _,
    ) {
        let terrain = dug::<T>(&setting, &ground, &edits).0.with_chunk_size(2.0).unwrap();
        // A side on a chunk's border that only one triangle has must be on the terrain's boundary.
        let mut sides = BTreeMap::new();
        for chunk in terrain.chunks() {
            for corners in terrain.triangles(chunk, 0.01).iter() {
                for [from, to] in
                    [[0, 1], [1, 2], [2, 0]].map(|side| side.map(|at| vector(corners[at])))
                {
                    let bits =
                        |point: Vector| point.map(|value| (value * 1e9).round() as i64).data.0;
                    if sides.remove(&(bits(to), bits(from))).is_none() {
                        sides.insert((bits(from), bits(to)), (from + to) / 2.0);
                    }
                }
            }
        }
        for middle in sides.into_values().filter(|middle| {
            middle.iter().any(|value| (value / 2.0 - (value / 2.0).round()).abs() < 1e-9)
        }) {
            prop_assert!(
                terrain.nearest(pair::<T>(middle)).unwrap().distance.abs() <= 0.0101,
                "a crack at {middle:?}"
            );
        }
    }

    fn an_edit_twice_is_the_edit_once(
        #[strategy(area())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(bounded())] brush: _,
        #[strategy(setting())] setting: _,
        #[strategy(any::<bool>())] is_fill: _,
    ) {
        let mut terrain = dug::<T>(&setting, &ground, &edits).0;
        let brush = setting.shape::<T>(&brush);
        let edit = |terrain: &mut Terrain<T>| {
            if is_fill { terrain.fill(&brush) } else { terrain.carve(&brush) }.unwrap()
        };
        edit(&mut terrain);
        let once = terrain.boundary();
        // It may only cut an edge where another edge or a tangent of the brush touches it, which a clean cut need not
        // look for, or close the tip of a cusp that is thinner than the tolerance.
        let is_empty = edit(&mut terrain).is_empty();
        let twice = terrain.boundary();
        prop_assert_eq!(is_empty, twice == once);
        let [old_corners, new_corners] = [&once, &twice].map(corners);
        prop_assert!(new_corners.is_superset(&old_corners));
        for corner in new_corners.difference(&old_corners) {
            let corner = Vector::from(corner.map(f64::from_bits));
            let is_near = |edge: &&Edge<T>| {
                (vector(edge.nearest_point(pair::<T>(corner))) - corner).norm() <= tol::<T>(SIZE)
            };
            let ours: Vec<_> = once.edges().filter(is_near).collect();
            let are_tangent = |p: &Edge<T>, q: &Edge<T>| {
                let [first, second] = [p, q].map(|edge| vector(edge.normal_at(pair::<T>(corner))));
                let radii = [p, q].map(|edge| edge.arc().map(|arc| arc.radius));
                first.perp(&second).abs() <= slack::<T>() && radii[0] != radii[1]
            };
            let outline = brush.boundary().unwrap();
            let mut theirs = outline.edges().filter(is_near);
            let is_tangent = theirs.any(|edge| ours.iter().any(|ours| are_tangent(ours, edge)));
            prop_assert!(ours.len() >= 2 || is_tangent, "{corner:?}");
        }
        let [before, after] = [&once, &twice].map(|boundary| wide(boundary.area()));
        prop_assert!(before == after || (after - before).abs() <= area_slack::<T>());
        prop_assert!(edit(&mut terrain).is_empty());
    }

    fn an_edit_changes_only_the_chunks_that_it_names(
        #[strategy(bounded())] ground: _,
        #[strategy(edits())] edits: _,
        #[strategy(solid())] brush: _,
        #[strategy(setting())] setting: _,
    ) {
        let before = dug::<T>(&setting, &ground, &edits).0.with_chunk_size(1.5).unwrap();
        let mut after = before.clone();
        let changed: Vec<_> = after.carve(setting.shape::<T>(&brush)).unwrap().chunks().collect();
        for chunk in before.chunks().filter(|chunk| !changed.contains(chunk)) {
            // Not by triangles: a circle that has lost a vertex elsewhere gets other chords.
            let square = Rect::from_corners(
                before.chunk_bounds(chunk).min(),
                before.chunk_bounds(chunk).max(),
            )
            .unwrap();
            let [old, new] = [&before, &after].map(|terrain| area_of(square & terrain));
            prop_assert!((old - new).abs() <= area_slack::<T>(), "{chunk:?}");
        }
    }
);

/// Cases that long runs of the properties have found. The digits of a centre pick its jitter.
mod found {
    use super::*;
    use Recipe::{Capsule, Circle, HalfPlane, Rect, Star};

    fn union<const N: usize>(parts: [Recipe; N]) -> Recipe {
        parts.into_iter().reduce(|a, b| Recipe::Union(a.into(), b.into())).unwrap()
    }

    fn minus(a: Recipe, b: Recipe) -> Recipe {
        Recipe::Difference(a.into(), b.into())
    }

    fn both(a: Recipe, b: Recipe) -> Recipe {
        Recipe::Intersection(a.into(), b.into())
    }

    fn holders(terrain: &Terrain<f64>, point: [f64; 2]) -> usize {
        terrain.islands().iter().filter(|&island| Shape::from(island).contains(point)).count()
    }

    fn assert_covered(boundary: &Boundary<f64>) {
        let area = mesh_area(&boundary.triangles(1e-3).unwrap());
        assert!((area - boundary.area()).abs() <= 1e-3 * boundary.perimeter(), "{area}");
    }

    const DISC: Recipe = Circle([0.0; 2], 1.0);
    const GENERAL: Setting = Setting { is_whole: false, angle: 0.0, shift: [0.0; 2], jitter: 0.0 };
    const WHOLE: Setting = Setting { is_whole: true, ..GENERAL };

    #[test]
    fn a_sliver_that_touches_the_tip_of_its_cave_is_not_given_the_cave() {
        let everything = union([DISC, Recipe::Complement(DISC.into())]);
        let first = both(
            Circle([1.6184516051318198, 1.3347792096400757], 2.0),
            Rect([0.0, 0.17801667290554393], [2.0, 3.0], 0.0),
        );
        let second = both(
            union([DISC, Rect([0.0, 1.5467213632056394], [3.0, 1.0], 0.0)]),
            minus(
                Rect([-0.9955951564651239, -0.26060900638618634], [3.0, 3.0], 0.0),
                Circle([2.1146195063487703, 1.2928760391171095], 2.0),
            ),
        );
        let setting = Setting { jitter: 0.9244189665856337, ..WHOLE };
        let terrain = dug::<f64>(&setting, &everything, &[(first, false), (second, false)]).0;
        assert_eq!([[0.0, 0.0], [9.0, 9.0]].map(|point| holders(&terrain, point)), [0, 1]);
    }

    #[test]
    fn an_endless_sliver_that_is_inside_out_holds_nothing() {
        let sliver = minus(
            HalfPlane([-1.8119748316001583, 0.0], [0.0; 2]),
            HalfPlane([-1.9709327913816939, 0.19745313830455163], [0.0; 2]),
        );
        let edits = [
            (Circle([0.0, -1.8778688891639472], 3.0), false),
            (Rect([0.25467389447625705, 0.5286078170211965], [2.0, 1.0], 0.0), false),
        ];
        let setting = Setting { angle: -3.4033920413889427, jitter: 1.651893748799593, ..WHOLE };
        assert_eq!(holders(&dug::<f64>(&setting, &sliver, &edits).0, [0.0; 2]), 0);
    }

    /// Half-planes that are nearly parallel meet far outside their own coordinates.
    #[test]
    fn a_span_starts_at_a_side_that_is_far_behind_the_ray() {
        let first = HalfPlane([-2.0257375, -0.4891257], [-0.3990934, -0.2196046]);
        let second = HalfPlane([1.6059849, 1.6974335], [1.1473325, 0.7660306]);
        let star = Star([0.0; 2], [0.6, 2.931, 1.761, 0.6, 0.6, 0.6, 0.6, 0.6]);
        let bump = Rect([1.4175891, 0.0], [0.6, 1.45922], 0.0);
        let ground = both(minus(first, star), union([bump, second]));
        let edits = [(Capsule([-1.1526506, 0.0], [-1.7254859, 2.1193139], 0.6), false)];
        let (terrain, shape) = dug::<f64>(&GENERAL, &ground, &edits);
        let ray = GENERAL.ray(([-4.1177225, 4.8390748], [1.1579379, -2.0825152]));
        assert!((extents(&terrain, ray)[0][0] + 37.166).abs() < 1e-3);
        assert!(agree::<f64>(&extents(&terrain, ray), &extents(&shape, ray)));
    }

    /// The box's side passes the corner of four chunks by about a tolerance, and two of them reach further out.
    #[test]
    fn chunks_agree_on_an_edge_that_grazes_their_corner() {
        let slab = Rect(
            [-0.3675379014998387, 0.6704365641091095],
            [3.093327588990603, 2.183783577308833],
            -0.5307941736364942,
        );
        let terrain = dug::<f32>(&GENERAL, &slab, &[]).0.with_chunk_size(2.0).unwrap();
        let [below, above] = [1, 2].map(|y| {
            let mesh = terrain.triangles(carve2d::Chunk { x: -1, y }, 0.01);
            let on_side = mesh.vertices.iter().filter(|vertex| vertex.y == 4.0);
            on_side.map(|vertex| vertex.x.to_bits()).collect::<BTreeSet<_>>()
        });
        assert!(below == above && below.len() == 2, "{below:?} {above:?}");
    }

    /// The circle's extreme along the sweep's first axis is within a tolerance of the box's side.
    #[test]
    fn a_cusp_keeps_its_tip() {
        let shift = [0.0, 8.415786538939885];
        let setting = Setting { angle: 1.991587880884439, shift, ..WHOLE };
        let edits = [(Circle([0.0; 2], 3.0), false)];
        let terrain = dug::<f32>(&setting, &Rect([1.0; 2], [2.0, 1.0], 0.0), &edits).0;
        let tip = terrain.nearest(pair::<f32>(setting.point([3.0, 0.0]))).unwrap();
        assert!(tip.distance.abs() < 1e-5, "{tip:?}");
    }

    /// The last circle's extreme along the sweep's first axis is five tolerances from the corner.
    #[test]
    fn a_corner_on_a_circle_stays_where_it_is() {
        let shift = [0.0, 6.709626913885774];
        let setting = Setting { angle: 1.9933243825821694, shift, ..WHOLE };
        let edits = [
            (Rect([0.0; 2], [3.0, 1.0], 0.0), false),
            (Circle([-2.0, 0.0], 3.0), true),
            (Circle([1.0, -1.0], 1.0), true),
        ];
        let ground = Star([2.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 3.0]);
        let terrain = dug::<f32>(&setting, &ground, &edits).0;
        assert_eq!(terrain.spans(setting.ray(([0.0, -1.0], [1.0, 0.0]))).count(), 1);
    }

    #[test]
    fn a_corner_that_pokes_in_overlaps_with_next_to_no_area() {
        let slab = Rect(
            [2.3939817180677347, 0.8108910636669571],
            [2.379974737961922, 2.5644758465575466],
            -2.7175720261073395,
        );
        let lens = both(
            Capsule(
                [2.083510694275161, -2.31655512987268],
                [-2.34457263688523, -1.0037432495046656],
                1.043476133163061,
            ),
            Circle([0.10074221952621708, -0.3341088886052011], 1.573638333261449),
        );
        let [a, b] = [slab, lens].map(|recipe| GENERAL.shape::<f64>(&recipe));
        assert!(a.overlaps(&b) && area_of(&a & &b) < 1e-9);
    }

    #[test]
    fn a_crack_that_reaches_the_side_of_its_island_is_listed() {
        let bar = Rect([1.424115858, -0.030715702], [3.0, 1.0], 0.0);
        let edits = [
            (Rect([1.523835899, 0.0], [3.0, 1.0], 0.0), true),
            (Star([0.911973244, 0.0], [3.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]), true),
            (union([DISC, minus(Rect([0.866723468, 1.702878458], [3.0, 2.0], 0.0), bar)]), false),
        ];
        let setting = Setting { is_whole: true, angle: 0.0, shift: [0.0; 2], jitter: 1.18255729 };
        let terrain = dug::<f32>(&setting, &Rect([0.0; 2], [1.0; 2], 0.0), &edits).0;
        assert_eq!(terrain.boundary().edges().count(), terrain.edge_count());
    }

    #[test]
    fn pieces_that_miss_by_under_a_tolerance_have_a_boundary() {
        let bar = Rect([0.15051348774374942, -1.450769819516572], [2.0, 1.0], 0.0);
        let first = union([
            minus(bar, Circle([0.8108620060787703, -1.0620159404582643], 1.0)),
            Capsule([-1.2582509232914123, -1.4712683819266148], [0.0, 2.0], 1.0),
        ]);
        let second = minus(
            union([
                Rect([1.1440815242630202, 0.8781826522960287], [1.0, 2.0], 0.0),
                Circle([-2.103645896274523, 0.0], 2.0),
            ]),
            union([
                Capsule([2.36251303453768, 0.4163407237661179], [0.0; 2], 1.0),
                Rect([-1.7084733446323355, 0.0], [1.0; 2], 0.0),
            ]),
        );
        let angle = -1.061943685356523;
        let shift = [0.0, 18.7534245400041];
        let setting = Setting { is_whole: true, angle, shift, jitter: 0.8890451306998742 };
        let [a, b] = [first, second].map(|recipe| setting.shape::<f32>(&recipe));
        let excess = area_of(&a & &b) + area_of(&a | &b) - area_of(a) - area_of(b);
        assert!(excess.abs() <= area_slack::<f32>(), "{excess}");
    }

    #[test]
    fn a_tip_that_twists_by_just_the_tolerance_is_cut() {
        let spikes =
            |center, long: [f64; 2]| Star(center, [1.0, 1.0, 1.0, 1.0, 1.0, long[0], long[1], 1.0]);
        let edits = [
            (spikes([1.165722670305543, -1.9971493706813062], [2.0, 3.0]), true),
            (Rect([-2.3387342806256592, -1.7794397124727992], [2.0, 3.0], 0.0), false),
            (spikes([2.0297749932344975, -1.7735740075822894], [3.0, 1.0]), false),
        ];
        let setting =
            Setting { is_whole: true, angle: 0.0, shift: [0.0; 2], jitter: 2.343210952578881 };
        assert_covered(&dug::<f64>(&setting, &union([DISC, DISC]), &edits).0.boundary());
    }

    #[test]
    fn a_tangle_at_one_vertex_does_not_spoil_triangles_elsewhere() {
        let star = |center, long: &[(usize, f64)]| {
            let mut reaches = [1.0; 8];
            long.iter().for_each(|&(at, reach)| reaches[at] = reach);
            Star(center, reaches)
        };
        let ground = union([
            Rect([2.1751067649578286, 1.4243797809005454], [1.0; 2], 0.0),
            Circle([0.0, 2.361986909214513], 1.0),
            DISC,
            DISC,
            star([0.0, 1.6655301125790074], &[]),
        ]);
        let lens = both(
            Capsule([1.4209674966094739, -1.03788751076588], [0.0, 1.0], 1.0),
            Rect([1.6152906651255858, -1.8007486282843417], [1.0, 2.0], 0.0),
        );
        let bites = union([
            Capsule([0.8648686179310219, -1.874923691931713], [-1.0, -3.0], 1.0),
            Circle([-1.229477674588834, 0.0], 1.0),
            Capsule([-1.9884067006872392, 0.0], [0.0; 2], 1.0),
        ]);
        let spike = star([1.503606983863339, 0.7900604294296084], &[(6, 2.0)]);
        let pair = union([Circle([1.7117518840042252, 0.0], 1.0), DISC]);
        let edits = [
            (star([0.0, -1.8079532063336325], &[(1, 2.0), (2, 3.0)]), true),
            (Circle([1.663553796561302, 2.1790587775896797], 2.0), false),
            (minus(lens, bites), true),
            (minus(pair, union([DISC, spike])), true),
        ];
        let angle = -0.14271051195984516;
        let shift = [0.0, -15.969776464038159];
        let setting = Setting { is_whole: true, angle, shift, jitter: 2.2216359712485696 };
        assert_covered(&dug::<f64>(&setting, &ground, &edits).0.boundary());
    }
}
