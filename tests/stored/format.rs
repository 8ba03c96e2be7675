//! One format that people read, and one that they do not.

use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Postcard,
}

pub const FORMATS: [Format; 2] = [Format::Json, Format::Postcard];

pub trait Stored: Serialize + DeserializeOwned + Debug {}
impl<Value: Serialize + DeserializeOwned + Debug> Stored for Value {}

impl Format {
    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
        }
    }

    pub fn load<Value: Stored>(self, bytes: &[u8]) -> Result<Value, String> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        }
    }

    pub fn copy<Value: Stored>(self, value: &Value) -> Value {
        self.load(&self.save(value)).unwrap()
    }
}

#[track_caller]
pub fn assert_refused<Value: Stored>(json: impl ToString, cause: &str) {
    let error = Format::Json.load::<Value>(json.to_string().as_bytes()).unwrap_err();
    assert!(error.contains(cause), "{error:?} does not mention {cause:?}");
}
