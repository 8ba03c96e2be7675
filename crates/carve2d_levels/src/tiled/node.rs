//! One view of Tiled's XML and JSON, which mostly have the same names.

use crate::error::Cause;
use crate::limits::{self, Budget};
use crate::{json, xml};
use glam::DVec2;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::str::FromStr;

pub const EDITOR: &str = "Tiled";

pub enum Document<'a> {
    Xml(roxmltree::Document<'a>),
    Json(&'a str),
}

impl<'a> Document<'a> {
    /// Tiled goes by the text, whatever the file's name.
    pub fn parse(text: &'a str, root: &str, bytes: &mut Budget) -> Result<Self, Cause> {
        if text.trim_start().starts_with('{') {
            return Ok(Self::Json(text));
        }
        xml::parse(text, root, bytes).map(Self::Xml)
    }

    pub fn root(&self) -> Result<Node<'_>, Cause> {
        match self {
            Self::Xml(document) => Ok(Node::Xml(document.root_element())),
            Self::Json(text) => Node::of_json(text, 1),
        }
    }
}

#[derive(Clone)]
pub enum Node<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    /// The text of each member, so that a layer's tiles take no room until they are read, and the depth.
    Json(BTreeMap<String, &'a str>, u64),
}

impl<'a> Node<'a> {
    fn of_json(text: &'a str, depth: u64) -> Result<Self, Cause> {
        limits::NESTING.check(depth)?;
        let members: BTreeMap<String, &RawValue> = json::parse(text, EDITOR)?;
        Ok(Self::Json(
            members.into_iter().map(|(name, member)| (name, member.get())).collect(),
            depth,
        ))
    }

    /// A member, as JSON.
    pub fn json(&self, name: &str) -> Option<&'a str> {
        let Self::Json(members, _) = self else { return None };
        members.get(name).copied().filter(|&text| text != "null")
    }

    /// An attribute or a member, unless it is empty.
    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        let text = match self {
            Self::Xml(node) => node.attribute(name)?.into(),
            Self::Json(..) => {
                let json = self.json(name)?;
                serde_json::from_str(json).map_or(json.into(), Cow::Owned)
            }
        };
        (!text.is_empty()).then_some(text)
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.text(name).is_some_and(|text| text == value)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.text(name).map(|text| text != "0" && text != "false")
    }

    /// Tiled 1.9 calls it `class`, as later versions do on a layer.
    pub fn class(&self) -> Option<String> {
        self.text("class").or_else(|| self.text("type")).map(Cow::into_owned)
    }

    pub fn number<N: FromStr + Into<f64> + Copy>(&self, name: &str) -> Result<Option<N>, Cause> {
        let Some(text) = self.text(name) else { return Ok(None) };
        match text.trim().parse::<N>() {
            Ok(number) if number.into().is_finite() => Ok(Some(number)),
            _ => Err(self
                .fault(format!("`{name}` is \"{text:.20}\", which is not a number in its range"))),
        }
    }

    pub fn point(&self, names: [&str; 2], default: DVec2) -> Result<DVec2, Cause> {
        let [x, y] = names.map(|name| self.number(name));
        Ok(DVec2::new(x?.unwrap_or(default.x), y?.unwrap_or(default.y)))
    }

    pub fn child(&self, name: &str) -> Result<Option<Self>, Cause> {
        match *self {
            Self::Xml(node) => {
                Ok(xml::elements(node).find(|child| child.has_tag_name(name)).map(Self::Xml))
            }
            Self::Json(_, depth) => {
                self.json(name).map(|text| Self::of_json(text, depth + 1)).transpose()
            }
        }
    }

    /// Whether it has an element, or a member that is not false.
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::Xml(node) => xml::elements(*node).any(|child| child.has_tag_name(name)),
            Self::Json(..) => self.json(name).is_some_and(|text| text != "false"),
        }
    }

    /// The items of a member, or the elements with some names.
    pub fn list(&self, member: &str, elements: &[&str]) -> Result<Vec<Self>, Cause> {
        match (self, self.json(member)) {
            (&Self::Xml(node), _) => {
                let wanted =
                    xml::elements(node).filter(|child| elements.contains(&child.tag_name().name()));
                Ok(wanted.map(Self::Xml).collect())
            }
            (&Self::Json(_, depth), Some(text)) => {
                let items: Vec<&RawValue> = json::parse(text, EDITOR)?;
                limits::NODES.check(items.len() as u64)?;
                items.into_iter().map(|item| Self::of_json(item.get(), depth + 1)).collect()
            }
            _ => Ok(Vec::new()),
        }
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Cause {
        match self {
            Self::Xml(node) => Cause::malformed(message).at(xml::place(*node)),
            Self::Json(..) => Cause::malformed(message),
        }
    }
}
