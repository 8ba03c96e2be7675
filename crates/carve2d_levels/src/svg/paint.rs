//! The properties that are inherited, and the figures that they make of a shape.

use super::declared::Declared;
use super::shapes::Shape;
use crate::Paint;
use crate::draft::{Figure, Stroke};
use crate::error::Cause;
use carve2d::{Cap, FillRule, Join};
use glam::DVec2;
use svgtypes::Number;

const MARKERS: [&str; 3] = ["marker-start", "marker-mid", "marker-end"];

/// A fault in a number is kept until the number is needed, which for a stroke's may be never.
#[derive(Clone)]
pub struct Style {
    pub is_visible: bool,
    is_filled: bool,
    markers: [bool; 3],
    fill_rule: FillRule,
    clip_rule: FillRule,
    is_stroked: bool,
    width: Result<f64, Cause>,
    miter_limit: Result<f64, Cause>,
    join: String,
    cap: String,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            is_visible: true,
            is_filled: true,
            markers: [false; 3],
            fill_rule: FillRule::NonZero,
            clip_rule: FillRule::NonZero,
            is_stroked: false,
            width: Ok(1.0),
            miter_limit: Ok(4.0),
            join: String::new(),
            cap: String::new(),
        }
    }
}

impl Style {
    /// The style of a child.
    pub fn with(&self, declared: &Declared) -> Self {
        let rule = |name| {
            let is_even_odd = declared.keyword(name)? == "evenodd";
            Some(if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero })
        };
        let has_marker = |at: usize| {
            let marker = declared.get(MARKERS[at]).or(declared.get("marker"));
            marker.map_or(self.markers[at], |it| it.starts_with("url("))
        };
        let miter_limit = declared.parsed("stroke-miterlimit").map(|it| it.map(|Number(it)| it));
        let width = declared.length("stroke-width");
        Self {
            is_visible: declared
                .keyword("visibility")
                .map_or(self.is_visible, |it| it != "hidden" && it != "collapse"),
            is_filled: is_painted(declared, "fill").unwrap_or(self.is_filled),
            markers: [0, 1, 2].map(has_marker),
            fill_rule: rule("fill-rule").unwrap_or(self.fill_rule),
            clip_rule: rule("clip-rule").unwrap_or(self.clip_rule),
            is_stroked: is_painted(declared, "stroke").unwrap_or(self.is_stroked),
            width: width.transpose().unwrap_or_else(|| self.width.clone()),
            miter_limit: miter_limit.transpose().unwrap_or_else(|| self.miter_limit.clone()),
            join: declared.keyword("stroke-linejoin").unwrap_or_else(|| self.join.clone()),
            cap: declared.keyword("stroke-linecap").unwrap_or_else(|| self.cap.clone()),
        }
    }

    /// What a shape covers as part of a clip path, and where that figure is.
    pub fn clip(&self, shape: &Shape) -> (Figure, DVec2) {
        inside(shape, self.clip_rule)
    }

    /// What is solid of a shape, and where each figure is.
    pub fn figures(
        &self,
        element: &str,
        shape: &Shape,
        declared: &Declared,
        paint: Paint,
    ) -> Result<Vec<(Figure, DVec2)>, Cause> {
        if self.markers.contains(&true) && !matches!(element, "rect" | "circle" | "ellipse") {
            return Err(Cause::unsupported("markers are not supported"));
        }
        let fill = (self.is_filled && element != "line").then(|| inside(shape, self.fill_rule));
        let is_stroked = self.is_stroked && !self.width.as_ref().is_ok_and(|&width| width <= 0.0);
        let stroke = match paint {
            _ if !is_stroked => None,
            Paint::Fill => fill.is_none().then(|| Figure::Walls(shape.outline.clone())),
            Paint::FillAndStroke => {
                Some(Figure::Stroke(shape.outline.clone(), self.stroke(declared)?))
            }
        };
        Ok(fill.into_iter().chain(stroke.map(|it| (it, DVec2::ZERO))).collect())
    }

    fn stroke(&self, declared: &Declared) -> Result<Stroke, Cause> {
        if let Some(effect) = declared.unless_none("vector-effect") {
            return Err(Cause::unsupported(format_args!("`{effect}` is not supported")));
        }
        let join = match self.join.as_str() {
            "round" => Join::Round,
            "bevel" => Join::Bevel,
            _ => Join::Miter(self.miter_limit.clone()?.max(1.0)),
        };
        let cap = match self.cap.as_str() {
            "round" => Cap::Round,
            "square" => Cap::Square,
            _ => Cap::Butt,
        };
        Ok(Stroke { width: self.width.clone()?, join, cap })
    }
}

fn inside(shape: &Shape, rule: FillRule) -> (Figure, DVec2) {
    let fill = || (Figure::Fill(shape.outline.clone(), rule), DVec2::ZERO);
    shape.primitive.clone().unwrap_or_else(fill)
}

/// As in a browser, a word that is not a colour says nothing: some editors write "null".
fn is_painted(declared: &Declared, name: &str) -> Option<bool> {
    let text = declared.keyword(name)?;
    // `svgtypes` does not know all of CSS's functions, such as `color()` and `var()`.
    let is_valid =
        text.contains('(') || text == "currentcolor" || svgtypes::Paint::from_str(&text).is_ok();
    is_valid.then(|| text != "none")
}
