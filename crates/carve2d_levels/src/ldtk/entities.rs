//! The entities of a layer, as objects.

use super::definitions::Definitions;
use super::fields::{self, Cells};
use super::schema::Layer;
use crate::draft::{Draft, Figure, ObjectDraft, Piece};
use crate::error::Cause;
use crate::object::About;
use crate::options::Role;
use glam::{DAffine2, DVec2};

pub fn add_all(
    layer: &Layer,
    role: Role,
    cells: Cells,
    definitions: &Definitions,
    draft: &mut Draft,
) -> Result<(), Cause> {
    for entity in &layer.entity_instances {
        let name = &entity.identifier;
        let properties = fields::convert(&entity.field_instances, cells, draft.options)
            .map_err(|cause| cause.at(format_args!("entity {name:?} at {:?}", entity.px)))?;
        let size = DVec2::new(entity.width.into(), entity.height.into());
        let is_round = definitions.round_entities.contains(name.as_str());
        let figure = if is_round { Figure::Ellipse(size) } else { Figure::Rect(size) };
        let corner = DAffine2::from_translation(-DVec2::from(entity.pivot) * size);
        let names = [name].into_iter().chain(&entity.tags).chain([&layer.identifier]);
        let tag = draft.tags.of(&names.map(String::as_str).collect::<Vec<_>>());
        let object = ObjectDraft {
            about: About {
                id: entity.iid.clone(),
                name: name.clone(),
                class: name.clone(),
                layer: layer.identifier.clone(),
                properties,
                is_solid: role == Role::Solid,
            },
            position: cells.origin + DVec2::from(entity.px),
            degrees: 0.0,
            pieces: vec![Piece::new(figure, corner, tag)],
            points: Vec::new(),
        };
        draft.add_object(object, role)?;
    }
    Ok(())
}
