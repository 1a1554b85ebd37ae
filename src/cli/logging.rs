//! `--verbose`: writes `tracing` events to stderr, masked and escaped like all other output.

use std::fmt::{Debug, Write as _};
use std::io::Write as _;
use std::time::Instant;

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::text;

/// Installs the global subscriber. Without one, `tracing` does not evaluate the fields of an event.
pub fn enable_verbose_logging() {
    // The events of libraries are filtered out, because they may contain request headers.
    let filter = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::DEBUG);
    let subscriber = tracing_subscriber::registry().with(StderrLayer { start_time: Instant::now() }).with(filter);
    let _ = tracing::subscriber::set_global_default(subscriber);
}

/// Writes one line per event. The `fmt` layer is not used, because it escapes quotes and newlines in values, and a
/// secret in that form may no longer match the masking patterns.
struct StderrLayer {
    start_time: Instant,
}

impl<S: Subscriber> Layer<S> for StderrLayer {
    fn on_event(&self, event: &Event<'_>, _context: Context<'_, S>) {
        let mut formatter = EventFormatter::default();
        event.record(&mut formatter);

        let elapsed_seconds = self.start_time.elapsed().as_secs_f64();
        let line = format!("debug: [{elapsed_seconds:.3}s]{}\n", sanitize_log_line(&formatter.line));
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}

/// Concatenates an event's message and its `name=value` fields, without escaping.
#[derive(Default)]
struct EventFormatter {
    line: String,
}

impl Visit for EventFormatter {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let _ = match field.name() {
            "message" => write!(self.line, " {value:?}"),
            name => write!(self.line, " {name}={value:?}"),
        };
    }
}

/// Masks the secrets in `line`, and escapes its control characters and newlines.
fn sanitize_log_line(line: &str) -> String {
    text::escape_terminal(&text::mask_secrets(line)).replace('\n', "\\n")
}
