//! Tiled's properties as our values.

use super::node::{EDITOR, Node};
use crate::error::Cause;
use crate::{Properties, Value, json, xml};

pub fn read(owner: &Node) -> Result<Properties, Cause> {
    let list = match owner {
        Node::Xml(_) => owner
            .child("properties")?
            .map_or(Ok(Vec::new()), |node| node.list("", &["property"]))?,
        // Before Tiled 1.2.
        _ if owner.json("properties").is_some_and(|text| text.starts_with('{')) => {
            return untyped(owner, "properties");
        }
        _ => owner.list("properties", &[])?,
    };
    list.iter()
        .map(|property| {
            Ok((property.text("name").unwrap_or_default().into_owned(), value(property)?))
        })
        .collect()
}

/// The members of a JSON object.
pub fn untyped(owner: &Node, name: &str) -> Result<Properties, Cause> {
    match json::plain(&json::parse(owner.json(name).unwrap_or("{}"), EDITOR)?) {
        Value::Map(members) => Ok(members),
        _ => Err(owner.fault(format_args!("`{name}` is not an object"))),
    }
}

fn value(property: &Node) -> Result<Value, Cause> {
    let text = match (property.text("value"), property) {
        (None, &Node::Xml(node)) => xml::text(node),
        (text, _) => text.unwrap_or_default().into_owned(),
    };
    let kind = property.text("type").unwrap_or_default();
    let typed = match (&*kind, text.trim()) {
        ("class", _) if matches!(property, Node::Xml(_)) => Some(Value::Map(read(property)?)),
        ("class", _) => Some(Value::Map(untyped(property, "value")?)),
        ("list", _) => {
            let items = property.list("value", &["item"])?;
            Some(Value::List(items.iter().map(value).collect::<Result<_, _>>()?))
        }
        ("bool", word) => Some(Value::Bool(!["", "0", "false"].contains(&word))),
        ("int" | "float" | "color" | "object", "") | ("object", "0") => Some(Value::Null),
        ("int", number) => number.parse().ok().map(Value::Int),
        ("float", number) => number.parse().ok().map(Value::Float),
        ("color", digits) => color(digits.trim_start_matches('#')),
        ("object", id) => Some(Value::Object(id.to_owned())),
        _ => None,
    };
    // Tiled opens a map with a value that it cannot read, so that stays text.
    Ok(typed.unwrap_or(Value::String(text)))
}

fn color(digits: &str) -> Option<Value> {
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Value::Color([red, green, blue, u8::MAX])),
        8 => Some(Value::Color([red, green, blue, alpha])),
        _ => None,
    }
}

/// What the options can call them: `name=value`, and the bare name of one that is true.
pub fn names(properties: &Properties) -> Vec<String> {
    let names = properties.iter().flat_map(|(name, value)| match value {
        Value::Bool(true) => vec![name.clone(), format!("{name}=true")],
        Value::Bool(false) => vec![format!("{name}=false")],
        Value::Int(number) => vec![format!("{name}={number}")],
        Value::Float(number) => vec![format!("{name}={number}")],
        Value::String(text) => vec![format!("{name}={text}")],
        _ => Vec::new(),
    });
    names.collect()
}
