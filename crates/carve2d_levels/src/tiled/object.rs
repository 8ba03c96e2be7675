//! An object, of a layer, of a template or among a tile's collision shapes.

use super::library::Gid;
use super::node::Node;
use super::properties;
use crate::Properties;
use crate::draft::{Figure, Outline};
use crate::error::Cause;
use glam::{DAffine2, DVec2};
use std::borrow::Cow;

#[derive(Clone, Default)]
pub struct Object {
    pub id: String,
    pub name: String,
    pub class: String,
    pub position: DVec2,
    pub size: DVec2,
    pub degrees: f64,
    pub is_hidden: bool,
    pub gid: Option<Gid>,
    pub properties: Properties,
    /// Those of a polygon or a polyline.
    pub points: Vec<DVec2>,
    /// The name of the element or the member that gives its shape. A rectangle has none.
    kind: &'static str,
}

impl Object {
    /// A template, or the default, with what a node sets in its place. That leaves out the tile.
    pub fn overridden(mut self, node: &Node) -> Result<Self, Cause> {
        self.id = node.text("id").map_or("0".to_owned(), Cow::into_owned);
        self.name = node.text("name").map_or(self.name, Cow::into_owned);
        self.class = node.class().unwrap_or(self.class);
        self.position = node.point(["x", "y"], self.position)?;
        let size = node.point(["width", "height"], self.size)?;
        if size != DVec2::ZERO {
            self.size = size;
        }
        self.degrees = node.number("rotation")?.unwrap_or(self.degrees);
        self.is_hidden = node.flag("visible").map_or(self.is_hidden, |is_visible| !is_visible);
        self.properties.extend(properties::read(node)?);
        let kinds = ["ellipse", "capsule", "polygon", "polyline", "point", "text"];
        if let Some(kind) = kinds.into_iter().find(|kind| node.has(kind)) {
            self.kind = kind;
            self.points = if kind.starts_with("poly") { points(node, kind)? } else { Vec::new() };
        }
        Ok(self)
    }

    /// The figure, and where it is from the object's position. Points and text have none.
    pub fn figure(&self) -> Option<(Figure, DAffine2)> {
        let size = self.size.abs();
        let figure = match self.kind {
            "polygon" => return Some((Figure::Polygon(self.points.clone()), DAffine2::IDENTITY)),
            "polyline" => {
                return Some((
                    Figure::Walls(Outline::through(self.points.clone())),
                    DAffine2::IDENTITY,
                ));
            }
            "point" | "text" => return None,
            // A click without a drag, which is how points were made before Tiled had them.
            _ if size == DVec2::ZERO => return None,
            _ if size.min_element() == 0.0 => Figure::Walls(Outline::through([DVec2::ZERO, size])),
            "ellipse" => Figure::Ellipse(size),
            "capsule" => Figure::Capsule(size),
            _ => Figure::Rect(size),
        };
        Some((figure, DAffine2::from_translation(self.size.min(DVec2::ZERO))))
    }
}

fn points(object: &Node, kind: &str) -> Result<Vec<DVec2>, Cause> {
    if let Node::Json(..) = object {
        return object
            .list(kind, &[])?
            .iter()
            .map(|corner| corner.point(["x", "y"], DVec2::ZERO))
            .collect();
    }
    let text = object.child(kind)?.and_then(|node| node.text("points")).unwrap_or_default();
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(DVec2::new(x.parse().ok()?, y.parse().ok()?))
    };
    let fault =
        |pair: &str| object.fault(format_args!("\"{pair:.40}\" in `points` is not a point"));
    text.split_whitespace().map(|pair| point(pair).ok_or_else(|| fault(pair))).collect()
}
