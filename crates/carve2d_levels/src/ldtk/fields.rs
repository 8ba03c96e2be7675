//! LDtk's fields as our values.

use super::schema::Field;
use crate::error::Cause;
use crate::json::plain;
use crate::{Options, Properties, Value};
use glam::DVec2;
use serde_json::Value as Json;

/// A square grid.
#[derive(Clone, Copy)]
pub struct Cells {
    pub origin: DVec2,
    pub size: f64,
}

/// Points are on the grid of `cells`.
pub fn convert(fields: &[Field], cells: Cells, options: &Options) -> Result<Properties, Cause> {
    let center = |cell: DVec2| (cells.origin + (cell + 0.5) * cells.size) * options.axes();
    let convert = |Field { identifier, kind, value }: &Field| match typed(kind, value, &center) {
        Some(value) => Ok((identifier.clone(), value)),
        None => Err(Cause::malformed(format_args!("field {identifier:?} is not a valid {kind}"))),
    };
    fields.iter().map(convert).collect()
}

fn typed(kind: &str, json: &Json, center: &impl Fn(DVec2) -> DVec2) -> Option<Value> {
    if json.is_null() {
        return Some(Value::Null);
    }
    if let Some(item_kind) = kind.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>')) {
        let items = json.as_array()?.iter().map(|item| typed(item_kind, item, center));
        return items.collect::<Option<_>>().map(Value::List);
    }
    Some(match kind {
        // A whole one is saved without its point.
        "Float" => Value::Float(json.as_f64()?),
        "Color" => {
            let rgb = u32::from_str_radix(json.as_str()?.strip_prefix('#')?, 16).ok()?;
            let [_, red, green, blue] = rgb.to_be_bytes();
            Value::Color([red, green, blue, u8::MAX])
        }
        "Point" => {
            Value::Point(center(DVec2::new(json["cx"].as_f64()?, json["cy"].as_f64()?)).into())
        }
        "EntityRef" => Value::Object(json["entityIid"].as_str()?.to_owned()),
        _ => plain(json),
    })
}
