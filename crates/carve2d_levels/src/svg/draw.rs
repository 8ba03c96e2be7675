//! Makes pieces of an element, following its references.

use super::declared::{Declared, invalid};
use super::elements::{self, Kind};
use super::paint::Style;
use super::scope::{Purpose, Scope};
use super::shapes;
use super::sheet::Sheet;
use crate::draft::{Draft, Piece};
use crate::error::{Cause, ErrorKind};
use crate::limits::{self, Budget};
use crate::xml;
use carve2d::Tag;
use glam::{DAffine2, DVec2};
use roxmltree::{Document, Node};
use std::collections::HashMap;
use std::rc::Rc;
use svgtypes::FuncIRI;

#[derive(Default)]
pub struct Drawn {
    pub pieces: Vec<Piece>,
    pub nodes: Vec<DVec2>,
}

pub struct Drawer<'a, 'b> {
    sheet: Sheet<'a>,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    bytes: &'b mut Budget,
    elements: Budget,
    points: Budget,
}

impl<'a, 'b> Drawer<'a, 'b> {
    pub fn new(document: &'a Document, sheet: Sheet<'a>, bytes: &'b mut Budget) -> Self {
        // Of equal ids, the first counts.
        let by_id = document.descendants().rev().filter_map(|it| Some((elements::id(it)?, it)));
        let [elements, points] = [limits::ELEMENTS, limits::POINTS].map(Budget::new);
        Self { sheet, by_id: by_id.collect(), bytes, elements, points }
    }

    pub fn declared(&mut self, node: Node<'a, 'a>, outer: &Scope) -> Result<Declared<'a>, Cause> {
        self.elements.spend(1)?;
        let declared = self.sheet.declared(node, outer.viewport)?;
        if outer.purpose != Purpose::Original {
            self.bytes.spend(declared.byte_count())?;
        }
        Ok(declared)
    }

    /// The scope of an element's contents.
    pub fn enter(
        &mut self,
        node: Node<'a, 'a>,
        declared: &Declared,
        outer: &Scope<'a>,
        draft: &mut Draft,
    ) -> Result<Scope<'a>, Cause> {
        if declared.unless_none("mask").is_some() {
            return Err(Cause::unsupported("masks are not supported"));
        }
        let mut scope = outer.child(node, declared)?;
        if let Some(reference) = declared.unless_none("clip-path") {
            let clip = self.clip(reference, &scope, draft)?;
            scope.clips.push(clip);
        }
        if matches!(node.tag_name().name(), "svg" | "symbol") && node.parent_element().is_some() {
            scope.enter_viewport(declared, outer)?;
        }
        Ok(scope)
    }

    /// Adds the contents of an element that has been entered.
    pub fn draw(
        &mut self,
        node: Node<'a, 'a>,
        declared: &Declared,
        scope: Scope<'a>,
        draft: &mut Draft,
        drawn: &mut Drawn,
    ) -> Result<(), Cause> {
        let name = node.tag_name().name();
        let contents = match elements::kind(node) {
            Kind::Shape | Kind::Unsupported if !scope.style.is_visible => return Ok(()),
            Kind::Shape => return self.shape(name, declared, scope, draft, drawn),
            Kind::Unsupported => {
                return Err(Cause::unsupported(format_args!("<{name}> is not supported")));
            }
            Kind::Use => vec![self.find(elements::href(node).unwrap_or_default())?],
            Kind::Group => elements::children(node).collect(),
            Kind::NotDrawn if name == "symbol" => elements::children(node).collect(),
            Kind::NotDrawn => Vec::new(),
        };
        self.draw_copies(contents, &scope, draft, drawn)
    }

    fn draw_copies(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'a, 'a>>,
        outer: &Scope<'a>,
        draft: &mut Draft,
        drawn: &mut Drawn,
    ) -> Result<(), Cause> {
        for node in nodes {
            let declared = self.declared(node, outer)?;
            if !declared.is_hidden() {
                self.enter(node, &declared, outer, draft)
                    .and_then(|scope| self.draw(node, &declared, scope, draft, drawn))
                    .map_err(|cause| match cause.kind {
                        // The route to a limit is long, and says nothing.
                        ErrorKind::PastLimit => cause,
                        _ => cause.at(xml::label(node)),
                    })?;
            }
        }
        Ok(())
    }

    fn find(&self, reference: &str) -> Result<Node<'a, 'a>, Cause> {
        let Some(id) = reference.trim().strip_prefix('#') else {
            let message = format!("\"{reference:.40}\" is not supported, only an id in this file");
            return Err(Cause::unsupported(message));
        };
        let missing = || Cause::malformed(format_args!("there is no element with the id {id:?}"));
        self.by_id.get(id).copied().ok_or_else(missing)
    }

    fn clip(
        &mut self,
        reference: &str,
        user: &Scope<'a>,
        draft: &mut Draft,
    ) -> Result<Rc<[Piece]>, Cause> {
        let iri = FuncIRI::from_str(reference).map_err(|it| invalid("clip-path", reference, it))?;
        let node = self.find(&format!("#{}", iri.0))?;
        if !node.has_tag_name("clipPath") {
            return Err(invalid("clip-path", reference, "that is not a <clipPath>"));
        }
        if node.attribute("clipPathUnits") == Some("objectBoundingBox") {
            return Err(Cause::unsupported(
                "clip paths in `objectBoundingBox` units are not supported",
            ));
        }
        // It inherits from where it is written, and not from where it is used.
        let ancestors: Vec<_> = node.ancestors().skip(1).filter(Node::is_element).collect();
        let mut style = Style::default();
        for &ancestor in ancestors.iter().rev() {
            style = style.with(&self.sheet.declared(ancestor, user.viewport)?);
        }
        let outer = user.for_clip_path(style);
        let declared = self.declared(node, &outer)?;
        let (scope, mut drawn) = (self.enter(node, &declared, &outer, draft)?, Drawn::default());
        self.draw_copies(elements::children(node), &scope, draft, &mut drawn)?;
        Ok(drawn.pieces.into())
    }

    fn shape(
        &mut self,
        element: &str,
        declared: &Declared,
        scope: Scope,
        draft: &mut Draft,
        drawn: &mut Drawn,
    ) -> Result<(), Cause> {
        let shape = shapes::read(element, declared)?;
        // A transform that flattens the plane draws nothing.
        if shape.outline.step_count() == 0 || scope.transform.matrix2.determinant() == 0.0 {
            return Ok(());
        }
        let (figures, tag) = if scope.purpose == Purpose::ClipPath {
            (vec![scope.style.clip(&shape)], Tag::default())
        } else {
            let figures = scope.style.figures(element, &shape, declared, draft.options.paint)?;
            (figures, scope.tag(&mut draft.tags))
        };
        let first = drawn.pieces.len();
        drawn.pieces.extend(figures.into_iter().map(|(figure, corner)| {
            let transform = scope.transform * DAffine2::from_translation(corner);
            Piece { figure, transform, tag, clips: scope.clips.clone() }
        }));
        drawn.nodes.extend(shape.outline.nodes().map(|it| scope.transform.transform_point2(it)));
        let points = Piece::count_points(&drawn.pieces[first..]);
        self.points.spend(points.max(shape.outline.step_count() as u64))
    }
}
