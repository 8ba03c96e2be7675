//! From bytes to numbers, many of which tie or nearly tie with those before.

use carve2d::{Scalar, nalgebra, predicates};

const MEMORY: usize = 8;

/// Numbers at and past the limits.
const EXTREMES: [f64; 12] = [
    f64::NAN,
    f64::INFINITY,
    f64::MAX,
    f32::MAX as f64,
    f64::MIN_POSITIVE,
    f32::MIN_POSITIVE as f64,
    5e-324,
    0.0,
    1e15,
    9.9e14,
    1e-15,
    1.1e-15,
];

pub struct Input<T> {
    bytes: Box<dyn Iterator<Item = u8>>,
    is_spent: bool,
    is_wild: bool,
    numbers: [T; MEMORY],
    points: [[T; 2]; MEMORY],
}

pub fn narrow<T: Scalar>(number: f64) -> T {
    nalgebra::convert(number)
}

pub fn widen<T: Scalar>(number: T) -> f64 {
    nalgebra::convert_unchecked(number)
}

impl<T: Scalar> Input<T> {
    /// Gives numbers such as a game has.
    pub fn new(bytes: impl Iterator<Item = u8> + 'static) -> Self {
        Self {
            bytes: Box::new(bytes),
            is_spent: false,
            is_wild: false,
            numbers: Default::default(),
            points: Default::default(),
        }
    }

    /// Also gives NaN, infinity, negative sizes and any other bits.
    pub fn wild(self) -> Self {
        Self { is_wild: true, ..self }
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn byte(&mut self) -> u8 {
        let byte = self.bytes.next();
        self.is_spent |= byte.is_none();
        byte.unwrap_or(0)
    }

    fn bytes<const COUNT: usize>(&mut self) -> [u8; COUNT] {
        std::array::from_fn(|_| self.byte())
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn number(&mut self) -> T {
        let kind = self.byte();
        let sign = if kind & 1 == 0 { 1.0 } else { -1.0 };
        let number = match kind {
            0..128 => narrow(sign * f64::from(kind / 2 % 8)),
            128..144 => narrow(f64::from(self.byte() as i8) / 16.0),
            144..176 => {
                let earlier = self.numbers[usize::from(kind) % MEMORY];
                self.nudged(earlier)
            }
            208..224 if self.is_wild => narrow(sign * EXTREMES[self.below(EXTREMES.len())]),
            224..240 if self.is_wild => {
                narrow(sign * (0..self.below(40)).fold(1e-20, |power, _| power * 10.0))
            }
            240..248 if self.is_wild => narrow(f32::from_le_bytes(self.bytes()).into()),
            248.. if self.is_wild => narrow(f64::from_le_bytes(self.bytes())),
            _ => narrow(f64::from(i16::from_le_bytes(self.bytes())) / 4099.0),
        };
        self.numbers.rotate_right(1);
        self.numbers[0] = number;
        number
    }

    /// The same number, or one within eight tolerances of it.
    fn nudged(&mut self, number: T) -> T {
        let tolerances = f64::from(self.byte() as i8) / 16.0;
        let magnitude = if self.one_in(2) { narrow(8.0) } else { number.abs() };
        number + narrow::<T>(tolerances) * predicates::tolerance(magnitude)
    }

    pub fn size(&mut self) -> T {
        let number = self.number();
        if self.is_wild && self.one_in(16) { number } else { number.abs() }
    }

    pub fn vector(&mut self) -> [T; 2] {
        [self.number(), self.number()]
    }

    /// A new point, or one at or beside an earlier point or hit.
    pub fn point(&mut self) -> [T; 2] {
        let kind = usize::from(self.byte());
        let earlier = self.points[kind % MEMORY];
        let point = match kind {
            0..192 => self.vector(),
            192..224 => earlier,
            _ => earlier.map(|number| self.nudged(number)),
        };
        self.remember(point);
        point
    }

    pub fn remember(&mut self, point: impl Into<[T; 2]>) {
        self.points.rotate_right(1);
        self.points[0] = point.into();
    }

    /// Any angle, or a whole number of eighths of a turn.
    pub fn angle(&mut self) -> T {
        match self.below(16) {
            eighths @ 0..8 => narrow(eighths as f64 * std::f64::consts::FRAC_PI_4),
            _ => self.number(),
        }
    }

    /// How far chords may be from an arc.
    pub fn chord_error(&mut self) -> T {
        if self.is_wild && self.one_in(32) { self.number() } else { narrow(0.0625) }
    }
}
