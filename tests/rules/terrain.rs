//! Tags, islands, tile maps and masks.

use crate::common::Rng;
use approx::assert_relative_eq;
use carve2d::nalgebra::Point2;
use carve2d::prelude::*;

both_scalars!(
    fn rect(a: [T; 2], b: [T; 2]) -> Rect<T> {
        Rect::from_corners(a, b).unwrap()
    }

    #[test]
    fn edges_keep_their_tags_and_merge_when_they_can() {
        let mut land = Terrain::new(rect([0.0, -9.0], [40.0, 0.0]).tagged(1)).unwrap();
        let crater = Circle::new([20.0, 0.0], 3.0).unwrap();
        let tag =
            |land: &Terrain<T>, x: T| land.cast(Ray::new([x, 9.0], [0.0, -1.0])).unwrap().tag.0;
        land.carve(crater.tagged(2)).unwrap();
        assert_eq!((tag(&land, 20.0), tag(&land, 10.0), land.edge_count()), (2, 1, 6));
        land.fill((crater & rect([0.0, -9.0], [40.0, 0.0])).tagged(3)).unwrap();
        assert_eq!((tag(&land, 20.0), land.edge_count()), (3, 6));
        land.carve(crater).unwrap();
        land.fill(rect([10.0, -5.0], [30.0, 0.0]).tagged(1)).unwrap();
        assert_eq!(land.edge_count(), 4);
    }

    #[test]
    fn an_island_is_measured_and_taken_out() {
        let mut land = Terrain::new(rect([0.0, 0.0], [10.0, 4.0])).unwrap();
        land.carve(rect([6.0, -1.0], [8.0, 5.0]) | rect([1.0, 1.0], [3.0, 3.0])).unwrap();
        let islands = land.islands();
        assert_eq!(
            islands
                .iter()
                .map(|it| (it.area(), it.perimeter(), it.holes().len()))
                .collect::<Vec<_>>(),
            [(20.0, 28.0, 1), (8.0, 12.0, 0)]
        );
        assert_relative_eq!(islands[0].centroid().unwrap(), Point2::new(3.2, 2.0));
        let piece = Shape::from(&islands[1]);
        let change = land.remove_island(&islands[1]).unwrap();
        assert!(
            piece.contains([9.0, 2.0]) && !land.contains([9.0, 2.0]) && land.islands().len() == 1
        );
        assert_eq!(change.bounds(), Bounds::from_corners([8.0, 0.0], [10.0, 4.0]).ok());
    }

    #[test]
    fn arcs_count_in_the_centroid() {
        let half = Circle::<T>::new([5.0, 0.0], 3.0).unwrap()
            & HalfPlane::new([0.0; 2], [0.0, -1.0]).unwrap();
        assert_relative_eq!(
            half.boundary().unwrap().centroid().unwrap(),
            Point2::new(5.0, 4.0 / std::f64::consts::PI as T),
            max_relative = 8.0 * T::EPSILON
        );
    }

    #[test]
    fn endless_solids_have_islands_and_holes() {
        let strip = HalfPlane::<T>::new([0.0, 2.0], [0.0, 1.0]).unwrap()
            & HalfPlane::new([0.0, -2.0], [0.0, -1.0]).unwrap();
        let holes = |shape: Shape<T>| {
            shape
                .boundary()
                .unwrap()
                .islands()
                .iter()
                .map(|island| island.holes().len())
                .collect::<Vec<_>>()
        };
        assert_eq!(holes(&strip - Circle::from_radius(1.0).unwrap()), [1]);
        assert_eq!(holes(&strip - Circle::from_radius(3.0).unwrap()), [0, 0]);
        assert_eq!(holes(!&strip - Circle::new([0.0, 9.0], 1.0).unwrap()).iter().sum::<usize>(), 1);
        assert_eq!(holes(Circle::from_radius(1.0).unwrap().complement()), [1]);
        assert_eq!(strip.boundary().unwrap().area(), T::INFINITY);
    }

    #[test]
    fn a_tile_map_is_the_same_built_at_once_or_cell_by_cell() {
        let mut rng = Rng(1);
        let grid = Grid::<T>::new([-3.3, 0.7], [1.1, 1.7]).unwrap();
        let ramp = Polygon::new([[0.0, 0.0], [1.1, 0.0], [1.1, 1.7]]).unwrap();
        let pipe = Circle::new([0.0, 1.7], 1.1).unwrap().complement();
        let kinds = [Tile::Empty, Tile::Empty, true.into(), true.into(), ramp.into(), pipe.into()];
        let tiles: Vec<Tile<T>> = (0..400).map(|_| rng.pick(&kinds)).collect();
        let whole =
            Terrain::from_tiles(grid, [20, 20], |[x, y]| tiles[20 * y + x].clone()).unwrap();
        let mut edited = Terrain::from_tiles(grid, [20, 20], |_| rng.pick(&kinds)).unwrap();
        for (at, tile) in (0..).zip(&tiles) {
            edited.set_tile(grid, [at % 20, at / 20], tile.clone()).unwrap();
        }
        assert_relative_eq!(whole.boundary().area(), edited.boundary().area(), max_relative = 1e-5);
        assert_relative_eq!(
            whole.boundary().perimeter(),
            edited.boundary().perimeter(),
            max_relative = 1e-5
        );
        for _ in 0..500 {
            let ray = Ray::new(
                [rng.range(-3.0, 18.0) as T, rng.range(1.0, 34.0) as T],
                [rng.range(-1.0, 1.0) as T, rng.range(-1.0, 1.0) as T],
            );
            if let Some([x, y]) = whole.cast(ray).map(|hit| grid.cell_hit(&hit)) {
                assert!(!matches!(tiles[(20 * y + x) as usize], Tile::Empty), "{ray:?}");
            }
        }
    }

    #[test]
    fn setting_a_tile_to_what_it_is_changes_nothing() {
        let grid = Grid::<T>::new([0.0; 2], [16.0; 2]).unwrap();
        let mut map = Terrain::from_tiles(grid, [3, 3], |[_, y]| y < 2).unwrap();
        assert!(
            map.set_tile(grid, [1, 1], true).unwrap().is_empty()
                && map.set_tile(grid, [1, 2], false).unwrap().is_empty()
        );
        assert!(!map.set_tile(grid, [1, 1], Tag(4)).unwrap().is_empty());
    }

    #[test]
    fn a_mask_is_smoothed_within_its_error() {
        let grid = Grid::<T>::new([0.0; 2], [1.0; 2]).unwrap();
        let size = [120, 90];
        let mut rng = Rng(2);
        let noise: Vec<bool> = (0..120 * 90).map(|_| rng.chance(0.5)).collect();
        let hills = |[x, y]: [usize; 2]| {
            (y as f64) < 40.0 + 20.0 * (x as f64 / 15.0).sin()
                && x.abs_diff(30).pow(2) + y.abs_diff(20).pow(2) > 150
        };
        let masks: [&dyn Fn([usize; 2]) -> bool; 2] = [&hills, &|[x, y]| noise[120 * y + x]];
        for (mask, error) in
            masks.into_iter().flat_map(|mask| [0.0, 1.0, 4.0].map(|error| (mask, error)))
        {
            let land = Terrain::from_mask(grid, size, error, mask).unwrap();
            let exact = Terrain::from_mask(grid, size, 0.0, mask).unwrap();
            for (x, y) in (0..119).flat_map(|x| (0..90).map(move |y| (x, y))) {
                let center = [x as T + 0.5, y as T + 0.5];
                assert_eq!(exact.contains(center), mask([x, y]));
                assert!(
                    land.contains(center) == mask([x, y])
                        || land.nearest(center).unwrap().distance.abs() <= error
                );
                assert!(
                    mask([x, y]) == mask([x + 1, y])
                        || land.nearest([center[0] + 0.5, center[1]]).unwrap().distance.abs()
                            <= error + carve2d::predicates::tolerance(120.0)
                );
            }
            assert_eq!(
                (land.islands().len(), land.boundary().loops().count()),
                (exact.islands().len(), exact.boundary().loops().count())
            );
        }
        assert!(Terrain::from_mask(grid, size, 1.0, hills).unwrap().edge_count() < 40);
        assert_eq!(
            Terrain::from_mask(grid, size, 1.0, |_| true).unwrap().boundary().area(),
            120.0 * 90.0
        );
    }
);
