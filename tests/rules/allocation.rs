//! What allocates, and how much is kept.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use crate::common::Rng;
use carve2d::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// This thread's calls to allocate, and its live bytes.
    static COUNTS: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it only counts, and leaves the work to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNTS.set((COUNTS.get().0 + 1, COUNTS.get().1 + layout.size() as isize));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        COUNTS.set((COUNTS.get().0, COUNTS.get().1 - layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// On halves, so that many rays run along edges and through corners.
fn point(rng: &mut Rng) -> [f32; 2] {
    [0; 2].map(|_| rng.below(40) as f32 / 2.0)
}

fn piece(rng: &mut Rng) -> Shape {
    let [x, y] = point(rng);
    match rng.below(5) {
        0 => Circle::new([x, y], 2.0).unwrap().into(),
        1 => Rect::new([x, y], [3.0, 2.0]).unwrap().into(),
        2 => Segment::new([x, y], [x + 3.0, y]).unwrap().into(),
        3 => Capsule::new([x, y], [x, y + 2.0], 1.0).unwrap().into(),
        _ => Polygon::new([[x, y], [x + 3.0, y], [x + 1.0, y + 1.0], [x, y + 3.0]]).unwrap().into(),
    }
}

fn assert_rays_do_not_allocate(geometry: &impl Geometry) {
    let mut rng = Rng(1);
    let before = COUNTS.get().0;
    for _ in 0..3000 {
        let from = point(&mut rng);
        let to = point(&mut rng);
        std::hint::black_box((
            geometry.cast(Ray::between(from, to)),
            geometry.is_clear(from, to),
            geometry.contains(from),
        ));
    }
    assert_eq!(COUNTS.get().0, before);
}

#[test]
fn rays_and_points_do_not_allocate() {
    let mut rng = Rng(2);
    for _ in 0..10 {
        assert_rays_do_not_allocate(&piece(&mut rng));
    }
    let mut tree = piece(&mut rng);
    for number in 1..32 {
        let part = piece(&mut rng).tagged(number).moved([0.5, 0.0]).unwrap();
        tree = if number % 3 == 0 { tree - part } else { tree | part };
    }
    assert_rays_do_not_allocate(&tree);
    let scene: Scene = (0..200).map(|_| (piece(&mut rng), ())).chain([(tree, ())]).collect();
    assert_rays_do_not_allocate(&scene);
    assert_rays_do_not_allocate(&scene.layers(1).except(scene.iter().next().unwrap().0));
}

#[test]
fn rays_along_a_row_of_seams_do_not_allocate() {
    let tile = |at: u8| Rect::new([f32::from(at) + 0.5, 0.5], [1.0; 2]).unwrap();
    let row = Shape::union((0..24).map(tile));
    let before = COUNTS.get().0;
    assert_eq!(row.cast(Ray::new([0.5, 0.5], [1.0, 0.0])).unwrap().distance, 23.5);
    assert!(!row.is_clear([-1.0, 1.0], [40.0, 1.0]));
    assert_eq!(COUNTS.get().0, before);
}

#[test]
fn moves_with_few_contacts_do_not_allocate() {
    let room = Terrain::new(
        Rect::from_size([100.0, 100.0]).unwrap().with_angle(0.3).unwrap().complement(),
    )
    .unwrap();
    let mut scene: Scene = [(room, ())].into_iter().collect();
    scene.insert(Circle::new([20.0, 20.0], 9.0).unwrap(), ());
    for mover in [
        Mover::from(Circle::from_radius(2.0).unwrap()),
        Rect::from_size([3.0, 4.0]).unwrap().into(),
    ] {
        let mut position = [0.0; 2];
        let mut velocity = [9.0, 4.0];
        let mut contacts = 0;
        let before = COUNTS.get().0;
        for frame in 0..3000 {
            let moved = scene.bounce(
                &mover,
                position,
                [velocity[0], velocity[1] - 0.1],
                0.5,
                if frame < 2000 { 1.0 } else { 0.0 },
            );
            (position, velocity, contacts) =
                (moved.position.to(), moved.velocity.to(), contacts + moved.contacts().len());
        }
        assert!(contacts > 300);
        assert_eq!(COUNTS.get().0, before);
    }
}

#[test]
fn warm_pairs_touches_and_lists_of_bodies_do_not_allocate() {
    let mut rng = Rng(4);
    let scatter = |rng: &mut Rng| point(rng).map(|it| 5.0 * it);
    let mut scene: Scene = (0..900)
        .map(|_| (Body::new(piece(&mut rng)).with_position(scatter(&mut rng)).unwrap(), ()))
        .collect();
    let ids: Vec<_> = scene.iter().map(|(id, ())| id).collect();
    let mut pairs = carve2d::Pairs::new();
    let mut touches = carve2d::Touches::new();
    let mut bodies = Vec::new();
    let all = Bounds::from_corners([0.0; 2], [99.0; 2]).unwrap();
    let disc = Circle::new([50.0; 2], 40.0).unwrap();
    // The buffers grow with all of the bodies, and are then enough for two thirds of them.
    for is_warm in [false, true] {
        ids[600..].iter().filter(|_| is_warm).for_each(|&id| scene.remove(id).unwrap());
        let mut rng = Rng(5);
        for count in [600, 3, 600, 40] {
            scene.set_positions(ids[..count].iter().map(|&id| (id, scatter(&mut rng)))).unwrap();
            let before = COUNTS.get().0;
            assert!(pairs.update(&scene).len() > 100 && !touches.update(&scene).is_empty());
            scene.bodies_at_into([50.0; 2], &mut bodies);
            scene.bodies_in_into(all, &mut bodies);
            scene.bodies_overlapping_into(disc, &mut bodies);
            assert!(bodies.len() > 256);
            assert!(!is_warm || COUNTS.get().0 == before);
        }
    }
}

/// A clone has no spare capacity.
fn bytes_of<Value: Clone>(value: &Value) -> usize {
    let before = COUNTS.get().1;
    let _clone = value.clone();
    (COUNTS.get().1 - before) as usize
}

#[test]
fn a_body_and_an_edge_take_at_most_200_bytes() {
    let mut rng = Rng(3);
    let mut scene = Scene::<()>::new();
    let mut land: Terrain =
        Terrain::new(Rect::from_corners([0.0; 2], [1000.0; 2]).unwrap()).unwrap();
    for count in 1..=12_000 {
        let circle =
            Circle::new([0; 2].map(|_| rng.range(0.0, 1000.0) as f32), rng.range(2.0, 8.0) as f32)
                .unwrap();
        scene.insert(circle, ());
        land.carve(circle).unwrap();
        // A small index is tidied less often, since its bytes matter less than its time.
        if count >= 5000 && count % 100 == 0 {
            assert!(
                bytes_of(&scene) <= 200 * scene.len(),
                "{} for {count} bodies",
                bytes_of(&scene) / count
            );
            assert!(
                bytes_of(&land) <= 200 * land.edge_count(),
                "{} after {count} craters",
                bytes_of(&land) / land.edge_count()
            );
        }
    }
}

#[test]
fn a_terrain_gives_its_memory_back() {
    let mut rng = Rng(4);
    let before = COUNTS.get().1;
    let mut land: Terrain = Terrain::default();
    for _ in 0..5000 {
        land.fill(Circle::new([0; 2].map(|_| rng.range(0.0, 1000.0) as f32), 4.0).unwrap())
            .unwrap();
    }
    land.carve(Rect::from_corners([-9.0, 20.0], [1009.0; 2]).unwrap()).unwrap();
    assert!((COUNTS.get().1 - before) as usize <= 2 * 200 * land.edge_count());
}
