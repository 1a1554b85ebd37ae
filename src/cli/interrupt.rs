//! Handles Ctrl-C and SIGTERM. Dropping a command's future kills its child processes and deletes its temporary files.

use std::time::Duration;

use tokio::sync::oneshot;

use super::{CommandResult, ERROR_EXIT_CODE, output};

/// The time that a command blocked in synchronous code has to yield before the process exits.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(250);

/// Runs `command` until it completes or a signal arrives.
pub async fn run_until_interrupted(command: impl Future<Output = CommandResult>) -> CommandResult {
    let (interrupt_sender, interrupt_receiver) = oneshot::channel();
    tokio::spawn(async {
        wait_for_signal().await;
        output::print_message("error", "interrupted");

        // The main task acknowledges the interrupt by dropping `ack_sender`.
        let (ack_sender, ack_receiver) = oneshot::channel::<()>();
        let is_command_running = interrupt_sender.send(ack_sender).is_ok();
        if is_command_running && tokio::time::timeout(SHUTDOWN_TIMEOUT, ack_receiver).await.is_err() {
            std::process::exit(ERROR_EXIT_CODE.into());
        }
    });

    tokio::select! {
        result = command => result,
        Ok(()) = async { interrupt_receiver.await.map(drop) } => Ok(ERROR_EXIT_CODE),
    }
}

async fn wait_for_signal() {
    #[cfg(unix)]
    let sigterm =
        async { tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).ok()?.recv().await };
    #[cfg(not(unix))]
    let sigterm = async { None::<()> };

    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = sigterm => {}
        else => std::future::pending().await,
    }
}
