//! A scene that is ready to be lit.

use crate::Fallible;
use crate::color::Color;
use crate::material::Material;
use crate::source::{Beam, Sources};
use carve2d::{Edge, prelude::*};

pub struct Stage {
    pub scene: Scene<Material>,
    pub sources: Sources,
    /// The edges that are drawn as lines.
    pub outlines: Vec<(Edge, Color)>,
    pub view: Bounds,
    pub background: Color,
    /// The rays for each pixel that the scene needs to look clean.
    pub samples: u32,
    /// Whether the exposure is chosen from the picture.
    pub is_metered: bool,
}

impl Stage {
    pub fn new(
        bodies: Vec<(Shape, Material)>,
        beams: &[Beam],
        view: Option<Bounds>,
    ) -> Fallible<Self> {
        let mut sources = Sources::default();
        let mut outlines = Vec::new();
        let mut trace_boundary = |shape: &Shape, material: &Material| -> Fallible<()> {
            let emission = material.emission.0;
            let outline = material.outline.0;
            shape.validate()?;
            if emission + outline == Color::ZERO {
                return Ok(());
            }
            let boundary = shape.boundary()?;
            let edges = boundary.loops().flat_map(|it| it.edges()).chain(boundary.walls());
            outlines.extend(edges.map(|&edge| (edge, outline)));
            sources.add_glow(&boundary, emission)
        };
        for (number, (shape, material)) in bodies.iter().enumerate() {
            trace_boundary(shape, material)
                .map_err(|error| format!("bodies[{number}]: {error}"))?;
        }
        for (number, beam) in beams.iter().enumerate() {
            sources.add_beam(beam).map_err(|error| format!("beams[{number}]: {error}"))?;
        }
        if sources.power() == 0.0 {
            return Err("nothing gives light: add an `emission`, a beam or a spawn".into());
        }

        let scene: Scene<Material> = bodies.into_iter().collect();
        let view = view.map_or_else(|| view_of_all(&scene), Ok)?;
        if view.size().min() < 1e-9 {
            return Err("view: the width and the height must be at least 1e-9".into());
        }
        Ok(Self {
            scene,
            sources,
            outlines,
            view,
            background: Color::ZERO,
            samples: 4,
            is_metered: false,
        })
    }
}

fn view_of_all(scene: &Scene<Material>) -> Fallible<Bounds> {
    let bounds = scene.bounds().filter(Bounds::is_finite);
    let bounds = bounds.ok_or("a scene that is empty or endless needs a `view`")?;
    let margin = bounds.size().map(|_| 0.03 * bounds.size().max());
    Ok(Bounds::from_corners(bounds.min() - margin, bounds.max() + margin)?)
}
