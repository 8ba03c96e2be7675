//! Where the edges of a world have changed since the last update.

use super::{Hit64, Subject, World};
use crate::Error;
use crate::csg::Solid;
use crate::edge::Curve;
use crate::history::Bookmark;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Transform, sort_ids};
use crate::ray::{BodyId, Surface, Tag};
use crate::scene::{Bodies, Placed, Selection};
use crate::terrain::TerrainData;
use alloc::{boxed::Box, vec, vec::Vec};

/// Curves in the world, each with the tolerance of its body.
type Curves = Vec<(Curve, f64)>;

#[derive(Clone, Default)]
pub struct EdgeTracker {
    /// `None` before the first update, and after an update through a view with a filter closure.
    view: Option<ViewKey>,
    scene: Option<Bookmark>,
    /// By slot.
    seen: Vec<SeenBody>,
    /// The number of curves at the last full gather.
    count: usize,
}

/// What a view leaves out.
#[derive(Clone, PartialEq)]
struct ViewKey {
    rel_tol: f64,
    hidden_tags: Option<Vec<Tag>>,
    selection: Selection,
    /// The slots that it leaves out one by one.
    except: Vec<u32>,
}

#[derive(Clone)]
struct SeenBody {
    bounds: Aabb,
    identity: Identity,
}

/// A fingerprint that shows whether a body is unchanged.
#[derive(Clone)]
enum Identity {
    Unknown,
    Checksum(u64),
    Terrain(Box<SeenTerrain>),
}

#[derive(Clone)]
struct SeenTerrain {
    transform: Option<Transform>,
    magnitude: f64,
    edits: Bookmark,
}

impl SeenBody {
    const NOTHING: Self = Self { bounds: Aabb::EMPTY, identity: Identity::Unknown };
}

impl ViewKey {
    fn of(world: &World<'_>) -> Option<Self> {
        let mut key = Self {
            rel_tol: world.rel_tol,
            hidden_tags: world.tags.map(|tags| tags.hidden.to_vec()),
            selection: Selection::default(),
            except: Vec::new(),
        };
        if let Subject::Scene { bodies, selection, except } = world.subject {
            key.except.extend(
                except.iter().filter(|&&id| bodies.slot(id).is_ok()).map(|id: &BodyId| id.slot),
            );
            if let Some((own, _)) = selection.met_by {
                key.except.push(own);
                key.except.extend(bodies.group_mates(own));
            }
            key.selection =
                Selection { met_by: selection.met_by.map(|(_, filter)| (0, filter)), ..selection };
        }
        world.filter.is_none().then_some(key)
    }

    fn differs_only_by_slots(&self, other: &Self) -> bool {
        (self.rel_tol, &self.hidden_tags, self.selection)
            == (other.rel_tol, &other.hidden_tags, other.selection)
    }
}

impl Bodies {
    fn group_mates(&self, own: u32) -> impl Iterator<Item = u32> {
        let slots = self.properties(own).group.map(|_| self.properties.keys());
        slots.into_iter().flatten().copied().filter(move |&slot| self.are_of_one_group(own, slot))
    }
}

impl EdgeTracker {
    /// Boxes that cover every added or removed curve, each with the curves now inside it. `terrain` is given if
    /// the world is a single terrain.
    pub fn update(
        &mut self,
        world: &World<'_>,
        terrain: Option<&TerrainData>,
    ) -> Result<Vec<(Aabb, Curves)>, Error> {
        if let Subject::Single(solid @ Solid::Tree(_)) = world.subject {
            solid.with_outline(world.rel_tol, |_| ())?;
        }
        let view = ViewKey::of(world);
        let changed_slots = self.changed_slots(world, view.as_ref());
        let slot_count = world.bodies().map_or(1, |bodies| bodies.slots.len());
        self.view = view;
        self.scene = world.bodies().map(|bodies| bodies.changes.bookmark());

        let mut boxes = Vec::new();
        let is_known = changed_slots.is_some();
        if !is_known {
            self.seen.clear();
        }
        self.seen.resize(slot_count.max(self.seen.len()), SeenBody::NOTHING);
        for slot in changed_slots.unwrap_or_else(|| (0..slot_count as u32).collect()) {
            let Some(seen) = self.seen.get_mut(slot as usize) else { continue };
            let body = if (slot as usize) < slot_count { world.body(slot) } else { None };
            let Some(body) = body else {
                boxes.push(core::mem::replace(seen, SeenBody::NOTHING).bounds);
                continue;
            };
            let own_terrain =
                world.bodies().and_then(|bodies| bodies.slots[slot as usize].terrain());
            seen.update(
                &body,
                own_terrain.map(|terrain| terrain.data()).or(terrain),
                world.is_scene(),
                &mut boxes,
            );
        }
        boxes.retain(|bounds| !bounds.is_empty());
        boxes.dedup();
        Ok(is_known
            .then(|| self.gather_each(world, &boxes))
            .flatten()
            .unwrap_or_else(|| self.gather_all(world)))
    }

