//! Makes pieces of an element, following its references.

use super::css;
use super::declared::{Declared, invalid};
use super::elements::{self, Kind};
use super::paint::{Style, color_name};
use super::scope::{Purpose, Scope};
use super::shapes;
use super::sheet::Sheet;
use crate::draft::{Draft, Piece};
use crate::error::{Cause, ErrorKind};
use crate::limits::{self, Budget};
use crate::{names, xml};
use carve2d::Tag;
use glam::{DAffine2, DVec2};
use roxmltree::{Document, Node};
use std::collections::{BTreeSet, HashMap};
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
    /// Those of all that may be terrain.
    pub colors: BTreeSet<String>,
}

impl<'a, 'b> Drawer<'a, 'b> {
    pub fn new(document: &'a Document, sheet: Sheet<'a>, bytes: &'b mut Budget) -> Self {
        // Of equal ids, the first counts.
        let by_id =
            document.descendants().rev().filter_map(|node| Some((elements::id(node)?, node)));
        let [elements, points] = [limits::ELEMENTS, limits::POINTS].map(Budget::new);
        Self { sheet, by_id: by_id.collect(), bytes, elements, points, colors: BTreeSet::new() }
    }

    /// Whether an id is that of a gradient or a pattern that draws something.
    pub fn shows(&self, id: &str) -> bool {
        let is_clear = |stop: Node| {
            let styles = css::declarations(stop.attribute("style").unwrap_or(""))
                .map(|declaration| (declaration.name, declaration.value));
            Declared::new(elements::own_attributes(stop).chain(styles), DVec2::ZERO)
                .is_zero("stop-opacity")
        };
        self.by_id.get(id).is_some_and(|&server| {
            elements::href(server).is_some() || !xml::elements(server).all(is_clear)
        })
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
        declared: &Declared<'a>,
        outer: &Scope<'a>,
        draft: &mut Draft,
    ) -> Result<Scope<'a>, Cause> {
        let mut scope = outer.child(node, declared)?;
        let mask = declared.unless_none("mask").map(FuncIRI::from_str);
        scope.is_masked |=
            mask.is_some_and(|iri| iri.map_or(true, |iri| self.by_id.contains_key(iri.0)));
        if let Some(reference) = declared.unless_none("clip-path") {
            let clip = self.clip(reference, &scope, draft)?;
            scope.clips.extend(clip);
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
            Kind::Shape | Kind::Unsupported if !scope.style.is_visible() => return Ok(()),
            Kind::Shape if scope.is_masked => {
                return Err(Cause::unsupported("masks are not supported"));
            }
            Kind::Shape => return self.shape(name, declared, scope, draft, drawn),
            Kind::Unsupported => {
                return Err(Cause::unsupported(format_args!("<{name}> is not supported")));
            }
            Kind::Use => Vec::from_iter(self.find(elements::href(node).unwrap_or("#"))?),
            // A clip path is made of shapes and their copies alone.
            _ if scope.purpose == Purpose::ClipPath => Vec::new(),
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
            if !outer.hides(&declared) {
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

    /// An editor draws the rest of a file that refers to something that is gone.
    fn find(&self, reference: &str) -> Result<Option<Node<'a, 'a>>, Cause> {
        let Some(id) = reference.trim().strip_prefix('#') else {
            let message = format!("\"{reference:.40}\" is not supported, only an id in this file");
            return Err(Cause::unsupported(message));
        };
        Ok(self.by_id.get(id).copied())
    }

    fn clip(
        &mut self,
        reference: &str,
        user: &Scope<'a>,
        draft: &mut Draft,
    ) -> Result<Option<Rc<[Piece]>>, Cause> {
        let iri =
            FuncIRI::from_str(reference).map_err(|error| invalid("clip-path", reference, error))?;
        let Some(&node) = self.by_id.get(iri.0).filter(|node| node.has_tag_name("clipPath")) else {
            return Ok(None);
        };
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
        let scope = self.enter(node, &declared, &outer, draft)?;
        let mut drawn = Drawn::default();
        self.draw_copies(elements::children(node), &scope, draft, &mut drawn)?;
        Ok(Some(drawn.pieces.into()))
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
        drawn.nodes.extend(shape.place.map(|point| scope.transform.transform_point2(point)));
        // A transform that flattens the plane draws nothing.
        if shape.outline.step_count() == 0 || scope.transform.matrix2.determinant() == 0.0 {
            return Ok(());
        }
        let is_clip = scope.purpose == Purpose::ClipPath;
        let mut figures = if is_clip {
            vec![scope.style.inside(&shape, "clip-rule", String::new())]
        } else {
            scope
                .style
                .figures(element, &shape, declared, draft.options.paint, &|id| self.shows(id))?
        };
        // A region that is never drawn needs no paint.
        if figures.is_empty() && !scope.is_terrain {
            figures.push(scope.style.inside(&shape, "fill-rule", String::new()));
        }
        let first = drawn.pieces.len();
        for (figure, corner, color) in figures {
            if scope.is_terrain {
                self.colors.insert(color.clone());
                if !names::is_picked(wanted_colors(draft).as_deref(), &[&color]) {
                    continue;
                }
            }
            let tag = if is_clip { Tag::default() } else { scope.tag(&color, &mut draft.tags) };
            let transform = scope.transform * DAffine2::from_translation(corner);
            drawn.pieces.push(Piece { figure, transform, tag, clips: scope.clips.clone() });
        }
        drawn
            .nodes
            .extend(shape.outline.nodes().map(|point| scope.transform.transform_point2(point)));
        let points = Piece::count_points(&drawn.pieces[first..]);
        self.points.spend(points.max(shape.outline.step_count() as u64))
    }
}

/// As `#rrggbb`. What is no colour stays as it is, for the error.
pub fn wanted_colors(draft: &Draft) -> Option<Vec<String>> {
    let name = |text: &String| text.parse().map_or_else(|_| text.clone(), color_name);
    Some(draft.options.colors.as_ref()?.iter().map(name).collect())
}
