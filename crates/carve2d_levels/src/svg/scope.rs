//! What an element takes from those round it.

use super::declared::Declared;
use super::paint::Style;
use super::{elements, transforms};
use crate::draft::{Figure, Piece};
use crate::error::Cause;
use crate::limits;
use crate::tags::Tags;
use carve2d::Tag;
use glam::{DAffine2, DVec2};
use roxmltree::{Node, NodeId};
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    #[default]
    Original,
    Copy,
    ClipPath,
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub purpose: Purpose,
    pub style: Style<'a>,
    /// Whether it is to be terrain, which is picked by colour.
    pub is_terrain: bool,
    pub is_masked: bool,
    pub viewport: DVec2,
    pub transform: DAffine2,
    pub clips: Vec<Rc<[Piece]>>,
    /// From the inside out.
    pub names: Vec<&'a str>,
    /// Editors make classes up, so those tag only where the options say so.
    names_and_classes: Vec<&'a str>,
    /// The elements that led here, through references too.
    route: Vec<NodeId>,
    /// The width and height of a `<use>`, for the element that it names.
    given_size: [Option<f64>; 2],
}

impl<'a> Scope<'a> {
    pub fn new(viewport: DVec2) -> Self {
        Self { viewport, ..Self::default() }
    }

    /// The scope round a clip path that is used here.
    pub fn for_clip_path(&self, style: Style<'a>) -> Self {
        let transform = self.transform;
        let route = self.route.clone();
        Self { purpose: Purpose::ClipPath, style, transform, route, ..Self::new(self.viewport) }
    }

    /// The scope of a child, apart from its clip path and its viewport.
    pub fn child(&self, node: Node<'a, 'a>, declared: &Declared<'a>) -> Result<Self, Cause> {
        if self.route.contains(&node.id()) {
            return Err(Cause::malformed("it refers to itself, in a cycle"));
        }
        limits::NESTING.check(self.route.len() as u64 + 1)?;
        let names = elements::names(node);
        let classes: Vec<_> = node.attribute("class").unwrap_or("").split_whitespace().collect();
        let mut child = Self {
            style: self.style.with(declared),
            transform: self.transform * transforms::own(declared)?,
            clips: self.clips.clone(),
            names: [&names[..], &self.names].concat(),
            names_and_classes: [&names[..], &classes, &self.names_and_classes].concat(),
            route: [&self.route[..], &[node.id()]].concat(),
            given_size: [None; 2],
            ..*self
        };
        if node.has_tag_name("use") {
            child.transform *= DAffine2::from_translation(declared.point(["x", "y"])?);
            child.given_size = declared.lengths(["width", "height"])?;
            child.purpose = self.purpose.max(Purpose::Copy);
        }
        Ok(child)
    }

    /// Whether a child is left out. Opacity has no effect on a clip path.
    pub fn hides(&self, child: &Declared) -> bool {
        child.is("display", "none")
            || (child.is_zero("opacity") && self.purpose != Purpose::ClipPath)
    }

    /// Goes into the viewport of a nested `<svg>` or a `<symbol>`.
    pub fn enter_viewport(&mut self, declared: &Declared, outer: &Self) -> Result<(), Cause> {
        let corner = declared.point(["x", "y"])?;
        let own = declared.lengths(["width", "height"])?;
        let size = DVec2::from(
            [0, 1].map(|at| outer.given_size[at].or(own[at]).unwrap_or(declared.viewport[at])),
        );
        self.transform *= DAffine2::from_translation(corner);
        if !matches!(declared.as_written("overflow"), Some("visible" | "auto")) {
            self.clips
                .push([Piece::new(Figure::Rect(size), self.transform, Tag::default())].into());
        }
        let (transform, viewport) = transforms::viewport(declared, size)?;
        self.transform *= transform;
        self.viewport = viewport;
        Ok(())
    }

    pub fn tag(&self, color: &str, tags: &mut Tags) -> Tag {
        tags.of_any(&[&self.names_and_classes[..], &[color]].concat(), &self.names)
    }
}
