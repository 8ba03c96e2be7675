//! Large and deep input, on a small stack.

use carve2d::Error;
use carve2d::prelude::*;

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

fn cell(at: u32, columns: u32) -> [f32; 2] {
    [at % columns, at / columns].map(|index| 4.0 * index as f32 + 2.0)
}

#[test]
fn a_hundred_thousand_cuts_in_a_row() {
    on_a_small_stack(|| {
        let mut shape: Shape = Rect::from_corners([0.0; 2], [1600.0, 1000.0]).unwrap().into();
        for at in 0..100_000 {
            shape -= Circle::new(cell(at, 400), 1.0).unwrap();
        }
        let copy = shape.clone();
        let ray = Ray::new([-1.0, 998.0], [1.0, 0.0]);
        drop(shape);
        assert_eq!((copy.cast(ray).unwrap().distance, copy.spans(ray).len()), (1.0, 401));
        assert!(!copy.contains(cell(99_999, 400)));
        assert_eq!(copy.nearest(cell(50_000, 400)).unwrap().distance, 1.0);
    });
}

#[test]
fn a_hundred_thousand_operators_that_alternate() {
    on_a_small_stack(|| {
        let mut shape = Shape::empty();
        for at in 0..50_000 {
            shape = Circle::new(cell(at, 250), 1.5).unwrap()
                | (shape - Circle::new(cell(at.max(1) - 1, 250), 0.5).unwrap());
        }
        assert_eq!(shape.spans(Ray::new([-1.0, 6.0], [1.0, 0.0])).len(), 500);
        assert_eq!(shape.nearest(cell(7, 250)).unwrap().distance, 0.5);
    });
}

#[test]
fn a_million_bodies() {
    let scene: Scene =
        (0..1_000_000).map(|at| (Circle::new(cell(at, 1000), 1.0).unwrap(), ())).collect();
    assert_eq!(scene.cast_all(Ray::new([0.0, 3998.0], [1.0, 0.0])).len(), 2000);
}

#[test]
fn a_million_points() {
    let point = |at: u32| (f64::from(at) * std::f64::consts::TAU / 1e6).sin_cos();
    let polygon =
        Polygon::new((0..1_000_000).map(point).map(|(y, x)| [1000.0 * x, 1000.0 * y])).unwrap();
    approx::assert_abs_diff_eq!(
        polygon.cast(Ray::new([0.0; 2], [3.0, 4.0])).unwrap().distance,
        1000.0,
        epsilon = 1e-8
    );
}

#[test]
fn past_a_limit_the_error_is_quick() {
    assert!(matches!(
        Polygon::new(std::iter::repeat([0.0_f32; 2])),
        Err(Error::PastLimit { name: "number of points", .. })
    ));
    let grid = Grid::new([0.0_f32; 2], [1.0; 2]).unwrap();
    assert!(matches!(
        Terrain::from_tiles(grid, [usize::MAX; 2], |_| true),
        Err(Error::PastLimit { .. })
    ));

    let mut doubled: Shape = Circle::from_radius(1.0).unwrap().into();
    for _ in 0..200 {
        doubled = &doubled | doubled.mirrored();
    }
    assert!(
        matches!(doubled.validate(), Err(Error::PastLimit { .. })) && !doubled.contains([0.0; 2])
    );
    let mut land = Terrain::new(Rect::from_size([4.0; 2]).unwrap()).unwrap();
    let before = land.boundary();
    assert!(land.carve(&doubled).is_err() && land.boundary() == before);

    let huge = Shape::from(Circle::from_radius(1e10_f32).unwrap()).scaled(1e10).unwrap();
    assert!(matches!(huge.boundary(), Err(Error::PastLimit { name: "largest coordinate", .. })));
}
