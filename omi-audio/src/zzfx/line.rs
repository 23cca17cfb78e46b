//! ZzFX's line format: a JavaScript list in which a gap is a default.

use super::Zzfx;
use std::fmt;
use std::str::FromStr;

/// Why a line is no [`Zzfx`], or one of those makes no clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ZzfxError {
    /// There is no list, or its brackets do not match.
    #[error("is not a ZzFX line such as zzfx(...[,,925,.04,.3])")]
    NoList,
    /// A value is not a finite number.
    #[error("has {text:?} as value {position}, which is not a finite number")]
    NotANumber {
        /// Counted from 1.
        position: usize,
        /// As it was written, up to 40 characters.
        text: String,
    },
    /// There are this many values.
    #[error("has {0} values, and ZzFX takes 21")]
    TooManyValues(usize),
    /// It would last this many seconds.
    #[error("lasts {0} s, which is not between one frame and {most} s", most = Zzfx::MAX_SECONDS)]
    Length(f64),
}

/// Reads `zzfx(...[…])`, `zzfx(…)`, `[…]` or a bare list, with any comments and a closing semicolon.
impl FromStr for Zzfx {
    type Err = ZzfxError;

    fn from_str(line: &str) -> Result<Self, ZzfxError> {
        let code: String = line.lines().map(|line| line.split("//").next().unwrap_or_default()).collect();
        let mut list = code.trim_start_matches('\u{feff}').trim().trim_end_matches([';', ',', ' ']);
        if list.is_empty() {
            return Err(ZzfxError::NoList);
        }
        if list.get(..4).is_some_and(|name| name.eq_ignore_ascii_case("zzfx")) {
            list = between(list[4..].trim_start(), '(', ')')?.trim_start_matches("...").trim_start();
        }
        if list.starts_with('[') {
            list = between(list, '[', ']')?;
        }
        let (mut numbers, values) =
            (<[f64; 21]>::from(Self::default()), list.trim_end_matches([',', ' ']).split(','));
        let count = values.clone().count();
        if count > numbers.len() {
            return Err(ZzfxError::TooManyValues(count));
        }
        for ((number, text), position) in numbers.iter_mut().zip(values.map(str::trim)).zip(1..) {
            if !["", "undefined", "void 0"].contains(&text) {
                let parsed = text.parse().ok().filter(|number: &f64| number.is_finite());
                *number =
                    parsed.ok_or_else(|| ZzfxError::NotANumber { position, text: format!("{text:.40}") })?;
            }
        }
        Ok(numbers.into())
    }
}

fn between(text: &str, open: char, close: char) -> Result<&str, ZzfxError> {
    text.strip_prefix(open).and_then(|text| text.strip_suffix(close)).map(str::trim).ok_or(ZzfxError::NoList)
}

/// The shortest line, as the designer writes it.
impl fmt::Display for Zzfx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |(number, default): (f64, f64)| match number.abs().to_string() {
            _ if number == default => String::new(),
            digits if number < 0.0 => format!("-{}", digits.trim_start_matches('0')),
            digits if number > 0.0 => digits.trim_start_matches('0').into(),
            digits => digits,
        };
        let [numbers, defaults] = [*self, Self::default()].map(<[f64; 21]>::from);
        let values = Vec::from_iter(numbers.into_iter().zip(defaults).map(text));
        write!(f, "zzfx(...[{}])", values.join(",").trim_end_matches(','))
    }
}
