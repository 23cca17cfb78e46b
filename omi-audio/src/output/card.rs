//! One device's stream, through cpal.

use super::berth::Berth;
use super::board::Signal;
use super::device::Output;
use super::feed::{Feed, Order};
use super::system::{Driver, id_of, name_of};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, Data, Device, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample, Stream,
    StreamConfig, SupportedBufferSize, SupportedStreamConfig,
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// Some hosts default to seconds of buffer, so one of about this length is asked for.
const BUFFER_SECONDS: f64 = 0.01;
/// A sound server's two buffers must also cover the trips to it and its own buffer.
const SERVER_BUFFER_SECONDS: f64 = 0.02;

pub struct Card {
    pub device: Device,
    stream: Stream,
    /// Once it is, its callback leaves the mixer alone.
    is_lost: Arc<AtomicBool>,
}

impl Card {
    /// `announce` is called before the stream is started.
    pub fn open(
        device: &Device,
        buffer_frames: Option<u32>,
        rate: SampleRate,
        berth: &Arc<Berth>,
        signals: &Sender<Signal>,
        announce: impl FnOnce(Output),
    ) -> Result<Self, String> {
        let supported =
            choose_config(device, rate, berth.mode.channels()).map_err(|error| error.to_string())?;
        let (id, driver, is_lost) = (id_of(device), Driver::of(device), Arc::<AtomicBool>::default());
        let (sample_rate, channels) = (supported.sample_rate(), supported.channels());
        let order = if driver == Driver::Alsa { Order::Alsa } else { Order::Usual };
        let fill = filler(supported.sample_format())?;
        let build = |buffer_size| {
            let mut feed = Feed::new((rate, berth.mode), sample_rate, channels.into(), order)?;
            let (shared, is_closed) = (Arc::clone(berth), Arc::clone(&is_lost));
            let on_data = move |data: &mut Data, info: &OutputCallbackInfo| {
                if is_closed.load(Ordering::Relaxed) {
                    return fill(&mut feed, None, data);
                }
                let (gauges, times) = (&shared.gauges, info.timestamp());
                gauges
                    .device_latency
                    .set(times.playback.duration_since(times.callback).as_secs_f32() + feed.latency());
                shared.calls.add_one();
                if shared
                    .lend(|mixer| catch_unwind(AssertUnwindSafe(|| fill(&mut feed, mixer, data))))
                    .is_err()
                {
                    gauges.has_faulted.store(true, Ordering::Relaxed);
                    fill(&mut feed, None, data);
                }
            };
            let (shared, is_lost, signals) =
                (Arc::clone(&berth.gauges), Arc::clone(&is_lost), signals.clone());
            let on_error = move |error: cpal::Error| match error.kind() {
                ErrorKind::Xrun => shared.dropouts.add_one(),
                ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => {
                    is_lost.store(true, Ordering::Relaxed);
                    // Nobody is listening once the engine has gone.
                    let _ = signals.send(Signal::Look);
                }
                _ => {}
            };
            let config = StreamConfig { buffer_size, ..supported.config() };
            let stream =
                device.build_output_stream_raw(config, supported.sample_format(), on_data, on_error, None);
            stream.map_err(|error| error.to_string())
        };
        // WASAPI states one size and takes any. Other devices can refuse a size inside the range that they state.
        let [wanted, nearest] = choose_buffer(driver, &supported, buffer_frames);
        let stream = build(BufferSize::Fixed(wanted))
            .or_else(|_| build(BufferSize::Fixed(nearest)))
            .or_else(|_| build(BufferSize::Default))?;
        let buffer_frames = stream.buffer_size().unwrap_or(0);
        announce(Output::Device { id, name: name_of(device), sample_rate, channels, buffer_frames });
        let card = Self { device: device.clone(), stream, is_lost };
        match card.stream.play() {
            Ok(()) => Ok(card),
            Err(error) => {
                card.close();
                Err(error.to_string())
            }
        }
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// Dropping a stream whose device has gone can take for ever, so another thread does it.
    pub fn close(self) {
        self.is_lost.store(true, Ordering::Relaxed);
        let (alive, closed) = mpsc::channel::<()>();
        let _ =
            std::thread::Builder::new().name("omi-audio closing".into()).spawn(move || drop((self, alive)));
        let _ = closed.recv_timeout(Duration::from_millis(100));
    }
}

/// The device's own format, rate and channels, unless it can give `wanted` channels where those are too few. Only ALSA
/// is asked for the engine's rate. PulseAudio and WASAPI would take any and resample it less cleanly, and CoreAudio would
/// change the device's rate under every other program.
fn choose_config(
    device: &Device,
    rate: SampleRate,
    wanted: usize,
) -> Result<SupportedStreamConfig, cpal::Error> {
    let default = device.default_output_config()?;
    let hz = match Driver::of(device) {
        Driver::Alsa => rate.hz(),
        Driver::Server => return Ok(default),
        Driver::Other => default.sample_rate(),
    };
    let ranges = Vec::from_iter(device.supported_output_configs().into_iter().flatten());
    let with = |channels: u16, hz: u32| {
        let mut alike = ranges
            .iter()
            .filter(|range| range.channels() == channels && range.sample_format() == default.sample_format());
        alike.find_map(|range| range.try_with_sample_rate(hz))
    };
    let channels = if wanted > 2 { default.channels().max(wanted as u16) } else { default.channels() };
    let best = with(channels, hz).or_else(|| with(channels, default.sample_rate()));
    Ok(best.or_else(|| with(default.channels(), hz)).unwrap_or(default))
}

/// The size to ask for, and the nearest in the range that the device states.
fn choose_buffer(driver: Driver, supported: &SupportedStreamConfig, frames: Option<u32>) -> [u32; 2] {
    let seconds = if driver == Driver::Server { SERVER_BUFFER_SECONDS } else { BUFFER_SECONDS };
    let usual = ((f64::from(supported.sample_rate()) * seconds) as u32).next_power_of_two();
    // Much longer, and the wait for a callback would look like a stall.
    let wanted = frames.unwrap_or(usual).clamp(16, (supported.sample_rate() / 2).max(16));
    match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => [wanted, wanted.min(max).max(min)],
        SupportedBufferSize::Unknown => [wanted; 2],
    }
}

/// With no mixer, it fills in silence.
type Filler = fn(&mut Feed, Option<&mut Mixer>, &mut Data);

fn filler(format: SampleFormat) -> Result<Filler, String> {
    fn fill<T: SizedSample + FromSample<f32>>(feed: &mut Feed, mixer: Option<&mut Mixer>, data: &mut Data) {
        match (data.as_slice_mut::<T>(), mixer) {
            (Some(samples), Some(mixer)) => feed.fill(mixer, samples),
            (Some(samples), None) => samples.fill(T::EQUILIBRIUM),
            (None, _) => {}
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
