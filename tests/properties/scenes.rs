//! A scene against a plain loop over its bodies.

use crate::real::*;
use crate::recipes::*;
use carve2d::prelude::*;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Edit {
    Insert(Recipe, [f64; 2], u32),
    InsertTerrain(Recipe, [f64; 2]),
    Remove(usize),
    Move(usize, [f64; 2], f64),
    Shift(usize, [f64; 2]),
    /// Moves every so many bodies at once, by a step that grows with the body's number.
    ShiftMany(usize, [f64; 2]),
    Reshape(usize, Recipe),
    Carve(usize, Recipe),
}

fn edit() -> impl Strategy<Value = Edit> {
    let long = (spot(3.0), spot(60.0)).prop_map(|(a, by)| Recipe::Segment(a, by));
    let centered = (0.6..3.4).prop_map(|radius| Recipe::Circle([0.0; 2], radius));
    let body =
        prop_oneof![6 => solid(), 2 => centered, 3 => wall(), 1 => long, 1 => bounded()].boxed();
    prop_oneof![
        8 => (body.clone(), spot(25.0), 1..4_u32).prop_map(|(recipe, at, layers)| Edit::Insert(recipe, at, layers)),
        1 => (bounded(), spot(25.0)).prop_map(|(recipe, at)| Edit::InsertTerrain(recipe, at)),
        3 => any::<usize>().prop_map(Edit::Remove),
        4 => (any::<usize>(), spot(25.0), -3.0..3.0).prop_map(|(which, at, angle)| Edit::Move(which, at, angle)),
        2 => (any::<usize>(), spot(25.0)).prop_map(|(which, at)| Edit::Shift(which, at)),
        2 => (1..6_usize, spot(0.5)).prop_map(|(every, by)| Edit::ShiftMany(every, by)),
        1 => (any::<usize>(), body).prop_map(|(which, recipe)| Edit::Reshape(which, recipe)),
        2 => (any::<usize>(), solid()).prop_map(|(which, recipe)| Edit::Carve(which, recipe)),
    ]
}

