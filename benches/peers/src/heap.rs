//! Counts the bytes that a value keeps on the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;
static IN_USE: AtomicIsize = AtomicIsize::new(0);

/// There is one thread, and a locked addition would slow the peers that allocate most.
fn count(bytes: isize) {
    IN_USE.store(IN_USE.load(Relaxed) + bytes, Relaxed);
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// The bytes that some work leaves on the heap, with what it returns.
pub fn bytes_kept<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let before = IN_USE.load(Relaxed);
    let value = work();
    ((IN_USE.load(Relaxed) - before) as usize, value)
}

/// The heap of a clone, which has no spare capacity. What it shares with the original counts too.
pub fn bytes_of<T: Clone>(value: T) -> usize {
    let clone = std::hint::black_box(value.clone());
    drop(value);
    let with_clone = IN_USE.load(Relaxed);
    drop(clone);
    (with_clone - IN_USE.load(Relaxed)) as usize
}
