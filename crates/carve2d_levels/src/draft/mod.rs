//! A level as every format describes it: in `f64` and the file's coordinates. All of it is
//! gathered, and held to the limits, before any costly geometry is made.

mod build;
mod figure;
mod ground;
mod numbers;
mod outline;
mod tile_map;

pub use figure::{Figure, Piece, Stroke};
pub use numbers::rotation;
pub use outline::{Arc, Outline};
pub use tile_map::Lattice;

use crate::error::{Cause, ErrorKind};
use crate::limits::{self, Budget};
use crate::object::About;
use crate::options::Role;
use crate::tags::Tags;
use crate::{LayerTile, Options, Properties, Unsupported, names};
use glam::{DAffine2, DVec2};
use std::collections::BTreeMap;

pub struct Draft<'a> {
    pub options: &'a Options,
    pub tags: Tags<'a>,
    pub is_orthogonal: bool,
    pub corners: Option<[DVec2; 2]>,
    pub properties: Properties,
    pub layers: Vec<String>,
    pub layer_properties: BTreeMap<String, Properties>,
    pub tiles: Vec<LayerTile>,
    pub skipped: Vec<String>,
    rooms: Vec<RoomDraft>,
    stamps: Vec<Stamp>,
    objects: Vec<ObjectDraft>,
    points: Budget,
}

/// Shapes that are added to the terrain at each of some places, over what is there.
pub struct Stamp {
    /// What an error calls it.
    pub label: String,
    pub pieces: Vec<Piece>,
    pub places: Vec<DVec2>,
    /// For tiles. The places are from its origin.
    pub lattice: Option<Lattice>,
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
            is_orthogonal: true,
            layer_properties: BTreeMap::new(),
            tiles: Vec::new(),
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
        // Whole tiles count as cells.
        if stamp.lattice.is_none()
            || !matches!(stamp.pieces[..], [Piece { figure: Figure::Rect(_), .. }])
        {
            let points = Piece::count_points(&stamp.pieces);
            self.points.spend(points.saturating_mul(stamp.places.len() as u64))?;
        }
        if !stamp.pieces.is_empty() {
            self.stamps.push(stamp);
        }
        Ok(())
    }

    pub fn add_object(&mut self, object: ObjectDraft, role: Role) -> Result<(), Cause> {
        if role == Role::Terrain && !object.pieces.is_empty() {
            let turn = DAffine2::from_mat2(rotation(object.degrees));
            let pieces = object.pieces.iter().map(|piece| piece.placed(turn)).collect();
            let label = format!("object {:?}", object.about.id);
            return self.add_stamp(Stamp {
                label,
                pieces,
                places: vec![object.position],
                lattice: None,
            });
        }
        self.points.spend(Piece::count_points(&object.pieces))?;
        self.objects.push(object);
        Ok(())
    }

    pub fn add_room(&mut self, room: RoomDraft) {
        if self.options.level.is_some() {
            self.properties = room.properties.clone();
        }
        let [min, max] = room.corners;
        self.corners = Some(self.corners.map_or([min, max], |[a, b]| [a.min(min), b.max(max)]));
        self.rooms.push(room);
    }

    /// Checks that the file has each layer that the options name.
    pub fn check_layers(&self, what: &str) -> Result<(), Cause> {
        names::check(what, self.options.layers.as_deref(), &self.layers)?;
        names::check(what, Some(&self.options.objects), &self.layers)
    }

    /// Fails, or notes that something is left out, as the options say.
    pub fn skip(&mut self, cause: Cause) -> Result<(), Cause> {
        match self.options.unsupported {
            _ if cause.kind == ErrorKind::PastLimit || cause.file.is_some() => return Err(cause),
            Unsupported::Skip => self.skipped.push(cause.message),
            Unsupported::Refuse => {
                let message = format!("{}; `Unsupported::Skip` leaves it out", cause.message);
                return Err(Cause { message, ..cause });
            }
        }
        Ok(())
    }
}
