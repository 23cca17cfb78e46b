//! One device's stream, through cpal.

use super::berth::Berth;
use super::board::Signal;
use super::device::{self, DeviceId, Output};
use super::feed::{Feed, Order};

use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Data, Device, ErrorKind, FromSample, Host, OutputCallbackInfo, SampleFormat, SizedSample,
    Stream, StreamConfig, SupportedBufferSize, SupportedStreamConfig,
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
        let (id, is_lost) = (id_of(device), Arc::<AtomicBool>::default());
        let (sample_rate, channels) = (supported.sample_rate(), supported.channels());
        let order = if id.0.starts_with("alsa:") { Order::Alsa } else { Order::Usual };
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
        // A device can refuse a size inside the range that it states.
        let stream = build(choose_buffer(device, &supported, buffer_frames))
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

/// With no card, ALSA would print a page to standard error. Until the result is dropped, this thread's is quiet.
pub fn hush() -> impl Sized {
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler()
}

pub fn list() -> Vec<device::Device> {
    let (_quiet, host) = (hush(), cpal::default_host());
    let default = host.default_output_device().map(|device| id_of(&device));
    let describe = |device: Device| {
        let id = id_of(&device);
        device::Device { name: name_of(&device), is_default: default.as_ref() == Some(&id), id }
    };
    host.output_devices().into_iter().flatten().map(describe).collect()
}

pub fn find(host: &Host, id: &DeviceId) -> Option<Device> {
    host.device_by_id(&id.0.parse().ok()?).filter(Device::supports_output)
}

pub fn id_of(device: &Device) -> DeviceId {
    DeviceId(device.id().map(|id| id.to_string()).unwrap_or_default())
}

/// PulseAudio takes any rate, and moves a stream to another device without a word.
pub fn is_on_server(device: &Device) -> bool {
    id_of(device).0.starts_with("pulseaudio:")
}

fn name_of(device: &Device) -> String {
    device.description().map_or("default".into(), |description| description.name().into())
}

/// The device's own format and channels, unless it can give `wanted` where those are too few, at the engine's rate if it
/// can do that. A sound server would only resample, and less cleanly.
fn choose_config(
    device: &Device,
    rate: SampleRate,
    wanted: usize,
) -> Result<SupportedStreamConfig, cpal::Error> {
    let default = device.default_output_config()?;
    if is_on_server(device) {
        return Ok(default);
    }
    let ranges = Vec::from_iter(device.supported_output_configs().into_iter().flatten());
    let with = |channels: u16, hz: u32| {
        let mut alike = ranges
            .iter()
            .filter(|range| range.channels() == channels && range.sample_format() == default.sample_format());
        alike.find_map(|range| range.try_with_sample_rate(hz))
    };
    let channels = if wanted > 2 { default.channels().max(wanted as u16) } else { default.channels() };
    let best = with(channels, rate.hz()).or_else(|| with(channels, default.sample_rate()));
    Ok(best.or_else(|| with(default.channels(), rate.hz())).unwrap_or(default))
}

fn choose_buffer(device: &Device, supported: &SupportedStreamConfig, frames: Option<u32>) -> BufferSize {
    let seconds = if is_on_server(device) { SERVER_BUFFER_SECONDS } else { BUFFER_SECONDS };
    let usual = ((f64::from(supported.sample_rate()) * seconds) as u32).next_power_of_two();
    // Much longer, and the wait for a callback would look like a stall.
    let wanted = frames.unwrap_or(usual).clamp(16, (supported.sample_rate() / 2).max(16));
    BufferSize::Fixed(match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => wanted.min(max).max(min),
        SupportedBufferSize::Unknown => wanted,
    })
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