properties!(
    fn a_scene_agrees_with_a_loop_over_its_bodies(
        #[strategy(prop::collection::vec(edit(), 1..120))] edits: _,
        #[strategy(general())] setting: _,
        #[strategy(prop::collection::vec((spot(25.0), spot(2.0)), 4))] lines: _,
        #[strategy(1..4_u32)] mask: _,
    ) {
        let mut scene = Scene::<usize, T>::new();
        let mut bodies = Vec::<(BodyId, Shape<T>, Pose<T>, u32)>::new();
        let mut gone = Vec::new();
        for (number, edit) in edits.iter().enumerate() {
            let count = bodies.len();
            match edit {
                Edit::Insert(recipe, at, layers) => {
                    let shape = setting.shape::<T>(recipe);
                    let pose = Pose::at(pair::<T>(*at)).unwrap();
                    bodies.push((
                        scene
                            .insert(Body::new(&shape).with_pose(pose).with_layers(*layers), number),
                        shape,
                        pose,
                        *layers,
                    ));
                }
                Edit::InsertTerrain(recipe, at) => {
                    let shape = setting.shape::<T>(recipe);
                    let pose = Pose::at(pair::<T>(*at)).unwrap().mirrored();
                    bodies.push((
                        scene.insert(
                            Body::new(Terrain::new(&shape).unwrap()).with_pose(pose),
                            number,
                        ),
                        shape,
                        pose,
                        1,
                    ));
                }
                _ if count == 0 => {}
                Edit::Remove(which) => {
                    gone.push(bodies.swap_remove(which % count).0);
                    prop_assert!(scene.remove(gone[gone.len() - 1]).is_some());
                }
                Edit::Move(which, at, angle) => {
                    let (id, _, pose, _) = &mut bodies[which % count];
                    *pose = pose
                        .with_position(pair::<T>(*at))
                        .unwrap()
                        .with_angle(real(*angle))
                        .unwrap();
                    scene.set_pose(*id, *pose).unwrap();
                }
                Edit::Shift(which, at) => {
                    let (id, _, pose, _) = &mut bodies[which % count];
                    *pose = pose.with_position(pair::<T>(*at)).unwrap();
                    scene.set_position(*id, pose.position()).unwrap();
                }
                Edit::ShiftMany(every, by) => {
                    let moves = bodies.iter_mut().enumerate().step_by(*every).map(
                        |(at, (id, _, pose, _))| {
                            *pose = pose
                                .with_position(pair::<T>(
                                    vector(pose.position()) + Vector::from(*by) * (at % 7) as f64,
                                ))
                                .unwrap();
                            (*id, pose.position())
                        },
                    );
                    scene.set_positions(moves).unwrap();
                }
                Edit::Reshape(which, recipe) => {
                    let (id, shape, ..) = &mut bodies[which % count];
                    *shape = setting.shape(recipe);
                    scene.set_shape(*id, &*shape).unwrap();
                }
                Edit::Carve(which, recipe) => {
                    let (id, shape, pose, _) = &mut bodies[which % count];
                    let cutter = setting.shape::<T>(recipe);
                    let carved = scene.carve(*id, cutter.placed(*pose));
                    prop_assert_eq!(carved.is_ok(), scene.terrain(*id).is_some());
                    if carved.is_ok() {
                        *shape -= cutter;
                    }
                }
            }
        }
        prop_assert_eq!(scene.len(), bodies.len());
        prop_assert!(gone.iter().all(|&id| scene.get(id).is_none()));

        bodies.sort_by_key(|body| body.0);
        let shown: Vec<_> = bodies
            .iter()
            .filter(|body| body.3 & mask != 0)
            .map(|(id, shape, pose, _)| (*id, shape.placed(*pose)))
            .collect();
        let view = scene.layers(mask);
        let ids = |test: &dyn Fn(&Shape<T>) -> bool| {
            shown.iter().filter(|body| test(&body.1)).map(|body| body.0).collect::<Vec<_>>()
        };
        type Found = Option<Hit<(), T>>;
        let least = |query: &dyn Fn(&Shape<T>) -> Found| {
            shown
                .iter()
                .filter_map(|body| query(&body.1))
                .map(|hit| [wide(hit.distance); 2])
                .min_by(|a, b| a[0].total_cmp(&b[0]))
        };
        let same = |ours: Option<Hit<BodyId, T>>, plain: Option<[f64; 2]>| {
            agree::<T>(ours.map(|hit| [wide(hit.distance); 2]).as_slice(), plain.as_slice())
        };
        let ball = Mover::from(Circle::from_radius(0.5).unwrap());
        for line in lines {
            let ray = setting.ray::<T>(line).within(30.0);
            let start = ray.origin();
            let end = ray.at(9.0);
            let by = ray.direction() * 30.0;
            let rect = Rect::from_corners(start, end).unwrap();
            // A body and the same shape in its place have different tolerances.
            let is_grazed = |shape: &Shape<T>| {
                let margin = 16.0 * tol::<T>(SIZE);
                let [thin, thick] = [0.5 - margin, 0.5 + margin].map(|radius| {
                    let ball = Mover::from(Circle::from_radius(real::<T>(radius)).unwrap());
                    shape.sweep(ball.path(start, by)).map(|hit| [wide(hit.distance); 2])
                });
                let touch = shape.contact_with(&rect, real(margin));
                setting.grazes(shape, ray)
                    || [start, end, ray.at(30.0)]
                        .into_iter()
                        .any(|point| !is_clear_of(shape, point))
                    || !agree::<T>(thin.as_slice(), thick.as_slice())
                    || touch.is_some_and(|contact| wide(contact.distance) > -margin)
            };
            if shown.iter().any(|body| is_grazed(&body.1)) {
                continue;
            }
            prop_assert!(same(view.cast(ray), least(&|shape| shape.cast(ray))));
            let fan = (0..20).map(|step| {
                setting
                    .ray::<T>((
                        line.0,
                        turned(line.1.into(), 0.003 * f64::from(step * step)).into(),
                    ))
                    .within(real(40.0 - f64::from(step)))
            });
            let rays = fan.chain([ray]).collect::<Vec<_>>();
            let mut hits = vec![None];
            view.cast_batch(rays.iter().copied(), &mut hits);
            prop_assert_eq!(hits, rays.iter().map(|&ray| view.cast(ray)).collect::<Vec<_>>());
            prop_assert!(same(view.nearest(start), least(&|shape| shape.nearest(start))));
            prop_assert!(same(
                view.sweep(ball.path(start, by)),
                least(&|shape| shape.sweep(ball.path(start, by)))
            ));
            prop_assert_eq!(
                view.cast_all(ray).len(),
                shown.iter().map(|body| body.1.cast_all(ray).len()).sum::<usize>()
            );
            prop_assert_eq!(
                view.spans(ray).len(),
                shown.iter().map(|body| body.1.spans(ray).len()).sum::<usize>()
            );
            prop_assert!(view.cast_all(ray).is_sorted_by_key(|hit| hit.distance));
            prop_assert_eq!(
                view.is_clear(start, end),
                ids(&|shape| !shape.is_clear(start, end)).is_empty()
            );
            prop_assert_eq!(view.bodies_at(start), ids(&|shape| shape.contains(start)));
            prop_assert_eq!(view.bodies_overlapping(rect), ids(&|shape| shape.overlaps(rect)));
            // A touch counts here, so it also finds what only a slightly larger box overlaps.
            let found = view.bodies_in(Bounds::from_corners(start, end).unwrap());
            let larger =
                Rect::from_half_size(rect.half_size().add_scalar(real(4.0 * tol::<T>(100.0))))
                    .unwrap()
                    .with_center(rect.center())
                    .unwrap();
            let overlapped = ids(&|shape| shape.overlaps(rect));
            let touched = ids(&|shape| shape.overlaps(larger));
            prop_assert!(
                overlapped.iter().all(|id| found.contains(id))
                    && found.iter().all(|id| touched.contains(id))
                    && found.is_sorted()
            );
        }
    }
);
