//! Dig: a terrain of several materials, which is carved and filled under bouncing balls and a walker.

use super::actors::{Balls, Hero};
use super::figure::chords;
use super::request::{Query, Request, Subject};
use super::timing::timed;
use super::{Figure, Frame, Input, Stage};
use carve2d::prelude::*;
use carve2d::{Chunk, Error, Island};
use macroquad::math::{Vec2, vec2};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The share of the frame that the balls are kept in.
const PEN: f32 = 0.98;
/// For falling pieces, in the frame's units.
const GRAVITY: f32 = 900.0;

pub const SOIL: Tag = Tag(0);
pub const CLAY: Tag = Tag(1);
pub const ROCK: Tag = Tag(2);
pub const ORE: Tag = Tag(3);
pub const BEDROCK: Tag = Tag(4);

/// The triangles of each material.
pub type Patches = Vec<(Tag, Figure)>;

/// How long each job took when it was last done.
#[derive(Default)]
pub struct Times {
    pub edit: Duration,
    pub mesh: Duration,
    pub balls: Duration,
    pub walker: Duration,
}

pub struct Brush {
    pub position: Vec2,
    pub radius: f32,
    pub is_square: bool,
    /// Where the stroke was in the frame before.
    last: Option<Vec2>,
}

impl Brush {
    /// What the brush covered on its way to where it is, so that a fast stroke has no gaps.
    fn stroke(&self) -> Result<Shape, Error> {
        let from = self.last.unwrap_or(self.position);
        if !self.is_square {
            return Ok(Capsule::new(from, self.position, self.radius)?.into());
        }
        let square = |center| Rect::new(center, Vec2::splat(2.0 * self.radius));
        // The two corners that lie furthest to the sides of the way sweep a parallelogram.
        let side = (self.position - from).perp().signum() * self.radius;
        let band = [from - side, self.position - side, self.position + side, from + side];
        Ok(square(from)? | Polygon::new(band)? | square(self.position)?)
    }
}

/// A piece that has come loose. Balls pass through it until it lands.
pub struct Piece {
    shape: Shape,
    pub patches: Patches,
    /// How far it has fallen.
    pub offset: Vec2,
    speed: f32,
}

impl Piece {
    fn new(island: &Island, frame: Frame) -> Result<Self, Error> {
        let shape = Shape::from(island);
        let terrain = Terrain::new(&shape)?;
        let patches = terrain.chunks().flat_map(|chunk| patches(&terrain, chunk, frame)).collect();
        Ok(Self { shape, patches, offset: Vec2::ZERO, speed: 0.0 })
    }
}

pub struct Dig {
    pub scene: Scene,
    land: BodyId,
    pub chunks: BTreeMap<Chunk, Patches>,
    pub pieces: Vec<Piece>,
    /// The area of ore that has been dug.
    pub ore: f32,
    /// With no bedrock to hold anything, nothing falls.
    has_bedrock: bool,
    /// A file's segments, which a terrain cannot hold, and the pen.
    pub walls: Figure,
    pub brush: Brush,
    pub balls: Balls,
    pub hero: Hero,
    pub times: Times,
    pub shows_chunks: bool,
    frame: Frame,
}