    /// The slots to look at again. `None` if any may have changed.
    fn changed_slots(&self, world: &World<'_>, view: Option<&ViewKey>) -> Option<Vec<u32>> {
        let (old, new) =
            self.view.as_ref().zip(view).filter(|(old, new)| old.differs_only_by_slots(new))?;
        let Some(bodies) = world.bodies() else { return self.scene.is_none().then(|| vec![0]) };
        let mut slots = Vec::from_iter(bodies.changes.since(self.scene.as_ref()?)?.places());
        if old.except != new.except {
            slots.extend(old.except.iter().chain(&new.except));
        }
        sort_ids(&mut slots);
        Some(slots)
    }

    /// `None` once it is quicker to take all the curves.
    fn gather_each(&self, world: &World<'_>, boxes: &[Aabb]) -> Option<Vec<(Aabb, Curves)>> {
        let mut budget = 2 * self.count + 1024;
        let gather = |&bounds: &Aabb| {
            let curves = world.curves_inside(bounds);
            budget = budget.checked_sub(curves.len())?;
            Some((bounds, curves))
        };
        boxes.iter().map(gather).collect()
    }

    fn gather_all(&mut self, world: &World<'_>) -> Vec<(Aabb, Curves)> {
        let curves = world.curves_inside(Aabb::EVERYTHING);
        self.count = curves.len();
        vec![(Aabb::EVERYTHING, curves)]
    }
}

impl SeenBody {
    /// Records a body's current state, and adds boxes round the parts that have changed.
    fn update(
        &mut self,
        body: &Placed<'_>,
        terrain: Option<&TerrainData>,
        is_in_scene: bool,
        boxes: &mut Vec<Aabb>,
    ) {
        let margin = MARGIN * body.tol(0.0);
        let padded = |bounds: Aabb| if bounds.is_empty() { bounds } else { bounds.grown(margin) };
        let identity = match (terrain, body.solid) {
            (Some(terrain), _) => Identity::Terrain(Box::new(SeenTerrain {
                transform: body.transform,
                magnitude: terrain.outline.magnitude,
                edits: terrain.edits.bookmark(),
            })),
            // The scene's change log already reports changed shapes.
            _ if is_in_scene => Identity::Unknown,
            (None, Solid::Primitive(..)) => Identity::Unknown,
            (None, solid) => {
                let checksum = solid.with_outline(body.rel_tol, |outline| outline.checksum());
                checksum.map_or(Identity::Unknown, Identity::Checksum)
            }
        };
        let old = core::mem::replace(self, Self { bounds: padded(body.bounds()), identity });
        match (&old.identity, &self.identity, terrain) {
            (Identity::Checksum(old), Identity::Checksum(new), _) if old == new => return,
            (Identity::Terrain(old), Identity::Terrain(new), Some(terrain))
                if (old.transform, old.magnitude) == (new.transform, new.magnitude) =>
            {
                if let Some(edits) = terrain.edits.since(&old.edits) {
                    let transform = body.transform.unwrap_or(Transform::IDENTITY);
                    let edits = edits.0.into_iter().flatten().filter(|bounds| !bounds.is_empty());
                    return boxes.extend(edits.map(|&bounds| padded(transform.bounds(bounds))));
                }
            }
            _ => {}
        }
        boxes.extend([old.bounds, self.bounds]);
    }
}

impl World<'_> {
    /// The curves that lie wholly within a box, some perhaps twice.
    fn curves_inside(&self, bounds: Aabb) -> Curves {
        let mut curves = Vec::new();
        self.within(bounds, |body| {
            let tolerance = body.tol(0.0);
            body.curves_within(bounds, |curve| {
                if bounds.union(curve.bounds()) == bounds && self.admits_curve(body, curve) {
                    curves.push((*curve, tolerance));
                }
            });
        });
        curves
    }

    /// A wall counts if either of its sides does.
    fn admits_curve(&self, body: &Placed<'_>, curve: &Curve) -> bool {
        let admits = |side: f64| {
            self.admits(|| {
                let middle = curve.midpoint();
                let normal = curve.normal_at(middle) * side;
                Hit64::at(
                    middle,
                    -normal,
                    Surface::new(0.0, normal, curve.tag, body.tol(0.0)),
                    body,
                )
            })
        };
        admits(1.0) || curve.is_wall() && admits(-1.0)
    }
}
