//! Scratch buffers that are written by index, and reused from one call to the next.

use alloc::vec::Vec;

/// Grows a buffer to at least `len`. Old contents stay, which saves filling it on every call.
#[inline(always)]
pub(crate) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        grow(buffer, len);
    }
}

/// Reserves spare capacity, so that slightly larger later calls do not allocate.
#[cold]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() < len {
        buffer.reserve(2 * len - buffer.len());
    }
    buffer.resize((len + 64).min(buffer.capacity()), T::default());
}
