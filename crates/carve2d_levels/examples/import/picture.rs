//! A level's colliders as an SVG picture, with true arcs. Each tag has its own colour.

use carve2d::nalgebra::{Point2, Rotation2};
use carve2d::{Boundary, Bounds, Edge, Error, Geometry, Shape, Tag};
use carve2d_levels::{Level, YAxis};
use std::collections::BTreeMap;
use svg::Document;
use svg::node::element::{Circle, Group, Path, Rectangle, Text, path::Data};

const PIXELS: f64 = 1200.0;
const TAG_COLORS: [&str; 8] =
    ["#dfe3ea", "#6fd08c", "#5cb8ff", "#ff7a7a", "#ffd166", "#c792ea", "#4dd9d0", "#ff9f5a"];

pub fn draw(level: &Level<f64>, y_axis: YAxis) -> Result<Document, Error> {
    let objects = level.objects().iter().filter_map(|it| Some(it.shape()?.placed(it.pose())));
    let others: Vec<Shape<f64>> = level.walls().cloned().into_iter().chain(objects).collect();
    let extent = extent(level, &others)?;
    let pixel = if extent.size().max() > 0.0 { extent.size().max() / PIXELS } else { 1.0 };
    let down = if y_axis == YAxis::Up { -1.0 } else { 1.0 };

    let mut shapes = Group::new()
        .set("transform", format!("scale(1 {down})"))
        .set("stroke-width", 2.0 * pixel)
        .set("stroke-linecap", "round")
        .add(solid(&level.terrain().boundary(), "#46506480"));
    for shape in &others {
        shapes = shapes.add(solid(&shape.boundary()?, "#ffd16630"));
    }

    let mut labels = Group::new()
        .set("fill", "white")
        .set("font-family", "sans-serif")
        .set("font-size", 13.0 * pixel);
    for object in level.objects() {
        let at = object.pose().position();
        let name = if object.name().is_empty() { object.class() } else { object.name() };
        // XML has no way to write most control characters. `Text` escapes the rest.
        let text = Text::new(name.replace(char::is_control, " "));
        labels = labels
            .add(Circle::new().set("cx", at.x).set("cy", down * at.y).set("r", 2.5 * pixel))
            .add(text.set("x", at.x + 5.0 * pixel).set("y", down * at.y - 5.0 * pixel));
    }

    let margin = 40.0 * pixel;
    let [x, y] =
        [extent.min().x, (down * extent.min().y).min(down * extent.max().y)].map(|it| it - margin);
    let size = extent.size().add_scalar(2.0 * margin);
    let background =
        Rectangle::new().set("x", x).set("y", y).set("width", size.x).set("height", size.y);
    Ok(Document::new()
        .set("viewBox", (x, y, size.x, size.y))
        .set("width", (size.x / pixel).round())
        .set("height", (size.y / pixel).round())
        .add(background.set("fill", "#171a21"))
        .add(shapes)
        .add(labels))
}

/// The box round all that is drawn.
fn extent(level: &Level<f64>, others: &[Shape<f64>]) -> Result<Bounds<f64>, Error> {
    let boxes = others.iter().map(Shape::bounds).chain([level.terrain().bounds(), level.bounds()]);
    let corners = boxes.flatten().flat_map(|it| [it.min(), it.max()]);
    let points = corners.chain(level.objects().iter().map(|it| it.pose().position()));
    let around = points.map(|it| (it, it)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
    let (min, max) = around.unwrap_or((Point2::origin(), Point2::origin()));
    Bounds::from_corners(min, max)
}

fn solid(boundary: &Boundary<f64>, fill: &str) -> Group {
    let area = boundary.loops().fold(Data::new(), |data, ring| trace(data, ring.edges()).close());
    let mut by_tag = BTreeMap::<Tag, Vec<Edge<f64>>>::new();
    for edge in boundary.edges().chain(boundary.walls()) {
        by_tag.entry(edge.tag()).or_default().push(*edge);
    }
    let outlines = by_tag.iter().map(|(tag, edges)| {
        let color = TAG_COLORS[tag.0 as usize % TAG_COLORS.len()];
        Path::new().set("d", trace(Data::new(), edges)).set("fill", "none").set("stroke", color)
    });
    outlines.fold(Group::new().add(Path::new().set("d", area).set("fill", fill)), Group::add)
}

fn trace(mut data: Data, edges: &[Edge<f64>]) -> Data {
    let mut pen = None;
    for edge in edges {
        let start = edge.start();
        let end = edge.end();
        if pen.replace(end) != Some(start) {
            data = data.move_to((start.x, start.y));
        }
        let Some(arc) = edge.arc() else {
            data = data.line_to((end.x, end.y));
            continue;
        };
        // In halves, since SVG has no arc that is a whole circle.
        let middle = arc.center + Rotation2::new(arc.angle / 2.0) * (start - arc.center);
        for to in [middle, end] {
            let sweep = u8::from(arc.angle > 0.0);
            data = data.elliptical_arc_to((arc.radius, arc.radius, 0, 0, sweep, to.x, to.y));
        }
    }
    data
}

#[cfg(all(test, feature = "svg"))]
mod tests {
    use super::*;
    use carve2d_levels::Options;
    use std::io::ErrorKind::NotFound;

    #[test]
    fn a_name_stays_text() {
        let drawing = r#"<svg id="all"><circle r="1" id="&lt;/text>&lt;script>&amp;"/></svg>"#;
        let options = Options::new().objects(["all"]);
        let level = Level::from_bytes("a.svg", drawing, &options, |_| Err(NotFound.into()));
        let picture = draw(&level.unwrap(), YAxis::Down).unwrap().to_string();
        let document = roxmltree::Document::parse(&picture).unwrap();
        let label = document.descendants().find(|it| it.has_tag_name("text")).unwrap();
        assert_eq!(label.text().unwrap().trim(), "</text><script>&");
    }
}
