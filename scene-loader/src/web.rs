//! The resolver for a scene that came over HTTP.

use crate::limits::Limits;
use crate::resolver::{ResolveError, Resolver, Resource};
use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use ureq::http::{StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

const MOST_REDIRECTS: usize = 10;

/// Reaches one origin, and follows no redirect out of it.
pub struct Web {
    agent: Agent,
    /// What references are relative to.
    base: Url,
    limits: Limits,
    began: Instant,
    bytes_left: AtomicU64,
}

impl Web {
    /// Also returns the scene's bytes.
    pub fn open_scene(url: &str, limits: Limits) -> Result<(Self, Vec<u8>), ResolveError> {
        let base = Url::parse(url).map_err(unreadable)?;
        if !matches!(base.scheme(), "http" | "https") {
            return Err(unreadable("it is not an http or https URL"));
        }
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let stall = Some(limits.network_stall);
        let config = Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(stall)
            .timeout_connect(stall)
            .timeout_per_write(stall)
            .timeout_per_read(stall)
            .tls_config(tls.build())
            .user_agent(concat!("omi-audio/", env!("CARGO_PKG_VERSION")));
        let (agent, bytes_left) = (config.build().into(), limits.download_bytes.into());
        let web = Self { agent, base, limits, began: Instant::now(), bytes_left };
        let (base, bytes) = web.download(web.base.clone(), limits.scene_bytes)?;
        Ok((Self { base, ..web }, bytes))
    }

    /// The last part of the scene's URL.
    pub fn scene_name(&self) -> String {
        self.base.path().rsplit('/').next().unwrap_or_default().into()
    }

    /// Also returns where the redirects led.
    fn download(&self, mut url: Url, most: u64) -> Result<(Url, Vec<u8>), ResolveError> {
        for _ in 0..=MOST_REDIRECTS {
            if url.origin() != self.base.origin() || url.scheme() != self.base.scheme() {
                return Err(ResolveError::OtherOrigin(url.origin().ascii_serialization()));
            }
            url.set_fragment(None);
            let time_left = self.limits.download_time.checked_sub(self.began.elapsed());
            let request = self
                .agent
                .get(url.as_str())
                .config()
                .timeout_global(Some(time_left.ok_or(ResolveError::TimedOut)?));
            let response = request.build().call().map_err(failure)?;
            let location = response.headers().get(header::LOCATION);
            match (response.status(), location) {
                (status, Some(location)) if status.is_redirection() => {
                    url = url.join(&String::from_utf8_lossy(location.as_bytes())).map_err(unreadable)?;
                }
                (StatusCode::NOT_FOUND | StatusCode::GONE, _) => return Err(ResolveError::NotFound),
                (status, _) if status.is_success() => {
                    return Ok((url, self.read(response.into_body(), most)?));
                }
                (status, _) => return Err(unreadable(format!("the server answered {status}"))),
            }
        }
        Err(unreadable(format!("it redirects more than {MOST_REDIRECTS} times")))
    }

    /// Counts what a compressed body inflates to.
    fn read(&self, body: Body, most: u64) -> Result<Vec<u8>, ResolveError> {
        let too_much = || {
            unreadable(format!(
                "the downloads pass the limit of {} bytes for one world",
                self.limits.download_bytes
            ))
        };
        if body.content_length() > Some(most) {
            return Err(ResolveError::TooLarge(most));
        } else if body.content_length() > Some(self.bytes_left.load(Ordering::Relaxed)) {
            return Err(too_much());
        }
        let (mut reader, mut bytes, mut piece) = (body.into_reader(), Vec::new(), Vec::new());
        // A piece is counted before it is kept, since one byte more can double the memory.
        loop {
            reader.by_ref().take(1 << 16).read_to_end(&mut piece).map_err(|error| failure(error.into()))?;
            if piece.is_empty() {
                bytes.shrink_to_fit();
                return Ok(bytes);
            } else if (bytes.len() + piece.len()) as u64 > most {
                return Err(ResolveError::TooLarge(most));
            }
            let spend = |left: u64| left.checked_sub(piece.len() as u64);
            self.bytes_left
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend)
                .map_err(|_| too_much())?;
            bytes.append(&mut piece);
        }
    }
}

impl Resolver for Web {
    fn open(&self, reference: &str) -> Result<Box<dyn Resource>, ResolveError> {
        let url = self.base.join(reference).map_err(unreadable)?;
        Ok(Box::new(Cursor::new(self.download(url, self.limits.clip_bytes)?.1)))
    }
}

fn failure(error: ureq::Error) -> ResolveError {
    if matches!(error, ureq::Error::Timeout(_)) { ResolveError::TimedOut } else { unreadable(error) }
}

fn unreadable(reason: impl ToString) -> ResolveError {
    ResolveError::Unreadable(reason.to_string())
}
