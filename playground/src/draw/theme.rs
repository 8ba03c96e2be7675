//! The colours.

use macroquad::color::Color;

pub const BACKGROUND: Color = Color::from_hex(0x0e131c);
pub const PANEL: Color = Color::from_hex(0x171e2b);
pub const RULE: Color = Color::from_hex(0x2b364a);
pub const TEXT: Color = Color::from_hex(0xe6ecf5);
pub const MUTED: Color = Color::from_hex(0x93a1b8);
pub const ACCENT: Color = Color::from_hex(0xffc857);

pub const SOLID: Color = Color::from_hex(0x24344f);
pub const OPERANDS: [Color; 2] = [Color::from_hex(0x5ab0ff), Color::from_hex(0xd68cff)];
pub const ENTRY: Color = Color::from_hex(0x6ee7a0);
pub const EXIT: Color = Color::from_hex(0xff7a70);

pub const EARTH: Color = Color::from_hex(0x4a382e);
/// By tag: soil, clay, rock, ore and bedrock.
pub const MATERIALS: [Color; 5] = [
    EARTH,
    Color::from_hex(0x7a4a32),
    Color::from_hex(0x4b5366),
    Color::from_hex(0xd9a93c),
    Color::from_hex(0x232838),
];
pub const CRUST: Color = Color::from_hex(0xc99a63);
pub const BALLS: [Color; 3] = [OPERANDS[0], OPERANDS[1], ENTRY];

pub const GLASS: Color = Color::from_hex(0x6fd3f5);
pub const LASER: Color = Color::from_hex(0xff4560);
pub const LAMP: Color = Color::from_hex(0xffd98f);

pub const FLOOR: Color = Color::from_hex(0x141c30);
pub const RAIL: Color = Color::from_hex(0x8fb4e8);
pub const BUMPER: Color = Color::from_hex(0xff5c93);

/// The colour that is a share of the way from one to another.
pub fn blend(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}

pub fn faded(color: Color, a: f32) -> Color {
    Color { a, ..color }
}
