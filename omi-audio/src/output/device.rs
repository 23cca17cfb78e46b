//! Opening the default device through cpal.

use super::feed::Feed;
use super::signal::{Output, Signal};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Data, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};
use std::sync::mpsc::Sender;

/// Some hosts default to seconds of buffer, so one of about this length is asked for.
const BUFFER_SECONDS: f64 = 0.01;

/// Gives the mixer back when it is dropped, whether the stream ran or never opened.
struct Lease {
    mixer: Option<Box<Mixer>>,
    home: Sender<Signal>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(mixer) = self.mixer.take() {
            // Nobody is listening once the engine has gone.
            let _ = self.home.send(Signal::Returned(mixer));
        }
    }
}

/// The mixer comes back through `signals` when the stream is dropped, or at once on failure. `announce` is
/// called before the first callback, so that the clock never runs while the output is still unknown.
pub fn open(
    mixer: Box<Mixer>,
    rate: SampleRate,
    signals: &Sender<Signal>,
    announce: impl FnOnce(Output),
) -> Result<Stream, String> {
    let mut lease = Lease { mixer: Some(mixer), home: signals.clone() };
    // With no card, ALSA would print a page to standard error. Our one warning says it all.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device().ok_or("the system lists none")?;
    let supported = choose_config(&device, rate).map_err(|error| error.to_string())?;
    let config = StreamConfig { buffer_size: choose_buffer(&device, &supported), ..supported.config() };
    let (sample_rate, channels) = (config.sample_rate, config.channels);
    let fill = filler(supported.sample_format())?;
    let mut feed = Feed::new(rate, sample_rate, channels.into())?;

    let lost = signals.clone();
    let on_data = move |data: &mut Data, _: &_| {
        if let Some(mixer) = &mut lease.as_mut() {
            fill(&mut feed, mixer, data);
        }
    };
    let on_error = move |error: cpal::Error| {
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            let _ = lost.send(Signal::Lost(error.to_string()));
        }
    };
    let stream = device.build_output_stream_raw(config, supported.sample_format(), on_data, on_error, None);
    let stream = stream.map_err(|error| error.to_string())?;
    let name = device.description().map_or("default".into(), |description| description.name().into());
    announce(Output::Device { name, sample_rate, channels });
    stream.play().map_err(|error| error.to_string())?;
    Ok(stream)
}

impl Lease {
    /// A method, so that a closure which calls it captures the whole lease.
    fn as_mut(&mut self) -> Option<&mut Mixer> {
        self.mixer.as_deref_mut()
    }
}

/// The device's own format and channels, at the engine's rate if it can do that.
fn choose_config(device: &Device, rate: SampleRate) -> Result<SupportedStreamConfig, cpal::Error> {
    let default = device.default_output_config()?;
    let ranges = device.supported_output_configs().into_iter().flatten();
    let mut alike = ranges.filter(|range| {
        range.channels() == default.channels() && range.sample_format() == default.sample_format()
    });
    Ok(alike.find_map(|range| range.try_with_sample_rate(rate.hz())).unwrap_or(default))
}

/// A device can refuse a size inside the range that it states, so the size is tried before the mixer is lent.
fn choose_buffer(device: &Device, supported: &SupportedStreamConfig) -> BufferSize {
    let wanted = ((f64::from(supported.sample_rate()) * BUFFER_SECONDS) as u32).next_power_of_two();
    let buffer_size = BufferSize::Fixed(match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => wanted.min(max).max(min),
        SupportedBufferSize::Unknown => wanted,
    });
    let config = StreamConfig { buffer_size, ..supported.config() };
    let trial = device.build_output_stream_raw(config, supported.sample_format(), |_, _| {}, |_| {}, None);
    if trial.is_ok() { buffer_size } else { BufferSize::Default }
}

type Filler = fn(&mut Feed, &mut Mixer, &mut Data);

fn filler(format: SampleFormat) -> Result<Filler, String> {
    fn fill<T: SizedSample + FromSample<f32>>(feed: &mut Feed, mixer: &mut Mixer, data: &mut Data) {
        if let Some(samples) = data.as_slice_mut::<T>() {
            feed.fill(mixer, samples);
        }
    }
    Ok(match format {
        SampleFormat::F32 => fill::<f32>,
        SampleFormat::F64 => fill::<f64>,
        SampleFormat::I8 => fill::<i8>,
        SampleFormat::I16 => fill::<i16>,
        SampleFormat::I24 => fill::<cpal::I24>,
        SampleFormat::I32 => fill::<i32>,
        SampleFormat::I64 => fill::<i64>,
        SampleFormat::U8 => fill::<u8>,
        SampleFormat::U16 => fill::<u16>,
        SampleFormat::U24 => fill::<cpal::U24>,
        SampleFormat::U32 => fill::<u32>,
        SampleFormat::U64 => fill::<u64>,
        other => return Err(format!("its sample format, {other}, is not PCM")),
    })
}
