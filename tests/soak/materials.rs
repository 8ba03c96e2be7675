//! Ground of eight materials under a long series of awkward edits.

use crate::count;
use crate::real::*;
use crate::terrain::{Digger, SIZE};
use carve2d::prelude::*;
use std::collections::VecDeque;

const MATERIALS: usize = 8;

/// A point that is nearer than this to an edge may be on either side of it.
const DOUBT: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Carve,
    /// Of the materials below this one.
    CarveBelow(u32),
    Fill(Tag),
    FillEmpty(Tag),
    Paint(Tag),
}

impl Edit {
    fn of(self, old: Option<Tag>) -> Option<Tag> {
        match self {
            Self::Carve => None,
            Self::CarveBelow(first) => old.filter(|tag| tag.0 >= first),
            Self::Fill(tag) => Some(tag),
            Self::FillEmpty(tag) => old.or(Some(tag)),
            Self::Paint(tag) => old.and(Some(tag)),
        }
    }
}

struct Miner {
    digger: Digger,
    /// The newest edits, from the last back.
    history: VecDeque<(Shape, Edit)>,
    /// What the same edits make with no tags, unless some depend on them.
    untagged: Option<Terrain>,
}

impl Miner {
    fn brush(&mut self) -> Shape {
        let brush = self.digger.brush();
        if !self.digger.rng.chance(0.2) {
            return brush;
        }
        // This one is tangent to a border, or is centred on it.
        let Digger { rng, land, .. } = &mut self.digger;
        let hidden = [Tag(rng.below(MATERIALS) as u32)];
        let center = brush.bounds().unwrap().center().unwrap();
        let Some(border) = land.without_tags(hidden).nearest(center) else { return brush };
        let radius = rng.range(2.0, 9.0) as f32;
        let center = border.position + border.normal * (radius * rng.pick(&[-1.0, 0.0, 1.0]));
        let is_within = (0..2).all(|axis| (0.0..SIZE[axis]).contains(&center[axis].into()));
        if is_within { Circle::new(center, radius).unwrap().into() } else { brush }
    }

    fn edit(&mut self, number: usize) {
        let brush = self.brush();
        let Digger { rng, land, .. } = &mut self.digger;
        let tag = Tag(rng.below(MATERIALS) as u32);
        let selective = if self.untagged.is_some() { Edit::Carve } else { Edit::CarveBelow(tag.0) };
        let fill = Edit::Fill(tag);
        let edit =
            rng.pick(&[Edit::Carve, selective, fill, fill, Edit::FillEmpty(tag), Edit::Paint(tag)]);
        let tagged = brush.tagged(tag);
        let result = match edit {
            Edit::Carve => land.carve(if rng.chance(0.3) { &tagged } else { &brush }),
            Edit::CarveBelow(first) => land.carve_only(&brush, 0..first).map(|dug| *dug),
            Edit::Fill(_) => land.fill(&tagged),
            Edit::FillEmpty(_) => land.fill_empty(&tagged),
            Edit::Paint(_) => land.paint(&tagged),
        };
        assert!(result.is_ok(), "edit {number}: {result:?} for {edit:?} of {brush:?}");
        match (&mut self.untagged, edit) {
            (Some(land), Edit::Carve) => _ = land.carve(&brush).unwrap(),
            (Some(land), Edit::Fill(_) | Edit::FillEmpty(_)) => _ = land.fill(&brush).unwrap(),
            _ => {}
        }
        self.history.push_front((brush, edit));
        self.history.truncate(6000);
    }

    /// What the history says is at a point, if it can tell.
    fn expected(&self, point: [f32; 2]) -> Option<Option<Tag>> {
        let mut later = Vec::new();
        for (brush, edit) in &self.history {
            let distance = brush.nearest(point).unwrap().distance;
            if distance.abs() < DOUBT {
                return None;
            }
            if distance < 0.0 {
                later.push(*edit);
                if matches!(edit, Edit::Carve | Edit::Fill(_)) {
                    return Some(later.iter().rev().fold(None, |old, edit| edit.of(old)));
                }
            }
        }
        None
    }

    fn check(&mut self, number: usize) {
        self.digger.land.audit();
        let mut known = 0;
        for _ in 0..200 {
            let point = pair::<f32>(self.digger.point());
            let land = &self.digger.land;
            let Some(expected) = self.expected(point) else { continue };
            known += 1;
            assert_eq!(land.tag_at(point), expected, "edit {number}: {point:?}");
            let hidden = [Tag(1), Tag(4), Tag(6)];
            let is_solid = expected.is_some_and(|tag| !hidden.contains(&tag));
            let ray = Ray::new(point, pair::<f32>(heading(self.digger.rng.range(0.0, 6.3))));
            let first = land.without_tags(hidden).cast(ray);
            assert_eq!(first.is_some_and(|hit| hit.inside), is_solid, "edit {number}: {ray:?}");
            if let Some(untagged) = &self.untagged {
                assert_eq!(
                    untagged.contains(point),
                    expected.is_some(),
                    "edit {number}: {point:?}"
                );
            }
        }
        assert!(known > 100, "edit {number}");

        let land = &self.digger.land;
        let boundary = land.boundary();
        let total =
            |areas: Vec<(Tag, f32)>| areas.iter().map(|&(_, area)| f64::from(area)).sum::<f64>();
        let of_islands: f64 =
            boundary.islands().iter().map(|island| total(island.materials())).sum();
        for sum in [total(land.materials()), of_islands] {
            assert!((sum - f64::from(boundary.area())).abs() < 0.05, "edit {number}: {sum}");
        }
        if let Some(untagged) = &self.untagged {
            assert!((untagged.boundary().area() - boundary.area()).abs() < 0.05, "edit {number}");
        }
        let loaded: Terrain = postcard::from_bytes(&postcard::to_allocvec(land).unwrap()).unwrap();
        assert_eq!(loaded.checksum(), land.checksum(), "edit {number}");
    }
}

fn mine(has_untagged_twin: bool) {
    let digger = Digger::new();
    let untagged = has_untagged_twin.then(|| digger.land.clone());
    let mut miner = Miner { digger, history: VecDeque::new(), untagged };
    let mut most_edges = 0;
    for number in 1..=count(1_000_000) {
        miner.edit(number);
        if number % 5000 == 0 {
            miner.check(number);
            most_edges = most_edges.max(miner.digger.land.edge_count());
        }
    }
    println!("at most {most_edges} edges");
    assert!(most_edges < 10 * (SIZE[0] * SIZE[1] / 100.0) as usize);
}

#[test]
fn the_tag_at_a_point_is_what_the_history_says() {
    mine(false);
}

#[test]
fn the_outline_is_that_of_the_same_edits_with_no_tags() {
    mine(true);
}
