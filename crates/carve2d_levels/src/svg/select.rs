//! Walks the groups, and makes terrain or objects of the elements that are picked.

use super::draw::{Drawer, Drawn, wanted_colors};
use super::elements::{self, Kind};
use super::scope::Scope;
use crate::draft::{Draft, ObjectDraft, Stamp};
use crate::error::Cause;
use crate::object::About;
use crate::{names, options, xml};
use glam::{DAffine2, DVec2};
use roxmltree::{Node, NodeId};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Unpicked,
    Terrain,
    Object,
}

struct Walk<'a, 'b> {
    drawer: Drawer<'a, 'b>,
    /// The elements that the options name, and the groups round those.
    toward_named: HashSet<NodeId>,
    /// Every element gets a label, and `roxmltree` would count the lines anew for each.
    line_ends: Vec<usize>,
    /// How many pieces have gone into the terrain.
    pieces: usize,
    /// Whether this is a second pass, over a named group of which nothing shows.
    is_revealing: bool,
}

pub fn add_all<'a>(
    root: Node<'a, 'a>,
    viewport: DVec2,
    drawer: Drawer<'a, '_>,
    draft: &mut Draft,
) -> Result<(), Cause> {
    let all = with_descendants(root);
    draft.layers = names::distinct(all.iter().flat_map(|&node| elements::names(node)));
    draft.check_layers("id or label")?;
    let named = all.iter().filter(|&&node| named_role(node, draft) != Role::Unpicked);
    let mut walk = Walk {
        drawer,
        pieces: 0,
        is_revealing: false,
        toward_named: named.flat_map(Node::ancestors).map(|node| node.id()).collect(),
        line_ends: root
            .document()
            .input_text()
            .match_indices('\n')
            .map(|(offset, _)| offset)
            .collect(),
    };
    let role = if draft.options.layers.is_some() { Role::Unpicked } else { Role::Terrain };
    walk.add(root, &Scope::new(viewport), role, draft)?;
    names::check("colour", wanted_colors(draft).as_deref(), &names::distinct(walk.drawer.colors))
}

fn with_descendants<'a>(node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
    let children = elements::children(node).filter(|_| elements::kind(node) == Kind::Group);
    [node].into_iter().chain(children.flat_map(with_descendants)).collect()
}

fn named_role(node: Node, draft: &Draft) -> Role {
    let is_in = |wanted: &[String]| names::is_picked(Some(wanted), &elements::names(node));
    if is_in(&draft.options.objects) {
        Role::Object
    } else if draft.options.layers.as_deref().is_some_and(is_in) {
        Role::Terrain
    } else {
        Role::Unpicked
    }
}

impl<'a> Walk<'a, '_> {
    fn add(
        &mut self,
        node: Node<'a, 'a>,
        outer: &Scope<'a>,
        outer_role: Role,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let declared = self.drawer.declared(node, outer)?;
        let named = named_role(node, draft);
        let is_hidden =
            if self.is_revealing { declared.is("display", "none") } else { outer.hides(&declared) };
        let role = if is_hidden { named } else { named.max(outer_role) };
        if role == Role::Unpicked && !self.toward_named.contains(&node.id()) {
            return Ok(());
        }
        let line = self.line_ends.partition_point(|&end| end < node.range().start) + 1;
        let label = format!("line {line}, {}", xml::label(node));
        let mut scope = match self.drawer.enter(node, &declared, outer, draft) {
            Ok(scope) => scope,
            Err(cause) => return draft.skip(cause.at(label)),
        };
        scope.is_terrain = role == Role::Terrain;
        if named != Role::Unpicked || self.is_revealing {
            scope.style.reveal(&|id| self.drawer.shows(id));
        }
        if elements::kind(node) == Kind::Group {
            let before = self.pieces;
            elements::children(node).try_for_each(|child| self.add(child, &scope, role, draft))?;
            if named == Role::Terrain && self.pieces == before && !self.is_revealing {
                self.is_revealing = true;
                elements::children(node)
                    .try_for_each(|child| self.add(child, &scope, role, draft))?;
                self.is_revealing = false;
            }
            return Ok(());
        }
        let mut drawn = Drawn::default();
        if let Err(cause) = self.drawer.draw(node, &declared, scope, draft, &mut drawn) {
            return draft.skip(cause.at(label));
        }
        let is_point =
            drawn.pieces.is_empty() && drawn.nodes.windows(2).all(|pair| pair[0] == pair[1]);
        if role == Role::Object || (is_point && !elements::names(node).is_empty()) {
            return if self.is_revealing { Ok(()) } else { add_object(node, outer, drawn, draft) };
        }
        self.pieces += drawn.pieces.len();
        draft.add_stamp(Stamp {
            label,
            pieces: drawn.pieces,
            places: vec![DVec2::ZERO],
            lattice: None,
        })
    }
}

fn add_object(node: Node, outer: &Scope, drawn: Drawn, draft: &mut Draft) -> Result<(), Cause> {
    let corner = |pick: fn(DVec2, DVec2) -> DVec2| drawn.nodes.iter().copied().reduce(pick);
    let Some((min, max)) = corner(DVec2::min).zip(corner(DVec2::max)) else { return Ok(()) };
    let position = min.midpoint(max);
    let text = |name: Option<&str>| name.unwrap_or("").to_owned();
    let object = ObjectDraft {
        about: About {
            id: text(elements::id(node)),
            name: text(elements::names(node).first().copied()),
            class: text(node.attribute("class")),
            layer: text(outer.names.first().copied()),
            properties: elements::data(node),
            is_solid: false,
        },
        position,
        degrees: 0.0,
        pieces: drawn
            .pieces
            .iter()
            .map(|piece| piece.placed(DAffine2::from_translation(-position)))
            .collect(),
        points: drawn.nodes.iter().map(|&point| point - position).collect(),
    };
    draft.add_object(object, options::Role::Objects)
}
