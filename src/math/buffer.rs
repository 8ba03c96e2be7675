//! Buffers that are written by place, and kept from one call to the next.

use alloc::vec::Vec;

/// Makes a buffer at least so long. It is never cleared, so that it is not filled again.
#[inline(always)]
pub(crate) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        grow(buffer, len);
    }
}

/// The capacity to spare lets the next calls need a little more, and not allocate.
#[cold]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() < len {
        buffer.reserve(2 * len - buffer.len());
    }
    buffer.resize((len + 64).min(buffer.capacity()), T::default());
}
