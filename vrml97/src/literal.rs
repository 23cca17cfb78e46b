//! Reading values that hold no nodes. Geometry is most of a file, and all of it passes through here.

use crate::lexer::{Lexer, Next};
use crate::value::{FieldType, Scalar, Value};
use std::sync::Arc;

/// Scratch space, so that each list is allocated once, at its true size.
#[derive(Default)]
pub struct Literals {
    ints: Vec<i32>,
    floats: Vec<f32>,
    times: Vec<f64>,
}

/// What could be made of the text, and whether that was all of it and of the right type.
pub struct Literal {
    pub value: Option<Value>,
    pub is_sound: bool,
}

impl Literals {
    /// Reads the run of numbers, strings or truth values that is next, without its brackets. An empty run
    /// takes nothing.
    pub fn read(&mut self, lexer: &mut Lexer<'_>, field_type: FieldType) -> Literal {
        let mut literal = match lexer.peek() {
            Next::Number => self.numbers(lexer, field_type),
            Next::String => strings(lexer, field_type),
            _ => truths(lexer),
        };
        let is_wanted =
            |value: &Value| field_type.scalar == Scalar::Unknown || value.is_like(&field_type.initial());
        literal.value = literal.value.filter(is_wanted);
        literal.is_sound &= literal.value.is_some();
        literal
    }

    fn numbers(&mut self, lexer: &mut Lexer<'_>, field_type: FieldType) -> Literal {
        let FieldType { scalar, is_list, .. } = field_type;
        let width = usize::from(field_type.width);
        let (is_clean, count, value) = match scalar {
            Scalar::Int32 => {
                let is_clean = run(lexer, &mut self.ints, int);
                let value =
                    if is_list { Value::Int32s(self.ints[..].into()) } else { Value::Int32(self.ints[0]) };
                (is_clean, self.ints.len(), Some(value))
            }
            Scalar::Time => {
                let is_clean =
                    run(lexer, &mut self.times, |text| float(text).filter(|(time, _)| f64::is_finite(*time)));
                let value =
                    if is_list { Value::Times(self.times[..].into()) } else { Value::Time(self.times[0]) };
                (is_clean, self.times.len(), Some(value))
            }
            _ => {
                let is_clean =
                    run(lexer, &mut self.floats, |text| float(text).filter(|(x, _)| f32::is_finite(*x)));
                let floats = &self.floats[..];
                let value = match width {
                    _ if is_list => Some(Value::Floats(floats[..floats.len() / width * width].into())),
                    1 => Some(Value::Float(floats[0])),
                    2 => floats.first_chunk().copied().map(Value::Vec2),
                    3 => floats.first_chunk().copied().map(Value::Vec3),
                    _ => floats.first_chunk().copied().map(Value::Rotation),
                };
                (is_clean, floats.len(), value)
            }
        };
        let is_whole = if is_list { count.is_multiple_of(width) } else { count == width };
        Literal { value: value.filter(|_| is_clean || is_list), is_sound: is_clean && is_whole }
    }
}

/// Returns whether every number could be read. One that cannot is 0, so that the rest keep their places.
#[inline]
fn run<T: Default>(
    lexer: &mut Lexer<'_>,
    numbers: &mut Vec<T>,
    read: impl Fn(&[u8]) -> Option<(T, usize)>,
) -> bool {
    numbers.clear();
    // A local copy can stay in registers.
    let (mut ahead, mut is_clean) = (*lexer, true);
    while ahead.peek() == Next::Number {
        match read(ahead.rest()) {
            Some((_, length)) if is_microsoft_nan(&ahead.rest()[length..]) => ahead.at += length + 1,
            Some((number, length)) => {
                numbers.push(number);
                ahead.at += length;
                continue;
            }
            None => {}
        }
        numbers.push(T::default());
        ahead.skip();
        is_clean = false;
    }
    *lexer = ahead;
    is_clean
}

/// Microsoft's C library prints NaN and infinity as `-1.#IND` and the like, whose `#` begins no comment.
#[inline]
fn is_microsoft_nan(after_digits: &[u8]) -> bool {
    after_digits
        .strip_prefix(b"#")
        .is_some_and(|name| [&b"IN"[..], b"QNA", b"SNA", b"IO"].iter().any(|start| name.starts_with(start)))
}

#[inline]
fn float<T: fast_float2::FastFloat>(text: &[u8]) -> Option<(T, usize)> {
    fast_float2::parse_partial(text).ok()
}

#[inline]
fn int(text: &[u8]) -> Option<(i32, usize)> {
    let start = usize::from(matches!(text[0], b'-' | b'+'));
    let (mut magnitude, mut end) = digits(text, start, 10);
    match text.get(end) {
        // Pixels are written in hexadecimal, and use all 32 bits.
        Some(b'x' | b'X') if magnitude == 0 => (magnitude, end) = digits(text, end + 1, 16),
        // Some exporters write whole numbers as floats.
        Some(b'.' | b'e' | b'E') => {
            return float::<f64>(text).map(|(number, length)| (number as i32, length));
        }
        _ => {}
    }
    let magnitude = u32::try_from(magnitude).ok().filter(|_| end > start)? as i32;
    Some((if text[0] == b'-' { magnitude.wrapping_neg() } else { magnitude }, end))
}

#[inline]
fn digits(text: &[u8], mut at: usize, radix: u32) -> (u64, usize) {
    let mut magnitude = 0u64;
    while let Some(digit) = text.get(at).and_then(|&byte| char::from(byte).to_digit(radix)) {
        magnitude = (magnitude * u64::from(radix) + u64::from(digit)).min(1 << 40);
        at += 1;
    }
    (magnitude, at)
}

fn strings(lexer: &mut Lexer<'_>, field_type: FieldType) -> Literal {
    let (mut strings, mut is_sound) = (Vec::<Arc<str>>::new(), true);
    while lexer.peek() == Next::String {
        let string = lexer.string();
        is_sound &= string.is_ok();
        strings.push(string.unwrap_or_else(|unclosed| unclosed));
    }
    is_sound &= field_type.is_list || strings.len() == 1;
    let value = if field_type.is_list {
        Value::Strings(strings.into())
    } else {
        Value::String(strings.swap_remove(0))
    };
    Literal { value: Some(value), is_sound }
}

/// X3D has lists of them, of which the first is kept.
fn truths(lexer: &mut Lexer<'_>) -> Literal {
    let mut value = None;
    while let Some(truth) = truth(lexer.peek_word()) {
        lexer.skip();
        value.get_or_insert(Value::Bool(truth));
    }
    Literal { value, is_sound: true }
}

pub fn truth(word: &str) -> Option<bool> {
    [("TRUE", true), ("FALSE", false)]
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word))
        .map(|pair| pair.1)
}
