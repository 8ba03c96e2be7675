//! Scenes whose bodies move, and ties between bodies.

use carve2d::Error;
use carve2d::prelude::*;

both_scalars!(
    #[test]
    fn bodies_that_drift_far_are_still_met_at_a_graze() {
        let shapes: [Shape<T>; 4] = [
            Circle::from_radius(0.5).unwrap().into(),
            Rect::from_size([0.5, 1.0]).unwrap().into(),
            Segment::new([-0.25, -0.5], [0.25, 0.5]).unwrap().into(),
            Capsule::new([0.0, -0.25], [0.0, 0.25], 0.25).unwrap().into(),
        ];
        // Each reaches exactly 1 above its position.
        let pose = Pose::IDENTITY.with_scale(2.0).unwrap().mirrored();
        let mut scene: Scene<(), T> =
            (0..40).map(|at| (Body::new(&shapes[at % 4]).with_pose(pose), ())).collect();
        let ids: Vec<_> = scene.iter().map(|(id, ())| id).collect();
        for frame in 0..600_u16 {
            let place = |at: u8| {
                [
                    T::from(at) * 4.0 + T::from(frame % 7) * 0.125,
                    T::from(frame) * 0.5 * T::from(at % 3) * 8.0,
                ]
            };
            (0..).zip(&ids).for_each(|(at, &id)| scene.set_position(id, place(at)).unwrap());
            for (at, &id) in (0..).zip(&ids) {
                let [x, y] = place(at);
                let top = y + 1.0 + 0.5 * carve2d::predicates::tolerance(y + 1.0);
                assert_eq!(
                    scene.cast(Ray::between([x - 1.5, top], [x + 1.5, top])).map(|hit| hit.body),
                    Some(id)
                );
            }
        }
    }

    #[test]
    fn the_nearest_body_is_the_deepest_and_then_the_first() {
        let mut scene = Scene::<u8, T>::new();
        for (number, (x, radius)) in (0..).zip([(0.5, 1.0), (0.5, 3.0), (20.0, 1.0), (10.0, 1.0)]) {
            scene.insert(Circle::new([x, 0.0], radius).unwrap(), number);
        }
        let nearest = |x: T| scene[scene.nearest([x, 0.0]).unwrap().body];
        assert_eq!([0.0, 15.0, 14.0].map(nearest), [1, 2, 3]);
    }

    #[test]
    fn a_scale_past_the_limit_is_refused() {
        let mut scene = Scene::<(), T>::new();
        let vast = Pose::IDENTITY.with_scale(1e14).unwrap();
        let large = Circle::from_radius(100.0).unwrap();
        let small = Circle::from_radius(1.0).unwrap();
        let id = scene.insert(large, ());
        assert!(matches!(scene.set_pose(id, vast), Err(Error::PastLimit { .. })));
        assert!(scene.pose(id) == Some(Pose::IDENTITY) && scene.contains([99.0, 0.0]));

        scene.set_shape(id, small).and_then(|()| scene.set_pose(id, vast)).unwrap();
        assert!(matches!(scene.set_shape(id, large), Err(Error::PastLimit { .. })));
        assert!(scene.contains([0.9e14, 0.0]) && !scene.contains([1.1e14, 0.0]));
    }
);
