//! Light: a laser among mirrors and glass, and the field of view from the cursor.

use super::handles::{Hand, under_cursor};
use super::request::{Query, Request, Subject};
use super::{Arrow, Figure, Frame, Input, Stage};
use carve2d::prelude::*;
use carve2d::{Error, Medium, Visibility};
use macroquad::math::{Vec2, vec2};
use std::collections::VecDeque;

const GLASS_INDEX: f32 = 1.5;
const MIRROR_REFLECTANCE: f32 = 0.95;
/// Light weaker than this share of the laser is not followed.
const FAINTEST: f32 = 0.01;
const MOST_LEGS: usize = 500;
const CONE_HALF_ANGLE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    Glass,
    Mirror,
    Stone,
}

impl Material {
    fn next(self) -> Self {
        match self {
            Self::Glass => Self::Mirror,
            Self::Mirror => Self::Stone,
            Self::Stone => Self::Glass,
        }
    }
}

pub struct Prop {
    pub material: Material,
    /// In the body's own space.
    pub figure: Figure,
}

/// One straight stretch of the laser's light.
pub struct Leg {
    pub from: Vec2,
    pub to: Vec2,
    /// The share of the laser that it carries.
    pub power: f32,
}

pub struct Light {
    pub scene: Scene<Prop>,
    pub laser: Arrow,
    pub sight_radius: f32,
    pub is_cone: bool,
    hand: Hand<BodyId>,
    frame: Frame,
}

impl Light {
    pub fn new(stage: Option<&Stage>) -> Result<Self, Error> {
        let (props, laser, frame) = match stage {
            Some(stage) => {
                let props = stage.shapes.iter().map(|shape| (shape.clone(), None));
                (props.collect(), stage.arrow, stage.frame)
            }
            None => (
                bench()?.map(|(shape, material)| (shape, Some(material))).to_vec(),
                Arrow { from: vec2(-400.0, 120.0), to: vec2(-340.0, 144.0) },
                Frame::BUILT_IN,
            ),
        };
        let mut scene = Scene::new();
        for (shape, material) in props {
            let figure = Figure::of(&shape, frame)?;
            // Files name no materials, and glass without thickness would do nothing.
            let usual =
                if figure.triangles.is_empty() { Material::Mirror } else { Material::Glass };
            scene.insert(shape, Prop { material: material.unwrap_or(usual), figure });
        }
        let sight_radius = 520.0 * frame.unit;
        let hand = Hand::new(laser.from);
        Ok(Self { scene, laser, sight_radius, is_cone: false, hand, frame })
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        let least = 10.0 * self.frame.unit;
        let most = 2.0 * self.frame.size.length();
        self.sight_radius = (self.sight_radius * input.grow.exp()).clamp(least, most);
        self.is_cone ^= input.toggle;
        let hovered = under_cursor(&self.scene, input).map(|hit| hit.body);
        if let Some(id) = hovered.filter(|_| input.cycle) {
            self.scene[id].material = self.scene[id].material.next();
        }
        if let Some(nudge) = self.hand.update(input, &mut self.laser, hovered) {
            let pose = self.scene.pose(nudge.piece).unwrap_or_default();
            self.scene.set_pose(nudge.piece, nudge.apply(pose)?)?;
        }
        Ok(())
    }

    /// Follows the laser. Glass splits it by Fresnel's equations, so the legs form a tree.
    pub fn legs(&self) -> Vec<Leg> {
        let mut legs = Vec::new();
        let mut waiting = VecDeque::from([(self.laser.ray(), 1.0)]);
        while let Some((ray, power)) = waiting.pop_front()
            && legs.len() < MOST_LEGS
        {
            let hit = self.scene.cast(ray);
            let end = hit.map_or(ray.at(8.0 * self.frame.size.length()), |hit| hit.position);
            legs.push(Leg { from: ray.origin().to(), to: end.to(), power });
            let onward = hit.into_iter().flat_map(|hit| self.scatter(&hit));
            let onward = onward.map(|(ray, share)| (ray, power * share));
            waiting.extend(onward.filter(|&(_, power)| power >= FAINTEST));
        }
        legs
    }

    /// The rays that leave a hit, each with its share of the light.
    fn scatter(&self, hit: &Hit<BodyId>) -> Vec<(Ray, f32)> {
        match self.scene[hit.body].material {
            Material::Stone => Vec::new(),
            Material::Mirror => vec![(hit.reflected(), MIRROR_REFLECTANCE)],
            Material::Glass => {
                let sides = self.scene.sides(hit);
                let index = |side: Option<Medium<_>>| side.map_or(1.0, |_| GLASS_INDEX);
                let from = index(sides.from);
                let into = index(sides.into);
                let share = hit.reflectance(from, into);
                let bent = hit.refracted(from, into).map(|ray| (ray, 1.0 - share));
                bent.into_iter().chain([(hit.reflected(), share)]).collect()
            }
        }
    }

    /// What the cursor sees. Glass hides nothing, and the cone looks the way the laser does.
    pub fn view(&self) -> Visibility {
        let mut sight = Sight::new(self.hand.cursor, self.sight_radius);
        if self.is_cone {
            sight = sight.cone(self.laser.direction(), CONE_HALF_ANGLE);
        }
        self.scene.filter(|prop, _| prop.material != Material::Glass).visibility(sight)
    }

    pub fn figure_of(&self, view: &Visibility) -> Figure {
        Figure::new(&view.triangles(self.frame.chord_error()), [], self.frame)
    }

    pub fn request(&self) -> Request {
        let placed = |(id, _)| Some(self.scene.shape(id)?.placed(self.scene.pose(id)?));
        let mut queries = Query::along(self.laser);
        queries.push(Query::Nearest(self.hand.cursor.into()));
        Request { subject: Subject::Scene(self.scene.iter().filter_map(placed).collect()), queries }
    }
}

/// An optical bench: a prism, a lens and a drop, two flat mirrors and a curved one, and stones.
fn bench() -> Result<[(Shape, Material); 9], Error> {
    use Material::{Glass, Mirror, Stone};
    let slab = |center: [f32; 2], size: [f32; 2], angle| Rect::new(center, size)?.with_angle(angle);
    let shell = Circle::new([170.0, -110.0], 215.0)? - Circle::new([170.0, -110.0], 205.0)?;
    Ok([
        (Polygon::new([[-290.0, 110.0], [-110.0, 110.0], [-200.0, 266.0]])?.into(), Glass),
        (Circle::new([-70.0, 80.0], 150.0)? & Circle::new([180.0, 80.0], 150.0)?, Glass),
        (Circle::new([-250.0, -190.0], 75.0)?.into(), Glass),
        (slab([335.0, -78.0], [10.0, 150.0], 0.325)?.into(), Mirror),
        (slab([-400.0, -150.0], [10.0, 190.0], 0.1)?.into(), Mirror),
        (shell & Rect::from_corners([40.0, -340.0], [330.0, -200.0])?, Mirror),
        (Circle::new([230.0, 240.0], 55.0)? - Circle::new([205.0, 220.0], 45.0)?, Stone),
        (slab([-130.0, -30.0], [50.0, 50.0], 0.5)?.into(), Stone),
        (Capsule::new([90.0, -110.0], [140.0, -90.0], 16.0)?.into(), Stone),
    ])
}
