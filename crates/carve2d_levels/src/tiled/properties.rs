//! The `tiled` crate's values as ours.

use crate::{Properties, Value};
use glam::DVec2;
use tiled::PropertyValue;

pub fn convert(properties: &tiled::Properties) -> Properties {
    properties.iter().map(|(name, it)| (name.clone(), value(it))).collect()
}

fn value(property: &PropertyValue) -> Value {
    match property {
        &PropertyValue::BoolValue(it) => Value::Bool(it),
        &PropertyValue::IntValue(it) => Value::Int(it.into()),
        &PropertyValue::FloatValue(it) => Value::Float(as_written(it)),
        PropertyValue::ColorValue(it) => Value::Color([it.red, it.green, it.blue, it.alpha]),
        PropertyValue::StringValue(it) | PropertyValue::FileValue(it) => Value::String(it.clone()),
        PropertyValue::ObjectValue(0) => Value::Null,
        PropertyValue::ObjectValue(id) => Value::Object(id.to_string()),
        PropertyValue::ListValue(items) => Value::List(items.iter().map(value).collect()),
        PropertyValue::ClassValue { properties, .. } => Value::Map(convert(properties)),
    }
}

/// The decimal in the file, which `tiled` has rounded to `f32`. Merely widened, 0.1 + 0.2 would
/// miss 0.3 by enough to leave a seam in `f64`.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().expect("a float parses from its own text")
}

pub fn point(x: f32, y: f32) -> DVec2 {
    DVec2::new(as_written(x), as_written(y))
}
