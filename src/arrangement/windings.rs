//! The winding number of the old curves, along the new ones.
//!
//! The old curves are not closed, so it cannot be counted from the bottom up. But every one that meets
//! a new curve is there. So it is carried along the new curves from event to event, in a union-find
//! with offsets, and each set of events then needs its true value at one place.

use alloc::vec::Vec;

#[derive(Clone, Copy)]
struct Event {
    parent: u32,
    /// The number below this event, less that below its parent.
    offset: i32,
    has_new: bool,
}

#[derive(Default)]
pub(super) struct Windings {
    events: Vec<Event>,
}

impl Windings {
    pub fn with_capacity(events: usize) -> Self {
        Self { events: Vec::with_capacity(events) }
    }

    pub fn add_event(&mut self, has_new: bool) -> u32 {
        let parent = self.events.len() as u32;
        self.events.push(Event { parent, offset: 0, has_new });
        parent
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether a new curve is at an event. Then so are all the old ones that belong there.
    pub fn has_new(&self, event: u32) -> bool {
        self.events.get(event as usize).is_some_and(|it| it.has_new)
    }

    /// The event that stands for a set, and how much greater the number is below this one.
    pub fn find(&mut self, mut event: u32) -> (u32, i32) {
        let mut total = 0;
        loop {
            let Event { parent, offset, .. } = self.events[event as usize];
            if parent == event {
                return (event, total);
            }
            // Each event on the way is moved up to its grandparent.
            let (above, it) = (self.events[parent as usize], &mut self.events[event as usize]);
            (it.parent, it.offset) = (above.parent, offset + above.offset);
            (event, total) = (it.parent, total + it.offset);
        }
    }

    /// Notes that two places, each an event and an offset from it, have the same number. Returns
    /// whether that agrees with what was known.
    pub fn equate(&mut self, places: [(u32, i32); 2]) -> bool {
        let [(first, ours), (second, theirs)] = places.map(|(event, offset)| {
            let (root, more) = self.find(event);
            (root, offset + more)
        });
        if first != second {
            let it = &mut self.events[second as usize];
            (it.parent, it.offset) = (first, ours - theirs);
        }
        first != second || ours == theirs
    }
}
