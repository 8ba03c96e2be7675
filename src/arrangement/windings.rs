//! The winding number of the old curves, along the new ones.
//!
//! The old curves are not closed, so it cannot be counted from the bottom up. But every one that meets
//! a new curve is there. So it is carried along the new curves from event to event, in a union-find
//! with offsets, and each set of events then needs its true value at one place.

use alloc::vec::Vec;

/// One number, or one for each material.
pub(crate) trait Winding: Clone + Default + PartialEq {
    /// The sum with another, which is first multiplied by 1 or −1.
    fn plus(&self, other: &Self, sign: i32) -> Self;
}

impl Winding for i32 {
    #[inline(always)]
    fn plus(&self, other: &Self, sign: i32) -> Self {
        self + sign * other
    }
}

struct Event<W> {
    parent: u32,
    /// The number below this event, less that below its parent.
    offset: W,
    has_new: bool,
}

#[derive(Default)]
pub(super) struct Windings<W> {
    events: Vec<Event<W>>,
}

impl<W: Winding> Windings<W> {
    pub fn with_capacity(events: usize) -> Self {
        Self { events: Vec::with_capacity(events) }
    }

    pub fn add_event(&mut self, has_new: bool) -> u32 {
        let parent = self.events.len() as u32;
        self.events.push(Event { parent, offset: W::default(), has_new });
        parent
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether a new curve is at an event. Then so are all the old ones that belong there.
    pub fn has_new(&self, event: u32) -> bool {
        self.events.get(event as usize).is_some_and(|noted| noted.has_new)
    }

    /// The event that stands for a set, and how much greater the number is below this one.
    pub fn find(&mut self, mut event: u32) -> (u32, W) {
        let mut total = W::default();
        loop {
            let here = &self.events[event as usize];
            if here.parent == event {
                return (event, total);
            }
            // Each event on the way is moved up to its grandparent.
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

    /// Notes that two places, each an event and an offset from it, have the same number. Returns
    /// whether that agrees with what was known.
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
