//! The properties that are inherited, and the figures that they make of a shape.

use super::declared::Declared;
use super::shapes::Shape;
use crate::Paint;
use crate::draft::{Figure, Stroke};
use crate::error::Cause;
use carve2d::{Cap, FillRule, Join};
use glam::DVec2;
use svgtypes::{Color, Number, PaintFallback};

const INHERITED: &str = "color visibility fill fill-opacity fill-rule clip-rule stroke stroke-opacity \
    stroke-width stroke-miterlimit stroke-linejoin stroke-linecap";

/// Each paint, with its opacity and its default.
const FILL: [&str; 3] = ["fill", "fill-opacity", "black"];
const STROKE: [&str; 3] = ["stroke", "stroke-opacity", "none"];

/// Tells whether an id is that of a gradient or a pattern that draws something.
pub type Shows<'a> = &'a dyn Fn(&str) -> bool;

/// A figure, where it is, and its colour as `#rrggbb`. That is empty for a gradient or a pattern.
pub type Painted = (Figure, DVec2, String);

pub fn color_name(Color { red, green, blue, .. }: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[derive(Clone, Default)]
pub struct Style<'a>(Declared<'a>);

impl<'a> Style<'a> {
    /// The style of a child.
    pub fn with(&self, declared: &Declared<'a>) -> Self {
        let mut style = self.0.clone();
        style.viewport = declared.viewport;
        for name in INHERITED.split(' ') {
            if let Some(value) = declared.get(name) {
                style.set(name, value);
            }
        }
        Self(style)
    }

    pub fn is_visible(&self) -> bool {
        !self.0.is("visibility", "hidden") && !self.0.is("visibility", "collapse")
    }

    /// Makes it visible. If no paint shows, each that is not `none` then does.
    pub fn reveal(&mut self, shows: Shows) {
        self.0.set("visibility", "visible");
        if self.color(FILL, shows).is_some() || self.color(STROKE, shows).is_some() {
            return;
        }
        for paint @ [name, opacity, _] in [FILL, STROKE] {
            self.0.set(opacity, "1");
            if self.0.unless_none(name).is_some() && self.color(paint, shows).is_none() {
                self.0.set(name, "black");
            }
        }
    }

    /// `None` if the paint draws nothing.
    fn color(&self, [name, opacity, default]: [&str; 3], shows: Shows) -> Option<String> {
        use svgtypes::Paint as P;
        if self.0.is_zero(opacity) || self.0.is(name, "none") {
            return None;
        }
        let color = match P::from_str(self.0.get(name).unwrap_or(default)) {
            Ok(P::FuncIRI(id, _)) if shows(id) => return Some(String::new()),
            Ok(P::Color(color) | P::FuncIRI(_, Some(PaintFallback::Color(color)))) => color,
            Ok(P::CurrentColor | P::FuncIRI(_, Some(PaintFallback::CurrentColor))) => {
                self.0.parsed("color").ok().flatten().unwrap_or(Color::black())
            }
            Ok(P::None | P::FuncIRI(..)) => return None,
            _ => return Some(String::new()),
        };
        (color.alpha > 0).then(|| color_name(color))
    }

    /// What a shape covers under one of the rules.
    pub fn inside(&self, shape: &Shape, rule: &str, color: String) -> Painted {
        let rule = if self.0.is(rule, "evenodd") { FillRule::EvenOdd } else { FillRule::NonZero };
        let fill = || (Figure::Fill(shape.outline.clone(), rule), DVec2::ZERO);
        let (figure, corner) = shape.primitive.clone().unwrap_or_else(fill);
        (figure, corner, color)
    }

    /// What is solid of a shape.
    pub fn figures(
        &self,
        element: &str,
        shape: &Shape,
        declared: &Declared,
        paint: Paint,
        shows: Shows,
    ) -> Result<Vec<Painted>, Cause> {
        let fill = self.color(FILL, shows).filter(|_| element != "line");
        let mut figures = Vec::from_iter(fill.map(|color| self.inside(shape, "fill-rule", color)));
        if let Some(color) = self.color(STROKE, shows).filter(|_| !self.0.is_zero("stroke-width")) {
            let outline = shape.outline.clone();
            if paint == Paint::FillAndStroke {
                figures.push((Figure::Stroke(outline, self.stroke(declared)?), DVec2::ZERO, color));
            } else if figures.is_empty() {
                figures.push((Figure::Walls(outline), DVec2::ZERO, color));
            }
        }
        Ok(figures)
    }

    fn stroke(&self, declared: &Declared) -> Result<Stroke, Cause> {
        if let Some(effect) = declared.unless_none("vector-effect") {
            return Err(Cause::unsupported(format_args!("`{effect}` is not supported")));
        }
        let join = match () {
            _ if self.0.is("stroke-linejoin", "round") => Join::Round,
            _ if self.0.is("stroke-linejoin", "bevel") => Join::Bevel,
            _ => Join::Miter(
                self.0.parsed("stroke-miterlimit")?.map_or(4.0, |Number(limit)| limit.max(1.0)),
            ),
        };
        let caps = [("round", Cap::Round), ("square", Cap::Square)];
        let cap = caps.into_iter().find(|(name, _)| self.0.is("stroke-linecap", name));
        let width = self.0.length("stroke-width")?.unwrap_or(1.0);
        Ok(Stroke { width, join, cap: cap.map_or(Cap::Butt, |(_, cap)| cap) })
    }
}
