//! The winding number of the old curves, along the new ones.
//!
//! The old curves are not closed, so their winding number cannot be counted from the bottom up. But every old
//! curve that meets a new one is in the sweep. So differences are carried along the new curves from event to
//! event, in a union-find with offsets, and each set of events needs the true value at one place.

use alloc::vec::Vec;

/// A winding number, or one for each material.
pub(crate) trait Winding: Clone + Default + PartialEq {
    /// `self + sign * other`, where `sign` is 1 or −1.
    fn plus(&self, other: &Self, sign: i32) -> Self;
}

impl Winding for i32 {
    #[inline(always)]
    fn plus(&self, other: &Self, sign: i32) -> Self {
        self + sign * other
    }
}

struct SetNode<W> {
    parent: u32,
    /// The winding number below this event, minus the winding number below its parent.
    offset: W,
    has_new: bool,
}

#[derive(Default)]
pub(super) struct Windings<W> {
    events: Vec<SetNode<W>>,
}

impl<W: Winding> Windings<W> {
    pub fn with_capacity(events: usize) -> Self {
        Self { events: Vec::with_capacity(events) }
    }

    pub fn add_event(&mut self, has_new: bool) -> u32 {
        let parent = self.events.len() as u32;
        self.events.push(SetNode { parent, offset: W::default(), has_new });
        parent
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether a new curve touches the event. If so, every old curve through that point is in the sweep.
    pub fn has_new(&self, event: u32) -> bool {
        self.events.get(event as usize).is_some_and(|noted| noted.has_new)
    }

    /// The root of the event's set, and the winding number below `event` relative to the root's.
    pub fn find(&mut self, mut event: u32) -> (u32, W) {
        let mut total = W::default();
        loop {
            let here = &self.events[event as usize];
            if here.parent == event {
                return (event, total);
            }
            // Path halving.
            let above = &self.events[here.parent as usize];
            let parent = above.parent;
            let offset = here.offset.plus(&above.offset, 1);
            total = total.plus(&offset, 1);
            let here = &mut self.events[event as usize];
            here.parent = parent;
            here.offset = offset;
            event = parent;
        }
    }

    /// Records that two places, each an event plus an offset, have the same winding number. Returns false on
    /// a contradiction.
    pub fn equate(&mut self, places: [(u32, &W); 2]) -> bool {
        let [(first, ours), (second, theirs)] = places.map(|(event, offset)| {
            let (root, more) = self.find(event);
            (root, more.plus(offset, 1))
        });
        if first != second {
            let joined = &mut self.events[second as usize];
            joined.parent = first;
            joined.offset = ours.plus(&theirs, -1);
        }
        first != second || ours == theirs
    }
}
