//! The playground's state and rules. Nothing here needs a window. The world's y points up.

mod actors;
mod camera;
pub mod crowd;
pub mod dig;
mod figure;
mod handles;
pub mod inspect;
pub mod light;
pub mod outlines;
pub mod pinball;
mod request;
pub mod routes;
mod stage;
#[cfg(test)]
mod tests;
mod timing;

pub use camera::Camera;
pub use figure::Figure;
pub use handles::Arrow;
pub use stage::{Frame, Stage};

use carve2d::Error;
use crowd::Crowd;
use dig::Dig;
use inspect::Inspect;
use light::Light;
use macroquad::math::Vec2;
use outlines::Outlines;
use pinball::Pinball;
use routes::Routes;

/// What the user did in one frame, in world units.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Seconds since the frame before.
    pub time: f32,
    pub cursor: Vec2,
    /// How near the cursor must be to take hold of something.
    pub reach: f32,
    /// The primary button went down in this frame.
    pub press: bool,
    pub primary: bool,
    pub secondary: bool,
    /// Radians by which to turn what is under the cursor.
    pub turn: f32,
    /// The logarithm of the factor by which to grow the brush or the field of view. It also
    /// moves the offset.
    pub grow: f32,
    /// From −1 to 1.
    pub walk: f32,
    /// Jump, or draw the plunger back.
    pub jump: bool,
    /// Whether the left and the right flipper are held up.
    pub flippers: [bool; 2],
    /// Go on to the next operator, brush, material, join or field.
    pub cycle: bool,
    /// Switch the cone of sight, the grid of chunks, or the fill rule.
    pub toggle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Inspect,
    Dig,
    Light,
    Pinball,
    Crowd,
    Outlines,
    Routes,
}

impl Mode {
    pub const ALL: [Self; 7] = [
        Self::Inspect,
        Self::Dig,
        Self::Light,
        Self::Pinball,
        Self::Crowd,
        Self::Outlines,
        Self::Routes,
    ];
}

/// All the modes. Each keeps its state while another is shown.
pub struct Playground {
    pub mode: Mode,
    pub inspect: Inspect,
    pub dig: Dig,
    pub light: Light,
    pub pinball: Pinball,
    pub crowd: Crowd,
    pub outlines: Outlines,
    pub routes: Routes,
    stage: Option<Stage>,
}

impl Playground {
    /// Without a stage, each mode has a scene of its own. Those from Pinball on always do.
    pub fn new(stage: Option<Stage>) -> Result<Self, Error> {
        Ok(Self {
            mode: Mode::Inspect,
            inspect: Inspect::new(stage.as_ref())?,
            dig: Dig::new(stage.as_ref())?,
            light: Light::new(stage.as_ref())?,
            pinball: Pinball::new()?,
            crowd: Crowd::new()?,
            outlines: Outlines::new(),
            routes: Routes::new()?,
            stage,
        })
    }

    pub fn frame(&self) -> Frame {
        match (self.mode, &self.stage) {
            (Mode::Pinball | Mode::Crowd | Mode::Outlines | Mode::Routes, _) | (_, None) => {
                Frame::BUILT_IN
            }
            (_, Some(stage)) => stage.frame,
        }
    }

    /// Puts the present mode back as it began.
    pub fn reset(&mut self) -> Result<(), Error> {
        let stage = self.stage.as_ref();
        match self.mode {
            Mode::Inspect => self.inspect = Inspect::new(stage)?,
            Mode::Dig => self.dig = Dig::new(stage)?,
            Mode::Light => self.light = Light::new(stage)?,
            Mode::Pinball => self.pinball = Pinball::new()?,
            Mode::Crowd => self.crowd = Crowd::new()?,
            Mode::Outlines => self.outlines = Outlines::new(),
            Mode::Routes => self.routes = Routes::new()?,
        }
        Ok(())
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        match self.mode {
            Mode::Inspect => self.inspect.update(input),
            Mode::Dig => self.dig.update(input),
            Mode::Light => self.light.update(input),
            Mode::Pinball => self.pinball.update(input),
            Mode::Crowd => self.crowd.update(input),
            Mode::Outlines => {
                self.outlines.update(input);
                Ok(())
            }
            Mode::Routes => self.routes.update(input),
        }
    }

    /// The present geometry and queries, as one line for the `query` example.
    pub fn request(&self) -> serde_json::Result<String> {
        serde_json::to_string(&match self.mode {
            Mode::Inspect => self.inspect.request(),
            Mode::Dig => self.dig.request(),
            Mode::Light => self.light.request(),
            Mode::Pinball => self.pinball.request(),
            Mode::Crowd => self.crowd.request(),
            Mode::Outlines => self.outlines.request(),
            Mode::Routes => self.routes.request(),
        })
    }
}
