//! One of everything that a game keeps between frames, for the tests and the fuzz targets.

use carve2d::prelude::*;
use carve2d::{Ball, Error, FillRule, Pairs, Path, Touch, Touches};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Kept {
    pub scene: Scene<u32>,
    pub walkers: [(Walker, [f32; 2]); 2],
    pub touches: Touches,
    pub pairs: Pairs,
    pub path: Path,
    pub movers: Vec<Mover>,
    pub primitives: (Circle, Rect, Segment, Capsule, HalfPlane, Polygon),
    pub placing: (Pose, Grid),
    pub ball: Ball,
}

impl Kept {
    /// One walker stands on a lift that has just jumped, and the other is dropping through it.
    pub fn new() -> Result<Self, Error> {
        let a = [0.1, 0.2];
        let b = [-0.7, 1.3];
        let circle = Circle::new(a, 0.3)?;
        let rect = Rect::from_corners(a, b)?.with_angle(0.4)?;
        let capsule = Capsule::new(a, b, 0.3)?;
        let polygon = Polygon::new([a, b, [2.0, 2.0]])?;
        let mut scene = Scene::new();
        let lift = scene.insert(Body::new(Rect::from_size([40.0, 1.0])?).with_layers(2), 7);
        let coin = scene.insert(circle, 8);
        let walker = Walker::new(Rect::from_size([1.0, 2.0])?)
            .step(0.1)
            .one_way(2)
            .one_way_tags([3])
            .detect_walls(0.2);
        let mut walkers = [(walker.clone(), [5.0, 1.5]), (walker, [-5.0, 1.5])];
        let mut touches = Touches::between(1, 2).within(0.1)?.continuous(1);
        for _ in 0..2 {
            for (walker, position) in &mut walkers {
                *position = walker.walk(&scene, *position, [0.0, -1.0], 0.1).position.to();
            }
            walkers[1].0.drop_through();
            touches.update(&scene);
        }
        scene.set_position(lift, [3.0, 0.0])?;
        scene.teleport(coin, Pose::at([0.0, 9.0])?)?;
        touches.add_waypoints(coin, [[1.0, 8.0]]);
        let path = Path::start(a)
            .line_to(b)
            .quadratic_to([1.0, 3.0], [2.0, 1.0])
            .arc_to([3.0, 0.0], [2.0, -1.0]);
        Ok(Self {
            scene,
            walkers,
            touches,
            pairs: Pairs::between(1, 2).within(20.0)?,
            path: path.close().elliptical_arc(b, [2.0, 1.0], 0.3, 0.0..2.0).accuracy(0.01),
            movers: vec![
                Mover::point(),
                circle.into(),
                capsule.into(),
                Mover::from(rect).rounded(0.1)?,
                (&polygon).try_into()?,
            ],
            primitives: (
                circle,
                rect,
                Segment::new(a, b)?,
                capsule,
                HalfPlane::new(a, b)?,
                polygon,
            ),
            placing: (Pose::new(a, 0.4)?.with_scale(1.1)?.mirrored(), Grid::new(b, a)?),
            ball: Ball::new([0.0, 3.0], 0.3, f32::INFINITY)?.with_velocity(b),
        })
    }

    /// Plays a frame, and tells all that came of it.
    pub fn play(&mut self) -> String {
        let Self { scene, walkers, touches, pairs, path, movers, .. } = self;
        let walked =
            walkers.each_mut().map(|(walker, at)| walker.walk(scene, *at, [1.0, -1.0], 0.1));
        let moved: Vec<_> =
            movers.iter().map(|it| scene.slide(it, [0.0, 5.0], [1.0, -9.0], 1.0)).collect();
        let (touches, pairs): (&[Touch], _) = (touches.update(scene), pairs.update(scene));
        let filled = path.fill(FillRule::EvenOdd).and_then(|it| it.boundary()).map(|it| it.area());
        format!(
            "{:?}",
            (walked, moved, touches, pairs, filled, &self.primitives, self.placing, self.ball)
        )
    }
}
