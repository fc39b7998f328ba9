//! Cleans up on Ctrl-C and other signals that end a program without running its destructors.

use anyhow::{Context, Result};
use pluvia_assets::abandon_drafts;

/// Installs a handler that deletes half-written files, and then lets the signal end the program as usual.
pub fn leave_no_drafts() -> Result<()> {
    listen().context("cannot listen for Ctrl-C")
}

#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Under `nohup` a program outlives its terminal.
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    let wait = move || {
        for signal in signals.forever() {
            // The signal is raised again, since a shell stops its script only if the signal itself ended the program.
            abandon_drafts(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(wait).map(drop)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only the C library tells how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills in the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn listen() -> Result<(), ctrlc::Error> {
    /// `STATUS_CONTROL_C_EXIT`.
    const INTERRUPTED: i32 = 0xC000_013A_u32.cast_signed();
    ctrlc::set_handler(|| abandon_drafts(|| std::process::exit(INTERRUPTED)))
}