impl Dig {
    pub fn new(stage: Option<&Stage>) -> Result<Self, Error> {
        let (solid, frame) = match stage {
            Some(stage) => (stage.solid.clone(), stage.frame),
            None => (hills()?, Frame::BUILT_IN),
        };
        let pen = frame.rect(PEN)?;
        let boundary = solid.boundary()?;
        let terrain = match boundary.walls().is_empty() {
            true => Terrain::new(&solid & pen)?,
            false => Terrain::new(Shape::union((&solid & pen).boundary()?.islands()))?,
        };
        let has_bedrock = terrain.materials().iter().any(|&(tag, _)| tag == BEDROCK);
        let terrain = terrain.with_chunk_size(frame.size.max_element() / 12.0)?;
        let chunks: Vec<Chunk> = terrain.chunks().collect();

        let mut scene = Scene::new();
        let land = scene.insert(terrain, ());
        scene.insert(!pen, ());
        for wall in boundary.walls() {
            scene.insert(Segment::new(wall.start(), wall.end())?, ());
        }
        let mut walls =
            Figure { lines: Figure::of(&pen.into(), frame)?.lines, ..Figure::default() };
        walls.lines.extend(boundary.walls().iter().flat_map(|wall| chords(wall, frame)));

        let spawns = match stage {
            Some(stage) if !stage.spawns.is_empty() => stage.spawns.clone(),
            _ => free_places(&scene, frame),
        };
        let radius = 30.0 * frame.unit;
        let mut dig = Self {
            scene,
            land,
            chunks: BTreeMap::new(),
            pieces: Vec::new(),
            ore: 0.0,
            has_bedrock,
            walls,
            brush: Brush { position: frame.center, radius, is_square: false, last: None },
            balls: Balls::new(&spawns, frame.unit)?,
            hero: Hero::new(spawns[0], frame.unit)?,
            times: Times::default(),
            shows_chunks: false,
            frame,
        };
        dig.remesh(chunks);
        Ok(dig)
    }

    pub fn terrain(&self) -> &Terrain {
        self.scene.terrain(self.land).expect("the land is never removed")
    }

    /// The balls whose centres are in a solid. Anything but 0 is a fault, unless there is no room.
    pub fn buried_balls(&self) -> usize {
        self.balls.all.iter().filter(|ball| self.scene.contains(ball.position)).count()
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        self.shows_chunks ^= input.toggle;
        let edited = self.paint(input).and(self.drop_pieces(input.time));
        timed(&mut self.times.balls, || self.balls.step(&self.scene, input.time));
        timed(&mut self.times.walker, || self.hero.step(&self.scene, input));
        edited
    }

    fn paint(&mut self, input: &Input) -> Result<(), Error> {
        let brush = &mut self.brush;
        let unit = self.frame.unit;
        brush.position = input.cursor;
        brush.radius = (brush.radius * input.grow.exp()).clamp(2.0 * unit, 200.0 * unit);
        brush.is_square ^= input.cycle;
        if !input.primary && !input.secondary {
            brush.last = None;
            return Ok(());
        }
        if brush.last == Some(input.cursor) && input.grow <= 0.0 {
            return Ok(());
        }
        let stroke = brush.stroke();
        brush.last = Some(input.cursor);
        if input.primary {
            return self.carve(stroke?);
        }
        self.fill(stroke? & self.frame.rect(PEN)?)
    }

    fn carve(&mut self, stroke: Shape) -> Result<(), Error> {
        let dug = timed(&mut self.times.edit, || {
            self.scene.edit_terrain(self.land, |land| land.carve_if(stroke, |tag| tag != BEDROCK))
        })??;
        self.ore += dug.area_of(ORE);
        self.remesh(dug.chunks());
        if !self.has_bedrock {
            return Ok(());
        }
        for island in self.terrain().unsupported(&dug, [BEDROCK]) {
            self.pieces.push(Piece::new(&island, self.frame)?);
            let change =
                self.scene.edit_terrain(self.land, |land| land.remove_island(&island))??;
            self.remesh(change.chunks());
        }
        Ok(())
    }

    fn fill(&mut self, shape: Shape) -> Result<(), Error> {
        let change = timed(&mut self.times.edit, || {
            self.scene.edit_terrain(self.land, |land| land.fill_empty(shape))
        })??;
        self.remesh(change.chunks());
        Ok(())
    }

    /// Moves each piece down, and puts those that land back into the terrain.
    fn drop_pieces(&mut self, time: f32) -> Result<(), Error> {
        for mut piece in std::mem::take(&mut self.pieces) {
            piece.speed += GRAVITY * self.frame.unit * time;
            let fall = vec2(0.0, -piece.speed * time);
            match self.scene.sweep(piece.shape.path(piece.offset, fall)) {
                Some(hit) => {
                    self.fill(piece.shape.moved(piece.offset - hit.distance * Vec2::Y)?)?
                }
                None => self.pieces.push(Piece { offset: piece.offset + fall, ..piece }),
            }
        }
        Ok(())
    }

