//! What an element is, what it is called, and what it holds.

use crate::{Properties, Value, xml};
use roxmltree::Node;

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const AFFINITY: &str = "http://www.serif.com/";
const XLINK: &str = "http://www.w3.org/1999/xlink";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Group,
    Use,
    Shape,
    /// It is drawn, but has no outline that we can read.
    Unsupported,
    /// Images, definitions, descriptions, and editors' own data.
    NotDrawn,
}

pub fn kind(node: Node) -> Kind {
    // Not SVG's namespace as such, since a file that is written by hand may declare none.
    if node.tag_name().namespace() != node.document().root_element().tag_name().namespace() {
        return Kind::NotDrawn;
    }
    match node.tag_name().name() {
        "svg" | "g" | "a" | "switch" => Kind::Group,
        "use" => Kind::Use,
        "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" => Kind::Shape,
        // A stray click in Inkscape leaves an empty one, which nobody can see to delete.
        "text" | "flowRoot" if has_words(node) => Kind::Unsupported,
        _ => Kind::NotDrawn,
    }
}

fn has_words(node: Node) -> bool {
    node.descendants()
        .filter(Node::is_text)
        .any(|text| !text.text().unwrap_or("").trim().is_empty())
}

/// The children that are drawn.
pub fn children<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let most = if node.has_tag_name("switch") { 1 } else { usize::MAX };
    xml::elements(node).filter(|&child| kind(child) != Kind::NotDrawn && applies(child)).take(most)
}

/// Whether its conditions hold for a reader that has no extensions, and speaks English.
fn applies(node: Node) -> bool {
    let is_english = |list: &str| list.split([',', '-']).any(|language| language.trim() == "en");
    !node.has_attribute("requiredExtensions")
        && node.attribute("systemLanguage").is_none_or(is_english)
}

/// Its label in Inkscape, Affinity or Illustrator, and then its id.
pub fn names<'a>(node: Node<'a, 'a>) -> Vec<&'a str> {
    let labels = [(INKSCAPE, "label"), (AFFINITY, "id")].map(|name| node.attribute(name));
    let names = labels.into_iter().chain([node.attribute("data-name"), id(node)]).flatten();
    names.filter(|name| !name.is_empty()).collect()
}

pub fn id<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    own_attributes(node).find(|&(name, _)| name == "id").map(|(_, value)| value)
}

/// Without those of editors, such as `sodipodi:cx`.
pub fn own_attributes<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    node.attributes()
        .filter(|attribute| attribute.namespace().is_none())
        .map(|attribute| (attribute.name(), attribute.value()))
}

pub fn href<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    node.attribute("href").or(node.attribute((XLINK, "href")))
}

/// Its `data-` attributes, without that prefix.
pub fn data(node: Node) -> Properties {
    let property = |attribute: roxmltree::Attribute| {
        Some((
            attribute.name().strip_prefix("data-")?.to_owned(),
            Value::String(attribute.value().to_owned()),
        ))
    };
    node.attributes().filter_map(property).collect()
}
