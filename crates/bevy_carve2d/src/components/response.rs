//! carve2d's [`Response`], in a form that Bevy can reflect.

use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use carve2d::{Response, To};

#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum ReflectedResponse {
    #[default]
    Stop,
    Pass,
    Slide {
        friction: f32,
    },
    Bounce {
        restitution: f32,
        friction: f32,
        rest_below: f32,
    },
    Redirect(Vec2),
}

impl ReflectedResponse {
    pub fn restitution(self) -> f32 {
        if let Self::Bounce { restitution, .. } = self { restitution } else { 0.0 }
    }
}

impl From<Response> for ReflectedResponse {
    fn from(response: Response) -> Self {
        match response {
            Response::Pass => Self::Pass,
            Response::Redirect(velocity) => Self::Redirect(velocity.to()),
            Response::Slide => Self::Slide { friction: 0.0 },
            Response::Damped { restitution: None, friction, .. } => Self::Slide { friction },
            Response::Bounce(restitution) => {
                Self::Bounce { restitution, friction: 0.0, rest_below: 0.0 }
            }
            Response::Damped { restitution: Some(restitution), friction, rest_below, .. } => {
                Self::Bounce { restitution, friction, rest_below }
            }
            _ => Self::Stop,
        }
    }
}

impl From<ReflectedResponse> for Response {
    fn from(response: ReflectedResponse) -> Self {
        match response {
            ReflectedResponse::Stop => Self::Stop,
            ReflectedResponse::Pass => Self::Pass,
            ReflectedResponse::Redirect(velocity) => Self::redirect(velocity),
            ReflectedResponse::Slide { friction } => Self::Slide.friction(friction),
            ReflectedResponse::Bounce { restitution, friction, rest_below } => {
                Self::Bounce(restitution).friction(friction).rest_below(rest_below)
            }
        }
    }
}
