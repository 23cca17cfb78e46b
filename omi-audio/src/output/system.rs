//! The system's devices, through cpal: listing them, and telling them apart.

use super::device::{self, DeviceId};
use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, Host};
use std::sync::{Arc, Mutex, Once, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

/// How long a list waits for a sound server that hangs.
const PATIENCE: Duration = Duration::from_secs(3);

/// What stands behind a device.
#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Alsa,
    /// PulseAudio takes any rate, and moves a stream to another device without a word.
    Server,
    Other,
}

impl Driver {
    pub fn of(device: &Device) -> Self {
        match id_of(device).0.split_once(':') {
            Some(("alsa", _)) => Self::Alsa,
            Some(("pulseaudio", _)) => Self::Server,
            _ => Self::Other,
        }
    }
}

/// The host that `cpal::default_host` gives, without its panic where ALSA's configuration has a fault.
pub fn connect() -> Result<Arc<Host>, String> {
    /// A connection to PulseAudio keeps its thread and its socket when it is dropped, so the process has only one.
    static SERVER: Mutex<Option<Arc<Host>>> = Mutex::new(None);
    let server = || SERVER.lock().unwrap_or_else(PoisonError::into_inner);
    let known = server().clone();
    if let Some(host) = known.filter(|host| host.devices().is_ok()) {
        return Ok(host);
    }
    if cfg!(windows) {
        keep_com_alive();
    }
    // Another crate of the program may have turned these on.
    let mut ids =
        cpal::available_hosts().into_iter().filter(|id| !matches!(&*id.to_string(), "jack" | "asio"));
    let mut host = Err("the system has no sound host".to_string());
    while let Some(id) = ids.next().filter(|_| host.is_err()) {
        host = cpal::host_from_id(id).map(Arc::new).map_err(|error| error.to_string());
    }
    *server() = host.clone().ok().filter(|host| host.id().to_string() == "pulseaudio");
    host
}

/// cpal keeps one COM object for the whole process, and shuts COM down under it when the thread that made it ends.
/// So a thread that never ends makes it.
fn keep_com_alive() {
    static KEEPER: Once = Once::new();
    KEEPER.call_once(|| {
        let (working, done) = mpsc::channel::<()>();
        let _ = thread::Builder::new().name("omi-audio COM".into()).spawn(move || {
            drop((cpal::default_host().default_output_device(), working));
            loop {
                thread::park();
            }
        });
        let _ = done.recv();
    });
}

/// With no card, ALSA would print a page to standard error. For the rest of its life this thread's complaints go to
/// a buffer instead, which grows until the next call.
pub fn hush() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

/// On another thread, so that the caller's is neither held nor hushed.
pub fn list() -> Vec<device::Device> {
    let (answer, answered) = mpsc::channel();
    let _ = thread::Builder::new().name("omi-audio list".into()).spawn(move || {
        hush();
        answer.send(connect().map(|host| describe(&host)).unwrap_or_default())
    });
    answered.recv_timeout(PATIENCE).unwrap_or_default()
}

fn describe(host: &Host) -> Vec<device::Device> {
    let default = host.default_output_device().map(|device| id_of(&device));
    let describe = |device: Device| {
        let id = id_of(&device);
        device::Device { name: name_of(&device), is_default: default.as_ref() == Some(&id), id }
    };
    host.output_devices().into_iter().flatten().map(describe).collect()
}

/// cpal's own search misses ALSA's default where that is not listed, and listed names such as `sysdefault:CARD=PCH`,
/// to which it adds a device's number. It does know short names such as `hw:0`.
pub fn find(host: &Host, id: &DeviceId) -> Option<Device> {
    let mut known = host.output_devices().into_iter().flatten().chain(host.default_output_device());
    known
        .find(|device| id_of(device) == *id)
        .or_else(|| host.device_by_id(&id.0.parse().ok()?).filter(Device::supports_output))
}

pub fn id_of(device: &Device) -> DeviceId {
    DeviceId(device.id().map(|id| id.to_string()).unwrap_or_default())
}

pub fn name_of(device: &Device) -> String {
    device.description().map_or("default".into(), |description| description.name().into())
}
