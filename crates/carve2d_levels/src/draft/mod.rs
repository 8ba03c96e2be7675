//! A level as every format describes it: in `f64` and the file's coordinates. All of it is
//! gathered, and held to the limits, before any costly geometry is made.

mod blocks;
mod build;
mod figure;
mod numbers;
mod outline;

pub use figure::{Figure, Piece, Stroke};
pub use numbers::rotation;
pub use outline::{Arc, Outline};

use crate::error::{Cause, ErrorKind};
use crate::limits::{self, Budget};
use crate::object::About;
use crate::tags::Tags;
use crate::{Options, Properties, Unsupported};
use blocks::Blocks;
use glam::DVec2;

pub struct Draft<'a> {
    pub options: &'a Options,
    pub tags: Tags<'a>,
    pub blocks: Blocks,
    pub corners: Option<[DVec2; 2]>,
    pub properties: Properties,
    pub rooms: Vec<RoomDraft>,
    pub layers: Vec<String>,
    stamps: Vec<Stamp>,
    objects: Vec<ObjectDraft>,
    skipped: Vec<String>,
    points: Budget,
}

/// Shapes that are added to the terrain at each of some places.
pub struct Stamp {
    /// What an error calls it.
    pub label: String,
    pub pieces: Vec<Piece>,
    pub places: Vec<DVec2>,
}

pub struct ObjectDraft {
    pub about: About,
    pub position: DVec2,
    pub degrees: f64,
    pub pieces: Vec<Piece>,
    pub points: Vec<DVec2>,
}

pub struct RoomDraft {
    pub name: String,
    pub corners: [DVec2; 2],
    pub properties: Properties,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            tags: Tags::new(options),
            blocks: Blocks::default(),
            corners: None,
            properties: Properties::new(),
            rooms: Vec::new(),
            layers: Vec::new(),
            stamps: Vec::new(),
            objects: Vec::new(),
            skipped: Vec::new(),
            points: Budget::new(limits::POINTS),
        }
    }

    pub fn add_stamp(&mut self, stamp: Stamp) -> Result<(), Cause> {
        let points = Piece::count_points(&stamp.pieces);
        self.points.spend(points.saturating_mul(stamp.places.len() as u64))?;
        if !stamp.pieces.is_empty() {
            self.stamps.push(stamp);
        }
        Ok(())
    }

    pub fn add_object(&mut self, object: ObjectDraft) -> Result<(), Cause> {
        self.points.spend(Piece::count_points(&object.pieces))?;
        self.objects.push(object);
        Ok(())
    }

    /// Fails, or notes that something is left out, as the options say.
    pub fn skip(&mut self, cause: Cause) -> Result<(), Cause> {
        match self.options.unsupported {
            _ if cause.kind == ErrorKind::PastLimit => return Err(cause),
            Unsupported::Skip => self.skipped.push(cause.message),
            Unsupported::Refuse => {
                let message = format!("{}; `Unsupported::Skip` leaves it out", cause.message);
                return Err(Cause { message, ..cause });
            }
        }
        Ok(())
    }
}
