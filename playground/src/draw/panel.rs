//! The side panel: the modes, the present mode's figures, and the keys.

use super::painter::{text, text_width};
use super::theme;
use crate::model::Mode;
use macroquad::prelude::*;

pub const WIDTH: f32 = 380.0;
const MARGIN: f32 = 16.0;
const LINE: f32 = 17.0;
const TOP: f32 = 88.0;
const TABS_IN_ROW: usize = 4;

/// Each key, and what it does.
pub type Keys = &'static [(&'static str, &'static str)];

const COMMON_KEYS: Keys = &[
    ("wheel", "zoom"),
    ("middle, Shift", "hold and move to pan"),
    ("P", "print a line for `query --f32`"),
    ("1-7, R, Esc", "mode, reset, quit"),
];

#[derive(Default)]
pub struct Panel {
    lines: Vec<(String, Color)>,
}

impl Panel {
    pub fn heading(&mut self, words: impl Into<String>) {
        if !self.lines.is_empty() {
            self.line("");
        }
        self.colored(words, theme::ACCENT);
    }

    pub fn line(&mut self, words: impl Into<String>) {
        self.colored(words, theme::TEXT);
    }

    pub fn colored(&mut self, words: impl Into<String>, color: Color) {
        self.lines.push((words.into(), color));
    }

    /// Takes as many lines as the words need.
    pub fn wrapped(&mut self, words: &str, color: Color) {
        let mut line = String::new();
        for word in words.split_inclusive(' ') {
            if text_width(&line) + text_width(word) > WIDTH - 2.0 * MARGIN {
                self.colored(std::mem::take(&mut line), color);
            }
            line.push_str(word);
        }
        self.colored(line, color);
    }

    /// `scroll` is the number of lines to skip. It is cut down to what there is to skip.
    pub fn draw(mut self, mode: Mode, keys: Keys, scroll: &mut usize) {
        let left = super::view_size().x;
        draw_rectangle(left, 0.0, WIDTH, screen_height(), theme::PANEL);
        tabs(left + MARGIN, mode);

        let help_top = screen_height() - (keys.len() + COMMON_KEYS.len()) as f32 * LINE;
        draw_rectangle(left + MARGIN, help_top - 22.0, WIDTH - 2.0 * MARGIN, 1.0, theme::RULE);
        for (index, (key, meaning)) in keys.iter().chain(COMMON_KEYS).enumerate() {
            let start = vec2(left + MARGIN, help_top + index as f32 * LINE);
            text(key, start, theme::TEXT);
            text(meaning, start + vec2(112.0, 0.0), theme::MUTED);
        }

        let room = ((help_top - 14.0 - TOP) / LINE).max(1.0) as usize;
        *scroll = self.lines.len().saturating_sub(room).min(*scroll);
        self.lines.drain(..*scroll);
        if self.lines.len() > room {
            let hidden = self.lines.split_off(room - 1).len();
            self.colored(format!("and {hidden} more lines; scroll here to see them"), theme::MUTED);
        }
        for (index, (words, color)) in self.lines.iter().enumerate() {
            text(words, vec2(left + MARGIN, TOP + index as f32 * LINE), *color);
        }
    }
}

fn tabs(left: f32, present: Mode) {
    let step = vec2((WIDTH - 2.0 * MARGIN) / TABS_IN_ROW as f32, 26.0);
    let size: Vec2 = step - 3.0;
    for (index, mode) in Mode::ALL.into_iter().enumerate() {
        let (plate, ink) = match mode == present {
            true => (theme::ACCENT, theme::BACKGROUND),
            false => (theme::RULE, theme::TEXT),
        };
        let name = format!("{} {mode:?}", index + 1);
        let cell = vec2((index % TABS_IN_ROW) as f32, (index / TABS_IN_ROW) as f32);
        let corner: Vec2 = vec2(left, MARGIN) + cell * step;
        draw_rectangle(corner.x, corner.y, size.x, size.y, plate);
        text(&name, corner + vec2((size.x - text_width(&name)) / 2.0, 16.0), ink);
    }
}

/// A number with about four significant digits, whatever the scale of the scene.
pub fn number(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ 0.001..1e6 => {
            format!("{value:.*}", (3.0 - size.log10().floor()).clamp(0.0, 4.0) as usize)
        }
        _ => format!("{value:.1e}"),
    }
}

pub fn point(point: Vec2) -> String {
    format!("({}, {})", number(point.x), number(point.y))
}
