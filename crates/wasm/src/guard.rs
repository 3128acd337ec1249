//! The guard's judgement. `npm/src/node/guard.ts` reads the requests and sends the answers.

use agent_descriptor_guard::{
    self as guard, Excess, Request, Settings, Verdict,
    checker::{Report, model::Timestamp},
};
use wasm_bindgen::prelude::wasm_bindgen;

fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

/// The files of a built site, which are handed over one by one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Site {
    files: Vec<(String, Vec<u8>)>,
    settings: Settings,
    refusal: Option<Report>,
}

#[wasm_bindgen]
impl Site {
    /// A site with no files yet.
    #[wasm_bindgen(constructor)]
    pub fn new(max_body_bytes: Option<usize>) -> Self {
        let mut site = Self::default();
        site.settings.max_body_bytes = max_body_bytes;
        site
    }

    /// The media type of the file at `path`, if it is served.
    #[wasm_bindgen(js_name = servedAs)]
    pub fn served_as(path: &str) -> Option<String> {
        guard::served_as(path).map(str::to_owned)
    }

    /// Whether the guard needs the file at `path`.
    #[wasm_bindgen(js_name = isReadAtTheStart)]
    pub fn is_read_at_the_start(path: &str) -> bool {
        guard::is_read_at_the_start(path)
    }

    /// Adds a file.
    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.files.push((path, bytes));
    }

    /// Adds a path at which the app takes calls.
    #[wasm_bindgen(js_name = takeCallsAt)]
    pub fn take_calls_at(&mut self, path: String) {
        self.settings.paths.get_or_insert_default().push(path);
    }

    /// Verifies the site. `clock` is the time in seconds since 1970.
    pub fn open(&mut self, clock: i64) -> Option<Guard> {
        let opened = guard::Guard::new(&self.files, &self.settings, time(clock));
        opened.map(Guard).map_err(|report| self.refusal = Some(report)).ok()
    }

    /// Why it did not open, as JSON.
    pub fn refusal(&self) -> String {
        // A report holds only strings, numbers and lists, which always serialize.
        serde_json::to_string(&self.refusal).unwrap_or_default()
    }
}

/// Holds requests to the Descriptor of one built site.
#[wasm_bindgen]
pub struct Guard(guard::Guard);

/// How many calls a request counts as, or its refusal.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Judged {
    /// The calls of a request that passes.
    pub calls: u32,
    /// The refusal's status, or 0.
    pub status: u16,
    /// The refusal's body.
    pub body: String,
    /// The refusal's reason.
    pub reason: String,
}

#[wasm_bindgen]
impl Guard {
    /// The size of the largest body.
    #[wasm_bindgen(js_name = maxBodyBytes)]
    pub fn max_body_bytes(&self) -> usize {
        self.0.max_body_bytes()
    }

    /// How many calls each caller may make in an hour.
    #[wasm_bindgen(js_name = requestsPerHour)]
    pub fn requests_per_hour(&self) -> Option<f64> {
        self.0.requests_per_hour()
    }

    /// The path that the site's files are served under.
    #[wasm_bindgen(js_name = sitePath)]
    pub fn site_path(&self) -> String {
        self.0.site_path()
    }

    /// Whether a POST to this path is to be judged.
    pub fn watches(&self, path: &str) -> bool {
        self.0.watches(path)
    }

    /// `wait` is given for a caller past a limit: the seconds until its next call, or 0 if it has too many running.
    pub fn judge(
        &self,
        path: &str,
        content_type: &str,
        content_encoding: &str,
        body: &[u8],
        wait: Option<u32>,
        clock: i64,
    ) -> Judged {
        let request = Request { path, content_type, content_encoding, body };
        match self.0.judge(&request, wait.map(Excess::of_a_wait), time(clock)) {
            Verdict::Pass(calls) => Judged { calls, ..Judged::default() },
            Verdict::Refuse(it) => {
                Judged { calls: 0, status: it.status, body: it.body, reason: it.reason }
            }
        }
    }
}
