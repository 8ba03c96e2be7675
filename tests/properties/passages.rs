//! Movers in passages that are as high as they are, give or take a few tolerances.

use crate::motion::{is_free, overlaps};
use crate::real::*;
use crate::recipes::*;
use carve2d::Scalar;
use carve2d::prelude::*;
use proptest::prelude::*;
use std::f64::consts::PI;

const RADIUS: f64 = 12.0;

/// A ceiling or a floor, as the mover sees it.
#[derive(Clone, Copy, Debug)]
enum Side {
    Flat,
    Hollow(f64),
    Bulge(f64),
    Tip(f64),
}

impl Side {
    /// All that is under this ceiling, which passes through the origin.
    fn under<T: Scalar>(self) -> Shape<T> {
        let disc = |y: f64| Shape::from(Circle::new(pair::<T>([0.0, y]), real(y.abs())).unwrap());
        match self {
            Self::Flat => {
                HalfPlane::new(pair::<T>([0.0; 2]), pair::<T>([0.0, 1.0])).unwrap().into()
            }
            Self::Hollow(radius) => disc(-radius),
            Self::Bulge(radius) => !disc(radius),
            Self::Tip(x) => !Polygon::new([[0.0; 2], [x, 2.0], [-x, 2.0]].map(pair::<T>)).unwrap(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Passage {
    sides: [Side; 2],
    /// Tolerances of room above the mover and below it, where it starts.
    spare: [f64; 2],
    angle: f64,
    mover: u8,
}

impl Passage {
    fn mover<T: Scalar>(&self) -> (Mover<T>, Shape<T>) {
        let setting = Setting { is_whole: true, angle: self.angle, shift: [0.0; 2], jitter: 0.0 };
        mover(&setting, (self.mover, [0.0; 3]))
    }

    fn walls<T: Scalar>(&self) -> [Shape<T>; 2] {
        let [above, below] = self.spare.map(|spare| spare * tol::<T>(RADIUS));
        let top = if self.mover == 3 { 1.5 } else { 0.5 };
        let pose = |y: f64, angle: f64| Pose::new(pair::<T>([0.0, y]), real(angle)).unwrap();
        [(self.sides[0], pose(top + above, 0.0)), (self.sides[1], pose(-0.5 - below, PI))]
            .map(|(side, place)| !side.under().placed(place).placed(pose(0.0, self.angle)))
    }

    /// Makes the moves in one shape, and checks that each ends free. Then makes them between two
    /// bodies, whose tolerances are finer and unlike, and checks that none ends deep in either.
    fn check<T: Scalar>(
        &self,
        velocities: &[[f64; 2]],
        manner: Manner,
    ) -> Result<(), TestCaseError> {
        let [ceiling, floor] = self.walls::<T>();
        let (mover, body) = self.mover::<T>();
        let shape =
            &ceiling | &floor | Circle::from_radius(real::<T>(RADIUS)).unwrap().complement();
        prop_assume!(is_free(&shape, &mover, pair::<T>([0.0; 2])));
        for end in self.ends(&shape, velocities, manner) {
            prop_assert!(is_free(&shape, &mover, end), "{end:?}");
        }
        let scene: Scene<(), T> = [(ceiling, ()), (floor, ())].into_iter().collect();
        for end in self.ends(&scene, velocities, manner) {
            prop_assert!(!overlaps(&scene, &body, end.map(wide).into()), "{end:?}");
        }
        Ok(())
    }

    /// Where each move ends. There are none if the mover does not start free.
    fn ends<T: Scalar>(
        &self,
        walls: &impl Geometry<T>,
        velocities: &[[f64; 2]],
        manner: Manner,
    ) -> Vec<[T; 2]> {
        let mover = self.mover::<T>().0;
        let mut position = pair::<T>([0.0; 2]);
        let turn = |vector: [f64; 2]| pair::<T>(turned(vector.into(), self.angle));
        let mut walker =
            Walker::new(mover.clone()).up(turn([0.0, 1.0])).step(real(0.3)).snap(real(0.3));
        let count = if is_free(walls, &mover, position) { velocities.len() } else { 0 };
        let step = |&velocity: &[f64; 2]| {
            position = match manner {
                Manner::Walk => {
                    walker.walk(walls, position, turn(velocity), real(1.0)).position.to()
                }
                Manner::Bounce(restitution) => walls
                    .bounce(&mover, position, turn(velocity), real(1.0), real(restitution))
                    .position
                    .to(),
            };
            position
        };
        velocities[..count].iter().map(step).collect()
    }
}

#[derive(Clone, Copy, Debug)]
enum Manner {
    Walk,
    Bounce(f64),
}

fn passage() -> impl Strategy<Value = Passage> {
    let side = (0..4_usize, 0.7..5.0).prop_map(|(kind, size)| {
        [Side::Flat, Side::Hollow(size), Side::Bulge(size), Side::Tip(size)][kind]
    });
    let angle = prop_oneof![Just(0.0), -3.0..3.0];
    // No move leads into a passage that is more than two tolerances too tight on each side.
    let spare = [-2.5..0.5, -2.5..0.5]
        .prop_filter("too tight", |[above, below]: &[f64; 2]| above + below >= -4.0);
    ([side.clone(), side], spare, angle, 0..5_u8).prop_map(|(sides, spare, angle, mover)| Passage {
        sides,
        spare,
        angle,
        mover,
    })
}

/// From a millionth of the mover's size to ten times it, and half of them along the passage.
fn velocities() -> impl Strategy<Value = Vec<[f64; 2]>> {
    let velocity = (spot(1.0), -6.0..1.0, any::<bool>()).prop_map(|([x, y], power, is_level)| {
        [x, if is_level { 0.0 } else { y }].map(|part| part * 10_f64.powf(power))
    });
    prop::collection::vec(velocity, 1..16)
}

const MANNERS: [Manner; 4] =
    [Manner::Walk, Manner::Bounce(0.0), Manner::Bounce(0.5), Manner::Bounce(1.0)];

properties!(
    fn a_mover_stays_in_a_passage_that_barely_fits_it(
        #[strategy(passage())] passage: _,
        #[strategy(velocities())] velocities: _,
        #[strategy(prop::sample::select(&MANNERS[..]))] manner: _,
    ) {
        passage.check::<T>(&velocities, manner)?;
    }
);

/// Cases that long runs have found.
mod found {
    use super::*;
    use Side::{Flat, Hollow};

    #[test]
    fn a_ball_as_deep_as_it_may_be_in_a_dome_sets_off_along_it() {
        let spare =
            [0.6279552343926417, 1.0 - 0.6279552343926417].map(|share| share * -3.185025441135662);
        for floor in [Flat, Hollow(3.487339333660778)] {
            let passage = Passage {
                sides: [Hollow(3.534122147714247), floor],
                spare,
                angle: 2.4007150765970127,
                mover: 0,
            };
            passage.check::<f64>(&[[0.7221152284598827, 0.0]], Manner::Bounce(0.0)).unwrap();
        }
    }

    #[test]
    fn a_short_glide_ends_on_the_verge_of_an_overlap() {
        let spare = [0.23615390335802952, 1.0 - 0.23615390335802952]
            .map(|share| share * -1.7086313813575342);
        let passage =
            Passage { sides: [Flat, Hollow(1.9243650112820823)], spare, angle: 0.0, mover: 0 };
        passage.check::<f64>(&[[8.805714784781988e-7, 0.0]], Manner::Bounce(0.0)).unwrap();
    }

    #[test]
    fn a_walker_in_a_tight_bowl_steps_aside_and_jumps() {
        let spare = [-1.0595210333891996, -1.9667778423337996];
        let passage =
            Passage { sides: [Flat, Hollow(4.865410101312925)], spare, angle: 0.0, mover: 0 };
        passage.check::<f64>(&[[1.6993557158940147e-7, 0.0], [0.0, 0.4]], Manner::Walk).unwrap();
    }

    #[test]
    fn a_capsule_bounces_between_two_tight_hollows() {
        let passage = Passage {
            sides: [Hollow(4.795032315365276), Hollow(1.5349420533605995)],
            spare: [-2.27812552259701, -1.0581713664788743],
            angle: -1.9140696809078637,
            mover: 3,
        };
        let velocities =
            [[0.0002996221003412543, -0.0004884228163211954], [-0.7936916144306979, 0.0]];
        passage.check::<f32>(&velocities, Manner::Bounce(1.0)).unwrap();
    }
}
