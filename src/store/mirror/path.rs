//! Paths.

use crate::Error;
use crate::math::{Scalar, Xy, check, xy};
use crate::path::{Ellipse, Path, Step};
use crate::store::buffer::readable_from_buffer;
use crate::store::number::Number;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Path", deny_unknown_fields)]
struct StoredPath {
    steps: Vec<StoredStep>,
    accuracy: Option<Number>,
}

readable_from_buffer!(StoredPath);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Step", rename_all = "snake_case")]
enum StoredStep {
    Move(Xy),
    Line(Xy),
    Arc([Xy; 2]),
    Cubic([Xy; 3]),
    /// The centre, the two axes, and the angle at the start with the sweep from there.
    Ellipse([Xy; 4]),
    Close,
}

impl StoredStep {
    fn of(step: &Step) -> Self {
        match *step {
            Step::Move(point) => Self::Move(point),
            Step::Line(end) => Self::Line(end),
            Step::Arc(points) => Self::Arc(points),
            Step::Cubic(points) => Self::Cubic(points),
            Step::Ellipse(Ellipse { center, axes: [u, v], start, sweep }) => {
                Self::Ellipse([center, u, v, xy(start, sweep)])
            }
            Step::Close => Self::Close,
        }
    }

    fn build(self) -> Result<Step, Error> {
        Ok(match self {
            Self::Move(point) => Step::Move(point),
            Self::Line(end) => Step::Line(end),
            Self::Arc(points) => Step::Arc(points),
            Self::Cubic(points) => Step::Cubic(points),
            Self::Ellipse(pairs) => {
                let [center, u, v, angles] = pairs;
                let start = check::coordinate("angle", angles.x)?;
                let sweep = check::at_most("sweep", angles.y, TAU)?;
                Step::Ellipse(Ellipse { center, axes: [u, v], start, sweep })
            }
            Self::Close => Step::Close,
        })
    }
}

impl StoredPath {
    fn build<T: Scalar>(self) -> Result<Path<T>, Error> {
        let mut steps = self.steps.into_iter();
        let mut path =
            steps.try_fold(Path::new(), |path, step| Ok::<_, Error>(path.push(step.build()?)))?;
        path.accuracy = self.accuracy.map(|accuracy| accuracy.0);
        path.error.take().map_or(Ok(path), Err)
    }
}

/// Fails if the path has been given a bad number.
impl<T: Scalar> Serialize for Path<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.error.as_ref().map_or(Ok(()), |error| Err(ser::Error::custom(error)))?;
        let steps = self.steps.iter().map(StoredStep::of).collect();
        Serialize::serialize(&StoredPath { steps, accuracy: self.accuracy.map(Number) }, serializer)
    }
}

impl<'de, T: Scalar> Deserialize<'de> for Path<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <StoredPath as Deserialize>::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}
