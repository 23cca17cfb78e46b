//! A web server on the loopback interface.

use std::sync::{Arc, Mutex};
pub use tiny_http::{Header, Response, ResponseBox};

/// It stops when it is dropped.
pub struct Server {
    server: Arc<tiny_http::Server>,
    paths: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` is given each request's path, on a thread of its own.
    pub fn new(answer: impl Fn(&str) -> ResponseBox + Send + Sync + 'static) -> Self {
        let new =
            Self { server: tiny_http::Server::http("127.0.0.1:0").unwrap().into(), paths: Arc::default() };
        let (server, paths, answer) = (Arc::clone(&new.server), Arc::clone(&new.paths), Arc::new(answer));
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                paths.lock().unwrap().push(request.url().into());
                let answer = Arc::clone(&answer);
                std::thread::spawn(move || {
                    let response = answer(request.url());
                    request.respond(response)
                });
            }
        });
        new
    }

    /// The URL of `path` here.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.server.server_addr())
    }

    /// What it has been asked for.
    pub fn paths(&self) -> Vec<String> {
        self.paths.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// A file.
pub fn ok(bytes: impl Into<Vec<u8>>) -> ResponseBox {
    Response::from_data(bytes).boxed()
}

/// A redirect.
pub fn moved(to: &str) -> ResponseBox {
    Response::empty(302).with_header(Header::from_bytes("Location", to).unwrap()).boxed()
}

/// An answer with no body.
pub fn status(code: u16) -> ResponseBox {
    Response::empty(code).boxed()
}
