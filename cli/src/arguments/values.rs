//! From the text of an argument to a value in range.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use omi_audio::{GAINS, OutputMode, RATES, Settings};

#[derive(Clone)]
pub struct Trigger {
    pub name: String,
    pub seconds: f64,
}

/// A name may hold an `@` itself, and is then followed by a time.
pub fn trigger(text: &str) -> Result<Trigger, &'static str> {
    let (name, time) = text.rsplit_once('@').unwrap_or((text, "0"));
    Ok(Trigger { name: name.into(), seconds: seconds(time)? })
}

/// Spelled as in saved settings.
pub fn output_mode() -> impl TypedValueParser<Value = OutputMode> {
    PossibleValuesParser::new(["stereo", "binaural", "quad", "5.1", "7.1", "ambix"])
        .try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}

fn within<T: std::str::FromStr + PartialOrd>(text: &str, range: std::ops::RangeInclusive<T>) -> Option<T> {
    text.trim().parse().ok().filter(|number| range.contains(number))
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0..=f64::MAX).ok_or("expected a number of seconds, 0 or more")
}

pub fn time(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0..=86_400.0).ok_or("expected a number of seconds from 0 to 86400")
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    within(text, 0.0..=1.0).ok_or("expected a number from 0 to 1")
}

pub fn voices(text: &str) -> Result<usize, String> {
    within(text, 1..=Settings::MAX_VOICES)
        .ok_or(format!("expected a whole number from 1 to {}", Settings::MAX_VOICES))
}

pub fn vector(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|part| within(part, f32::MIN..=f32::MAX)).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three finite numbers, as in -1,0,2.5")
}

pub fn direction(text: &str) -> Result<[f32; 3], &'static str> {
    Some(vector(text)?).filter(|direction| *direction != [0.0; 3]).ok_or("a direction cannot be 0,0,0")
}

pub fn gain(text: &str) -> Result<f32, &'static str> {
    within(text, GAINS).ok_or("expected a linear gain from 0 to 1000000")
}

pub fn playback_rate(text: &str) -> Result<f32, &'static str> {
    within(text, RATES).ok_or("expected a factor from 0.001 to 16")
}

pub fn positive(text: &str) -> Result<f32, &'static str> {
    within(text, 1e-6..=1e12).ok_or("expected a number from 0.000001 to 1e12")
}

pub fn not_negative(text: &str) -> Result<f32, &'static str> {
    within(text, 0.0..=1e12).ok_or("expected a number from 0 to 1e12")
}

pub fn degrees(text: &str) -> Result<f32, &'static str> {
    within(text, 0.0..=360.0).ok_or("expected degrees from 0 to 360")
}

pub fn cells(text: &str) -> Result<usize, &'static str> {
    within(text, 64..=4096).ok_or("expected a whole number from 64 to 4096")
}
