//! Writes a Tiled document again, in the part of the format that the `tiled` crate reads rightly.

use super::tile_data::{self, GID_BITS, HEX_ROTATION_BIT};
use crate::error::Cause;
use crate::xml;
use quick_xml::escape::escape;
use roxmltree::{Node, NodeId};
use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

type Attributes<'a> = BTreeMap<&'a str, String>;

/// Elements that have no bearing on geometry, so a fault in them should not refuse the map.
const ONLY_DRAWN: [&str; 3] = ["imagelayer", "wangsets", "animation"];

/// The file that an element names, and the root that it must have.
pub fn reference<'a>(node: Node<'a, '_>) -> Option<(&'a str, &'static str)> {
    match node.tag_name().name() {
        "tileset" => Some((node.attribute("source")?, "tileset")),
        "object" => Some((node.attribute("template")?, "template")),
        _ => None,
    }
}

pub fn number<N: FromStr>(node: Node, name: &str) -> Result<Option<N>, Cause> {
    let parse = |text: &str| {
        let message = || format!("`{name}` is {text:?}, which is not a whole number in its range");
        text.trim().parse().map_err(|_| Cause::malformed(message()))
    };
    node.attribute(name).map(parse).transpose()
}

/// `references` has the index of the file that each element names.
pub fn document(root: Node, references: &HashMap<NodeId, usize>) -> Result<Vec<u8>, Cause> {
    let mut first_gid = None;
    for tileset in xml::elements(root).filter(|it| it.has_tag_name("tileset")) {
        let at = |cause: Cause| cause.at(xml::place(tileset));
        let first = number::<u32>(tileset, "firstgid").map_err(at)?;
        let first = first.ok_or_else(|| at(Cause::malformed("`firstgid` is missing")))?;
        first_gid = first_gid.or(Some(first));
    }
    let mut rewriter = Rewriter {
        references,
        first_gid: first_gid.unwrap_or(u32::MAX),
        is_template: root.has_tag_name("template"),
        text: String::new(),
    };
    rewriter.element(root)?;
    Ok(rewriter.text.into_bytes())
}

struct Rewriter<'a> {
    references: &'a HashMap<NodeId, usize>,
    first_gid: u32,
    is_template: bool,
    text: String,
}

impl Rewriter<'_> {
    fn element(&mut self, node: Node) -> Result<(), Cause> {
        let (name, at) = (node.tag_name().name(), |cause: Cause| cause.at(xml::place(node)));
        self.text.extend(["<", name]);
        for (key, value) in self.attributes(node).map_err(at)? {
            self.text.extend([" ", key, "=\"", &escape(&value), "\""]);
        }
        // `tiled` would take the end tag of a reference for that of the whole map, and stop there.
        if name == "tileset" && self.references.contains_key(&node.id()) {
            self.text.push_str("/>");
            return Ok(());
        }
        self.text.push('>');
        if tile_data::holds_tiles(node) {
            tile_data::write_base64(node, self.first_gid, &mut self.text).map_err(at)?;
        } else if name == "property" || name == "item" {
            self.text.push_str(&escape(&xml::text(node)));
        }
        if !(tile_data::holds_tiles(node) || name == "image" || ONLY_DRAWN.contains(&name)) {
            xml::elements(node).try_for_each(|child| self.element(child))?;
        }
        self.text.extend(["</", name, ">"]);
        Ok(())
    }

    fn attributes<'a>(&self, node: Node<'a, '_>) -> Result<Attributes<'a>, Cause> {
        let mut attributes: Attributes =
            node.attributes().map(|it| (it.name(), it.value().to_owned())).collect();
        let file = self.references.get(&node.id()).map(usize::to_string);
        match node.tag_name().name() {
            "map" => {
                check_map(node)?;
                or_zero(&mut attributes, &["version"]);
            }
            "tileset" => {
                match file {
                    Some(file) => {
                        attributes.retain(|&key, _| key == "firstgid");
                        attributes.insert("source", file);
                    }
                    None => or_zero(&mut attributes, &["tilecount", "columns"]),
                }
                if self.is_template {
                    attributes.insert("firstgid", "1".to_owned());
                }
            }
            "image" => or_zero(&mut attributes, &["source", "width", "height"]),
            "tileoffset" => or_zero(&mut attributes, &["x", "y"]),
            "data" => attributes = [("encoding", "base64".to_owned())].into(),
            "object" => {
                attributes.extend(file.map(|file| ("template", file)));
                attributes.extend(self.gid(node)?.map(|gid| ("gid", gid.to_string())));
                // Tiled 1.9's name for `type`, which would lose to a template's.
                let class = attributes.remove("class");
                attributes.extend(class.map(|class| ("type", class)));
            }
            // An unset colour is refused, but an unset reference is read, and means the same to us.
            "property" | "item" if is_unset_color(node) => {
                attributes.extend([("type", "object".to_owned()), ("value", "0".to_owned())]);
            }
            _ => {}
        }
        Ok(attributes)
    }

    fn gid(&self, object: Node) -> Result<Option<u32>, Cause> {
        let Some(bits) = number::<u32>(object, "gid")? else { return Ok(None) };
        if object.ancestors().any(|it| it.has_tag_name("tile")) {
            return Err(Cause::unsupported("a tile cannot be a collision shape of another"));
        }
        tile_data::check_gid(bits, self.first_gid)?;
        let bits = bits & !HEX_ROTATION_BIT;
        // `tiled` takes it that a template's tileset starts at 1.
        let is_shifted = self.is_template && bits & GID_BITS != 0;
        Ok(Some(if is_shifted { bits - self.first_gid.saturating_sub(1) } else { bits }))
    }
}

fn check_map(map: Node) -> Result<(), Cause> {
    if let Some(orientation) = map.attribute("orientation").filter(|&it| it != "orthogonal") {
        let message = format!("{orientation} maps are not supported, only orthogonal ones");
        return Err(Cause::unsupported(message));
    }
    for name in ["tilewidth", "tileheight"] {
        if number::<u32>(map, name)? == Some(0) {
            return Err(Cause::malformed(format_args!("`{name}` is zero")));
        }
    }
    Ok(())
}

/// Supplies attributes that `tiled` needs, but that older files leave out.
fn or_zero(attributes: &mut Attributes, names: &[&'static str]) {
    for name in names {
        attributes.entry(name).or_insert_with(|| "0".to_owned());
    }
}

fn is_unset_color(property: Node) -> bool {
    property.attribute("type") == Some("color") && property.attribute("value") == Some("")
}
