//! The user's own data: Tiled's properties, LDtk's fields and SVG's `data-` attributes.

use std::collections::BTreeMap;

/// Values by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a Tiled property, an LDtk field or an SVG `data-` attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A field or a reference that is not set.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// Text, the name of an enum's variant, or a file's path as it was written.
    String(String),
    /// Red, green, blue and alpha, in sRGB.
    Color([u8; 4]),
    /// The centre of the cell that an LDtk point names, in the level's coordinates.
    Point([f64; 2]),
    /// The [id](crate::Object::id) of another object.
    Object(String),
    /// A list or an array.
    List(Vec<Value>),
    /// The members of a Tiled class, or the rectangle of an LDtk tile.
    Map(Properties),
}

impl Value {
    /// The value, if it is a `Bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is an `Int`.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a `Float` or an `Int`.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Float(value) = *self {
            Some(value)
        } else {
            self.as_i64().map(|whole| whole as f64)
        }
    }

    /// The value, if it is a `String`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(value) = self { Some(value) } else { None }
    }
}
