//! Reads JSON.

use crate::Value;
use crate::error::Cause;
use serde::Deserialize;
use serde_json::{Value as Json, error::Category};

/// `editor` is what should have saved it.
pub fn parse<'a, D: Deserialize<'a>>(text: &'a str, editor: &str) -> Result<D, Cause> {
    serde_json::from_str(text).map_err(|error| {
        let fault = match error.classify() {
            Category::Eof => "the file is cut off",
            Category::Data => &format!("this is not what {editor} saves"),
            Category::Syntax | Category::Io => "the JSON is not valid",
        };
        Cause::malformed(format_args!("{fault}: {error}"))
    })
}

/// A value whose type the file does not give.
pub fn plain(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        &Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => number
            .as_i64()
            .map(Value::Int)
            .or(number.as_f64().map(Value::Float))
            .unwrap_or(Value::Null),
        Json::String(text) => Value::String(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(plain).collect()),
        Json::Object(members) => {
            Value::Map(members.iter().map(|(name, member)| (name.clone(), plain(member))).collect())
        }
    }
}
