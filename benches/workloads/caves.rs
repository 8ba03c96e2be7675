//! A bitmap of caves, for tile maps and masks.

/// Solid and open cells. The pattern is alike everywhere, so its outline grows with its area.
pub struct Caves {
    pub size: [usize; 2],
    solid: Vec<bool>,
}

impl Caves {
    /// Caves about `span` cells across, in a solid frame.
    pub fn new(size @ [columns, rows]: [usize; 2], span: f32) -> Self {
        let is_solid = |index: usize| {
            let column = index % columns;
            let row = index / columns;
            let is_frame = column == 0 || row == 0 || column == columns - 1 || row == rows - 1;
            // Waves whose periods have no common multiple never repeat.
            let [x, y] = [column, row].map(|cell| cell as f32 * 2.0 / span);
            is_frame || (x + (0.71 * y).sin()).sin() + (1.37 * y + (0.53 * x).sin()).sin() > 0.3
        };
        Self { size, solid: (0..columns * rows).map(is_solid).collect() }
    }

    pub fn is_solid(&self, [column, row]: [usize; 2]) -> bool {
        self.solid[row * self.size[0] + column]
    }
}
