//! Movers in passages that are as high as they are, give or take a few tolerances.

use crate::motion::is_free;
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
    fn build<T: Scalar>(&self) -> (Shape<T>, Mover<T>) {
        let setting = Setting { is_whole: true, angle: self.angle, shift: [0.0; 2], jitter: 0.0 };
        let mover = mover::<T>(&setting, (self.mover, [0.0; 3])).0;
        let [above, below] = self.spare.map(|spare| spare * tol::<T>(RADIUS));
        let top = if self.mover == 3 { 1.5 } else { 0.5 };
        let pose = |y: f64, angle: f64| Pose::new(pair::<T>([0.0, y]), real(angle)).unwrap();
        let room = self.sides[0].under().placed(pose(top + above, 0.0))
            & self.sides[1].under().placed(pose(-0.5 - below, PI))
            & Circle::from_radius(real::<T>(RADIUS)).unwrap();
        (!room.placed(pose(0.0, self.angle)), mover)
    }

    /// Checks that each move ends free. All is solid outside the passage, so a leak shows too.
    fn check<T: Scalar>(
        &self,
        velocities: &[[f64; 2]],
        mut step: impl FnMut(&Shape<T>, &Mover<T>, [T; 2], [T; 2]) -> [T; 2],
    ) -> Result<(), TestCaseError> {
        let ((walls, mover), mut position) = (self.build::<T>(), pair::<T>([0.0; 2]));
        prop_assume!(is_free(&walls, &mover, position));
        for velocity in velocities.iter().map(|&velocity| turned(velocity.into(), self.angle)) {
            let end = step(&walls, &mover, position, pair::<T>(velocity));
            prop_assert!(is_free(&walls, &mover, end), "{position:?} {velocity:?} {end:?}");
            position = end;
        }
        Ok(())
    }

    fn check_bounces<T: Scalar>(
        &self,
        velocities: &[[f64; 2]],
        restitution: f64,
    ) -> Result<(), TestCaseError> {
        self.check::<T>(velocities, |walls, mover, position, velocity| {
            walls.bounce(mover, position, velocity, real(1.0), real(restitution)).position.to()
        })
    }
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

properties! {
    fn a_mover_stays_in_a_passage_that_barely_fits_it(passage in passage(), velocities in velocities(), restitution in prop::sample::select(&[0.0, 0.5, 1.0][..])) {
        passage.check_bounces::<T>(&velocities, restitution)?;
    }

    fn a_walker_stays_in_a_passage_that_barely_fits_it(passage in passage(), velocities in velocities()) {
        let mut walker = Walker::new(passage.build::<T>().1).up(pair::<T>(turned(Vector::y(), passage.angle))).step(0.3).snap(0.3);
        passage.check::<T>(&velocities, |walls, _, position, velocity| walker.walk(walls, position, velocity, 1.0).position.to())?;
    }
}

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
            passage.check_bounces::<f64>(&[[0.7221152284598827, 0.0]], 0.0).unwrap();
        }
    }

    #[test]
    fn a_short_glide_ends_on_the_verge_of_an_overlap() {
        let spare = [0.23615390335802952, 1.0 - 0.23615390335802952]
            .map(|share| share * -1.7086313813575342);
        let passage =
            Passage { sides: [Flat, Hollow(1.9243650112820823)], spare, angle: 0.0, mover: 0 };
        passage.check_bounces::<f64>(&[[8.805714784781988e-7, 0.0]], 0.0).unwrap();
    }
}