    fn remesh(&mut self, chunks: impl IntoIterator<Item = Chunk>) {
        let start = Instant::now();
        for chunk in chunks {
            self.chunks.insert(chunk, patches(self.terrain(), chunk, self.frame));
        }
        self.times.mesh = start.elapsed();
    }

    /// The terrain's edges. They are not kept by chunk, since an edit can shorten an edge that runs
    /// on into chunks which it does not change.
    pub fn outline(&self) -> Vec<[Vec2; 2]> {
        let terrain = self.terrain();
        let edges = terrain.bounds().into_iter().flat_map(|bounds| terrain.edges_near(bounds));
        edges.flat_map(|edge| chords(&edge, self.frame)).collect()
    }

    pub fn corners(&self, chunk: Chunk) -> [Vec2; 2] {
        let size = self.terrain().chunk_size();
        [0.0, 1.0].map(|step| (vec2(chunk.x as f32, chunk.y as f32) + step) * size)
    }

    pub fn request(&self) -> Request {
        let walls = self.scene.iter().filter_map(|(id, ())| self.scene.shape(id));
        let shapes = [Shape::from(self.terrain())].into_iter().chain(walls).collect();
        let mut queries = vec![Query::Nearest(self.brush.position.into()), self.hero.query()];
        queries.extend(self.balls.query_near(self.brush.position));
        Request { subject: Subject::Scene(shapes), queries }
    }
}

pub fn patches(terrain: &Terrain, chunk: Chunk, frame: Frame) -> Patches {
    let meshes = terrain.triangles_by_material(chunk, frame.chord_error());
    meshes.iter().map(|(tag, mesh)| (*tag, Figure::new(mesh, [], frame))).collect()
}

/// The highest few points of a grid that have room for the walker, or else the frame's centre.
fn free_places(scene: &Scene, frame: Frame) -> Vec<Vec2> {
    let row = |y: i8| [-0.1, 0.1, -0.3, 0.3].map(|x| frame.at(x, f32::from(y) * 0.055));
    let has_room =
        |point: &Vec2| scene.nearest(*point).is_none_or(|hit| hit.distance > 16.0 * frame.unit);
    let places: Vec<Vec2> = (-8..=8).rev().flat_map(row).filter(has_room).take(4).collect();
    if places.is_empty() { vec![frame.center] } else { places }
}

/// Rolling strata with ore and a cave, under a floating island that has a core of bedrock.
fn hills() -> Result<Shape, Error> {
    let stratum = |top: f32, height: f32, tag: Tag| {
        let crest = (-45..=45)
            .map(|step| step as f32 * 10.0)
            .map(|x| vec2(x, top + height * ((x / 120.0).sin() + 0.3 * (x / 47.0 + 1.0).sin())));
        let polygon = Polygon::new(crest.chain([vec2(450.0, -360.0), vec2(-450.0, -360.0)]))?;
        Ok::<_, Error>(polygon.tagged(tag))
    };
    let veins = Capsule::new([-330.0, -220.0], [-170.0, -260.0], 12.0)?
        | Capsule::new([60.0, -120.0], [190.0, -80.0], 10.0)?
        | Circle::new([340.0, -260.0], 26.0)?;
    let ground = stratum(-40.0, 55.0, SOIL)?
        | stratum(-95.0, 45.0, CLAY)?
        | stratum(-170.0, 30.0, ROCK)?
        | veins.tagged(ORE)
        | stratum(-335.0, 4.0, BEDROCK)?;
    let cave =
        Capsule::new([20.0, -230.0], [260.0, -190.0], 45.0)? | Circle::new([290.0, -170.0], 75.0)?;
    let island = Circle::new([-250.0, 190.0], 95.0)? & HalfPlane::new([0.0, 170.0], [0.0, 1.0])?;
    let core = Circle::new([-270.0, 140.0], 16.0)?.tagged(BEDROCK);
    Ok((ground - cave) | island.tagged(CLAY) | core)
}
